//! The fields that paths and bodies name: that they exist, and what follows for them.

use super::options::{ExtraValue, Rest};
use crate::errors::Errors;
use crate::field::Field;
use crate::names;
use crate::object::Object;
use proc_macro2::Ident;
use syn::LitStr;

impl Rest {
    /// Afterwards, paths and bodies have the fields' names in Terraform.
    pub(super) fn resolve_fields(&mut self, object: &mut Object<'_>, errors: &Errors) {
        self.path = resolve_path(&self.path, object, errors);
        for operation in [
            &mut self.create,
            &mut self.read,
            &mut self.update,
            &mut self.delete,
            &mut self.list,
        ] {
            operation.path = operation
                .path
                .as_ref()
                .map(|path| resolve_path(path, object, errors));
            for extra in &mut operation.body {
                if let ExtraValue::Field(ident) = &extra.value {
                    let written = LitStr::new(&names::unraw(ident), ident.span());
                    extra.value = ExtraValue::Attribute(LitStr::new(
                        &attribute_name(&written.value(), &written, object, errors),
                        ident.span(),
                    ));
                }
            }
        }
        self.mark_fields(object);
    }

    /// The parameters of the path are the identity. What only a create can say is `replace`.
    fn mark_fields(&self, object: &mut Object<'_>) {
        let keys = parameters(&self.path);
        let parents = self
            .create
            .path
            .as_ref()
            .map(parameters)
            .unwrap_or_default();
        for field in &mut object.fields {
            let name = field.name.value();
            let flag = |option: &str| Ident::new(option, field.ident.span());
            let is_own = self
                .path
                .value()
                .trim_end_matches('/')
                .rsplit('/')
                .next()
                .is_some_and(|last| {
                    last.contains(&format!("{{{name}}}")) || last.contains(&format!("{{+{name}}}"))
                });
            if !is_own && (keys.contains(&name) || parents.contains(&name)) {
                field.options.parent = Some(flag("parent"));
            }
            if keys.contains(&name) {
                field.options.identity.get_or_insert(flag("identity"));
            } else if parents.contains(&name) {
                field.options.replace.get_or_insert(flag("replace"));
            }
        }
    }
}

pub(super) fn parameters(path: &LitStr) -> Vec<String> {
    let text = path.value();
    let names = text
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0));
    names
        .map(|name| name.trim_start_matches('+').to_owned())
        .collect()
}

fn resolve_path(path: &LitStr, object: &Object<'_>, errors: &Errors) -> LitStr {
    let text = path.value();
    if !text.starts_with('/') {
        errors.at(
            path,
            "a path starts with `/`, and follows the client's base URL",
        );
    }
    let mut pieces = text.split('{');
    let mut resolved = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let Some((parameter, literal)) = piece.split_once('}') else {
            errors.at(path, "this path has a `{` with no `}`");
            continue;
        };
        let field = parameter.trim_start_matches('+');
        let prefix = &parameter[..parameter.len() - field.len()];
        resolved += &format!(
            "{{{prefix}{}}}{literal}",
            attribute_name(field, path, object, errors)
        );
    }
    LitStr::new(&resolved, path.span())
}

/// A field may be named as in Rust or as in Terraform.
fn attribute_name(written: &str, token: &LitStr, object: &Object<'_>, errors: &Errors) -> String {
    let attributes = || object.fields.iter().filter(|it| it.is_attribute());
    let is_named =
        |field: &&Field<'_>| names::unraw(field.ident) == written || field.name.value() == written;
    if let Some(field) = attributes().find(is_named) {
        return field.name.value();
    }
    let known = Vec::from_iter(attributes().map(|it| names::unraw(it.ident)));
    let hint = names::suggestion(written, &known);
    errors.at(
        token,
        format!("`{}` has no field `{written}`; {hint}", object.ident),
    );
    written.to_owned()
}
