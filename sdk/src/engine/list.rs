//! Listing objects, for `terraform query`.

use super::desired::stateless_scope;
use super::settle::settle_found;
use super::{Call, Encoded, Engine, Request};
use crate::api::scope::Scope;
use crate::registry::hooks::AfterRead;
use crate::registry::list::Query;
use crate::registry::resource::ResourceType;
use crate::{Attributes, Error, Result};
use std::ops::ControlFlow;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct ListResource {
    pub(crate) type_name: String,
    pub(crate) config: Encoded,
    pub(crate) include_resource_object: bool,
    /// Zero or less is no limit.
    pub(crate) limit: i64,
    /// Takes each result, at once.
    pub(crate) results: Arc<dyn Fn(ListResult) + Send + Sync>,
}

pub(crate) struct ListResult {
    pub(crate) display_name: String,
    pub(crate) identity: Encoded,
    pub(crate) resource_object: Encoded,
}

impl Request for ListResource {
    type Reply = ();

    fn purpose(&self) -> &'static str {
        "list the resources"
    }

    fn type_name(&self) -> &str {
        &self.type_name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<()> {
        let list = engine.provider().lists.get(&self.type_name)?;
        let resource = engine.provider().resources.get(&self.type_name)?;
        let config = call.decode_config(list.schema(), &self.config)?;
        let client = engine.session.client()?;
        let Some(scope) = stateless_scope(&list.object_type, config, Some(client), call) else {
            return Ok(());
        };
        let scope = Arc::new(scope);
        let mut listing = Listing {
            after_read: engine.provider().hooks.after_read,
            scope: scope.clone(),
            request: self.clone(),
            resource: resource.clone(),
            call: call.clone(),
            sent: 0,
        };
        let mut query = Query {
            config: Attributes::from_value_of_object(scope.desired.clone())?,
            sink: Box::new(move |display_name, found| listing.add(display_name, found)),
        };
        let outcome = list.handlers.list.call(&mut query, &scope, &call.runner);
        let was_cut_short_here = call.runner.is_aborted() && !call.runner.interrupt.is_requested();
        if was_cut_short_here { Ok(()) } else { outcome }
    }
}

struct Listing {
    request: ListResource,
    resource: Arc<ResourceType>,
    after_read: Option<AfterRead>,
    scope: Arc<Scope>,
    call: Arc<Call>,
    sent: i64,
}

impl Listing {
    fn add(&mut self, display_name: String, found: Attributes) -> ControlFlow<()> {
        match self.result(display_name, found) {
            Ok(result) => (self.request.results)(result),
            Err(error) => self.call.diagnostics.fail(error),
        }
        self.sent += 1;
        if self.wants_more() {
            return ControlFlow::Continue(());
        }
        self.call.runner.abort();
        ControlFlow::Break(())
    }

    fn result(&self, display_name: String, mut found: Attributes) -> Result<ListResult> {
        if let Some(hook) = self.after_read {
            hook(&mut found, &self.scope)?;
        }
        let schema = self.resource.schema();
        let instance = settle_found(schema, found, "list", &self.call);
        let identity = instance.encode_identity(&self.resource, &self.call);
        if identity == Encoded::Absent {
            return Err(Error::bug("`list` added a result whose identity is unset."));
        }
        let resource_object = if self.request.include_resource_object {
            self.call
                .encode(schema, schema.shape.without_unreadable(instance.state))?
        } else {
            Encoded::Absent
        };
        Ok(ListResult {
            display_name,
            identity,
            resource_object,
        })
    }

    fn wants_more(&self) -> bool {
        let is_full = self.sent == self.request.limit;
        !is_full && !self.call.diagnostics.has_error() && !self.call.runner.interrupt.is_requested()
    }
}
