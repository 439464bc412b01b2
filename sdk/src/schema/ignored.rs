//! `ignore(…)`: the usual equalities, by name.

use super::shape::CanonicalForm;
use super::{Attribute, Ignored};
use crate::value::Value;
use crate::value::unicode::nfc;
use chrono::{DateTime, NaiveDate, NaiveDateTime};
use std::sync::Arc;

impl Attribute {
    /// These differences in its text are no change, nor in the texts of a collection.
    pub fn ignore(&mut self, ignored: Ignored) -> &mut Self {
        let shape = self.shape.innermost_mut();
        let own = shape.equality.take();
        shape.canonical_form = own.is_none().then(|| canonical_form(ignored.clone()));
        shape.equality = Some(Arc::new(move |a: &Value, b: &Value| {
            let [one, other] = [a, b].map(|it| it.as_str().map(|text| meaning(text, &ignored)));
            (one.is_some() && one == other) || own.as_ref().is_some_and(|equal| equal(a, b))
        }));
        self
    }
}

/// Empty text may stand for null, so what means the same as it has no form, as null has none.
fn canonical_form(ignored: Ignored) -> CanonicalForm {
    let empty = meaning("", &ignored);
    Arc::new(move |value| {
        let parts = Some(meaning(value.as_str()?, &ignored)).filter(|it| *it != empty)?;
        Some(Value::List(parts.into_iter().map(Value::String).collect()))
    })
}

/// The same for texts that differ only in what is ignored.
fn meaning(text: &str, ignored: &Ignored) -> Vec<String> {
    let text = &*nfc(text);
    let mut parts = match &ignored.order {
        Some(separator) => Vec::from_iter(
            text.split(separator)
                .map(|it| normalised(it.trim(), ignored)),
        ),
        None => vec![normalised(text, ignored)],
    };
    parts.sort();
    parts
}

fn normalised(text: &str, ignored: &Ignored) -> String {
    let mut text = if ignored.whitespace {
        text.trim()
    } else {
        text
    };
    if let Some(prefix) = &ignored.prefix {
        text = text.strip_prefix(prefix).unwrap_or(text);
    }
    if let Some(suffix) = &ignored.suffix {
        text = text.strip_suffix(suffix).unwrap_or(text);
    }
    if let Some(seconds) = ignored.units.then(|| seconds_in(text)).flatten() {
        return seconds.to_string();
    }
    match ignored
        .below
        .and_then(|unit| Some(since_1970(text)?.div_euclid(unit as i64)))
    {
        Some(units) => format!("@{units}"),
        None if ignored.case => text.to_lowercase(),
        None => text.to_owned(),
    }
}

fn seconds_in(duration: &str) -> Option<f64> {
    let with_units = || Some(humantime::parse_duration(duration).ok()?.as_secs_f64());
    duration.parse().ok().or_else(with_units)
}

/// A time with no zone, and a day, are in UTC.
fn since_1970(time: &str) -> Option<i64> {
    let in_zone = DateTime::parse_from_rfc3339(time).map(|it| it.naive_utc());
    let in_utc = in_zone.or_else(|_| time.parse::<NaiveDateTime>());
    let any = in_utc.or_else(|_| time.parse::<NaiveDate>().map(NaiveDateTime::from));
    Some(any.ok()?.and_utc().timestamp())
}

#[test]
fn each_equality_accepts_its_own_difference_and_no_other() {
    for (options, text, same, other) in [
        (r#"{"case": true}"#, "Ab", "aB", "ab "),
        (r#"{"whitespace": true}"#, "a b", " a b\n", "a  b"),
        (r##"{"prefix": "#"}"##, "#ff", "ff", "##ff"),
        (r#"{"suffix": "."}"#, "a.test", "a.test.", "A.test"),
        (r#"{"order": ","}"#, "a, b", "b,a", "a,b,b"),
        (r#"{"units": true}"#, "1m30s", "90", "90m"),
        (
            r#"{"below": "second"}"#,
            "2030-01-01T01:00:00.5+01:00",
            "2030-01-01T00:00:00",
            "2030-01-01T00:00:01Z",
        ),
        (
            r#"{"below": "day"}"#,
            "2030-01-31",
            "2030-01-31T23:59:59Z",
            "2030-02-01T00:00:00Z",
        ),
    ] {
        let ignored = serde_json::from_str(options).unwrap();
        assert_eq!(
            meaning(text, &ignored),
            meaning(same, &ignored),
            "{options}"
        );
        assert_ne!(
            meaning(text, &ignored),
            meaning(other, &ignored),
            "{options}"
        );
    }
}
