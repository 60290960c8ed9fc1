//! The annotations with which an Ingress keeps clients out. A route has none of them.

use crate::k8s::annotation::Annotations;

/// For each controller's prefix, words that are in the name of such an annotation.
const GUARDS: [(&str, &[&str]); 9] = [
    ("nginx.ingress.kubernetes.io/", NGINX),
    ("ingress.kubernetes.io/", NGINX),
    ("nginx.org/", &["auth", "snippets", "limit-req", "policies"]),
    ("nginx.com/", &["jwt", "policies"]),
    ("traefik.ingress.kubernetes.io/", &["middlewares", "tls.options"]),
    ("haproxy.org/", HAPROXY),
    ("haproxy-ingress.github.io/", HAPROXY),
    ("konghq.com/", &["plugins"]),
    ("alb.ingress.kubernetes.io/", &["auth", "inbound-cidrs", "security-group", "waf", "shield"]),
];
const NGINX: &[&str] =
    &["auth-", "source-range", "snippet", "modsecurity", "owasp", "limit-", "ssl-passthrough"];
const HAPROXY: &[&str] = &[
    "auth",
    "allow",
    "deny",
    "whitelist",
    "blacklist",
    "snippet",
    "config-",
    "limit",
    "waf",
    "ssl-passthrough",
];

/// Their keys. One that is set to nothing, or to `false`, guards nothing.
pub(super) fn among(annotations: &Annotations) -> Vec<String> {
    let of_controller = |(prefix, words): (&'static str, &'static [&str])| {
        (annotations.behind(prefix))
            .filter(|(_, value)| !["", "false"].contains(&value.trim()))
            // The CORS annotations have `allow` in their names, and let clients in.
            .filter(|(name, _)| {
                !name.starts_with("cors") && words.iter().any(|word| name.contains(word))
            })
            .map(move |(name, _)| [prefix, name].concat())
    };
    GUARDS.into_iter().flat_map(of_controller).collect()
}
