//! Finds every missing CRD and permission at the start, where the error can say what to do.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use gateway_cert_planner::{Kind, NAME};
use k8s_openapi::api::authorization::v1::ResourceAttributes;
use kube::Client;

use super::{
    Context,
    api::{self, EVENTS, Failure, LEASES},
    lease, watch,
};

/// A kind, and the part of it that is needed.
struct Need<'a> {
    kind: Kind,
    verbs: &'static str,
    namespace: Option<&'a str>,
    name: Option<&'a str>,
    /// The folder whose `rbac.yaml` grants it.
    role: &'static str,
}

pub async fn check(context: &Context) -> Result<()> {
    let all =
        |kind, verbs| Need { kind, verbs, namespace: None, name: None, role: "deploy/companion" };
    let policy = &context.cache.policy_source;
    let mut needs = vec![
        all(Kind::GATEWAY, "list watch patch"),
        all(Kind::GRANT, "list watch create patch delete"),
        all(Kind::LISTENER_SET, "list watch create patch delete"),
        all(Kind::CLASS, "list watch"),
        all(Kind::NAMESPACE, "list watch"),
        all(Kind::CERTIFICATE, "list watch"),
        all(Kind::HTTP_ROUTE, "list watch patch"),
        all(Kind::GRPC_ROUTE, "list watch patch"),
        Need {
            namespace: policy.namespace.as_deref(),
            name: Some(&policy.name),
            role: if policy.namespace.is_some() {
                "overlays/standalone"
            } else {
                "deploy/companion"
            },
            ..all(policy.kind(), "list watch")
        },
        all(EVENTS, "list create"),
        Need {
            namespace: Some(lease::namespace(context)),
            name: Some(NAME),
            ..all(LEASES, "get create update")
        },
    ];
    let is_only_read = |kind: &Kind| ![Kind::LISTENER_SET, Kind::GRPC_ROUTE].contains(kind);
    needs.extend(watch::optional().filter(is_only_read).map(|kind| all(kind, "list watch")));
    let features = &context.cache.features;
    if features.certificates {
        needs.push(Need {
            role: "deploy/certificates",
            ..all(Kind::CERTIFICATE, "create patch delete")
        });
    }
    if !features.dns.is_empty() {
        needs.push(Need {
            role: "deploy/dns",
            ..all(Kind::DNS_ENDPOINT, "list watch create patch delete")
        });
    }
    if features.services.is_some() {
        needs.extend([
            Need { role: "deploy/services", ..all(Kind::SERVICE, "list watch patch") },
            Need { role: "deploy/services", ..all(Kind::HTTP_ROUTE, "create delete") },
        ]);
    }
    let mut faults = Vec::new();
    for need in needs {
        faults.extend(need.faults(&context.client).await.map_err(Failure::unusable)?);
    }
    // One kind can be needed for two roles.
    let mut seen = BTreeSet::new();
    faults.retain(|fault| seen.insert(fault.clone()));
    ensure!(
        faults.is_empty(),
        "the cluster is not ready for the companion:\n- {}",
        faults.join("\n- ")
    );
    Ok(())
}

impl Need<'_> {
    async fn faults(&self, client: &Client) -> Result<Vec<String>, Failure> {
        let (resource, version) = (api::resource_name(self.kind), self.kind.version);
        let mut faults = Vec::new();
        if watch::optional().all(|it| it != self.kind) && !api::serves(client, self.kind).await? {
            faults.push(format!(
                "it does not serve {resource} at {version}. Install {}.",
                api::source(self.kind)
            ));
        }
        let mut denied = Vec::new();
        for verb in self.verbs.split(' ') {
            if !self.allows(client, verb).await? {
                denied.push(verb);
            }
        }
        if !denied.is_empty() {
            let name = self.name.map(|name| format!(" {name}")).unwrap_or_default();
            let scope = self.namespace.map_or("cluster-wide".into(), |ns| format!("in {ns}"));
            faults.push(format!(
                "it denies {} on {resource}{name} {scope}. Grant that, as {}/rbac.yaml does.",
                denied.join(", "),
                self.role
            ));
        }
        Ok(faults)
    }

    async fn allows(&self, client: &Client, verb: &str) -> Result<bool, Failure> {
        let attributes = ResourceAttributes {
            group: Some(self.kind.group.into()),
            resource: Some(self.kind.plural.into()),
            verb: Some(verb.into()),
            namespace: self.namespace.map(String::from),
            // RBAC knows no name for an object that is being created.
            name: self.name.filter(|_| verb != "create").map(String::from),
            ..ResourceAttributes::default()
        };
        api::allows(client, attributes).await
    }
}
