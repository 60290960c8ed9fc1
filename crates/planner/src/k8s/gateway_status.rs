//! What a Gateway's controller reports on it, or on a ListenerSet.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    condition::{Condition, first_fault},
    hostname::Hostname,
    listener::CHECK_PREFIX,
};

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct GatewayStatus {
    pub conditions: Vec<Condition>,
    addresses: Vec<Value>,
    listeners: Vec<ListenerStatus>,
}

#[derive(Deserialize, Serialize)]
struct ListenerStatus {
    name: String,
    conditions: Vec<Condition>,
}

impl GatewayStatus {
    /// Whether a controller has taken it. Until then it has only the CRD's own `Unknown` conditions.
    pub fn has_listeners(&self) -> bool {
        !self.listeners.is_empty()
    }

    /// Whether clients can reach it. Traefik reports an address only if it is told one, and is
    /// `Programmed` without.
    pub fn has_address(&self) -> bool {
        !self.addresses.is_empty() || self.conditions.iter().any(|it| it.is("Programmed", "True"))
    }

    /// The addresses that a DNS record can lead to. F5 lists one that it could not assign or use.
    pub fn usable_addresses(&self) -> Vec<String> {
        let is_about_address = |it: &Condition| {
            it.status == "False"
                && matches!(it.reason.as_deref(), Some("AddressNotAssigned" | "AddressNotUsable"))
        };
        if self.conditions.iter().any(is_about_address) {
            return Vec::new();
        }
        let is_standard = |it: &&Value| {
            matches!(it.get("type").and_then(Value::as_str), None | Some("IPAddress" | "Hostname"))
        };
        self.addresses
            .iter()
            .filter(is_standard)
            .filter_map(|it| usable_address(it.get("value")?.as_str()?))
            .collect()
    }

    /// The conditions of the listener `name`, if it is reported on.
    pub fn of_listener(&self, name: &str) -> Option<&[Condition]> {
        self.listeners.iter().find(|it| it.name == name).map(|it| it.conditions.as_slice())
    }

    /// The same with no more than whether it has an address, the usable ones, and the first fault of it and of each
    /// listener, whichever generation that is for. A check listener also keeps that its Secret was found.
    pub fn only_faults(mut self) -> Self {
        let usable = self.usable_addresses().into_iter().map(|value| json!({ "value": value }));
        self.addresses = usable.chain(self.has_address().then_some(Value::Null)).collect();
        let of_listeners = self
            .listeners
            .iter_mut()
            .map(|it| (it.name.starts_with(CHECK_PREFIX), &mut it.conditions));
        for (is_check, conditions) in of_listeners.chain([(false, &mut self.conditions)]) {
            let resolved = || conditions.iter().find(|it| is_check && it.r#type == "ResolvedRefs");
            let kept = first_fault(&Vec::from_iter(&*conditions)).or_else(resolved).cloned();
            *conditions =
                Vec::from_iter(kept.map(|it| Condition { observed_generation: None, ..it }));
        }
        self
    }
}

/// `text` as the target of a record, if it is an IP address or a DNS name.
pub(crate) fn usable_address(text: &str) -> Option<String> {
    match text.parse::<IpAddr>() {
        Ok(ip) => (!ip.is_unspecified()).then(|| ip.to_string()),
        Err(_) => {
            Some(text.parse::<Hostname>().ok().filter(|name| !name.is_wildcard())?.as_str().into())
        }
    }
}
