//! One entry of the `spec.listeners` of a Gateway or a ListenerSet.

use std::{
    hash::{Hash, Hasher},
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::{
    binding::Binding, hostname::Hostname, kind::Kind, lenient, listener_defaults, name::ObjectName,
    namespace::NamespaceScope, reference::Reference,
};

/// The most that a Gateway or a ListenerSet takes.
pub(crate) const MAX_LISTENERS: usize = 64;
/// The most `certificateRefs` that a listener takes.
pub(crate) const MAX_SECRETS: usize = 64;
pub(crate) const MANAGED_PREFIX: &str = "auto-";
/// The one listener of the `shared` layout.
pub(crate) const SHARED_NAME: &str = "auto-https";

/// A listener, with every field that it was written with.
///
/// Any JSON makes one, since admission sees a listener before the API server has validated it.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Value")]
pub struct Listener(Arc<Fields>);

#[derive(Debug)]
struct Fields {
    name: String,
    port: u16,
    protocol: String,
    hostname: Option<String>,
    certificate_refs: Vec<Reference>,
    route_namespaces: NamespaceScope,
    route_kinds: Vec<RouteKind>,
    /// Those of a planned listener. Nothing reads those of any other.
    tls_options: Option<Arc<Value>>,
    /// As it was written. For a planned listener it is built on demand, which a check never makes.
    json: OnceLock<Value>,
}

/// One entry of `allowedRoutes.kinds`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct RouteKind {
    group: Option<String>,
    kind: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tls {
    certificate_refs: Vec<Reference>,
}

#[derive(Default, Deserialize)]
struct RouteFilter {
    #[serde(default, deserialize_with = "NamespaceScope::deserialize_stated")]
    namespaces: Option<NamespaceScope>,
    kinds: Option<Vec<RouteKind>>,
}

/// How a Gateway's room for listeners is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Slots {
    pub manual: usize,
    pub managed: usize,
    pub free: usize,
}

impl Listener {
    /// A managed listener, for an object in the namespace `home`.
    pub(crate) fn https(
        name: &str,
        hostname: Option<&Hostname>,
        port: u16,
        (secrets, tls_options): (&[&ObjectName], Option<Arc<Value>>),
        home: &str,
        route_namespaces: NamespaceScope,
    ) -> Self {
        Self(Arc::new(Fields {
            name: name.into(),
            port,
            protocol: "HTTPS".into(),
            hostname: hostname.map(|hostname| hostname.as_str().into()),
            certificate_refs: secrets.iter().map(|it| Reference::to_secret(it, home)).collect(),
            route_namespaces,
            route_kinds: Vec::new(),
            tls_options,
            json: OnceLock::new(),
        }))
    }

    pub(crate) fn named(&self, name: &str) -> Self {
        Self::from(with(self.json().clone(), "name", Some(name)))
    }

    /// Without its Secrets from outside `home`. `None` if it had no others.
    pub(crate) fn local_part(&self, home: &str) -> Option<Self> {
        let mut json = self.json().clone();
        let references = json.get_mut("tls").and_then(|tls| tls.get_mut("certificateRefs"));
        if let Some(Value::Array(references)) = references {
            references.retain(|it| it.get("namespace").is_none_or(|namespace| namespace == home));
            references.first()?;
        }
        Some(Self::from(json))
    }

    /// As the API server shows it to admission: with the defaults of the CRD filled in.
    pub(crate) fn with_defaults(&self) -> Self {
        Self::from(listener_defaults::fill(self.json().clone()))
    }

    /// All of it. A managed listener spells out each default of the CRD, so that it equals what the
    /// API server stores and the next write finds nothing to change.
    pub fn json(&self) -> &Value {
        let Fields { name, port, protocol, certificate_refs, route_namespaces, json, .. } =
            &*self.0;
        json.get_or_init(|| {
            let tls = json!({ "mode": "Terminate", "certificateRefs": certificate_refs });
            let json = json!({
                "name": name,
                "port": port,
                "protocol": protocol,
                "tls": with(tls, "options", self.0.tls_options.as_deref().cloned()),
                "allowedRoutes": { "namespaces": route_namespaces.to_json() },
            });
            with(json, "hostname", self.hostname())
        })
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn hostname(&self) -> Option<&str> {
        self.0.hostname.as_deref()
    }

    pub(crate) fn is_managed(&self) -> bool {
        self.name().starts_with(MANAGED_PREFIX)
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.name() == SHARED_NAME && self.hostname().is_none()
    }

    pub(crate) fn binding(&self) -> Binding<'_> {
        Binding { port: self.0.port, protocol: &self.0.protocol, hostname: self.hostname() }
    }

    pub(crate) fn certificate_refs(&self) -> &[Reference] {
        &self.0.certificate_refs
    }

    /// The first Secret that it serves, in an object of the namespace `home`.
    pub(crate) fn secret(&self, home: &str) -> Option<ObjectName> {
        self.secrets(home).next()
    }

    pub(crate) fn secrets(&self, home: &str) -> impl Iterator<Item = ObjectName> {
        self.certificate_refs().iter().filter_map(move |reference| reference.secret(home))
    }

    pub(crate) fn route_namespaces(&self) -> &NamespaceScope {
        &self.0.route_namespaces
    }

    /// Empty if its protocol decides.
    pub(crate) fn route_kinds(&self) -> &[RouteKind] {
        &self.0.route_kinds
    }
}

fn with(mut object: Value, key: &str, value: Option<impl Into<Value>>) -> Value {
    if let (Some(fields), Some(value)) = (object.as_object_mut(), value) {
        fields.insert(key.into(), value.into());
    }
    object
}

impl RouteKind {
    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.group.as_deref().unwrap_or(Kind::GATEWAY.group) == group && self.kind == kind
    }
}

impl Slots {
    /// How many listeners a Gateway holds.
    pub const LIMIT: usize = MAX_LISTENERS;

    pub(crate) fn of(listeners: &[Listener]) -> Self {
        let managed = listeners.iter().filter(|listener| listener.is_managed()).count();
        let free = MAX_LISTENERS.saturating_sub(listeners.len());
        Self { manual: listeners.len() - managed, managed, free }
    }
}

impl From<Value> for Listener {
    fn from(json: Value) -> Self {
        let tls: Tls = lenient::field(&json, "tls");
        let routes: RouteFilter = lenient::field(&json, "allowedRoutes");
        Self(Arc::new(Fields {
            name: lenient::field(&json, "name"),
            port: lenient::field(&json, "port"),
            protocol: lenient::field(&json, "protocol"),
            hostname: lenient::field(&json, "hostname"),
            certificate_refs: tls.certificate_refs,
            route_namespaces: routes.namespaces.unwrap_or(NamespaceScope::Same),
            route_kinds: routes.kinds.unwrap_or_default(),
            tls_options: None,
            json: json.into(),
        }))
    }
}

impl PartialEq for Listener {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && self.json() == other.json()
    }
}

impl Eq for Listener {}

impl Hash for Listener {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.json().hash(state);
    }
}

impl Serialize for Listener {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}
