//! Which other object an argument may name: by its path, or by its name.

use super::scene::{Recipe, reference, referent};
use super::{Lab, json, values};
use crate::openapi::resource::Resource;
use crate::openapi::{naming, path};
use tfsdk_model::Field;

const MOST: usize = 4;

impl Lab<'_> {
    /// References to the objects that can be made, and that need no object of this resource's type.
    pub(super) fn references(&self, resource: &Resource, field: &Field) -> Vec<String> {
        let others = self.recipes();
        let in_path = others.iter().filter_map(|it| in_path(resource, field, it));
        let mut named = Vec::from_iter(
            others
                .iter()
                .filter_map(|it| Some((closeness(resource, field, &it.served.model.name)?, it))),
        );
        named.sort_by_key(|(closeness, it)| {
            (std::cmp::Reverse(*closeness), it.served.model.name.len())
        });
        let by_name = named.into_iter().flat_map(|(_, it)| {
            attributes(field, it)
                .into_iter()
                .map(|name| reference(&it.served.model.name, name))
        });
        let mut all = Vec::new();
        for found in in_path.chain(by_name) {
            let is_circular = || {
                referent(&found)
                    .and_then(|it| self.recipe(it.0))
                    .is_some_and(|it| self.needs(&it, &resource.type_name))
            };
            if !all.contains(&found) && all.len() < MOST && !is_circular() {
                all.push(found);
            }
        }
        all
    }

    /// Whether nothing but a reference will do, though the description has no one type for the field.
    pub(super) fn is_foreign_key(&self, resource: &Resource, field: &Field) -> bool {
        let is_id_or_object = *field.ty.innermost() == tfsdk_model::Type::Json
            && (field.tf.unreadable || field.rest.read.is_some());
        is_id_or_object
            && self
                .type_names
                .iter()
                .any(|it| closeness(resource, field, it).is_some())
    }

    fn needs(&self, recipe: &Recipe, type_name: &str) -> bool {
        let mut parents = json::texts(&recipe.config).into_iter().filter_map(referent);
        recipe.served.model.name == type_name
            || parents.any(|(it, _)| self.recipe(it).is_some_and(|it| self.needs(&it, type_name)))
    }

    /// The name or ID of whoever is logged in, for a parameter that names somebody.
    pub(super) fn current_user(&self, field: &Field) -> Option<serde_json::Value> {
        if !super::harmless::names_somebody(&field.name) {
            return None;
        }
        let names: &[&str] = if field.ty.is_number() {
            &["id"]
        } else {
            &["login", "username", "name", "id"]
        };
        names.iter().find_map(|it| self.user.get(it)).cloned()
    }
}

/// The other's key, if its path is the start of one of the resource's.
fn in_path(resource: &Resource, field: &Field, other: &Recipe) -> Option<String> {
    let theirs = other.served.model.rest.as_ref()?;
    [resource.rest.create_route().path, &resource.rest.path]
        .into_iter()
        .find_map(|route| {
            let index = path::parameters(route)
                .iter()
                .position(|it| *it == field.name)?;
            let is_above = |own: &str| {
                path::is_of_item(own)
                    && path::outline(route).starts_with(&(path::outline(own) + "/"))
            };
            let own = [&theirs.path, theirs.read_route().path]
                .into_iter()
                .find(|it| is_above(it))?;
            Some(reference(
                &other.served.model.name,
                path::parameters(own).get(index)?,
            ))
        })
}

/// Greater for a likelier one; `None` if the names have nothing to do with each other.
fn closeness(resource: &Resource, field: &Field, type_name: &str) -> Option<(u8, usize)> {
    let stem = ["_ids", "_id", "_names", "_name", "_slug", "_key", "_value"]
        .iter()
        .find_map(|it| field.name.strip_suffix(it));
    let stem = naming::singular(stem.unwrap_or(&field.name));
    let theirs = type_name.split_once('_')?.1;
    let ends_in = |long: &str, short: &str| long.ends_with(&format!("_{short}"));
    let their_word = tfsdk_model::names::last_word(theirs);
    let own_word = tfsdk_model::names::last_word(&resource.name);
    let rank = match tfsdk_model::names::last_word(&stem) {
        _ if theirs == stem => 5,
        _ if theirs.ends_with(&format!("{own_word}_{stem}")) => 4,
        _ if ends_in(theirs, &stem) => 3,
        _ if ends_in(&stem, theirs)
            || theirs
                .split_once('_')
                .is_some_and(|it| ends_in(&stem, it.1)) =>
        {
            2
        }
        word if super::harmless::names_somebody(word)
            && matches!(their_word, "user" | "account") =>
        {
            1
        }
        "owner" if matches!(their_word, "org" | "organization") => 0,
        _ => return None,
    };
    let shared = resource
        .name
        .split('_')
        .zip(theirs.split('_'))
        .take_while(|(a, b)| a == b)
        .count();
    Some((rank, shared))
}

/// Those of the other that the field could hold.
fn attributes<'r>(field: &Field, other: &'r Recipe) -> Vec<&'r str> {
    let own_key = other
        .served
        .model
        .rest
        .as_ref()
        .and_then(|it| it.keys().pop())
        .unwrap_or("id");
    let is_number =
        field.ty.innermost().is_number() || *field.ty.innermost() == tfsdk_model::Type::Json;
    let wishes = match is_number || values::names_another_object(field) {
        true => vec!["id", own_key],
        false => vec![own_key, "name", "slug", "username"],
    };
    let fits =
        |name: &&str| {
            other.served.model.object.field(name).is_some_and(|it| {
                it.ty.is_number() == is_number || values::names_another_object(field)
            })
        };
    wishes.into_iter().filter(fits).take(2).collect()
}
