//! What a caller asks for, and what it gets.

use std::{collections::BTreeSet, path::PathBuf};

use serde_json::Value;

use crate::{
    gap::Gap,
    object::{Fault, group, text},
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
    /// Whether what is not rendered of an object could change how a hostname is served.
    pub decides_hostnames: &'a dyn Fn(&Value) -> bool,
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
    /// Whether neither it nor a kustomization that lists it names one.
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
    pub variables: BTreeSet<String>,
    /// The files that were read although the kustomization beside them does not list them.
    pub unlisted: BTreeSet<String>,
    /// What only another tool can render.
    pub gaps: BTreeSet<Gap>,
    /// Whether Argo CD deploys some of it, and so may give it a namespace.
    pub has_applications: bool,
}

impl Reader<'_> {
    /// A kind that is all but one of ours is a typo, which ignoring would hide.
    pub(crate) fn type_index(&self, object: &Value) -> Result<Option<usize>, Fault> {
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
    pub(crate) fn distinctive_types(&self) -> impl Iterator<Item = &(&str, &str)> {
        self.types.iter().filter(|(group, _)| !group.is_empty())
    }
}
