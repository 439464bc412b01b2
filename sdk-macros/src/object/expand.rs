//! The `Object` impl, which every derive on a struct includes.

use super::{Object, depth};
use crate::field::{Field, Owner};
use crate::private::PRIVATE;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::LitStr;
use syn::spanned::Spanned;

/// The bodies of the trait's functions, in terms of `attributes` and `self`.
pub(super) struct Bodies {
    pub(super) schema: TokenStream,
    pub(super) decode: TokenStream,
    pub(super) encode: TokenStream,
}

/// The compile-time assertions on the fields' types.
#[derive(Default)]
struct TypeChecks {
    items: TokenStream,
    /// For a generic type, whose parameters only its functions can name.
    statements: TokenStream,
}

impl Object<'_> {
    pub(crate) fn expand(&self) -> TokenStream {
        let Self { ident, fields, .. } = self;
        let generics = self.bounded_generics();
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
        let this = quote!(#ident #type_generics);
        let TypeChecks { items, statements } = self.type_checks();
        let no_validate = self.refuse_unannounced_validate();
        let declared_handles = fields.iter().map(|field| field.declare_handle(&this));
        let built_handles = fields.iter().map(Field::build_handle);
        let Bodies {
            schema,
            decode,
            encode,
        } = self.bodies();
        let boxed_impl = self.depth.map(|_| depth::boxed_impl(&this, &generics));
        quote! {
            #items
            #no_validate
            #boxed_impl

            #[allow(
                dead_code,
                missing_docs,
                non_snake_case,
                private_interfaces,
                unnameable_types,
                unreachable_pub
            )]
            pub struct __Fields #impl_generics #where_clause {
                #(#declared_handles),*
            }

            #[automatically_derived]
            #[allow(unused_mut, unused_variables, clippy::all)]
            impl #impl_generics __tfsdk::Object for #this #where_clause {
                type Fields = __Fields #type_generics;

                #[inline]
                fn fields() -> __Fields #type_generics {
                    __Fields { #(#built_handles),* }
                }

                fn object_schema() -> __tfsdk::schema::ObjectSchema {
                    #statements
                    #schema
                }

                fn from_attributes(
                    attributes: &mut __tfsdk::Attributes
                ) -> ::core::result::Result<Self, __tfsdk::value::ValueError> {
                    #decode
                }

                fn to_attributes(&self, attributes: &mut __tfsdk::Attributes) {
                    #encode
                }
            }
        }
    }

    fn bodies(&self) -> Bodies {
        let fields = &self.fields;
        let (decoded, encode) = match self.kind {
            Owner::Struct => (decode_struct(fields), encode_struct(fields)),
            Owner::Enum => (decode_enum(fields), encode_enum(fields)),
        };
        let bodies = Bodies {
            schema: self.schema(),
            decode: decoded,
            encode,
        };
        match self.depth {
            Some(depth) => depth.count_levels(bodies),
            None => bodies,
        }
    }

    fn type_checks(&self) -> TypeChecks {
        let mut checks = TypeChecks::default();
        for assertion in self.fields.iter().flat_map(Field::type_checks) {
            let span = assertion.span();
            if self.is_generic() {
                checks
                    .statements
                    .extend(quote_spanned!(span=> const { #assertion };));
            } else {
                checks
                    .items
                    .extend(quote_spanned!(span=> const _: () = #assertion;));
            }
        }
        checks
    }

    fn schema(&self) -> TokenStream {
        let rust_name = self.ident.to_string();
        let fields = self.fields.iter().map(Field::describe);
        let settings = self.settings();
        let rules = self.rules();
        let validation = match &self.validate {
            Some(option) => {
                quote_spanned!(option.span()=> __tfsdk::schema::ObjectSchema::validated_by::<Self>)
            }
            None => quote!(#PRIVATE::Probe::<Self>::validate),
        };
        quote! {
            let mut schema = __tfsdk::schema::ObjectSchema::new(#rust_name);
            #(#fields)*
            #settings
            #rules
            #validation(&mut schema);
            schema
        }
    }

    fn settings(&self) -> TokenStream {
        let mut statements = TokenStream::new();
        if let Some(doc) = &self.doc {
            statements.extend(quote!(schema.doc(#doc);));
        }
        if let Some(advice) = &self.deprecated {
            statements.extend(quote!(schema.deprecated(#advice);));
        }
        if self.kind == Owner::Enum {
            statements.extend(quote!(schema.choice();));
        }
        statements
    }

    fn rules(&self) -> TokenStream {
        let mut statements = TokenStream::new();
        for Field { name, options, .. } in &self.fields {
            let conflicting = self.terraform_names(&options.conflicts_with);
            let required = self.terraform_names(&options.requires);
            statements.extend(quote! {
                #(schema.conflicts(#name, #conflicting);)*
                #(schema.requires(#name, #required);)*
            });
        }
        for rule in &self.group_rules {
            let method = format_ident!("{}", rule.method);
            let members = self.terraform_names(&rule.members);
            statements.extend(quote!(schema.#method(&[#(#members),*]);));
        }
        statements
    }

    /// Leaves out the fields that do not exist, which the check has reported.
    fn terraform_names(&self, mentioned: &[Ident]) -> Vec<&LitStr> {
        mentioned
            .iter()
            .filter_map(|ident| self.schema_field(ident))
            .map(|field| &field.name)
            .collect()
    }
}

fn decode_struct(fields: &[Field<'_>]) -> TokenStream {
    if fields.is_empty() {
        return quote!(::core::result::Result::Ok(Self {}));
    }
    let idents = fields.iter().map(|field| field.ident);
    let values = fields.iter().map(Field::decode);
    let locals = Vec::from_iter((0..fields.len()).map(|index| format_ident!("__field_{index}")));
    // With `?` inside the literal, the code that drops earlier fields would grow with the square of their number.
    decoding(quote! {
        #(let ::core::option::Option::Some(#locals) = #values else { break '__fields };)*
        return ::core::result::Result::Ok(Self { #(#idents: #locals),* });
    })
}

/// `statements` return the object, or break at a field that has failed.
fn decoding(statements: TokenStream) -> TokenStream {
    quote! {
        let decoding = &mut #PRIVATE::Decoding::of(attributes);
        '__fields: { #statements }
        ::core::result::Result::Err(decoding.failure())
    }
}

fn encode_struct(fields: &[Field<'_>]) -> TokenStream {
    let mut statements = TokenStream::new();
    for field in fields {
        let ident = field.ident;
        statements.extend(field.encode(&quote!(&self.#ident)));
    }
    statements
}

fn decode_enum(variants: &[Field<'_>]) -> TokenStream {
    let names = variants.iter().map(|variant| &variant.name);
    let blocks = variants
        .iter()
        .filter(|variant| variant.options.block.is_some())
        .map(|variant| &variant.name);
    let indices = 0..variants.len();
    let idents = variants.iter().map(|variant| variant.ident);
    let values = variants.iter().map(Field::decode);
    let chosen = decoding(quote! {
        match variant {
            #(#indices => {
                let ::core::option::Option::Some(__value) = #values else { break '__fields };
                return ::core::result::Result::Ok(Self::#idents(__value));
            })*
            _ => ::core::unreachable!(),
        }
    });
    quote! {
        let variant = #PRIVATE::variant(attributes, &[#(#names),*], &[#(#blocks),*])?;
        #chosen
    }
}

fn encode_enum(variants: &[Field<'_>]) -> TokenStream {
    let names = variants.iter().map(|variant| &variant.name);
    let idents = variants.iter().map(|variant| variant.ident);
    let value = quote!(value);
    let statements = variants.iter().map(|variant| variant.encode(&value));
    quote! {
        #(attributes.set_value(#names, __tfsdk::value::Value::Null);)*
        match self {
            #(Self::#idents(#value) => { #statements })*
        }
    }
}
