//! `#[rest(…)]`: the handlers of a resource of a JSON API. The model reads and checks the options, and
//! `tfsdk-rest` has all the logic.

mod expand;
mod lone;

pub(crate) use lone::{Lone, extend_lone};

use crate::errors::Errors;
use crate::extension::Extension;
use crate::field::Field;
use crate::names;
use crate::object::Object;
use crate::options::Options;
use crate::provider::ProviderOptions;
use crate::resource::ResourceOptions;
use crate::rest_options::support;
use crate::written::Written;
use proc_macro2::Ident;
use quote::quote;
use syn::{Attribute, Path};
use tfsdk_model::rest::{Rest, Use};

fn find(attributes: &[Attribute], errors: &Errors) -> Option<(Path, Written)> {
    let attribute = attributes.iter().find(|it| it.path().is_ident("rest"))?;
    let entries = Options::of(attributes, "rest", errors).into_entries();
    Some((attribute.path().clone(), Written::of(entries, errors)))
}

/// Marks the fields as their use in paths demands, and gives the impls.
pub(crate) fn extend_resource(
    object: &mut Object<'_>,
    attributes: &[Attribute],
    resource: &ResourceOptions,
    errors: &Errors,
) -> Extension {
    let Some((rest, written)) = options_of(object, find(attributes, errors), errors) else {
        return Extension::default();
    };
    object.fields.iter_mut().for_each(|it| mark(it, &rest));
    expand::resource(object.ident, &rest, &written, resource)
}

/// With the fields named as in Terraform. `None` if there are none, or none that can be used.
fn options_of(
    object: &Object<'_>,
    found: Option<(Path, Written)>,
    errors: &Errors,
) -> Option<(Rest, Written)> {
    let Some((attribute, mut written)) = found else {
        if let Some(option) = object
            .fields
            .iter()
            .find_map(|it| it.rest.written.first_key())
        {
            errors.at(option, "this needs `#[rest(path = \"…\")]` on the struct");
        }
        return None;
    };
    let mut rest: Rest = written.read(errors);
    if rest.path.is_empty() {
        errors.at(
            attribute,
            "give the path of one object: `#[rest(path = \"/things/{id}\")]`",
        );
        return None;
    }
    written.report(rest.mistakes(), errors);
    rest.rename_fields(&mut |at, name| {
        attribute_name(name, object).unwrap_or_else(|message| {
            errors.at(written.token(at), message);
            name.to_owned()
        })
    });
    use_terraform_names(&mut written.options, &serde_json::json!(rest));
    check_parameters_of_fields(object, errors);
    Some((rest, written))
}

fn check_parameters_of_fields(object: &Object<'_>, errors: &Errors) {
    for field in &object.fields {
        for name in field.rest.options.parameters() {
            match attribute_name(name, object) {
                Ok(own) if own == name => {}
                Ok(own) => errors.at(
                    field.ident,
                    format!("write `{{{own}}}`, as Terraform names `{name}`"),
                ),
                Err(message) => errors.at(field.ident, message),
            }
        }
    }
}

/// The options that a whole API shares, and which provider its resources belong to.
pub(crate) fn extend_provider(
    provider: &Ident,
    attributes: &[Attribute],
    listed: &ProviderOptions,
    errors: &Errors,
) -> Extension {
    let Some((_, written)) = find(attributes, errors) else {
        return Extension::default();
    };
    written.read::<Rest>(errors);
    let names = written
        .options
        .as_object()
        .into_iter()
        .flat_map(|it| it.keys());
    for name in names.filter(|it| !Rest::SHARED.contains(&it.as_str())) {
        let shared = tfsdk_model::names::list(Rest::SHARED, "and");
        errors.at(
            written.token(&[name]),
            format!("`{name}` is for one resource; a provider takes {shared}"),
        );
    }
    if written.code("update.with").is_some() {
        errors.at(
            written.token(&["update", "with"]),
            "a function is for one resource",
        );
    }
    let (support, options) = (support(), written.options.to_string());
    let types = [
        &listed.resources,
        &listed.data_sources,
        &listed.ephemerals,
        &listed.actions,
    ]
    .into_iter()
    .flatten();
    let impls = quote! {
        impl #provider {
            #[doc(hidden)]
            pub const __REST_DEFAULTS: &'static str = #options;
        }

        #(impl #support::Listed for #types {
            type Provider = #provider;
        })*
    };
    Extension {
        impls,
        ..Extension::default()
    }
}

/// A field may be named as in Rust or as in Terraform.
fn attribute_name(written: &str, object: &Object<'_>) -> Result<String, String> {
    let attributes = || object.fields.iter().filter(|it| it.is_attribute());
    let found =
        attributes().find(|it| names::unraw(it.ident) == written || it.name.value() == written);
    found.map(|it| it.name.value()).ok_or_else(|| {
        let hint =
            tfsdk_model::names::suggestion(written, attributes().map(|it| names::unraw(it.ident)));
        format!("`{}` has no field `{written}`; {hint}", object.ident)
    })
}

/// What is written stays apart from the rest, since only that wins over the provider's options.
fn use_terraform_names(written: &mut serde_json::Value, renamed: &serde_json::Value) {
    for (name, value) in written.as_object_mut().into_iter().flatten() {
        match &renamed[name] {
            text if value.is_string() && text.is_string() => *value = text.clone(),
            names if name == "find_by" => *value = names.clone(),
            inner => use_terraform_names(value, inner),
        }
    }
}

fn mark(field: &mut Field<'_>, rest: &Rest) {
    let used = rest.use_of(&field.name.value());
    let options = &mut field.options;
    let flags = [
        (used.is_parent(), "parent", &mut options.parent),
        (used.is_key(), "identity", &mut options.identity),
        (used == Use::ParentOfCreate, "replace", &mut options.replace),
    ];
    for (_, name, flag) in flags.into_iter().filter(|(applies, ..)| *applies) {
        flag.get_or_insert(Ident::new(name, field.ident.span()));
    }
}
