//! Which resources to write, under which names, and with which operations.

use super::mapping::Entry;
use super::operation::{Operation, Operations};
use super::routes::{self, Routes};
use super::{corrections, naming, path};
use crate::names::{self, Scope};
use anyhow::Result;
use std::collections::BTreeMap;

pub(super) struct Candidate<'a> {
    pub(super) name: String,
    pub(super) routes: Routes<'a>,
    pub(super) entry: Option<&'a Entry>,
    /// False if the mapping leaves it out.
    pub(super) is_wanted: bool,
}

/// `earlier` has the names of the last run, by the outline of their paths. They stay, whatever the API gains.
pub(super) fn candidates<'a>(
    operations: &'a Operations<'a>,
    mapping: &'a Entry,
    earlier: &BTreeMap<String, String>,
) -> Result<Vec<Candidate<'a>>> {
    let entries = mapping.entries_of("resources")?;
    let mut candidates = Vec::new();
    for entry in entries {
        entry.options(&corrections::resource_options())?;
        candidates.extend(at_own_path(entry, operations)?);
    }
    add_discovered(&mut candidates, operations, earlier, &mentioned(mapping)?);
    for entry in entries {
        let Some(index) = candidates.iter().position(|it| it.name == entry.key) else {
            let unknown = entry.not_among(
                &entry.key,
                "resource",
                candidates.iter().map(|it| &*it.name),
            );
            return Err(anyhow::anyhow!(
                "{unknown}. To name one yourself, give its `path`."
            ));
        };
        candidates[index].entry = Some(entry);
        choose_operations(&mut candidates[index].routes, entry, operations)?;
    }
    leave_out(&mut candidates, mapping)?;
    candidates.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(candidates)
}

fn at_own_path<'a>(
    entry: &'a Entry,
    operations: &'a Operations<'a>,
) -> Result<Option<Candidate<'a>>> {
    check_name(entry)?;
    let Some(given) = entry.get("path") else {
        return Ok(None);
    };
    let wanted = given.text()?;
    let Some(operation) = operations.written_at(wanted).next() else {
        return Err(given.not_among(wanted, "path", operations.iter().map(|it| it.path)));
    };
    let routes = Routes::at(operation.path, operations);
    Ok(Some(Candidate {
        name: entry.key.clone(),
        routes,
        entry: None,
        is_wanted: true,
    }))
}

/// The names by which the mapping refers to resources that it leaves to be found.
fn mentioned(mapping: &Entry) -> Result<Vec<&str>> {
    let entries = mapping.entries_of("resources")?.iter();
    let mut names = Vec::from_iter(
        entries
            .filter(|it| it.get("path").is_none())
            .map(|it| &*it.key),
    );
    for list in ["only", "skip"].iter().filter_map(|it| mapping.get(it)) {
        names.extend(list.texts()?);
    }
    Ok(names)
}

fn add_discovered<'a>(
    candidates: &mut Vec<Candidate<'a>>,
    operations: &'a Operations<'a>,
    earlier: &BTreeMap<String, String>,
    mentioned: &[&str],
) {
    let mut names = Scope::without(&Vec::from_iter(candidates.iter().map(|it| &*it.name)));
    let mapped = Vec::from_iter(candidates.iter().map(|it| path::outline(it.routes.path)));
    let mut found = routes::discover(operations);
    found.retain(|it| !mapped.contains(&path::outline(it.path)));
    let earlier_name = |routes: &Routes<'_>| {
        let written = routes
            .read
            .map(|it| it.written_path)
            .filter(|_| routes.operations().all(|it| it.full_name.is_none()));
        let mut paths = [routes.path]
            .into_iter()
            .chain(written.filter(|it| routes.path.ends_with(it)));
        paths
            .find_map(|it| earlier.get(&path::outline(it)))
            .map(|it| names::snake(it))
    };
    let mentioned_name = |routes: &Routes<'_>| {
        let [short, long, _] = naming::names_for(routes.path);
        [short, long]
            .into_iter()
            .find(|it| mentioned.contains(&&**it))
    };
    let known_name = |routes: &Routes<'_>| earlier_name(routes).or_else(|| mentioned_name(routes));
    found.retain(|it| !it.is_doubtful(operations) || known_name(it).is_some());
    found.sort_by_cached_key(|it| earlier_name(it).is_none());
    for routes in found {
        let wishes = Vec::from_iter(
            known_name(&routes)
                .into_iter()
                .chain(naming::names_for(routes.path)),
        );
        candidates.push(Candidate {
            name: names.claim(&wishes, "_"),
            routes,
            entry: None,
            is_wanted: true,
        });
    }
}

fn choose_operations<'a>(
    routes: &mut Routes<'a>,
    resource: &Entry,
    operations: &'a Operations<'a>,
) -> Result<()> {
    let Routes {
        create,
        read,
        update,
        delete,
        list,
        ..
    } = routes;
    for (option, operation) in [
        ("create", create),
        ("read", read),
        ("update", update),
        ("delete", delete),
        ("list", list),
    ] {
        let Some(entry) = resource.get(option) else {
            continue;
        };
        let named = if entry.value.is_object() {
            entry.get("operation")
        } else {
            Some(entry)
        };
        match named {
            Some(named) if named.is_off() => *operation = None,
            Some(named) if named.value == true => {}
            Some(named) => *operation = Some(operation_named(named, operations)?),
            None => {}
        }
    }
    if resource.is_on("singleton")? {
        routes.create = None;
    }
    Ok(())
}

fn leave_out(candidates: &mut [Candidate<'_>], mapping: &Entry) -> Result<()> {
    for (option, keeps_named) in [("only", true), ("skip", false)] {
        let Some(entry) = mapping.get(option) else {
            continue;
        };
        let named = entry.texts()?;
        if let Some(unknown) = named
            .iter()
            .find(|name| candidates.iter().all(|it| it.name != **name))
        {
            return Err(entry.not_among(
                unknown,
                "resource",
                candidates.iter().map(|it| &*it.name),
            ));
        }
        for candidate in candidates.iter_mut() {
            candidate.is_wanted &= named.contains(&&*candidate.name) == keeps_named;
        }
    }
    Ok(())
}

pub(super) fn check_name(entry: &Entry) -> Result<()> {
    if names::snake(&entry.key) != entry.key || entry.key.len() > 100 {
        return Err(entry.mistake(format!(
            "`{}` is no name for a resource; write it in snake_case",
            entry.key
        )));
    }
    Ok(())
}

pub(super) fn operation_named<'a>(
    entry: &Entry,
    operations: &'a Operations<'a>,
) -> Result<&'a Operation<'a>> {
    let name = entry.text()?;
    operations.named(name).ok_or_else(|| {
        let known = operations
            .iter()
            .flat_map(|it| [it.to_string(), it.node.text("operationId").to_owned()]);
        entry.not_among(name, "operation", known.filter(|it| !it.is_empty()))
    })
}
