//! The parameters that the provider block gives to requests, such as a project or the API's version.

use super::Provider;
use super::code::field;
use super::logins::is_token;
use crate::names;
use crate::openapi::document::Node;
use crate::openapi::mapping::Entry;
use crate::openapi::operation::{Operations, Parameter};
use crate::openapi::resource::Resource;
use crate::openapi::secrets::sounds_secret;
use anyhow::Result;
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeMap;
use tfsdk_model::Presence;
use tfsdk_model::rest::Login;
use tfsdk_rest::ClientBuilder;

pub(super) const OPTIONS: [&str; 3] = ["parameters", "query", "headers"];

/// One in so many operations must need a header for it to be the whole API's.
const COMMON: usize = 10;

/// The provider's arguments, each by the name of what it gives.
#[derive(Default)]
pub(crate) struct Supplied {
    /// Of the resources' fields for their parents.
    parents: BTreeMap<String, String>,
    query: BTreeMap<String, String>,
    pub(super) headers: BTreeMap<String, String>,
    /// The parameters and headers that logins send.
    by_logins: Vec<String>,
}

impl Supplied {
    /// Whether the client sends it by itself.
    pub(crate) fn has(&self, parameter: &Parameter<'_>) -> bool {
        const OF_HTTP: [&str; 3] = ["authorization", "content-type", "user-agent"];
        let is_it = |name: &str| name.eq_ignore_ascii_case(parameter.name);
        let (own, usual) = match parameter.place {
            "header" => (&self.headers, &OF_HTTP[..]),
            _ => (&self.query, &[][..]),
        };
        own.keys().chain(&self.by_logins).any(|it| is_it(it)) || usual.iter().any(|it| is_it(it))
    }

    /// As the generated `configure` does. `given` has the value of each of the provider's arguments.
    pub(super) fn apply(
        &self,
        mut client: ClientBuilder,
        given: &dyn Fn(&str) -> Option<String>,
    ) -> ClientBuilder {
        type Add = fn(ClientBuilder, &str, &str) -> ClientBuilder;
        let tables: [(_, Add); 3] = [
            (&self.parents, |it, name, value| it.parameter(name, value)),
            (&self.query, |it, name, value| it.query(name, value)),
            (&self.headers, |it, name, value| {
                it.secret_header(name, value)
            }),
        ];
        for (table, add) in tables {
            for (name, value) in table
                .iter()
                .filter_map(|(name, it)| Some((name, given(it)?)))
            {
                client = add(client, name, &value);
            }
        }
        client
    }

    /// Lets users leave out the parents that the provider block can name.
    pub(crate) fn give_defaults(&self, resource: &mut Resource) {
        for field in &mut resource.object.fields {
            if self.parents.contains_key(&field.name)
                && resource.rest.use_of(&field.name).is_parent()
            {
                field.set_presence(Presence::OptionalComputed);
                (field.nullable, field.example) = (false, None);
            }
        }
    }
}

impl Provider {
    pub(super) fn add_mapped_parameters(&mut self, mapping: &Entry) -> Result<()> {
        let parents = mapping.get("parameters").map(Entry::texts).transpose()?;
        for name in parents.into_iter().flatten().map(names::snake) {
            let argument = self.add_text(
                &name,
                &format!("The `{name}` of each resource that leaves it out."),
            );
            self.supplied.parents.insert(name, argument);
        }
        for entry in mapping.entries_of("query")? {
            self.add_query(&entry.key, entry.text()?);
        }
        for entry in mapping.entries_of("headers")? {
            if !is_token(&entry.key) {
                return Err(entry.mistake(format!("`{}` is no name for a header", entry.key)));
            }
            let argument =
                self.add_with_default(&entry.key, &header_doc(&entry.key), entry.text()?);
            self.supplied.headers.insert(entry.key.clone(), argument);
        }
        let sent = self.model.logins.iter().filter_map(|it| match it {
            Login::Header { name, .. } | Login::Query { name, .. } => Some(name.clone()),
            _ => None,
        });
        self.supplied.by_logins = sent.collect();
        Ok(())
    }

    /// Those that operations need, and that belong to no one object.
    pub(super) fn add_common_parameters(&mut self, root: Node<'_>, operations: &Operations<'_>) {
        let version = root.get("info").text("version");
        let mut counts = BTreeMap::<_, usize>::new();
        for parameter in operations.iter().flat_map(|it| &it.parameters) {
            if parameter.is_required()
                && parameter.obvious_value().is_none()
                && !self.supplied.has(parameter)
            {
                *counts.entry((parameter.place, parameter.name)).or_default() += 1;
            }
        }
        let least = (operations.iter().count() / COMMON).max(3);
        for ((place, name), count) in counts {
            match place {
                "query" if names::snake(name) == "api_version" && !version.is_empty() => {
                    self.add_query(name, version)
                }
                // HTTP's `From` is about the user, however seldom it is needed.
                "header" if name.eq_ignore_ascii_case("from") => self.add_header(name),
                "header" if count >= least && is_token(name) && !is_of_one_request(name) => {
                    self.add_header(name)
                }
                _ => {}
            }
        }
    }

    fn add_query(&mut self, name: &str, default: &str) {
        let argument = self.add_with_default(name, "Sent in the query of each request.", default);
        self.supplied.query.insert(name.to_owned(), argument);
    }

    fn add_header(&mut self, name: &str) {
        let wish = names::snake(name);
        let wish = wish.trim_start_matches("x_");
        let argument = if sounds_secret(wish) || wish.ends_with("key") {
            self.add_secret(wish, &header_doc(name))
        } else {
            self.add_text(wish, &header_doc(name))
        };
        self.supplied.headers.insert(name.to_owned(), argument);
    }

    /// That give them to `client`.
    pub(super) fn parameter_statements(&self) -> TokenStream {
        let Supplied {
            parents,
            query,
            headers,
            ..
        } = &self.supplied;
        let tables = [
            (parents, quote!(parameter)),
            (query, quote!(query)),
            (headers, quote!(header)),
        ];
        let statements = tables.into_iter().flat_map(|(table, method)| {
            table
                .iter()
                .map(move |(name, argument)| self.statement(&method, name, argument))
        });
        statements.collect()
    }

    fn statement(&self, method: &TokenStream, name: &str, argument: &str) -> TokenStream {
        let given = field(argument);
        match self.model.config.field(argument) {
            Some(it) if it.sensitive => {
                quote!(if let Some(given) = &#given { client = client.secret_header(#name, given.expose()); })
            }
            Some(it) if it.nullable => {
                quote!(if let Some(given) = &#given { client = client.#method(#name, given); })
            }
            _ => quote!(client = client.#method(#name, &#given);),
        }
    }
}

fn header_doc(name: &str) -> String {
    format!("Sent in the `{name}` header.")
}

/// One value for all requests would be wrong.
fn is_of_one_request(header: &str) -> bool {
    let name = names::snake(header);
    name.starts_with("if_") || name.contains("idempoten") || name.contains("request_id")
}
