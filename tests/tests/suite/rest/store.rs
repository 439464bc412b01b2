//! An API that keeps objects by their paths, and behaves unless a test says otherwise.

use super::not_found;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};
use tfsdk_test::Workspace;
use tfsdk_tests::host::{Host, state};
use tfsdk_tests::mock::{Answer, Asked, Mock};

#[derive(Default)]
pub(super) struct Objects(pub(super) BTreeMap<String, Json>);

impl Objects {
    /// Each POST makes the object 7. A PATCH merges as in RFC 7396, and may rename.
    pub(super) fn answer(&mut self, asked: &Asked) -> Answer {
        let (path, mut body) = (asked.target.clone(), asked.json());
        let (parent, name) = path.rsplit_once('/').unwrap();
        let (path, body) = match (&*asked.method, self.0.get(&path).cloned()) {
            ("POST", _) if body["name"].is_string() && name == "pages" => {
                (format!("{path}/{}", body["name"].as_str().unwrap()), body)
            }
            ("POST", _) => {
                body["id"] = 7.into();
                (format!("/{name}/7"), body)
            }
            ("PUT", _) => (path.clone(), body),
            ("PATCH", Some(mut stored)) => {
                let is_rename = parent == "/wikis" && body["name"].is_string();
                let name = if is_rename {
                    body["name"].as_str().unwrap()
                } else {
                    name
                }
                .to_owned();
                merge(&mut stored, body);
                self.0.remove(&path);
                (format!("{parent}/{name}"), stored)
            }
            ("GET", Some(stored)) => return Answer::json(200, stored),
            ("DELETE", Some(_)) => {
                self.0.remove(&path);
                return Answer::empty(204);
            }
            _ => return not_found(asked),
        };
        self.0.insert(path, body.clone());
        Answer::json(200, body)
    }
}

fn merge(stored: &mut Json, patch: Json) {
    let Json::Object(entries) = patch else {
        *stored = patch;
        return;
    };
    if !stored.is_object() {
        *stored = json!({});
    }
    for (key, value) in entries {
        merge(&mut stored[&key], value);
    }
    stored
        .as_object_mut()
        .unwrap()
        .retain(|_, it| !it.is_null());
}

pub(super) struct Store {
    pub(super) mock: Mock,
    objects: Arc<Mutex<Objects>>,
}

impl Store {
    /// `quirk` answers the requests for which it returns `Some`.
    pub(super) fn start(
        mut quirk: impl FnMut(&Asked, &mut Objects) -> Option<Answer> + Send + 'static,
    ) -> Self {
        let objects = Arc::<Mutex<Objects>>::default();
        let shared = objects.clone();
        let mock = Mock::start(move |asked| {
            let mut objects = shared.lock().unwrap();
            quirk(asked, &mut objects).unwrap_or_else(|| objects.answer(asked))
        });
        Self { mock, objects }
    }

    pub(super) fn plain() -> Self {
        Self::start(|_, _| None)
    }

    pub(super) fn objects(&self) -> MutexGuard<'_, Objects> {
        self.objects.lock().unwrap()
    }

    pub(super) fn put(&self, path: &str, object: Json) {
        self.objects().0.insert(path.into(), object);
    }

    pub(super) fn get(&self, path: &str) -> Json {
        self.objects().0.get(path).cloned().unwrap_or_default()
    }

    pub(super) fn workspace(&self) -> Workspace {
        super::workspace(Host::TERRAFORM, &self.mock.url)
    }

    /// Takes the requests so far, and gives the lines of those that are not a GET.
    pub(super) fn writes(&self) -> Vec<String> {
        self.mock
            .writes()
            .into_iter()
            .map(|(line, _)| line)
            .collect()
    }
}

/// The attributes of the only resource; null if there is none.
pub(super) fn stored(tf: &Workspace) -> Json {
    if !tf.path("terraform.tfstate").exists() {
        return Json::Null;
    }
    state(tf)["resources"][0]["instances"][0]["attributes"].clone()
}

pub(super) fn import(type_name: &str, id: &str) -> String {
    format!("import {{\nto = {type_name}.it\nid = \"{id}\"\n}}\n")
}
