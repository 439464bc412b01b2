//! The API behind the random resources: one JSON file for each. It normalises every value, reorders
//! sets, and confuses null with empty.

use super::schema::{Collection, Field, Kind, Leaf, Presence};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::fs;
use std::path::{Path, PathBuf};

/// Stands, in a request, for a value that the API is to choose.
pub const CHOOSE: &str = "?";
/// Configurations use the meanings below this one, which is the API's own choice.
pub const CHOSEN_MEANING: u8 = 3;
/// The meaning of every default.
pub const DEFAULT_MEANING: u8 = 1;

/// How the API writes a value.
pub fn canonical(leaf: Leaf, meaning: u8) -> Json {
    let index = usize::from(meaning);
    match leaf {
        Leaf::Text => json!(format!("t{meaning}")),
        Leaf::Bool => json!(meaning % 2 == 1),
        Leaf::Float => json!([0.1, 1.0 / 11.0, 7.0, 2.5][index]),
        Leaf::Caseless => json!(format!("cx{meaning}")),
        Leaf::Json => json!(format!("[{meaning},9]")),
        Leaf::Address => json!(format!("::{}", meaning + 1)),
        Leaf::Dynamic => [
            json!(["a", "b"]),
            json!({"k": "v"}),
            json!(["b", "c"]),
            json!([1, "z"]),
        ][index]
            .clone(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    /// The API refuses before it changes anything.
    AtOnce,
    /// A create fails once the object exists; an update, once it has changed one argument.
    AfterCheckpoint,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// Null while there is none.
    pub object: Json,
    pub ids_issued: u32,
    /// How many creates and updates have succeeded.
    pub writes: u32,
    /// What the next create or update is to do.
    pub failure: Option<Failure>,
}

fn path(folder: &Path, type_name: &str) -> PathBuf {
    folder.join(format!("{type_name}.api"))
}

impl Record {
    pub fn load(folder: &Path, type_name: &str) -> Self {
        match fs::read(path(folder, type_name)) {
            Ok(bytes) => serde_json::from_slice(&bytes).unwrap(),
            Err(_) => Self::default(),
        }
    }

    pub fn save(&self, folder: &Path, type_name: &str) {
        fs::write(path(folder, type_name), serde_json::to_vec(self).unwrap()).unwrap();
    }

    /// The value as the API holds it, once it has been sent.
    pub fn accept(&mut self, kind: &Kind, sent: &Json) -> Json {
        match kind {
            _ if *sent == CHOOSE => self.choose(kind),
            _ if sent.is_null() => Json::Null,
            Kind::Leaf(leaf) => normalise(*leaf, sent),
            Kind::Object(fields) => fields
                .iter()
                .map(|it| (&it.name, self.accept_field(it, &sent[&it.name])))
                .collect(),
            Kind::Many(Collection::Map, element) => sent
                .as_object()
                .unwrap()
                .iter()
                .map(|(key, it)| (key, self.accept(element, it)))
                .collect(),
            Kind::Many(Collection::List, element) => items(sent)
                .iter()
                .map(|it| self.accept(element, it))
                .collect(),
            Kind::Many(Collection::Set, element) => {
                let mut members = Vec::new();
                for item in items(sent).iter().rev() {
                    let member = self.accept(element, item);
                    if !members.contains(&member) {
                        members.push(member);
                    }
                }
                members.into()
            }
        }
    }

    pub fn accept_field(&mut self, field: &Field, sent: &Json) -> Json {
        if field.name == Field::ID && *sent == CHOOSE {
            self.ids_issued += 1;
            return json!(format!("id-{}", self.ids_issued));
        }
        let is_optional = field.presence == Presence::Optional && !field.block;
        match &field.kind {
            Kind::Many(Collection::List, _) if is_optional && sent.is_null() => json!([]),
            Kind::Many(Collection::Map, _) if is_optional && *sent == json!({}) => Json::Null,
            kind => self.accept(kind, sent),
        }
    }

    fn choose(&mut self, kind: &Kind) -> Json {
        match kind {
            Kind::Leaf(leaf) => canonical(*leaf, CHOSEN_MEANING),
            Kind::Many(Collection::Map, element) => json!({"chosen": self.choose(element)}),
            Kind::Many(_, element) => json!([self.choose(element)]),
            Kind::Object(fields) => {
                let sent = |field: &Field| {
                    if field.name == "right" {
                        Json::Null
                    } else {
                        CHOOSE.into()
                    }
                };
                fields
                    .iter()
                    .map(|it| (&it.name, self.accept_field(it, &sent(it))))
                    .collect()
            }
        }
    }
}

fn normalise(leaf: Leaf, sent: &Json) -> Json {
    let text = sent.as_str().unwrap_or_default();
    match leaf {
        Leaf::Caseless => text.to_lowercase().into(),
        Leaf::Json => text.replace(' ', "").into(),
        Leaf::Address => text.parse::<std::net::IpAddr>().unwrap().to_string().into(),
        Leaf::Float => sent.as_f64().into(),
        Leaf::Text | Leaf::Bool | Leaf::Dynamic => sent.clone(),
    }
}

pub fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}
