//! `SystemTime` as an RFC 3339 timestamp.

use super::FieldType;
use super::strings::parsed_shape;
use crate::schema::Shape;
use crate::value::{Value, ValueError};
use chrono::{DateTime, Datelike, SecondsFormat, TimeDelta, Utc};
use std::time::{Duration, SystemTime};

const DATE_LENGTH: usize = "2030-01-31".len();
const LAST_NANOSECOND: u32 = 999_999_999;

impl FieldType for SystemTime {
    type Inner = Self;

    fn shape() -> Shape {
        parsed_shape::<Self>().described_as("an RFC 3339 timestamp")
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        parse(&String::from_value(value)?).ok_or_else(|| {
            ValueError::new("expected an RFC 3339 timestamp, such as \"2030-01-31T12:00:00Z\"")
        })
    }

    fn to_value(&self) -> Result<Value, ValueError> {
        format(*self)
            .map(Value::String)
            .ok_or_else(|| ValueError::new("the time is outside the years 0 to 9999"))
    }
}

/// Any one character may stand between the date and the time.
fn parse(text: &str) -> Option<SystemTime> {
    let (date, time) = (text.get(..DATE_LENGTH)?, text.get(DATE_LENGTH + 1..)?);
    let parsed = DateTime::parse_from_rfc3339(&format!("{date}T{time}")).ok()?;
    let seconds = Duration::from_secs(parsed.timestamp().unsigned_abs());
    let whole = if parsed.timestamp() < 0 {
        SystemTime::UNIX_EPOCH.checked_sub(seconds)?
    } else {
        SystemTime::UNIX_EPOCH.checked_add(seconds)?
    };
    // `SystemTime` has no leap seconds.
    let nanoseconds = parsed.timestamp_subsec_nanos().min(LAST_NANOSECOND);
    whole.checked_add(Duration::new(0, nanoseconds))
}

/// In UTC, with no more digits than it takes.
fn format(time: SystemTime) -> Option<String> {
    let since_epoch = match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(after) => TimeDelta::from_std(after).ok()?,
        Err(before) => -TimeDelta::from_std(before.duration()).ok()?,
    };
    let time = DateTime::<Utc>::UNIX_EPOCH.checked_add_signed(since_epoch)?;
    let text = time.to_rfc3339_opts(SecondsFormat::Nanos, true);
    let shortest = text.trim_end_matches(['Z', '0']).trim_end_matches('.');
    (0..=9999)
        .contains(&time.year())
        .then(|| format!("{shortest}Z"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_is_stored_in_one_form() {
        for (given, stored) in [
            ("2030-01-31T12:00:00Z", "2030-01-31T12:00:00Z"),
            ("2030-01-31t12:00:10.500z", "2030-01-31T12:00:10.5Z"),
            ("2030-01-31 00:30:00+01:00", "2030-01-30T23:30:00Z"),
            ("2030-01-31_12:00:00-00:00", "2030-01-31T12:00:00Z"),
            ("1969-12-31T23:59:59.25Z", "1969-12-31T23:59:59.25Z"),
            ("0000-01-01T00:00:00Z", "0000-01-01T00:00:00Z"),
            ("2016-12-31T23:59:60Z", "2016-12-31T23:59:59.999999999Z"),
            (
                "2030-01-31T12:00:00.0000000019Z",
                "2030-01-31T12:00:00.000000001Z",
            ),
        ] {
            assert_eq!(parse(given).and_then(format).as_deref(), Some(stored));
        }
    }

    #[test]
    fn what_is_no_timestamp_is_refused() {
        for text in [
            "",
            "2030-01-31",
            "2030-02-30T12:00:00Z",
            "2030-01-31T12:00:00",
            "2030-01-31é12:00:00Z",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
        assert_eq!(format(parse("9999-12-31T23:00:00-02:00").unwrap()), None);
    }
}
