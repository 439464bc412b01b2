//! The rules about the fields of an object taken together.

use super::Object;
use crate::errors::Errors;
use crate::field::Field;
use crate::names::{self, Separators};
use proc_macro2::Ident;

impl Object<'_> {
    /// `reserved` are the names that Terraform keeps for itself in this kind of block.
    pub(crate) fn check(&self, reserved: &[&str], errors: &Errors) {
        for field in &self.fields {
            field.check(errors);
        }
        let mut earlier = Vec::new();
        for field in self.fields.iter().filter(|field| field.is_attribute()) {
            names::check(&field.name, Separators::Underscore, errors);
            check_name_is_not_reserved(field, reserved, errors);
            check_name_is_unique(field, &earlier, errors);
            earlier.push(field);
        }
        for ident in mentioned_in_rules(self) {
            check_field_exists(self, ident, errors);
        }
    }
}

fn check_name_is_not_reserved(field: &Field<'_>, reserved: &[&str], errors: &Errors) {
    let name = field.name.value();
    if reserved.contains(&name.as_str()) {
        let message = format!("Terraform reserves `{name}` here; add `#[tf(rename = \"…\")]`");
        errors.at(&field.name, message);
    }
}

fn check_name_is_unique(field: &Field<'_>, earlier: &[&Field<'_>], errors: &Errors) {
    let name = field.name.value();
    if let Some(first) = earlier.iter().find(|other| other.name.value() == name) {
        let first = first.ident;
        let message = format!(
            "the field `{first}` is already called `{name}` in Terraform; rename one of them"
        );
        errors.at(&field.name, message);
    }
}

fn mentioned_in_rules<'o>(object: &'o Object<'_>) -> Vec<&'o Ident> {
    let mut mentioned = Vec::new();
    for field in &object.fields {
        mentioned.extend(&field.options.conflicts_with);
        mentioned.extend(&field.options.requires);
    }
    for rule in &object.group_rules {
        mentioned.extend(&rule.members);
    }
    mentioned
}

fn check_field_exists(object: &Object<'_>, ident: &Ident, errors: &Errors) {
    if object.schema_field(ident).is_some() {
        return;
    }
    let known: Vec<_> = object
        .schema_fields()
        .map(|field| field.ident.to_string())
        .collect();
    let hint = tfsdk_model::names::suggestion(&ident.to_string(), &known);
    let message = format!("`{}` has no field `{ident}`; {hint}", object.ident);
    errors.at(ident, message);
}
