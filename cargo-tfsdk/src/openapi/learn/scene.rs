//! The objects that an experiment's subject refers to: one of each type, as in its example.

use super::subject::{Outcome, Served, Subject};
use super::{Lab, json, values};
use anyhow::Result;
use serde_json::Value as Json;
use std::rc::Rc;
use tfsdk_model::{Object, Type, samples};

/// How one object of a type is made. Its configuration has [references](reference).
pub(super) struct Recipe {
    pub(super) served: Rc<Served>,
    pub(super) config: Json,
}

pub(super) fn reference(type_name: &str, attribute: &str) -> String {
    format!("${{{type_name}.example.{attribute}}}")
}

/// The type and the attribute that a text refers to.
pub(super) fn referent(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix("${")?
        .strip_suffix('}')?
        .split_once(".example.")
}

pub(super) struct Scene<'a> {
    lab: &'a Lab<'a>,
    /// Parents first.
    objects: Vec<Subject<'a>>,
    /// Keeps its names apart from those of other scenes and runs.
    pub(super) tag: String,
}

impl<'a> Scene<'a> {
    pub(super) fn new(lab: &'a Lab<'a>) -> Self {
        Self {
            lab,
            objects: Vec::new(),
            tag: lab.new_tag(),
        }
    }

    /// The configuration as Terraform would pass it on. It makes each object that this refers to, and is
    /// `None` if one cannot be made, or a value does not fit its type.
    pub(super) fn resolve(&mut self, object: &Object, config: &Json) -> Result<Option<Json>> {
        for (type_name, _) in json::texts(config).into_iter().filter_map(referent) {
            if !self.make(type_name)? {
                return Ok(None);
            }
        }
        let resolved = json::map_texts(config, &mut |text| match referent(text) {
            Some((type_name, attribute)) => {
                Some(self.find(type_name)?.state()[attribute].take()).filter(|it| !it.is_null())
            }
            None if values::is_marker(text) => {
                Some(samples::unused_names(text, &self.tag).swap_remove(0).into())
            }
            None => Some(text.into()),
        });
        Ok(resolved.and_then(|it| json::converted(&Type::Object(object.clone()), &it)))
    }

    fn find(&self, type_name: &str) -> Option<&Subject<'a>> {
        self.objects
            .iter()
            .find(|it| it.served.model.name == type_name)
    }

    fn make(&mut self, type_name: &str) -> Result<bool> {
        if self.find(type_name).is_some() {
            return Ok(true);
        }
        let Some(recipe) = self.lab.recipe(type_name) else {
            return Ok(false);
        };
        let Some(config) = self.resolve(&recipe.served.model.object, &recipe.config)? else {
            return Ok(false);
        };
        let mut object = Subject::new(self.lab, recipe.served.clone());
        let is_made = matches!(object.apply(&config)?, Outcome::Held | Outcome::Drifted(_));
        if is_made {
            self.objects.push(object);
        } else {
            object.destroy()?;
        }
        Ok(is_made)
    }

    /// What cannot be deleted stays in the journal.
    pub(super) fn clear(&mut self) -> Result<()> {
        while let Some(mut object) = self.objects.pop() {
            object.destroy()?;
        }
        self.tag = self.lab.new_tag();
        Ok(())
    }
}
