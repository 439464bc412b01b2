//! The msgpack form in which values cross the wire.

use super::limits::{Budget, check_depth};
use super::number::Repr;
use super::{Dynamic, Map, Number, Origin, Step, Type, Unknown, Value, ValueError};
use rmp::Marker;
use rmp::encode::{self as write, ByteBuf};

const REFINED_UNKNOWN: i8 = 12;
const MAX_REFINEMENT_BYTES: usize = 1024;

/// Decodes a value of type `ty`. Empty input is null.
pub fn decode(bytes: &[u8], ty: &Type) -> Result<Value, ValueError> {
    if bytes.is_empty() {
        return Ok(Value::Null);
    }
    let mut decoder = Decoder {
        rest: bytes,
        budget: Budget::for_input(bytes),
    };
    let value = decoder.value(ty)?;
    match decoder.rest.len() {
        0 => Ok(value),
        extra => Err(ValueError::new(format!(
            "{extra} bytes follow the end of the msgpack value"
        ))),
    }
}

/// Encodes a value of type `ty`, refusing anything that would crash Terraform.
pub fn encode(value: &Value, ty: &Type) -> Result<Vec<u8>, ValueError> {
    let mut out = ByteBuf::with_capacity(512);
    write_value(&mut out, value, ty, 0)?;
    Ok(out.into_vec())
}

enum Token<'a> {
    Nil,
    Bool(bool),
    Number(Number),
    Text(&'a [u8]),
    Array(usize),
    Map(usize),
    Extension(i8, &'a [u8]),
}

struct Decoder<'a> {
    rest: &'a [u8],
    budget: Budget,
}

fn truncated() -> ValueError {
    ValueError::new("the msgpack data is truncated, or a length in it is wrong")
}

impl<'a> Decoder<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8], ValueError> {
        self.rest.split_off(..length).ok_or_else(truncated)
    }

    fn unsigned(&mut self, width: usize) -> Result<u64, ValueError> {
        Ok(self
            .take(width)?
            .iter()
            .fold(0, |sum, byte| sum << 8 | u64::from(*byte)))
    }

    fn length(&mut self, width: usize) -> Result<usize, ValueError> {
        Ok(self.unsigned(width)? as usize)
    }

    fn text(&mut self, width: usize) -> Result<Token<'a>, ValueError> {
        let length = self.length(width)?;
        self.take(length).map(Token::Text)
    }

    fn extension(&mut self, length: usize) -> Result<Token<'a>, ValueError> {
        Ok(Token::Extension(
            self.unsigned(1)? as i8,
            self.take(length)?,
        ))
    }

    fn token(&mut self) -> Result<Token<'a>, ValueError> {
        Ok(match Marker::from_u8(self.take(1)?[0]) {
            Marker::Null => Token::Nil,
            Marker::True => Token::Bool(true),
            Marker::False => Token::Bool(false),
            Marker::FixPos(int) => Token::Number(int.into()),
            Marker::FixNeg(int) => Token::Number(int.into()),
            Marker::U8 => Token::Number(self.unsigned(1)?.into()),
            Marker::U16 => Token::Number(self.unsigned(2)?.into()),
            Marker::U32 => Token::Number(self.unsigned(4)?.into()),
            Marker::U64 => Token::Number(self.unsigned(8)?.into()),
            Marker::I8 => Token::Number((self.unsigned(1)? as i8).into()),
            Marker::I16 => Token::Number((self.unsigned(2)? as i16).into()),
            Marker::I32 => Token::Number((self.unsigned(4)? as i32).into()),
            Marker::I64 => Token::Number((self.unsigned(8)? as i64).into()),
            Marker::F32 => Token::Number(Number::from_wire(
                f32::from_bits(self.unsigned(4)? as u32).into(),
            )?),
            Marker::F64 => Token::Number(Number::from_wire(f64::from_bits(self.unsigned(8)?))?),
            Marker::FixStr(length) => Token::Text(self.take(length.into())?),
            Marker::Str8 | Marker::Bin8 => self.text(1)?,
            Marker::Str16 | Marker::Bin16 => self.text(2)?,
            Marker::Str32 | Marker::Bin32 => self.text(4)?,
            Marker::FixArray(length) => Token::Array(length.into()),
            Marker::Array16 => Token::Array(self.length(2)?),
            Marker::Array32 => Token::Array(self.length(4)?),
            Marker::FixMap(length) => Token::Map(length.into()),
            Marker::Map16 => Token::Map(self.length(2)?),
            Marker::Map32 => Token::Map(self.length(4)?),
            Marker::FixExt1 => self.extension(1)?,
            Marker::FixExt2 => self.extension(2)?,
            Marker::FixExt4 => self.extension(4)?,
            Marker::FixExt8 => self.extension(8)?,
            Marker::FixExt16 => self.extension(16)?,
            Marker::Ext8 => self.length(1).and_then(|length| self.extension(length))?,
            Marker::Ext16 => self.length(2).and_then(|length| self.extension(length))?,
            Marker::Ext32 => self.length(4).and_then(|length| self.extension(length))?,
            Marker::Reserved => {
                return Err(ValueError::new(
                    "the data is not msgpack: it has the byte 0xc1",
                ));
            }
        })
    }

    fn value(&mut self, ty: &Type) -> Result<Value, ValueError> {
        Ok(match (self.token()?, ty) {
            (Token::Nil, _) => Value::Null,
            (Token::Extension(REFINED_UNKNOWN, body), _) if body.len() <= MAX_REFINEMENT_BYTES => {
                Value::host_unknown(body)
            }
            (Token::Extension(..), _) => Value::host_unknown(&[]),
            (Token::Bool(flag), Type::Bool) => Value::Bool(flag),
            (Token::Number(number), Type::Number) => Value::Number(number),
            (Token::Text(text), Type::Number) => {
                Value::Number(str::from_utf8(text).unwrap_or("").parse()?)
            }
            (Token::Text(text), Type::String) => Value::from_bytes(text.to_vec()),
            (
                Token::Array(length),
                Type::List(_) | Type::Set(_) | Type::Tuple(_) | Type::Dynamic,
            ) => self.nested(length, |decoder| decoder.array(length, ty))?,
            (Token::Map(length), Type::Map(_) | Type::Object(_)) => {
                self.nested(length, |decoder| decoder.map(length, ty))?
            }
            (token, _) => {
                let found = match token {
                    Token::Bool(_) => "a bool",
                    Token::Number(_) => "a number",
                    Token::Text(_) => "a string",
                    Token::Array(_) => "an array",
                    _ => "a map",
                };
                return Err(ValueError::new(format!(
                    "expected {}, found {found}",
                    ty.kind_name()
                )));
            }
        })
    }

    /// Checks a claimed length before anything is allocated for it.
    fn nested(
        &mut self,
        length: usize,
        read: impl FnOnce(&mut Self) -> Result<Value, ValueError>,
    ) -> Result<Value, ValueError> {
        if length > self.rest.len() {
            return Err(truncated());
        }
        self.budget.enter()?;
        let value = read(self)?;
        self.budget.leave();
        Ok(value)
    }

    fn array(&mut self, length: usize, ty: &Type) -> Result<Value, ValueError> {
        let mut element = |ty, step| self.value(ty).map_err(|error| error.within(step));
        Ok(match ty {
            Type::List(ty) => Value::List(
                (0..length)
                    .map(|at| element(ty, Step::Index(at)))
                    .collect::<Result<_, _>>()?,
            ),
            Type::Set(ty) => Value::Set(
                (0..length)
                    .map(|_| element(ty, Step::Member))
                    .collect::<Result<_, _>>()?,
            ),
            Type::Tuple(types) if types.len() != length => {
                return Err(wrong_length(types.len(), length));
            }
            Type::Tuple(types) => Value::List(
                (0..length)
                    .map(|at| element(&types[at], Step::Index(at)))
                    .collect::<Result<_, _>>()?,
            ),
            _ => {
                let (2, Token::Text(description)) = (length, self.token()?) else {
                    return Err(ValueError::new("expected a type description and a value"));
                };
                let ty = Type::from_json_within(description, &mut self.budget)?;
                let value = self.value(&ty)?;
                Dynamic { ty, value }.into()
            }
        })
    }

    fn map(&mut self, length: usize, ty: &Type) -> Result<Value, ValueError> {
        let mut entries = Vec::with_capacity(length.min(64));
        // Hosts send attributes in order of name, which saves looking each one up.
        let mut expected = if let Type::Object(types) = ty {
            Some(types.iter())
        } else {
            None
        };
        for _ in 0..length {
            let key = match self.token()? {
                Token::Text(key) => str::from_utf8(key).ok(),
                _ => None,
            };
            let key = key.ok_or_else(|| ValueError::new("expected a key of valid UTF-8 text"))?;
            let in_order = expected
                .as_mut()
                .and_then(Iterator::next)
                .filter(|(name, _)| *name == key);
            let element =
                in_order.map_or_else(|| entry_type(ty, key), |(_, element)| Ok(element))?;
            entries.push((
                key,
                self.value(element)
                    .map_err(|error| error.within(entry_step(ty, key)))?,
            ));
        }
        entries.sort_unstable_by_key(|(key, _)| *key);
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(ValueError::new("the key appears twice").within(entry_step(ty, pair[0].0)));
        }
        let entries = Map::from_iter(entries);
        if let Type::Object(types) = ty
            && entries.len() < types.len()
            && let Some(missing) = types.keys().find(|name| !entries.contains_key(name))
        {
            return Err(ValueError::new("the attribute is missing").in_attribute(missing));
        }
        Ok(Value::Map(entries))
    }
}

pub(super) fn wrong_length(wanted: usize, found: usize) -> ValueError {
    ValueError::new(format!(
        "expected a tuple of {wanted} elements, found {found}"
    ))
}

pub(super) fn entry_type<'t>(ty: &'t Type, key: &str) -> Result<&'t Type, ValueError> {
    let found = match ty {
        Type::Map(element) => Some(&**element),
        Type::Object(types) => types.get(key),
        _ => None,
    };
    let shortened = || key.chars().take(100).collect::<String>();
    found.ok_or_else(|| ValueError::new("there is no such attribute").in_attribute(&shortened()))
}

pub(super) fn entry_step(ty: &Type, key: &str) -> Step {
    if matches!(ty, Type::Map(_)) {
        Step::Key(key.to_owned())
    } else {
        Step::Attribute(key.to_owned())
    }
}

fn length_of(length: usize) -> Result<u32, ValueError> {
    length
        .try_into()
        .map_err(|_| ValueError::new(format!("a length of {length} is too great for msgpack")))
}

fn write_text(out: &mut ByteBuf, text: &[u8]) -> Result<(), ValueError> {
    let Ok(_) = write::write_str_len(out, length_of(text.len())?);
    out.as_mut_vec().extend_from_slice(text);
    Ok(())
}

fn write_value(
    out: &mut ByteBuf,
    value: &Value,
    ty: &Type,
    depth: usize,
) -> Result<(), ValueError> {
    check_depth(depth)?;
    match (value, ty) {
        (Value::Null, _) => out.as_mut_vec().push(Marker::Null.to_u8()),
        (Value::Unknown(Unknown(Origin::Host(refinements))), _) if !refinements.is_empty() => {
            let Ok(_) = write::write_ext_meta(out, length_of(refinements.len())?, REFINED_UNKNOWN);
            out.as_mut_vec().extend_from_slice(refinements);
        }
        (Value::Unknown(_), _) => out.as_mut_vec().extend([Marker::FixExt1.to_u8(), 0, 0]),
        (Value::Bool(flag), Type::Bool) => {
            let Ok(()) = write::write_bool(out, *flag);
        }
        (Value::Number(Number(Repr::Int(int))), Type::Number) => {
            let Ok(_) = write::write_sint(out, *int);
        }
        (Value::Number(Number(Repr::Float(float))), Type::Number) => {
            let Ok(()) = write::write_f64(out, *float);
        }
        (Value::Number(decimal), Type::Number) => write_text(out, decimal.to_string().as_bytes())?,
        (Value::String(text), Type::String) => write_text(out, text.as_bytes())?,
        (Value::Bytes(bytes), Type::String) => write_text(out, bytes)?,
        (Value::List(items), Type::List(element)) | (Value::Set(items), Type::Set(element)) => {
            check_uniform(value, element)?;
            let Ok(_) = write::write_array_len(out, length_of(items.len())?);
            for (index, item) in items.iter().enumerate() {
                write_value(out, item, element, depth + 1)
                    .map_err(|error| error.under(&super::Path::root().element(value, index)))?;
            }
        }
        (Value::List(items), Type::Tuple(types)) => {
            if items.len() != types.len() {
                return Err(wrong_length(types.len(), items.len()));
            }
            let Ok(_) = write::write_array_len(out, length_of(items.len())?);
            for (index, (item, ty)) in items.iter().zip(types).enumerate() {
                write_value(out, item, ty, depth + 1)
                    .map_err(|error| error.within(Step::Index(index)))?;
            }
        }
        (Value::Map(entries), Type::Map(element)) => {
            check_uniform(value, element)?;
            let Ok(_) = write::write_map_len(out, length_of(entries.len())?);
            for (key, item) in entries.iter() {
                write_text(out, key.as_bytes())?;
                write_value(out, item, element, depth + 1)
                    .map_err(|error| error.within(entry_step(ty, key)))?;
            }
        }
        (Value::Map(entries), Type::Object(types)) => {
            let Ok(_) = write::write_map_len(out, length_of(types.len())?);
            // Both are in order of name, so no lookups are needed.
            let mut given = entries.iter().peekable();
            for (name, ty) in types {
                let item = given
                    .next_if(|(key, _)| *key == name)
                    .map_or(&Value::Null, |(_, item)| item);
                write_text(out, name.as_bytes())?;
                write_value(out, item, ty, depth + 1).map_err(|error| error.in_attribute(name))?;
            }
            given.try_for_each(|(name, _)| entry_type(ty, name).map(drop))?;
        }
        (Value::Dynamic(dynamic), Type::Dynamic) => {
            check_depth(depth + 1 + dynamic.ty.depth())?;
            let description = dynamic.ty.to_json_text();
            let Ok(_) = write::write_array_len(out, 2);
            let Ok(_) = write::write_bin_len(out, length_of(description.len())?);
            out.as_mut_vec().extend_from_slice(description.as_bytes());
            write_value(out, &dynamic.value, &dynamic.ty, depth + 1)?;
        }
        _ => return Err(ValueError::expected(ty.kind_name(), value)),
    }
    Ok(())
}

/// Terraform crashes on a collection whose elements differ in type.
fn check_uniform(collection: &Value, element: &Type) -> Result<(), ValueError> {
    if !element.has_dynamic() {
        return Ok(());
    }
    let types = collection
        .children()
        .map(|item| Dynamic::from_declared(element, item.clone()).ty);
    let mut types = types.filter(|ty| *ty != Type::Dynamic);
    let Some(first) = types.next() else {
        return Ok(());
    };
    match types.find(|ty| *ty != first) {
        Some(other) => Err(ValueError::new(format!(
            "the elements must have one type, not both {first} and {other}"
        ))),
        None => Ok(()),
    }
}
