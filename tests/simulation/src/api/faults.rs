//! What may go wrong with one request.

use super::replies::Reply;
use super::{Api, Asked, Delivery, Owner};
use crate::habits::{Quirk, Update};
use crate::kinds::{Key, Trait};
use crate::resources::API_TOKEN;
use base64::prelude::{BASE64_STANDARD, Engine as _};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    NoConnection,
    DroppedBefore,
    DroppedAfter,
    Unauthorized,
    TooManyRequests,
    RateLimited,
    ErrorBefore(u16),
    ErrorAfter(u16),
    /// The request is carried out, and its reply has this body instead.
    Body(&'static str),
    /// Something in front of the API answers 200 by itself, with this body.
    Swallowed(&'static str),
    /// Something in front of the API answers 404, in words that vary with the path.
    Gateway,
    BlankGateway,
    /// A refusal that repeats the request and the credentials, at length, in several encodings.
    Echo,
    /// Just before the request, the first of the strangers' objects goes, so that pages shift.
    StrangerLeaves,
    /// Just before the request, somebody edits the field that no struct has.
    StrangerEdits,
}

impl Fault {
    pub(crate) const ALL: &[Self] = &[
        Self::NoConnection,
        Self::DroppedBefore,
        Self::DroppedAfter,
        Self::DroppedAfter,
        Self::Unauthorized,
        Self::TooManyRequests,
        Self::RateLimited,
        Self::ErrorBefore(500),
        Self::ErrorBefore(503),
        Self::ErrorAfter(500),
        Self::ErrorAfter(502),
        Self::Body(""),
        Self::Body("{}"),
        Self::Body(r#"{"id": null, "name": null, "display_name": null, "items": null}"#),
        Self::Body(r#"{"hello": "world"}"#),
        Self::Body("<html>"),
        Self::Swallowed(""),
        Self::Swallowed(r#"{"maintenance": true}"#),
        Self::Gateway,
        Self::BlankGateway,
        Self::Echo,
        Self::StrangerLeaves,
        Self::StrangerLeaves,
        Self::StrangerEdits,
        Self::StrangerEdits,
    ];

    /// Those that can strike every request.
    pub(crate) const LASTING: &[Self] = &[
        Self::NoConnection,
        Self::Unauthorized,
        Self::ErrorBefore(500),
        Self::Body(""),
        Self::Swallowed("{}"),
        Self::Swallowed("null"),
        Self::Swallowed(r#"{"maintenance": true}"#),
        Self::Gateway,
        Self::BlankGateway,
    ];

    pub(crate) fn is_gateway(&self) -> bool {
        matches!(self, Self::Gateway | Self::BlankGateway)
    }
}

impl Api {
    pub(super) fn answer_with_fault(&mut self, fault: Fault, asked: &Asked<'_>) -> Delivery {
        let reply = match fault {
            Fault::NoConnection => return Delivery::Refused,
            Fault::DroppedBefore => return Delivery::Dropped,
            Fault::DroppedAfter => {
                self.answer(asked);
                return Delivery::Dropped;
            }
            Fault::Unauthorized => Reply::message(401, "who are you?"),
            Fault::TooManyRequests => Reply::empty(429).header("retry-after", 1),
            Fault::RateLimited => Reply::message(403, "slow down")
                .header("x-ratelimit-remaining", 0)
                .header("x-ratelimit-reset", 1),
            Fault::ErrorBefore(status) => Reply::message(status, "sorry"),
            Fault::ErrorAfter(status) => {
                self.answer(asked);
                Reply::message(status, "sorry")
            }
            Fault::Body(body) => {
                let mut reply = self.answer(asked);
                if reply.status != 204 {
                    reply.body = body.into();
                }
                reply
            }
            Fault::Swallowed(body) => Reply::text(200, body),
            Fault::Gateway => {
                let message = format!("no upstream for {}", asked.segments.join(" and "));
                Reply::message(404, &message)
            }
            Fault::BlankGateway => Reply::empty(404),
            Fault::Echo => echo(asked, self.requests),
            Fault::StrangerLeaves => {
                self.remove_a_strangers();
                self.answer(asked)
            }
            Fault::StrangerEdits => {
                self.edit_unmanaged();
                self.answer(asked)
            }
        };
        Delivery::Answered(reply.into())
    }

    fn remove_a_strangers(&mut self) {
        for collection in self.collections.values_mut() {
            let is_idle = |index: &usize| {
                let object = &collection.objects[*index];
                object.exists() && object.owner == Owner::Stranger
            };
            // The first two have names that the configuration may ask for.
            let first = (2..collection.objects.len()).find(is_idle);
            if let Some(index) = first.filter(|_| collection.kind.key != Key::Singleton) {
                let remains = collection.remains(index);
                collection.objects[index].edit(|body| *body = remains);
                collection.add_strangers();
            }
        }
    }

    /// Only where a client can keep the edit: it need not send the field, or can be told to read again.
    fn edit_unmanaged(&mut self) {
        for collection in self.collections.values_mut() {
            let can_be_kept = match collection.kind.is(Trait::DeclaresErasing) {
                true => {
                    collection.habits.has(Quirk::Conditional)
                        && !collection.kind.is(Trait::OnlyListed)
                }
                false => collection.habits.update != Update::Replaces,
            };
            let objects = collection.objects.iter_mut();
            for object in objects.filter(|it| can_be_kept && it.exists()) {
                object.unmanaged = format!("edited-{}", object.revision()).into();
                let unmanaged = object.unmanaged.clone();
                object.edit(|body| body["unmanaged"] = unmanaged);
            }
        }
    }
}

fn echo(asked: &Asked<'_>, variant: usize) -> Reply {
    let said = format!("{} from {API_TOKEN}", asked.body);
    let encoded = match variant % 4 {
        0 => said,
        1 => said
            .replace('é', "\\u00E9")
            .replace('<', "\\u003c")
            .replace('/', "\\/"),
        2 => form_urlencoded::byte_serialize(said.as_bytes()).collect(),
        _ => BASE64_STANDARD.encode(said),
    };
    // So that a secret lies across the place where a message is cut.
    let padding = ".".repeat(variant % 3 * 940);
    match variant % 5 {
        0 => Reply::text(400, padding + &encoded),
        _ => Reply::message(400, &(padding + &encoded)),
    }
}
