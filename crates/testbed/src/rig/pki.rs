//! A throwaway certificate authority.

use base64::{Engine, prelude::BASE64_STANDARD};
use rcgen::{
    BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair,
    PublicKeyData,
};
use serde_json::{Value, json};

pub struct Authority(pub CertifiedIssuer<'static, KeyPair>);

pub fn base64(bytes: impl AsRef<[u8]>) -> String {
    BASE64_STANDARD.encode(bytes)
}

impl Authority {
    pub fn new() -> Self {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, "test bed");
        Self(CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap())
    }

    /// As a webhook's `caBundle`.
    pub fn bundle(&self) -> String {
        base64(self.0.pem())
    }

    pub fn issue(&self, names: &[&str]) -> (Certificate, KeyPair) {
        let names: Vec<_> = names.iter().map(ToString::to_string).collect();
        let key = KeyPair::generate().unwrap();
        (CertificateParams::new(names).unwrap().signed_by(&key, &self.0).unwrap(), key)
    }

    /// Without a trust root policy-server contacts Sigstore, and it refuses an empty one.
    pub fn sigstore_trust(&self) -> Value {
        let always = json!({ "start": "2020-01-01T00:00:00Z" });
        let log = json!({
            "logId": { "keyId": base64([0; 32]) },
            "publicKey": {
                "rawBytes": base64(self.0.key().subject_public_key_info()),
                "keyDetails": "PKIX_ECDSA_P256_SHA_256",
                "validFor": always,
            },
        });
        let chain = json!({ "certificates": [{ "rawBytes": base64(self.0.der()) }] });
        let authority = json!({ "certChain": chain, "validFor": always });
        json!({ "trustedRoot": { "tlogs": [log], "ctlogs": [log], "certificateAuthorities": [authority] } })
    }
}
