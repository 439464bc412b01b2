//! The description's security schemes.

use super::Provider;
use super::logins::{OAuth, Scheme, is_token};
use crate::openapi::document::Node;
use crate::openapi::mapping::Entry;
use anyhow::Result;

impl Provider {
    pub(super) fn add_schemes(&mut self, root: Node<'_>, chosen: Option<&Entry>) -> Result<()> {
        let declared = [
            root.get("components").resolved().get("securitySchemes"),
            root.get("securityDefinitions"),
        ];
        let mut schemes =
            Vec::from_iter(declared.into_iter().flat_map(|it| it.resolved().entries()));
        if let Some(entry) = chosen {
            let names = entry.texts()?;
            if let Some(unknown) = names
                .iter()
                .find(|name| schemes.iter().all(|(it, _)| it != *name))
            {
                return Err(entry.not_among(
                    unknown,
                    "security scheme",
                    schemes.iter().map(|(it, _)| *it),
                ));
            }
            schemes.retain(|(name, _)| names.contains(name));
        }
        let is_key = |it: Node<'_>| matches!(it.text("in"), "header" | "query");
        let key_count = schemes
            .iter()
            .filter(|(_, it)| is_key(it.resolved()))
            .count();
        let header_count = schemes
            .iter()
            .filter(|(_, it)| it.resolved().text("in") == "header")
            .count();
        for (name, node) in schemes {
            match scheme(node.resolved()) {
                // A key in a header has the first claim to the plain name.
Some(scheme @ Scheme::Query { .. }) => self.add_scheme(scheme, if key_count > 1 { name } else { "api_key" }),
Some(scheme) => {
                    self.add_scheme(scheme, if header_count > 1 { name } else { "api_key" })
                }
                None => self.notes.push(format!(
                    "the security scheme `{name}`: the client knows only the types `http`, `apiKey`, `oauth2` and `openIdConnect`"
                )),
            }
        }
        Ok(())
    }
}

fn scheme(node: Node<'_>) -> Option<Scheme<'_>> {
    let name = node.text("name");
    let is_token = is_token(name);
    let flow = node.get("flows").get("clientCredentials");
    Some(
        match (
            node.text("type"),
            &*node.text("scheme").to_lowercase(),
            node.text("in"),
        ) {
            ("basic", ..) | ("http", "basic", _) => Scheme::Basic,
            ("oauth2", ..) if flow.exists() => Scheme::OAuth(OAuth::at(flow.text("tokenUrl"))),
            ("oauth2", ..) if node.text("flow") == "application" => {
                Scheme::OAuth(OAuth::at(node.text("tokenUrl")))
            }
            ("http", "bearer", _) | ("oauth2" | "openIdConnect", ..) => Scheme::Bearer,
            ("apiKey", _, "header") if is_token => Scheme::Header {
                name,
                prefix: prefix_of(node),
            },
            ("apiKey", _, "query") if !name.is_empty() => Scheme::Query { name },
            ("apiKey", _, "cookie") if is_token => Scheme::Header {
                name: "Cookie",
                prefix: format!("{name}="),
            },
            _ => return None,
        },
    )
}

/// OpenAPI 2.0 has no bearer tokens, so descriptions say in words what goes before the key.
fn prefix_of(scheme: Node<'_>) -> String {
    if !scheme.text("name").eq_ignore_ascii_case("authorization") {
        return String::new();
    }
    let description = scheme.text("description");
    let said = description.to_lowercase();
    let says_token = ["\"token\"", "`token", "\"token "]
        .iter()
        .any(|it| said.contains(it));
    match prefix_in_sample(description) {
        _ if said.contains("bearer") => "Bearer ".into(),
        Some(prefix) => prefix.into(),
        None if says_token => "token ".into(),
        None => String::new(),
    }
}

/// What comes before the placeholder in `Token token=<KEY>` or `Authorization: Key {key}`.
fn prefix_in_sample(description: &str) -> Option<&str> {
    let sample =
        regex_lite::Regex::new(r#"(?:Authorization: *|[`"'])([A-Za-z-]+ (?:[a-z]+=)?)[<{$]"#);
    let found = sample.expect("it is valid").captures(description)?;
    Some(found.get(1)?.as_str())
}
