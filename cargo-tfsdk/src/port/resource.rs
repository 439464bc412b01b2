//! The file of a managed resource.

use super::asking::Answers;
use super::kinds::{Target, take_timeouts};
use super::schema::{for_rust, may_be_of_sdkv2};
use crate::project::fill;
use crate::rust;
use anyhow::Result;
use proc_macro2::TokenStream;
use quote::quote;
use tfsdk_model::{
    Field, Identity, IdentityOptions, Object, Presence, Resource, ResourceOptions, Sdkv2,
};

const WHAT_IS_MISSING: &str = "\
Ported from a schema, which does not show defaults, validators or what forces replacement. \
Until you add them, plans are wrong. Take them from the Go source, and check with \
`TF_ACC=1 cargo test`, which plans the same edits with both providers. Mark computed values that \
survive an update `stable`, and give each `Number` the type that it has in Go.";

const OF_SDKV2: &str = "\
Before you release it, write plain `sdkv2` for `sdkv2(same_flags)`. Optional arguments are then declared \
computed too, so that the zeros in users' state plan no change.";

const WHAT_WAS_ASKED: &str = "\
The options are from what the Go binary validated and planned. It was asked about one argument at a time, \
so read the Go source too, for what depends on several or on the API.";

pub(super) fn file(
    mut target: Target<'_>,
    resource: &Resource,
    answers: Option<&Answers>,
) -> Result<String> {
    let mut object = for_rust(answers.map_or(&resource.object, |it| &it.object))?;
    let mut options = ResourceOptions {
        timeouts: take_timeouts(&mut object),
        ..resource.options.clone()
    };
    let mut header = answers
        .map_or(WHAT_IS_MISSING, |_| WHAT_WAS_ASKED)
        .to_owned();
    if answers.map_or_else(|| may_be_of_sdkv2(&resource.object), |it| it.is_of_sdkv2) {
        options.sdkv2 = Some(Sdkv2 {
            same_flags: answers.is_none(),
        });
        header.extend(answers.is_none().then(|| format!("\n\n{OF_SDKV2}")));
        leave_id_to_sdkv2(&mut object);
    }
    let mut handlers = answers.map(marked_places).unwrap_or_default();
    let hook = answers
        .map(|it| plan_hook(&target, &it.kept))
        .unwrap_or_default();
    let values = [
        ("TYPE", &*target.name),
        ("PROVIDER", target.provider),
        ("PLAN", &hook),
    ];
    handlers += &fill(include_str!("../../templates/port/resource.rs.in"), &values);
    if let Some(identity) = &resource.identity {
        let (identity_options, code) = port_identity(&mut target, identity, &mut object)?;
        options.identity = Some(identity_options);
        handlers += &code;
    }
    let macros = rust::named_attribute("resource", &resource.name, rust::options(&options));
    let definition = target.module.definition(&target.name, &macros, &object);
    Ok(target.module.finish(&header, [definition], &handlers))
}

fn plan_hook(target: &Target<'_>, kept: &[String]) -> String {
    let keep = |name: &String| {
        let field = crate::names::Scope::default().identifier(name);
        format!("if !plan.is_configured(field.{field}) {{ plan.keep_prior(field.{field}); }}\n")
    };
    let values = [
        ("PROVIDER", target.provider),
        ("STEPS", &String::from_iter(kept.iter().map(keep))),
    ];
    if kept.is_empty() {
        String::new()
    } else {
        fill(include_str!("../../templates/port/plan.rs.in"), &values)
    }
}

/// They stand above the handlers, where a plan hook would go.
fn marked_places(answers: &Answers) -> String {
    let lines = answers.differences.iter().chain(&answers.remarks);
    String::from_iter(lines.map(|it| format!("// TODO: {}\n", crate::names::one_line(it))))
}

/// `sdkv2` declares it optional, as SDKv2 does, and likewise lets nobody set it.
fn leave_id_to_sdkv2(object: &mut Object) {
    if let Some(index) = object.fields.iter().position(|it| it.name == "id") {
        let id = object.fields.remove(index);
        object.fields.push(Field {
            presence: Presence::Computed,
            ..id
        });
    }
}

/// The option for `#[resource(…)]`, and the code that goes with it.
fn port_identity(
    target: &mut Target<'_>,
    identity: &Identity,
    resource: &mut Object,
) -> Result<(IdentityOptions, String)> {
    let members = for_rust(&identity.object)?;
    let name = target.module.type_name(&["identity", "resource_identity"]);
    let values = [
        ("TYPE", &*target.name),
        ("PROVIDER", target.provider),
        ("IDENTITY", &name),
    ];
    let mut parts = vec![
        String::new(),
        fill(
            include_str!("../../templates/port/import_by_identity.rs.in"),
            &values,
        ),
    ];
    let mut options = IdentityOptions {
        version: identity.version,
        ..IdentityOptions::default()
    };
    let has_field = |member| {
        resource
            .fields
            .iter()
            .any(|field| can_stand_for(field, member))
    };
    if members.fields.iter().all(has_field) {
        mark_members(resource, &members);
        // Else they would imply `replace`, which the schema does not say.
        options.mutable = true;
    } else {
        options.from = "Self::identity".to_owned().try_into().ok();
        parts.push(fill(
            include_str!("../../templates/port/identity.rs.in"),
            &values,
        ));
    }
    let definition: TokenStream =
        target
            .module
            .definition(&name, &quote!(#[derive(Object)]), &members);
    parts.push(rust::text([definition]));
    Ok((options, parts.join("\n")))
}

/// A field is required for import unless it may be null.
fn can_stand_for(field: &Field, member: &Field) -> bool {
    let agrees_on_null = field.is_computed() || field.presence == member.presence;
    field.name == member.name
        && field.ty.to_string() == member.ty.to_string()
        && !field.has_secret()
        && agrees_on_null
}

fn mark_members(resource: &mut Object, members: &Object) {
    for field in &mut resource.fields {
        if let Some(member) = members.field(&field.name) {
            field.tf.identity = true;
            field.nullable |= field.is_computed() && !member.is_required();
        }
    }
}
