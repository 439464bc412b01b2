//! Create, read, update, delete, import and list, on values. They are generic only over the provider,
//! so they are compiled once.
//!
//! No reply is believed by itself. A write is followed by a read that shows what it did, and what a
//! reply says of an ID or of an absence is checked before anything is stored or forgotten.

mod batch;
mod create;
mod delete;
mod edit;
mod entry;
mod entry_write;
mod erasure;
mod identify;
mod import;
mod job;
mod keys;
mod lack;
mod listing;
mod lone;
mod members;
mod names;
mod ownership;
mod patch;
mod read;
mod rename;
mod repair;
mod request;
#[cfg(test)]
mod tests;
mod update;
mod verify;
mod wait;
mod whole;

use crate::Client;
use crate::convert::{Decoder, Reading};
use crate::definition::Definition;
use crate::document::Document;
use std::collections::HashSet;
use std::pin::Pin;
use std::sync::Mutex;
use tfsdk::value::{Path, Value};
use tfsdk::{Context, Error, Locks, Result};

/// What the calls of one process know together.
#[derive(Default)]
pub(crate) struct Shared {
    listings: listing::Listings,
    /// Any write ends these, since other types of resource write their parents too.
    entries: tfsdk::Listings<Document>,
    /// Writes to one object take turns, by its address.
    turns: Locks,
    /// The places of the objects that have been deleted or forgotten.
    released: Mutex<HashSet<String>>,
}

pub(crate) type Reads<'a> = Pin<Box<dyn Future<Output = Result<Option<Value>>> + 'a>>;

/// What only the author's struct can do.
pub(crate) trait Typed {
    /// Stores the object in case the rest fails. Of an update's arguments, only `applied` are stored.
    fn checkpoint(&self, object: &Value, applied: &[&str]);

    /// Whether `read` is the author's own, which an import must not go round.
    fn has_own_read(&self) -> bool;

    /// That `read`.
    fn read(&self, known: Value) -> Reads<'_>;
}

/// One handler's call.
pub(crate) struct Call<'a, P> {
    pub(crate) definition: &'a Definition,
    pub(crate) client: &'a Client,
    pub(crate) cx: &'a Context<P>,
    pub(crate) typed: &'a dyn Typed,
}

impl<P> Call<'_, P> {
    pub(crate) fn is_entry(&self) -> bool {
        self.holder().is_some()
    }

    fn decoder(&self, reading: Reading) -> Decoder<'_> {
        Decoder::new(&self.definition.options, reading)
    }

    /// One attribute as the document has it; unknown if it lacks it, or has something else there.
    fn told(&self, name: &str, document: &Document) -> Value {
        let attribute = self.definition.attribute(name);
        let value = attribute.and_then(|it| {
            self.decoder(Reading::Read)
                .attribute(it, document, &Path::root())
        });
        value
            .ok()
            .filter(|it| it.as_str() != Some(""))
            .unwrap_or(Value::UNKNOWN)
    }

    /// The object with its write-only values, which are only in the configuration.
    fn with_write_only(&self, object: &Value) -> Value {
        let mut object = object.clone();
        supply_write_only(&self.definition.shape, &mut object, self.cx.raw_config());
        object
    }
}

fn supply_write_only(shape: &tfsdk::schema::Shape, object: &mut Value, config: &Value) {
    shape.visit_counterparts(object, config, |part| {
        if part.shape.is_write_only() {
            *part.value = part.other.clone();
        } else {
            supply_write_only(part.shape, part.value, part.other);
        }
    });
}

fn not_the_object(detail: &str) -> Error {
    Error::new("The API's reply is not the object").detail(format!(
        "{detail} Check the API's address, and the `envelope` and `case` of the resource."
    ))
}
