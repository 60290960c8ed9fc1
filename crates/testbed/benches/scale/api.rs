//! The API server through `kubectl proxy`, so that no process starts while a clock runs.

use std::{
    io::{self, BufRead, BufReader},
    sync::mpsc::{self, Receiver},
    thread,
    time::Instant,
};

use gateway_cert_planner::Kind;
use gateway_cert_testbed::{
    manifest::text,
    rig::{
        ControlPlane,
        process::{Process, free_port, http_get},
    },
};
use serde_json::Value;

use crate::etcd;

pub struct Api {
    _proxy: Process,
    port: u16,
    client: ureq::Agent,
}

type Response = Result<ureq::http::Response<ureq::Body>, ureq::Error>;

/// Each change to some objects, with the time when it came.
pub type Changes = Receiver<(Instant, String)>;

impl Api {
    pub fn of(plane: &ControlPlane) -> Self {
        let port = free_port();
        let mut proxy = plane.spawn(&format!("kubectl proxy --address=127.0.0.1 --port={port}"));
        proxy.until(|| http_get(port, "/readyz").is_some());
        Self { _proxy: proxy, port, client: etcd::client() }
    }

    pub fn create(&self, kind: Kind, object: Value) {
        discard(self.send_create(kind, object));
    }

    /// The same, but a rejection is an answer.
    pub fn is_created(&self, kind: Kind, object: Value) -> bool {
        self.send_create(kind, object).map(|response| discard(Ok(response))).is_ok()
    }

    fn send_create(&self, kind: Kind, mut object: Value) -> Response {
        object["metadata"]["resourceVersion"] = Value::Null;
        let request = self.client.post(self.url(kind, text(&object, "/metadata/namespace")));
        request.content_type("application/json").send(object.to_string())
    }

    /// `name` may go on with a subresource or a query. A list is a JSON patch, and a map a merge patch.
    pub fn patch(&self, kind: Kind, id: (&str, &str), patch: &Value) {
        discard(self.send_patch(kind, id, patch));
    }

    /// The same, but a rejection is an answer.
    pub fn is_patched(&self, kind: Kind, id: (&str, &str), patch: &Value) -> bool {
        self.send_patch(kind, id, patch).map(|response| discard(Ok(response))).is_ok()
    }

    fn send_patch(&self, kind: Kind, (namespace, name): (&str, &str), patch: &Value) -> Response {
        let request = self.client.patch(format!("{}/{name}", self.url(kind, namespace)));
        let format = if patch.is_array() { "json" } else { "merge" };
        request.content_type(format!("application/{format}-patch+json")).send(patch.to_string())
    }

    /// How often the API server has called any webhook.
    pub fn webhook_calls(&self) -> u32 {
        let metrics = self.client.get(format!("http://127.0.0.1:{}/metrics", self.port)).call();
        let lines = BufReader::new(metrics.unwrap().into_body().into_reader()).lines();
        let counters = lines
            .map(Result::unwrap)
            .filter(|line| line.starts_with("apiserver_admission_webhook_request_total"));
        counters.map(|line| line.rsplit_once(' ').unwrap().1.parse::<u32>().unwrap()).sum()
    }

    /// Fetches all of a kind, and reads none.
    pub fn fetch(&self, kind: Kind) {
        discard(self.client.get(self.url(kind, "")).call());
    }

    /// From now on.
    pub fn watch(&self, kind: Kind, namespace: &str) -> Changes {
        let url = self.url(kind, namespace);
        let one = self.client.get(format!("{url}?limit=1")).call().unwrap().into_body();
        let one = serde_json::from_reader(one.into_reader()).unwrap();
        let now = text(&one, "/metadata/resourceVersion");
        let events = self.client.get(format!("{url}?watch=1&resourceVersion={now}")).call();
        let events = BufReader::new(events.unwrap().into_body().into_reader());
        let (sender, changes) = mpsc::channel();
        let mut events = events.lines().map_while(Result::ok);
        thread::spawn(move || events.try_for_each(|event| sender.send((Instant::now(), event))));
        changes
    }

    /// In all namespaces if `namespace` is empty.
    fn url(&self, kind: Kind, namespace: &str) -> String {
        let root = if kind.group.is_empty() { "api" } else { "apis" };
        let within = if namespace.is_empty() { "" } else { &format!("namespaces/{namespace}/") };
        format!(
            "http://127.0.0.1:{}/{root}/{}/{within}{}",
            self.port,
            kind.api_version(),
            kind.plural
        )
    }
}

/// Reads it to its end, so that the connection is used again.
fn discard(response: Response) {
    io::copy(&mut response.unwrap().into_body().into_reader(), &mut io::sink()).unwrap();
}
