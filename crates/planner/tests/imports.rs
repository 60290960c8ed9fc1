//! The planner's imports point one way: between its folders, and between the files in them.
#![cfg(test)]

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use syn::{
    UseTree,
    visit::{self, Visit},
};
use walkdir::WalkDir;

/// Each may import only those before it.
const LAYERS: [&str; 7] = ["k8s", "config", "diagnostic", "plan", "check", "reconcile", "inspect"];

/// The path of a module below the crate's root.
type Module = Vec<String>;

/// For each file, the files that it imports from.
type Graph = BTreeMap<Module, BTreeSet<Module>>;

/// Every path that a file's code spells, in a `use` or anywhere else.
#[derive(Default)]
struct Paths(Vec<Module>);

impl Paths {
    fn add(&mut self, prefix: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add(&with(&path.ident), &path.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add(prefix, tree)),
            UseTree::Name(name) => self.0.push(with(&name.ident)),
            UseTree::Rename(rename) => self.0.push(with(&rename.ident)),
            UseTree::Glob(_) => self.0.push(prefix.into()),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments = path.segments.iter().map(|segment| segment.ident.to_string());
        self.0.extend((path.segments.len() > 1).then(|| segments.collect()));
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if item.ident != "tests" {
            visit::visit_item_mod(self, item);
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn graph(files: &BTreeMap<Module, String>) -> Graph {
    let imports = |(module, source): (&Module, &String)| {
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(source).unwrap());
        let file_of = |path: Module| {
            let absolute = path.into_iter().fold(module.clone(), |mut at, segment| {
                match segment.as_str() {
                    "crate" => at.clear(),
                    "super" => drop(at.pop()),
                    _ => at.push(segment),
                }
                at
            });
            files.keys().filter(|file| absolute.starts_with(file)).max().cloned()
        };
        let imported = paths.0.into_iter().filter_map(file_of).filter(|file| file != module);
        (module.clone(), imported.collect())
    };
    files.iter().map(imports).collect()
}

fn planner() -> Graph {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
    let files = WalkDir::new(root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |file: std::path::PathBuf| {
        let relative = file.strip_prefix(root).unwrap().with_extension("");
        let segments = relative.iter().map(|segment| segment.to_string_lossy().into_owned());
        let module = segments.filter(|segment| segment != "mod" && segment != "lib").collect();
        (module, fs::read_to_string(file).unwrap())
    };
    graph(&files.filter(|file| file.is_file()).map(read).collect())
}

/// The root comes last, since it imports every layer.
fn layer(module: &Module) -> usize {
    module.first().map_or(LAYERS.len(), |folder| {
        LAYERS.iter().position(|layer| layer == folder).expect("a folder that LAYERS lacks")
    })
}

fn against_the_direction(graph: &Graph) -> Vec<String> {
    let edges = graph.iter().flat_map(|(from, all)| all.iter().map(move |to| (from, to)));
    let wrong = edges.filter(|(from, to)| layer(to) > layer(from));
    wrong.map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::"))).collect()
}

/// The files that are in a cycle, or import one.
fn in_a_cycle(mut graph: Graph) -> Vec<String> {
    let is_leaf =
        |graph: &Graph, file: &Module| !graph[file].iter().any(|it| graph.contains_key(it));
    while let Some(leaf) = graph.keys().find(|file| is_leaf(&graph, file)).cloned() {
        graph.remove(&leaf);
    }
    graph.keys().map(|file| file.join("::")).collect()
}

#[test]
fn a_folder_imports_only_the_folders_above_it() {
    assert_eq!(against_the_direction(&planner()), [""; 0]);
}

#[test]
fn no_files_import_each_other_in_a_cycle() {
    assert_eq!(in_a_cycle(planner()), [""; 0]);
}

#[test]
fn a_wrong_import_is_found_however_it_is_spelled() {
    for source in [
        "use crate::{plan::b::B};",
        "use super::super::plan::b::*;",
        "fn f(_: crate::plan::b::B) {}",
    ] {
        let files = [("k8s::a", source), ("plan::b", "use crate::k8s::a::A;")];
        let files = files
            .map(|(file, source)| (file.split("::").map(String::from).collect(), source.into()));
        let graph = graph(&files.into());
        assert_eq!(against_the_direction(&graph), ["k8s::a imports plan::b"], "{source}");
        assert_eq!(in_a_cycle(graph), ["k8s::a", "plan::b"], "{source}");
    }
}
