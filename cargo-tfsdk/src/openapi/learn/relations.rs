//! Which other object an argument may name: by its path, or by its name.

use super::scene::{Recipe, reference, reference_to_other, referent};
use super::{Lab, json, values};
use crate::openapi::resource::Resource;
use crate::openapi::{naming, path};
use std::rc::Rc;
use tfsdk_model::names::last_word;
use tfsdk_model::{Field, Type, samples};

const MOST: usize = 4;
const MOST_LINKS: usize = 2;

impl Lab<'_> {
    /// References to the objects that can be made, and that need no object of this resource's type.
    pub(super) fn references(&self, resource: &Resource, field: &Field) -> Vec<String> {
        let others = self.recipes();
        let in_path = others.iter().filter_map(|it| in_path(resource, field, it));
        let in_path = in_path.flat_map(|it| self.with_id_instead(field, it));
        let by_schema = self.referents.of(&resource.name, &field.name);
        let rank = |type_name: &String| {
            let by_name = closeness(resource, field, type_name);
            match by_schema.contains(type_name) {
                true => Some((true, by_name)),
                // The ID of any other object could only hold by chance.
                false if !by_schema.is_empty() && holds_id(field) => None,
                false => by_name.map(|it| (false, Some(it))),
            }
        };
        let named = others
            .iter()
            .filter_map(|it| Some((rank(&it.served.model.name)?, it)));
        let mut named = Vec::from_iter(named);
        named.sort_by_key(|(rank, it)| (std::cmp::Reverse(*rank), it.served.model.name.len()));
        let by_name = named.into_iter().flat_map(|(_, it)| {
            attributes(field, it)
                .into_iter()
                .map(|name| reference(&it.served.model.name, name))
        });
        let by_phrase = self.mentioned(resource, field, &format!("{}_", field.name));
        let mut all = self.usable(resource, field, in_path.chain(by_name).chain(by_phrase));
        let linked = Vec::from_iter(all.iter().flat_map(|it| self.through_links(resource, it)));
        all.extend(
            self.usable(resource, field, linked)
                .into_iter()
                .take(MOST_LINKS),
        );
        all
    }

    /// A parent may be read by its name, and still be named by its ID in the paths below it.
    fn with_id_instead(&self, field: &Field, by_key: String) -> Vec<String> {
        let by_id = || {
            let parent = &self.recipe(referent(&by_key)?.0)?.served.model;
            let is_id =
                field.name.ends_with("_id") && parent.object.field("id")?.ty == Type::String;
            is_id.then(|| reference(&parent.name, "id"))
        };
        by_id().into_iter().chain([by_key.clone()]).collect()
    }

    /// References to objects beside the resource of which the field's description speaks at all.
    pub(super) fn references_in_prose(&self, resource: &Resource, field: &Field) -> Vec<String> {
        self.usable(resource, field, self.mentioned(resource, field, ""))
    }

    /// Each once. One to the resource's own type becomes one to a second object.
    fn usable(
        &self,
        resource: &Resource,
        field: &Field,
        found: impl IntoIterator<Item = String>,
    ) -> Vec<String> {
        let may_name_its_like = !field.is_required() && !resource.rest.use_of(&field.name).is_key();
        let usable = |found: String| {
            let (type_name, attribute) = referent(&found)?;
            if type_name == resource.type_name {
                return may_name_its_like.then(|| reference_to_other(type_name, attribute));
            }
            let is_circular = self.needs(&*self.recipe(type_name)?, &resource.type_name);
            (!is_circular).then_some(found)
        };
        let mut seen = std::collections::BTreeSet::new();
        let all = found.into_iter().filter_map(usable);
        all.filter(|it| seen.insert(it.clone()))
            .take(MOST)
            .collect()
    }

    /// The objects that the resource's path names.
    fn parents(&self, resource: &Resource) -> Vec<Rc<Recipe>> {
        let is_parent = |other: &Rc<Recipe>| {
            let mut fields = resource.object.fields.iter();
            fields.any(|it| in_path(resource, it, other).is_some())
        };
        self.recipes().into_iter().filter(is_parent).collect()
    }

    /// For "the base branch": a branch of the same parent, or the parent's `default_branch`.
    /// `before` is what must come before the type's word.
    fn mentioned(&self, resource: &Resource, field: &Field, before: &str) -> Vec<String> {
        let prose = format!("_{}_", crate::names::snake(&field.doc));
        let parents = self.parents(resource);
        let is_beside = |other: &Recipe| {
            let mut names = parents.iter().map(|it| &it.served.model.name);
            names.all(|it| *it != other.served.model.name && self.needs(other, it))
        };
        let mut all = Vec::new();
        for other in self.recipes().iter().filter(|it| is_beside(it)) {
            let word = last_word(&other.served.model.name);
            if *field.ty.innermost() != Type::String
                || !prose.contains(&format!("_{before}{word}_"))
            {
                continue;
            }
            let own = attributes(field, other).into_iter().take(1);
            all.extend(own.map(|it| reference(&other.served.model.name, it)));
            for parent in parents.iter().map(|it| &it.served.model) {
                let alike = parent
                    .object
                    .fields
                    .iter()
                    .filter(|it| it.ty == Type::String && last_word(&it.name) == word);
                all.extend(alike.map(|it| reference(&parent.name, &it.name)));
            }
        }
        all
    }

    /// The same object by way of what joins it to the resource's parent, such as a user who is a member.
    fn through_links(&self, resource: &Resource, direct: &str) -> Vec<String> {
        let Some((wanted, _)) = referent(direct) else {
            return Vec::new();
        };
        let parents = self.parents(resource);
        let joins_a_parent = |link: &Recipe| {
            let mut names = parents.iter().map(|it| &it.served.model.name);
            names.any(|it| it != wanted && self.needs(link, it))
        };
        let through = |link: &Rc<Recipe>| {
            let (model, ends) = (&link.served.model, link.config.as_object()?);
            let is_link = ends.len() > 1
                && ends
                    .values()
                    .all(|it| it.as_str().and_then(referent).is_some());
            let (end, _) = ends.iter().find(|it| it.1 == direct)?;
            let is_its_own_end = model.rest.as_ref()?.keys().last() == Some(&&**end);
            let is_another = model.name != resource.type_name;
            (is_link && is_its_own_end && is_another && joins_a_parent(link))
                .then(|| reference(&model.name, end))
        };
        let mut links = Vec::from_iter(self.recipes().iter().filter_map(through));
        // One that bars is no way in.
        links
            .retain(|it| !values::words(it).any(|word| matches!(&*word, "block" | "ban" | "deny")));
        let shared =
            |link: &String| shared_words(&resource.type_name, link.trim_start_matches("${"));
        links.sort_by_key(|it| std::cmp::Reverse(shared(it)));
        links
    }

    /// Whether nothing but a reference will do, though the description has no one type for the field.
    pub(super) fn is_foreign_key(&self, resource: &Resource, field: &Field) -> bool {
        let is_id_or_object = *field.ty.innermost() == Type::Json
            && (field.tf.unreadable || field.rest.read.is_some());
        let by_schema = self.referents.of(&resource.name, &field.name);
        let is_like_its_name = |it: &String| closeness(resource, field, it).is_some();
        is_id_or_object && (!by_schema.is_empty() || self.type_names.iter().any(is_like_its_name))
    }

    pub(super) fn needs(&self, recipe: &Recipe, type_name: &str) -> bool {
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
    let their_word = last_word(theirs);
    let own_word = last_word(&resource.name);
    let rank = match last_word(&stem) {
        _ if theirs == stem || (stem == "parent" && theirs == resource.name) => 5,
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
    Some((rank, shared_words(&resource.name, theirs)))
}

/// At their start.
fn shared_words(one: &str, other: &str) -> usize {
    let pairs = one.split('_').zip(other.split('_'));
    pairs.take_while(|(a, b)| a == b).count()
}

/// Whether it would name another object by its number.
pub(super) fn holds_id(field: &Field) -> bool {
    field.ty.innermost().is_number() || *field.ty.innermost() == Type::Json
}

fn takes_only_uuid(field: &Field) -> bool {
    let allows = |text: &str| samples::allows(field, &text.into());
    allows("00000000-0000-4000-8000-000000000000") && !allows(values::MARKER)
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
    let is_number = holds_id(field);
    let wishes = match is_number || values::names_another_object(field) || takes_only_uuid(field) {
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
