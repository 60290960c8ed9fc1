//! An object of any kind, as the API server sends it.

use std::borrow::Cow;

use kube::{
    api::{ApiResource, ObjectMeta, TypeMeta},
    core::DynamicResourceScope,
};
use serde::{Deserialize, Deserializer, Serialize, de::IgnoredAny};
use serde_json::Value;

/// kube's `DynamicObject`, but for `managedFields`, which are skipped unread. Whoever writes an object
/// can nest them deeper than serde_json decodes, and that one object would fail its whole list.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Resource<D = Value> {
    #[serde(flatten)]
    pub types: Option<TypeMeta>,
    #[serde(default, deserialize_with = "without_managed_fields")]
    pub metadata: ObjectMeta,
    #[serde(flatten)]
    pub data: D,
}

/// JSON that waits as text. A `Value` of many small maps takes some 30 times as much memory.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Value")]
pub struct Packed(Box<str>);

impl From<Value> for Packed {
    fn from(json: Value) -> Self {
        Self(json.to_string().into())
    }
}

impl Resource<Packed> {
    pub fn unpack(self) -> Resource {
        let Self { types, metadata, data: Packed(text) } = self;
        Resource { types, metadata, data: serde_json::from_str(&text).unwrap_or_default() }
    }
}

fn without_managed_fields<'de, D: Deserializer<'de>>(json: D) -> Result<ObjectMeta, D::Error> {
    #[derive(Deserialize)]
    struct Metadata {
        #[serde(default, rename = "managedFields")]
        _skipped: IgnoredAny,
        #[serde(flatten)]
        rest: ObjectMeta,
    }
    Metadata::deserialize(json).map(|metadata| metadata.rest)
}

impl<D> kube::Resource for Resource<D> {
    type DynamicType = ApiResource;
    type Scope = DynamicResourceScope;

    fn group(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.group)
    }

    fn version(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.version)
    }

    fn kind(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.kind)
    }

    fn plural(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.plural)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}

#[cfg(test)]
mod tests {
    use kube::api::{ObjectList, WatchEvent};
    use serde_json::json;

    use super::*;

    #[test]
    fn managed_fields_of_any_depth_cost_neither_a_list_nor_a_watch() {
        let plain =
            json!({ "apiVersion": "v1", "kind": "K", "metadata": { "name": "a" }, "spec": 1 });
        let deep = format!(r#""managedFields":{}{},"name""#, "[".repeat(9999), "]".repeat(9999));
        let object = plain.to_string().replace(r#""name""#, &deep);

        let list = format!(r#"{{"metadata":{{}},"items":[{object}]}}"#);
        let list: ObjectList<Resource> = serde_json::from_str(&list).unwrap();
        let event = serde_json::from_str(&format!(r#"{{"type":"ADDED","object":{object}}}"#));
        let WatchEvent::<Resource>::Added(added) = event.unwrap() else { panic!() };
        assert_eq!(json!([list.items[0], added]), json!([plain, plain]));
    }
}
