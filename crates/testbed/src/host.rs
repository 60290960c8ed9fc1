//! Answers a module's Kubernetes host calls from a fake cluster.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use gateway_cert_planner::LabelSelector;
use gateway_cert_support::FakeCluster;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::policy::{Host, HostCall};

/// Those that the module uses.
pub const CAPABILITIES: [&str; 3] = [
    "kubernetes/list_resources_all",
    "kubernetes/list_resources_by_namespace",
    "kubernetes/get_resource",
];

#[derive(Deserialize)]
struct Query {
    api_version: String,
    kind: String,
    namespace: Option<String>,
    name: Option<String>,
    label_selector: Option<String>,
    field_selector: Option<String>,
    field_masks: Option<Vec<String>>,
}

/// The host of a policy that runs in `cluster`.
pub fn host(cluster: FakeCluster) -> Host {
    Arc::new(move |call| match answer(&cluster, call) {
        Ok(list) => Ok(list.to_string().into_bytes()),
        Err(error) => Err(format!("Callback evaluation failure: {error}")),
    })
}

fn answer(cluster: &FakeCluster, call: &HostCall) -> Result<Value> {
    let capability = &call.capability;
    ensure!(CAPABILITIES.contains(&&**capability), "the test bed lacks {capability}");
    let query = Query::deserialize(&call.query)?;
    ensure!(query.field_selector.is_none(), "the test bed lacks field selectors");
    let Ok(selector) =
        query.label_selector.as_ref().map(|s| s.parse::<LabelSelector>()).transpose()
    else {
        bail!("the label selector is invalid");
    };
    let is_selected = |labels: &Value| {
        selector.as_ref().is_none_or(|it| it.matches(|key| labels.get(key)?.as_str()))
    };
    let has = |object: &Value, field, wanted: &Option<String>| {
        wanted.as_deref().is_none_or(|it| object.pointer(field).is_some_and(|own| own == it))
    };
    let mut items = (cluster
        .select(&query.api_version, &query.kind, is_selected)
        .map_err(|it| anyhow!(it))?)
    .filter(|it| {
        has(it, "/metadata/namespace", &query.namespace) && has(it, "/metadata/name", &query.name)
    })
    .map(|object| masked(object.clone(), query.field_masks.as_deref().unwrap_or_default()));
    if let Some(name) = &query.name {
        let Query { api_version, kind, .. } = &query;
        return items
            .next()
            .ok_or_else(|| anyhow!("Cannot find {api_version}/{kind} named '{name}'"));
    }
    let items: Vec<_> = items.collect();
    let kind = format!("{}List", query.kind);
    Ok(json!({ "apiVersion": query.api_version, "kind": kind, "metadata": {}, "items": items }))
}

/// Kubewarden's masks spare an object's type and metadata.
fn masked(mut object: Value, masks: &[String]) -> Value {
    if !masks.is_empty() {
        let paths = masks.iter().map(String::as_str).chain(["apiVersion", "kind", "metadata"]);
        prune(&mut object, &paths.collect::<Vec<_>>());
    }
    object
}

fn prune(value: &mut Value, paths: &[&str]) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| prune(item, paths)),
        Value::Object(fields) => fields.retain(|key, field| {
            if paths.contains(&key.as_str()) {
                return true;
            }
            let below: Vec<_> =
                paths.iter().filter_map(|path| path.strip_prefix(key)?.strip_prefix('.')).collect();
            prune(field, &below);
            !below.is_empty()
        }),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_narrowed_by_group_and_labels_and_pruned_by_masks() {
        let object = |api_version, tier, spec| {
            let metadata = json!({ "labels": { "tier": tier } });
            json!({ "apiVersion": api_version, "kind": "K", "metadata": metadata, "spec": spec })
        };
        let whole = json!({ "a": { "x": 1 }, "ab": 2, "list": [{ "x": 3, "y": 4 }] });
        let cluster = FakeCluster::of([
            object("ours.io/v1beta1", "web", whole.clone()),
            object("ours.io/v1", "api", whole.clone()),
            object("theirs.io/v1", "web", whole),
        ]);
        let query = json!({
            "api_version": "ours.io/v1", "kind": "K",
            "label_selector": "tier=web", "field_masks": ["spec.a", "spec.list.x"],
        });
        let call = HostCall { capability: "kubernetes/list_resources_all".into(), query };

        let pruned = json!({ "a": { "x": 1 }, "list": [{ "x": 3 }] });
        let expected = json!([object("ours.io/v1beta1", "web", pruned)]);
        assert_eq!(answer(&cluster, &call).unwrap()["items"], expected);
    }
}
