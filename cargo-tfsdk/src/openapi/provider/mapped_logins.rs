//! The ways to log in that the mapping gives, in place of the description's.

use super::Provider;
use super::logins::{OAuth, Scheme, is_token};
use crate::openapi::mapping::Entry;
use crate::openapi::secrets::sounds_secret;
use anyhow::Result;
use serde::Deserialize;
use std::collections::BTreeMap;
use tfsdk_model::rest::{Extra, Login};

pub(super) const OPTIONS: [&str; 7] = [
    "auth_header",
    "auth_prefix",
    "auth_query",
    "auth_bearer",
    "auth_basic",
    "auth_call",
    "auth_oauth",
];

impl Provider {
    pub(super) fn add_mapped_logins(&mut self, mapping: &Entry) -> Result<()> {
        if let Some((name, prefix)) = header(mapping, "auth_header", "auth_prefix")? {
            self.add_scheme(Scheme::Header { name, prefix }, "token");
        }
        if mapping.is_on("auth_bearer")? {
            self.add_scheme(Scheme::Bearer, "token");
        }
        if let Some(name) = mapping.text_of("auth_query")? {
            self.add_scheme(Scheme::Query { name }, "token");
        }
        if mapping.is_on("auth_basic")? {
            self.add_scheme(Scheme::Basic, "token");
        }
        if let Some(entry) = mapping.get("auth_oauth") {
            self.add_scheme(Scheme::OAuth(oauth(entry)?), "token");
        }
        mapping
            .get("auth_call")
            .map_or(Ok(()), |it| self.add_call(it))
    }

    fn add_call(&mut self, entry: &Entry) -> Result<()> {
        entry.options(&["path", "body", "token", "header", "prefix"])?;
        let given = entry.needed("body")?;
        let mut body = BTreeMap::new();
        let mut arguments = Vec::new();
        for part in given.entries()? {
            let mut extra = Extra::deserialize(&part.value)?;
            if let Extra::Field { field } = &mut extra {
                *field = self.add_credential(field);
                arguments.push(field.clone());
            }
            body.insert(part.key.clone(), extra);
        }
        let first = arguments.into_iter().next();
        self.model.logins.push(Login::Call {
            first: first.ok_or_else(|| {
                given.must_be("a table with an argument, such as `user = { field = \"username\" }`")
            })?,
            path: entry.needed("path")?.text()?.to_owned(),
            body,
            token_at: entry.needed("token")?.text()?.to_owned(),
            header: header(entry, "header", "prefix")?
                .map(|(name, prefix)| (name.to_owned(), prefix)),
        });
        Ok(())
    }

    fn add_credential(&mut self, name: &str) -> String {
        const DOC: &str = "For logging in.";
        if sounds_secret(name) || name.ends_with("key") {
            self.add_secret(name, DOC)
        } else {
            self.add_text(name, DOC)
        }
    }
}

/// Its name, and what goes before the token.
fn header<'a>(table: &'a Entry, name: &str, prefix: &str) -> Result<Option<(&'a str, String)>> {
    let Some(given) = table.get(name) else {
        return match table.get(prefix) {
            Some(alone) => Err(alone.mistake(format!("`{prefix}` needs `{name}` too"))),
            None => Ok(None),
        };
    };
    if !is_token(given.text()?) {
        return Err(given.must_be("the name of a header, such as \"X-Key\""));
    }
    let prefix = table.text_of(prefix)?.unwrap_or_default();
    Ok(Some((given.text()?, prefix.to_owned())))
}

fn oauth(entry: &Entry) -> Result<OAuth<'_>> {
    entry.options(&["token_url", "audience", "refresh_token"])?;
    Ok(OAuth {
        token_url: entry.needed("token_url")?.text()?.to_owned(),
        audience: entry.text_of("audience")?,
        takes_refresh_token: entry.is_on("refresh_token")?,
    })
}
