//! How a provider's arguments log in.

use serde::{Deserialize, Serialize};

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
    Oauth2 {
        client_id: String,
        client_secret: String,
        scope: String,
        token_url: String,
        /// For when that is not set: a URL, or a path on the API's server.
        usual_url: String,
    },
}
