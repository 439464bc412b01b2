//! The kind of an update.

use super::Inference;
use crate::names;
use crate::openapi::nesting::Nesting;
use crate::openapi::operation::{Method, Operation};
use crate::openapi::shape::Kind;
use crate::openapi::views::Views;
use anyhow::Result;
use tfsdk_model::rest::{Endpoint, Extra, Rest, UpdateStyle, place};

impl<'a> Inference<'a> {
    pub(super) fn add_update(&mut self, update: &'a Operation<'a>) -> Result<()> {
        // Beside an envelope, a mask would be sent in the body.
        let mask = update
            .mask()
            .filter(|_| self.bodies.request_envelope.is_empty());
        self.resource.rest.update.mask = mask.map(str::to_owned);
        self.resource.rest.update.style = match update.method {
            _ if update.takes_json_patch() => UpdateStyle::JsonPatch,
            _ if mask.is_some() => UpdateStyle::Merge,
            Method::Put => UpdateStyle::Replace,
            Method::Post => UpdateStyle::Merge,
            _ => UpdateStyle::Full,
        };
        let mut endpoint = Endpoint {
            envelope: self.reply_envelope(update),
            media_type: self.media_type_of(update),
            ..self.endpoint(update, Rest::update_route)?
        };
        self.add_identification(&mut endpoint);
        self.add_version(update, &mut endpoint);
        self.repeat_in_own_envelope(&mut endpoint);
        self.resource.rest.update.endpoint = endpoint;
        Ok(())
    }

    /// Makes a result of the property by which the API knows a stale update.
    pub(super) fn set_version_apart(&mut self) {
        let views = &mut self.bodies.views;
        self.version = views.names().into_iter().find(|it| is_version(it, views));
        for side in [&mut views.create, &mut views.update] {
            *side = side.take().map(|it| it.without(self.version.as_slice()));
        }
    }

    fn add_version(&self, update: &Operation<'_>, endpoint: &mut Endpoint) {
        let as_extra = |name| self.field_for(name).map(|field| Extra::Field { field });
        if let Some(name) = self.version {
            let place = self
                .bodies
                .places
                .get(name)
                .cloned()
                .unwrap_or_else(|| place::of(&[name]));
            endpoint.body.extend(as_extra(name).map(|it| (place, it)));
        } else if let Some(header) = update
            .parameters_in("header")
            .find(|it| it.name.eq_ignore_ascii_case("if-match"))
        {
            endpoint
                .headers
                .extend(as_extra("etag").map(|it| (header.name.to_owned(), it)));
        }
    }

    /// JSON:API wants the type and the ID in each body.
    fn add_identification(&self, endpoint: &mut Endpoint) {
        if let Nesting::JsonApi(ty) = &self.bodies.nesting {
            endpoint
                .body
                .insert("type".into(), Extra::Constant(ty.clone()));
            endpoint.body.extend(
                self.field_for("id")
                    .map(|field| ("id".into(), Extra::Field { field })),
            );
        }
    }

    /// An envelope is for all requests, so one that only the update has gets a copy of each field.
    fn repeat_in_own_envelope(&self, endpoint: &mut Endpoint) {
        let envelope = &self.bodies.update_envelope;
        let taken = self
            .bodies
            .views
            .update
            .iter()
            .flat_map(|it| it.properties.keys());
        for name in taken.filter(|_| !envelope.is_empty()) {
            let place = place::of(&[envelope, *name]);
            endpoint.body.extend(
                self.field_for(name)
                    .map(|field| (place, Extra::Field { field })),
            );
        }
    }
}

/// A plain `version` is as often that of some software, which the user chooses.
fn is_version(name: &str, views: &Views<'_>) -> bool {
    let is_plain = match &*names::snake(name) {
        "etag" | "e_tag" | "lock_version" | "resource_version" | "row_version" | "sync_token"
        | "rev" => false,
        "version" | "revision" => true,
        _ => return false,
    };
    views.property(name).is_some_and(|it| {
        let is_counter =
            it.kind() == Kind::Integer && it.is_required_by_update && it.views.create.is_none();
        let goes_back = it.views.update.is_some() && it.views.read.is_some() && !it.is_required;
        goes_back && (is_counter || !is_plain)
    })
}
