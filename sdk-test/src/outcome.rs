use super::paths;
use super::runner::Runner;
use super::state::{STATE, Snapshot};
use super::values::{differences, elements, find_resource, follow, is_inside_unknown, text};
use crate::{Change, Message};
use serde_json::Value;
use std::cell::OnceCell;
use std::fmt;
use std::process::Output;

/// What one run of the CLI did. It displays as the CLI's output.
pub struct Outcome {
    output: Output,
    events: Vec<Value>,
    runner: Runner,
    /// Before the run, and after it.
    states: [Snapshot; 2],
    /// The saved plan or state, which is shown only if a test asks for a value.
    pub(super) file: Option<String>,
    shown: OnceCell<Value>,
}

fn message(diagnostic: &Value) -> Message {
    let code = text(&diagnostic["snippet"]["code"]);
    let before = code.get(
        ..diagnostic["snippet"]["highlight_start_offset"]
            .as_u64()
            .unwrap_or(0) as usize,
    );
    let source = code
        .lines()
        .nth(before.unwrap_or_default().matches('\n').count())
        .unwrap_or_default()
        .trim()
        .to_owned();
    Message {
        text: format!(
            "{}: {}",
            text(&diagnostic["summary"]),
            text(&diagnostic["detail"])
        )
        .trim_end_matches(": ")
        .into(),
        source,
    }
}

impl Outcome {
    #[track_caller]
    pub(super) fn of(runner: &Runner, arguments: &[&str]) -> Self {
        let state = runner.directory.join(STATE);
        let before = Snapshot::of(&state);
        let output = runner.output(arguments);
        let after = Snapshot::of(&state);
        let stdout = String::from_utf8_lossy(&output.stdout);
        let lines = || {
            stdout
                .lines()
                .filter_map(|line| serde_json::from_str(line).ok())
                .collect()
        };
        let mut events: Vec<Value> =
            serde_json::from_str(&stdout).map_or_else(|_| lines(), |whole| vec![whole]);
        // `validate` prints one document instead of a stream.
        let listed = events
            .iter()
            .flat_map(|event| elements(&event["diagnostics"]));
        events.extend(
            listed
                .map(|diagnostic| serde_json::json!({"diagnostic": diagnostic}))
                .collect::<Vec<_>>(),
        );
        events.retain(|event| event["@message"].is_string() || event["diagnostic"].is_object());
        Self {
            output,
            events,
            runner: runner.clone(),
            states: [before, after],
            file: None,
            shown: OnceCell::new(),
        }
    }

    /// Whether the CLI exited with 0.
    pub fn succeeded(&self) -> bool {
        self.output.status.success()
    }

    /// Everything that the CLI wrote to its standard output.
    pub fn stdout(&self) -> String {
        String::from_utf8_lossy(&self.output.stdout).into_owned()
    }

    /// The events of the CLI's machine-readable output that have this `type`.
    pub fn events(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.events
            .iter()
            .filter(move |event| event["type"] == kind)
    }

    /// What a query found: objects with `display_name`, `identity` and perhaps `resource_object`.
    pub fn listed(&self) -> Vec<&Value> {
        self.events("list_resource_found")
            .map(|event| &event["list_resource_found"])
            .collect()
    }

    fn messages(&self, severity: &str) -> Vec<Message> {
        let all = self
            .events
            .iter()
            .map(|event| &event["diagnostic"])
            .filter(|it| it["severity"] == severity);
        all.map(message)
            .filter(|it| !it.text.starts_with("Provider development overrides"))
            .collect()
    }

    /// The errors shown.
    pub fn errors(&self) -> Vec<Message> {
        self.messages("error")
    }

    /// The warnings shown, apart from the one about development overrides.
    pub fn warnings(&self) -> Vec<Message> {
        self.messages("warning")
    }

    /// What was planned for the resource at this address: `None` also if there is no such resource.
    pub fn change(&self, address: &str) -> Change {
        self.changes()
            .find(|(changed, _)| *changed == address)
            .map_or(Change::None, |(_, change)| change)
    }

    /// Whether the run met a resource or data source at this address.
    fn knows(&self, address: &str) -> bool {
        let is_about_it = |event: &Value| {
            event["hook"]["resource"]["addr"] == address
                || event["change"]["resource"]["addr"] == address
        };
        let has_it = |state: &Snapshot| state.find(address).is_some();
        self.events.iter().any(is_about_it) || self.states.iter().any(has_it)
    }

    fn changes(&self) -> impl Iterator<Item = (&str, Change)> {
        self.events("planned_change")
            .map(|event| &event["change"])
            .filter_map(|planned| {
                let change = match text(&planned["action"]) {
                    "create" => Change::Create,
                    "update" => Change::Update,
                    "replace" => Change::Replace,
                    "delete" => Change::Delete,
                    "read" => Change::Read,
                    _ => return None,
                };
                Some((text(&planned["resource"]["addr"]), change))
            })
    }

    #[track_caller]
    pub(super) fn shown(&self) -> &Value {
        let Some(file) = &self.file else {
            panic!("this step left no plan or state:\n{self}")
        };
        self.shown.get_or_init(|| self.runner.show(file))
    }

    /// An attribute, as planned or as stored. `path` is like `rule.0.port`; `""` is the whole resource.
    #[track_caller]
    pub fn value(&self, address: &str, path: &str) -> Value {
        let shown = self.shown();
        let root = &shown.get("planned_values").unwrap_or(&shown["values"])["root_module"];
        let found = find_resource(root, address).or(find_resource(
            &shown["prior_state"]["values"]["root_module"],
            address,
        ));
        let Some(resource) = found else {
            panic!("there is no {address}:\n{self}")
        };
        match follow(&resource["values"], path) {
            Some(value) => value.clone(),
            None => panic!(
                "`{path}` of {address} is missing or not yet known; there is {:#}",
                resource["values"]
            ),
        }
    }

    /// A root output after an apply, unless it is sensitive.
    #[track_caller]
    pub fn output(&self, name: &str) -> Value {
        let found = self
            .events("outputs")
            .filter_map(|event| event["outputs"][name].get("value"))
            .last();
        let Some(value) = found else {
            panic!("there is no value for the output `{name}`:\n{self}")
        };
        value.clone()
    }

    #[track_caller]
    fn check(&self, holds: bool, expected: impl FnOnce() -> String) -> &Self {
        assert!(holds, "expected {}\n\nThe CLI said:\n{self}", expected());
        self
    }

    /// Asserts that the CLI exited with 0.
    #[track_caller]
    pub fn assert_success(&self) -> &Self {
        self.check(self.succeeded(), || "success".into())
    }

    #[track_caller]
    pub(super) fn successful(self) -> Self {
        self.assert_success();
        self
    }

    /// Asserts what was planned for a resource, which must exist or be planned.
    #[track_caller]
    pub fn assert_change(&self, address: &str, expected: Change) -> &Self {
        assert!(self.knows(address), "there is no {address}:\n{self}");
        let planned = self.change(address);
        self.check(planned == expected, || {
            format!(
                "{expected:?} for {address}, not {planned:?}{}",
                self.planned_differences()
            )
        })
    }

    /// Asserts that a plan succeeded and changes no resource.
    #[track_caller]
    pub fn assert_no_changes(&self) -> &Self {
        self.assert_success()
            .check(self.changes().next().is_none(), || {
                format!("an empty plan{}", self.planned_differences())
            })
    }

    fn planned_differences(&self) -> String {
        let planned = self
            .file
            .as_ref()
            .map_or(&[][..], |_| elements(&self.shown()["resource_changes"]));
        let lines = planned
            .iter()
            .filter(|it| it["change"]["actions"][0] != "no-op")
            .flat_map(|resource| {
                let change = &resource["change"];
                differences(
                    &change["before"],
                    &change["after"],
                    &change["after_unknown"],
                    text(&resource["address"]),
                )
            });
        lines.map(|line| format!("\n  {line}")).collect()
    }

    /// Asserts that a plan's refresh found the resource changed or gone.
    #[track_caller]
    pub fn assert_drift(&self, address: &str) -> &Self {
        let drifted = elements(&self.shown()["resource_drift"])
            .iter()
            .any(|drift| drift["address"] == address);
        self.check(drifted, || format!("drift in {address}"))
    }

    /// Asserts an attribute: see [`value`](Self::value).
    #[track_caller]
    pub fn assert_value(&self, address: &str, path: &str, expected: impl Into<Value>) -> &Self {
        let expected = expected.into();
        let actual = self.value(address, path);
        let lines = differences(
            &expected,
            &actual,
            &Value::Null,
            format!("{address}.{path}").trim_end_matches('.'),
        );
        self.check(lines.is_empty(), || {
            format!(
                "other values (expected -> actual):\n  {}",
                lines.join("\n  ")
            )
        })
    }

    /// Asserts that a plan has an attribute as "known after apply".
    #[track_caller]
    pub fn assert_unknown(&self, address: &str, path: &str) -> &Self {
        let planned = elements(&self.shown()["resource_changes"])
            .iter()
            .find(|it| it["address"] == address);
        let planned = planned.unwrap_or(&Value::Null);
        let marks = &planned["change"]["after_unknown"];
        if is_inside_unknown(marks, path) {
            let exists = paths::exists(&self.runner.schemas(), planned, path);
            assert!(exists, "{} has no `{path}`", text(&planned["type"]));
            return self;
        }
        self.check(follow(marks, path) == Some(&Value::Bool(true)), || {
            format!("`{path}` of {address} to be unknown")
        })
    }

    /// Asserts a root output after an apply.
    #[track_caller]
    pub fn assert_output(&self, name: &str, expected: impl Into<Value>) -> &Self {
        let expected = expected.into();
        let actual = self.output(name);
        self.check(expected == actual, || {
            format!("the output `{name}` to be {expected}, not {actual}")
        })
    }

    #[track_caller]
    fn assert_message(&self, severity: &str, part: &str, argument: Option<&str>) -> &Self {
        let underlines = |message: &Message, argument: &str| {
            message
                .source
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|word| word == argument)
        };
        let found = self
            .messages(severity)
            .iter()
            .any(|it| it.text.contains(part) && argument.is_none_or(|a| underlines(it, a)));
        let place = argument
            .map(|argument| format!(" on the line of `{argument}`"))
            .unwrap_or_default();
        self.check(found, || {
            format!("a message of severity {severity} with {part:?}{place}")
        })
    }

    /// Asserts an error whose summary or detail contains `part`.
    #[track_caller]
    pub fn assert_error(&self, part: &str) -> &Self {
        self.assert_message("error", part, None)
    }

    /// Asserts such an error, and that its path led Terraform to the line that sets `argument`.
    #[track_caller]
    pub fn assert_error_at(&self, part: &str, argument: &str) -> &Self {
        self.assert_message("error", part, Some(argument))
    }

    /// Asserts a warning whose summary or detail contains `part`.
    #[track_caller]
    pub fn assert_warning(&self, part: &str) -> &Self {
        self.assert_message("warning", part, None)
    }

    /// Asserts such a warning, on the line that sets `argument`.
    #[track_caller]
    pub fn assert_warning_at(&self, part: &str, argument: &str) -> &Self {
        self.assert_message("warning", part, Some(argument))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.events.is_empty() {
            f.write_str(&self.stdout())?;
        }
        for event in &self.events {
            match &event["diagnostic"] {
                Value::Null => writeln!(f, "{}", text(&event["@message"]))?,
                found => {
                    let Message {
                        text: words,
                        source,
                    } = message(found);
                    writeln!(f, "{}: {words}\n    {source}", text(&found["severity"]))?;
                }
            }
        }
        f.write_str(&String::from_utf8_lossy(&self.output.stderr))
    }
}
