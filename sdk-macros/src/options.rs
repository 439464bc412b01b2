//! Reads `"name", flag, key = value, list(…)`. An option is known by being asked for, so that what
//! is left at the end is a mistake, and the names asked for are the suggestions.

use crate::errors::Errors;
use crate::names::suggestion;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, LitStr, Meta, Token, token};

pub(crate) enum Given {
    Flag,
    Value(Box<Expr>),
    List(TokenStream),
}

enum Item {
    Name(LitStr),
    Option(Ident, Given),
}

impl Parse for Item {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if input.peek(LitStr) {
            return input.parse().map(Self::Name);
        }
        let name = Ident::parse_any(input)?;
        let given = if input.parse::<Option<Token![=]>>()?.is_some() {
            Given::Value(input.parse()?)
        } else if input.peek(token::Paren) {
            let list;
            syn::parenthesized!(list in input);
            Given::List(list.parse()?)
        } else {
            Given::Flag
        };
        Ok(Self::Option(name, given))
    }
}

pub(crate) struct Options<'e> {
    pub(crate) errors: &'e Errors,
    items: Vec<Item>,
    known: Vec<&'static str>,
    /// The options that were given and have been asked for.
    seen: Vec<Ident>,
}

impl<'e> Options<'e> {
    pub(crate) fn parse(lists: impl IntoIterator<Item = TokenStream>, errors: &'e Errors) -> Self {
        let parse = |list| errors.ok(Punctuated::<Item, Token![,]>::parse_terminated.parse2(list));
        Self {
            errors,
            items: lists.into_iter().filter_map(parse).flatten().collect(),
            known: Vec::new(),
            seen: Vec::new(),
        }
    }

    /// The options in all attributes of that name.
    pub(crate) fn of(attributes: &[Attribute], name: &str, errors: &'e Errors) -> Self {
        let named = attributes
            .iter()
            .filter(|it| it.path().is_ident(name) && !matches!(it.meta, Meta::Path(_)));
        Self::parse(
            named.filter_map(|it| Some(errors.ok(it.meta.require_list())?.tokens.clone())),
            errors,
        )
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The leading string.
    pub(crate) fn name(&mut self) -> Option<LitStr> {
        let Some(Item::Name(name)) = self.items.first() else {
            return None;
        };
        let name = name.clone();
        self.items.remove(0);
        Some(name)
    }

    pub(crate) fn all(&mut self, name: &'static str) -> Vec<(Ident, Given)> {
        self.known.push(name);
        let taken = self.items.extract_if(
            ..,
            |item| matches!(item, Item::Option(key, _) if key == name),
        );
        let taken = taken.filter_map(|item| {
            if let Item::Option(key, given) = item {
                Some((key, given))
            } else {
                None
            }
        });
        let taken: Vec<_> = taken.collect();
        self.seen.extend(taken.first().map(|(key, _)| key.clone()));
        taken
    }

    pub(crate) fn one(&mut self, name: &'static str) -> Option<(Ident, Given)> {
        let mut all = self.all(name).into_iter();
        let first = all.next();
        all.for_each(|(again, _)| self.errors.at(again, format!("`{name}` is given twice")));
        first
    }

    pub(crate) fn flag(&mut self, name: &'static str) -> Option<Ident> {
        let (key, given) = self.one(name)?;
        if !matches!(given, Given::Flag) {
            self.errors.at(&key, format!("`{name}` takes no value"));
        }
        Some(key)
    }

    pub(crate) fn value<T: Parse>(&mut self, name: &'static str) -> Option<T> {
        match self.one(name)? {
            (_, Given::Value(value)) => self.errors.ok(syn::parse2(value.into_token_stream())),
            (key, _) => {
                self.errors.at(key, format!("write `{name} = …`"));
                None
            }
        }
    }

    /// Each `name(a, b)`, or `name = a`, as its list.
    pub(crate) fn lists<T: Parse>(&mut self, name: &'static str) -> Vec<Vec<T>> {
        let errors = self.errors;
        let parse = |(key, given): (Ident, Given)| {
            let list =
                Punctuated::<T, Token![,]>::parse_terminated.parse2(contents(&key, given, errors));
            Some(errors.ok(list)?.into_iter().collect())
        };
        self.all(name).into_iter().filter_map(parse).collect()
    }

    pub(crate) fn list<T: Parse>(&mut self, name: &'static str) -> Vec<T> {
        self.lists(name).into_iter().flatten().collect()
    }

    /// The options inside `name(…)`.
    pub(crate) fn group(&mut self, name: &'static str) -> Option<(Ident, Self)> {
        let (key, given) = self.one(name)?;
        let inner = match given {
            Given::List(inner) => inner,
            Given::Flag => TokenStream::new(),
            Given::Value(_) => {
                self.errors.at(key, format!("write `{name}(option = …)`"));
                return None;
            }
        };
        Some((key, Self::parse([inner], self.errors)))
    }

    /// The path of the `tfsdk` crate.
    pub(crate) fn sdk(&mut self) -> TokenStream {
        self.value::<syn::Path>("crate")
            .map_or(quote!(::tfsdk), ToTokens::into_token_stream)
    }

    /// Reports what nobody asked for, and returns the options that were given.
    pub(crate) fn finish(self) -> Vec<Ident> {
        for item in &self.items {
            match item {
                Item::Name(text) => self.errors.at(text, "expected an option, not a string"),
                Item::Option(key, _) => {
                    let hint = match &*key.to_string() {
                        _ if self.known.is_empty() => "this takes only a name".into(),
                        "computed" => "the type says that: write `Computed<T>`".into(),
                        "write_only" => "the type says that: write `WriteOnly<T>`".into(),
                        key => suggestion(key, self.known.iter().copied()),
                    };
                    self.errors
                        .at(key, format!("unknown option `{key}`; {hint}"));
                }
            }
        }
        self.seen
    }
}

pub(crate) fn contents(key: &Ident, given: Given, errors: &Errors) -> TokenStream {
    match given {
        Given::List(list) => list,
        Given::Value(value) => value.into_token_stream(),
        Given::Flag => {
            errors.at(key, format!("write `{key}(…)`"));
            TokenStream::new()
        }
    }
}
