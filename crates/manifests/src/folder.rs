//! The files of a folder that may be manifests.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::{DirEntry, WalkDir};

pub(crate) const KUSTOMIZATION_NAMES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Whether `kubectl kustomize` would take `folder`.
pub fn has_kustomization(folder: &Path) -> bool {
    KUSTOMIZATION_NAMES.iter().any(|it| folder.join(it).is_file())
}

/// The nearest folder above `file` that has a kustomization.
pub fn kustomization_of(file: &Path) -> Option<&Path> {
    let folder = file.ancestors().skip(1).find(|it| file.is_file() && has_kustomization(it))?;
    Some(if folder.as_os_str().is_empty() { Path::new(".") } else { folder })
}

/// The manifests at any depth, in order of path, but for those in or named like `.github`.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(is_shown) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_manifest(entry.path()) => {
                files.push(entry.into_path());
            }
            Ok(_) => {}
            // A link that leads nowhere, or back to a folder above it, hides no manifest.
            Err(error) if error.path().is_some_and(|it| it.is_symlink() && !is_manifest(it)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    ensure!(
        !files.is_empty(),
        "{} has no .yaml, .yml or .json file. Check the path",
        folder.display()
    );
    Ok(files)
}

fn is_manifest(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"].into_iter().any(|known| extension.eq_ignore_ascii_case(known))
        || KUSTOMIZATION_NAMES.iter().any(|name| path.ends_with(name))
}
