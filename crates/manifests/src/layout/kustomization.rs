//! What a `kustomization.yaml`, or the same fields of a Flux Kustomization, includes and sets.

use std::{path::Path, rc::Rc};

use serde_json::{Value, json};

use super::patch::Patches;
use crate::{
    file::embedded_yaml,
    gap::{Gap, GapCause, strings},
    metadata::is_name,
    object::{Fault, Shape, is_placeholder, items, text},
    tree::{Source, Tree},
};

const PATCH_LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];
/// These can rename any object, or change any field.
const OPAQUE_FIELDS: [&str; 3] = ["namePrefix", "nameSuffix", "transformers"];

/// Something that a kustomization can include.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Node<'a> {
    /// By its index in the tree.
    File(usize),
    Folder(&'a Path),
    /// A Flux Kustomization, by the indexes of its file and of its entry there.
    Flux(usize, usize),
}

#[derive(Default)]
pub(super) struct Kustomization<'a> {
    pub namespace: Option<Rc<str>>,
    pub resources: Vec<Node<'a>>,
    pub components: Vec<&'a Path>,
    pub patches: Patches,
    /// The indexes of the files that hold patches, and no objects.
    pub patch_files: Vec<usize>,
    /// The name of each ConfigMap that it generates, or merges into.
    pub generated: Vec<String>,
    pub gaps: Vec<Gap>,
}

/// Where a kustomization is written.
pub(super) struct Origin<'a> {
    pub tree: &'a Tree,
    pub source: &'a Source,
    /// What its paths are relative to.
    pub folder: &'a Path,
    /// The command that renders it.
    pub tool: String,
}

impl<'a> Node<'a> {
    pub fn at(path: &Path, tree: &'a Tree) -> Option<Self> {
        tree.file(path).map(|(index, _)| Self::File(index)).or(tree.folder(path).map(Self::Folder))
    }
}

impl<'a> Kustomization<'a> {
    /// Reads the fields below the pointer `root`, of which the one at `namespace` sets that.
    pub fn read(
        object: &Value,
        (root, namespace): (&str, &str),
        origin: &Origin<'a>,
    ) -> Result<Self, Fault> {
        for list in ["resources", "bases", "components"] {
            let pointer = format!("{root}/{list}");
            Shape::List.optional(object, &pointer)?;
            for index in 0..items(object, &pointer).len() {
                Shape::Text.optional(object, &format!("{pointer}/{index}"))?;
            }
        }
        for list in PATCH_LISTS {
            Shape::List.optional(object, &format!("{root}/{list}"))?;
        }
        let mut kustomization =
            Self { namespace: read_namespace(object, namespace)?, ..Self::default() };
        let fields = object.pointer(root).unwrap_or(&Value::Null);
        kustomization.add_paths(fields, origin);
        kustomization.add_patches(fields, origin);
        kustomization.add_transformations(fields, origin);
        kustomization.add_charts(fields, origin);
        let generators = items(fields, "/configMapGenerator").iter();
        kustomization.generated = generators.map(|it| text(it, "/name").into()).collect();
        Ok(kustomization)
    }

    fn add_paths(&mut self, fields: &Value, Origin { tree, source, folder, tool }: &Origin<'a>) {
        for list in ["/resources", "/bases", "/components"] {
            for path in items(fields, list).iter().filter_map(Value::as_str) {
                match Node::at(&folder.join(path), tree) {
                    Some(Node::Folder(it)) if list == "/components" => self.components.push(it),
                    Some(node) => self.resources.push(node),
                    None => self.gaps.push(Gap::open(
                        GapCause::Outside,
                        format!(
                            "{} includes {}, which is not among the files. Add it with -f, or render it with {tool}",
                            source.file,
                            without_credentials(path)
                        ),
                    )),
                }
            }
        }
    }

    fn add_patches(&mut self, fields: &Value, origin: &Origin) {
        for patch in patch_entries(fields) {
            let inline = patch.as_str().unwrap_or(text(patch, "/patch"));
            let documents = match origin.patch_file(patch) {
                Some((index, source)) => {
                    self.patch_files.push(index);
                    source.entries.iter().map(|entry| entry.value.clone()).collect()
                }
                None => embedded_yaml(inline).unwrap_or_default(),
            };
            let target = patch.get("target");
            // It cannot be read, so it may do anything to its target.
            if documents.iter().all(Value::is_string) {
                let gap = Gap { is_open: true, ..origin.change("a patch") };
                self.patches.add(target.unwrap_or(&Value::Null), &Value::Null, gap);
                continue;
            }
            for document in &documents {
                let own = json!({ "kind": text(document, "/kind"), "name": text(document, "/metadata/name") });
                self.patches.add(target.unwrap_or(&own), document, origin.change("a patch"));
            }
        }
    }

    fn add_transformations(&mut self, fields: &Value, origin: &Origin) {
        let mut add = |target: &Value, field: &str, is_open| {
            self.patches.add(target, &Value::Null, Gap { is_open, ..origin.change(field) });
        };
        let is_set = |field: &&str| fields.get(field).is_some_and(|it| !strings(it).is_empty());
        for field in OPAQUE_FIELDS.into_iter().filter(is_set) {
            add(&Value::Null, field, true);
        }
        for replacement in items(fields, "/replacements") {
            if replacement.get("path").is_some() {
                add(&Value::Null, "replacements", true);
            }
            for target in items(replacement, "/targets") {
                add(target.get("select").unwrap_or(&Value::Null), "replacements", true);
            }
        }
        // Most labels and annotations mean nothing to a plan, but any label of a Namespace may.
        for field in ["labels", "commonLabels", "commonAnnotations", "commonMetadata"] {
            match fields.get(field).map(Value::to_string) {
                Some(all) if all.contains("gateway-cert-operator.io/") => {
                    add(&Value::Null, field, false);
                }
                Some(_) if field != "commonAnnotations" => {
                    add(&json!({ "kind": "Namespace" }), field, false);
                }
                _ => {}
            }
        }
    }

    fn add_charts(&mut self, fields: &Value, Origin { source, tool, .. }: &Origin) {
        for chart in items(fields, "/helmCharts") {
            let (name, file) = (text(chart, "/name"), &source.file);
            let sentence = format!(
                "The chart {name} in {file} is not rendered. Render it with {tool} --enable-helm"
            );
            let release = json!({ "kind": "HelmChart", "metadata": { "name": name } });
            let gap = Gap::open(GapCause::Chart, sentence).about(&release);
            self.gaps.push(gap.naming_values(chart, text(chart, "/releaseName")));
        }
        if !items(fields, "/generators").is_empty() {
            let sentence =
                format!("The generators in {} are not run. Render them with {tool}", source.file);
            self.gaps.push(Gap::open(GapCause::Template, sentence));
        }
    }
}

impl Origin<'_> {
    /// Many kustomizations may name one large patch, and each goes through it.
    pub fn size_of_patch_files(&self, fields: &Value) -> usize {
        let files = patch_entries(fields).filter_map(|it| self.patch_file(it));
        files.map(|(_, source)| source.file.size()).sum()
    }

    /// An entry of `patchesStrategicMerge` is a path or else a patch.
    fn patch_file(&self, entry: &Value) -> Option<(usize, &Source)> {
        self.tree.file(&self.folder.join(entry.as_str().unwrap_or(text(entry, "/path"))))
    }

    fn change(&self, what: &str) -> Gap {
        let Self { source: Source { file, .. }, tool, .. } = self;
        let sentence =
            format!("{file} has {what}, which this command does not apply. Render it with {tool}");
        Gap::new(GapCause::Patch, sentence)
    }
}

fn patch_entries(fields: &Value) -> impl Iterator<Item = &Value> {
    PATCH_LISTS.iter().flat_map(|list| items(fields, &format!("/{list}")))
}

fn read_namespace(object: &Value, pointer: &str) -> Result<Option<Rc<str>>, Fault> {
    Shape::Text.optional(object, pointer)?;
    match text(object, pointer) {
        "" => Ok(None),
        name if is_name(name) || is_placeholder(name) => Ok(Some(name.into())),
        name => Err(Fault {
            pointer: pointer.into(),
            message: format!("{name:?} is no name for a namespace. Use a-z, 0-9 and dashes"),
        }),
    }
}

/// A remote base may have a token before its host, and notes end up in CI logs.
fn without_credentials(path: &str) -> &str {
    path.rsplit_once('@').filter(|_| path.contains("://")).map_or(path, |(_, rest)| rest)
}
