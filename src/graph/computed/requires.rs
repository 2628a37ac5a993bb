//! What a computed `require` may ask for. One that is handed on as a value, or whose argument has no known start, may ask
//! for any script.

use rustc_hash::FxHashMap;

use super::candidates::{beginnings, candidates, is_of_old_build};
use super::imports::{self, may_be_imported};
use crate::base::diagnostic::Diagnostics;
use crate::base::ids::{FileId, Id};
use crate::base::path;
use crate::graph::Pin;
use crate::graph::discovery::Discovery;
use crate::input::Project;
use crate::scan::Form;

/// Many scripts may have the same `require`, so the targets are kept by what their paths begin with.
#[derive(Default)]
pub struct Requires(FxHashMap<String, Targets>);

struct Targets {
    scripts: Vec<FileId>,
    are_all_in_main: bool,
    are_pinned: bool,
    are_tied: bool,
}

impl Requires {
    pub fn add(&mut self, scripts: &mut Discovery<'_, '_>, script: FileId, faults: &mut Diagnostics) {
        let project = scripts.reader.project;
        let name = scripts.name(script).to_owned();
        let facts = scripts.found[script.index()].facts.clone();
        let prefixes = &facts.loads.require_prefixes;
        let is_unbounded = prefixes.len() < facts.loads.loose_requires.len() || prefixes.iter().any(String::is_empty);
        let calls = prefixes.iter().zip(facts.loads.loose_requires.iter().map(|require| require.span));
        // Each with the `require` that asks for it.
        let starts: Vec<_> = if is_unbounded {
            let is_aligned = prefixes.len() == facts.loads.loose_requires.len();
            let without_prefix = calls.clone().find(|(prefix, _)| is_aligned && prefix.is_empty());
            vec![(String::new(), without_prefix.map(|(_, span)| span).unwrap_or_default())]
        } else {
            let of_call = |(prefix, span): (&String, _)| {
                beginnings(project, &name, prefix).into_iter().map(move |start| (start, span)).collect::<Vec<_>>()
            };
            calls.flat_map(of_call).collect()
        };
        for (start, _) in &starts {
            if !self.0.contains_key(start) {
                self.0.insert(start.clone(), Targets::find(scripts, start, faults));
            }
        }

        // From a new place, vpt can lead only a relative specifier to where the scripts are.
        let is_relative = !is_unbounded && prefixes.iter().all(|prefix| path::is_relative(prefix));
        // The tools' analyser would drop a copy that no literal `require` names.
        let may_move = is_relative
            && !project.tools.drops_unused()
            && !project.app.is_apart(&name)
            && project.host().has_pages
            && starts.iter().all(|(start, _)| self.0[start].are_all_in_main);
        for (start, span) in &starts {
            let targets = self.0.get_mut(start).expect("they have just been found");
            let Some(&first) = targets.scripts.first() else { continue };
            if may_move {
                targets.tie(scripts);
                let other = *scripts.found[script.index()].computed.get_or_insert(first);
                scripts.ties.push((other, first));
            } else {
                targets.pin(scripts, Pin::ComputedRequire(script, *span));
            }
            if !is_relative {
                scripts.found[script.index()].pin.get_or_insert(Pin::HostModule);
            }
        }
    }
}

impl Targets {
    fn find(scripts: &mut Discovery<'_, '_>, start: &str, faults: &mut Diagnostics) -> Self {
        let project = scripts.reader.project;
        // What the tools' analyser cannot see has never been uploaded.
        let is_uploaded = |file: &&str| scripts.found.contains_key(*file) || !project.tools.drops_unused();
        let files = candidates(project, start).filter(is_uploaded).filter(|file| !is_registering(project, file));
        let imported = if start.is_empty() { imports::beginnings(scripts) } else { Vec::new() };
        let is_for_import =
            |file: &&str| !scripts.found.contains_key(*file) && may_be_imported(scripts, &imported, file);
        let mut files: Vec<_> = files.collect();
        scripts.reader.prefetch(files.iter().copied());
        files.retain(|file| !is_for_import(file) && can_be_required(scripts, file));
        let is_in_main = |file: &&str| project.app.subpackage_of(file).is_none() && !project.app.is_apart(file);
        Self {
            are_all_in_main: files.iter().all(is_in_main),
            scripts: files.into_iter().map(|file| require(scripts, file, faults)).collect(),
            are_pinned: false,
            are_tied: false,
        }
    }

    fn pin(&mut self, scripts: &mut Discovery<'_, '_>, pin: Pin) {
        if !std::mem::replace(&mut self.are_pinned, true) {
            self.scripts.iter().for_each(|target| scripts.pin(*target, pin));
        }
    }

    fn tie(&mut self, scripts: &mut Discovery<'_, '_>) {
        if !std::mem::replace(&mut self.are_tied, true) {
            scripts.ties.extend(self.scripts.windows(2).map(|pair| (pair[0], pair[1])));
        }
    }
}

/// Whether `file` is the script of the app or a page, which runs by its route and cannot register at another time.
fn is_registering(project: &Project, file: &str) -> bool {
    project.entries.by_route.get(path::without_extension(file)).is_some_and(|entry| entry.kind.registrar().is_some())
}

/// A bundler's chunk that something imports is not meant for `require`, and must stay free to be lazy.
pub fn is_loadable_by_path(scripts: &Discovery<'_, '_>, file: &str) -> bool {
    let found = &scripts.found[file];
    found.is_required || found.scanned.is_transpiled || matches!(found.facts.form, Form::CommonJs)
}

fn can_be_required(scripts: &Discovery<'_, '_>, file: &str) -> bool {
    if scripts.found.contains_key(file) {
        return is_loadable_by_path(scripts, file);
    }
    let awaits = scripts.reader.get(file).facts.as_ref().is_ok_and(|facts| facts.module.top_level_await.is_some());
    scripts.reader.can_load(file) && !awaits && !is_of_old_build(scripts, file)
}

pub fn require(scripts: &mut Discovery<'_, '_>, file: &str, faults: &mut Diagnostics) -> FileId {
    let (script, found) = scripts.add(file, faults);
    found.is_required = true;
    found.is_computed_target = true;
    script
}

/// Only the plugin knows which scripts it will ask for, so it gets all but those that are meant for `import()`.
pub fn add_lent(scripts: &mut Discovery<'_, '_>, pin: Pin, faults: &mut Diagnostics) {
    let project = scripts.reader.project;
    let at_once = scripts.needed_by_entries();
    let imported = imports::beginnings(scripts);
    let is_for_import = |file: &str| match scripts.found.get_index_of(file) {
        Some(index) => !at_once.contains(&FileId::from_index(index)),
        None => may_be_imported(scripts, &imported, file),
    };
    let is_entry = |file: &str| project.entries.by_route.contains_key(path::without_extension(file));
    let is_lent = |file: &&str| project.class(file).is_for_app() && !path::is_built_npm(file) && !is_entry(file);
    let lent: Vec<_> = candidates(project, "").filter(is_lent).filter(|file| !is_for_import(file)).collect();
    scripts.reader.prefetch(lent.iter().copied());
    for file in lent {
        if can_be_required(scripts, file) {
            let script = require(scripts, file, faults);
            scripts.pin(script, pin);
        }
    }
}
