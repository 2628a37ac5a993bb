//! What a directory says about its Mini Program: app.json, the entries, and the bundler's manifest.

pub mod app;
pub mod entries;
pub mod manifest;
pub mod resolve;
pub mod tools;

use std::path::Path;

use anyhow::Result;

use self::app::App;
use self::entries::{Entries, Finder};
use self::manifest::Manifest;
use self::tools::Tools;
use crate::base::diagnostic::project;
use crate::base::file::{Age, File};
use crate::base::path;
use crate::base::tree::Tree;
use crate::store;
use crate::syntax::json::Json;

/// Begins every script that `place` generates, so that one is never taken for input, even with the record lost.
pub const MARKER: &str = "/*vpt*/";

/// The module through which an app talks to vpt's runtime. Bundlers leave it external.
pub const API_SPECIFIER: &str = "vpt:runtime";

pub const CONFIG_NAME: &str = "vpt.config.json";
const ADOPTED_MANIFEST: &str = ".vite/named-manifest.json";

pub struct Project {
    /// The files under the app's root, less manifests and vpt's leftovers.
    pub tree: Tree,
    pub tools: Tools,
    pub app: App,
    pub entries: Entries,
    pub manifest: Manifest,
    /// The script that has been added to `tree` to stand for [`API_SPECIFIER`], if any script names it.
    pub api: Option<String>,
}

impl Project {
    /// `input` holds the files of `dir`.
    pub fn read(dir: &Path, input: &mut Tree, out: Option<&Path>, manifest: Option<&Path>) -> Result<Self> {
        let tools = Tools::read(input, Some(out.unwrap_or(dir)))?;
        let named = manifest.map(|file| adopt_manifest(dir, input, &tools.app_root, file)).transpose()?;
        let mut tree = input.subtree(&tools.app_root);
        let app = read_app(&dir.join(&tools.app_root), &tree)?;
        let was_placed = tree.get("app.js").is_some_and(is_leftover);
        tree.retain(|name, file| !is_leftover(file) && !app.stale_roots.iter().any(|root| path::is_inside(name, root)));
        let manifest = take_manifest(&mut tree, named.as_deref());
        tree.remove(CONFIG_NAME);

        let script_of = |route: &str| {
            let plain = ["js", "mjs", "cjs"].map(|extension| format!("{route}.{extension}"));
            let fresh = plain.iter().find(|name| tree.get(*name).is_some_and(|file| file.age < Age::Restored));
            // A restored script is from an earlier build than a hashed one that the manifest names.
            let any = || {
                manifest
                    .entry_for(route)
                    .into_iter()
                    .chain(&plain)
                    .filter(|name| tree.contains_key(*name))
                    .min_by_key(|name| tree[*name].age >= Age::Restored)
            };
            fresh.or_else(any).cloned()
        };
        if was_placed && script_of("app").is_none() {
            return Err(project::placed_without_record(dir).into());
        }
        let entries = Finder { tree: &tree, app: &app, script_of: &script_of, expects_npm: true }.find()?;
        let api = add_api(&mut tree)?;
        Ok(Self { tree, tools, app, entries, manifest, api })
    }

    /// Whether WeChat itself reads this JSON file.
    pub fn is_configuration(&self, file: &str) -> bool {
        let named = ["sitemapLocation", "themeLocation"]
            .map(|key| self.app.json.root().get(key).string().ok().and_then(|name| path::join("", name)));
        matches!(file, "app.json" | "sitemap.json" | "ext.json")
            || crate::host::is_project_file(file)
            || named.iter().any(|name| name.as_deref() == Some(file))
            || self.tree.contains_key(&format!("{}.wxml", path::without_extension(file)))
    }
}

fn add_api(tree: &mut Tree) -> Result<Option<String>> {
    let is_mentioned = |word: &str| {
        tree.iter()
            .any(|(name, file)| path::is_script(name) && memchr::memmem::find(file.bytes(), word.as_bytes()).is_some())
    };
    if !is_mentioned(API_SPECIFIER) {
        return Ok(None);
    }
    // A namespace import would otherwise bring in all the code for unloading.
    let exports: Vec<_> = ["ready", "onMiss"].into_iter().chain(is_mentioned("unload").then_some("unload")).collect();
    let code = crate::syntax::js::embed::compact(&[include_str!("../../runtime-js/api.js")], &exports)?;
    let (name, mut file) = (
        path::under(&tree.unused_dir("vpt-api"), "runtime.js"),
        File::new(format!("{code}export{{{}}}", exports.join(","))),
    );
    // It is no sign of a new build.
    file.age = Age::Restored;
    tree.insert(name.clone(), file);
    Ok(Some(name))
}

/// Whether `file` is a script that `place` generated.
pub fn is_leftover(file: &File) -> bool {
    file.bytes().starts_with(MARKER.as_bytes())
}

pub fn read_app(root: &Path, tree: &Tree) -> Result<App> {
    let file = tree.get("app.json").ok_or_else(|| project::no_app_json(root))?;
    Ok(App::parse(Json::parse("app.json", file)?)?)
}

/// The name under the app's root of the manifest `file`. One from elsewhere joins `input`, so that the record keeps it.
fn adopt_manifest(dir: &Path, input: &mut Tree, root: &str, file: &Path) -> Result<String> {
    let real = store::real_path(file)?;
    let inside = real
        .strip_prefix(store::real_path(&dir.join(root))?)
        .ok()
        .and_then(|name| relative_path::RelativePathBuf::from_path(name).ok());
    let name = match inside.map(|name| name.into_string()).filter(|name| input.contains_key(&path::under(root, name))) {
        Some(name) => name,
        None => {
            input.insert(path::under(root, ADOPTED_MANIFEST), store::read_file(file)?);
            ADOPTED_MANIFEST.to_owned()
        }
    };
    Manifest::parse(&input[&path::under(root, &name)], &Tree::default())
        .ok_or_else(|| project::not_a_manifest(file))?;
    Ok(name)
}

/// Takes every manifest out of `tree`, since none may ship, and returns the one to use.
fn take_manifest(tree: &mut Tree, named: Option<&str>) -> Manifest {
    let is_candidate = |name: &str| {
        Some(name) == named || (path::extension(name) == "json" && matches!(path::dir_of(name), "" | ".vite"))
    };
    let candidates = tree.iter().filter(|(name, _)| is_candidate(name));
    let found: Vec<_> = candidates
        .filter_map(|(name, file)| Some((name.clone(), file.age >= Age::Restored, Manifest::parse(file, tree)?)))
        .collect();
    tree.retain(|name, _| path::dir_of(name) != ".vite" && !found.iter().any(|(manifest, ..)| manifest == name));
    let best = found.into_iter().min_by_key(|(name, restored, _)| (Some(name.as_str()) != named, *restored));
    best.map(|(.., manifest)| manifest).unwrap_or_default()
}
