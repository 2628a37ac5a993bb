//! Adds images, sounds, wasm and data, and works out which of them each path in the app may name.
//!
//! The host resolves a relative path against the page or component that shows it, whichever file it is written in.
//! A path that vpt can rewrite becomes an edge. Any other pins what it may name, and what it is relative to.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::model::Graph;
use super::node::{Edge, EdgeKind, Node, Pin, Role};
use super::viewers::Viewers;
use crate::base::file::Age;
use crate::base::ids::{FileId, UnitId};
use crate::base::path;
use crate::base::span::Span;
use crate::host;
use crate::syntax::json;
use crate::syntax::reference::{ELEMENT, Mention, Pattern, References, Usage};
use crate::syntax::template::Template;

pub fn add(graph: &mut Graph<'_>) {
    let assets = Assets::add(graph);
    let viewers = Viewers::find(graph);
    let sources: Vec<_> = graph.nodes.ids().filter(|node| !graph[*node].mentions().is_empty()).collect();
    let read = |source: &FileId| Reading { graph, assets: &assets, viewers: &viewers, source: *source }.run();
    let findings: Vec<_> = sources.par_iter().map(read).collect();

    let mut named = FxHashSet::default();
    for (source, Findings { edges, pins, ties, paths }) in sources.into_iter().zip(findings) {
        named.extend(edges.iter().map(|edge| edge.target));
        graph.nodes[source].edges.extend(edges);
        graph.nodes[source].asset_paths = paths;
        graph.ties.extend(ties);
        pins.into_iter().for_each(|(node, pin)| graph.pin(node, pin));
    }
    for asset in assets.by_path.into_values().filter(|asset| !named.contains(asset)) {
        graph.pin(asset, Pin::Unnamed);
    }
}

#[derive(Default)]
struct Assets<'a> {
    by_path: BTreeMap<&'a str, FileId>,
    /// Those that are part of the app only if a path names them in full.
    tooling: FxHashSet<FileId>,
    /// Every directory that has an asset below it.
    dirs: BTreeSet<&'a str>,
    /// Every name in their paths. Most strings in code fail on this, at no further cost.
    names: FxHashSet<&'a str>,
}

impl<'a> Assets<'a> {
    fn add(graph: &mut Graph<'a>) -> Self {
        let project = graph.project;
        let reads_files = graph.scripts().any(|script| graph[script].file.contains("readFile"));
        let is_asset = |name: &str, age| {
            let is_module = graph.module(name).is_some() || project.manifest.bundled_files.contains(name);
            let is_only_module = is_module && !reads_files && !project.is_app_config(name);
            let is_old_sheet = name.ends_with(".css") && age == Age::Stale;
            host::is_asset(name)
                && graph.file(name).is_none()
                && !(is_only_module || is_old_sheet || project.is_unit_config(name))
                && !(project.tools.ignores(name) || project.tools.is_beside_app(name))
        };
        let files: Vec<_> = project.tree.iter().filter(|(name, file)| is_asset(name, file.age)).collect();

        let mut assets = Self::default();
        for (name, file) in files {
            let text = file.text(name).ok().filter(|_| name.ends_with(".json") && !project.is_tooling(name));
            let references = References { links: Vec::new(), mentions: text.map(json::mentions).unwrap_or_default() };
            let asset = graph.add_file(Node::new(name, file.clone(), Role::Asset(references)));
            if project.is_app_config(name) || project.app.skill_dirs.iter().any(|dir| path::is_inside(name, dir)) {
                graph.pin(asset, Pin::HostPath);
            } else if project.tools.includes(name) {
                graph.pin(asset, Pin::Included);
            }
            if project.is_tooling(name) {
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
    fn named(&self, base: &str, query: &Query<'_>) -> Vec<(FileId, usize)> {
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
struct Query<'a> {
    pattern: &'a Pattern,
    dir: String,
    stem: String,
    /// Whether code may add to its end, as it would to `'/images/'`.
    is_open: bool,
}

impl<'a> Query<'a> {
    fn of(Mention { pattern, usage, .. }: &'a Mention, assets: &Assets<'_>) -> Option<Self> {
        let decode = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy();
        let is_open = *usage != Usage::Shown && pattern.rest.is_empty() && !host::is_asset(&pattern.start);
        assets.may_match(&decode(&pattern.start), pattern.rest.is_empty() && !is_open).then(|| Self {
            pattern,
            dir: decode(pattern.dir()).into_owned(),
            stem: decode(pattern.stem()).into_owned(),
            is_open,
        })
    }
}

#[derive(Default)]
struct Findings {
    edges: Vec<Edge>,
    pins: Vec<(FileId, Pin)>,
    ties: Vec<(FileId, FileId)>,
    paths: Vec<Span>,
}

/// The reading of one file's paths.
struct Reading<'a> {
    graph: &'a Graph<'a>,
    assets: &'a Assets<'a>,
    viewers: &'a Viewers,
    source: FileId,
}

impl Reading<'_> {
    fn run(&self) -> Findings {
        let mut findings = Findings::default();
        let owners = std::cell::LazyCell::new(|| self.by_dir(self.viewers.owners(self.graph, self.source)));
        let receivers = std::cell::LazyCell::new(|| self.by_dir(self.viewers.receivers(self.graph, self.source)));
        let is_style = matches!(self.graph[self.source].role, Role::Style(_));
        for mention in self.graph[self.source].mentions() {
            let Some(query) = Query::of(mention, self.assets).filter(|query| !self.names_unit(query)) else { continue };
            let is_relative = !mention.pattern.is_absolute() && !mention.pattern.start.is_empty();
            let found_before = findings.edges.len() + findings.pins.len();
            match mention.usage {
                Usage::Shown if is_style || !is_relative => {
                    findings
                        .add_edges(mention, self.assets.named(path::dir_of(self.graph[self.source].name()), &query));
                }
                Usage::Shown => self.read_shown(mention, &query, &owners, &mut findings),
                Usage::Read | Usage::Data if let Some(named) = self.kept_in_package(mention, &query) => {
                    findings.add_edges(mention, named);
                }
                Usage::Read | Usage::Data | Usage::Loose => {
                    self.pin_named(&query, is_relative, &mut findings);
                    if is_relative {
                        self.pin_bases(&query, &receivers, &mut findings);
                    }
                }
            }
            if findings.edges.len() + findings.pins.len() > found_before {
                findings.paths.push(mention.span);
            }
        }
        findings.paths.sort_unstable();
        findings
    }

    /// A route is no start of an asset's path, though `image/image` is that of `image/image-info.json`.
    fn names_unit(&self, query: &Query<'_>) -> bool {
        let dir = path::join_url(path::dir_of(self.graph[self.source].name()), &query.dir);
        query.is_open && self.graph.unit_at(&path::under(&dir, &query.stem)).is_some()
    }

    /// What a path in a script names, if it is used only where the script is. Then vpt may write another in its place.
    fn kept_in_package(&self, mention: &Mention, query: &Query<'_>) -> Option<Vec<(FileId, usize)>> {
        self.graph[self.source].as_script().filter(|_| !query.is_open)?;
        let base = match mention.usage {
            // A bare name is most often put after a directory.
            Usage::Data if mention.pattern.dir().is_empty() => return None,
            Usage::Data => {
                let unit = self.graph.unit_of(self.source).filter(|unit| unit.template.is_some())?;
                (!is_passed_on(&self.graph.templates_of(unit), &mention.keys)).then_some(path::dir_of(unit.route))?
            }
            _ => "",
        };
        Some(self.assets.named(base, query)).filter(|named| !named.is_empty())
    }

    /// The scripts of `units`, by the directory that a relative path is read from.
    fn by_dir(&self, units: BTreeSet<UnitId>) -> FxHashMap<&str, Vec<FileId>> {
        let mut by_dir: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for unit in units.into_iter().map(|unit| &self.graph.units[unit]) {
            by_dir.entry(path::dir_of(unit.route)).or_default().push(unit.script);
        }
        by_dir
    }

    /// One absolute path can replace a relative one only if it means the same to every owner.
    fn read_shown(
        &self,
        mention: &Mention,
        query: &Query<'_>,
        owners: &FxHashMap<&str, Vec<FileId>>,
        findings: &mut Findings,
    ) {
        let meanings: BTreeSet<_> = owners.keys().map(|dir| path::join_url(dir, &query.dir)).collect();
        match owners.keys().next() {
            Some(dir) if meanings.len() == 1 => findings.add_edges(mention, self.assets.named(dir, query)),
            _ => self.pin_bases(query, owners, findings),
        }
    }

    /// Pins the units from whose directories `query` leads to an asset, and those assets.
    fn pin_bases(&self, query: &Query<'_>, units: &FxHashMap<&str, Vec<FileId>>, findings: &mut Findings) {
        for (dir, scripts) in units {
            let named = self.assets.named(dir, query);
            if !named.is_empty() {
                findings.pins.extend(scripts.iter().map(|script| (*script, Pin::RelativePath(self.source))));
                let pin = Pin::LoosePath(self.source, path::shared_depth(dir, &path::join_url(dir, &query.dir)));
                findings.pins.extend(named.into_iter().map(|(asset, _)| (asset, pin)));
            }
        }
    }

    /// Pins all that `query` could name from anywhere, since an API may read it from the root or from any page.
    fn pin_named(&self, query: &Query<'_>, is_relative: bool, findings: &mut Findings) {
        let downwards = Query { dir: path::join_url("", &query.dir), stem: query.stem.clone(), ..*query };
        if is_relative && downwards.dir.is_empty() && downwards.stem.is_empty() {
            return;
        }
        // A bare word such as `a/b` is seldom a path, so it is tried from the root alone.
        let from_anywhere = is_relative && (!query.is_open || path::is_relative(&query.pattern.start));
        for base in self.assets.dirs.iter().filter(|base| from_anywhere || base.is_empty()) {
            let named = self.assets.named(base, &downwards);
            findings
                .pins
                .extend(named.into_iter().map(|(asset, _)| (asset, Pin::LoosePath(self.source, path::depth(base)))));
        }
    }
}

/// Whether the value at `keys` of a unit's data may get out through its `templates`: in an event, a query or a property.
fn is_passed_on(templates: &[&Template], keys: &[String]) -> bool {
    let is_passed = |name: &str| templates.iter().any(|template| template.passed_on.contains(name));
    let mut item_names = templates.iter().flat_map(|template| &template.item_names).map(String::as_str).chain(["item"]);
    keys.iter().any(|key| if key == ELEMENT { item_names.any(is_passed) } else { is_passed(key) })
}

impl Findings {
    /// The assets that one pattern names must stay side by side, since only its directory is rewritten.
    fn add_edges(&mut self, mention: &Mention, named: Vec<(FileId, usize)>) {
        self.ties.extend(named.windows(2).map(|pair| (pair[0].0, pair[1].0)));
        let span = mention.dir_span();
        self.edges.extend(named.into_iter().map(|(target, depth)| Edge {
            kind: EdgeKind::Asset { depth },
            target,
            span,
        }));
    }
}
