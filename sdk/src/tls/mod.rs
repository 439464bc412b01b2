//! Mutual TLS between a host and a provider, each of which is given the other's certificate at launch.

mod certificate;
#[cfg(feature = "fallback")]
mod client;
mod p521_signature;
mod pinned;
mod server;

#[cfg(feature = "fallback")]
pub(crate) use client::ClientIdentity;
pub(crate) use server::Identity;

use certificate::self_signed;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};

/// The one name in every certificate.
const SUBJECT: &str = "localhost";
const HTTP_2: &[u8] = b"h2";

fn cryptography() -> CryptoProvider {
    #[allow(
        deprecated,
        reason = "post-quantum key exchange adds nothing on a local socket"
    )]
    let mut provider = ring::default_provider();
    // These are ring's fastest; and Go sends its X25519 share unasked, which saves a round trip.
    provider.kx_groups = vec![ring::kx_group::X25519, ring::kx_group::SECP256R1];
    provider
}
