//! The command: what it reads before the experiments, and writes after them.

use super::facts::{self, Facts};
use super::journal::Journal;
use super::progress::Progress;
use super::sandbox::Sandbox;
use super::{Findings, Lab, report};
use crate::openapi::making::{resource, resources};
use crate::openapi::mapping::{self, Entry};
use crate::openapi::operation::{Method, Operations};
use crate::openapi::report::Report;
use crate::openapi::resource::Resource;
use crate::openapi::selection::{self, Candidate};
use crate::openapi::servers::{is_real_url, path_of};
use crate::openapi::{Inputs, Provider, Request, Setting, references};
use crate::output;
use anyhow::{Context, Result, bail};
use serde_json::Value as Json;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::time::SystemTime;

/// Where APIs show whoever is logged in.
const CURRENT_USER: [&str; 5] = ["/user", "/me", "/users/me", "/whoami", "/account"];

const MOST_PROBES: usize = 5;

pub(crate) struct Lesson {
    pub(crate) request: Request,
    pub(crate) sandbox: String,
    pub(crate) purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Write,
    /// Fails if the server no longer acts as was learnt.
    Check,
}

pub(crate) fn run(lesson: &Lesson) -> Result<()> {
    let Lesson {
        request,
        sandbox,
        purpose,
    } = lesson;
    let inputs = Inputs::read(request)?;
    let (mapping, description) = (&inputs.mapping, &inputs.description);
    // Before any experiment, in case the folder cannot take the crate.
    super::super::folder(&request.out)?;
    let operations = inputs.operations()?;
    let provider = inputs.provider(&request.name, &operations)?;
    let setting = Setting::new(&provider, &operations, &inputs);
    let candidates = selection::candidates(&operations, mapping, &inputs.earlier.names)?;
    let mut described = resources(&candidates, &setting, description, &mut Report::default())?;
    references::add(&mut described, mapping)?;
    let progress = Progress::new(lesson, &described)?;
    let model = |name: &str, facts: &Facts| {
        description.forget_work();
        with_facts(&candidates, &described, &setting, name, facts)
    };
    let sandbox = Sandbox::new(
        provider.client(sandbox)?,
        sandbox,
        provider.rate(),
        request.detail,
    )?;
    let lab = Lab {
        url: &lesson.sandbox,
        user: current_user(&sandbox, &operations, &provider)?,
        sandbox,
        journal: Journal::open(&request.out)?,
        mapping,
        model: &model,
        save: &|findings| progress.save(findings),
        lore: super::lore::Lore::new(description.root().json, &operations),
        referents: super::referents::Referents::new(&described, &operations),
        type_names: described.iter().map(|it| it.type_name.clone()).collect(),
        recipes: Default::default(),
        furnishings: Default::default(),
        tags: Cell::new(SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as u64 / 16),
        waited_for: Default::default(),
    };
    lab.clean_up()?;
    let mut findings = progress.load();
    let left = experiments(&lab, &described, &mut findings)?;
    findings.values_mut().for_each(|it| it.note_if_unproven());
    let learned = facts::file(findings.iter().map(|(name, it)| (name, &it.facts)));
    let report = report::text(&described, &findings, &left);
    if *purpose == Purpose::Check {
        output::say(&report);
        return compare(&output::read(&request.out.join(facts::FILE))?, &learned);
    }
    output::write(&request.out, facts::FILE, &learned)?;
    super::super::write(request, &|_| {})?;
    progress.remove();
    output::say(&report);
    if !findings.values().any(|it| it.is_proven) {
        refuse_missing_base_path(&lesson.sandbox, &operations)?;
    }
    Ok(())
}

/// It is not added unasked, since a test server may be mounted elsewhere than the described one.
fn refuse_missing_base_path(sandbox: &str, operations: &Operations<'_>) -> Result<()> {
    let (server, sandbox) = (operations.server.url(), sandbox.trim_end_matches('/'));
    let path = path_of(&server);
    if is_real_url(&server) && !path.is_empty() && !sandbox.ends_with(&path) {
        bail!(
            "nothing was proven. The description's server ends in `{path}`, so try `--sandbox {sandbox}{path}`"
        );
    }
    Ok(())
}

/// Returns what could not be removed afterwards.
fn experiments(
    lab: &Lab<'_>,
    described: &[Resource],
    findings: &mut Findings,
) -> Result<Vec<String>> {
    let census = lab.take_census(described);
    let outcome = lab.learn(described, findings);
    let left = lab.clean_up()?;
    lab.remove_by_products(&census)?;
    if outcome.is_err() {
        left.iter()
            .for_each(|it| output::say(&format!("Could not be removed: {it}\n")));
    }
    outcome.context("the experiments have stopped; run the command again to go on")?;
    Ok(left)
}

fn with_facts(
    candidates: &[Candidate<'_>],
    described: &[Resource],
    setting: &Setting<'_>,
    name: &str,
    facts: &Facts,
) -> Result<Resource> {
    let candidate = candidates
        .iter()
        .find(|it| it.name == name)
        .context("there is no such resource")?;
    let learned = mapping::parse(&facts.table(name), facts::FILE.as_ref())?;
    let entry = candidate
        .entry
        .cloned()
        .unwrap_or_default()
        .over_learned(learned.at(&["resources", name]));
    let mut made = resource(
        &Candidate {
            name: name.to_owned(),
            routes: candidate.routes,
            entry: Some(&entry),
            is_wanted: true,
        },
        setting,
    )?;
    // Examples that are learnt are no author's.
    let authors = described
        .iter()
        .find(|it| it.name == name)
        .context("there is no such resource")?;
    (made.references, made.own_examples) =
        (authors.references.clone(), authors.own_examples.clone());
    Ok(made)
}

/// This is also the first request, which shows whether the server is there and takes the credentials.
fn current_user(
    sandbox: &Sandbox,
    operations: &Operations<'_>,
    provider: &Provider,
) -> Result<Json> {
    let is_plain = |it: &&crate::openapi::operation::Operation<'_>| {
        it.method == Method::Get && !it.path.contains('{')
    };
    let paths = Vec::from_iter(operations.iter().filter(is_plain).map(|it| it.path));
    let own = paths.iter().find(|path| {
        CURRENT_USER.iter().any(|it| {
            path.trim_end_matches('/').ends_with(it)
                && path.matches('/').count() <= it.matches('/').count() + 2
        })
    });
    let ask = |path: &&str| sandbox.ask(tfsdk_rest::Method::GET, path, &[]);
    let reply = ask(own.or(paths.first()).unwrap_or(&"/"));
    // One path may want another kind of login, or none.
    let is_refused_elsewhere = || {
        let others = paths.iter().rev().take(MOST_PROBES).filter_map(ask);
        let (refused, taken): (Vec<_>, Vec<_>) = others.partition(|it| it.status == 401);
        refused.len() >= taken.len()
    };
    match reply.context("the sandbox does not answer")? {
        reply if reply.status == 401 && (own.is_some() || is_refused_elsewhere()) => bail!(
            "the sandbox refuses the credentials, which come from {}",
            provider.variables().join(", ")
        ),
        reply if own.is_some() && reply.is_success() => Ok(reply.reply),
        _ => Ok(Json::Null),
    }
}

/// Comments do not count.
fn compare(earlier: &str, now: &str) -> Result<()> {
    fn lines(entry: &Entry, outer: &str, all: &mut BTreeSet<String>) {
        match entry.entries() {
            Ok(inner) if !inner.is_empty() => inner
                .iter()
                .for_each(|it| lines(it, &tfsdk_model::names::nested(outer, &it.key), all)),
            _ => _ = all.insert(format!("{outer} = {}", entry.value)),
        }
    }
    let (mut old, mut new) = Default::default();
    lines(
        &mapping::parse(earlier, facts::FILE.as_ref())?,
        "",
        &mut old,
    );
    lines(&mapping::parse(now, facts::FILE.as_ref())?, "", &mut new);
    let gone = old
        .difference(&new)
        .map(|it| format!("\n  no longer: {it}"));
    let changes =
        String::from_iter(gone.chain(new.difference(&old).map(|it| format!("\n  now: {it}"))));
    if !changes.is_empty() {
        bail!("the server does not act as {} says:{changes}", facts::FILE);
    }
    Ok(())
}
