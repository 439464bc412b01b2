//! Attributes for other crates' serde types, derived from their JSON Schema.

use super::strings::transparent;
use super::{FieldType, decode_alike, decodes};
use crate::schema::{Kind, ObjectSchema, Shape, Validator};
use crate::sync::lock;
use crate::value::{Dynamic, Path, Value, ValueError, json};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value as Json;
use std::any::TypeId;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};

/// A type with `JsonSchema`, `Serialize` and `Deserialize`, as a nested attribute.
///
/// `#[tf(serde)]` does the same for a whole field; use this inside a wrapper or collection, as in
/// `Computed<Serde<Status>>`. Renames, defaults, descriptions, enums and constraints carry over, and
/// names become `snake_case`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Serde<T>(pub T);

transparent!(Serde);

fn cached_shape(id: TypeId, generate: fn() -> schemars::Schema) -> Arc<Shape> {
    static SHAPES: Mutex<BTreeMap<TypeId, Arc<Shape>>> = Mutex::new(BTreeMap::new());
    let mut shapes = lock(&SHAPES);
    let translate = || {
        let root = generate().to_value();
        let name = root["title"].as_str().unwrap_or("the type");
        Arc::new(
            Translator {
                root: &root,
                within: vec![name],
            }
            .shape(&root),
        )
    };
    shapes.entry(id).or_insert_with(translate).clone()
}

impl<T: JsonSchema + 'static> Serde<T> {
    fn translated() -> Arc<Shape> {
        cached_shape(TypeId::of::<T>(), || {
            schemars::SchemaGenerator::default().into_root_schema_for::<T>()
        })
    }
}

impl<T: JsonSchema + Serialize + DeserializeOwned + 'static> Serde<T> {
    pub(crate) fn encode(inner: &T) -> Result<Value, ValueError> {
        from_json(
            &Self::translated(),
            &serde_json::to_value(inner).map_err(|error| ValueError::from_serde(&error))?,
        )
    }
}

impl<T: JsonSchema + Serialize + DeserializeOwned + 'static> FieldType for Serde<T> {
    type Inner = Self;

    fn shape() -> Shape {
        Shape::clone(&Self::translated())
            .checked_by(decodes::<Self>)
            .compared_by(decode_alike::<Self>)
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        let json = json::plain(&with_serde_names(&Self::translated(), value))?;
        serde_json::from_str(&json)
            .map(Self)
            .map_err(|error| ValueError::from_serde(&error))
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        Self::encode(&self.0)
    }
}

/// Nulls are left out, so that serde's own defaults apply.
fn with_serde_names(shape: &Shape, mut value: Value) -> Value {
    if let (Some(object), Value::Map(entries)) = (shape.as_object(), &mut value) {
        let set = object.attributes.iter().filter_map(|attribute| {
            let child = entries
                .remove(&*attribute.name)
                .filter(|child| !child.is_null())?;
            Some((
                attribute.name_in_rust().to_owned(),
                with_serde_names(&attribute.shape, child),
            ))
        });
        return Value::Map(set.collect());
    }
    shape.visit_children(&mut value, |child| {
        *child.value = with_serde_names(child.shape, std::mem::take(child.value));
    });
    value
}

fn from_json(shape: &Shape, json: &Json) -> Result<Value, ValueError> {
    Ok(match (&shape.kind, json) {
        (Kind::Dynamic, _) => Dynamic::from_json(json)?.into(),
        (Kind::Object(object), Json::Object(_)) => {
            let entries = object.attributes.iter().map(|a| {
                let child = from_json(&a.shape, &json[a.name_in_rust()])
                    .map_err(|error| error.in_attribute(&a.name))?;
                Ok((
                    a.name.to_string(),
                    if child.is_null() {
                        a.default.clone().unwrap_or(child)
                    } else {
                        child
                    },
                ))
            });
            Value::Map(entries.collect::<Result<_, ValueError>>()?)
        }
        (Kind::Map(element), Json::Object(entries)) => {
            let entries = entries.iter().map(|(key, item)| {
                Ok((
                    key.clone(),
                    from_json(element, item)
                        .map_err(|error| error.under(&Path::root().key(key)))?,
                ))
            });
            Value::Map(entries.collect::<Result<_, ValueError>>()?)
        }
        (kind @ (Kind::List(_) | Kind::Set(_) | Kind::Tuple(_)), Json::Array(items)) => {
            let items = shape
                .elements()
                .iter()
                .cycle()
                .zip(items)
                .map(|(element, item)| from_json(element, item));
            let items = items.collect::<Result<_, _>>()?;
            if matches!(kind, Kind::Set(_)) {
                Value::Set(items)
            } else {
                Value::List(items)
            }
        }
        _ => json::decode(json.to_string().as_bytes(), &shape.ty())?,
    })
}

fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let starts_word = letter.is_uppercase()
            && index > 0
            && letters[index - 1].is_alphanumeric()
            && (!letters[index - 1].is_uppercase()
                || letters
                    .get(index + 1)
                    .is_some_and(|next| next.is_lowercase()));
        snake.extend(starts_word.then_some('_'));
        snake.push(if letter.is_alphanumeric() {
            letter.to_ascii_lowercase()
        } else {
            '_'
        });
    }
    snake
}

fn array(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

struct Translator<'a> {
    root: &'a Json,
    /// The named types being translated, outermost first.
    within: Vec<&'a str>,
}

impl<'a> Translator<'a> {
    fn name(&self) -> &'a str {
        self.within.last().copied().unwrap_or_default()
    }

    fn refuse(&self, reason: &str) -> Shape {
        Shape::string().flawed(format!(
            "`{}` {reason}, which Terraform cannot express; use `Json`",
            self.name()
        ))
    }

    fn shape(&mut self, schema: &'a Json) -> Shape {
        let types = if schema["type"].is_string() {
            std::slice::from_ref(&schema["type"])
        } else {
            array(&schema["type"])
        };
        let mut shape = match types
            .iter()
            .filter_map(Json::as_str)
            .filter(|ty| *ty != "null")
            .collect::<Vec<_>>()[..]
        {
            _ if schema["$ref"].is_string() => self.reference(schema),
            ["object"] => self.object(schema),
            ["array"] => self.sequence(schema),
            ["string"] => String::shape(),
            ["boolean"] => Shape::bool(),
            ["integer"] => i128::shape(),
            ["number"] if schema["format"] == "float" => f32::shape(),
            ["number"] => f64::shape(),
            [] if types.is_empty() => self.alternatives(schema),
            _ => self.refuse("is not of one type"),
        };
        shape.nullable |= types.iter().any(|ty| ty == "null");
        constrain(&mut shape, schema);
        shape
    }

    fn target(&self, schema: &'a Json) -> &'a Json {
        let pointer = schema["$ref"]
            .as_str()
            .map(|pointer| pointer.trim_start_matches('#'));
        pointer
            .and_then(|pointer| self.root.pointer(pointer))
            .unwrap_or(&Json::Null)
    }

    fn reference(&mut self, schema: &'a Json) -> Shape {
        let pointer = schema["$ref"].as_str().unwrap_or_default();
        let name = pointer
            .rsplit_once('/')
            .map_or(self.within[0], |(_, name)| name);
        let is_recursive = self.within.contains(&name);
        self.within.push(name);
        let shape = if is_recursive {
            self.refuse("contains itself")
        } else {
            self.shape(self.target(schema))
        };
        self.within.pop();
        shape
    }

    fn sequence(&mut self, schema: &'a Json) -> Shape {
        match array(&schema["prefixItems"]) {
            [] if schema["uniqueItems"] == true => Shape::set(self.shape(&schema["items"])),
            [] => Shape::list(self.shape(&schema["items"])),
            elements => Shape::tuple(elements.iter().map(|element| self.shape(element)).collect()),
        }
    }

    fn object(&mut self, schema: &'a Json) -> Shape {
        let others = &schema["additionalProperties"];
        let is_open = others.is_object() || *others == true;
        if ["oneOf", "anyOf", "allOf", "patternProperties"]
            .iter()
            .any(|key| !schema[key].is_null())
        {
            return self.refuse("has a flattened enum, or keys that are not strings");
        }
        match (schema["properties"].is_object(), is_open) {
            (true, true) => self.refuse("has both fields and arbitrary keys"),
            (false, true) => Shape::map(self.shape(others)),
            _ => {
                let mut object = ObjectSchema::new(self.name().to_owned());
                self.add_properties(&mut object, schema);
                object.doc(
                    schema["description"]
                        .as_str()
                        .unwrap_or_default()
                        .to_owned(),
                );
                Shape::object(object)
            }
        }
    }

    fn add_properties(&mut self, object: &mut ObjectSchema, schema: &'a Json) {
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let mut shape = self.shape(property);
            let default = from_json(&shape, &property["default"])
                .ok()
                .filter(|default| !default.is_null());
            shape.nullable |= default.is_none()
                && !array(&schema["required"])
                    .iter()
                    .any(|required| required == name);
            let description = property["description"]
                .as_str()
                .or(self.target(property)["description"].as_str());
            let attribute = object.attribute(snake_case(name), shape);
            attribute
                .rust_name(name.clone())
                .doc(description.unwrap_or_default().to_owned());
            attribute.default = default;
            attribute.deprecation = (property["deprecated"] == true).then(Default::default);
        }
    }

    /// An `Option`, an enum, or (with no alternatives at all) any JSON.
    fn alternatives(&mut self, schema: &'a Json) -> Shape {
        let all = ["oneOf", "anyOf", "allOf"]
            .iter()
            .flat_map(|key| array(&schema[key]));
        let (nulls, variants): (Vec<_>, Vec<_>) =
            all.partition(|variant| variant["type"] == "null");
        let is_named =
            |variant: &&Json| variant["type"] == "string" && !choices(variant).is_empty();
        let is_wrapper = |variant: &&Json| {
            variant["properties"].as_object().is_some_and(|fields| {
                fields.len() == 1 && fields.values().all(|field| field["const"].is_null())
            })
        };
        let mut shape = match variants[..] {
            [] => Shape::dynamic(),
            [only] => self.shape(only),
            _ if variants.iter().all(is_named) => String::shape().one_of(variants.iter().flat_map(|v| choices(v))),
            _ if variants.iter().all(is_wrapper) => {
                let mut object = ObjectSchema::new(self.name().to_owned());
                for variant in variants {
                    self.add_properties(&mut object, variant);
                    if let Some((added, text)) = object.attributes.last_mut().zip(variant["description"].as_str()) {
                        added.doc(text.to_owned());
                    }
                }
                object.choice();
                Shape::object(object)
            }
            _ => self.refuse("is an enum that is untagged, internally tagged, or only partly made of unit variants"),
        };
        shape.nullable |= !nulls.is_empty();
        shape
    }
}

fn choices(schema: &Json) -> Vec<Value> {
    let all = array(&schema["enum"]).iter().chain([&schema["const"]]);
    all.filter_map(|choice| Some(Dynamic::from_json(choice).ok()?.value))
        .filter(|choice| !choice.is_null())
        .collect()
}

fn constrain(shape: &mut Shape, schema: &Json) {
    let number = |key: &str| {
        schema[key]
            .as_number()
            .and_then(|number| number.to_string().parse().ok())
    };
    let count = |keys: [&str; 2]| {
        keys.iter()
            .find_map(|key| schema[key].as_u64())
            .map(|count| count as usize)
    };
    let has_length = !matches!(shape.kind, Kind::Tuple(_));
    let validators = [
        number("minimum").map(Validator::Min),
        number("maximum").map(Validator::Max),
        count(["minLength", "minItems"])
            .filter(|_| has_length)
            .map(Validator::MinLength),
        count(["maxLength", "maxItems"])
            .filter(|_| has_length)
            .map(Validator::MaxLength),
        schema["pattern"]
            .as_str()
            .map(|pattern| Validator::Pattern(pattern.to_owned().into(), Arc::default())),
        Some(choices(schema))
            .filter(|choices| !choices.is_empty())
            .map(Validator::OneOf),
    ];
    shape.validators.extend(validators.into_iter().flatten());
}
