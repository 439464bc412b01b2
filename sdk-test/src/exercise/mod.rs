//! Tests a resource from one example of it.

mod advice;
mod arguments;
mod deletion;
mod example;
mod haste;
mod imports;
mod plans;
mod report;
mod session;
mod subject;
#[cfg(feature = "proxy")]
mod writes;

pub use report::{Failure, Report};

use super::Workspace;
use plans::Binaries;
use serde_json::Value;
use session::Session;
use std::collections::BTreeMap;
use std::path::Path;
use tfsdk_model::written::expression;

/// A test of one resource that is about to run. See [`Workspace::exercise`].
///
/// An argument is named as in HCL. A nested one is like `rule.port`, with no index or key.
#[must_use = "nothing is tested until `run` is called"]
pub struct Exercise<'a> {
    workspace: &'a mut Workspace,
    settings: Settings,
}

#[derive(Default)]
struct Settings {
    address: String,
    hcl: String,
    import_id: Option<String>,
    given: BTreeMap<String, Vec<Value>>,
    skipped: Vec<String>,
    not_imported: Vec<String>,
    planned_by_hook: Vec<String>,
    outlives_delete: bool,
}

impl Workspace {
    /// Tests the resource at `address` in the configuration `example`. It creates it; sets, changes
    /// and removes each argument; imports it; deletes it behind Terraform's back; and cleans up.
    ///
    /// ```no_run
    /// # let mut tf = tfsdk_test::Workspace::new("", "acme/acme");
    /// tf.exercise("acme_record.www", r#"resource "acme_record" "www" { name = "www" }"#)
    ///     .import_id("${self.name}")
    ///     .values("region", ["north", "south"])
    ///     .run();
    /// ```
    ///
    /// The resource must be in the root module, with no `count` or `for_each`.
    pub fn exercise(&mut self, address: &str, example: &str) -> Exercise<'_> {
        let settings = Settings {
            address: address.to_owned(),
            hcl: example.to_owned(),
            ..Settings::default()
        };
        Exercise {
            workspace: self,
            settings,
        }
    }
}

impl Exercise<'_> {
    /// The ID to import by, as an HCL template over `self`. The default is `"${self.id}"`.
    pub fn import_id(mut self, template: &str) -> Self {
        self.settings.import_id = Some(template.to_owned());
        self
    }

    /// The values to try for an argument whose values only you can know. With two, it is changed too.
    /// A string or a key is an HCL template, so `"${acme_team.other.id}"` refers to an object of the example.
    pub fn values<V: Into<Value>>(
        mut self,
        argument: &str,
        values: impl IntoIterator<Item = V>,
    ) -> Self {
        let values = values.into_iter().map(|value| with_templates(value.into()));
        self.settings
            .given
            .insert(argument.to_owned(), values.collect());
        self
    }

    /// Leaves an argument as the example has it. For a computed value, such as the time when the
    /// object was last seen, this lets it drift.
    pub fn skip(mut self, attribute: &str) -> Self {
        self.settings.skipped.push(attribute.to_owned());
        self
    }

    /// Accepts that an import cannot give this attribute, such as a token that only `create` is told.
    pub fn skip_import(mut self, attribute: &str) -> Self {
        self.settings.not_imported.push(attribute.to_owned());
        self
    }

    /// Accepts any plan for an edit of this argument, because a plan hook decides it.
    pub fn planned_by_hook(mut self, argument: &str) -> Self {
        self.settings.planned_by_hook.push(argument.to_owned());
        self
    }

    /// Accepts that the object still exists after `delete`, as a singleton of settings does.
    pub fn outlives_delete(mut self) -> Self {
        self.settings.outlives_delete = true;
        self
    }

    /// Runs every check and prints the report. It panics, with all the failures, if there are any.
    #[track_caller]
    pub fn run(self) -> Report {
        let report = self.try_run();
        assert!(report.failures.is_empty(), "{report}");
        println!("{report}");
        report
    }

    /// Instead of [`run`](Self::run): plans the example, and each edit of it, with this provider and with
    /// the `original` that it is ported from. It panics with every plan that differs.
    ///
    /// Only the original applies, and nothing is refreshed, so no handler needs to be written yet.
    #[track_caller]
    pub fn assert_plans_like(self, original: impl AsRef<Path>) -> Report {
        let report = self.compare_plans(original);
        assert!(report.failures.is_empty(), "{report}");
        println!("{report}");
        report
    }

    /// Like [`assert_plans_like`](Self::assert_plans_like), but differences are only reported.
    #[track_caller]
    pub fn compare_plans(self, original: impl AsRef<Path>) -> Report {
        let binaries = Binaries::of(self.workspace, original.as_ref());
        let report = Session::new(self.workspace, &self.settings).compare_plans(&binaries);
        self.workspace.use_binary(binaries.ported);
        report
    }

    /// Instead of [`run`](Self::run): applies the example and each edit of it with the `original`, and then
    /// with this provider. It panics with each difference in what they write to the API, unless that is
    /// [accepted](Workspace::accept_difference).
    ///
    /// Both must take the API's address from the environment `variable`, which then names a proxy on loopback.
    #[cfg(feature = "proxy")]
    #[track_caller]
    pub fn assert_writes_like(self, original: impl AsRef<Path>, variable: &str) -> Report {
        let report = self.compare_writes(original, variable);
        assert!(report.failures.is_empty(), "{report}");
        println!("{report}");
        report
    }

    /// Like [`assert_writes_like`](Self::assert_writes_like), but differences are only reported.
    #[cfg(feature = "proxy")]
    #[track_caller]
    pub fn compare_writes(self, original: impl AsRef<Path>, variable: &str) -> Report {
        let own = self
            .workspace
            .runner
            .env
            .iter()
            .rfind(|it| it.0 == variable)
            .map(|it| it.1.clone());
        let api = own
            .or_else(|| std::env::var_os(variable))
            .unwrap_or_default();
        let proxy = match crate::proxy::Proxy::start(&api.to_string_lossy()) {
            Ok(proxy) => proxy,
            Err(error) => panic!("cannot start a proxy for the address in {variable}: {error}"),
        };
        let binaries = Binaries::of(self.workspace, original.as_ref());
        let report = Session::new(self.workspace.env(variable, &proxy.address), &self.settings)
            .compare_writes(&binaries, &proxy);
        self.workspace.use_binary(binaries.ported).runner.env.pop();
        report
    }

    /// Runs every check, which may fail.
    #[track_caller]
    pub fn try_run(self) -> Report {
        let mut session = Session::new(self.workspace, &self.settings);
        if session.create() {
            session.set_and_change_each_argument();
            session.check_imports_of_all();
            let fullest = session.config.clone();
            session.remove_each_argument();
            session.check_imports_of_none();
            session.check_deletion(fullest);
        }
        session.clean_up()
    }
}

fn with_templates(value: Value) -> Value {
    match value {
        Value::String(text) if text.contains("${") => expression(&format!("\"{text}\"")),
        Value::Object(ref entries) if entries.keys().any(|it| it.contains("${")) => {
            tfsdk_tools::hcl::with_templates(&value)
        }
        Value::Array(items) => items.into_iter().map(with_templates).collect(),
        Value::Object(entries) => entries
            .into_iter()
            .map(|(key, it)| (key, with_templates(it)))
            .collect(),
        other => other,
    }
}
