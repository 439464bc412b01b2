//! The schemas that follow from a resource's: of its identity, its data sources and its list.

use super::{Attribute, Kind, ObjectSchema, Shape, Text};
use std::sync::Arc;

impl ObjectSchema {
    /// Only these attributes, as required arguments: the schema of an identity.
    pub fn only(&self, names: &[&str]) -> Self {
        self.with_each_of(names, |it| it.described_again(it.shape.as_required()))
    }

    /// Only these attributes, as the arguments that name an object or its parent. One that the resource
    /// lets users leave out can be left out here, and has the same default.
    pub fn asking_for(&self, names: &[&str]) -> Self {
        self.with_each_of(names, |it| {
            let mut argument = it.described_again(it.shape.as_required());
            argument.shape.nullable = it.optional && it.shape.computed;
            (argument.default, argument.env) = (it.default.clone(), it.env.clone());
            argument
        })
    }

    /// The schema of a data source that finds such an object by the `required` attributes, and by some of
    /// the `optional` ones. All else that can be read is read-only.
    pub fn looked_up_by(&self, required: &[&str], optional: &[&str]) -> Self {
        let mut object = self.asking_for(required);
        for argument in object.attributes.iter_mut().filter(|it| it.shape.nullable) {
            (argument.optional, argument.shape.computed) = (true, true);
        }
        for mut attribute in self.read_only().attributes {
            attribute.optional = optional.contains(&attribute.name());
            if !required.contains(&attribute.name()) {
                object.attributes.push(attribute);
            }
        }
        object.description = self.description.clone();
        object
    }

    /// The schema of a data source that lists such objects as `items`, for the parent that the `required`
    /// attributes name. The `optional` ones narrow that down.
    pub fn listed_by(&self, required: &[&str], optional: &[&str], items: impl Into<Text>) -> Self {
        let mut object = self.asking_for(required);
        let filters = self.with_each_of(optional, |it| {
            it.described_again(it.shape.as_required().nullable())
        });
        object.attributes.extend(filters.attributes);
        let list = Shape::list(Shape::object(self.read_only())).computed();
        object
            .attribute(items, list)
            .doc("The objects that were found.");
        object
    }

    /// With the attributes that pass `test`, and the rules among those.
    pub fn filtered(&self, test: impl Fn(&Attribute) -> bool) -> Self {
        let mut object = Self::new(self.rust_name.clone());
        object
            .attributes
            .extend(self.attributes.iter().filter(|it| test(it)).cloned());
        let is_kept = |name: &String| object.attributes.iter().any(|it| it.name() == name);
        object.rules = Vec::from_iter(
            self.rules
                .iter()
                .filter(|it| it.names().all(is_kept))
                .cloned(),
        );
        object
    }

    fn with_each_of(&self, names: &[&str], describe: impl Fn(&Attribute) -> Attribute) -> Self {
        let mut object = Self::new(self.rust_name.clone());
        let named = self
            .attributes
            .iter()
            .filter(|it| names.contains(&it.name()));
        object.attributes.extend(named.map(describe));
        object
    }

    fn read_only(&self) -> Self {
        let mut copy = Self::new(self.rust_name.clone());
        for attribute in self
            .attributes
            .iter()
            .filter(|it| !it.unreadable && !it.shape.write_only)
        {
            let mut shape = Shape {
                nullable: true,
                computed: true,
                ..attribute.shape.clone()
            };
            if let Kind::Object(inner) = &mut shape.innermost_mut().kind {
                *inner = Arc::new(inner.read_only());
            }
            copy.attributes.push(attribute.described_again(shape));
        }
        copy
    }
}

impl Shape {
    fn as_required(&self) -> Self {
        Self {
            nullable: false,
            computed: false,
            ..self.clone()
        }
    }
}

impl Attribute {
    /// With its name, text and annotations, and none of its options.
    fn described_again(&self, shape: Shape) -> Self {
        let mut attribute = Self::new(self.name.clone(), shape);
        attribute.description = self.description.clone();
        attribute.annotations = self.annotations.clone();
        attribute
    }
}
