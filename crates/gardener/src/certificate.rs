//! The self-signed certificate of a shoot's policy server.
//!
//! cert-manager cannot provide it, as it does elsewhere: the resource manager would remove the
//! injected CA from the webhooks at each sync, and Gateway writes would fail until it was back.

use anyhow::{Context, Result};
use gateway_cert_planner::NAME;
use k8s_openapi::{
    api::core::v1::Secret,
    jiff::{Timestamp, tz::TimeZone},
};
use kube::{
    Api,
    api::{Patch, PatchParams},
};
use rcgen::{CertificateParams, KeyPair, date_time_ymd};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// In the seed. The Extension's status names it, so Gardener takes it along to another seed.
pub const SECRET: &str = "gateway-cert-webhook";
const KEY: &str = "certificate.json";
/// It is renewed in the year before its last.
const YEARS: i16 = 5;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Certificate {
    pub pem: String,
    pub key: String,
    /// This one and the one before it, which the old Pods serve until they are replaced.
    pub trusted: String,
    pub renewal_year: i16,
}

impl Certificate {
    /// The stored one, which is first written if it is missing or due for renewal.
    pub async fn ensure(secrets: &Api<Secret>, hostname: &str) -> Result<Self> {
        let json = secrets.get_opt(SECRET).await?.and_then(|secret| secret.data?.remove(KEY));
        let stored = json.map(|json| serde_json::from_slice(&json.0)).transpose();
        let stored = stored.with_context(|| format!("Secret {SECRET} is damaged. Delete it"))?;
        let year = Timestamp::now().to_zoned(TimeZone::UTC).year();
        let current = Self::for_year(year, stored.as_ref(), hostname)?;
        if stored.as_ref() != Some(&current) {
            let data = json!({ KEY: serde_json::to_string(&current)? });
            let secret = json!({ "apiVersion": "v1", "kind": "Secret", "metadata": { "name": SECRET }, "stringData": data });
            secrets.patch(SECRET, &PatchParams::apply(NAME).force(), &Patch::Apply(secret)).await?;
        }
        Ok(current)
    }

    fn for_year(year: i16, stored: Option<&Self>, hostname: &str) -> Result<Self> {
        if let Some(valid) = stored.filter(|it| year < it.renewal_year) {
            return Ok(valid.clone());
        }
        let (key, mut params) = (KeyPair::generate()?, CertificateParams::new([hostname.into()])?);
        params.not_before = date_time_ymd((year - 1).into(), 12, 31);
        params.not_after = date_time_ymd((year + YEARS).into(), 12, 31);
        let pem = params.self_signed(&key)?.pem();
        let trusted = [pem.as_str(), stored.map_or("", |it| &it.pem)].concat();
        Ok(Self { pem, key: key.serialize_pem(), trusted, renewal_year: year + YEARS - 1 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_kept_until_its_renewal_and_then_trusted_beside_the_next() {
        let next = |year, stored| Certificate::for_year(year, stored, "server.test").unwrap();
        let first = next(2030, None);
        assert_eq!((&first.trusted, &next(2033, Some(&first))), (&first.pem, &first));

        let second = next(2034, Some(&first));
        assert_ne!(second.key, first.key);
        assert_eq!(second.trusted, [&*second.pem, &first.pem].concat());
        assert!(!next(2038, Some(&second)).trusted.contains(&first.pem));
    }
}
