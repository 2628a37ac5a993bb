//! Tells a bundler's latest build from what is left of earlier ones, in a directory that vpt has placed before.

use super::entries::Entries;
use super::manifest::Manifest;
use crate::base::file::{Age, File};
use crate::base::path;
use crate::base::tree::Tree;

pub fn is_outdated(file: &File) -> bool {
    file.age == Age::Stale
}

/// If a new build has replaced what the last run had recorded, says so on those files of `app` and of `whole`.
pub fn mark_outdated(app: &mut Tree, whole: &mut Tree, entries: &Entries) {
    if is_wholly_rebuilt(app, entries) {
        for file in app.values_mut().chain(whole.values_mut()).filter(|file| file.age == Age::Restored) {
            file.age = Age::Stale;
        }
    }
}

/// Whether a bundler has written every entry again that the last run had rewritten.
fn is_wholly_rebuilt(tree: &Tree, entries: &Entries) -> bool {
    let own = || entries.by_route.values().filter(|entry| !path::is_built_npm(&entry.script));
    own().any(|entry| tree[&entry.script].age == Age::New) && own().all(|entry| tree[&entry.script].age < Age::Restored)
}

pub fn entry_script(tree: &Tree, manifest: &Manifest, has_typescript: bool, route: &str) -> Option<String> {
    let extensions = ["ts", "js", "mjs", "cjs"].into_iter().filter(|extension| has_typescript || *extension != "ts");
    let plain: Vec<_> = extensions.map(|extension| format!("{route}.{extension}")).collect();
    let is_restored = |name: &&String| tree[*name].age >= Age::Restored;
    // A restored script is from an earlier build than a hashed one that the manifest names, unless that lists it too.
    let is_current = |name: &&String| !is_restored(name) || manifest.chunks.contains_key(*name);
    let fresh = plain.iter().find(|name| tree.contains_key(*name) && is_current(name));
    let any = || {
        manifest
            .entry_for(route)
            .into_iter()
            .chain(&plain)
            .filter(|name| tree.contains_key(*name))
            .min_by_key(is_restored)
    };
    fresh.or_else(any).cloned()
}

pub fn has_manifest(tree: &Tree) -> bool {
    !take_manifest(&mut tree.clone(), None).chunks.is_empty()
}

/// Takes every manifest out of `tree`, since none may ship, and returns the one to use.
pub fn take_manifest(tree: &mut Tree, named: Option<&str>) -> Manifest {
    let mut found = Vec::new();
    for (name, file) in tree.iter() {
        let is_named = Some(name.as_str()) == named;
        let is_candidate = is_named || (name.ends_with(".json") && matches!(path::dir_of(name), "" | ".vite"));
        // Data may have the same shape, but it does not list this directory's scripts.
        let is_of_this_build = |manifest: &Manifest| manifest.chunks.keys().any(|chunk| tree.contains_key(chunk));
        let manifest = is_candidate.then(|| Manifest::parse(file, tree)).flatten();
        if let Some(manifest) = manifest.filter(|manifest| is_named || is_of_this_build(manifest)) {
            found.push((!is_named && !manifest.is_from_plugin, file.age >= Age::Restored, name.clone(), manifest));
        }
    }
    tree.retain(|name, _| path::dir_of(name) != ".vite" && !found.iter().any(|(_, _, taken, _)| taken == name));
    let best = found.into_iter().min_by_key(|(is_unnamed, is_restored, ..)| (*is_unnamed, *is_restored));
    best.map(|(.., manifest)| manifest).unwrap_or_default()
}
