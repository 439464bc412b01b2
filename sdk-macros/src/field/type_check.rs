//! The rules that depend on a field's type. Only the compiler can see through an alias or a
//! newtype, so each rule becomes an assertion on the type's `FieldType::TRAITS`.

use super::Field;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

impl Field<'_> {
    /// Constant expressions, each of which panics if its rule is broken.
    pub(crate) fn type_checks(&self) -> Vec<TokenStream> {
        if !self.is_attribute() {
            return Vec::new();
        }
        let checks = [
            stable_is_computed(self),
            optional_is_computed(self),
            required_is_not_computed(self),
            defaulted_is_not_computed(self),
            key_is_not_computed(self),
            compared_is_not_write_only(self),
            variant_is_not_write_only(self),
            variant_is_not_computed(self),
            text_default_is_readable(self),
        ];
        let ty = self.converted_type();
        let checks = checks.into_iter().flatten();
        checks.map(|check| check.assertion(&ty)).collect()
    }
}

fn stable_is_computed(field: &Field<'_>) -> Option<TypeCheck> {
    let stable = field.options.stable.as_ref()?;
    Some(TypeCheck {
        span: stable.span(),
        demand: Demand::Is(Property::Computed),
        message: "`stable` is for a `Computed<T>`; an argument keeps its value anyway",
    })
}

fn optional_is_computed(field: &Field<'_>) -> Option<TypeCheck> {
    let optional = field.options.optional.as_ref()?;
    Some(TypeCheck {
        span: optional.span(),
        demand: Demand::Is(Property::Computed),
        message: "`optional` is for a `Computed<T>`; for an optional argument write `Option<T>`",
    })
}

fn required_is_not_computed(field: &Field<'_>) -> Option<TypeCheck> {
    let required = field.options.required.as_ref()?;
    Some(TypeCheck {
        span: required.span(),
        demand: Demand::IsNot(Property::Computed),
        message: "a `Computed<T>` cannot be `required`; write a plain `T`",
    })
}

fn defaulted_is_not_computed(field: &Field<'_>) -> Option<TypeCheck> {
    let default = field.options.default_key()?;
    Some(TypeCheck {
        span: default.span(),
        demand: Demand::IsNot(Property::Computed),
        message: "a `Computed<T>` cannot have a `default`; write a plain `T`",
    })
}

fn key_is_not_computed(field: &Field<'_>) -> Option<TypeCheck> {
    let key = field.options.key.as_ref()?;
    Some(TypeCheck {
        span: key.span(),
        demand: Demand::IsNot(Property::Computed),
        message: "a `key` must come from the configuration, so it cannot be `Computed`",
    })
}

/// These options all need the value in state. They share one fix, so only the first is reported.
fn compared_is_not_write_only(field: &Field<'_>) -> Option<TypeCheck> {
    let options = &field.options;
    let needing_state = [
        options.replace.as_ref(),
        options.identity.as_ref(),
        options.key.as_ref(),
        options.default_key(),
    ];
    let first = needing_state.into_iter().flatten().next()?;
    Some(TypeCheck {
        span: first.span(),
        demand: Demand::IsNot(Property::WriteOnly),
        message: "a `WriteOnly` field is never stored, so it cannot be compared or defaulted; \
                  put this on an ordinary field beside it, such as a version number",
    })
}

fn variant_is_not_write_only(field: &Field<'_>) -> Option<TypeCheck> {
    field.is_variant().then(|| TypeCheck {
        span: field.ty.span(),
        demand: Demand::IsNot(Property::WriteOnly),
        message: "a variant cannot be `WriteOnly`, since state would have no variant; \
                  make it a field beside the enum, and use `exactly_one_of`",
    })
}

fn variant_is_not_computed(field: &Field<'_>) -> Option<TypeCheck> {
    field.is_variant().then(|| TypeCheck {
        span: field.ty.span(),
        demand: Demand::IsNot(Property::Computed),
        message: "a variant cannot be `Computed`, since the user chooses it",
    })
}

fn text_default_is_readable(field: &Field<'_>) -> Option<TypeCheck> {
    let text = field.options.default.as_ref()?.text()?;
    Some(TypeCheck {
        span: text.span(),
        demand: Demand::Is(Property::ReadFromText),
        message: "this field is not a string in Terraform; write the default without quotes",
    })
}

struct TypeCheck {
    /// The token to blame.
    span: Span,
    demand: Demand,
    message: &'static str,
}

enum Demand {
    Is(Property),
    IsNot(Property),
}

#[derive(Clone, Copy)]
enum Property {
    Computed,
    WriteOnly,
    ReadFromText,
}

impl TypeCheck {
    fn assertion(&self, ty: &TokenStream) -> TokenStream {
        let condition = match self.demand {
            Demand::Is(property) => property.of(ty),
            Demand::IsNot(property) => {
                let holds = property.of(ty);
                quote!(!#holds)
            }
        };
        let message = self.message;
        quote_spanned!(self.span=> assert!(#condition, #message))
    }
}

impl Property {
    /// A constant expression that says whether `ty` has the property.
    fn of(self, ty: &TokenStream) -> TokenStream {
        let traits = quote!(<#ty as __tfsdk::FieldType>::TRAITS);
        match self {
            Self::Computed => quote!(#traits.computed),
            Self::WriteOnly => quote!(#traits.write_only),
            Self::ReadFromText => quote!(#traits.reads_text),
        }
    }
}
