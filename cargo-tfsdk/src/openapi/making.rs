//! From the candidates to resources: inference, and then the mapping's word.

use super::document::Description;
use super::inputs::Inputs;
use super::mapping::Entry;

use super::operation::Operations;
use super::provider::Provider;
use super::report::{Report, Section};
use super::resource::Resource;
use super::selection::Candidate;
use super::surface::Surface;
use super::union::Unions;
use super::{corrections, infer, sets, wire};
use anyhow::{Result, bail};

const MAX_RESOURCES: usize = 5_000;

/// What holds for all resources.
pub(super) struct Setting<'a> {
    pub(super) provider: &'a Provider,
    pub(super) operations: &'a Operations<'a>,
    pub(super) earlier: &'a Surface,
    /// The mapping's options for a whole API.
    pub(super) shared: Entry,
}

impl<'a> Setting<'a> {
    pub(super) fn new(
        provider: &'a Provider,
        operations: &'a Operations<'a>,
        inputs: &'a Inputs,
    ) -> Self {
        let shared = inputs
            .mapping
            .get("provider")
            .map(|it| it.only(&tfsdk_model::rest::Rest::SHARED));
        Self {
            provider,
            operations,
            earlier: &inputs.earlier,
            shared: shared.unwrap_or_default(),
        }
    }
}

/// One that cannot be made is skipped, unless the mapping asks for it.
pub(super) fn resources(
    candidates: &[Candidate<'_>],
    setting: &Setting<'_>,
    description: &Description,
    report: &mut Report,
) -> Result<Vec<Resource>> {
    if candidates.iter().filter(|it| it.is_wanted).count() > MAX_RESOURCES {
        bail!(
            "the description has more than the limit of {MAX_RESOURCES} resources; choose some with `only`"
        );
    }
    let provider = &setting.provider.model.name;
    let mut resources = Vec::new();
    for candidate in candidates {
        let made = candidate.is_wanted.then(|| resource(candidate, setting));
        description.check_work()?;
        let (section, cause) = match made {
            Some(Ok(resource)) => {
                resources.push(resource);
                continue;
            }
            Some(Err(mistake)) if candidate.entry.is_some() => return Err(mistake),
            Some(Err(cause)) => (Section::Unmade, format!("{cause:#}")),
            None => (Section::Skipped, "the mapping leaves it out".to_owned()),
        };
        let (name, path) = (&candidate.name, candidate.routes.path);
        report.add(section, [format!("{provider}_{name} at {path}: {cause}")]);
        report
            .explained
            .extend(candidate.routes.operations().map(ToString::to_string));
    }
    description.check_work()?;
    Ok(resources)
}

/// Unions stay merged where users or the mapping rely on that.
pub(super) fn resource(candidate: &Candidate<'_>, setting: &Setting<'_>) -> Result<Resource> {
    let made = |unions| resource_with(candidate, setting, unions);
    if let Some(given) = candidate.entry.and_then(|it| it.get("unions")) {
        return made(if given.flag()? {
            Unions::Enums
        } else {
            Unions::Merged
        });
    }
    match made(Unions::Enums) {
        Ok(resource) if setting.earlier.has_merged(&resource) => made(Unions::Merged),
        Ok(resource) => Ok(resource),
        Err(cause) => made(Unions::Merged).or(Err(cause)),
    }
}

fn resource_with(
    candidate: &Candidate<'_>,
    setting: &Setting<'_>,
    unions: Unions,
) -> Result<Resource> {
    let Candidate {
        name,
        routes,
        entry,
        ..
    } = candidate;
    let Setting {
        provider, shared, ..
    } = setting;
    let corrections = entry.cloned().unwrap_or_default().over(shared);
    let type_name = format!("{}_{name}", provider.model.name);
    let mut choices = corrections::choices(&corrections, routes)?;
    choices.unions = unions;
    choices
        .known_fields
        .extend(setting.earlier.fields_of(&type_name));
    let inferred = infer::resource(*routes, &choices, &provider.supplied);
    let mut resource = match entry {
        Some(entry) => entry.blame(inferred)?,
        None => inferred?,
    };
    sets::add(&mut resource, routes, setting.operations);
    resource.name = name.clone();
    resource.type_name = type_name;
    corrections::apply(&mut resource, &corrections)?;
    provider.supplied.give_defaults(&mut resource);
    if corrections.get("case").is_none() {
        wire::hoist_case(&mut resource.object, &mut resource.rest);
    }
    if corrections.get("clear").is_none() {
        wire::hoist_clear(&mut resource.object, &mut resource.rest);
    }
    Ok(resource)
}
