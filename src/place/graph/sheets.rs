//! Bundlers write `.css`, which WeChat drops. This decides which units import each sheet, and in what order.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::model::Graph;
use super::node::Node;
use crate::base::file::Age;
use crate::base::ids::{FileId, UnitId};
use crate::base::path;
use crate::input::entries::EntryKind;
use crate::place::scan::Form;

type Sheets<'a> = IndexSet<&'a str>;

/// A unit gets the sheets of its startup code, and the app gets those of lazy code and those that nothing claims.
pub fn assign<'a>(graph: &Graph<'a>) -> BTreeMap<UnitId, Sheets<'a>> {
    let Some(source) = Source::of(graph) else { return BTreeMap::new() };
    let registering = || graph.units.iter().filter(|(_, unit)| unit.entry.kind.registrar().is_some());
    let mut by_unit: BTreeMap<_, _> = registering().map(|(id, unit)| (id, source.sheets_from([unit.script]))).collect();

    let lazy_sheets = |importers: &mut dyn Iterator<Item = FileId>| {
        let targets = importers.flat_map(|script| graph[script].dynamic_imports());
        let orphans = graph.scripts().filter(|script| graph[*script].script().is_orphan);
        source.sheets_from(targets.chain(orphans).filter(|script| graph[*script].unit.is_none()))
    };
    let of_lazy = lazy_sheets(&mut graph.scripts());
    let claimed: FxHashSet<_> = by_unit.values().flatten().chain(&of_lazy).copied().collect();
    let unclaimed: Vec<_> = source.loose().into_iter().filter(|sheet| !claimed.contains(sheet)).collect();

    for (id, unit) in registering() {
        let lazy = match unit.entry.kind {
            EntryKind::App => of_lazy.clone(),
            // app.wxss does not apply in an independent subpackage, so there each page stands in for the app.
            EntryKind::Page if graph.project.app.is_apart(unit.route) => {
                lazy_sheets(&mut graph.closure([unit.script], Node::loaded_scripts).into_iter())
            }
            _ => continue,
        };
        by_unit.entry(id).or_default().extend(lazy.into_iter().chain(unclaimed.iter().copied()));
    }
    by_unit
}

struct Source<'g, 'a> {
    graph: &'g Graph<'a>,
    /// Every sheet that may ship.
    all: Sheets<'a>,
    is_bundled: bool,
}

impl<'g, 'a> Source<'g, 'a> {
    /// `None` if no CSS here is a bundler's. In a native project it has never been uploaded, so it must not begin to apply.
    fn of(graph: &'g Graph<'a>) -> Option<Self> {
        let project = graph.project;
        let sheets = project.tree.iter().filter(|(name, file)| name.ends_with(".css") && file.age != Age::Stale);
        let is_own =
            |name: &&str| !project.tools.ignores(name) && !project.is_tooling(name) && !path::is_built_npm(name);
        let all: Sheets<'a> = sheets.map(|(name, _)| name.as_str()).filter(is_own).collect();

        let is_of_bundler = |script: &Node| {
            let is_module = matches!(script.facts().form, Form::Esm) && !path::is_built_npm(script.name());
            is_module && (!project.has_project_file() || is_hashed(script.name()) || has_map(graph, script))
        };
        let is_bundled =
            !project.manifest.chunks.is_empty() || graph.scripts().any(|script| is_of_bundler(&graph[script]));
        (!all.is_empty() && (is_bundled || !project.has_project_file())).then_some(Self { graph, all, is_bundled })
    }

    fn sheets_of(&self, script: FileId) -> Vec<&'a str> {
        let (node, chunks) = (&self.graph[script], &self.graph.project.manifest.chunks);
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

fn has_map(graph: &Graph<'_>, script: &Node) -> bool {
    graph.project.tree.contains_key(&format!("{}.map", script.path))
}
