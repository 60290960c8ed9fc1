//! The objects of the cases, complete enough for the CRDs' schemas.

use serde_json::{Value, json};

use crate::objects::{certificate, claiming, gateway, patched};

pub const EDGE: &str = "gateway edge -n infra";
pub const WEB: &str = "certificate web -n shop";
pub const NONE: [&str; 0] = [];

/// A merge patch for one of our annotations.
pub fn annotation(name: &str, value: impl Into<Value>) -> Value {
    let key = format!("gateway-cert-operator.io/{name}");
    json!({ "metadata": { "annotations": { key: value.into() } } })
}

/// The Gateway `infra/edge`, open to `shop` and `blog`.
pub fn edge() -> Value {
    gateway(&annotation("allowed-namespaces", "shop, blog"))
}

/// A Certificate that claims `hostnames` on it, with the Secret `<name>-tls`.
pub fn claim(id: &str, hostnames: &[&str]) -> Value {
    issued(certificate(id, &json!({ "spec": { "dnsNames": hostnames } })))
}

/// The Certificate `shop/web`, for `shop.test`.
pub fn web() -> Value {
    claim("shop/web", &["shop.test"])
}

/// A listener that gateway-cert-operator left.
pub fn left(name: &str, hostname: &str, secret: &Value) -> Value {
    let tls = json!({ "mode": "Terminate", "certificateRefs": [secret] });
    json!({ "name": name, "hostname": hostname, "port": 443, "protocol": "HTTPS", "tls": tls })
}

/// A Certificate with one hostname for each of `numbers`, in `shop` and `blog` by turns.
pub fn burst(numbers: std::ops::Range<usize>) -> Vec<Value> {
    numbers.map(|n| issued(claiming(&format!("{}/c{n}", ["shop", "blog"][n % 2]), 1))).collect()
}

fn issued(certificate: Value) -> Value {
    patched(certificate, &json!({ "spec": { "issuerRef": { "name": "ca" } } }))
}
