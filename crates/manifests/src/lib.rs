//! Reads manifests as `kubectl apply -R -f` would, for `gateway-cert` and for the demo.

mod file;
mod line;
mod metadata;
mod object;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

pub use file::{File, STDIN};
pub use metadata::is_name;
pub use object::{Fault, Shape, describe, group, id, is, listeners, secrets, text};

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

/// What to read.
pub struct Reader<'a> {
    /// The `(group, kind)` of the objects to keep.
    pub types: &'a [(&'a str, &'a str)],
    /// Where an object is that names no namespace.
    pub namespace: &'a str,
    /// What else must hold for an object that is kept. It is asked here so that a fault has a line.
    pub check: &'a dyn Fn(&Value) -> Result<(), Fault>,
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
    /// Names the file that cannot be read, or the line that an API server would not take.
    pub fn read(&self, paths: &[PathBuf]) -> Result<Manifests> {
        self.read_also(paths, &|_| false)
    }

    /// The same, and last the objects of other types for which `is_wanted` holds.
    ///
    /// # Errors
    /// As for [`Self::read`].
    pub fn read_also(
        &self,
        paths: &[PathBuf],
        is_wanted: &dyn Fn(&Value) -> bool,
    ) -> Result<Manifests> {
        let mut found = Manifests::default();
        let mut kept = BTreeMap::new();
        for path in paths {
            let is_folder = path != Path::new(STDIN) && path.is_dir();
            for path in if is_folder { files_in(path)? } else { vec![path.clone()] } {
                let file = File::read(&path)?;
                for (index, object) in self.objects(&file, is_folder, is_wanted, &mut found)? {
                    let key = (index, id(&object));
                    if kept.get(&key).is_some_and(|earlier| *earlier != object) {
                        let (kind, id) = (text(&object, "/kind"), &key.1);
                        found.notes.insert(format!("{file}: {kind} {id} replaces an earlier one"));
                    }
                    kept.insert(key, object);
                }
            }
        }
        Ok(Manifests { objects: kept.into_values().collect(), ..found })
    }

    /// The objects to keep, each with the index of its type.
    fn objects(
        &self,
        file: &File,
        in_folder: bool,
        is_wanted: &dyn Fn(&Value) -> bool,
        found: &mut Manifests,
    ) -> Result<Vec<(usize, Value)>> {
        let mut objects = Vec::new();
        for (number, document) in file.documents()?.into_iter().enumerate() {
            // A repository also has values files, kustomizations and the like.
            if in_folder && ["kind", "metadata"].iter().all(|key| document.get(key).is_none()) {
                found.notes.insert(format!("{file}: skipped what is no Kubernetes object"));
                continue;
            }
            for (at, mut object) in object::unlisted(document, String::new()) {
                let located = |fault: Fault| file.error(number, &fault.below(&at));
                let written_type = object::type_of(&object, number).map_err(located)?;
                let index = self.type_index(&object).map_err(located)?;
                let Some(index) = index.or(is_wanted(&object).then_some(self.types.len())) else {
                    found.ignored.insert(written_type);
                    continue;
                };
                metadata::complete(&mut object, self.namespace).map_err(located)?;
                (self.check)(&object).map_err(located)?;
                objects.push((index, object));
            }
        }
        Ok(objects)
    }

    /// A kind that is all but one of ours is a typo, which ignoring would hide.
    fn type_index(&self, object: &Value) -> Result<Option<usize>, Fault> {
        let (written_group, written) = (group(text(object, "/apiVersion")), text(object, "/kind"));
        let letters = written.trim_matches(|c: char| !c.is_alphabetic());
        let found = (self.types.iter().enumerate()).find(|(_, (group, kind))| {
            *group == written_group && kind.eq_ignore_ascii_case(letters)
        });
        match found {
            Some((_, (_, kind))) if *kind != written => Err(Fault {
                pointer: "/kind".into(),
                message: format!("there is no kind {written:?}. Write {kind}"),
            }),
            _ => Ok(found.map(|(index, _)| index)),
        }
    }
}

/// The manifests at any depth, in order of path, but for those in or named like `.github`.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(is_shown) {
        let path = entry?.into_path();
        let extension = path.extension().unwrap_or_default();
        let is_manifest = |known| extension.eq_ignore_ascii_case(known);
        if path.is_file() && ["yaml", "yml", "json"].into_iter().any(is_manifest) {
            files.push(path);
        }
    }
    ensure!(
        !files.is_empty(),
        "{} has no .yaml, .yml or .json file. Check the path",
        folder.display()
    );
    Ok(files)
}
