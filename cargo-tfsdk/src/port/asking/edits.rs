//! Setting, changing, respelling and removing each argument, on state that is made up from the binary's plans.

use super::plans::{Plan, is_unknown, map_objects};
use super::{Inquiry, outer, values};
use anyhow::{Result, bail};
use serde_json::{Value as Json, json};
use tfsdk::tooling::{Change, Complaint};
use tfsdk_model::names::{last_word, nested};
use tfsdk_model::{Field, Ignored, Object, Type};

/// A configuration, and what the binary has made of it.
pub(super) struct Edit {
    pub(super) description: String,
    pub(super) kind: Kind,
    pub(super) argument: String,
    /// Null for a create.
    pub(super) prior: Json,
    pub(super) config: Json,
    /// Or else its refusal.
    pub(super) plan: Result<Plan, String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Set,
    Change,
    Remove,
    Other,
}

const STORED_TEXTS: [&str; 6] = [
    "1",
    "2099-01-01T12:00:00Z",
    "00000000-0000-4000-8000-000000000001",
    "{}",
    "1:1",
    "1/1",
];

/// Another spelling of a text, and the option by which that is no change.
type Respelling = (fn(&str) -> Option<String>, fn(&mut Ignored));

/// Only the first leaves any text that is parsed valid.
const RESPELLINGS: [Respelling; 5] = [
    (
        |it| {
            Some(format!(
                "{}s",
                it.strip_suffix('m')?.parse::<u32>().ok()?.checked_mul(60)?
            ))
        },
        |it| it.units = true,
    ),
    (|it| Some(it.to_uppercase()), |it| it.case = true),
    (|it| Some(format!("{it}\n")), |it| it.whitespace = true),
    (
        |it| Some(format!("{it}/")),
        |it| it.suffix = Some("/".into()),
    ),
    (
        |it| Some(format!("{it}.")),
        |it| it.suffix = Some(".".into()),
    ),
];

impl Inquiry<'_> {
    pub(super) fn note_refusal(
        &mut self,
        description: String,
        config: Json,
        complaints: &[Complaint],
    ) {
        // One validator is worth one edit.
        if self
            .edits
            .iter()
            .any(|it| it.plan.as_ref().err() == Some(&complaints[0].text))
        {
            return;
        }
        self.edits.push(Edit {
            description,
            kind: Kind::Other,
            argument: String::new(),
            prior: Json::Null,
            config,
            plan: Err(complaints[0].text.clone()),
        });
    }

    pub(super) fn try_edits(&mut self, names: &[String]) -> Result<()> {
        let example = self.contexts[""].clone();
        self.try_edit(
            "create the example",
            (Kind::Other, ""),
            &Json::Null,
            &example,
        )?;
        let state = self.find_state_that_opens(&example)?;
        self.try_edit(
            "plan the example again",
            (Kind::Other, ""),
            &state,
            &example,
        )?;
        for name in names {
            if self.contexts.contains_key(name) && !self.field(name).write_only {
                self.try_argument(name)?;
            }
        }
        Ok(())
    }

    /// The binary may parse an ID, or another text that only an apply would give.
    fn find_state_that_opens(&mut self, example: &Json) -> Result<Json> {
        let mut first_refusal = None;
        for text in STORED_TEXTS {
            self.stored_text = text;
            let state = self.state_after(example)?.unwrap_or_default();
            match self.binary.plan(&state, example)? {
                Ok(_) => return Ok(state),
                Err(complaints) => _ = first_refusal.get_or_insert(complaints[0].text.clone()),
            }
        }
        bail!(
            "it refuses made-up state: {}",
            first_refusal.unwrap_or_default()
        )
    }

    fn try_argument(&mut self, name: &str) -> Result<()> {
        let (with, around) = (
            self.context_with_content(name).clone(),
            self.contexts[outer(name)].clone(),
        );
        let Some(state) = self.state_after(&with)? else {
            return Ok(());
        };
        if self.field(name).ty.nested().is_some() && with != around {
            self.try_edit(
                &format!("create it with `{name}`"),
                (Kind::Other, name),
                &Json::Null,
                &with,
            )?;
        }
        let mut without = self.without(&with, name);
        if !self.field(name).is_required() && !self.binary.accepts(&without)? {
            without = around;
        }
        if !self.field(name).is_required()
            && !self.is_set(&without, name)
            && let Some(earlier) = self.state_after(&without)?
        {
            // The first value may be the default.
            let is_new = |it: &&Json| *it != self.value_in(&earlier, name);
            let value = [self.value_in(&with, name)]
                .into_iter()
                .chain(&self.values[name])
                .find(is_new);
            let with = value.map_or(with.clone(), |it| self.with(&with, name, it));
            self.try_edit(&format!("set `{name}`"), (Kind::Set, name), &earlier, &with)?;
            if let Some(state) = self.state_after(&with)? {
                self.try_edit(
                    &format!("remove `{name}`"),
                    (Kind::Remove, name),
                    &state,
                    &without,
                )?;
            }
        }
        let Some(second) = self.values[name].get(1).cloned() else {
            return Ok(());
        };
        let change = self.try_edit(
            &format!("change `{name}`"),
            (Kind::Change, name),
            &state,
            &self.with(&with, name, &second),
        )?;
        if matches!(change, Some(Change::Update | Change::Replace)) {
            self.try_respellings(name, &state)?;
        }
        Ok(())
    }

    fn try_edit(
        &mut self,
        description: &str,
        (kind, argument): (Kind, &str),
        prior: &Json,
        config: &Json,
    ) -> Result<Option<Change>> {
        let plan = self
            .binary
            .plan(prior, config)?
            .map_err(|it| it[0].text.clone());
        let change = plan.as_ref().ok().map(|it| it.change);
        self.edits.push(Edit {
            description: description.to_owned(),
            kind,
            argument: argument.to_owned(),
            prior: prior.clone(),
            config: config.clone(),
            plan,
        });
        Ok(change)
    }

    /// Only a spelling that the binary takes for the same is kept as an edit.
    fn try_respellings(&mut self, name: &str, state: &Json) -> Result<()> {
        let (field, context) = (self.field(name), self.contexts[name].clone());
        let Some(text) = values::scalar_in(self.value_in(&context, name)).as_str() else {
            return Ok(());
        };
        let is_same = |this: &mut Self, spelling: String| {
            let config = this.with(
                &context,
                name,
                &values::filled(field, &spelling.clone().into()),
            );
            if spelling == text || !this.binary.accepts(&config)? {
                return Ok(false);
            }
            let description = format!("change `{name}` from {text:?} to {spelling:?}");
            let is_same = this.try_edit(&description, (Kind::Other, name), state, &config)?
                == Some(Change::None);
            this.edits
                .truncate(this.edits.len() - usize::from(!is_same));
            anyhow::Ok(is_same)
        };
        if *self.found_mut(name).ty.innermost() != Type::String {
            return Ok(());
        }
        // A comparison that cannot parse a text may take it for any other. That says nothing about its spelling.
        let count = self.edits.len();
        let takes_junk = is_same(self, format!("{text}?x"))?;
        self.edits.truncate(count);
        for (respell, ignore) in &RESPELLINGS[..if takes_junk { 1 } else { RESPELLINGS.len() }] {
            if is_same(self, respell(text).unwrap_or(text.into()))? {
                ignore(&mut self.found_mut(name).tf.ignore);
            }
        }
        Ok(())
    }

    /// What an apply of this configuration could have stored.
    fn state_after(&self, config: &Json) -> Result<Option<Json>> {
        let plan = self.binary.plan(&Json::Null, config)?.ok();
        Ok(plan.map(|it| self.made_up("", self.schema, &it.values)))
    }

    fn made_up(&self, holder: &str, object: &Object, planned: &Json) -> Json {
        let value = |field: &Field| {
            let (name, planned) = (nested(holder, &field.name), &planned[&field.name]);
            let known = if is_unknown(planned) {
                self.stand_in(&name, field)
            } else {
                planned.clone()
            };
            let known =
                super::plans::complete(&Object::of([field.clone()]), &json!({&field.name: known}))
                    [&field.name]
                    .take();
            map_objects(&field.ty, &known, &mut |inner, it| {
                self.made_up(&name, inner, it)
            })
        };
        object
            .fields
            .iter()
            .map(|it| (&it.name, value(it)))
            .collect()
    }

    /// SDKv2 may take a block with nothing in it for none.
    fn context_with_content(&self, name: &str) -> &Json {
        let own = &self.contexts[name];
        let is_empty = values::scalar_in(self.value_in(own, name)).is_object();
        let mut inner = self
            .field(name)
            .inner_fields()
            .filter(|it| is_empty && it.ty.nested().is_none());
        inner
            .find_map(|it| self.contexts.get(&nested(name, &it.name)))
            .unwrap_or(own)
    }

    fn stand_in(&self, name: &str, field: &Field) -> Json {
        let valid = self.values.get(name).map(|values| match field.ty.nested() {
            Some(_) => self.value_in(self.context_with_content(name), name),
            None => &values[values.len() - 1],
        });
        valid.cloned().unwrap_or_else(|| match field.ty {
            Type::String if matches!(last_word(name), "rfc3339" | "at" | "time" | "timestamp") => {
                json!(STORED_TEXTS[1])
            }
            Type::String | Type::Dynamic => json!(self.stored_text),
            Type::Number => json!(1),
            Type::Bool => json!(true),
            Type::List(_) | Type::Set(_) => json!([]),
            Type::Map(_) | Type::Object(_) => json!({}),
            _ => Json::Null,
        })
    }
}
