//! Enums, for choices of objects.

use super::{Limits, Walk};
use crate::names::{self, Scope};
use crate::openapi::union::{Union, Unions, Variant};
use crate::openapi::views::Views;
use crate::openapi::wire;
use std::collections::BTreeSet;
use tfsdk_model::rest::Sent;
use tfsdk_model::{Field, Object, Presence, Type};

/// For all variants of a resource together.
const WHOLE_BODY: Limits = Limits {
    depth: 5,
    fields: 600,
};

impl<'a> Walk<'a> {
    /// Its variants have those of their properties that are `wanted`.
    pub(super) fn choice(
        &mut self,
        views: &Views<'a>,
        wanted: impl Fn(&str) -> bool,
    ) -> Option<Type> {
        let union = views
            .union()
            .filter(|_| self.unions == Unions::Enums && self.left.depth > 0)?;
        if !can_be_read_back(union, views) {
            return None;
        }
        let mut scope = Scope::default();
        let mut variants = Vec::new();
        for variant in union.variants.iter() {
            let own = views.narrowed(union, variant);
            let names = own.names().into_iter().filter(|it| wanted(it));
            let ty = Some(self.object(&own, names.collect())).filter(|it| *it != Type::Json);
            let name = scope.claim(&[names::snake(variant.label)], "_");
            let mut field = Field::new(
                &name,
                ty.unwrap_or(Type::Object(Object::default())),
                Presence::Optional,
            );
            field.rest.name = union.tag.and_then(|_| wire::place(variant.label));
            variants.push(field);
        }
        self.tag = union.tag;
        Some(Type::Object(Object::choice(variants)))
    }

    pub(super) fn mark_union(&self, field: &mut Field) {
        if field.ty.nested().is_some_and(|it| it.is_choice) {
            field.rest.tag = self.tag.and_then(wire::place);
            field.rest.untagged = field.rest.tag.is_none();
        }
    }
}

/// With no tag, a reply must have what tells each variant from the others.
fn can_be_read_back(union: &Union<'_>, views: &Views<'_>) -> bool {
    let Some(read) = views
        .read
        .as_ref()
        .filter(|it| union.tag.is_none() && it.is_record())
    else {
        return true;
    };
    let is_shown = |variant: &Variant<'_>| {
        let is_own = |name: &&str| {
            union.allows(variant, name)
                && union
                    .variants
                    .iter()
                    .filter(|it| union.allows(it, name))
                    .count()
                    == 1
        };
        read.properties.keys().any(is_own)
    };
    union.variants.iter().all(is_shown)
}

/// The field for a body that is itself a choice. It takes from `left` the tag, and the arguments that only
/// some variants have.
pub(crate) fn of_whole_body<'a>(views: &Views<'a>, left: &mut BTreeSet<&'a str>) -> Option<Field> {
    let union = views
        .union()
        .filter(|it| it.tag.is_none_or(|tag| left.contains(tag)))?;
    let is_partial = |name: &&str| {
        Some(*name) != union.tag && !union.variants.iter().all(|it| union.allows(it, name))
    };
    let is_argument = |name: &&str| {
        views
            .property(name)
            .is_some_and(|it| it.views.written().is_some())
    };
    let own = BTreeSet::from_iter(left.iter().copied().filter(is_partial).filter(is_argument));
    let mut walk = Walk::within(WHOLE_BODY, Unions::Enums);
    let ty = walk.choice(views, |it| own.contains(it))?;
    let is_empty = |it: &Field| it.inner_fields().next().is_none();
    let has_unknowable = union.tag.is_none() && ty.nested()?.fields.iter().any(is_empty);
    if own.is_empty() || walk.is_too_large || has_unknowable {
        return None;
    }
    let mut field = Field::new(
        names::snake(union.tag.unwrap_or("variant")),
        ty,
        Presence::Required,
    );
    walk.mark_union(&mut field);
    field.rest.name = Some(String::new());
    field.doc = "What kind of object it is, with the arguments of that kind.".into();
    let is_fixed = |name: &&str| views.property(name).is_some_and(|it| it.is_fixed);
    if own.iter().chain(&union.tag).all(is_fixed) {
        field.rest.sent = Sent::CreateOnly;
    }
    left.retain(|it| !own.contains(it) && Some(*it) != union.tag);
    Some(field)
}
