//! The `provider` block: the API's address, and the description's ways to log in.

use super::document::Node;
use super::mapping::Entry;
use crate::names::{self, Scope, Source};
use anyhow::Result;
use tfsdk_model::names::RESERVED_IN_PROVIDERS;
use tfsdk_model::rest::{Login, Rest};
use tfsdk_model::{Field, Object, Presence, Several, Type};

pub(crate) struct Provider {
    pub(crate) model: tfsdk_model::Provider,
    pub(super) notes: Vec<String>,
    names: Scope,
    /// What follows the address that the user gives, if the description has only a path.
    pub(crate) base_path: Option<String>,
}

enum Scheme<'a> {
    Bearer,
    Basic,
    Header { name: &'a str, prefix: String },
    ClientCredentials { token_url: &'a str },
}

impl Provider {
    pub(super) fn new(name: &str, root: Node<'_>, mapping: Option<&Entry>) -> Result<Self> {
        let none = Entry::default();
        let mapping = mapping.unwrap_or(&none);
        mapping.options(&[&["source", "endpoint", "auth"][..], &Rest::SHARED].concat())?;
        let title = names::one_line(root.get("info").text("title"));
        let doc = format!(
            "Manages the objects of {}.",
            if title.is_empty() { name } else { &title }
        );
        let mut provider = Self {
            model: tfsdk_model::Provider {
                name: name.to_owned(),
                source: source(name, mapping)?.address,
                config: Object {
                    doc,
                    ..Object::default()
                },
                ..Default::default()
            },
            notes: Vec::new(),
            names: Scope::without(&[&RESERVED_IN_PROVIDERS[..], &["endpoint"]].concat()),
            base_path: None,
        };
        match mapping.text_of("endpoint")? {
            Some(url) if is_url(url) => provider.add_default_endpoint(url),
            given => provider.add_endpoint(given.map_or_else(|| server(root), str::to_owned)),
        }
        provider.add_schemes(root, mapping.get("auth"))?;
        Ok(provider)
    }

    pub(super) fn variable(&self, argument: &str) -> String {
        format!("{}_{argument}", self.model.name)
            .replace('-', "_")
            .to_uppercase()
    }

    pub(super) fn variables(&self) -> Vec<&str> {
        let fields = self.model.config.fields.iter();
        fields
            .flat_map(|it| it.tf.env.iter().map(|it| &**it))
            .collect()
    }

    fn add_argument(&mut self, name: &str, doc: &str) -> &mut Field {
        let mut field = Field {
            doc: doc.to_owned(),
            ..Field::new(name, Type::String, Presence::Optional)
        };
        field.tf.env = Several(vec![self.variable(name)]);
        let fields = &mut self.model.config.fields;
        fields.push(field);
        fields.last_mut().expect("it has just been added")
    }

    fn add_default_endpoint(&mut self, url: &str) {
        self.add_argument("endpoint", "The API's base URL.")
            .set_default(url.trim_end_matches('/').into());
    }

    fn add_endpoint(&mut self, server: String) {
        if is_real_url(&server) {
            return self.add_default_endpoint(&server);
        }
        self.add_argument(
            "endpoint",
            "The server's address, such as `https://api.example.com`.",
        )
        .nullable = false;
        let path = server.split_once("://").map_or(&*server, |(_, rest)| {
            &rest[rest.find('/').unwrap_or(rest.len())..]
        });
        let path = path.trim_end_matches('/');
        self.base_path =
            (super::path::is_plain(path) && !path.contains('{')).then(|| path.to_owned());
    }

    fn add_schemes(&mut self, root: Node<'_>, chosen: Option<&Entry>) -> Result<()> {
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
        let header_count = schemes
            .iter()
            .filter(|(_, it)| it.resolved().text("in") == "header")
            .count();
        for (name, node) in schemes {
            match scheme(node.resolved()) {
                Some(scheme) => {
                    self.add_scheme(scheme, if header_count > 1 { name } else { "api_key" })
                }
                None => self.notes.push(format!(
                    "the security scheme `{name}`: the client logs in only with headers, and knows the types `http`, `apiKey`, `oauth2` and `openIdConnect`"
                )),
            }
        }
        Ok(())
    }

    fn add_scheme(&mut self, scheme: Scheme<'_>, key_name: &str) {
        const BASIC: &str = "For basic authentication.";
        const OAUTH: &str = "For OAuth 2.0's client credentials.";
        let login = match scheme {
            Scheme::Bearer
                if self
                    .model
                    .logins
                    .iter()
                    .any(|it| matches!(it, Login::Bearer { .. })) =>
            {
                return;
            }
            Scheme::Bearer => Login::Bearer {
                token: self.add_secret("token", "A bearer token."),
            },
            Scheme::Header { name, prefix } => {
                let wish = if prefix.ends_with(' ') {
                    "token"
                } else {
                    key_name
                };
                let key = self.add_secret(wish, &format!("Sent in the `{name}` header."));
                Login::Header {
                    key,
                    name: name.to_owned(),
                    prefix,
                }
            }
            Scheme::Basic => Login::Basic {
                username: self.add_setting("username", BASIC).name.clone(),
                password: self.add_secret("password", BASIC),
            },
            Scheme::ClientCredentials { token_url } => Login::Oauth2 {
                client_id: self.add_setting("client_id", OAUTH).name.clone(),
                client_secret: self.add_secret("client_secret", OAUTH),
                scope: self
                    .add_setting("scope", "The scopes to ask for, with spaces between them.")
                    .name
                    .clone(),
                token_url: self
                    .add_setting(
                        "token_url",
                        "Where tokens come from, if not from the API's usual place.",
                    )
                    .name
                    .clone(),
                usual_url: if is_real_url(token_url) {
                    token_url.to_owned()
                } else {
                    path_of(token_url)
                },
            },
        };
        self.model.logins.push(login);
    }

    fn add_setting(&mut self, wish: &str, doc: &str) -> &mut Field {
        let name = self.names.claim(&[names::snake(wish)], "_");
        self.add_argument(&name, doc)
    }

    /// Returns its name.
    fn add_secret(&mut self, wish: &str, doc: &str) -> String {
        let field = self.add_setting(wish, doc);
        field.sensitive = true;
        field.name.clone()
    }
}

/// With one slash at its start, so that it stays on the API's server.
fn path_of(url: &str) -> String {
    let path = url
        .split_once("://")
        .map_or(url, |(_, rest)| rest.split_once('/').unwrap_or_default().1);
    format!(
        "/{}",
        path.trim_start_matches(|it: char| "/\\".contains(it) || it.is_whitespace())
    )
}

fn source(name: &str, mapping: &Entry) -> Result<Source> {
    let Some(given) = mapping.get("source") else {
        return Ok(Source::example(name));
    };
    let source: Source = given.blame(given.text()?.parse())?;
    if source.name != name {
        return Err(given.mistake(format!(
            "the address must end in the provider's name, `{name}`"
        )));
    }
    Ok(source)
}

fn is_url(text: &str) -> bool {
    let is_plain = |it: char| it.is_ascii_graphic() && !"{}<>\"`@".contains(it);
    (text.starts_with("https://") || text.starts_with("http://")) && text.chars().all(is_plain)
}

/// Credentials go to a default address unasked, so its host must be no placeholder.
fn is_real_url(text: &str) -> bool {
    const PLACEHOLDERS: [&str; 14] = [
        "example",
        "subdomain",
        "tenant",
        "hostname",
        "host",
        "server",
        "domain",
        "instance",
        "company",
        "mycompany",
        "changeme",
        "invalid",
        "xxx",
        "my",
    ];
    let host = text
        .split(['/', '?'])
        .nth(2)
        .unwrap_or_default()
        .to_lowercase();
    let is_placeholder = |word: &str| PLACEHOLDERS.contains(&word) || word.starts_with("your");
    is_url(text) && !host.split(['.', '-', '_', ':']).any(is_placeholder)
}

/// The first server's URL, or just its path. A variable in the host stays, unless it has choices.
fn server(root: Node<'_>) -> String {
    if let Some(server) = root.get("servers").items().next() {
        let with_default =
            |url: String, (name, variable): (&str, Node<'_>)| match variable.get("default").json {
                serde_json::Value::String(default) if url.len() < 2_000 => {
                    url.replacen(&format!("{{{name}}}"), default, 1)
                }
                serde_json::Value::Number(default) => {
                    url.replacen(&format!("{{{name}}}"), &default.to_string(), 1)
                }
                _ => url,
            };
        let host = server
            .text("url")
            .splitn(4, '/')
            .take(3)
            .last()
            .filter(|_| !server.text("url").starts_with('/'));
        let is_in_host = |name: &str| {
            server.text("url").starts_with(&format!("{{{name}}}"))
                || host.is_some_and(|it| it.contains(&format!("{{{name}}}")))
        };
        return server
            .get("variables")
            .entries()
            .filter(|(name, it)| !is_in_host(name) || it.get("enum").exists())
            .fold(server.text("url").to_owned(), with_default);
    }
    let schemes = Vec::from_iter(
        root.get("schemes")
            .items()
            .filter_map(|it| it.json.as_str()),
    );
    match (root.text("host"), root.text("basePath")) {
        ("", path) => path.to_owned(),
        (host, path) if schemes == ["http"] => format!("http://{host}{path}"),
        (host, path) => format!("https://{host}{path}"),
    }
}

fn scheme(node: Node<'_>) -> Option<Scheme<'_>> {
    let name = node.text("name");
    let is_token = !name.is_empty()
        && name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it));
    let flow = node.get("flows").get("clientCredentials");
    Some(
        match (
            node.text("type"),
            &*node.text("scheme").to_lowercase(),
            node.text("in"),
        ) {
            ("basic", ..) | ("http", "basic", _) => Scheme::Basic,
            ("oauth2", ..) if flow.exists() => Scheme::ClientCredentials {
                token_url: flow.text("tokenUrl"),
            },
            ("oauth2", ..) if node.text("flow") == "application" => Scheme::ClientCredentials {
                token_url: node.text("tokenUrl"),
            },
            ("http", "bearer", _) | ("oauth2" | "openIdConnect", ..) => Scheme::Bearer,
            ("apiKey", _, "header") if is_token => Scheme::Header {
                name,
                prefix: prefix_of(node).to_owned(),
            },
            ("apiKey", _, "cookie") if is_token => Scheme::Header {
                name: "Cookie",
                prefix: format!("{name}="),
            },
            _ => return None,
        },
    )
}

/// OpenAPI 2.0 has no bearer tokens, so descriptions say in words what goes before the key.
fn prefix_of(scheme: Node<'_>) -> &'static str {
    let said = scheme.text("description").to_lowercase();
    let says_token = ["\"token\"", "`token", "\"token "]
        .iter()
        .any(|it| said.contains(it));
    match scheme.text("name").eq_ignore_ascii_case("authorization") {
        true if said.contains("bearer") => "Bearer ",
        true if says_token => "token ",
        _ => "",
    }
}
