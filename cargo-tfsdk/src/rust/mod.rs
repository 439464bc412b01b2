//! Writes the model as Rust. All that an input says becomes a literal or a comment, and never code.

mod comment;
mod options;

pub(crate) use comment::{doc, doc_text, header};
pub(crate) use options::{attribute, json, options, path};

use crate::names::{self, Scope};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::{BTreeSet, HashMap};
use tfsdk_model::{Field, Object, Presence, Type};

/// One file.
pub(crate) struct Module {
    imports: BTreeSet<String>,
    /// In the order of their first use. One that turned out to be a repeat is left empty.
    structs: Vec<TokenStream>,
    by_definition: HashMap<String, TokenStream>,
    type_names: Scope,
    field_visibility: TokenStream,
}

/// The text of a file that has these parts, with a blank line after each. rustfmt has the last word.
pub(crate) fn text(parts: impl IntoIterator<Item = TokenStream>) -> String {
    let print =
        |part: TokenStream| prettyplease::unparse(&syn::parse2(part).expect("we write only items"));
    Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty()).map(print)).join("\n")
}

impl Module {
    pub(crate) fn new() -> Self {
        Self {
            imports: BTreeSet::new(),
            structs: Vec::new(),
            by_definition: HashMap::new(),
            type_names: Scope::of_types(),
            field_visibility: TokenStream::new(),
        }
    }

    /// For structs whose handlers are in other files.
    pub(crate) fn with_public_fields() -> Self {
        Self {
            field_visibility: quote!(pub),
            ..Self::new()
        }
    }

    /// The name that it brings is then given to no struct.
    pub(crate) fn import(&mut self, path: &str) {
        if self.imports.insert(path.to_owned()) {
            self.type_names
                .claim(&[path.rsplit("::").next().unwrap_or(path).to_owned()], "");
        }
    }

    /// The first of these that is free, in `PascalCase`.
    pub(crate) fn type_name(&mut self, wishes: &[&str]) -> String {
        self.type_names.claim(
            &Vec::from_iter(wishes.iter().map(|it| names::pascal(it))),
            "",
        )
    }

    /// A struct that has these attribute macros. The objects inside it follow at the end of the file.
    pub(crate) fn definition(
        &mut self,
        name: &str,
        macros: &TokenStream,
        object: &Object,
    ) -> TokenStream {
        let (head, body, name) = (head(object, macros), self.body(object, name), path(name));
        quote!(#head pub struct #name #body)
    }

    /// `handlers` are from a template of ours, and follow `items`.
    pub(crate) fn finish(
        self,
        about: &str,
        items: impl IntoIterator<Item = TokenStream>,
        handlers: &str,
    ) -> String {
        let imports = self.imports.iter().map(|it| path(it));
        let top = [
            header(about),
            quote!(#(use #imports;)* use tfsdk::prelude::*;),
        ];
        format!(
            "{}\n{handlers}\n{}",
            text(top.into_iter().chain(items)),
            text(self.structs)
        )
    }

    fn body(&mut self, object: &Object, owner: &str) -> TokenStream {
        let mut identifiers = Scope::default();
        let fields = object
            .fields
            .iter()
            .map(|it| self.field(it, &identifiers.identifier(&it.name), owner));
        let fields = Vec::from_iter(fields);
        quote!({ #(#fields,)* })
    }

    fn variants(&mut self, choice: &Object, owner: &str) -> TokenStream {
        let mut identifiers = Scope::without(&["Self"]);
        let variants = Vec::from_iter(choice.fields.iter().map(|field| {
            let (name, identifier) = (
                &field.name,
                identifiers.claim(&[names::pascal(&field.name)], ""),
            );
            // The macro would make other words of digits and single letters.
            let is_plain = name
                .split('_')
                .all(|it| it.len() > 1 && it.chars().all(char::is_alphabetic));
            let renamed =
                (!is_plain || names::snake(&identifier) != *name).then(|| quote!(rename = #name));
            let tf = attribute("tf", renamed.into_iter().chain(options(&field.tf)));
            let (doc, rest) = (doc(&field.doc), attribute("rest", options(&field.rest)));
            let (identifier, ty) = (path(&identifier), self.type_of(&field.ty, name, owner));
            quote!(#doc #tf #rest #identifier(#ty))
        }));
        quote!({ #(#variants,)* })
    }

    fn field(&mut self, field: &Field, identifier: &str, owner: &str) -> TokenStream {
        let name = &field.name;
        let implied = [
            (identifier.trim_start_matches("r#") != name).then(|| quote!(rename = #name)),
            (field.presence == Presence::OptionalComputed).then(|| quote!(optional)),
            (field.is_required() && field.nullable).then(|| quote!(required)),
        ];
        let tf = attribute(
            "tf",
            implied.into_iter().flatten().chain(options(&field.tf)),
        );
        let (doc, rest) = (doc(&field.doc), attribute("rest", options(&field.rest)));
        let inner = match &field.rust_type {
            Some(own) => path(&own.to_string()),
            None => self.type_of(&field.ty, name, owner),
        };
        let (visibility, identifier, ty) = (
            &self.field_visibility,
            path(identifier),
            wrapped(inner, field),
        );
        quote!(#doc #tf #rest #visibility #identifier: #ty)
    }

    /// An object is named after the `field` that holds it, and if need be after that field's `owner`.
    pub(crate) fn type_of(&mut self, ty: &Type, field: &str, owner: &str) -> TokenStream {
        match ty {
            Type::Time => self.import("std::time::SystemTime"),
            Type::Map(_) => self.import("std::collections::BTreeMap"),
            _ => {}
        }
        let mut around = |outer: TokenStream, inner| {
            let inner = self.type_of(inner, field, owner);
            quote!(#outer #inner>)
        };
        match ty {
            Type::Bool => quote!(bool),
            Type::Number => quote!(Number),
            Type::Integer(integer) => path(&format!("{integer:?}").to_lowercase()),
            Type::Float => quote!(f64),
            Type::String => quote!(String),
            Type::Time => quote!(SystemTime),
            Type::Json => quote!(Json),
            Type::Dynamic => quote!(Dynamic),
            Type::List(element) => around(quote!(Vec<), element),
            Type::Set(element) => around(quote!(Set<), element),
            Type::Map(element) => around(quote!(BTreeMap < String,), element),
            Type::Nullable(inner) => around(quote!(Option<), inner),
            Type::Tuple(elements) => {
                let elements = elements.iter().map(|it| self.type_of(it, field, owner));
                quote!((#(#elements,)*))
            }
            Type::Object(object) => self.object(object, field, owner),
        }
    }

    /// Objects that are alike share one struct.
    fn object(&mut self, object: &Object, field: &str, owner: &str) -> TokenStream {
        let place = self.structs.len();
        self.structs.push(TokenStream::new());
        let head = head(object, &quote!(#[derive(Object)]));
        let (keyword, body) = match object.is_choice {
            true => (
                quote!(#[allow(clippy::large_enum_variant, clippy::enum_variant_names)] pub enum),
                self.variants(object, field),
            ),
            false => (quote!(pub struct), self.body(object, field)),
        };
        let definition = format!("{head}{body}");
        if let Some(name) = self.by_definition.get(&definition) {
            return name.clone();
        }
        let name = path(&self.type_name(&[field, &format!("{owner}_{field}")]));
        self.structs[place] = quote!(#head #keyword #name #body);
        self.by_definition.insert(definition, name.clone());
        name
    }
}

fn head(object: &Object, macros: &TokenStream) -> TokenStream {
    let deprecation = object.deprecated.iter().map(|it| quote!(deprecated = #it));
    let rules = object
        .rules
        .iter()
        .filter(|_| !object.is_choice)
        .filter_map(options::rule);
    let (doc, tf) = (doc(&object.doc), attribute("tf", deprecation.chain(rules)));
    quote!(#doc #macros #tf)
}

fn wrapped(ty: TokenStream, field: &Field) -> TokenStream {
    let wrappers = [
        (field.sensitive, quote!(Sensitive)),
        (field.nullable, quote!(Option)),
        (field.write_only, quote!(WriteOnly)),
        (field.is_computed(), quote!(Computed)),
    ];
    wrappers
        .into_iter()
        .filter(|(applies, _)| *applies)
        .fold(ty, |ty, (_, wrapper)| quote!(#wrapper<#ty>))
}

/// `#[resource("name", …)]`, or its like.
pub(crate) fn named_attribute(
    kind: &str,
    name: &str,
    options: impl IntoIterator<Item = TokenStream>,
) -> TokenStream {
    attribute(kind, [quote!(#name)].into_iter().chain(options))
}
