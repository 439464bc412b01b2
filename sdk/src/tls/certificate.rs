//! The one certificate that we ever make. Only its key varies.

use super::SUBJECT;
use crate::Result;
use rcgen::{Certificate, CertificateParams, DistinguishedName, DnType, KeyPair, date_time_ymd};
use tokio_rustls::rustls::pki_types::PrivateKeyDer;

pub(super) fn self_signed() -> Result<(Certificate, PrivateKeyDer<'static>)> {
    // Other curves are much slower in ring, and every launch pays for it.
    let key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
    let mut content = CertificateParams::new([SUBJECT.to_owned()])?;
    content.distinguished_name = DistinguishedName::new();
    content.distinguished_name.push(DnType::CommonName, SUBJECT);
    // Always valid, since the key ends with the process, and a wrong clock should not stop a plan.
    content.not_before = date_time_ymd(1970, 1, 1);
    content.not_after = date_time_ymd(9999, 12, 31);
    let secret = PrivateKeyDer::Pkcs8(key.serialize_der().into());
    Ok((content.self_signed(&key)?, secret))
}
