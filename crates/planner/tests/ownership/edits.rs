//! Random histories of what people do. The pools are small, so that claims collide.

use std::time::Duration;

use gateway_cert_planner::{Kind, ObjectName};
use gateway_cert_support::objects::{id, ours, patched, plain};
use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{select, subsequence},
};
use serde_json::{Value, json};

pub const HOSTNAMES: &[&str] =
    &["a.apps.io", "b.apps.io", "*.apps.io", "a.eu.apps.io", "*.eu.apps.io", "shop.io"];
const OBJECTS: &[&str] = &["infra/a", "shop/a", "shop/b", "blog/a", "blog/b", "wiki/a"];
const SECTIONS: &[&str] = &["https", "https", "auto-https", "auto-a-wildcard-apps-io"];

pub const SECURITY_POLICY: Kind = Kind {
    group: "gateway.envoyproxy.io",
    version: "v1alpha1",
    name: "SecurityPolicy",
    plural: "securitypolicies",
};
/// Entries that give names to one namespace alone, from the least specific to the most.
pub const BY_NAME: &str = "shop,blog=*.apps.io,wiki=a.apps.io";

#[derive(Clone)]
pub enum Edit {
    /// The owner sets or removes the annotation `layout`.
    Layout(Option<&'static str>),
    /// Any other merge patch of the owner's on the Gateway.
    Gateway(Value),
    /// A namespace patches one of its objects, or deletes it.
    Namespaced(Kind, ObjectName, Option<Value>),
    Wait(Duration),
}

/// The owner sets the Gateway up, and then mostly the tenants act.
pub fn histories() -> impl Strategy<Value = Vec<Edit>> {
    let start = [listeners().boxed(), consent().boxed(), options().boxed(), layout().boxed()];
    let edit = prop_oneof![
        16 => certificate(),
        1 => large_certificate(),
        8 => route(),
        2 => tls_route(),
        3 => listener_set(),
        2 => policy(),
        8 => service(),
        3 => deletion(),
        7 => layout(),
        1 => listeners(),
        1 => consent(),
        1 => options(),
    ];
    (start, vec(edit, 1..20))
        .prop_map(|(start, edits)| start.into_iter().chain(edits).flat_map(tidied).collect())
}

/// While it is there, `detach-routes` is a namespace's own order to give up its routes.
fn tidied(edit: Edit) -> Vec<Edit> {
    let key = ours("detach-routes");
    match &edit {
        Edit::Namespaced(kind, id, Some(patch))
            if patch["metadata"]["annotations"][&key].is_string() =>
        {
            let removal = json!({ "metadata": { "annotations": { key: null } } });
            vec![edit.clone(), Edit::Namespaced(*kind, id.clone(), Some(removal))]
        }
        _ => vec![edit],
    }
}

fn object() -> impl Strategy<Value = ObjectName> {
    select(OBJECTS).prop_map(id)
}

fn seldom(values: &'static [&'static str]) -> impl Strategy<Value = Option<&'static str>> {
    option::weighted(0.2, select(values))
}

fn certificate() -> impl Strategy<Value = Edit> {
    let spec = (select(&["one", "one", "two"]), subsequence(HOSTNAMES, 1..=2));
    let annotations =
        (seldom(&["listener-set"]), seldom(&["All", "All", "Same", "?"]), seldom(&["true"]));
    (object(), spec, annotations, prop::bool::weighted(0.85)).prop_map(
        |(id, (secret, names), (layout, routes, detach), is_issued)| {
            let annotations = json!({
                ours("gateway-name"): "infra/edge",
                ours("layout"): layout,
                ours("allowed-routes"): routes,
                // In the Gateway's namespace, this is the owner's order to detach others' routes.
                ours("detach-routes"): detach.filter(|_| id.namespace() != "infra"),
            });
            let secret = if secret == "one" { id.name() } else { secret };
            claim(id.clone(), &annotations, secret, &json!(names), is_issued)
        },
    )
}

fn large_certificate() -> impl Strategy<Value = Edit> {
    (select(&["shop", "blog"]), select(&[61, 66])).prop_map(|(namespace, count)| {
        let names: Vec<_> = (0..count).map(|n| format!("h{n}.{namespace}.io")).collect();
        let annotations = json!({ ours("gateway-name"): "infra/edge" });
        claim(ObjectName::new(namespace, "large"), &annotations, "large", &json!(names), true)
    })
}

pub fn claim(
    id: ObjectName,
    annotations: &Value,
    secret: &str,
    names: &Value,
    issued: bool,
) -> Edit {
    let ready = json!({ "type": "Ready", "status": if issued { "True" } else { "False" } });
    let patch = json!({
        "metadata": { "annotations": annotations },
        "spec": { "secretName": secret, "dnsNames": names },
        "status": { "conditions": [ready] },
    });
    Edit::Namespaced(Kind::CERTIFICATE, id, Some(patch))
}

fn route() -> impl Strategy<Value = Edit> {
    let kind = select(&[Kind::HTTP_ROUTE, Kind::HTTP_ROUTE, Kind::GRPC_ROUTE]);
    let parents = (option::weighted(0.4, select(SECTIONS)), prop::bool::weighted(0.3));
    let backend = json!({ "backendRefs": [{ "name": "app", "port": 80 }] });
    let redirect = json!({ "filters": [{ "requestRedirect": { "hostname": "other.io" } }] });
    let rule = select(vec![backend.clone(), backend, redirect, json!({})]);
    // Routes of one second tie, and then their names decide.
    let created = seldom(&["2020-01-01T00:00:00Z"]);
    (kind, object(), subsequence(HOSTNAMES, 0..=2), parents, rule, created).prop_map(
        |(kind, id, hostnames, (section, names_set), rule, created)| {
            let own = json!({ "kind": "ListenerSet", "name": id.name() });
            let gateway = json!({ "namespace": "infra", "name": "edge", "sectionName": section });
            let set = json!({ "kind": "ListenerSet", "name": format!("auto-{}-edge", id.name()) });
            let spec = json!({
                "parentRefs": if names_set { vec![gateway, set, own] } else { vec![gateway] },
                "hostnames": hostnames,
                "rules": [rule],
            });
            let metadata = created.map_or(json!({}), |it| json!({ "creationTimestamp": it }));
            Edit::Namespaced(kind, id, Some(json!({ "metadata": metadata, "spec": spec })))
        },
    )
}

/// One namespace writes them all, since no check looks at a TLSRoute.
fn tls_route() -> impl Strategy<Value = Edit> {
    subsequence(HOSTNAMES, 1..=2).prop_map(|hostnames| {
        let route =
            patched(plain("TLSRoute", "vault/a"), &json!({ "spec": { "hostnames": hostnames } }));
        Edit::Namespaced(Kind::TLS_ROUTE, id("vault/a"), Some(route))
    })
}

/// A tenant's own, on the Secret of the Certificate with its name.
fn listener_set() -> impl Strategy<Value = Edit> {
    (select(&OBJECTS[1..]), subsequence(HOSTNAMES, 1..=3)).prop_map(|(name, hostnames)| {
        let listener = |(index, hostname)| {
            patched(
                manual(Some(hostname), name, "Same"),
                &json!({ "name": format!("own-{index}") }),
            )
        };
        let listeners: Vec<_> = hostnames.into_iter().enumerate().map(listener).collect();
        let set =
            patched(plain("ListenerSet", name), &json!({ "spec": { "listeners": listeners } }));
        Edit::Namespaced(Kind::LISTENER_SET, id(name), Some(set))
    })
}

/// The owner's, on the whole Gateway or on some of its listeners.
fn policy() -> impl Strategy<Value = Edit> {
    subsequence(&SECTIONS[1..], 0..=2).prop_map(|sections| {
        let target = |section: Option<&str>| json!({ "group": Kind::GATEWAY.group, "kind": "Gateway", "name": "edge", "sectionName": section });
        let mut targets: Vec<_> = sections.into_iter().map(Some).map(target).collect();
        targets.extend(targets.is_empty().then(|| target(None)));
        Edit::Namespaced(SECURITY_POLICY, id("infra/guard"), Some(json!({ "spec": { "targetRefs": targets } })))
    })
}

fn service() -> impl Strategy<Value = Edit> {
    let options = (seldom(SECTIONS), seldom(&["80", "?"]));
    (object(), select(HOSTNAMES), options).prop_map(|(id, hostname, (section, port))| {
        let annotations = json!({
            "httproute.controller/expose": "true",
            "httproute.controller/hostname": hostname,
            "httproute.controller/section-name": section,
            "httproute.controller/port": port,
        });
        let spec = json!({ "ports": [{ "port": 80 }] });
        let patch = json!({ "metadata": { "annotations": annotations }, "spec": spec });
        Edit::Namespaced(Kind::SERVICE, id, Some(patch))
    })
}

fn deletion() -> impl Strategy<Value = Edit> {
    let kinds = &[
        Kind::CERTIFICATE,
        Kind::CERTIFICATE,
        Kind::SERVICE,
        Kind::HTTP_ROUTE,
        Kind::LISTENER_SET,
    ];
    (select(kinds), object()).prop_map(|(kind, id)| Edit::Namespaced(kind, id, None))
}

fn layout() -> impl Strategy<Value = Edit> {
    select(&[None, Some("shared"), Some("listener-set")]).prop_map(Edit::Layout)
}

/// A replace from Git, with a wildcard or catch-all listener whose Secret may be anyone's.
fn listeners() -> impl Strategy<Value = Edit> {
    let secret = select(&["infra/wild", "certs/wild", "certs/wild", "infra/a", "shop/a"]);
    let https = (select(&[Some("*.apps.io"), Some("*.apps.io"), None]), secret, seldom(&["Same"]));
    let others = vec![
        json!({ "name": "passthrough", "protocol": "TLS", "hostname": "*.eu.apps.io", "tls": { "certificateRefs": null } }),
        json!({ "name": "partners", "port": 8443 }),
    ];
    let options = option::weighted(0.15, Just(json!({ "example.com/mode": "mutual" })));
    let other = option::weighted(0.4, select(others));
    (prop::bool::weighted(0.9), option::weighted(0.6, https), options, other).prop_map(|(has_http, https, options, other)| {
        let http = has_http.then(|| json!({ "name": "http", "port": 80, "protocol": "HTTP" }));
        let https = https.map(|(hostname, secret, from)| {
            patched(manual(hostname, secret, from.unwrap_or("All")), &json!({ "tls": { "options": options } }))
        });
        let other = other.map(|it| patched(manual(Some("*.apps.io"), "infra/wild", "All"), &it));
        let listeners: Vec<_> = http.into_iter().chain(https).chain(other).collect();
        let partners = json!({ "port": 8443, "tls": { "validation": { "caCertificateRefs": [] } } });
        Edit::Gateway(json!({ "spec": { "listeners": listeners, "tls": { "frontend": { "perPort": [partners] } } } }))
    })
}

/// The listener `https`, for routes `from` those namespaces.
pub fn manual(hostname: Option<&str>, secret: &str, from: &str) -> Value {
    let (namespace, name) = secret.split_once('/').unwrap();
    json!({
        "name": "https", "port": 443, "protocol": "HTTPS", "hostname": hostname,
        "tls": { "certificateRefs": [{ "namespace": namespace, "name": name }] },
        "allowedRoutes": { "namespaces": { "from": from } },
    })
}

fn consent() -> impl Strategy<Value = Edit> {
    let entries = select(&["*", "*=*", "*=*", BY_NAME]);
    (entries, seldom(&["All"])).prop_map(|(entries, routes)| {
        annotate(&json!({ ours("allowed-namespaces"): entries, ours("allowed-routes"): routes }))
    })
}

fn options() -> impl Strategy<Value = Edit> {
    let sets = |from| json!({ "spec": { "allowedListeners": { "namespaces": { "from": from } } } });
    select(vec![
        annotate(&json!({ ours("profile"): "traefik" })),
        annotate(&json!({ ours("profile"): "istio" })),
        annotate(&json!({ ours("profile"): "contour" })),
        annotate(&json!({ ours("profile"): "envoy-gateway" })),
        annotate(
            &json!({ ours("profile"): "envoy-gateway", ours("max-listeners-per-namespace"): "2" }),
        ),
        annotate(&json!({ ours("profile"): "envoy-gateway", ours("allowed-routes"): "All" })),
        annotate(&json!({ ours("wait-for-issuance"): "true" })),
        annotate(&json!({ ours("max-listeners-per-namespace"): "1" })),
        Edit::Gateway(sets("Same")),
        Edit::Gateway(sets("All")),
    ])
}

pub fn annotate(annotations: &Value) -> Edit {
    Edit::Gateway(json!({ "metadata": { "annotations": annotations } }))
}

/// One line, since a failure prints a whole history.
impl std::fmt::Debug for Edit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Layout(layout) => write!(f, "layout {layout:?}"),
            Self::Wait(time) => write!(f, "wait {time:?}"),
            Self::Gateway(patch) => write!(f, "Gateway {patch}"),
            Self::Namespaced(kind, id, patch) => {
                write!(f, "{} {} {}", kind.name, id.as_str(), json!(patch))
            }
        }
    }
}
