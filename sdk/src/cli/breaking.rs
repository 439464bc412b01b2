//! What has changed between two schemas, in Terraform's JSON, that would break users.

use crate::Result;
use crate::tooling::host;
use crate::tooling::text_file;
use crate::value::Type;
use serde_json::{Value as Json, json};
use std::path::Path;

const KINDS: [(&str, &str); 5] = [
    ("resource_schemas", "resource"),
    ("data_source_schemas", "data source"),
    ("ephemeral_resource_schemas", "ephemeral resource"),
    ("action_schemas", "action"),
    ("list_resource_schemas", "list resource"),
];

fn entries(object: &Json) -> impl Iterator<Item = (&String, &Json)> {
    object.as_object().into_iter().flatten()
}

/// The file may hold other providers too, as Terraform's own output does.
pub(super) fn load(file: &Path, name: &str) -> Result<Json> {
    let saved: Json = serde_json::from_str(&text_file::read(file)?)?;
    let found = entries(&saved["provider_schemas"])
        .find(|(address, _)| host::provider_name(address) == name);
    let advice = || format!("it has no provider `{name}`; save one with the `schema` command");
    Ok(found.ok_or_else(advice)?.1.clone())
}

pub(super) fn changes(old: &Json, new: &Json) -> Vec<String> {
    let mut found = Comparison::default();
    found.members(
        &old["provider"]["block"],
        &new["provider"]["block"],
        "provider",
    );
    for (key, kind) in KINDS {
        for (name, old_type) in entries(&old[key]) {
            let (new_type, place) = (&new[key][name], format!("{kind} {name}"));
            if found.still_exists(new_type, &place) {
                found.is_reshaped = false;
                found.members(&old_type["block"], &new_type["block"], &place);
                if kind == "resource" {
                    found.version(old_type, new_type, &place);
                }
            }
        }
    }
    for (name, old_identity) in entries(&old["resource_identity_schemas"]) {
        let (new_identity, place) = (
            &new["resource_identity_schemas"][name],
            format!("identity of {name}"),
        );
        if found.still_exists(new_identity, &place) {
            found.is_reshaped = object_type(old_identity) != object_type(new_identity);
            found.members(old_identity, new_identity, &place);
            found.version(old_identity, new_identity, &place);
        }
    }
    for (name, old_function) in entries(&old["functions"]) {
        let (new_function, place) = (&new["functions"][name], format!("function {name}"));
        if found.still_exists(new_function, &place) {
            found.function(old_function, new_function, &place);
        }
    }
    found.changes
}

/// The attributes and blocks of an attribute or block that has them.
fn inside(member: &Json) -> &Json {
    member.get("nested_type").unwrap_or(&member["block"])
}

fn nesting(member: &Json) -> &str {
    match member.get("nested_type").unwrap_or(member)["nesting_mode"].as_str() {
        Some("group") | None => "single",
        Some(mode) => mode,
    }
}

fn members(block: &Json) -> impl Iterator<Item = (&String, &Json)> {
    entries(&block["attributes"]).chain(entries(&block["block_types"]))
}

fn object_type(block: &Json) -> Json {
    json!([
        "object",
        members(block)
            .map(|(name, member)| (name, type_of(member)))
            .collect::<Json>()
    ])
}

fn type_of(member: &Json) -> Json {
    match nesting(member) {
        _ if inside(member).is_null() => member["type"].clone(),
        "single" => object_type(inside(member)),
        collection => json!([collection, object_type(inside(member))]),
    }
}

fn spelt(ty: &Json) -> String {
    Type::from_json(ty.to_string().as_bytes()).map_or_else(|_| ty.to_string(), |ty| ty.to_string())
}

fn is_required(member: &Json) -> bool {
    member["required"] == true
        || member["required_for_import"] == true
        || member["min_items"].as_u64() > Some(0)
}

#[derive(Default)]
struct Comparison {
    changes: Vec<String>,
    /// Whether stored state no longer fits the type being compared.
    is_reshaped: bool,
}

impl Comparison {
    fn note(&mut self, place: &str, is_broken: bool, what: impl std::fmt::Display) {
        self.changes
            .extend(is_broken.then(|| format!("{place}: {what}")));
    }

    fn still_exists(&mut self, new: &Json, place: &str) -> bool {
        self.note(place, new.is_null(), "removed");
        !new.is_null()
    }

    fn version(&mut self, old: &Json, new: &Json, place: &str) {
        let (old, new) = (old["version"].as_u64(), new["version"].as_u64());
        self.note(place, new < old, "its version went down");
        self.note(
            place,
            self.is_reshaped && new == old,
            "its shape changed without a new version and an upgrade",
        );
    }

    fn members(&mut self, old: &Json, new: &Json, parent: &str) {
        let find = |block, name| {
            members(block)
                .find(|(other, _)| *other == name)
                .map_or(&Json::Null, |(_, it)| it)
        };
        for (name, old_member) in members(old) {
            let (new_member, place) = (find(new, name), format!("{parent}.{name}"));
            if self.still_exists(new_member, &place) {
                self.member(old_member, new_member, &place);
            }
        }
        for (name, added) in members(new).filter(|(name, _)| find(old, name).is_null()) {
            self.note(
                &format!("{parent}.{name}"),
                is_required(added),
                "new, and required",
            );
            self.is_reshaped |= is_required(added);
        }
    }

    fn member(&mut self, old: &Json, new: &Json, place: &str) {
        let gains = |flag: &str| old[flag] != true && new[flag] == true;
        let is_settable = |it: &Json| it["computed"] != true || it["optional"] == true;
        let limit = |it: &Json, key: &str| it[key].as_u64().filter(|limit| *limit > 0);
        self.note(
            place,
            old["block"].is_null() != new["block"].is_null(),
            "changed between attribute and block",
        );
        self.note(place, !is_required(old) && is_required(new), "now required");
        self.note(
            place,
            is_settable(old) && !is_settable(new),
            "now read-only",
        );
        self.note(
            place,
            old["computed"] == true && new["computed"] != true && !is_required(new),
            "no longer has a default or computed value",
        );
        self.note(
            place,
            gains("sensitive"),
            "now sensitive, which breaks outputs that use it",
        );
        self.note(
            place,
            gains("write_only"),
            "now write-only, so it reads as null",
        );
        self.note(
            place,
            is_required(old) && limit(new, "min_items") > limit(old, "min_items"),
            "needs more blocks",
        );
        self.note(
            place,
            limit(new, "max_items")
                .is_some_and(|max| limit(old, "max_items").is_none_or(|was| max < was))
                && nesting(new) != "single",
            "allows fewer blocks",
        );
        if inside(old).is_object() && inside(new).is_object() && nesting(old) == nesting(new) {
            self.members(inside(old), inside(new), place);
        } else {
            self.is_reshaped |= self.retyped(&type_of(old), &type_of(new), place);
        }
    }

    fn retyped(&mut self, old: &Json, new: &Json, place: &str) -> bool {
        self.note(
            place,
            old != new,
            format_args!("retyped from {} to {}", spelt(old), spelt(new)),
        );
        old != new
    }

    fn function(&mut self, old: &Json, new: &Json, place: &str) {
        let fixed = |function: &Json| {
            function["parameters"]
                .as_array()
                .cloned()
                .unwrap_or_default()
        };
        let (old_fixed, new_fixed) = (fixed(old), fixed(new));
        self.note(
            place,
            old_fixed.len() != new_fixed.len(),
            "takes another number of arguments",
        );
        self.retyped(
            &old["return_type"],
            &new["return_type"],
            &format!("{place}, result"),
        );
        let variadic = old
            .get("variadic_parameter")
            .map(|old| (old, &new["variadic_parameter"]));
        for (old, new) in old_fixed.iter().zip(&new_fixed).chain(variadic) {
            let place = format!(
                "{place}, parameter {}",
                old["name"].as_str().unwrap_or_default()
            );
            if self.still_exists(new, &place) {
                self.retyped(&old["type"], &new["type"], &place);
                self.note(
                    &place,
                    old["is_nullable"] == true && new["is_nullable"] != true,
                    "no longer takes null",
                );
            }
        }
    }
}
