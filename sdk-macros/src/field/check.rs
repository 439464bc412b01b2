//! The rules about a field's options that can be decided from the syntax alone.

use super::options::{FieldOptions, Place};
use super::{Field, Storage};
use crate::errors::Errors;
use proc_macro2::Ident;

impl Field<'_> {
    pub(crate) fn check(&self, errors: &Errors) {
        check_options_apply_here(self, errors);
        check_required_is_not_optional(&self.options, errors);
        check_default_implies_optional(&self.options, errors);
        check_block_has_no_attribute_options(&self.options, errors);
        check_identity_is_not_sensitive(&self.options, errors);
        check_single_is_a_block(&self.options, errors);
    }
}

/// An option in the wrong place would be ignored without a word.
fn check_options_apply_here(field: &Field<'_>, errors: &Errors) {
    let places = places(field);
    for given in &field.options.given {
        let refusing = places.iter().find(|it| !given.applies_to.contains(it));
        let Some(place) = refusing else {
            continue;
        };
        let place = match place {
            Place::Variant => "a variant; put it on the enum's field",
            Place::Private => "a `private` field, which is outside the schema",
            Place::Flattened => "a flattened field; put it on the fields inside",
        };
        let key = &given.key;
        errors.at(key, format!("`{key}` does not apply to {place}"));
    }
}

fn places(field: &Field<'_>) -> Vec<Place> {
    let mut places = Vec::new();
    if field.is_variant() {
        places.push(Place::Variant);
    }
    match field.storage {
        Storage::Private => places.push(Place::Private),
        Storage::Flattened => places.push(Place::Flattened),
        Storage::Attribute | Storage::Serde => {}
    }
    places
}

fn check_required_is_not_optional(options: &FieldOptions, errors: &Errors) {
    let required = options.required.as_ref();

    let advice = "an argument with a default is optional";
    refuse_both(required, options.default_key(), advice, errors);

    let advice = "write `Option<T>` for an optional argument, and a plain `T` for a required one";
    refuse_both(required, options.optional.as_ref(), advice, errors);
}

fn check_default_implies_optional(options: &FieldOptions, errors: &Errors) {
    let optional = options.optional.as_ref();
    let advice = "`default` alone makes an argument optional";
    refuse_both(optional, options.default_key(), advice, errors);
}

/// In Terraform, only an attribute can be computed from a default, or be sensitive.
fn check_block_has_no_attribute_options(options: &FieldOptions, errors: &Errors) {
    let block = options.block.as_ref();

    let advice = "give defaults to the block's own fields";
    refuse_both(block, options.default_key(), advice, errors);

    let advice = "mark the block's own fields instead";
    refuse_both(block, options.sensitive.as_ref(), advice, errors);
    let advice = "a `plain` list or set can be written as blocks already";
    refuse_both(block, options.plain.as_ref(), advice, errors);
}

fn check_identity_is_not_sensitive(options: &FieldOptions, errors: &Errors) {
    let identity = options.identity.as_ref();
    let advice = "Terraform shows identities";
    refuse_both(identity, options.sensitive.as_ref(), advice, errors);
}

fn check_single_is_a_block(options: &FieldOptions, errors: &Errors) {
    refuse_both(
        options.in_list.as_ref(),
        options.in_set.as_ref(),
        "keep one",
        errors,
    );
    let Some(single) = options.in_list.as_ref().or(options.in_set.as_ref()) else {
        return;
    };
    refuse_both(
        options.serde.as_ref(),
        Some(single),
        "write `Serde<T>` as the type",
        errors,
    );
    if options.block.is_none() {
        errors.at(single, format!("`{single}` is for a block; add `block`"));
    }
}

fn refuse_both(first: Option<&Ident>, second: Option<&Ident>, advice: &str, errors: &Errors) {
    let Some(first) = first else { return };
    let Some(second) = second else { return };
    let message = format!("`{first}` and `{second}` contradict each other: {advice}");
    errors.at(second, message);
}
