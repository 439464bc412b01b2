//! An enum on the wire. Terraform has a variant under its name, and an API has only the variant's own
//! fields, perhaps with a tag among them.

use super::{Places, elements, field_options, is_read, is_set};
use crate::document::Document;
use crate::place;
use tfsdk::schema::{Attribute, Contents, ObjectSchema, Shape};
use tfsdk::value::Value;
use tfsdk_model::rest::Rest;

pub(super) struct Union<'a> {
    options: &'a Rest,
    tag: Option<&'a str>,
    /// Whether the variant's fields stand among those of the object that holds it.
    is_inline: bool,
}

impl<'a> Union<'a> {
    pub(super) fn of(options: &'a Rest, holder: &'a Attribute) -> Option<Self> {
        let field = field_options(holder);
        field.is_union().then(|| Self {
            options,
            tag: field.tag.as_deref(),
            is_inline: options.sent_at(holder).is_empty(),
        })
    }

    /// With each variant under its name. One that the enum lacks is left empty.
    pub(super) fn read(&self, shape: &Shape, shown: &Document) -> Document {
        match (shape.holds(), shown) {
            (Contents::List(inner) | Contents::Set(inner), Document::Array(items)) => {
                Document::Array(items.iter().map(|it| self.read(inner, it)).collect())
            }
            (Contents::Map(inner), Document::Object(entries)) => Document::Object(
                entries
                    .iter()
                    .map(|(key, it)| (key.clone(), self.read(inner, it)))
                    .collect(),
            ),
            (Contents::Object(choice), _) => match self.variant_in(choice, shown) {
                Some(variant) => self.under_name(variant, shown),
                None if self.is_inline || shown.is_blank() => Document::Null,
                None => Document::EMPTY,
            },
            _ => shown.clone(),
        }
    }

    /// The reverse, for `value` as it has been encoded.
    pub(super) fn written(&self, shape: &Shape, value: &Value, encoded: &Document) -> Document {
        let each = |inner| {
            elements(value)
                .into_iter()
                .zip(encoded.children())
                .map(move |(value, it)| self.written(inner, value, it))
        };
        match shape.holds() {
            _ if !is_set(value) => encoded.clone(),
            Contents::List(inner) | Contents::Set(inner) => Document::Array(each(inner).collect()),
            Contents::Map(inner) => Document::Object(
                encoded
                    .entries()
                    .map(|it| it.0.to_owned())
                    .zip(each(inner))
                    .collect(),
            ),
            Contents::Object(choice) => {
                let variant = choice
                    .attributes()
                    .iter()
                    .find(|it| !value.get(it.name()).is_null());
                variant
                    .map(|it| self.tagged(it, encoded))
                    .unwrap_or_default()
            }
            _ => encoded.clone(),
        }
    }

    /// Takes the fields of all variants out of the object that holds them.
    pub(super) fn remove_variants(&self, shape: &Shape, holder: &mut Document) {
        self.tag
            .inspect(|tag| place::remove(holder, &place::steps(tag)));
        for field in fields_of(shape).iter().flat_map(|it| fields_of(it.shape())) {
            place::remove(holder, &place::steps(&self.options.sent_at(field)));
        }
    }

    fn under_name(&self, variant: &Attribute, shown: &Document) -> Document {
        let mut own = shown.clone();
        if self.is_inline {
            let is_own = |key: &str| {
                fields_of(variant.shape()).iter().any(|it| {
                    place::steps(&self.options.told_at(it))
                        .first()
                        .is_some_and(|it| it == key)
                })
            };
            own.entries_mut().retain(|key, _| is_own(key));
        }
        let mut named = Document::EMPTY;
        place::put(&mut named, &self.options.told_at(variant), own);
        named
    }

    fn tagged(&self, variant: &Attribute, encoded: &Document) -> Document {
        let name = self.options.sent_at(variant);
        let mut own = place::find(encoded, &name).unwrap_or_default().into_owned();
        if let Some(tag) = self.tag {
            place::put(&mut own, tag, Document::String(tag_of(&name)));
        }
        own
    }

    fn variant_in<'s>(&self, choice: &'s ObjectSchema, shown: &Document) -> Option<&'s Attribute> {
        let mut variants = choice.attributes().iter();
        let Some(tag) = self.tag else {
            let fits = variants
                .rev()
                .filter_map(|it| Some((self.fit(it.shape(), shown)?, it)));
            return fits.max_by_key(|(fit, _)| *fit).map(|(_, it)| it);
        };
        let told = place::text(shown, tag)?;
        variants.find(|it| tag_of(&self.options.told_at(it)) == told)
    }

    /// Whether it has all that the variant requires, and how many of its fields. `None` if it cannot be one.
    fn fit(&self, variant: &Shape, shown: &Document) -> Option<(bool, usize)> {
        let has = |field: &Attribute| {
            place::find(shown, &self.options.told_at(field)).is_some_and(|it| !it.is_blank())
        };
        let is_required = |it: &&Attribute| {
            is_read(it)
                && !it.shape().is_nullable()
                && !it.shape().is_computed()
                && it.default().is_none()
        };
        match (variant.holds(), shown) {
            (Contents::Object(object), Document::Object(_)) => {
                let fields = object.attributes().iter();
                let (is_whole, count) = (
                    fields.clone().filter(is_required).all(has),
                    fields.filter(|it| has(it)).count(),
                );
                (count > 0 || (is_whole && !self.is_inline)).then_some((is_whole, count))
            }
            (Contents::Map(_), Document::Object(_))
            | (Contents::List(_) | Contents::Set(_), Document::Array(_))
            | (Contents::String, Document::String(_))
            | (Contents::Number, Document::Number(_))
            | (Contents::Bool, Document::Bool(_)) => Some((true, 0)),
            (Contents::Json | Contents::Dynamic, _) => (!shown.is_null()).then_some((false, 0)),
            _ => None,
        }
    }
}

/// A variant's `name` is its tag's value, which may have dots.
fn tag_of(name: &str) -> String {
    place::steps(name).join(".")
}

fn fields_of(shape: &Shape) -> &[Attribute] {
    match shape.holds() {
        Contents::Object(object) => object.attributes(),
        _ => &[],
    }
}
