//! Which values cannot touch another host, or somebody's object.

use super::json;
use super::values::{names_another_object, words};
use regex_lite::Regex;
use serde_json::Value as Json;
use std::sync::LazyLock;
use tfsdk_model::Field;

/// Whether it may get a value that something else has. A create may take over an object of the same name.
pub(super) fn may_borrow(field: &Field) -> bool {
    let is_name = names_another_object(field)
        || matches!(
            tfsdk_model::names::last_word(&field.name),
            "name" | "slug" | "title" | "key" | "id" | "ids" | "email" | "path"
        );
    !is_name && !field.has_secret() && !names_somebody(&field.name)
}

pub(super) fn names_somebody(name: &str) -> bool {
    const PEOPLE: [&str; 9] = [
        "owner",
        "user",
        "username",
        "assignee",
        "collaborator",
        "member",
        "author",
        "reviewer",
        "login",
    ];
    words(name).any(|it| PEOPLE.contains(&it.trim_end_matches('s')))
}

/// Such as the permission `repo.code`, which only looks like a host.
pub(super) fn is_dotted_name(field: &Field, value: &Json) -> bool {
    let is_of_words = matches!(
        tfsdk_model::names::last_word(&field.name).trim_end_matches('s'),
        "type" | "unit" | "event" | "permission" | "scope" | "action" | "role" | "kind"
    );
    is_of_words
        && value.as_str().is_some_and(|it| {
            it.chars()
                .all(|it| it.is_ascii_alphabetic() || matches!(it, '.' | '_'))
        })
}

/// A server may contact a host that it is given.
pub(super) fn is_harmless(value: &Json) -> bool {
    static HOST: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?i)(?:://|@)([\w.\[\]:-]+)|\b((?:[a-z0-9-]+\.)+[a-z]{2,})\b|(\d+\.\d+\.\d+\.\d+)",
        )
        .expect("it is valid")
    });
    const RESERVED: [&str; 7] = [
        "127.",
        "192.0.2.",
        "198.51.100.",
        "203.0.113.",
        "localhost",
        "example.com",
        "example.org",
    ];
    let is_reserved = |host: &str| {
        RESERVED.iter().any(|it| {
            if it.ends_with('.') {
                host.starts_with(it)
            } else {
                host.split(':')
                    .next()
                    .is_some_and(|host| host == *it || host.ends_with(&format!(".{it}")))
            }
        })
    };
    let mut hosts = json::texts(value)
        .into_iter()
        .flat_map(|it| HOST.captures_iter(it));
    // An expression or a template would not stay text in an example.
    hosts.all(|it| {
        it.iter()
            .skip(1)
            .flatten()
            .all(|host| is_reserved(host.as_str()))
    }) && !value.to_string().contains("${")
}

#[test]
fn only_reserved_hosts_are_harmless() {
    for (text, is_so) in [
        ("http://127.0.0.1:1/a", true),
        ("a@b.example.com", true),
        ("plain", true),
        ("https://api.acme.io/x", false),
        ("http://intranet/", false),
        ("169.254.169.254", false),
        ("notexample.com", false),
    ] {
        assert_eq!(
            is_harmless(&serde_json::json!({"a": [text]})),
            is_so,
            "{text}"
        );
    }
}
