//! One step of an exercise: a valid configuration in which one argument is set, changed or removed.

use super::samples::{Hints, is_alike};
use crate::engine::forces_replacement;
use crate::registry::resource::ResourceType;
use crate::schema::validate::Validation;
use crate::schema::{Attribute, ObjectSchema, Schema, Shape};
use crate::tooling::written::{Expressions, from_value};
use serde_json::Value as Json;
use tfsdk_model::names;
use tfsdk_model::questions::{Edit, Proposal, Propose, Refusal};
use tfsdk_model::written::as_expression;

pub(super) fn propose(resource: &ResourceType, asked: &Propose) -> Result<Proposal, Refusal> {
    let editor = Editor {
        schema: resource.schema(),
        name: &asked.argument,
        config: &asked.config,
        example: &asked.example,
        state: &asked.state,
        hints: Hints::of(resource.schema().object(), asked),
    };
    let site = editor.locate()?;
    match asked.edit {
        Edit::Set => editor.set(&site),
        Edit::Change => editor.change(&site),
        Edit::Remove => editor.remove(&site),
    }
}

struct Editor<'a> {
    schema: &'a Schema,
    name: &'a str,
    config: &'a Json,
    example: &'a Json,
    state: &'a Json,
    hints: Hints<'a>,
}

/// The object that holds the argument. In a collection it is the first element.
struct Site<'a> {
    object: &'a ObjectSchema,
    attribute: &'a Attribute,
    outer: &'a str,
    /// A JSON pointer.
    pointer: String,
}

impl Site<'_> {
    fn object_in<'j>(&self, root: &'j Json) -> &'j Json {
        root.pointer(&self.pointer).unwrap_or(&Json::Null)
    }

    fn value_in<'j>(&self, root: &'j Json) -> &'j Json {
        &self.object_in(root)[&*self.attribute.name]
    }
}

impl<'a> Editor<'a> {
    fn locate(&self) -> Result<Site<'a>, Refusal> {
        let (outer, last) = self.name.rsplit_once('.').unwrap_or(("", self.name));
        let absent = || Refusal::Skip(format!("`{outer}` is not set, or refers to another object"));
        let mut object = self.schema.object();
        let mut pointer = String::new();
        for name in outer.split_terminator('.') {
            let shape = &object.get(name).ok_or_else(absent)?.shape;
            pointer =
                first_object(shape, self.config, format!("{pointer}/{name}")).ok_or_else(absent)?;
            object = shape.innermost().as_object().ok_or_else(absent)?;
        }
        let attribute = object.get(last).ok_or_else(absent)?;
        Ok(Site {
            object,
            attribute,
            outer,
            pointer,
        })
    }

    fn is_set(&self, site: &Site<'_>) -> bool {
        !is_alike(
            &site.attribute.shape,
            site.value_in(self.config),
            &Json::Null,
        )
    }

    fn set(&self, site: &Site<'_>) -> Result<Proposal, Refusal> {
        if self.is_set(site) {
            return Err(Refusal::DoesNotApply);
        }
        let is_leaf = site.attribute.shape.innermost().as_object().is_none();
        let filled_in = if is_leaf {
            site.value_in(self.state)
        } else {
            &Json::Null
        };
        self.first_valid(site, filled_in)
    }

    fn change(&self, site: &Site<'_>) -> Result<Proposal, Refusal> {
        let written = site.value_in(self.config);
        let shape = &site.attribute.shape;
        let is_given = self.hints.is_given(self.name);
        // An object changes through its own arguments.
        if !self.is_set(site) || (shape.as_object().is_some() && !is_given) {
            return Err(Refusal::DoesNotApply);
        }
        let is_opaque = shape.innermost().as_object().is_none() || as_expression(written).is_some();
        if is_opaque && !is_given && self.hints.refers_to_others(written) {
            return Err(Refusal::Skip(
                "it refers to another object; give it `values`".into(),
            ));
        }
        match as_expression(written) {
            Some(_) => self.first_valid(site, site.value_in(self.state)),
            None => self.first_valid(site, written),
        }
    }

    fn remove(&self, site: &Site<'_>) -> Result<Proposal, Refusal> {
        if !self.is_set(site) || site.attribute.is_required() {
            return Err(Refusal::DoesNotApply);
        }
        let config = self.with(site, Json::Null)?;
        match self.new_error(&config) {
            Some(error) => Err(Refusal::Skip(format!("validation refuses that: {error}"))),
            None => Ok(self.describe(site, config)),
        }
    }

    fn first_valid(&self, site: &Site<'_>, present: &Json) -> Result<Proposal, Refusal> {
        if self.hints.names_another(site.attribute, self.name) {
            return Err(Refusal::Skip(
                "a made-up value may name somebody's object; give it `values`".into(),
            ));
        }
        let mut reason = "no other value passes its validators".to_owned();
        let mut values = self.hints.values(site.attribute, self.name, present);
        values.retain(|value| value != site.value_in(self.config));
        for value in values {
            let config = self.with(site, value)?;
            // A given value that is invalid is the author's mistake, which the CLI will show.
            match self
                .new_error(&config)
                .filter(|_| !self.hints.is_given(self.name))
            {
                Some(error) => reason = format!("validation refuses each value tried: {error}"),
                None => return Ok(self.describe(site, config)),
            }
        }
        Err(Refusal::Skip(format!("{reason}; give it `values`")))
    }

    fn with(&self, site: &Site<'_>, value: Json) -> Result<Json, Refusal> {
        let mut config = self.config.clone();
        let name = &*site.attribute.name;
        let holder = config
            .pointer_mut(&site.pointer)
            .and_then(Json::as_object_mut);
        let arguments = holder.ok_or(Refusal::DoesNotApply)?;
        arguments.insert(name.to_owned(), value);
        arguments.retain(|_, value| !value.is_null());
        self.hints
            .satisfy_rules(
                site.object,
                site.outer,
                arguments,
                name,
                site.object_in(self.example),
            )
            .ok_or_else(|| {
                Refusal::Skip(
                    "its rules need another argument, which is skipped or has no value".into(),
                )
            })?;
        Ok(config)
    }

    /// What cannot be told of the example's expressions must not stop every edit.
    fn new_error(&self, config: &Json) -> Option<String> {
        let shape = &self.schema.shape;
        let judge = |config| Validation::run(shape, &Expressions::Unknown.to_value(shape, config));
        let earlier = judge(self.config);
        let mut found = judge(config).into_iter();
        found
            .find(|it| it.is_error() && !earlier.contains(it))
            .map(|it| it.to_string())
    }

    fn describe(&self, site: &Site<'_>, config: Json) -> Proposal {
        let is_in = |root: &Json, it: &Attribute| !site.object_in(root)[&*it.name].is_null();
        let others = |test: &dyn Fn(&Attribute) -> bool| -> Vec<String> {
            let others = site
                .object
                .attributes
                .iter()
                .filter(|it| it.name != site.attribute.name);
            others
                .filter(|it| test(it))
                .map(|it| names::nested(site.outer, &it.name))
                .collect()
        };
        let [before, after] =
            [self.config, &config].map(|it| Expressions::AsText.to_value(&self.schema.shape, it));
        Proposal {
            added: others(&|it| is_in(&config, it) && !is_in(self.config, it)),
            removed: others(&|it| !is_in(&config, it) && is_in(self.config, it)),
            replaces: forces_replacement(self.schema, after, before),
            may_stay: self.may_stay(site, &config),
            is_blank: is_blank(site.attribute, site.value_in(&config)),
            config,
        }
    }

    fn may_stay(&self, site: &Site<'_>, config: &Json) -> bool {
        let [old, new] = [self.config, config].map(|it| site.value_in(it));
        // Left to the provider, it keeps the value that it has. A first value, or an expression, may be that value.
        ((old.is_null() || new.is_null()) && site.attribute.shape.computed)
            || [old, new].iter().any(|it| as_expression(it).is_some())
            || is_alike(&self.schema.shape, self.config, config)
    }
}

/// Whether a handler that forgot the argument would give this value too.
fn is_blank(attribute: &Attribute, value: &Json) -> bool {
    match &attribute.default {
        Some(default) => is_alike(&attribute.shape, value, &from_value(default)),
        None => *value == false,
    }
}

/// Follows the first element of each collection from `pointer` to an object.
fn first_object(shape: &Shape, config: &Json, pointer: String) -> Option<String> {
    let value = config
        .pointer(&pointer)
        .filter(|it| as_expression(it).is_none())?;
    let Some(element) = shape.element() else {
        return value.is_object().then_some(pointer);
    };
    let step = match value {
        Json::Object(entries) => entries.keys().next()?.replace('~', "~0").replace('/', "~1"),
        _ => "0".to_owned(),
    };
    first_object(element, config, format!("{pointer}/{step}"))
}
