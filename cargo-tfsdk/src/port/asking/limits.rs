//! What one argument takes: its type of number, and its choices, range, length or pattern.
//!
//! A limit is kept only if it lets pass every value that the binary has taken.

use super::Inquiry;
use super::values::{self, PLAIN};
use anyhow::Result;
use serde_json::{Value as Json, json};
use tfsdk::tooling::Complaint;
use tfsdk_model::{Bounds, Field, FieldOptions, Integer, Type, samples};

const HUGE: i64 = 1 << 50;
const LONGEST_TEXT: i64 = 1 << 16;
const MOST_ELEMENTS: i64 = 260;
const TIME: &str = "2031-01-01T12:00:00Z";
const ODD_TEXT: &str = "An odd/text: é!";

/// Each takes at least what a validator of that format does.
const FORMATS: [(&str, &str); 6] = [
    (TIME, "^[0-9]{4}-"),
    ("https://example.com/1", "^[A-Za-z][A-Za-z0-9+.-]*://"),
    ("192.0.2.0/24", "/[0-9]+$"),
    ("exercise1@example.com", "@"),
    ("7", "^[-+]?[0-9]+$"),
    ("2m", "^[-+]?(0$|[0-9.]+[^0-9.])"),
];

/// Values of one argument, tried in its context.
struct Trial<'i, 'a> {
    inquiry: &'i Inquiry<'a>,
    name: &'i str,
    field: &'a Field,
    /// Scalars, of which a collection has one.
    taken: Vec<Json>,
    refused: Vec<(Json, Vec<Complaint>)>,
    /// The same for whole collections.
    refused_sizes: Vec<(Json, Vec<Complaint>)>,
}

impl Inquiry<'_> {
    pub(super) fn find_limits(&mut self, name: &str) -> Result<()> {
        let (Some(good), field) = (self.values.get(name), self.field(name)) else {
            return Ok(());
        };
        let mut trial = Trial {
            inquiry: self,
            name,
            field,
            taken: good
                .iter()
                .map(|it| values::scalar_in(it).clone())
                .collect(),
            refused: Vec::new(),
            refused_sizes: Vec::new(),
        };
        let mut found = field.clone();
        match field.ty.innermost() {
            Type::Number => trial.number(&mut found)?,
            Type::String => trial.text(&mut found)?,
            _ => {}
        }
        trial.collection(&mut found)?;
        // One that its limits refuse too, and one that they let pass.
        let (unexplained, explained): (Vec<_>, Vec<_>) = trial
            .refused
            .into_iter()
            .partition(|it| samples::allows(&found, &it.0) && fits(&found.ty, &it.0));
        let samples = explained
            .into_iter()
            .take(1)
            .chain(unexplained.into_iter().take(1));
        let mut refused =
            Vec::from_iter(samples.map(|(scalar, said)| (values::filled(field, &scalar), said)));
        refused.extend(trial.refused_sizes.into_iter().take(2));
        if let Some((_, said)) = refused.first().filter(|_| {
            FORMATS
                .iter()
                .any(|it| found.tf.pattern.as_deref() == Some(it.1))
        }) {
            self.remarks.push(format!(
                "`{name}` has a validator that may refuse more than its `pattern`: {}",
                said[0].text
            ));
        }
        for (value, complaints) in refused {
            let config = self.with(&self.contexts[name], name, &value);
            self.note_refusal(
                format!("set `{name}` to {:.60}", value.to_string()),
                config,
                &complaints,
            );
        }
        let known = self.found_mut(name);
        if field.ty.nested().is_none() {
            known.ty = found.ty;
        }
        known.tf = found.tf;
        Ok(())
    }
}

impl Trial<'_, '_> {
    fn complaints(&self, value: &Json) -> Result<Vec<Complaint>> {
        let Self { inquiry, name, .. } = self;
        inquiry
            .binary
            .validate(&inquiry.with(&inquiry.contexts[*name], name, value))
    }

    fn takes(&mut self, scalar: impl Into<Json>) -> Result<bool> {
        let scalar = scalar.into();
        if self.taken.contains(&scalar) || self.refused.iter().any(|it| it.0 == scalar) {
            return Ok(self.taken.contains(&scalar));
        }
        let complaints = self.complaints(&values::filled(self.field, &scalar))?;
        let is_taken = complaints.is_empty();
        match is_taken {
            true => self.taken.push(scalar),
            false => self.refused.push((scalar, complaints)),
        }
        Ok(is_taken)
    }

    fn refusals(&self) -> Vec<String> {
        self.refused.iter().map(|it| it.1[0].text.clone()).collect()
    }

    /// Returns whether it was kept.
    fn limit(&self, found: &mut Field, add: impl FnOnce(&mut FieldOptions)) -> bool {
        let mut limited = found.clone();
        add(&mut limited.tf);
        let is_sound = self.taken.iter().all(|it| samples::allows(&limited, it));
        let has_effect = self
            .refused
            .iter()
            .any(|it| samples::allows(found, &it.0) && !samples::allows(&limited, &it.0));
        if is_sound && has_effect {
            *found = limited;
        }
        is_sound && has_effect
    }

    /// The last that passes on the way from `good` to `far`; `None` if that passes too.
    fn edge(
        &mut self,
        mut good: i64,
        mut far: i64,
        passes: fn(&mut Self, i64) -> Result<bool>,
    ) -> Result<Option<i64>> {
        if passes(self, far)? {
            return Ok(None);
        }
        let step = (far - good).signum();
        let last = self
            .refused
            .iter()
            .chain(&self.refused_sizes)
            .flat_map(|it| values::numbers_in(&it.1[0].text));
        let mut hints =
            Vec::from_iter(last.flat_map(|it| [it as i64, (it as i64).saturating_add(step)]));
        while (far - good).abs() > 1 {
            hints.retain(|it| (good.min(far) + 1..good.max(far)).contains(it));
            let middle = hints.first().copied().unwrap_or(good + (far - good) / 2);
            *(if passes(self, middle)? {
                &mut good
            } else {
                &mut far
            }) = middle;
        }
        Ok(Some(good))
    }

    fn number(&mut self, found: &mut Field) -> Result<()> {
        let start = self.taken[0].as_f64().unwrap_or_default();
        if start.fract() != 0.0 || self.takes(start + 0.5)? || self.takes(start - 0.5)? {
            set_innermost(&mut found.ty, Type::Float);
            return self.range_of_float(found);
        }
        let takes = |it: &mut Self, number| it.takes(number);
        let bounds = (
            self.edge(start as i64, -HUGE, takes)?,
            self.edge(start as i64, HUGE, takes)?,
        );
        let named = Vec::from_iter(
            self.refusals()
                .iter()
                .flat_map(|it| values::numbers_in(it))
                .map(|it| it as i64)
                .take(64),
        );
        for number in named.into_iter().chain([-1, 0]) {
            self.takes(number)?;
        }
        let (least, most) = (i64::from(i32::MIN), i64::from(i32::MAX));
        let is_narrow = bounds.1 == Some(most) && bounds.0.is_some_and(|it| it >= least);
        set_innermost(
            &mut found.ty,
            Type::Integer(if is_narrow {
                Integer::I32
            } else {
                Integer::I64
            }),
        );
        let mut choices = self.taken.clone();
        choices.sort_by_key(Json::as_i64);
        let has_choices = self.refusals().iter().any(|it| it.contains("one of"))
            && bounds.0.and(bounds.1).is_some();
        if !has_choices || !self.limit(found, |it| it.one_of = choices) {
            self.limit(found, |it| {
                it.range.min = bounds.0.filter(|it| *it != least).map(Into::into)
            });
            self.limit(found, |it| {
                it.range.max = bounds.1.filter(|_| !is_narrow).map(Into::into)
            });
        }
        Ok(())
    }

    /// A search would never end on the bound itself, so only those that refusals name are tried.
    fn range_of_float(&mut self, found: &mut Field) -> Result<()> {
        self.takes(-HUGE)?;
        self.takes(HUGE)?;
        for bound in Vec::from_iter(self.refusals().iter().flat_map(|it| values::numbers_in(it))) {
            let (number, nudge) = (
                serde_json::Number::from_f64(bound),
                bound.abs().max(1.0) * 1e-9,
            );
            if self.takes(bound)? && !self.takes(bound - nudge)? {
                self.limit(found, |it| it.range.min = number.clone());
            }
            if self.takes(bound)? && !self.takes(bound + nudge)? {
                self.limit(found, |it| it.range.max = number);
            }
        }
        Ok(())
    }

    fn text(&mut self, found: &mut Field) -> Result<()> {
        let is_free = self.takes(PLAIN)?;
        self.takes(ODD_TEXT)?;
        self.takes("")?;
        if !is_free && (self.choices(found)? || self.parsed_type(found)?) {
            return Ok(());
        }
        self.length(found)?;
        let mut patterns = Vec::from_iter(
            self.refusals()
                .iter()
                .flat_map(|it| values::patterns_in(it)),
        );
        for (sample, pattern) in FORMATS.iter().filter(|_| !is_free) {
            patterns.extend(self.takes(*sample)?.then(|| pattern.to_string()));
        }
        let or_empty = |it: &String| format!("^$|{it}");
        let all = Vec::from_iter(
            patterns
                .iter()
                .cloned()
                .chain(patterns.iter().map(or_empty)),
        );
        all.into_iter()
            .any(|pattern| self.limit(found, |it| it.pattern = Some(pattern)));
        Ok(())
    }

    /// Whether the refusal lists all that it takes.
    fn choices(&mut self, found: &mut Field) -> Result<bool> {
        let Some(refusal) = self.refusals().into_iter().next() else {
            return Ok(false);
        };
        let mut choices = Vec::new();
        for word in values::words_in(&refusal) {
            choices.extend(self.takes(&*word)?.then_some(word));
        }
        // Examples of a format are no choices.
        let Some(first) = choices.first().cloned().filter(|it| {
            refusal.contains("one of") || (choices.len() > 1 && !it.contains(char::is_numeric))
        }) else {
            return Ok(false);
        };
        choices.extend(self.takes("")?.then(String::new));
        let other_case = if first == first.to_uppercase() {
            first.to_lowercase()
        } else {
            first.to_uppercase()
        };
        if other_case != first && !choices.contains(&other_case) && self.takes(other_case)? {
            let any = Vec::from_iter(choices.iter().map(|it| regex_lite::escape(it))).join("|");
            return Ok(self.limit(found, |it| it.pattern = Some(format!("(?i)^({any})$"))));
        }
        self.takes(format!("{first}x"))?;
        Ok(self.limit(found, |it| {
            it.one_of = choices.into_iter().map(Json::from).collect()
        }))
    }

    /// Whether it is a time or JSON.
    fn parsed_type(&mut self, found: &mut Field) -> Result<bool> {
        let is_json = |it: &Json| {
            it.as_str()
                .is_some_and(|it| it.is_empty() || it.parse::<Json>().is_ok())
        };
        let is_time = |it: &Json| {
            it.as_str()
                .is_some_and(|it| it.len() == TIME.len() && it.ends_with('Z'))
        };
        let ty = if self.takes(TIME)?
            && !self.takes(&TIME[..10])?
            && !self.takes(&TIME[..19])?
            && !self.takes("2m")?
            && self.taken.iter().all(is_time)
        {
            Type::Time
        } else if self.takes(r#"{"a":1}"#)? && !self.takes("{")? && self.taken.iter().all(is_json) {
            Type::Json
        } else {
            return Ok(false);
        };
        set_innermost(&mut found.ty, ty);
        Ok(true)
    }

    /// Of a collection, `length` would count the elements.
    fn length(&mut self, found: &mut Field) -> Result<()> {
        let takes = |it: &mut Self, length: i64| it.takes("a".repeat(length as usize));
        let start = self.taken[0].as_str().unwrap_or_default().len() as i64;
        if start == 0 || !takes(self, start)? {
            return Ok(());
        }
        let (min, max) = (
            self.edge(start, 0, takes)?,
            self.edge(start, LONGEST_TEXT, takes)?,
        );
        if self.field.ty.element().is_none() {
            self.limit(found, |it| it.length = bounds(min, max));
        } else if min == Some(1) && max.is_none() && self.taken.contains(&ODD_TEXT.into()) {
            self.limit(found, |it| it.pattern = Some("(?s).".into()));
        }
        Ok(())
    }

    fn collection(&mut self, found: &mut Field) -> Result<()> {
        // The limits of blocks are in the schema, which must stay the same.
        if self.field.ty.element().is_none() || self.field.tf.block {
            return Ok(());
        }
        found.tf.length.min = (!self.takes_size(0)?).then(|| 1.into());
        let can_differ =
            self.taken.contains(&PLAIN.into()) && self.field.ty.element() == Some(&Type::String);
        if can_differ {
            found.tf.length.max = self
                .edge(1, MOST_ELEMENTS, Self::takes_size)?
                .map(Into::into);
        }
        if let Type::Map(element) = &mut found.ty
            && !self.inquiry.is_of_sdkv2
            && element.is_text()
            && self.complaints(&json!({"key1": null}))?.is_empty()
        {
            **element = Type::Nullable(element.clone());
        }
        Ok(())
    }

    fn takes_size(&mut self, size: i64) -> Result<bool> {
        let letters = |number: i64| {
            String::from_iter([number / 26, number % 26].map(|it| char::from(b'a' + it as u8)))
        };
        let elements = (0..size).map(|it| format!("{}{}", &PLAIN[2..], letters(it)));
        let value = match self.field.ty {
            Type::Map(_) => Json::from_iter(elements.map(|it| (it.clone(), it))),
            _ => Json::from_iter(elements),
        };
        let complaints = self.complaints(&value)?;
        let is_taken = complaints.is_empty();
        self.refused_sizes
            .extend((!is_taken).then_some((value, complaints)));
        Ok(is_taken)
    }
}

fn fits(ty: &Type, scalar: &Json) -> bool {
    match ty.innermost() {
        Type::Integer(integer) => scalar
            .as_i64()
            .is_some_and(|it| integer.range().contains(&it.into())),
        Type::Json => scalar.as_str().is_some_and(|it| it.parse::<Json>().is_ok()),
        Type::Time => false,
        _ => true,
    }
}

fn bounds(min: Option<i64>, max: Option<i64>) -> Bounds {
    Bounds {
        min: min.map(Into::into),
        max: max.map(Into::into),
    }
}

fn set_innermost(ty: &mut Type, innermost: Type) {
    match ty {
        Type::List(inner) | Type::Set(inner) | Type::Map(inner) => set_innermost(inner, innermost),
        _ => *ty = innermost,
    }
}
