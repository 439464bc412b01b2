//! The code for one field: its line of the schema, its conversions and its handle.

use super::{Field, Storage};
use crate::builder::Calls;
use crate::names;
use crate::private::PRIVATE;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

impl Field<'_> {
    /// A statement that adds the field to `schema`.
    pub(crate) fn describe(&self) -> TokenStream {
        let name = &self.name;
        match self.storage {
            Storage::Attribute | Storage::Serde => {
                let shape = self.trait_item("shape");
                let shape = match self.options.single() {
                    Some(single) => quote!(#single.shape(#shape())),
                    None => quote!(#shape()),
                };
                let calls = self.attribute_calls();
                let builder = quote!(schema.attribute(#name, #shape) #calls);
                #[cfg(feature = "rest")]
                let builder = self.rest.annotate(builder);
                quote!(#builder;)
            }
            Storage::Flattened => {
                let inline_schema = self.trait_item("inline_schema");
                let calls = self.options.flattened_calls();
                quote!(#PRIVATE::flatten(&mut schema, #name, #inline_schema()) #calls;)
            }
            Storage::Private => quote!(schema.private(#name);),
        }
    }

    fn attribute_calls(&self) -> Calls {
        let mut calls = Calls::default();
        calls.value("doc", self.doc.as_ref());
        let rust_name = names::unraw(self.ident);
        if rust_name != self.name.value() {
            calls.push(quote!(.rust_name(#rust_name)));
        }
        let inner = self.trait_item("Inner");
        calls.push(self.options.attribute_calls(&inner, self.storage));
        calls
    }

    /// An expression that takes the value from `decoding`; `None` if it does not fit.
    pub(crate) fn decode(&self) -> TokenStream {
        let Self { name, ty, .. } = self;
        match self.storage {
            Storage::Attribute => self.take_attribute(),
            Storage::Serde => {
                let wrapper = self.take_attribute();
                quote!(#wrapper.map(|wrapper| wrapper.0))
            }
            Storage::Flattened => {
                let from_inline = self.trait_item("from_inline");
                quote!(decoding.take_inline(#from_inline))
            }
            Storage::Private => {
                quote!(decoding.take_inline(|attributes| attributes.private::<#ty>(#name)))
            }
        }
    }

    fn take_attribute(&self) -> TokenStream {
        let name = &self.name;
        let from_value = self.trait_item("from_value");
        match self.options.single() {
            Some(single) => quote!(decoding.take_single(#name, #single, #from_value)),
            None => quote!(decoding.take(#name, #from_value)),
        }
    }

    /// A statement that puts the value behind the reference `value` into `attributes`.
    pub(crate) fn encode(&self, value: &TokenStream) -> TokenStream {
        let Self { name, ty, .. } = self;
        match self.storage {
            Storage::Attribute => {
                let to_value = self.trait_item("to_value");
                let value = match self.options.single() {
                    Some(single) => quote!(#single.wrap(#to_value(#value))),
                    None => quote!(#to_value(#value)),
                };
                quote!(#PRIVATE::store(attributes, #name, #value);)
            }
            Storage::Serde => quote!(#PRIVATE::set_serde(attributes, #name, #value);),
            Storage::Flattened => {
                let to_inline = self.trait_item("to_inline");
                quote!(#to_inline(#value, attributes);)
            }
            Storage::Private => quote!(attributes.set_private::<#ty>(#name, #value);),
        }
    }

    /// The field's member in the definition of `object`'s struct of handles.
    pub(crate) fn declare_handle(&self, object: &TokenStream) -> TokenStream {
        let ty = self.converted_type();
        let handle_type = match self.storage {
            Storage::Private => quote!(__tfsdk::PrivateField<#object, #ty>),
            Storage::Attribute | Storage::Serde if self.is_variant() => {
                quote!(__tfsdk::Field<#object, ::core::option::Option<#ty>>)
            }
            // As Terraform has it, so that a path through it has its index.
            _ if self.options.single().is_some() => {
                let inner = self.trait_item("Inner");
                quote!(__tfsdk::Field<#object, ::std::vec::Vec<#inner>>)
            }
            _ => quote!(__tfsdk::Field<#object, #ty>),
        };
        let visibility = self.visibility;
        let ident = self.handle_ident();
        quote!(#visibility #ident: #handle_type)
    }

    /// The field's member in a literal of that struct.
    pub(crate) fn build_handle(&self) -> TokenStream {
        let name = &self.name;
        let handle = match self.storage {
            Storage::Private => quote!(__tfsdk::PrivateField::named(#name)),
            Storage::Flattened => quote!(__tfsdk::Field::flattened()),
            _ if self.is_variant() || self.options.single().is_some() => {
                quote!(__tfsdk::Field::named(#name))
            }
            _ => {
                let from_value = self.trait_item("from_value");
                quote!(#PRIVATE::handle(#name, #from_value))
            }
        };
        let ident = self.handle_ident();
        quote!(#ident: #handle)
    }

    fn handle_ident(&self) -> Ident {
        if !self.is_variant() {
            return self.ident.clone();
        }
        let name = names::snake_case(&names::unraw(self.ident));
        match name.as_str() {
            // These keywords have no raw form.
            "crate" | "self" | "super" => format_ident!("{name}_"),
            _ => Ident::new_raw(&name, self.ident.span()),
        }
    }

    /// The type that implements `FieldType`, or `Flatten`.
    pub(super) fn converted_type(&self) -> TokenStream {
        let ty = self.ty;
        match self.storage {
            Storage::Serde => quote_spanned!(ty.span()=> __tfsdk::Serde<#ty>),
            _ => quote!(#ty),
        }
    }

    /// Every use of the type has this one form, so that an unsupported type is reported once.
    fn trait_item(&self, item: &str) -> TokenStream {
        let span = self.ty.span();
        let ty = self.converted_type();
        let item = Ident::new(item, span);
        match self.storage {
            Storage::Flattened => quote_spanned!(span=> <#ty as __tfsdk::Flatten>::#item),
            _ => quote_spanned!(span=> <#ty as __tfsdk::FieldType>::#item),
        }
    }
}
