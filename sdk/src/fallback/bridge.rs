//! Takes each of the host's calls to the half that serves it, or to both.

use super::child::{Child, Echo, MethodName};
use super::describe::Describer;
use super::method::{
    APPLY, CONFIGURE, Description, GENERATE_CONFIG, Method, PLAN, Reply, TypeMethod,
};
use super::own_setup::OwnSetup;
use super::ported::Ported;
use super::session::Session;
use super::{pb, proposal, stand_in};
use crate::diagnostic::Severity;
use crate::rpc::grpc::{self, Response};
use crate::rpc::{Server, wire};
use crate::run::panic;
use crate::schema::Role;
use crate::{Error, Login, Result};
use bytes::Bytes;
use hyper::body::Incoming;
use hyper::{Request, Uri};
use prost::Message;
use std::sync::Arc;
use tokio::sync::{OnceCell, mpsc};
use tokio_stream::wrappers::ReceiverStream;

/// How far a stream from the fallback may run ahead of the host.
const BUFFERED_EVENTS: usize = 16;

pub(crate) struct Bridge {
    server: Arc<Server>,
    ported: OnceCell<Ported>,
    own: OwnSetup,
    session: Session,
}

/// One of the host's.
#[derive(Clone)]
struct Call {
    uri: Uri,
    request: Bytes,
}

impl Bridge {
    pub(crate) fn new(server: Arc<Server>, declared_path: &'static str, echo: Echo) -> Self {
        Self {
            own: OwnSetup::new(server.clone()),
            server,
            ported: OnceCell::new(),
            session: Session::new(declared_path, echo),
        }
    }

    /// Returns when the fallback has ended.
    pub(crate) async fn close(&self) {
        self.session.close().await;
    }

    pub(crate) async fn handle(self: Arc<Self>, request: Request<Incoming>) -> Response {
        let Some(method) = Method::at(request.uri().path()) else {
            return self.server.clone().handle(request).await;
        };
        let (head, body) = request.into_parts();
        let call = match grpc::receive(body).await {
            Ok(request) => Call {
                uri: head.uri,
                request,
            },
            unreadable => return self.server.clone().answer(head.uri, unreadable).await,
        };
        let answered = match method {
            Method::Describe(asked) => self.describe(asked, &call).await,
            Method::SetUp(name) => self.set_up(name, &call).await,
            Method::Stop => Ok(self.stop(&call).await),
            Method::OfType(method) => self.clone().route(method, &call).await,
        };
        match answered {
            Ok(response) => response,
            Err(error) => unary(self.failure(&call, error).await),
        }
    }

    /// On a thread, since it runs the author's `register`.
    async fn ported(&self) -> Result<&Ported> {
        let survey = async || {
            let server = self.server.clone();
            let work = move || panic::catch(|| Ok(Ported::of(server.provider())));
            tokio::task::spawn_blocking(work).await?
        };
        self.ported.get_or_try_init(survey).await
    }

    async fn describe(&self, asked: Description, call: &Call) -> Result<Response> {
        match asked {
            Description::Functions => self.share_login().await?,
            Description::Schema => self.own.forget_errors().await,
            _ => {}
        }
        let describer = Describer {
            session: &self.session,
            ported: self.ported().await?,
            protocol: self.server.protocol,
        };
        let own = self
            .server
            .reply(&call.uri, call.request.clone(), None)
            .await;
        describer.complete(asked, own.into()).await.map(unary)
    }

    async fn set_up(&self, method: MethodName, call: &Call) -> Result<Response> {
        self.session.remember(method, call.request.clone()).await;
        if method != CONFIGURE {
            return self.serve_in_rust(method, call).await;
        }
        let request = self.ported().await?.adapt(method, call.request.clone());
        self.own.remember(call.uri.clone(), request).await;
        Ok(unary(
            pb::configure_provider::Response::default().encode_to_vec(),
        ))
    }

    /// Has Rust log in for both halves, if its provider says so.
    async fn share_login(&self) -> Result<()> {
        match self.own.login().await? {
            Login::Shared => self.own.configure(&self.session).await,
            _ => Ok(()),
        }
    }

    async fn configured_fallback(&self) -> Result<&Child> {
        self.share_login().await?;
        self.session.configured().await
    }

    async fn stop(&self, call: &Call) -> Response {
        let request = Ok(call.request.clone());
        let own = self.server.clone().answer(call.uri.clone(), request).await;
        let fallback = self.session.stop().await;
        fallback.map_or(own, |reply| unary(reply.into()))
    }

    async fn route(self: Arc<Self>, method: TypeMethod, call: &Call) -> Result<Response> {
        let type_name = method.type_name(call.request.clone());
        let Some(type_name) = type_name else {
            return self.serve_in_rust(method.name, call).await;
        };
        if !self.ported().await?.serves(method.role, &type_name) {
            return self.serve_in_fallback(method, &type_name, call).await;
        }
        if method.role == Role::Function {
            return self.serve_in_rust(method.name, call).await;
        }
        if self.own.login().await? != Login::FallbackOnly {
            return self.configure_and_serve_in_rust(method, call).await;
        }
        let mut call = call.clone();
        if method.name == PLAN {
            call.request =
                proposal::as_the_fallback_declares(self.server.clone(), call.request).await?;
        }
        self.serve_in_fallback(method, &type_name, &call).await
    }

    async fn configure_and_serve_in_rust(
        &self,
        method: TypeMethod,
        call: &Call,
    ) -> Result<Response> {
        self.own.configure(&self.session).await?;
        if let Reply::WithDiagnostics(encode) = method.reply
            && let warnings @ [_, ..] = &self.own.take_warnings()[..]
        {
            let request = self
                .ported()
                .await?
                .adapt(method.name, call.request.clone());
            let reply = self.server.reply(&call.uri, request, None).await;
            return Ok(unary([reply, encode(warnings.to_vec())].concat()));
        }
        self.serve_in_rust(method.name, call).await
    }

    async fn serve_in_fallback(
        self: Arc<Self>,
        method: TypeMethod,
        type_name: &str,
        call: &Call,
    ) -> Result<Response> {
        let tf_rpc = method.name.six;
        tracing::debug!(tf_rpc, tf_type = type_name, "{tf_rpc} forwarded");
        if let Reply::Stream = method.reply {
            return Ok(self.forward_stream(method.name, call.clone()));
        }
        let mut reply = match self.forward(method.name, call).await {
            Ok(reply) => reply,
            Err(error) if method.name == APPLY => failed_apply(error),
            Err(error) => self.failure(call, error).await,
        };
        if let Reply::WithDiagnostics(encode) = method.reply {
            // Two messages in a row are read as one, whose repeated fields have the items of both.
            reply.extend(encode(self.own.take_warnings()));
            reply.extend(encode(self.session.take_warnings().await));
        }
        Ok(unary(reply))
    }

    async fn serve_in_rust(&self, method: MethodName, call: &Call) -> Result<Response> {
        let request = self.ported().await?.adapt(method, call.request.clone());
        let server = self.server.clone();
        Ok(server.answer(call.uri.clone(), Ok(request)).await)
    }

    async fn forward(&self, method: MethodName, call: &Call) -> Result<Vec<u8>> {
        let child = self.configured_fallback().await?;
        if method == PLAN
            && let Some(reply) = stand_in::plan_destroy(call.request.clone())?
            && !self.session.capabilities().await?.plan_destroy
        {
            return Ok(reply);
        }
        if method == GENERATE_CONFIG && !self.session.capabilities().await?.generate_resource_config
        {
            let schema = self.session.kept_schema().await?;
            return stand_in::generate_config(call.request.clone(), schema);
        }
        match child.call(method, &call.request).await {
            Err(error) if method == APPLY => Err(error.detail(
                "The state is as it was, but the change may have been made, wholly or in part.",
            )),
            reply => reply.map(Vec::from),
        }
    }

    fn forward_stream(self: Arc<Self>, method: MethodName, call: Call) -> Response {
        let (events, stream) = mpsc::channel(BUFFERED_EVENTS);
        tokio::spawn(async move {
            let relayed = async {
                let child = self.configured_fallback().await?;
                child.stream(method, &call.request, &events).await
            };
            let outcome = tokio::select! {
                outcome = relayed => outcome,
                // As it does at a list's limit. The child's call is cancelled with `relayed`.
                () = events.closed() => return,
            };
            if let Err(error) = outcome {
                // The host may have stopped listening.
                let _ = events.send(self.failure(&call, error).await).await;
            }
        });
        grpc::respond(ReceiverStream::new(stream))
    }

    /// The engine knows what each reply must hold beside an error, such as the state that a read was given.
    async fn failure(&self, call: &Call, error: Error) -> Vec<u8> {
        let request = call.request.clone();
        self.server.reply(&call.uri, request, Some(error)).await
    }
}

/// With an error and no state, the host keeps all that it had stored. Sending the prior state back
/// would lose part of that, since the request has neither the prior private state nor the prior identity.
fn failed_apply(error: Error) -> Vec<u8> {
    let reply = pb::apply_resource_change::Response {
        diagnostics: wire::diagnostics(vec![error.into_diagnostic(Severity::Error)]),
        ..Default::default()
    };
    reply.encode_to_vec()
}

fn unary(message: Vec<u8>) -> Response {
    grpc::respond(tokio_stream::once(message))
}
