//! What an Application of Argo CD deploys besides the files as they are written.

use serde_json::Value;

use super::flux::repository_folder;
use crate::{
    gap::{Gap, GapCause},
    object::{is, is_placeholder, is_stored, items, text},
    tree::{Source, Tree},
};

/// The fields of a source with which Argo CD renders or changes it.
const RENDERING_FIELDS: [&str; 4] = ["chart", "helm", "kustomize", "plugin"];

/// An export has the objects that a stored one made.
pub(crate) fn is_application(object: &Value) -> bool {
    ["Application", "ApplicationSet"].iter().any(|kind| is(object, "argoproj.io", kind))
        && !is_stored(object)
}

pub(crate) fn gap(object: &Value, file: &Source, tree: &Tree) -> Option<Gap> {
    let spec = object.pointer("/spec/template/spec").or(object.get("spec"))?;
    let sources = || items(spec, "/sources").iter().chain(spec.get("source"));
    let is_outside = |source: &Value| {
        let path = text(source, "/path");
        !path.is_empty() && !is_placeholder(path) && repository_folder(path, file, tree).is_none()
    };
    let cause = if sources().any(|it| RENDERING_FIELDS.iter().any(|field| it.get(field).is_some()))
    {
        GapCause::Chart
    } else {
        sources().any(is_outside).then_some(GapCause::Outside)?
    };
    let (kind, name) = (text(object, "/kind"), text(object, "/metadata/name"));
    let sentence = format!(
        "{kind} {name} in {} is not rendered. Render it with argocd app manifests",
        file.file
    );
    Some(Gap::open(cause, sentence).about(object).naming_values(spec, name))
}
