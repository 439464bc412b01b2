//! Values to try for an argument, and what refusals say of them.

use regex_lite::Regex;
use serde_json::{Value as Json, json};
use std::sync::LazyLock;
use tfsdk_model::{Field, Type, samples};

pub(super) const PLAIN: &str = "example";
const MOST_WORDS: usize = 150;

/// Of the field, or of its elements; likeliest first. `refusals` are of other values.
pub(super) fn scalars(field: &Field, refusals: &[String]) -> Vec<Json> {
    let mut all = match field.ty.innermost() {
        Type::Bool => vec![json!(true), json!(false)],
        Type::Object(_) | Type::Tuple(_) => vec![Json::Null],
        Type::Number => {
            let named = refusals.iter().flat_map(|it| numbers_in(it));
            let mut all = samples::numbers(None, named);
            all.sort_by_key(Json::is_f64);
            all
        }
        _ => texts(field, refusals).into_iter().map(Json::from).collect(),
    };
    let mut seen = std::collections::HashSet::new();
    all.retain(|it| seen.insert(it.clone()));
    all
}

fn texts(field: &Field, refusals: &[String]) -> Vec<String> {
    let mut all = Vec::from(["", "2", "3"].map(|it| format!("{PLAIN}{it}")));
    all.extend(
        refusals
            .iter()
            .flat_map(|it| patterns_in(it))
            .flat_map(|it| samples::matches(&it)),
    );
    all.extend(refusals.first().into_iter().flat_map(|it| words_in(it)));
    all.extend(samples::texts(&field.name, None, false));
    all.extend(
        [
            "1",
            "2",
            "3",
            "0 1 * * *",
            "0 2 * * *",
            "12:00",
            "13:00",
            "UTC",
            "EXAMPLE",
            "a",
        ]
        .map(str::to_owned),
    );
    all.extend(
        words_in(&field.doc)
            .into_iter()
            .filter(|it| field.doc.contains(&format!("`{it}`"))),
    );
    all
}

/// Each that could be a choice: first those in quotes or after "one of".
pub(super) fn words_in(text: &str) -> Vec<String> {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""([^"]*)"|'([^']*)'|`([^`]*)`"#).expect("it is valid"));
    let list = text.split_once("one of").map_or(text, |it| it.1);
    let quoted = QUOTED
        .captures_iter(list)
        .filter_map(|it| Some(it.iter().skip(1).flatten().next()?.as_str().to_owned()));
    let bare = list.split(|it: char| it.is_whitespace() || "[](){},\"'`\\|".contains(it));
    let mut all =
        Vec::from_iter(quoted.chain(bare.map(|it| it.trim_end_matches(['.', ':']).to_owned())));
    let mut seen = std::collections::HashSet::new();
    all.retain(|it| !it.is_empty() && seen.insert(it.clone()));
    all.truncate(MOST_WORDS);
    all
}

pub(super) fn numbers_in(text: &str) -> Vec<f64> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"-?\b\d+(\.\d+)?\b").expect("it is valid"));
    NUMBER
        .find_iter(text)
        .filter_map(|it| it.as_str().parse().ok())
        .collect()
}

/// What may be a regular expression, as it stands and as Go's `%q` would have escaped it.
pub(super) fn patterns_in(text: &str) -> Vec<String> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"regular expression (?:"((?:[^"\\]|\\.)+)"|'(.+)', got)|(\^\S*\$)"#)
            .expect("it is valid")
    });
    let found = PATTERN
        .captures_iter(text)
        .filter_map(|it| Some(it.iter().skip(1).flatten().next()?.as_str()));
    let forms = |it: &str| {
        [
            serde_json::from_str(&format!("\"{it}\"")).ok(),
            Some(it.to_owned()),
        ]
    };
    found
        .flat_map(forms)
        .flatten()
        .filter(|it| Regex::new(it).is_ok())
        .collect()
}

/// A value of the field that has this wherever it has no other parts.
pub(super) fn filled(field: &Field, scalar: &Json) -> Json {
    samples::filled_with(field, scalar)
}

/// The first such part of a value.
pub(super) fn scalar_in(value: &Json) -> &Json {
    tfsdk_model::written::children(value)
        .first()
        .map_or(value, |it| scalar_in(it))
}

#[test]
fn a_refusal_gives_its_pattern_and_its_choices() {
    let sdkv2 = r#"expected value of id to match regular expression "^\\d+$", got a"#;
    assert_eq!(patterns_in(sdkv2)[0], r"^\d+$");
    assert_eq!(
        patterns_in("must match regular expression '^a|b$', got: c")[0],
        "^a|b$"
    );
    assert_eq!(
        words_in(r#"expected role to be one of ["Org Admin" "b"], got c"#)[..2],
        ["Org Admin", "b"]
    );
}
