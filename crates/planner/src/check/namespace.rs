//! Keeps a Namespace from losing, by a slip, a label that its hostnames depend on.

use serde_json::Value;

use super::{planned::Planned, protection::Comparison};
use crate::{
    config::{DetachRoutes, Layers, Settings},
    diagnostic::Finding,
    k8s::{Cluster, Gateway, Kind, Listener, LookupError, Metadata, Namespaces, Query, json_peek},
    plan::Release,
};

/// A cluster with one version of a Namespace, whichever its cache has.
struct WithNamespace<'a> {
    cluster: &'a dyn Cluster,
    name: &'a str,
    json: String,
}

pub(super) fn check(
    written: &Value,
    stored: &Value,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Result<Vec<Finding>, Finding> {
    let [old, new] = [stored, written].map(Metadata::of);
    let (name, confirmed) =
        (&new.name.clone(), &DetachRoutes::confirmed_by(&new.annotations, &old.annotations));
    let mut findings =
        Vec::from_iter(DetachRoutes::read(&new.annotations).err().map(Finding::BadConfirmation));
    let gateways = match Gateway::list(cluster, |_| true) {
        Ok(gateways) => gateways,
        Err(LookupError::NotInstalled) => return Ok(findings),
        Err(error @ LookupError::Failed(_)) if *confirmed == DetachRoutes::NONE => {
            return Err(Finding::RoutesUnchecked { kind: Kind::GATEWAY, error });
        }
        Err(error) => return Ok(vec![Finding::Unchecked { kind: Kind::GATEWAY, error }]),
    };
    let labels = [old, new].map(Namespaces::only);
    let clusters =
        [stored, written].map(|it| WithNamespace { cluster, name, json: it.to_string() });
    for gateway in gateways.iter().filter(|it| is_left_out(name, &labels, it, settings)) {
        let plan = |cluster| Planned::unedited(gateway, &Release::default(), settings, cluster);
        if let Some((before, after)) = &plan(&clusters[0]).zip(plan(&clusters[1])) {
            findings
                .extend(Comparison { before, after, confirmed, changes_labels: true }.check_on()?);
        }
    }
    Ok(findings)
}

/// Whether a selector of `gateway` matches `namespace` with the first `labels`, and not with the second.
fn is_left_out(
    namespace: &str,
    [had, has]: &[Namespaces; 2],
    gateway: &Gateway,
    settings: &Settings,
) -> bool {
    let Ok(layers) = Layers::read(settings, gateway) else { return false };
    let (options, home) = (layers.stated(), gateway.namespace());
    let mut scopes = gateway
        .listeners
        .iter()
        .map(Listener::route_namespaces)
        .chain([&gateway.allowed_listeners]);
    !gateway.terminating
        && ((options.is_tenant(namespace, had) && !options.is_tenant(namespace, has))
            || scopes.any(|it| it.admits(home, namespace, had) && !it.admits(home, namespace, has)))
}

impl Cluster for WithNamespace<'_> {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        if query.kind != Kind::NAMESPACE.name {
            return self.cluster.list(query, visit);
        }
        if query.within.includes_json(&self.json) {
            visit(&self.json);
        }
        self.cluster.list(query, &mut |json| {
            if json_peek::id(json).name() != self.name {
                visit(json);
            }
        })
    }
}
