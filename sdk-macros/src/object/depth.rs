//! `#[tf(depth = 3)]`: an object that contains itself.

use super::expand::Bodies;
use crate::options::Options;
use crate::private::PRIVATE;
use proc_macro2::TokenStream;
use quote::quote;
use std::num::NonZeroUsize;
use syn::{Generics, LitInt};

#[derive(Clone, Copy)]
pub(super) struct Depth(usize);

impl Depth {
    pub(super) fn parse(options: &mut Options<'_>) -> Option<Self> {
        let literal: LitInt = options.value("depth")?;
        let levels = literal.base10_parse::<NonZeroUsize>().inspect_err(|_| {
            let message = "`depth` counts the levels, the outermost too; write 1 or more";
            options.errors.at(&literal, message);
        });
        Some(Self(levels.map_or(1, NonZeroUsize::get)))
    }

    pub(super) fn count_levels(self, bodies: Bodies) -> Bodies {
        let Bodies {
            schema,
            decode,
            encode,
        } = bodies;
        let levels = self.0;
        let recursive = quote!(#PRIVATE::Recursive::of::<Self>(#levels));
        Bodies {
            schema: quote!(#recursive.describe(|| { #schema })),
            decode: quote!(#recursive.decode(attributes, |attributes| { #decode })),
            encode: quote!(#recursive.encode(attributes, |attributes| { #encode })),
        }
    }
}

/// Written for each such type, since one impl for every `Box` would clash with authors' own.
pub(super) fn boxed_impl(this: &TokenStream, generics: &Generics) -> TokenStream {
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let unboxed = quote!(<#this as __tfsdk::FieldType>);
    quote! {
        #[automatically_derived]
        impl #impl_generics __tfsdk::FieldType for ::std::boxed::Box<#this> #where_clause {
            type Inner = #this;
            const TRAITS: #PRIVATE::Traits = #unboxed::TRAITS;

            fn shape() -> __tfsdk::schema::Shape {
                #unboxed::shape()
            }

            fn from_value(
                value: __tfsdk::value::Value
            ) -> ::core::result::Result<Self, __tfsdk::value::ValueError> {
                #unboxed::from_value(value).map(Self::new)
            }

            fn to_value(
                &self
            ) -> ::core::result::Result<__tfsdk::value::Value, __tfsdk::value::ValueError> {
                #unboxed::to_value(self)
            }
        }
    }
}
