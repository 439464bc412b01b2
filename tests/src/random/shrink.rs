//! Reduces a case that fails to a small one that fails in the same way.

use super::case::{Case, Event};
use super::config::{Content, Node};
use super::edit::make_valid;
use super::run::{Fault, Tally, Trial};
use super::schema::{Field, Kind, Presence};

/// How many smaller cases one run of the CLI tries.
const BATCH: usize = 24;

pub fn shrink(trial: &Trial, mut case: Case, mut fault: Fault) -> (Case, Fault) {
    'smaller: loop {
        case.steps.truncate(fault.step + 1);
        for candidates in smaller_cases(&case).chunks(BATCH) {
            let faults = trial.run(candidates, &mut Tally::new());
            let mut failing = candidates
                .iter()
                .zip(faults)
                .filter_map(|(it, found)| Some((it, found?)));
            if let Some((smaller, found)) = failing.find(|(_, found)| found.kind == fault.kind) {
                case = smaller.clone();
                fault = found;
                continue 'smaller;
            }
        }
        return (case, fault);
    }
}

/// The boldest cuts come first.
fn smaller_cases(case: &Case) -> Vec<Case> {
    let mut all = Vec::new();
    let mut try_with = |change: &dyn Fn(&mut Case)| {
        let mut smaller = case.clone();
        change(&mut smaller);
        for step in &mut smaller.steps {
            make_valid(&smaller.schema, &mut step.config);
        }
        if smaller != *case {
            all.push(smaller);
        }
    };
    for dropped in (1..case.steps.len()).rev() {
        try_with(&|it| drop(it.steps.drain(..dropped)));
    }
    for schema in smaller_schemas(&case.schema) {
        // The fixture finds a resource's object by its id.
        if schema.fields().iter().any(|field| field.name == Field::ID) {
            try_with(&|it| it.schema = schema.clone());
        }
    }
    for (index, step) in case.steps.iter().enumerate() {
        try_with(&|it| drop(it.steps.remove(index)));
        try_with(&|it| it.steps[index].event = Event::Nothing);
        for config in smaller_nodes(&step.config) {
            try_with(&|it| it.steps[index].config = config.clone());
        }
    }
    all
}

fn smaller_schemas(kind: &Kind) -> Vec<Kind> {
    let fields = match kind {
        Kind::Leaf(_) => return Vec::new(),
        Kind::Many(collection, element) => {
            return smaller_schemas(element)
                .into_iter()
                .map(|it| Kind::Many(*collection, it.into()))
                .collect();
        }
        Kind::Object(fields) => fields,
    };
    let mut all = Vec::new();
    for (index, field) in fields.iter().enumerate() {
        let are_variants = |other: &Field| {
            field.presence == Presence::Variant && other.presence == Presence::Variant
        };
        let others: Vec<_> = fields
            .iter()
            .filter(|it| *it != field && !are_variants(it))
            .cloned()
            .collect();
        if !others.is_empty() {
            all.push(Kind::Object(others));
        }
        for simpler in simpler_fields(field) {
            let mut fields = fields.clone();
            fields[index] = simpler;
            all.push(Kind::Object(fields));
        }
    }
    all
}

fn simpler_fields(field: &Field) -> Vec<Field> {
    let kinds = smaller_schemas(&field.kind).into_iter();
    let mut all: Vec<_> = kinds
        .map(|kind| Field {
            kind,
            ..field.clone()
        })
        .collect();
    if field.presence != Presence::Variant {
        all.push(Field {
            replace: false,
            sensitive: false,
            ..field.clone()
        });
    }
    all
}

fn smaller_nodes(node: &Node) -> Vec<Node> {
    let mut all = Vec::new();
    if node.is_unknown {
        all.push(node.content.clone().into());
    }
    let with = |content| Node {
        content,
        ..node.clone()
    };
    if let Content::Leaf {
        meaning,
        spelling: 1..,
    } = node.content
    {
        all.push(with(Content::Leaf {
            meaning,
            spelling: 0,
        }));
    }
    for index in 0..node.items().len() {
        let mut items = node.items().to_vec();
        items.remove(index);
        all.push(with(Content::Items(items)));
    }
    for (index, child) in node.clone().children_mut().into_iter().enumerate() {
        for smaller in smaller_nodes(child) {
            let mut copy = node.clone();
            *copy.children_mut()[index] = smaller;
            all.push(copy);
        }
    }
    all
}
