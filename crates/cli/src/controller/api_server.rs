//! The requests with which a Gateway is reconciled.

use gateway_cert_planner::{Gateway, Kind, ObjectName, RouteId, reconcile::Edit};
use kube::{
    Client,
    api::{DeleteParams, Patch, PatchParams, Preconditions},
};
use serde_json::{Value, json};

use crate::api::{self, Failure};

/// The real one, or the simulation's.
pub trait ApiServer {
    /// The cache may be behind, so no request can touch an object other than the one that the planner
    /// saw: a creation fails if the name is taken, and the others name the version that was ours.
    async fn edit(&self, edit: &Edit) -> Result<(), Failure>;

    /// Sends an empty patch, and gives the Gateway as it is then stored.
    async fn nudge(&self, gateway: &ObjectName, field_manager: &str) -> Result<Gateway, String>;

    /// The same for a route.
    async fn nudge_route(&self, route: &RouteId) -> Result<Value, Failure>;
}

impl ApiServer for Client {
    async fn edit(&self, edit: &Edit) -> Result<(), Failure> {
        let (api, name) =
            (api::within::<Value>(edit.kind, self, edit.id.namespace()), edit.id.name());
        api::send(async {
            if edit.is_deletion() {
                let version = Preconditions { resource_version: edit.version.clone(), uid: None };
                api.delete(name, &DeleteParams::default().preconditions(version)).await.map(drop)
            } else if edit.version.is_some() {
                api.patch(name, &api::patch(), &Patch::Merge(&edit.json)).await.map(drop)
            } else {
                let object = serde_json::from_value(edit.json.clone());
                api.create(&api::post(), &object.map_err(kube::Error::SerdeError)?).await.map(drop)
            }
        })
        .await
    }

    async fn nudge(&self, gateway: &ObjectName, field_manager: &str) -> Result<Gateway, String> {
        let gateways = api::within::<Value>(Kind::GATEWAY, self, gateway.namespace());
        let params = PatchParams { field_manager: Some(field_manager.into()), ..api::patch() };
        let answer =
            api::send(gateways.patch(gateway.name(), &params, &Patch::Merge(json!({})))).await;
        let stored = answer.map_err(|failure| failure.cause)?;
        Gateway::from_json(&json!(stored), gateway.namespace())
            .map_err(|finding| finding.to_string())
    }

    async fn nudge_route(&self, RouteId { kind, id }: &RouteId) -> Result<Value, Failure> {
        let routes = api::within::<Value>(*kind, self, id.namespace());
        let stored =
            api::send(routes.patch(id.name(), &api::patch(), &Patch::Merge(json!({})))).await;
        stored.map(|route| json!(route))
    }
}
