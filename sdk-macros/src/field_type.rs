//! `#[derive(FieldType)]`: enums without data, newtypes, and types that parse from a string.

use crate::errors::Errors;
use crate::options::Options;
use crate::{names, validators};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DataEnum, DeriveInput, Expr, Fields, LitStr, Path};

/// The bodies of the trait's items, in terms of `value` and `self`.
struct Bodies {
    traits: Option<TokenStream>,
    shape: TokenStream,
    from_value: TokenStream,
    to_value: TokenStream,
}

pub(crate) fn expand(input: DeriveInput, errors: &Errors) -> TokenStream {
    let mut options = Options::of(&input.attrs, "tf", errors);
    let sdk = options.sdk();
    let bodies = match &input.data {
        _ if options.flag("parsed").is_some() => parsed(),
        Data::Enum(data)
            if data
                .variants
                .iter()
                .all(|variant| variant.fields.is_empty()) =>
        {
            choices(data, &mut options)
        }
        Data::Struct(data) if matches!(&data.fields, Fields::Unnamed(fields) if fields.unnamed.len() == 1) => {
            newtype(
                data.fields.iter().map(|field| &field.ty).next(),
                &mut options,
            )
        }
        _ => {
            let advice = "derive `Object` for named fields or an enum with data, or add `#[tf(parsed)]` to use `FromStr` and `Display`";
            errors.at(
                &input.ident,
                format!("`FieldType` is for newtypes and enums without data; {advice}"),
            );
            return TokenStream::new();
        }
    };
    let equal = options.value::<Path>("equal").map(
        |equal| quote_spanned!(equal.span()=> .compared_by(|a, b| __tfsdk::__private::equal_as::<Self>(a, b, #equal))),
    );
    let format = options.value::<Expr>("format").into_iter();
    options.finish();

    let (
        ident,
        Bodies {
            traits,
            shape,
            from_value,
            to_value,
        },
    ) = (&input.ident, bodies);
    let (impl_generics, type_generics, where_clause) = input.generics.split_for_impl();
    quote! {
        const _: () = {
            use #sdk as __tfsdk;

            #[automatically_derived]
            #[allow(clippy::all)]
            impl #impl_generics __tfsdk::FieldType for #ident #type_generics #where_clause {
                type Inner = Self;
                #traits

                fn shape() -> __tfsdk::schema::Shape {
                    #shape #equal #(.described_as(#format))*
                }

                fn from_value(value: __tfsdk::value::Value) -> ::core::result::Result<Self, __tfsdk::value::ValueError> {
                    #from_value
                }

                fn to_value(&self) -> ::core::result::Result<__tfsdk::value::Value, __tfsdk::value::ValueError> {
                    #to_value
                }
            }
        };
    }
}

fn parsed() -> Bodies {
    Bodies {
        traits: None,
        shape: quote!(__tfsdk::__private::parsed_shape::<Self>()),
        from_value: quote!(__tfsdk::__private::parse(value)),
        to_value: quote!(::core::result::Result::Ok(__tfsdk::value::Value::String(
            ::std::string::ToString::to_string(self)
        ))),
    }
}

fn newtype(ty: Option<&syn::Type>, options: &mut Options<'_>) -> Bodies {
    let inner = quote!(<#ty as __tfsdk::FieldType>);
    let validators = validators::builder_calls(options, &quote!(#inner::Inner));
    let sensitive = options.flag("sensitive").into_iter();
    Bodies {
        traits: Some(quote!(const TRAITS: __tfsdk::__private::Traits = #inner::TRAITS;)),
        shape: quote!(__tfsdk::__private::refined(#inner::shape(), |it| { let _ = it #validators #(.#sensitive())*; })),
        from_value: quote!(#inner::from_value(value).map(Self)),
        to_value: quote!(#inner::to_value(&self.0)),
    }
}

fn choices(data: &DataEnum, options: &mut Options<'_>) -> Bodies {
    let (errors, style) = (options.errors, options.value::<LitStr>("rename_all"));
    let mut spellings = Vec::<String>::new();
    for variant in &data.variants {
        let mut own = Options::of(&variant.attrs, "tf", errors);
        let spelling = own.value::<LitStr>("rename").map(|name| name.value());
        let spelling =
            spelling.or_else(|| styled(&variant.ident.unraw().to_string(), style.as_ref()));
        let Some(spelling) = spelling else {
            errors.at(&style, "write \"snake_case\", \"kebab-case\", \"lowercase\", \"UPPERCASE\", \"SCREAMING_SNAKE_CASE\" or \"PascalCase\"");
            return choices(data, options);
        };
        if spellings.contains(&spelling) {
            errors.at(
                &variant.ident,
                format!("two variants are spelt \"{spelling}\"; rename one of them"),
            );
        }
        spellings.push(spelling);
        own.finish();
    }
    let (variants, index): (Vec<_>, _) = (
        data.variants.iter().map(|variant| &variant.ident).collect(),
        0..spellings.len(),
    );
    Bodies {
        traits: None,
        shape: quote!(__tfsdk::__private::choice_shape(&[#(#spellings),*])),
        from_value: quote! {
            __tfsdk::__private::choose(&value, &[#(#spellings),*]).map(|index| match index {
                #(#index => Self::#variants,)*
                _ => ::core::unreachable!(),
            })
        },
        to_value: quote!(::core::result::Result::Ok(::core::convert::From::<&str>::from(match *self { #(Self::#variants => #spellings),* }))),
    }
}

fn styled(variant: &str, style: Option<&LitStr>) -> Option<String> {
    let snake = names::snake_case(variant);
    Some(match style.map(LitStr::value).as_deref() {
        None | Some("snake_case") => snake,
        Some("kebab-case") => snake.replace('_', "-"),
        Some("lowercase") => variant.to_lowercase(),
        Some("UPPERCASE") => variant.to_uppercase(),
        Some("SCREAMING_SNAKE_CASE") => snake.to_uppercase(),
        Some("PascalCase") => variant.to_owned(),
        Some(_) => return None,
    })
}
