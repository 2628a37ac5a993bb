//! Divides the graph into pieces, and decides how free each is.

use indexmap::IndexMap;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::piece::{Artifact, Freedom, Need, Piece, shares_files};
use super::wasm;
use crate::base::ids::{FileId, Id, IdVec, PackageId, PieceId, RealmId};
use crate::base::search::{self, Found};
use crate::graph::{EdgeKind, Graph, Hold, Node, Pin};
use crate::place::compile::sizes::Size;
use crate::place::link::Analysis;
use crate::place::packages::Packages;

/// About what a shell weighs, with its row in a table.
const SHELL: Size = Size { at_home: 128, at_most: 256 };

/// The holds of the graph, and what earlier plans have shown to be needed besides.
pub struct Bonds {
    pub holds: IndexMap<FileId, Hold>,
    pub not_for_main: Found<FileId>,
}

pub struct Pieces {
    list: IdVec<PieceId, Piece>,
    by_artifact: FxHashMap<Artifact, PieceId>,
}

impl std::ops::Index<PieceId> for Pieces {
    type Output = Piece;
    fn index(&self, piece: PieceId) -> &Piece {
        &self.list[piece]
    }
}

impl Pieces {
    pub fn of(analysis: &Analysis<'_>, sizes: &IdVec<FileId, Size>, packages: &Packages, bonds: &Bonds) -> Self {
        let graph = &analysis.graph;
        let homes: IdVec<FileId, _> =
            graph.nodes.ids().map(|file| packages.containing(&graph.host_path(file))).collect();
        let mut pieces = Self::group(analysis, &homes);
        for (id, node) in graph.nodes.iter() {
            let content = pieces.holding(Artifact::content(graph, id));
            let needs: Vec<_> =
                node.edges.iter().filter_map(|edge| pieces.need(graph, edge.kind, edge.target)).collect();
            let piece = &mut pieces.list[content];
            piece.size += sizes[id];
            piece.needs.extend(needs);
            piece.plugin_package =
                piece.plugin_package.or(graph.plugin_users.get(&id).and_then(|root| packages.with_root(root)));
            if node.pin == Some(Pin::Kept) {
                piece.pin_by(id, Pin::Kept);
            }
            if node.has_host_path() {
                let file = pieces.holding(Artifact::File(id));
                let piece = &mut pieces.list[file];
                piece.freedom = piece.freedom.max(freedom_of(graph, node, homes[id]));
                piece.needs_path |= node.as_script().is_some_and(|script| script.is_computed_target);
                if let Some(pin) = node.pin {
                    piece.pin_by(id, pin);
                }
                if file != content {
                    piece.size += SHELL;
                    piece.needs.push((Need::Import, content));
                }
            }
        }
        for (&file, &hold) in &bonds.holds {
            let artifact =
                if graph[file].unit.is_some() { Artifact::File(file) } else { Artifact::content(graph, file) };
            let piece = pieces.holding(artifact);
            pieces.list[piece].hold.get_or_insert((file, hold));
        }
        for &component in &bonds.not_for_main {
            let piece = pieces.holding(Artifact::File(component));
            pieces.list[piece].pin_by(component, Pin::NotForMain);
        }
        let awaited: Vec<_> =
            pieces.list.values().flat_map(|piece| piece.needs_where(|need| need == Need::Waiting)).collect();
        awaited.into_iter().for_each(|piece| pieces.list[piece].needs_path = true);
        pieces.pin_what_crosses_packages(graph, packages);
        pieces.free_what_is_out_of_reach(graph, packages);
        pieces.pin_unneeded_assets(graph);
        pieces
    }

    /// A unit's files are one piece, and so are files that are tied together.
    fn group(analysis: &Analysis<'_>, homes: &IdVec<FileId, PackageId>) -> Self {
        let graph = &analysis.graph;
        let mut together = UnionFind::<usize>::new(graph.nodes.len());
        let in_units = graph.units.values().flat_map(|unit| unit.files().map(|file| (unit.script, file)));
        for (one, other) in
            in_units.chain(graph.ties.iter().copied()).filter(|(one, other)| homes[*one] == homes[*other])
        {
            together.union(one.index(), other.index());
        }
        let mut is_imported = graph.nodes.each(false);
        for node in graph.nodes.values() {
            node.static_imports().chain(node.dynamic_imports()).for_each(|target| is_imported[target] = true);
        }

        let mut pieces = Self { list: IdVec::default(), by_artifact: FxHashMap::default() };
        let mut by_group = FxHashMap::default();
        let glue = wasm::find(graph, |file| {
            let is_free = graph[file].is_module() || freedom_of(graph, &graph[file], homes[file]) == Freedom::Free;
            is_free && graph[file].unit.is_none() && !shares_files(graph)
        });
        for (id, node) in graph.nodes.iter() {
            let mut new_piece = || {
                pieces.list.push(Piece {
                    artifacts: Vec::new(),
                    size: Size::default(),
                    home: homes[id],
                    freedom: Freedom::Free,
                    pin: None,
                    hold: None,
                    needs_path: false,
                    plugin_package: None,
                    needs: Vec::new(),
                })
            };
            let file = match glue.get(&id) {
                Some(script) => Some(pieces.by_artifact[&Artifact::content(graph, *script)]),
                None if node.has_host_path() => {
                    Some(*by_group.entry(together.find_mut(id.index())).or_insert_with(&mut new_piece))
                }
                None => None,
            };
            let capsule = match node.as_script() {
                Some(_) if node.is_module() && !analysis.inline.contains(&id) => Some(new_piece()),
                // An inline capsule is in its entry's file, and a bridge lies beside its script.
                Some(script) if node.is_module() || is_imported[id] || script.is_orphan => file,
                _ => None,
            };
            for (artifact, piece) in [(Artifact::File(id), file), (Artifact::Capsule(id), capsule)] {
                if let Some(piece) = piece {
                    pieces.list[piece].artifacts.push(artifact);
                    pieces.by_artifact.insert(artifact, piece);
                }
            }
        }
        pieces
    }

    fn need(&self, graph: &Graph<'_>, kind: EdgeKind, target: FileId) -> Option<(Need, PieceId)> {
        let (need, artifact) = match kind {
            EdgeKind::Import => (Need::Import, Artifact::Capsule(target)),
            EdgeKind::DynamicImport => (Need::Later, Artifact::Capsule(target)),
            // The host downloads its package, wherever the caller is.
            EdgeKind::RequireAsync if graph[target].pin.is_some() => return None,
            EdgeKind::RequireAsync => (Need::Waiting, Artifact::File(target)),
            EdgeKind::Asset { .. } if shares_files(graph) => (Need::Import, Artifact::File(target)),
            EdgeKind::Component { can_wait: true, .. } => (Need::Waiting, Artifact::File(target)),
            EdgeKind::Component { can_wait: false, .. }
            | EdgeKind::Require
            | EdgeKind::ComputedRequire
            | EdgeKind::Markup
            | EdgeKind::Sheet
            | EdgeKind::SharedRules
            | EdgeKind::Asset { .. } => (Need::Now, Artifact::File(target)),
        };
        Some((need, self.holding(artifact)))
    }

    /// A tie between two packages holds only while neither end moves. And a component that another realm waits for
    /// is meant to run in its own.
    fn pin_what_crosses_packages(&mut self, graph: &Graph<'_>, packages: &Packages) {
        let ties = graph.ties.iter().map(|(one, other)| [*one, *other].map(|file| self.holding(Artifact::File(file))));
        let mut at_home: Vec<_> = ties.filter(|[one, other]| one != other).flatten().collect();
        for piece in self.list.values() {
            let is_abroad = |other: &PieceId| packages.realm_of(self[*other].home) != packages.realm_of(piece.home);
            at_home.extend(piece.needs_where(|need| need == Need::Waiting).filter(is_abroad));
        }
        at_home.into_iter().for_each(|piece| self.list[piece].freedom = Freedom::Pinned);
    }

    /// A subpackage's markup or asset that another package names does not work there on a phone. It goes where all can reach it.
    fn free_what_is_out_of_reach(&mut self, graph: &Graph<'_>, packages: &Packages) {
        let can_be_freed = |piece: &PieceId| {
            let node = &graph[self[*piece].file()];
            self[*piece].freedom == Freedom::PrefersHome
                && node.as_script().is_none()
                && packages.realm_of(self[*piece].home) == RealmId::APP
        };
        let needs = |piece: PieceId| self[piece].needs_where(|need| need == Need::Now).filter(can_be_freed);
        let named_from_afar =
            self.list.iter().flat_map(|(id, user)| needs(id).filter(|other| self[*other].home != user.home));
        for piece in search::closure(named_from_afar, needs) {
            self.list[piece].freedom = Freedom::Free;
        }
    }

    /// An asset ships even if all that names it is left out, since a computed path may name it too. Only a private one
    /// goes with its component.
    fn pin_unneeded_assets(&mut self, graph: &Graph<'_>) {
        let at_home =
            self.list.iter().filter(|(_, piece)| piece.starts_at_home() || piece.hold.is_some()).map(|(id, _)| id);
        let orphans = graph.scripts().filter(|script| graph[*script].script().is_orphan);
        let roots = at_home.chain(orphans.map(|orphan| self.holding(Artifact::Capsule(orphan))));
        let needed = search::closure(roots, |piece| self[piece].needs_where(|_| true));
        for (id, _) in graph.nodes.iter().filter(|(_, node)| node.is_asset()) {
            let piece = self.holding(Artifact::File(id));
            if !needed.contains(&piece) && graph[self[piece].file()].unit.is_none() {
                self.list[piece].freedom = Freedom::Pinned;
            }
        }
    }

    pub fn find(&self, artifact: Artifact) -> Option<PieceId> {
        self.by_artifact.get(&artifact).copied()
    }

    pub fn holding(&self, artifact: Artifact) -> PieceId {
        self.by_artifact[&artifact]
    }

    pub fn iter(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        self.list.iter()
    }

    /// A list with `value` for each piece.
    pub fn each<T: Clone>(&self, value: T) -> IdVec<PieceId, T> {
        self.list.each(value)
    }

    /// The most that `pieces` can weigh.
    pub fn bytes(&self, pieces: impl IntoIterator<Item = PieceId>) -> u64 {
        pieces.into_iter().map(|piece| self[piece].size.at_most).sum()
    }
}

fn freedom_of(graph: &Graph<'_>, node: &Node, home: PackageId) -> Freedom {
    // A library of `async` leaves a subpackage as it does main.
    let home = if graph.project.libraries.scripts.contains(node.name()) { PackageId::MAIN } else { home };
    if node.pin.is_some() {
        Freedom::Pinned
    } else if home == PackageId::MAIN || node.name().ends_with(".css") {
        // A bundler's stylesheet lies wherever its chunk did, which says nothing of who needs it.
        Freedom::Free
    } else {
        Freedom::PrefersHome
    }
}
