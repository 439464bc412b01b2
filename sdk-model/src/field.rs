//! One attribute or block.

use crate::{Ignored, Json, Object, RustPath, Several, Type, rest};
use serde::{Deserialize, Serialize};

/// One attribute or block.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    /// In Terraform.
    pub name: String,
    /// In Markdown.
    pub doc: String,
    /// What Terraform has.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The author's own type for it.
    pub rust_type: Option<RustPath>,
    /// Who gives it a value.
    pub presence: Presence,
    /// Whether its Rust type has an `Option`.
    pub nullable: bool,
    /// Whether plans hide it.
    pub sensitive: bool,
    /// Whether it is never stored.
    pub write_only: bool,
    /// Of `#[tf(…)]`.
    pub tf: FieldOptions,
    /// Of `#[rest(…)]`.
    pub rest: rest::FieldOptions,
    /// What a value must be, in sentences for the docs. Only a compiled provider can say.
    pub demands: Vec<String>,
    /// A value that works, as a configuration has it.
    pub example: Option<Json>,
}

/// Who gives a field its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    /// The user must.
    #[default]
    Required,
    /// The user may.
    Optional,
    /// The user may, and otherwise the provider does.
    OptionalComputed,
    /// The provider does.
    Computed,
}

/// The options of `#[tf(…)]` that its presence does not say. The manual has a row for each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "they are the macros' options")]
pub struct FieldOptions {
    pub replace: bool,
    /// A top-level `id` is so unless this denies it.
    pub stable: Option<bool>,
    /// Only ever a denial, for text that has an alias.
    pub sensitive: Option<bool>,
    pub identity: bool,
    pub key: bool,
    pub unreadable: bool,
    pub unordered: bool,
    pub ignore: Ignored,
    pub block: bool,
    pub plain: bool,
    pub in_list: bool,
    pub in_set: bool,
    pub default: Option<Json>,
    pub env: Several,
    pub one_of: Vec<Json>,
    pub range: Bounds,
    pub length: Bounds,
    pub pattern: Option<String>,
    pub validate: Option<RustPath>,
    pub conflicts_with: Vec<String>,
    pub requires: Vec<String>,
    pub deprecated: Option<String>,
    pub renamed_from: Several,
    pub alias: Several,
}

/// The least and the most, both included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Bounds {
    pub min: Option<serde_json::Number>,
    pub max: Option<serde_json::Number>,
}

impl Bounds {
    /// Minus infinity if there is none.
    pub fn least(&self) -> f64 {
        self.min
            .as_ref()
            .and_then(|it| it.as_f64())
            .unwrap_or(f64::NEG_INFINITY)
    }

    /// Infinity if there is none.
    pub fn most(&self) -> f64 {
        self.max
            .as_ref()
            .and_then(|it| it.as_f64())
            .unwrap_or(f64::INFINITY)
    }

    /// Whether the number is within them.
    pub fn contain(&self, number: f64) -> bool {
        (self.least()..=self.most()).contains(&number)
    }
}

impl Field {
    /// It may be null unless it is required.
    pub fn new(name: impl Into<String>, ty: Type, presence: Presence) -> Self {
        Self {
            name: name.into(),
            ty,
            presence,
            nullable: presence != Presence::Required,
            ..Self::default()
        }
    }

    /// Also drops what depended on its former presence.
    pub fn set_presence(&mut self, presence: Presence) {
        (self.presence, self.nullable) = (presence, presence != Presence::Required);
        self.tf.default = None;
        self.tf.stable = (presence == Presence::OptionalComputed).then_some(true);
        if presence == Presence::Computed {
            self.tf = FieldOptions::default();
            self.rest = self.rest.places_only();
        }
    }

    /// Makes it optional, with this value.
    pub fn set_default(&mut self, default: Json) {
        self.set_presence(Presence::Optional);
        (self.nullable, self.tf.default) = (false, Some(default));
    }

    /// Whether a configuration may set it.
    pub fn is_argument(&self) -> bool {
        self.presence != Presence::Computed
    }

    /// Whether a configuration must.
    pub fn is_required(&self) -> bool {
        self.presence == Presence::Required
    }

    /// Whether the provider may give it its value.
    pub fn is_computed(&self) -> bool {
        matches!(
            self.presence,
            Presence::Computed | Presence::OptionalComputed
        )
    }

    /// Whether it is or holds what must not be shown.
    pub fn has_secret(&self) -> bool {
        self.sensitive || self.write_only || self.inner_fields().any(Self::has_secret)
    }

    /// The fields of the objects that it holds.
    pub fn inner_fields(&self) -> impl Iterator<Item = &Self> {
        self.ty.nested().into_iter().flat_map(|it| &it.fields)
    }

    /// The objects that it holds, if Terraform knows their attributes one by one.
    pub fn described_object(&self) -> Option<&Object> {
        match self.ty.element().unwrap_or(&self.ty) {
            Type::Object(object) if !self.tf.plain => Some(object),
            _ => None,
        }
    }

    /// The fewest characters or elements that a value has, and at least one.
    pub fn fewest(&self) -> usize {
        self.tf.length.least().max(1.0) as usize
    }
}
