use super::{Kind, ObjectSchema, Shape, Text, Validator};
use crate::value::{Dynamic, Map, Type, Value};
use std::any::Any;
use std::sync::Arc;

/// One attribute or block of an [`ObjectSchema`]. Its methods are the `#[tf(…)]` field options.
#[derive(Clone)]
pub struct Attribute {
    pub(crate) name: Text,
    pub(crate) rust_name: Option<Text>,
    /// Its names in the state of earlier releases, oldest first.
    pub(crate) former_names: Vec<Text>,
    /// Deprecated names that a configuration may write instead.
    pub(crate) aliases: Vec<Text>,
    pub(crate) shape: Shape,
    pub(crate) description: Text,
    pub(crate) deprecation: Option<Text>,
    pub(crate) default: Option<Value>,
    /// The first that is set counts.
    pub(crate) env: Vec<Text>,
    pub(crate) optional: bool,
    pub(crate) required: bool,
    /// Whether it is a variant of an enum that a configuration must have, and state may lack.
    pub(crate) is_in_required_choice: bool,
    /// Whether a plan keeps a stored zero for it when it is left out.
    pub(crate) keeps_zero: bool,
    /// Whether it is read-only, yet declared optional, as SDKv2 declares `id`.
    pub(crate) seems_optional: bool,
    pub(crate) block: bool,
    /// Whether it is declared by its type alone, though it holds objects.
    pub(crate) plain: bool,
    pub(crate) replace: bool,
    /// Whether `replace` comes only from `identity`.
    replace_is_implied: bool,
    /// Whether `replace` comes only from `never_updated`.
    pub(crate) is_frozen: bool,
    pub(crate) stable: bool,
    /// Whether updates change it, though it is an `id` or part of the identity.
    pub(crate) unstable: bool,
    /// Whether plans show it, though it has an alias.
    pub(crate) is_never_secret: bool,
    /// Whether it names the object that this one is inside.
    pub(crate) is_parent: bool,
    pub(crate) unreadable: bool,
    pub(crate) key: bool,
    pub(crate) identity: bool,
    pub(super) annotations: Vec<Arc<dyn Any + Send + Sync>>,
}

/// How an attribute or block holds objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nesting {
    Single,
    /// A block that is never null: left out, it is an object of absent values.
    Group,
    List,
    Set,
    Map,
}

impl Attribute {
    pub(super) fn new(name: Text, shape: Shape) -> Self {
        Self {
            name,
            rust_name: None,
            former_names: Vec::new(),
            aliases: Vec::new(),
            shape,
            description: Text::default(),
            deprecation: None,
            default: None,
            env: Vec::new(),
            optional: false,
            required: false,
            is_in_required_choice: false,
            keeps_zero: false,
            seems_optional: false,
            block: false,
            plain: false,
            replace: false,
            replace_is_implied: false,
            is_frozen: false,
            stable: false,
            unstable: false,
            is_never_secret: false,
            is_parent: false,
            unreadable: false,
            key: false,
            identity: false,
            annotations: Vec::new(),
        }
    }

    /// Sets the description, in Markdown.
    pub fn doc(&mut self, description: impl Into<Text>) -> &mut Self {
        self.description = description.into();
        self
    }

    /// Names the Rust field in messages to the provider's author, where it differs.
    pub fn rust_name(&mut self, name: impl Into<Text>) -> &mut Self {
        self.rust_name = Some(name.into());
        self
    }

    /// Opens state that has it under this earlier name. Call it for each name, oldest first.
    ///
    /// Each call adds 1000 to the schema version. When you remove one, add that to the resource's
    /// [`version`](crate::ResourceOptions::version), which must never go down.
    pub fn renamed_from(&mut self, name: impl Into<Text>) -> &mut Self {
        self.former_names.push(name.into());
        self
    }

    /// Lets configurations write this deprecated name instead. State has the value under both.
    pub fn alias(&mut self, name: impl Into<Text>) -> &mut Self {
        self.aliases.push(name.into());
        self
    }

    /// Warns whoever sets it, with this advice.
    pub fn deprecated(&mut self, advice: impl Into<Text>) -> &mut Self {
        self.deprecation = Some(advice.into());
        self
    }

    /// Like [`default_value`](Self::default_value), for a schema that has no Rust types.
    pub fn default_as_stored(&mut self, value: Value) -> &mut Self {
        self.default = Some(value);
        self
    }

    /// Like [`default_value`](Self::default_value), from text as a user would write it.
    pub fn default_text(&mut self, text: &str) -> &mut Self {
        self.default = Some(match self.shape.kind {
            Kind::Number => text.parse().map_or_else(|_| text.into(), Value::Number),
            Kind::Dynamic => Dynamic {
                ty: Type::String,
                value: text.into(),
            }
            .into(),
            _ => text.into(),
        });
        self
    }

    /// Falls back to this environment variable, if none of those named so far is set. For provider
    /// arguments only.
    pub fn env(&mut self, variable: impl Into<Text>) -> &mut Self {
        self.env.push(variable.into());
        self
    }

    /// Lets the user set a computed attribute.
    pub fn optional(&mut self) -> &mut Self {
        self.optional = true;
        self
    }

    /// Makes users set a nullable attribute. It can still be null in state, as after an import.
    pub fn required(&mut self) -> &mut Self {
        self.required = true;
        self
    }

    /// Hides the value in plans and messages.
    pub fn sensitive(&mut self) -> &mut Self {
        self.shape.sensitive = true;
        self
    }

    /// Is written as a block, not with `=`.
    ///
    /// An object that is not nullable, and all of which may be left out, is a group block. upjet,
    /// tfplugindocs and terraform-ls fail on those: for them, make it nullable.
    pub fn block(&mut self) -> &mut Self {
        self.block = true;
        self
    }

    /// Declares its objects as a plain object type, whose fields have no options of their own, and not
    /// as a nested attribute. Go's SDKv2 and protocol 5 have only this form.
    ///
    /// If the resource has no nested attributes, users can then write a list or set of objects as
    /// blocks too. Unlike real blocks, it can be computed.
    pub fn plain(&mut self) -> &mut Self {
        self.plain = true;
        self
    }

    /// A change replaces the resource.
    pub fn replace(&mut self) -> &mut Self {
        self.replace = true;
        self.replace_is_implied = false;
        self
    }

    /// A computed value stays as it is across updates.
    pub fn stable(&mut self) -> &mut Self {
        self.stable = true;
        self
    }

    /// An update may change it, though it is a top-level `id` or part of the identity.
    pub fn unstable(&mut self) -> &mut Self {
        self.unstable = true;
        self
    }

    /// It holds no secret, so plans show it though it has an [alias](Self::alias).
    pub fn never_secret(&mut self) -> &mut Self {
        self.is_never_secret = true;
        self
    }

    /// It names the object that this one is inside, so no test makes up a value for it.
    pub fn parent(&mut self) -> &mut Self {
        self.is_parent = true;
        self
    }

    /// The API never returns it, so a refresh keeps the stored value. After an import, a configured
    /// value is sent by `update`, or stored as it is if it would replace the object.
    pub fn unreadable(&mut self) -> &mut Self {
        self.unreadable = true;
        self
    }

    /// The same elements of this list in another order are no change.
    pub fn unordered(&mut self) -> &mut Self {
        self.shape.unordered = true;
        self
    }

    /// Identifies an element of a list or set, so that it keeps its stable values when it is edited.
    pub fn key(&mut self) -> &mut Self {
        self.key = true;
        self
    }

    /// Is part of the resource's identity, so that a change replaces the resource, unless that has
    /// a [mutable identity](crate::ResourceOptions::mutable_identity).
    pub fn identity(&mut self) -> &mut Self {
        self.identity = true;
        if !self.replace {
            self.replace = true;
            self.replace_is_implied = true;
        }
        self
    }

    /// Withdraws the `replace` that `identity` implies. A computed value stays stable.
    pub(crate) fn allow_identity_change(&mut self) {
        if self.replace_is_implied {
            self.replace = false;
            self.stable |= self.shape.computed && !self.unstable;
        }
    }

    /// The fewest characters, elements or blocks allowed.
    pub fn min_length(&mut self, min: usize) -> &mut Self {
        self.shape.validators.push(Validator::MinLength(min));
        self
    }

    /// The most characters, elements or blocks allowed.
    pub fn max_length(&mut self, max: usize) -> &mut Self {
        self.shape.validators.push(Validator::MaxLength(max));
        self
    }

    /// A regular expression that the string, or each element, must contain a match of.
    pub fn pattern(&mut self, pattern: impl Into<Text>) -> &mut Self {
        self.shape
            .innermost_mut()
            .validators
            .push(Validator::Pattern(pattern.into(), Arc::default()));
        self
    }

    pub(crate) fn name_in_rust(&self) -> &str {
        self.rust_name.as_ref().unwrap_or(&self.name)
    }

    pub(crate) fn other_names(&self) -> impl Iterator<Item = &str> {
        let names = self.former_names.iter().chain(&self.aliases);
        names.map(|name| &**name)
    }

    /// Its own name first.
    pub(crate) fn all_names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.name).chain(self.other_names())
    }

    pub(crate) fn has_alias(&self) -> bool {
        !self.aliases.is_empty()
    }

    pub(crate) fn is_read_only(&self) -> bool {
        self.shape.computed && !self.optional
    }

    pub(crate) fn is_required(&self) -> bool {
        let has_fallback = self.shape.nullable
            || self.shape.computed
            || self.default.is_some()
            || !self.env.is_empty();
        match self.nested() {
            Some((Nesting::Group, _)) => false,
            Some((Nesting::List | Nesting::Set | Nesting::Map, _)) if self.block => {
                self.item_limits().0 > 0 && !self.shape.computed
            }
            _ => self.required || !has_fallback,
        }
    }

    pub(crate) fn is_required_for_import(&self) -> bool {
        !self.shape.nullable && self.default.is_none()
    }

    /// The field's own description, or else that of the object it holds.
    pub(crate) fn described(&self) -> &str {
        self.nested()
            .filter(|_| self.description.is_empty())
            .map_or(&self.description, |(_, object)| &object.description)
    }

    /// Whether a computed value is carried across an update.
    pub(crate) fn keeps_value(&self) -> bool {
        self.stable || self.replace
    }

    /// Whether the plan may differ from the configuration here.
    pub(crate) fn is_filled_in(&self) -> bool {
        self.shape.computed || self.shape.write_only || self.default.is_some()
    }

    /// The objects held, if Terraform can describe them attribute by attribute.
    pub(crate) fn nested(&self) -> Option<(Nesting, &ObjectSchema)> {
        let object = self.shape.element().unwrap_or(&self.shape).as_object()?;
        let nesting = match self.shape.kind {
            _ if self.plain => return None,
            Kind::List(_) => Nesting::List,
            Kind::Set(_) => Nesting::Set,
            Kind::Map(_) => Nesting::Map,
            _ if self.block
                && !self.shape.nullable
                && !self.shape.computed
                && object.may_be_empty() =>
            {
                Nesting::Group
            }
            _ => Nesting::Single,
        };
        Some((nesting, object))
    }

    /// The fewest and most elements allowed, where a most of zero is no limit.
    pub(crate) fn item_limits(&self) -> (usize, usize) {
        self.shape
            .validators
            .iter()
            .fold((0, 0), |(min, max), validator| match validator {
                Validator::MinLength(min) => (*min, max),
                Validator::MaxLength(max) => (min, *max),
                _ => (min, max),
            })
    }

    /// The value when the configuration leaves this out.
    pub(crate) fn absent(&self) -> Value {
        match self.nested().filter(|_| self.block) {
            Some((Nesting::List, _)) => Value::List(Vec::new()),
            Some((Nesting::Set, _)) => Value::Set(Vec::new()),
            Some((Nesting::Map, _)) => Value::Map(Map::new()),
            Some((Nesting::Group, object)) => object.empty(),
            _ => Value::Null,
        }
    }

    pub(crate) fn is_absent(&self, value: &Value) -> bool {
        value.is_null() || (self.block && *value == self.absent())
    }
}
