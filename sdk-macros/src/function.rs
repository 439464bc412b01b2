//! `#[function]`: leaves the `fn` as it is, and adds one beside it that describes it.

use crate::errors::Errors;
use crate::names;
use crate::options::Options;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, FnArg, ItemFn, LitStr, Pat, ReturnType};

/// Not the function's own name in the type namespace, where a module or crate could have it.
pub(crate) fn describer(function: &Ident) -> Ident {
    format_ident!(
        "__tfsdk_function_{}",
        function.unraw(),
        span = function.span()
    )
}

pub(crate) fn expand(arguments: TokenStream, mut item: ItemFn, errors: &Errors) -> TokenStream {
    let mut options = Options::parse([arguments], errors);
    let ident = item.sig.ident.clone();
    let name = options
        .name()
        .unwrap_or_else(|| LitStr::new(&ident.unraw().to_string(), ident.span()));
    names::check(&name.value(), "_", &name, errors);
    let (sdk, deprecated) = (
        options.sdk(),
        options.value::<Expr>("deprecated").into_iter(),
    );
    options.finish();

    let (mut declared, mut taken) = (Vec::new(), Vec::new());
    for input in &mut item.sig.inputs {
        let FnArg::Typed(parameter) = input else {
            errors.at(input, "a provider function takes no `self`");
            continue;
        };
        let doc = names::doc(&parameter.attrs).unwrap_or(quote!(""));
        // The compiler allows no doc comment on a parameter.
        parameter
            .attrs
            .retain(|attribute| !attribute.path().is_ident("doc"));
        let name = match &*parameter.pat {
            Pat::Ident(pattern) => pattern.ident.unraw().to_string(),
            pattern => {
                errors.at(
                    pattern,
                    "give the parameter a plain name, which users will see",
                );
                String::new()
            }
        };
        let ty = &parameter.ty;
        declared.push(quote!(.parameter::<#ty>(#name, #doc)));
        taken.push(quote!(__arguments.take::<#ty>()?));
    }

    let problem = match &item.sig.output {
        _ if item.sig.asyncness.is_some() => {
            Err("a provider function must be pure, so it cannot be `async`")
        }
        _ if !item.sig.generics.params.is_empty() => {
            Err("a provider function cannot be generic; use `Dynamic` for any type")
        }
        ReturnType::Default => Err("a provider function must return a value"),
        ReturnType::Type(_, ty) => Ok(ty),
    };
    let doc = names::doc(&item.attrs).into_iter();
    let body = match problem {
        Ok(returned) => {
            let call = quote!(|__arguments| ::core::result::Result::Ok(#ident(#(#taken),*)));
            let new = quote_spanned!(returned.span()=> __tfsdk::Function::new(#name, #call));
            quote!(use #sdk as __tfsdk; #new #(.doc(#doc))* #(.deprecated(#deprecated))* #(#declared)*)
        }
        Err(problem) => {
            errors.at(&ident, problem);
            quote!(::core::unreachable!())
        }
    };
    let (visibility, describer) = (&item.vis, describer(&ident));
    quote! {
        #item

        #[doc(hidden)]
        #[allow(unused_variables)]
        #visibility fn #describer() -> #sdk::Function { #body }
    }
}
