//! Bundlers write `.css`, which WeChat drops. This decides which units import each sheet, and in what order.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::model::Graph;
use super::node::Node;
use crate::base::ids::{FileId, UnitId};
use crate::base::path;
use crate::input::Class;
use crate::input::entries::EntryKind;
use crate::scan::Form;

pub type Sheets<'a> = IndexSet<&'a str>;

/// A unit gets the sheets of its startup code. Those of lazy code go to the pages of each subpackage that can load it, or
/// to the app if main can. The app also gets those that nothing claims.
pub fn assign<'a>(graph: &Graph<'a>) -> BTreeMap<UnitId, Sheets<'a>> {
    let Some(source) = SheetSource::of(graph) else { return BTreeMap::new() };
    let registering = || graph.units.iter().filter(|(_, unit)| unit.entry.kind.registrar().is_some());
    let mut by_unit: BTreeMap<_, _> = registering().map(|(id, unit)| (id, source.sheets_from([unit.script]))).collect();

    let lazy_sheets = |importers: &mut dyn Iterator<Item = FileId>| {
        let targets = importers.flat_map(|script| graph[script].dynamic_imports());
        let orphans = graph.scripts().filter(|script| graph[*script].script().is_orphan);
        source.sheets_from(targets.chain(orphans).filter(|script| graph[*script].unit.is_none()))
    };
    let of_lazy = lazy_sheets(&mut graph.scripts());
    let loaded_by = |roots: Vec<FileId>| lazy_sheets(&mut graph.closure(roots, Node::loaded_scripts).into_iter());
    let by_root: BTreeMap<_, _> =
        scripts_by_root(graph).into_iter().map(|(root, own)| (root, loaded_by(own))).collect();
    let of_app = by_root.get("").cloned().unwrap_or_default();
    let claimed: FxHashSet<_> = by_unit.values().flatten().chain(&of_lazy).copied().collect();
    let unclaimed: Vec<_> = source.loose().into_iter().filter(|sheet| !claimed.contains(sheet)).collect();

    for (id, unit) in registering() {
        let subpackage = graph.project.app.subpackage_of(unit.route);
        let added: Vec<_> = match (unit.entry.kind, subpackage) {
            (EntryKind::App, _) => of_app.iter().chain(&unclaimed).copied().collect(),
            // app.wxss does not apply in an independent subpackage, so there each page stands in for the app.
            (EntryKind::Page, Some(own)) if own.is_independent => {
                loaded_by(vec![unit.script]).iter().chain(&unclaimed).copied().collect()
            }
            (EntryKind::Page, Some(own)) => by_root[own.root.as_str()].difference(&of_app).copied().collect(),
            _ => continue,
        };
        by_unit.entry(id).or_default().extend(added);
    }
    by_unit
}

/// The scripts that the host runs, by the root of the package whose pages show what they do.
fn scripts_by_root<'a>(graph: &Graph<'a>) -> BTreeMap<&'a str, Vec<FileId>> {
    let project = graph.project;
    let root_of =
        |route: &str| project.app.subpackage_of(route).filter(|own| own.has_pages).map_or("", |own| &own.root);
    let uses = project.entries.uses.iter().filter(|used| root_of(&used.user) != root_of(&used.component));
    let lent: FxHashSet<_> = uses.map(|used| used.component.as_str()).collect();
    let mut by_root: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for script in graph.scripts().filter(|script| graph[*script].is_root_script()) {
        let route = graph.unit_of(script).map_or(graph[script].name(), |unit| unit.route);
        by_root.entry(if lent.contains(route) { "" } else { root_of(route) }).or_default().push(script);
    }
    by_root
}

struct SheetSource<'g, 'a> {
    graph: &'g Graph<'a>,
    /// Every sheet that may ship.
    all: Sheets<'a>,
    is_bundled: bool,
}

impl<'g, 'a> SheetSource<'g, 'a> {
    /// `None` if no CSS here is a bundler's. In a native project it has never been uploaded, so it must not begin to apply.
    fn of(graph: &'g Graph<'a>) -> Option<Self> {
        let project = graph.project;
        let mut all: Sheets<'a> =
            project.files(|class| class == Class::App).filter(|name| name.ends_with(".css")).collect();
        // A framework writes its sheets as wxss, and links only some of them.
        let listed = project.manifest.chunks.values().flat_map(|chunk| &chunk.styles).map(String::as_str);
        let is_of_unit = |name: &str| graph.unit_at(path::without_extension(name)).is_some();
        all.extend(
            listed.filter(|name| name.ends_with(".wxss") && project.tree.contains_key(*name) && !is_of_unit(name)),
        );

        let is_of_bundler = |script: &Node| {
            let is_module = matches!(script.facts().form, Form::Esm) && !path::is_built_npm(script.name());
            is_module && (!project.has_project_file() || is_hashed(script.name()) || project.has_own_map(script.name()))
        };
        let is_bundled =
            !project.manifest.chunks.is_empty() || graph.scripts().any(|script| is_of_bundler(&graph[script]));
        (!all.is_empty() && (is_bundled || !project.has_project_file())).then_some(Self { graph, all, is_bundled })
    }

    fn sheets_of(&self, script: FileId) -> Vec<&'a str> {
        let node = &self.graph[script];
        let chunks = &self.graph.project.manifest.chunks;
        let names = if chunks.is_empty() {
            [node.name(), &self.graph.host_path(script)].map(|script| path::with_extension(script, "css")).to_vec()
        } else {
            chunks.get(node.name()).map(|chunk| chunk.styles.clone()).unwrap_or_default()
        };
        names.iter().filter_map(|name| self.all.get(name.as_str()).copied()).collect()
    }

    /// The sheets of `roots` and of what they import, in the order in which those modules run.
    fn sheets_from(&self, roots: impl IntoIterator<Item = FileId>) -> Sheets<'a> {
        let mut sheets = Sheets::new();
        let mut seen = FxHashSet::default();
        for root in roots {
            let mut path = Vec::from_iter(seen.insert(root).then(|| (root, self.graph[root].static_imports())));
            while let Some((script, imports)) = path.last_mut() {
                // Another unit's styles are its own, even if its code is imported.
                match imports.find(|next| self.graph[*next].unit.is_none() && seen.insert(*next)) {
                    Some(next) => path.push((next, self.graph[next].static_imports())),
                    None => {
                        sheets.extend(self.sheets_of(*script));
                        path.pop();
                    }
                }
            }
        }
        sheets
    }

    /// The sheets that apply everywhere unless a chunk claims them. A manifest has the last word on which those are.
    fn loose(&self) -> Vec<&'a str> {
        let manifest = &self.graph.project.manifest;
        let is_loose = |sheet: &&str| match manifest.chunks.is_empty() {
            true => self.is_bundled,
            false => manifest.loose_styles.iter().any(|listed| listed == sheet),
        };
        self.all.iter().copied().filter(is_loose).collect()
    }
}

/// Whether `script` ends in the eight characters of a bundler's hash, as opposed to a word.
fn is_hashed(script: &str) -> bool {
    let hash = path::without_extension(script).strip_prefix(path::without_hash(script)).unwrap_or("");
    hash.bytes().filter(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()).count() >= 2
}
