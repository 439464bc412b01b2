//! Translates a type's JSON Schema into a shape.

use super::values::from_json;
use crate::field::FieldType;
use crate::schema::{Kind, ObjectSchema, Shape, Validator};
use crate::value::{Dynamic, Value};
use serde_json::Value as Json;
use std::sync::Arc;

pub(super) fn translate(root: &Json) -> Shape {
    let name = root["title"].as_str().unwrap_or("the type");
    let within = vec![name];
    Translator { root, within }.shape(root)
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
        let types = match &schema["type"] {
            only @ Json::String(_) => std::slice::from_ref(only),
            several => array(several),
        };
        let names = types.iter().filter_map(Json::as_str);
        let besides_null: Vec<_> = names.filter(|name| *name != "null").collect();
        let mut shape = match besides_null[..] {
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
                let description = schema["description"].as_str().unwrap_or_default();
                object.doc(description.to_owned());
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
            let is_required = array(&schema["required"]).iter().any(|it| it == name);
            shape.nullable |= default.is_none() && !is_required;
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
        let mut shape = match variants[..] {
            [] => Shape::dynamic(),
            [only] => self.shape(only),
            _ if variants.iter().copied().all(is_unit_variant) => {
                String::shape().one_of(variants.into_iter().flat_map(choices))
            }
            _ if variants.iter().copied().all(is_variant_with_data) => self.choice(&variants),
            _ => self.refuse(
                "is an enum that is untagged, internally tagged, or only partly made of unit \
                 variants",
            ),
        };
        shape.nullable |= !nulls.is_empty();
        shape
    }

    /// An object with one attribute for each variant.
    fn choice(&mut self, variants: &[&'a Json]) -> Shape {
        let mut object = ObjectSchema::new(self.name().to_owned());
        for variant in variants {
            self.add_properties(&mut object, variant);
            let description = variant["description"].as_str();
            if let Some((added, text)) = object.attributes.last_mut().zip(description) {
                added.doc(text.to_owned());
            }
        }
        object.choice();
        Shape::object(object)
    }
}

fn is_unit_variant(variant: &Json) -> bool {
    variant["type"] == "string" && !choices(variant).is_empty()
}

/// Serde writes one as an object with a single key. A constant there is an internal tag instead.
fn is_variant_with_data(variant: &Json) -> bool {
    let Some(fields) = variant["properties"].as_object() else {
        return false;
    };
    fields.len() == 1 && fields.values().all(|field| field["const"].is_null())
}

fn choices(schema: &Json) -> Vec<Value> {
    let all = array(&schema["enum"]).iter().chain([&schema["const"]]);
    all.filter_map(|choice| Some(Dynamic::from_json(choice).ok()?.value))
        .filter(|choice| !choice.is_null())
        .collect()
}

fn constrain(shape: &mut Shape, schema: &Json) {
    let number = |key: &str| schema[key].as_number()?.to_string().parse().ok();
    let count = |key: &str| schema[key].as_u64().map(|count| count as usize);
    let validators = &mut shape.validators;
    validators.extend(number("minimum").map(Validator::Min));
    validators.extend(number("maximum").map(Validator::Max));
    if !matches!(shape.kind, Kind::Tuple(_)) {
        let min = count("minLength").or(count("minItems"));
        let max = count("maxLength").or(count("maxItems"));
        validators.extend(min.map(Validator::MinLength));
        validators.extend(max.map(Validator::MaxLength));
    }
    if let Some(pattern) = schema["pattern"].as_str() {
        validators.push(Validator::Pattern(
            pattern.to_owned().into(),
            Arc::default(),
        ));
    }
    let choices = choices(schema);
    if !choices.is_empty() {
        validators.push(Validator::OneOf(choices));
    }
}

fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        if starts_later_word(&letters, index) {
            snake.push('_');
        }
        if letter.is_alphanumeric() {
            snake.push(letter.to_ascii_lowercase());
        } else {
            snake.push('_');
        }
    }
    snake
}

/// True of the `P` in both `httpProxy` and `HTTPProxy`.
fn starts_later_word(letters: &[char], index: usize) -> bool {
    let Some(previous) = letters[..index].last() else {
        return false;
    };
    let precedes_lowercase = letters.get(index + 1).is_some_and(|it| it.is_lowercase());
    letters[index].is_uppercase()
        && previous.is_alphanumeric()
        && (!previous.is_uppercase() || precedes_lowercase)
}
