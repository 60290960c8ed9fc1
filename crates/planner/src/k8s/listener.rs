//! One entry of the `spec.listeners` of a Gateway or a ListenerSet.

use std::{
    hash::{Hash, Hasher},
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json, value::RawValue};

use super::{
    binding::Binding, hostname::Hostname, kind::Kind, lenient, listener_defaults,
    listener_json::ManagedJson, name::ObjectName, namespace::NamespaceScope, reference::Reference,
};

/// The most that a Gateway or a ListenerSet takes.
pub(crate) const MAX_LISTENERS: usize = 64;
/// The most `certificateRefs` that a listener takes.
pub(crate) const MAX_SECRETS: usize = 64;
pub(crate) const MANAGED_PREFIX: &str = "auto-";
/// That of a check listener. No object's name starts with a dash, so no claim gets such a name.
pub(crate) const CHECK_PREFIX: &str = "auto--check-";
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
    certificate_refs: Box<[Reference]>,
    route_namespaces: NamespaceScope,
    route_kinds: Vec<RouteKind>,
    form: Form,
    /// As it was written. For the managed form it is built on demand: it takes ten times the memory
    /// of the fields, and a write needs none.
    json: OnceLock<Value>,
}

#[derive(Debug)]
enum Form {
    /// It is the [`ManagedJson`] of its fields.
    Managed {
        tls_options: Option<Arc<Value>>,
    },
    Other,
}

/// What may be of the managed form.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Candidate {
    name: String,
    hostname: Option<String>,
    port: u16,
    tls: Tls,
    allowed_routes: RouteFilter,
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
    options: Option<Value>,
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
            form: Form::Managed { tls_options },
            json: OnceLock::new(),
        }))
    }

    /// The same as [`Self::from`], and much faster for a listener that is as a plan has left it.
    pub(crate) fn parse(json: &RawValue) -> serde_json::Result<Self> {
        let json = json.get();
        Self::parse_managed(json).map_or_else(|| serde_json::from_str(json), Ok)
    }

    fn parse_managed(json: &str) -> Option<Self> {
        let Candidate { name, hostname, port, tls, allowed_routes } =
            serde_json::from_str(json).ok()?;
        let listener = Self(Arc::new(Fields {
            name,
            port,
            protocol: "HTTPS".into(),
            hostname,
            certificate_refs: tls.certificate_refs.into(),
            route_namespaces: allowed_routes.namespaces?,
            route_kinds: Vec::new(),
            form: Form::Managed { tls_options: tls.options.map(Arc::new) },
            json: OnceLock::new(),
        }));
        let is_all_of_it = serde_json::to_string(&listener).is_ok_and(|it| it == json);
        let has_defaults = listener.certificate_refs().iter().all(Reference::is_spelled_out);
        (is_all_of_it && has_defaults).then_some(listener)
    }

    pub(crate) fn named(&self, name: &str) -> Self {
        let mut json = self.json().clone();
        if let Some(fields) = json.as_object_mut() {
            fields.insert("name".into(), name.into());
        }
        Self::from(json)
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
        match self.0.form {
            Form::Managed { .. } => self.clone(),
            Form::Other => Self::from(listener_defaults::fill(self.json().clone())),
        }
    }

    /// All of it.
    pub fn json(&self) -> &Value {
        self.0.json.get_or_init(|| json!(self.managed_json()))
    }

    fn managed_json(&self) -> Option<ManagedJson<'_>> {
        let Fields { name, port, certificate_refs, route_namespaces, form, .. } = &*self.0;
        let Form::Managed { tls_options } = form else { return None };
        let tls = (&**certificate_refs, tls_options.as_deref());
        Some(ManagedJson::new((name, self.hostname(), *port), tls, route_namespaces))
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

    /// Whether it is there only to have the data plane report on a Secret.
    pub(crate) fn is_check(&self) -> bool {
        self.name().starts_with(CHECK_PREFIX)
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

    /// Each key of its `tls.options`, with the value.
    pub(crate) fn tls_options(&self) -> impl Iterator<Item = (&String, &Value)> {
        let options = match &self.0.form {
            Form::Managed { tls_options } => tls_options.as_deref(),
            Form::Other => self.json().get("tls").and_then(|tls| tls.get("options")),
        };
        options.and_then(Value::as_object).into_iter().flatten()
    }

    pub(crate) fn route_namespaces(&self) -> &NamespaceScope {
        &self.0.route_namespaces
    }

    /// Empty if its protocol decides.
    pub(crate) fn route_kinds(&self) -> &[RouteKind] {
        &self.0.route_kinds
    }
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
            certificate_refs: tls.certificate_refs.into(),
            route_namespaces: routes.namespaces.unwrap_or(NamespaceScope::Same),
            route_kinds: routes.kinds.unwrap_or_default(),
            form: Form::Other,
            json: json.into(),
        }))
    }
}

impl PartialEq for Listener {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
            && match (self.managed_json(), other.managed_json()) {
                (Some(own), Some(other)) => own == other,
                _ => self.json() == other.json(),
            }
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
        match self.managed_json() {
            Some(managed) => managed.serialize(serializer),
            None => self.json().serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use gateway_cert_support::fuzz::each_seed;
    use serde_json::value::to_raw_value;

    use super::*;

    fn planned() -> Listener {
        let (hostname, secret) = (Hostname::example(), ObjectName::new("shop", "web-tls"));
        let tls = (&[&secret][..], Some(json!({ "example.com/cipher": "x" }).into()));
        let routes = NamespaceScope::Named(["blog".into(), "shop".into()].into());
        Listener::https("auto-web", Some(&hostname), 443, tls, "infra", routes)
    }

    #[test]
    fn a_planned_listener_is_read_back_with_no_copy_of_its_json() {
        let stored = Listener::parse(&to_raw_value(planned().json()).unwrap()).unwrap();
        assert_eq!((&stored, stored.0.json.get()), (&planned(), None));
    }

    #[test]
    fn an_edited_listener_is_the_same_however_it_is_read() {
        each_seed(2000, |fuzzer| {
            let mut json = planned().json().clone();
            fuzzer.json(&mut json);
            let parsed = Listener::parse(&to_raw_value(&json).unwrap()).unwrap();
            assert_eq!(parsed == planned(), json == *planned().json());
            assert_eq!(parsed.json(), &json);
            let converted = Listener::from(json);
            assert_eq!(parsed.with_defaults().json(), converted.with_defaults().json());
        });
    }
}
