//! The app in a directory, as the later stages see it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::app::App;
use super::classify::Class;
use super::derivation::Derivation;
use super::entries::{ComponentUse, Entries, Entry, EntryKind, EntrySearch, Placeholders};
use super::framework::Framework;
use super::libraries::Libraries;
use super::manifest::Manifest;
use super::marks::{self, is_leftover};
use super::threads::{Home, Threads};
use super::tools::Tools;
use super::{builds, conditional, layouts};
use crate::base::diagnostic::project;
use crate::base::file::File;
use crate::base::path;
use crate::base::tree::Tree;
use crate::host::{self, Host};
use crate::syntax::json::{Field, Json};

/// The module through which an app talks to vpt's runtime. Bundlers leave it external.
pub const API_SPECIFIER: &str = "vpt:runtime";

pub const CONFIG_NAME: &str = "vpt.config.json";

/// Of the scripts that a bundler takes. Where two exist, the JavaScript was most likely compiled from the TypeScript.
pub const SOURCE_EXTENSIONS: [&str; 7] = ["ts", "mts", "tsx", "js", "mjs", "jsx", "cjs"];

#[derive(Clone)]
pub struct Project {
    /// The files under the app's root, less manifests and vpt's leftovers.
    pub tree: Tree,
    pub tools: Tools,
    pub app: App,
    pub entries: Entries,
    pub manifest: Manifest,
    /// The framework that built it.
    pub framework: Option<Framework>,
    /// The script that has been added to `tree` to stand for [`API_SPECIFIER`], if any script names it.
    pub api: Option<String>,
    /// Whether the output replaces the input, and so must keep the project's tooling.
    pub is_in_place: bool,
    /// Whether the output is for hot reload. A script's text must then not depend on who uses it.
    pub is_hot: bool,
    /// The files under the app's root that will lie beside the output, and that vpt must leave alone.
    pub bystanders: Tree,
    /// For the scripts of `tree` that a pass has made in memory.
    pub derivations: FxHashMap<String, Derivation>,
    /// For each script, the scripts of vpt's that it is to require before it runs.
    pub preludes: BTreeMap<String, Vec<String>>,
    pub libraries: Libraries,
    /// `None` until a pass has given the app a worker.
    pub threads: Option<Threads>,
    has_typescript: bool,
    /// For each file of `tree`.
    classes: FxHashMap<String, Class>,
}

/// What the command line knows of a directory.
pub struct Origin<'a> {
    /// For messages.
    pub dir: &'a Path,
    /// The manifest that the user named, by its path under the app's root.
    pub manifest: Option<&'a str>,
    pub is_in_place: bool,
}

impl Project {
    /// Also marks the files of `input` that a new build has made stale.
    pub fn read(input: &mut Tree, tools: Tools, origin: &Origin<'_>) -> Result<Self> {
        let mut tree = input.subtree(&tools.app_root);
        conditional::compile(&mut tree, &tools)?;
        let host = tools.host;
        let app = read_app(host, &origin.dir.join(&tools.app_root), &tree)?;
        layouts::check_host(&tree, &app)?;
        let was_placed = tree.get(&host.entry_script()).is_some_and(is_leftover);
        tree.retain(|name, file| !is_leftover(file) && !app.stale_roots.iter().any(|root| path::is_inside(name, root)));
        let manifest = builds::take_manifest(&mut tree, origin.manifest);
        tree.remove(CONFIG_NAME);

        let has_typescript = tools.has_plugin("typescript");
        if was_placed && builds::entry_script(&tree, &manifest, has_typescript, host.entry).is_none() {
            return Err(project::placed_without_record(origin.dir).into());
        }
        let framework = Framework::of(&tree);
        let entries = find_entries(&tree, &tools, &app, &manifest, framework)?;
        layouts::check_typescript(&tree, &entries)?;
        builds::mark_outdated(&mut tree, input, &entries);
        let api = add_api(&mut tree)?;
        Ok(Self {
            framework,
            is_in_place: origin.is_in_place,
            is_hot: false,
            bystanders: Tree::default(),
            derivations: FxHashMap::default(),
            preludes: BTreeMap::new(),
            libraries: Libraries::default(),
            threads: None,
            classes: classify(&tree, &tools),
            tree,
            tools,
            app,
            entries,
            manifest,
            api,
            has_typescript,
        })
    }

    /// The app that a bundler is yet to build. `tree` holds the files under its root, which is `dir`.
    pub fn of_sources(mut tree: Tree, tools: Tools, dir: &Path) -> Result<Self> {
        conditional::compile(&mut tree, &tools)?;
        let host = tools.host;
        let app = read_app(host, dir, &tree)?;
        let script_of = |route: &str| {
            let mut names = SOURCE_EXTENSIONS.iter().map(|extension| format!("{route}.{extension}"));
            names.find(|name| tree.contains_key(name))
        };
        let entries = EntrySearch {
            host,
            tree: &tree,
            app: &app,
            script_of: &script_of,
            expects_npm: false,
            placeholders: Placeholders::Added,
        }
        .run()?;
        entries.faults.check()?;
        Ok(Self {
            classes: classify(&tree, &tools),
            tree,
            tools,
            app,
            entries,
            manifest: Manifest::default(),
            framework: None,
            api: None,
            is_in_place: false,
            is_hot: false,
            bystanders: Tree::default(),
            derivations: FxHashMap::default(),
            preludes: BTreeMap::new(),
            libraries: Libraries::default(),
            threads: None,
            has_typescript: true,
        })
    }

    /// Its framework, unless one of vpt's plugins took part in the build.
    pub fn stock_framework(&self) -> Option<Framework> {
        if self.manifest.is_from_plugin { None } else { self.framework }
    }

    /// Whether a framework has made `script` from its sources. It copies those of native components and of npm's.
    pub fn is_generated(&self, script: &str) -> bool {
        let is_copied = script.split('/').any(|dir| matches!(dir, "wxcomponents" | "static" | "miniprogram_npm"));
        self.framework.is_some() && self.is_script(script) && !is_copied
    }

    pub fn asks_for_skyline(&self, entry: &Entry) -> bool {
        let renderer = |json: &Json| json.root().get("renderer").as_str().map(|name| name == "skyline");
        let is_default = || entry.kind == EntryKind::Page && renderer(&self.app.json) == Some(true);
        entry.json.as_ref().and_then(renderer).unwrap_or_else(is_default)
    }

    pub fn host(&self) -> &'static Host {
        self.tools.host
    }

    /// The same app, with some of its scripts rewritten. Those that were TypeScript are JavaScript now.
    pub fn with_tree(&self, tree: Tree) -> Self {
        let mut project = Self { classes: classify(&tree, &self.tools), tree, ..self.clone() };
        project.derivations.retain(|name, _| project.tree.get(name).is_some_and(|it| it.hash == self.tree[name].hash));
        for entry in project.entries.by_route.values_mut().filter(|entry| !project.tree.contains_key(&entry.script)) {
            entry.script = path::with_extension(&entry.script, "js");
        }
        project
    }

    /// The app once the user has edited its files, so that they are those of `tree`.
    pub fn revised(&self, tree: Tree) -> Result<Self> {
        let app = read_app(self.host(), Path::new(""), &tree)?;
        let entries = find_entries(&tree, &self.tools, &app, &self.manifest, self.framework)?;
        Ok(Self { classes: classify(&tree, &self.tools), tree, app, entries, ..self.clone() })
    }

    /// Whether `file` is the user's own work, and no tool would write it again.
    pub fn is_handwritten(&self, file: &str) -> bool {
        let is_bundled = self.manifest.chunks.contains_key(file) || self.has_own_map(file);
        self.framework.is_none() && !is_bundled && !path::is_built_npm(file) && self.api.as_deref() != Some(file)
    }

    /// Where `used` is written.
    pub fn field_of(&self, used: &ComponentUse) -> Field<'_> {
        let json = self.entries.by_route.get(&used.user).and_then(|entry| entry.json.as_ref());
        used.field.iter().fold(json.unwrap_or(&self.app.json).root(), |field, key| field.get(key))
    }

    pub fn is_library_loader(&self, script: &str) -> bool {
        self.libraries.loader.as_deref() == Some(script)
    }

    /// Whether vpt has added `script` for the sake of its worker.
    pub fn is_for_worker(&self, script: &str) -> bool {
        self.threads.as_ref().is_some_and(|threads| threads.added.contains(script))
    }

    /// Whether `script` has `'use worker'`, and so holds only the stubs that vpt has written.
    pub fn is_worker_stub(&self, script: &str) -> bool {
        self.threads.as_ref().is_some_and(|threads| threads.homes.get(script) == Some(&Home::Worker))
    }

    /// Whether `script` is a `'use shared'` module, in an app that has a worker.
    pub fn is_shared_with_worker(&self, script: &str) -> bool {
        let listed = self.manifest.module_files.get(script).and_then(|source| self.manifest.threads.get(source));
        let script = listed.map_or(script, |module| &module.script);
        self.threads.as_ref().is_some_and(|threads| threads.homes.get(script) == Some(&Home::App))
    }

    /// The script that the user knows `name` by. It is another only for a part.
    pub fn origin_of<'a>(&'a self, name: &'a str) -> &'a str {
        self.derivations.get(name).map_or(name, |derivation| &derivation.origin)
    }

    /// Whether the user has a source map beside `script`.
    pub fn has_own_map(&self, script: &str) -> bool {
        let is_there = || self.tree.contains_key(&format!("{script}.map"));
        self.derivations.get(script).map_or_else(is_there, |derivation| derivation.had_map)
    }

    /// The script `file` as the user has it.
    fn as_written<'a>(&'a self, name: &'a str, file: &'a File) -> (&'a str, &'a File) {
        self.derivations.get(name).map_or((name, file), |derivation| (&derivation.origin, &derivation.file))
    }

    /// Whether `file` was written for the tools' transpiler, as a framework's build is. A plain bundler's chunk has been
    /// checked and compiled already, so the language's own rules hold for it.
    pub fn is_transpiled(&self, name: &str, file: &File) -> bool {
        let (name, file) = self.as_written(name, file);
        marks::was_transpiled(file).unwrap_or_else(|| {
            (name.ends_with(".ts") || (name.ends_with(".js") && self.tools.transpiles()))
                && self.is_open_to_tools(name, file)
                && (self.framework.is_some() || !self.manifest.chunks.contains_key(name))
                && self.api.as_deref() != Some(name)
        })
    }

    /// Whether the tools would do to the script `file` what their settings say.
    pub fn is_open_to_tools(&self, name: &str, file: &File) -> bool {
        let (name, file) = self.as_written(name, file);
        file.bytes().len() < host::UNTOUCHED_SCRIPT_LENGTH && (name.ends_with(".ts") || !self.tools.exempts(name))
    }

    /// Whether the developer tools open it as a project, so that their rules for plain scripts hold.
    pub fn has_project_file(&self) -> bool {
        self.tools.file.is_some()
    }

    pub fn is_script(&self, file: &str) -> bool {
        let is_typescript = self.has_typescript && file.ends_with(".ts") && !file.ends_with(".d.ts");
        (path::is_script(file) || is_typescript) && !self.app.is_sealed(file)
    }

    /// The file that the host runs as `stem.js`.
    pub fn host_script(&self, stem: &str) -> Option<String> {
        let candidates = ["ts", "js"].map(|extension| format!("{stem}.{extension}"));
        candidates.into_iter().find(|file| self.is_script(file) && self.tree.contains_key(file))
    }

    /// A file that vpt makes up belongs to the app.
    pub fn class(&self, file: &str) -> Class {
        self.classes.get(file).copied().unwrap_or(Class::App)
    }

    /// The files of `tree` whose class passes `test`.
    pub fn files(&self, test: impl Fn(Class) -> bool) -> impl Iterator<Item = &str> {
        self.tree.keys().map(String::as_str).filter(move |file| test(self.class(file)))
    }

    /// Whether `file` is tooling that an output elsewhere does without, unless the app can load it.
    pub fn leaves_behind(&self, file: &str) -> bool {
        !self.is_in_place && self.class(file).is_tooling()
    }

    /// Whether WeChat itself reads this JSON file, on behalf of the whole app.
    pub fn is_app_config(&self, file: &str) -> bool {
        let named = |key| self.app.json.root().get(key).as_str().and_then(|name| path::join("", name));
        file == self.host().config
            || matches!(file, "sitemap.json" | "ext.json")
            || ["sitemapLocation", "themeLocation"].into_iter().any(|key| named(key).as_deref() == Some(file))
    }

    /// Whether `file` is the JSON of a page or component, be that used or not. uni-app writes no script for a component
    /// that is imported and never rendered.
    pub fn is_unit_config(&self, file: &str) -> bool {
        let is_of_component = || {
            let json = self.tree.get(file).and_then(|json| Json::parse(file, json).ok());
            json.is_some_and(|json| json.root().get("component").flag().unwrap_or(false))
        };
        file.strip_suffix(".json").is_some_and(|route| {
            self.tree.contains_key(&format!("{route}.wxml"))
                && (self.entries.by_route.contains_key(route) || self.host_script(route).is_some() || is_of_component())
        })
    }
}

fn find_entries(
    tree: &Tree,
    tools: &Tools,
    app: &App,
    manifest: &Manifest,
    framework: Option<Framework>,
) -> Result<Entries> {
    let script_of = |route: &str| builds::entry_script(tree, manifest, tools.has_plugin("typescript"), route);
    let placeholders = match framework {
        _ if manifest.is_from_plugin => Placeholders::Added,
        Some(_) => Placeholders::AddedWithWarning,
        None => Placeholders::Required,
    };
    Ok(EntrySearch { host: tools.host, tree, app, script_of: &script_of, expects_npm: true, placeholders }.run()?)
}

fn classify(tree: &Tree, tools: &Tools) -> FxHashMap<String, Class> {
    tree.iter().map(|(name, file)| (name.clone(), Class::of(tree, tools, name, builds::is_outdated(file)))).collect()
}

fn add_api(tree: &mut Tree) -> Result<Option<String>> {
    let is_mentioned = |word: &str| {
        tree.iter().any(|(name, file)| (path::is_script(name) || name.ends_with(".ts")) && file.contains(word))
    };
    if !is_mentioned(API_SPECIFIER) {
        return Ok(None);
    }
    // A namespace import would otherwise bring in all the code for these.
    let mentioned = ["unload", "onDownloadProgress", "onLoadFailure"].into_iter().filter(|name| is_mentioned(name));
    let exports: Vec<_> = ["ready", "onMiss"].into_iter().chain(mentioned).collect();
    let code = crate::syntax::js::embed::compact(&[include_str!("../../runtime-js/api.js")], &exports)?;
    let name = path::under(&tree.unused_dir("vpt-api"), "runtime.js");
    tree.insert(name.clone(), File::new(format!("{code}export{{{}}}", exports.join(","))));
    Ok(Some(name))
}

fn read_app(host: &Host, root: &Path, tree: &Tree) -> Result<App> {
    let file = tree.get(host.config).ok_or_else(|| project::no_app_json(root))?;
    let ext = match tree.get("ext.json") {
        Some(file) if host.has_pages => Some(Json::parse("ext.json", file)?),
        _ => None,
    };
    Ok(App::parse(host, Json::parse(host.config, file)?, ext)?)
}
