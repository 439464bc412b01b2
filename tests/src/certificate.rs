//! A host's credentials: a self-signed P-521 certificate, which no lean crate can make.

use base64::prelude::{BASE64_STANDARD, Engine};
use p521::ecdsa::signature::Signer as _;
use p521::ecdsa::{Signature, SigningKey};
use tokio_rustls::rustls::{self, SignatureAlgorithm, SignatureScheme, sign};
use yasna::DERWriter;
use yasna::models::ObjectIdentifier;

#[derive(Clone, Debug)]
pub struct Credentials {
    pub certificate: Vec<u8>,
    pub key: SigningKey,
}

fn identifiers(writer: DERWriter<'_>, identifiers: &[&[u64]]) {
    writer.write_sequence(|writer| {
        identifiers
            .iter()
            .for_each(|id| writer.next().write_oid(&ObjectIdentifier::from_slice(id)))
    });
}

impl Credentials {
    pub fn from_seed(seed: u8) -> Self {
        const ECDSA_WITH_SHA512: &[u64] = &[1, 2, 840, 10045, 4, 3, 4];
        const EC_KEY_ON_P521: [&[u64]; 2] = [&[1, 2, 840, 10045, 2, 1], &[1, 3, 132, 0, 35]];
        let key = SigningKey::from_slice(&[&[0][..], &[seed; 65]].concat()).unwrap();
        let point = key.verifying_key().to_sec1_point(false);
        let body = yasna::construct_der(|writer| {
            writer.write_sequence(|writer| {
                writer
                    .next()
                    .write_tagged(yasna::Tag::context(0), |version| version.write_u8(2));
                writer.next().write_u8(seed);
                identifiers(writer.next(), &[ECDSA_WITH_SHA512]);
                writer.next().write_sequence(|_issuer| {});
                writer.next().write_sequence(|validity| {
                    for time in [b"200101000000Z", b"490101000000Z"] {
                        validity
                            .next()
                            .write_tagged_implicit(yasna::tags::TAG_UTCTIME, |it| {
                                it.write_bytes(time)
                            });
                    }
                });
                writer.next().write_sequence(|_subject| {});
                writer.next().write_sequence(|public_key| {
                    identifiers(public_key.next(), &EC_KEY_ON_P521);
                    public_key
                        .next()
                        .write_bitvec_bytes(point.as_bytes(), point.len() * 8);
                });
            });
        });
        let signature = signature(&key, &body);
        let certificate = yasna::construct_der(|writer| {
            writer.write_sequence(|writer| {
                writer.next().write_der(&body);
                identifiers(writer.next(), &[ECDSA_WITH_SHA512]);
                writer
                    .next()
                    .write_bitvec_bytes(&signature, signature.len() * 8);
            });
        });
        Self { certificate, key }
    }

    pub fn pem(&self) -> String {
        format!(
            "-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n",
            BASE64_STANDARD.encode(&self.certificate)
        )
    }
}

fn signature(key: &SigningKey, message: &[u8]) -> Vec<u8> {
    let signature: Signature = key.sign(message);
    signature.to_der().as_bytes().to_vec()
}

impl sign::SigningKey for Credentials {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn sign::Signer>> {
        offered
            .contains(&SignatureScheme::ECDSA_NISTP521_SHA512)
            .then(|| Box::new(self.clone()) as _)
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::ECDSA
    }
}

impl sign::Signer for Credentials {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rustls::Error> {
        Ok(signature(&self.key, message))
    }

    fn scheme(&self) -> SignatureScheme {
        SignatureScheme::ECDSA_NISTP521_SHA512
    }
}
