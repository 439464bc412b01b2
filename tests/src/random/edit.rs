//! Random configurations, and random changes to them.

use super::api::CHOSEN_MEANING;
use super::config::{Content, Node};
use super::oracle::is_nothing;
use super::schema::{Collection, Field, Kind, Presence};
use fastrand::Rng;
use serde_json::Value as Json;

const MAX_ELEMENTS: usize = 3;
const SPELLINGS: u8 = 3;

pub(super) fn random(kind: &Kind, rng: &mut Rng) -> Node {
    let count = rng.usize(..=MAX_ELEMENTS);
    let content = match kind {
        Kind::Leaf(_) => Content::Leaf {
            meaning: rng.u8(..CHOSEN_MEANING),
            spelling: rng.u8(..SPELLINGS),
        },
        Kind::Object(fields) => Content::Entries(
            fields
                .iter()
                .map(|it| (it.name.clone(), random_for(it, rng)))
                .collect(),
        ),
        Kind::Many(Collection::Map, element) => Content::Entries(
            (0..count)
                .map(|_| (random_key(rng), random(element, rng)))
                .collect(),
        ),
        Kind::Many(_, element) => {
            Content::Items((0..count).map(|_| random(element, rng)).collect())
        }
    };
    content.into()
}

pub(super) fn random_for(field: &Field, rng: &mut Rng) -> Node {
    let is_written =
        field.presence.is_required() || (field.presence != Presence::Computed && rng.u8(..10) < 7);
    if is_written {
        random(&field.kind, rng)
    } else {
        Node::default()
    }
}

fn random_key(rng: &mut Rng) -> String {
    format!("k{}", rng.usize(..MAX_ELEMENTS))
}

/// One change, at any depth.
pub(super) fn edit(kind: &Kind, node: &mut Node, rng: &mut Rng) {
    match (kind, &mut node.content) {
        (Kind::Object(fields), Content::Entries(entries)) => {
            let field = rng.choice(fields).unwrap();
            let entry = entries.entry(field.name.clone()).or_default();
            if entry.is_left_out() || matches!(field.kind, Kind::Leaf(_)) || rng.u8(..8) == 0 {
                *entry = random_for(field, rng);
            } else {
                edit(&field.kind, entry, rng);
            }
        }
        (Kind::Many(_, element), Content::Items(items)) => edit_items(element, items, rng),
        (Kind::Many(_, element), Content::Entries(entries)) => {
            let key = random_key(rng);
            match entries.get_mut(&key) {
                Some(entry) if rng.u8(..4) > 0 => edit(element, entry, rng),
                Some(_) => drop(entries.remove(&key)),
                None => drop(entries.insert(key, random(element, rng))),
            }
        }
        _ => *node = random(kind, rng),
    }
}

fn edit_items(element: &Kind, items: &mut Vec<Node>, rng: &mut Rng) {
    let roll = if items.is_empty() { 0 } else { rng.u8(..8) };
    match roll {
        0 | 1 if items.len() < MAX_ELEMENTS => {
            items.insert(rng.usize(..=items.len()), random(element, rng))
        }
        2 => drop(items.remove(rng.usize(..items.len()))),
        3 => rng.shuffle(items),
        _ => {
            let index = rng.usize(..items.len());
            edit(element, &mut items[index], rng);
        }
    }
}

pub(super) fn respell(node: &mut Node, rng: &mut Rng) {
    if let Content::Leaf { spelling, .. } = &mut node.content
        && rng.bool()
    {
        *spelling = rng.u8(..SPELLINGS);
    }
    for child in node.children_mut() {
        respell(child, rng);
    }
}

/// Removes what validation would refuse: both variants of an enum, and repeated keys or objects.
pub(super) fn make_valid(kind: &Kind, node: &mut Node) {
    match (kind, &mut node.content) {
        (Kind::Object(fields), Content::Entries(entries)) => {
            if entries.get("left").is_some_and(|left| !left.is_left_out()) {
                entries.remove("right");
            }
            for field in fields {
                if let Some(entry) = entries.get_mut(&field.name) {
                    make_valid(&field.kind, entry);
                }
            }
        }
        (Kind::Many(collection, element), _) => {
            for child in node.children_mut() {
                make_valid(element, child);
            }
            if let Content::Items(items) = &mut node.content {
                drop_repeats(*collection, element, items);
            }
        }
        _ => {}
    }
}

/// A set of leaves keeps its repeats, which may be spelt differently. Objects that merge once an unknown
/// is known are the manual's second limit.
fn drop_repeats(collection: Collection, element: &Kind, items: &mut Vec<Node>) {
    let is_set_of_objects = collection == Collection::Set && matches!(element, Kind::Object(_));
    let mut seen = Vec::new();
    items.retain(|item| {
        let identity = match element.key() {
            Some(key) => item.get(&key.name).request(&key.kind),
            None if is_set_of_objects => without_empties(item.request(element)),
            None => return true,
        };
        let is_new = !seen.contains(&identity);
        seen.push(identity);
        is_new
    });
}

fn without_empties(request: Json) -> Json {
    match request {
        _ if is_nothing(&request) => Json::Null,
        Json::Array(items) => items.into_iter().map(without_empties).collect(),
        Json::Object(entries) => entries
            .into_iter()
            .map(|(key, it)| (key, without_empties(it)))
            .collect(),
        leaf => leaf,
    }
}

/// Makes parts of a configuration unknown.
pub(super) struct Hider<'r> {
    pub(super) rng: &'r mut Rng,
    pub(super) percent: u8,
    pub(super) protocol: u8,
}

impl Hider<'_> {
    pub(super) fn hide_in_object(&mut self, fields: &[Field], object: &mut Node) {
        let Content::Entries(entries) = &mut object.content else {
            return;
        };
        for field in fields {
            if let Some(entry) = entries
                .get_mut(&field.name)
                .filter(|entry| !entry.is_left_out())
            {
                self.hide_field(field, entry);
            }
        }
    }

    fn hide_field(&mut self, field: &Field, node: &mut Node) {
        node.is_unknown = self.chance() && can_be_unknown(field, node);
        // The manual's first limit: Terraform takes such an attribute only whole, so that an unknown
        // part cannot stand beside a part that is spelt otherwise than in state.
        let is_taken_whole = field.kind.fields().is_empty() || (self.protocol == 5 && !field.block);
        if node.is_unknown || (is_taken_whole && field.kind.has_spellings()) {
            return;
        }
        match &field.kind {
            Kind::Leaf(_) => {}
            Kind::Object(fields) => self.hide_in_object(fields, node),
            Kind::Many(_, element) => {
                for child in node.children_mut() {
                    child.is_unknown = !field.block && self.chance();
                    if let Kind::Object(fields) = &**element {
                        self.hide_in_object(fields, child);
                    }
                }
            }
        }
    }

    fn chance(&mut self) -> bool {
        self.rng.u8(..100) < self.percent
    }
}

/// Blocks become unknown through `dynamic`, which does that only for a collection that has some.
fn can_be_unknown(field: &Field, node: &Node) -> bool {
    let has_elements =
        matches!(field.kind, Kind::Many(..)) && !is_nothing(&node.request(&field.kind));
    !field.block || has_elements
}
