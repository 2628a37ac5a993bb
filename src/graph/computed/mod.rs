//! Adds the scripts that may be loaded in ways that do not show: by a computed `require` or `import()`, by a plugin,
//! or by the host.

mod candidates;
mod imports;
mod requires;

pub use self::candidates::beginnings;
use self::candidates::candidates;
use self::imports::Imports;
use self::requires::Requires;
use super::discovery::Discovery;
use super::model::Graph;
use super::reasons::Pin;
use crate::base::diagnostic::Diagnostics;
use crate::base::ids::{FileId, Id};
use crate::base::path;

pub fn add(scripts: &mut Discovery<'_, '_>, faults: &mut Diagnostics) {
    scripts.is_speculating = true;
    add_included(scripts, faults);
    let mut requires = Requires::default();
    let mut imports = Imports::default();
    let mut next = 0;
    while let Some((_, found)) = scripts.found.get_index(next) {
        let script = FileId::from_index(next);
        let facts = found.facts.clone();
        if !facts.loads.loose_requires.is_empty() && !facts.loads.lists_its_requires {
            requires.add(scripts, script, faults);
        }
        if let Some(option) = facts.loads.lends_scripts_at {
            requires::add_lent(scripts, Pin::LentToPlugin(script, option), faults);
        }
        imports.note(scripts, script, faults);
        scripts.follow(faults);
        next += 1;
        // Last, so that only what nothing else reaches is an orphan.
        if next == scripts.found.len() {
            imports.add_orphans(scripts, faults);
        }
    }
}

fn add_included(scripts: &mut Discovery<'_, '_>, faults: &mut Diagnostics) {
    let project = scripts.reader.project;
    let is_kept = |file: &&str| {
        let is_named =
            project.tools.includes(file) || project.app.skill_dirs.iter().any(|dir| path::is_inside(file, dir));
        is_named && project.class(file).is_for_app()
    };
    let kept: Vec<_> = candidates(project, "").filter(is_kept).collect();
    scripts.reader.prefetch(kept.iter().copied());
    for file in kept {
        if !scripts.found.contains_key(file) || requires::is_loadable_by_path(scripts, file) {
            let script = requires::require(scripts, file, faults);
            scripts.pin(script, Pin::Included);
        }
    }
    scripts.follow(faults);
}

impl Graph<'_> {
    /// The scripts that a computed `import()` may ask for.
    pub fn computed_imports(&self) -> impl Iterator<Item = FileId> {
        let starts_in = |script: FileId| {
            let prefixes = self[script].facts().loads.import_prefixes.iter();
            prefixes.flat_map(move |prefix| imports::starts_of(self.project, self[script].name(), prefix))
        };
        let starts: Vec<_> = self.scripts().flat_map(starts_in).collect();
        self.scripts().filter(move |script| starts.iter().any(|start| self[*script].name().starts_with(start)))
    }
}
