//! A route's `parentRefs`, as its author wrote them and as the policy has attached them.
//!
//! The annotation `parent-refs` has both for each Gateway. A write that still has all the attached
//! ones, such as an empty patch, stands for the written ones. Any other write is the author's own.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{
    annotation::PARENT_REFS, kind::Kind, metadata::Metadata, name::ObjectName, reference::Reference,
};

/// The `parentRefs` of one route.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ParentRefs {
    /// The route's namespace.
    home: String,
    /// As `spec` has them.
    pub all: Vec<Reference>,
    /// By Gateway.
    replacements: BTreeMap<String, Replacement>,
}

/// What the policy has made of the `parentRefs` that name one Gateway.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Replacement {
    pub written: Vec<Reference>,
    pub attached: Vec<Reference>,
}

impl ParentRefs {
    /// An annotation that cannot be read, or that `all` does not bear out, says nothing.
    pub fn of(metadata: &Metadata, all: &[Reference]) -> Self {
        let (home, annotation) = (&metadata.namespace, metadata.annotations.ours(PARENT_REFS));
        let mut replacements: BTreeMap<String, Replacement> =
            annotation.and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
        replacements.retain(|gateway, Replacement { written, attached }| {
            let names_gateway = |it: &Reference| {
                it.parent(Kind::GATEWAY, home).is_some_and(|id| id.as_str() == gateway)
            };
            [&written, &attached].iter().all(|it| (1..=MAX_PARENTS).contains(&it.len()))
                && written.iter().all(names_gateway)
                && attached.iter().all(|it| all.contains(it))
        });
        Self { home: home.clone(), all: all.to_vec(), replacements }
    }

    /// Those that the author has named.
    pub fn gateways(&self) -> BTreeSet<ObjectName> {
        let named = self.all.iter().filter_map(|it| it.parent(Kind::GATEWAY, &self.home));
        named.chain(self.replacements.keys().filter_map(|it| ObjectName::parse(it))).collect()
    }

    pub fn replacement(&self, gateway: &ObjectName) -> Option<&Replacement> {
        self.replacements.get(gateway.as_str())
    }

    /// Those that the policy has put there, and that the author did not write.
    pub fn added(&self) -> impl Iterator<Item = &Reference> {
        let all = self.replacements.values();
        all.flat_map(|it| it.attached.iter().filter(|&added| !it.written.contains(added)))
    }

    /// Those with which the author names `gateway`. One that was added by hand since then counts too.
    pub fn written_for(&self, gateway: &ObjectName) -> Vec<Reference> {
        let (written, attached) = (self.replacement(gateway))
            .map_or((&[][..], &[][..]), |it| (&it.written, &it.attached));
        let newer = self.all.iter().filter(|it| self.names(it, gateway) && !attached.contains(it));
        // The CRD takes two references to one parent only if they name two listeners.
        let is_replaced = |old: &Reference| {
            newer.clone().any(|new| {
                old.section_name.as_ref().zip(new.section_name.as_ref()).is_none_or(|(a, b)| a == b)
            })
        };
        written.iter().filter(|it| !is_replaced(it)).chain(newer.clone()).cloned().collect()
    }

    /// Those that neither name `gateway` nor stand for one that does.
    pub fn others<'a>(&'a self, gateway: &'a ObjectName) -> impl Iterator<Item = &'a Reference> {
        self.all.iter().filter(|it| !self.is_for(it, gateway))
    }

    /// The same with `attached` for `gateway`, in the place of the first that it has now.
    #[must_use]
    pub fn with(&self, gateway: &ObjectName, attached: Vec<Reference>) -> Self {
        let mut all: Vec<_> = self.others(gateway).cloned().collect();
        let first = self.all.iter().position(|it| self.is_for(it, gateway)).unwrap_or(all.len());
        all.splice(first..first, attached.iter().cloned());
        let (written, mut replacements) = (self.written_for(gateway), self.replacements.clone());
        replacements.remove(gateway.as_str());
        if written != attached {
            replacements.insert(gateway.as_str().into(), Replacement { written, attached });
        }
        Self { home: self.home.clone(), all, replacements }
    }

    /// The value of `parent-refs`. `None` if they are all as written.
    pub fn annotation(&self) -> Option<String> {
        serde_json::to_string(&self.replacements).ok().filter(|_| !self.replacements.is_empty())
    }

    fn is_for(&self, reference: &Reference, gateway: &ObjectName) -> bool {
        self.names(reference, gateway)
            || self.replacement(gateway).is_some_and(|it| it.attached.contains(reference))
    }

    fn names(&self, reference: &Reference, gateway: &ObjectName) -> bool {
        reference.parent(Kind::GATEWAY, &self.home).as_ref() == Some(gateway)
    }
}

/// The most that the CRDs take.
pub(crate) const MAX_PARENTS: usize = 32;
