//! What each object refers to, so that a change wakes only the Gateways that it concerns.

use super::Edit;
use crate::{certificate::named_gateways, kind::Kind, listener_set, name::ObjectName};

/// An object that another refers to.
pub type Link = (Kind, ObjectName);

/// The Gateways whose duties can depend on the object in `json`.
pub fn links(kind: Kind, json: &str) -> Vec<Link> {
    let gateways = match kind {
        Kind::CERTIFICATE => named_gateways(json),
        Kind::GRANT => Vec::from_iter(Edit::written_for(json)),
        Kind::LISTENER_SET => {
            let set = serde_json::from_str::<listener_set::Object>(json).ok();
            set.and_then(|set| set.gateway()).into_iter().chain(Edit::written_for(json)).collect()
        }
        _ => Vec::new(),
    };
    gateways.into_iter().map(|gateway| (Kind::GATEWAY, gateway)).collect()
}
