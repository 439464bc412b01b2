use super::ValueError;
use super::json::{Failure, read_all};
use super::limits::Budget;
use serde_core::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_core::{Serialize, Serializer};
use serde_json::json;
use std::collections::BTreeMap;
use std::fmt;

/// A Terraform type. It displays as in HCL: `list(string)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// `bool`
    Bool,
    /// `number`
    Number,
    /// `string`
    String,
    /// `any`: each value carries its own type.
    Dynamic,
    /// `list(T)`
    List(Box<Type>),
    /// `set(T)`
    Set(Box<Type>),
    /// `map(T)`
    Map(Box<Type>),
    /// `tuple([A, B])`
    Tuple(Vec<Type>),
    /// `object({a = A})`
    Object(BTreeMap<String, Type>),
}

impl Type {
    /// Reads a type description, such as `["list","string"]`.
    pub fn from_json(json: &[u8]) -> Result<Self, ValueError> {
        Self::from_json_within(json, &mut Budget::for_input(json))
    }

    pub(super) fn from_json_within(json: &[u8], budget: &mut Budget) -> Result<Self, ValueError> {
        let mut failure = Failure::default();
        read_all(
            json,
            Parser {
                part: Part::Type,
                budget,
                failure: &mut failure,
            },
        )
        .map_err(|error| {
            failure.or(|| {
                let cause = if error.is_data() {
                    "it names no Terraform type".into()
                } else {
                    error.to_string()
                };
                ValueError::new(format!("invalid type description: {cause}"))
            })
        })
    }

    /// Writes the type description.
    pub fn to_json(&self) -> serde_json::Value {
        json!(Description(self))
    }

    /// With no tree of JSON values on the way: a large schema has megabytes of these.
    pub(crate) fn to_json_text(&self) -> String {
        serde_json::to_string(&Description(self)).expect("every key is a string")
    }

    /// How many levels of collection it has.
    pub(super) fn depth(&self) -> usize {
        let deepest = match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element.depth()),
            Self::Tuple(elements) => elements.iter().map(Self::depth).max(),
            Self::Object(attributes) => attributes.values().map(Self::depth).max(),
            Self::Bool | Self::Number | Self::String | Self::Dynamic => return 0,
        };
        1 + deepest.unwrap_or(0)
    }

    pub(crate) fn has_dynamic(&self) -> bool {
        match self {
            Self::Dynamic => true,
            Self::List(element) | Self::Set(element) | Self::Map(element) => element.has_dynamic(),
            Self::Tuple(elements) => elements.iter().any(Self::has_dynamic),
            Self::Object(attributes) => attributes.values().any(Self::has_dynamic),
            Self::Bool | Self::Number | Self::String => false,
        }
    }

    pub(crate) fn kind_name(&self) -> &'static str {
        match self {
            Self::Bool => "a bool",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Dynamic => "a value with its type",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
            Self::Map(_) => "a map",
            Self::Tuple(_) => "a tuple",
            Self::Object(_) => "an object",
        }
    }
}

/// A type as Terraform describes it in JSON.
struct Description<'a>(&'a Type);

impl Serialize for Description<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Type::Bool => "bool".serialize(out),
            Type::Number => "number".serialize(out),
            Type::String => "string".serialize(out),
            Type::Dynamic => "dynamic".serialize(out),
            Type::List(element) => ("list", Description(element)).serialize(out),
            Type::Set(element) => ("set", Description(element)).serialize(out),
            Type::Map(element) => ("map", Description(element)).serialize(out),
            Type::Tuple(elements) => {
                let elements: Vec<_> = elements.iter().map(Description).collect();
                ("tuple", elements).serialize(out)
            }
            Type::Object(attributes) => ("object", Attributes(attributes)).serialize(out),
        }
    }
}

struct Attributes<'a>(&'a BTreeMap<String, Type>);

impl Serialize for Attributes<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, ty)| (name, Description(ty))))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Number => f.write_str("number"),
            Self::String => f.write_str("string"),
            Self::Dynamic => f.write_str("any"),
            Self::List(element) => write!(f, "list({element})"),
            Self::Set(element) => write!(f, "set({element})"),
            Self::Map(element) => write!(f, "map({element})"),
            Self::Tuple(elements) => {
                write!(
                    f,
                    "tuple([{}])",
                    elements
                        .iter()
                        .map(Self::to_string)
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Self::Object(attributes) => {
                let attributes: Vec<_> = attributes
                    .iter()
                    .map(|(name, ty)| format!("{name} = {ty}"))
                    .collect();
                write!(f, "object({{{}}})", attributes.join(", "))
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Type,
    TupleElements,
    ObjectAttributes,
}

struct Parser<'a> {
    part: Part,
    budget: &'a mut Budget,
    failure: &'a mut Failure,
}

impl Parser<'_> {
    fn part(&mut self, part: Part) -> Parser<'_> {
        Parser {
            part,
            budget: self.budget,
            failure: self.failure,
        }
    }
}

fn no_type<E: de::Error>() -> E {
    E::custom("not a type")
}

impl<'de> DeserializeSeed<'de> for Parser<'_> {
    type Value = Type;

    fn deserialize<D: de::Deserializer<'de>>(self, input: D) -> Result<Type, D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Parser<'_> {
    type Value = Type;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a type description")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Type, E> {
        match (self.part, name) {
            (Part::Type, "bool") => Ok(Type::Bool),
            (Part::Type, "number") => Ok(Type::Number),
            (Part::Type, "string") => Ok(Type::String),
            (Part::Type, "dynamic") => Ok(Type::Dynamic),
            _ => Err(no_type()),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Type, A::Error> {
        match self.part {
            Part::Type => {}
            Part::ObjectAttributes => return Err(no_type()),
            Part::TupleElements => {
                let mut elements = Vec::new();
                while let Some(element) = items.next_element_seed(self.part(Part::Type))? {
                    elements.push(element);
                }
                return Ok(Type::Tuple(elements));
            }
        }
        self.failure.check(self.budget.enter())?;
        let (part, wrap): (_, fn(Type) -> Type) = match items.next_element()? {
            Some("list") => (Part::Type, |element| Type::List(Box::new(element))),
            Some("set") => (Part::Type, |element| Type::Set(Box::new(element))),
            Some("map") => (Part::Type, |element| Type::Map(Box::new(element))),
            Some("tuple") => (Part::TupleElements, |tuple| tuple),
            Some("object") => (Part::ObjectAttributes, |object| object),
            _ => return Err(no_type()),
        };
        let inner = items
            .next_element_seed(self.part(part))?
            .ok_or_else(no_type)?;
        if part == Part::ObjectAttributes {
            // The names of optional attributes, which do not change how values are encoded.
            items.next_element::<IgnoredAny>()?;
        }
        self.budget.leave();
        Ok(wrap(inner))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Type, A::Error> {
        if self.part != Part::ObjectAttributes {
            return Err(no_type());
        }
        let mut attributes = BTreeMap::new();
        while let Some(name) = entries.next_key()? {
            attributes.insert(name, entries.next_value_seed(self.part(Part::Type))?);
        }
        Ok(Type::Object(attributes))
    }
}
