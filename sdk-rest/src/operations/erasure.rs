//! What an update did that it should not have, and what it left undone. APIs that share a method
//! differ in both, and show it only in the object afterwards.

use super::edit::{Edit, Omission};
use super::read::Seen;
use crate::convert::Places;
use crate::convert::{
    Carry, Sides, Writing, field_options, is_hidden, is_read, is_set, may_hide_keys,
};
use crate::document::Document;
use crate::place;
use tfsdk::Result;
use tfsdk::schema::Attribute;
use tfsdk::value::Value;

/// Something that is gone from the object, though the edit did not touch it.
pub(super) struct Erased {
    pub(super) steps: Vec<String>,
    pub(super) sign: Sign,
}

/// What that says of the API, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    /// It replaces an object that is sent.
    Inside,
    /// A flag, a number or a time is back to nothing, which the edit may have brought about.
    Reset,
    /// It erases what is left out.
    Dropped,
}

/// Before the write, only what no later plan would show is removed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    BeforeWrite,
    AfterWrite,
}

impl Edit<'_> {
    pub(super) fn erased(self, after: &Seen) -> Result<Vec<Erased>> {
        let (definition, shown) = (self.definition, &after.shown.document);
        if !self.sides.shown.is_object() || !shown.is_object() {
            return Ok(Vec::new());
        }
        // The same edit, with what the API has kept: the two differ only in what it has not.
        let encoder = definition.encoder(Writing::Revision(Carry::Foreign));
        let with_foreign = |current, shown| {
            let sides = Sides {
                current,
                shown,
                ..self.sides
            };
            encoder.object(&definition.schema, sides, &|it| {
                it.is_argument() && is_read(it)
            })
        };
        let mut erased = Vec::new();
        let before = with_foreign(self.sides.current, self.sides.shown)?;
        let mut lost = Vec::new();
        find_lost(&before, &with_foreign(&after.value, shown)?, &[], &mut lost);
        for attribute in definition
            .schema
            .attributes()
            .iter()
            .filter(|it| self.is_kept_argument(it))
        {
            let steps = Vec::from_iter(
                place::steps(&definition.options.sent_at(attribute))
                    .into_iter()
                    .map(String::from),
            );
            let encoded = |object: &Value| encoder.alone(attribute, object.get(attribute.name()));
            find_lost(
                &encoded(self.sides.current)?,
                &encoded(&after.value)?,
                &steps,
                &mut lost,
            );
        }
        let sent = self.body(Omission::Keeps, Carry::Nothing)?;
        for steps in lost.into_iter().filter(|it| !it.is_empty()) {
            let (old, is_still_there) = (
                before.get(&steps[0]),
                shown.entries().any(|(key, _)| key == steps[0]),
            );
            let is_state = !matches!(old, Document::Array(_) | Document::Object(_))
                && old.as_str().is_none_or(is_time);
            let sign = match steps.len() {
                2.. if !sent.get(&steps[0]).is_null() => Sign::Inside,
                _ if self.holds_argument(&steps[0]) => Sign::Dropped,
                // Somebody else has changed it meanwhile.
                2.. if !shown.get(&steps[0]).is_blank() => continue,
                1 if is_state && is_still_there => Sign::Reset,
                _ => Sign::Dropped,
            };
            erased.push(Erased { steps, sign });
        }
        for attribute in definition
            .schema
            .attributes()
            .iter()
            .filter(|it| self.is_kept_secret(it))
        {
            let place = definition.options.told_at(attribute);
            let is_there =
                |document| place::find(document, &place).is_some_and(|it| !it.is_blank());
            if is_there(self.sides.shown) && !is_there(shown) {
                let steps = place::steps(&place).into_iter().map(String::from).collect();
                erased.push(Erased {
                    steps,
                    sign: Sign::Dropped,
                });
            }
        }
        Ok(erased)
    }

    fn is_kept_argument(self, attribute: &Attribute) -> bool {
        is_read(attribute)
            && attribute.is_argument()
            && !self.sides.of(attribute).is_changed(attribute.shape())
    }

    fn holds_argument(self, entry: &str) -> bool {
        let is_there = |it: &&Attribute| self.entry_of(it).as_deref() == Some(entry);
        self.definition
            .schema
            .attributes()
            .iter()
            .filter(is_there)
            .any(|it| self.is_kept_argument(it))
    }

    /// Its mask shows whether the API still has it.
    fn is_kept_secret(self, attribute: &Attribute) -> bool {
        let sides = self.sides.of(attribute);
        is_hidden(attribute)
            && attribute.is_argument()
            && (is_set(sides.planned) || !is_set(sides.prior))
    }

    /// Puts a null in `body` for each key that the edit removes from a map or a document, and that the
    /// API still has. Returns whether there was any.
    pub(super) fn remove_lingering(
        self,
        body: &mut Document,
        after: &Seen,
        moment: Moment,
    ) -> Result<bool> {
        let (definition, mut is_any) = (self.definition, false);
        let encoder = definition.encoder(Writing::Revision(Carry::Nothing));
        for attribute in self
            .changed()
            .filter(|it| is_read(it) && (moment == Moment::AfterWrite || may_hide_keys(it)))
        {
            let (shape, sides) = (attribute.shape(), self.sides.of(attribute));
            let found = after.value.get(attribute.name());
            let found = match place::find(
                &after.shown.document,
                &definition.options.told_at(attribute),
            ) {
                // The old variant may have a secret that replies lack.
                _ if moment == Moment::BeforeWrite && field_options(attribute).is_union() => {
                    encoder.alone(attribute, sides.prior)?
                }
                Some(shown) if may_hide_keys(attribute) => shown.into_owned(),
                _ if shape.means_same(found, sides.planned) => continue,
                _ => encoder.alone(attribute, found)?,
            };
            let place = definition.options.sent_at(attribute);
            let mut sent = place::find(body, &place).unwrap_or_default().into_owned();
            if null_lingering(&mut sent, &encoder.alone(attribute, sides.prior)?, &found) {
                place::put(body, &place, sent);
                is_any = true;
            }
        }
        Ok(is_any)
    }
}

/// As in `2020-01-31T…`.
fn is_time(text: &str) -> bool {
    let is_date_byte = |(at, byte): (usize, u8)| {
        if matches!(at, 4 | 7) {
            byte == b'-'
        } else {
            byte.is_ascii_digit()
        }
    };
    text.len() > 10 && text.bytes().take(10).enumerate().all(is_date_byte)
}

fn find_lost(before: &Document, after: &Document, steps: &[String], lost: &mut Vec<Vec<String>>) {
    let inside = |step: String| [steps, &[step]].concat();
    match before {
        Document::Object(entries) => {
            entries
                .iter()
                .for_each(|(key, it)| find_lost(it, after.get(key), &inside(key.clone()), lost));
        }
        Document::Array(items) if items.len() == after.items().len() => {
            for (index, (before, after)) in items.iter().zip(after.items()).enumerate() {
                find_lost(before, after, &inside(index.to_string()), lost);
            }
        }
        _ if !before.is_blank() && after.is_blank() => lost.push(steps.to_vec()),
        _ => {}
    }
}

/// An array is replaced whole by every API.
fn null_lingering(sent: &mut Document, prior: &Document, found: &Document) -> bool {
    if !sent.is_object() && !sent.is_blank() {
        return false;
    }
    let mut is_any = false;
    for (key, lingering) in found.entries().filter(|(key, _)| !prior.get(key).is_null()) {
        match sent.entries_mut().get_mut(key) {
            Some(inner) => {
                is_any |= lingering.is_object() && null_lingering(inner, prior.get(key), lingering)
            }
            None => {
                sent.entries_mut().insert(key.to_owned(), Document::Null);
                is_any = true;
            }
        }
    }
    is_any
}
