//! Finding configurations that the binary takes, by mending what each refusal names.

use super::{Inquiry, outer, values};
use anyhow::{Result, bail};
use regex_lite::Regex;
use serde_json::Value as Json;
use std::collections::HashSet;
use std::sync::LazyLock;
use tfsdk::tooling::Complaint;
use tfsdk_model::names::{is_within, nested};
use tfsdk_model::samples;

const MOST_MENDS: usize = 40;
const VALUES_WANTED: usize = 3;

/// A valid configuration, or what is still wrong.
type Mended = Result<Json, Vec<Complaint>>;

impl Inquiry<'_> {
    /// The least configuration, which is the context of the top-level arguments.
    pub(super) fn find_example(&mut self) -> Result<Json> {
        let example = match self.mend(samples::least(self.schema).into(), "")? {
            Ok(example) => example,
            Err(complaints) => bail!(
                "no configuration was found that it takes: {}",
                complaints[0].text
            ),
        };
        match self.binary.plan(&Json::Null, &example)? {
            Ok(plan) => self.is_of_sdkv2 = plan.is_of_sdkv2,
            Err(complaints) => bail!("it cannot be planned: {}", complaints[0].text),
        }
        self.contexts.insert(String::new(), example.clone());
        Ok(example)
    }

    /// Notes a valid configuration that sets the argument, and the values that it can have there.
    pub(super) fn find_context(&mut self, name: &str) -> Result<()> {
        let (Some(around), field) = (self.contexts.get(outer(name)).cloned(), self.field(name))
        else {
            return Ok(());
        };
        let mut context = self.is_set(&around, name).then(|| around.clone());
        let mut good = Vec::from_iter(context.as_ref().map(|it| self.value_in(it, name).clone()));
        let (mut tried, mut refusals, mut first_refusal) = (Vec::new(), Vec::new(), None);
        while good.len() < VALUES_WANTED && (good.is_empty() || field.ty.nested().is_none()) {
            let Some(scalar) = values::scalars(field, &refusals)
                .into_iter()
                .find(|it| !tried.contains(it))
            else {
                break;
            };
            let value = values::filled(field, &scalar);
            tried.push(scalar);
            let config = self.with(context.as_ref().unwrap_or(&around), name, &value);
            let mended = match context {
                Some(_) => self.judge(config.clone())?,
                None => self.mend(config.clone(), name)?,
            };
            match mended {
                Ok(valid) => {
                    good.extend(
                        Some(self.value_in(&valid, name).clone()).filter(|it| !good.contains(it)),
                    );
                    context.get_or_insert(valid);
                }
                Err(complaints) => {
                    refusals.extend((refusals.len() < 2).then(|| complaints[0].text.clone()));
                    first_refusal.get_or_insert((config, complaints));
                }
            }
        }
        match (context, first_refusal) {
            (Some(context), _) => {
                self.contexts.insert(name.to_owned(), context);
                self.values.insert(name.to_owned(), good);
            }
            (None, Some((config, complaints))) => self.note_refusal(
                format!("set `{name}`, to any value that was tried"),
                config,
                &complaints,
            ),
            (None, None) => {}
        }
        Ok(())
    }

    fn judge(&self, config: Json) -> Result<Mended> {
        let complaints = self.binary.validate(&config)?;
        Ok(if complaints.is_empty() {
            Ok(config)
        } else {
            Err(complaints)
        })
    }

    /// Changes anything but `fixed`.
    fn mend(&self, mut config: Json, fixed: &str) -> Result<Mended> {
        let mut complaints = self.binary.validate(&config)?;
        let mut seen = HashSet::from([config.clone()]);
        'mending: for _ in 0..MOST_MENDS {
            let Some(complaint) = complaints.first() else {
                return Ok(Ok(config));
            };
            for (other, remedy) in self.remedies(&config, complaint, fixed) {
                if !seen.insert(other.clone()) {
                    continue;
                }
                let left = self.binary.validate(&other)?;
                let is_better = match remedy {
                    Remedy::OtherValue => {
                        left.len() < complaints.len() || is_past(complaint, &left)
                    }
                    Remedy::OtherArguments => !left.contains(complaint),
                };
                if is_better {
                    (config, complaints) = (other, left);
                    continue 'mending;
                }
            }
            break;
        }
        Ok(if complaints.is_empty() {
            Ok(config)
        } else {
            Err(complaints)
        })
    }

    fn remedies(&self, config: &Json, complaint: &Complaint, fixed: &str) -> Vec<(Json, Remedy)> {
        let named = Vec::from_iter(
            self.named_by(complaint, fixed)
                .iter()
                .map(|it| self.within_reach(config, it).to_owned()),
        );
        let is_open = |name: &&String| !is_within(fixed, name);
        let (set, mut unset): (Vec<_>, Vec<_>) = named
            .iter()
            .filter(is_open)
            .partition(|it| self.is_set(config, it));
        unset.sort_by_key(|it| self.field(it).tf.deprecated.is_some());
        let add = |config: Json, name: &&String| self.with(&config, name, &self.first_value(name));
        let mut arguments = Vec::from_iter(unset.iter().map(|it| add(config.clone(), it)));
        arguments.push(unset.iter().fold(config.clone(), add));
        let removable = set.iter().filter(|it| {
            !self.field(it).is_required() && named.iter().any(|other| !is_within(it, other))
        });
        arguments.extend(removable.map(|it| self.without(config, it)));

        // SDKv2 blames a set for what is inside it.
        let is_blamed =
            |name: &&&String| complaint.argument.is_empty() || is_within(name, &complaint.argument);
        let other_values = set.iter().filter(is_blamed).flat_map(|name| {
            let field = self.field(name);
            let scalars = values::scalars(field, std::slice::from_ref(&complaint.text));
            Vec::from_iter(
                scalars
                    .iter()
                    .map(|it| self.with(config, name, &values::filled(field, it))),
            )
        });
        let arguments = arguments.into_iter().map(|it| (it, Remedy::OtherArguments));
        arguments
            .chain(other_values.map(|it| (it, Remedy::OtherValue)))
            .collect()
    }

    /// The argument, or else the outermost object around it that is not set.
    fn within_reach<'n>(&self, config: &Json, name: &'n str) -> &'n str {
        match outer(name) {
            holder if holder.is_empty() || self.is_set(config, holder) => name,
            holder => self.within_reach(config, holder),
        }
    }

    pub(super) fn first_value(&self, name: &str) -> Json {
        let field = self.field(name);
        let known = self.values.get(name).map(|it| it[0].clone());
        known.unwrap_or_else(|| values::filled(field, &values::scalars(field, &[])[0]))
    }

    /// The arguments that it is about or mentions. A bare name is looked for beside its own, and beside `near`.
    pub(super) fn named_by(&self, complaint: &Complaint, near: &str) -> Vec<String> {
        static INDEX: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"\[(\d+|\*|"\w*"|Value\(.*?\))\]|\.\d+\b|\w+\.<\."#).expect("it is valid")
        });
        let text = INDEX.replace_all(&complaint.text, "");
        let words = text
            .split(|it: char| !it.is_alphanumeric() && !"_.".contains(it))
            .map(|it| it.trim_matches('.'));
        let is_argument = |name: &String| {
            name != "id" && self.schema.field(name).is_some_and(|it| it.is_argument())
        };
        let resolved = |word: &str| {
            let holders = [
                &*complaint.argument,
                outer(&complaint.argument),
                outer(near),
                near,
                "",
            ];
            let whole = word.contains('.').then(|| word.to_owned());
            whole
                .into_iter()
                .chain(holders.map(|it| nested(it, word)))
                .find(is_argument)
        };
        let mut all = Vec::from_iter(
            [complaint.argument.clone()]
                .into_iter()
                .filter(is_argument)
                .chain(words.filter_map(resolved)),
        );
        let mut seen = HashSet::new();
        all.retain(|it| seen.insert(it.clone()));
        all
    }
}

/// Whether what is said now is of another kind, such as that the new value needs another argument.
fn is_past(complaint: &Complaint, left: &[Complaint]) -> bool {
    let is_alike = |it: &Complaint| {
        it.text
            .split(' ')
            .take(2)
            .eq(complaint.text.split(' ').take(2))
    };
    !left.iter().any(|it| {
        it.argument == complaint.argument && (is_alike(it) || !it.text.contains("equired"))
    })
}

enum Remedy {
    OtherValue,
    OtherArguments,
}
