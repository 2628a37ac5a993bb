//! Decides which components move, and which of them travel together.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::diagnostic::{Diagnostic, closest, place};
use crate::base::path;
use crate::host;
use crate::input::entries::{ComponentUse, EntryKind};
use crate::place::graph::{Graph, Kind, Node, NodeId};
use crate::place::markup;
use crate::place::packages::{MAIN, PackageId, Packages};

#[derive(Default)]
pub struct Moves<'a> {
    /// The package of each component that moves, by route.
    pub packages: IndexMap<&'a str, PackageId>,
    /// The components that vpt.config.json names, each with its placeholder.
    pub(super) requested: FxHashMap<&'a str, &'a str>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Moves<'a> {
    /// Generates the packages, and makes them the `owners` of the components' scripts.
    pub fn choose(
        graph: &Graph<'a>,
        named: &'a [(String, String)],
        packages: &mut Packages,
        owners: &mut [PackageId],
        budget: u64,
    ) -> Result<Self, Diagnostic> {
        let uses = &graph.project.entries.uses;
        let mut moves = Self { requested: requested(uses, named)?, ..Self::default() };
        if !uses.iter().any(|used| moves.can_wait(used)) {
            return Ok(moves);
        }
        let (mut moving, mut staying) = (IndexMap::new(), BTreeMap::new());
        let obstacles = Obstacles::find(graph);
        for node in
            graph.ids().filter(|node| graph.entry_kind(*node) == Some(EntryKind::Component) && owners[*node] == MAIN)
        {
            let route = graph.route(graph[node].entry.unwrap_or_default());
            match obstacles.of(graph, node, route) {
                Some(reason) => _ = staying.insert(route, reason.to_owned()),
                None => _ = moving.insert(route, node),
            }
        }
        // A component that a staying one needs at once stays too.
        let holds_back = |used: &&ComponentUse, moving: &IndexMap<&str, NodeId>| {
            moving.contains_key(&*used.component) && !moving.contains_key(&*used.user) && !moves.can_wait(used)
        };
        loop {
            let held: Vec<_> = uses.iter().filter(|used| holds_back(used, &moving)).collect();
            if held.is_empty() {
                break;
            }
            held.iter().for_each(|used| {
                _ = staying.entry(&used.component).or_insert_with(|| format!("{}.json needs it at once", used.user))
            });
            moving.retain(|route, _| !staying.contains_key(route));
        }
        let disappointed = staying.iter().filter(|(route, _)| moves.requested.contains_key(*route));
        moves.warnings = disappointed.map(|(route, reason)| place::component_stays(route, reason)).collect();

        let most = host::MAX_SUBPACKAGES.saturating_sub(packages.subpackage_count()) / 2;
        for group in moves.group(graph, &moving, budget, most) {
            let package = packages.generate(group.iter().map(|(route, _)| *route).collect(), None);
            for (route, node) in group {
                moves.packages.insert(route, package);
                owners[node] = package;
            }
        }
        Ok(moves)
    }

    /// Whether this user has a placeholder to show meanwhile, or is to be given one.
    pub(super) fn can_wait(&self, used: &ComponentUse) -> bool {
        let gets_placeholder =
            self.requested.contains_key(&*used.component) && used.tag.is_some() && used.user != "app";
        !used.is_placeholder && (used.has_placeholder || gets_placeholder)
    }

    /// Components travel together if one needs the other at once, or to keep code that they share out of main.
    fn group(
        &self,
        graph: &Graph<'a>,
        moving: &IndexMap<&'a str, NodeId>,
        budget: u64,
        most: usize,
    ) -> Vec<Vec<(&'a str, NodeId)>> {
        let mut sets = UnionFind::<usize>::new(moving.len());
        for used in graph.project.entries.uses.iter().filter(|used| !self.can_wait(used)) {
            if let (Some(user), Some(component)) =
                (moving.get_index_of(&*used.user), moving.get_index_of(&*used.component))
            {
                sets.union(user, component);
            }
        }
        let moving_nodes: FxHashSet<_> = moving.values().collect();
        let in_main = graph.closure(
            graph.ids().filter(|node| graph[*node].is_root() && !moving_nodes.contains(node)),
            Node::static_imports,
        );
        let mut bound: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        moving
            .iter()
            .enumerate()
            .for_each(|(index, (route, node))| bound.entry(sets.find(index)).or_default().push((*route, *node)));

        // Lowering and markup add to the size of the scripts, so a quarter is kept free.
        let fits = |a: &IndexSet<NodeId>, b: &IndexSet<NodeId>| {
            a.union(b).map(|node| graph.text(*node).len() as u64).sum::<u64>() <= budget / 4 * 3
        };
        let mut groups: Vec<(Vec<_>, IndexSet<NodeId>)> = Vec::new();
        for members in bound.into_values() {
            let code = graph.closure(members.iter().map(|(_, node)| *node), |node| {
                node.static_imports().filter(|other| !in_main.contains(other))
            });
            let sharing = groups.iter().position(|(_, other)| !other.is_disjoint(&code) && fits(other, &code));
            let smallest =
                || (0..groups.len()).filter(|_| groups.len() >= most).min_by_key(|group| groups[*group].1.len());
            match sharing.or_else(smallest) {
                Some(group) => {
                    groups[group].0.extend(members);
                    groups[group].1.extend(code);
                }
                None if most > 0 => groups.push((members, code)),
                None => {}
            }
        }
        groups.into_iter().map(|(members, _)| members).collect()
    }
}

/// A name is a component's path, with or without `/index`, or a tag that it is used by.
fn requested<'a>(
    uses: &'a [ComponentUse],
    named: &'a [(String, String)],
) -> Result<FxHashMap<&'a str, &'a str>, Diagnostic> {
    let mut requested = FxHashMap::default();
    for (name, placeholder) in named {
        let wanted = path::join("", &name.replace('\\', "/")).unwrap_or_default();
        let is_named = |used: &&ComponentUse| {
            let route = used
                .component
                .strip_prefix("miniprogram_npm/")
                .filter(|_| !wanted.starts_with("miniprogram_npm/"))
                .unwrap_or(&used.component);
            route == wanted || route.strip_suffix("/index") == Some(&wanted) || used.tag.as_ref() == Some(name)
        };
        if !uses.iter().any(|used| is_named(&used)) {
            return Err(place::unknown_component(name, closest(name, uses.iter().map(|used| &*used.component))));
        }
        requested.extend(uses.iter().filter(is_named).map(|used| (&*used.component, &**placeholder)));
    }
    Ok(requested)
}

/// What ties components to their paths.
struct Obstacles {
    /// Templates and styles that another file pulls in.
    included: FxHashSet<String>,
    /// The ends of the paths in scripts that declare `relations`.
    related: FxHashSet<String>,
    imported: FxHashSet<NodeId>,
}

impl Obstacles {
    fn find(graph: &Graph<'_>) -> Self {
        let tree = &graph.project.tree;
        let links = tree
            .iter()
            .filter(|(name, _)| markup::is_markup(name))
            .flat_map(|(name, file)| markup::links(tree, name, file));
        let strings = graph
            .ids()
            .map(|node| graph.text(node))
            .filter(|text| has_relations(text))
            .flat_map(|text| text.split(['"', '\'', '`']));
        let paths = strings
            .filter(|string| string.starts_with(['.', '/']))
            .map(|string| string.trim_start_matches(['.', '/']).to_owned());
        Self {
            included: links.map(|link| link.target).collect(),
            related: paths.filter(|end| !end.is_empty()).collect(),
            imported: graph.nodes.iter().flat_map(Node::edges).map(|(_, node)| node).collect(),
        }
    }

    fn of(&self, graph: &Graph<'_>, node: NodeId, route: &str) -> Option<&'static str> {
        let (tree, template) = (&graph.project.tree, format!("{route}.wxml"));
        if graph.project.entries.by_route[route].is_fixed {
            Some("WeChat looks for it at that path")
        } else if graph[node].is_required || (graph[node].kind == Kind::Native && self.imported.contains(&node)) {
            Some("another script requires it by its path")
        } else if self.included.contains(&template) || self.included.contains(&format!("{route}.wxss")) {
            Some("another file imports its wxml or wxss")
        } else if has_relations(graph.text(node)) || path::tails(route).any(|end| self.related.contains(end)) {
            Some("`relations` tie it to its path")
        } else if markup::computes_relative_paths(&graph[node].id, graph.text(node))
            || tree
                .get(&template)
                .is_some_and(|file| markup::computes_relative_paths(&template, file.text("").unwrap_or_default()))
        {
            Some("it makes relative paths to assets at run time")
        } else {
            None
        }
    }
}

fn has_relations(code: &str) -> bool {
    code.match_indices("relations").any(|(at, word)| {
        code[at + word.len()..].trim_start_matches(['"', '\'', ' ']).starts_with([':', '=', ',', '}'])
    })
}
