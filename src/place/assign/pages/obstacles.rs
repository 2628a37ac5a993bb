//! What keeps a page in main: something about the page, or about every directory above it.

use rustc_hash::FxHashMap;

use crate::base::ids::{FileId, PackageId, PieceId};
use crate::base::path;
use crate::base::search::{self, Found};
use crate::graph::{Graph, Hold, Pin, Unit};
use crate::input::app::subpackages_key;
use crate::input::entries::EntryKind;
use crate::place::assign::demand::Demand;
use crate::place::packages::Packages;
use crate::syntax::json::Json;

#[derive(Clone, Copy)]
pub enum Obstacle {
    /// The app opens with it, or it is a tab.
    Start,
    /// ext.json has lists of pages of its own.
    ListedTwice,
    /// This file is held in main. It is the page's script, or lies in the directory and keeps its path.
    Held(FileId, Hold),
    /// It lies at the app's root.
    NoDirectory,
    /// This page, which stays, lies in the directory.
    Neighbour(FileId),
    /// This file in the directory is pinned, and may be used from outside.
    Pinned(FileId),
    /// The first file is in the directory and must keep its path, and the second needs it from outside.
    Needed(FileId, FileId),
    /// A subpackage lies in the directory, or will.
    Nested,
    /// The tools write their transpiler's helpers into the directory.
    Helpers,
}

impl Obstacle {
    /// Whether the page could move if it lay in a directory of its own.
    pub fn is_of_directory(self) -> bool {
        matches!(self, Self::NoDirectory | Self::Neighbour(_) | Self::Nested)
    }
}

/// A piece of main that keeps its path, and so goes with its directory.
pub struct PinnedPiece<'a> {
    pub piece: PieceId,
    pub path: &'a str,
    pub page: Option<&'a Unit<'a>>,
    /// It, and all that it needs which main does not need anyway.
    pub reach: Found<PieceId>,
}

pub struct Obstacles<'a> {
    /// In the order of their paths.
    pub pinned: Vec<PinnedPiece<'a>>,
    /// By a page's script.
    of_pages: FxHashMap<FileId, Obstacle>,
    of_dirs: FxHashMap<String, Obstacle>,
}

impl<'a> Obstacles<'a> {
    pub fn find(demand: &'a Demand<'a>, declared: &Packages) -> Self {
        let graph = demand.placer.graph;
        let mut found = Self { pinned: Vec::new(), of_pages: FxHashMap::default(), of_dirs: FxHashMap::default() };
        found.of_dirs.insert(String::new(), Obstacle::NoDirectory);
        let staying = found.sort_pinned_pieces(demand);
        for root in declared.ids().map(|package| declared[package].root.as_str()).chain([declared.generated_dir()]) {
            found.block(&path::under(root, "*"), 0, Obstacle::Nested);
        }
        for dir in graph.project.tools.helper_dirs() {
            found.block(&path::under(&dir, "*"), 0, Obstacle::Helpers);
        }
        for &(one, other) in &graph.ties {
            for (inside, outside) in [(one, other), (other, one)] {
                found.block_apart(
                    &graph.host_path(inside),
                    &graph.host_path(outside),
                    Obstacle::Needed(inside, outside),
                );
            }
        }
        found.block_what_is_needed(demand, staying);
        found.pinned.sort_by_key(|piece| piece.path);
        found
    }

    /// Collects main's pinned pieces that could go with a directory, and returns the others.
    fn sort_pinned_pieces(&mut self, demand: &'a Demand<'a>) -> Vec<PieceId> {
        let graph = demand.placer.graph;
        let pieces = demand.placer.pieces;
        let starts = graph.project.app.start_pages();
        let mut staying = Vec::new();
        for (&piece, _) in demand.at_home.iter().filter(|(_, home)| **home == PackageId::MAIN) {
            let first = pieces[piece].file();
            let unit = graph.unit_of(first);
            let page = unit.filter(|unit| unit.entry.kind == EntryKind::Page);
            let path = unit.map_or(graph[first].name(), |unit| unit.route);
            if let Some((file, pin)) = pieces[piece].pin {
                self.block(path, pin.deepest_root(), Obstacle::Pinned(file));
            }
            if let Some(obstacle) = page.and_then(|page| own_obstacle(graph, page, &starts)) {
                self.of_pages.insert(first, obstacle);
                self.block(path, 0, Obstacle::Neighbour(first));
            }
            if let Some((file, hold)) = pieces[piece].hold {
                self.block(path, 0, Obstacle::Held(file, hold));
            }
            if path::ancestors(path).any(|dir| self.allows(dir)) {
                self.pinned.push(PinnedPiece { piece, path, page, reach: Found::default() });
            } else {
                staying.push(piece);
            }
        }
        staying
    }

    /// No directory can be a root if something outside it needs one of its pinned pieces at once.
    fn block_what_is_needed(&mut self, demand: &Demand<'_>, staying: Vec<PieceId>) {
        let pieces = demand.placer.pieces;
        let paths: FxHashMap<_, _> = self.pinned.iter().map(|piece| (piece.piece, piece.path)).collect();
        let of_main =
            search::closure(staying.into_iter().chain(demand.strays.iter().copied()), |piece| demand.needs(piece));
        let elsewhere = demand.at_home.iter().filter(|(_, home)| **home != PackageId::MAIN).map(|(piece, _)| piece);
        let elsewhere = elsewhere.chain(demand.groups.iter().flat_map(|group| &group.roots)).chain(&of_main).copied();
        let users = search::closure(elsewhere, |piece| demand.needs(piece));
        let edges = users.into_iter().flat_map(|user| demand.needs(user).map(move |needed| (user, needed)));
        for (user, needed) in edges.chain(demand.strays.iter().map(|stray| (*stray, *stray))) {
            if let Some(path) = paths.get(&needed) {
                self.block(path, 0, Obstacle::Needed(pieces[needed].file(), pieces[user].file()));
            }
        }

        for index in 0..self.pinned.len() {
            let PinnedPiece { piece, path: outside, .. } = self.pinned[index];
            let reach = search::closure([piece], |next| demand.needs(next).filter(|other| !of_main.contains(other)));
            for (needed, inside) in reach.iter().filter_map(|needed| paths.get_key_value(needed)) {
                self.block_apart(inside, outside, Obstacle::Needed(pieces[*needed].file(), pieces[piece].file()));
            }
            self.pinned[index].reach = reach;
        }
    }

    /// Rules out the directories above `file` that have more than `depth` names.
    fn block(&mut self, file: &str, depth: usize, obstacle: Obstacle) {
        for dir in path::ancestors(file).take_while(|dir| path::depth(dir) > depth) {
            self.of_dirs.entry(dir.to_owned()).or_insert(obstacle);
        }
    }

    /// Rules out the directories that hold `inside` and not `outside`.
    fn block_apart(&mut self, inside: &str, outside: &str, obstacle: Obstacle) {
        self.block(inside, path::shared_depth(path::dir_of(inside), path::dir_of(outside)), obstacle);
    }

    pub fn allows(&self, dir: &str) -> bool {
        !self.of_dirs.contains_key(dir)
    }

    /// Why each page that cannot leave main cannot, by its script.
    pub fn by_page(&self, graph: &Graph<'_>) -> FxHashMap<FileId, Obstacle> {
        let pages =
            graph.pages().map(|(_, page)| page).filter(|page| !path::ancestors(page.route).any(|dir| self.allows(dir)));
        let obstacle =
            |page: &Unit<'_>| *self.of_pages.get(&page.script).unwrap_or(&self.of_dirs[path::dir_of(page.route)]);
        pages.map(|page| (page.script, obstacle(page))).collect()
    }
}

fn own_obstacle(graph: &Graph<'_>, page: &Unit<'_>, starts: &[String]) -> Option<Obstacle> {
    let app = &graph.project.app;
    let has_lists =
        |ext: &Json| ["pages", subpackages_key(ext)].iter().any(|key| ext.root().get(key).value().is_some());
    if starts.iter().any(|start| start == page.route) {
        Some(Obstacle::Start)
    } else if app.ext.iter().any(has_lists) {
        Some(Obstacle::ListedTwice)
    } else if graph[page.script].pin == Some(Pin::Kept) {
        Some(Obstacle::Pinned(page.script))
    } else {
        graph[page.script].hold.map(|hold| Obstacle::Held(page.script, hold))
    }
}
