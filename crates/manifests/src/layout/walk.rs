//! Goes from each root through all that it includes.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    rc::Rc,
};

use anyhow::Result;
use serde_json::Value;

use super::{
    flux::{self, ConfigMaps},
    kustomization::{Kustomization, Node, Origin},
    order::outermost_first,
    placements::{Layout, Placement},
};
use crate::{
    budget::{Budget, ITEM_BYTES},
    gap::{Gap, GapCause},
    object::{items, text},
    tree::{Entry, Source, Tree},
};

struct Walk<'a, 'b> {
    tree: &'a Tree,
    budget: &'b Budget,
    layout: Layout<'a>,
    /// The index in the layout of each folder's kustomization.
    by_folder: BTreeMap<&'a Path, usize>,
    config_maps: ConfigMaps<'a>,
    /// Each Flux Kustomization as it was followed, so that one which includes itself ends.
    followed: BTreeSet<(Node<'a>, String)>,
    seen: BTreeMap<Node<'a>, BTreeSet<Placement>>,
    pending: Vec<(Node<'a>, Placement)>,
}

/// One step in a kustomization and its components.
enum Step<'a> {
    Enter(&'a Path),
    Include(Vec<Node<'a>>),
}

pub(crate) fn follow<'a>(tree: &'a Tree, budget: &Budget) -> Result<Layout<'a>> {
    let (layout, by_folder, config_maps, followed, seen, pending) = Default::default();
    let mut walk = Walk { tree, budget, layout, by_folder, config_maps, followed, seen, pending };
    for source in tree.sources.iter().filter(|it| it.is_kustomization()) {
        walk.read_kustomization(source)?;
    }
    walk.config_maps = flux::config_maps(tree, &walk.layout.kustomizations);
    for root in walk.possible_roots() {
        if !walk.seen.contains_key(&root) {
            walk.include(root, &Placement::default())?;
        }
        while let Some((node, placement)) = walk.pending.pop() {
            walk.visit(node, placement)?;
        }
    }
    Ok(walk.layout)
}

impl<'a> Walk<'a, '_> {
    fn read_kustomization(&mut self, source: &'a Source) -> Result<()> {
        let (tree, budget, folder) = (self.tree, self.budget, source.folder());
        let needed_for = (!source.file.is_template()).then_some(folder);
        if let Some(error) = &source.syntax_error {
            self.add_fault(error.clone(), needed_for);
            return Ok(());
        }
        let Some(entry) = source.entries.first() else {
            let index = self.add(Kustomization::default());
            self.by_folder.insert(folder, index);
            return Ok(());
        };
        let origin = Origin { tree, source, folder, tool: "kubectl kustomize".into() };
        budget.spend(origin.size_of_patch_files(&entry.value))?;
        match Kustomization::read(&entry.value, ("", "/namespace"), &origin) {
            Ok(kustomization) => {
                let index = self.add(kustomization);
                self.by_folder.insert(folder, index);
            }
            Err(fault) => self.add_fault(source.error(entry, fault).to_string(), needed_for),
        }
        Ok(())
    }

    fn add(&mut self, mut kustomization: Kustomization<'a>) -> usize {
        self.layout.gaps.extend(kustomization.gaps.drain(..));
        self.layout.patch_files.extend(&kustomization.patch_files);
        self.layout.kustomizations.push(kustomization.into());
        self.layout.kustomizations.len() - 1
    }

    fn add_fault(&mut self, error: String, folder: Option<&'a Path>) {
        self.layout.gaps.insert(Gap::open(GapCause::Template, error.clone()));
        self.layout.faults.insert((error, folder));
    }

    fn kustomization(&self, folder: &Path) -> Option<(usize, Rc<Kustomization<'a>>)> {
        let index = *self.by_folder.get(folder)?;
        Some((index, Rc::clone(self.layout.kustomizations.get(index)?)))
    }

    /// The Flux Kustomizations in a file.
    fn flux_in(&self, file: usize) -> Vec<Node<'a>> {
        let source =
            self.tree.sources.get(file).filter(|_| !self.layout.patch_files.contains(&file));
        let entries = source.into_iter().flat_map(|it| it.entries.iter().enumerate());
        let flux = entries.filter(|(_, entry)| flux::is_kustomization(&entry.value));
        flux.map(|(index, _)| Node::Flux(file, index)).collect()
    }

    fn entry(&self, file: usize, index: usize) -> Option<(&'a Source, &'a Entry)> {
        let source = self.tree.sources.get(file)?;
        Some((source, source.entries.get(index)?))
    }

    /// What `node` includes, as far as that is known before any variable is.
    fn included_by(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let tree = self.tree;
        match node {
            Node::File(file) => self.flux_in(file),
            Node::Folder(folder) => match self.kustomization(folder) {
                Some((_, it)) => {
                    let components = it.components.iter().map(|it| Node::Folder(it));
                    it.resources.iter().copied().chain(components).collect()
                }
                // Flux makes a kustomization of all that is in it.
                None => tree.children(folder).filter_map(|it| Node::at(it, tree)).collect(),
            },
            Node::Flux(file, index) => {
                let Some((source, entry)) = self.entry(file, index) else { return Vec::new() };
                let Some(folder) = flux::folder(&entry.value, source, tree) else {
                    return Vec::new();
                };
                let components =
                    items(&entry.value, "/spec/components").iter().filter_map(Value::as_str);
                let paths = components.chain([""]).map(|it| folder.join(it));
                paths.filter_map(|it| Node::at(&it, tree)).collect()
            }
        }
    }

    fn possible_roots(&self) -> Vec<Node<'a>> {
        let flux = self.tree.indexed().flat_map(|(file, _)| self.flux_in(file));
        let candidates: BTreeSet<_> =
            self.by_folder.keys().map(|it| Node::Folder(it)).chain(flux).collect();
        let (mut found, mut edges) = (candidates.clone(), Vec::new());
        let mut pending = Vec::from_iter(candidates.clone());
        while let Some(node) = pending.pop() {
            for child in self.included_by(node) {
                edges.push((node, child));
                pending.extend(found.insert(child).then_some(child));
            }
        }
        outermost_first(&candidates, edges)
    }

    fn include(&mut self, node: Node<'a>, placement: &Placement) -> Result<()> {
        self.budget.spend(ITEM_BYTES * (4 + placement.patched_by.len()))?;
        if self.seen.entry(node).or_default().insert(placement.clone()) {
            self.pending.push((node, placement.clone()));
        }
        Ok(())
    }

    fn visit(&mut self, node: Node<'a>, placement: Placement) -> Result<()> {
        match node {
            Node::Folder(folder) => self.build(folder, &[], placement),
            Node::File(file) => {
                let entries = self.tree.sources.get(file).map_or(0, |it| it.entries.len());
                self.budget.spend(ITEM_BYTES * entries)?;
                self.flux_in(file).into_iter().try_for_each(|it| self.include(it, &placement))?;
                self.layout.placements.entry(file).or_default().insert(placement);
                Ok(())
            }
            Node::Flux(file, index) => match self.entry(file, index) {
                Some(entry) => self.follow_flux(node, entry, &placement),
                None => Ok(()),
            },
        }
    }

    /// A component also transforms the resources and the earlier components of whatever includes it.
    /// So they are entered from the last to the first, and a folder's own resources come after them.
    fn build(
        &mut self,
        root: &'a Path,
        more_components: &[&'a Path],
        mut placement: Placement,
    ) -> Result<()> {
        let (mut steps, mut entered) = (vec![Step::Enter(root)], BTreeSet::new());
        while let Some(step) = steps.pop() {
            self.budget.spend(ITEM_BYTES)?;
            match step {
                Step::Include(nodes) => {
                    nodes.into_iter().try_for_each(|it| self.include(it, &placement))?;
                }
                Step::Enter(folder) if entered.insert(folder) => {
                    self.seen.entry(Node::Folder(folder)).or_default();
                    if let Some((index, kustomization)) = self.kustomization(folder) {
                        placement = within(placement, index, &kustomization);
                        steps.push(Step::Include(kustomization.resources.clone()));
                        steps.extend(kustomization.components.iter().map(|it| Step::Enter(it)));
                    } else {
                        steps.push(Step::Include(self.included_by(Node::Folder(folder))));
                    }
                    steps.extend(
                        more_components.iter().filter(|_| folder == root).map(|it| Step::Enter(it)),
                    );
                }
                Step::Enter(_) => {}
            }
        }
        Ok(())
    }

    /// `outer` applies to the Flux Kustomization itself. Its folder is built afresh.
    fn follow_flux(
        &mut self,
        node: Node<'a>,
        (source, entry): (&'a Source, &Entry),
        outer: &Placement,
    ) -> Result<()> {
        let (tree, budget) = (self.tree, self.budget);
        let object = self.layout.place(&entry.value, outer, budget)?;
        let patches = self.layout.patches(&entry.value, outer, budget)?;
        let may_add_variables = patches.iter().any(|it| it.sets_variables);
        let inherited = patches.iter().find(|it| it.changes_build).map(|it| it.gap.clone());
        if !self
            .followed
            .insert((node, format!("{object} {may_add_variables} {}", inherited.is_some())))
        {
            return Ok(());
        }

        let name = text(&object, "/metadata/name");
        let Some(folder) = flux::folder(&object, source, tree) else {
            let sentence = format!(
                "Kustomization {name} in {} builds {:?}, which is not among the files. Add it with -f, or render it with flux build kustomization",
                source.file,
                text(&object, "/spec/path")
            );
            self.layout.gaps.insert(Gap::open(GapCause::Outside, sentence));
            return Ok(());
        };
        let origin = Origin { tree, source, folder, tool: "flux build kustomization".into() };
        budget.spend(object.get("spec").map_or(0, |it| origin.size_of_patch_files(it)))?;
        let read = flux::check(&object).and_then(|()| {
            Kustomization::read(&object, ("/spec", "/spec/targetNamespace"), &origin)
        });
        let mut kustomization = match read {
            Ok(kustomization) => kustomization,
            Err(fault) => {
                self.add_fault(source.error(entry, fault).to_string(), Some(folder));
                return Ok(());
            }
        };
        if let Some(gap) = inherited {
            kustomization.patches.add(&Value::Null, &Value::Null, gap);
        }

        let variables = flux::variables(&object, may_add_variables, &self.config_maps);
        let index = variables.is_some().then_some(self.layout.variables.len());
        self.layout.variables.extend(variables);
        let placement = Placement { variables: index, ..Placement::default() };
        let placement = within(placement, self.layout.kustomizations.len(), &kustomization);
        let components = kustomization.components.clone();
        self.add(kustomization);
        self.build(folder, &components, placement)
    }
}

/// The placement of what the kustomization with that `index` includes.
fn within(mut placement: Placement, index: usize, kustomization: &Kustomization) -> Placement {
    placement.namespace = placement.namespace.or_else(|| kustomization.namespace.clone());
    placement.patched_by.extend((!kustomization.patches.is_empty()).then_some(index));
    placement
}
