//! What a generic object adds to its `Object` impl.

use super::Object;
use crate::errors::Errors;
use crate::field::{Field, Storage};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Generics, WherePredicate, parse_quote};

impl Object<'_> {
    pub(crate) fn is_generic(&self) -> bool {
        !self.generics.params.is_empty()
    }

    /// The author's generics, with the bounds that the fields need.
    pub(super) fn bounded_generics(&self) -> Generics {
        let mut generics = self.generics.clone();
        let bounds = &mut generics.make_where_clause().predicates;
        for parameter in self.generics.type_params() {
            let parameter = &parameter.ident;
            bounds.push(parse_quote!(#parameter: 'static));
            bounds.extend(
                self.fields
                    .iter()
                    .filter_map(|field| bound(field, parameter)),
            );
        }
        generics
    }

    /// An impl for some of a generic type's parameters cannot be found, and a check that silently
    /// never runs is worse than an error. So without `validate`, any impl clashes with this one. The
    /// compiler then shows the macro's name.
    pub(super) fn refuse_unannounced_validate(&self) -> Option<TokenStream> {
        if !self.is_generic() || self.validate.is_some() {
            return None;
        }
        let ident = self.ident;
        let generics = self.bounded_generics();
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
        Some(quote! {
            macro_rules! write_tf_validate_on_a_generic_type_that_implements_validate {
                () => {
                    impl #impl_generics __tfsdk::Validate for #ident #type_generics #where_clause {
                        fn validate(_: &mut __tfsdk::Config<Self>) -> __tfsdk::Result<()> {
                            ::core::result::Result::Ok(())
                        }
                    }
                };
            }
            write_tf_validate_on_a_generic_type_that_implements_validate!();
        })
    }
}

/// `false` after reporting one.
pub(super) fn has_no_lifetime(generics: &Generics, errors: &Errors) -> bool {
    let Some(lifetime) = generics.lifetimes().next() else {
        return true;
    };
    errors.at(
        lifetime,
        "an object owns its values, so it cannot have a lifetime",
    );
    false
}

/// Private and serde fields need traits of other crates, so their bounds are left to the author.
fn bound(field: &Field<'_>, parameter: &Ident) -> Option<WherePredicate> {
    let ty = field.ty.to_token_stream();
    if !mentions(ty.clone(), parameter) {
        return None;
    }
    match field.storage {
        Storage::Flattened if is_itself_or_optional(&ty, parameter) => {
            Some(parse_quote!(#parameter: __tfsdk::Object))
        }
        Storage::Attribute | Storage::Flattened => {
            Some(parse_quote!(#parameter: __tfsdk::FieldType))
        }
        Storage::Serde | Storage::Private => None,
    }
}

fn mentions(tokens: TokenStream, parameter: &Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *parameter,
        TokenTree::Group(group) => mentions(group.stream(), parameter),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}

fn is_itself_or_optional(ty: &TokenStream, parameter: &Ident) -> bool {
    let forms = [quote!(#parameter), quote!(Option<#parameter>)];
    forms.iter().any(|form| form.to_string() == ty.to_string())
}
