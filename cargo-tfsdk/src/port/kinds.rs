//! The files of the provider itself, and of the kinds that have no state.

use super::provider_block;
use super::schema::{Function, Parameter, Provider, Versioned, type_of};
use crate::layout::Layout;
use crate::model::{Object, Presence, Setting, Type};
use crate::names::{Scope, Source};
use crate::project::{Item, Kind, fill};
use crate::rust::{self, Module};
use anyhow::Result;

const WHAT_IS_MISSING: &str = "Ported from a schema, which does not show defaults, validators or what forces replacement. Take them from the Go source.";

/// Where clippy draws the line.
const MOST_PARAMETERS: usize = 7;

/// One type, and the file that it is written to.
pub(super) struct Target<'a> {
    pub(super) kind: Kind,
    pub(super) type_name: &'a str,
    /// Of the struct or function.
    pub(super) name: String,
    /// The provider's struct.
    pub(super) provider: &'a str,
    pub(super) module: Module,
}

impl<'a> Target<'a> {
    pub(super) fn new(kind: Kind, type_name: &'a str, short_name: &str, provider: &'a str) -> Self {
        let mut module = Module::new();
        let name = if kind == Kind::Function {
            Scope::default().identifier(type_name)
        } else {
            module.import(&format!("crate::provider::{provider}"));
            let suffix = if kind == Kind::List { "_query" } else { "" };
            module.type_name(&[
                &format!("{short_name}{suffix}"),
                &format!("{type_name}{suffix}"),
            ])
        };
        Self {
            kind,
            type_name,
            name,
            provider,
            module,
        }
    }

    pub(super) fn fill(&self, template: &str) -> String {
        fill(
            template,
            &[("TYPE", &self.name), ("PROVIDER", self.provider)],
        )
    }

    fn finish(self, items: &str) -> String {
        self.module
            .finish(&(rust::comment("//!", WHAT_IS_MISSING) + "\n"), items)
    }
}

/// A data source, an ephemeral resource or an action.
pub(super) fn stateless(mut target: Target<'_>, schema: &Versioned) -> Result<String> {
    let mut object = schema.block.object()?;
    let mut settings = vec![Setting::literal("", target.type_name)];
    let mut without_timeouts = object.clone();
    if target.kind == Kind::DataSource
        && take_timeouts(&mut without_timeouts).is_some_and(|it| it == ["read"])
    {
        object = without_timeouts;
        settings.push(Setting::flag("timeouts"));
    }
    let handlers = target.fill(match target.kind {
        Kind::DataSource => include_str!("../../templates/port/data_source.rs.in"),
        Kind::Ephemeral => include_str!("../../templates/port/ephemeral.rs.in"),
        _ => include_str!("../../templates/port/action.rs.in"),
    });
    let definition = target.module.definition(
        &target.name,
        &rust::attribute(target.kind.word(), &settings),
        &object,
    );
    Ok(target.finish(&format!("{definition}\n{handlers}")))
}

pub(super) fn list(mut target: Target<'_>, schema: &Versioned, resource: &Item) -> Result<String> {
    target
        .module
        .import(&format!("crate::types::{}", resource.path()));
    let values = [
        ("TYPE", &*target.name),
        ("PROVIDER", target.provider),
        ("RESOURCE", &resource.name),
    ];
    let handlers = fill(include_str!("../../templates/port/list.rs.in"), &values);
    let definition =
        target
            .module
            .definition(&target.name, "#[derive(Object)]\n", &schema.block.object()?);
    Ok(target.finish(&format!("{definition}\n{handlers}")))
}

pub(super) fn function(mut target: Target<'_>, function: &Function) -> Result<String> {
    let (mut scope, mut identifiers) = (Scope::default(), Vec::new());
    let mut declare = |parameter: &Parameter, wrapper: Option<&str>| -> Result<String> {
        let ty = target
            .module
            .type_of(&type_of(&parameter.ty)?, &parameter.name, target.type_name);
        let wrappers = parameter
            .is_nullable
            .then_some("Option")
            .into_iter()
            .chain(wrapper);
        let ty = wrappers.fold(ty, |ty, wrapper| format!("{wrapper}<{ty}>"));
        let identifier = scope.identifier(&parameter.name);
        identifiers.push(identifier.clone());
        Ok(format!(
            "{}{identifier}: {ty},\n",
            rust::doc(&parameter.description)
        ))
    };
    let fixed = function.parameters.iter().map(|it| (it, None));
    let variadic = function
        .variadic_parameter
        .iter()
        .map(|it| (it, Some("Variadic")));
    let parameters = fixed
        .chain(variadic)
        .map(|(it, wrapper)| declare(it, wrapper))
        .collect::<Result<String>>()?;
    let returned = target.module.type_of(
        &type_of(&function.return_type)?,
        "returned",
        target.type_name,
    );

    let mut settings = vec![Setting::literal("", target.type_name)];
    settings.extend(
        (!function.deprecation_message.is_empty())
            .then(|| Setting::literal("deprecated", &*function.deprecation_message)),
    );
    let mut code = rust::doc(&format!("{}\n\n{}", function.summary, function.description));
    code += &rust::attribute("function", &settings);
    if identifiers.len() > MOST_PARAMETERS {
        code += "#[allow(clippy::too_many_arguments)]\n";
    }
    code += &format!(
        "pub fn {}(\n{parameters}) -> Result<{returned}> {{\n",
        target.name
    );
    code.extend(identifiers.iter().map(|it| format!("let _ = {it};\n")));
    Ok(target.finish(&(code + "Err(\"not ported yet\".into())\n}\n")))
}

pub(super) fn provider(
    schema: &Provider,
    source: &Source,
    name: &str,
    go: &str,
    layout: Layout,
) -> Result<String> {
    let mut module = Module::new();
    module.type_name(&[name]);
    let mut settings = vec![
        Setting::literal("", &*source.name),
        Setting::literal("source", &*source.address),
        Setting::literal("fallback", layout.seen_by_provider(go)),
    ];
    settings.extend(layout.registration());
    let meta = schema.provider_meta.block.object()?;
    if !meta.fields.is_empty() {
        settings.push(Setting::code(
            "meta",
            module.type_of(&Type::Object(meta), "meta", name),
        ));
    }
    let definition = module.definition(
        name,
        &rust::attribute("provider", &settings),
        &provider_block::object(schema)?,
    );
    let configure = fill(
        include_str!("../../templates/port/configure.rs.in"),
        &[("PROVIDER", name)],
    );
    let header = "Ported from a schema, which does not show defaults, validators or environment variables. \
                  Take them from the Go source before a Rust type needs a client.";
    Ok(module.finish(
        &(rust::comment("//!", header) + "\n"),
        &format!("{definition}\n{configure}"),
    ))
}

/// Removes the `timeouts` block if the SDK can add one like it, and returns its arguments.
pub(super) fn take_timeouts(object: &mut Object) -> Option<Vec<String>> {
    let index = object.fields.iter().position(|it| it.name == "timeouts")?;
    let block = &object.fields[index];
    let Type::Object(inner) = &block.ty else {
        return None;
    };
    let is_limit = |it: &crate::model::Field| {
        let is_known = ["create", "read", "update", "delete", "default"].contains(&&*it.name);
        is_known
            && it.ty == Type::String
            && it.presence == Presence::Optional
            && it.options.is_empty()
    };
    let is_usual =
        block.presence == Presence::Optional && *block.options == [Setting::flag("block")];
    let arguments = Vec::from_iter(inner.fields.iter().map(|it| it.name.clone()));
    // With all four operations, `default` would have nothing to limit.
    if !is_usual || !inner.fields.iter().all(is_limit) || !(1..=4).contains(&arguments.len()) {
        return None;
    }
    object.fields.remove(index);
    Some(arguments)
}
