//! Adds the scripts that may be loaded in ways that do not show: by a computed `require` or `import()`, by a plugin,
//! or by the host.

use std::collections::BTreeSet;

use super::discovery::Discovery;
use super::node::Pin;
use crate::base::diagnostic::Diagnostics;
use crate::base::file::File;
use crate::base::ids::{FileId, Id};
use crate::base::path;
use crate::input::resolve::{Loader, Resolution, resolve};
use crate::input::{Class, Project, marks};
use crate::scan::Form;

pub fn add(scripts: &mut Discovery<'_, '_>, faults: &mut Diagnostics) {
    let project = scripts.reader.project;
    let is_kept = |file: &str| {
        project.tools.includes(file) || project.app.skill_dirs.iter().any(|dir| path::is_inside(file, dir))
    };
    let kept: Vec<_> =
        candidates(project, "").filter(|file| is_kept(file) && project.class(file).is_for_app()).collect();
    scripts.reader.prefetch(kept.iter().copied());
    for file in kept {
        if !scripts.found.contains_key(file) || is_loadable_by_path(scripts, file) {
            require(scripts, file, Pin::Included, faults);
        }
    }
    scripts.follow(faults);

    let mut searched = BTreeSet::new();
    let mut has_orphans = false;
    let mut next = 0;
    while let Some((_, found)) = scripts.found.get_index(next) {
        let script = FileId::from_index(next);
        let facts = found.facts.clone();
        if !facts.loose_requires.is_empty() {
            add_required(scripts, script, &mut searched, faults);
        }
        if facts.lends_scripts {
            add_lent(scripts, script, faults);
        }
        for prefix in &facts.json_prefixes {
            add_json_orphans(scripts, script, prefix, faults);
        }
        has_orphans |= facts.has_computed_import();
        scripts.follow(faults);
        next += 1;
        // Last, so that only what nothing else reaches is an orphan.
        if next == scripts.found.len() && std::mem::take(&mut has_orphans) {
            add_orphans(scripts, faults);
        }
    }
}

/// The scripts whose paths begin with `prefix`, less those that could never be loaded as modules.
fn candidates<'a>(project: &'a Project, prefix: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    project.tree.names_from(prefix.to_owned()).map(String::as_str).filter(|file| {
        let stem = path::without_extension(file);
        let is_shadowed = file.ends_with(".js") && project.host_script(stem).as_deref() != Some(file);
        let config = format!("{stem}.json");
        let is_of_unit = project.tree.contains_key(&config) && project.is_unit_config(&config);
        project.is_script(file)
            && !is_shadowed
            && !is_of_unit
            && project.class(file).is_offered()
            && project.api.as_deref() != Some(file)
    })
}

/// A bundler writes neither CommonJS nor `miniprogram_npm`, so a new build does not replace those.
fn is_of_old_build(scripts: &Discovery<'_, '_>, file: &str) -> bool {
    scripts.reader.project.class(file) == Class::Outdated && !is_commonjs(scripts, file)
}

fn is_commonjs(scripts: &Discovery<'_, '_>, file: &str) -> bool {
    scripts.reader.get(file).facts.as_ref().is_ok_and(|facts| matches!(facts.form, Form::CommonJs))
}

/// A bundler's chunk that something imports is not meant for `require`, and must stay free to be lazy.
fn is_loadable_by_path(scripts: &Discovery<'_, '_>, file: &str) -> bool {
    let found = &scripts.found[file];
    found.is_required || found.scanned.is_transpiled || matches!(found.facts.form, Form::CommonJs)
}

/// Whether a computed `import()` with one of these `beginnings` may mean `file`.
fn may_be_imported(scripts: &Discovery<'_, '_>, beginnings: &[String], file: &str) -> bool {
    beginnings.iter().any(|start| file.starts_with(start)) && !is_commonjs(scripts, file)
}

fn can_be_required(scripts: &Discovery<'_, '_>, file: &str) -> bool {
    match scripts.found.contains_key(file) {
        true => is_loadable_by_path(scripts, file),
        false => scripts.reader.get(file).facts.is_ok() && !is_of_old_build(scripts, file),
    }
}

fn require(scripts: &mut Discovery<'_, '_>, file: &str, pin: Pin, faults: &mut Diagnostics) {
    let (_, found) = scripts.add(file, faults);
    found.is_required = true;
    found.pin = found.pin.filter(|held| held.deepest_root() == 0).or(Some(pin));
}

/// Adds what the computed `require`s of `script` may ask for. `searched` has the prefixes that are done.
fn add_required(
    scripts: &mut Discovery<'_, '_>,
    script: FileId,
    searched: &mut BTreeSet<String>,
    faults: &mut Diagnostics,
) {
    let project = scripts.reader.project;
    let name = scripts.name(script).to_owned();
    let facts = scripts.found[script.index()].facts.clone();
    if facts.lists_its_requires {
        return;
    }
    let is_npm = path::is_built_npm(&name);
    let aliased = facts.require_prefixes.len() < facts.loose_requires.len();
    // An engine hands `require` to its other scripts, as `loadLib`. That works where the upload keeps every script.
    let has_unknown =
        facts.require_prefixes.iter().any(String::is_empty) || (aliased && !project.host().can_drop_unused);

    // With no known start, the argument is most likely a string that is written somewhere.
    let mut words: BTreeSet<&str> = quoted_words(&scripts.found[script.index()].file).collect();
    words.extend(parts_of(project, &name).flat_map(quoted_words));
    if has_unknown && !is_npm {
        words.extend(scripts.found.values().flat_map(|found| quoted_words(&found.file)));
    }
    let literals = scripts.found.values().flat_map(|found| &found.facts.requests);
    literals.for_each(|request| _ = words.remove(request.specifier.as_str()));
    let written = words.iter().filter_map(|word| match resolve(project, &name, word, Loader::Host) {
        Resolution::Found(file, _) if project.is_script(&file) && project.class(&file).is_for_app() => Some(file),
        _ => None,
    });
    let mut wanted: Vec<String> = written.filter(|file| candidates(project, file).next() == Some(file)).collect();

    let directories = words.iter().copied().filter(|word| aliased && path::is_relative(word) && word.ends_with('/'));
    let known = facts.require_prefixes.iter().map(String::as_str).filter(|prefix| !prefix.is_empty());
    for prefix in known.chain(directories).flat_map(|prefix| beginnings(project, &name, prefix)) {
        if searched.insert(prefix.clone()) {
            let is_named = |file: &&str| project.class(file).is_for_app() || prefix.contains('/');
            let is_near = |file: &&str| path::is_built_npm(file) == path::is_built_npm(&prefix);
            wanted.extend(candidates(project, &prefix).filter(is_named).filter(is_near).map(str::to_owned));
        }
    }
    if has_unknown {
        let package = path::npm_package(&name).filter(|_| is_npm);
        let is_fellow = |file: &&str| path::npm_package(file) == package && project.class(file).is_for_app();
        let imported = import_beginnings(scripts);
        let is_for_import = |file: &str| aliased && may_be_imported(scripts, &imported, file);
        let unseen = candidates(project, "").filter(is_fellow).filter(|file| !scripts.found.contains_key(*file));
        wanted.extend(unseen.filter(|file| !is_for_import(file)).map(str::to_owned));
    }

    // What the tools' analyser cannot see has never been uploaded.
    wanted.retain(|file| scripts.found.contains_key(file) || !project.tools.drops_unused());
    scripts.reader.prefetch(wanted.iter().map(String::as_str));
    for file in wanted {
        if can_be_required(scripts, &file) {
            require(scripts, &file, Pin::ComputedRequire(script), faults);
            // From a new place, vpt can lead only a relative specifier back.
            if !facts.require_prefixes.iter().all(|prefix| path::is_relative(prefix)) {
                scripts.found[script.index()].pin.get_or_insert(Pin::HostModule);
            }
        }
    }
}

/// Only the plugin knows which scripts it will ask for, so it gets all but those that are meant for `import()`.
fn add_lent(scripts: &mut Discovery<'_, '_>, lender: FileId, faults: &mut Diagnostics) {
    let project = scripts.reader.project;
    let at_once = scripts.needed_by_entries();
    let imported = import_beginnings(scripts);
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
            require(scripts, file, Pin::LentToPlugin(lender), faults);
        }
    }
}

/// The scripts that functions of `script` have been moved to.
fn parts_of<'a>(project: &'a Project, script: &str) -> impl Iterator<Item = &'a File> + use<'a> {
    let beside = project.tree.names_from(format!("{}.", path::without_extension(script)));
    beside.map(|name| &project.tree[name]).filter(|file| marks::was_transpiled(file).is_some())
}

/// What the paths of the files begin with that a computed `import()` is known to aim at.
fn import_beginnings(scripts: &Discovery<'_, '_>) -> Vec<String> {
    let prefixes =
        scripts.found.iter().flat_map(|(name, found)| found.facts.import_prefixes.iter().map(move |it| (name, it)));
    let known = prefixes.filter(|(_, prefix)| !prefix.is_empty());
    known.flat_map(|(name, prefix)| beginnings(scripts.reader.project, name, prefix)).collect()
}

/// The text between any two quotes that is short enough for a specifier. It finds too much, which does no harm.
fn quoted_words(file: &File) -> impl Iterator<Item = &str> {
    let is_in_path = |character: char| character.is_alphanumeric() || "./@-_~".contains(character);
    let pieces = file.text("").into_iter().flat_map(|text| text.split(['"', '\'', '`']));
    pieces.filter(move |word| (1..200).contains(&word.len()) && word.chars().all(is_in_path))
}

/// What the paths of the files begin with that `importer` may get by a specifier that begins with `prefix`.
fn beginnings(project: &Project, importer: &str, prefix: &str) -> Vec<String> {
    let beside = prefix.starts_with('/').then(|| format!(".{prefix}"));
    let specifiers = [Some(prefix.to_owned()), beside, project.app.expand_alias(prefix)].into_iter().flatten();
    let in_npm = path::ancestors(importer).filter(|_| !path::is_relative(prefix) && !prefix.starts_with('/'));
    let in_npm = in_npm.map(|dir| format!("/{dir}/miniprogram_npm/{prefix}"));
    let from_root = |specifier: String| {
        let (dir, stem) = specifier.rsplit_once('/').unwrap_or((".", &specifier));
        Some(path::under(&path::join(path::dir_of(importer), &format!("{dir}/"))?, stem))
    };
    specifiers.chain(in_npm).filter_map(from_root).collect()
}

fn add_orphan(scripts: &mut Discovery<'_, '_>, file: &str, faults: &mut Diagnostics) {
    let (_, found) = scripts.add(file, faults);
    found.is_orphan = true;
    found.is_imported = true;
}

fn add_orphans(scripts: &mut Discovery<'_, '_>, faults: &mut Diagnostics) {
    let project = scripts.reader.project;
    let is_own = |file: &&str| project.class(file).is_for_app() && !path::is_built_npm(file);
    let unseen: Vec<_> =
        candidates(project, "").filter(is_own).filter(|file| !scripts.found.contains_key(*file)).collect();
    scripts.reader.prefetch(unseen.iter().copied());
    for file in unseen {
        // CommonJS is for `require`, and could not leave its place.
        if !is_of_old_build(scripts, file) && !is_commonjs(scripts, file) {
            add_orphan(scripts, file, faults);
        }
    }
    scripts.follow(faults);
}

fn add_json_orphans(scripts: &mut Discovery<'_, '_>, script: FileId, prefix: &str, faults: &mut Diagnostics) {
    let project = scripts.reader.project;
    let is_data = |file: &&String| {
        let is_config =
            project.is_app_config(file) || project.is_unit_config(file) || crate::host::is_project_file(file);
        file.ends_with(".json") && !is_config && project.class(file).is_for_app()
    };
    let name = scripts.name(script);
    let starts = if prefix.is_empty() { vec![String::new()] } else { beginnings(project, name, prefix) };
    for file in starts.into_iter().flat_map(|start| project.tree.names_from(start)).filter(is_data) {
        if !scripts.found.contains_key(file) {
            add_orphan(scripts, file, faults);
        }
    }
}
