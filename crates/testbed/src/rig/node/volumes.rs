//! The files of a Pod's volumes, in a folder that stands for its root.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use gateway_cert_support::objects::items;
use serde_json::Value;

use crate::{manifest::text, rig::ControlPlane};

pub struct Mounts {
    pub root: PathBuf,
    paths: Vec<String>,
}

impl Mounts {
    /// `None` while a Secret or a ConfigMap is missing.
    pub fn write(plane: &ControlPlane, pod: &Value, root: &Path) -> Option<Self> {
        let mut paths = Vec::new();
        fs::create_dir_all(root.join("tmp")).unwrap();
        for mount in items(&pod["spec"]["containers"][0]["volumeMounts"]) {
            let volumes = items(&pod["spec"]["volumes"]);
            let volume = volumes.iter().find(|it| it["name"] == mount["name"]).unwrap();
            let path = text(mount, "/mountPath");
            let folder = root.join(path.trim_start_matches('/'));
            fs::create_dir_all(&folder).unwrap();
            for (name, content) in files(plane, pod, volume)? {
                fs::write(folder.join(name), content).unwrap();
            }
            paths.push(path.to_owned());
        }
        Some(Self { root: root.into(), paths })
    }

    /// An argument or a variable's value, with each path into a volume moved below the root.
    pub fn translate(&self, text: &str) -> String {
        let (flag, value) = text.split_at(text.find("=/").map_or(0, |at| at + 1));
        let is_mounted = self.paths.iter().any(|path| Path::new(value).starts_with(path));
        if is_mounted { format!("{flag}{}{value}", self.root.display()) } else { text.into() }
    }
}

fn files(plane: &ControlPlane, pod: &Value, volume: &Value) -> Option<BTreeMap<String, Vec<u8>>> {
    let (source, object) = match (&volume["secret"], &volume["configMap"]) {
        (secret @ Value::Object(_), _) => {
            (secret, format!("secret {}", text(secret, "/secretName")))
        }
        (_, map @ Value::Object(_)) => (map, format!("configmap {}", text(map, "/name"))),
        _ => {
            let file = |item: &Value| {
                let key = text(item, "/fieldRef/fieldPath").split('\'').nth(1).unwrap();
                let annotation = pod["metadata"]["annotations"][key].as_str().unwrap();
                (text(item, "/path").into(), annotation.into())
            };
            return Some(items(&volume["downwardAPI"]["items"]).iter().map(file).collect());
        }
    };
    let stored = plane.find(&format!("{object} -n {}", text(pod, "/metadata/namespace")))?;
    let file = |(key, value): (&String, &Value)| {
        let item = items(&source["items"]).iter().find(|item| item["key"] == *key);
        let name = item.map_or(key.as_str(), |it| text(it, "/path"));
        let value = value.as_str().unwrap();
        let is_secret = stored["kind"] == "Secret";
        (name.into(), if is_secret { BASE64_STANDARD.decode(value).unwrap() } else { value.into() })
    };
    Some(stored["data"].as_object().unwrap().iter().map(file).collect())
}
