//! Doc comments, which become descriptions in the schema.

use crate::options::string_literal;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr};

pub(crate) struct Doc {
    lines: Vec<Expr>,
}

impl Doc {
    pub(crate) fn parse(attributes: &[Attribute]) -> Option<Self> {
        let lines: Vec<Expr> = attributes
            .iter()
            .filter(|attribute| is_doc(attribute))
            .filter_map(|attribute| attribute.meta.require_name_value().ok())
            .map(|doc| doc.value.clone())
            .collect();
        if lines.is_empty() {
            return None;
        }
        Some(Self { lines })
    }

    /// `None` if only the compiler knows a line, as with `#[doc = include_str!(…)]`.
    fn text(&self) -> Option<String> {
        let mut lines = Vec::new();
        for line in &self.lines {
            let line = string_literal(line)?.value();
            let unindented = line.strip_prefix(' ').unwrap_or(&line);
            lines.push(unindented.trim_end().to_owned());
        }
        Some(lines.join("\n").trim().to_owned())
    }
}

/// Expands to a string expression.
impl ToTokens for Doc {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let lines = &self.lines;
        tokens.extend(match self.text() {
            Some(text) => quote!(#text),
            None => quote!(::core::concat!(#(#lines, "\n"),*).trim()),
        });
    }
}

pub(crate) fn is_doc(attribute: &Attribute) -> bool {
    attribute.path().is_ident("doc")
}
