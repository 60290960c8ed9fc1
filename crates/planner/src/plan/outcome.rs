//! The result of planning one write.

use std::collections::BTreeMap;

use serde_json::value::{RawValue, to_raw_value};

use super::{
    accepted::Accepted,
    grace::Retained,
    ownership::{Ownership, Place},
    removal_mark::RemovalMark,
    resolve::NextParents,
};
use crate::{
    diagnostic::{Finding, warning_lines},
    k8s::{Listener, ListenerSet, ObjectName, PREFIX, annotation::REMOVED_AT_GENERATION},
};

/// What an accepted write stores, and what its writer is told.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// The whole of `spec.listeners`, or `None` if it is right as written.
    pub listeners: Option<Vec<Listener>>,
    pub(crate) removal_mark: RemovalMark,
    /// The most urgent first.
    pub findings: Vec<Finding>,
    pub(crate) accepted: Vec<Accepted>,
    pub(crate) retained: Vec<Retained>,
    /// For the companion to write, each listener once it is not deferred.
    pub(crate) sets: Vec<ListenerSet>,
    /// For the companion to add to the routes of Services.
    pub(crate) next_parents: NextParents,
    /// The other attached ListenerSets, in the order of their precedence.
    pub(crate) by_hand: Vec<ListenerSet>,
    /// Whether a name inside one tenant's Secret changes what the clients of another get. Only
    /// cert-manager may then write a served Secret.
    pub(crate) protects_secrets: bool,
}

impl Plan {
    /// The findings as admission warnings, within what the API server carries.
    pub fn warnings(&self) -> Vec<String> {
        warning_lines(&self.findings)
    }

    /// The Gateway in `json` as it is to be stored, or `None` if it is right as written. All that the
    /// plan does not change stays undecoded, and so goes back as it came.
    ///
    /// # Errors
    /// If `json` is not shaped like a Gateway.
    pub fn mutate(&self, json: &str) -> serde_json::Result<Option<Box<RawValue>>> {
        let mut mutated = None;
        if let Some(listeners) = &self.listeners {
            mutated = with_field(json, &["spec", "listeners"], Some(to_raw_value(listeners)?))?;
        }
        let value = match self.removal_mark {
            RemovalMark::AsWritten => return Ok(mutated),
            RemovalMark::Set(generation) => Some(to_raw_value(&generation.to_string())?),
            RemovalMark::Removed => None,
        };
        let path = ["metadata", "annotations", &[PREFIX, REMOVED_AT_GENERATION].concat()];
        with_field(mutated.as_deref().map_or(json, RawValue::get), &path, value)
    }

    /// Each Certificate and Secret that gets a listener of the Gateway once it has a grant.
    pub(crate) fn awaiting_grants(&self) -> impl Iterator<Item = (&ObjectName, &ObjectName)> {
        self.findings
            .iter()
            .filter_map(Finding::awaited_grant)
            .map(|(certificate, _, secret)| (certificate, secret))
    }
}

/// `json` with `value` at `path`, or with no field there.
fn with_field(
    json: &str,
    path: &[&str],
    value: Option<Box<RawValue>>,
) -> serde_json::Result<Option<Box<RawValue>>> {
    let Some((&key, rest)) = path.split_first() else { return Ok(value) };
    let fields: Option<BTreeMap<String, &RawValue>> = serde_json::from_str(json)?;
    let mut fields = fields.unwrap_or_default();
    let changed = with_field(fields.remove(key).map_or("null", RawValue::get), rest, value)?;
    fields.extend(changed.as_deref().map(|changed| (key.to_owned(), changed)));
    to_raw_value(&fields).map(Some)
}

/// The table of a Gateway that has these `listeners` and `sets`, and serves the `accepted` claims.
pub(crate) fn ownership_of<'a, 'l>(
    gateway: &'a ObjectName,
    listeners: &'l [Listener],
    sets: impl IntoIterator<Item = &'l ListenerSet>,
    accepted: &[Accepted],
) -> Ownership<'a> {
    let mut table = Ownership::new(gateway, listeners, sets);
    for claim in accepted
        .iter()
        .filter(|it| it.awaits_set() || matches!(it.place, Place::Shared | Place::Manual))
    {
        table.add_claim(&claim.hostname, claim.serving_listener());
    }
    table
}
