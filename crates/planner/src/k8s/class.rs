//! What the planner reads of a GatewayClass.

use serde::Deserialize;

use super::{
    cluster::{Cluster, LookupError},
    kind::Kind,
    metadata::Metadata,
};

#[derive(Deserialize)]
pub(crate) struct GatewayClass {
    metadata: Metadata,
    spec: Spec,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    controller_name: String,
}

impl GatewayClass {
    /// The `controllerName` of the class `name`, if there is such a class.
    pub fn controller(name: &str, cluster: &dyn Cluster) -> Result<Option<String>, LookupError> {
        let mut classes = Kind::CLASS.list::<Self>(cluster, &["spec.controllerName"])?.into_iter();
        Ok(classes.find(|class| class.metadata.name == name).map(|it| it.spec.controller_name))
    }
}
