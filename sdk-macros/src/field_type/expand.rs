//! The `FieldType` impl.

use super::choices::Choices;
use super::{FieldType, Newtype, Representation};
use crate::builder::Calls;
use crate::private::PRIVATE;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

/// The bodies of the trait's items, in terms of `value` and `self`.
struct Bodies {
    traits: Option<TokenStream>,
    shape: TokenStream,
    from_value: TokenStream,
    to_value: TokenStream,
}

impl FieldType<'_> {
    pub(super) fn expand(&self) -> TokenStream {
        let Bodies {
            traits,
            shape,
            from_value,
            to_value,
        } = match &self.representation {
            Representation::Parsed => parsed_bodies(),
            Representation::Choices(choices) => choice_bodies(choices),
            Representation::Newtype(newtype) => newtype_bodies(newtype),
        };
        let shape_calls = self.shape_calls();
        let text_impls = self.text_impls();
        let sdk = &self.sdk;
        let ident = &self.input.ident;
        let (impl_generics, type_generics, where_clause) = self.input.generics.split_for_impl();
        quote! {
            const _: () = {
                use #sdk as __tfsdk;

                #[automatically_derived]
                #[allow(clippy::all)]
                impl #impl_generics __tfsdk::FieldType for #ident #type_generics #where_clause {
                    type Inner = Self;
                    #traits

                    fn shape() -> __tfsdk::schema::Shape {
                        #shape #shape_calls
                    }

                    fn from_value(
                        value: __tfsdk::value::Value
                    ) -> ::core::result::Result<Self, __tfsdk::value::ValueError> {
                        #from_value
                    }

                    fn to_value(
                        &self
                    ) -> ::core::result::Result<__tfsdk::value::Value, __tfsdk::value::ValueError> {
                        #to_value
                    }
                }

                #text_impls
            };
        }
    }

    /// Each has the span of its option, so that a clash with the author's own impl points there.
    fn text_impls(&self) -> TokenStream {
        let Representation::Choices(choices) = &self.representation else {
            return TokenStream::new();
        };
        let ident = &self.input.ident;
        let variants = choices.all.iter().map(|choice| choice.variant);
        let spellings = choices.all.iter().map(|choice| &choice.spelling);
        let display = choices.display.as_ref().map(|option| {
            quote_spanned! {option.span()=>
                #[automatically_derived]
                impl ::core::fmt::Display for #ident {
                    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        f.pad(match *self { #(Self::#variants => #spellings),* })
                    }
                }
            }
        });
        let from_str = choices.from_str.as_ref().map(|option| {
            quote_spanned! {option.span()=>
                #[automatically_derived]
                impl ::core::str::FromStr for #ident {
                    type Err = __tfsdk::value::ValueError;

                    fn from_str(text: &str) -> ::core::result::Result<Self, __tfsdk::value::ValueError> {
                        __tfsdk::FieldType::from_value(::core::convert::From::from(text))
                    }
                }
            }
        });
        quote!(#display #from_str)
    }

    fn shape_calls(&self) -> Calls {
        let mut calls = Calls::default();
        if let Some(equal) = &self.equal {
            let private = PRIVATE.at(equal.span());
            calls.push(quote_spanned! {equal.span()=>
                .compared_by(|a, b| #private::equal_as::<Self>(a, b, #equal))
            });
        }
        if let Some(warn) = &self.warn {
            let private = PRIVATE.at(warn.span());
            calls.push(quote_spanned! {warn.span()=>
                .warned_by(|value, path| #private::warn_as::<Self>(value, path, #warn))
            });
        }
        calls.value("described_as", self.format.as_ref());
        calls
    }
}

fn parsed_bodies() -> Bodies {
    Bodies {
        traits: None,
        shape: quote!(#PRIVATE::parsed_shape::<Self>()),
        from_value: quote!(#PRIVATE::parse(value)),
        to_value: quote! {
            ::core::result::Result::Ok(
                __tfsdk::value::Value::String(::std::string::ToString::to_string(self))
            )
        },
    }
}

fn choice_bodies(choices: &Choices<'_>) -> Bodies {
    let variants: Vec<_> = choices.all.iter().map(|choice| choice.variant).collect();
    let spellings: Vec<_> = choices.all.iter().map(|choice| &choice.spelling).collect();
    let indices = 0..variants.len();
    Bodies {
        traits: None,
        shape: quote!(#PRIVATE::choice_shape(&[#(#spellings),*])),
        from_value: quote! {
            #PRIVATE::choose(&value, &[#(#spellings),*]).map(|index| match index {
                #(#indices => Self::#variants,)*
                _ => ::core::unreachable!(),
            })
        },
        to_value: quote! {
            ::core::result::Result::Ok(::core::convert::From::<&str>::from(match *self {
                #(Self::#variants => #spellings),*
            }))
        },
    }
}

fn newtype_bodies(newtype: &Newtype<'_>) -> Bodies {
    let ty = newtype.wrapped;
    let wrapped = quote!(<#ty as __tfsdk::FieldType>);
    let mut calls = newtype.validators.builder_calls(&quote!(#wrapped::Inner));
    calls.flag(newtype.sensitive.as_ref());
    Bodies {
        traits: Some(quote! {
            const TRAITS: #PRIVATE::Traits = #wrapped::TRAITS;
        }),
        shape: quote! {
            #PRIVATE::refined(#PRIVATE::wrapped_shape::<Self>(#wrapped::shape), |it| {
                let _ = it #calls;
            })
        },
        from_value: quote!(#wrapped::from_value(value).map(Self)),
        to_value: quote!(#wrapped::to_value(&self.0)),
    }
}
