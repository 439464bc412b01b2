//! Reading what the API says when it refuses a write.

use super::json;
use super::study::Study;
use super::subject::Outcome;
use super::values::{self};
use regex_lite::Regex;
use serde_json::Value as Json;
use std::sync::LazyLock;
use tfsdk_model::Field;
use tfsdk_rest::Method;

/// Stands for the status of a create that the API takes, and does not keep as it was sent.
pub(super) const DRIFTED: u16 = 200;

impl Refusal {
    /// What it says, whichever made-up values it repeats.
    pub(super) fn gist(&self) -> String {
        let said = complaint(&self.body);
        let words = said.split(|it: char| !it.is_alphanumeric());
        let fixed = words.filter(|it| {
            !it.is_empty() && !values::is_marker(it) && !it.contains(char::is_numeric)
        });
        Vec::from_iter(fixed).join(" ")
    }

    /// Greater the further the API has come with the create.
    pub(super) fn stage(&self) -> usize {
        match self.status {
            0 => 0,
            404 => 1,
            DRIFTED => usize::MAX - complaint(&self.body).split(' ').count(),
            _ => 2,
        }
    }

    /// The API may have answered as if it had done something, because a parent was not fit for it.
    pub(super) fn of_unseen(outcome: &Outcome) -> Self {
        Self {
            method: Method::POST,
            status: 404,
            body: Json::Null,
            message: outcome.describe(),
        }
    }

    pub(super) fn of_drift(names: &[String]) -> Self {
        Self {
            method: tfsdk_rest::Method::POST,
            status: DRIFTED,
            body: names.join(" ").into(),
            message: Outcome::Drifted(names.to_vec()).describe(),
        }
    }
}

impl Study<'_> {
    /// The top-level arguments that a refusal names, in the struct's order.
    pub(super) fn named_by(&self, refusal: &Refusal) -> Vec<String> {
        // Such as `{"type": ["This field is required."]}`, whose words say nothing of a field `required`.
        let is_key = |field: &&Field| {
            refusal
                .body
                .get(
                    self.resource
                        .rest
                        .place_in_requests(&field.name, &field.rest)
                        .as_ref() as &str,
                )
                .is_some_and(Json::is_array)
        };
        let by_key = Vec::from_iter(
            self.resource
                .object
                .fields
                .iter()
                .filter(|it| it.is_argument())
                .filter(is_key)
                .map(|it| it.name.clone()),
        );
        if !by_key.is_empty() {
            return by_key;
        }
        self.mentioned_by(refusal)
    }

    /// Those too of which it only speaks.
    pub(super) fn mentioned_by(&self, refusal: &Refusal) -> Vec<String> {
        let said = complaint(&refusal.body);
        let is_named = |field: &&Field| self.is_named_in(&said, field);
        let arguments = self
            .resource
            .object
            .fields
            .iter()
            .filter(|it| it.is_argument());
        arguments
            .filter(is_named)
            .map(|it| it.name.clone())
            .collect()
    }

    pub(super) fn is_named_in(&self, complaint: &str, field: &Field) -> bool {
        let said = format!("_{}_", crate::names::snake(complaint));
        let place = self
            .resource
            .rest
            .place_in_requests(&field.name, &field.rest);
        let name = crate::names::snake(place.rsplit(['.', '/']).next().unwrap_or_default());
        [name.clone(), name.replace('_', "")]
            .iter()
            .any(|it| said.contains(&format!("_{it}_")))
    }
}

/// The words of a refusal, without its frame and its echo of the request.
pub(super) fn complaint(body: &Json) -> String {
    const ECHOES: [&str; 7] = [
        "url",
        "request_body",
        "input",
        "type",
        "documentation_url",
        "code",
        "errno",
    ];
    const FRAMES: [&str; 9] = [
        "message",
        "msg",
        "detail",
        "details",
        "error",
        "errors",
        "loc",
        "description",
        "name",
    ];
    let of_entry = |(key, it): (&String, &Json)| match it {
        // As in `{"name": ["is required"]}`.
        Json::Array(items)
            if items.first().is_some_and(Json::is_string)
                && !matches!(&**key, "loc" | "errors") =>
        {
            format!("{key}: {}", complaint(it))
        }
        _ if ECHOES.contains(&&**key) => String::new(),
        _ if FRAMES.contains(&&**key) => complaint(it),
        _ => format!("{key}: {}", complaint(it)),
    };
    match body {
        Json::Object(entries) => {
            Vec::from_iter(entries.iter().map(of_entry).filter(|it| !it.is_empty())).join("; ")
        }
        Json::Array(items) => {
            Vec::from_iter(items.iter().filter(|it| *it != "body").map(complaint)).join(" ")
        }
        other => format!("{:.1000}", json::text(other).unwrap_or_default()),
    }
}

#[derive(Clone)]
pub(super) struct Refusal {
    pub(super) method: Method,
    pub(super) status: u16,
    pub(super) body: Json,
    /// With no secret in it.
    pub(super) message: String,
}

/// Without that, two references may only have been refused because their objects do not fit each other.
pub(super) fn speaks_of_excluding(text: &str) -> bool {
    const SIGNS: [&str; 5] = ["both", "either", "exclusive", "only", "together"];
    values::words(text).any(|it| SIGNS.contains(&&*it))
}

/// Words in quotes, or in a list after "one of" or its like.
pub(super) fn choices_in(text: &str) -> Vec<String> {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"["'`]([\w.:/+-]{1,40})\\?["'`]"#).expect("it is valid"));
    static LISTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\b(?:one of|in|either|allowed|valid \w+|available \w+|choices|options|possible \w+|did you mean|e\.g\.|such as)(?: are| is)?[:(\s\[]+([\w.:/+-]+(?:\s*(?:,|\||\bor\b)[\s,]*(?:or\s)?[\w.:/+-]+)*)").expect("it is valid")
    });
    let quoted = QUOTED.captures_iter(text).map(|it| it[1].to_owned());
    let lists = Vec::from_iter(LISTED.captures_iter(text).map(|it| it[1].to_owned()));
    let listed = lists
        .iter()
        .flat_map(|it| it.split([',', '|', ' ']))
        .filter(|it| !matches!(*it, "" | "or"));
    let all = listed
        .map(|it| it.trim_end_matches(['.', ':']).to_owned())
        .chain(quoted);
    all.filter(|it| !it.to_lowercase().contains(values::MARKER))
        .take(6)
        .collect()
}

pub(super) fn numbers_in(text: &str) -> Vec<Json> {
    let numbers = text
        .split(|it: char| !it.is_ascii_digit())
        .filter_map(|it| it.parse::<u32>().ok());
    numbers
        .flat_map(|it| [it.into(), it.saturating_add(1).into()])
        .take(4)
        .collect()
}

#[test]
fn a_refusal_tells_its_choices() {
    assert_eq!(
        choices_in("kind must be one of: red, green or blue."),
        ["red", "green", "blue"]
    );
    assert_eq!(choices_in("Input should be 'a' or 'b'"), ["a", "b"]);
}
