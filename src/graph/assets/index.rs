//! The assets of the app, and which of them a path can name.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};

use rustc_hash::FxHashSet;

use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{Graph, Node, Pin, Role};
use crate::host::Host;
use crate::input::Class;
use crate::syntax::json;
use crate::syntax::reference::{Pattern, References};

pub struct Assets<'a> {
    pub host: &'a Host,
    pub by_path: BTreeMap<&'a str, FileId>,
    /// Those that are part of the app only if a path names them in full.
    tooling: FxHashSet<FileId>,
    /// Every name in their paths. Most strings in code fail on this, at no further cost.
    names: FxHashSet<&'a str>,
    /// What is left of each path from each of its directories on, in order.
    tails: Vec<(&'a str, Match<'a>)>,
    /// In the order of their paths read backwards, so that those which end alike lie together.
    by_end: Vec<(&'a str, FileId)>,
}

/// A path of the app's, in the form in which the assets can be searched for it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Query {
    pub base: Base,
    /// It leads down from the base: it has no `/`, `./` or `../` in front.
    pub pattern: Pattern,
    /// Whether code may add to its end, as it would to `'/images/'`.
    pub is_open: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Base {
    Root,
    AnyDirectory,
}

/// An asset that a query names when it is read from `base`.
#[derive(Clone, Copy)]
pub struct Match<'a> {
    pub asset: FileId,
    pub base: &'a str,
}

impl<'a> Assets<'a> {
    pub fn add(graph: &mut Graph<'a>) -> Self {
        let project = graph.project;
        let reads_files = graph.scripts().any(|script| graph[script].file.contains("readFile"));
        let is_asset = |name: &str| {
            let is_module = graph.module(name).is_some() || project.manifest.bundled_files.contains(name);
            let is_only_module = is_module && !reads_files && !project.is_app_config(name);
            let is_old_sheet = name.ends_with(".css") && project.class(name) == Class::Outdated;
            project.host().is_asset(name)
                && !project.app.is_sealed(name)
                && graph.file(name).is_none()
                && !(is_only_module || is_old_sheet || project.is_unit_config(name))
                && project.class(name).is_offered()
        };
        let files: Vec<_> = project.tree.iter().filter(|(name, _)| is_asset(name)).collect();

        let mut assets = Self {
            host: project.host(),
            by_path: BTreeMap::new(),
            tooling: FxHashSet::default(),
            names: FxHashSet::default(),
            tails: Vec::new(),
            by_end: Vec::new(),
        };
        for (name, file) in files {
            let text =
                if name.ends_with(".json") && !project.class(name).is_tooling() { file.text(name).ok() } else { None };
            let references =
                References { mentions: text.map(json::mentions).unwrap_or_default(), ..References::default() };
            let asset = graph.add_file(Node::new(name, file.clone(), Role::Asset(references)));
            if project.is_app_config(name) || project.app.skill_dirs.iter().any(|dir| path::is_inside(name, dir)) {
                graph.pin(asset, Pin::HostPath);
            } else if project.tools.includes(name) {
                graph.pin(asset, Pin::Included);
            }
            if project.class(name).is_tooling() {
                assets.tooling.insert(asset);
            }
            assets.by_path.insert(name, asset);
            assets.names.extend(name.split('/'));
            assets.tails.extend(
                path::ancestors(name).filter_map(|base| Some((path::strip_dir(name, base)?, Match { asset, base }))),
            );
            assets.by_end.push((name, asset));
        }
        assets.tails.sort_by_key(|(tail, _)| *tail);
        assets.by_end.sort_by(|(one, _), (other, _)| backwards(one, other));
        assets
    }

    /// Whether each name in `text` is in the path of some asset.
    pub fn knows_names(&self, text: &str) -> bool {
        text.split('/').all(|name| matches!(name, "" | "." | "..") || self.names.contains(name))
    }

    pub fn is_tooling(&self, asset: FileId) -> bool {
        self.tooling.contains(&asset)
    }

    pub fn find(&self, query: &Query) -> Vec<Match<'a>> {
        let start = query.pattern.start.as_str();
        let fits = |(name, found): &(&str, Match<'_>)| {
            let is_in_full = query.pattern.rest.is_empty() && !query.is_open;
            (is_in_full || !self.is_tooling(found.asset))
                && (query.is_open || query.pattern.continues_with(&name[start.len()..]))
        };
        let from_root = |name: &'a str, asset: FileId| (name, Match { asset, base: "" });
        let candidates: Vec<_> = match query.base {
            Base::Root if start.is_empty() => {
                let end = query.pattern.end();
                let from_end = &self.by_end[self.by_end.partition_point(|(name, _)| backwards(name, end).is_lt())..];
                from_end
                    .iter()
                    .take_while(|(name, _)| name.ends_with(end))
                    .map(|(name, asset)| from_root(name, *asset))
                    .collect()
            }
            Base::Root => {
                let paths = self.by_path.range::<str, _>((Included(start), Unbounded));
                paths
                    .take_while(|(name, _)| name.starts_with(start))
                    .map(|(name, asset)| from_root(name, *asset))
                    .collect()
            }
            Base::AnyDirectory => {
                let from_start = &self.tails[self.tails.partition_point(|(tail, _)| *tail < start)..];
                from_start.iter().take_while(|(tail, _)| tail.starts_with(start)).copied().collect()
            }
        };
        candidates.into_iter().filter(fits).map(|(_, found)| found).collect()
    }
}

fn backwards(one: &str, other: &str) -> Ordering {
    one.bytes().rev().cmp(other.bytes().rev())
}
