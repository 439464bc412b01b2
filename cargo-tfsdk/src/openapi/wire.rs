//! Fields' names on the wire, and how they are cleared. Each field first says both for itself, and then
//! what most of them say moves to the struct.

use crate::model::{Field, Object, Presence, Setting, Settings, Type};

const CASES: [&str; 4] = ["snake", "camel", "pascal", "kebab"];
const CLEARINGS: [&str; 3] = ["null", "zero", "omit"];

/// Whether the name is a place as it stands.
pub(super) fn is_plain(name: &str) -> bool {
    !name.contains(['.', '/']) && !matches!(name, "" | "*")
}

/// `None` for a name that `#[rest]` cannot express.
pub(super) fn place(name: &str) -> Option<String> {
    match name {
        "" | "*" => None,
        _ if !name.contains('.') && !name.starts_with('/') => Some(name.to_owned()),
        _ if !name.contains('/') => Some(format!("/{name}")),
        _ => None,
    }
}

fn spelt(name: &str, case: &str) -> String {
    let capitalised = |word: &str| {
        let (first, rest) = word.split_at(word.len().min(1));
        first.to_uppercase() + rest
    };
    let (first, rest) = name.split_once('_').unwrap_or((name, ""));
    match case {
        "kebab" => name.replace('_', "-"),
        "pascal" => name.split('_').map(capitalised).collect(),
        "camel" => first.to_owned() + &String::from_iter(rest.split('_').map(capitalised)),
        _ => name.to_owned(),
    }
}

/// The first of `choices` that suits most fields.
fn most_common(
    object: &Object,
    choices: &[&'static str],
    suits: impl Fn(&Field, &str) -> bool,
) -> &'static str {
    let fields = object.all_fields();
    let count = |choice: &&&str| {
        fields
            .iter()
            .filter(|(_, field)| suits(field, choice))
            .count()
    };
    choices
        .iter()
        .rev()
        .max_by_key(count)
        .expect("there are choices")
}

pub(super) fn hoist_case(object: &mut Object, rest: &mut Settings) {
    let suits =
        |field: &Field, case: &str| field.wire.text("name") == Some(&spelt(&field.name, case));
    let case = most_common(object, &CASES, suits);
    object.visit_mut(&mut |field| {
        if suits(field, case) {
            field.wire.remove("name");
        }
    });
    if case != CASES[0] {
        rest.set(Setting::code("case", case));
    }
}

pub(super) fn hoist_clear(object: &mut Object, rest: &mut Settings) {
    let suits = |field: &Field, clearing: &str| field.wire.code("clear") == Some(clearing);
    let clearing = most_common(object, &CLEARINGS, suits);
    leave_to_struct(object, clearing);
    if clearing != CLEARINGS[0] {
        rest.set(Setting::code("clear", clearing));
    }
}

fn leave_to_struct(object: &mut Object, clearing: &str) {
    for field in object.fields.iter_mut().filter(|it| it.is_argument()) {
        match field.wire.code("clear") {
            Some(own) if own == clearing => field.wire.remove("clear"),
            None if clearing == "zero" && has_meaningful_zero(field) => {
                field.wire.set(Setting::code("clear", "null"))
            }
            _ => {}
        }
        if let Some(inner) = field.ty.nested_mut() {
            leave_to_struct(inner, clearing);
        }
    }
}

/// `clear = zero` would have its `0` or `false` read as unset.
fn has_meaningful_zero(field: &Field) -> bool {
    field.presence == Presence::Optional
        && matches!(field.ty, Type::Bool | Type::Integer(_) | Type::Float)
}
