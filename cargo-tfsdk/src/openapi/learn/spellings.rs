//! Values that the API rewrites, and the equalities that name how.

use super::facts::Claim;
use super::reading::{Hypothesis, hypothesis};
use super::scene::{reference_to_other, referent};
use super::study::Study;
use super::subject::Outcome;
use super::{json, values};
use anyhow::Result;
use serde_json::{Value as Json, json};
use tfsdk_model::Type;
use tfsdk_model::names::is_within;

/// A list that comes from a hash table has another order in some replies.
const READS_OF_ORDER: usize = 4;

impl Study<'_> {
    /// Values that come back unchanged would hide that the API rewrites others.
    pub(super) fn try_spellings(&mut self, name: &str, around: &Json, good: &[Json]) -> Result<()> {
        let field = self.field(name);
        let is_free_text =
            field.ty == Type::String && field.tf.one_of.is_empty() && !field.tf.unreadable;
        let is_ordered = matches!(field.ty, Type::List(_)) && !field.tf.unreadable;
        let spellings = match good {
            [Json::String(text), ..] if is_free_text && referent(text).is_none() => {
                other_spellings(text)
            }
            [Json::Array(one), rest @ ..] if is_ordered => {
                let other = match rest {
                    [Json::Array(other)] => other.clone(),
                    _ => Vec::from_iter(one.iter().filter_map(of_second_object)),
                };
                if other.is_empty() {
                    return Ok(());
                }
                let forwards = [one.clone(), other, more_markers(one)].concat();
                vec![forwards.iter().rev().cloned().collect(), forwards.into()]
            }
            _ => Vec::new(),
        };
        for spelling in spellings
            .iter()
            .filter(|it| tfsdk_model::samples::allows(&field, it))
        {
            let edited = self.with(around, name, spelling);
            let mut outcome = if self.subject.exists() {
                self.apply(&edited)?
            } else {
                self.create(&edited)?
            };
            for _ in 0..READS_OF_ORDER {
                if is_ordered && matches!(outcome, Outcome::Held) {
                    self.lab.sandbox.forget_reads();
                    let settled = self.subject.settle(&self.sent);
                    outcome = self.without_volatile(settled);
                }
            }
            let is_drift = |outcome: &Outcome| matches!(outcome, Outcome::Drifted(names) if names.iter().any(|it| is_within(it, name)));
            let is_unmade = matches!(&outcome, Outcome::Refused(it) if it.status == 0);
            let is_changed =
                is_drift(&outcome) && is_drift(&self.mend_sequence(outcome, &[around, &edited])?);
            if is_ordered && good.len() == 1 && (is_unmade || is_changed) {
                let problem =
                    format!("no second element is taken, to see whether `{name}` keeps its order");
                self.ask(&problem, &Claim::of(name, "unordered", true));
                break;
            }
            if is_changed {
                self.ask(
                    &format!("the API rewrites `{name}`, or ignores the edit, if it is {spelling}"),
                    &Claim::of(name, "pattern", "…"),
                );
            }
        }
        Ok(())
    }
}

/// The element with each reference to another object of the same type. `None` if it has no references.
fn of_second_object(element: &Json) -> Option<Json> {
    let second = json::map_texts(element, &mut |text| {
        let other = referent(text).map(|(type_name, it)| reference_to_other(type_name, it));
        Some(other.unwrap_or(text.to_owned()).into())
    });
    second.filter(|it| it != element)
}

/// A server that keeps no order may well return two elements as they came.
pub(super) fn more_markers(list: &[Json]) -> Vec<Json> {
    let marker = list
        .first()
        .and_then(Json::as_str)
        .filter(|it| values::is_marker(it));
    marker
        .into_iter()
        .flat_map(|it| {
            ['a', 'b', 'c', 'd'].map(|letter| it.replacen("acc", &format!("acc{letter}"), 1).into())
        })
        .collect()
}

pub(super) fn other_spellings(text: &str) -> Vec<Json> {
    let spellings = match text.split_once("://") {
        Some(_) => vec![format!("{text}/")],
        None if text.contains([' ', '/', ':']) => Vec::new(),
        // As a colour is often written.
        None if text.len() == 6 && text.chars().all(|it| it.is_ascii_hexdigit()) => {
            vec![format!("#{text}"), text.to_uppercase()]
        }
        None => vec![text.replacen("acc", "ACC", 1)],
    };
    spellings
        .into_iter()
        .filter(|it| it != text)
        .map(Json::from)
        .filter(|it| !json::is_blank(it))
        .collect()
}

pub(super) fn reordering(name: &str, sent: &Json, ty: &Type) -> Option<Hypothesis> {
    let has_order = matches!(ty, Type::List(_)) && sent.as_array()?.len() > 1;
    let claim = Claim::of(name, "unordered", true);
    has_order.then(|| hypothesis([claim], "a GET has it in another order than was sent"))
}

/// Each that could make the two the same. The experiment then shows which does.
pub(super) fn equalities(name: &str, sent: &Json, shown: &Json, ty: &Type) -> Vec<Hypothesis> {
    let evidence = "a GET has it in another spelling than was sent";
    let ignoring = |options: Json| hypothesis([Claim::of(name, "ignore", options)], evidence);
    let mut all = Vec::from_iter(reordering(name, sent, ty));
    let Some((one, other)) = json::texts(sent)
        .pop()
        .zip(
            json::texts(shown)
                .pop()
                .map(str::to_owned)
                .or(json::text(shown)),
        )
        .filter(|it| !it.1.is_empty())
    else {
        return all;
    };
    let (lower, other_lower) = (one.to_lowercase(), other.to_lowercase());
    let (long, short) = if lower.len() > other_lower.len() {
        (&lower, &other_lower)
    } else {
        (&other_lower, &lower)
    };
    let is_mark = |text: &&str| text.len() == 1 && !text.contains(char::is_alphanumeric);
    all.extend((lower == other_lower).then(|| ignoring(json!({"case": true}))));
    all.extend((one.trim() == other.trim()).then(|| ignoring(json!({"whitespace": true}))));
    all.extend(
        long.strip_suffix(short)
            .filter(is_mark)
            .map(|it| ignoring(json!({"prefix": it}))),
    );
    all.extend(
        long.strip_prefix(short)
            .filter(is_mark)
            .map(|it| ignoring(json!({"suffix": it}))),
    );
    if one.starts_with(|it: char| it.is_ascii_digit())
        && other.starts_with(|it: char| it.is_ascii_digit())
    {
        all.extend(
            [
                json!({"units": true}),
                json!({"below": "second"}),
                json!({"below": "day"}),
            ]
            .map(ignoring),
        );
    }
    all
}
