//! The user's CLI configuration, with an override added. Naming a file in `TF_CLI_CONFIG_FILE` makes
//! the CLI skip all others, `credentials.tfrc.json` included, so they are gathered into one.

use crate::tooling::text_file;
use crate::{Result, ResultExt};
use serde_json::Value as Json;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

/// `unix_name` in the home directory, or its counterpart on Windows.
fn user_file(unix_name: &str, windows_name: &str) -> Option<PathBuf> {
    Some(if cfg!(windows) {
        variable("APPDATA")?.join(windows_name)
    } else {
        env::home_dir()?.join(unix_name)
    })
}

pub(super) fn user_directory() -> Option<PathBuf> {
    user_file(".terraform.d", "terraform.d")
}

fn entries(directory: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(directory)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    entries.sort();
    entries
}

fn files(is_tofu: bool) -> Vec<PathBuf> {
    if let Some(chosen) = variable("TF_CLI_CONFIG_FILE").or_else(|| variable("TERRAFORM_CONFIG")) {
        return Vec::from_iter(chosen.exists().then_some(chosen));
    }
    let xdg = variable("XDG_CONFIG_HOME")
        .filter(|_| is_tofu)
        .map(|directory| directory.join("opentofu"));
    let main = [
        user_file(".tofurc", "tofu.rc").filter(|_| is_tofu),
        user_file(".terraformrc", "terraform.rc"),
        xdg.as_ref().map(|directory| directory.join("tofurc")),
    ];
    let directory = user_directory()
        .filter(|directory| directory.exists())
        .or(xdg);
    let is_setting = |file: &PathBuf| {
        [".tfrc", ".tfrc.json"]
            .iter()
            .any(|end| file.to_string_lossy().ends_with(end))
    };
    let more = directory
        .iter()
        .flat_map(|directory| entries(directory))
        .filter(is_setting);
    main.into_iter()
        .flatten()
        .find(|file| file.exists())
        .into_iter()
        .chain(more)
        .collect()
}

pub(super) fn with_overrides(overrides: &str, is_tofu: bool) -> Result<String> {
    let mut all = String::new();
    for file in files(is_tofu) {
        let text = text_file::read(&file).summary(format!("cannot read {}", file.display()))?;
        all += &serde_json::from_str(&text).map_or(text, |json| as_hcl(&json));
        all.push('\n');
    }
    match place_for_overrides(&all) {
        Some(offset) => all.insert_str(offset, &format!("\n{overrides}")),
        None => {
            all += &format!(
                "provider_installation {{\n{overrides}{}}}\n",
                implied_methods()
            )
        }
    }
    Ok(all)
}

fn as_hcl(settings: &Json) -> String {
    let setting = |(name, value): (&String, &Json)| {
        let name = Json::from(&**name);
        match value {
            Json::Object(_) => format!("{name} {{\n{}}}\n", as_hcl(value)),
            Json::Array(blocks) if blocks.iter().any(Json::is_object) => blocks
                .iter()
                .map(|block| format!("{name} {{\n{}}}\n", as_hcl(block)))
                .collect(),
            _ => format!("{name} = {value}\n"),
        }
    };
    settings
        .as_object()
        .into_iter()
        .flatten()
        .map(setting)
        .collect()
}

/// Inside `provider_installation`: after the user's own overrides, so that ours win, and before
/// the installation methods, as the CLI demands.
fn place_for_overrides(hcl: &str) -> Option<usize> {
    let tokens =
        regex_lite::Regex::new(r#"#.*|//.*|(?s:/\*.*?\*/)|"(?:[^"\\]|\\.)*"|[\w-]+|[{}]"#).ok()?;
    let (mut depth, mut is_inside) = (0, false);
    for token in tokens
        .find_iter(hcl)
        .filter(|token| !token.as_str().starts_with(['#', '/']))
    {
        match token.as_str().trim_matches('"') {
            "provider_installation" if depth == 0 => is_inside = true,
            word if is_inside && depth == 1 && word != "dev_overrides" && word != "{" => {
                return Some(token.start());
            }
            _ => depth += i32::from(token.as_str() == "{") - i32::from(token.as_str() == "}"),
        }
    }
    None
}

/// What the CLI does with no `provider_installation` block, and stops doing once there is one.
fn implied_methods() -> String {
    let data = variable("XDG_DATA_HOME").or_else(|| Some(env::home_dir()?.join(".local/share")));
    let parents = [
        Some("terraform.d".into()),
        user_directory(),
        data.map(|data| data.join("terraform")),
    ];
    let (mut methods, mut mirrored) = (String::new(), Vec::new());
    for mirror in parents
        .into_iter()
        .flatten()
        .map(|parent| parent.join("plugins"))
        .filter(|mirror| mirror.is_dir())
    {
        methods += &format!(
            "  filesystem_mirror {{ path = {} }}\n",
            Json::from(mirror.to_string_lossy())
        );
        let hosts = entries(&mirror).into_iter().filter(|host| {
            host.file_name()
                .is_some_and(|it| it.to_string_lossy().contains('.'))
        });
        let providers = hosts
            .flat_map(|host| entries(&host))
            .flat_map(|namespace| entries(&namespace))
            .filter(|it| it.is_dir());
        mirrored
            .extend(providers.filter_map(|it| {
                Some(it.strip_prefix(&mirror).ok()?.to_str()?.replace('\\', "/"))
            }));
    }
    format!(
        "{methods}  direct {{ exclude = {} }}\n",
        Json::from(mirrored)
    )
}
