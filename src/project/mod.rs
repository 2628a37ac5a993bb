//! What a directory says about its Mini Program: app.json, the entries, and the bundler's manifest.

pub mod app;
pub mod entries;
pub mod json;
pub mod manifest;
pub mod tools;

use std::path::Path;

use anyhow::Result;

use self::app::App;
use self::entries::{Entries, Finder};
use self::json::Json;
use self::manifest::Manifest;
use self::tools::Tools;
use crate::config::{self, Config};
use crate::diagnostic::project;
use crate::path;
use crate::store::{self, File, Tree};

/// Begins every script that `place` generates, so that one is never taken for input, even with the record lost.
pub const MARKER: &str = "/*vpt*/";

pub struct Project {
    /// The files under the app's root, less manifests and vpt's leftovers.
    pub tree: Tree,
    pub tools: Tools,
    pub app: App,
    pub entries: Entries,
    pub manifest: Manifest,
}

impl Project {
    /// `input` holds the files of `dir`.
    pub fn read(dir: &Path, input: &Tree, config: &Config) -> Result<Self> {
        let tools = Tools::read(input, Some(config.destination.out.as_deref().unwrap_or(dir)))?;
        let mut tree = input.subtree(&tools.app_root);
        let app = read_app(&dir.join(&tools.app_root), &tree)?;
        tree.retain(|name, file| !is_leftover(file) && !app.stale_roots.iter().any(|root| path::is_inside(name, root)));
        let manifest = take_manifest(&dir.join(&tools.app_root), &mut tree, config.manifest.as_deref())?;
        tree.remove(config::NAME);

        let script_of = |route: &str| {
            let plain = ["js", "mjs", "cjs"].map(|extension| format!("{route}.{extension}"));
            let fresh = plain.iter().find(|name| tree.get(*name).is_some_and(|file| !file.restored));
            // A restored script is from an earlier build than a hashed one that the manifest names.
            let any = || {
                manifest
                    .entry_for(route)
                    .into_iter()
                    .chain(&plain)
                    .filter(|name| tree.contains_key(*name))
                    .min_by_key(|name| tree[*name].restored)
            };
            fresh.or_else(any).cloned()
        };
        let entries = Finder { tree: &tree, app: &app, script_of: &script_of, expects_npm: true }.find()?;
        Ok(Self { tree, tools, app, entries, manifest })
    }
}

/// Whether `file` is a script that `place` generated.
pub fn is_leftover(file: &File) -> bool {
    file.bytes().starts_with(MARKER.as_bytes())
}

pub fn read_app(root: &Path, tree: &Tree) -> Result<App> {
    let file = tree.get("app.json").ok_or_else(|| project::no_app_json(root))?;
    Ok(App::parse(Json::parse("app.json", file)?)?)
}

/// Takes every manifest out of `tree`, since none may ship, and returns the one to use.
fn take_manifest(root: &Path, tree: &mut Tree, named: Option<&Path>) -> Result<Manifest> {
    let is_candidate = |name: &str| path::extension(name) == "json" && matches!(path::dir_of(name), "" | ".vite");
    let candidates = tree.iter().filter(|(name, _)| is_candidate(name));
    let found: Vec<_> = candidates
        .filter_map(|(name, file)| Some((name.clone(), file.restored, Manifest::parse(file, tree)?)))
        .collect();

    let mut chosen = None;
    if let Some(named) = named {
        let inside = store::real_path(named)?
            .strip_prefix(store::real_path(root)?)
            .ok()
            .and_then(|name| relative_path::RelativePathBuf::from_path(name).ok());
        let file = inside.and_then(|name| tree.remove(name.as_str())).map_or_else(|| File::read(named), Ok)?;
        chosen = Some(Manifest::parse(&file, tree).ok_or_else(|| project::not_a_manifest(named))?);
    }
    tree.retain(|name, _| path::dir_of(name) != ".vite" && !found.iter().any(|(manifest, ..)| manifest == name));
    let newest = found.into_iter().min_by_key(|(_, restored, _)| *restored).map(|(.., manifest)| manifest);
    Ok(chosen.or(newest).unwrap_or_default())
}
