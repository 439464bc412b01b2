//! Verifies ECDSA over P-521 with SHA-512, which Go's side uses and ring lacks.
//!
//! aws-lc has it, but takes tens of milliseconds to start. The `ecdsa` crate has it only together
//! with signing, for which every author would compile eight more crates. So this is section 6.4.2 of
//! FIPS 186-5 over the arithmetic of `p521`, and the tests hold it against that crate. All that it
//! handles is public, so it need not take constant time.

use der::Decode;
use der::asn1::UintRef;
use p521::elliptic_curve::group::Group;
use p521::elliptic_curve::ops::{Invert, MulByGeneratorVartime, Reduce};
use p521::elliptic_curve::point::AffineCoordinates;
use p521::{FieldBytes, NonZeroScalar, ProjectivePoint, PublicKey, Scalar};
use ring::digest::{SHA512, digest};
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
        // This refuses a point that is off the curve, or at infinity.
        let key = PublicKey::from_sec1_bytes(public_key).map_err(|_| InvalidSignature)?;
        let [r, s] = halves(signature)?;
        let (r, s) = (in_range(r)?, in_range(s)?);
        // The digest is shorter than the group's order, so all of it counts.
        let hash = Scalar::reduce(&padded(digest(&SHA512, message).as_ref())?);
        let inverse = *s.invert_vartime();
        let point = ProjectivePoint::mul_by_generator_and_mul_add_vartime(
            &(hash * inverse),
            &(*r * inverse),
            &key.to_projective(),
        );
        if point.is_identity().into() || Scalar::reduce(&point.to_affine().x()) != *r {
            return Err(InvalidSignature);
        }
        Ok(())
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_P521
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_SHA512
    }
}

fn halves(signature: &[u8]) -> Result<[UintRef<'_>; 2], InvalidSignature> {
    let numbers = Vec::<UintRef<'_>>::from_der(signature).map_err(|_| InvalidSignature)?;
    numbers.try_into().map_err(|_| InvalidSignature)
}

/// Each half of a signature is above zero, and below the group's order.
fn in_range(number: UintRef<'_>) -> Result<NonZeroScalar, InvalidSignature> {
    NonZeroScalar::from_repr(padded(number.as_bytes())?)
        .into_option()
        .ok_or(InvalidSignature)
}

fn padded(big_endian: &[u8]) -> Result<FieldBytes, InvalidSignature> {
    let mut bytes = FieldBytes::default();
    let zeros = bytes.len().checked_sub(big_endian.len());
    bytes[zeros.ok_or(InvalidSignature)?..].copy_from_slice(big_endian);
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use der::Encode;
    use p521::ecdsa::signature::{Signer, Verifier};
    use p521::ecdsa::{Signature, SigningKey, VerifyingKey};
    use p521::elliptic_curve::Curve;
    use p521::elliptic_curve::bigint::Encoding;

    /// The key, the message and the signature.
    type Claim = [Vec<u8>; 3];

    fn signed(seed: u8) -> Claim {
        let key = SigningKey::from_bytes(&padded(&[seed; 65]).unwrap()).unwrap();
        let message = vec![seed; usize::from(seed)];
        let signature: Signature = key.sign(&message);
        let public = key.verifying_key().to_sec1_point(false);
        let signature = signature.to_der().as_bytes().to_vec();
        [public.as_bytes().to_vec(), message, signature]
    }

    fn we_accept([key, message, signature]: &Claim) -> bool {
        EcdsaP521.verify_signature(key, message, signature).is_ok()
    }

    fn the_crate_accepts([key, message, signature]: &Claim) -> bool {
        let verify = || {
            VerifyingKey::from_sec1_bytes(key)?.verify(message, &Signature::from_der(signature)?)
        };
        verify().is_ok()
    }

    fn pair(numbers: &[&[u8]]) -> Vec<u8> {
        let numbers = numbers.iter().map(|it| UintRef::new(it).unwrap());
        Vec::from_iter(numbers).to_der().unwrap()
    }

    #[test]
    fn true_signatures_are_accepted() {
        for seed in 1..=32 {
            assert!(we_accept(&signed(seed)), "seed {seed}");
        }
    }

    #[test]
    fn a_change_to_any_byte_is_refused_as_by_the_ecdsa_crate() {
        let claim = signed(7);
        for (part, bytes) in claim.iter().enumerate() {
            for index in 0..bytes.len() {
                let mut changed = claim.clone();
                changed[part][index] ^= 1 << (index % 8);
                assert!(!the_crate_accepts(&changed), "{part}, {index}");
                assert!(!we_accept(&changed), "{part}, {index}");
            }
        }
    }

    #[test]
    fn numbers_out_of_range_are_refused() {
        let [key, message, signature] = signed(7);
        let [r, s] = halves(&signature).unwrap().map(|it| it.as_bytes());
        let order = Encoding::to_be_bytes(p521::NistP521::ORDER.as_ref());
        let claim = |signature| [key.clone(), message.clone(), signature];
        assert!(we_accept(&claim(pair(&[r, s]))));
        let out_of_range: [&[u8]; 4] = [&[0], order.as_ref(), &[0xff; 66], &[1; 67]];
        for wrong in out_of_range {
            for numbers in [[wrong, s], [r, wrong], [wrong, wrong]] {
                assert!(!we_accept(&claim(pair(&numbers[..]))), "{numbers:?}");
            }
        }
        assert!(!we_accept(&claim(pair(&[r]))));
        assert!(!we_accept(&claim(pair(&[r, s, s]))));
        assert!(!we_accept(&claim([&signature[..], &[0]].concat())));
        assert!(!we_accept(&[vec![0], message.clone(), signature.clone()]));
    }
}
