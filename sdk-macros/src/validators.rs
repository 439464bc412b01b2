//! The options that check one value, which fields and newtypes share.

use crate::builder::Calls;
use crate::options::{Group, Options, literal};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprUnary, Lit, LitInt, Path};

pub(crate) struct Validators {
    range: Bounds,
    length: Bounds,
    pattern: Option<Expr>,
    one_of: Vec<Expr>,
    functions: Vec<Path>,
}

impl Validators {
    pub(crate) fn parse(options: &mut Options<'_>) -> Self {
        Self {
            range: Bounds::parse(options, "range"),
            length: Bounds::parse(options, "length"),
            pattern: options.value("pattern"),
            one_of: options.list("one_of"),
            functions: options.list("validate"),
        }
    }

    /// Calls on an `Attribute` builder, for a value whose innermost type is `inner`.
    pub(crate) fn builder_calls(&self, inner: &TokenStream) -> Calls {
        let mut calls = Calls::default();
        calls.value("min", self.range.min.as_ref().map(widened));
        calls.value("max", self.range.max.as_ref().map(widened));
        calls.value("min_length", self.length.min.as_ref());
        calls.value("max_length", self.length.max.as_ref());
        calls.value("pattern", self.pattern.as_ref());
        if !self.one_of.is_empty() {
            let choices = self.one_of.iter().map(widened);
            calls.push(quote!(.one_of([#(#choices),*])));
        }
        for function in &self.functions {
            calls.push(quote_spanned! {function.span()=>
                .validate::<#inner>(|value| #function(value))
            });
        }
        calls
    }
}

#[derive(Default)]
struct Bounds {
    min: Option<Expr>,
    max: Option<Expr>,
}

impl Bounds {
    fn parse(outer: &mut Options<'_>, name: &'static str) -> Self {
        let Some(Group { key, mut options }) = outer.group(name) else {
            return Self::default();
        };
        if options.is_empty() {
            let message = format!("write `{name}(min = …)`, `{name}(max = …)` or both");
            outer.errors.at(key, message);
        }
        let min = options.value("min");
        let max = options.value("max");
        options.finish();
        Self { min, max }
    }
}

/// A bare integer would be an `i32`, which is too small for many bounds.
fn widened(value: &Expr) -> TokenStream {
    if let Expr::Unary(ExprUnary { op, expr, .. }) = value {
        let operand = widened(expr);
        return quote!(#op #operand);
    }
    match literal(value) {
        Some(Lit::Int(int)) if int.suffix().is_empty() => {
            let wide = LitInt::new(&format!("{int}i128"), int.span());
            quote!(#wide)
        }
        Some(Lit::Str(text)) => quote!(::std::string::String::from(#text)),
        _ => quote!(#value),
    }
}
