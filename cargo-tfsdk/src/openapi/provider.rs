//! The `provider` block: the API's address, and the description's ways to log in.

use super::document::Node;
use super::mapping::Entry;
use crate::layout::Layout;
use crate::model::{Field, Object, Presence, Secrecy, Setting, Type};
use crate::names::{self, Scope, Source};
use crate::project::fill;
use crate::rust::{self, Module, string};
use anyhow::Result;

const RESERVED: [&str; 7] = [
    "alias",
    "version",
    "count",
    "depends_on",
    "for_each",
    "source",
    "endpoint",
];

pub(super) struct Provider {
    pub(super) source: Source,
    pub(super) config: Object,
    pub(super) notes: Vec<String>,
    names: Scope,
    /// What follows the address that the user gives, if the description has only a path.
    base_path: Option<String>,
    /// Statements that give `client` its credentials.
    logins: String,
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
        mapping.options(&["source", "endpoint", "auth"])?;
        let title = names::one_line(root.get("info").text("title"));
        let doc = format!(
            "Manages the objects of {}.",
            if title.is_empty() { name } else { &title }
        );
        let mut provider = Self {
            source: source(name, mapping)?,
            config: Object {
                doc,
                ..Object::default()
            },
            notes: Vec::new(),
            names: Scope::without(&RESERVED),
            base_path: None,
            logins: String::new(),
        };
        match mapping.text_of("endpoint")? {
            Some(url) if is_url(url) => provider.add_default_endpoint(url),
            given => provider.add_endpoint(given.map_or_else(|| server(root), str::to_owned)),
        }
        provider.add_schemes(root, mapping.get("auth"))?;
        Ok(provider)
    }

    pub(super) fn variable(&self, argument: &str) -> String {
        format!("{}_{argument}", self.source.name)
            .replace('-', "_")
            .to_uppercase()
    }

    pub(super) fn variables(&self) -> Vec<&str> {
        let fields = self.config.fields.iter();
        fields.filter_map(|it| it.options.text("env")).collect()
    }

    fn add_argument(&mut self, name: &str, doc: &str, presence: Presence) -> &mut Field {
        let mut field = Field::new(name, Type::String, presence);
        field.doc = doc.to_owned();
        field
            .options
            .set(Setting::literal("env", self.variable(name)));
        self.config.fields.push(field);
        self.config
            .fields
            .last_mut()
            .expect("it has just been added")
    }

    fn add_default_endpoint(&mut self, url: &str) {
        let endpoint = self.add_argument("endpoint", "The API's base URL.", Presence::Always);
        endpoint
            .options
            .set(Setting::literal("default", url.trim_end_matches('/')));
    }

    fn add_endpoint(&mut self, server: String) {
        if is_real_url(&server) {
            return self.add_default_endpoint(&server);
        }
        self.add_argument(
            "endpoint",
            "The server's address, such as `https://api.example.com`.",
            Presence::Always,
        );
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
        let statements = match scheme {
            Scheme::Bearer if self.logins.contains(".bearer(") => return,
            Scheme::Bearer => {
                let token = self.add_credential("token", "A bearer token.", Secrecy::Sensitive);
                format!(
                    "if let Some(token) = &self.{token} {{ client = client.bearer(token.expose()); }}\n"
                )
            }
            Scheme::Header { name, prefix } => self.header_login(name, &prefix, key_name),
            Scheme::Basic => {
                let username =
                    self.add_credential("username", "For basic authentication.", Secrecy::Shown);
                let password = self.add_credential(
                    "password",
                    "For basic authentication.",
                    Secrecy::Sensitive,
                );
                fill(
                    include_str!("../../templates/openapi/basic.rs.in"),
                    &[("USERNAME", &username), ("PASSWORD", &password)],
                )
            }
            Scheme::ClientCredentials { token_url } => self.oauth2_login(token_url),
        };
        self.logins += &statements;
    }

    /// Returns its identifier.
    fn add_credential(&mut self, wish: &str, doc: &str, secrecy: Secrecy) -> String {
        let name = self.names.claim(&[names::snake(wish)], "_");
        self.add_argument(&name, doc, Presence::Optional).secrecy = secrecy;
        Scope::default().identifier(&name)
    }

    fn header_login(&mut self, header: &str, prefix: &str, key_name: &str) -> String {
        let wish = if prefix.ends_with(' ') {
            "token"
        } else {
            key_name
        };
        let key = self.add_credential(
            wish,
            &format!("Sent in the `{header}` header."),
            Secrecy::Sensitive,
        );
        let value = match prefix {
            "" => "key.expose()".to_owned(),
            prefix => format!(
                "&format!({}, key.expose())",
                string(&format!("{prefix}{{}}"))
            ),
        };
        format!(
            "if let Some(key) = &self.{key} {{ client = client.secret_header({}, {value}); }}\n",
            string(header)
        )
    }

    fn oauth2_login(&mut self, token_url: &str) -> String {
        let id = self.add_credential(
            "client_id",
            "For OAuth 2.0's client credentials.",
            Secrecy::Shown,
        );
        let secret = self.add_credential(
            "client_secret",
            "For OAuth 2.0's client credentials.",
            Secrecy::Sensitive,
        );
        let scopes = self.add_credential(
            "scope",
            "The scopes to ask for, with spaces between them.",
            Secrecy::Shown,
        );
        let url = self.add_credential(
            "token_url",
            "Where tokens come from, if not from the API's usual place.",
            Secrecy::Shown,
        );
        let usual = match token_url {
            _ if is_real_url(token_url) => format!("{}.to_owned()", string(token_url)),
            url => format!(
                "endpoint.split('/').take(3).collect::<Vec<_>>().join(\"/\") + {}",
                string(&format!(
                    "/{}",
                    url.split_once("://")
                        .map_or(url, |(_, rest)| rest.split_once('/').unwrap_or_default().1)
                        .trim_start_matches('/')
                ))
            ),
        };
        let values = [
            ("ID", &*id),
            ("SECRET", &secret),
            ("SCOPE", &scopes),
            ("URL", &url),
            ("USUAL", &usual),
        ];
        fill(
            include_str!("../../templates/openapi/oauth2.rs.in"),
            &values,
        )
    }

    /// The code of the provider block, with a struct of this name.
    pub(super) fn file(&self, name: &str, layout: Layout) -> String {
        let mut module = Module::new();
        module.import("tfsdk_rest::Client");
        let mut settings = vec![
            Setting::literal("", &*self.source.name),
            Setting::literal("source", &*self.source.address),
        ];
        settings.extend(layout.registration());
        let definition =
            module.definition(name, &rust::attribute("provider", &settings), &self.config);
        let base_path = self.base_path.as_deref().map(string);
        let with_base_path = |path| {
            format!("let endpoint = endpoint.trim_end_matches({path}).to_owned() + {path};\n")
        };
        let values = [
            ("PROVIDER", name),
            ("NAME", &self.source.name),
            ("BASE", &base_path.map(with_base_path).unwrap_or_default()),
            ("MUT", if self.logins.is_empty() { "" } else { "mut " }),
            ("LOGINS", &self.logins),
        ];
        let configure = fill(
            include_str!("../../templates/openapi/configure.rs.in"),
            &values,
        );
        module.finish("", &format!("{definition}\n{configure}"))
    }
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
