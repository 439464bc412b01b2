//! `tfsdk-rest`, against mocks. `examples/gitea` has it against a real server.

mod batches;
mod client;
mod credentials;
mod edits;
mod gone;
mod kinto;
mod login;
mod members;
mod once;
mod options;
mod own;
mod paging;
mod patterns;
mod recording;
mod sharing;
mod store;

use crate::fixture;
use serde_json::json;
use tfsdk::prelude::*;
use tfsdk_rest::{Client, ClientBuilder, Method, Reply};
use tfsdk_test::{TestContext, Workspace, block_on};
use tfsdk_tests::host::Host;
use tfsdk_tests::mock::{Answer, Asked, Mock};

const TOKEN: &str = "t0ken-for-tests";

#[provider("direct", source = "tests/direct")]
struct Direct;

impl Configure for Direct {
    type Client = ();

    async fn configure(self, _: &ConfigureContext) -> Result<()> {
        Ok(())
    }
}

fn context() -> TestContext<Direct> {
    TestContext::new(())
}

fn builder(api: &Mock) -> ClientBuilder {
    Client::builder(&api.url)
}

fn client(api: &Mock) -> Client {
    builder(api).bearer(TOKEN).build().unwrap()
}

fn send(client: &Client, method: Method, path: &str) -> Result<Reply> {
    block_on(client.request(method, path, &[])?.send(&context()))
}

#[track_caller]
fn failure(client: &Client, method: Method, path: &str) -> String {
    send(client, method, path).unwrap_err().to_string()
}

fn fine() -> Answer {
    Answer::json(200, json!({}))
}

fn not_found(asked: &Asked) -> Answer {
    let message = if asked.target.contains("no-such-path") {
        "unknown route"
    } else {
        "no such object"
    };
    Answer::json(404, json!({"message": message}))
}

fn workspace(host: Host, url: &str) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "rest")
        .env("FX_URL", url)
        .env("FX_TOKEN", TOKEN);
    tf
}

/// An API with room for one `fx_note`.
fn notes() -> Mock {
    let mut note = None;
    Mock::start(move |asked| {
        // A proxy is sent the whole URL.
        let line = asked.line().replace("http://127.0.0.1:1", "");
        match (&*line, &mut note) {
            ("POST /notes", _) | ("PATCH /notes/7", Some(_)) => {
                let stored = note.insert(asked.json());
                stored["id"] = 7.into();
                stored["made_by"] = asked.header("authorization").into();
                Answer::json(200, stored.clone()).header("set-cookie", "session=c00kie")
            }
            ("GET /notes/7", Some(stored)) => Answer::json(200, stored.clone()),
            ("DELETE /notes/7", Some(_)) => {
                note = None;
                Answer::empty(204)
            }
            _ => not_found(asked),
        }
    })
}
