//! What the planner reads of a cert-manager Certificate.

use std::collections::BTreeSet;

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};

use crate::{
    annotation::{self, Annotations, GATEWAY_NAME, GATEWAY_NAMESPACE},
    cluster::{Cluster, LookupError},
    condition::Condition,
    finding::Flaw,
    gateway::Gateway,
    hostname::Hostname,
    kind::Kind,
    name::{ObjectName, cut},
    selector::LabelSelector,
};

/// A Certificate that is not being deleted.
#[derive(Clone)]
pub(crate) struct Certificate {
    pub id: ObjectName,
    pub uid: Option<String>,
    pub annotations: Annotations,
    /// The API server writes these in UTC and to the second, so they sort as text.
    pub created: Option<String>,
    /// `Ready=True` at the current generation.
    pub issued: bool,
    pub request: Result<Request, Flaw>,
}

/// What a Certificate asks for.
#[derive(Clone)]
pub(crate) struct Request {
    pub secret: ObjectName,
    pub dns_names: Vec<String>,
}

/// `spec` and `status` wait undecoded: most Certificates are another Gateway's business, and a fault
/// in one that is ours can then be put down to its owner.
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
    uid: Option<String>,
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

/// The Gateways that the Certificate in `json` names, in its order and each once. Only their plans
/// can depend on it.
pub fn named_gateways(json: &str) -> Vec<ObjectName> {
    let Ok(Object { metadata, .. }) = serde_json::from_str(json) else { return Vec::new() };
    distinct(metadata.gateways())
}

fn distinct<'a>(gateways: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<ObjectName> {
    let mut seen = BTreeSet::new();
    gateways
        .map(|(ns, name)| ObjectName::new(&ns.to_ascii_lowercase(), &name.to_ascii_lowercase()))
        .filter(|gateway| seen.insert(gateway.clone()))
        .collect()
}

impl Certificate {
    /// The Certificates that name `gateway`, in order of `namespace/name`.
    pub fn list(
        cluster: &dyn Cluster,
        gateway: &ObjectName,
        selector: Option<&LabelSelector>,
    ) -> Result<Vec<Self>, LookupError> {
        Self::matching(cluster, selector, |metadata| metadata.names(gateway))
    }

    /// Those that name no Gateway too.
    pub fn all(cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        Self::matching(cluster, None, |_| true)
    }

    /// Those that name any of `gateways`.
    pub fn naming_any(
        cluster: &dyn Cluster,
        gateways: &[Gateway],
        selector: Option<&LabelSelector>,
    ) -> Result<Vec<Self>, LookupError> {
        Self::matching(cluster, selector, |it| gateways.iter().any(|gateway| it.names(&gateway.id)))
    }

    pub fn from_json(json: &Value) -> Option<Self> {
        Self::read(&json.to_string(), |_| true)
    }

    pub fn gateways(&self) -> Vec<ObjectName> {
        distinct(gateways(&self.annotations, self.id.namespace()))
    }

    /// Those of its `dnsNames` that a listener can carry.
    pub fn hostnames(&self) -> BTreeSet<Hostname> {
        let dns_names = self.request.iter().flat_map(|request| &request.dns_names);
        dns_names.filter_map(|text| text.parse().ok()).collect()
    }

    fn matching(
        cluster: &dyn Cluster,
        selector: Option<&LabelSelector>,
        is_wanted: impl Fn(&Metadata) -> bool,
    ) -> Result<Vec<Self>, LookupError> {
        let fields = &[
            "spec.dnsNames",
            "spec.secretName",
            "status.conditions.observedGeneration",
            "status.conditions.status",
            "status.conditions.type",
        ];
        let read = |json: &str| Self::read(json, &is_wanted);
        let mut certificates = Kind::CERTIFICATE.select(cluster, selector, fields, read)?;
        certificates.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(certificates)
    }

    fn read(json: &str, is_wanted: impl Fn(&Metadata) -> bool) -> Option<Self> {
        let Object { metadata, spec, status } = serde_json::from_str(json).ok()?;
        if metadata.deletion_timestamp.is_some() || !is_wanted(&metadata) {
            return None;
        }
        let id = ObjectName::new(&metadata.namespace, &metadata.name);
        Some(Self {
            request: request(&id, decode(spec)),
            issued: decode::<Status>(status).is_some_and(|s| s.is_ready_at(metadata.generation)),
            id,
            uid: metadata.uid,
            annotations: metadata.annotations,
            created: metadata.creation_timestamp,
        })
    }
}

impl Metadata {
    fn gateways(&self) -> impl Iterator<Item = (&str, &str)> {
        gateways(&self.annotations, &self.namespace)
    }

    /// Compares the joined text, as [`named_gateways`] gives it: a mistyped namespace may hold a slash.
    fn names(&self, gateway: &ObjectName) -> bool {
        let lower = |byte: u8| byte.to_ascii_lowercase();
        self.gateways().any(|(namespace, name)| {
            let joined = namespace.bytes().chain(*b"/").chain(name.bytes());
            joined.map(lower).eq(gateway.as_str().bytes().map(lower))
        })
    }
}

/// The namespace and name of each Gateway that is named, in the letter case that they have.
fn gateways<'a>(
    annotations: &'a Annotations,
    own_namespace: &'a str,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    let stated = annotations.ours(GATEWAY_NAMESPACE).map(str::trim);
    let default_namespace = stated.filter(|ns| !ns.is_empty()).unwrap_or(own_namespace);
    annotation::entries(annotations.ours(GATEWAY_NAME).unwrap_or_default())
        .map(move |entry| match entry.split_once('/') {
            Some((namespace, name)) => (namespace.trim(), name.trim()),
            None => (default_namespace, entry),
        })
        .filter(|(_, name)| !name.is_empty())
        .map(|(namespace, name)| (cut(namespace), cut(name)))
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
