//! The actions, ephemeral resources and data sources that the mapping makes of one operation each.

use super::keys::Key;
use super::making::Setting;
use super::mapping::Entry;
use super::operation::{Body, Method, Operation};
use super::resource::Resource;
use super::shape::Shape;
use super::union::Unions;
use super::views::{Change, Views};
use super::{corrections, envelope, fields, media, path, secrets, selection, wire};
use crate::names::{self, Scope};
use anyhow::{Result, bail};
use std::collections::BTreeSet;
use tfsdk_model::names::RESERVED_IN_RESOURCES;
use tfsdk_model::rest::{Extra, Sent};
use tfsdk_model::{Field, Kind, Presence};

pub(super) const TABLES: [(&str, Kind); 3] = [
    ("actions", Kind::Action),
    ("ephemerals", Kind::Ephemeral),
    ("data_sources", Kind::DataSource),
];
const OF_REQUEST: [&str; 3] = ["body", "query", "headers"];
const OPTIONS: [&str; 7] = [
    "operation",
    "doc",
    "fields",
    "envelope",
    "wait",
    "failed",
    "delete",
];

pub(super) fn all(mapping: &Entry, setting: &Setting<'_>) -> Result<Vec<Resource>> {
    let mut all = Vec::new();
    for (table, kind) in TABLES {
        for entry in mapping.entries_of(table)? {
            all.push(one(kind, entry, setting)?);
        }
    }
    Ok(all)
}

fn one(kind: Kind, entry: &Entry, setting: &Setting<'_>) -> Result<Resource> {
    entry.options(&[&OPTIONS[..], &OF_REQUEST].concat())?;
    selection::check_name(entry)?;
    let operation = selection::operation_named(entry.needed("operation")?, setting.operations)?;
    let mut lone = Lone {
        operation,
        names: Scope::without(&RESERVED_IN_RESOURCES),
        resource: Resource {
            kind,
            name: entry.key.clone(),
            type_name: format!("{}_{}", setting.provider.model.name, entry.key),
            operations: vec![operation.to_string()],
            may_be_pending: operation.may_be_pending(),
            ..Resource::default()
        },
    };
    lone.add_route();
    lone.add_parameters(setting);
    entry.blame(lone.add_arguments())?;
    if kind != Kind::Action {
        lone.add_results(entry.text_of("envelope")?);
    }
    let mut resource = lone.resource;
    let endpoint = &mut resource.rest.create.endpoint;
    *endpoint = entry.patched(endpoint, &entry.among(&OF_REQUEST).into())?;
    corrections::apply(
        &mut resource,
        &entry.clone().over(&setting.shared.only(&["failed"])),
    )?;
    wire::hoist_case(&mut resource.object, &mut resource.rest);
    Ok(resource)
}

struct Lone<'a> {
    operation: &'a Operation<'a>,
    resource: Resource,
    names: Scope,
}

impl<'a> Lone<'a> {
    fn claim(&mut self, name: &str) -> String {
        let name = names::snake(name);
        self.names
            .claim(&[name.clone(), format!("{name}_value")], "_")
    }

    fn add_route(&mut self) {
        let operation = self.operation;
        let mut keys = Vec::new();
        for index in 0..path::parameters(operation.path).len() {
            let key = Key::of_parent(operation, index, &views(None, None));
            keys.push(self.claim(&key.name));
            self.resource.object.fields.push(key.field(&keys[index]));
        }
        let usual = if self.resource.kind == Kind::DataSource {
            Method::Get
        } else {
            Method::Post
        };
        let rest = &mut self.resource.rest;
        rest.path = path::renamed(operation.path, keys);
        rest.create.endpoint.method = Some(operation.method).filter(|it| *it != usual);
        rest.media_type = Some(operation.media_type.to_owned()).filter(|it| it != media::JSON);
        let mut texts = ["description", "summary"]
            .map(|it| operation.node.text(it))
            .into_iter();
        let plain = || format!("Calls `{}`.", operation.to_string().replace('`', "'"));
        self.resource.object.doc = texts
            .find(|it| !it.is_empty())
            .map_or_else(plain, str::to_owned);
    }

    /// All of the query, and the headers that it needs.
    fn add_parameters(&mut self, setting: &Setting<'_>) {
        for parameter in &self.operation.parameters {
            let is_wanted = parameter.place == "query"
                || (parameter.place == "header" && parameter.is_required());
            if !is_wanted || setting.provider.supplied.has(parameter) {
                continue;
            }
            let extra = match parameter
                .obvious_value()
                .filter(|_| parameter.is_required())
            {
                Some(value) => Extra::Constant(value.into()),
                None => {
                    let mut field = Key::of_parameter(parameter).field(&self.claim(parameter.name));
                    if !parameter.is_required() {
                        field.set_presence(Presence::Optional);
                    }
                    let extra = Extra::Field {
                        field: field.name.clone(),
                    };
                    self.resource.object.fields.push(field);
                    extra
                }
            };
            let endpoint = &mut self.resource.rest.create.endpoint;
            let table = if parameter.place == "query" {
                &mut endpoint.query
            } else {
                &mut endpoint.headers
            };
            table.insert(parameter.name.to_owned(), extra);
        }
    }

    fn add_arguments(&mut self) -> Result<()> {
        let operation = self.operation;
        if !operation.takes_object() && !matches!(operation.body, Body::None) {
            bail!("the body of {operation} is not described as an object with properties");
        }
        for mut field in self.fields(&views(Some(operation.body_shape()), None)) {
            field.rest.sent = Sent::AsUsual;
            self.resource.object.fields.push(field);
        }
        Ok(())
    }

    fn add_results(&mut self, envelope: Option<&str>) {
        let reply = self.operation.reply_shape().unwrap_or_default();
        let envelope = envelope.map_or_else(
            || envelope::of_object(&reply, &BTreeSet::new()),
            str::to_owned,
        );
        let sent = Vec::from_iter(self.operation.body_shape().properties.into_keys());
        let results = reply.at(&envelope).unwrap_or_default().without(&sent);
        for mut field in self.fields(&views(None, Some(results))) {
            field.tf.stable = None;
            secrets::hide_content(&mut field, &self.resource.name);
            self.resource.object.fields.push(field);
        }
        self.resource.rest.envelope = envelope;
    }

    fn fields(&mut self, views: &Views<'a>) -> Vec<Field> {
        let properties = fields::ranked(views, views.names()).into_iter();
        let fields = properties.filter_map(|(name, property)| {
            Some(fields::top_level(
                &self.claim(name),
                &wire::place(name)?,
                &property,
                views,
            ))
        });
        fields.collect()
    }
}

fn views<'a>(create: Option<Shape<'a>>, read: Option<Shape<'a>>) -> Views<'a> {
    Views {
        create,
        update: None,
        read,
        change: Change::Replacement,
        unions: Unions::Enums,
    }
}
