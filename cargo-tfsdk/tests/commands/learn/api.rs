//! An API with random habits, and a description that is silent on them or wrong.

use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use tfsdk_tests::mock::{Answer, Asked, Mock};

/// Of one field. The description calls each an optional string, which replies have and `null` clears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Quirk {
    None,
    Required,
    IgnoredByUpdates,
    RefusedByUpdates,
    FilledIn,
    LowerCased,
    ShownElsewhere,
    NeverShown,
    Masked,
    OneOfThree,
    ClearedOnlyByEmpty,
}

const QUIRKS: [Quirk; 11] = {
    use Quirk::*;
    [
        None,
        Required,
        IgnoredByUpdates,
        RefusedByUpdates,
        FilledIn,
        LowerCased,
        ShownElsewhere,
        NeverShown,
        Masked,
        OneOfThree,
        ClearedOnlyByEmpty,
    ]
};
const FIELDS: [&str; 5] = ["alpha", "bravo", "carol", "delta", "echo"];
const STRANGER: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Gone {
    NotFound,
    BadRequest,
    Marked,
}

#[derive(Clone, Debug)]
pub(super) struct Habits {
    pub quirks: BTreeMap<&'static str, Quirk>,
    pub envelope: Option<&'static str>,
    pub gone: Gone,
    pub lists_all_fields: bool,
}

impl Habits {
    pub(super) fn random(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self {
            quirks: FIELDS
                .map(|it| (it, QUIRKS[random.usize(..QUIRKS.len())]))
                .into(),
            envelope: random.bool().then_some("result"),
            gone: [Gone::NotFound, Gone::BadRequest, Gone::Marked][random.usize(..3)],
            lists_all_fields: random.bool(),
        }
    }

    pub(super) fn with(quirk: Quirk) -> Self {
        Self {
            quirks: [("alpha", quirk)].into(),
            envelope: None,
            gone: Gone::NotFound,
            lists_all_fields: false,
        }
    }

    /// The lines of mapping that say all that is true of the API, and not in its description.
    pub(super) fn truth(&self) -> BTreeSet<String> {
        let of_field = |(name, quirk): (&&str, &Quirk)| {
            let fact = match quirk {
                Quirk::None | Quirk::OneOfThree => return None,
                Quirk::Required => r#"presence = "required""#.to_owned(),
                Quirk::IgnoredByUpdates | Quirk::RefusedByUpdates => "create_only = true".into(),
                Quirk::FilledIn => r#"presence = "optional_computed""#.into(),
                Quirk::LowerCased => "ignore = { case = true }".into(),
                Quirk::ShownElsewhere => format!(r#"read = "details.{name}_text""#),
                Quirk::NeverShown | Quirk::Masked => "unreadable = true".into(),
                Quirk::ClearedOnlyByEmpty => r#"clear = "zero""#.into(),
            };
            Some(format!("fields.{name}.{fact}"))
        };
        let of_resource = [
            self.envelope.map(|it| format!(r#"envelope = "{it}""#)),
            (self.gone == Gone::BadRequest)
                .then(|| r#"gone = { says = "no such thing", status = [400] }"#.into()),
            (self.gone == Gone::Marked).then(|| r#"gone = { at = "deleted_at" }"#.into()),
            self.lists_all_fields.then(|| "batch = true".into()),
        ];
        self.quirks
            .iter()
            .map(of_field)
            .chain(of_resource)
            .flatten()
            .collect()
    }

    pub(super) fn description(&self) -> String {
        let mut properties = Json::from_iter(
            self.quirks
                .keys()
                .map(|it| (*it, json!({"type": "string", "nullable": true}))),
        );
        properties["name"] = json!({"type": "string"});
        properties["id"] = json!({"type": "integer", "readOnly": true});
        let thing = json!({"type": "object", "required": ["name"], "properties": properties});
        let content = |schema: &Json| json!({"description": "", "content": {"application/json": {"schema": schema}}});
        let write = json!({"requestBody": content(&thing), "responses": {"200": content(&thing)}});
        let paths = json!({
            "/things": {"post": write, "get": {"responses": {"200": content(&json!({"type": "array", "items": thing}))}}},
            "/things/{id}": {
                "parameters": [{"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}}],
                "get": {"responses": {"200": content(&thing)}},
                "patch": write,
                "delete": {"responses": {"204": {"description": ""}}},
            },
        });
        json!({"openapi": "3.0.3", "info": {"title": "Things", "version": "1"}, "paths": paths})
            .to_string()
    }
}

pub(super) struct State {
    pub habits: Habits,
    things: BTreeMap<u64, Json>,
    last_id: u64,
    /// Called after each create has taken effect, with the number of creates so far.
    pub after_create: Box<dyn FnMut(u64) + Send>,
}

pub(super) struct Api {
    pub mock: Mock,
    pub state: Arc<Mutex<State>>,
}

impl Api {
    /// It has one object, which is somebody else's.
    pub(super) fn start(habits: &Habits) -> Self {
        let things = [(STRANGER, stranger())].into();
        let state = Arc::new(Mutex::new(State {
            habits: habits.clone(),
            things,
            last_id: STRANGER,
            after_create: Box::new(drop),
        }));
        let shared = state.clone();
        Self {
            mock: Mock::start(move |asked| shared.lock().unwrap().answer(asked)),
            state,
        }
    }

    pub(super) fn has_only_the_stranger(&self) -> bool {
        self.state.lock().unwrap().things == [(STRANGER, stranger())].into()
    }
}

fn stranger() -> Json {
    json!({"id": STRANGER, "name": "production"})
}

fn refusal(message: String) -> Answer {
    Answer::json(422, json!({"message": message}))
}

impl State {
    fn answer(&mut self, asked: &Asked) -> Answer {
        let path = asked.target.split('?').next().unwrap();
        let id = path.strip_prefix("/things/").and_then(|it| it.parse().ok());
        match (&*asked.method, id) {
            ("GET", None) if path == "/things" => Answer::json(
                200,
                self.things.values().map(|it| self.listed(it)).collect(),
            ),
            ("POST", None) if path == "/things" => self.create(&asked.json()),
            (_, None) => Answer::empty(404),
            (method, Some(id)) if !self.things.contains_key(&id) => self.gone(method, id),
            ("GET", Some(id)) => self.reply(200, self.shown(&self.things[&id])),
            ("PATCH", Some(id)) => self.update(id, &asked.json()),
            ("DELETE", Some(id)) => {
                self.things.remove(&id);
                Answer::empty(204)
            }
            _ => Answer::empty(405),
        }
    }

    fn create(&mut self, body: &Json) -> Answer {
        let mut thing = json!({"id": self.last_id + 1, "name": body["name"]});
        for (name, quirk) in &self.habits.quirks {
            match stored(name, *quirk, &body[name]) {
                Ok(value) => thing[name] = value,
                Err(refusal) => return refusal,
            }
        }
        self.last_id += 1;
        self.things.insert(self.last_id, thing.clone());
        (self.after_create)(self.last_id - STRANGER);
        self.reply(201, self.shown(&thing))
    }

    fn update(&mut self, id: u64, body: &Json) -> Answer {
        let mut thing = self.things[&id].clone();
        for (name, value) in body.as_object().unwrap() {
            match self
                .habits
                .quirks
                .get(&**name)
                .copied()
                .unwrap_or(Quirk::None)
            {
                Quirk::IgnoredByUpdates => {}
                Quirk::ClearedOnlyByEmpty if value.is_null() => {}
                Quirk::RefusedByUpdates if *value != thing[name] => {
                    return refusal(format!("{name} cannot be changed"));
                }
                quirk => match stored(name, quirk, value) {
                    Ok(value) => thing[name] = value,
                    Err(refusal) => return refusal,
                },
            }
        }
        self.things.insert(id, thing.clone());
        self.reply(200, self.shown(&thing))
    }

    fn gone(&self, method: &str, id: u64) -> Answer {
        match self.habits.gone {
            Gone::BadRequest => Answer::json(400, json!({"message": "no such thing"})),
            Gone::Marked if method == "GET" && id <= self.last_id => self.reply(
                200,
                json!({"id": id, "name": "removed", "deleted_at": "2030-01-01T00:00:00Z"}),
            ),
            _ => Answer::json(404, json!({"message": "no such thing"})),
        }
    }

    fn shown(&self, thing: &Json) -> Json {
        let mut shown = thing.clone();
        for (name, quirk) in &self.habits.quirks {
            let value = shown
                .as_object_mut()
                .unwrap()
                .remove(*name)
                .unwrap_or_default();
            match quirk {
                Quirk::NeverShown => {}
                Quirk::ShownElsewhere => shown["details"][format!("{name}_text")] = value,
                Quirk::Masked if !value.is_null() => shown[name] = "********".into(),
                _ => shown[name] = value,
            }
        }
        shown
    }

    fn listed(&self, thing: &Json) -> Json {
        match self.habits.lists_all_fields {
            true => self.shown(thing),
            false => json!({"id": thing["id"], "name": thing["name"]}),
        }
    }

    fn reply(&self, status: u16, thing: Json) -> Answer {
        Answer::json(
            status,
            self.habits
                .envelope
                .map_or(thing.clone(), |it| json!({it: thing})),
        )
    }
}

fn stored(name: &str, quirk: Quirk, sent: &Json) -> Result<Json, Answer> {
    match (quirk, sent.as_str().filter(|it| !it.is_empty())) {
        (Quirk::Required, None) => Err(refusal(format!("{name} is required"))),
        (Quirk::FilledIn, None) => Ok("standard".into()),
        (_, None) => Ok(Json::Null),
        (Quirk::OneOfThree, Some(text)) if !["ash", "elm", "oak"].contains(&text) => {
            Err(refusal(format!("{name} must be one of: ash, elm, oak")))
        }
        (Quirk::LowerCased, Some(text)) => Ok(text.to_lowercase().into()),
        (_, Some(text)) => Ok(text.into()),
    }
}
