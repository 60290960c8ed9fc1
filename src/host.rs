//! The cluster as Kubewarden's host capabilities show it.

use std::error::Error;

use gateway_cert_planner::{Cluster, LookupError, Query};
use gateway_cert_scan::list_items;
use kubewarden_policy_sdk::host_capabilities::kubernetes::ListAllResourcesRequest;

/// The host keeps a watch for each distinct query, for good, so none may depend on the request.
pub struct Host;

impl Cluster for Host {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        list_all(query, visit)
            .map_err(|error| LookupError::from_kubewarden(&error.to_string(), query))
    }
}

/// The SDK's `list_all_resources` decodes a list whole, so one bad item would cost all the others.
fn list_all(
    query: &Query,
    visit: &mut dyn FnMut(&str),
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let request = serde_json::to_vec(&ListAllResourcesRequest {
        api_version: query.api_version.to_owned(),
        kind: query.kind.to_owned(),
        label_selector: query.selector.map(|selector| selector.as_str().to_owned()),
        field_selector: None,
        field_masks: Some(query.fields.iter().map(|&field| field.to_owned()).collect()),
    })?;
    let list = wapc_guest::host_call("kubewarden", "kubernetes", "list_resources_all", &request)?;
    let items = simdutf8::basic::from_utf8(&list).ok().and_then(list_items);
    items.ok_or("the host's answer is no list.")?.into_iter().for_each(visit);
    Ok(())
}
