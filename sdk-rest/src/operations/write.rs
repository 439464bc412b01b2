//! Create, update and delete.

use super::{Call, set};
use crate::convert::{field_options, zero};
use crate::definition::Route;
use crate::options::{Sent, UpdateStyle};
use crate::reconcile::fill_unknowns;
use crate::{Reply, Request, place};
use percent_encoding::percent_decode_str;
use serde_json::{Value as Json, json};
use std::time::Duration;
use tfsdk::schema::Shape;
use tfsdk::value::{Path, Value};
use tfsdk::{Backoff, Error, Result};

/// Some APIs do not find an object for a moment after making it.
const UNTIL_VISIBLE: Backoff = Backoff::new().give_up_after(Duration::from_secs(30));

/// Stores the object as it is so far, in case the rest fails.
pub(crate) type Checkpoint<'a> = &'a dyn Fn(&Value) -> Result<()>;

impl<P> Call<'_, P> {
    pub(crate) async fn create(
        &self,
        object: &mut Value,
        checkpoint: Checkpoint<'_>,
    ) -> Result<()> {
        let definition = self.definition;
        if definition.options.singleton {
            return self.revise(object, &Value::Null).await;
        }
        self.check_addressable(object)?;
        let route = definition.create_route();
        let body = definition.creation(&route, &self.with_write_only(object))?;
        let request = self.with_body(self.request(&route, object)?, &body)?;
        let reply = self.send(request).await?;

        let answer = self.learn_keys(&route, &reply, object);
        if let Some(json) = &answer {
            self.take_stable(json, object);
        }
        if self.has_keys(object) {
            checkpoint(object)?;
        }
        let result = self.await_operation(&reply, object).await?;
        if !self.has_keys(object) {
            return Err(Error::new("The API has not said which object it made")
                .detail("Its reply has no ID, in its body or in a `Location` header. The object may exist: import or delete it."));
        }
        checkpoint(object)?;
        let answer = self.await_ready(object).await?.or(result).or(answer);

        let created = self.without_update_only(object);
        if *object != created {
            return self.revise(object, &created).await;
        }
        self.complete(object, answer).await
    }

    pub(crate) async fn update(&self, object: &mut Value, prior: &Value) -> Result<()> {
        self.check_addressable(object)?;
        if self
            .definition
            .has_news(&self.with_write_only(object), prior)
        {
            return self.revise(object, prior).await;
        }
        self.complete(object, None).await
    }

    pub(crate) async fn delete(&self, object: &Value) -> Result<()> {
        let options = &self.definition.options;
        if options.forget || (options.singleton && options.delete.method.is_none()) {
            return Ok(());
        }
        let request = self.request(&self.definition.delete_route(), object)?;
        let Some(reply) = request.repeatable().find(self.cx).await? else {
            return Ok(());
        };
        self.await_operation(&reply, &mut object.clone()).await?;
        self.await_gone(object).await
    }

    /// Sends an update to where the object is in `prior`, which a rename is about to change.
    async fn revise(&self, object: &mut Value, prior: &Value) -> Result<()> {
        let definition = self.definition;
        let route = definition.update_route();
        let address = if prior.is_null() { &*object } else { prior };
        let base = match definition.options.update_style {
            UpdateStyle::Overlay => self.fetch(address).await?.ok_or("the object is gone")?,
            _ => json!({}),
        };
        let body = definition.revision(&route, base, &self.with_write_only(object), prior)?;
        // An update says what the object is to be, so carrying it out twice does no harm.
        let request = self
            .with_body(self.request(&route, address)?, &body)?
            .repeatable();
        let reply = self.send(request).await?;
        let answer = self.learn_keys(&route, &reply, object);
        let result = self.await_operation(&reply, object).await?;
        let answer = self.await_ready(object).await?.or(result).or(answer);
        self.complete(object, answer).await
    }

    async fn send(&self, request: Request) -> Result<Reply> {
        request
            .send(self.cx)
            .await
            .map_err(|error| self.definition.blame(error))
    }

    /// Refuses a name that could be created, but never be reached again.
    fn check_addressable(&self, object: &Value) -> Result<()> {
        for key in self.definition.keys() {
            if object.get(key).is_wholly_known() {
                let keeps_slashes = self
                    .definition
                    .options
                    .path
                    .contains(&format!("{{+{key}}}"));
                let alone = if keeps_slashes {
                    format!("{{+{key}}}")
                } else {
                    format!("{{{key}}}")
                };
                let checked = self.definition.render(&alone, object);
                checked.map_err(|error| error.at(Path::root().attribute(key)))?;
            }
        }
        Ok(())
    }

    fn has_keys(&self, object: &Value) -> bool {
        self.definition
            .render(self.definition.options.path, object)
            .is_ok()
    }

    /// Takes the ID from the body, or else from `Location`. Returns what the reply has of the object.
    ///
    /// The object exists by now, so nothing here fails: what a reply lacks is read afterwards.
    fn learn_keys(&self, route: &Route<'_>, reply: &Reply, object: &mut Value) -> Option<Json> {
        let answer = self.unwrap(route, reply).ok().filter(Json::is_object);
        if let Some(json) = &answer {
            self.take_keys(json, object);
        }
        let last_key = self.definition.keys().pop();
        let is_of_object = self
            .definition
            .options
            .wait
            .as_ref()
            .is_none_or(|it| !it.follows_header());
        if let Some(key) = last_key.filter(|key| object.get(key).is_unknown() && is_of_object) {
            let id = reply
                .header("location")
                .and_then(|location| self.id_in(location, key));
            set(object, key, id.unwrap_or(Value::UNKNOWN));
        }
        answer
    }

    pub(super) fn take_keys(&self, json: &Json, object: &mut Value) {
        let keys = self.definition.keys();
        let found = self.definition.options.decode_object(
            &self.definition.schema.only(&keys),
            json,
            &Path::root(),
        );
        for key in keys {
            if let Some(found) = found.as_ref().ok().filter(|_| object.get(key).is_unknown()) {
                set(object, key, found.get(key).clone());
            }
        }
    }

    /// Only the reply to a create may have one, as with a new token. A zero may mean "not yet".
    fn take_stable(&self, json: &Json, object: &mut Value) {
        let Ok(found) = self.decode(json) else { return };
        for attribute in self.definition.schema.attributes() {
            let (name, shape) = (attribute.name(), attribute.shape());
            let is_told = matches!(found.get(name), Value::String(_) | Value::Number(_))
                && *found.get(name) != zero(shape);
            if is_told
                && attribute.is_stable()
                && !attribute.is_argument()
                && object.get(name).is_unknown()
            {
                set(object, name, found.get(name).clone());
            }
        }
    }

    fn id_in(&self, location: &str, key: &str) -> Option<Value> {
        let path = location.split(['?', '#']).next()?.trim_end_matches('/');
        let id = percent_decode_str(path.rsplit('/').next()?)
            .decode_utf8()
            .ok()?;
        let shape = self.definition.attribute(key).ok()?.shape();
        self.definition
            .options
            .decode(shape, &Json::from(id), &Path::root())
            .ok()
    }

    /// Fills in the computed values, from the `answer` if that has them all, and else from a read.
    async fn complete(&self, object: &mut Value, answer: Option<Json>) -> Result<()> {
        if object.is_wholly_known() {
            return Ok(());
        }
        let json = match answer.filter(|json| self.has_all_unknowns(json, object)) {
            Some(json) => json,
            None => {
                UNTIL_VISIBLE
                    .poll(self.cx, async || self.fetch(object).await)
                    .await?
            }
        };
        let found = self.refreshed(&json, object)?;
        fill_unknowns(&self.definition.shape, object, &found);
        Ok(())
    }

    fn has_all_unknowns(&self, json: &Json, object: &Value) -> bool {
        let mut unknown = self
            .definition
            .schema
            .attributes()
            .iter()
            .filter(|it| !object.get(it.name()).is_wholly_known());
        // A write's reply may have null for what a read would give.
        let told = |it| place::find(json, &self.definition.options.place_in_replies(it));
        unknown.all(|it| told(it).is_some_and(|json| !json.is_null()))
    }

    /// Write-only values are only in the configuration.
    fn with_write_only(&self, object: &Value) -> Value {
        let mut object = object.clone();
        supply_write_only(&self.definition.shape, &mut object, self.cx.raw_config());
        object
    }

    /// The object as a create leaves it.
    fn without_update_only(&self, object: &Value) -> Value {
        let mut created = object.clone();
        for attribute in self.definition.schema.attributes() {
            let name = attribute.name();
            if field_options(attribute).sent == Sent::UpdateOnly && !object.get(name).is_unknown() {
                set(&mut created, name, Value::Null);
            }
        }
        created
    }
}

fn supply_write_only(shape: &Shape, object: &mut Value, config: &Value) {
    shape.visit_counterparts(object, config, |part| {
        if part.shape.is_write_only() {
            *part.value = part.other.clone();
        } else {
            supply_write_only(part.shape, part.value, part.other);
        }
    });
}
