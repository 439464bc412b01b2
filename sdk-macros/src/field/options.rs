//! Every option of a field: what it holds, where it applies, and the builder call that it becomes.

use super::Storage;
use crate::builder::Calls;
use crate::options::{Entry, Form, Options, string_literal};
use crate::private::PRIVATE;
use crate::validators::Validators;
use crate::written::Written;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Expr, LitStr};
use tfsdk_model::Ignored;

/// A flag is kept as its token, for errors to point at.
pub(crate) struct FieldOptions {
    pub(crate) private: Option<Ident>,
    pub(crate) flatten: Option<Ident>,
    pub(crate) serde: Option<Ident>,
    pub(crate) rename: Option<LitStr>,
    pub(crate) renamed_from: Vec<Expr>,
    pub(crate) alias: Vec<Expr>,
    pub(crate) replace: Option<Ident>,
    pub(crate) stable: Option<Ident>,
    /// `stable = false`
    pub(crate) unstable: Option<Ident>,
    /// `sensitive = false`
    pub(crate) never_secret: Option<Ident>,
    /// No option, but what `#[rest]` finds in a path.
    pub(crate) parent: Option<Ident>,
    pub(crate) optional: Option<Ident>,
    pub(crate) required: Option<Ident>,
    pub(crate) sensitive: Option<Ident>,
    pub(crate) block: Option<Ident>,
    pub(crate) plain: Option<Ident>,
    pub(crate) in_list: Option<Ident>,
    pub(crate) in_set: Option<Ident>,
    pub(crate) key: Option<Ident>,
    pub(crate) identity: Option<Ident>,
    pub(crate) unreadable: Option<Ident>,
    pub(crate) unordered: Option<Ident>,
    ignore: Option<Ignored>,
    pub(crate) default: Option<DefaultOption>,
    pub(crate) deprecated: Option<Expr>,
    pub(crate) env: Vec<Expr>,
    pub(crate) validators: Validators,
    pub(crate) conflicts_with: Vec<Ident>,
    pub(crate) requires: Vec<Ident>,
    /// Those of the above that the author wrote.
    pub(super) given: Vec<Given>,
}

impl FieldOptions {
    pub(super) fn parse(options: Options<'_>) -> Self {
        use Place::{Flattened, Private, Variant};

        let mut reader = Reader::new(options);
        let unstable = reader.read(&[], |it| it.denial("stable"));
        let never_secret = reader.read(&[Variant], |it| it.denial("sensitive"));
        Self {
            private: reader.read(&[Private], |it| it.flag("private")),
            flatten: reader.read(&[Flattened], |it| it.flag("flatten")),
            serde: reader.read(&[Variant], |it| it.flag("serde")),
            rename: reader.read(&[Variant, Private], |it| it.value("rename")),
            renamed_from: reader.read(&[Variant], |it| one_or_several(it, "renamed_from")),
            alias: reader.read(&[Variant], |it| one_or_several(it, "alias")),
            replace: reader.read(&[Variant, Flattened], |it| it.flag("replace")),
            stable: reader.read(&[Flattened], |it| it.flag("stable")),
            unstable,
            never_secret,
            parent: None,
            optional: reader.read(&[], |it| it.flag("optional")),
            required: reader.read(&[Flattened], |it| it.flag("required")),
            sensitive: reader.read(&[Variant, Flattened], |it| it.flag("sensitive")),
            block: reader.read(&[Variant], |it| it.flag("block")),
            plain: reader.read(&[Variant], |it| it.flag("plain")),
            in_list: reader.read(&[], |it| it.flag("in_list")),
            in_set: reader.read(&[], |it| it.flag("in_set")),
            key: reader.read(&[Variant], |it| it.flag("key")),
            identity: reader.read(&[], |it| it.flag("identity")),
            unreadable: reader.read(&[Variant], |it| it.flag("unreadable")),
            unordered: reader.read(&[Variant], |it| it.flag("unordered")),
            ignore: reader.read(&[Variant], ignored),
            default: reader.read(&[], DefaultOption::parse),
            deprecated: reader.read(&[Variant], |it| it.value("deprecated")),
            env: reader.read(&[], |it| one_or_several(it, "env")),
            validators: reader.read(&[Variant], Validators::parse),
            conflicts_with: reader.read(&[Variant, Flattened], |it| it.list("conflicts_with")),
            requires: reader.read(&[Variant, Flattened], |it| it.list("requires")),
            given: reader.finish(),
        }
    }

    /// Calls on the `Attribute` builder of a field whose innermost type is `inner`.
    pub(super) fn attribute_calls(&self, inner: &TokenStream, storage: Storage) -> Calls {
        let mut calls = Calls::default();
        calls.flag(self.replace.as_ref());
        calls.flag(self.stable.as_ref());
        calls.push(self.unstable.as_ref().map(|_| quote!(.unstable())));
        calls.push(self.never_secret.as_ref().map(|_| quote!(.never_secret())));
        calls.flag(self.parent.as_ref());
        calls.flag(self.optional.as_ref());
        calls.flag(self.required.as_ref());
        calls.flag(self.sensitive.as_ref());
        calls.flag(self.block.as_ref());
        calls.flag(self.plain.as_ref());
        calls.flag(self.key.as_ref());
        calls.flag(self.identity.as_ref());
        calls.flag(self.unreadable.as_ref());
        calls.flag(self.unordered.as_ref());
        if let Some(ignored) = &self.ignore {
            let options = serde_json::json!(ignored).to_string();
            calls.push(quote!(.ignore(#PRIVATE::ignored(#options))));
        }
        if let Some(default) = &self.default {
            calls.push(default.builder_call(inner, storage));
        }
        calls.value("deprecated", self.deprecated.as_ref());
        for variable in &self.env {
            calls.value("env", Some(variable));
        }
        for name in &self.renamed_from {
            calls.value("renamed_from", Some(name));
        }
        for name in &self.alias {
            calls.value("alias", Some(name));
        }
        calls.push(self.validators.builder_calls(inner));
        calls
    }

    /// Calls on the `Flattened` builder.
    pub(super) fn flattened_calls(&self) -> Calls {
        let mut calls = Calls::default();
        calls.flag(self.replace.as_ref());
        calls.flag(self.stable.as_ref());
        calls.flag(self.required.as_ref());
        calls.flag(self.sensitive.as_ref());
        calls
    }

    /// The `Single` that holds the field's one object, if it is in a list or set.
    pub(super) fn single(&self) -> Option<TokenStream> {
        match (&self.in_list, &self.in_set) {
            (Some(_), _) => Some(quote!(#PRIVATE::Single::InList)),
            (_, Some(_)) => Some(quote!(#PRIVATE::Single::InSet)),
            _ => None,
        }
    }

    pub(super) fn default_key(&self) -> Option<&Ident> {
        self.default.as_ref().map(|default| &default.key)
    }
}

fn ignored(options: &mut Options<'_>) -> Option<Ignored> {
    let entries = options.group("ignore")?.options.into_entries();
    Some(Written::of(entries, options.errors).read(options.errors))
}

/// The values in `name = a` or `name = [a, b]`.
fn one_or_several(options: &mut Options<'_>, name: &'static str) -> Vec<Expr> {
    match options.value(name) {
        Some(Expr::Array(list)) if list.elems.is_empty() => {
            let message = format!("`{name}` needs a name: write `{name} = \"…\"`, or remove it");
            options.errors.at(list, message);
            Vec::new()
        }
        Some(Expr::Array(list)) => list.elems.into_iter().collect(),
        one => Vec::from_iter(one),
    }
}

/// Where an option may apply, besides the ordinary fields of a struct, which take them all.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Variant,
    Flattened,
    Private,
}

pub(super) struct Given {
    pub(super) key: Ident,
    pub(super) applies_to: &'static [Place],
}

/// Reads options, noting for each that is given where it applies.
struct Reader<'e> {
    options: Options<'e>,
    given: Vec<Given>,
}

impl<'e> Reader<'e> {
    fn new(options: Options<'e>) -> Self {
        let given = Vec::new();
        Self { options, given }
    }

    fn read<T>(
        &mut self,
        applies_to: &'static [Place],
        parse: impl FnOnce(&mut Options<'e>) -> T,
    ) -> T {
        let value = parse(&mut self.options);
        for key in self.options.take_found() {
            self.given.push(Given { key, applies_to });
        }
        value
    }

    fn finish(self) -> Vec<Given> {
        self.options.finish();
        self.given
    }
}

pub(crate) struct DefaultOption {
    key: Ident,
    value: DefaultValue,
}

enum DefaultValue {
    /// A bare `default`, which takes the type's `Default`.
    OfType,
    /// A string, which is read as if the user had configured it.
    Text(LitStr),
    Expression(Box<Expr>),
}

impl DefaultOption {
    fn parse(options: &mut Options<'_>) -> Option<Self> {
        let Entry { key, form } = options.one("default")?;
        let value = match form {
            Form::Flag => DefaultValue::OfType,
            Form::Value(value) => match string_literal(&value) {
                Some(text) => DefaultValue::Text(text.clone()),
                None => DefaultValue::Expression(value),
            },
            Form::List(_) => {
                let message = "write `default = …`, or just `default`";
                options.errors.at(key, message);
                return None;
            }
        };
        Some(Self { key, value })
    }

    pub(super) fn text(&self) -> Option<&LitStr> {
        match &self.value {
            DefaultValue::Text(text) => Some(text),
            DefaultValue::OfType | DefaultValue::Expression(_) => None,
        }
    }

    fn builder_call(&self, inner: &TokenStream, storage: Storage) -> TokenStream {
        let value = match &self.value {
            DefaultValue::Text(text) => return quote!(.default_text(#text)),
            DefaultValue::OfType => {
                quote_spanned!(self.key.span()=> ::core::default::Default::default())
            }
            DefaultValue::Expression(value) if storage == Storage::Serde => {
                quote!(__tfsdk::Serde(#value))
            }
            DefaultValue::Expression(value) => quote!(#value),
        };
        quote!(.default_value::<#inner>(#value))
    }
}
