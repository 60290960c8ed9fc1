//! Sends each connection to a Service on to one of its ready Pods.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use gateway_cert_support::objects::items;
use serde_json::Value;
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
    runtime::Runtime,
};

use super::port_of;
use crate::manifest::text;

/// For the address and port of each Service, those of its Pods.
type Endpoints = Arc<Mutex<BTreeMap<String, Vec<String>>>>;

pub struct Proxy {
    runtime: Runtime,
    endpoints: Endpoints,
}

impl Default for Proxy {
    fn default() -> Self {
        Self { runtime: Runtime::new().unwrap(), endpoints: Endpoints::default() }
    }
}

impl Proxy {
    /// `ready` are the Pods that take connections, each with its address.
    pub fn route(&self, services: &[&Value], ready: &[(&Value, String)]) {
        let mut endpoints = self.endpoints.lock().unwrap();
        endpoints.values_mut().for_each(Vec::clear);
        for service in services {
            let pods: Vec<_> = ready.iter().filter(|(pod, _)| selects(service, pod)).collect();
            for port in items(&service["spec"]["ports"]).iter().filter(|_| !pods.is_empty()) {
                let address = format!("{}:{}", text(service, "/spec/clusterIP"), port["port"]);
                let targets = pods
                    .iter()
                    .map(|(pod, ip)| format!("{ip}:{}", port_of(pod, &port["targetPort"])));
                if endpoints.insert(address.clone(), targets.collect()).is_none() {
                    let listener = self.runtime.block_on(TcpListener::bind(&address)).unwrap();
                    self.runtime.spawn(forward(listener, address, self.endpoints.clone()));
                }
            }
        }
    }
}

fn selects(service: &Value, pod: &Value) -> bool {
    let has = |(key, value): (&String, &Value)| pod["metadata"]["labels"][key] == *value;
    service["metadata"]["namespace"] == pod["metadata"]["namespace"]
        && service["spec"]["selector"].as_object().is_some_and(|it| it.iter().all(has))
}

async fn forward(listener: TcpListener, address: String, endpoints: Endpoints) {
    for turn in 0_usize.. {
        let Ok((mut client, _)) = listener.accept().await else { return };
        let targets = endpoints.lock().unwrap()[&address].clone();
        let Some(index) = turn.checked_rem(targets.len()) else { continue };
        tokio::spawn(async move {
            copy_bidirectional(&mut client, &mut TcpStream::connect(&targets[index]).await?).await
        });
    }
}
