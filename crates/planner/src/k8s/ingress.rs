//! What the planner reads of an Ingress.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{hostname::Hostname, metadata::Metadata};

#[derive(Deserialize)]
pub(crate) struct Ingress {
    pub metadata: Metadata,
    spec: Spec,
}

#[derive(Deserialize)]
struct Spec {
    tls: Option<Vec<Tls>>,
    rules: Option<Vec<Rule>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tls {
    hosts: Option<Vec<String>>,
    secret_name: Option<String>,
}

#[derive(Deserialize)]
struct Rule {
    host: Option<String>,
}

/// A hostname that an Ingress serves with TLS.
pub(crate) struct TlsHost {
    pub hostname: Hostname,
    /// With none, the controller shows its default certificate.
    pub secret: Option<String>,
    /// The `hosts` of its entry, which cert-manager makes the `dnsNames` of a Certificate.
    pub dns_names: Vec<String>,
}

impl Ingress {
    /// In order of name. An entry of `spec.tls` stands for the rules that it covers, since a route lists
    /// those, and one with no `hosts` covers every rule that no other does.
    pub fn tls_hosts(&self) -> Vec<TlsHost> {
        let rules = self.spec.rules.iter().flatten();
        let routed: Vec<Hostname> =
            rules.filter_map(|rule| rule.host.as_ref()?.parse().ok()).collect();
        let mut entries: Vec<_> = self.spec.tls.iter().flatten().collect();
        entries.sort_by_key(|entry| entry.hosts().is_empty());
        let mut hosts = BTreeMap::new();
        for entry in entries {
            for hostname in entry.hostnames(&routed) {
                hosts.entry(hostname).or_insert(entry);
            }
        }
        let host = |(hostname, entry): (Hostname, &Tls)| TlsHost {
            hostname,
            secret: entry.secret_name.clone().filter(|name| !name.is_empty()),
            dns_names: entry.hosts().to_vec(),
        };
        hosts.into_iter().map(host).collect()
    }
}

impl Tls {
    fn hosts(&self) -> &[String] {
        self.hosts.as_deref().unwrap_or_default()
    }

    fn hostnames(&self, routed: &[Hostname]) -> Vec<Hostname> {
        if self.hosts().is_empty() {
            return routed.to_vec();
        }
        let covered = |host: Hostname| {
            let rules: Vec<_> =
                routed.iter().filter(|it| it.is_covered_by(&host)).cloned().collect();
            if rules.is_empty() { vec![host] } else { rules }
        };
        self.hosts().iter().filter_map(|host| host.parse().ok()).flat_map(covered).collect()
    }
}
