//! Gives the values that an upgrade or a move passed on the spelling and digits that were stored.
//!
//! A conversion is the author's code, so nothing says where a value came from. Its source is taken
//! to be a stored value that means the same: the attribute of the same name, or else the one whose
//! surroundings are most like its own. A wrong guess changes the spelling, never the meaning.

use crate::schema::{Kind, Place, Shape};
use crate::value::document::{Content, Document};
use crate::value::{Dynamic, Value, hash_of, json};
use std::cmp::Reverse;
use std::collections::HashMap;

/// How many sources one clue may put forward, so that the work stays linear.
const SOURCES_PER_CLUE: usize = 16;

pub(super) fn restore_spellings(shape: &Shape, converted: &mut Value, stored: &[u8]) {
    let Some(Content::Object(mut attributes)) = Document::parse(stored).map(|it| it.content) else {
        return;
    };
    // An attribute that stayed as it was is the source of no other.
    let mut stayed = Vec::new();
    shape.visit_children(converted, |child| {
        if let Some(attribute) = child.place.attribute()
            && let Some(document) = attributes.get(&*attribute.name)
            && let Some(stored) = read_as(child.shape, document.text)
            && became(child.shape, &stored, child.value)
        {
            *child.value = stored;
            attributes.remove(&*attribute.name);
            stayed.push(&attribute.name);
        }
    });

    let mut sources = Sources::default();
    for (name, document) in &attributes {
        sources.add(document, Clues::default().under(name));
    }
    shape.visit_children(converted, |child| {
        if let Some(attribute) = child.place.attribute()
            && !stayed.contains(&&attribute.name)
        {
            sources.restore(
                child.shape,
                child.value,
                &Clues::default().under(&attribute.name),
            );
        }
    });
}

fn read_as(shape: &Shape, text: &str) -> Option<Value> {
    let value = json::decode(text.as_bytes(), &shape.ty()).ok()?;
    (!value.is_null()).then(|| shape.with_defaults(value))
}

/// Whether passing through Rust types could have changed how a value of this shape is written.
fn may_be_respelt(shape: &Shape) -> bool {
    let is_any_number = matches!(shape.kind, Kind::Number) && shape.check.is_none();
    shape.equality.is_some() || is_any_number || matches!(shape.kind, Kind::Dynamic)
}

/// Whether `converted` is what passing `stored` on would give.
fn became(shape: &Shape, stored: &Value, converted: &Value) -> bool {
    if stored == converted {
        return true;
    }
    match &shape.equality {
        Some(equal) => !converted.is_null() && equal(stored, converted),
        None => may_be_respelt(shape) && through_serde(stored).as_ref() == Some(converted),
    }
}

/// A `Json<T>` takes no notice of keys that `T` lacks. They may be secrets that the conversion left
/// behind on purpose, so such a value is not brought into another attribute.
fn says_more(shape: &Shape, stored: &Value, converted: &Value) -> bool {
    let documents = || Document::in_string(stored).zip(Document::in_string(converted));
    shape.holds_json
        && documents().is_some_and(|(stored, converted)| !stored.has_only_keys_of(&converted))
}

/// What is left of a number or a dynamic value that an old form held as `f64` or as plain JSON.
fn through_serde(value: &Value) -> Option<Value> {
    match value {
        Value::Number(number) => Some(Value::Number(number.through_f64())),
        Value::Dynamic(dynamic) => Some(Dynamic::from_json(&dynamic.to_json().ok()?).ok()?.into()),
        _ => None,
    }
}

/// A stored value and what it became have the same digest.
fn digest(shape: &Shape, value: &Value) -> u64 {
    match (&shape.equality, &shape.canonical_form) {
        (Some(_), Some(canonical_form)) => hash_of(canonical_form(value)),
        (Some(_), None) => 0,
        (None, _) => hash_of(through_serde(value)),
    }
}

/// Hashes of what surrounds a value: the words and indices of its path, and the texts beside it.
#[derive(Clone, Default)]
struct Clues(Vec<u64>);

impl Clues {
    /// The most texts that are taken from one object.
    const NEIGHBOURS: usize = 8;

    fn under(&self, name: &str) -> Self {
        let mut clues = self.clone();
        clues.0.push(hash_of(("name", name)));
        clues.0.extend(name.split('_').map(hash_of));
        clues
    }

    fn at(&self, index: usize) -> Self {
        let mut clues = self.clone();
        clues.0.push(hash_of(index));
        clues
    }

    /// A text counts as a name does: it outweighs an index, and may have become a map's key.
    fn beside<'t>(&self, texts: impl Iterator<Item = &'t str>) -> Self {
        let mut clues = self.clone();
        for text in texts.take(Self::NEIGHBOURS) {
            clues.0.extend([hash_of(("name", text)), hash_of(text)]);
        }
        clues
    }

    fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().filter(|clue| other.0.contains(clue)).count()
    }
}

struct Source<'a> {
    text: &'a str,
    clues: Clues,
    is_used: bool,
}

/// The sources that read as one shape and have one digest, by their position among all sources.
#[derive(Default)]
struct Group {
    members: Vec<usize>,
    by_clue: HashMap<u64, Vec<usize>>,
}

/// Every part of the stored state.
#[derive(Default)]
struct Sources<'a> {
    all: Vec<Source<'a>>,
    groups: HashMap<*const Shape, HashMap<u64, Group>>,
}

impl<'a> Sources<'a> {
    fn add(&mut self, document: &Document<'a>, clues: Clues) {
        match &document.content {
            Content::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.add(item, clues.at(index));
                }
            }
            Content::Object(entries) => {
                let inside = clues.beside(entries.values().filter_map(Document::as_str));
                for (name, entry) in entries {
                    self.add(entry, inside.under(name));
                }
            }
            _ => {}
        }
        self.all.push(Source {
            text: document.text,
            clues,
            is_used: false,
        });
    }

    fn restore(&mut self, shape: &Shape, value: &mut Value, clues: &Clues) {
        if value.is_null() || !shape.any(&may_be_respelt) {
            return;
        }
        if may_be_respelt(shape)
            && let Some(stored) = self.take_source(shape, value, clues)
        {
            *value = stored;
            return;
        }
        let inside = clues.beside(plain_texts(shape, value));
        shape.visit_children(value, |child| {
            let clues = match child.place {
                Place::Attribute(attribute) => inside.under(&attribute.name),
                Place::Key(key) => inside.under(key),
                Place::Index(index) | Place::Member(index) => inside.at(index),
            };
            self.restore(child.shape, child.value, &clues);
        });
    }

    fn take_source(&mut self, shape: &Shape, converted: &Value, clues: &Clues) -> Option<Value> {
        let groups = self.groups.entry(shape);
        let groups = groups.or_insert_with(|| group_by_digest(&self.all, shape));
        let group = groups.get(&digest(shape, converted))?;

        let by_clue = clues.0.iter().filter_map(|clue| group.by_clue.get(clue));
        let mut likely: Vec<_> = by_clue.flatten().copied().collect();
        likely.sort_unstable();
        likely.dedup();
        likely.sort_by_cached_key(|at| {
            let source = &self.all[*at];
            (Reverse(source.clues.shared_with(clues)), source.is_used)
        });
        let unused = group.members.iter().filter(|at| !self.all[**at].is_used);
        let mut candidates = likely.iter().chain(unused).chain(&group.members);
        let (at, stored) = candidates.find_map(|at| {
            let stored = read_as(shape, self.all[*at].text)?;
            let is_source =
                became(shape, &stored, converted) && !says_more(shape, &stored, converted);
            is_source.then_some((*at, stored))
        })?;
        self.all[at].is_used = true;
        Some(stored)
    }
}

fn group_by_digest(sources: &[Source<'_>], shape: &Shape) -> HashMap<u64, Group> {
    let mut groups = HashMap::<u64, Group>::new();
    for (at, source) in sources.iter().enumerate() {
        let Some(stored) = read_as(shape, source.text) else {
            continue;
        };
        let group = groups.entry(digest(shape, &stored)).or_default();
        group.members.push(at);
        for clue in &source.clues.0 {
            let sharing = group.by_clue.entry(*clue).or_default();
            if sharing.len() < SOURCES_PER_CLUE {
                sharing.push(at);
            }
        }
    }
    groups
}

/// The texts in an object that a conversion leaves as they are.
fn plain_texts<'v>(shape: &'v Shape, object: &'v Value) -> impl Iterator<Item = &'v str> {
    shape
        .children(object)
        .filter(|child| child.place.attribute().is_some() && !may_be_respelt(child.shape))
        .filter_map(|child| child.value.as_str())
}
