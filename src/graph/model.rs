//! The graph, and the questions that the later stages ask of it.

use rustc_hash::FxHashMap;

use super::node::{Fate, Levelled, Node, Role};
use super::reasons::{Hold, Pin};
use super::sides::Sides;
use super::uses::Spot;
use super::uses::Uses;
use crate::base::diagnostic::{Diagnostic, Excerpt, closest, project};
use crate::base::glob::Glob;
use crate::base::ids::{FileId, Id, IdVec, UnitId};
use crate::base::path;
use crate::base::search::{self, Chains, Found};
use crate::base::span::Span;
use crate::input::Project;
use crate::input::entries::{Entry, EntryKind};
use crate::input::manifest::Chunk;
use crate::syntax::template::Template;

pub struct Graph<'a> {
    pub project: &'a Project,
    /// The scripts come first.
    pub nodes: IdVec<FileId, Node>,
    /// In the order of the project's entries.
    pub units: IdVec<UnitId, Unit<'a>>,
    /// Pairs of files that find each other by a relative path which vpt cannot rewrite.
    pub ties: Vec<(FileId, FileId)>,
    /// For the script of each component that `relations` tie to another, a place that says so.
    pub relations: FxHashMap<FileId, Spot>,
    /// By the script of each component that must stay as deep as it is, and by each asset that goes with one.
    pub levelled: FxHashMap<FileId, Levelled>,
    /// The placeholder of each component that vpt.config.json names, by its script.
    pub placeholders: FxHashMap<FileId, String>,
    /// The components of app.json that belong to those who render them: the index of each use, and its script.
    pub globals: Vec<(usize, FileId)>,
    /// The files that use a plugin or a library which only one subpackage has, each with that one's root.
    pub plugin_users: FxHashMap<FileId, &'a str>,
    /// The pages and components that may move if these scripts of theirs still run at launch, in the order of launch.
    pub launch_scripts: Vec<(UnitId, Vec<FileId>)>,
    /// For each asset that a path may name.
    pub uses: FxHashMap<FileId, Uses>,
    /// The assets of which, by the user's word, no path comes from outside the app's code.
    pub freed: Found<FileId>,
    /// Those of them that are to be served from a CDN.
    pub for_cdn: Found<FileId>,
    /// The files that Skyline may render.
    pub for_skyline: Found<FileId>,
    pub sides: Sides,
    /// Code that nothing can load.
    pub left_out: Vec<&'a str>,
    modules: FxHashMap<String, FileId>,
    /// Apart from `modules`, since a JSON file can be both a module and a file.
    files: FxHashMap<String, FileId>,
}

/// The app, a page, a component, or a script that the host runs by its path. Its files move together.
pub struct Unit<'a> {
    pub route: &'a str,
    pub entry: &'a Entry,
    pub script: FileId,
    pub config: Option<FileId>,
    pub template: Option<FileId>,
    pub style: Option<FileId>,
}

impl Unit<'_> {
    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        [Some(self.script), self.config, self.template, self.style].into_iter().flatten()
    }
}

impl std::ops::Index<FileId> for Graph<'_> {
    type Output = Node;
    fn index(&self, node: FileId) -> &Node {
        &self.nodes[node]
    }
}

impl<'a> Graph<'a> {
    pub(super) fn of_scripts(project: &'a Project, nodes: IdVec<FileId, Node>) -> Self {
        Self {
            project,
            modules: nodes.iter().map(|(id, node)| (node.name().to_owned(), id)).collect(),
            nodes,
            units: IdVec::default(),
            ties: Vec::new(),
            relations: FxHashMap::default(),
            levelled: FxHashMap::default(),
            placeholders: FxHashMap::default(),
            globals: Vec::new(),
            plugin_users: FxHashMap::default(),
            launch_scripts: Vec::new(),
            uses: FxHashMap::default(),
            freed: Found::default(),
            for_cdn: Found::default(),
            for_skyline: Found::default(),
            sides: Sides::default(),
            left_out: Vec::new(),
            files: FxHashMap::default(),
        }
    }

    pub fn add_file(&mut self, node: Node) -> FileId {
        let name = node.name().to_owned();
        let id = self.nodes.push(node);
        self.files.insert(name, id);
        id
    }

    /// Of several reasons, the strictest is the one that is told, or else the first.
    pub(super) fn pin(&mut self, node: FileId, pin: Pin) {
        let held = &mut self.nodes[node].pin;
        if held.is_none_or(|held| pin.deepest_root() < held.deepest_root()) {
            *held = Some(pin);
        }
    }

    /// Takes away all that leads to `assets`, which are not to ship.
    pub fn forget(&mut self, assets: &Found<FileId>) {
        for file in self.nodes.ids() {
            self.nodes[file].edges.retain(|edge| !assets.contains(&edge.target));
        }
        self.ties.retain(|(one, other)| !assets.contains(one) && !assets.contains(other));
        self.levelled.retain(|file, _| !assets.contains(file));
    }

    /// Of several reasons, the first is the one that is told.
    pub fn hold(&mut self, node: FileId, hold: Hold) {
        self.nodes[node].hold.get_or_insert(hold);
    }

    pub fn module(&self, path: &str) -> Option<FileId> {
        self.modules.get(path).copied()
    }

    /// Any file but a script.
    pub fn file(&self, path: &str) -> Option<FileId> {
        self.files.get(path).copied()
    }

    pub fn scripts(&self) -> impl DoubleEndedIterator<Item = FileId> + Clone + use<> {
        (0..self.modules.len()).map(FileId::from_index)
    }

    /// The scripts that the host runs: by their routes, or because `require` or a pin names their paths.
    pub fn host_scripts(&self) -> impl Iterator<Item = FileId> {
        self.scripts().filter(|script| self[*script].has_host_path())
    }

    /// Whether `script` is one that the host only starts, and does not wait for.
    pub fn may_await(&self, script: FileId) -> bool {
        self.entry_kind(script) == Some(EntryKind::Game) && !self[script].script().is_required
    }

    /// Whether `script`, or any that it imports, has a top-level await.
    pub fn awaits(&self, script: FileId) -> bool {
        self.closure([script], Node::static_imports)
            .iter()
            .any(|other| self[*other].facts().module.top_level_await.is_some())
    }

    pub fn has_computed_import(&self) -> bool {
        self.scripts().any(|script| self[script].facts().has_computed_import())
    }

    pub fn unit_of(&self, node: FileId) -> Option<&Unit<'a>> {
        self[node].unit.map(|unit| &self.units[unit])
    }

    /// Whether `file` is a script that WeChat runs by its path.
    pub fn is_entry(&self, file: FileId) -> bool {
        self.unit_of(file).is_some_and(|unit| unit.entry.is_pinned && unit.script == file)
    }

    /// Whether they are one file, or files of one unit.
    pub fn go_together(&self, one: FileId, other: FileId) -> bool {
        one == other || (self[one].unit.is_some() && self[one].unit == self[other].unit)
    }

    pub fn unit_at(&self, route: &str) -> Option<&Unit<'a>> {
        self.project.entries.by_route.get_index_of(route).map(|index| &self.units[UnitId::from_index(index)])
    }

    /// `None` in a game.
    pub fn app(&self) -> Option<&Unit<'a>> {
        self.unit_at("app").filter(|unit| unit.entry.kind == EntryKind::App)
    }

    pub fn components(&self) -> impl Iterator<Item = &Unit<'a>> {
        self.units.values().filter(|unit| unit.entry.kind == EntryKind::Component)
    }

    /// The scripts of the components that the unit of `script` declares.
    pub fn components_of(&self, script: FileId) -> impl Iterator<Item = FileId> {
        self.unit_of(script).and_then(|unit| unit.config).into_iter().flat_map(|config| self[config].components())
    }

    /// Whether the user has `node` in the main package, where the app's own code can reach it.
    pub fn starts_in_main(&self, node: FileId) -> bool {
        let name = self.unit_of(node).map_or(self[node].name(), |unit| unit.route);
        self.project.app.subpackage_of(name).is_none() && !self.project.app.is_apart(name)
    }

    /// For each file, those that `next` leads from to it.
    pub fn users<'s, I: Iterator<Item = FileId>>(&'s self, next: impl Fn(&'s Node) -> I) -> IdVec<FileId, Vec<FileId>> {
        let mut users = self.nodes.each(Vec::new());
        for (id, node) in self.nodes.iter() {
            next(node).for_each(|target| users[target].push(id));
        }
        users
    }

    pub fn pages(&self) -> impl Iterator<Item = (UnitId, &Unit<'a>)> {
        self.units.iter().filter(|(_, unit)| unit.entry.kind == EntryKind::Page)
    }

    /// The template of `unit`, and those that it pulls in.
    pub fn templates_of(&self, unit: &Unit<'_>) -> Vec<&Template> {
        self.closure(unit.template, Node::markup).into_iter().filter_map(|file| self[file].as_template()).collect()
    }

    pub fn entry_kind(&self, node: FileId) -> Option<EntryKind> {
        self.unit_of(node).map(|unit| unit.entry.kind)
    }

    /// The path by which the host would know `node` if it did not move.
    pub fn host_path(&self, node: FileId) -> String {
        match (&self[node].role, self.unit_of(node)) {
            (Role::Script(_), Some(unit)) => format!("{}.js", unit.route),
            (Role::Script(script), None) => script.id.clone(),
            (Role::Style(_), _) if path::extension(self[node].name()) == "css" => format!("{}.wxss", self[node].path),
            _ if self[node].overlay.fate == Fate::Packed => format!("{}.br", self[node].path),
            _ => self[node].name().to_owned(),
        }
    }

    /// The scripts that are sure to run before the first page shows.
    pub fn at_launch(&self) -> Found<FileId> {
        let routes = [self.project.host().entry.to_owned()].into_iter().chain(self.project.app.first_page.clone());
        let roots = routes.filter_map(|route| Some(self.unit_at(&route)?.script));
        self.closure(roots, Node::sure_needs)
    }

    /// The scripts that `patterns` name, by their paths or by a source in the manifest. Each must name one at least.
    pub fn matching(&self, setting: &str, patterns: &[String]) -> Result<Found<FileId>, Diagnostic> {
        let mut matched = Found::default();
        for glob in Glob::all(patterns)? {
            let has_source = |chunk: &Chunk| {
                let mut sources = chunk.source.iter().chain(chunk.inputs.iter().map(|(source, _)| source));
                sources.any(|source| glob.matches_source(source))
            };
            let is_named = |script: &FileId| {
                let name = self[*script].name();
                glob.matches_chunk(name) || self.project.manifest.chunks.get(name).is_some_and(has_source)
            };
            let named: Vec<_> = self.scripts().filter(is_named).collect();
            if named.is_empty() {
                let similar = closest(&glob.pattern, self.scripts().map(|script| self[script].name()));
                return Err(project::matches_nothing(setting, &glob.pattern, similar));
            }
            matched.extend(named);
        }
        Ok(matched)
    }

    /// The file that the module `id` of webpack's, in `chunk`, was built from.
    pub fn source_of_module<'s>(&'s self, chunk: FileId, id: &'s str) -> Option<&'s str> {
        let listed = self.project.manifest.chunks.get(self.project.origin_of(self[chunk].name()));
        // With `moduleIds: 'named'`, the ID is the path.
        listed.and_then(|it| it.modules.get(id)).map(String::as_str).or_else(|| id.strip_prefix("./"))
    }

    pub fn excerpt(&self, node: FileId, span: Span) -> Excerpt {
        let (file, text, span) = self.as_written(node, span);
        Excerpt::new(file, text, span)
    }

    /// The user's own file, its text, and what `span` of `node` is in that.
    pub(super) fn as_written(&self, node: FileId, span: Span) -> (&str, &str, Span) {
        let node = &self[node];
        let from = |start| Span::new(start, start + span.size());
        if let Some(derivation) = self.project.derivations.get(node.name()) {
            let source = derivation.file.text(&derivation.origin).expect("a script was made from this text");
            return (&derivation.origin, source, from(derivation.origin_of(span.start)));
        }
        let Some(stripped) = node.as_script().and_then(|script| script.facts.stripped.as_ref()) else {
            return (node.name(), node.text(), span);
        };
        let source = node.file.text(node.name()).expect("types were stripped from this text");
        (node.name(), source, from(stripped.offsets.origin(span.start).unwrap_or(0)))
    }

    /// `roots` and all that `next` leads to from them, nearest first.
    pub fn closure<'s, I: Iterator<Item = FileId>>(
        &'s self,
        roots: impl IntoIterator<Item = FileId>,
        next: impl Fn(&'s Node) -> I,
    ) -> Found<FileId> {
        search::closure(roots, |node| next(&self[node]))
    }

    /// Like [`Self::closure`], keeping the shortest way to each node.
    pub fn search<'s, I: Iterator<Item = FileId>>(
        &'s self,
        roots: impl IntoIterator<Item = FileId>,
        next: impl Fn(&'s Node) -> I,
    ) -> Chains<FileId> {
        Chains::search(roots, |node| next(&self[node]))
    }

    pub fn names(&self, nodes: &[FileId]) -> Vec<&str> {
        nodes.iter().map(|node| self[*node].name()).collect()
    }
}
