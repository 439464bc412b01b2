//! The API that `garden.yaml` describes.

use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use tfsdk_tests::mock::{Answer, Asked, Mock};

pub(super) const TOKEN: &str = "for-the-garden";

#[derive(Default)]
struct Garden {
    by_path: BTreeMap<String, Json>,
    made: u64,
}

pub(super) fn start() -> Mock {
    let mut garden = Garden::default();
    Mock::start(move |asked| match asked.header("authorization") {
        Some(login) if login == format!("Bearer {TOKEN}") => garden.answer(asked),
        _ => Answer::json(401, json!({"message": "log in"})),
    })
}

impl Garden {
    fn answer(&mut self, asked: &Asked) -> Answer {
        let (path, mut body) = (&*asked.target, asked.json());
        match (&*asked.method, self.by_path.get_mut(path)) {
            ("POST", _) if path == "/api/beds" => {
                self.made += 1;
                body["id"] = self.made.into();
                body["gatePassword"].take();
                body["sunHours"] = body["sunHours"].as_f64().unwrap_or(6.5).into();
                self.store(format!("{path}/{}", self.made), body)
            }
            ("POST", _) => self.store(
                format!("{path}/{}", body["plant"]["name"].as_str().unwrap()),
                body,
            ),
            ("PUT", Some(_)) => self.store(path.to_owned(), body),
            ("PATCH", Some(bed)) => {
                for (name, value) in body.as_object().unwrap() {
                    assert!(
                        name != "soil" && (!value.is_null() || name == "note" || name == "count"),
                        "{body}"
                    );
                    bed[name] = value.clone();
                }
                Answer::empty(204)
            }
            ("DELETE", Some(_)) => {
                self.by_path.remove(path);
                Answer::empty(204)
            }
            ("GET", Some(object)) => Answer::json(200, object.clone()),
            ("GET", None) if path.starts_with("/api/beds?") || path == "/api/beds" => {
                let is_first = !path.ends_with("page=2");
                Answer::json(
                    200,
                    self.by_path
                        .values()
                        .filter(|it| is_first && it["id"].is_u64())
                        .cloned()
                        .collect(),
                )
            }
            _ => Answer::json(404, json!({"message": "not found"})),
        }
    }

    fn store(&mut self, path: String, object: Json) -> Answer {
        self.by_path.insert(path, object.clone());
        Answer::json(200, object)
    }
}
