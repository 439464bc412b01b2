//! Options as authors write them: only where they differ from what would hold otherwise.
//!
//! A macro's attribute and a mapping's table are both read as JSON, and laid over a struct of options.
//! The generators print the reverse. So an option needs only its field in that struct.

use crate::{Json, names};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};
use std::fmt;

/// These add to what they had. Any other table takes its place.
const OPERATIONS: [&str; 5] = ["create", "read", "update", "delete", "list"];

/// Options whose choices are written as flags: `merge`, for `style = merge`.
const CHOICES: [(&str, &[&str]); 2] = [
    (
        "style",
        &["full", "merge", "replace", "overlay", "json_patch"],
    ),
    ("sent", &["create_only", "update_only", "always", "skip"]),
];

/// A struct of options.
pub trait Options: Serialize + DeserializeOwned + Default {}

impl<T: Serialize + DeserializeOwned + Default> Options for T {}

/// Something wrong with an option.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// The option, after those around it.
    pub at: Vec<String>,
    /// What is wrong, and what to write.
    pub message: String,
}

impl Mistake {
    pub(crate) fn new(at: &[&str], message: impl Into<String>) -> Self {
        Self {
            at: at.iter().map(|it| it.to_string()).collect(),
            message: message.into(),
        }
    }
}

/// `base`, with what is `written`. `false` takes an option back. One that has a mistake is left as it was.
pub fn patched<T: Options>(base: &T, written: &Json) -> (T, Vec<Mistake>) {
    let mut patch = Patch::<T> {
        whole: json!(base),
        mistakes: Vec::new(),
        check: |it| T::deserialize(it),
    };
    patch.table(&[], written);
    (
        T::deserialize(&patch.whole).unwrap_or_default(),
        patch.mistakes,
    )
}

/// What must be written for `base` to become `options`.
pub fn written<T: Options>(options: &T, base: &T) -> Map<String, Json> {
    let (mut written, from) = (Map::new(), json!(base));
    for (name, value) in entries(&json!(options)).filter(|(name, it)| from[name] != **it) {
        let started = json!(patched(&T::default(), &json!({name: {}})).0);
        let is_added_to = OPERATIONS.contains(&&**name) && from[name].is_object();
        let start = if is_added_to {
            &from[name]
        } else {
            &started[name]
        };
        add_difference(&mut written, name, value, start);
    }
    written
}

/// The names that a table of these options may have.
pub fn names_of<T: Options>() -> Vec<String> {
    known_in(&json!(T::default()))
}

fn add_difference(written: &mut Map<String, Json>, name: &str, value: &Json, start: &Json) {
    let difference = match value {
        Json::String(choice) if CHOICES.iter().any(|(option, _)| *option == name) => {
            written.insert(choice.clone(), true.into());
            return;
        }
        Json::Null => false.into(),
        Json::Object(_) if start.is_object() => {
            let mut inner = Map::new();
            for (name, value) in entries(value).filter(|(name, it)| start[name] != **it) {
                add_difference(&mut inner, name, value, &start[name]);
            }
            if inner.is_empty() {
                true.into()
            } else {
                inner.into()
            }
        }
        _ => value.clone(),
    };
    written.insert(name.to_owned(), difference);
}

fn entries(table: &Json) -> impl Iterator<Item = (&String, &Json)> {
    table.as_object().into_iter().flatten()
}

fn known_in(table: &Json) -> Vec<String> {
    let spellings = |name: &String| match CHOICES.iter().find(|(option, _)| option == name) {
        Some((_, choices)) => Vec::from_iter(choices.iter().map(|it| it.to_string())),
        None => vec![name.clone()],
    };
    entries(table)
        .flat_map(|(name, _)| spellings(name))
        .collect()
}

fn inside<'a>(whole: &'a Json, at: &[&str]) -> &'a Json {
    at.iter().fold(whole, |it, name| &it[name])
}

struct Patch<T> {
    /// With every option, also those that are not set.
    whole: Json,
    mistakes: Vec<Mistake>,
    check: fn(&Json) -> serde_json::Result<T>,
}

impl<T: Options> Patch<T> {
    fn table(&mut self, outer: &[&str], written: &Json) {
        let mut chosen = None;
        for (name, value) in entries(written) {
            let at = [outer, &[name]].concat();
            match self.option_that_offers(outer, name) {
                Some(option) if *value == true => match chosen.replace(name) {
                    Some(first) => self.refuse(
                        &at,
                        format!("`{first}` and `{name}` contradict each other; keep one"),
                    ),
                    None => self.set(&[outer, &[option]].concat(), &json!(name)),
                },
                Some(option) if *value == false && inside(&self.whole, outer)[option] == **name => {
                    self.set(&[outer, &[option]].concat(), value)
                }
                Some(_) if *value == false => {}
                Some(_) => self.refuse(&at, format!("`{name}` must be `true` or `false`")),
                None if outer.is_empty()
                    && OPERATIONS.contains(&&**name)
                    && self.is_operation(name) =>
                {
                    self.operation(name, value)
                }
                None => self.set(&at, value),
            }
        }
    }

    /// A field's `read` is a place.
    fn is_operation(&self, name: &str) -> bool {
        self.whole[name].is_object() || self.with(&[name], json!({})).is_ok()
    }

    fn operation(&mut self, name: &str, written: &Json) {
        if *written == false || self.whole[name].is_null() {
            self.set(&[name], &(*written != false).into());
        }
        match written {
            Json::Bool(_) => {}
            Json::String(flag) => self.table(&[name], &json!({flag: true})),
            Json::Object(_) => self.table(&[name], written),
            _ => self.refuse(&[name], format!("`{name}` must be a table")),
        }
    }

    fn option_that_offers(&self, outer: &[&str], choice: &str) -> Option<&'static str> {
        let table = inside(&self.whole, outer);
        let offers = |(option, choices): &&(&str, &[&str])| {
            choices.contains(&choice) && table.get(option).is_some()
        };
        CHOICES.iter().find(offers).map(|(option, _)| *option)
    }

    fn set(&mut self, at: &[&str], value: &Json) {
        let changed = self.with(at, value.clone()).or_else(|error| {
            let meant = match value {
                Json::Bool(true) => self.with(at, json!({})),
                Json::Bool(false) => self.without(at),
                _ => return Err(error),
            };
            meant.or(Err(error))
        });
        match changed {
            Ok(whole) if self.has_kept(at, value, &whole) => self.whole = whole,
            Ok(_) => {}
            Err(error) => self.refuse(
                at,
                format!("`{}` must be {}", at[at.len() - 1], expected(&error)),
            ),
        }
    }

    fn with(&self, at: &[&str], value: Json) -> serde_json::Result<Json> {
        let mut whole = self.whole.clone();
        *at.iter().fold(&mut whole, |it, name| &mut it[name]) = value;
        (self.check)(&whole).map(|it| json!(it))
    }

    fn without(&self, at: &[&str]) -> serde_json::Result<Json> {
        let (mut whole, (name, outer)) = (
            self.whole.clone(),
            at.split_last().expect("an option has a name"),
        );
        if let Json::Object(table) = outer.iter().fold(&mut whole, |it, name| &mut it[name]) {
            table.remove(*name);
        }
        (self.check)(&whole).map(|it| json!(it))
    }

    /// serde drops an option that it does not know.
    fn has_kept(&mut self, at: &[&str], value: &Json, whole: &Json) -> bool {
        let (name, outer) = at.split_last().expect("an option has a name");
        let table = inside(whole, outer);
        if table.get(name).is_none() {
            let hint = names::suggestion(name, known_in(table));
            self.refuse(at, format!("there is no option `{name}`; {hint}"));
            return false;
        }
        entries(value).all(|(inner, value)| self.has_kept(&[at, &[inner]].concat(), value, whole))
    }

    fn refuse(&mut self, at: &[&str], message: String) {
        self.mistakes.push(Mistake::new(at, message));
    }
}

/// What serde expected, in an author's words.
fn expected(error: &serde_json::Error) -> String {
    let said = error.to_string();
    match said
        .rsplit_once("expected ")
        .map_or(&*said, |(_, wanted)| wanted)
    {
        "a boolean" => "`true` or `false`".into(),
        "a string" => "text in quotes".into(),
        "a sequence" => "a list".into(),
        wanted if wanted.starts_with("struct ") || wanted == "a map" => "a table of options".into(),
        wanted if said.starts_with("unknown variant") => wanted.replace('`', "\""),
        wanted => wanted.into(),
    }
}

/// A function or a type of the author's, such as `crate::custom::check`. It stands in the model by its
/// name, and compiled code has the thing itself beside that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RustPath(String);

impl TryFrom<String> for RustPath {
    type Error = &'static str;

    fn try_from(path: String) -> Result<Self, Self::Error> {
        let is_path = path
            .split("::")
            .all(|it| names::is_valid(&it.to_lowercase()));
        is_path
            .then_some(Self(path))
            .ok_or("a path in Rust, such as \"crate::custom::name\"")
    }
}

impl fmt::Display for RustPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Names, of which one alone needs no list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "OneOrMore", into = "OneOrMore")]
pub struct Several(pub Vec<String>);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "text in quotes, or a list of texts")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl From<OneOrMore> for Several {
    fn from(given: OneOrMore) -> Self {
        match given {
            OneOrMore::One(name) => Self(vec![name]),
            OneOrMore::More(names) => Self(names),
        }
    }
}

impl From<Several> for OneOrMore {
    fn from(Several(names): Several) -> Self {
        match &names[..] {
            [only] => Self::One(only.clone()),
            _ => Self::More(names),
        }
    }
}

impl std::ops::Deref for Several {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rest::{FieldOptions, Rest};

    fn rest(written: Json) -> Rest {
        let (rest, mistakes) = patched(&Rest::default(), &written);
        assert_eq!(mistakes, []);
        rest
    }

    #[test]
    fn what_is_written_is_what_was_read() {
        for given in [
            json!({"path": "/a/{id}", "clear": "zero", "list": true, "batch": true}),
            json!({"update": {"merge": true, "method": "POST"}, "delete": {"forget": true}}),
            json!({"create": {"body": {"private": false, "login": {"field": "name"}}}}),
            json!({"list": {"paging": {"page": "p", "size": ["limit", 50]}, "hidden": true}}),
            json!({"list": {"paging": "none"}, "wait": {"status": "state", "ready": [true]}}),
        ] {
            assert_eq!(
                Json::from(written(&rest(given.clone()), &Rest::default())),
                given
            );
        }
    }

    #[test]
    fn a_default_of_the_api_can_be_taken_back() {
        let api = rest(
            json!({"clear": "zero", "batch": true, "update": {"merge": true, "method": "POST"}}),
        );
        let own = rest(json!({"update": "overlay"}));
        let said = Json::from(written(&own, &api));
        assert_eq!(
            said,
            json!({"clear": "null", "batch": false, "update": {"overlay": true, "method": false}})
        );
        assert_eq!(patched(&api, &said), (own, Vec::new()));
    }

    #[test]
    fn each_mistake_is_at_its_option() {
        let given = json!({"bach": true, "read": {"forget": true}, "wait": {"statu": "s"}, "form": "yes", "update": {"merge": true, "replace": true}});
        let at = Vec::from_iter(
            patched(&Rest::default(), &given)
                .1
                .into_iter()
                .map(|it| it.at.join(".")),
        );
        assert_eq!(
            at,
            [
                "bach",
                "form",
                "read.forget",
                "update.replace",
                "wait.statu"
            ]
        );
        assert_eq!(
            patched(&FieldOptions::default(), &json!({"read": "owner.id"}))
                .0
                .read
                .as_deref(),
            Some("owner.id")
        );
    }
}
