//! Has the SDK plan each edit with what was found, and says where that is not what the binary planned.

use super::Inquiry;
use super::edits::Edit;
use super::plans::{Plan, is_same, is_unknown};
use crate::openapi::StandIn;
use crate::port::schema::for_rust;
use anyhow::{Result, anyhow, bail};
use serde_json::Value as Json;
use tfsdk::Registry;
use tfsdk::tooling::{Caller, Change, InProcess, Unbuilt};
use tfsdk_model::{Presence, Resource, Sdkv2, names};

impl Inquiry<'_> {
    pub(super) fn replay(&self, type_name: &str) -> Result<Vec<String>> {
        let (model, kept) = (self.model(type_name)?, self.kept_if_left_out());
        let register =
            move |registry: &mut Registry<StandIn>| tfsdk_rest::register(registry, &model);
        let prefix = type_name.split('_').next().unwrap_or_default();
        if let Some(flaw) = Unbuilt::new(prefix, tfsdk::schema::ObjectSchema::new(""), &register)
            .flaws()
            .first()
        {
            bail!("tfsdk cannot declare what it does: {flaw}");
        }
        let unused = tfsdk_rest::Client::builder("http://127.0.0.1:1")
            .build()
            .map_err(|it| anyhow!("{it}"))?;
        let provider = InProcess::with::<StandIn>(unused, register);
        let differs = |edit: &Edit| {
            let difference = self.difference(
                edit,
                &own_plan(&mut provider.caller(), type_name, edit, &kept),
            )?;
            Some(crate::names::one_line(&format!(
                "{}: {difference:.300}",
                edit.description
            )))
        };
        Ok(self.edits.iter().filter_map(differs).collect())
    }

    fn model(&self, type_name: &str) -> Result<Resource> {
        let mut model = Resource {
            name: type_name.to_owned(),
            object: for_rust(&self.found)?,
            ..Resource::default()
        };
        model.options.sdkv2 = self.is_of_sdkv2.then(Sdkv2::default);
        if let Some(id) = model.object.field_mut("id").filter(|_| self.is_of_sdkv2) {
            id.presence = Presence::Computed;
        }
        Ok(model)
    }

    fn difference(&self, edit: &Edit, own: &Result<Plan, String>) -> Option<String> {
        let (go, own) = match (&edit.plan, own) {
            (Err(_), Err(_)) => return None,
            (Err(said), Ok(_)) => return Some(format!("only Go refuses it: {said}")),
            (Ok(_), Err(said)) => return Some(format!("only the struct refuses it: {said}")),
            (Ok(go), Ok(own)) => (go, own),
        };
        if go.change != own.change {
            return Some(format!(
                "Go plans {}, and the struct {}{}",
                describe(go.change),
                describe(own.change),
                self.inputs(edit)
            ));
        }
        let mut found = Vec::new();
        collect_differences("", &go.values, &own.values, &mut found);
        let ((name, theirs, ours), others) = found
            .split_first()
            .filter(|_| go.change != Change::Replace)?;
        // The value may be today's date, and the same binary must give the same files.
        let theirs = if is_unknown(ours) {
            "a known value".to_owned()
        } else {
            shown(theirs)
        };
        let others = Vec::from_iter(others.iter().map(|it| &it.0));
        let also = if others.is_empty() {
            String::new()
        } else {
            format!("; likewise {}", names::list(others, "and"))
        };
        Some(format!(
            "Go plans `{name}` as {theirs}, and the struct as {}{also}",
            shown(ours)
        ))
    }

    fn inputs(
        &self,
        Edit {
            argument,
            prior,
            config,
            ..
        }: &Edit,
    ) -> String {
        let [old, new] = [prior, config].map(|it| shown(self.value_in(it, argument)));
        if argument.is_empty() {
            String::new()
        } else {
            format!(", from {old} to {new}")
        }
    }
}

fn collect_differences<'j>(
    name: &str,
    go: &'j Json,
    own: &'j Json,
    found: &mut Vec<(String, &'j Json, &'j Json)>,
) {
    match (go, own) {
        _ if is_same(go, own) => {}
        (Json::Object(entries), Json::Object(_))
            if !is_unknown(go) && !is_unknown(own) && !entries.is_empty() =>
        {
            let count = found.len();
            entries.iter().for_each(|(key, it)| {
                collect_differences(&names::nested(name, key), it, &own[key], found)
            });
            found.extend((found.len() == count).then(|| (name.to_owned(), go, own)));
        }
        (Json::Array(one), Json::Array(other)) if one.len() == 1 && other.len() == 1 => {
            collect_differences(name, &one[0], &other[0], found)
        }
        _ => found.push((name.to_owned(), go, own)),
    }
}

fn own_plan(
    host: &mut Caller<'_>,
    type_name: &str,
    edit: &Edit,
    kept: &[String],
) -> Result<Plan, String> {
    let validated = host.validate(type_name, &edit.config);
    if let Some(error) = validated.errors().into_iter().next() {
        return Err(error.text);
    }
    // As the hook that is written for these does.
    let mut config = edit.config.clone();
    for name in kept.iter().filter(|it| edit.config[it].is_null()) {
        config[name] = edit.prior[name].clone();
    }
    let planned = host.plan(type_name, &host.made_up(type_name, &edit.prior), &config);
    let (change, values) = (planned.reply.change(), planned.reply.values());
    match planned.errors().into_iter().next() {
        Some(error) => Err(error.text),
        None => Ok(Plan {
            change: if is_same(&edit.prior, &values) && !edit.prior.is_null() {
                Change::None
            } else {
                change
            },
            values,
            is_of_sdkv2: false,
        }),
    }
}

fn shown(value: &Json) -> String {
    match is_unknown(value) {
        true => "known after apply".into(),
        false => format!(
            "{:.120}",
            value
                .to_string()
                .replace(&tfsdk::tooling::unknown().to_string(), "(unknown)")
        ),
    }
}

fn describe(change: Change) -> &'static str {
    match change {
        Change::Update => "an update",
        Change::Replace => "a replacement",
        Change::Create => "a create",
        _ => "no change",
    }
}
