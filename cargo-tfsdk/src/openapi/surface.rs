//! What users rely on. Each run records it, so that the next can say what would break them.

use super::path;
use super::resource::Resource;
use crate::model::{Field, Object, Secrecy, Setting, Type};
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::collections::BTreeMap;

pub(super) const RECORD: &str = ".tfsdk/surface.json";
const VERSION: u32 = 1;

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Surface {
    version: u32,
    /// The resources' names, by the outline of their paths.
    pub(super) names: BTreeMap<String, String>,
    /// By a name such as `acme_zone`, `data.acme_zone` or `acme_zone.rule.port`.
    parts: BTreeMap<String, Part>,
}

#[derive(Default, Deserialize, Serialize, PartialEq)]
#[serde(default)]
struct Part {
    /// For a resource, the fields of its identity.
    #[serde(rename = "type")]
    ty: String,
    supply: Supply,
    replaces: bool,
    sensitive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Json>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    choices: Vec<Json>,
    /// Such as `range.min` and `pattern`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    limits: BTreeMap<String, Json>,
    #[serde(skip)]
    former_name: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Supply {
    Required,
    Optional,
    OptionalComputed,
    #[default]
    Computed,
}

impl Surface {
    pub(super) fn decode(text: &str) -> Result<Self> {
        let surface: Self = serde_json::from_str(text)
            .with_context(|| format!("{RECORD} is damaged; restore or delete it"))?;
        if surface.version != VERSION {
            bail!("{RECORD} is from a later cargo-tfsdk; install that");
        }
        Ok(surface)
    }

    /// A part to a line, for small diffs.
    pub(super) fn encode(&self) -> Result<String> {
        fn lines(entries: &BTreeMap<String, impl Serialize>) -> Result<String> {
            let line = |(key, it): (&String, _)| {
                Ok(format!(
                    "\n    {}: {}",
                    Json::from(&**key),
                    serde_json::to_string(it)?
                ))
            };
            Ok(entries
                .iter()
                .map(line)
                .collect::<Result<Vec<_>>>()?
                .join(","))
        }
        let (names, parts) = (lines(&self.names)?, lines(&self.parts)?);
        Ok(format!(
            "{{\n  \"version\": {VERSION},\n  \"names\": {{{names}\n  }},\n  \"parts\": {{{parts}\n  }}\n}}\n"
        ))
    }

    pub(super) fn of(config: &Object, resources: &[Resource]) -> Self {
        let mut surface = Self::default();
        surface.parts.insert("provider".into(), Part::default());
        surface.add_fields("provider", config, &|_| false);
        for resource in resources {
            let name = &resource.type_name;
            surface
                .names
                .insert(path::outline(resource.path()), resource.name.clone());
            let ty = format!("identified by `{}`", resource.keys().join("/"));
            surface.parts.insert(
                name.clone(),
                Part {
                    ty,
                    ..Part::default()
                },
            );
            let companions = [
                ("data", resource.rest.has("data_source")),
                ("list", resource.has_list()),
            ];
            for (kind, _) in companions.into_iter().filter(|(_, exists)| *exists) {
                surface
                    .parts
                    .insert(format!("{kind}.{name}"), Part::default());
            }
            surface.add_fields(name, &resource.object, &|field| {
                resource.is_replaced_by(field)
            });
        }
        surface
    }

    fn add_fields(&mut self, owner: &str, object: &Object, replaces: &dyn Fn(&Field) -> bool) {
        for field in &object.fields {
            let name = format!("{owner}.{}", field.name);
            if let Some(inner) = field.ty.nested() {
                self.add_fields(&name, inner, &|it| it.options.has("replace"));
            }
            let former_name = field
                .options
                .text("alias")
                .map(|it| format!("{owner}.{it}"));
            let replaces = field.is_argument() && replaces(field);
            self.parts.insert(
                name,
                Part {
                    replaces,
                    former_name,
                    ..Part::of(field)
                },
            );
        }
    }

    /// Each names only the outermost part that it concerns.
    pub(super) fn breaks_since(&self, earlier: &Self) -> Vec<String> {
        let parent_is_in = |surface: &Self, name: &str| match name.rsplit_once('.') {
            Some(("data" | "list", resource)) | Some((resource, _)) => {
                surface.parts.contains_key(resource)
            }
            None => true,
        };
        let mut breaks = Vec::new();
        for (name, old) in &earlier.parts {
            let by_alias = || {
                self.parts
                    .values()
                    .find(|it| it.former_name.as_ref() == Some(name))
            };
            match self.parts.get(name).or_else(by_alias) {
                Some(new) => breaks.extend(
                    new.breaks_since(old)
                        .into_iter()
                        .map(|it| format!("{name} {it}")),
                ),
                None if parent_is_in(self, name) => breaks.push(format!("{name} is gone")),
                None => {}
            }
        }
        for (name, new) in &self.parts {
            let is_new = !earlier.parts.contains_key(name) && new.former_name.is_none();
            if is_new && parent_is_in(earlier, name) {
                breaks.extend(new.break_as_newcomer().map(|it| format!("{name} {it}")));
            }
        }
        breaks
    }
}

impl Part {
    fn of(field: &Field) -> Self {
        let supply = match (
            field.is_required(),
            field.is_argument(),
            field.is_computed(),
        ) {
            (true, ..) => Supply::Required,
            (_, true, false) => Supply::Optional,
            (_, true, true) => Supply::OptionalComputed,
            (_, false, _) => Supply::Computed,
        };
        let options = &field.options;
        let mut limits = BTreeMap::from_iter(
            options
                .text("pattern")
                .map(|it| ("pattern".into(), it.into())),
        );
        for (option, end) in [
            ("range", "min"),
            ("range", "max"),
            ("length", "min"),
            ("length", "max"),
        ] {
            limits.extend(
                options
                    .bound(option, end)
                    .map(|it| (format!("{option}.{end}"), it.clone())),
            );
        }
        Self {
            ty: type_name(&field.ty),
            supply,
            sensitive: field.secrecy != Secrecy::Shown,
            default: options
                .get("default")
                .and_then(Setting::as_literal)
                .cloned(),
            choices: options
                .members("one_of")
                .iter()
                .filter_map(Setting::as_literal)
                .cloned()
                .collect(),
            limits,
            ..Self::default()
        }
    }

    fn break_as_newcomer(&self) -> Option<&'static str> {
        match self.supply {
            Supply::Required => Some("is new, and required"),
            _ if self.replaces && self.default.is_some() => {
                Some("is new, and replaces each object that does not have its default")
            }
            _ => None,
        }
    }

    fn breaks_since(&self, old: &Self) -> Vec<String> {
        if self.ty != old.ty {
            return vec![format!("was {}, and is now {}", old.ty, self.ty)];
        }
        let was_argument = old.supply != Supply::Computed;
        let was_left_to_api = matches!(old.supply, Supply::Computed | Supply::OptionalComputed);
        let lost_choice =
            old.choices.is_empty() || old.choices.iter().any(|it| !self.choices.contains(it));
        let rules = [
            (
                self.supply == Supply::Required && old.supply != Supply::Required,
                "is now required",
            ),
            (
                self.supply == Supply::Computed && was_argument,
                "can no longer be set",
            ),
            (
                self.supply == Supply::Optional && was_left_to_api,
                "is no longer left to the API where it is not set",
            ),
            (
                self.replaces && !old.replaces && was_argument,
                "now replaces the object when it changes",
            ),
            (
                self.sensitive && !old.sensitive,
                "is now sensitive, so an output of it must be too",
            ),
            (
                self.default != old.default
                    && old.supply == Supply::Optional
                    && self.supply == Supply::Optional,
                "has another default",
            ),
            (
                was_argument && !self.choices.is_empty() && lost_choice,
                "allows fewer choices",
            ),
            (
                was_argument
                    && self
                        .limits
                        .iter()
                        .any(|(name, new)| is_stricter(name, new, old.limits.get(name))),
                "allows fewer values",
            ),
        ];
        rules
            .into_iter()
            .filter(|(is_broken, _)| *is_broken)
            .map(|(_, text)| text.to_owned())
            .collect()
    }
}

fn is_stricter(limit: &str, new: &Json, old: Option<&Json>) -> bool {
    match old {
        Some(old) if limit.ends_with("min") => new.as_f64() > old.as_f64(),
        Some(old) if limit.ends_with("max") => new.as_f64() < old.as_f64(),
        old => old != Some(new),
    }
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Bool => "bool".into(),
        Type::Integer(_) => "integer".into(),
        Type::Number | Type::Float => "number".into(),
        Type::String => "string".into(),
        Type::Time => "time".into(),
        Type::Json => "json".into(),
        Type::Dynamic => "dynamic".into(),
        Type::List(element) => format!("list({})", type_name(element)),
        Type::Set(element) => format!("set({})", type_name(element)),
        Type::Map(element) => format!("map({})", type_name(element)),
        Type::Tuple(_) => "tuple".into(),
        Type::Object(_) => "object".into(),
        Type::Own { like, .. } => type_name(like),
    }
}
