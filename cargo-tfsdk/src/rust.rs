//! Writes the model as Rust. rustfmt lays it out afterwards.

use crate::model::{Field, Object, Presence, Secrecy, Setting, SettingValue, Type};
use crate::names::{self, Scope};
use serde_json::Value as Json;
use std::collections::{BTreeSet, HashMap};

const WIDTH: usize = 92;

/// One file.
pub(crate) struct Module {
    imports: BTreeSet<String>,
    /// In the order of their first use. One that turned out to be a repeat is left empty.
    structs: Vec<String>,
    by_definition: HashMap<String, String>,
    type_names: Scope,
    field_visibility: &'static str,
}

impl Module {
    pub(crate) fn new() -> Self {
        Self {
            imports: ["tfsdk::prelude::*".to_owned()].into(),
            structs: Vec::new(),
            by_definition: HashMap::new(),
            type_names: Scope::of_types(),
            field_visibility: "",
        }
    }

    /// For structs whose handlers are in other files.
    pub(crate) fn with_public_fields() -> Self {
        Self {
            field_visibility: "pub ",
            ..Self::new()
        }
    }

    /// The name that it brings is then given to no struct.
    pub(crate) fn import(&mut self, path: &str) {
        if self.imports.insert(path.to_owned()) {
            self.type_names
                .claim(&[path.rsplit("::").next().unwrap_or(path).to_owned()], "");
        }
    }

    /// The first of these that is free, in `PascalCase`.
    pub(crate) fn type_name(&mut self, wishes: &[&str]) -> String {
        self.type_names.claim(
            &Vec::from_iter(wishes.iter().map(|it| names::pascal(it))),
            "",
        )
    }

    /// A struct that has these attribute macros. The objects inside it follow at the end of the file.
    pub(crate) fn definition(&mut self, name: &str, macros: &str, object: &Object) -> String {
        let body = self.body(object, name);
        format!(
            "{}{macros}{}pub struct {name}{body}\n",
            doc(&object.doc),
            deprecation(object)
        )
    }

    pub(crate) fn finish(self, header: &str, items: &str) -> String {
        let imports = String::from_iter(self.imports.iter().map(|path| format!("use {path};\n")));
        let structs = String::from_iter(
            self.structs
                .iter()
                .filter(|it| !it.is_empty())
                .map(|it| format!("\n{it}")),
        );
        format!("{header}{imports}\n{items}{structs}")
    }

    fn body(&mut self, object: &Object, owner: &str) -> String {
        if object.fields.is_empty() {
            return " {}".into();
        }
        let mut identifiers = Scope::default();
        let mut body = String::from(" {\n");
        for field in &object.fields {
            body += &self.field(field, &identifiers.identifier(&field.name), owner);
        }
        body + "}"
    }

    fn field(&mut self, field: &Field, identifier: &str, owner: &str) -> String {
        let mut options = field.options.clone();
        if identifier.trim_start_matches("r#") != field.name {
            options.insert(0, Setting::literal("rename", &*field.name));
        }
        let inner = self.type_of(&field.ty, &field.name, owner);
        format!(
            "{}{}{}{}{identifier}: {},\n",
            doc(&field.doc),
            attribute("tf", &options),
            attribute("rest", &field.wire),
            self.field_visibility,
            wrapped(inner, field)
        )
    }

    /// An object is named after the `field` that holds it, and if need be after that field's `owner`.
    pub(crate) fn type_of(&mut self, ty: &Type, field: &str, owner: &str) -> String {
        match ty {
            Type::Bool => "bool".into(),
            Type::Number => "Number".into(),
            Type::Integer(integer) => format!("{integer:?}").to_lowercase(),
            Type::Float => "f64".into(),
            Type::String => "String".into(),
            Type::Time => {
                self.import("std::time::SystemTime");
                "SystemTime".into()
            }
            Type::Json => "Json".into(),
            Type::Own { path, .. } => path.clone(),
            Type::Dynamic => "Dynamic".into(),
            Type::List(element) => format!("Vec<{}>", self.type_of(element, field, owner)),
            Type::Set(element) => format!("Set<{}>", self.type_of(element, field, owner)),
            Type::Map(element) => {
                self.import("std::collections::BTreeMap");
                format!("BTreeMap<String, {}>", self.type_of(element, field, owner))
            }
            Type::Tuple(elements) => {
                let elements = elements
                    .iter()
                    .map(|it| self.type_of(it, field, owner) + ",");
                format!("({})", String::from_iter(elements))
            }
            Type::Object(object) => self.object(object, field, owner),
        }
    }

    /// Objects that are alike share one struct.
    fn object(&mut self, object: &Object, field: &str, owner: &str) -> String {
        let place = self.structs.len();
        self.structs.push(String::new());
        let body = self.body(object, field);
        let head = format!(
            "{}#[derive(Object)]\n{}",
            doc(&object.doc),
            deprecation(object)
        );
        let definition = format!("{head}{body}");
        if let Some(name) = self.by_definition.get(&definition) {
            return name.clone();
        }
        let name = self.type_name(&[field, &format!("{owner}_{field}")]);
        self.structs[place] = format!("{head}pub struct {name}{body}\n");
        self.by_definition.insert(definition, name.clone());
        name
    }
}

fn wrapped(mut ty: String, field: &Field) -> String {
    let wrappers = [
        (
            "Sensitive",
            matches!(
                field.secrecy,
                Secrecy::Sensitive | Secrecy::SensitiveWriteOnly
            ),
        ),
        (
            "Option",
            matches!(
                field.presence,
                Presence::Optional | Presence::ComputedOrNull
            ),
        ),
        (
            "WriteOnly",
            matches!(
                field.secrecy,
                Secrecy::WriteOnly | Secrecy::SensitiveWriteOnly
            ),
        ),
        ("Computed", field.is_computed()),
    ];
    for (wrapper, _) in wrappers.into_iter().filter(|(_, applies)| *applies) {
        ty = format!("{wrapper}<{ty}>");
    }
    ty
}

fn deprecation(object: &Object) -> String {
    attribute(
        "tf",
        object
            .is_deprecated
            .then(|| Setting::literal("deprecated", ""))
            .as_slice(),
    )
}

/// Nothing if there are no settings.
pub(crate) fn attribute(name: &str, settings: &[Setting]) -> String {
    let written = Vec::from_iter(settings.iter().map(setting));
    let line = written.join(", ");
    match written.len() {
        0 => String::new(),
        _ if line.len() + name.len() <= WIDTH => format!("#[{name}({line})]\n"),
        _ => format!("#[{name}(\n    {}\n)]\n", written.join(",\n    ")),
    }
}

/// One with no name is its value alone.
fn setting(it: &Setting) -> String {
    let assigned = |value: &str| {
        if it.name.is_empty() {
            value.to_owned()
        } else {
            format!("{} = {value}", it.name)
        }
    };
    match &it.value {
        SettingValue::None => it.name.clone(),
        SettingValue::Literal(value) => assigned(&literal(value)),
        SettingValue::Code(code) => assigned(code),
        SettingValue::Group(members) => format!(
            "{}({})",
            it.name,
            Vec::from_iter(members.iter().map(setting)).join(", ")
        ),
    }
}

fn literal(value: &Json) -> String {
    match value {
        Json::Bool(_) | Json::Number(_) => value.to_string(),
        Json::String(text) => string(text),
        other => string(&other.to_string()),
    }
}

pub(crate) fn string(text: &str) -> String {
    format!("{text:?}")
}

pub(crate) fn doc(text: &str) -> String {
    comment("///", text)
}

/// What the macros will make of [`doc`].
pub(crate) fn doc_text(text: &str) -> String {
    let comment = doc(text);
    let lines = comment
        .lines()
        .map(|line| line.strip_prefix("/// ").unwrap_or_default());
    Vec::from_iter(lines).join("\n").trim().to_owned()
}

/// Each line of `text` behind `marker`, so that none of it can become code.
pub(crate) fn comment(marker: &str, text: &str) -> String {
    let text = names::printable(text);
    let lines = text.trim().lines().flat_map(wrap);
    lines
        .map(|line| format!("{marker} {line}").trim_end().to_owned() + "\n")
        .collect()
}

/// Leaves alone what may be a table or code, and starts no line with what Markdown takes for a marker.
fn wrap(line: &str) -> Vec<String> {
    if line.starts_with(['|', ' ', '#']) {
        return vec![line.to_owned()];
    }
    let mut lines = Vec::<String>::new();
    for word in line.split(' ') {
        let may_start_line = word.starts_with(|it: char| it.is_alphabetic() || "([\"".contains(it))
            || (word.starts_with('`') && !word.starts_with("```"));
        match lines.last_mut() {
            Some(last) if last.len() + word.len() < WIDTH || !may_start_line => {
                *last += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
