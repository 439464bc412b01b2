//! The host's side, which this process takes towards its fallback.

use super::pinned::Pinned;
use super::{HTTP_2, SUBJECT, cryptography, self_signed};
use crate::Result;
use std::sync::Arc;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use tokio_rustls::rustls::server::danger::ClientCertVerifier;
use tokio_rustls::rustls::{ClientConfig, DigitallySignedStruct, Error, SignatureScheme};

pub(crate) struct ClientIdentity {
    certificate: rcgen::Certificate,
    key: PrivateKeyDer<'static>,
}

impl ClientIdentity {
    pub(crate) fn new() -> Result<Self> {
        let (certificate, key) = self_signed()?;
        Ok(Self { certificate, key })
    }

    /// For `PLUGIN_CLIENT_CERT`.
    pub(crate) fn pem(&self) -> String {
        self.certificate.pem()
    }

    /// Fails unless the other end holds the key of `server_certificate`.
    pub(crate) async fn connect<S: AsyncRead + AsyncWrite + Unpin>(
        self,
        socket: S,
        server_certificate: Vec<u8>,
    ) -> Result<TlsStream<S>> {
        let provider = cryptography();
        let server = Pinned::new(server_certificate.into(), &provider);
        let mut config = ClientConfig::builder_with_provider(Arc::new(provider))
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(server))
            .with_client_auth_cert(vec![self.certificate.into()], self.key)?;
        config.alpn_protocols = vec![HTTP_2.to_vec()];
        let connector = TlsConnector::from(Arc::new(config));
        Ok(connector.connect(SUBJECT.try_into()?, socket).await?)
    }
}

/// Signatures are checked alike on both sides.
impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.verify(presented)?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        ClientCertVerifier::verify_tls12_signature(self, message, certificate, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        ClientCertVerifier::verify_tls13_signature(self, message, certificate, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        ClientCertVerifier::supported_verify_schemes(self)
    }
}
