//! Habits of whole objects: statuses, pages, parents of their own type, by-products and singletons.

use super::facts;
use crate::{Project, finish};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use tfsdk_tests::mock::{Answer, Asked, Mock};
use tfsdk_tests::{assert_contains, assert_lacks};

#[derive(Clone, Copy, PartialEq)]
enum Habit {
    /// A new station is pending for its first reads, and refuses updates meanwhile.
    Provisions,
    /// Two to a page, of which the description says nothing.
    Pages(Scheme),
    /// A station that gets a parent also gets a twin, which outlives it.
    MakesTwins,
    DeletesByVersion,
}

#[derive(Clone, Copy, PartialEq)]
enum Scheme {
    Offset,
    FromZero,
    Cursor,
}

struct Server {
    habit: Habit,
    stations: BTreeMap<String, Json>,
    made: usize,
    settings: Json,
    writes_to_settings: usize,
}

const STRANGER: &str = "00000000-0000-4000-8000-strangers000";

fn original_settings() -> Json {
    json!({"motto": "ours", "limit": 7, "smtp_password": "********"})
}

impl Server {
    fn answer(&mut self, asked: &Asked) -> Answer {
        let (path, query) = asked.target.split_once('?').unwrap_or((&asked.target, ""));
        let id = path
            .strip_prefix("/stations/")
            .filter(|it| self.stations.contains_key(*it));
        match (&*asked.method, path, id) {
            ("GET", "/settings", _) => Answer::json(200, self.settings.clone()),
            ("PATCH", "/settings", _) => {
                self.writes_to_settings += 1;
                merge(&mut self.settings, &asked.json());
                Answer::json(200, self.settings.clone())
            }
            ("GET", "/stations", _) => self.list(query),
            ("POST", "/stations", _) => self.create(&asked.json()),
            ("GET", _, Some(id)) => self.read(id),
            ("PATCH", _, Some(id)) => self.update(id, &asked.json()),
            ("DELETE", _, Some(_))
                if self.habit == Habit::DeletesByVersion && query != "revision=3" =>
            {
                refusal(400, "revision is required")
            }
            ("DELETE", _, Some(id)) => {
                self.stations.remove(id);
                Answer::empty(204)
            }
            _ => refusal(404, "not found"),
        }
    }

    fn add(&mut self, body: &Json) -> Json {
        self.made += 1;
        let id = format!("00000000-0000-4000-9000-{:012}", self.made);
        let status = if self.habit == Habit::Provisions {
            "provisioning"
        } else {
            "running"
        };
        let mut station = json!({"id": id, "status": status, "revision": 3, "parent_id": null});
        merge(&mut station, body);
        self.stations.insert(id, station.clone());
        station
    }

    fn create(&mut self, body: &Json) -> Answer {
        match self.refuse_parent(body) {
            Some(refusal) => refusal,
            None => Answer::json(201, self.add(body)),
        }
    }

    fn refuse_parent(&self, body: &Json) -> Option<Answer> {
        let is_unknown = !self.stations.contains_key(body["parent_id"].as_str()?);
        is_unknown.then(|| refusal(422, "parent_id names no station"))
    }

    fn read(&mut self, id: &str) -> Answer {
        let station = self.stations.get_mut(id).unwrap();
        let shown = station.clone();
        station["status"] = if shown["status"] == "provisioning" {
            "starting"
        } else {
            "running"
        }
        .into();
        Answer::json(200, shown)
    }

    fn update(&mut self, id: &str, body: &Json) -> Answer {
        if self.stations[id]["status"] != "running" {
            return refusal(409, "it is not ready");
        }
        if let Some(refusal) = self.refuse_parent(body) {
            return refusal;
        }
        if self.habit == Habit::MakesTwins && body["parent_id"].is_string() {
            self.add(&json!({"name": "twin", "parent_id": id}));
            self.stations.get_mut(STRANGER).unwrap()["last_seen"] = id.into();
        }
        merge(self.stations.get_mut(id).unwrap(), body);
        Answer::json(200, self.stations[id].clone())
    }

    fn list(&self, query: &str) -> Answer {
        let Habit::Pages(scheme) = self.habit else {
            return Answer::json(
                200,
                json!({"items": Vec::from_iter(self.stations.values())}),
            );
        };
        let number = |name: &str| {
            let value = query.split('&').find_map(|it| it.strip_prefix(name));
            value.map_or(0, |it| it.parse().unwrap())
        };
        let start: usize = match scheme {
            Scheme::Offset => number("skip="),
            Scheme::FromZero => 2 * number("page="),
            Scheme::Cursor => number("after="),
        };
        let mut page = json!({"items": Vec::from_iter(self.stations.values().skip(start).take(2))});
        if scheme == Scheme::Cursor && start + 2 < self.stations.len() {
            page["meta"] = json!({"next_token": (start + 2).to_string()});
        }
        Answer::json(200, page)
    }
}

fn merge(object: &mut Json, changes: &Json) {
    let changes = changes.as_object().unwrap().clone();
    object.as_object_mut().unwrap().extend(changes);
}

fn refusal(status: u16, message: &str) -> Answer {
    Answer::json(status, json!({"message": message}))
}

fn description() -> String {
    let (text, fixed) = (
        json!({"type": "string", "nullable": true}),
        json!({"type": "string", "readOnly": true}),
    );
    let station = json!({"type": "object", "required": ["name"], "properties": {
        "id": fixed, "status": fixed, "revision": {"type": "integer", "readOnly": true},
        "name": {"type": "string"}, "parent_id": text,
    }});
    let settings = json!({"type": "object", "properties": {"motto": text, "limit": {"type": "integer"}, "smtp_password": text}});
    let list =
        json!({"type": "object", "properties": {"items": {"type": "array", "items": station}}});
    let content = |schema: &Json| json!({"description": "", "content": {"application/json": {"schema": schema}}});
    let read = |schema: &Json| json!({"responses": {"200": content(schema)}});
    let write = |schema: &Json| json!({"requestBody": content(schema), "responses": {"200": content(schema)}});
    let paths = json!({
        "/settings": {"get": read(&settings), "patch": write(&settings)},
        "/stations": {"get": read(&list), "post": write(&station)},
        "/stations/{id}": {
            "parameters": [{"name": "id", "in": "path", "required": true, "schema": {"type": "string"}}],
            "get": read(&station), "patch": write(&station), "delete": {"responses": {"204": {"description": ""}}},
        },
    });
    json!({"openapi": "3.0.3", "info": {"title": "Stations", "version": "1"}, "paths": paths})
        .to_string()
}

struct Lesson {
    project: Project,
    report: String,
    writes_to_settings: usize,
}

/// Also asserts that the server is left as it was found.
fn learn(habit: Habit, mapping: &str) -> Lesson {
    let stranger = json!({"id": STRANGER, "name": "production", "status": "running"});
    let server = Arc::new(Mutex::new(Server {
        habit,
        stations: [(STRANGER.to_owned(), stranger)].into(),
        made: 0,
        settings: original_settings(),
        writes_to_settings: 0,
    }));
    let (shared, project) = (server.clone(), Project::new());
    let mock = Mock::start(move |asked| shared.lock().unwrap().answer(asked));
    project.write("mapping.toml", mapping);
    let description = project.input("api.json", description());
    let report = finish(&mut project.command(&[
        "learn",
        &description,
        "--name",
        "rail",
        "--sandbox",
        &mock.url,
    ]))
    .unwrap();

    let server = server.lock().unwrap();
    assert_lacks(&report, "Could not be removed");
    assert_contains(&report, "rail_station: 2 of 2 arguments");
    assert_eq!(Vec::from_iter(server.stations.keys()), [STRANGER]);
    assert_eq!(server.settings, original_settings());
    Lesson {
        project,
        report,
        writes_to_settings: server.writes_to_settings,
    }
}

#[track_caller]
fn assert_learnt(habit: Habit, fact: &str) {
    let found = facts(&learn(habit, "").project);
    assert!(found.contains(fact), "{found:#?}");
}

#[test]
fn a_status_is_waited_for() {
    assert_learnt(
        Habit::Provisions,
        r#"wait = { ready = ["running"], status = "status" }"#,
    );
}

#[test]
fn paging_that_the_description_lacks_is_found() {
    for (scheme, paging) in [
        (Scheme::Offset, r#"offset = "skip""#),
        (Scheme::FromZero, r#"page_from_zero = "page""#),
        (Scheme::Cursor, r#"cursor = ["after", "meta.next_token"]"#),
    ] {
        assert_learnt(
            Habit::Pages(scheme),
            &format!("list = {{ paging = {{ {paging} }} }}"),
        );
    }
}

#[test]
fn a_delete_gets_the_value_that_it_asks_for() {
    let fact = r#"delete = { query = { revision = { field = "revision" } } }"#;
    assert_learnt(Habit::DeletesByVersion, fact);
}

#[test]
fn a_parent_is_a_second_object_and_what_the_server_makes_for_ours_is_removed() {
    let Lesson { project, .. } = learn(Habit::MakesTwins, "");
    assert_contains(project.read("learned.toml"), "${rail_station.other.id}");
    assert_lacks(project.read("learned.toml"), "paging");
    let example = project.read("examples/resources/rail_station/resource.tf");
    assert_contains(example, r#"resource "rail_station" "other""#);
}

#[test]
fn a_singleton_is_touched_only_if_the_mapping_names_it_and_is_then_put_back() {
    let unnamed = learn(Habit::MakesTwins, "");
    assert_eq!(unnamed.writes_to_settings, 0);
    assert_contains(unnamed.report, "name it in the mapping's `only`");

    let named = learn(Habit::MakesTwins, r#"only = ["settings", "station"]"#);
    assert!(named.writes_to_settings > 0);
    assert_contains(named.report, "rail_settings: 2 of 3 arguments");
    assert_contains(
        named.project.read("learned.toml"),
        "fields.smtp_password.untested = true",
    );
}
