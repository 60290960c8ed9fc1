//! Reads in three steps: parse each file, follow the kustomizations, and collect the objects.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use crate::{
    budget::Budget,
    collector::Collector,
    file::{File, STDIN},
    folder::files_in,
    gap,
    layout::{self, argo, flux},
    object::{group, is, text},
    request::{Purpose, Reader, Reading},
    tree::{Source, Tree},
};

impl Reader<'_> {
    /// Reads files, folders and [`STDIN`], and then what a tool has `rendered`.
    ///
    /// # Errors
    /// Names each file that cannot be read, and each line that an API server would not take.
    pub fn read_for(
        &self,
        purpose: &Purpose,
        paths: &[PathBuf],
        rendered: Vec<File>,
    ) -> Result<Reading> {
        let (mut tree, mut unreadable) = (Tree::default(), Vec::new());
        let trim = |object| self.trim(object, purpose);
        for path in paths {
            let folder = (path != Path::new(STDIN) && path.is_dir()).then_some(path.as_path());
            for path in folder.map_or_else(|| Ok(vec![path.clone()]), files_in)? {
                match File::read(&path) {
                    Ok(file) => tree.add(Source::new(file, folder.is_some(), trim)?, folder)?,
                    Err(error) => unreadable.push(format!("{error:#}")),
                }
            }
        }
        for file in rendered {
            tree.add(Source::new(file, false, trim)?, None)?;
        }
        let budget = Budget::for_input(tree.sources.iter().map(|it| it.file.size()).sum());
        let layout = layout::follow(&tree, &budget)?;
        Collector::new(self, purpose, &tree, &layout, &budget).collect(unreadable)
    }

    /// Of an object that is never looked into, such as a Secret or a CRD, only the type and the name
    /// stay. It may be a patch, whose target they give.
    fn trim(&self, object: Value, purpose: &Purpose) -> Value {
        let [api_version, kind, name] =
            ["/apiVersion", "/kind", "/metadata/name"].map(|it| text(&object, it));
        let is_read = [api_version, kind, name].contains(&"")
            || !matches!(self.type_index(&object), Ok(None))
            || (purpose.also_keeps)(&object)
            || is(&object, "", "ConfigMap")
            || [flux::GROUP, "kustomize.config.k8s.io"].contains(&group(api_version))
            || gap::is_release(&object)
            || gap::embeds_route(&object)
            || argo::is_application(&object);
        if is_read {
            return object;
        }
        json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": name } })
    }
}
