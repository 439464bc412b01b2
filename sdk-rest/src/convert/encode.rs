//! From values to the body of a request.

use super::union::Union;
use super::{attribute_of, elements, field_options, has_inside, is_hidden, is_read, is_set, zero};
use crate::convert::Places;
use crate::document::{Document, is_mask, plain};
use crate::place;
use std::borrow::Cow;
use std::collections::HashMap;
use tfsdk::schema::{Attribute, Contents, ObjectSchema, Shape};
use tfsdk::value::{Path, Value, json};
use tfsdk::{Dynamic, Error, FieldType, Result};
use tfsdk_model::rest::{Clear, Rest, Sent};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Writing {
    Creation,
    Revision(Carry),
}

/// What an update sends back of the API's own reply.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Carry {
    Nothing,
    /// The fields that the struct lacks, but only inside arrays, which every API replaces whole.
    InArrays,
    /// The fields that the struct lacks.
    Foreign,
    Everything,
}

/// One part of an object, from each side.
#[derive(Clone, Copy)]
pub(crate) struct Sides<'a> {
    /// Unknown where it is left to the provider, and in a gap.
    pub(crate) planned: &'a Value,
    pub(crate) prior: &'a Value,
    /// What the API has now.
    pub(crate) current: &'a Value,
    /// The same, as the API wrote it.
    pub(crate) shown: &'a Document,
}

impl<'a> Sides<'a> {
    pub(crate) fn new(planned: &'a Value) -> Self {
        Self {
            planned,
            prior: &Value::Null,
            current: &Value::Null,
            shown: &Document::Null,
        }
    }

    pub(crate) fn of(self, attribute: &Attribute) -> Self {
        let name = attribute.name();
        Self {
            planned: attribute_of(self.planned, name),
            prior: attribute_of(self.prior, name),
            current: attribute_of(self.current, name),
            shown: &Document::Null,
        }
    }

    /// A gap that gets a value has changed.
    pub(crate) fn is_changed(self, shape: &Shape) -> bool {
        let fills_gap =
            |it: &Attribute, value: &Value| value.is_unknown() && !it.shape().is_computed();
        let had_gap = self.prior.is_unknown() || has_inside(shape, self.prior, &fills_gap);
        let has_gap = !is_set(self.planned) || has_inside(shape, self.planned, &fills_gap);
        !shape.means_same(self.planned, self.prior) || (had_gap && !has_gap)
    }
}

pub(crate) struct Encoder<'a> {
    pub(crate) options: &'a Rest,
    pub(crate) writing: Writing,
}

impl Encoder<'_> {
    /// An object with those attributes that `is_sent` chooses.
    pub(crate) fn object(
        &self,
        object: &ObjectSchema,
        sides: Sides<'_>,
        is_sent: &dyn Fn(&Attribute) -> bool,
    ) -> Result<Document> {
        let mut body = self.carried(object, sides.shown);
        let mut sent = Vec::from_iter(object.attributes().iter().filter(|it| is_sent(it)));
        // `metadata` must not overwrite `metadata.name`.
        sent.sort_by_cached_key(|it| place::steps(&self.options.sent_at(it)).len());
        for attribute in sent {
            self.attribute(&mut body, attribute, sides)?;
        }
        Ok(body)
    }

    fn carries(&self, shown: &Document) -> bool {
        matches!(
            self.writing,
            Writing::Revision(Carry::Foreign | Carry::Everything)
        ) && !shown.is_blank()
    }

    fn carried(&self, object: &ObjectSchema, shown: &Document) -> Document {
        let Writing::Revision(carry @ (Carry::Foreign | Carry::Everything)) = self.writing else {
            return Document::EMPTY;
        };
        let mut carried = if shown.is_object() {
            without_masks(shown)
        } else {
            Document::EMPTY
        };
        if carry == Carry::Foreign {
            carried.entries_mut().retain(|key, _| !is_bookkeeping(key));
        }
        for attribute in object.attributes() {
            let (asked, told) = (
                self.options.sent_at(attribute),
                self.options.told_at(attribute),
            );
            let (asked, told) = (place::steps(&asked), place::steps(&told));
            if is_hidden(attribute) {
                place::remove(&mut carried, &told);
            }
            if carry == Carry::Foreign && !told.iter().any(|it| place::index(it).is_some()) {
                // A reply may have a whole object where a request has its ID.
                place::remove(
                    &mut carried,
                    if asked == told {
                        &told
                    } else {
                        &told[..told.len().min(1)]
                    },
                );
            }
        }
        carried
    }

    fn attribute(
        &self,
        body: &mut Document,
        attribute: &Attribute,
        parent: Sides<'_>,
    ) -> Result<()> {
        let (shape, place) = (attribute.shape(), self.options.sent_at(attribute));
        let told_at = self.options.told_at(attribute);
        let shown = self
            .options
            .told_in(parent.shown, attribute)
            .unwrap_or_default();
        let union = Union::of(self.options, attribute);
        let mut sides = Sides {
            shown: &shown,
            ..parent.of(attribute)
        };
        let is_left_alone =
            !parent.current.is_null() && is_read(attribute) && !sides.is_changed(shape);
        if is_left_alone && !shape.has_attribute(is_hidden) {
            if self.writing == Writing::Revision(Carry::Everything) && told_at == place {
                return Ok(());
            }
            // Somebody may have changed it since the plan. What the reply lacks is no reason to erase it.
            let is_told = !shown.is_null() || shape.is_nullable();
            if is_told || sides.planned.is_unknown() {
                (sides.planned, sides.prior) = (sides.current, &Value::Null);
            }
        }
        let convert = super::converters(attribute).to_wire;
        let document = match (
            sides.planned,
            self.options.clearing(field_options(attribute)),
        ) {
            (value, _) if value.is_unknown() => return Ok(()),
            _ if field_options(attribute).shared
                && (is_set(sides.planned) || is_set(sides.prior) || self.carries(&shown)) =>
            {
                // As for any field that the struct lacks, a mask is left out if nothing changes here.
                let shown = if is_left_alone {
                    &without_masks(&shown)
                } else {
                    &*shown
                };
                with_others_keys(self.value(shape, sides)?, Sides { shown, ..sides })
                    .map_err(|it| it.at(Path::root().attribute(attribute.name())))?
            }
            (value, _) if !value.is_null() => {
                let mut encoded = self.value(shape, sides)?;
                if let Some(union) = &union {
                    encoded = union.written(shape, value, &encoded);
                }
                convert
                    .into_iter()
                    .fold(encoded, |it, convert| convert(it.to_json()).into())
            }
            _ if !is_set(sides.prior) => return Ok(()),
            // An inline union has no place of its own to clear.
            _ if place.is_empty() && union.is_some() => Document::EMPTY,
            (_, Clear::Omit) => {
                place::remove(body, &place::steps(&place));
                return Ok(());
            }
            (_, Clear::Null) => Document::Null,
            (_, Clear::Zero) => self.plain(shape, &zero(shape))?,
        };
        if let Some(union) = union.filter(|_| place.is_empty()) {
            union.remove_variants(shape, body);
        }
        keep_other_elements(body, parent.shown, &place);
        place::put(body, &place, document);
        Ok(())
    }

    /// An attribute by itself, as a body has it.
    pub(crate) fn alone(&self, attribute: &Attribute, value: &Value) -> Result<Document> {
        let encoded = self.plain(attribute.shape(), value)?;
        Ok(match Union::of(self.options, attribute) {
            Some(union) => union.written(attribute.shape(), value, &encoded),
            None => encoded,
        })
    }

    /// A value by itself.
    pub(crate) fn plain(&self, shape: &Shape, value: &Value) -> Result<Document> {
        self.value(shape, Sides::new(value))
    }

    fn value(&self, shape: &Shape, sides: Sides<'_>) -> Result<Document> {
        Ok(match (shape.holds(), sides.planned) {
            (_, Value::Null | Value::Unknown(_)) => Document::Null,
            (Contents::Json, Value::String(text)) => Document::parse(text.as_bytes())?,
            (Contents::Dynamic, value) => {
                Document::parse(Dynamic::from_value(value.clone())?.to_text()?.as_bytes())?
            }
            (Contents::List(_) | Contents::Set(_) | Contents::Tuple(_), _) => {
                Document::Array(self.elements(shape, sides)?)
            }
            (Contents::Map(_), Value::Map(entries)) => Document::Object(
                entries
                    .keys()
                    .map(str::to_owned)
                    .zip(self.elements(shape, sides)?)
                    .collect(),
            ),
            (Contents::Object(object), _) => {
                self.object(object, sides, &|it| self.is_sent_inside(it))?
            }
            (_, value) => Document::parse(json::encode(value)?.as_bytes())?,
        })
    }

    /// An element is sent whole, so it has nothing to clear. It keeps what the API has in the same element.
    fn elements(&self, collection: &Shape, sides: Sides<'_>) -> Result<Vec<Document>> {
        let shown: Vec<_> = match sides.shown {
            Document::Object(entries) => entries.values().filter(|it| !it.is_null()).collect(),
            other => other.items().iter().collect(),
        };
        let current = elements(sides.current);
        let indices =
            HashMap::<_, _>::from_iter(current.iter().map(|it| std::ptr::from_ref(*it)).zip(0..));
        let is_array = !matches!(collection.holds(), Contents::Map(_));
        let inner = match self.writing {
            Writing::Revision(Carry::InArrays) if is_array => &Encoder {
                writing: Writing::Revision(Carry::Foreign),
                ..*self
            },
            _ => self,
        };
        let mut encoded = Vec::new();
        collection.visit_counterparts(&mut sides.planned.clone(), sides.current, |part| {
            let index: Option<usize> = indices.get(&std::ptr::from_ref(part.other)).copied();
            let shown = index
                .and_then(|index| shown.get(index))
                .filter(|_| shown.len() == current.len());
            let mut planned = part.value.clone();
            super::fill_unknowns(part.shape, &mut planned, part.other);
            let cleared = without_cleared(
                self.options,
                part.shape,
                &planned,
                shown.map_or(&Document::Null, |it| it),
            );
            encoded.push(inner.value(
                part.shape,
                Sides {
                    shown: &cleared,
                    ..Sides::new(&planned)
                },
            ));
        });
        encoded.into_iter().collect()
    }

    /// A nested computed value is not sent back, unless the API needs it to know the element.
    fn is_sent_inside(&self, attribute: &Attribute) -> bool {
        match (field_options(attribute).sent, self.writing) {
            (Sent::Always, _) => true,
            (Sent::Skip, _)
            | (Sent::UpdateOnly, Writing::Creation)
            | (Sent::CreateOnly, Writing::Revision(_)) => false,
            _ => attribute.is_argument(),
        }
    }
}

fn with_others_keys(mut map: Document, sides: Sides<'_>) -> Result<Document> {
    let own = map.entries_mut();
    for (key, value) in sides
        .shown
        .entries()
        .filter(|(key, _)| sides.prior.get(key).is_null())
    {
        if value.has_mask() && !own.contains_key(key) {
            let detail = format!(
                "The API masks the value of `{key}`, which is somebody else's. To send the map with it or without it could destroy it."
            );
            return Err(Error::new("The shared map cannot be written back").detail(detail));
        }
        own.entry(key.to_owned()).or_insert(value.clone());
    }
    Ok(map)
}

/// Every API replaces an array whole, so a place such as `addresses.0` brings the rest of its array along.
fn keep_other_elements(body: &mut Document, shown: &Document, place: &str) {
    let steps = place::steps(place);
    let Some(depth) = steps.iter().position(|it| place::index(it).is_some()) else {
        return;
    };
    let array = tfsdk_model::rest::place::of(&steps[..depth]);
    if let (None, Some(items @ Document::Array(_))) = (
        place::find(body, &array),
        place::find(shown, &array).as_deref(),
    ) {
        place::put(body, &array, items.clone());
    }
}

/// What the API shows of an element, less the arguments that the plan leaves out.
fn without_cleared(options: &Rest, shape: &Shape, planned: &Value, shown: &Document) -> Document {
    let (Contents::Object(object), mut shown) = (shape.holds(), shown.clone()) else {
        return Document::Null;
    };
    for attribute in object
        .attributes()
        .iter()
        .filter(|it| it.is_argument() && is_read(it))
    {
        let (value, told_at) = (planned.get(attribute.name()), options.told_at(attribute));
        let Some(inner) = place::find(&shown, &told_at).map(Cow::into_owned) else {
            continue;
        };
        if value.is_null() && !inner.is_blank() {
            place::remove(&mut shown, &place::steps(&told_at));
        } else if matches!(attribute.shape().holds(), Contents::Object(_)) && inner.is_object() {
            place::put(
                &mut shown,
                &told_at,
                without_cleared(options, attribute.shape(), value, &inner),
            );
        }
    }
    shown
}

/// No API lets these be written, and a strict one refuses them.
pub(crate) fn is_bookkeeping(key: &str) -> bool {
    let key = plain(key);
    let event = [
        "created",
        "updated",
        "modified",
        "lastupdated",
        "lastmodified",
    ]
    .iter()
    .find_map(|it| key.strip_prefix(it));
    matches!(event, Some("" | "at" | "on" | "by" | "time" | "date"))
        || matches!(&*key, "self" | "selflink" | "htmlurl")
}

/// To send a mask back would make it the secret.
pub(crate) fn without_masks(shown: &Document) -> Document {
    let is_masked = |it: &Document| {
        it.as_str().is_some_and(|text| {
            is_mask(text) && (plain(text).is_empty() || text == text.to_uppercase())
        })
    };
    match shown {
        Document::Array(items) => Document::Array(items.iter().map(without_masks).collect()),
        Document::Object(entries) => {
            let kept = entries.iter().filter(|(_, it)| !is_masked(it));
            Document::Object(
                kept.map(|(key, it)| (key.clone(), without_masks(it)))
                    .collect(),
            )
        }
        other => other.clone(),
    }
}
