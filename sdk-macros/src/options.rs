//! Reads `"name", flag, key = value, list(…)`. An option is known by being asked for, so that what
//! is left at the end is a mistake, and the names asked for are the suggestions.

use crate::errors::Errors;
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use std::mem;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Meta, Path, Token, token};
use tfsdk_model::names;

/// One option, as the author wrote it.
pub(crate) struct Entry {
    pub(crate) key: Ident,
    pub(crate) form: Form,
}

pub(crate) enum Form {
    /// `key`
    Flag,
    /// `key = value`
    Value(Box<Expr>),
    /// `key(…)`
    List(TokenStream),
}

impl Entry {
    /// What follows the key in `key(…)` or `key = …`.
    pub(crate) fn contents(self, errors: &Errors) -> TokenStream {
        match self.form {
            Form::List(list) => list,
            Form::Value(value) => value.into_token_stream(),
            Form::Flag => {
                errors.at(&self.key, format!("write `{}(…)`", self.key));
                TokenStream::new()
            }
        }
    }
}

impl Parse for Entry {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let key = Ident::parse_any(input)?;
        let form = if input.parse::<Option<Token![=]>>()?.is_some() {
            Form::Value(input.parse()?)
        } else if input.peek(token::Paren) {
            let list;
            syn::parenthesized!(list in input);
            Form::List(list.parse()?)
        } else {
            Form::Flag
        };
        Ok(Self { key, form })
    }
}

enum Item {
    Name(LitStr),
    Entry(Entry),
}

impl Parse for Item {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if input.peek(LitStr) {
            input.parse().map(Self::Name)
        } else {
            input.parse().map(Self::Entry)
        }
    }
}

/// An option that holds options, as in `range(min = 1)`.
pub(crate) struct Group<'e> {
    pub(crate) key: Ident,
    pub(crate) options: Options<'e>,
}

pub(crate) struct Options<'e> {
    pub(crate) errors: &'e Errors,
    unread: Vec<Item>,
    /// The names that have been asked for.
    known: Vec<&'static str>,
    /// The keys of those that were given.
    found: Vec<Ident>,
}

impl<'e> Options<'e> {
    pub(crate) fn parse(lists: impl IntoIterator<Item = TokenStream>, errors: &'e Errors) -> Self {
        let unread = lists
            .into_iter()
            .filter_map(|list| errors.ok(comma_separated(list)))
            .flatten()
            .collect();
        Self {
            errors,
            unread,
            known: Vec::new(),
            found: Vec::new(),
        }
    }

    /// The options in all attributes of that name.
    pub(crate) fn of(attributes: &[Attribute], name: &str, errors: &'e Errors) -> Self {
        let lists = attributes
            .iter()
            .filter(|attribute| attribute.path().is_ident(name))
            .filter(|attribute| !matches!(attribute.meta, Meta::Path(_)))
            .filter_map(|attribute| errors.ok(attribute.meta.require_list()))
            .map(|list| list.tokens.clone());
        Self::parse(lists, errors)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.unread.is_empty()
    }

    /// The leading string.
    pub(crate) fn name(&mut self) -> Option<LitStr> {
        let Some(Item::Name(name)) = self.unread.first() else {
            return None;
        };
        let name = name.clone();
        self.unread.remove(0);
        Some(name)
    }

    /// Every use of an option that may be repeated.
    pub(crate) fn all(&mut self, name: &'static str) -> Vec<Entry> {
        self.known.push(name);
        let mut entries = Vec::new();
        for item in mem::take(&mut self.unread) {
            match item {
                Item::Entry(entry) if entry.key == name => entries.push(entry),
                other => self.unread.push(other),
            }
        }
        if let Some(first) = entries.first() {
            self.found.push(first.key.clone());
        }
        entries
    }

    /// An option that may be given once, in any form.
    pub(crate) fn one(&mut self, name: &'static str) -> Option<Entry> {
        let mut entries = self.all(name).into_iter();
        let first = entries.next();
        for again in entries {
            let message = format!("`{name}` is given twice");
            self.errors.at(again.key, message);
        }
        first
    }

    /// The key of a bare `name`.
    pub(crate) fn flag(&mut self, name: &'static str) -> Option<Ident> {
        let entry = self.one(name)?;
        if !matches!(entry.form, Form::Flag) {
            let message = format!("`{name}` takes no value");
            self.errors.at(&entry.key, message);
        }
        Some(entry.key)
    }

    /// The key of `name = false`. Any other use of the name is left unread.
    pub(crate) fn denial(&mut self, name: &'static str) -> Option<Ident> {
        let is_false = |value| matches!(literal(value), Some(Lit::Bool(it)) if !it.value);
        let (index, key) = self
            .unread
            .iter()
            .enumerate()
            .find_map(|(index, item)| match item {
                Item::Entry(Entry {
                    key,
                    form: Form::Value(value),
                }) if key == name && is_false(value) => Some((index, key.clone())),
                _ => None,
            })?;
        self.unread.remove(index);
        self.found.push(key.clone());
        Some(key)
    }

    /// The value in `name = value`.
    pub(crate) fn value<T: Parse>(&mut self, name: &'static str) -> Option<T> {
        let entry = self.one(name)?;
        let Form::Value(value) = entry.form else {
            self.errors.at(entry.key, format!("write `{name} = …`"));
            return None;
        };
        self.errors.ok(syn::parse2(value.into_token_stream()))
    }

    /// Each `name(a, b)`, or `name = a`, as its list.
    pub(crate) fn lists<T: Parse>(&mut self, name: &'static str) -> Vec<Vec<T>> {
        let errors = self.errors;
        self.all(name)
            .into_iter()
            .map(|entry| entry.contents(errors))
            .filter_map(|contents| errors.ok(comma_separated(contents)))
            .collect()
    }

    /// The elements of all those lists together.
    pub(crate) fn list<T: Parse>(&mut self, name: &'static str) -> Vec<T> {
        self.lists(name).into_iter().flatten().collect()
    }

    /// The options inside `name(…)`.
    pub(crate) fn group(&mut self, name: &'static str) -> Option<Group<'e>> {
        let Entry { key, form } = self.one(name)?;
        let contents = match form {
            Form::List(contents) => contents,
            Form::Flag => TokenStream::new(),
            Form::Value(_) => {
                self.errors.at(key, format!("write `{name}(option = …)`"));
                return None;
            }
        };
        let options = Self::parse([contents], self.errors);
        Some(Group { key, options })
    }

    /// The path of the `tfsdk` crate.
    pub(crate) fn sdk(&mut self) -> Path {
        let renamed = self.value("crate");
        renamed.unwrap_or_else(|| syn::parse_quote!(::tfsdk))
    }

    /// The keys of the options that have been read since the last call.
    pub(crate) fn take_found(&mut self) -> Vec<Ident> {
        mem::take(&mut self.found)
    }

    /// All of them, for the model to read.
    pub(crate) fn into_entries(mut self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for item in mem::take(&mut self.unread) {
            match item {
                Item::Entry(entry) => entries.push(entry),
                name => self.unread.push(name),
            }
        }
        self.finish();
        entries
    }

    /// Reports what nobody asked for.
    pub(crate) fn finish(self) {
        for item in &self.unread {
            match item {
                Item::Name(text) => self.errors.at(text, "expected an option, not a string"),
                Item::Entry(Entry { key, .. }) => {
                    let hint = self.hint(&key.to_string());
                    let message = format!("unknown option `{key}`; {hint}");
                    self.errors.at(key, message);
                }
            }
        }
    }

    fn hint(&self, unknown: &str) -> String {
        match unknown {
            "computed" => "the type says that: write `Computed<T>`".into(),
            "write_only" => "the type says that: write `WriteOnly<T>`".into(),
            _ => names::suggestion(unknown, &self.known),
        }
    }
}

pub(crate) fn comma_separated<T: Parse>(list: TokenStream) -> syn::Result<Vec<T>> {
    let elements = Punctuated::<T, Token![,]>::parse_terminated.parse2(list)?;
    Ok(elements.into_iter().collect())
}

pub(crate) fn literal(expression: &Expr) -> Option<&Lit> {
    match expression {
        Expr::Lit(ExprLit { lit, .. }) => Some(lit),
        _ => None,
    }
}

pub(crate) fn string_literal(expression: &Expr) -> Option<&LitStr> {
    match literal(expression)? {
        Lit::Str(text) => Some(text),
        _ => None,
    }
}
