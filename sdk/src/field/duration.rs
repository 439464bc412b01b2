//! Durations, as Go writes them and in the longer units of `humantime`.

use super::{FieldType, parsed_shape};
use crate::schema::Shape;
use crate::value::{Value, ValueError};
use std::time::Duration;

const NANOS_PER_SECOND: u64 = 1_000_000_000;

impl FieldType for Duration {
    type Inner = Self;

    fn shape() -> Shape {
        parsed_shape::<Self>().described_as(DURATION_FORMAT)
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        let signed = SignedDuration::from_value(value)?;
        if signed.is_negative {
            return Err(ValueError::new("expected a duration that is not negative"));
        }
        Ok(signed.length)
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        Ok(Value::String(format_duration(*self)))
    }
}

const DURATION_FORMAT: &str = "a duration, such as `\"90s\"` or `\"1h30m\"`";

/// Go's durations may be negative, and Rust's may not.
pub(crate) struct SignedDuration {
    is_negative: bool,
    length: Duration,
}

impl SignedDuration {
    pub(crate) fn at_least_zero(&self) -> Duration {
        if self.is_negative {
            Duration::ZERO
        } else {
            self.length
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let length = match humantime::parse_duration(text) {
            Ok(length) => length,
            Err(_) => Duration::from_nanos(parse_as_go(unsigned)?),
        };
        Some(Self {
            is_negative: text.starts_with('-') && !length.is_zero(),
            length,
        })
    }
}

impl FieldType for SignedDuration {
    type Inner = Self;

    fn shape() -> Shape {
        parsed_shape::<Self>().described_as(DURATION_FORMAT)
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        Self::parse(&String::from_value(value)?)
            .ok_or_else(|| ValueError::new("expected a duration, such as \"90s\" or \"1h30m\""))
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        let sign = if self.is_negative { "-" } else { "" };
        Ok(Value::String(
            sign.to_owned() + &format_duration(self.length),
        ))
    }
}

/// Nanoseconds, from `0` or from one or more decimal numbers that each have a unit.
fn parse_as_go(mut text: &str) -> Option<u64> {
    if text == "0" {
        return Some(0);
    }
    let is_numeral = |it: char| it.is_ascii_digit() || it == '.';
    let mut total: u64 = 0;
    loop {
        let (count, rest) = text.split_at(text.find(|it| !is_numeral(it))?);
        let (unit, rest) = rest.split_at(rest.find(is_numeral).unwrap_or(rest.len()));
        total = total.checked_add(multiply(count, nanos_in(unit)?)?)?;
        if rest.is_empty() {
            return Some(total);
        }
        text = rest;
    }
}

fn nanos_in(unit: &str) -> Option<u64> {
    match unit {
        "ns" => Some(1),
        // The micro sign, and the Greek letter that looks like it.
        "us" | "\u{b5}s" | "\u{3bc}s" => Some(1_000),
        "ms" => Some(1_000_000),
        "s" => Some(NANOS_PER_SECOND),
        "m" => Some(60 * NANOS_PER_SECOND),
        "h" => Some(3600 * NANOS_PER_SECOND),
        _ => None,
    }
}

/// Rounds down. `decimal` needs a digit on only one side of its point.
fn multiply(decimal: &str, unit: u64) -> Option<u64> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let whole: u64 = match whole {
        "" if !fraction.is_empty() => 0,
        _ => whole.parse().ok()?,
    };
    let mut carry = 0;
    for digit in fraction.chars().rev() {
        carry = (carry + u64::from(digit.to_digit(10)?) * unit) / 10;
    }
    whole.checked_mul(unit)?.checked_add(carry)
}

/// Writes only units that Terraform's `timeadd` reads too.
pub(crate) fn format_duration(duration: Duration) -> String {
    let seconds = duration.as_secs();
    let nanos = u64::from(duration.subsec_nanos());
    let parts = [
        (seconds / 3600, "h"),
        (seconds / 60 % 60, "m"),
        (seconds % 60, "s"),
        (nanos / 1_000_000, "ms"),
        (nanos % 1_000_000, "ns"),
    ];
    let parts: Vec<_> = parts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, unit)| format!("{count}{unit}"))
        .collect();
    if parts.is_empty() {
        "0s".into()
    } else {
        parts.concat()
    }
}
