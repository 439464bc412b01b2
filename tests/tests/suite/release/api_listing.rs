//! Lists a crate's public API, one promise to a line, and leaves out how its source is arranged.

use super::api_changes::Closed;
use public_api::PublicItem;
use public_api::tokens::Token;
use rustdoc_types::{Attribute, Crate, Id, Impl, Item, ItemEnum, StructKind, VariantKind};
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

/// rustdoc shows these, but stable Rust cannot name them.
const UNSTABLE_TRAITS: [&str; 3] = ["Freeze", "StructuralPartialEq", "UnsafeUnpin"];

pub(super) fn list(rustdoc_json: &Path) -> String {
    let docs: Crate = serde_json::from_slice(&std::fs::read(rustdoc_json).unwrap())
        .expect("`rustdoc-types` and `public-api` should suit this compiler's rustdoc");
    let api = public_api::Builder::from_rustdoc_json(rustdoc_json)
        .omit_blanket_impls(true)
        .build()
        .unwrap();
    let lister = Lister {
        docs: &docs,
        public: api.items().map(|item| (item.id(), item)).collect(),
    };
    let promises = api.items().filter_map(|item| lister.promise(item));
    let closed = api.items().filter_map(|item| lister.closed(item));
    let lines: BTreeSet<_> = promises.chain(closed).collect();
    lines.into_iter().map(|line| line + "\n").collect()
}

struct Lister<'a> {
    docs: &'a Crate,
    public: HashMap<Id, &'a PublicItem>,
}

impl Lister<'_> {
    fn item(&self, id: Id) -> &Item {
        &self.docs.index[&id]
    }

    fn promise(&self, public: &PublicItem) -> Option<String> {
        let kind = &self.item(public.id()).inner;
        if let ItemEnum::Impl(block) = kind {
            return is_promise(block).then(|| shortened(public.tokens()));
        }
        let Some(parent) = public.parent_id() else {
            return Some(export(public));
        };
        match &self.item(parent).inner {
            ItemEnum::Module(_) | ItemEnum::Use(_) => Some(without_private_tuple(export(public))),
            // The trait fixes a method's signature, and overriding a default is no promise.
            ItemEnum::Impl(block) if block.trait_.is_some() && !is_type(kind) => None,
            ItemEnum::Impl(_) => {
                let header = shortened(self.public[&parent].tokens());
                Some(format!("{header} {{ {} }}", shortened(public.tokens())))
            }
            _ => Some(shortened(public.tokens())),
        }
    }

    fn closed(&self, public: &PublicItem) -> Option<String> {
        let members = self.members_to_name(self.item(public.id()))?;
        let names = members.iter().map(|id| self.item(*id).name.as_deref());
        let tokens: Vec<_> = public.tokens().collect();
        let closed = Closed {
            item: &shortened(tokens[own_path(&tokens)].iter().copied()),
            members: names.flatten().collect(),
        };
        Some(closed.to_string())
    }

    /// `None` if users cannot rely on knowing all of them.
    fn members_to_name(&self, item: &Item) -> Option<Vec<Id>> {
        if item.attrs.contains(&Attribute::NonExhaustive) {
            return None;
        }
        match &item.inner {
            ItemEnum::Trait(it) => {
                let items = it.items.iter().copied();
                Some(items.filter(|id| is_required(self.item(*id))).collect())
            }
            ItemEnum::Enum(it) if !it.has_stripped_variants => Some(it.variants.clone()),
            ItemEnum::Struct(it) => match &it.kind {
                StructKind::Unit => Some(Vec::new()),
                StructKind::Plain {
                    fields,
                    has_stripped_fields: false,
                } => Some(fields.clone()),
                _ => None,
            },
            ItemEnum::Variant(it) => match &it.kind {
                VariantKind::Struct { fields, .. } => Some(fields.clone()),
                _ => None,
            },
            _ => None,
        }
    }
}

/// An inherent block promises only its members, and a type may come to implement what it did not.
fn is_promise(block: &Impl) -> bool {
    let Some(implemented) = &block.trait_ else {
        return false;
    };
    !block.is_negative && !UNSTABLE_TRAITS.contains(&implemented.path.as_str())
}

fn is_type(kind: &ItemEnum) -> bool {
    matches!(kind, ItemEnum::AssocType { .. })
}

fn is_required(member: &Item) -> bool {
    match &member.inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        ItemEnum::AssocType { type_, .. } => type_.is_none(),
        _ => false,
    }
}

/// An item of a module keeps its whole path, since users write that.
fn export(public: &PublicItem) -> String {
    let tokens: Vec<_> = public.tokens().collect();
    let (head, rest) = tokens.split_at(own_path(&tokens).end);
    let head: String = head.iter().map(|token| token.text()).collect();
    head + &shortened(rest.iter().copied())
}

/// Users cannot tell `struct A(_, _)` from `struct A(_)`, or from named private fields.
fn without_private_tuple(line: String) -> String {
    match line.split_once('(') {
        Some((name, fields))
            if fields.chars().all(|it| "_, )".contains(it)) && name.contains("pub struct ") =>
        {
            name.to_owned()
        }
        _ => line,
    }
}

/// Where a declaration names its item, as against the types that it mentions.
fn own_path(tokens: &[&Token]) -> std::ops::Range<usize> {
    let is_part = |token: &Token| {
        let is_name = matches!(
            token,
            Token::Identifier(_) | Token::Type(_) | Token::Function(_)
        );
        is_name || token.text() == "::"
    };
    let start = tokens.iter().position(|it| is_part(it)).unwrap();
    let length = tokens[start..].iter().take_while(|it| is_part(it)).count();
    start..start + length
}

/// Drops the modules from each path, leaving `crate::Item`, as they may be private.
fn shortened<'a>(tokens: impl Iterator<Item = &'a Token>) -> String {
    let mut kept = Vec::new();
    for token in tokens {
        let ends_module = token.text() == "::"
            && matches!(
                kept[..],
                [.., &Token::Identifier(_), Token::Symbol(symbol), &Token::Identifier(_)] if symbol == "::"
            );
        if ends_module {
            kept.pop();
        } else {
            kept.push(token);
        }
    }
    kept.into_iter().map(Token::text).collect()
}
