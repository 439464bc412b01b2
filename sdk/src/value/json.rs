//! The JSON form in which Terraform stores state.

use super::limits::Budget;
use super::msgpack::{entry_step, entry_type, wrong_length};
use super::{Dynamic, Map, Path, Step, Type, Value, ValueError};
use serde_core::Deserialize;
use serde_core::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt::{self, Write};

/// Decodes a value of type `ty`. Attributes that `ty` lacks are dropped, and missing ones are null.
pub fn decode(json: &[u8], ty: &Type) -> Result<Value, ValueError> {
    let mut progress = Progress {
        budget: Budget::for_input(json),
        failure: Failure::default(),
        path: Path::root(),
    };
    progress
        .read(json, ty)
        .map_err(|error| error.under(&progress.path))
}

/// Encodes a value as state holds it. Fails on unknowns and infinities, which JSON cannot hold.
pub fn encode(value: &Value) -> Result<String, ValueError> {
    let mut out = String::new();
    write_value(&mut out, value, true).map(|()| out)
}

/// Encodes a value with no type descriptions, as `jsonencode` does.
pub(crate) fn plain(value: &Value) -> Result<String, ValueError> {
    let mut out = String::new();
    write_value(&mut out, value, false).map(|()| out)
}

fn write_value(out: &mut String, value: &Value, typed: bool) -> Result<(), ValueError> {
    fn push(out: &mut String, item: impl fmt::Display) {
        write!(out, "{item}").expect("writing to a string cannot fail");
    }
    let quoted = |text: &str| serde_json::Value::from(text);
    match value {
        Value::Null => out.push_str("null"),
        Value::Bool(flag) => push(out, flag),
        Value::Number(number) if number.is_finite() => push(out, number),
        Value::Number(_) => return Err(ValueError::new("JSON cannot hold an infinity")),
        Value::String(text) => push(out, quoted(text)),
        Value::Unknown(_) | Value::Bytes(_) => {
            return Err(ValueError::new(format!(
                "JSON cannot hold {}",
                value.kind_name()
            )));
        }
        Value::List(items) | Value::Set(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { "," });
                write_value(out, item, typed)
                    .map_err(|error| error.under(&Path::root().element(value, index)))?;
            }
            out.push(']');
        }
        Value::Map(entries) => {
            out.push('{');
            for (index, (key, item)) in entries.iter().enumerate() {
                push(
                    out,
                    format_args!("{}{}:", if index == 0 { "" } else { "," }, quoted(key)),
                );
                write_value(out, item, typed).map_err(|error| error.in_attribute(key))?;
            }
            out.push('}');
        }
        Value::Dynamic(dynamic) if typed => {
            out.push_str("{\"value\":");
            write_value(out, &dynamic.value, typed)?;
            push(
                out,
                format_args!(",\"type\":{}}}", dynamic.ty.to_json_text()),
            );
        }
        Value::Dynamic(dynamic) => write_value(out, &dynamic.value, typed)?,
    }
    Ok(())
}

/// Carries our own error past serde, whose messages quote the input.
#[derive(Default)]
pub(super) struct Failure(Option<ValueError>);

impl Failure {
    pub(super) fn check<T, E: de::Error>(&mut self, result: Result<T, ValueError>) -> Result<T, E> {
        result.map_err(|error| {
            self.0 = Some(error);
            E::custom("see the recorded failure")
        })
    }

    pub(super) fn or(&mut self, otherwise: impl FnOnce() -> ValueError) -> ValueError {
        self.0.take().unwrap_or_else(otherwise)
    }
}

/// Reads one whole document. The seed must bound its own depth.
pub(super) fn read_all<'de, S: DeserializeSeed<'de>>(
    json: &'de [u8],
    seed: S,
) -> serde_json::Result<S::Value> {
    let mut input = serde_json::Deserializer::from_slice(json);
    input.disable_recursion_limit();
    let value = seed.deserialize(&mut input)?;
    input.end().map(|()| value)
}

struct Progress {
    budget: Budget,
    failure: Failure,
    /// Left pointing at the fault when decoding fails.
    path: Path,
}

impl Progress {
    fn read(&mut self, json: &[u8], ty: &Type) -> Result<Value, ValueError> {
        read_all(json, Reader { ty, progress: self })
            .map_err(|error| self.failure.or(|| ValueError::from_serde(&error)))
    }

    fn dynamic(
        &mut self,
        description: Option<&RawValue>,
        value: Option<&RawValue>,
    ) -> Result<Value, ValueError> {
        let (description, value) = description
            .zip(value)
            .ok_or_else(|| ValueError::new("expected both `type` and `value`"))?;
        let ty = Type::from_json_within(description.get().as_bytes(), &mut self.budget)?;
        let value = self.read(value.get().as_bytes(), &ty)?;
        Ok(Dynamic { ty, value }.into())
    }
}

/// Converts between primitives as Terraform does, so that retyping one needs no state upgrade.
fn primitive(json: &str, ty: &Type) -> Result<Value, ValueError> {
    let text = match json.as_bytes().first() {
        Some(b'n') => return Ok(Value::Null),
        Some(b'"') => serde_json::from_str(json).map_err(|error| ValueError::from_serde(&error))?,
        Some(b'[' | b'{') => {
            return Err(ValueError::new(format!(
                "expected {}, found a collection",
                ty.kind_name()
            )));
        }
        _ => json.to_owned(),
    };
    match ty {
        Type::Number => text.parse().map(Value::Number),
        Type::Bool => text
            .parse()
            .map(Value::Bool)
            .map_err(|_| ValueError::new("expected a bool")),
        _ => Ok(Value::String(text)),
    }
}

struct Reader<'a> {
    ty: &'a Type,
    progress: &'a mut Progress,
}

impl Reader<'_> {
    fn child<T, E>(
        &mut self,
        step: Step,
        ty: &Type,
        read: impl FnOnce(Reader<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        self.progress.path.0.push(step);
        let child = read(Reader {
            ty,
            progress: self.progress,
        })?;
        self.progress.path.0.pop();
        Ok(child)
    }

    fn fail<T, E: de::Error>(&mut self, error: ValueError) -> Result<T, E> {
        self.progress.failure.check(Err(error))
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        let Self { ty, progress } = self;
        if let Type::Bool | Type::Number | Type::String = ty {
            // Raw text, because serde would round numbers to 64 bits.
            return progress
                .failure
                .check(primitive(<&RawValue>::deserialize(input)?.get(), ty));
        }
        progress.failure.check(progress.budget.enter())?;
        let value = input.deserialize_any(Reader { ty, progress })?;
        progress.budget.leave();
        Ok(value)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.ty.kind_name())
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut input: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        loop {
            let (step, ty) = match self.ty {
                Type::List(element) => (Step::Index(items.len()), &**element),
                Type::Set(element) => (Step::Member, &**element),
                Type::Tuple(types) if items.len() < types.len() => {
                    (Step::Index(items.len()), &types[items.len()])
                }
                Type::Tuple(types) if input.next_element::<IgnoredAny>()?.is_some() => {
                    return self.fail(ValueError::new(format!(
                        "expected only {} elements",
                        types.len()
                    )));
                }
                Type::Tuple(_) => break,
                _ => return Err(de::Error::invalid_type(de::Unexpected::Seq, &self)),
            };
            match self.child(step, ty, |reader| input.next_element_seed(reader))? {
                Some(item) => items.push(item),
                None => break,
            }
        }
        match self.ty {
            Type::Tuple(types) if types.len() != items.len() => {
                self.fail(wrong_length(types.len(), items.len()))
            }
            Type::Set(_) => Ok(Value::Set(items)),
            _ => Ok(Value::List(items)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut input: A) -> Result<Value, A::Error> {
        let attributes = match self.ty {
            Type::Object(types) => Some(types),
            Type::Map(_) => None,
            Type::Dynamic => {
                let (mut description, mut value) = (None, None);
                while let Some((key, raw)) = input.next_entry::<String, &RawValue>()? {
                    match &*key {
                        "type" => description = Some(raw),
                        "value" => value = Some(raw),
                        _ => return self.fail(ValueError::new("expected only `type` and `value`")),
                    }
                }
                let value = self.progress.dynamic(description, value);
                return self.progress.failure.check(value);
            }
            _ => return Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        };
        let mut entries = Vec::new();
        while let Some(key) = input.next_key::<String>()? {
            if let Ok(ty) = entry_type(self.ty, &key) {
                let value = self.child(entry_step(self.ty, &key), ty, |reader| {
                    input.next_value_seed(reader)
                })?;
                entries.push((key, value));
            } else {
                input.next_value::<IgnoredAny>()?;
            }
        }
        let mut entries = Map::from_iter(entries);
        let names = attributes.into_iter().flat_map(|types| types.keys());
        let omitted = Vec::from_iter(names.filter(|name| !entries.contains_key(name)));
        for _ in &omitted {
            let within_budget = self.progress.budget.omit_attribute();
            self.progress.failure.check(within_budget)?;
        }
        entries.extend(omitted.into_iter().map(|name| (name, Value::Null)));
        Ok(Value::Map(entries))
    }
}
