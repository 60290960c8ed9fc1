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
    k8s::{
        Listener, ListenerSet, ObjectName, PREFIX, ParentRefs,
        annotation::{PARENT_REFS, REMOVED_AT_GENERATION},
    },
};

/// What an accepted write stores, and what its writer is told.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// The whole of `spec.listeners`, or `None` if it is right as written.
    pub listeners: Option<Vec<Listener>>,
    /// Those of a route, or `None` if they are right as written.
    pub(crate) parent_refs: Option<ParentRefs>,
    pub(crate) removal_mark: RemovalMark,
    /// The most urgent first.
    pub findings: Vec<Finding>,
    pub(crate) accepted: Vec<Accepted>,
    pub(crate) retained: Vec<Retained>,
    /// For the companion to write, each listener once it is not deferred.
    pub(crate) sets: Vec<ListenerSet>,
    /// For the routes that follow their hostnames.
    pub(crate) next_parents: NextParents,
    /// The other attached ListenerSets, in the order of their precedence.
    pub(crate) by_hand: Vec<ListenerSet>,
    /// Each Secret that has a check listener, after the id of a route that names it.
    pub(crate) checked: Vec<(ObjectName, ObjectName)>,
    /// Whether a name inside one tenant's Secret changes what the clients of another get. Only
    /// cert-manager may then write a served Secret.
    pub(crate) protects_secrets: bool,
}

impl Plan {
    /// The findings as admission warnings, within what the API server carries.
    pub fn warnings(&self) -> Vec<String> {
        warning_lines(&self.findings)
    }

    /// The Gateway or route in `json` as it is to be stored, or `None` if it is right as written. All
    /// that the plan does not change stays undecoded, and so goes back as it came.
    ///
    /// # Errors
    /// If `json` is not shaped like either.
    pub fn mutate(&self, json: &str) -> serde_json::Result<Option<Box<RawValue>>> {
        let mut mutated = None::<Box<RawValue>>;
        let mut set = |path: &[&str], value| {
            let json = mutated.as_deref().map_or(json, RawValue::get);
            with_field(json, path, value).map(|changed| mutated = changed)
        };
        let mut annotations = Vec::new();
        if let Some(listeners) = &self.listeners {
            set(&["spec", "listeners"], Some(to_raw_value(listeners)?))?;
        }
        if let Some(parents) = &self.parent_refs {
            set(&["spec", "parentRefs"], Some(to_raw_value(&parents.all)?))?;
            annotations.push((PARENT_REFS, parents.annotation()));
        }
        match self.removal_mark {
            RemovalMark::AsWritten => {}
            RemovalMark::Set(at) => annotations.push((REMOVED_AT_GENERATION, Some(at.to_string()))),
            RemovalMark::Removed => annotations.push((REMOVED_AT_GENERATION, None)),
        }
        for (name, value) in annotations {
            let value = value.as_ref().map(to_raw_value).transpose()?;
            set(&["metadata", "annotations", &[PREFIX, name].concat()], value)?;
        }
        Ok(mutated)
    }

    /// Each Certificate and Secret that gets a listener of the Gateway, or can pass its check, once it has a grant.
    pub(crate) fn awaiting_grants(
        &self,
        gateway: &ObjectName,
    ) -> impl Iterator<Item = (&ObjectName, &ObjectName)> {
        self.findings
            .iter()
            .filter_map(Finding::awaited_grant)
            .map(|(certificate, _, secret)| (certificate, secret))
            .chain(
                self.checked
                    .iter()
                    .map(|(route, secret)| (route, secret))
                    .filter(|(route, _)| route.namespace() != gateway.namespace()),
            )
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
