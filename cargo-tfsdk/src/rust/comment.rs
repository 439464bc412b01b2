//! Text as comments.

use crate::names;
use proc_macro2::TokenStream;
use quote::quote;

const WIDTH: usize = 92;

fn lines(text: &str) -> Vec<String> {
    let text = names::printable(text);
    text.trim()
        .lines()
        .flat_map(wrap)
        .map(|line| line.trim_end().to_owned())
        .collect()
}

fn spaced(text: &str) -> impl Iterator<Item = String> {
    lines(text)
        .into_iter()
        .map(|line| format!(" {line}").trim_end().to_owned())
}

pub(crate) fn doc(text: &str) -> TokenStream {
    let lines = spaced(text);
    quote!(#(#[doc = #lines])*)
}

/// For the top of a file.
pub(crate) fn header(text: &str) -> TokenStream {
    let lines = spaced(text);
    quote!(#(#![doc = #lines])*)
}

/// What the macros will make of [`doc`].
pub(crate) fn doc_text(text: &str) -> String {
    lines(text).join("\n").trim().to_owned()
}

/// Leaves alone what may be a table or code, and starts no line with what Markdown takes for a marker.
fn wrap(line: &str) -> Vec<String> {
    if line.starts_with(['|', ' ', '#']) {
        return vec![line.to_owned()];
    }
    let mut lines = Vec::<String>::new();
    for word in line.split(' ') {
        let may_start_line = word.starts_with(|it: char| it.is_alphabetic() || "([\"".contains(it))
            || (word.starts_with('`') && !word.starts_with("```"));
        match lines.last_mut() {
            Some(last) if last.len() + word.len() < WIDTH || !may_start_line => {
                *last += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
