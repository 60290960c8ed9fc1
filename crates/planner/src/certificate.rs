//! What the planner reads of a cert-manager Certificate.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::value::RawValue;

use crate::{
    annotation::{self, Annotations, GATEWAY_NAME, GATEWAY_NAMESPACE},
    cluster::Query,
    finding::Flaw,
    name::ObjectName,
};

/// A Certificate that names at least one Gateway.
#[derive(Clone, Debug)]
pub struct Certificate {
    pub(crate) id: ObjectName,
    pub(crate) annotations: Annotations,
    /// The API server writes these in UTC and to the second, so they sort as text.
    pub(crate) created: Option<String>,
    pub(crate) terminating: bool,
    /// `Ready=True` at the current generation.
    pub(crate) issued: bool,
    pub(crate) request: Result<Request, Flaw>,
}

/// What a Certificate asks for.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub secret: ObjectName,
    pub dns_names: Vec<String>,
}

/// `spec` and `status` are left undecoded, so that a fault in them can be put down to its owner.
#[derive(Deserialize)]
struct Object<'a> {
    metadata: Metadata,
    #[serde(borrow)]
    spec: Option<&'a RawValue>,
    #[serde(borrow)]
    status: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    name: String,
    namespace: String,
    #[serde(default)]
    annotations: Annotations,
    generation: Option<i64>,
    creation_timestamp: Option<String>,
    deletion_timestamp: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    secret_name: String,
    dns_names: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Status {
    conditions: Vec<Condition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Condition {
    r#type: String,
    status: String,
    observed_generation: Option<i64>,
}

impl Certificate {
    /// What to list.
    pub const QUERY: Query = Query {
        api_version: "cert-manager.io/v1",
        kind: "Certificate",
        fields: &[
            "spec.dnsNames",
            "spec.secretName",
            "status.conditions.observedGeneration",
            "status.conditions.status",
            "status.conditions.type",
        ],
    };

    /// Reads one item of a list, unless its metadata names no Gateway.
    pub fn from_json(json: &str) -> Option<Self> {
        let Object { metadata, spec, status } = serde_json::from_str(json).ok()?;
        metadata.annotations.ours(GATEWAY_NAME)?;
        let id = ObjectName::new(&metadata.namespace, &metadata.name);
        Some(Self {
            request: request(&id, decode(spec)),
            issued: decode::<Status>(status).is_some_and(|s| s.is_ready_at(metadata.generation)),
            id,
            annotations: metadata.annotations,
            created: metadata.creation_timestamp,
            terminating: metadata.deletion_timestamp.is_some(),
        })
    }

    pub(crate) fn names(&self, gateway: &ObjectName) -> bool {
        let stated = self.annotations.ours(GATEWAY_NAMESPACE).map(str::trim);
        let default_namespace = stated.filter(|ns| !ns.is_empty()).unwrap_or(self.id.namespace());
        let list = self.annotations.ours(GATEWAY_NAME).unwrap_or_default();
        annotation::entries(list).any(|entry| {
            let (namespace, name) = entry.split_once('/').unwrap_or((default_namespace, entry));
            !name.is_empty()
                && name.trim().eq_ignore_ascii_case(gateway.name())
                && namespace.trim().eq_ignore_ascii_case(gateway.namespace())
        })
    }
}

impl Status {
    fn is_ready_at(&self, generation: Option<i64>) -> bool {
        self.conditions.iter().any(|condition| {
            condition.r#type == "Ready"
                && condition.status == "True"
                && condition.observed_generation >= generation
        })
    }
}

fn decode<T: DeserializeOwned>(json: Option<&RawValue>) -> Option<T> {
    serde_json::from_str(json?.get()).ok()
}

fn request(id: &ObjectName, spec: Option<Spec>) -> Result<Request, Flaw> {
    let spec = spec.ok_or(Flaw::UnreadableSpec)?;
    let secret = ObjectName::new(id.namespace(), &spec.secret_name);
    if !id.is_valid() {
        return Err(Flaw::BadName);
    }
    if !secret.is_valid() {
        return Err(Flaw::BadSecretName(spec.secret_name));
    }
    let dns_names = spec.dns_names.filter(|names| !names.is_empty()).ok_or(Flaw::NoDnsNames)?;
    Ok(Request { secret, dns_names })
}
