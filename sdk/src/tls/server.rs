//! The provider's side.

use super::pinned::Pinned;
use super::{HTTP_2, cryptography, self_signed};
use crate::Result;
use std::sync::Arc;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::server::NoServerSessionStorage;

pub(crate) struct Identity {
    pub(crate) certificate: CertificateDer<'static>,
    pub(crate) acceptor: TlsAcceptor,
}

impl Identity {
    /// A fresh server certificate, and an acceptor for only the holder of `host_pem`'s key.
    pub(crate) fn trusting(host_pem: &str) -> Result<Self> {
        let pinned = CertificateDer::from_pem_slice(host_pem.as_bytes())
            .map_err(|error| format!("PLUGIN_CLIENT_CERT is not a PEM certificate: {error}"))?;
        let (certificate, key) = self_signed()?;
        let certificate = CertificateDer::from(certificate);
        let provider = cryptography();
        let host = Pinned::new(pinned, &provider);
        let mut config = ServerConfig::builder_with_provider(Arc::new(provider))
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(Arc::new(host))
            .with_single_cert(vec![certificate.clone()], key)?;
        config.alpn_protocols = vec![HTTP_2.to_vec()];
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.send_tls13_tickets = 0;
        Ok(Self {
            certificate,
            acceptor: Arc::new(config).into(),
        })
    }
}
