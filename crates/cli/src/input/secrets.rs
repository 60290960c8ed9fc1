//! Reads the certificates in Secrets, as far as the user may. Their keys are dropped unread.

use std::collections::BTreeSet;

use futures::{StreamExt, stream};
use gateway_cert_planner::{
    ObjectName,
    explain::{SecretContents, Secrets},
};
use k8s_openapi::api::core::v1::Secret;
use x509_parser::{extensions::GeneralName, pem::Pem};

use super::Live;

/// As many requests as run at once.
const CONCURRENCY: usize = 16;

/// Those of `wanted` that can be read. Without a cluster there are none.
pub async fn read_secrets(live: Option<&Live>, wanted: BTreeSet<ObjectName>) -> Secrets {
    let read = async |id: ObjectName| {
        let secret = live?.secret(&id).await.ok()?;
        let contents = |secret| certificate(&secret).unwrap_or(SecretContents::NoCertificate);
        Some((id, secret.map_or(SecretContents::Missing, contents)))
    };
    let all: Vec<_> = stream::iter(wanted).map(read).buffer_unordered(CONCURRENCY).collect().await;
    all.into_iter().flatten().collect()
}

/// The first of the chain, which is the server's own.
fn certificate(secret: &Secret) -> Option<SecretContents> {
    let mut blocks =
        Pem::iter_from_buffer(&secret.data.as_ref()?.get("tls.crt")?.0).map_while(Result::ok);
    let pem = blocks.find(|block| block.label == "CERTIFICATE")?;
    let certificate = pem.parse_x509().ok()?;
    let names = certificate.subject_alternative_name().ok()?;
    let dns_names =
        names.iter().flat_map(|it| &it.value.general_names).filter_map(|name| match name {
            GeneralName::DNSName(name) => Some((*name).to_owned()),
            _ => None,
        });
    let validity = certificate.validity();
    let [start, end] =
        [validity.not_before, validity.not_after].map(|time| time.to_datetime().into());
    Some(SecretContents::Certificate { dns_names: dns_names.collect(), validity: start..end })
}
