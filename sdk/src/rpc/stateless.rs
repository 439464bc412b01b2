//! Calls about everything that has no stored state to manage: data sources, ephemeral resources,
//! actions, lists and functions.

use super::exchange::{Events, Reply, Translate};
use super::{pb, wire};
use crate::diagnostic::Diagnostic;
use crate::engine::action::{InvokeAction, PlanAction};
use crate::engine::data_source::ReadDataSource;
use crate::engine::ephemeral::{
    CloseEphemeralResource, OpenEphemeralResource, RenewEphemeralResource,
};
use crate::engine::function::CallFunction;
use crate::engine::list::{ListResource, ListResult};
use pb::invoke_action::event::{Completed, Progress, Type as ActionEvent};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

impl Translate for pb::read_data_source::Request {
    type Request = ReadDataSource;
    type Response = pb::read_data_source::Response;

    fn request(self, _: &Events) -> ReadDataSource {
        ReadDataSource {
            type_name: self.type_name,
            config: wire::encoded(self.config),
            provider_meta: wire::encoded(self.provider_meta),
            host: wire::capabilities(self.client_capabilities),
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            state: wire::dynamic_value(reply.state),
            deferred: wire::deferred(reply.deferred),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

fn time_after(wait: Duration) -> Option<pb::Timestamp> {
    let at = SystemTime::UNIX_EPOCH.elapsed().ok()?.checked_add(wait)?;
    Some(pb::Timestamp {
        seconds: at.as_secs().try_into().ok()?,
        nanos: at.subsec_nanos() as i32,
    })
}

impl Translate for pb::open_ephemeral_resource::Request {
    type Request = OpenEphemeralResource;
    type Response = pb::open_ephemeral_resource::Response;

    fn request(self, _: &Events) -> OpenEphemeralResource {
        OpenEphemeralResource {
            type_name: self.type_name,
            config: wire::encoded(self.config),
            host: wire::capabilities(self.client_capabilities),
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            result: wire::dynamic_value(reply.result),
            private: Some(reply.lease.private),
            renew_at: reply.lease.renew_after.and_then(time_after),
            deferred: wire::deferred(reply.deferred),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::renew_ephemeral_resource::Request {
    type Request = RenewEphemeralResource;
    type Response = pb::renew_ephemeral_resource::Response;

    fn request(self, _: &Events) -> RenewEphemeralResource {
        RenewEphemeralResource {
            type_name: self.type_name,
            private: self.private.unwrap_or_default(),
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            private: Some(reply.private),
            renew_at: reply.renew_after.and_then(time_after),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::close_ephemeral_resource::Request {
    type Request = CloseEphemeralResource;
    type Response = pb::close_ephemeral_resource::Response;

    fn request(self, _: &Events) -> CloseEphemeralResource {
        CloseEphemeralResource {
            type_name: self.type_name,
            private: self.private.unwrap_or_default(),
        }
    }

    fn response((): Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::plan_action::Request {
    type Request = PlanAction;
    type Response = pb::plan_action::Response;

    fn request(self, _: &Events) -> PlanAction {
        PlanAction {
            type_name: self.action_type,
            config: wire::encoded(self.config),
            host: wire::capabilities(self.client_capabilities),
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            deferred: wire::deferred(reply),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::invoke_action::Request {
    type Request = InvokeAction;
    type Response = pb::invoke_action::Event;

    fn request(self, events: &Events) -> InvokeAction {
        let events = events.clone();
        let progress =
            move |message| events.send(&action_event(ActionEvent::Progress(Progress { message })));
        InvokeAction {
            type_name: self.action_type,
            config: wire::encoded(self.config),
            progress: Arc::new(progress),
        }
    }

    fn response((): Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        action_event(ActionEvent::Completed(Completed {
            diagnostics: wire::diagnostics(diagnostics),
        }))
    }
}

fn action_event(event: ActionEvent) -> pb::invoke_action::Event {
    pb::invoke_action::Event {
        r#type: Some(event),
    }
}

impl Translate for pb::list_resource::Request {
    type Request = ListResource;
    type Response = pb::list_resource::Event;

    fn request(self, events: &Events) -> ListResource {
        let events = events.clone();
        ListResource {
            type_name: self.type_name,
            config: wire::encoded(self.config),
            include_resource_object: self.include_resource_object,
            limit: self.limit,
            results: Arc::new(move |result| events.send(&list_event(result))),
        }
    }

    fn response((): Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            diagnostic: wire::diagnostics(diagnostics),
            ..Default::default()
        }
    }
}

fn list_event(result: ListResult) -> pb::list_resource::Event {
    pb::list_resource::Event {
        identity: wire::identity_data(result.identity),
        display_name: result.display_name,
        resource_object: wire::dynamic_value(result.resource_object),
        diagnostic: Vec::new(),
    }
}

impl Translate for pb::call_function::Request {
    type Request = CallFunction;
    type Response = pb::call_function::Response;

    fn request(self, _: &Events) -> CallFunction {
        let arguments = self.arguments.into_iter().map(Some).map(wire::encoded);
        CallFunction {
            name: self.name,
            arguments: arguments.collect(),
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        // The message has room for one error, and none for warnings.
        let error = diagnostics.into_iter().find(Diagnostic::is_error);
        Self::Response {
            result: wire::dynamic_value(reply),
            error: error.map(function_error),
        }
    }
}

fn function_error(error: Diagnostic) -> pb::FunctionError {
    pb::FunctionError {
        // Terraform adds a full stop.
        text: error.to_string().trim_end_matches('.').to_owned(),
        function_argument: error.argument.map(|index| index as i64),
    }
}
