//! An attribute's options as the model reads them, beside the tokens that errors point at.

use crate::errors::Errors;
use crate::options::{Entry, Form, comma_separated, literal};
use proc_macro2::TokenStream;
use quote::ToTokens;
use serde_json::{Map, Value as Json, json};
use std::collections::BTreeMap;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Expr, ExprUnary, Ident, Lit, LitStr, Token};
use tfsdk_model::options::{self, Mistake, Options};

/// Their values are the author's code, which the model cannot hold.
const EXPRESSIONS: [&str; 2] = ["provider", "paging"];

/// Their keys are the API's names, and their values constants or fields.
const EXTRAS: [&str; 3] = ["body", "query", "headers"];

#[cfg_attr(
    not(feature = "rest"),
    allow(dead_code, reason = "only `#[rest]` needs all of it")
)]
pub(crate) struct Written {
    pub(crate) options: Json,
    /// By a name such as `create.path`.
    given: BTreeMap<String, Given>,
}

struct Given {
    key: TokenStream,
    value: Option<Expr>,
}

#[cfg_attr(
    not(feature = "rest"),
    allow(dead_code, reason = "only `#[rest]` needs all of it")
)]
impl Written {
    pub(crate) fn of(entries: Vec<Entry>, errors: &Errors) -> Self {
        let mut written = Self {
            options: Json::Null,
            given: BTreeMap::new(),
        };
        written.options = written.table("", entries, errors);
        written
    }

    /// The options, with each mistake reported.
    pub(crate) fn read<T: Options>(&self, errors: &Errors) -> T {
        let (options, mistakes) = options::patched(&T::default(), &self.options);
        self.report(mistakes, errors);
        options
    }

    pub(crate) fn report(&self, mistakes: Vec<Mistake>, errors: &Errors) {
        for Mistake { at, message } in mistakes {
            errors.at(
                self.token(&Vec::from_iter(at.iter().map(|it| &**it))),
                message,
            );
        }
    }

    /// The option's value if it is a string, else its name, or else what is around it.
    pub(crate) fn token(&self, at: &[&str]) -> TokenStream {
        match (self.given.get(&at.join(".")), at.split_last()) {
            (
                Some(Given {
                    value: Some(value), ..
                }),
                _,
            ) if matches!(literal(value), Some(Lit::Str(_))) => value.to_token_stream(),
            (Some(given), _) => given.key.clone(),
            (None, Some((_, outer))) => self.token(outer),
            (None, None) => TokenStream::new(),
        }
    }

    /// Takes these options as if they had been written inside `outer(…)`.
    pub(crate) fn move_into(&mut self, outer: &str, names: &[&str]) {
        for name in names {
            if let Some(value) = self.options.as_object_mut().and_then(|it| it.remove(*name)) {
                self.options[outer][name] = value;
            }
        }
        let is_moved = |key: &str| {
            names
                .iter()
                .any(|name| tfsdk_model::names::is_within(key, name))
        };
        let placed = |(key, given): (String, Given)| match is_moved(&key) {
            true => (format!("{outer}.{key}"), given),
            false => (key, given),
        };
        self.given = std::mem::take(&mut self.given)
            .into_iter()
            .map(placed)
            .collect();
    }

    /// The function or expression that an option names.
    pub(crate) fn code(&self, name: &str) -> Option<&Expr> {
        self.given.get(name)?.value.as_ref()
    }

    pub(crate) fn first_key(&self) -> Option<&TokenStream> {
        self.given.values().next().map(|it| &it.key)
    }

    fn table(&mut self, outer: &str, entries: Vec<Entry>, errors: &Errors) -> Json {
        let mut table = Map::new();
        for Entry { key, form } in entries {
            let own = key.unraw().to_string();
            let name = tfsdk_model::names::nested(outer, &own);
            let (json, value) = match form {
                Form::Flag => (true.into(), None),
                Form::Value(value) => (scalar(&value), Some(*value)),
                Form::List(list) if EXTRAS.contains(&&*own) => {
                    (self.body(&name, list, errors), None)
                }
                Form::List(list) => (self.group(&name, list, errors), None),
            };
            if self
                .given
                .insert(
                    name,
                    Given {
                        key: key.to_token_stream(),
                        value,
                    },
                )
                .is_some()
            {
                errors.at(&key, format!("`{key}` is given twice"));
            }
            if !EXPRESSIONS.contains(&&*own) {
                table.insert(own, json);
            }
        }
        table.into()
    }

    /// `ready("up", 2)` is a list, and `wait(status = "state")` a table.
    fn group(&mut self, name: &str, list: TokenStream, errors: &Errors) -> Json {
        let literals = comma_separated::<Lit>(list.clone())
            .ok()
            .filter(|it| !it.is_empty());
        match literals {
            Some(literals) => literals.iter().map(of_literal).collect(),
            None => self.table(
                name,
                errors.ok(comma_separated(list)).unwrap_or_default(),
                errors,
            ),
        }
    }

    fn body(&mut self, name: &str, list: TokenStream, errors: &Errors) -> Json {
        let extras: Vec<Extra> = errors.ok(comma_separated(list)).unwrap_or_default();
        let mut table = Map::new();
        for Extra { place, value } in extras {
            let json = match value {
                Expr::Path(_) => json!({"field": scalar(&value)}),
                _ => scalar(&value),
            };
            self.given.insert(
                format!("{name}.{place}"),
                Given {
                    key: value.to_token_stream(),
                    value: None,
                },
            );
            table.insert(place, json);
        }
        table.into()
    }
}

/// `key = "constant"`, or `"a.key" = field`.
struct Extra {
    place: String,
    value: Expr,
}

impl Parse for Extra {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let place = match input.parse::<Option<LitStr>>()? {
            Some(text) => text.value(),
            None => Ident::parse_any(input)?.unraw().to_string(),
        };
        input.parse::<Token![=]>()?;
        Ok(Self {
            place,
            value: input.parse()?,
        })
    }
}

/// A word or a path is its text.
fn scalar(value: &Expr) -> Json {
    match value {
        Expr::Lit(given) => of_literal(&given.lit),
        Expr::Group(group) => scalar(&group.expr),
        Expr::Array(list) => list.elems.iter().map(scalar).collect(),
        Expr::Unary(ExprUnary { expr, .. }) => {
            format!("-{}", scalar(expr)).parse().unwrap_or_default()
        }
        Expr::Path(given) => Vec::from_iter(
            given
                .path
                .segments
                .iter()
                .map(|it| it.ident.unraw().to_string()),
        )
        .join("::")
        .into(),
        other => other.to_token_stream().to_string().into(),
    }
}

fn of_literal(literal: &Lit) -> Json {
    match literal {
        Lit::Str(text) => text.value().into(),
        Lit::Bool(flag) => flag.value.into(),
        Lit::Int(number) => number.base10_digits().parse().unwrap_or_default(),
        Lit::Float(number) => number.base10_digits().parse().unwrap_or_default(),
        other => other.to_token_stream().to_string().into(),
    }
}
