//! Keeps the objects that are asked for, and tells what blocks that from what can be passed over.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Error, Result, bail};
use serde_json::Value;

use crate::{
    file::{File, STDIN},
    folder::{files_in, kustomization_of},
    metadata,
    object::{self, Fault, group, id, text},
};

/// What to read.
pub struct Reader<'a> {
    /// The `(group, kind)` of the objects to keep.
    pub types: &'a [(&'a str, &'a str)],
    /// Where an object is that names no namespace.
    pub namespace: &'a str,
    /// What else must hold for an object that is kept. It is asked here so that a fault has a line.
    pub check: &'a dyn Fn(&Value) -> Result<(), Fault>,
}

/// What the objects are read for.
pub struct Purpose<'a> {
    /// Picks among the objects of other types.
    pub also_keeps: &'a dyn Fn(&Value) -> bool,
    /// A fault in any other object only has it skipped.
    pub needs: &'a dyn Fn(&Value) -> bool,
    /// Whether an object beside a kustomization is only a part of one.
    pub is_patch: &'a dyn Fn(&Value) -> bool,
    /// The JSON pointers below which a variable should have been substituted.
    pub used_fields: &'a dyn Fn(&Value) -> Vec<String>,
}

/// An object that is kept.
#[derive(Debug)]
pub struct Found {
    /// It has its namespace.
    pub object: Value,
    /// The name of its file.
    pub file: PathBuf,
    /// Whether it was written with none.
    pub has_assumed_namespace: bool,
}

/// What some files hold. Each note names its file.
#[derive(Debug, Default)]
pub struct Reading {
    /// In order of type, namespace and name.
    pub objects: Vec<Found>,
    /// The `apiVersion` and `kind` of the others, where a mistyped one shows.
    pub ignored: BTreeSet<String>,
    /// What cannot be used, and holds nothing that is needed.
    pub skipped: BTreeSet<String>,
    /// The objects that were written twice.
    pub replaced: BTreeSet<String>,
    /// The templates that would give an object of a type to keep.
    pub templates: BTreeSet<String>,
    /// The variables in fields that are used.
    pub variables: Vec<String>,
}

struct Progress<'a> {
    reader: &'a Reader<'a>,
    purpose: &'a Purpose<'a>,
    reading: Reading,
    /// By the index of the type, and the name.
    kept: BTreeMap<(usize, String), Found>,
    blockers: Vec<Error>,
}

impl Reader<'_> {
    /// Reads files, folders and [`STDIN`], and then what a tool has `rendered`.
    ///
    /// # Errors
    /// Names each file that cannot be read, and each line that an API server would not take.
    pub fn read_for(
        &self,
        purpose: &Purpose,
        paths: &[PathBuf],
        rendered: &[File],
    ) -> Result<Reading> {
        let (reading, kept, blockers) = Default::default();
        let mut progress = Progress { reader: self, purpose, reading, kept, blockers };
        for path in paths {
            let is_folder = path != Path::new(STDIN) && path.is_dir();
            for path in if is_folder { files_in(path)? } else { vec![path.clone()] } {
                match File::read(&path) {
                    Ok(file) => progress.add_file(&file, is_folder),
                    Err(error) => progress.blockers.push(error),
                }
            }
        }
        for file in rendered {
            progress.add_file(file, false);
        }
        let Progress { reading, kept, mut blockers, .. } = progress;
        if blockers.len() > 1 {
            let lines: Vec<_> = blockers.iter().map(|it| format!("{it:#}")).collect();
            bail!("the manifests have {} faults:\n- {}", lines.len(), lines.join("\n- "));
        }
        blockers
            .pop()
            .map_or_else(|| Ok(Reading { objects: kept.into_values().collect(), ..reading }), Err)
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

    /// The types that a Kubernetes object alone would mention. Any file may speak of a Service.
    fn distinctive_types(&self) -> impl Iterator<Item = &(&str, &str)> {
        self.types.iter().filter(|(group, _)| !group.is_empty())
    }
}

impl Progress<'_> {
    fn add_file(&mut self, file: &File, in_folder: bool) {
        let error = match file.documents() {
            Ok(documents) => {
                for (number, document) in documents.into_iter().enumerate() {
                    for (at, object) in object::unlisted(document, String::new()) {
                        self.add_object(object, (file, number, &at), in_folder);
                    }
                }
                return;
            }
            Err(error) => error,
        };
        let mentioned =
            self.reader.distinctive_types().find(|(group, kind)| file.mentions(group, kind));
        match mentioned {
            None if in_folder => self.reading.skipped.extend([format!("skipped {error}")]),
            Some((_, kind)) if in_folder && file.is_template() => self.add_template(file, kind),
            _ => self.blockers.push(error),
        }
    }

    fn add_template(&mut self, file: &File, kind: &str) {
        self.reading.templates.insert(format!("{file}: skipped a template with a {kind}"));
    }

    /// `object` is at the pointer `at` in the document with that `number`.
    fn add_object(
        &mut self,
        mut object: Value,
        (file, number, at): (&File, usize, &str),
        in_folder: bool,
    ) {
        let located = |fault: Fault| file.error(number, &fault.below(at));
        let (api_version, kind) = (text(&object, "/apiVersion"), text(&object, "/kind").to_owned());
        let written_type = match object::type_of(&object, number) {
            Ok(written_type) => written_type,
            // A repository also has values files, kustomizations and the like.
            Err(_)
                if in_folder
                    && self
                        .reader
                        .distinctive_types()
                        .all(|it| it.0 != group(api_version) && it.1 != kind) =>
            {
                return self
                    .reading
                    .skipped
                    .extend([format!("{file}: skipped what is no Kubernetes object")]);
            }
            Err(fault) => return self.blockers.push(located(fault)),
        };
        let index = match self.reader.type_index(&object) {
            Ok(Some(index)) => index,
            Ok(None) if (self.purpose.also_keeps)(&object) => self.reader.types.len(),
            Ok(None) => return self.reading.ignored.extend([written_type]),
            Err(fault) => return self.blockers.push(located(fault)),
        };

        let path = PathBuf::from(file.to_string());
        if in_folder && (self.purpose.is_patch)(&object) && kustomization_of(&path).is_some() {
            return self.reading.skipped.extend([format!("{file}: skipped a patch for a {kind}")]);
        }
        let has_assumed_namespace = text(&object, "/metadata/namespace").is_empty();
        let checked = metadata::complete(&mut object, self.reader.namespace)
            .and_then(|()| (self.reader.check)(&object));
        if let Err(fault) = checked {
            let is_template = in_folder && object::is_template(text(&object, &fault.pointer));
            let error = located(object::variable(&object, &fault.pointer).unwrap_or(fault));
            match (self.purpose.needs)(&object) {
                true if is_template => self.add_template(file, &kind),
                true => self.blockers.push(error),
                false => self.reading.skipped.extend([format!("skipped {error}")]),
            }
            return;
        }
        let variables = (self.purpose.used_fields)(&object)
            .into_iter()
            .filter_map(|it| object::variable(&object, &it));
        self.reading.variables.extend(variables.map(|fault| located(fault).to_string()));
        let key = (index, id(&object));
        if self.kept.get(&key).is_some_and(|earlier| earlier.object != object) {
            self.reading
                .replaced
                .insert(format!("{file}: {kind} {} replaces an earlier one", key.1));
        }
        self.kept.insert(key, Found { object, file: path, has_assumed_namespace });
    }
}
