//! Names and doc comments.

use crate::errors::Errors;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, ExprLit, Lit};

pub(crate) fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let follows_word = index > 0 && letters[index - 1] != '_';
        let ends_acronym = || {
            letters
                .get(index + 1)
                .is_some_and(|next| next.is_lowercase())
        };
        if letter.is_uppercase()
            && follows_word
            && (!letters[index - 1].is_uppercase() || ends_acronym())
        {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// `also` lists the characters allowed besides `a-z` and `0-9`.
pub(crate) fn check(name: &str, also: &str, tokens: impl ToTokens, errors: &Errors) {
    let is_allowed = |letter: char| {
        letter.is_ascii_lowercase() || letter.is_ascii_digit() || also.contains(letter)
    };
    if !name.chars().all(is_allowed)
        || name
            .chars()
            .next()
            .is_none_or(|first| first.is_ascii_digit())
    {
        errors.at(
            tokens,
            format!("`{name}` is not a valid name: use only `a-z`, `0-9` and `{also}`, and start with a letter"),
        );
    }
}

/// Completes a message about a name that is not among `known`.
pub(crate) fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let scored = known
        .clone()
        .map(|candidate| (strsim::jaro_winkler(name, candidate), candidate));
    match scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
    {
        Some((_, closest)) => format!("did you mean `{closest}`?"),
        None => format!(
            "expected one of {}",
            known
                .map(|name| format!("`{name}`"))
                .collect::<Vec<_>>()
                .join(", ")
        ),
    }
}

/// The doc comment as a string expression, if there is one.
pub(crate) fn doc(attributes: &[Attribute]) -> Option<TokenStream> {
    let docs = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("doc"));
    let lines: Vec<_> = docs
        .filter_map(|doc| Some(&doc.meta.require_name_value().ok()?.value))
        .collect();
    let literal = |line: &Expr| match line {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) => {
            let text = text.value();
            Some(
                text.strip_prefix(' ')
                    .unwrap_or(&text)
                    .trim_end()
                    .to_owned(),
            )
        }
        _ => None,
    };
    match lines
        .iter()
        .map(|line| literal(line))
        .collect::<Option<Vec<_>>>()
    {
        _ if lines.is_empty() => None,
        Some(literals) => Some(literals.join("\n").trim().to_token_stream()),
        None => Some(quote!(::core::concat!(#(#lines, "\n"),*).trim())),
    }
}
