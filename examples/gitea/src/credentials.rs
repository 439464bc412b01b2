//! What users and programs prove themselves with.

use tfsdk::prelude::*;

/// An SSH key with which a user pulls and pushes.
#[resource("gitea_public_key", subcategory = "Credentials", never_updated)]
#[rest(
    path = "/admin/users/{username}/keys/{id}",
    read(path = "/user/keys/{id}")
)]
pub(crate) struct PublicKey {
    /// The user's name.
    username: String,
    /// Says where it is used.
    title: String,
    /// The public key, as in `authorized_keys`.
    #[tf(ignore(whitespace))]
    key: String,
    /// Gitea's number for it.
    id: Computed<u64>,
    /// Its SHA-256 fingerprint.
    fingerprint: Computed<String>,
}

/// A key with which the provider's own user signs commits. It must have one of their addresses.
#[resource("gitea_gpg_key", subcategory = "Credentials", never_updated)]
#[rest(path = "/user/gpg_keys/{id}")]
pub(crate) struct GpgKey {
    /// As `gpg --export --armor` gives it.
    #[tf(unreadable)]
    armored_public_key: String,
    /// Gitea's number for it.
    id: Computed<u64>,
    /// GPG's name for it.
    key_id: Computed<String>,
}

/// An access token of a user's. The provider must sign in with a password to manage one.
#[resource("gitea_token", subcategory = "Credentials", never_updated)]
#[rest(path = "/users/{username}/tokens/{id}", read = from_list)]
pub(crate) struct Token {
    /// The user's name.
    username: String,
    /// Says what it is for.
    name: String,
    /// What it may do, such as `read:repository`.
    #[tf(length(min = 1))]
    scopes: Set<String>,
    /// Gitea's number for it.
    id: Computed<u64>,
    /// The token itself. An import cannot read it.
    #[rest(name = "sha1")]
    token: Computed<Sensitive<String>>,
}

/// An application of the provider's own user, which people can sign in to with Gitea.
#[resource("gitea_oauth2_application", subcategory = "Credentials")]
#[rest(path = "/user/applications/oauth2/{id}", list)]
pub(crate) struct Application {
    /// What people are shown.
    name: String,
    /// Where they may be sent back to.
    #[tf(length(min = 1))]
    redirect_uris: Vec<String>,
    /// Whether it can keep a secret, as a server can.
    #[tf(default = true)]
    confidential_client: bool,
    /// Gitea's number for it.
    id: Computed<u64>,
    /// Its name in OAuth.
    #[tf(stable)]
    client_id: Computed<String>,
    /// Gitea makes a new one at each update. An import cannot read it.
    client_secret: Computed<Sensitive<String>>,
}
