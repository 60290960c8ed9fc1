//! What only a Flux Kustomization has: a path in the repository, and variables.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    rc::Rc,
};

use serde_json::{Map, Value};

use super::{kustomization::Kustomization, variables::Variables};
use crate::{
    object::{Fault, Shape, is, is_stored, items, text},
    tree::{Source, Tree},
};

pub(crate) const GROUP: &str = "kustomize.toolkit.fluxcd.io";
/// The source that `flux bootstrap` and the Flux Operator make for the repository itself.
const OWN_SOURCE: &str = "flux-system";

/// Each ConfigMap by name. `None` if several differ, or if a patch or SOPS may change the data.
pub(super) type ConfigMaps<'a> = BTreeMap<&'a str, Option<&'a Value>>;

/// An export has the objects that a stored one made, and a patch has no `sourceRef`.
pub(crate) fn is_kustomization(object: &Value) -> bool {
    is(object, GROUP, "Kustomization")
        && object.pointer("/spec/sourceRef").is_some()
        && !is_stored(object)
}

/// The folder of `spec.path`, if it is among the files.
pub(super) fn folder<'a>(object: &Value, source: &Source, tree: &'a Tree) -> Option<&'a Path> {
    let path = text(object, "/spec/path");
    // Any repository has a root, so that path does not show that this one is meant.
    if path.trim_matches(['.', '/']).is_empty()
        && text(object, "/spec/sourceRef/name") != OWN_SOURCE
    {
        return None;
    }
    repository_folder(path, source, tree)
}

/// The folder that `source` means by a `path` from the root of its repository. Without a `.git`, or
/// for an artifact that is made from a subfolder, the root is the outermost folder that has the path.
pub(super) fn repository_folder<'a>(
    path: &str,
    source: &Source,
    tree: &'a Tree,
) -> Option<&'a Path> {
    let (path, mut roots) = (path.trim_start_matches('/'), Vec::new());
    for root in source.folder().ancestors() {
        roots.push(root);
        if root.join(".git").exists() {
            // A folder further in is then the root only if it is a copy of the repository, as `--base` may be.
            if root.join(path).is_dir() {
                roots.retain(|inner| {
                    let top = source.path.strip_prefix(inner).ok().and_then(|it| it.iter().next());
                    top.is_some_and(|top| root.join(top).exists())
                });
            }
            break;
        }
    }
    roots.iter().rev().find_map(|root| tree.folder(&root.join(path)))
}

pub(super) fn check(object: &Value) -> Result<(), Fault> {
    Shape::Text.optional(object, "/spec/path")?;
    Shape::Map.optional(object, "/spec/postBuild")?;
    Shape::Map.optional(object, "/spec/postBuild/substitute")?;
    Shape::List.optional(object, "/spec/postBuild/substituteFrom")
}

/// `None` if Flux substitutes nothing. A patch that `may_add_more` leaves all but `substitute` unknown.
pub(super) fn variables<'a>(
    object: &Value,
    may_add_more: bool,
    config_maps: &ConfigMaps<'a>,
) -> Option<Variables<'a>> {
    let inline = object.pointer("/spec/postBuild/substitute").and_then(Value::as_object);
    // `substitute` holds strings, but a value that an outer Kustomization fills in may look like a number.
    let as_text = |(name, value): (&String, &Value)| match value {
        Value::String(_) => (name.clone(), value.clone()),
        Value::Null => (name.clone(), "".into()),
        _ => (name.clone(), value.to_string().into()),
    };
    let inline: Map<_, _> = inline.into_iter().flatten().map(as_text).collect();

    // A later source overrides an earlier one, so none counts before one that cannot be read.
    let sources = items(object, "/spec/postBuild/substituteFrom");
    let read = |reference| data(reference, text(object, "/metadata/namespace"), config_maps);
    let config_maps: Vec<_> =
        sources.iter().rev().filter(|_| !may_add_more).map_while(read).collect();
    let is_complete = config_maps.len() == sources.len() && !may_add_more;

    let has_none = is_complete && inline.is_empty() && config_maps.iter().all(|it| it.is_empty());
    let is_forced = text(object, "/spec/postBuild/substituteStrategy") == "Always";
    (is_forced || !has_none).then_some(Variables { inline, config_maps, is_complete })
}

fn data<'a>(
    reference: &Value,
    namespace: &str,
    config_maps: &ConfigMaps<'a>,
) -> Option<&'a Map<String, Value>> {
    let config_map = (*config_maps.get(text(reference, "/name"))?)?;
    let own = text(config_map, "/metadata/namespace");
    let is_meant = text(reference, "/kind") == "ConfigMap" && (own.is_empty() || own == namespace);
    config_map.get("data").filter(|_| is_meant)?.as_object()
}

pub(super) fn config_maps<'a>(
    tree: &'a Tree,
    kustomizations: &[Rc<Kustomization>],
) -> ConfigMaps<'a> {
    let patched = kustomizations.iter().flat_map(|it| it.patches.names_of("ConfigMap"));
    let generated = kustomizations.iter().flat_map(|it| &it.generated);
    let changed: BTreeSet<_> = patched.chain(generated).map(String::as_str).collect();
    let is_changed = |name| changed.contains(name) || changed.contains("");
    let mut by_name = ConfigMaps::new();
    let objects = tree.sources.iter().flat_map(|source| &source.entries).map(|it| &it.value);
    for object in objects.filter(|it| is(it, "", "ConfigMap")) {
        let name = text(object, "/metadata/name");
        let plain = Some(object).filter(|it| it.get("sops").is_none() && !is_changed(name));
        let known = by_name.entry(name).or_insert(plain);
        *known = known.filter(|earlier| *earlier == object);
    }
    by_name
}
