//! Which providers a workspace runs, and which builds of them.

use super::runner::Runner;
use super::schemas::{self, SchemaDifference};
use super::{Outcome, Workspace};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use tfsdk_model::{breaking, terraform};
use tfsdk_tools::host;

impl Workspace {
    /// Runs later steps with another build, such as an earlier release.
    #[track_caller]
    pub fn use_binary(&mut self, binary: impl AsRef<Path>) -> &mut Self {
        let source = self.source.clone();
        self.provider(&source, binary)
    }

    /// Adds another provider, such as `hashicorp/random`, from its binary.
    #[track_caller]
    pub fn provider(&mut self, source: &str, binary: impl AsRef<Path>) -> &mut Self {
        let name = host::provider_name(source);
        if let Some(other) = self
            .providers
            .keys()
            .find(|it| *it != source && host::provider_name(it) == name)
        {
            panic!("{source} and {other} have the same name, so a configuration cannot use both");
        }
        let binary = binary.as_ref();
        let staged = binary.canonicalize().and_then(|binary| {
            host::stage(&binary, source, &self.plugin_folder(source))?;
            Ok(binary)
        });
        match staged {
            Ok(binary) => self.providers.insert(source.to_owned(), binary),
            Err(error) => panic!("cannot use the provider at {}: {error}", binary.display()),
        };
        let overrides = self
            .providers
            .keys()
            .map(|source| (&**source, self.plugin_folder(source)));
        let settings = format!(
            "provider_installation {{\n{}}}\n",
            host::dev_overrides(overrides)
        );
        fs::write(self.runner.settings_file(), settings).expect("cannot write the CLI's settings");
        self
    }

    /// Adds another provider from a folder that `terraform providers mirror` or the `install` command
    /// has written. `version` is a constraint, such as `"~> 3.7"`.
    #[track_caller]
    pub fn provider_from_mirror(
        &mut self,
        source: &str,
        version: &str,
        mirror: impl AsRef<Path>,
    ) -> &mut Self {
        let name = host::provider_name(source);
        // The CLI itself picks the version and unpacks it, in a folder of its own.
        let folder = self.next_file("install");
        let installer = Runner {
            directory: self.path(&folder),
            ..self.runner.clone()
        };
        let requirement = format!(
            "{name} = {{ source = {}, version = {} }}",
            Value::from(source),
            Value::from(version)
        );
        self.write(
            format!("{folder}/main.tf"),
            required_providers(&[requirement]),
        );
        let mirror = std::path::absolute(mirror).expect("the mirror's path is empty");
        let plugins = format!("-plugin-dir={}", mirror.display());
        Outcome::of(&installer, &["init", "-no-color", &plugins]).assert_success();
        let Some(binary) = find_program(
            &installer.directory.join(".terraform"),
            &format!("terraform-provider-{name}"),
        ) else {
            panic!(
                "the package of {source} in {} has no provider in it",
                mirror.display()
            )
        };
        self.provider(source, binary)
    }

    /// Applies `hcl` with an `earlier` build, which may be a Go provider. Then asserts that with this
    /// one the plan is empty, and the schema breaks no configuration. Later steps use this one.
    #[track_caller]
    pub fn assert_takes_over(&mut self, earlier: impl AsRef<Path>, hcl: &str) {
        let current = self.binary();
        self.use_binary(earlier).try_apply(hcl).assert_success();
        let old_schema = self.own_schema();
        self.use_binary(current);
        let mut new_schema = self.own_schema();
        schemas::restore_blocks(&old_schema, &mut new_schema);
        for name in self.accepted.keys() {
            schemas::restore(name, &old_schema, &mut new_schema);
        }
        let [old, new] =
            [old_schema, new_schema].map(|it| terraform::provider(&it).expect("the CLI wrote it"));
        let changes = breaking::changes(&old, &new);
        assert!(
            changes.is_empty(),
            "these changes would break users:\n  {}",
            changes.join("\n  ")
        );
        self.try_plan(hcl).assert_no_changes();
    }

    /// Asserts that the schema is that of the `original` which this provider is ported from, apart from
    /// descriptions, [harmless](SchemaDifference::is_harmless) differences and [accepted](Self::accept_difference) ones.
    #[track_caller]
    pub fn assert_same_schema(&mut self, original: impl AsRef<Path>) {
        let mut differences = self.schema_differences(original);
        differences.retain(|it| !it.is_harmless() && self.reason_to_accept(&it.name()).is_none());
        let lines = Vec::from_iter(differences.iter().map(ToString::to_string));
        assert!(
            lines.is_empty(),
            "the schemas differ; mend each, or accept it by its name:\n  {}",
            lines.join("\n  ")
        );
    }

    /// Lets a difference from the original pass, in its schema or its writes. `name` is as the failure gives
    /// it, such as `resource_schemas.acme_record.block.attributes.ttl.sensitive`, or is the start of that.
    #[track_caller]
    pub fn accept_difference(&mut self, name: &str, reason: &str) -> &mut Self {
        assert!(
            !name.is_empty() && !reason.trim().is_empty(),
            "give the difference's name, and your reason to accept it"
        );
        self.accepted.insert(name.to_owned(), reason.to_owned());
        self
    }

    pub(super) fn reason_to_accept(&self, name: &str) -> Option<String> {
        let found = self
            .accepted
            .iter()
            .find(|it| tfsdk_model::names::is_within(name, it.0));
        found.map(|it| it.1.clone())
    }

    /// Every place where the schema is not that of the `original`, apart from descriptions.
    #[track_caller]
    pub fn schema_differences(&mut self, original: impl AsRef<Path>) -> Vec<SchemaDifference> {
        let ported = self.binary();
        let original = self.configure("").use_binary(original).own_schema();
        SchemaDifference::all(&original, &self.use_binary(ported).own_schema())
    }

    pub(super) fn binary(&self) -> PathBuf {
        self.providers[&self.source].clone()
    }

    #[track_caller]
    fn own_schema(&self) -> Value {
        self.own_address_and_schema().1
    }

    /// The address has the host that this CLI assumes.
    #[track_caller]
    pub(super) fn own_address_and_schema(&self) -> (String, Value) {
        let schemas = self.runner.schemas();
        let suffix = format!("/{}", self.source.to_lowercase());
        let mut all = schemas["provider_schemas"]
            .as_object()
            .into_iter()
            .flatten();
        let Some((address, schema)) =
            all.find(|(address, _)| format!("/{address}").ends_with(&suffix))
        else {
            panic!("the configuration does not use {}", self.source)
        };
        (address.clone(), schema.clone())
    }

    /// A `terraform` block that names every provider of the workspace.
    pub(super) fn requirements(&self) -> String {
        let requirement = |source: &String| {
            format!(
                "{} = {{ source = {} }}",
                host::provider_name(source),
                Value::from(&**source)
            )
        };
        required_providers(&Vec::from_iter(self.providers.keys().map(requirement)))
    }

    /// The provider's binary, as the CLI finds it.
    pub(super) fn staged(&self) -> PathBuf {
        host::staged(&self.source, &self.plugin_folder(&self.source))
    }

    fn plugin_folder(&self, source: &str) -> PathBuf {
        let own = self.runner.root.path().join("plugin");
        if source == self.source {
            own
        } else {
            own.with_extension(host::provider_name(source))
        }
    }
}

fn required_providers(requirements: &[String]) -> String {
    format!(
        "terraform {{\n  required_providers {{\n    {}\n  }}\n}}\n",
        requirements.join("\n    ")
    )
}

fn find_program(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut paths = fs::read_dir(folder)
        .ok()?
        .flatten()
        .map(|entry| entry.path());
    paths.find_map(|path| {
        let is_named = path.file_name()?.to_string_lossy().starts_with(name);
        if is_named && path.is_file() {
            Some(path)
        } else {
            find_program(&path, name)
        }
    })
}
