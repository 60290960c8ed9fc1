//! The cluster as Kubewarden's host capabilities show it.
//!
//! The host keeps a watch for each distinct query, for good. So no query here depends on the
//! request: there is one for each kind, across all namespaces.

use anyhow::{Context, anyhow};
use gateway_cert_planner::{
    Certificate, Cluster, LabelSelector, LookupError, Query, ReferenceGrant,
};
use kubewarden_policy_sdk::host_capabilities::kubernetes::ListAllResourcesRequest;
use serde::Deserialize;
use serde_json::value::RawValue;

/// How the host says that the API server lacks a kind.
const NOT_INSTALLED: &str = "Cannot find resource";

pub struct Host;

impl Cluster for Host {
    fn certificates(
        &self,
        selector: Option<&LabelSelector>,
    ) -> Result<Vec<Certificate>, LookupError> {
        list(Certificate::QUERY, selector, Certificate::from_json).map_err(|e| lookup_error(&e))
    }

    fn reference_grants(&self) -> Result<Vec<ReferenceGrant>, LookupError> {
        list(ReferenceGrant::QUERY, None, ReferenceGrant::from_json).map_err(|e| lookup_error(&e))
    }
}

/// The SDK's `list_all_resources` decodes a list whole, so one bad item would cost all the others.
fn list<T>(
    query: Query,
    selector: Option<&LabelSelector>,
    read: fn(&str) -> Option<T>,
) -> anyhow::Result<Vec<T>> {
    #[derive(Deserialize)]
    struct List<'a> {
        #[serde(borrow)]
        items: Vec<&'a RawValue>,
    }

    let request = serde_json::to_vec(&ListAllResourcesRequest {
        api_version: query.api_version.to_owned(),
        kind: query.kind.to_owned(),
        label_selector: selector.map(|selector| selector.as_str().to_owned()),
        field_selector: None,
        field_masks: Some(query.fields.iter().map(|&field| field.to_owned()).collect()),
    })?;
    let response =
        wapc_guest::host_call("kubewarden", "kubernetes", "list_resources_all", &request)
            .map_err(|error| anyhow!(error))?;
    let list: List =
        serde_json::from_slice(&response).context("the host's answer is not a list")?;
    Ok(list.items.into_iter().filter_map(|item| read(item.get())).collect())
}

fn lookup_error(error: &anyhow::Error) -> LookupError {
    // A warning has little room, so the wrappers around the cause go.
    let cause = format!("{error:#}");
    let cause = cause.trim_start_matches("Host error: ");
    let cause = cause.trim_start_matches("Callback evaluation failure: ");
    if cause.contains(NOT_INSTALLED) {
        LookupError::NotInstalled
    } else {
        LookupError::Failed(cause.to_owned())
    }
}
