//! The user's CLI configuration, with an override added. Naming a file in `TF_CLI_CONFIG_FILE` makes
//! the CLI skip all others, `credentials.tfrc.json` included, so they are gathered into one.

use super::locations::Cli;
use super::mirrors;
use super::settings_file::{self, Setting, nesting, tokens};
use crate::Result;
use crate::text_file;

pub(super) fn with_overrides(overrides: &str, cli: Cli) -> Result<String> {
    let mut settings = Vec::new();
    for file in cli.settings_files() {
        let text = text_file::read(&file)?;
        merge(&mut settings, settings_file::parse(&text));
    }
    let installation = settings
        .iter_mut()
        .find(|it| it.name() == "provider_installation");
    match installation {
        Some(installation) => add_overrides(installation, overrides),
        None => {
            let methods = mirrors::implied_methods(cli)?;
            let block = format!("provider_installation {{\n{overrides}{methods}}}");
            settings.extend(settings_file::parse(&block));
        }
    }
    Ok(settings.iter().map(|it| format!("{}\n", it.text)).collect())
}

/// Within one file the last value wins, so what the CLI ranks otherwise between files is left out.
fn merge(earlier: &mut Vec<Setting>, mut file: Vec<Setting>) {
    file.retain(|later| !earlier.iter().any(|it| outranks(it, later)));
    earlier.retain(|it| !file.iter().any(|later| is_replaced(it, later)));
    for later in file {
        let protocols = earlier.iter_mut().find(|it| is_registry_protocols(it));
        match protocols {
            Some(protocols) if is_registry_protocols(&later) => fill_in(protocols, &later),
            _ => earlier.push(later),
        }
    }
}

/// The first cache folder that is named holds, and so does a switch that any file turns on.
fn outranks(earlier: &Setting, later: &Setting) -> bool {
    let is_final = match earlier.name() {
        "plugin_cache_dir" => earlier.value != "\"\"",
        _ => earlier.value == "true",
    };
    is_final && earlier.header == later.header
}

/// A block for a host replaces the whole of an earlier one.
fn is_replaced(earlier: &Setting, later: &Setting) -> bool {
    let is_labelled = earlier.header.len() > 1;
    matches!(earlier.name(), "host" | "credentials")
        && is_labelled
        && earlier.header == later.header
}

/// OpenTofu allows one such block to a file, and takes each argument from the first that has it.
fn is_registry_protocols(setting: &Setting) -> bool {
    setting.name() == "registry_protocols" && setting.body().is_some()
}

fn fill_in(earlier: &mut Setting, later: &Setting) {
    let winning = earlier.body().unwrap_or_default();
    let fallback = later.body().unwrap_or_default();
    earlier.value = format!("{{\n{fallback}\n{winning}\n}}");
    earlier.text = format!("{} {}", earlier.name(), earlier.value);
}

/// After the user's own overrides, so that ours win, and before the installation methods, as the
/// CLI demands.
fn add_overrides(installation: &mut Setting, overrides: &str) {
    let mut depth = 0;
    let first_method_or_end = tokens(&installation.text).find(|token| {
        let word = token.as_str().trim_matches('"');
        let is_found = depth == 1 && word != "dev_overrides" && word != "{";
        depth += nesting(token.as_str());
        is_found
    });
    if let Some(offset) = first_method_or_end.map(|token| token.start()) {
        let lines = format!("\n{overrides}");
        installation.text.insert_str(offset, &lines);
    }
}
