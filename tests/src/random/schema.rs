//! A description of a resource's schema, and random ones that pass the self-check.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

/// The file, in the CLI's folder, with the fields of each resource type.
pub const FILE: &str = "schemas.json";

const MAX_DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Leaf {
    Text,
    Bool,
    Float,
    /// Equal by the author's own function.
    Caseless,
    Json,
    Address,
    Dynamic,
}

impl Leaf {
    pub fn has_spellings(self) -> bool {
        matches!(
            self,
            Self::Float | Self::Caseless | Self::Json | Self::Address
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Collection {
    List,
    Set,
    Map,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Leaf(Leaf),
    Many(Collection, Box<Kind>),
    Object(Vec<Field>),
}

impl Kind {
    /// The fields of this object, or of this collection's objects.
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Leaf(_) => &[],
            Self::Many(_, element) => element.fields(),
            Self::Object(fields) => fields,
        }
    }

    pub fn any_field(&self, test: &dyn Fn(&Field) -> bool) -> bool {
        self.fields()
            .iter()
            .any(|field| test(field) || field.kind.any_field(test))
    }

    pub fn has_spellings(&self) -> bool {
        match self {
            Self::Leaf(leaf) => leaf.has_spellings(),
            Self::Many(_, element) => element.has_spellings(),
            Self::Object(fields) => fields.iter().any(|field| field.kind.has_spellings()),
        }
    }

    pub fn key(&self) -> Option<&Field> {
        self.fields()
            .iter()
            .find(|field| field.presence == Presence::Key)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Presence {
    Key,
    Required,
    /// `#[tf(required)] Option<T>`
    RequiredOption,
    Optional,
    Default,
    WriteOnly,
    Computed,
    OptionalComputed,
    /// One of the two variants, `left` and `right`, of a flattened enum in an `Option`.
    Variant,
}

impl Presence {
    pub fn is_computed(self) -> bool {
        matches!(self, Self::Computed | Self::OptionalComputed)
    }

    pub fn is_required(self) -> bool {
        matches!(self, Self::Key | Self::Required | Self::RequiredOption)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    pub presence: Presence,
    pub replace: bool,
    pub stable: bool,
    pub sensitive: bool,
    pub block: bool,
}

impl Field {
    /// Stable and computed. The API gives each object its own, and never the same twice.
    pub const ID: &str = "id";

    fn new(name: &str, kind: Kind, presence: Presence) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            presence,
            replace: false,
            stable: false,
            sensitive: false,
            block: false,
        }
    }
}

/// What surrounds a field, which limits what it may be.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    depth: usize,
    in_attribute: bool,
    in_collection: bool,
    in_set: bool,
    in_map_block: bool,
    /// Here a nested attribute crashes OpenTofu's own HCL decoder, before any provider is called.
    in_block_of_map_block: bool,
    in_computed: bool,
    /// Nothing here may be computed, defaulted or write-only.
    is_plain: bool,
}

struct Generator<'r> {
    rng: &'r mut Rng,
    protocol: u8,
}

/// A resource's own object.
pub fn random(rng: &mut Rng, protocol: u8) -> Kind {
    Kind::Object(Generator { rng, protocol }.fields(Surroundings::default()))
}

impl Generator<'_> {
    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn fields(&mut self, around: Surroundings) -> Vec<Field> {
        let count = self.rng.usize(1..=3);
        let mut fields: Vec<_> = (0..count)
            .map(|index| self.field(&format!("f{index}"), around))
            .collect();
        if around.depth == 0 || (!around.is_plain && self.chance(70)) {
            let id = Field::new(Field::ID, Kind::Leaf(Leaf::Text), Presence::Computed);
            fields.push(Field { stable: true, ..id });
        }
        if self.chance(12) {
            let replace = self.chance(20);
            for (name, leaf) in [("left", Leaf::Text), ("right", Leaf::Json)] {
                fields.push(Field {
                    replace,
                    ..Field::new(name, Kind::Leaf(leaf), Presence::Variant)
                });
            }
        }
        fields
    }

    fn field(&mut self, name: &str, around: Surroundings) -> Field {
        let holds_objects = around.depth < MAX_DEPTH && self.chance([60, 30, 15][around.depth]);
        let mut field = if holds_objects {
            self.nested_field(name, around)
        } else {
            self.plain_field(name, around)
        };
        let can_replace = !matches!(field.presence, Presence::WriteOnly | Presence::Computed);
        field.replace = can_replace && self.chance(12);
        field.stable = field.presence.is_computed() && self.chance(50);
        field.sensitive = !field.block && self.chance(5);
        field
    }

    fn plain_field(&mut self, name: &str, around: Surroundings) -> Field {
        let presence = self.presence(around);
        let leaf = Kind::Leaf(match self.leaf() {
            // The API's choice of a bool must equal a configured one, which can make two elements of a set the
            // same: a limit that the manual states.
            Leaf::Bool if around.in_set && presence == Presence::OptionalComputed => Leaf::Text,
            leaf => leaf,
        });
        let kind = match self.rng.u8(..20) {
            _ if presence == Presence::Default => leaf,
            0 if !around.in_collection => Kind::Leaf(Leaf::Dynamic),
            1 => Kind::Many(
                self.collection(),
                Box::new(Kind::Many(Collection::List, Box::new(leaf))),
            ),
            2..7 => Kind::Many(self.collection(), Box::new(leaf)),
            _ => leaf,
        };
        Field::new(name, kind, presence)
    }

    fn nested_field(&mut self, name: &str, around: Surroundings) -> Field {
        let block = around.in_block_of_map_block || (!around.in_attribute && self.chance(50));
        let presence = match self.presence(around) {
            Presence::Required => Presence::Required,
            computed if computed.is_computed() && !block => computed,
            _ => Presence::Optional,
        };
        let collection = self.chance(80).then(|| self.collection());
        let inside = Surroundings {
            depth: around.depth + 1,
            in_attribute: !block,
            in_map_block: around.in_map_block || (block && collection == Some(Collection::Map)),
            in_block_of_map_block: around.in_map_block && block,
            in_collection: around.in_collection || collection.is_some(),
            in_set: around.in_set || collection == Some(Collection::Set),
            in_computed: around.in_computed || presence.is_computed(),
            is_plain: around.is_plain
                || presence == Presence::Computed
                || (self.protocol == 5 && !block),
        };
        let mut fields = self.fields(inside);
        if matches!(collection, Some(Collection::List | Collection::Set)) && self.chance(55) {
            let leaf = if self.chance(50) {
                Leaf::Text
            } else {
                Leaf::Caseless
            };
            fields.push(Field::new("name", Kind::Leaf(leaf), Presence::Key));
        }
        let kind = match collection {
            Some(collection) => Kind::Many(collection, Box::new(Kind::Object(fields))),
            None => Kind::Object(fields),
        };
        Field {
            block,
            ..Field::new(name, kind, presence)
        }
    }

    fn presence(&mut self, around: Surroundings) -> Presence {
        match self.rng.u8(..if around.is_plain { 10 } else { 20 }) {
            0..3 => Presence::Required,
            3 => Presence::RequiredOption,
            10..13 => Presence::Default,
            13..17 => Presence::OptionalComputed,
            17..19 => Presence::Computed,
            19 if !around.in_set && !around.in_computed => Presence::WriteOnly,
            _ => Presence::Optional,
        }
    }

    fn leaf(&mut self) -> Leaf {
        use Leaf::{Address, Bool, Caseless, Float, Json, Text};
        self.rng
            .choice([
                Text, Text, Bool, Float, Caseless, Caseless, Json, Json, Address,
            ])
            .unwrap()
    }

    fn collection(&mut self) -> Collection {
        use Collection::{List, Map, Set};
        self.rng.choice([List, List, Set, Set, Map]).unwrap()
    }
}
