//! The kind of an update.

use super::Inference;
use crate::openapi::nesting::Nesting;
use crate::openapi::operation::{Method, Operation};
use anyhow::Result;
use tfsdk_model::rest::{Endpoint, Extra, Rest, UpdateStyle};

impl<'a> Inference<'a> {
    pub(super) fn add_update(&mut self, update: &'a Operation<'a>) -> Result<()> {
        self.resource.rest.update.style = match update.method {
            Method::Put => UpdateStyle::Replace,
            Method::Post => UpdateStyle::Merge,
            _ => UpdateStyle::Full,
        };
        let mut endpoint = Endpoint {
            envelope: self.reply_envelope(update),
            ..self.endpoint(update, Rest::update_route)?
        };
        self.add_identification(&mut endpoint);
        self.repeat_in_own_envelope(&mut endpoint);
        self.resource.rest.update.endpoint = endpoint;
        Ok(())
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
            let place = tfsdk_model::rest::place::of(&[envelope, *name]);
            endpoint.body.extend(
                self.field_for(name)
                    .map(|field| (place, Extra::Field { field })),
            );
        }
    }
}
