//! The rules that the properties hold the planner to, stated again without any of its code.

use std::{collections::BTreeSet, sync::LazyLock};

use gateway_cert_support::{
    objects::listeners,
    writes::{Write, managed, manual_of, option},
};
use regex::Regex;
use serde_json::Value;

const LABEL: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";

/// What the Gateway CRD asks of `spec.listeners`, bar having one: a write with no listener and no
/// claim is the API server's to refuse.
pub fn assert_valid(gateway: &Value) {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        ["", r"(\*\.)?"].map(|start| Regex::new(&format!(r"^{start}{LABEL}(\.{LABEL})*$")).unwrap())
    });
    let [name, hostname] = &*PATTERNS;
    let fits = |pattern: &Regex, value: &Value| {
        value.as_str().is_some_and(|text| text.len() <= 253 && pattern.is_match(text))
    };

    let all = listeners(gateway);
    let distinct = |keys: &[&str]| {
        let key = |listener: &Value| keys.iter().map(|&k| listener[k].to_string()).collect();
        all.iter().map(key).collect::<BTreeSet<String>>().len()
    };
    assert!(all.len() <= 64);
    assert_eq!(distinct(&["name"]), all.len());
    assert_eq!(distinct(&["port", "protocol", "hostname"]), all.len());
    for listener in managed(gateway) {
        assert!(fits(name, &listener["name"]), "{listener}");
        assert!(fits(hostname, &listener["hostname"]), "{listener}");
        assert!(fits(name, &listener["tls"]["certificateRefs"][0]["name"]), "{listener}");
    }
}

/// The namespace of a listener's Secret.
pub fn holder(listener: &Value) -> &str {
    listener["tls"]["certificateRefs"][0]["namespace"].as_str().unwrap_or("infra")
}

/// The managed listeners that `write` starts from.
pub fn history(write: &Write) -> Vec<&Value> {
    managed(write.old.as_ref().unwrap_or(&write.object))
}

/// Whether a usable Certificate in the listener's namespace asks for its hostname.
pub fn is_claimed(write: &Write, listener: &Value) -> bool {
    let asks = |name: &&str| listener["hostname"] == name.to_lowercase().trim_end_matches('.');
    write.certificates.iter().any(|cert| {
        (cert.namespace, cert.gateway) == (holder(listener), "infra/edge")
            && !cert.terminating
            && !cert.secret.is_empty()
            && cert.dns_names.iter().any(asks)
    })
}

/// Whether the Gateway allows the listener's namespace its hostname.
pub fn is_allowed(write: &Write, listener: &Value) -> bool {
    let hostname = listener["hostname"].as_str().unwrap();
    match (option(&write.object, "allowed-namespaces"), holder(listener)) {
        (_, "infra") | (Some("*" | "*=*"), _) | (Some("shop,blog"), "shop" | "blog") => true,
        (Some("shop=shop.io, team-*=*.example.com"), "shop") => hostname == "shop.io",
        (Some("shop=shop.io, team-*=*.example.com"), "team-a") => {
            hostname.ends_with(".example.com")
        }
        _ => false,
    }
}

/// Whether a served foreign listener is kept for want of any word on who is allowed.
pub fn is_adopting(write: &Write) -> bool {
    write.old.iter().chain([&write.object]).all(|g| option(g, "allowed-namespaces").is_none())
}

/// Whether the listener is foreign, and this is the write that takes the annotation away.
pub fn is_withdrawn(write: &Write, listener: &Value) -> bool {
    holder(listener) != "infra"
        && option(&write.object, "allowed-namespaces").is_none()
        && !is_adopting(write)
}

/// Whether a manual listener is in the way, on the listener's port or on the one it may move to.
pub fn is_displaced(write: &Write, listener: &Value) -> bool {
    let port: u16 = option(&write.object, "port").unwrap_or("443").parse().unwrap();
    manual_of(&write.object).iter().any(|manual| {
        (manual["port"] == port || manual["port"] == listener["port"])
            && (manual["protocol"] == "TCP" || manual["hostname"] == listener["hostname"])
    })
}
