//! Imports the object into a copy of the state, and only ever plans there.

use super::advice::{self, Advice};
use super::example::Example;
use super::session::{Session, Step, errors, planned_change};
use super::subject::{Attribute, Comparison};
use crate::state::STATE;
use crate::values::text;
use crate::{Change, Outcome};
use serde_json::Value;
use std::fs;
use tfsdk_model::names::is_within;

/// The first Terraform that asks the provider for generated configuration.
const ASKS_FOR_CONFIG: [u32; 2] = [1, 14];
const STORED: &str = "../stored.json";

/// How an `import` block names the object.
#[derive(Clone, Copy)]
pub(super) enum Importer {
    Id,
    Identity,
}

impl Session<'_> {
    /// With every optional argument set that can be.
    pub(super) fn check_imports_of_all(&mut self) {
        let Some(misimported) = self.check_import(Importer::Id, "import by ID", &[]) else {
            self.check_import(Importer::Identity, "import by identity", &[]);
            return self.skip(
                "refresh of outdated state, and generated configuration",
                "they need an import by ID",
            );
        };
        self.check_import(Importer::Identity, "import by identity", &misimported);
        self.check_outdated_state(&misimported);
        self.check_generated_config(&misimported);
    }

    /// With as few as can be. A `read` that only repeats the state hides a value that was not cleared.
    pub(super) fn check_imports_of_none(&mut self) {
        if self.is_edited && self.subject.imports_by_id {
            self.check_import(
                Importer::Id,
                "import by ID, without the optional arguments",
                &[],
            );
        }
    }

    pub(super) fn check_import_with(&mut self, arguments: &[String]) {
        if self.subject.imports_by_id {
            self.check_import(
                Importer::Id,
                &format!("import by ID, with `{}`", arguments.join("`, `")),
                &[],
            );
        }
    }

    /// Returns the attributes that came out wrong, or `None` if nothing was imported.
    fn check_import(
        &mut self,
        importer: Importer,
        name: &str,
        excused: &[String],
    ) -> Option<Vec<String>> {
        let block = match self.import_block(importer) {
            Ok(block) => block,
            Err(reason) => {
                self.skip(name, reason);
                return None;
            }
        };
        self.is_edited = false;
        let hcl = self.config.example.hcl();
        let step = self.begin_import(name, &block, "");
        let plan = self.plan_import(&format!("{hcl}\n{block}"), &[]);
        let (fails, differs) = match importer {
            Importer::Id => (advice::IMPORT_FAILS, advice::NOT_IMPORTED),
            Importer::Identity => (advice::IDENTITY_IMPORT_FAILS, advice::IDENTITY_IMPORT_FAILS),
        };
        if !plan.succeeded() {
            self.fail(&step, format!("the import fails: {}", errors(&plan)), fails);
            return None;
        }
        let imported = &planned_change(&plan, self.address())["before"];
        let ignored = [&self.ignored(), &self.settings.not_imported, excused].concat();
        let differences = self.subject.differences(
            Comparison::ImportedToStored,
            imported,
            &self.state(),
            &ignored,
        );
        let is_updated = plan.change(self.address()) == Change::Update;
        for difference in &differences {
            let may_be_adopted =
                difference.is_replace || (difference.is_read_only && self.sets_write_only());
            if may_be_adopted && is_updated {
                self.skip(
                    &format!("import `{}`", difference.argument),
                    "it differs, and the plan after the import adopts it",
                );
            } else {
                self.fail_at(&step, difference, "in the import", differs);
            }
        }
        for attribute in self.subject.attributes.clone() {
            let step = format!("import `{}`", attribute.name);
            if attribute.is_unreadable {
                self.skip(&step, "it is unreadable");
            } else if self.settings.not_imported.contains(&attribute.name) {
                self.skip(&step, "you skip it");
            }
        }
        Some(differences.into_iter().map(|it| it.argument).collect())
    }

    /// Computed values may then depend on something that no import can know.
    fn sets_write_only(&self) -> bool {
        let mut attributes = self.subject.attributes.iter();
        attributes.any(|it| it.is_write_only && !self.config.arguments[&it.name].is_null())
    }

    /// Fails with the reason why it cannot be tried. The block reads the stored object from a file.
    pub(super) fn import_block(&self, importer: Importer) -> Result<String, &'static str> {
        let stored = self
            .stored()
            .filter(|_| !self.is_stuck)
            .ok_or("an earlier failure could not be undone")?;
        let source = match importer {
            Importer::Id if !self.subject.imports_by_id => {
                return Err("the resource has no `Import`");
            }
            Importer::Identity if !self.subject.imports_by_identity => {
                return Err("the resource has no `ImportByIdentity`");
            }
            Importer::Identity if stored.identity.is_null() => {
                return Err("this CLI has no resource identity");
            }
            Importer::Id => format!(
                "id = \"{}\"",
                self.settings
                    .import_id
                    .as_ref()
                    .unwrap_or(&self.subject.import_id)
            ),
            Importer::Identity => "identity = self".to_owned(),
        };
        let this = match importer {
            Importer::Id => stored.attributes,
            Importer::Identity => stored.identity,
        };
        self.tf.write(STORED, this.to_string());
        let source = regex_lite::Regex::new(r"\bself(\.|$)")
            .expect("it is valid")
            .replace_all(&source, "local.stored$1");
        let locals = format!("locals {{\n  stored = jsondecode(file(\"{STORED}\"))\n}}\n");
        Ok(format!(
            "{locals}import {{\n  to = {}\n  {source}\n}}\n",
            self.address()
        ))
    }

    fn begin_import(&mut self, name: &str, block: &str, options: &str) -> Step {
        let hcl = format!(
            "# Apply this:\n{}\n# Then save the object as JSON, remove it from the state, and plan{options} with:\n{block}",
            self.config.example.hcl()
        );
        self.begin(name, hcl)
    }

    /// Plans in a copy of the state that lacks the resource.
    pub(super) fn plan_import(&mut self, hcl: &str, options: &[&str]) -> Outcome {
        let state = self.edited_state(|resources, index| drop(resources.remove(index)));
        self.tf.try_plan_with(hcl, &[&[&*state], options].concat())
    }

    /// Returns the option that makes the CLI use the copy. `edit` gets the resource's index.
    fn edited_state(&mut self, edit: impl FnOnce(&mut Vec<Value>, usize)) -> String {
        let stored = fs::read(self.tf.path(STATE)).expect("there is a state");
        let mut state: Value = serde_json::from_slice(&stored).expect("the state is JSON");
        let is_it = |it: &Value| {
            let address = format!("{}.{}", text(&it["type"]), text(&it["name"]));
            it["mode"] == "managed" && it["module"].is_null() && address == self.address()
        };
        let resources = state["resources"]
            .as_array_mut()
            .expect("the state has resources");
        let index = resources
            .iter()
            .position(is_it)
            .expect("the state has this one");
        edit(resources, index);
        let file = self.tf.next_file("tfstate");
        self.tf.write(&file, state.to_string());
        format!("-state={file}")
    }

    /// Puts earlier values back into a copy of the state, as if the object had been edited elsewhere.
    /// Imports have shown that the API returns them, so a refresh must too.
    fn check_outdated_state(&mut self, misimported: &[String]) {
        const NAME: &str = "refresh of outdated state";
        let mut outdated = std::mem::take(&mut self.outdated);
        let state = self.state();
        let id = self.settings.import_id.as_deref().unwrap_or_default();
        let finds_object = |name: &str| {
            id.contains(&format!("self.{name}"))
                || self
                    .subject
                    .attribute(name)
                    .is_some_and(|it| it.is_identity)
        };
        outdated.retain(|name, _| !finds_object(name) && !state[name].is_null());
        if outdated.is_empty() {
            return;
        }
        let names = Vec::from_iter(outdated.keys().cloned()).join("`, `");
        let copy = self.edited_state(|resources, index| {
            for (name, value) in outdated {
                resources[index]["instances"][0]["attributes"][name] = value;
            }
        });
        let hcl = self.config.example.hcl();
        let plan = self.tf.try_plan_with(&hcl, &[&copy]);
        let change = plan
            .succeeded()
            .then(|| planned_change(&plan, self.address()));
        let Some(refreshed) = change
            .map(|it| it["before"].clone())
            .filter(|it| !it.is_null())
        else {
            return self.skip(
                NAME,
                "`read` needs one of the changed arguments to find the object",
            );
        };
        let step = self.begin(
            NAME,
            format!("# Apply this, change `{names}` through the API, and plan:\n{hcl}"),
        );
        let ignored = [&self.ignored(), &self.settings.not_imported, misimported].concat();
        // Some resources track an argument only while it is set.
        let differences =
            self.subject
                .differences(Comparison::ImportedToStored, &refreshed, &state, &ignored);
        for difference in differences
            .iter()
            .filter(|it| !it.is_missing && !it.is_read_only)
        {
            self.fail_at(&step, difference, "after a refresh", advice::NOT_REFRESHED);
        }
    }

    fn check_generated_config(&mut self, misimported: &[String]) {
        const NAME: &str = "generated configuration";
        const ADVICE: Advice = advice::BAD_GENERATED_CONFIG;
        let Ok(block) = self.import_block(Importer::Id) else {
            return;
        };
        let example = self.config.example.clone();
        let provider = example.source_of(&["provider".into()]);
        let block = block.replacen("import {\n", &format!("import {{\n{provider}"), 1);
        let file = self.tf.next_file("tf");
        let generate = format!("-generate-config-out={file}");
        let mut plan =
            self.plan_import(&format!("{}\n{block}", example.surroundings), &[&generate]);
        let is_asked = asks_for_config(&plan);
        let generated = fs::read_to_string(self.tf.path(&file)).unwrap_or_default();

        if let Some(completed) = self
            .completed(&generated, misimported)
            .filter(|_| !plan.succeeded())
        {
            plan = self.plan_import(
                &format!("{}\n{completed}\n{block}", example.surroundings),
                &[],
            );
        }
        if !plan.succeeded() && !is_asked {
            let reason = format!(
                "this CLI writes it without the provider, and then refuses it: {}",
                errors(&plan)
            );
            return self.skip(NAME, &reason);
        }
        let step = self.begin_import(
            NAME,
            &block,
            " with -generate-config-out, and without the resource,",
        );
        if !plan.succeeded() {
            return self.fail(&step, format!("it is refused: {}", errors(&plan)), ADVICE);
        }
        if plan.change(self.address()) == Change::None {
            return;
        }
        let change = planned_change(&plan, self.address());
        let ignored = self.left_to_user(misimported).map(|it| it.name.clone());
        let ignored = [Vec::from_iter(ignored), self.ignored()].concat();
        let differences = self.subject.differences(
            Comparison::ImportedToPlanned,
            &change["before"],
            &change["after"],
            &ignored,
        );
        // `complete_config` is there to add what an import lacks.
        for difference in differences.iter().filter(|it| !it.is_missing) {
            self.fail_at(
                &step,
                difference,
                "it plans a change: in the import",
                ADVICE,
            );
        }
    }

    /// The top-level attributes that generated configuration cannot be expected to have right.
    fn left_to_user(&self, misimported: &[String]) -> impl Iterator<Item = &Attribute> {
        let lacking = [&self.ignored(), &self.settings.not_imported, misimported].concat();
        let is_lacking = move |name: &str| lacking.iter().any(|it| is_within(it, name));
        let outermost = self
            .subject
            .attributes
            .iter()
            .filter(|it| !it.name.contains('.'));
        outermost.filter(move |it| it.cannot_be_generated || is_lacking(&it.name))
    }

    /// The generated resource, with what is left to the user written as the example has it.
    fn completed(&self, generated: &str, misimported: &[String]) -> Option<String> {
        let mut generated = Example::parse(generated, self.address()).ok()?;
        for attribute in self.left_to_user(misimported) {
            let names = &attribute.written_names;
            generated.replace(names, &self.config.example.source_of(names));
        }
        Some(generated.resource())
    }
}

fn asks_for_config(outcome: &Outcome) -> bool {
    let version = outcome
        .events("version")
        .next()
        .map(|event| text(&event["terraform"]));
    let numbers = version
        .unwrap_or_default()
        .split('.')
        .filter_map(|number| number.parse::<u32>().ok());
    numbers.ge(ASKS_FOR_CONFIG)
}
