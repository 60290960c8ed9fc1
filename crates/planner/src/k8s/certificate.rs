//! What the planner reads of a cert-manager Certificate.

use std::collections::BTreeSet;

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json, value::RawValue};

use super::{
    annotation::{Annotations, FOR_HOSTNAME, FROM_INGRESS, GATEWAY_NAME, PREFIX},
    cluster::{Cluster, LookupError, Within},
    condition::Condition,
    gateway_ref,
    hostname::Hostname,
    kind::Kind,
    labels::NAME,
    metadata::OwnerReference,
    name::ObjectName,
    selector::LabelSelector,
};

/// With more `dnsNames` a Certificate gains nothing. Ordinary names would take it past the 100 KiB
/// that OpenSSL accepts of a peer, and each costs every write of its Gateway.
pub(crate) const MAX_DNS_NAMES: usize = 5000;

/// The one condition that the companion keeps on a Certificate.
pub(crate) const SERVED: &str = "Served";

/// A Certificate that is not being deleted, or what a route with its own Secret claims.
#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "each is independent of the others")]
pub(crate) struct Certificate {
    pub id: ObjectName,
    pub uid: Option<String>,
    pub generation: Option<i64>,
    pub annotations: Annotations,
    /// The API server writes these in UTC and to the second, so they sort as text.
    pub created: Option<String>,
    /// `Ready=True` at the current generation.
    pub issued: bool,
    /// The hostname that the companion wrote it for, if it is the companion's.
    pub written_for: Option<Hostname>,
    /// cert-manager wrote it for an Ingress, whether or not the companion has taken it over.
    pub is_from_ingress: bool,
    /// Whether cert-manager has reported on it at all.
    pub has_status: bool,
    pub has_ip_addresses: bool,
    /// It stands for a route. It then counts as `issued` while its Secret has passed its check.
    pub is_route: bool,
    pub request: Result<Request, SpecError>,
}

/// What a Certificate asks for.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub secret: ObjectName,
    pub dns_names: Vec<String>,
}

/// Why a Certificate asks for nothing.
#[derive(Clone, Debug)]
pub(crate) enum SpecError {
    Unreadable,
    BadName,
    BadSecretName(String),
    NoDnsNames,
}

#[derive(Deserialize)]
struct Object<S = Spec, T = Status> {
    metadata: Metadata,
    spec: Option<S>,
    status: Option<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    name: String,
    namespace: String,
    uid: Option<String>,
    #[serde(default)]
    annotations: Annotations,
    labels: Option<Labels>,
    generation: Option<i64>,
    creation_timestamp: Option<String>,
    deletion_timestamp: Option<String>,
    owner_references: Option<Vec<OwnerReference>>,
}

#[derive(Deserialize)]
struct Labels {
    #[serde(rename = "app.kubernetes.io/managed-by")]
    owner: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    secret_name: String,
    dns_names: Option<Vec<String>>,
    ip_addresses: Option<Vec<String>>,
}

const READY: &str = "Ready";

#[derive(Deserialize)]
struct Status {
    conditions: Vec<Condition>,
}

/// The paths that are read besides `metadata`.
const FIELDS: [&str; 6] = [
    "spec.dnsNames",
    "spec.ipAddresses",
    "spec.secretName",
    "status.conditions.observedGeneration",
    "status.conditions.status",
    "status.conditions.type",
];

/// Removes the fields of `spec` and the annotations that no claim depends on.
pub fn trim_certificate(certificate: &mut Value) {
    if let Some(Value::Object(spec)) = certificate.get_mut("spec") {
        spec.retain(|key, _| FIELDS.iter().any(|path| path.strip_prefix("spec.") == Some(key)));
    }
    if let Some(Value::Object(annotations)) = certificate.pointer_mut("/metadata/annotations") {
        annotations.retain(|key, _| key.starts_with(PREFIX));
    }
}

/// The `status` of a Certificate, with no more than a plan reads. The rest changes with each renewal.
pub fn trim_certificate_status(status: &Value) -> Value {
    let Ok(Status { mut conditions }) = Status::deserialize(status) else { return Value::Null };
    // Any other shows only that cert-manager has seen it.
    if conditions.iter().any(|it| it.r#type == READY) {
        conditions.retain(|it| it.r#type == READY);
    }
    let trimmed = conditions.into_iter().map(|it| {
        json!({ "type": it.r#type, "status": it.status, "observedGeneration": it.observed_generation })
    });
    json!({ "conditions": trimmed.collect::<Value>() })
}

/// The Gateways that the Certificate in `json` names, in its order and each once. Only their plans
/// can depend on it.
pub fn named_gateways(json: &str) -> Vec<ObjectName> {
    let Some(Object { metadata, .. }) = Object::parse(json) else { return Vec::new() };
    gateway_ref::all(&metadata.annotations, &metadata.namespace)
}

impl Certificate {
    /// The Certificates that name `gateway`, in order of `namespace/name`.
    pub fn list(
        cluster: &dyn Cluster,
        gateway: &ObjectName,
        selector: Option<&LabelSelector>,
    ) -> Result<Vec<Self>, LookupError> {
        Self::naming_any(cluster, &[gateway], selector)
    }

    /// Those that name no Gateway too.
    pub fn all(cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        Self::select(cluster, None, &|json| Self::read(Object::parse(json)?))
    }

    /// Those that name any of `gateways`.
    pub fn naming_any(
        cluster: &dyn Cluster,
        gateways: &[&ObjectName],
        selector: Option<&LabelSelector>,
    ) -> Result<Vec<Self>, LookupError> {
        let may_name_any = gateway_ref::may_name_any(gateways);
        Self::select(cluster, selector, &|json| {
            let object = may_name_any(json).then(|| Object::parse(json))??;
            let Metadata { annotations, namespace, .. } = &object.metadata;
            gateway_ref::names_any(annotations, namespace, gateways).then(|| Self::read(object))?
        })
    }

    /// `sorted` is in order of name.
    pub fn find<'a>(sorted: &'a [Self], id: &ObjectName) -> Option<&'a Self> {
        sorted.get(sorted.binary_search_by(|it| it.id.cmp(id)).ok()?)
    }

    pub fn from_json(json: &Value) -> Option<Self> {
        Self::from_text(&json.to_string())
    }

    pub fn from_text(json: &str) -> Option<Self> {
        Self::read(Object::parse(json)?)
    }

    /// An issued Certificate that no cluster has.
    pub fn for_hostname(id: ObjectName, secret: ObjectName, hostname: &Hostname) -> Self {
        Self {
            id,
            uid: None,
            generation: None,
            annotations: Annotations::default(),
            created: None,
            issued: true,
            written_for: None,
            is_from_ingress: false,
            has_status: true,
            has_ip_addresses: false,
            is_route: false,
            request: Ok(Request { secret, dns_names: vec![hostname.as_str().into()] }),
        }
    }

    /// As it will be once it is issued. With no status it waits for no grant either.
    pub fn once_issued(self) -> Self {
        Self { issued: true, has_status: false, ..self }
    }

    /// Whether it is [`Self::once_issued`].
    pub fn is_assumed_issued(&self) -> bool {
        self.issued && !self.has_status
    }

    pub fn gateways(&self) -> Vec<ObjectName> {
        gateway_ref::all(&self.annotations, self.id.namespace())
    }

    pub fn secret(&self) -> Option<&ObjectName> {
        Some(&self.request.as_ref().ok()?.secret)
    }

    pub fn is_oversized(&self) -> bool {
        self.request.as_ref().is_ok_and(|request| request.dns_names.len() > MAX_DNS_NAMES)
    }

    /// Those of its `dnsNames` that a listener can carry.
    pub fn hostnames(&self) -> BTreeSet<Hostname> {
        let dns_names = self.request.iter().flat_map(|request| &request.dns_names);
        dns_names.filter_map(|text| text.parse().ok()).collect()
    }

    /// Whether its certificate is valid for `hostname`.
    pub fn covers(&self, hostname: &Hostname) -> bool {
        self.hostnames().iter().any(|own| hostname.is_covered_by(own))
    }

    /// The same, once it also names `gateway`.
    pub fn naming(&self, gateway: &ObjectName) -> Self {
        let (mut gateways, mut named) = (self.gateways(), self.clone());
        gateways.push(gateway.clone());
        named.annotations.set_ours(GATEWAY_NAME, Some(&gateway_ref::text(&gateways)));
        named
    }

    fn select(
        cluster: &dyn Cluster,
        selector: Option<&LabelSelector>,
        read: &dyn Fn(&str) -> Option<Self>,
    ) -> Result<Vec<Self>, LookupError> {
        let mut certificates =
            Kind::CERTIFICATE.select(cluster, (Within::Cluster, selector), &FIELDS, read)?;
        certificates.sort_by_cached_key(|certificate| certificate.id.clone());
        Ok(certificates)
    }

    fn read(Object { metadata, spec, status }: Object) -> Option<Self> {
        if metadata.deletion_timestamp.is_some() {
            return None;
        }
        let id = ObjectName::new(&metadata.namespace, &metadata.name);
        let status = status.filter(|status| status.conditions.iter().any(|it| it.r#type != SERVED));
        let is_ours = metadata.labels.is_some_and(|it| it.owner.as_deref() == Some(NAME));
        let hostname = metadata.annotations.ours(FOR_HOSTNAME).filter(|_| is_ours);
        Some(Self {
            has_ip_addresses: spec.iter().flat_map(|it| &it.ip_addresses).any(|it| !it.is_empty()),
            is_route: false,
            request: request(&id, spec),
            written_for: hostname.and_then(|it| it.parse().ok()),
            is_from_ingress: metadata.annotations.ours(FROM_INGRESS).is_some()
                || metadata
                    .owner_references
                    .iter()
                    .flatten()
                    .any(OwnerReference::is_controlling_ingress),
            has_status: status.is_some(),
            issued: status.is_some_and(|s| s.is_ready_at(metadata.generation)),
            id,
            uid: metadata.uid,
            generation: metadata.generation,
            annotations: metadata.annotations,
            created: metadata.creation_timestamp,
        })
    }
}

impl Object {
    /// A `spec` or a `status` with a fault counts as left out, so that its owner can be told.
    fn parse(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok().or_else(|| {
            let Object { metadata, spec, status } = serde_json::from_str(json).ok()?;
            Some(Self { metadata, spec: decode(spec), status: decode(status) })
        })
    }
}

impl Status {
    fn is_ready_at(&self, generation: Option<i64>) -> bool {
        self.conditions.iter().any(|condition| {
            condition.r#type == READY
                && condition.status == "True"
                && condition.observed_generation >= generation
        })
    }
}

fn decode<T: DeserializeOwned>(json: Option<&RawValue>) -> Option<T> {
    serde_json::from_str(json?.get()).ok()
}

fn request(id: &ObjectName, spec: Option<Spec>) -> Result<Request, SpecError> {
    let spec = spec.ok_or(SpecError::Unreadable)?;
    let secret = ObjectName::new(id.namespace(), &spec.secret_name);
    if !id.is_valid() {
        return Err(SpecError::BadName);
    }
    if !secret.is_valid() {
        return Err(SpecError::BadSecretName(spec.secret_name));
    }
    let dns_names =
        spec.dns_names.filter(|names| !names.is_empty()).ok_or(SpecError::NoDnsNames)?;
    Ok(Request { secret, dns_names })
}
