//! What the planner reads of a Gateway.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value, value::RawValue};

use super::{
    annotation::{Annotations, REMOVED_AT_GENERATION},
    binding::{Binding, Conflict},
    cluster::{Cluster, LookupError, Within},
    hostname::Hostname,
    json_peek,
    kind::Kind,
    lenient,
    listener::Listener,
    name::ObjectName,
    namespace::NamespaceScope,
    secret_check::SecretChecks,
    section::Section,
};

/// A Gateway, of any version of its API.
#[derive(Clone, Debug)]
pub struct Gateway {
    pub(crate) id: ObjectName,
    pub(crate) class: String,
    pub(crate) annotations: Annotations,
    pub(crate) created: Option<String>,
    pub(crate) generation: Option<i64>,
    pub(crate) terminating: bool,
    pub(crate) listeners: Vec<Listener>,
    /// The namespaces whose ListenerSets may attach.
    pub(crate) allowed_listeners: NamespaceScope,
    pub(crate) secret_checks: SecretChecks,
    other_fields: Value,
}

#[derive(Deserialize)]
struct Object<'a> {
    metadata: Metadata,
    #[serde(borrow)]
    spec: Spec<'a>,
    #[serde(borrow)]
    status: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a map for metadata")]
struct Metadata {
    /// Absent under `generateName`, until after admission.
    name: Option<String>,
    namespace: Option<String>,
    #[serde(default)]
    annotations: Annotations,
    creation_timestamp: Option<String>,
    generation: Option<i64>,
    deletion_timestamp: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a map for spec")]
struct Spec<'a> {
    gateway_class_name: Option<String>,
    #[serde(borrow)]
    listeners: Option<Vec<&'a RawValue>>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Default, Deserialize)]
struct AllowedListeners {
    #[serde(default, deserialize_with = "NamespaceScope::deserialize_stated")]
    namespaces: Option<NamespaceScope>,
}

impl Gateway {
    /// The API group of Gateways. Istio has another kind of the same name.
    pub const GROUP: &str = Kind::GATEWAY.group;
    /// Their kind.
    pub const KIND: &str = Kind::GATEWAY.name;

    /// Reads a Gateway, which is in `default_namespace` unless it names another.
    pub(crate) fn parse(json: &str, default_namespace: &str) -> serde_json::Result<Self> {
        let Object { metadata, spec, status } = serde_json::from_str(json)?;
        let namespace = metadata.namespace.as_deref().filter(|namespace| !namespace.is_empty());
        let name = metadata.name.unwrap_or_default();
        let other_fields = Value::from(spec.rest);
        let allowed: AllowedListeners = lenient::field(&other_fields, "allowedListeners");
        let listeners = spec.listeners.into_iter().flatten().map(Listener::parse);
        let listeners: Vec<_> = listeners.collect::<Result<_, _>>()?;
        let id = ObjectName::new(namespace.unwrap_or(default_namespace), &name);
        Ok(Self {
            secret_checks: SecretChecks::read(&listeners, status, id.namespace()),
            id,
            class: spec.gateway_class_name.unwrap_or_default(),
            annotations: metadata.annotations,
            created: metadata.creation_timestamp,
            generation: metadata.generation,
            terminating: metadata.deletion_timestamp.is_some(),
            listeners,
            allowed_listeners: allowed.namespaces.unwrap_or(NamespaceScope::None),
            other_fields,
        })
    }

    /// The stored Gateways whose names are wanted, in order of those.
    pub(crate) fn list(
        cluster: &dyn Cluster,
        is_wanted: impl Fn(&ObjectName) -> bool,
    ) -> Result<Vec<Self>, LookupError> {
        let fields = &[
            "spec.allowedListeners",
            "spec.gatewayClassName",
            "spec.listeners",
            "spec.tls",
            "status.listeners.conditions",
            "status.listeners.name",
        ];
        let read =
            |json: &str| is_wanted(&json_peek::id(json)).then(|| Self::parse(json, "").ok())?;
        let mut gateways = Kind::GATEWAY.select(cluster, (Within::Cluster, None), fields, read)?;
        gateways.sort_by_cached_key(|gateway| gateway.id.clone());
        Ok(gateways)
    }

    /// Its `spec.listeners`.
    pub fn listeners(&self) -> &[Listener] {
        &self.listeners
    }

    pub(crate) fn with_listeners(&self, listeners: Vec<Listener>) -> Self {
        Self { listeners, ..self.clone() }
    }

    pub(crate) fn namespace(&self) -> &str {
        self.id.namespace()
    }

    /// A field of its `spec` that only one vendor's checks read.
    pub(crate) fn spec_field<T: DeserializeOwned + Default>(&self, key: &str) -> T {
        lenient::field(&self.other_fields, key)
    }

    /// How it validates the certificates of clients on `port`, if it asks for any.
    pub(crate) fn client_validation(&self, port: u16) -> Option<&Value> {
        let frontend = self.other_fields.get("tls")?.get("frontend")?;
        let mut per_port = frontend.get("perPort").and_then(Value::as_array).into_iter().flatten();
        let tls = match per_port.find(|entry| entry.get("port").is_some_and(|it| it == port)) {
            Some(entry) => entry.get("tls"),
            None => frontend.get("default"),
        };
        tls?.get("validation")
    }

    pub(crate) fn sections(&self) -> impl Iterator<Item = Section<'_>> + Clone {
        Section::all(Kind::GATEWAY, &self.id, &self.listeners)
    }

    pub(crate) fn manual(&self) -> impl Iterator<Item = &Listener> {
        self.listeners.iter().filter(|listener| !listener.is_managed())
    }

    /// Without the check listeners, which serve nothing and are planned anew each time.
    pub(crate) fn managed(&self) -> impl Iterator<Item = &Listener> {
        self.listeners.iter().filter(|listener| listener.is_managed() && !listener.is_check())
    }

    /// Whether the two differ in anything that their owner decides, and that a plan reads.
    pub(crate) fn is_configured_like(&self, other: &Self) -> bool {
        let has_same = |key| self.other_fields.get(key) == other.other_fields.get(key);
        self.manual().eq(other.manual())
            && self.written_annotations().eq(other.written_annotations())
            && self.class == other.class
            && has_same("allowedListeners")
            && has_same("tls")
    }

    fn written_annotations(&self) -> impl Iterator<Item = (&str, &str)> {
        self.annotations.all_ours().filter(|(name, _)| *name != REMOVED_AT_GENERATION)
    }

    /// The manual listener that rules out `binding`.
    pub(crate) fn manual_conflict(&self, binding: Binding) -> Option<(Conflict, &Listener)> {
        self.manual()
            .filter_map(|manual| Some((binding.conflict_with(manual.binding())?, manual)))
            .min_by_key(|(conflict, _)| *conflict)
    }

    /// The manual TLS or HTTPS listener that `hostname` would take traffic from: the most specific
    /// wildcard above it on `port`, or else a catch-all.
    pub(crate) fn manual_above(&self, port: u16, hostname: &Hostname) -> Option<&Listener> {
        self.manual()
            .filter(|manual| manual.binding().port == port && manual.binding().speaks_tls())
            .filter(|manual| manual.hostname().is_none_or(|above| hostname.falls_under(above)))
            .max_by_key(|manual| manual.hostname().map(str::len))
    }
}
