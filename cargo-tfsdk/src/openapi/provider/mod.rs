//! The `provider` block: the API's address, and the description's ways to log in.

mod client;
mod code;
mod logins;
mod mapped_logins;
mod network;
mod parameters;
mod schemes;

pub(super) use code::code;
pub(super) use parameters::Supplied;

use super::document::Node;
use super::mapping::Entry;
use super::operation::Operations;
use super::servers::{is_real_url, is_url};
use crate::names::{self, Scope, Source};
use anyhow::Result;
use tfsdk_model::names::RESERVED_IN_PROVIDERS;
use tfsdk_model::rest::Rest;
use tfsdk_model::{Field, Object, Presence, Several, Type};

pub(crate) struct Provider {
    pub(crate) model: tfsdk_model::Provider,
    pub(super) notes: Vec<String>,
    names: Scope,
    /// What follows the address that the user gives, if the description has only a path.
    pub(crate) base_path: Option<String>,
    pub(super) supplied: Supplied,
    network: network::Arguments,
}

impl Provider {
    pub(super) fn new(
        name: &str,
        root: Node<'_>,
        operations: &Operations<'_>,
        mapping: Option<&Entry>,
    ) -> Result<Self> {
        let none = Entry::default();
        let mapping = mapping.unwrap_or(&none);
        mapping.options(
            &[
                &["source", "endpoint", "auth"][..],
                &mapped_logins::OPTIONS,
                &parameters::OPTIONS,
                &Rest::SHARED,
            ]
            .concat(),
        )?;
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
            supplied: Supplied::default(),
            network: Default::default(),
        };
        match mapping.text_of("endpoint")? {
            Some(url) if is_url(url) => provider.add_default_endpoint(url),
            given => {
                provider.add_endpoint(given.map_or_else(|| operations.server.url(), str::to_owned))
            }
        }
        provider.add_mapped_logins(mapping)?;
        if provider.model.logins.is_empty() || mapping.get("auth").is_some() {
            provider.add_schemes(root, mapping.get("auth"))?;
        }
        provider.add_mapped_parameters(mapping)?;
        provider.add_common_parameters(root, operations);
        if provider.model.logins.is_empty() && provider.supplied.headers.is_empty() {
            provider.notes.push("the description has no way to log in; if the API needs one, give `provider.auth_header` or its like".into());
        }
        provider.add_network_arguments();
        Ok(provider)
    }

    pub(super) fn variable(&self, argument: &str) -> String {
        format!("{}_{argument}", self.model.name)
            .replace('-', "_")
            .to_uppercase()
    }

    /// Those that reach the API and log in to it.
    pub(super) fn variables(&self) -> Vec<&str> {
        let fields = self.model.config.fields.iter();
        fields
            .take_while(|it| it.name != self.network.timeout)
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

    fn add_setting(&mut self, wish: &str, doc: &str) -> &mut Field {
        let name = self.names.claim(&[names::snake(wish)], "_");
        self.add_argument(&name, doc)
    }

    /// Returns its name.
    fn add_text(&mut self, wish: &str, doc: &str) -> String {
        self.add_setting(wish, doc).name.clone()
    }

    /// Returns its name.
    fn add_with_default(&mut self, wish: &str, doc: &str, default: &str) -> String {
        let field = self.add_setting(wish, doc);
        field.set_default(default.into());
        field.name.clone()
    }

    /// Returns its name.
    fn add_secret(&mut self, wish: &str, doc: &str) -> String {
        let field = self.add_setting(wish, doc);
        field.sensitive = true;
        field.name.clone()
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
