//! The objects that an experiment's subject refers to, as in its example.

use super::backlinks::Backlink;
use super::subject::{Outcome, Served, Subject};
use super::{Lab, json, values};
use anyhow::Result;
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::rc::Rc;
use tfsdk_model::{Field, Object, Presence, Type, samples};

/// How one object of a type is made. Its configuration has [references](reference).
pub(super) struct Recipe {
    pub(super) served: Rc<Served>,
    pub(super) config: Json,
}

pub(super) fn reference(type_name: &str, attribute: &str) -> String {
    format!("${{{type_name}.example.{attribute}}}")
}

/// To a second object of the subject's own type, such as its `parent`.
pub(super) fn reference_to_other(type_name: &str, attribute: &str) -> String {
    format!("${{{type_name}.other.{attribute}}}")
}

/// The type and the attribute that a text refers to.
pub(super) fn referent(text: &str) -> Option<(&str, &str)> {
    located(text).map(|(type_name, _, attribute)| (type_name, attribute))
}

pub(super) fn has_reference(value: &Json) -> bool {
    json::texts(value)
        .into_iter()
        .any(|it| referent(it).is_some())
}

/// Like [`referent`], with the object's place among those of its type.
fn located(text: &str) -> Option<(&str, Ordinal, &str)> {
    let address = text.strip_prefix("${")?.strip_suffix('}')?;
    let (type_name, rest) = address.split_once('.')?;
    match rest.split_once('.')? {
        ("example", attribute) => Some((type_name, Ordinal::First, attribute)),
        ("other", attribute) => Some((type_name, Ordinal::Second, attribute)),
        _ => None,
    }
}

/// Tells apart the objects of one type.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::openapi) enum Ordinal {
    First,
    Second,
    Third,
}

impl Ordinal {
    /// Of its block in an example.
    pub(in crate::openapi) fn label(self) -> &'static str {
        match self {
            Self::First => "example",
            Self::Second => "other",
            Self::Third => "third",
        }
    }

    /// The example's value, with made-up names of this object's own.
    pub(in crate::openapi) fn rename(self, value: &Json) -> Json {
        let mut renamed = |text: &str| {
            let mut text = text.to_owned();
            if self != Self::First && values::is_marker(&text) {
                text.insert_str(values::MARKER.len(), &(self as u8).to_string());
            }
            Some(text.into())
        };
        json::map_texts(value, &mut renamed).unwrap_or_default()
    }
}

pub(super) struct Scene<'a> {
    lab: &'a Lab<'a>,
    /// Parents first.
    objects: Vec<(Ordinal, Subject<'a>)>,
    /// By type: the arguments that its objects have beyond its recipe.
    pub(super) beside: BTreeMap<String, Json>,
    /// The types whose objects wait for those that they refer to. `beside` can lead in a circle.
    waiting: Vec<String>,
    /// Keeps its names apart from those of other scenes and runs.
    pub(super) tag: String,
}

impl<'a> Scene<'a> {
    pub(super) fn new(lab: &'a Lab<'a>, beside: BTreeMap<String, Json>) -> Self {
        Self {
            beside,
            lab,
            objects: Vec::new(),
            waiting: Vec::new(),
            tag: lab.new_tag(),
        }
    }

    /// The configuration as Terraform would pass it on. It makes each object that this refers to, and is
    /// `None` if one cannot be made, or a value does not fit its type.
    pub(super) fn resolve(&mut self, object: &Object, config: &Json) -> Result<Option<Json>> {
        for (type_name, ordinal, _) in json::texts(config).into_iter().filter_map(located) {
            if !self.make(type_name, ordinal)? {
                return Ok(None);
            }
        }
        let resolved = json::map_texts(config, &mut |text| match located(text) {
            Some((type_name, ordinal, attribute)) => {
                let value = self.find(type_name, ordinal)?.state()[attribute].take();
                Some(value).filter(|it| !it.is_null())
            }
            None if values::is_marker(text) => {
                Some(samples::unused_names(text, &self.tag).swap_remove(0).into())
            }
            None => Some(text.into()),
        });
        Ok(resolved.and_then(|it| json::converted(&Type::Object(object.clone()), &it)))
    }

    pub(super) fn find(&self, type_name: &str, ordinal: Ordinal) -> Option<&Subject<'a>> {
        let mut objects = self
            .objects
            .iter()
            .filter(|it| it.0 == ordinal)
            .map(|it| &it.1);
        objects.find(|it| it.served.model.name == type_name)
    }

    /// Whether it is there now.
    pub(super) fn make(&mut self, type_name: &str, ordinal: Ordinal) -> Result<bool> {
        if self.find(type_name, ordinal).is_some() {
            return Ok(true);
        }
        let is_circular = self.waiting.iter().any(|it| it == type_name);
        let Some(recipe) = self.lab.recipe(type_name).filter(|_| !is_circular) else {
            return Ok(false);
        };
        let mut config = ordinal.rename(&recipe.config);
        let added = self.beside.get(type_name).and_then(Json::as_object);
        for (name, value) in added.into_iter().flatten() {
            config[name] = value.clone();
        }
        self.waiting.push(type_name.to_owned());
        let resolved = self.resolve(&recipe.served.model.object, &config);
        self.waiting.pop();
        let Some(config) = resolved? else {
            return Ok(false);
        };
        let mut object = Subject::new(self.lab, recipe.served.clone());
        let is_made = matches!(object.apply(&config)?, Outcome::Held | Outcome::Drifted(_));
        if is_made {
            self.objects.push((ordinal, object));
        } else {
            object.destroy()?;
        }
        Ok(is_made)
    }

    /// Of the objects that it has.
    pub(super) fn recipes(&self) -> Vec<Rc<Recipe>> {
        let types = self.objects.iter().map(|it| &it.1.served.model.name);
        types.filter_map(|it| self.lab.recipe(it)).collect()
    }

    /// Objects that are now to be made otherwise go, with all that may need them.
    pub(super) fn refurnish(&mut self, beside: &BTreeMap<String, Json>) -> Result<()> {
        let is_outdated = |(_, object): &(Ordinal, Subject<'_>)| {
            let type_name = &object.served.model.name;
            self.beside.get(type_name) != beside.get(type_name)
        };
        let first = self.objects.iter().position(is_outdated);
        for (_, mut object) in self
            .objects
            .drain(first.unwrap_or(self.objects.len())..)
            .rev()
        {
            object.destroy()?;
        }
        self.beside = beside.clone();
        Ok(())
    }

    /// The arguments that its objects were made without, and now have.
    pub(super) fn arguments_filled_in(&self) -> Vec<Backlink> {
        let mut found = Vec::new();
        for (_, object) in &self.objects {
            let before = object.state();
            let Ok(after) = object.refreshed(&object.stored()) else {
                continue;
            };
            let (model, after) = (&object.served.model, after.attributes());
            let is_filled_in = |it: &&Field| {
                it.presence == Presence::Optional
                    && before[&it.name].is_null()
                    && !json::is_blank(&after[&it.name])
            };
            let filled_in = model.object.fields.iter().filter(is_filled_in);
            found.extend(filled_in.map(|it| Backlink {
                type_name: model.name.clone(),
                argument: it.name.clone(),
            }));
        }
        found
    }

    /// What cannot be deleted stays in the journal.
    pub(super) fn clear(&mut self) -> Result<()> {
        while let Some((_, mut object)) = self.objects.pop() {
            object.destroy()?;
        }
        self.tag = self.lab.new_tag();
        Ok(())
    }
}
