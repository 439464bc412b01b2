//! `#[rest(…)]` on a field.

use super::{clear, member, optional_member, support};
use crate::errors::Errors;
use crate::options::Options;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, LitStr, Path};

/// The options that say which requests have the field, and their variants.
const SENT: [(&str, &str); 4] = [
    ("create_only", "CreateOnly"),
    ("update_only", "UpdateOnly"),
    ("always", "Always"),
    ("skip", "Skip"),
];

pub(crate) struct RestField {
    /// `None` if it has none.
    pub(super) first_option: Option<Ident>,
    create_only: Option<Ident>,
    members: TokenStream,
}

impl RestField {
    pub(crate) fn parse(attributes: &[Attribute], errors: &Errors) -> Self {
        let mut options = Options::of(attributes, "rest", errors);
        let given = SENT
            .into_iter()
            .filter_map(|(name, variant)| Some((options.flag(name)?, variant)));
        let sent = Vec::from_iter(given);
        if let [(first, _), (second, _), ..] = &sent[..] {
            errors.at(
                second,
                format!("`{first}` and `{second}` contradict each other; keep one"),
            );
        }
        let support = support();
        let variant = sent.first().map(|(_, variant)| format_ident!("{variant}"));
        let members = [
            optional_member("name", options.value::<LitStr>("name")),
            optional_member("read", options.value::<LitStr>("read")),
            optional_member("clear", clear(&mut options)),
            optional_member("to_wire", options.value::<Path>("to_wire")),
            optional_member("from_wire", options.value::<Path>("from_wire")),
            member(
                "sent",
                variant.map(|variant| quote!(#support::Sent::#variant)),
            ),
        ];
        let first_option = options.take_found().into_iter().next();
        options.finish();
        Self {
            first_option,
            create_only: sent
                .into_iter()
                .map(|(flag, _)| flag)
                .find(|flag| flag == "create_only"),
            members: members.into_iter().flatten().collect(),
        }
    }

    /// A call on the `Attribute` builder, or nothing.
    pub(crate) fn annotation(&self) -> TokenStream {
        let (support, members) = (support(), &self.members);
        let replace = self.create_only.as_ref().map(|_| quote!(.replace()));
        match self.first_option {
            Some(_) => {
                quote!(#replace.annotate(#support::FieldOptions { #members ..::core::default::Default::default() }))
            }
            None => TokenStream::new(),
        }
    }
}
