//! Where each operation goes.

use super::Inference;
use super::keys::OwnKey;
use crate::openapi::nesting::{Nesting, Places};
use crate::openapi::operation::{Method, Operation};
use crate::openapi::routes::Routes;
use crate::openapi::shape::Kind;
use crate::openapi::{bodies, media, paging, path};
use anyhow::{Context, Result, anyhow, bail};
use tfsdk_model::rest::{self, Endpoint, Extra, Rest, Route, Sign};

impl<'a> Inference<'a> {
    pub(super) fn add_operations(&mut self) -> Result<()> {
        let Routes {
            path,
            create,
            read,
            update,
            delete,
            list,
            ..
        } = self.routes;
        self.resource.rest = Rest {
            path: path::renamed(path, &self.keys),
            envelope: self.bodies.envelope.clone(),
            request_envelope: self.bodies.request_envelope.clone(),
            form: self.bodies.is_form,
            singleton: create.is_none(),
            data_source: self.bodies.views.read.is_some(),
            media_type: self.own_media_type(),
            gone: self.sign_of_deletion(),
            failed: self.sign_of_failure(),
            ..Rest::default()
        };
        if let Some(create) = create {
            self.add_create(create)?;
        }
        match read {
            Some(read) => {
                self.resource.rest.read.endpoint = self.endpoint(read, Rest::read_route)?
            }
            None => self.resource.rest.read.from_list = true,
        }
        match update {
            Some(update) => self.add_update(update)?,
            None => self.resource.options.never_updated = true,
        }
        self.add_delete(delete)?;
        if let Some(Err(cause)) = list.map(|it| self.add_list(it)) {
            read.context(format!(
                "nothing reads it, and its list cannot be used: {cause}"
            ))?;
            self.guess(format!("it has no list resource: {cause}"));
        }
        Ok(())
    }

    fn add_create(&mut self, create: &'a Operation<'a>) -> Result<()> {
        // The usual path depends on the method.
        self.resource.rest.create.endpoint.method =
            Some(create.method).filter(|it| *it != Method::Post);
        self.add_required_arguments(create);
        let path = path::renamed(create.path, &self.create_keys) + &self.constants(create)?;
        let mut endpoint = Endpoint {
            method: self.resource.rest.create.endpoint.method,
            path: Some(path).filter(|it| it != self.resource.rest.create_route().path),
            envelope: self.envelope_of_create(create),
            media_type: self.media_type_of(create),
            ..self.with_parameters(create)
        };
        if let (OwnKey::InQuery(parameter), Some(field)) = (self.own_key, self.keys.last().cloned())
        {
            endpoint
                .query
                .insert(parameter.to_owned(), Extra::Field { field });
        }
        if let Nesting::JsonApi(ty) = &self.bodies.nesting {
            endpoint
                .body
                .insert("type".into(), Extra::Constant(ty.clone()));
        }
        self.resource.rest.create.endpoint = endpoint;
        self.note_use(create);
        let is_below = path::outline(create.path)
            .starts_with(&path::outline(path::without_keys(self.routes.path)));
        if !is_below {
            self.resource.decisions.push(format!(
                "{create} is taken to make it, though that is at another path"
            ));
        }
        Ok(())
    }

    /// In `{id, result}`, the result may only echo the request, and the ID is what matters.
    fn envelope_of_create(&self, create: &Operation<'a>) -> Option<String> {
        let reply = create.reply_shape()?;
        let has_id = |place| {
            reply
                .at(place)
                .is_some_and(|it| it.properties.contains_key("id"))
        };
        let usual = &*self.bodies.described_envelope;
        if has_id("") && !has_id(usual) && self.keys.last().is_some_and(|it| it == "id") {
            return Some(String::new());
        }
        self.reply_envelope(create)
    }

    /// One that both requests and replies have, such as JSON:API's.
    fn own_media_type(&self) -> Option<String> {
        let media_type = self.routes.create.or(self.routes.update)?.media_type;
        let is_shared = media::returns(self.routes.read.or(self.routes.list)?.node, media_type);
        (is_shared && is_sendable(media_type) && !media_type.starts_with(media::JSON))
            .then(|| media_type.to_owned())
    }

    /// If it is not the resource's.
    pub(super) fn media_type_of(&self, operation: &Operation<'_>) -> Option<String> {
        let usual = self
            .resource
            .rest
            .read_route()
            .media_type
            .unwrap_or(media::JSON);
        let has_body = operation.takes_object() && is_sendable(operation.media_type);
        (has_body && operation.media_type != usual).then(|| operation.media_type.to_owned())
    }

    /// A reply for which `deleted` can only be true is all that is left of an object.
    fn sign_of_deletion(&self) -> Option<Sign> {
        let deleted = self.bodies.views.read.as_ref()?.property("deleted")?;
        let is_sure =
            deleted.only_choice().is_some_and(|it| *it == true) && self.bodies.envelope.is_empty();
        is_sure.then(|| Sign {
            at: Some("deleted".into()),
            ..Sign::default()
        })
    }

    /// A flag beside the envelope is about the request, and not about the object.
    fn sign_of_failure(&self) -> Option<Sign> {
        let reply = self
            .routes
            .read?
            .reply_shape()
            .filter(|_| !self.bodies.envelope.is_empty())?;
        let flag = ["success", "ok"]
            .into_iter()
            .find(|it| reply.property(it).is_some_and(|it| it.kind == Kind::Bool))?;
        Some(Sign {
            at: Some(flag.into()),
            is: vec![false.into()],
            ..Sign::default()
        })
    }

    fn add_delete(&mut self, delete: Option<&'a Operation<'a>>) -> Result<()> {
        let is_singleton = self.routes.is_singleton();
        let Some(delete) = delete else {
            self.resource.rest.delete.forget = !is_singleton;
            return Ok(());
        };
        let mut endpoint = self.endpoint(delete, Rest::delete_route)?;
        endpoint.method = endpoint.method.or(is_singleton.then_some(delete.method));
        self.resource.rest.delete.endpoint = endpoint;
        Ok(())
    }

    fn add_list(&mut self, list: &'a Operation<'a>) -> Result<()> {
        let (place, item) = bodies::items_of(list, &self.routes)
            .with_context(|| format!("{list} returns no list of objects"))?;
        let item = self.bodies.nesting.flatten(item, &mut Places::new());
        if !self
            .key_property
            .is_some_and(|it| item.properties.contains_key(it))
        {
            bail!("the items of {list} lack what names each");
        }
        // Half a list would have `from_list` take objects for gone.
        let paging = paging::of(list, &list.reply_shape().unwrap_or_default());
        let paging = paging.map_err(|it| {
            anyhow!("it is not clear what {list} takes as `{it}` for the next page")
        })?;
        // A list knows only its parent, and so has no value for another field.
        if let Some(name) = self.with_parameters(list).query.into_keys().next() {
            bail!("{list} needs `{name}` in its query");
        }
        self.resource.listed = item
            .properties
            .keys()
            .filter_map(|it| self.field_for(it))
            .collect();
        self.resource.rest.list = Some(rest::List {
            endpoint: self.endpoint(list, Rest::list_route)?,
            items: Some(place).filter(|it| !it.is_empty()),
            paging,
            ..Default::default()
        });
        Ok(())
    }

    /// Where the operation differs from the `usual` route.
    pub(super) fn endpoint(
        &mut self,
        operation: &'a Operation<'a>,
        usual: fn(&Rest) -> Route<'_>,
    ) -> Result<Endpoint> {
        let path = self.path_of(operation)?;
        let parameters = self.with_parameters(operation);
        let usual = usual(&self.resource.rest);
        let endpoint = Endpoint {
            method: Some(operation.method).filter(|it| *it != usual.method),
            path: Some(path).filter(|it| it != usual.path),
            ..parameters
        };
        self.note_use(operation);
        Ok(endpoint)
    }

    fn note_use(&mut self, operation: &Operation<'a>) {
        self.resource.operations.push(operation.to_string());
        let is_list = self
            .routes
            .list
            .is_some_and(|it| std::ptr::eq(it, operation));
        let is_write = operation.method != Method::Get && !is_list;
        self.resource.may_be_pending |= is_write && operation.may_be_pending();
    }

    /// With the fields' names, and the query that it cannot do without.
    fn path_of(&self, operation: &Operation<'a>) -> Result<String> {
        let parameters = path::parameters(operation.path);
        let name_of = |index: usize| {
            let is_as_in_create = |create: &Operation<'_>| {
                index < self.create_keys.len()
                    && path::outline_through(create.path, index)
                        == path::outline_through(operation.path, index)
            };
            let as_in_create = self
                .routes
                .create
                .is_some_and(is_as_in_create)
                .then(|| self.create_keys[index].clone());
            let by_position = || {
                [&self.keys, &self.create_keys]
                    .into_iter()
                    .find(|it| it.len() == parameters.len())
                    .map(|it| it[index].clone())
            };
            let found = as_in_create
                .or_else(|| self.key_for(operation, index))
                .or_else(by_position);
            found.with_context(|| {
                format!(
                    "no field stands for `{{{}}}` in {operation}",
                    parameters[index]
                )
            })
        };
        let names = (0..parameters.len())
            .map(name_of)
            .collect::<Result<Vec<_>>>()?;
        Ok(path::renamed(operation.path, names) + &self.constants(operation)?)
    }

    pub(super) fn reply_envelope(&self, operation: &Operation<'a>) -> Option<String> {
        self.bodies
            .envelope_of(operation)
            .filter(|it| *it != self.bodies.envelope)
    }
}

/// Whether a header can hold it.
fn is_sendable(media_type: &str) -> bool {
    media_type
        .chars()
        .all(|it| it.is_ascii_graphic() || it == ' ')
}
