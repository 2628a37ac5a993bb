//! The assets of the app, and which of them a path can name.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{Graph, Node, Pin, Role};
use crate::host::Host;
use crate::input::Class;
use crate::syntax::json;
use crate::syntax::reference::{Mention, Pattern, References, Usage};

pub struct Assets<'a> {
    host: &'a Host,
    pub by_path: BTreeMap<&'a str, FileId>,
    /// Those that are part of the app only if a path names them in full.
    tooling: FxHashSet<FileId>,
    /// Every directory that has an asset below it.
    pub dirs: BTreeSet<&'a str>,
    /// Every name in their paths. Most strings in code fail on this, at no further cost.
    names: FxHashSet<&'a str>,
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
            dirs: BTreeSet::new(),
            names: FxHashSet::default(),
        };
        for (name, file) in files {
            let text = file.text(name).ok().filter(|_| name.ends_with(".json") && !project.class(name).is_tooling());
            let references = References { links: Vec::new(), mentions: text.map(json::mentions).unwrap_or_default() };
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
            assets.dirs.extend(path::ancestors(name));
            assets.names.extend(name.split('/'));
        }
        assets
    }

    fn may_match(&self, start: &str, is_whole: bool) -> bool {
        let complete = if is_whole { start } else { path::dir_of(start) };
        complete.split('/').all(|name| matches!(name, "" | "." | "..") || self.names.contains(name))
    }

    /// What `query` names when it is read from `base`. Each has the number of names in its path after the query's directory.
    pub fn named(&self, base: &str, query: &Query<'_>) -> Vec<(FileId, usize)> {
        let dir = path::join_url(base, &query.dir);
        let prefix = path::under(&dir, &query.stem);
        let candidates = self.by_path.range(prefix.as_str()..).take_while(|(name, _)| name.starts_with(&prefix));
        let matches =
            candidates.filter(|(name, _)| query.is_open || query.pattern.continues_with(&name[prefix.len()..]));
        let is_in_full = query.pattern.rest.is_empty() && !query.is_open;
        let matches = matches.filter(|(_, asset)| is_in_full || !self.tooling.contains(asset));
        matches.map(|(name, asset)| (*asset, name[prefix.len()..].matches('/').count() + 1)).collect()
    }
}

/// A pattern as the host reads it.
pub struct Query<'a> {
    pub pattern: &'a Pattern,
    pub dir: String,
    pub stem: String,
    /// Whether code may add to its end, as it would to `'/images/'`.
    pub is_open: bool,
}

impl<'a> Query<'a> {
    pub fn is_relative(&self) -> bool {
        !self.pattern.is_absolute() && !self.pattern.start.is_empty()
    }

    pub fn of(Mention { pattern, usage, .. }: &'a Mention, assets: &Assets<'_>) -> Option<Self> {
        let decode = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy();
        let is_open = *usage != Usage::Shown && pattern.rest.is_empty() && !assets.host.is_asset(&pattern.start);
        assets.may_match(&decode(&pattern.start), pattern.rest.is_empty() && !is_open).then(|| Self {
            pattern,
            dir: decode(pattern.dir()).into_owned(),
            stem: decode(pattern.stem()).into_owned(),
            is_open,
        })
    }
}
