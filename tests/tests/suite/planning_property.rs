//! Random edits to a deeply nested resource, unknowns included, judged by the real CLI.
//!
//! `TFSDK_SEEDS=200` runs longer; `TFSDK_FIRST_SEED` picks where to start.

use crate::{fixture, resource, setting};
use fastrand::Rng;
use std::collections::BTreeMap;
use tfsdk_tests::host::Host;
use tfsdk_tests::run_under;

const STEPS: usize = 6;
const NAMES: [&str; 3] = ["a", "b", "c"];

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Root,
    Branch,
    Twig,
    Leaf,
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Block,
    Attribute,
}

impl Level {
    fn collections(self) -> Vec<(&'static str, Self, Syntax)> {
        let leaves = |syntax| {
            ["keyed_list", "keyed_set", "plain_list", "plain_set", "map"]
                .map(|name| (name, Self::Leaf, syntax))
        };
        match self {
            Self::Root => vec![
                ("branch_set", Self::Branch, Syntax::Block),
                ("branch_list", Self::Branch, Syntax::Block),
                ("twig_map", Self::Twig, Syntax::Attribute),
            ],
            Self::Branch => [
                &leaves(Syntax::Block)[..],
                &[("twig_set", Self::Twig, Syntax::Attribute)],
            ]
            .concat(),
            Self::Twig => [
                &leaves(Syntax::Attribute)[..],
                &[("single", Self::Leaf, Syntax::Attribute)],
            ]
            .concat(),
            Self::Leaf => Vec::new(),
        }
    }

    fn arguments(self) -> Vec<(&'static str, &'static [&'static str])> {
        let mut arguments: Vec<(_, &[_])> =
            vec![("a", &["true", "false"]), ("b", &["true", "null"])];
        match self {
            Self::Root => arguments.extend([
                ("description", &["\"d\"", "\"e\""][..]),
                ("members", &["[]", "[\"m\"]"]),
            ]),
            Self::Twig => arguments.extend([
                ("weight", &["0.1", "1 / 3"][..]),
                ("tags", &["[]", "[\"t\", \"u\"]"]),
            ]),
            _ => {}
        }
        arguments
    }
}

#[derive(Default)]
struct Node {
    name: &'static str,
    arguments: BTreeMap<&'static str, &'static str>,
    children: BTreeMap<&'static str, Vec<Node>>,
}

impl Node {
    fn edit(&mut self, level: Level, rng: &mut Rng) {
        let collection = rng.choice(level.collections()).filter(|_| rng.u8(..10) < 8);
        let Some((collection, inner, _)) = collection else {
            // These force replacement, which would hide updates if it were common.
            let replacing: Vec<(_, &[_])> =
                vec![("kind", &["\"k\"", "\"l\""]), ("zone", &["\"y\"", "\"z\""])];
            let choices = if rng.u8(..25) == 0 {
                replacing
            } else {
                level.arguments()
            };
            let (name, values) = rng.choice(choices).unwrap();
            if self.arguments.remove(name).is_none() || rng.bool() {
                self.arguments.insert(name, rng.choice(values).unwrap());
            }
            return;
        };
        let children = self.children.entry(collection).or_default();
        // Only a list without a key may repeat a name.
        let free = NAMES.into_iter().filter(|name| {
            collection == "plain_list" || children.iter().all(|it| it.name != *name)
        });
        match (rng.u8(..12), rng.choice(free.collect::<Vec<_>>())) {
            (roll, Some(name)) if children.is_empty() || (roll < 3 && collection != "single") => {
                children.insert(
                    rng.usize(..=children.len()),
                    Node {
                        name,
                        ..Node::default()
                    },
                );
            }
            (3, _) => drop(children.remove(rng.usize(..children.len()))),
            (4, _) => rng.shuffle(children),
            _ => {
                let index = rng.usize(..children.len());
                children[index].edit(inner, rng);
            }
        }
    }

    fn body(&self, level: Level, hide: &mut dyn FnMut(String) -> String) -> String {
        let mut lines = Vec::from_iter(
            (level != Level::Root).then(|| format!("name = {}", hide(format!("{:?}", self.name)))),
        );
        lines.extend(
            self.arguments
                .iter()
                .map(|(name, value)| format!("{name} = {}", hide(value.to_string()))),
        );
        for (name, inner, syntax) in level.collections() {
            let Some(children) = self.children.get(name) else {
                continue;
            };
            let is_map = name.ends_with("map");
            let mut items = Vec::new();
            for child in children {
                let (label, body) = (child.name, format!("{{\n{}\n}}", child.body(inner, hide)));
                items.push(match syntax {
                    Syntax::Block if is_map => format!("{name} {label:?} {body}"),
                    Syntax::Block => match hide("[1]".into()) {
                        once if once == "[1]" => format!("{name} {body}"),
                        unknown => {
                            format!("dynamic {name:?} {{\nfor_each = {unknown}\ncontent {body}\n}}")
                        }
                    },
                    Syntax::Attribute if is_map => format!("{label} = {}", hide(body)),
                    Syntax::Attribute => hide(body),
                });
            }
            lines.push(match syntax {
                Syntax::Block => items.join("\n"),
                _ if name == "single" => {
                    format!("{name} = {}", items.pop().unwrap_or("null".into()))
                }
                _ if is_map => format!("{name} = {}", hide(format!("{{{}}}", items.join(", ")))),
                _ => format!("{name} = {}", hide(format!("[{}]", items.join(", ")))),
            });
        }
        lines.join("\n")
    }
}

fn random_sequences_plan_and_apply_cleanly(host: Host) {
    let first = setting(
        "TFSDK_FIRST_SEED",
        if host == Host::TOFU { 1000 } else { 0 },
    );
    for seed in first..first + setting("TFSDK_SEEDS", 4) {
        let (mut tf, mut rng, mut root) = (fixture(host), Rng::with_seed(seed), Node::default());
        for step in 0..STEPS {
            for _ in 0..if step == 0 { 90 } else { rng.usize(..12) } {
                root.edit(Level::Root, &mut rng);
            }
            let unknown_percent = rng.choice([0, 2, 10]).unwrap();
            // The clock is replaced at each step, so its id is unknown at plan.
            let mut hide = |value: String| match rng.u8(..100) {
                roll if roll >= unknown_percent => value,
                roll if roll % 2 == 0 => {
                    format!("[{value}][terraform_data.clock.id == \"\" ? 1 : 0]")
                }
                _ => format!("(terraform_data.clock.id == \"\" ? null : {value})"),
            };
            let hcl = resource("fx_deep", &root.body(Level::Root, &mut hide));
            let hcl = format!(
                "resource \"terraform_data\" \"clock\" {{ triggers_replace = {step} }}\n{hcl}"
            );
            let applied = tf.try_apply(&hcl);
            assert!(
                applied.succeeded(),
                "seed {seed}, step {step}:\n{applied}\n{hcl}"
            );
            let planned = tf.plan(&hcl);
            assert!(
                planned.events("planned_change").next().is_none(),
                "seed {seed}, step {step}:\n{planned}\n{hcl}"
            );
        }
        tf.abandon();
    }
}

run_under!(both_clis: random_sequences_plan_and_apply_cleanly);
