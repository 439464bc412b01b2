//! A set whose elements are each added and removed by a request of their own.

use super::Call;
use super::names::Names;
use super::verify::{AFTER_ECHO, did_not_take};
use crate::convert::{Reading, Writing, elements, field_options, is_set, set};
use crate::document::Document;
use crate::patience::Patience;
use crate::{Request, place};
use tfsdk::Result;
use tfsdk::schema::{Attribute, Contents, Shape};
use tfsdk::value::{Path, Value};
use tfsdk_model::rest::{Method, Route};

/// For a call whose definition is that of the set alone. Its path ends in the set's own name.
pub(super) struct Members<'a, P> {
    call: &'a Call<'a, P>,
    attribute: &'a Attribute,
    element: &'a Shape,
}

impl<'a, P> Members<'a, P> {
    /// `None` if the part is no such set.
    pub(super) fn of(call: &'a Call<'a, P>) -> Option<Self> {
        let attribute = call
            .definition
            .attribute(call.definition.keys().pop()?)
            .ok()?;
        let (Contents::Set(element) | Contents::List(element)) = attribute.shape().holds() else {
            return None;
        };
        Some(Self {
            call,
            attribute,
            element,
        })
    }

    /// `known`, with the elements that the API lists.
    pub(super) async fn read(&self, known: &Value) -> Result<Value> {
        let (name, mut found) = (self.attribute.name(), known.clone());
        // Such an API keeps no order.
        let listed = self.in_order_of(&owned(known.get(name)), self.listed(known).await?);
        let is_unset =
            listed.is_empty() && !is_set(known.get(name)) && self.attribute.shape().is_nullable();
        set(
            &mut found,
            name,
            if is_unset {
                Value::Null
            } else {
                self.collection(listed)
            },
        );
        Ok(found)
    }

    /// With no `prior`, the object is new, and so is all that it has.
    pub(super) async fn write(&self, object: &mut Value, prior: Option<&Value>) -> Result<()> {
        let name = self.attribute.name();
        if object.get(name).is_unknown() {
            *object = self.read(object).await?;
            return Ok(());
        }
        if prior.is_some_and(|it| {
            self.attribute
                .shape()
                .means_same(it.get(name), object.get(name))
        }) {
            return Ok(());
        }
        let (planned, held) = (owned(object.get(name)), self.listed(object).await?);
        // What somebody has added since the plan is not in the plan.
        let former = prior.map_or_else(|| held.clone(), |it| owned(it.get(name)));
        let (added, removed) = (
            self.without(&planned, &held),
            self.without(&former, &planned),
        );
        let owner = &self.owner(object);
        self.add_and_remove(owner, held, &added, &removed).await?;
        // To the API, one that was removed may have been one that was added, in another spelling.
        let removed_names = Names::of(removed.iter().filter_map(Value::as_str));
        let is_respelt = |it: &&Value| it.as_str().is_some_and(|it| removed_names.has_same(it));
        for element in added.iter().filter(is_respelt) {
            self.add(owner, element).await?;
        }
        self.verify(object, &removed).await
    }

    /// Additions come first, since an API may refuse to leave the set empty.
    async fn add_and_remove(
        &self,
        owner: &Value,
        held: Vec<Value>,
        added: &[Value],
        removed: &[Value],
    ) -> Result<()> {
        let mut done = Done {
            members: self,
            owner,
            held,
            added: &[],
            removed: &[],
        };
        for (index, element) in added.iter().enumerate() {
            self.add(owner, element).await?;
            done.added = &added[..=index];
        }
        for (index, element) in removed.iter().enumerate() {
            self.remove(owner, element).await?;
            done.removed = &removed[..=index];
        }
        Ok(())
    }

    pub(super) async fn remove_all(&self, object: &Value) -> Result<()> {
        // The state does not say whether the user wrote a computed one.
        if self.attribute.shape().is_computed() {
            return Ok(());
        }
        let (removed, mut patience) = (
            owned(object.get(self.attribute.name())),
            Patience::of(AFTER_ECHO),
        );
        let owner = &self.owner(object);
        for element in &removed {
            self.remove(owner, element).await?;
        }
        while self.without(&removed, &self.listed(object).await?) != removed {
            if !patience.pause(self.call.cx).await? {
                return Err(format!(
                    "The API still lists elements of `{}` that it was told to remove.",
                    self.attribute.name()
                )
                .into());
            }
        }
        Ok(())
    }

    async fn verify(&self, object: &Value, removed: &[Value]) -> Result<()> {
        let (planned, mut patience) = (
            owned(object.get(self.attribute.name())),
            Patience::of(AFTER_ECHO),
        );
        loop {
            let found = self.listed(object).await?;
            let is_done = self.without(&planned, &found).is_empty()
                && self.without(removed, &found) == removed;
            if is_done && self.without(&found, &planned).is_empty() {
                return Ok(());
            }
            if is_done || !patience.pause(self.call.cx).await? {
                self.call.cx.warn(did_not_take(
                    self.attribute,
                    object,
                    &self.with(object, self.collection(found)),
                ));
                return Ok(());
            }
        }
    }

    async fn listed(&self, object: &Value) -> Result<Vec<Value>> {
        let items = self.call.pages(object)?.all_documents(self.call.cx).await?;
        let (decoder, at) = (
            self.call.decoder(Reading::Read),
            field_options(self.attribute).read.as_deref(),
        );
        let decode = |item: &Document| {
            let inner = at.and_then(|at| place::find(item, at));
            decoder.value(
                self.element,
                inner.as_deref().unwrap_or(item),
                &Path::root().attribute(self.attribute.name()),
            )
        };
        items.iter().flatten().map(decode).collect()
    }

    async fn add(&self, owner: &Value, element: &Value) -> Result<()> {
        let route = self.call.definition.create_route();
        let mut request = self.request(&route, owner, element)?;
        if route.method == Method::Post {
            let mut body = Document::Null;
            let place = field_options(self.attribute)
                .name
                .as_deref()
                .unwrap_or(self.attribute.name());
            place::put(&mut body, place, self.encoded(element)?);
            request = request.json_document(body);
        }
        let error_at = Path::root().attribute(self.attribute.name());
        request
            .write(self.call.cx)
            .await
            .map(drop)
            .map_err(|it| it.error.at(error_at))
    }

    /// The listing afterwards shows whether a 404 was about the element.
    async fn remove(&self, owner: &Value, element: &Value) -> Result<()> {
        let request = self.request(&self.call.definition.delete_route(), owner, element)?;
        match request.write(self.call.cx).await {
            Err(failed)
                if !failed
                    .reply
                    .as_ref()
                    .is_some_and(|it| self.call.client.says_gone(it)) =>
            {
                Err(failed.error)
            }
            _ => Ok(()),
        }
    }

    fn request(&self, route: &Route<'_>, owner: &Value, element: &Value) -> Result<Request> {
        self.call.request(route, &self.with(owner, element.clone()))
    }

    fn encoded(&self, element: &Value) -> Result<Document> {
        self.call
            .definition
            .encoder(Writing::Creation)
            .plain(self.element, element)
    }

    fn store(&self, owner: &Value, held: Vec<Value>) {
        let so_far = self.with(owner, self.collection(held));
        self.call
            .typed
            .checkpoint(&so_far, &[self.attribute.name()]);
    }

    /// The object without its set, which each request would copy.
    fn owner(&self, object: &Value) -> Value {
        self.with(object, Value::Null)
    }

    fn with(&self, object: &Value, value: Value) -> Value {
        let mut object = object.clone();
        set(&mut object, self.attribute.name(), value);
        object
    }

    fn collection(&self, elements: Vec<Value>) -> Value {
        match self.attribute.shape().holds() {
            Contents::Set(_) => Value::Set(elements),
            _ => Value::List(elements),
        }
    }

    /// Those that `order` lacks come last.
    fn in_order_of(&self, order: &[Value], all: Vec<Value>) -> Vec<Value> {
        let positions = self.element.positions_in(&all, order);
        let mut placed = Vec::from_iter(positions.into_iter().zip(all));
        placed.sort_by_key(|(position, _)| position.unwrap_or(usize::MAX));
        placed.into_iter().map(|(_, it)| it).collect()
    }

    fn without(&self, all: &[Value], others: &[Value]) -> Vec<Value> {
        let placed = self.element.positions_in(all, others).into_iter().zip(all);
        let kept = placed.filter(|(position, _)| position.is_none());
        kept.map(|(_, it)| it.clone()).collect()
    }
}

/// Takes its checkpoint when the write ends, fails or is dropped. One after each request would copy the
/// whole set each time.
struct Done<'a, P> {
    members: &'a Members<'a, P>,
    owner: &'a Value,
    /// What the API listed before the write.
    held: Vec<Value>,
    added: &'a [Value],
    removed: &'a [Value],
}

impl<P> Drop for Done<'_, P> {
    fn drop(&mut self) {
        if self.added.is_empty() && self.removed.is_empty() {
            return;
        }
        self.held.extend_from_slice(self.added);
        let left = self.members.without(&self.held, self.removed);
        self.members.store(self.owner, left);
    }
}

fn owned(collection: &Value) -> Vec<Value> {
    elements(collection).into_iter().cloned().collect()
}
