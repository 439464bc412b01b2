//! Names that Rust, Terraform and file systems accept.

use anyhow::{Result, bail};
use heck::{ToSnakeCase, ToUpperCamelCase};
use std::collections::BTreeSet;
use std::str::FromStr;

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final fn for gen \
    if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try type typeof unsafe \
    unsized use virtual where while yield";
const KEYWORDS_WITH_NO_RAW_FORM: &str = "crate self super";

/// `mod.rs` is no module's file, and Windows has no files of the other names.
const NO_FILE_NAMES: &str = "mod con prn aux nul com1 com2 com3 com4 lpt1 lpt2 lpt3";

/// What a handler's author would expect to be Rust's or tfsdk's.
const TAKEN_TYPES: &str = "Self Option Some None Result Ok Err String Vec Box Default Clone Copy Debug Drop Fn From Into Iterator \
    Send Sized Sync Eq Ord BTreeMap Action ByteString Client Computed Config Configure ConfigureContext Context DataSource Dynamic Ephemeral Error \
    FieldType Import ImportByIdentity Invoke Json Known Lifecycle List ListResults Lookup Number Object Open Paging Parsed Plan \
    PlanContext Provider Registry Resource ResultExt Sensitive Serde Set SystemTime Validate Variadic WriteOnly";

fn is_among(words: &str, name: &str) -> bool {
    words.split_whitespace().any(|word| word == name)
}

/// In `snake_case`, of ASCII alone, and starting with a letter.
pub(crate) fn snake(text: &str) -> String {
    let name = text
        .replace(|it: char| !it.is_ascii_alphanumeric(), "_")
        .to_snake_case();
    match name.chars().next() {
        None => "unnamed".into(),
        Some('0'..='9') => format!("n{name}"),
        Some(_) => name,
    }
}

pub(crate) fn pascal(text: &str) -> String {
    snake(text).to_upper_camel_case()
}

pub(crate) fn provider_struct(name: &str) -> String {
    Scope::of_types().claim(&[pascal(name), pascal(name) + "Provider"], "")
}

/// Those would be the test's own root, or hide a crate from it.
pub(crate) fn test_module(module: &str) -> String {
    if matches!(module, "main" | "lib" | "tfsdk" | "std" | "own_settings") {
        format!("{module}_tests")
    } else {
        module.to_owned()
    }
}

/// The names that one namespace has given out.
#[derive(Clone, Default)]
pub(crate) struct Scope(BTreeSet<String>);

impl Scope {
    /// The first of `wishes` that is free, or else the last with a number.
    pub(crate) fn claim(&mut self, wishes: &[String], separator: &str) -> String {
        let last = &wishes[wishes.len() - 1];
        let mut candidates = wishes
            .iter()
            .cloned()
            .chain((2..).map(|number| format!("{last}{separator}{number}")));
        candidates
            .find(|name| self.0.insert(name.clone()))
            .expect("the numbers never end")
    }

    pub(crate) fn without(taken: &[&str]) -> Self {
        Self(taken.iter().map(|it| it.to_string()).collect())
    }

    pub(crate) fn of_types() -> Self {
        Self(TAKEN_TYPES.split_whitespace().map(str::to_owned).collect())
    }

    /// For a field, a parameter or a function.
    pub(crate) fn identifier(&mut self, name: &str) -> String {
        let suffix = if is_among(KEYWORDS_WITH_NO_RAW_FORM, &snake(name)) {
            "_"
        } else {
            ""
        };
        let name = self.claim(&[snake(name) + suffix], "_");
        if is_among(KEYWORDS, &name) {
            format!("r#{name}")
        } else {
            name
        }
    }

    /// For a module and its file.
    pub(crate) fn module(&mut self, name: &str) -> String {
        // File systems allow some 255 bytes.
        let name: String = snake(name).chars().take(120).collect();
        let is_taken = [KEYWORDS, KEYWORDS_WITH_NO_RAW_FORM, NO_FILE_NAMES]
            .iter()
            .any(|words| is_among(words, &name));
        self.claim(&[if is_taken { name + "_" } else { name }], "_")
    }
}

/// A provider's address.
pub(crate) struct Source {
    pub(crate) address: String,
    pub(crate) name: String,
}

impl Source {
    /// For a provider that is not published yet.
    pub(crate) fn example(name: &str) -> Self {
        Self {
            address: format!("example/{name}"),
            name: name.to_owned(),
        }
    }
}

impl FromStr for Source {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let address = text.trim().to_lowercase();
        let parts = Vec::from_iter(address.split('/'));
        let is_plain = |part: &&str| {
            !part.is_empty()
                && part
                    .chars()
                    .all(|it| it.is_ascii_alphanumeric() || "-._:".contains(it))
        };
        if !matches!(parts.len(), 2 | 3) || !parts.iter().all(is_plain) {
            bail!("`{text}` is no provider's address; write it like `acme/acme`");
        }
        Ok(Self {
            name: provider(parts[parts.len() - 1])?,
            address,
        })
    }
}

/// A provider's name, with or without the prefix that its crate has. Terraform refuses one that starts with `terraform-`.
pub(crate) fn provider(text: &str) -> Result<String> {
    let name = text
        .trim()
        .trim_start_matches("terraform-provider-")
        .trim_start_matches("terraform-");
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    if !name.split('-').all(is_word) || !name.starts_with(|it: char| it.is_ascii_lowercase()) {
        bail!(
            "`{text}` is no provider's name; Terraform allows `a-z`, `0-9` and single dashes, starting with a letter"
        );
    }
    Ok(name.to_owned())
}

/// Without the characters that could steer a terminal, end a comment, or show code in another order.
/// The joiners stay, since emoji and Persian need them.
pub(crate) fn printable(text: &str) -> String {
    let is_hidden = |it: char| {
        it.is_control()
            || matches!(it, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
    };
    let text = text
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\t', "    ");
    text.replace(|it| it != '\n' && is_hidden(it), "")
}

pub(crate) fn one_line(text: &str) -> String {
    Vec::from_iter(printable(text).split_whitespace()).join(" ")
}

#[test]
fn joiners_stay_and_marks_of_direction_go() {
    assert_eq!(printable("👨\u{200d}🎨\u{202e}\u{200f}"), "👨\u{200d}🎨");
}
