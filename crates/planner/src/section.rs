//! A listener together with the Gateway or ListenerSet that has it: what a route attaches to.

use serde_json::{Value, json};

use crate::{
    hostname::Hostname, kind::Kind, listener::Listener, name::ObjectName, namespace::Namespaces,
};

#[derive(Clone, Copy)]
pub(crate) struct Section<'a> {
    /// That of `parent`.
    pub kind: Kind,
    pub parent: &'a ObjectName,
    pub listener: &'a Listener,
}

impl<'a> Section<'a> {
    pub fn all(
        kind: Kind,
        parent: &'a ObjectName,
        listeners: &'a [Listener],
    ) -> impl Iterator<Item = Self> + Clone {
        listeners.iter().map(move |listener| Self { kind, parent, listener })
    }

    pub fn is_on_gateway(self) -> bool {
        self.kind == Kind::GATEWAY
    }

    pub fn secret(self) -> Option<ObjectName> {
        self.listener.secret(self.parent.namespace())
    }

    /// How closely it matches `hostname`, if it does.
    pub fn specificity(self, hostname: &Hostname) -> Option<usize> {
        self.listener.hostname().map_or(Some(0), |own| hostname.specificity_of(own))
    }

    /// Whether an HTTPRoute or GRPCRoute in `namespace` may attach.
    pub fn admits(self, route: Kind, namespace: &str, namespaces: &Namespaces) -> bool {
        let field = |pointer| self.listener.json().pointer(pointer);
        let kinds = field("/allowedRoutes/kinds").and_then(Value::as_array);
        let is_route = |kind: &Value| kind["kind"] == route.name;
        let takes_kind = match kinds.filter(|kinds| !kinds.is_empty()) {
            Some(kinds) => kinds.iter().any(is_route),
            None => matches!(self.listener.binding().protocol, "HTTP" | "HTTPS"),
        };
        let home = self.parent.namespace();
        takes_kind
            && match field("/allowedRoutes/namespaces").filter(|it| it.get("from").is_some()) {
                Some(allowed) => namespaces.admit(allowed, home, namespace),
                None => namespace == home,
            }
    }

    pub fn parent_ref(self) -> Value {
        parent_ref(self.kind, self.parent, self.listener.name())
    }
}

/// With every default spelled out.
pub(crate) fn parent_ref(kind: Kind, parent: &ObjectName, section: &str) -> Value {
    json!({
        "group": kind.group,
        "kind": kind.name,
        "namespace": parent.namespace(),
        "name": parent.name(),
        "sectionName": section,
    })
}

/// The one that Gateway API gives `hostname` to. Of two that match alike, `prefer` decides, and
/// then the order of `sections`, in which a Gateway's come before those of its ListenerSets.
pub(crate) fn most_specific<'a>(
    sections: impl IntoIterator<Item = Section<'a>>,
    hostname: &Hostname,
    prefer: impl Fn(Section) -> bool,
) -> Option<Section<'a>> {
    let ranked = sections
        .into_iter()
        .filter_map(|section| Some(((section.specificity(hostname)?, prefer(section)), section)));
    ranked.min_by_key(|(rank, _)| std::cmp::Reverse(*rank)).map(|(_, section)| section)
}
