//! One resource type, and what happens to its one instance.

use super::api::Failure;
use super::config::Node;
use super::edit::{self, Hider};
use super::hcl;
use super::schema::{self, Kind, Presence};
use fastrand::Rng;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Event {
    Nothing,
    /// Somebody has changed this argument through the API.
    Drift {
        field: String,
        value: Node,
    },
    /// The instance is forgotten, and imported again.
    Import,
    Failure(Failure),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    pub(super) config: Node,
    pub(super) event: Event,
}

#[derive(Clone, PartialEq)]
pub struct Case {
    pub seed: u64,
    pub(super) schema: Kind,
    pub(super) steps: Vec<Step>,
}

impl Case {
    pub fn random(seed: u64, protocol: u8, steps: usize) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let schema = schema::random(rng, protocol);
        let mut config = edit::random(&schema, rng);
        let mut next_step = || {
            for _ in 0..rng.choice([0, 1, 1, 2, 4]).unwrap() {
                edit::edit(&schema, &mut config, rng);
            }
            if rng.bool() {
                edit::respell(&mut config, rng);
            }
            edit::make_valid(&schema, &mut config);
            let mut config = config.clone();
            let percent = rng.choice([0, 0, 10, 25]).unwrap();
            Hider {
                rng,
                percent,
                protocol,
            }
            .hide_in_object(schema.fields(), &mut config);
            Step {
                config,
                event: random_event(&schema, rng),
            }
        };
        let steps = (0..steps).map(|_| next_step()).collect();
        Self {
            seed,
            schema,
            steps,
        }
    }
}

fn random_event(schema: &Kind, rng: &mut Rng) -> Event {
    match rng.u8(..20) {
        0 | 1 => Event::Import,
        2 => Event::Failure(Failure::AtOnce),
        3 | 4 => Event::Failure(Failure::AfterCheckpoint),
        5..8 => {
            let field = rng.choice(schema.fields()).unwrap();
            if matches!(
                field.presence,
                Presence::Computed | Presence::WriteOnly | Presence::Variant
            ) {
                return Event::Nothing;
            }
            let mut value = edit::random_for(field, rng);
            edit::make_valid(&field.kind, &mut value);
            Event::Drift {
                field: field.name.clone(),
                value,
            }
        }
        _ => Event::Nothing,
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "seed {}, with the schema", self.seed)?;
        describe(f, &self.schema, 1)?;
        for (index, step) in self.steps.iter().enumerate() {
            let event = match &step.event {
                Event::Drift { field, value } => {
                    let field = self.schema.fields().iter().find(|it| it.name == *field);
                    format!(
                        "Drift to {:?}",
                        field.map(|it| format!("{} = {}", it.name, value.request_for(it)))
                    )
                }
                other => format!("{other:?}"),
            };
            writeln!(f, "step {index} ({event}):")?;
            writeln!(
                f,
                "  {}",
                hcl::body(self.schema.fields(), &step.config).replace('\n', "; ")
            )?;
        }
        Ok(())
    }
}

fn describe(f: &mut fmt::Formatter<'_>, kind: &Kind, depth: usize) -> fmt::Result {
    for field in kind.fields() {
        let options = [
            (field.block, " block"),
            (field.replace, " replace"),
            (field.stable, " stable"),
            (field.sensitive, " sensitive"),
        ];
        let options: String = options
            .iter()
            .filter(|(is_set, _)| *is_set)
            .map(|(_, name)| *name)
            .collect();
        writeln!(
            f,
            "{}{}: {:?} {}{options}",
            "  ".repeat(depth),
            field.name,
            field.presence,
            kind_name(&field.kind)
        )?;
        describe(f, &field.kind, depth + 1)?;
    }
    Ok(())
}

fn kind_name(kind: &Kind) -> String {
    match kind {
        Kind::Leaf(leaf) => format!("{leaf:?}"),
        Kind::Many(collection, element) => format!("{collection:?} of {}", kind_name(element)),
        Kind::Object(_) => "Object".into(),
    }
}
