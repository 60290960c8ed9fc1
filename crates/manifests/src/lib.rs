//! Reads manifests as `kubectl apply -R -f` would, for `gateway-cert` and for the demo. In a folder,
//! objects also get the namespace and the variables that kustomize and Flux would give them.

mod budget;
mod collector;
mod file;
mod folder;
mod gap;
mod layout;
mod line;
mod metadata;
mod object;
mod reading;
mod request;
mod tree;

use std::{collections::BTreeSet, path::PathBuf};

use anyhow::Result;
use serde_json::Value;

pub use file::{File, STDIN};
pub use folder::{has_kustomization, kustomization_of};
pub use gap::{Gap, GapCause};
pub use metadata::is_name;
pub use object::{
    Fault, Shape, describe, escaped, group, id, is, is_placeholder, is_stored, listeners, secrets,
    text,
};
pub use request::{Found, Purpose, Reader, Reading};

/// What some files hold.
#[derive(Debug, Default, PartialEq)]
pub struct Manifests {
    /// The objects that were asked for, in order of type, namespace and name.
    pub objects: Vec<Value>,
    /// The `apiVersion` and `kind` of the others, where a mistyped one shows.
    pub ignored: BTreeSet<String>,
    /// What else was passed over.
    pub notes: BTreeSet<String>,
}

/// Reads with the namespace `default`, and no check of the caller's.
///
/// # Errors
/// As for [`Reader::read`].
pub fn read(paths: &[PathBuf], types: &[(&str, &str)]) -> Result<Manifests> {
    Reader { types, namespace: "default", check: &|_| Ok(()) }.read(paths)
}

impl Reader<'_> {
    /// Reads files, folders and [`STDIN`]. A later object replaces an earlier one of its name.
    ///
    /// # Errors
    /// Names each file that cannot be read, and each line that an API server would not take.
    pub fn read(&self, paths: &[PathBuf]) -> Result<Manifests> {
        let purpose = Purpose {
            also_keeps: &|_| false,
            needs: &|_| true,
            decides_hostnames: &|_| false,
            is_patch: &|_| false,
            used_fields: &|_| Vec::new(),
        };
        let Reading { objects, ignored, skipped, replaced, templates, .. } =
            self.read_for(&purpose, paths, Vec::new())?;
        let notes = [skipped, replaced, templates].into_iter().flatten().collect();
        Ok(Manifests { objects: objects.into_iter().map(|it| it.object).collect(), ignored, notes })
    }
}
