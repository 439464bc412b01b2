//! How a provider's arguments log in.

use super::Extra;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One way to log in, which is used if its first argument is set. Each text that is not described
/// otherwise is the name of an argument of the provider.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "they are the client's functions")]
pub enum Login {
    Bearer {
        token: String,
    },
    Basic {
        username: String,
        password: String,
    },
    Header {
        key: String,
        /// Of the header.
        name: String,
        /// What goes before the key.
        prefix: String,
    },
    Query {
        key: String,
        /// Of the parameter.
        name: String,
    },
    Call {
        /// The argument that chooses this login.
        first: String,
        /// Where it is posted.
        path: String,
        /// Arguments and constants, by their places.
        body: BTreeMap<String, Extra>,
        /// The token's place in the reply, or the header that has it.
        token_at: String,
        /// The header that takes the token and what goes before that, if it is no bearer token.
        header: Option<(String, String)>,
    },
    Oauth2 {
        client_id: String,
        client_secret: String,
        scope: String,
        token_url: String,
        /// For when that is not set: a URL, or a path on the API's server.
        usual_url: String,
        audience: Option<String>,
        refresh_token: Option<String>,
    },
}
