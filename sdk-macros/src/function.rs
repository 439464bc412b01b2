//! `#[function]`: leaves the `fn` as it is, and adds one beside it that describes it.

use crate::builder::Calls;
use crate::docs::{self, Doc};
use crate::errors::Errors;
use crate::names::{self, Separators};
use crate::options::Options;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, FnArg, ItemFn, LitStr, Pat, Path, ReturnType, Signature, Type};

pub(crate) fn expand(arguments: TokenStream, item: ItemFn, errors: &Errors) -> TokenStream {
    let function = Function::parse(arguments, &item, errors);
    function.check(errors);
    let describer = function.expand();
    let item = without_parameter_docs(item);
    quote! {
        #item
        #describer
    }
}

/// Not the function's own name in the type namespace, where a module or crate could have it.
pub(crate) fn describer(function: &Ident) -> Ident {
    let span = function.span();
    format_ident!("__tfsdk_function_{}", function.unraw(), span = span)
}

/// The compiler allows no doc comment on a parameter.
fn without_parameter_docs(mut item: ItemFn) -> ItemFn {
    for input in &mut item.sig.inputs {
        if let FnArg::Typed(parameter) = input {
            parameter.attrs.retain(|attribute| !docs::is_doc(attribute));
        }
    }
    item
}

struct Function<'a> {
    item: &'a ItemFn,
    sdk: Path,
    name: LitStr,
    doc: Option<Doc>,
    deprecated: Option<Expr>,
    subcategory: Option<Expr>,
    parameters: Vec<Parameter<'a>>,
    /// `None` if the signature is refused.
    returned: Option<&'a Type>,
}

impl<'a> Function<'a> {
    fn parse(arguments: TokenStream, item: &'a ItemFn, errors: &Errors) -> Self {
        let ident = &item.sig.ident;
        let mut options = Options::parse([arguments], errors);
        let name = match options.name() {
            Some(name) => name,
            None => LitStr::new(&names::unraw(ident), ident.span()),
        };
        let sdk = options.sdk();
        let deprecated = options.value("deprecated");
        let subcategory = options.value("subcategory");
        options.finish();
        let inputs = item.sig.inputs.iter();
        let parameters = inputs.filter_map(|input| Parameter::parse(input, errors));
        Self {
            item,
            sdk,
            name,
            doc: Doc::parse(&item.attrs),
            deprecated,
            subcategory,
            parameters: parameters.collect(),
            returned: errors.ok(returned_type(&item.sig)),
        }
    }

    fn check(&self, errors: &Errors) {
        names::check(&self.name, Separators::Underscore, errors);
    }

    fn expand(&self) -> TokenStream {
        let sdk = &self.sdk;
        let visibility = &self.item.vis;
        let describer = describer(&self.item.sig.ident);
        let body = match self.returned {
            Some(returned) => self.description(returned),
            // The provider can still list the function, so that no second error follows.
            None => quote!(::core::unreachable!()),
        };
        quote! {
            #[doc(hidden)]
            #[allow(unused_variables)]
            #visibility fn #describer() -> #sdk::Function {
                #body
            }
        }
    }

    fn description(&self, returned: &Type) -> TokenStream {
        let Self { sdk, name, .. } = self;
        let ident = &self.item.sig.ident;
        let types = self.parameters.iter().map(|parameter| parameter.ty);
        let handler = quote! {
            |__arguments| ::core::result::Result::Ok(
                #ident(#(__arguments.take::<#types>()?),*)
            )
        };
        let function = quote_spanned!(returned.span()=> __tfsdk::Function::new(#name, #handler));
        let mut calls = Calls::default();
        calls.value("doc", self.doc.as_ref());
        calls.value("deprecated", self.deprecated.as_ref());
        calls.value("subcategory", self.subcategory.as_ref());
        for parameter in &self.parameters {
            calls.push(parameter.builder_call());
        }
        quote! {
            use #sdk as __tfsdk;
            #function #calls
        }
    }
}

/// The return type, if Terraform can call a function of this signature.
fn returned_type(signature: &Signature) -> syn::Result<&Type> {
    let refuse = |message| Err(syn::Error::new_spanned(&signature.ident, message));
    if signature.asyncness.is_some() {
        return refuse("a provider function must be pure, so it cannot be `async`");
    }
    if !signature.generics.params.is_empty() {
        return refuse("a provider function cannot be generic; use `Dynamic` for any type");
    }
    match &signature.output {
        ReturnType::Default => refuse("a provider function must return a value"),
        ReturnType::Type(_, ty) => Ok(ty),
    }
}

struct Parameter<'a> {
    name: String,
    ty: &'a Type,
    doc: Option<Doc>,
}

impl<'a> Parameter<'a> {
    fn parse(input: &'a FnArg, errors: &Errors) -> Option<Self> {
        let FnArg::Typed(parameter) = input else {
            errors.at(input, "a provider function takes no `self`");
            return None;
        };
        let name = match &*parameter.pat {
            Pat::Ident(pattern) => names::unraw(&pattern.ident),
            pattern => {
                let message = "give the parameter a plain name, which users will see";
                errors.at(pattern, message);
                String::new()
            }
        };
        Some(Self {
            name,
            ty: &parameter.ty,
            doc: Doc::parse(&parameter.attrs),
        })
    }

    fn builder_call(&self) -> TokenStream {
        let Self { name, ty, doc } = self;
        match doc {
            Some(doc) => quote!(.parameter::<#ty>(#name, #doc)),
            None => quote!(.parameter::<#ty>(#name, "")),
        }
    }
}
