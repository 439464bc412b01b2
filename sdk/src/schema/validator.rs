//! Checks on a single value.

use super::{Kind, Shape, Text, list_names};
use crate::Result;
use crate::value::{Number, Value, json};
use regex_lite::Regex;
use std::sync::{Arc, OnceLock};

type Custom = dyn Fn(&Value) -> Result<()> + Send + Sync;

#[derive(Clone)]
pub(crate) enum Validator {
    Min(Number),
    Max(Number),
    MinLength(usize),
    MaxLength(usize),
    Pattern(Text, Arc<OnceLock<Result<Regex, regex_lite::Error>>>),
    OneOf(Vec<Value>),
    Custom(Arc<Custom>),
}

impl Validator {
    fn regex(&self) -> Option<&Result<Regex, regex_lite::Error>> {
        match self {
            Self::Pattern(pattern, compiled) => Some(compiled.get_or_init(|| Regex::new(pattern))),
            _ => None,
        }
    }

    /// Whether a declarative check holds, or has to wait for an unknown.
    pub(crate) fn allows(&self, value: &Value) -> bool {
        let length = || match value {
            Value::String(text) => Some(text.chars().count()),
            Value::Bytes(bytes) => Some(bytes.len()),
            // Unknown elements of a set may turn out to be one and the same.
            Value::Set(_) if !value.is_wholly_known() => None,
            _ => Some(value.children().count()),
        };
        match (self, value) {
            (Self::Min(min), Value::Number(number)) => number >= min,
            (Self::Max(max), Value::Number(number)) => number <= max,
            (Self::MinLength(min), _) => length().is_none_or(|length| length >= *min),
            (Self::MaxLength(max), _) => length().is_none_or(|length| length <= *max),
            (Self::Pattern(..), _) => {
                matches!((self.regex(), value.as_str()), (Some(Ok(regex)), Some(text)) if regex.is_match(text))
            }
            (Self::OneOf(choices), _) => choices.contains(value),
            _ => true,
        }
    }

    /// What is demanded, to follow the word "must".
    pub(crate) fn demand(&self, shape: &Shape) -> Option<String> {
        let unit = |count: &usize| {
            let unit = if matches!(shape.kind, Kind::String) {
                "character"
            } else {
                "element"
            };
            format!("{count} {unit}{}", if *count == 1 { "" } else { "s" })
        };
        Some(match self {
            Self::Min(min) => format!("be at least {min}"),
            Self::Max(max) => format!("be at most {max}"),
            Self::MinLength(min) => format!("have at least {}", unit(min)),
            Self::MaxLength(max) => format!("have at most {}", unit(max)),
            Self::Pattern(pattern, _) => format!("match `{pattern}`"),
            Self::OneOf(choices) => {
                format!(
                    "be {}",
                    list_names(
                        choices.iter().filter_map(|choice| json::plain(choice).ok()),
                        "or"
                    )
                )
            }
            Self::Custom(_) => return None,
        })
    }

    /// Why this cannot be used on `shape`.
    pub(super) fn flaw(&self, shape: &Shape) -> Option<String> {
        let has = |test: &dyn Fn(&Self) -> bool| shape.validators.iter().any(test);
        let flaw = match (self, &shape.kind) {
            (Self::Min(min), Kind::Number)
                if has(&|other| matches!(other, Self::Max(max) if max < min)) =>
            {
                "the `min` of `range` is above its `max`"
            }
            (Self::MinLength(min), _)
                if has(&|other| matches!(other, Self::MaxLength(max) if max < min)) =>
            {
                "the `min` of `length` is above its `max`"
            }
            (Self::Min(_) | Self::Max(_), Kind::Number) | (Self::Custom(_), _) => return None,
            (Self::Min(_) | Self::Max(_), _) => {
                "`range` is for numbers; for strings and collections use `length`"
            }
            (
                Self::MinLength(_) | Self::MaxLength(_),
                Kind::String | Kind::List(_) | Kind::Set(_) | Kind::Map(_),
            ) => {
                return None;
            }
            (Self::MinLength(_) | Self::MaxLength(_), _) => {
                "`length` is for strings and collections"
            }
            (Self::Pattern(..), Kind::String) => {
                return self
                    .regex()?
                    .as_ref()
                    .err()
                    .map(|error| format!("`pattern` is invalid: {error}"));
            }
            (Self::Pattern(..), _) => "`pattern` is for strings",
            (Self::OneOf(choices), _) => {
                let ty = shape.ty();
                if choices
                    .iter()
                    .all(|choice| crate::value::msgpack::encode(choice, &ty).is_ok())
                {
                    return None;
                }
                "the choices of `one_of` are not of the field's type"
            }
        };
        Some(flaw.to_owned())
    }
}
