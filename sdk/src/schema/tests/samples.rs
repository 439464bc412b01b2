//! Shapes, and random values of them drawn from so few that many are alike.

use crate::schema::{Kind, Likeness, ObjectSchema, Shape};
use crate::value::Value;
use fastrand::Rng;

pub(super) const LIKENESSES: [Likeness; 3] =
    [Likeness::Strict, Likeness::Lenient, Likeness::Arguments];

/// A string whose type has an equality of its own.
pub(super) fn caseless() -> Shape {
    Shape::string().compared_by(|a, b| {
        a.as_str().map(str::to_ascii_lowercase) == b.as_str().map(str::to_ascii_lowercase)
    })
}

/// A required `name`, and two arguments that may be left to the provider.
pub(super) fn rule(name: Shape) -> Shape {
    let mut rule = ObjectSchema::new("Rule");
    rule.attribute("name", name);
    rule.attribute("port", Shape::bool().computed()).optional();
    rule.attribute("zone", Shape::bool().computed()).optional();
    Shape::object(rule)
}

/// Told apart by its `name`.
pub(super) fn keyed(name: Shape) -> Shape {
    let mut keyed = ObjectSchema::new("Keyed");
    keyed.attribute("name", name).key();
    keyed.attribute("size", Shape::bool());
    keyed.attribute("id", Shape::bool().computed());
    Shape::object(keyed)
}

pub(super) fn object<const N: usize>(attributes: [(&str, Value); N]) -> Value {
    let entries = attributes.map(|(name, value)| (name.to_owned(), value));
    Value::Map(entries.into())
}

pub(super) struct Sampler {
    rng: Rng,
    /// How often a computed value is left to the provider.
    pub(super) unset_percent: u8,
}

impl Sampler {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            unset_percent: 0,
        }
    }

    pub(super) fn values(&mut self, shape: &Shape, most: usize) -> Vec<Value> {
        let count = self.rng.usize(..=most);
        (0..count).map(|_| self.value(shape)).collect()
    }

    pub(super) fn value(&mut self, shape: &Shape) -> Value {
        if shape.computed && self.rng.u8(..100) < self.unset_percent {
            return Value::UNKNOWN;
        }
        if shape.nullable && self.rng.bool() {
            return Value::Null;
        }
        match &shape.kind {
            Kind::Bool => self.rng.bool().into(),
            Kind::String => self.text().into(),
            Kind::List(element) => Value::List(self.values(element, 2)),
            Kind::Set(element) => Value::Set(self.values(element, 2)),
            Kind::Map(element) => {
                let values = self.values(element, 2);
                Value::Map(
                    ["k", "l"]
                        .map(String::from)
                        .into_iter()
                        .zip(values)
                        .collect(),
                )
            }
            Kind::Object(object) => {
                let attributes = object.attributes.iter();
                let entries = attributes.map(|it| (it.name.to_string(), self.value(&it.shape)));
                Value::Map(entries.collect())
            }
            Kind::Number | Kind::Dynamic | Kind::Tuple(_) => panic!("no samples of this kind"),
        }
    }

    /// The same elements in a random order, with computed attributes left to the provider at random.
    pub(super) fn plan_of(&mut self, element: &Shape, state: &[Value]) -> Vec<Value> {
        let mut planned = state.to_vec();
        self.rng.shuffle(&mut planned);
        for object in &mut planned {
            for attribute in element.attributes() {
                if attribute.shape.computed && self.rng.bool() {
                    object.put(&attribute.name, Value::UNKNOWN);
                }
            }
        }
        planned
    }

    /// Two cases of one letter, and two spellings of another.
    fn text(&mut self) -> &'static str {
        self.rng.choice(["a", "A", "\u{e9}", "e\u{301}"]).unwrap()
    }
}
