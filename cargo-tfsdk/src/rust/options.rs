//! The model's options, as the attributes that the macros read.

use crate::names::Scope;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use serde_json::{Map, Value as Json};
use tfsdk_model::options::{Options, written};
use tfsdk_model::{Quantity, Rule};

/// Their values are written without quotes.
const WORDS: [&str; 12] = [
    "below",
    "case",
    "clear",
    "method",
    "with",
    "plan",
    "import",
    "from",
    "validate",
    "to_wire",
    "from_wire",
    "field",
];
/// They list fields or operations.
const NAME_LISTS: [&str; 3] = ["conflicts_with", "requires", "only"];
/// They list in brackets.
const ARRAYS: [&str; 3] = ["env", "alias", "renamed_from"];
/// These tell most, and so come first. The others follow by name.
const FIRST: &str = "merge replace overlay json_patch path at only min name envelope request_envelope form singleton \
    create read update delete wait list data_source optional stable length range one_of pattern";

/// An identifier, which may be raw, or a path of them.
pub(crate) fn path(text: &str) -> TokenStream {
    let segments = text.split("::").map(|it| match it.strip_prefix("r#") {
        Some(raw) => Ident::new_raw(raw, Span::call_site()),
        None => Ident::new(it, Span::call_site()),
    });
    quote!(#(#segments)::*)
}

/// Nothing if there are no options.
pub(crate) fn attribute(name: &str, options: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let (name, options) = (path(name), Vec::from_iter(options));
    if options.is_empty() {
        TokenStream::new()
    } else {
        quote!(#[#name(#(#options),*)])
    }
}

/// Those that are not as they would be anyway.
pub(crate) fn options<T: Options>(options: &T) -> Vec<TokenStream> {
    table(&written(options, &T::default()))
}

fn table(options: &Map<String, Json>) -> Vec<TokenStream> {
    let mut sorted = Vec::from_iter(options);
    let rank = |name: &str| FIRST.split_whitespace().position(|it| it == name);
    sorted.sort_by_key(|(name, _)| (rank(name).unwrap_or(usize::MAX), *name));
    sorted
        .into_iter()
        .map(|(name, value)| option(name, value))
        .collect()
}

fn option(name: &str, value: &Json) -> TokenStream {
    let key = path(name);
    let assigned = match value {
        Json::Array(items) if name == "default" && items.is_empty() => return key,
        Json::Object(entries) if name == "default" && entries.is_empty() => return key,
        _ if name == "default" => default(value),
        _ if name == "paging" => paging(value),
        Json::Bool(true) => return key,
        Json::String(word) if WORDS.contains(&name) => path(word),
        Json::Array(_) if ARRAYS.contains(&name) => json(value),
        Json::Array(items) => {
            let named = |it: &Json| {
                it.as_str()
                    .filter(|_| NAME_LISTS.contains(&name))
                    .map(field)
            };
            let items = items
                .iter()
                .map(|it| named(it).unwrap_or_else(|| literal(it)));
            return quote!(#key(#(#items),*));
        }
        Json::Object(extras) if matches!(name, "body" | "query" | "headers") => {
            let (places, values) = (
                extras.keys(),
                extras
                    .values()
                    .map(|it| it["field"].as_str().map_or_else(|| literal(it), field)),
            );
            return quote!(#key(#(#places = #values),*));
        }
        Json::Object(inner) => match &table(inner)[..] {
            // `update = merge`
            [only]
                if matches!(name, "read" | "update" | "delete")
                    && inner.values().all(|it| *it == true) =>
            {
                only.clone()
            }
            inner => return quote!(#key(#(#inner),*)),
        },
        scalar => literal(scalar),
    };
    quote!(#key = #assigned)
}

/// The field's type says which collection it is.
fn default(value: &Json) -> TokenStream {
    let element = |it: &Json| match json(it) {
        text if it.is_string() => quote!(#text.to_owned()),
        other => other,
    };
    let entry = |(key, it): (&String, &Json)| {
        let value = element(it);
        quote!((#key.to_owned(), #value))
    };
    let elements = match value {
        Json::Array(items) => Vec::from_iter(items.iter().map(element)),
        Json::Object(entries) => entries.iter().map(entry).collect(),
        scalar => return json(scalar),
    };
    quote!([#(#elements),*].into_iter().collect())
}

/// One that is no option of a field.
pub(super) fn rule(rule: &Rule) -> Option<TokenStream> {
    let (key, names) = match rule {
        Rule::OneOf(Quantity::Exactly, names) => (quote!(exactly_one_of), names),
        Rule::OneOf(Quantity::AtMost, names) => (quote!(at_most_one_of), names),
        Rule::OneOf(Quantity::AtLeast, names) => (quote!(at_least_one_of), names),
        Rule::Requires(..) => return None,
    };
    let fields = names.iter().map(|it| field(it));
    Some(quote!(#key(#(#fields),*)))
}

fn field(name: &str) -> TokenStream {
    path(&Scope::default().identifier(name))
}

/// `Paging::page("page").size("limit", 50)`
fn paging(written: &Json) -> TokenStream {
    let Json::Object(parts) = written else {
        let scheme = path(written.as_str().unwrap_or("none"));
        return quote!(Paging::#scheme());
    };
    let calls = parts.iter().map(|(name, given)| {
        let (function, arguments) = (
            path(name),
            given
                .as_array()
                .map_or(std::slice::from_ref(given), Vec::as_slice)
                .iter()
                .map(literal),
        );
        quote!(#function(#(#arguments),*))
    });
    // `size` sorts after each scheme.
    quote!(Paging::#(#calls).*)
}

fn literal(value: &Json) -> TokenStream {
    match value {
        Json::Array(_) | Json::Object(_) | Json::Null => json(&value.to_string().into()),
        scalar => json(scalar),
    }
}

/// As `json!` takes it.
pub(crate) fn json(value: &Json) -> TokenStream {
    match value {
        Json::Null => quote!(null),
        Json::Bool(flag) => quote!(#flag),
        Json::String(text) => quote!(#text),
        Json::Number(number) => {
            let literal = number.as_i128().map_or_else(
                || Literal::f64_unsuffixed(number.as_f64().unwrap_or_default()),
                Literal::i128_unsuffixed,
            );
            quote!(#literal)
        }
        Json::Array(items) => {
            let items = items.iter().map(json);
            quote!([#(#items),*])
        }
        Json::Object(entries) => {
            let (keys, values) = (entries.keys(), entries.values().map(json));
            quote!({#(#keys: #values),*})
        }
    }
}
