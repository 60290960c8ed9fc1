//! One entry of the `spec.listeners` of a Gateway or a ListenerSet.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use crate::{gateway::Gateway, hostname::Hostname, name::ObjectName, options::AllowedRoutes};

/// The most that a Gateway or a ListenerSet takes.
pub(crate) const MAX_LISTENERS: usize = 64;
/// The most `certificateRefs` that a listener takes.
pub(crate) const MAX_SECRETS: usize = 64;
pub(crate) const MANAGED_PREFIX: &str = "auto-";
/// The one listener of the `shared` layout.
pub(crate) const SHARED_NAME: &str = "auto-https";

/// A listener, with every field that it was written with.
///
/// Any JSON makes one: mutating admission runs before the schema is checked, and the API server
/// describes a malformed listener better than we could.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "Value")]
pub struct Listener {
    name: String,
    port: u16,
    protocol: String,
    hostname: Option<String>,
    /// The shared listener is large, and each of its claims has a copy.
    json: Arc<Value>,
}

/// What a listener takes of the Gateway's traffic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Binding<'a> {
    pub port: u16,
    pub protocol: &'a str,
    pub hostname: Option<&'a str>,
}

/// Why two listeners cannot both work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Conflict {
    /// One speaks TLS and the other takes the port for plain TCP.
    Port,
    /// Both want the same connections.
    Hostname,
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
    /// A managed listener, for an object in the namespace `home`. It spells out each default of the
    /// CRD, so that it equals what the API server stores and the next write finds nothing to change.
    pub(crate) fn https(
        name: &str,
        hostname: Option<&Hostname>,
        port: u16,
        secrets: &[&ObjectName],
        home: &str,
        routes: &AllowedRoutes,
    ) -> Self {
        let reference = |secret: &&ObjectName| {
            let namespace = Some(secret.namespace()).filter(|&namespace| namespace != home);
            let reference = json!({ "group": "", "kind": "Secret", "name": secret.name() });
            with(reference, "namespace", namespace)
        };
        let references: Value = secrets.iter().map(reference).collect();
        let json = json!({
            "name": name,
            "port": port,
            "protocol": "HTTPS",
            "tls": { "mode": "Terminate", "certificateRefs": references },
            "allowedRoutes": routes.to_json(),
        });
        Self::from(with(json, "hostname", hostname.map(Hostname::as_str)))
    }

    pub(crate) fn named(&self, name: &str) -> Self {
        Self::from(with(self.json().clone(), "name", Some(name)))
    }

    /// Without its Secrets from outside `home`. `None` if it had no others.
    pub(crate) fn local_part(&self, home: &str) -> Option<Self> {
        let mut json = self.json().clone();
        if let Some(Value::Array(references)) = json.pointer_mut("/tls/certificateRefs") {
            references.retain(|it| it.get("namespace").is_none_or(|namespace| namespace == home));
            references.first()?;
        }
        Some(Self::from(json))
    }

    /// As the API server shows it to admission: with the defaults of the CRD filled in.
    pub(crate) fn with_defaults(&self) -> Self {
        fn fill(object: Option<&mut Value>, key: &str, default: impl Into<Value>) {
            if let Some(object) = object.and_then(Value::as_object_mut) {
                object.retain(|_, value| !value.is_null());
                object.entry(key).or_insert(default.into());
            }
        }
        fn items<'a>(json: &'a mut Value, pointer: &str) -> impl Iterator<Item = &'a mut Value> {
            json.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten()
        }
        let mut json = self.json().clone();
        fill(Some(&mut json), "allowedRoutes", json!({}));
        fill(json.get_mut("allowedRoutes"), "namespaces", json!({}));
        fill(json.pointer_mut("/allowedRoutes/namespaces"), "from", "Same");
        fill(json.get_mut("tls"), "mode", "Terminate");
        for kind in items(&mut json, "/allowedRoutes/kinds") {
            fill(Some(kind), "group", Gateway::GROUP);
        }
        for reference in items(&mut json, "/tls/certificateRefs") {
            fill(Some(reference), "group", "");
            fill(Some(reference), "kind", "Secret");
        }
        Self::from(json)
    }

    /// All of it.
    pub fn json(&self) -> &Value {
        &self.json
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn hostname(&self) -> Option<&str> {
        self.hostname.as_deref()
    }

    pub(crate) fn is_managed(&self) -> bool {
        self.name.starts_with(MANAGED_PREFIX)
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.name == SHARED_NAME && self.hostname.is_none()
    }

    pub(crate) fn binding(&self) -> Binding<'_> {
        Binding { port: self.port, protocol: &self.protocol, hostname: self.hostname() }
    }

    /// The first Secret that it serves, in an object of the namespace `home`.
    pub(crate) fn secret(&self, home: &str) -> Option<ObjectName> {
        self.secrets(home).next()
    }

    pub(crate) fn secrets(&self, home: &str) -> impl Iterator<Item = ObjectName> {
        let references = self.json.pointer("/tls/certificateRefs").and_then(Value::as_array);
        references.into_iter().flatten().filter_map(move |reference| {
            let field = |key| reference.get(key).and_then(Value::as_str);
            let secret = ObjectName::new(field("namespace").unwrap_or(home), field("name")?);
            (field("kind").unwrap_or("Secret") == "Secret").then_some(secret)
        })
    }
}

fn with(mut object: Value, key: &str, text: Option<&str>) -> Value {
    if let (Some(fields), Some(text)) = (object.as_object_mut(), text) {
        fields.insert(key.into(), text.into());
    }
    object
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
        let text = |key| json.get(key).and_then(Value::as_str).map(str::to_owned);
        let port = json.get("port").and_then(|port| u16::deserialize(port).ok());
        Self {
            name: text("name").unwrap_or_default(),
            port: port.unwrap_or_default(),
            protocol: text("protocol").unwrap_or_default(),
            hostname: text("hostname"),
            json: json.into(),
        }
    }
}

impl Serialize for Listener {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}

impl<'a> Binding<'a> {
    pub fn https(port: u16, hostname: &'a Hostname) -> Self {
        Self { port, protocol: "HTTPS", hostname: Some(hostname.as_str()) }
    }

    pub fn speaks_tls(self) -> bool {
        matches!(self.protocol, "HTTPS" | "TLS")
    }

    pub fn conflict_with(self, manual: Binding) -> Option<Conflict> {
        if self.port != manual.port {
            return None;
        }
        if self.speaks_tls() && matches!(manual.protocol, "HTTP" | "TCP") {
            return Some(Conflict::Port);
        }
        let alike = self.protocol == manual.protocol || (self.speaks_tls() && manual.speaks_tls());
        (alike && self.hostname == manual.hostname).then_some(Conflict::Hostname)
    }
}
