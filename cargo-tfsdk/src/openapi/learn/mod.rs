//! `cargo tfsdk learn`: experiments on a test server, which correct what the description says.
//!
//! `making` finds how to make one object of each type, `arguments` tries each argument alone, and
//! `rehearsal` all of them together. `reading` explains what does not come back as it was sent. A fact
//! is kept only if the experiment that failed without it passes with it.

mod arguments;
mod backlinks;
mod by_products;
mod cleanup;
mod command;
mod deleting;
mod facts;
mod harmless;
mod hints;
mod journal;
mod json;
mod least;
mod lore;
mod lost;
mod making;
mod neighbours;
mod order;
mod pages;
mod pairs;
mod polymorphic;
mod progress;
mod reading;
mod referents;
mod refusal;
mod rehearsal;
mod relations;
mod repeats;
mod report;
mod sandbox;
mod scene;
mod second_tries;
mod singletons;
mod spellings;
mod study;
mod subject;
mod updates;
mod values;
mod waiting;

pub(crate) use command::{Lesson, Purpose, run};
pub(super) use facts::{FILE, VERSION};
pub(super) use scene::Ordinal;
pub(super) use values::is_marker;

use super::mapping::Entry;
use super::path;
use super::resource::Resource;
use anyhow::Result;
use facts::Facts;
use journal::Journal;
use repeats::Trust;
use sandbox::Sandbox;
use scene::Recipe;
use serde_json::Value as Json;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use study::{Finding, Study};
use tfsdk_model::rest::{Paging, Rest};

/// What all experiments share.
struct Lab<'a> {
    url: &'a str,
    sandbox: Sandbox,
    journal: Journal,
    mapping: &'a Entry,
    /// The resource of this name, as the generator makes it with these facts.
    model: &'a dyn Fn(&str, &Facts) -> Result<Resource>,
    type_names: Vec<String>,
    /// By type.
    recipes: RefCell<BTreeMap<String, Rc<Recipe>>>,
    /// Notes what has been found so far, for a run that resumes.
    save: &'a dyn Fn(&Findings) -> Result<()>,
    /// What has helped to make one type may help with another.
    furnishings: RefCell<Vec<neighbours::Furnishing>>,
    lore: lore::Lore,
    referents: referents::Referents,
    /// Whoever is logged in, as the API shows them.
    user: Json,
    tags: Cell<u64>,
    waited_for: RefCell<BTreeSet<String>>,
}

type Findings = BTreeMap<String, Finding>;

impl Lab<'_> {
    /// Goes on from `findings`.
    fn learn(&self, resources: &[Resource], findings: &mut Findings) -> Result<()> {
        for (name, finding) in findings.iter() {
            self.note_recipe(name, finding)?;
        }
        self.make_each(resources, findings)?;
        for (index, resource) in resources.iter().enumerate() {
            let Some(finding) = findings
                .get(&resource.name)
                .filter(|it| !it.base.is_null() && !it.is_finished)
            else {
                continue;
            };
            announce(&format!(
                "Trying the arguments of {} ({} of {})",
                resource.type_name,
                index + 1,
                resources.len()
            ));
            let finding = self.study(&resource.name, finding.clone(), Study::try_all)?;
            self.keep(
                &resource.name,
                Finding {
                    is_finished: true,
                    ..finding
                },
                findings,
            )?;
        }
        let prefix = resources.first().map_or("", Resource::type_prefix);
        backlinks::leave_backlinks_to_api(prefix, findings);
        Ok(())
    }

    fn keep(&self, name: &str, finding: Finding, findings: &mut Findings) -> Result<()> {
        self.note_recipe(name, &finding)?;
        findings.insert(name.to_owned(), finding);
        (self.save)(findings)
    }

    fn study<'a>(
        &'a self,
        name: &str,
        finding: Finding,
        experiments: fn(&mut Study<'a>) -> Result<()>,
    ) -> Result<Finding> {
        let mut study = Study::new(self, name, finding)?;
        let original = study.note_original()?;
        let outcome = experiments(&mut study);
        let finding = study.end(original)?;
        outcome.map(|()| finding)
    }

    fn note_recipe(&self, name: &str, finding: &Finding) -> Result<()> {
        if finding.base.is_null() {
            return Ok(());
        }
        let resource = (self.model)(name, &finding.facts)?;
        if singletons::is_ours_alone(&resource.rest) {
            let recipe = Recipe {
                served: subject::Served::new(self, resource.model())?,
                config: finding.base.clone(),
            };
            self.recipes
                .borrow_mut()
                .insert(resource.type_name, recipe.into());
        }
        Ok(())
    }

    fn recipe(&self, type_name: &str) -> Option<Rc<Recipe>> {
        self.recipes.borrow().get(type_name).cloned()
    }

    fn recipes(&self) -> Vec<Rc<Recipe>> {
        self.recipes.borrow().values().cloned().collect()
    }

    fn new_tag(&self) -> String {
        format!("{:06x}", self.tags.replace(self.tags.get() + 1))
    }

    /// Only once for each thing, since it takes real time.
    fn may_wait_for(&self, name: &str) -> bool {
        self.waited_for.borrow_mut().insert(name.to_owned())
    }

    /// Whether the mapping says that tests leave the argument alone, or which values they try.
    fn is_left_by_author(&self, resource: &str, field: &str) -> bool {
        let entry = &self.mapping.value["resources"][resource]["fields"][field];
        entry["untested"] == true || entry["values"].is_array()
    }

    /// Of the first page of the list that an object with these attributes is in.
    fn items(&self, rest: &Rest, attributes: &Json) -> Option<Vec<Json>> {
        Some(
            self.pages(rest, attributes, Some(Paging::none()), 1)?
                .concat(),
        )
    }

    /// With no `paging`, the client's is used.
    fn pages(
        &self,
        rest: &Rest,
        attributes: &Json,
        paging: Option<Paging>,
        most: usize,
    ) -> Option<Vec<Vec<Json>>> {
        let (list, route) = (rest.list.as_ref()?, rest.list_route());
        let parents = path::parameters(route.path)
            .into_iter()
            .map(|it| json::text(&attributes[it]));
        let parents = parents.collect::<Option<Vec<_>>>()?;
        let mut pages = self
            .sandbox
            .request(route.method.to_string().parse().ok()?, route.path, &parents)?
            .pages(paging);
        if let Some(place) = &list.items {
            pages = pages.items_at(place);
        }
        self.sandbox.pages(pages, most)
    }
}

impl Study<'_> {
    fn begin(&mut self) -> Result<()> {
        if self.is_ours_alone() {
            return self.make_one();
        }
        match self.why_untouchable() {
            Some((problem, answer)) => {
                self.ask(&format!("it is not tried, since {problem}"), &answer)
            }
            None => self.make_one()?,
        }
        Ok(())
    }

    fn try_all(&mut self) -> Result<()> {
        let base = self.finding.base.clone();
        self.look_at_existing(&base)?;
        let is_deleted = self.try_deleting()?;
        self.lab.sandbox.trust_reads(Trust::AtOnce);
        let passed = self.try_arguments();
        self.lab.sandbox.trust_reads(Trust::WhenRepeated);
        let mut passed = passed?;
        let Some(full) = self.rehearse(&mut passed)? else {
            return Ok(());
        };
        self.drop_fleeting(&mut passed);
        self.note_backlinks();
        self.note_values(&passed);
        self.count_inner_arguments(&passed);
        let is_imported = self.try_import(&full)? && self.try_import(&base)?;
        self.try_list(&full)?;
        self.try_paging()?;
        self.finding.is_proven = is_deleted && is_imported;
        Ok(())
    }
}

fn announce(step: &str) {
    eprintln!("{}", crate::names::one_line(step));
}
