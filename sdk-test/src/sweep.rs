//! Removes what crashed test runs have left behind.

use super::Workspace;
use super::state::STATE;
use super::values::text;
use serde_json::{Value, json};
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use tfsdk_model::samples::unused_names;
use tfsdk_tools::host;

const PREFIX: &str = "tf-acc-";
/// The prefix; then, in base 36, the time in seconds, a random part, and a check of both. Go's tests
/// use the same prefix, and the check tells our names from theirs.
const NAME: &str = r"\btf-acc-([0-9a-z]{10})([0-9a-z]{4})";
/// How many values four digits have.
const FOUR_DIGITS: u64 = 36u64.pow(4);
/// The largest prime below that.
const CHECK_MODULUS: u64 = 1_679_609;
/// 2020 began then.
const EPOCH: Duration = Duration::from_secs(1_577_836_800);
/// Terraform's own limit is 100.
const LIST_LIMIT: u32 = 100_000;

/// A name that no other test has, and that a [sweep](Workspace::sweep) knows, such as
/// `tf-acc-3nkq1c7w0xk2pa-web` for the label `web`. With an empty label it has 21 characters.
pub fn unique_name(label: &str) -> String {
    let stamp = now().as_secs() * FOUR_DIGITS + RandomState::new().hash_one(label) % FOUR_DIGITS;
    let name = format!("{PREFIX}{}{}-{label}", digits(stamp, 10), check_of(stamp));
    name.trim_end_matches('-').to_owned()
}

/// A name that no other test has, in the format of `example`, for an API that refuses a [`unique_name`].
/// No sweep knows it.
pub fn unique_name_like(example: &str) -> String {
    unused_names(example, &unique_name("")).swap_remove(0)
}

fn digits(number: u64, count: u32) -> String {
    let digit = |place| char::from_digit((number / 36u64.pow(place) % 36) as u32, 36);
    (0..count).rev().filter_map(digit).collect()
}

fn check_of(stamp: u64) -> String {
    digits(stamp % CHECK_MODULUS, 4)
}

fn now() -> Duration {
    SystemTime::now()
        .duration_since(UNIX_EPOCH + EPOCH)
        .unwrap_or_default()
}

/// How long ago [`unique_name`] made it, if it did.
fn age_of(name: &str) -> Option<Duration> {
    let found = regex_lite::Regex::new(NAME)
        .expect("it is valid")
        .captures(name)?;
    let stamp = u64::from_str_radix(&found[1], 36)
        .ok()
        .filter(|it| check_of(*it) == found[2])?;
    now().checked_sub(Duration::from_secs(stamp / FOUR_DIGITS))
}

/// A search for objects that tests have left. See [`Workspace::sweep`].
#[must_use = "nothing is looked for until `find` is called"]
pub struct Sweep<'a> {
    workspace: &'a mut Workspace,
    type_name: String,
    hcl: String,
    list_config: String,
    older_than: Duration,
}

/// What a [`Sweep`] has found. Nothing has been deleted yet.
pub struct Leftovers<'a> {
    sweep: Sweep<'a>,
    found: Vec<Leftover>,
}

struct Leftover {
    name: String,
    origin: Origin,
}

enum Origin {
    Listed { attributes: Value },
    Named { id: String },
}

impl Workspace {
    /// Looks for objects of one type whose names are from [`unique_name`]. `hcl` has the `provider`
    /// block, if one is needed. The workspace must have nothing in its state.
    ///
    /// ```no_run
    /// # let mut tf = tfsdk_test::Workspace::new("", "acme/acme");
    /// let leftovers = tf.sweep("acme_record", "").list_config(r#"zone = "test""#).find();
    /// if std::env::var_os("SWEEP").is_some() {
    ///     leftovers.delete();
    /// }
    /// ```
    #[track_caller]
    pub fn sweep(&mut self, type_name: &str, hcl: &str) -> Sweep<'_> {
        assert!(
            !self.has_managed_resources(),
            "sweep in a workspace of its own: this one has resources"
        );
        Sweep {
            workspace: self,
            type_name: type_name.to_owned(),
            hcl: hcl.to_owned(),
            list_config: String::new(),
            older_than: Duration::from_secs(60 * 60),
        }
    }
}

impl<'a> Sweep<'a> {
    /// The arguments of the list resource, in HCL.
    pub fn list_config(mut self, arguments: &str) -> Self {
        self.list_config = arguments.to_owned();
        self
    }

    /// Spares younger objects, whose tests may still be running. The default is an hour.
    pub fn older_than(mut self, age: Duration) -> Self {
        self.older_than = age;
        self
    }

    /// Asks the type's list resource, and shows what it would delete. Needs Terraform 1.14.
    #[track_caller]
    pub fn find(self) -> Leftovers<'a> {
        let Self {
            type_name,
            list_config,
            ..
        } = &self;
        let provider = host::provider_name(&self.workspace.source);
        let list = format!(
            "list \"{type_name}\" \"all\" {{\n provider = {provider}\n include_resource = true\n limit = {LIST_LIMIT}\n config {{\n{list_config}\n}}\n}}\n"
        );
        let listing = self.workspace.configure(&self.hcl).query(&list);
        let leftover = |it: &Value| Leftover {
            name: text(&it["display_name"]).to_owned(),
            origin: Origin::Listed {
                attributes: it["resource_object"].clone(),
            },
        };
        self.keep_stale(listing.listed().into_iter().map(leftover).collect())
    }

    /// Like [`find`](Self::find), for a type or CLI with no lists. You give each object's name, and the
    /// ID to import it by.
    pub fn find_among(self, objects: impl IntoIterator<Item = (String, String)>) -> Leftovers<'a> {
        let leftover = |(name, id)| Leftover {
            name,
            origin: Origin::Named { id },
        };
        self.keep_stale(objects.into_iter().map(leftover).collect())
    }

    fn keep_stale(self, mut found: Vec<Leftover>) -> Leftovers<'a> {
        found.retain(|it| age_of(&it.name).is_some_and(|age| age >= self.older_than));
        found.sort_by(|a, b| a.name.cmp(&b.name));
        let lines: String = found
            .iter()
            .map(|it| format!("  {:?}\n", it.name))
            .collect();
        // Not `eprintln!`, which a test that passes would hide.
        let _ = write!(
            std::io::stderr(),
            "a sweep of {} would delete {}:\n{lines}",
            self.type_name,
            found.len()
        );
        Leftovers { sweep: self, found }
    }
}

impl Leftovers<'_> {
    /// Their names, in order.
    pub fn names(&self) -> Vec<&str> {
        self.found.iter().map(|it| &*it.name).collect()
    }

    /// Puts them into the state, and destroys that.
    #[track_caller]
    pub fn delete(self) {
        let Sweep {
            workspace: tf,
            type_name,
            hcl,
            ..
        } = self.sweep;
        let mut listed = Vec::new();
        let mut ids = Vec::new();
        for leftover in self.found {
            match leftover.origin {
                Origin::Listed { attributes } => listed.push(attributes),
                Origin::Named { id } => ids.push(id),
            }
        }
        if !listed.is_empty() {
            store(tf.configure(&hcl), &type_name, listed);
        }
        for (index, id) in ids.iter().enumerate() {
            tf.configure(&format!(
                "{hcl}\nresource \"{type_name}\" \"left_{index}\" {{}}\n"
            ));
            tf.run(&[
                "import",
                "-no-color",
                "--",
                &format!("{type_name}.left_{index}"),
                id,
            ])
            .assert_success();
        }
        tf.configure(&hcl).destroy();
    }
}

/// A list gives whole objects, so they need no import, which the type may not have.
#[track_caller]
fn store(tf: &Workspace, type_name: &str, objects: Vec<Value>) {
    let (address, schema) = tf.own_address_and_schema();
    let version = &schema["resource_schemas"][type_name]["version"];
    let instance = |(index, attributes)| json!({"index_key": index, "schema_version": version, "attributes": attributes});
    let resource = json!({
        "mode": "managed",
        "type": type_name,
        "name": "left",
        "provider": format!("provider[\"{address}\"]"),
        "instances": Vec::from_iter(objects.into_iter().enumerate().map(instance)),
    });
    tf.write(
        STATE,
        json!({"version": 4, "serial": 1, "lineage": "sweep", "resources": [resource]}).to_string(),
    );
}
