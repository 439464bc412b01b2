//! Verifies ECDSA over P-521 with SHA-512, which Go's side uses and ring lacks.
//!
//! aws-lc has it, but takes tens of milliseconds to start.

use p521::ecdsa::signature::Verifier;
use p521::ecdsa::{Signature, VerifyingKey};
use tokio_rustls::rustls::pki_types::{
    AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm, alg_id,
};

#[derive(Debug)]
pub(super) struct EcdsaP521;

impl SignatureVerificationAlgorithm for EcdsaP521 {
    fn verify_signature(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let key = VerifyingKey::from_sec1_bytes(public_key).map_err(|_| InvalidSignature)?;
        let signature = Signature::from_der(signature).map_err(|_| InvalidSignature)?;
        key.verify(message, &signature)
            .map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_P521
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_SHA512
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use p521::ecdsa::SigningKey;
    use p521::ecdsa::signature::Signer;

    #[test]
    fn a_true_signature_is_accepted_and_a_change_to_any_part_is_refused() {
        let key = SigningKey::from_slice(&[1; 66]).unwrap();
        let signature: Signature = key.sign(b"hello");
        let claim = [
            key.verifying_key().to_sec1_point(false).as_bytes().to_vec(),
            b"hello".to_vec(),
            signature.to_der().as_bytes().to_vec(),
        ];
        let is_accepted = |[key, message, signature]: &[Vec<u8>; 3]| {
            EcdsaP521.verify_signature(key, message, signature).is_ok()
        };
        assert!(is_accepted(&claim));
        for part in 0..claim.len() {
            let mut changed = claim.clone();
            *changed[part].last_mut().unwrap() ^= 1;
            assert!(!is_accepted(&changed), "part {part}");
        }
    }
}
