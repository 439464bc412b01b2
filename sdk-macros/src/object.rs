//! The `Object` impl, which every derive on a struct includes.

use crate::errors::Errors;
use crate::field::{Declaration, Field, Storage};
use crate::names;
use crate::options::Options;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Expr, Fields};

pub(crate) struct Object<'a> {
    input: &'a DeriveInput,
    fields: Vec<Field>,
    /// Calls on the schema builder for the whole object.
    settings: Vec<TokenStream>,
}

impl<'a> Object<'a> {
    pub(crate) fn parse(
        input: &'a DeriveInput,
        mut options: Options<'_>,
        reserved: &[&str],
    ) -> Option<Self> {
        let errors = options.errors;
        let mut object = Self {
            input,
            fields: fields(input, errors)?,
            settings: Vec::new(),
        };
        object.check_names(reserved, errors);
        object
            .settings
            .extend(names::doc(&input.attrs).map(|doc| quote!(doc(#doc))));
        object.settings.extend(
            options
                .value::<Expr>("deprecated")
                .map(|advice| quote!(deprecated(#advice))),
        );
        object
            .settings
            .extend(object.is_enum().then(|| quote!(choice())));
        let mut rules = Vec::new();
        for field in &object.fields {
            let name = &field.name;
            rules.extend(
                object
                    .resolve(&field.conflicts_with, errors)
                    .map(|other| quote!(conflicts(#name, #other))),
            );
            rules.extend(
                object
                    .resolve(&field.requires, errors)
                    .map(|other| quote!(requires(#name, #other))),
            );
        }
        for rule in ["at_most_one_of", "exactly_one_of", "at_least_one_of"] {
            for members in options.lists::<Ident>(rule) {
                let (method, names) = (format_ident!("{rule}"), object.resolve(&members, errors));
                rules.push(quote!(#method(&[#(#names),*])));
            }
        }
        object.settings.extend(rules);
        options.finish();
        Some(object)
    }

    fn is_enum(&self) -> bool {
        matches!(self.input.data, Data::Enum(_))
    }

    fn check_names(&self, reserved: &[&str], errors: &Errors) {
        let attributes: Vec<_> = self
            .fields
            .iter()
            .filter(|field| field.is_attribute())
            .collect();
        for (index, field) in attributes.iter().enumerate() {
            let name = field.name.value();
            names::check(&name, "_", &field.name, errors);
            if reserved.contains(&&*name) {
                errors.at(
                    &field.name,
                    format!("Terraform reserves `{name}` here; add `#[tf(rename = \"…\")]`"),
                );
            }
            if let Some(first) = attributes[..index]
                .iter()
                .find(|earlier| earlier.name.value() == name)
            {
                errors.at(
                    &field.name,
                    format!("the field `{}` is already called `{name}` in Terraform; rename one of them", first.ident),
                );
            }
        }
    }

    /// The Terraform names of the fields that a rule mentions.
    fn resolve<'s>(
        &'s self,
        mentioned: &'s [Ident],
        errors: &'s Errors,
    ) -> impl Iterator<Item = &'s syn::LitStr> {
        let public = self
            .fields
            .iter()
            .filter(|field| field.storage != Storage::Private);
        mentioned.iter().filter_map(move |ident| {
            let found = public.clone().find(|field| field.ident == *ident);
            if found.is_none() {
                let known: Vec<_> = public
                    .clone()
                    .map(|field| field.ident.to_string())
                    .collect();
                let hint = names::suggestion(&ident.to_string(), known.iter().map(String::as_str));
                errors.at(
                    ident,
                    format!("`{}` has no field `{ident}`; {hint}", self.input.ident),
                );
            }
            found.map(|field| &field.name)
        })
    }

    pub(crate) fn expand(&self) -> TokenStream {
        let Self {
            input: DeriveInput { ident, .. },
            fields,
            settings,
        } = self;
        let rust_name = ident.to_string();
        let (checks, described) = (
            fields.iter().map(Field::type_checks),
            fields.iter().map(Field::describe),
        );
        let handles: Vec<_> = fields.iter().map(|field| field.handle(ident)).collect();
        let declared = fields
            .iter()
            .zip(&handles)
            .map(|(Field { visibility, .. }, (name, ty, _))| quote!(#visibility #name: #ty));
        let built = handles.iter().map(|(name, _, value)| quote!(#name: #value));
        let (decode, encode) = if self.is_enum() {
            self.enum_conversions()
        } else {
            self.struct_conversions()
        };
        quote! {
            #(#checks)*

            #[allow(dead_code, missing_docs, non_snake_case, private_interfaces, unnameable_types, unreachable_pub)]
            pub struct __Fields { #(#declared),* }

            #[automatically_derived]
            #[allow(unused_mut, unused_variables, clippy::all)]
            impl __tfsdk::Object for #ident {
                type Fields = __Fields;

                #[inline]
                fn fields() -> __Fields {
                    __Fields { #(#built),* }
                }

                fn object_schema() -> __tfsdk::schema::ObjectSchema {
                    let mut schema = __tfsdk::schema::ObjectSchema::new(#rust_name);
                    #(#described)*
                    #(schema.#settings;)*
                    __tfsdk::__private::Probe::<Self>::validate(&mut schema);
                    schema
                }

                fn from_attributes(attributes: &mut __tfsdk::Attributes) -> ::core::result::Result<Self, __tfsdk::value::ValueError> {
                    ::core::result::Result::Ok(#decode)
                }

                fn to_attributes(&self, attributes: &mut __tfsdk::Attributes) {
                    #encode
                }
            }
        }
    }

    fn struct_conversions(&self) -> (TokenStream, TokenStream) {
        let (idents, decoded) = (
            self.fields.iter().map(|field| &field.ident),
            self.fields.iter().map(Field::decode),
        );
        let encoded = self
            .fields
            .iter()
            .map(|field @ Field { ident, .. }| field.encode(&quote!(&self.#ident)));
        (
            quote!(Self { #(#idents: #decoded),* }),
            quote!(#(#encoded)*),
        )
    }

    fn enum_conversions(&self) -> (TokenStream, TokenStream) {
        let (variants, index) = (&self.fields, 0..self.fields.len());
        let idents: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
        let names: Vec<_> = variants.iter().map(|variant| &variant.name).collect();
        let blocks = variants
            .iter()
            .filter(|variant| variant.option("block").is_some())
            .map(|variant| &variant.name);
        let (decoded, encoded) = (
            variants.iter().map(Field::decode),
            variants.iter().map(|it| it.encode(&quote!(value))),
        );
        let decode = quote! {
            match __tfsdk::__private::variant(attributes, &[#(#names),*], &[#(#blocks),*])? {
                #(#index => Self::#idents(#decoded),)*
                _ => ::core::unreachable!(),
            }
        };
        let encode = quote! {
            #(attributes.set_value(#names, __tfsdk::value::Value::Null);)*
            match self { #(Self::#idents(value) => { #encoded })* }
        };
        (decode, encode)
    }
}

fn fields(input: &DeriveInput, errors: &Errors) -> Option<Vec<Field>> {
    let refuse = |tokens: &dyn quote::ToTokens, message: &str| errors.at(tokens, message);
    match &input.data {
        _ if !input.generics.params.is_empty() => {
            refuse(
                &input.generics,
                "a schema cannot be generic; share fields with `#[tf(flatten)]` instead",
            );
            None
        }
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => {
            let declared = data.fields.iter().filter_map(|field| {
                let (ident, visibility) = (field.ident.as_ref()?, &field.vis);
                Some(Declaration {
                    ident,
                    visibility,
                    ty: &field.ty,
                    attributes: &field.attrs,
                    is_variant: false,
                })
            });
            Some(
                declared
                    .map(|declared| Field::parse(declared, errors))
                    .collect(),
            )
        }
        Data::Enum(data)
            if data
                .variants
                .iter()
                .any(|variant| !variant.fields.is_empty()) =>
        {
            let parsed = data.variants.iter().map(|variant| match &variant.fields {
                Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                    let (ident, ty, attributes) = (&variant.ident, &fields.unnamed[0].ty, &variant.attrs);
                    Some(Field::parse(Declaration { ident, visibility: &input.vis, ty, attributes, is_variant: true }, errors))
                }
                _ => {
                    refuse(&variant.ident, "each variant holds one value, as in `Path(String)`; put several in a struct that derives `Object`");
                    None
                }
            });
            parsed.collect::<Vec<_>>().into_iter().collect()
        }
        _ => {
            refuse(
                &input.ident,
                "this needs named fields; for a newtype, or an enum without data, derive `FieldType`",
            );
            None
        }
    }
}
