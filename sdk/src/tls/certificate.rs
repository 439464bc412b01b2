//! The one certificate that we ever make, laid out as in section 4.1 of RFC 5280.
//!
//! Only its key varies. A crate for certificates would cost every author six more to compile.

use super::SUBJECT;
use crate::Result;
use der::asn1::{Any, BitStringRef, ObjectIdentifier};
use der::{Encode, Tag, TagNumber};
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair, KeyPair};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, alg_id};

const COMMON_NAME: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.4.3");
const SUBJECT_ALT_NAME: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.29.17");

const VERSION_3: u8 = 2;
const VERSION: Tag = explicit(0);
const EXTENSIONS: Tag = explicit(3);
const DNS_NAME: Tag = Tag::ContextSpecific {
    constructed: false,
    number: TagNumber(2),
};

pub(super) fn self_signed() -> Result<(CertificateDer<'static>, PrivateKeyDer<'static>)> {
    // Other curves are much slower in ring, and every launch pays for it.
    let algorithm = &ECDSA_P256_SHA256_ASN1_SIGNING;
    let random = SystemRandom::new();
    let secret = EcdsaKeyPair::generate_pkcs8(algorithm, &random).map_err(|it| it.to_string())?;
    let key = EcdsaKeyPair::from_pkcs8(algorithm, secret.as_ref(), &random)
        .map_err(|it| it.to_string())?;
    let content = to_be_signed(key.public_key().as_ref())?;
    let signature = key
        .sign(&random, &content.to_der()?)
        .map_err(|it| it.to_string())?;
    let certificate = [content, signature_algorithm()?, bits(signature.as_ref())?];
    let secret = PrivateKeyDer::Pkcs8(secret.as_ref().to_vec().into());
    Ok((certificate.to_der()?.into(), secret))
}

fn to_be_signed(public_key: &[u8]) -> der::Result<Any> {
    let serial_number = Any::encode_from(&1u8)?;
    let key_algorithm = Any::new(Tag::Sequence, alg_id::ECDSA_P256.as_ref())?;
    let (issuer, subject) = (name()?, name()?);
    Any::encode_from(&[
        Any::new(VERSION, VERSION_3.to_der()?)?,
        serial_number,
        signature_algorithm()?,
        issuer,
        validity()?,
        subject,
        Any::encode_from(&[key_algorithm, bits(public_key)?])?,
        Any::new(EXTENSIONS, [subject_alt_name()?].to_der()?)?,
    ])
}

fn signature_algorithm() -> der::Result<Any> {
    Any::new(Tag::Sequence, alg_id::ECDSA_SHA256.as_ref())
}

fn name() -> der::Result<Any> {
    let text = Any::new(Tag::Utf8String, SUBJECT.as_bytes())?;
    let attribute = [Any::encode_from(&COMMON_NAME)?, text];
    Any::encode_from(&[Any::new(Tag::Set, attribute.to_der()?)?])
}

/// Always, since the key ends with the process, and a wrong clock should not stop a plan.
fn validity() -> der::Result<Any> {
    Any::encode_from(&[
        Any::new(Tag::UtcTime, b"700101000000Z".as_slice())?,
        Any::new(Tag::GeneralizedTime, b"99991231235959Z".as_slice())?,
    ])
}

fn subject_alt_name() -> der::Result<Any> {
    let names = [Any::new(DNS_NAME, SUBJECT.as_bytes())?];
    Any::encode_from(&[
        Any::encode_from(&SUBJECT_ALT_NAME)?,
        Any::new(Tag::OctetString, names.to_der()?)?,
    ])
}

fn bits(bytes: &[u8]) -> der::Result<Any> {
    Any::encode_from(&BitStringRef::from_bytes(bytes)?)
}

const fn explicit(number: u32) -> Tag {
    Tag::ContextSpecific {
        constructed: true,
        number: TagNumber(number),
    }
}
