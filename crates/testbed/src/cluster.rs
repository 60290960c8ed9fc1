//! Answers Kubernetes host calls from a list of objects.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::{Result, bail, ensure};
use gateway_cert_planner::LabelSelector;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Host, HostCall, manifest};

/// The objects that a policy can look up.
#[derive(Clone, Debug, Default)]
pub struct Cluster {
    /// In the order in which they are listed.
    pub objects: Vec<Value>,
    /// The kinds that cannot be listed, each with the host's error.
    pub failing: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct ListQuery {
    api_version: String,
    kind: String,
    label_selector: Option<String>,
    field_selector: Option<String>,
    field_masks: Option<Vec<String>>,
}

impl Cluster {
    /// A cluster of `objects` in which every lookup works.
    pub fn of(objects: Vec<Value>) -> Self {
        Self { objects, failing: BTreeMap::new() }
    }

    /// The host of a policy that runs in this cluster.
    pub fn into_host(self) -> Host {
        Arc::new(move |call| match self.answer(call) {
            Ok(list) => Ok(list.to_string().into_bytes()),
            Err(error) => Err(format!("Callback evaluation failure: {error}")),
        })
    }

    fn answer(&self, call: &HostCall) -> Result<Value> {
        let capability = &call.capability;
        ensure!(capability == "kubernetes/list_resources_all", "the test bed lacks {capability}");
        let query = ListQuery::deserialize(&call.query)?;
        ensure!(query.field_selector.is_none(), "the test bed lacks field selectors");
        if let Some(error) = self.failing.get(&query.kind) {
            bail!("{error}");
        }
        let Ok(selector) = query.label_selector.map(|s| s.parse::<LabelSelector>()).transpose()
        else {
            bail!("the label selector is invalid");
        };
        let selected = |object: &&Value| {
            let label = |key: &str| object.pointer("/metadata/labels")?.get(key)?.as_str();
            selector.as_ref().is_none_or(|selector| selector.matches(label))
        };
        let items: Vec<_> = (self.objects.iter())
            .filter(|object| manifest::is(object, manifest::group(&query.api_version), &query.kind))
            .filter(selected)
            .map(|object| masked(object.clone(), query.field_masks.as_deref().unwrap_or_default()))
            .collect();
        let kind = format!("{}List", query.kind);
        Ok(json!({ "apiVersion": query.api_version, "kind": kind, "metadata": {}, "items": items }))
    }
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
        let cluster = Cluster::of(vec![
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
        assert_eq!(cluster.answer(&call).unwrap()["items"], expected);
    }
}
