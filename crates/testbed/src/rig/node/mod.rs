//! Does for Pods and Services what a kubelet and kube-proxy would. A container is a process with an
//! address of its own on loopback, and no isolation.

mod container;
mod proxy;
mod volumes;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Rig;
use crate::manifest::text;
use container::Container;
use proxy::Proxy;

#[derive(Default)]
pub struct Node {
    /// By the uid of their Pods.
    containers: BTreeMap<String, Container>,
    started: u8,
    proxy: Proxy,
}

impl Node {
    /// Starts and stops containers as the Pods say, reports on them, and points the Services at them.
    pub fn sync(&mut self, rig: &Rig) {
        let all = rig.all("pods,services");
        let (pods, services): (Vec<_>, Vec<_>) = all.iter().partition(|it| it["kind"] == "Pod");
        self.containers.retain(|uid, _| pods.iter().any(|pod| pod["metadata"]["uid"] == *uid));
        let mut ready = Vec::new();
        for pod in pods {
            let uid = text(pod, "/metadata/uid");
            if !self.containers.contains_key(uid) && pod["status"]["phase"] == "Pending" {
                let address = format!("{}.1.{}", rig.network, self.started + 1);
                let Some(container) = Container::start(rig, pod, address) else { continue };
                self.started += 1;
                self.containers.insert(uid.into(), container);
            }
            let Some(container) = self.containers.get_mut(uid) else { continue };
            let (phase, is_ready) = container.state(pod);
            report(rig, pod, phase, is_ready);
            ready.extend(is_ready.then(|| (pod, container.address.clone())));
        }
        self.proxy.route(&services, &ready);
    }

    /// What the containers have written that are still in a Pod whose name starts with `prefix`.
    pub fn logs(&self, prefix: &str) -> Vec<String> {
        self.containers
            .values()
            .filter(|it| it.name.starts_with(prefix))
            .map(Container::log)
            .collect()
    }
}

fn report(rig: &Rig, pod: &Value, phase: &str, is_ready: bool) {
    let status = if is_ready { "True" } else { "False" };
    if pod["status"]["phase"] == phase && super::condition(pod, "Ready")["status"] == status {
        return;
    }
    let patch = json!({ "status": { "phase": phase, "conditions": [{ "type": "Ready", "status": status }] } });
    let [name, namespace] = ["/metadata/name", "/metadata/namespace"].map(|it| text(pod, it));
    // The Pod may be gone by now.
    rig.try_kubectl(
        &format!("patch pod {name} -n {namespace} --subresource=status --type=merge --patch-file=/dev/stdin"),
        patch,
    );
}

/// The number of a port of `pod`, which is given by its number or its name.
fn port_of(pod: &Value, port: &Value) -> u16 {
    let ports = pod["spec"]["containers"][0]["ports"].as_array().into_iter().flatten();
    let named = ports.into_iter().find(|it| it["name"] == *port);
    named.map_or(port, |it| &it["containerPort"]).as_u64().unwrap().try_into().unwrap()
}
