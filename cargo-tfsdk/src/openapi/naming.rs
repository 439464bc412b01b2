//! What to call a resource.

use super::path;
use crate::names;

/// The inflector takes these for plurals, or knows a rarer singular.
const OF_COMPUTING: [(&str, &str); 12] = [
    ("data", "data"),
    ("metadata", "metadata"),
    ("media", "media"),
    ("kubernetes", "kubernetes"),
    ("postgres", "postgres"),
    ("redis", "redis"),
    ("apis", "api"),
    ("uris", "uri"),
    ("skus", "sku"),
    ("caches", "cache"),
    ("bases", "base"),
    ("schemas", "schema"),
];
/// Abbreviations, of which no rule can tell that they are no plurals.
const UNCOUNTED: [&str; 13] = [
    "dns", "tls", "mtls", "sms", "cors", "https", "aws", "os", "ios", "nfs", "qos", "saas", "ddos",
];

/// For `/apps/v2/zones/{zone}/records/{id}`: `apps_zone_record`, and then names with more of the path.
pub(super) fn names_for(path: &str) -> [String; 3] {
    let all = Vec::from_iter(path::words(path));
    let telling = Vec::from_iter(all.iter().copied().skip_while(|it| is_prefix(it)));
    // A word such as `Acme.Storage` starts a product's own part of a path.
    let namespace = telling
        .iter()
        .rposition(|it| it.contains('.') && it.starts_with(char::is_uppercase));
    let own = &telling[namespace
        .map_or(0, |it| it + 1)
        .min(telling.len().saturating_sub(1))..];
    let short = own
        .iter()
        .filter(|it| !is_of_no_object(it))
        .map(|it| first_label(it));
    [short.collect(), telling.clone(), all].map(|words| joined(&words, path))
}

/// `networking`, for `networking.acme.io`.
fn first_label(word: &str) -> &str {
    match word.split_once('.') {
        Some((first, others)) if others.contains('.') && !first.is_empty() => first,
        _ => word,
    }
}

fn joined(words: &[&str], path: &str) -> String {
    let keeps_plural = |index| index + 1 == words.len() && !path::is_of_item(path);
    let words = words.iter().enumerate().map(|(index, word)| {
        if keeps_plural(index) {
            names::snake(word)
        } else {
            singular(word)
        }
    });
    // A file's name has the provider's too.
    names::snake(&format!("{:.100}", Vec::from_iter(words).join("_")))
}

/// Such as `api`, `v2` or `2024-01`.
fn is_prefix(word: &str) -> bool {
    let is_numbered = word
        .trim_start_matches('v')
        .starts_with(|it: char| it.is_ascii_digit());
    is_numbered || matches!(word, "api" | "apis" | "rest")
}

fn is_of_no_object(word: &str) -> bool {
    word == "api" || (word.starts_with('v') && is_prefix(word))
}

/// In `snake_case`.
pub(super) fn singular(words: &str) -> String {
    with_last_word(words, |word| {
        match OF_COMPUTING.iter().find(|it| it.0 == word) {
            Some((_, singular)) => singular.to_string(),
            None if UNCOUNTED.contains(&word) || !word.ends_with(['s', 'e', 'n']) => {
                word.to_owned()
            }
            None => pluralizer::pluralize(word, 1, false),
        }
    })
}

/// The same, for a word that has no plural.
pub(super) fn plural(words: &str) -> String {
    with_last_word(words, |word| {
        match OF_COMPUTING.iter().find(|it| it.1 == word) {
            Some((plural, _)) => plural.to_string(),
            None if UNCOUNTED.contains(&word) || word.ends_with(|it: char| it.is_ascii_digit()) => {
                word.to_owned()
            }
            None => pluralizer::pluralize(word, 2, false),
        }
    })
}

fn with_last_word(words: &str, inflect: impl Fn(&str) -> String) -> String {
    let name = names::snake(words);
    let (start, last) = name.split_at(name.rfind('_').map_or(0, |it| it + 1));
    let inflected = Some(inflect(last)).filter(|it| !it.is_empty());
    start.to_owned() + inflected.as_deref().unwrap_or(last)
}
