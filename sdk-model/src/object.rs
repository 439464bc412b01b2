//! A struct's fields, and the rules that span several of them.

use crate::{Field, Presence, Type, names};
use serde::{Deserialize, Serialize};

/// A block's body, or a nested object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Object {
    /// In Markdown.
    pub doc: String,
    /// The advice for whoever uses it.
    pub deprecated: Option<String>,
    /// In the order of the struct.
    pub fields: Vec<Field>,
    /// Beside those in its fields' options.
    pub rules: Vec<Rule>,
    /// Whether its fields are the variants of an enum, of which exactly one is set.
    pub is_choice: bool,
}

impl Object {
    /// With these fields and no more.
    pub fn of(fields: impl IntoIterator<Item = Field>) -> Self {
        Self {
            fields: fields.into_iter().collect(),
            ..Self::default()
        }
    }

    /// An enum with these variants.
    pub fn choice(variants: impl IntoIterator<Item = Field>) -> Self {
        let mut object = Self::of(variants);
        let names = object.fields.iter().map(|it| it.name.clone());
        object.rules = vec![Rule::OneOf(Quantity::Exactly, names.collect())];
        object.is_choice = true;
        object
    }

    /// At any depth, by a name such as `rule.port`.
    pub fn field(&self, name: &str) -> Option<&Field> {
        match name.split_once('.') {
            Some((outer, inner)) => self.field(outer)?.ty.nested()?.field(inner),
            None => self.fields.iter().find(|it| it.name == name),
        }
    }

    /// See [`field`](Self::field).
    pub fn field_mut(&mut self, name: &str) -> Option<&mut Field> {
        match name.split_once('.') {
            Some((outer, inner)) => self.field_mut(outer)?.ty.nested_mut()?.field_mut(inner),
            None => self.fields.iter_mut().find(|it| it.name == name),
        }
    }

    /// At every depth, each by its name and before those inside it.
    pub fn all_fields(&self) -> Vec<(String, &Field)> {
        let mut all = Vec::new();
        for field in &self.fields {
            all.push((field.name.clone(), field));
            let inner = field.ty.nested().into_iter().flat_map(Self::all_fields);
            all.extend(inner.map(|(name, it)| (names::nested(&field.name, &name), it)));
        }
        all
    }

    /// One of this resource's fields, with blocks wherever a computed `plain` list or set stands for them.
    /// Go's SDKv2 takes no other syntax for those.
    pub fn as_users_write(&self, field: &Field) -> Field {
        fn restore_blocks(field: &mut Field, is_inside: bool) {
            let is_list = matches!(&field.ty, Type::List(it) | Type::Set(it) if matches!(**it, Type::Object(_)));
            let stands_for_blocks = is_list
                && (is_inside || (field.tf.plain && field.presence == Presence::OptionalComputed));
            if stands_for_blocks {
                (field.tf.plain, field.tf.block) = (false, true);
            }
            let is_block = field.tf.block;
            let inner = field
                .ty
                .nested_mut()
                .filter(|_| is_block)
                .into_iter()
                .flat_map(|it| &mut it.fields);
            inner.for_each(|it| restore_blocks(it, stands_for_blocks));
        }
        let mut field = field.clone();
        if self.takes_attributes_as_blocks() {
            restore_blocks(&mut field, false);
        }
        field
    }

    /// Terraform allows that only in a schema that SDKv2 could have written.
    fn takes_attributes_as_blocks(&self) -> bool {
        self.fields
            .iter()
            .all(|field| match (&field.ty, field.ty.nested()) {
                (_, Some(inner)) if field.tf.block => inner.takes_attributes_as_blocks(),
                (Type::Tuple(_), _) | (Type::Object(_) | Type::Map(_), Some(_)) => false,
                _ => field.described_object().is_none(),
            })
    }

    /// Visits the fields at every depth.
    pub fn visit_mut(&mut self, visit: &mut dyn FnMut(&mut Field)) {
        for field in &mut self.fields {
            visit(field);
            if let Some(inner) = field.ty.nested_mut() {
                inner.visit_mut(visit);
            }
        }
    }
}

/// A rule about several fields of one object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// How many of these may be set.
    OneOf(Quantity, Vec<String>),
    /// The first needs at least one of the others.
    Requires(String, Vec<String>),
}

/// How many, beside one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it")]
pub enum Quantity {
    Exactly,
    AtMost,
    AtLeast,
}

impl Rule {
    /// Every field that it mentions.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        match self {
            Self::OneOf(_, names) => None.into_iter().chain(names),
            Self::Requires(name, others) => Some(name).into_iter().chain(others),
        }
    }

    /// Whether it restricts this field, and does not merely mention it.
    pub fn binds(&self, name: &str) -> bool {
        match self {
            Self::OneOf(_, names) => names.iter().any(|member| member == name),
            Self::Requires(dependent, _) => dependent == name,
        }
    }

    /// Whether it refuses to have none set.
    pub fn demands_one(&self) -> bool {
        matches!(self, Self::OneOf(Quantity::Exactly | Quantity::AtLeast, _))
    }

    /// Whether it refuses to have two set.
    pub fn is_exclusive(&self) -> bool {
        matches!(self, Self::OneOf(Quantity::Exactly | Quantity::AtMost, _))
    }

    /// Whether all that breaks `other` breaks this too.
    pub fn implies(&self, other: &Self) -> bool {
        let covers = || {
            other
                .names()
                .all(|name| self.names().any(|own| own == name))
        };
        self == other
            || (self.is_exclusive()
                && matches!(other, Self::OneOf(Quantity::AtMost, _))
                && covers())
    }

    /// As a sentence for users.
    pub fn describe(&self) -> String {
        let (quantity, members) = match self {
            Self::Requires(name, others) => {
                return format!(
                    "`{name}` needs {} to be set too.",
                    names::list(others, "or")
                );
            }
            Self::OneOf(Quantity::Exactly, members) => ("exactly", members),
            Self::OneOf(Quantity::AtMost, members) => ("at most", members),
            Self::OneOf(Quantity::AtLeast, members) => ("at least", members),
        };
        format!("Set {quantity} one of {}.", names::list(members, "or"))
    }
}
