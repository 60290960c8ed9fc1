//! Where to start following kustomizations, so that a base is never taken for a root.

use std::collections::BTreeSet;

use petgraph::{
    graphmap::DiGraphMap,
    visit::{Dfs, DfsPostOrder, Reversed},
};

use super::kustomization::Node;

/// `candidates` in an order in which each comes after all that include it. `edges` lead from each
/// node to those that it includes.
pub(super) fn outermost_first<'a>(
    candidates: &BTreeSet<Node<'a>>,
    edges: Vec<(Node<'a>, Node<'a>)>,
) -> Vec<Node<'a>> {
    let mut graph: DiGraphMap<_, ()> = DiGraphMap::from_edges(edges);
    for &node in candidates {
        graph.add_node(node);
    }
    let (flux, folders): (Vec<_>, Vec<_>) =
        candidates.iter().partition(|node| matches!(node, Node::Flux(..)));

    // A Flux Kustomization often includes itself. Searching from those first makes it, and no
    // folder of that cycle, the root.
    let (mut search, mut order) = (DfsPostOrder::empty(&graph), Vec::new());
    for &&start in flux.iter().chain(&folders) {
        search.move_to(start);
        order.extend(std::iter::from_fn(|| search.next(&graph)));
    }
    order.retain(|node| candidates.contains(node));
    order.reverse();

    // A `spec.path` with a variable has no edge, so the folders that it may mean go last.
    let mut search = Dfs::empty(Reversed(&graph));
    search.stack.extend(flux);
    let above_flux: BTreeSet<_> = std::iter::from_fn(|| search.next(Reversed(&graph))).collect();
    order.sort_by_key(|node| !above_flux.contains(node));
    order
}
