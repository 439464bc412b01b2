//! Made-up values, for examples and tests. A validator cannot be asked for one, so likely values are
//! tried on it in turn. Hosts and addresses are among those that are reserved for examples.

mod patterns;

pub use patterns::matches;

use crate::{Field, Json, Object, Rule, Type, names};
use regex_lite::Regex;
use serde_json::{Map, json};

/// Enough to find two that differ from a default and from the present value.
pub const VARIANTS: usize = 4;

/// For types that parse, three of each.
const FORMATS: [[&str; 3]; 11] = [
    ["2m", "3m", "4m"],
    [
        "2031-01-01T12:00:00Z",
        "2032-01-01T12:00:00Z",
        "2033-01-01T12:00:00Z",
    ],
    ["2031-01-01", "2032-01-01", "2033-01-01"],
    [
        r#"{"exercise":1}"#,
        r#"{"exercise":2}"#,
        r#"{"exercise":3}"#,
    ],
    ["192.0.2.1", "192.0.2.2", "192.0.2.3"],
    ["192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24"],
    ["2001:db8::1", "2001:db8::2", "2001:db8::3"],
    ["0750", "0700", "0755"],
    ["b25l", "dHdv", "c2l4"],
    ["1.0.1", "1.0.2", "1.0.3"],
    [
        "00000000-0000-4000-8000-000000000001",
        "00000000-0000-4000-8000-000000000002",
        "00000000-0000-4000-8000-000000000003",
    ],
];

/// What reads better in an example than those.
const IN_EXAMPLES: [&str; 10] = [
    "example",
    "1m",
    "2030-01-31T12:00:00Z",
    "{}",
    "[]",
    "192.0.2.1",
    "192.0.2.0/24",
    "https://example.com",
    "0644",
    "EXAMPLE",
];

/// For formats that an API may demand though the schema does not, by the format or the last word of the name.
const NAMED_FORMATS: [(&[&str], &str); 10] = [
    (&["base64", "byte"], "ZXhlMDA{}"),
    (&["email", "emails", "mail"], "exercise{}@example.com"),
    (
        &["url", "urls", "uri", "website", "homepage", "endpoint"],
        "https://example.com/{}",
    ),
    (&["color", "colour"], "00aab{}"),
    (&["host", "hostname", "domain"], "exercise{}.example.com"),
    (&["ip", "ipv4"], "192.0.2.{}"),
    (&["ipv6"], "2001:db8::{}"),
    (&["uuid"], "00000000-0000-4000-8000-00000000000{}"),
    (&["date"], "203{}-01-01"),
    (&["password"], "Exercise-secret-{}"),
];

fn numbered(form: &str) -> impl Iterator<Item = String> {
    (1..=VARIANTS).map(move |number| form.replace("{}", &number.to_string()))
}

/// Texts in the format that a word such as `email` names; none if it names none.
pub fn in_format(word: &str) -> Vec<String> {
    let named = NAMED_FORMATS
        .iter()
        .filter(|(words, _)| words.contains(&word));
    named.flat_map(|(_, form)| numbered(form)).collect()
}

/// Texts for a test to try for the argument `name`, best first. They are like `present`, if it is given.
pub fn texts(name: &str, present: Option<&str>, is_secret: bool) -> Vec<String> {
    let word = names::last_word(name);
    let mut texts = in_format(word);
    // A secret of the author's stays out of reports.
    match present {
        _ if is_secret => texts.extend(in_format("password")),
        Some(present) => texts.extend(variations(present)),
        None => {}
    }
    texts.extend(numbered(&format!("{word}{{}}")));
    texts.extend(FORMATS.concat().into_iter().map(str::to_owned));
    texts.extend(NAMED_FORMATS.iter().flat_map(|(_, form)| numbered(form)));
    texts
}

/// Texts in the same format, as far as that can be told. A name keeps its start, by which a sweep knows it.
fn variations(present: &str) -> Vec<String> {
    let is_numeric = !present.contains(char::is_alphabetic);
    let last_digit = present.chars().last().and_then(|it| it.to_digit(10));
    let vary = |step: u32| match last_digit.filter(|_| is_numeric) {
        Some(digit) => format!("{}{}", &present[..present.len() - 1], (digit + step) % 8),
        None if present.contains('@') => format!("x{step}{present}"),
        None => format!("{present}{}", step + 1),
    };
    (1..=3).map(vary).collect()
}

/// Numbers near the present one and near the bounds. Never zero first, which many APIs take for "unset".
pub fn numbers(present: Option<f64>, bounds: impl IntoIterator<Item = f64>) -> Vec<Json> {
    let starts = present.into_iter().chain([1.0]).chain(bounds);
    let near = starts
        .flat_map(|start| [1.0, 2.0, 3.0, 0.0, -1.0, -2.0, 0.5, -0.5].map(|step| start + step));
    let mut numbers = Vec::from_iter(near.chain([10.0, 100.0, 1000.0, 1024.0]));
    numbers.sort_by_key(|number| *number == 0.0);
    numbers
        .into_iter()
        .filter_map(|it| it.to_string().parse().ok())
        .collect()
}

/// Names that nothing has, in the format of `present` as far as that can be told. `unique` ends in small
/// letters and digits. A name keeps its start, by which a sweep knows it.
pub fn unused_names(present: &str, unique: &str) -> Vec<String> {
    let forms = |number: u32| {
        let part = format!("{}{number}", &unique[unique.len().saturating_sub(6)..]);
        let extended = match present.split_once('@') {
            Some((user, domain)) => format!("{user}{part}@{domain}"),
            None if present.is_empty() => format!("{unique}-{number}"),
            None if !present.contains(char::is_lowercase) => {
                format!("{present}{}", part.to_uppercase())
            }
            None => format!("{present}{part}"),
        };
        let in_letters = part.chars().map(|it| {
            it.to_digit(10)
                .map_or(it, |digit| char::from(b'a' + digit as u8))
        });
        [
            extended,
            format!("x{part}.{present}"),
            format!("x{part}"),
            in_letters.collect(),
        ]
    };
    let all = [1, 2, 3].map(forms);
    (0..4)
        .flat_map(|form| all.clone().map(|it| it[form].clone()))
        .collect()
}

/// Whether the field's own options let a value pass, or an element of it.
pub fn allows(field: &Field, value: &Json) -> bool {
    let tf = &field.tf;
    let length = value
        .as_str()
        .filter(|_| field.ty.element().is_none())
        .map(|it| it.chars().count() as f64);
    let is_match = |pattern: &String| {
        Regex::new(pattern).is_ok_and(|it| it.is_match(value.as_str().unwrap_or_default()))
    };
    value.as_f64().is_none_or(|it| tf.range.contain(it))
        && length.is_none_or(|it| tf.length.contain(it))
        && (tf.one_of.is_empty() || tf.one_of.contains(value))
        && tf.pattern.iter().all(is_match)
}

/// Values for an example of a field, or of its elements, best first. Its options may refuse some.
pub fn scalars(field: &Field) -> Vec<Json> {
    let tf = &field.tf;
    let usual = match field.ty.innermost() {
        Type::Bool => vec![true.into(), false.into()],
        Type::Time => vec![FORMATS[1][0].into()],
        Type::Json => vec![crate::written::expression(
            "jsonencode({ key = \"value\" })",
        )],
        ty if ty.is_number() => {
            let bounds = [&tf.range.min, &tf.range.max]
                .into_iter()
                .flatten()
                .cloned()
                .map(Json::Number);
            [1, 2, 0]
                .map(Json::from)
                .into_iter()
                .chain(bounds)
                .collect()
        }
        _ => {
            let texts = IN_EXAMPLES
                .map(str::to_owned)
                .into_iter()
                .chain(["a".repeat(field.fewest().min(1000))]);
            texts
                .chain(tf.pattern.iter().flat_map(|it| matches(it)))
                .map(Json::from)
                .collect()
        }
    };
    [tf.one_of.clone(), usual].concat()
}

/// A value of the field that has `scalar` wherever it has no other parts.
pub fn filled_with(field: &Field, scalar: &Json) -> Json {
    fn fill(ty: &Type, count: usize, scalar: &Json) -> Json {
        match ty {
            Type::Nullable(inner) => fill(inner, count, scalar),
            Type::List(element) | Type::Set(element) => {
                vec![fill(element, 1, scalar); count].into()
            }
            Type::Map(element) => (1..=count)
                .map(|it| (format!("key{it}"), fill(element, 1, scalar)))
                .collect(),
            Type::Tuple(elements) => elements
                .iter()
                .map(|it| {
                    example(&Field {
                        ty: it.clone(),
                        ..Field::default()
                    })
                })
                .collect(),
            Type::Object(object) => least(object).into(),
            _ => scalar.clone(),
        }
    }
    match (&field.ty, field.tf.block) {
        (Type::Map(element), true) => json!({"example": fill(element, 1, scalar)}),
        (ty, _) => fill(ty, field.fewest().min(1000), scalar),
    }
}

/// Its own example, or else one that its options allow.
pub fn example(field: &Field) -> Json {
    let made_up = || {
        let scalars = scalars(field);
        filled_with(
            field,
            scalars
                .iter()
                .find(|it| allows(field, it))
                .unwrap_or(&scalars[0]),
        )
    };
    field.example.clone().unwrap_or_else(made_up)
}

/// The least configuration that an object allows.
pub fn least(object: &Object) -> Map<String, Json> {
    let mut chosen = Vec::from_iter(
        object
            .fields
            .iter()
            .filter(|it| it.is_required())
            .map(|it| &it.name),
    );
    let counts = object.rules.iter().filter(|rule| rule.demands_one());
    for rule in counts.chain(&object.rules) {
        let options = match rule {
            Rule::OneOf(_, names) if rule.demands_one() => names,
            Rule::Requires(name, others) if chosen.contains(&name) => others,
            _ => continue,
        };
        if !options.iter().any(|name| chosen.contains(&name)) {
            chosen.extend(
                options
                    .iter()
                    .min_by_key(|name| object.field(name).map(|it| it.tf.deprecated.is_some())),
            );
        }
    }
    let fields = object.fields.iter().filter(|it| chosen.contains(&&it.name));
    fields.map(|it| (it.name.clone(), example(it))).collect()
}
