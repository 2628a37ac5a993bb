//! A page or component that has left main no longer runs at launch. The entry that ran before it stands in, and
//! requires the scripts that had an effect.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Layout, Placed};
use crate::base::ids::{FileId, PackageId};
use crate::base::path;
use crate::graph::{Graph, Unit};
use crate::input::entries::EntryKind;
use crate::place::assign::Artifact;
use crate::syntax::js::quote;

/// By the script of each entry that stands in, those that it runs after itself.
pub struct StandIns(FxHashMap<FileId, Vec<FileId>>);

impl StandIns {
    pub fn find(graph: &Graph<'_>, layout: &Layout) -> Self {
        let mut by_entry: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let Some(app) = graph.app() else { return Self(by_entry) };
        let stays = |script| layout.copies_of(Artifact::File(script)).any(|it| it.copy.package == PackageId::MAIN);
        let mut stand_in_of = FxHashMap::default();
        let mut last = app.script;
        for (id, page) in graph.pages() {
            stand_in_of.insert(id, last);
            if stays(page.script) {
                last = page.script;
            }
        }
        let mut have_run = FxHashSet::default();
        for (unit, scripts) in &graph.launch_scripts {
            let fresh: Vec<_> = scripts.iter().copied().filter(|script| have_run.insert(*script)).collect();
            let Unit { entry, script, .. } = graph.units[*unit];
            if !stays(script) && !fresh.is_empty() {
                let stand_in = if entry.kind == EntryKind::Page { stand_in_of[unit] } else { app.script };
                by_entry.entry(stand_in).or_default().extend(fresh);
            }
        }
        Self(by_entry)
    }

    /// The statements to put after the code of `entry`, if it stands in.
    pub fn calls(&self, graph: &Graph<'_>, layout: &Layout, entry: &Placed) -> Option<String> {
        if entry.copy.package != PackageId::MAIN {
            return None;
        }
        let scripts = self.0.get(&entry.copy.artifact.file())?;
        let require = |there: &str| format!(";require({})", quote(&path::specifier(entry.path.as_str(), there)));
        let call = |script: &FileId| match graph[*script].is_module() {
            true => format!(
                "{}.importSync({})",
                require(layout.table_path(PackageId::MAIN).as_str()),
                quote(graph[*script].id())
            ),
            false => require(layout.path_from(*script, PackageId::MAIN).as_str()),
        };
        Some(scripts.iter().map(call).collect())
    }

    /// The text around a native script that stands in. It may end in a `return`.
    pub fn frame(&self, graph: &Graph<'_>, layout: &Layout, entry: &Placed) -> Option<(String, String)> {
        Some(("(function(){".to_owned(), format!("\n}}).apply(this,arguments){}", self.calls(graph, layout, entry)?)))
    }
}
