//! The provider's side: each request is noted with its reply, or answered from the recording.

use super::first_format;
use super::folder::{Folder, Source};
use super::recording::{Asked, Exchange, MASK, Reply};
use crate::{NoReply, Transport};
use sha2::{Digest, Sha256};
use tfsdk::{Result, Secrets};

type Request = http::Request<Vec<u8>>;
type Outcome = Result<http::Response<Vec<u8>>, NoReply>;

pub(crate) fn is_replaying() -> bool {
    Folder::of_this_process().is_some_and(|it| it.is_replaying())
}

/// Sends the request by way of the recorder, if there is one.
pub(crate) async fn tapped(
    transport: &dyn Transport,
    mut request: Request,
    credentials: &Secrets,
    of_call: &Secrets,
) -> Result<Outcome> {
    let Some(folder) = Folder::of_this_process() else {
        return Ok(transport.send(request).await);
    };
    note_secrets(&folder, credentials, of_call)?;
    let asked = identify(&folder, &request)?;
    if folder.is_replaying() {
        return Ok(Ok(replayed(&folder, &asked)?.into_http()?));
    }
    let target = request.uri().path_and_query().map_or("/", |it| it.as_str());
    *request.uri_mut() = (folder.origin()? + target).parse()?;
    let outcome = transport.send(request).await;
    if let Ok(response) = &outcome {
        let reply = Reply::of(response);
        folder.note_exchange(&Exchange {
            request: asked,
            reply,
        })?;
    }
    Ok(outcome)
}

fn replayed(folder: &Folder, asked: &Asked) -> Result<Reply> {
    let found = match folder.of_first_format()? {
        Some(recorded) => replayed_from_first_format(folder, &recorded, asked)?,
        None => folder.reply_to(asked)?,
    };
    let Asked { method, path, .. } = asked;
    Ok(found.ok_or_else(|| {
        format!("the recording lacks this {method} {path}; if it is meant, record again with TFSDK_RECORD=1")
    })?)
}

fn replayed_from_first_format(
    folder: &Folder,
    recorded: &[Exchange],
    asked: &Asked,
) -> Result<Option<Reply>> {
    let Some(exchange) = first_format::answer(recorded, asked, &folder.exchanges()?) else {
        return Ok(None);
    };
    folder.note_exchange(&exchange)?;
    Ok(Some(exchange.reply))
}

fn note_secrets(folder: &Folder, credentials: &Secrets, of_call: &Secrets) -> Result<()> {
    folder.note_secrets(&credentials.known(), Source::Api)?;
    folder.note_secrets(&of_call.known(), Source::Test)?;
    // What the call learns after a request, the API has told it.
    let folder = folder.clone();
    of_call.watch(move |secret| {
        folder
            .note_secrets(&[secret], Source::Api)
            .expect(super::UNWRITABLE)
    });
    Ok(())
}

/// In a replay a request has masks for the API's secrets, so it has them here too.
fn identify(folder: &Folder, request: &Request) -> Result<Asked> {
    let (method, path) = (request.method(), request.uri().path());
    let query = request.uri().query().unwrap_or_default();
    let body = String::from_utf8_lossy(request.body());
    let text = format!("{method} {path}?{query}\n{body}");
    let digest = Sha256::digest(folder.hidden_secrets()?.replace_in(&text, MASK));
    let digest = hex::encode(&digest[..8]);
    Ok(Asked {
        method: method.to_string(),
        path: path.to_owned(),
        count: folder.count(&digest)?,
        digest,
    })
}
