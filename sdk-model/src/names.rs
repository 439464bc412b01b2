//! The names that Terraform allows.

use std::fmt::Display;

/// What Terraform keeps for itself in a `provider` block.
pub const RESERVED_IN_PROVIDERS: [&str; 6] = [
    "alias",
    "version",
    "count",
    "depends_on",
    "for_each",
    "source",
];

/// What it keeps in the block of a resource, a data source or an ephemeral resource.
pub const RESERVED_IN_RESOURCES: [&str; 7] = [
    "connection",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "provider",
    "provisioner",
];

/// What APIs call a secret, with no case or punctuation.
pub const SECRETS: [&str; 22] = [
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "pwd",
    "secret",
    "token",
    "credential",
    "privatekey",
    "privkey",
    "apikey",
    "secretkey",
    "accesskey",
    "signingkey",
    "encryptionkey",
    "licensekey",
    "sharedkey",
    "masterkey",
    "authorizationheader",
    "connectionstring",
    "kubeconfig",
    "psk",
];

/// The Jaro-Winkler similarity above which a name is taken for a misspelling.
const LOOKS_ALIKE: f64 = 0.8;
const MOST_LISTED: usize = 40;

/// Whether it will do for an attribute or a type.
pub fn is_valid(name: &str) -> bool {
    let is_allowed = |it: char| matches!(it, 'a'..='z' | '0'..='9' | '_');
    name.chars().all(is_allowed) && name.starts_with(|it: char| !it.is_ascii_digit())
}

/// Completes a message about a name that is not among `known`.
pub fn suggestion(name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let known = Vec::from_iter(known.into_iter().map(|it| it.as_ref().to_owned()));
    let likeness = |other: &str| strsim::jaro_winkler(name, other);
    match known
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    {
        Some(closest) if likeness(closest) > LOOKS_ALIKE || known.len() > MOST_LISTED => {
            format!("did you mean `{closest}`?")
        }
        Some(_) => format!("expected one of `{}`", known.join("`, `")),
        None => "there are none".into(),
    }
}

/// "`a`, `b` or `c`"
pub fn list(names: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut names = Vec::from_iter(names.into_iter().map(|name| format!("`{name}`")));
    let last = names.pop().unwrap_or_default();
    if names.is_empty() {
        return last;
    }
    format!("{} {conjunction} {last}", names.join(", "))
}

/// The name of an argument at any depth, such as `rule.port`. It has no indices or keys.
pub fn nested(outer: &str, name: &str) -> String {
    if outer.is_empty() {
        name.to_owned()
    } else {
        format!("{outer}.{name}")
    }
}

/// Whether `name` is the argument `outer`, or one inside it.
pub fn is_within(name: &str, outer: &str) -> bool {
    name.strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The file of the fallback that stands beside a provider's file of this name.
pub fn fallback_of(provider: &std::ffi::OsStr) -> std::ffi::OsString {
    ["fallback-".as_ref(), provider].into_iter().collect()
}

/// `port`, for `rule.target_port`.
pub fn last_word(name: &str) -> &str {
    name.rsplit(['.', '_']).next().unwrap_or_default()
}
