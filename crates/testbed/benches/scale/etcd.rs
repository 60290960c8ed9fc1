//! Fills a cluster through its etcd, in a small part of the time that its API server would take.

use base64::{Engine, prelude::BASE64_STANDARD};
use gateway_cert_planner::Kind;
use gateway_cert_testbed::{
    manifest::{group, text},
    rig::ControlPlane,
};
use serde_json::{Map, Value, json};

/// The most that etcd takes in one transaction.
const BATCH: usize = 128;

pub fn client() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).build().into()
}

/// Stores custom resources, Namespaces and Services, with the `managedFields` that a real write would leave.
pub fn fill(plane: &ControlPlane, objects: impl Iterator<Item = Value>) {
    let (client, mut puts) = (client(), objects.map(put).peekable());
    while puts.peek().is_some() {
        let batch: Vec<_> = puts.by_ref().take(BATCH).collect();
        let url = format!("http://127.0.0.1:{}/v3/kv/txn", plane.etcd_port);
        client.post(url).send(format!(r#"{{"success":[{}]}}"#, batch.join(","))).unwrap();
    }
}

/// Deletes all objects of a kind.
pub fn empty(plane: &ControlPlane, Kind { group, plural, .. }: Kind) {
    // A zero is the character after the slash.
    let [from, to] =
        ['/', '0'].map(|end| BASE64_STANDARD.encode(format!("/registry/{group}/{plural}{end}")));
    let url = format!("http://127.0.0.1:{}/v3/kv/deleterange", plane.etcd_port);
    client().post(url).send(json!({ "key": from, "range_end": to }).to_string()).unwrap();
}

fn put(mut object: Value) -> String {
    object["metadata"].as_object_mut().unwrap().remove("resourceVersion");
    object["metadata"]["managedFields"] = json!([{
        "apiVersion": object["apiVersion"], "manager": "helm", "operation": "Update",
        "time": "2026-01-01T00:00:00Z", "fieldsType": "FieldsV1", "fieldsV1": fields(&object),
    }]);
    let [api_version, kind, namespace, name] =
        ["/apiVersion", "/kind", "/metadata/namespace", "/metadata/name"]
            .map(|at| text(&object, at));
    let key = match kind {
        "Namespace" => format!("/registry/namespaces/{name}"),
        "Service" => format!("/registry/services/specs/{namespace}/{name}"),
        _ => {
            format!("/registry/{}/{}s/{namespace}/{name}", group(api_version), kind.to_lowercase())
        }
    };
    let [key, value] = [key, object.to_string()].map(|it| BASE64_STANDARD.encode(it));
    format!(r#"{{"requestPut":{{"key":"{key}","value":"{value}"}}}}"#)
}

fn fields(value: &Value) -> Value {
    let all = value.as_object().into_iter().flatten();
    all.map(|(key, value)| (format!("f:{key}"), fields(value))).collect::<Map<_, _>>().into()
}
