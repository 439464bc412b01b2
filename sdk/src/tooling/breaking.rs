//! What has changed between two schemas, in Terraform's JSON, that would break users.

use crate::registry::upgrades::RENAME_STEP;
use crate::value::Type;
use serde_json::{Value as Json, json};

const KINDS: [(&str, &str); 5] = [
    ("resource_schemas", "resource"),
    ("data_source_schemas", "data source"),
    ("ephemeral_resource_schemas", "ephemeral resource"),
    ("action_schemas", "action"),
    ("list_resource_schemas", "list resource"),
];

pub(crate) fn entries(object: &Json) -> impl Iterator<Item = (&String, &Json)> {
    object.as_object().into_iter().flatten()
}

pub(crate) fn changes(old: &Json, new: &Json) -> Vec<String> {
    let mut found = Comparison::default();
    found.members(
        &old["provider"]["block"],
        &new["provider"]["block"],
        "provider",
    );
    for (key, kind) in KINDS {
        found.types(&old[key], &new[key], kind);
    }
    let identities = "resource_identity_schemas";
    found.identities(&old[identities], &new[identities]);
    found.functions(&old["functions"], &new["functions"]);
    found.changes
}

/// The attributes and blocks of an attribute or block that has them.
pub(crate) fn inside(member: &Json) -> &Json {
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

pub(crate) fn member_named<'a>(block: &'a Json, name: &str) -> &'a Json {
    let found = members(block).find(|(other, _)| *other == name);
    found.map_or(&Json::Null, |(_, member)| member)
}

fn is_settable(member: &Json) -> bool {
    member["computed"] != true || member["optional"] == true
}

/// Zero stands for no limit.
fn limit(member: &Json, key: &str) -> Option<u64> {
    member[key].as_u64().filter(|limit| *limit > 0)
}

fn allows_fewer_blocks(old: &Json, new: &Json) -> bool {
    let Some(max) = limit(new, "max_items") else {
        return false;
    };
    nesting(new) != "single" && limit(old, "max_items").is_none_or(|was| max < was)
}

fn fixed_parameters(function: &Json) -> &[Json] {
    function["parameters"].as_array().map_or(&[], Vec::as_slice)
}

#[derive(Default)]
struct Comparison {
    changes: Vec<String>,
    /// Whether stored state no longer fits the type being compared.
    is_reshaped: bool,
}

impl Comparison {
    fn note(&mut self, place: &str, what: &str) {
        self.changes.push(format!("{place}: {what}"));
    }

    fn still_exists(&mut self, new: &Json, place: &str) -> bool {
        if new.is_null() {
            self.note(place, "removed");
        }
        !new.is_null()
    }

    fn types(&mut self, old_types: &Json, new_types: &Json, kind: &str) {
        for (name, old) in entries(old_types) {
            let new = &new_types[name];
            let place = format!("{kind} {name}");
            if self.still_exists(new, &place) {
                self.is_reshaped = false;
                self.members(&old["block"], &new["block"], &place);
                if kind == "resource" {
                    self.version(old, new, &place);
                }
            }
        }
    }

    fn identities(&mut self, old_identities: &Json, new_identities: &Json) {
        for (name, old) in entries(old_identities) {
            let new = &new_identities[name];
            let place = format!("identity of {name}");
            if self.still_exists(new, &place) {
                self.is_reshaped = object_type(old) != object_type(new);
                self.members(old, new, &place);
                self.version(old, new, &place);
            }
        }
    }

    fn version(&mut self, old: &Json, new: &Json, place: &str) {
        let old = old["version"].as_u64();
        let new = new["version"].as_u64();
        let renames = |version: Option<u64>| version.map(|it| it / RENAME_STEP.unsigned_abs());
        if renames(new) < renames(old) {
            let advice =
                format!("add {RENAME_STEP} to `version` for each `renamed_from` that is gone");
            self.note(place, &format!("its version went down; {advice}"));
        } else if new < old {
            self.note(place, "its version went down");
        }
        if self.is_reshaped && new == old {
            self.note(
                place,
                "its shape changed without a new version and an upgrade",
            );
        }
    }

    fn members(&mut self, old: &Json, new: &Json, parent: &str) {
        for (name, old_member) in members(old) {
            let new_member = member_named(new, name);
            let place = format!("{parent}.{name}");
            if self.still_exists(new_member, &place) {
                self.how_it_is_written(old_member, new_member, &place);
                self.how_it_is_read(old_member, new_member, &place);
                self.block_counts(old_member, new_member, &place);
                self.contents(old_member, new_member, &place);
            }
        }
        for (name, member) in members(new) {
            if member_named(old, name).is_null() && is_required(member) {
                self.note(&format!("{parent}.{name}"), "new, and required");
                self.is_reshaped = true;
            }
        }
    }

    fn how_it_is_written(&mut self, old: &Json, new: &Json, place: &str) {
        if old["block"].is_null() != new["block"].is_null() {
            self.note(place, "changed between attribute and block");
        }
        if !is_required(old) && is_required(new) {
            self.note(place, "now required");
        }
        if is_settable(old) && !is_settable(new) {
            self.note(place, "now read-only");
        }
    }

    fn how_it_is_read(&mut self, old: &Json, new: &Json, place: &str) {
        let gains = |flag: &str| old[flag] != true && new[flag] == true;
        if old["computed"] == true && new["computed"] != true && !is_required(new) {
            self.note(place, "no longer has a default or computed value");
        }
        if gains("sensitive") {
            self.note(place, "now sensitive, which breaks outputs that use it");
        }
        if gains("write_only") {
            self.note(place, "now write-only, so it reads as null");
        }
    }

    fn block_counts(&mut self, old: &Json, new: &Json, place: &str) {
        if is_required(old) && limit(new, "min_items") > limit(old, "min_items") {
            self.note(place, "needs more blocks");
        }
        if allows_fewer_blocks(old, new) {
            self.note(place, "allows fewer blocks");
        }
    }

    fn contents(&mut self, old: &Json, new: &Json, place: &str) {
        if inside(old).is_object() && inside(new).is_object() && nesting(old) == nesting(new) {
            self.members(inside(old), inside(new), place);
        } else {
            self.is_reshaped |= self.retyped(&type_of(old), &type_of(new), place);
        }
    }

    fn retyped(&mut self, old: &Json, new: &Json, place: &str) -> bool {
        if old != new {
            let change = format!("retyped from {} to {}", spelt(old), spelt(new));
            self.note(place, &change);
        }
        old != new
    }

    fn functions(&mut self, old_functions: &Json, new_functions: &Json) {
        for (name, old) in entries(old_functions) {
            let new = &new_functions[name];
            let place = format!("function {name}");
            if self.still_exists(new, &place) {
                self.function(old, new, &place);
            }
        }
    }

    fn function(&mut self, old: &Json, new: &Json, place: &str) {
        if fixed_parameters(old).len() != fixed_parameters(new).len() {
            self.note(place, "takes another number of arguments");
        }
        let result = format!("{place}, result");
        self.retyped(&old["return_type"], &new["return_type"], &result);
        for (old, new) in fixed_parameters(old).iter().zip(fixed_parameters(new)) {
            self.parameter(old, new, place);
        }
        if let Some(variadic) = old.get("variadic_parameter") {
            self.parameter(variadic, &new["variadic_parameter"], place);
        }
    }

    fn parameter(&mut self, old: &Json, new: &Json, function: &str) {
        let name = old["name"].as_str().unwrap_or_default();
        let place = format!("{function}, parameter {name}");
        if self.still_exists(new, &place) {
            self.retyped(&old["type"], &new["type"], &place);
            if old["is_nullable"] == true && new["is_nullable"] != true {
                self.note(&place, "no longer takes null");
            }
        }
    }
}
