//! Where each CLI looks for its settings and for plugins.

use std::path::{Path, PathBuf};
use std::{env, fs};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cli {
    Terraform,
    OpenTofu,
}

impl Cli {
    /// Goes by the name of the program, or of the one that it links to.
    pub(super) fn of(program: &Path) -> Self {
        let is_tofu = |path: &Path| file_name(path).contains("tofu");
        if is_tofu(program) || program.canonicalize().is_ok_and(|target| is_tofu(&target)) {
            Self::OpenTofu
        } else {
            Self::Terraform
        }
    }

    /// The files that it loads, in order.
    pub(super) fn settings_files(self) -> Vec<PathBuf> {
        let chosen = variable("TF_CLI_CONFIG_FILE").or_else(|| variable("TERRAFORM_CONFIG"));
        if let Some(chosen) = chosen {
            return Vec::from_iter(chosen.exists().then_some(chosen));
        }
        let mut files = Vec::from_iter(self.main_settings_file());
        if let Some(directory) = self.settings_directory() {
            files.extend(entries(&directory).into_iter().filter(|it| is_settings(it)));
        }
        files
    }

    fn main_settings_file(self) -> Option<PathBuf> {
        let terraformrc = user_file(".terraformrc", "terraform.rc");
        let candidates = match self {
            Self::Terraform => vec![terraformrc],
            Self::OpenTofu => vec![
                user_file(".tofurc", "tofu.rc"),
                terraformrc,
                self.xdg_directory("XDG_CONFIG_HOME")
                    .map(|it| it.join("tofurc")),
            ],
        };
        candidates.into_iter().flatten().find(|file| file.exists())
    }

    fn settings_directory(self) -> Option<PathBuf> {
        let existing = user_directory().filter(|directory| directory.exists());
        existing.or_else(|| self.xdg_directory("XDG_CONFIG_HOME"))
    }

    /// Only OpenTofu has these, and it assumes no default for the variable.
    fn xdg_directory(self, base: &str) -> Option<PathBuf> {
        if self == Self::Terraform || cfg!(windows) {
            return None;
        }
        Some(variable(base)?.join("opentofu"))
    }

    /// The folders that it searches when it has no `provider_installation` block, in order.
    pub(super) fn implied_mirrors(self) -> Vec<PathBuf> {
        let mut parents = vec![PathBuf::from("terraform.d")];
        parents.extend(user_directory());
        parents.extend(self.xdg_directory("XDG_DATA_HOME"));
        parents.extend(user_data_directory());
        parents.extend(system_data_directories());
        parents.iter().map(|it| it.join("plugins")).collect()
    }
}

/// A mirror of the user's that both CLIs search.
pub(super) fn shared_mirror() -> Option<PathBuf> {
    let usual = user_directory()?;
    // OpenTofu reads its XDG folder only while `~/.terraform.d` does not exist.
    let parent = if !usual.exists() && may_have_xdg_settings() {
        user_data_directory()?
    } else {
        usual
    };
    Some(parent.join("plugins"))
}

/// The variable may be set only in the shell where OpenTofu is run.
fn may_have_xdg_settings() -> bool {
    Cli::OpenTofu.xdg_directory("XDG_CONFIG_HOME").is_some()
        || env::home_dir().is_some_and(|home| home.join(".config/opentofu").exists())
}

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

fn user_directory() -> Option<PathBuf> {
    user_file(".terraform.d", "terraform.d")
}

/// By the system's convention. OpenTofu has kept Terraform's names.
fn user_data_directory() -> Option<PathBuf> {
    if cfg!(windows) {
        return Some(variable("APPDATA")?.join("HashiCorp").join("Terraform"));
    }
    if cfg!(target_os = "macos") {
        return Some(env::home_dir()?.join("Library/Application Support/io.terraform"));
    }
    let base = match variable("XDG_DATA_HOME") {
        Some(chosen) if chosen.is_absolute() => chosen,
        _ => env::home_dir()?.join(".local/share"),
    };
    Some(base.join("terraform"))
}

fn system_data_directories() -> Vec<PathBuf> {
    if cfg!(windows) {
        return Vec::new();
    }
    if cfg!(target_os = "macos") {
        return vec!["/Library/Application Support/io.terraform".into()];
    }
    let bases = variable("XDG_DATA_DIRS").unwrap_or_else(|| "/usr/local/share:/usr/share".into());
    env::split_paths(&bases)
        .filter(|base| base.is_absolute())
        .map(|base| base.join("terraform"))
        .collect()
}

fn is_settings(file: &Path) -> bool {
    let name = file_name(file);
    name.ends_with(".tfrc") || name.ends_with(".tfrc.json")
}

pub(super) fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// In order of name. A folder that cannot be read has none.
pub(super) fn entries(directory: &Path) -> Vec<PathBuf> {
    let Ok(listing) = fs::read_dir(directory) else {
        return Vec::new();
    };
    let mut entries: Vec<_> = listing.flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}
