use super::depth::Omitted;
use super::{Attribute, Quantity, Rule, Shape, Text};
use crate::diagnostic::Diagnostic;
use crate::value::Value;

/// Takes an object with its defaults filled in, and the same object [as written](Shape::as_written).
pub(crate) type Hook = fn(Value, Value) -> Vec<Diagnostic>;

/// The attributes, blocks and rules of a resource, a provider or a nested object.
#[derive(Clone)]
pub struct ObjectSchema {
    pub(crate) rust_name: Text,
    pub(crate) description: Text,
    pub(crate) deprecation: Option<Text>,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) hooks: Vec<Hook>,
    pub(crate) private: Vec<&'static str>,
    pub(crate) flaws: Vec<String>,
    /// Whether this is an enum, whose first rule is then its choice.
    pub(crate) is_choice: bool,
    /// Whether this stands for a level of a recursive type past its last.
    pub(super) is_too_deep: bool,
    /// What the last level of a recursive type lacks.
    pub(crate) omitted: Vec<Omitted>,
    /// The attributes that each flattened field brought.
    groups: Vec<(&'static str, Vec<String>)>,
}

impl ObjectSchema {
    /// An empty schema. Messages to the provider's author call it `rust_name`.
    pub fn new(rust_name: impl Into<Text>) -> Self {
        Self {
            rust_name: rust_name.into(),
            description: Text::default(),
            deprecation: None,
            attributes: Vec::new(),
            rules: Vec::new(),
            hooks: Vec::new(),
            private: Vec::new(),
            flaws: Vec::new(),
            is_choice: false,
            is_too_deep: false,
            omitted: Vec::new(),
            groups: Vec::new(),
        }
    }

    /// Sets the description, in Markdown.
    pub fn doc(&mut self, description: impl Into<Text>) -> &mut Self {
        self.description = description.into();
        self
    }

    /// Warns whoever uses it, with this advice.
    pub fn deprecated(&mut self, advice: impl Into<Text>) -> &mut Self {
        self.deprecation = Some(advice.into());
        self
    }

    /// Adds an attribute of any shape.
    pub fn attribute(&mut self, name: impl Into<Text>, shape: Shape) -> &mut Attribute {
        let index = self.attributes.len();
        self.attributes.push(Attribute::new(name.into(), shape));
        &mut self.attributes[index]
    }

    /// Declares a field of private state, which is outside the schema.
    ///
    /// Under Pulumi, and when an object whose create failed is replaced, `delete` does not get it: keep
    /// what `delete` needs in an attribute.
    pub fn private(&mut self, name: &'static str) -> &mut Self {
        self.private.push(name);
        self
    }

    pub(crate) fn absorb(&mut self, name: &'static str, inner: Self) -> Flattened<'_> {
        let first_attribute = self.attributes.len();
        let first_rule = self.rules.len();
        self.groups.push((
            name,
            inner
                .attributes
                .iter()
                .map(|attribute| attribute.name.to_string())
                .collect(),
        ));
        self.attributes.extend(inner.attributes);
        self.rules.extend(inner.rules);
        self.hooks.extend(inner.hooks);
        self.private.extend(inner.private);
        self.flaws.extend(inner.flaws);
        self.is_too_deep |= inner.is_too_deep;
        self.omitted.extend(inner.omitted);
        let choice = inner.is_choice.then_some(first_rule);
        Flattened {
            schema: self,
            first_attribute,
            choice,
        }
    }

    /// Makes the attributes so far the variants of an enum: exactly one must be set.
    pub fn choice(&mut self) -> &mut Self {
        self.attributes
            .iter_mut()
            .for_each(|attribute| attribute.shape.nullable = true);
        let names = self
            .attributes
            .iter()
            .map(|attribute| attribute.name.to_string())
            .collect();
        self.rules.insert(0, Rule::OneOf(Quantity::Exactly, names));
        self.is_choice = true;
        self
    }

    /// Demands exactly one of these attributes.
    pub fn exactly_one_of(&mut self, names: &[&str]) -> &mut Self {
        self.count(Quantity::Exactly, names)
    }

    /// Allows at most one of these attributes.
    pub fn at_most_one_of(&mut self, names: &[&str]) -> &mut Self {
        self.count(Quantity::AtMost, names)
    }

    /// Demands at least one of these attributes.
    pub fn at_least_one_of(&mut self, names: &[&str]) -> &mut Self {
        self.count(Quantity::AtLeast, names)
    }

    /// Refuses `name` and `other` together.
    pub fn conflicts(&mut self, name: &str, other: &str) -> &mut Self {
        for name in self.expand(&[name]) {
            for other in self.expand(&[other]) {
                let mut names = vec![name.clone(), other];
                names.sort();
                self.add_rule(Rule::OneOf(Quantity::AtMost, names));
            }
        }
        self
    }

    /// Refuses `name` without `other`.
    pub fn requires(&mut self, name: &str, other: &str) -> &mut Self {
        for name in self.expand(&[name]) {
            self.add_rule(Rule::Requires(name, self.expand(&[other])));
        }
        self
    }

    fn expand(&self, names: &[&str]) -> Vec<String> {
        let members = |name: &&str| match self.groups.iter().find(|(group, _)| group == name) {
            Some((_, members)) => members.clone(),
            None => vec![name.to_string()],
        };
        names.iter().flat_map(members).collect()
    }

    fn count(&mut self, quantity: Quantity, names: &[&str]) -> &mut Self {
        self.add_rule(Rule::OneOf(quantity, self.expand(names)));
        self
    }

    /// Drops the rules that the new one implies, so that one mistake gets one error.
    fn add_rule(&mut self, rule: Rule) {
        self.rules.retain(|earlier| !rule.implies(earlier));
        self.rules.push(rule);
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Attribute> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name == name)
    }

    /// Whether leaving everything out is valid.
    pub(super) fn may_be_empty(&self) -> bool {
        !self.attributes.iter().any(Attribute::is_required)
            && !self.rules.iter().any(Rule::demands_one)
    }

    /// The object with everything left out.
    pub(crate) fn empty(&self) -> Value {
        Value::Map(
            self.attributes
                .iter()
                .map(|attribute| (attribute.name.to_string(), attribute.absent()))
                .collect(),
        )
    }

    /// How the provider's author knows an attribute: `Record::ttl`.
    pub(crate) fn rust_path(&self, attribute: &Attribute) -> String {
        format!("{}::{}", self.rust_name, attribute.name_in_rust())
    }
}

/// Options that apply to all attributes of a flattened field. See [`ObjectSchema::flatten`].
pub struct Flattened<'a> {
    schema: &'a mut ObjectSchema,
    first_attribute: usize,
    choice: Option<usize>,
}

impl Flattened<'_> {
    fn each(&mut self, change: fn(&mut Attribute)) -> &mut Self {
        self.schema.attributes[self.first_attribute..]
            .iter_mut()
            .for_each(change);
        self
    }

    /// A change to any of the arguments replaces the resource.
    pub fn replace(&mut self) -> &mut Self {
        self.each(|attribute| {
            if !attribute.is_read_only() {
                attribute.replace();
            }
        })
    }

    /// All the computed values stay as they are across updates.
    pub fn stable(&mut self) -> &mut Self {
        self.each(|attribute| attribute.stable |= attribute.shape.computed)
    }

    /// All the values are hidden.
    pub fn sensitive(&mut self) -> &mut Self {
        self.each(|attribute| attribute.shape.sensitive = true)
    }

    /// Makes users set one variant of an optional enum. The state may still have none, as after an import.
    pub fn required(&mut self) -> &mut Self {
        match self.choice.map(|index| &mut self.schema.rules[index]) {
            Some(Rule::OneOf(quantity, _)) => *quantity = Quantity::Exactly,
            _ => self
                .schema
                .flaws
                .push("`flatten` with `required` is for an `Option` of an enum".into()),
        }
        self.each(|attribute| attribute.is_in_required_choice = true)
    }
}
