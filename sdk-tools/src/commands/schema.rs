//! The `schema` command, and the file that it saves.

use super::address::Address;
use crate::{About, Binary, Result, host, text_file};
use serde_json::json;
use std::path::Path;
use tfsdk_model::{Json, Kind, Protocol, Provider, breaking, terraform};

fn current(binary: &dyn Binary, about: &About) -> Result<Json> {
    binary.terraform_schema(
        binary.fallback()?.as_deref(),
        about.protocol.unwrap_or(Protocol::V6),
    )
}

pub(super) fn to_save(binary: &dyn Binary, about: &About) -> Result<Json> {
    let address = Address::parse(about.source)?.qualified().remove(0);
    Ok(json!({
        "format_version": "1.0",
        "provider_schemas": {address: current(binary, about)?},
        // Terraform's format tells its readers to ignore keys that they do not know.
        "tfsdk": {"arguments": binary.arguments()},
    }))
}

/// The file may hold other providers too, as Terraform's own output does.
fn load(file: &Path, name: &str) -> Result<(Provider, Json)> {
    let saved: Json = serde_json::from_str(&text_file::read(file)?)?;
    let mut providers = saved["provider_schemas"].as_object().into_iter().flatten();
    let found = providers.find(|(address, _)| host::provider_name(address) == name);
    let advice = || format!("it has no provider `{name}`; save one with the `schema` command");
    Ok((
        terraform::provider(found.ok_or_else(advice)?.1)?,
        saved["tfsdk"]["arguments"].clone(),
    ))
}

pub(super) fn breaking_since(
    binary: &dyn Binary,
    about: &About,
    file: &Path,
) -> Result<Vec<String>> {
    let mut new = terraform::provider(&current(binary, about)?)?;
    let (mut old, arguments) = load(file, about.name)
        .map_err(|cause| format!("cannot read the schema in {}: {cause}", file.display()))?;
    if arguments.is_null() {
        eprintln!(
            "note: {} does not record `replace` or defaults, so they are not compared",
            file.display()
        );
    }
    for resource in binary.describe()?.all(Kind::Resource) {
        for (name, own) in resource.object.all_fields() {
            let recorded = &arguments[format!("{}.{name}", resource.name)];
            edit(&mut old, &resource.name, &name, |it| {
                (it.replace, it.unordered) =
                    (recorded["replace"] == true, recorded["unordered"] == true);
            });
            edit(&mut new, &resource.name, &name, |it| {
                it.replace = recorded["replace"] == true && is_replaced(resource, &name)
                    || own.tf.replace && recorded.is_object();
                it.unordered = own.tf.unordered;
                it.renamed_from.0 = Vec::from_iter(
                    own.tf
                        .renamed_from
                        .iter()
                        .filter(|it| !own.tf.alias.contains(it))
                        .cloned(),
                );
            });
        }
    }
    let defaults = binary.changed_defaults(&arguments).into_iter();
    let defaults = defaults.map(|it| {
        format!(
            "resource {it}: its default changed, which can replace the objects that leave it out"
        )
    });
    Ok(breaking::changes(&old, &new)
        .into_iter()
        .chain(defaults)
        .collect())
}

/// By its own `replace`, or that of a field around it.
fn is_replaced(resource: &tfsdk_model::Resource, name: &str) -> bool {
    let is_marked = resource.object.field(name).is_some_and(|it| it.tf.replace);
    is_marked
        || name
            .rsplit_once('.')
            .is_some_and(|(outer, _)| is_replaced(resource, outer))
}

fn edit(
    provider: &mut Provider,
    resource: &str,
    field: &str,
    edit: impl FnOnce(&mut tfsdk_model::FieldOptions),
) {
    let found = provider
        .resources
        .iter_mut()
        .find(|it| it.kind == Kind::Resource && it.name == resource);
    if let Some(field) = found.and_then(|it| it.object.field_mut(field)) {
        edit(&mut field.tf);
    }
}

/// The types and functions that a fallback serves.
pub(super) fn forwarded(binary: &dyn Binary, own: &Provider) -> Result<Vec<(Kind, String)>> {
    let Some(fallback) = binary.fallback()? else {
        return Ok(Vec::new());
    };
    let names = |provider: &Provider| {
        let functions = provider
            .functions
            .iter()
            .map(|it| (Kind::Function, it.name.clone()));
        Vec::from_iter(
            provider
                .resources
                .iter()
                .map(|it| (it.kind, it.name.clone()))
                .chain(functions),
        )
    };
    let (mut all, ported) = (
        names(&terraform::provider(
            &binary.terraform_schema(Some(&fallback), Protocol::V6)?,
        )?),
        names(own),
    );
    all.retain(|name| !ported.contains(name));
    Ok(all)
}
