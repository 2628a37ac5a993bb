//! Which pages lead to which. Any string that spells a route counts, be it in `wx.navigateTo`, a `<navigator>` or a menu.
//!
//! This only guides choices of cost, so a link that is missed or imagined does no harm.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::model::{Graph, Unit};
use super::node::{EdgeKind, Node};
use crate::base::ids::{FileId, UnitId};
use crate::base::path;
use crate::base::search::{Chains, Found};
use crate::syntax::reference::Pattern;

/// The distance of a page that no known link leads to, and the most that any has.
const FAR: usize = 6;

/// A file that more pages than this use is common code, like the app's own.
const MOST_USERS: usize = 8;

pub struct Navigation {
    /// For each page, those that it may open. The links in its own files come first.
    links: FxHashMap<UnitId, Found<UnitId>>,
    /// From the first page and the tabs.
    ways: Chains<UnitId>,
}

impl Navigation {
    pub fn of(graph: &Graph<'_>) -> Self {
        let app = &graph.project.app;
        let routes: BTreeMap<_, _> = graph.pages().map(|(id, page)| (page.route, id)).collect();
        let starts = app.first_page.iter().cloned().chain(app.tab_pages());
        let starts: Vec<_> = starts.filter_map(|route| routes.get(route.as_str()).copied()).collect();
        let files: Vec<_> = graph.pages().map(|(_, page)| files_of(graph, page)).collect();
        let mut users = graph.nodes.each(0);
        files.iter().flatten().for_each(|file| users[*file] += 1);
        let mut common = graph.closure(graph.app().map(|app| app.script), Node::synchronous_needs);
        common.extend(graph.nodes.ids().filter(|file| users[*file] > MOST_USERS));

        let mut links = FxHashMap::default();
        for ((id, page), files) in graph.pages().zip(files) {
            // What common code names could be opened from anywhere, and counts for the first page alone.
            let mut files: Vec<_> = files.into_iter().filter(|file| !common.contains(file)).collect();
            if starts.first() == Some(&id) {
                files.extend(&common);
            }
            let mentions = files.into_iter().flat_map(|file| graph[file].mentions());
            let named = mentions.flat_map(|mention| named_pages(&routes, page, &mention.pattern));
            links.insert(id, named.filter(|other| *other != id).collect::<Found<_>>());
        }
        Self { ways: Chains::search(starts, |page| links[&page].iter().copied()), links }
    }

    pub fn links(&self, page: UnitId) -> impl Iterator<Item = UnitId> {
        self.links[&page].iter().copied()
    }

    /// How many steps it takes to open `page`.
    pub fn distance(&self, page: UnitId) -> usize {
        self.ways.way_back(page).take(FAR + 1).count().checked_sub(1).unwrap_or(FAR)
    }
}

/// The files of a page, of its components, and all that they load.
fn files_of(graph: &Graph<'_>, page: &Unit<'_>) -> Found<FileId> {
    graph.closure(page.files(), |node| {
        let of_unit = node.unit.into_iter().flat_map(|unit| graph.units[unit].files());
        of_unit.chain(node.targets_where(|kind| !matches!(kind, EdgeKind::Asset { .. })))
    })
}

/// A relative route is read from the current page, but code often puts a `/` before one.
fn named_pages(routes: &BTreeMap<&str, UnitId>, page: &Unit<'_>, pattern: &Pattern) -> Vec<UnitId> {
    if pattern.start.is_empty() {
        return Vec::new();
    }
    let from = |base| {
        let start = path::under(&path::join_url(base, pattern.dir()), pattern.stem());
        let candidates = routes.range(start.as_str()..).take_while(|(route, _)| route.starts_with(&start));
        candidates.filter(|(route, _)| pattern.continues_with(&route[start.len()..])).map(|(_, id)| *id).collect()
    };
    let mut readings = [path::dir_of(page.route), ""].into_iter().map(from);
    readings.find(|named: &Vec<_>| !named.is_empty()).unwrap_or_default()
}
