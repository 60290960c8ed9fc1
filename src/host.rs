//! The cluster as Kubewarden's host capabilities show it.

use anyhow::{Context, anyhow};
use gateway_cert_planner::{Cluster, LookupError, Query};
use kubewarden_policy_sdk::host_capabilities::kubernetes::ListAllResourcesRequest;
use serde::Deserialize;
use serde_json::value::RawValue;

/// The host keeps a watch for each distinct query, for good, so none may depend on the request.
pub struct Host;

#[derive(Deserialize)]
struct List<'a> {
    #[serde(borrow)]
    items: Vec<&'a RawValue>,
}

impl Cluster for Host {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        list_all(query, visit)
            .map_err(|error| LookupError::from_kubewarden(&format!("{error:#}"), query))
    }
}

/// The SDK's `list_all_resources` decodes a list whole, so one bad item would cost all the others.
fn list_all(query: &Query, visit: &mut dyn FnMut(&str)) -> anyhow::Result<()> {
    let request = serde_json::to_vec(&ListAllResourcesRequest {
        api_version: query.api_version.to_owned(),
        kind: query.kind.to_owned(),
        label_selector: query.selector.map(|selector| selector.as_str().to_owned()),
        field_selector: None,
        field_masks: Some(query.fields.iter().map(|&field| field.to_owned()).collect()),
    })?;
    let response =
        wapc_guest::host_call("kubewarden", "kubernetes", "list_resources_all", &request)
            .map_err(|error| anyhow!(error))?;
    let list: List = serde_json::from_slice(&response).context("the host's answer is no list")?;
    list.items.into_iter().map(RawValue::get).for_each(visit);
    Ok(())
}
