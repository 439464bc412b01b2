//! One field of a struct, or one variant of an enum with data: the model that all derives share.

use crate::errors::Errors;
use crate::options::{Given, Options};
use crate::{names, validators};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Type, Visibility};

/// Options that are builder methods of the same name.
const FLAGS: [&str; 8] = [
    "replace",
    "stable",
    "optional",
    "required",
    "sensitive",
    "block",
    "key",
    "identity",
];
const WITH_FLATTEN: [&str; 7] = [
    "flatten",
    "replace",
    "stable",
    "required",
    "sensitive",
    "conflicts_with",
    "requires",
];
const NOT_ON_VARIANTS: [&str; 8] = [
    "flatten", "private", "default", "required", "optional", "stable", "env", "identity",
];
const CONTRADICTIONS: [(&str, &str, &str); 6] = [
    (
        "required",
        "default",
        "an argument with a default is optional",
    ),
    (
        "required",
        "optional",
        "write `Option<T>` for an optional argument, and a plain `T` for a required one",
    ),
    (
        "optional",
        "default",
        "`default` alone makes an argument optional",
    ),
    (
        "block",
        "default",
        "give defaults to the block's own fields",
    ),
    ("block", "sensitive", "mark the block's own fields instead"),
    ("identity", "sensitive", "Terraform shows identities"),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    Attribute,
    Serde,
    Flattened,
    Private,
}

pub(crate) struct Field {
    pub(crate) ident: Ident,
    pub(crate) visibility: Visibility,
    /// Its name in Terraform, and the token that gave it.
    pub(crate) name: LitStr,
    pub(crate) storage: Storage,
    pub(crate) is_variant: bool,
    pub(crate) conflicts_with: Vec<Ident>,
    pub(crate) requires: Vec<Ident>,
    /// The type that implements `FieldType`, or `Flatten`.
    ty: TokenStream,
    span: Span,
    given: Vec<Ident>,
    builder_calls: TokenStream,
    text_default: Option<LitStr>,
}

pub(crate) struct Declaration<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) visibility: &'a Visibility,
    pub(crate) ty: &'a Type,
    pub(crate) attributes: &'a [Attribute],
    pub(crate) is_variant: bool,
}

impl Field {
    pub(crate) fn parse(declared: Declaration<'_>, errors: &Errors) -> Self {
        let Declaration {
            ident,
            visibility,
            ty,
            attributes,
            is_variant,
        } = declared;
        let mut options = Options::of(attributes, "tf", errors);
        let storages = [
            ("private", Storage::Private),
            ("flatten", Storage::Flattened),
            ("serde", Storage::Serde),
        ];
        let storages = storages.map(|(name, storage)| options.flag(name).map(|_| storage));
        let storage = storages
            .into_iter()
            .flatten()
            .next()
            .unwrap_or(Storage::Attribute);
        let span = ty.span();
        let ty = if storage == Storage::Serde {
            quote_spanned!(span=> __tfsdk::Serde<#ty>)
        } else {
            quote!(#ty)
        };
        let inner = quote_spanned!(span=> <#ty as __tfsdk::FieldType>::Inner);

        let rust_name = ident.unraw().to_string();
        let own_name = if is_variant {
            names::snake_case(&rust_name)
        } else {
            rust_name.clone()
        };
        let name = options
            .value("rename")
            .unwrap_or_else(|| LitStr::new(&own_name, ident.span()));
        let flags: Vec<_> = FLAGS.iter().filter_map(|flag| options.flag(flag)).collect();
        let (default, text_default) = default(&mut options, &inner, storage);
        let deprecated = options.value::<Expr>("deprecated").into_iter();
        let env = options.value::<Expr>("env").into_iter();
        let validators = validators::builder_calls(&mut options, &inner);
        let doc = names::doc(attributes).into_iter();
        let rust_name = (name.value() != rust_name).then_some(rust_name).into_iter();
        let builder_calls = if storage == Storage::Flattened {
            let flags = flags
                .iter()
                .filter(|flag| WITH_FLATTEN.iter().any(|allowed| *flag == allowed));
            quote!(#(.#flags())*)
        } else {
            quote!(#(.doc(#doc))* #(.rust_name(#rust_name))* #(.#flags())* #default #(.deprecated(#deprecated))* #(.env(#env))* #validators)
        };
        let field = Self {
            ident: ident.clone(),
            visibility: visibility.clone(),
            conflicts_with: options.list("conflicts_with"),
            requires: options.list("requires"),
            given: options.finish(),
            name,
            storage,
            is_variant,
            ty,
            span,
            builder_calls,
            text_default,
        };
        field.check_options(errors);
        field
    }

    pub(crate) fn option(&self, name: &str) -> Option<&Ident> {
        self.given.iter().find(|given| *given == name)
    }

    pub(crate) fn is_attribute(&self) -> bool {
        matches!(self.storage, Storage::Attribute | Storage::Serde)
    }

    fn check_options(&self, errors: &Errors) {
        for option in &self.given {
            let is_among = |names: &[&str]| names.iter().any(|name| option == name);
            let problem = match self.storage {
                _ if self.is_variant && is_among(&NOT_ON_VARIANTS) => {
                    "does not apply to a variant; put it on the enum's field"
                }
                Storage::Private if !is_among(&["private", "rename"]) => {
                    "does not apply to a `private` field, which is outside the schema"
                }
                Storage::Flattened if !is_among(&WITH_FLATTEN) => {
                    "does not apply to a flattened field; put it on the fields inside"
                }
                _ => continue,
            };
            errors.at(option, format!("`{option}` {problem}"));
        }
        for (first, second, advice) in CONTRADICTIONS {
            if let (Some(_), Some(token)) = (self.option(first), self.option(second)) {
                errors.at(
                    token,
                    format!("`{first}` and `{second}` contradict each other: {advice}"),
                );
            }
        }
    }

    /// Checks that depend on the type, which only the compiler can resolve.
    pub(crate) fn type_checks(&self) -> TokenStream {
        let option = |name| self.option(name).map(Ident::span);
        let never_stored = "a `WriteOnly` field is never stored, so it cannot be compared or defaulted; \
                            put this on an ordinary field beside it, such as a version number";
        let checks = [
            (
                option("stable"),
                "computed",
                false,
                "`stable` is for a `Computed<T>`; an argument keeps its value anyway",
            ),
            (
                option("optional"),
                "computed",
                false,
                "`optional` is for a `Computed<T>`; for an optional argument write `Option<T>`",
            ),
            (
                option("required"),
                "computed",
                true,
                "a `Computed<T>` cannot be `required`; write a plain `T`",
            ),
            (
                option("default"),
                "computed",
                true,
                "a `Computed<T>` cannot have a `default`; write a plain `T`",
            ),
            (
                option("key"),
                "computed",
                true,
                "a `key` must come from the configuration, so it cannot be `Computed`",
            ),
            (
                ["replace", "identity", "key", "default"]
                    .into_iter()
                    .find_map(option),
                "write_only",
                true,
                never_stored,
            ),
            (
                self.is_variant.then_some(self.span),
                "write_only",
                true,
                "a variant cannot be `WriteOnly`, since state would have no variant; make it a field beside the enum, and use `exactly_one_of`",
            ),
            (
                self.is_variant.then_some(self.span),
                "computed",
                true,
                "a variant cannot be `Computed`, since the user chooses it",
            ),
            (
                self.text_default.as_ref().map(LitStr::span),
                "reads_text",
                false,
                "this field is not a string in Terraform; write the default without quotes",
            ),
        ];
        let ty = &self.ty;
        let checks = checks
            .into_iter()
            .filter(|_| self.is_attribute())
            .filter_map(|(span, property, is_wrong, message)| {
                let (property, not) = (format_ident!("{property}"), is_wrong.then(|| quote!(!)));
                let holds = quote!(#not <#ty as __tfsdk::FieldType>::TRAITS.#property);
                Some(quote_spanned!(span?=> const _: () = assert!(#holds, #message);))
            });
        quote!(#(#checks)*)
    }

    /// Every use of the type has this one form, so that an unsupported type is reported once.
    fn method(&self, method: &str) -> TokenStream {
        let (ty, method) = (&self.ty, Ident::new(method, self.span));
        match self.storage {
            Storage::Flattened => quote_spanned!(self.span=> <#ty as __tfsdk::Flatten>::#method),
            _ => quote_spanned!(self.span=> <#ty as __tfsdk::FieldType>::#method),
        }
    }

    pub(crate) fn describe(&self) -> TokenStream {
        let Self {
            name,
            builder_calls,
            ..
        } = self;
        let (shape, inline_schema) = (self.method("shape"), self.method("inline_schema"));
        match self.storage {
            Storage::Private => quote!(schema.private(#name);),
            Storage::Flattened => {
                quote!(__tfsdk::__private::flatten(&mut schema, #name, #inline_schema()) #builder_calls;)
            }
            _ => quote!(schema.attribute(#name, #shape()) #builder_calls;),
        }
    }

    /// An expression that takes the value out of `attributes`.
    pub(crate) fn decode(&self) -> TokenStream {
        let (Self { name, ty, .. }, from_value, from_inline) =
            (self, self.method("from_value"), self.method("from_inline"));
        let unwrap = (self.storage == Storage::Serde).then(|| quote!(.0));
        match self.storage {
            Storage::Private => quote!(attributes.private::<#ty>(#name)?),
            Storage::Flattened => quote!(#from_inline(attributes)?),
            _ => quote!(__tfsdk::__private::take(attributes, #name, #from_value)? #unwrap),
        }
    }

    /// A statement that puts the value behind the reference `value` into `attributes`.
    pub(crate) fn encode(&self, value: &TokenStream) -> TokenStream {
        let (Self { name, ty, .. }, to_value, to_inline) =
            (self, self.method("to_value"), self.method("to_inline"));
        match self.storage {
            Storage::Private => quote!(attributes.set_private::<#ty>(#name, #value);),
            Storage::Flattened => quote!(#to_inline(#value, attributes);),
            Storage::Serde => quote!(__tfsdk::__private::set_serde(attributes, #name, #value);),
            Storage::Attribute => {
                quote!(__tfsdk::__private::store(attributes, #name, #to_value(#value));)
            }
        }
    }

    /// The name, type and value of this field's handle in `owner`.
    pub(crate) fn handle(&self, owner: &Ident) -> (Ident, TokenStream, TokenStream) {
        let (Self { name, ty, .. }, from_value) = (self, self.method("from_value"));
        let (ty, value) = match self.storage {
            Storage::Private => (
                quote!(PrivateField<#owner, #ty>),
                quote!(PrivateField::named(#name)),
            ),
            Storage::Flattened => (quote!(Field<#owner, #ty>), quote!(Field::flattened())),
            _ if self.is_variant => (
                quote!(Field<#owner, ::core::option::Option<#ty>>),
                quote!(Field::named(#name)),
            ),
            _ => (
                quote!(Field<#owner, #ty>),
                quote!(__private::handle(#name, #from_value)),
            ),
        };
        let snake = names::snake_case(&self.ident.unraw().to_string());
        let ident = match &*snake {
            _ if !self.is_variant => self.ident.clone(),
            "crate" | "self" | "super" => format_ident!("{snake}_"),
            _ => Ident::new_raw(&snake, self.ident.span()),
        };
        (ident, quote!(__tfsdk::#ty), quote!(__tfsdk::#value))
    }
}

fn default(
    options: &mut Options<'_>,
    inner: &TokenStream,
    storage: Storage,
) -> (TokenStream, Option<LitStr>) {
    let value = match options.one("default") {
        None => return Default::default(),
        Some((key, Given::Flag)) => {
            quote_spanned!(key.span()=> ::core::default::Default::default())
        }
        Some((_, Given::Value(value))) => match *value {
            Expr::Lit(ExprLit {
                lit: Lit::Str(text),
                ..
            }) => {
                return (quote!(.default_text(#text)), Some(text));
            }
            value if storage == Storage::Serde => quote!(__tfsdk::Serde(#value)),
            value => quote!(#value),
        },
        Some((key, Given::List(_))) => {
            options
                .errors
                .at(key, "write `default = …`, or just `default`");
            return Default::default();
        }
    };
    (quote!(.default_value::<#inner>(#value)), None)
}
