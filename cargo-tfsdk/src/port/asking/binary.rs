//! The Go binary, called as Terraform would call it.

use super::plans::{Plan, complete, proposal};
use crate::output;
use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value as Json;
use std::path::{Path, PathBuf};
use tfsdk::schema::Shape;
use tfsdk::tooling::{Complaint, Original};
use tfsdk::value::Type;
use tfsdk_model::written::{as_expression, children};
use tfsdk_model::{Object, Resource};

pub(in crate::port) struct Launcher {
    binary: PathBuf,
    /// Of a test account, and its type.
    provider_block: Option<(Json, Type)>,
}

impl Launcher {
    pub(in crate::port) fn new(
        binary: &Path,
        schema: &Object,
        provider_block: Option<&Path>,
    ) -> Result<Self> {
        let read = |file: &Path| {
            read_block(file, schema).with_context(|| format!("cannot use {}", file.display()))
        };
        let block = provider_block.map(read).transpose()?;
        Ok(Self {
            binary: binary.to_owned(),
            provider_block: block.map(|it| (complete(schema, &it), type_of(schema))),
        })
    }

    pub(super) fn launch(&self) -> Result<Original> {
        let original = Original::launch(&self.binary).map_err(|it| anyhow!("{it}"))?;
        if let Some((block, ty)) = &self.provider_block
            && let Some(complaint) = original
                .configure(ty, block)
                .map_err(|it| anyhow!("{it}"))?
                .first()
        {
            bail!("the provider refuses its block: {}", complaint.text);
        }
        Ok(original)
    }
}

fn read_block(file: &Path, schema: &Object) -> Result<Json> {
    let block = tfsdk_tools::hcl_reader::first_block(&output::read(file)?, "provider")
        .map_err(|it| anyhow!(it))?;
    literals(schema, &block.context("it has no `provider` block")?)
}

fn literals(schema: &Object, body: &Json) -> Result<Json> {
    fn has_expression(value: &Json) -> bool {
        as_expression(value).is_some() || children(value).into_iter().any(has_expression)
    }
    let member = |(name, value): (&String, &Json)| {
        let field = schema
            .field(name)
            .with_context(|| format!("the provider has no argument `{name}`"))?;
        if has_expression(value) {
            bail!(
                "`{name}` must be a plain value; leave it out if the provider takes it from the environment"
            );
        }
        let Some(inner) = field.ty.nested().filter(|_| field.tf.block) else {
            return Ok((name.clone(), value.clone()));
        };
        let blocks: Json = children(value)
            .into_iter()
            .map(|it| literals(inner, &it["body"]))
            .collect::<Result<_>>()?;
        Ok((
            name.clone(),
            if field.ty.element().is_some() {
                blocks
            } else {
                blocks[0].clone()
            },
        ))
    };
    body.as_object()
        .into_iter()
        .flatten()
        .filter(|it| it.0 != "alias")
        .map(member)
        .collect()
}

fn type_of(object: &Object) -> Type {
    Shape::object(tfsdk_rest::object_schema("", object)).ty()
}

/// A call has failed, so the process may have ended.
#[derive(Debug)]
pub(super) struct NoAnswer(String);

impl std::fmt::Display for NoAnswer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.0)
    }
}

impl std::error::Error for NoAnswer {}

impl From<tfsdk::Error> for NoAnswer {
    fn from(error: tfsdk::Error) -> Self {
        let said = error.to_string();
        match said.split_once("panic: ") {
            Some((_, cause)) => Self(format!(
                "it crashes the binary: {}",
                cause.lines().next().unwrap_or_default()
            )),
            None if said.contains("crashed") => Self("it crashes the binary".into()),
            None => Self(said),
        }
    }
}

/// For one resource.
pub(super) struct Binary<'a> {
    original: &'a Original,
    resource: &'a Resource,
    ty: Type,
}

impl<'a> Binary<'a> {
    pub(super) fn new(original: &'a Original, resource: &'a Resource) -> Self {
        Self {
            original,
            resource,
            ty: type_of(&resource.object),
        }
    }

    /// In an order of ours, since Go's differs from call to call.
    pub(super) fn validate(&self, config: &Json) -> Result<Vec<Complaint>> {
        let config = complete(&self.resource.object, config);
        let complaints = self
            .original
            .validate(&self.resource.name, &self.ty, &config);
        Ok(sorted(complaints.map_err(NoAnswer::from)?))
    }

    pub(super) fn accepts(&self, config: &Json) -> Result<bool> {
        Ok(self.validate(config)?.is_empty())
    }

    pub(super) fn plan(&self, prior: &Json, config: &Json) -> Result<Result<Plan, Vec<Complaint>>> {
        let object = &self.resource.object;
        let config = complete(object, config);
        let proposed = proposal(object, prior, &config);
        let planned =
            self.original
                .plan(&self.resource.name, &self.ty, [prior, &proposed, &config]);
        Ok(planned
            .map_err(NoAnswer::from)?
            .map(|it| Plan::of(prior, it))
            .map_err(sorted))
    }
}

fn sorted(mut complaints: Vec<Complaint>) -> Vec<Complaint> {
    complaints.sort_by(|a, b| (&a.argument, &a.text).cmp(&(&b.argument, &b.text)));
    complaints
}
