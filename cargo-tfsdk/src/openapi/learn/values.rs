//! Values to try for an argument, likeliest first. Hosts and addresses are loopback or reserved ones.

use super::harmless::{is_dotted_name, is_harmless, may_borrow};
use super::json;
use super::refusal::{choices_in, numbers_in};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use tfsdk_model::{Field, Object, Type, samples};

/// Starts each made-up name, which a test then makes unique.
pub(super) const MARKER: &str = "tfacc";

/// By words of a name, of its description or of a refusal. `{}` is a small number, and `{m}` a marker.
const FORMATS: [(&str, &[&str]); 21] = [
    ("email emails mail", &["{m}@example.com"]),
    (
        "url urls uri uris website homepage endpoint link webhook callback",
        &["http://127.0.0.1:1/{}", "https://example.com/{}"],
    ),
    ("color colour", &["00aab{}", "#00aab{}"]),
    ("uuid guid", &["00000000-0000-4000-8000-00000000000{}"]),
    (
        "cidr prefix subnet network",
        &["192.0.2.{}/32", "2001:db8:{}::/48"],
    ),
    (
        "ip ipv4 address addresses",
        &["192.0.2.{}", "192.0.2.{}/24"],
    ),
    ("ipv6", &["2001:db8::{}"]),
    (
        "mac wwn",
        &["02:00:00:00:00:0{}", "02:00:00:00:00:00:00:0{}"],
    ),
    ("host hostname domain fqdn dns", &["{m}.example.com"]),
    ("date day", &["203{}-01-01", "203{}-01-01T12:00:00Z"]),
    (
        "time timestamp at deadline expires",
        &["203{}-01-01T12:00:00Z"],
    ),
    (
        "duration interval timeout ttl period",
        &["{}0m0s", "{}00s", "PT{}0M"],
    ),
    ("cron crontab", &["0 {} * * *"]),
    ("timezone zone tz", &["UTC", "Europe/Paris"]),
    ("base64 encoded", &["dGVzdDA{}"]),
    (
        "ssh",
        &["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB{k}AQEB"],
    ),
    ("password passphrase", &["Test-only-{}-aB9!"]),
    ("version semver", &["1.0.{}"]),
    (
        "event events operation operations verb verbs",
        &["create", "delete"],
    ),
    ("permission permissions access", &["read", "write"]),
    ("format encoding content_type", &["json"]),
];

const MOST_NUMBERS: usize = 8;
const MOST_MENDS: usize = 5;

/// These tell a format only in a name.
const COMMON_WORDS: [&str; 5] = ["at", "format", "day", "zone", "link"];

/// What a server has said or shown that may tell a value.
#[derive(Default)]
pub(super) struct Hints {
    pub(super) refusals: Vec<String>,
    /// References to other objects.
    pub(super) references: Vec<String>,
    /// References to objects of which only its description speaks.
    pub(super) in_prose: Vec<String>,
    /// Whether nothing else will do.
    pub(super) is_foreign_key: bool,
    /// What objects that exist have in this field.
    pub(super) seen: Vec<Json>,
    /// From a list of the API's own.
    pub(super) listed: Vec<Json>,
    /// From anywhere in the description.
    pub(super) described: Vec<Json>,
    /// One or two for each type that the description allows, if it allows several.
    pub(super) alternatives: Vec<Json>,
    /// Of an object: the candidates for each of its arguments, and how many refusals have named each.
    pub(super) inner: BTreeMap<String, Vec<Json>>,
    pub(super) inner_refusals: BTreeMap<String, usize>,
    /// Whether the first candidate of each is the attribute of that name of one other object.
    pub(super) repeats_referent: bool,
}

pub(in crate::openapi) fn is_marker(text: &str) -> bool {
    text.get(..MARKER.len())
        .is_some_and(|it| it.eq_ignore_ascii_case(MARKER))
}

/// `subject` keeps the markers of one field apart from all others. A value has its configured form.
pub(super) fn candidates(subject: &str, field: &Field, hints: &Hints) -> Vec<Json> {
    let mut values = match field.ty.innermost() {
        Type::Object(object) => objects(object, hints),
        Type::Json => hints
            .references
            .iter()
            .map(|it| json!(it))
            .chain(
                documents(subject, field, hints)
                    .into_iter()
                    .filter(|_| !hints.is_foreign_key),
            )
            .collect(),
        _ => scalars(subject, field, hints),
    };
    values = values.iter().map(|it| wrapped(&field.ty, it)).collect();
    if matches!(&field.ty, Type::Map(inner) if **inner == Type::String) {
        values.splice(..0, maps_with_named_keys(subject, hints));
    }
    values.extend(
        hints
            .seen
            .iter()
            .filter(|it| !json::is_blank(it) && is_harmless(it) && !hints.is_foreign_key)
            .filter_map(|it| json::converted(&field.ty, it)),
    );
    let mut seen = std::collections::HashSet::new();
    values.retain(|it| seen.insert(it.to_string()));
    values
}

fn wrapped(ty: &Type, value: &Json) -> Json {
    match ty.non_null() {
        Type::List(inner) | Type::Set(inner) => json!([wrapped(inner, value)]),
        Type::Map(inner) => json!({"key1": wrapped(inner, value)}),
        _ => value.clone(),
    }
}

fn scalars(subject: &str, field: &Field, hints: &Hints) -> Vec<Json> {
    let references = hints.references.iter().map(|it| Json::from(&**it));
    let mut values = field.tf.one_of.clone();
    match field.ty.innermost() {
        _ if !values.is_empty() => return values.into_iter().filter(|it| *it != "").collect(),
        Type::Bool => values.extend([true, false].map(Json::from)),
        Type::Time => values.extend(in_format("timestamp", subject)),
        ty if ty.is_number() => {
            let bounds = [field.tf.range.least(), field.tf.range.most()]
                .into_iter()
                .filter(|it| it.is_finite());
            values.extend(hints.refusals.iter().rev().flat_map(|it| numbers_in(it)));
            values.extend(samples::numbers(None, bounds));
            // A made-up ID could be another object's.
            values.retain(|_| !names_another_object(field));
        }
        _ => values.extend(texts(subject, field, hints)),
    }
    values.retain(|it| {
        json::converted(field.ty.innermost(), it).is_some()
            && is_allowed(field, it)
            && (is_harmless(it) || is_dotted_name(field, it))
    });
    match field.ty.innermost() {
        Type::Bool | Type::Time => values,
        ty if ty.is_number() => references
            .chain(values.into_iter().take(MOST_NUMBERS))
            .collect(),
        _ => {
            let later = values.split_off(values.len().min(2));
            let in_prose = hints.in_prose.iter().map(|it| Json::from(&**it));
            references
                .chain(values)
                .chain(in_prose)
                .chain(later)
                .collect()
        }
    }
}

pub(super) fn names_another_object(field: &Field) -> bool {
    let is_read_by_id = field
        .rest
        .read
        .as_ref()
        .is_some_and(|it| it.ends_with(".id"));
    field.name.ends_with("_id") || field.name.ends_with("_ids") || is_read_by_id
}

fn is_allowed(field: &Field, value: &Json) -> bool {
    let as_in_tests = value
        .as_str()
        .filter(|it| is_marker(it))
        .map(|it| samples::unused_names(it, "a0b1c2").swap_remove(0));
    samples::allows(field, value) && as_in_tests.is_none_or(|it| samples::allows(field, &it.into()))
}

fn texts(subject: &str, field: &Field, hints: &Hints) -> Vec<Json> {
    let in_prose = |text: &str| {
        Vec::from_iter(
            words(text)
                .filter(|it| !COMMON_WORDS.contains(&&**it))
                .flat_map(|it| in_format(&it, subject)),
        )
    };
    let markers = [1, 2].map(|it| marker(subject, it));
    let refusals = hints.refusals.iter().rev();
    let mut texts = Vec::from_iter(
        refusals
            .clone()
            .flat_map(|it| choices_in(it))
            .filter(|it| *it != field.name)
            .map(Json::from),
    );
    texts.extend(
        hints
            .alternatives
            .iter()
            .filter(|it| it.is_string())
            .cloned(),
    );
    texts.extend(hints.listed.iter().cloned());
    texts.extend(
        [tfsdk_model::names::last_word(&field.name), &field.name]
            .into_iter()
            .flat_map(|it| in_format(it, subject)),
    );
    if let Some((_, demand)) = field.doc.split_once("must be ") {
        texts.extend(in_prose(
            &Vec::from_iter(demand.split(' ').take(3)).join(" "),
        ));
    }
    texts.extend(markers.iter().map(|it| Json::from(&**it)));
    texts.extend(hints.described.iter().filter(|it| it.is_string()).cloned());
    texts.extend(
        choices_in(&field.doc)
            .into_iter()
            .filter(|_| may_borrow(field))
            .map(Json::from),
    );
    texts.extend(in_prose(&format!("{} {}", field.name, field.doc)));
    texts.extend(refusals.flat_map(|it| in_prose(it)));
    texts.extend(
        hints
            .seen
            .iter()
            .filter(|it| it.is_string() && **it != "")
            .cloned(),
    );
    texts.extend(markers.iter().map(|it| Json::from(it.to_uppercase())));
    // Any other name may be that of somebody's object.
    if may_borrow(field)
        || !markers
            .iter()
            .any(|it| is_allowed(field, &Json::from(&**it)))
    {
        texts.extend(
            field
                .example
                .iter()
                .flat_map(json::texts)
                .filter(|it| *it != "example")
                .map(Json::from),
        );
        texts.extend(
            field
                .tf
                .pattern
                .iter()
                .flat_map(|it| samples::matches(it))
                .map(Json::from),
        );
        texts.extend(["a1", "a2"].map(Json::from));
    }
    texts
}

fn marker(subject: &str, number: u8) -> String {
    format!(
        "{MARKER}{}{number}",
        hex::encode(&Sha256::digest(subject)[..2])
    )
}

fn in_format(word: &str, subject: &str) -> Vec<Json> {
    let forms = FORMATS
        .iter()
        .filter(|(words, _)| words.split(' ').any(|it| it == word))
        .flat_map(|it| it.1);
    let filled = |form: &str, number: u8| {
        let marker = marker(subject, number);
        let eight = format!("AAA{}", &marker[MARKER.len()..]);
        form.replace("{m}", &marker)
            .replace("{k}", &eight)
            .replace("{}", &number.to_string())
    };
    forms
        .flat_map(|form| [1, 2].map(|it| filled(form, it).into()))
        .collect()
}

pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    let snake = crate::names::snake(text);
    Vec::from_iter(snake.split('_').map(str::to_owned)).into_iter()
}

/// For a map of which refusals have asked for one key after another, each as their last word.
fn maps_with_named_keys(subject: &str, hints: &Hints) -> Vec<Json> {
    let keys = hints.refusals.iter().filter_map(|it| {
        it.trim_matches(|it: char| !it.is_alphanumeric())
            .rsplit([' ', '\'', '"', '`'])
            .next()
    });
    let keys = Vec::from_iter(keys.filter(|it| tfsdk_model::names::is_valid(it)));
    let with = |variant: usize| {
        let value = |key: &str| {
            let values = texts(
                subject,
                &Field {
                    name: key.to_owned(),
                    ..Field::default()
                },
                &Hints::default(),
            );
            values[if values[0] == values[1] { 0 } else { variant }].clone()
        };
        Json::from_iter(keys.iter().map(|key| (*key, value(key))))
    };
    if keys.is_empty() {
        Vec::new()
    } else {
        vec![with(0), with(1)]
    }
}

fn documents(subject: &str, field: &Field, hints: &Hints) -> Vec<Json> {
    let seen = hints
        .seen
        .iter()
        .chain(&hints.described)
        .filter(|it| !json::is_blank(it) && is_harmless(it))
        .cloned();
    let made_up = [1, 2]
        .map(|it| json!({"key1": format!("value{it}")}))
        .into_iter()
        .chain([1, 2].map(|it| json!([format!("value{it}")])));
    let plain = texts(subject, field, hints)
        .into_iter()
        .filter(is_harmless)
        .take(2);
    // In a field that replies have in another form, a number could be the ID of somebody's object.
    let numbers = [json!(60), json!(120)]
        .into_iter()
        .filter(|_| !field.tf.unreadable && field.rest.read.is_none());
    let all = hints
        .alternatives
        .iter()
        .cloned()
        .chain(made_up)
        .chain(seen)
        .chain(plain)
        .chain(numbers)
        .chain([json!({}), json!([])]);
    all.map(|it| it.to_string().into()).collect()
}

/// Each argument that refusals have named has its next value, and the other required ones their first.
fn mended(object: &Object, hints: &Hints) -> Option<Json> {
    let most = hints.inner_refusals.values().max()?;
    let value = |field: &Field| {
        let refusals = *hints.inner_refusals.get(&field.name)?;
        let index = refusals.checked_sub(usize::from(!field.is_required()))?;
        let values = hints.inner.get(&field.name)?;
        Some((
            field.name.clone(),
            values.get(index).or(values.first())?.clone(),
        ))
    };
    ((1..=MOST_MENDS).contains(most) && !object.is_choice)
        .then(|| object.fields.iter().filter_map(value).collect())
}

/// With its required fields; then with one more, since an empty object may read as none.
fn objects(object: &Object, hints: &Hints) -> Vec<Json> {
    if !object.fields.iter().any(|it| it.is_argument()) {
        return vec![json!({})];
    }
    let value = |field: &Field, variant: usize| {
        let values = hints.inner.get(&field.name).map_or(&[][..], Vec::as_slice);
        values
            .get(variant)
            .or(values.first())
            .cloned()
            .unwrap_or_default()
    };
    let arguments = || object.fields.iter().filter(|it| it.is_argument());
    let least = |variant| {
        let required = arguments().filter(|it| it.is_required() && !object.is_choice);
        Json::from_iter(required.map(|it| (&it.name, value(it, variant))))
    };
    let with_one_more = arguments()
        .filter(|it| !it.is_required() || object.is_choice)
        .take(4)
        .map(|it| {
            let mut more = least(0);
            more[&it.name] = value(it, 0);
            more
        });
    let with_all = |variant| {
        Json::from_iter(
            arguments()
                .filter(|_| !object.is_choice)
                .map(|it| (&it.name, value(it, variant))),
        )
    };
    let all = (hints.repeats_referent.then(|| with_all(0)))
        .into_iter()
        .chain([least(0)])
        .chain(mended(object, hints))
        .chain([least(1)])
        .chain(with_one_more)
        .chain((0..4).map(with_all));
    let given = |mut object: Json| {
        object.as_object_mut()?.retain(|_, it| !it.is_null());
        Some(object).filter(|it| *it != json!({}))
    };
    all.filter_map(given).collect()
}
