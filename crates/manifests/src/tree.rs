//! The files that were asked for, by path. A path that a manifest names is looked up here, so no
//! manifest can have another file read.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{self, Path, PathBuf},
};

use anyhow::{Error, Result};
use path_clean::PathClean;
use serde_json::Value;

use crate::{
    file::File,
    folder::KUSTOMIZATION_NAMES,
    object::{self, Fault},
};

/// A document, or an item of a `List`.
pub(crate) struct Entry {
    pub value: Value,
    document: usize,
    pointer: String,
}

/// A file, parsed.
pub(crate) struct Source {
    pub file: File,
    /// Absolute, with no `.` or `..`.
    pub path: PathBuf,
    /// It was found in a folder, and not asked for by name.
    pub in_folder: bool,
    /// Empty if there is a `syntax_error`.
    pub entries: Vec<Entry>,
    pub syntax_error: Option<String>,
}

#[derive(Default)]
pub(crate) struct Tree {
    pub sources: Vec<Source>,
    /// The index in `sources` of each file that was found in a folder.
    files: BTreeMap<PathBuf, usize>,
    /// Each folder with the files and folders directly in it.
    folders: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Source {
    /// `trim` drops what will not be looked at, since all files are in memory at once.
    pub fn new(file: File, in_folder: bool, trim: impl Fn(Value) -> Value) -> Result<Self> {
        let path = path::absolute(file.to_string())?.clean();
        let (documents, syntax_error) = match file.documents() {
            Ok(documents) => (documents, None),
            Err(error) => (Vec::new(), Some(error.to_string())),
        };
        let mut entries = Vec::new();
        for (document, value) in documents.into_iter().enumerate() {
            for (pointer, value) in object::unlisted(value, String::new()) {
                entries.push(Entry { value: trim(value), document, pointer });
            }
        }
        Ok(Self { file, path, in_folder, entries, syntax_error })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn is_kustomization(&self) -> bool {
        self.in_folder && KUSTOMIZATION_NAMES.iter().any(|name| self.path.ends_with(name))
    }

    /// The error for a fault in `entry`, with its file and line.
    pub fn error(&self, entry: &Entry, fault: Fault) -> Error {
        self.file.error(entry.document, &fault.below(&entry.pointer))
    }
}

impl Entry {
    /// Its `apiVersion` and `kind`.
    pub fn written_type(&self) -> Result<String, Fault> {
        object::type_of(&self.value, self.document)
    }
}

impl Tree {
    /// `root` is the folder that `source` was found in, if it was.
    pub fn add(&mut self, source: Source, root: Option<&Path>) -> Result<()> {
        if let Some(root) = root {
            let root = path::absolute(root)?.clean();
            self.files.entry(source.path.clone()).or_insert(self.sources.len());
            let below_root = source.path.ancestors().take_while(|path| *path != root);
            for (path, parent) in below_root.zip(source.path.ancestors().skip(1)) {
                self.folders.entry(parent.into()).or_default().insert(path.into());
            }
        }
        self.sources.push(source);
        Ok(())
    }

    /// Each file with its index. A file in two of the folders has the same index both times.
    pub fn indexed(&self) -> impl Iterator<Item = (usize, &Source)> {
        self.sources.iter().enumerate().map(|(index, source)| {
            let first = self.files.get(&source.path).filter(|_| source.in_folder);
            (first.copied().unwrap_or(index), source)
        })
    }

    pub fn file(&self, path: &Path) -> Option<(usize, &Source)> {
        let index = *self.files.get(&path.clean())?;
        Some((index, self.sources.get(index)?))
    }

    pub fn folder(&self, path: &Path) -> Option<&Path> {
        self.folders.get_key_value(&path.clean()).map(|(folder, _)| folder.as_path())
    }

    pub fn children(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        self.folders.get(folder).into_iter().flatten()
    }
}
