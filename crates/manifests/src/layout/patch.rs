//! Which objects a kustomization may change. The change itself is never made.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::{
    gap::{Gap, strings},
    metadata::is_name,
    object::{group, text},
};

/// A patch, a replacement or another transformation.
pub(super) struct Patch {
    /// Empty for any.
    group: String,
    kind: String,
    /// What it may add, besides changing its targets.
    pub gap: Gap,
    /// On a Flux Kustomization, it may set variables.
    pub sets_variables: bool,
    /// On a Flux Kustomization, it may move or patch the objects that plans are made from.
    pub changes_build: bool,
}

/// By the name of their target, which is empty for any.
#[derive(Default)]
pub(super) struct Patches(BTreeMap<String, Vec<Patch>>);

impl Patches {
    /// `target` is kustomize's selector. Whatever in it is not a plain name, such as a regular
    /// expression or a label selector, is taken to match.
    pub fn add(&mut self, target: &Value, content: &Value, gap: Gap) {
        let plain = |field| Some(text(target, field)).filter(|it| is_name(&it.to_lowercase()));
        let [group, kind, name] =
            ["/group", "/kind", "/name"].map(|it| plain(it).unwrap_or_default().to_owned());
        let mut words: BTreeSet<_> = strings(content).into_iter().collect();
        words.extend(
            content
                .get("spec")
                .and_then(Value::as_object)
                .into_iter()
                .flatten()
                .map(|(key, _)| key.as_str()),
        );
        let mentions = |word| gap.is_open || words.iter().any(|it| it.contains(word));
        let changes_build = ["targetNamespace", "gateway.networking.k8s.io", "cert-manager.io"];
        self.0.entry(name).or_default().push(Patch {
            group,
            kind,
            sets_variables: mentions("postBuild"),
            changes_build: changes_build.into_iter().any(mentions),
            gap: gap.naming(content),
        });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names of the targets that are said to be of `kind`.
    pub fn names_of(&self, kind: &str) -> impl Iterator<Item = &String> {
        self.0
            .iter()
            .filter(move |(_, all)| all.iter().any(|it| it.kind == kind))
            .map(|(name, _)| name)
    }

    /// Those that may be for an object of this name, whatever its type.
    pub fn for_name(&self, object: &Value) -> impl Iterator<Item = &Patch> {
        ["", text(object, "/metadata/name")].into_iter().filter_map(|it| self.0.get(it)).flatten()
    }
}

impl Patch {
    pub fn is_for_type_of(&self, object: &Value) -> bool {
        [(&self.group, group(text(object, "/apiVersion"))), (&self.kind, text(object, "/kind"))]
            .iter()
            .all(|(wanted, own)| wanted.is_empty() || wanted == own)
    }
}
