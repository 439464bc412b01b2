use super::document::{Content, Document};
use super::{Map, Type, Value, ValueError, json, msgpack};

/// A value of any Terraform type, together with that type.
///
/// HCL literals arrive as tuples and objects. An argument must go back with the type it came with,
/// which it does if you leave it alone.
///
/// ```
/// use tfsdk::Dynamic;
///
/// let tags = Dynamic::from_json(&serde_json::json!({"team": ["a", 1]}))?;
/// assert_eq!(tags.ty().to_string(), "object({team = tuple([string, number])})");
/// assert_eq!(tags.to_json()?["team"][1], 1);
/// # Ok::<(), tfsdk::value::ValueError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dynamic {
    pub(crate) ty: Type,
    pub(crate) value: Value,
}

impl Dynamic {
    /// Pairs a value with its type, or says where the two disagree.
    pub fn new(ty: Type, value: Value) -> Result<Self, ValueError> {
        msgpack::encode(&value, &ty)?;
        Ok(Self::from_declared(&ty, value))
    }

    /// Converts JSON as `jsondecode` does: arrays become tuples, and maps become objects.
    pub fn from_json(json: &serde_json::Value) -> Result<Self, ValueError> {
        use serde_json::Value as Json;
        let (ty, value) = match json {
            Json::Null => (Type::Dynamic, Value::Null),
            Json::Bool(flag) => (Type::Bool, Value::Bool(*flag)),
            Json::Number(number) => (Type::Number, Value::Number(number.to_string().parse()?)),
            Json::String(text) => (Type::String, Value::String(text.clone())),
            Json::Array(items) => {
                return items
                    .iter()
                    .map(Self::from_json)
                    .collect::<Result<_, _>>()
                    .map(Self::tuple);
            }
            Json::Object(entries) => {
                let entries = entries
                    .iter()
                    .map(|(name, item)| Ok((name.clone(), Self::from_json(item)?)));
                return entries.collect::<Result<_, _>>().map(Self::object);
            }
        };
        Ok(Self { ty, value })
    }

    /// Converts to JSON as `jsonencode` does. Numbers are rounded to what `serde_json` can hold.
    pub fn to_json(&self) -> Result<serde_json::Value, ValueError> {
        serde_json::from_str(&json::plain(&self.value)?)
            .map_err(|error| ValueError::from_serde(&error))
    }

    /// Like [`from_json`](Self::from_json), from text, so that numbers keep all their digits.
    pub fn parse(json: &str) -> Result<Self, ValueError> {
        let document = Document::parse(json.as_bytes());
        Self::from_document(document.ok_or_else(|| ValueError::new("expected JSON"))?)
    }

    fn from_document(document: Document<'_>) -> Result<Self, ValueError> {
        match document.content {
            Content::Number(number) => Ok(Self {
                ty: Type::Number,
                value: Value::Number(number),
            }),
            Content::Array(items) => items
                .into_iter()
                .map(Self::from_document)
                .collect::<Result<_, _>>()
                .map(Self::tuple),
            Content::Object(entries) => {
                let entries = entries
                    .into_iter()
                    .map(|(name, it)| Ok((name, Self::from_document(it)?)));
                entries.collect::<Result<_, _>>().map(Self::object)
            }
            Content::String(_) | Content::Other => Self::from_json(
                &serde_json::from_str(document.text)
                    .map_err(|error| ValueError::from_serde(&error))?,
            ),
        }
    }

    /// Like [`to_json`](Self::to_json), as text, so that numbers keep all their digits.
    pub fn to_text(&self) -> Result<String, ValueError> {
        json::plain(&self.value)
    }

    /// The type.
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// The value.
    pub fn value(&self) -> &Value {
        &self.value
    }

    pub(crate) fn tuple(items: Vec<Self>) -> Self {
        let (types, values) = items.into_iter().map(|item| (item.ty, item.value)).unzip();
        Self {
            ty: Type::Tuple(types),
            value: Value::List(values),
        }
    }

    pub(crate) fn object(entries: Vec<(String, Self)>) -> Self {
        // A `Map` is slow to take unsorted entries one at a time.
        let (types, values): (_, Vec<_>) = entries
            .into_iter()
            .map(|(name, item)| ((name.clone(), item.ty), (name, item.value)))
            .unzip();
        Self {
            ty: Type::Object(types),
            value: Value::Map(values.into_iter().collect()),
        }
    }

    /// Moves the types of all dynamic values inside `value` out into one concrete type.
    pub(crate) fn from_declared(declared: &Type, value: Value) -> Self {
        let mut ty = declared.clone();
        let value = match (&mut ty, value) {
            (Type::Dynamic, Value::Dynamic(dynamic)) => return *dynamic,
            (_, value) if !declared.has_dynamic() => value,
            (Type::Tuple(types), Value::List(items)) => {
                return Self::tuple(
                    types
                        .iter()
                        .zip(items)
                        .map(|(ty, item)| Self::from_declared(ty, item))
                        .collect(),
                );
            }
            (Type::Object(types), Value::Map(mut entries)) => {
                let mut take = |name: &str, ty| {
                    let value = entries.get_mut(name).map(std::mem::take);
                    Self::from_declared(ty, value.unwrap_or_default())
                };
                return Self::object(
                    types
                        .iter()
                        .map(|(name, ty)| (name.clone(), take(name, ty)))
                        .collect(),
                );
            }
            (Type::List(element) | Type::Set(element) | Type::Map(element), mut value) => {
                let declared = element.clone();
                for child in value.children_mut() {
                    let concrete = Self::from_declared(&declared, std::mem::take(child));
                    if concrete.ty != *declared {
                        **element = concrete.ty;
                    }
                    *child = concrete.value;
                }
                value
            }
            (_, value) => value,
        };
        Self { ty, value }
    }

    /// The reverse of [`Self::from_declared`]: gives each dynamic place its own type again.
    pub(crate) fn into_declared(self, declared: &Type) -> Value {
        let element_type = |index: usize, name: &str| match &self.ty {
            Type::List(element) | Type::Set(element) | Type::Map(element) => (**element).clone(),
            Type::Tuple(types) => types.get(index).cloned().unwrap_or(Type::Dynamic),
            Type::Object(types) => types.get(name).cloned().unwrap_or(Type::Dynamic),
            _ => Type::Dynamic,
        };
        let declared_type = |index: usize, name: &str| match declared {
            Type::List(element) | Type::Set(element) | Type::Map(element) => Some(&**element),
            Type::Tuple(types) => types.get(index),
            Type::Object(types) => types.get(name),
            _ => None,
        };
        let convert = |index, name: &str, value| match declared_type(index, name) {
            Some(declared) => Self {
                ty: element_type(index, name),
                value,
            }
            .into_declared(declared),
            None => value,
        };
        match self.value {
            value if *declared == Type::Dynamic => Self { ty: self.ty, value }.into(),
            Value::List(items) => Value::List(
                items
                    .into_iter()
                    .enumerate()
                    .map(|(index, item)| convert(index, "", item))
                    .collect(),
            ),
            Value::Map(entries) => {
                let entries = entries
                    .into_iter()
                    .map(|(name, item)| (convert(0, &name, item), name));
                Value::Map(entries.map(|(item, name)| (name, item)).collect::<Map>())
            }
            value => value,
        }
    }
}

/// A null of no particular type.
impl Default for Dynamic {
    fn default() -> Self {
        Self {
            ty: Type::Dynamic,
            value: Value::Null,
        }
    }
}
