//! Visits chosen attributes at any depth, each with a path that is the same in every element.

use super::{Attribute, Place, Shape};
use crate::value::{Path, Step, Value};

/// An attribute of one object.
pub(crate) struct Site<'a> {
    pub(crate) attribute: &'a Attribute,
    /// Such as `.rule.port`.
    pub(crate) path: &'a str,
    /// Whether a change of it replaces the resource, by its own option or by one around it.
    pub(crate) replaces: bool,
    pub(crate) value: &'a mut Value,
    /// What the same object has in the other value, if it is there.
    pub(crate) other: Option<&'a Value>,
}

/// Takes an attribute, its path and its value.
type Choice<'a> = &'a dyn Fn(&Attribute, &str, &Value) -> bool;

impl Shape {
    /// Nothing inside a chosen attribute is visited.
    pub(crate) fn visit_sites(
        &self,
        value: &mut Value,
        other: &Value,
        is_chosen: Choice<'_>,
        each: &mut dyn FnMut(Site<'_>),
    ) {
        self.visit_sites_under(&mut String::new(), false, value, other, is_chosen, each);
    }

    fn visit_sites_under(
        &self,
        path: &mut String,
        is_in_replace: bool,
        value: &mut Value,
        other: &Value,
        is_chosen: Choice<'_>,
        each: &mut dyn FnMut(Site<'_>),
    ) {
        if self.innermost().is_leaf() {
            return;
        }
        let partners = self.readable_partners(value, other);
        let own_length = path.len();
        self.visit_children(value, |child| {
            let other = match (&partners, child.place) {
                (Some(partners), Place::Index(index) | Place::Member(index)) => {
                    partners[index].map(|partner| &other.items()[partner])
                }
                // Nothing inside an unknown is known either.
                _ if other.is_unknown() => Some(other),
                _ => child.place.find_in(other),
            };
            let attribute = child.place.attribute();
            path.truncate(own_length);
            path.extend(attribute.into_iter().flat_map(step_to));
            let is_in_replace = is_in_replace || attribute.is_some_and(|it| it.replace);
            match attribute.filter(|it| is_chosen(it, path, child.value)) {
                Some(attribute) => each(Site {
                    attribute,
                    path,
                    replaces: is_in_replace,
                    value: child.value,
                    other,
                }),
                None => {
                    let other = other.unwrap_or(&Value::Null);
                    child.shape.visit_sites_under(
                        path,
                        is_in_replace,
                        child.value,
                        other,
                        is_chosen,
                        each,
                    );
                }
            }
        });
    }

    /// The paths of the attributes that pass `test`.
    pub(crate) fn sites_where(&self, test: &dyn Fn(&Attribute) -> bool) -> Vec<String> {
        let inside = self.elements().iter().flat_map(|it| it.sites_where(test));
        let mut found = Vec::from_iter(inside);
        for attribute in self.attributes() {
            let own = step_to(attribute).concat();
            let inner = attribute.shape.sites_where(test);
            found.extend(inner.iter().map(|inner| [&*own, inner].concat()));
            found.extend(test(attribute).then_some(own));
        }
        found
    }

    /// The path that a [`Site`] there has.
    pub(crate) fn site_at(&self, path: &Path) -> String {
        let (mut site, mut shape) = (String::new(), self);
        for step in &path.0 {
            if let Step::Attribute(name) = step
                && let Some(attribute) = shape.innermost().as_object().and_then(|it| it.get(name))
            {
                site.extend(step_to(attribute));
                shape = &attribute.shape;
            }
        }
        site
    }
}

/// With the name that a later rename leaves as it is.
fn step_to(attribute: &Attribute) -> [&str; 2] {
    let first_name = attribute.other_names().next().unwrap_or(&attribute.name);
    [".", first_name]
}
