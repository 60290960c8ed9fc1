//! What the kustomizations above a file do to its objects.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    rc::Rc,
};

use anyhow::Result;
use serde_json::Value;

use super::{kustomization::Kustomization, patch::Patch, variables::Variables};
use crate::{
    budget::Budget,
    gap::Gap,
    object::{is, text},
};

/// Of the kinds that are read, those that are in no namespace, but for Namespace itself.
const CLUSTER_SCOPED: [&str; 2] = ["GatewayClass", "ClusterAdmissionPolicy"];

/// One way in which a file is included. The default leaves it as it is written.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Placement {
    /// That of the outermost kustomization that sets one.
    pub(super) namespace: Option<Rc<str>>,
    /// An index in [`Layout::variables`].
    pub(super) variables: Option<usize>,
    /// The indexes in [`Layout::kustomizations`] of those above it that have patches.
    pub(super) patched_by: BTreeSet<usize>,
}

#[derive(Default)]
pub(crate) struct Layout<'a> {
    pub(super) kustomizations: Vec<Rc<Kustomization<'a>>>,
    pub(super) variables: Vec<Variables<'a>>,
    /// By the index of the file. One that no kustomization lists has no entry.
    pub placements: BTreeMap<usize, BTreeSet<Placement>>,
    /// The indexes of the files that hold patches.
    pub patch_files: BTreeSet<usize>,
    pub gaps: BTreeSet<Gap>,
    /// Each kustomization that cannot be followed, with the folder that it is for unless it is a template.
    pub faults: BTreeSet<(String, Option<&'a Path>)>,
}

impl Layout<'_> {
    /// `object` with its namespace and its variables.
    pub fn place(&self, object: &Value, placement: &Placement, budget: &Budget) -> Result<Value> {
        if *placement == Placement::default() {
            return Ok(object.clone());
        }
        let mut object = budget.copy(object)?;
        // kustomize also renames a Namespace, which is why people write `name: _`.
        let field = if is(&object, "", "Namespace") { "name" } else { "namespace" };
        if let Some(namespace) = &placement.namespace
            && !CLUSTER_SCOPED.contains(&text(&object, "/kind"))
            && let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut)
        {
            budget.spend(namespace.len())?;
            metadata.insert(field.into(), namespace.as_ref().into());
        }
        if let Some(variables) = placement.variables.and_then(|index| self.variables.get(index)) {
            variables.substitute(&mut object, budget)?;
        }
        Ok(object)
    }

    /// The gap of each patch that may be for `object`, as that is written.
    pub fn patch_gaps(
        &self,
        object: &Value,
        placement: &Placement,
        budget: &Budget,
    ) -> Result<Vec<&Gap>> {
        Ok(self.patches(object, placement, budget)?.into_iter().map(|it| &it.gap).collect())
    }

    pub(super) fn patches(
        &self,
        object: &Value,
        placement: &Placement,
        budget: &Budget,
    ) -> Result<Vec<&Patch>> {
        let above = placement.patched_by.iter().filter_map(|&index| self.kustomizations.get(index));
        let mut patches: Vec<_> = above.flat_map(|it| it.patches.for_name(object)).collect();
        budget.spend(placement.patched_by.len() + patches.len())?;
        patches.retain(|patch| patch.is_for_type_of(object));
        Ok(patches)
    }
}
