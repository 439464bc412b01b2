//! The file of a managed resource.

use super::kinds::{Target, take_timeouts};
use super::schema::{Identity, Versioned};
use crate::model::{Field, Object, Presence, Secrecy, Setting};
use crate::project::fill;
use crate::rust;
use anyhow::Result;

const WHAT_IS_MISSING: &str = "\
Ported from a schema, which does not show defaults, validators or what forces replacement. \
Until you add them, plans are wrong. Take them from the Go source, and check with \
`TF_ACC=1 cargo test`, which plans the same edits with both providers. Mark computed values that \
survive an update `stable`, and give each `Number` the type that it has in Go.";

const OF_SDKV2: &str = "\
Before you release it, write plain `sdkv2` for `sdkv2(same_flags)`. Optional arguments are then declared \
computed too, so that the zeros in users' state plan no change.";

pub(super) fn file(
    mut target: Target<'_>,
    schema: &Versioned,
    identity: Option<&Identity>,
) -> Result<String> {
    let mut object = schema.block.object()?;
    let mut settings = vec![Setting::literal("", target.type_name)];
    let mut header = rust::comment("//!", WHAT_IS_MISSING);
    if schema.block.may_be_of_sdkv2() {
        settings.push(Setting::group("sdkv2", [Setting::flag("same_flags")]));
        header += &format!("//!\n{}", rust::comment("//!", OF_SDKV2));
        leave_id_to_sdkv2(&mut object);
    }
    settings.extend((schema.version > 0).then(|| Setting::literal("version", schema.version)));
    settings.extend(take_timeouts(&mut object).map(timeouts));

    let mut handlers = target.fill(include_str!("../../templates/port/resource.rs.in"));
    if let Some(identity) = identity {
        let (setting, code) = port_identity(&mut target, identity, &mut object)?;
        settings.push(setting);
        handlers += &code;
    }
    let definition = target.module.definition(
        &target.name,
        &rust::attribute("resource", &settings),
        &object,
    );
    Ok(target
        .module
        .finish(&(header + "\n"), &format!("{definition}\n{handlers}")))
}

/// `sdkv2` declares it optional, as SDKv2 does, and likewise lets nobody set it.
fn leave_id_to_sdkv2(object: &mut Object) {
    if let Some(index) = object.fields.iter().position(|it| it.name == "id") {
        let id = object.fields.remove(index);
        object.fields.push(Field {
            options: [Setting::flag("stable")].into_iter().collect(),
            ..id
        });
    }
}

fn timeouts(arguments: Vec<String>) -> Setting {
    let in_order = ["create", "read", "update", "delete"]
        .into_iter()
        .filter(|it| arguments.iter().any(|name| name == it));
    let operations = Vec::from_iter(in_order.map(Setting::flag));
    if operations.len() == 4 {
        return Setting::flag("timeouts");
    }
    let default = arguments
        .iter()
        .any(|it| it == "default")
        .then(|| Setting::literal("default", "20m"));
    Setting::group(
        "timeouts",
        [Setting::group("only", operations)]
            .into_iter()
            .chain(default),
    )
}

/// The option for `#[resource(…)]`, and the code that goes with it.
fn port_identity(
    target: &mut Target<'_>,
    identity: &Identity,
    resource: &mut Object,
) -> Result<(Setting, String)> {
    let members = identity.object()?;
    let name = target.module.type_name(&["identity", "resource_identity"]);
    let values = [
        ("TYPE", &*target.name),
        ("PROVIDER", target.provider),
        ("IDENTITY", &name),
    ];
    let mut code = format!(
        "\n{}",
        fill(
            include_str!("../../templates/port/import_by_identity.rs.in"),
            &values
        )
    );
    let mut settings = Vec::from_iter(
        (identity.version > 0).then(|| Setting::literal("version", identity.version)),
    );
    if members.fields.iter().all(|member| {
        resource
            .fields
            .iter()
            .any(|field| can_stand_for(field, member))
    }) {
        mark_members(resource, &members);
        // Else they would imply `replace`, which the schema does not say.
        settings.push(Setting::flag("mutable"));
    } else {
        settings.push(Setting::code("from", "Self::identity"));
        code += &format!(
            "\n{}",
            fill(include_str!("../../templates/port/identity.rs.in"), &values)
        );
    }
    code += &format!(
        "\n{}",
        target
            .module
            .definition(&name, "#[derive(Object)]\n", &members)
    );
    Ok((Setting::group("identity", settings), code))
}

/// A field is required for import unless it may be null.
fn can_stand_for(field: &Field, member: &Field) -> bool {
    let agrees_on_null = field.is_computed() || field.presence == member.presence;
    field.name == member.name
        && field.ty == member.ty
        && field.secrecy == Secrecy::Shown
        && agrees_on_null
}

fn mark_members(resource: &mut Object, members: &Object) {
    for field in &mut resource.fields {
        let Some(member) = members.fields.iter().find(|it| it.name == field.name) else {
            continue;
        };
        field.options.mark("identity");
        if field.is_computed() && member.presence == Presence::Optional {
            field.presence = Presence::ComputedOrNull;
        }
    }
}
