//! How the API shows an object, and that there is none.

use super::store::Version;
use super::{Asked, Collection};
use crate::habits::{Creation, Mask, Missing, Quirk};
use crate::kinds::{Key, Trait};
use serde_json::{Value as Json, json};
use std::time::Duration;
use tokio::time::Instant;

/// How long an object with a status is busy after a write.
const BUSY: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub(super) struct Reply {
    pub(super) status: u16,
    headers: Vec<(&'static str, String)>,
    pub(super) body: String,
}

impl Reply {
    pub(super) fn empty(status: u16) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body: String::new(),
        }
    }

    pub(super) fn text(status: u16, body: impl Into<String>) -> Self {
        Self {
            body: body.into(),
            ..Self::empty(status)
        }
    }

    /// serde_json cannot hold a long number, so `"#12"` stands for `12`.
    pub(super) fn json(status: u16, body: Json) -> Self {
        let text = body.to_string();
        let mut pieces = text.split("\"#");
        let first = pieces.next().unwrap_or_default().to_owned();
        let text = pieces.fold(first, |text, piece| text + &piece.replacen('"', "", 1));
        Self::text(status, text).header("content-type", "application/json")
    }

    pub(super) fn message(status: u16, message: &str) -> Self {
        Self::json(status, json!({"message": message}))
    }

    pub(super) fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

impl From<Reply> for http::Response<String> {
    fn from(reply: Reply) -> Self {
        let mut response = http::Response::builder().status(reply.status);
        for (name, value) in reply.headers {
            response = response.header(name, value);
        }
        response.body(reply.body).expect("the headers are valid")
    }
}

/// The reverse of [`Reply::json`], for the one long number that a request may hold.
pub(super) fn parse(body: &[u8]) -> Json {
    let long = super::store::LONG_NUMBER;
    let text =
        String::from_utf8_lossy(body).replace(&format!(":{}", &long[1..]), &format!(":\"{long}\""));
    serde_json::from_str(&text).unwrap_or_default()
}

pub(super) fn no_route() -> Reply {
    Reply::message(404, "Not Found")
}

fn escaped(key: &str) -> String {
    String::from_iter(form_urlencoded::byte_serialize(key.as_bytes())).replace('+', "%20")
}

impl Collection {
    pub(super) fn get(&self, key: &str, asked: &Asked<'_>) -> Reply {
        let mut visible = self.objects.iter().filter_map(|it| it.visible());
        match visible.find(|(_, it)| it.key == key) {
            Some((revision, version)) => self.show(revision, version, 200),
            None => self.redirect_or_miss(key, 301, asked),
        }
    }

    pub(super) fn redirect_or_miss(&self, key: &str, status: u16, asked: &Asked<'_>) -> Reply {
        let target = self.redirects.get(key).map(|index| &self.objects[*index]);
        if let Some(target) = target.filter(|it| it.exists()) {
            let parent = asked.path.rsplit_once('/').unwrap_or_default().0;
            let location = format!("{parent}/{}", escaped(target.key()));
            return Reply::empty(status).header("location", location);
        }
        match self.habits.missing {
            Missing::OwnWords => Reply::message(404, "no such object"),
            Missing::WordsWithKey => {
                Reply::json(404, json!({"errors": [format!("'{key}' is unknown")]}))
            }
            Missing::Generic => no_route(),
            Missing::Blank => Reply::empty(404),
        }
    }

    pub(super) fn show_latest(&self, index: usize, status: u16) -> Reply {
        let object = &self.objects[index];
        self.show(object.revision(), object.latest(), status)
    }

    fn show(&self, revision: usize, version: &Version, status: u16) -> Reply {
        let reply = Reply::json(status, self.enveloped(self.shown(revision, version)));
        if self.habits.has(Quirk::Conditional) {
            return reply.header("etag", format!("\"{revision}\""));
        }
        reply
    }

    fn enveloped(&self, mut object: Json) -> Json {
        if !self.kind.is(Trait::Enveloped) {
            return object;
        }
        if let Some(name) = object
            .as_object_mut()
            .and_then(|it| it.remove("display_name"))
        {
            object["displayName"] = name;
        }
        json!({"data": object})
    }

    pub(super) fn key_on_wire(&self, key: &str) -> Json {
        match self.kind.key {
            Key::Assigned => format!("#{key}").into(),
            Key::Chosen | Key::Singleton => key.into(),
        }
    }

    pub(super) fn shown(&self, revision: usize, version: &Version) -> Json {
        let mut shown = version.body.clone();
        if self.kind.key != Key::Singleton {
            shown[self.kind.key_name()] = self.key_on_wire(&version.key);
        }
        shown["created_at"] = "2020-01-01".into();
        shown["revision"] = match self.habits.has(Quirk::OddRevision) {
            true => json!({"number": revision}),
            false => json!(revision),
        };
        if self.kind.is(Trait::HasStatus) && shown["status"].is_null() {
            let is_busy = Instant::now() < version.visible_from + BUSY;
            shown["status"] = if is_busy { "busy" } else { "ready" }.into();
        }
        let entries = shown.as_object_mut().expect("it exists");
        if self.habits.has(Quirk::Reticent) && self.kind.is(Trait::NeverUpdated) {
            entries.remove("size");
        } else if self.kind.is(Trait::InZone) && !self.habits.has(Quirk::Reticent) {
            entries.insert("zone".into(), "z".into());
        }
        self.hide_parts(&mut shown);
        self.mask(&mut shown, "password");
        self.mask(&mut shown, "key");
        if self.tells_token_once() {
            self.mask(&mut shown, "token");
        }
        if let Some(settings) = shown.get_mut("settings") {
            self.mask(settings, "pin");
        }
        shown
    }

    pub fn tells_token_once(&self) -> bool {
        matches!(self.habits.creation, Creation::Object | Creation::Accepted)
    }

    fn mask(&self, object: &mut Json, name: &str) {
        if object
            .as_object_mut()
            .and_then(|it| it.remove(name))
            .is_none()
        {
            return;
        }
        object[name] = match self.habits.mask {
            Mask::Omitted => return,
            Mask::Null => Json::Null,
            Mask::Empty => "".into(),
            Mask::Stars => "********".into(),
        };
    }

    pub(super) fn answer_create(&self, key: &str, job: usize, asked: &Asked<'_>) -> Reply {
        let object = self.objects.last().expect("it was just made");
        let mut shown = self.shown(0, object.latest());
        shown["token"] = object.body()["token"].clone();
        let location = match asked.method {
            "PUT" => asked.path.to_owned(),
            _ if self.kind.is(Trait::NeverUpdated) => format!("/v1/frozens/{key}"),
            _ => format!("{}/{}", asked.path, escaped(key)),
        };
        let only_key = json!({self.kind.key_name(): self.key_on_wire(key)});
        let of_job = Reply::json(202, json!({"id": job, "status": "queued"}));
        match self.habits.creation {
            Creation::Object => Reply::json(201, self.enveloped(shown)),
            Creation::Accepted => Reply::json(202, self.enveloped(shown)),
            Creation::OnlyId => Reply::json(201, self.enveloped(only_key)),
            Creation::BareId => Reply::json(201, self.key_on_wire(key)),
            Creation::OnlyLocation => Reply::empty(201).header("location", location),
            Creation::SeeOther => Reply::empty(303).header("location", location),
            Creation::Found => Reply::empty(302).header("location", location),
            Creation::Job => of_job,
            Creation::JobInLocation => of_job.header("location", format!("/v1/jobs/{job}")),
            Creation::JobInHeader => {
                of_job.header("azure-asyncoperation", format!("/v1/jobs/{job}"))
            }
        }
    }
}
