//! Makes a failing case smaller, for as long as it breaks the same rule.

use crate::rules::Breach;
use crate::{Case, case::Event, in_process};

pub fn shrink(mut case: Case, mut breach: Breach) -> (Case, Breach) {
    case.steps.truncate(breach.step + 1);
    let mut tried = 0;
    let mut has_shrunk = false;
    loop {
        let Some(candidate) = smaller(&case).into_iter().nth(tried) else {
            if !std::mem::take(&mut has_shrunk) {
                return (case, breach);
            }
            tried = 0;
            continue;
        };
        match in_process::run(&candidate) {
            Err(found) if found.rule == breach.rule => {
                (case, breach, has_shrunk) = (candidate, found, true);
            }
            _ => tried += 1,
        }
    }
}

/// Each case that lacks one thing, the largest things first.
fn smaller(case: &Case) -> Vec<Case> {
    let mut all = Vec::new();
    let mut add = |change: &dyn Fn(&mut Case)| {
        all.push(case.clone());
        change(all.last_mut().expect("it was just added"));
    };
    for slot in 0..case.slots.len() {
        if case
            .steps
            .iter()
            .flat_map(|it| &it.events)
            .any(|(of, _)| *of == slot)
        {
            add(&|case| {
                case.steps
                    .iter_mut()
                    .for_each(|it| it.events.retain(|(of, _)| *of != slot))
            });
        }
    }
    for at in 0..case.steps.len() {
        add(&|case| drop(case.steps.remove(at)));
    }
    for (at, step) in case.steps.iter().enumerate() {
        if step.outage.is_some() {
            add(&|case| case.steps[at].outage = None);
        }
        for request in step.faults.keys() {
            add(&|case| case.steps[at].faults.retain(|other, _| other != request));
        }
        for (index, (_, event)) in step.events.iter().enumerate() {
            add(&|case| drop(case.steps[at].events.remove(index)));
            for lesser in with_fewer_arguments(event) {
                add(&|case| case.steps[at].events[index].1 = lesser.clone());
            }
        }
    }
    for kind in &case.slots {
        for habits in case.habits[kind.collection].plainer(kind) {
            add(&|case| case.habits.extend([(kind.collection, habits)]));
        }
    }
    all
}

fn with_fewer_arguments(event: &Event) -> Vec<Event> {
    let Event::Add(serde_json::Value::Object(config)) = event else {
        return Vec::new();
    };
    let is_needed = |name: &str| matches!(name, "name" | "display_name" | "password" | "size");
    let optional = config.keys().filter(|name| !is_needed(name));
    let without = |name| {
        let mut config = config.clone();
        config.remove(name);
        Event::Add(config.into())
    };
    optional.map(without).collect()
}
