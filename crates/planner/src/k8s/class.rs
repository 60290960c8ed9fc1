//! What the planner reads of a GatewayClass.

use serde::Deserialize;
use serde_json::Value;

use super::{
    cluster::{Cluster, LookupError},
    kind::Kind,
    lenient,
    metadata::{Metadata, Stored},
    reference::Reference,
};

#[derive(Deserialize)]
pub(crate) struct GatewayClass {
    metadata: Metadata,
    spec: Spec,
    #[serde(default)]
    status: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    controller_name: String,
    parameters_ref: Option<Reference>,
}

#[derive(Deserialize)]
struct Feature {
    name: String,
}

impl GatewayClass {
    pub fn find(name: &str, cluster: &dyn Cluster) -> Result<Option<Self>, LookupError> {
        let fields = ["spec.controllerName", "spec.parametersRef", "status.supportedFeatures"];
        let all = Kind::CLASS.list::<Self>(cluster, &fields)?;
        Ok(all.into_iter().find(|class| class.metadata.name == name))
    }

    pub fn controller(&self) -> &str {
        &self.spec.controller_name
    }

    /// Whether its parameters are an EnvoyProxy with `mergeGateways`.
    pub fn merges_gateways(&self, cluster: &dyn Cluster) -> Result<bool, LookupError> {
        let (kind, reference) = (Kind::ENVOY_PROXY, self.spec.parameters_ref.as_ref());
        let Some(id) = reference.and_then(|it| it.to(kind, kind, "")) else { return Ok(false) };
        let proxies = kind.list::<Stored>(cluster, &["spec.mergeGateways"])?;
        Ok(proxies
            .iter()
            .any(|it| it.metadata.id() == id && lenient::field(&it.spec, "mergeGateways")))
    }

    /// `None` if its controller lists no features.
    pub fn supports_listener_sets(&self) -> Option<bool> {
        let features: Vec<Feature> = lenient::field(&self.status, "supportedFeatures");
        (!features.is_empty()).then(|| features.iter().any(|it| it.name == Kind::LISTENER_SET.name))
    }
}
