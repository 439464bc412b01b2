//! Which servers are trusted: those that curl would trust with the same authorities.

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::verify_server_name;
use rustls::crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, SignatureScheme};
use rustls_platform_verifier::Verifier;
use std::sync::{Arc, OnceLock};
use tfsdk::{Error, Result, ResultExt};
use x509_cert::Certificate;
use x509_cert::der::Decode;
use x509_cert::ext::pkix::SubjectAltName;

#[derive(Default)]
pub(super) struct Settings {
    pub(super) authorities: Vec<u8>,
    /// The client's certificate, and its key.
    pub(super) identity: Option<[Vec<u8>; 2]>,
    pub(super) server_name: Option<String>,
    pub(super) trusts_any: bool,
}

pub(super) fn config(settings: &Settings) -> Result<ClientConfig> {
    #[allow(
        deprecated,
        reason = "tfsdk has ring already, and the other back end is slow to start"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let server_name = settings
        .server_name
        .clone()
        .map(ServerName::try_from)
        .transpose();
    let trust = Trust {
        authorities: parse_certificates(&settings.authorities, "Invalid CA certificate")?,
        server_name: server_name.summary("Invalid TLS server name")?,
        trusts_any: settings.trusts_any,
        provider: provider.clone(),
        system: OnceLock::new(),
    };
    let builder = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(trust));
    let mut config = match &settings.identity {
        Some([certificate, key]) => {
            const SUMMARY: &str = "Invalid client certificate";
            let advice = "Give its key as PEM text, with no passphrase.";
            let key = PrivateKeyDer::from_pem_slice(key)
                .map_err(|_| Error::new(SUMMARY).detail(advice))?;
            builder
                .with_client_auth_cert(parse_certificates(certificate, SUMMARY)?, key)
                .summary(SUMMARY)?
        }
        None => builder.with_no_client_auth(),
    };
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(config)
}

fn parse_certificates(pem: &[u8], summary: &str) -> Result<Vec<CertificateDer<'static>>> {
    let found = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>();
    let found = found.summary(summary)?;
    if found.is_empty() && !pem.is_empty() {
        return Err(Error::new(summary)
            .detail("Give PEM text, which starts with `-----BEGIN CERTIFICATE-----`."));
    }
    Ok(found)
}

#[derive(Debug)]
struct Trust {
    authorities: Vec<CertificateDer<'static>>,
    server_name: Option<ServerName<'static>>,
    trusts_any: bool,
    provider: Arc<CryptoProvider>,
    /// Loaded by the first handshake, so that `http://` needs no roots.
    system: OnceLock<Result<Verifier, rustls::Error>>,
}

impl Trust {
    fn system(&self) -> Result<&Verifier, rustls::Error> {
        let load =
            || Verifier::new_with_extra_roots(self.authorities.clone(), self.provider.clone());
        self.system.get_or_init(load).as_ref().map_err(Clone::clone)
    }
}

/// `openssl req -x509` makes a certificate that is its own authority, which webpki refuses from a server.
/// It also names the server only in the subject, where webpki does not look.
fn verify_own_authority(
    der: &CertificateDer<'_>,
    name: &ServerName<'_>,
    now: UnixTime,
) -> Result<(), rustls::Error> {
    let certificate = Certificate::from_der(der).map_err(|_| CertificateError::BadEncoding)?;
    let signed = certificate.tbs_certificate();
    if now.as_secs() < signed.validity().not_before.to_unix_duration().as_secs() {
        return Err(CertificateError::NotValidYet.into());
    }
    if now.as_secs() > signed.validity().not_after.to_unix_duration().as_secs() {
        return Err(CertificateError::Expired.into());
    }
    let common_name = signed.subject().common_name().ok().flatten();
    let is_subject = common_name.is_some_and(|it| it.value().eq_ignore_ascii_case(&name.to_str()));
    if is_subject && matches!(signed.get_extension::<SubjectAltName>(), Ok(None)) {
        return Ok(());
    }
    verify_server_name(&ParsedCertificate::try_from(der)?, name)
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.trusts_any {
            return Ok(ServerCertVerified::assertion());
        }
        let name = self.server_name.as_ref().unwrap_or(name);
        if self.authorities.contains(certificate) {
            return verify_own_authority(certificate, name, now)
                .map(|()| ServerCertVerified::assertion());
        }
        self.system()?
            .verify_server_cert(certificate, intermediates, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(
            message,
            certificate,
            signature,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(
            message,
            certificate,
            signature,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider
            .signature_verification_algorithms
            .supported_schemes()
    }
}
