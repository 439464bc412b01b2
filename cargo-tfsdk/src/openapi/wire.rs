//! Fields' names on the wire, and how they are cleared. Each field first says both for itself, and then
//! what most of them say moves to the struct.

use tfsdk_model::rest::{Case, Clear, Rest, place};
use tfsdk_model::{Field, Object, Presence, Type};

/// `None` for a name that `#[rest]` cannot express.
pub(super) fn place(name: &str) -> Option<String> {
    (!matches!(name, "" | place::EACH)).then(|| place::of(&[name]))
}

/// The first of `choices` that suits most fields.
fn most_common<T: Copy>(object: &Object, choices: &[T], suits: impl Fn(&Field, T) -> bool) -> T {
    let fields = object.all_fields();
    let count = |choice: &&T| {
        fields
            .iter()
            .filter(|(_, field)| suits(field, **choice))
            .count()
    };
    *choices
        .iter()
        .rev()
        .max_by_key(count)
        .expect("there are choices")
}

pub(super) fn hoist_case(object: &mut Object, rest: &mut Rest) {
    let suits = |field: &Field, case: Case| field.rest.name == Some(case.apply(&field.name));
    rest.case = most_common(object, &Case::ALL, suits);
    object.visit_mut(&mut |field| {
        if suits(field, rest.case) {
            field.rest.name = None;
        }
    });
}

pub(super) fn hoist_clear(object: &mut Object, rest: &mut Rest) {
    rest.clear = most_common(object, &Clear::ALL, |field, clear| {
        field.rest.clear == Some(clear)
    });
    leave_to_struct(object, rest.clear);
}

fn leave_to_struct(object: &mut Object, clear: Clear) {
    for field in object.fields.iter_mut().filter(|it| it.is_argument()) {
        match field.rest.clear {
            Some(own) if own == clear => field.rest.clear = None,
            None if clear == Clear::Zero && has_meaningful_zero(field) => {
                field.rest.clear = Some(Clear::Null)
            }
            _ => {}
        }
        if let Some(inner) = field.ty.nested_mut() {
            leave_to_struct(inner, clear);
        }
    }
}

/// `clear = zero` would have its `0` or `false` read as unset.
fn has_meaningful_zero(field: &Field) -> bool {
    field.presence == Presence::Optional
        && field.nullable
        && (field.ty == Type::Bool || field.ty.is_number())
}
