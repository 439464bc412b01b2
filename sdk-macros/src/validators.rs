//! The options that check one value, which fields and newtypes share.

use crate::options::Options;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, ExprUnary, Lit, LitInt, Path};

/// A bare integer would be an `i32`, which is too small for many bounds.
fn widened(number: &Expr) -> TokenStream {
    match number {
        Expr::Lit(ExprLit {
            lit: Lit::Int(int), ..
        }) if int.suffix().is_empty() => {
            let int = LitInt::new(&format!("{int}i128"), int.span());
            quote!(#int)
        }
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) => {
            quote!(::std::string::String::from(#text))
        }
        Expr::Unary(ExprUnary { op, expr, .. }) => {
            let operand = widened(expr);
            quote!(#op #operand)
        }
        other => quote!(#other),
    }
}

fn bounds(options: &mut Options<'_>, name: &'static str) -> [Option<Expr>; 2] {
    let Some((key, mut group)) = options.group(name) else {
        return [None, None];
    };
    if group.is_empty() {
        options.errors.at(
            key,
            format!("write `{name}(min = …)`, `{name}(max = …)` or both"),
        );
    }
    let bounds = [group.value("min"), group.value("max")];
    group.finish();
    bounds
}

/// Calls on an `Attribute` builder, for a value whose innermost type is `inner`.
pub(crate) fn builder_calls(options: &mut Options<'_>, inner: &TokenStream) -> TokenStream {
    let [min, max] = bounds(options, "range").map(|bound| bound.as_ref().map(widened).into_iter());
    let [min_length, max_length] = bounds(options, "length").map(Option::into_iter);
    let pattern = options.value::<Expr>("pattern").into_iter();
    let choices: Vec<_> = options.list::<Expr>("one_of").iter().map(widened).collect();
    let one_of = (!choices.is_empty()).then(|| quote!(.one_of([#(#choices),*])));
    let custom = options.list::<Path>("validate");
    let custom = custom
        .iter()
        .map(|path| quote_spanned!(path.span()=> .validate::<#inner>(|value| #path(value))));
    quote! {
        #(.min(#min))* #(.max(#max))* #(.min_length(#min_length))* #(.max_length(#max_length))*
        #(.pattern(#pattern))* #one_of #(#custom)*
    }
}
