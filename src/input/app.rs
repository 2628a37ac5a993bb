//! app.json and ext.json, or game.json: the pages and packages that the user declared.

use serde_json::Value;

use super::threads::is_worker_dir;
use crate::base::diagnostic::{Diagnostic, project};
use crate::base::path;
use crate::host::{self, Host};
use crate::syntax::json::{Field, Json};

#[derive(Clone)]
pub struct App {
    pub json: Json,
    /// ext.json, if it is enabled. Each key in it replaces app.json's, so the app must work with either.
    pub ext: Option<Json>,
    pub subpackages: Vec<Subpackage>,
    /// The route of the page that the app opens with. A game has none.
    pub first_page: Option<String>,
    /// It differs from that if there is an `entryPagePath`.
    pub first_listed_page: Option<String>,
    /// The roots of the subpackages, and of the worker, that an earlier run generated.
    pub stale_roots: Vec<String>,
    pub enclaves: Vec<Enclave>,
    /// The directories of `agent.skills`, whose files the host finds by rules of its own.
    pub skill_dirs: Vec<String>,
    /// The directories of a game's local plugins. Their files are signed, so nothing may change them.
    pub sealed_dirs: Vec<String>,
    /// `resolveAlias`, longest prefix first.
    aliases: Vec<(String, String)>,
    /// The packages of `useExtendedLib`, each with the root under which it is there.
    extended: Vec<(String, &'static str)>,
}

#[derive(Clone)]
pub struct Subpackage {
    /// A directory or, in a game, perhaps one script.
    pub root: String,
    pub name: Option<String>,
    pub has_pages: bool,
    pub is_independent: bool,
    /// The names and providers of its own plugins.
    pub plugins: Vec<String>,
}

/// A directory whose scripts run apart from the app, and can require nothing outside it.
#[derive(Clone)]
pub struct Enclave {
    pub root: String,
    pub kind: EnclaveKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EnclaveKind {
    Workers { is_subpackage: bool },
    FunctionalPages,
    OpenData,
}

impl App {
    pub fn parse(host: &Host, json: Json, ext: Option<Json>) -> Result<Self, Diagnostic> {
        let root = json.root();
        root.members()?;
        if host.has_pages && root.get("pages").items()?.is_empty() {
            return Err(root.get("pages").expected(tr!("an array with at least one page")));
        }
        let ext = ext.filter(|ext| ext.root().get("extEnable").value() == Some(&Value::Bool(true)));

        let mut subpackages = Vec::new();
        let mut stale_roots = Vec::new();
        let mut extended = extended_libraries(&root, "");
        let mut sealed_dirs = local_plugins(&root, "")?;
        for config in std::iter::once(&json).chain(&ext) {
            let declared_elsewhere = subpackages.len();
            for declared in subpackage_list(config)? {
                let dir = inner_path(&declared.get("root"), "")?;
                extended.extend(extended_libraries(&declared, &dir));
                sealed_dirs.extend(local_plugins(&declared, &dir)?);
                if is_generated_field(&declared) {
                    stale_roots.push(dir);
                } else if !subpackages[..declared_elsewhere].iter().any(|other: &Subpackage| other.root == dir) {
                    subpackages.push(Subpackage::parse(host, &declared, dir, &subpackages)?);
                }
            }
        }
        stale_roots.extend(generated_worker_dir(&root).map(str::to_owned));
        let mut aliases = Vec::new();
        for (pattern, target) in root.get("resolveAlias").members()? {
            aliases.push((pattern.trim_end_matches('*').to_owned(), target.string()?.trim_end_matches('*').to_owned()));
        }
        aliases.sort_by_key(|(prefix, _)| std::cmp::Reverse(prefix.len()));
        let skills = root.get("agent").get("skills").items()?;
        let skill_dirs = skills.iter().map(|skill| inner_path(&skill.get("path"), "")).collect::<Result<_, _>>()?;

        let first_listed_page = root.get("pages").items()?.first().and_then(|page| inner_path(page, "").ok());
        let entry_page = Some(root.get("entryPagePath")).filter(|page| page.value().is_some());

        let app = Self {
            first_page: entry_page.and_then(|page| inner_path(&page, "").ok()).or(first_listed_page.clone()),
            first_listed_page,
            enclaves: enclaves(&root)?,
            subpackages,
            stale_roots,
            skill_dirs,
            sealed_dirs,
            aliases,
            extended,
            json,
            ext,
        };
        app.check_main_pages()?;
        Ok(app)
    }

    /// app.json, and then ext.json.
    pub fn configs(&self) -> impl Iterator<Item = &Json> {
        std::iter::once(&self.json).chain(&self.ext)
    }

    fn check_main_pages(&self) -> Result<(), Diagnostic> {
        let root = self.json.root();
        let tabs = tabs(&root)?.into_iter().map(|tab| tab.get("pagePath"));
        for page in root.get("pages").items()?.into_iter().chain(tabs.filter(|tab| tab.value().is_some())) {
            if let Some(subpackage) = self.subpackage_of(&inner_path(&page, "")?) {
                return Err(project::main_page_in_subpackage(page.string()?, &subpackage.root, page.excerpt()));
            }
        }
        Ok(())
    }

    pub fn subpackage_of(&self, file: &str) -> Option<&Subpackage> {
        self.subpackages.iter().find(|subpackage| path::is_inside(file, &subpackage.root))
    }

    pub fn is_sealed(&self, file: &str) -> bool {
        self.sealed_dirs.iter().any(|dir| path::is_inside(file, dir))
    }

    /// Whether `file` runs without the main package.
    pub fn is_apart(&self, file: &str) -> bool {
        self.subpackage_of(file).is_some_and(|subpackage| subpackage.is_independent)
            || self.enclaves.iter().any(|enclave| path::is_inside(file, &enclave.root))
    }

    /// Whether a page's script runs only when the page is opened.
    pub fn loads_code_lazily(&self) -> bool {
        self.json.root().get("lazyCodeLoading").value().is_some()
    }

    /// The routes of the tab bar's pages.
    pub fn tab_pages(&self) -> Vec<String> {
        let tabs = self.configs().flat_map(|config| tabs(&config.root())).flatten();
        tabs.filter_map(|tab| inner_path(&tab.get("pagePath"), "").ok()).collect()
    }

    /// The routes that must be in main: the first page, the tabs, and the page that `wx.openLocation` opens.
    pub fn start_pages(&self) -> Vec<String> {
        let location_page = self.json.root().get("openLocationPagePath").as_str().and_then(|page| path::join("", page));
        let first = self.first_page.iter().chain(&self.first_listed_page).cloned();
        first.chain(self.tab_pages()).chain(location_page).collect()
    }

    /// The packages that `useExtendedLib` gives to the subpackage at `root` alone.
    pub fn extended_in(&self, root: &str) -> impl Iterator<Item = &'static str> {
        self.extended.iter().filter(move |(dir, _)| dir == root).map(|(_, supplied)| *supplied)
    }

    /// The path from the root that an alias stands for.
    pub fn expand_alias(&self, specifier: &str) -> Option<String> {
        self.aliases.iter().find_map(|(prefix, target)| Some(format!("/{target}{}", specifier.strip_prefix(prefix)?)))
    }

    /// Whether `useExtendedLib` gives `user` the module or component `name`.
    pub fn is_extended(&self, user: &str, name: &str) -> bool {
        let name = name.rsplit_once("miniprogram_npm/").map_or(name, |(_, inside)| inside);
        let package = name.split('/').next();
        self.extended.iter().any(|(root, supplied)| package == Some(supplied) && path::is_inside(user, root))
    }
}

impl Subpackage {
    /// Whether a `preloadRule` means it by `name`.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name) || self.root == name.trim_matches('/')
    }

    fn parse(host: &Host, declared: &Field<'_>, root: String, others: &[Self]) -> Result<Self, Diagnostic> {
        let overlaps = |other: &&Self| {
            other.root == root || path::is_inside(&other.root, &root) || path::is_inside(&root, &other.root)
        };
        if let Some(other) = others.iter().find(overlaps) {
            return Err(project::roots_overlap(&root, &other.root, declared.get("root").excerpt()));
        } else if host.has_pages && declared.get("pages").value().is_none() {
            return Err(declared.get("pages").expected(tr!("an array, even if it is empty")));
        }
        let name = declared.get("name").as_str().map(str::to_owned);
        if name.is_some() && others.iter().any(|other| other.name == name) {
            return Err(declared.get("name").expected(tr!("a name that no other subpackage has")));
        }
        let has_pages = !declared.get("pages").items()?.is_empty();
        let mut plugins = Vec::new();
        for (name, plugin) in declared.get("plugins").members()? {
            plugins.push(name.to_owned());
            plugins.extend(plugin.get("provider").as_str().map(str::to_owned));
        }
        let subpackage = Self { root, name, has_pages, is_independent: declared.get("independent").flag()?, plugins };
        if subpackage.is_independent && subpackage.is_one_script() {
            return Err(declared
                .get("root")
                .expected(tr!("a directory with a game.js, since the subpackage is independent")));
        }
        Ok(subpackage)
    }

    pub fn is_one_script(&self) -> bool {
        !self.has_pages && self.root.ends_with(".js")
    }
}

/// The spelling of `subPackages` that WeChat will read in `config`.
pub fn subpackages_key(config: &Json) -> &'static str {
    let has = |key| config.root().get(key).value().is_some();
    let is_lower_case = has("subpackages") || (config.name == host::MINI_GAME.config && !has("subPackages"));
    if is_lower_case { "subpackages" } else { "subPackages" }
}

fn subpackage_list(config: &Json) -> Result<Vec<Field<'_>>, Diagnostic> {
    let key = subpackages_key(config);
    let ignored = config.root().get("subPackages");
    if key == "subpackages" && !ignored.items()?.iter().all(is_generated_field) {
        return Err(project::both_spellings(ignored.excerpt()));
    }
    config.root().get(key).items()
}

/// The user's own subpackages in `config`, each with its root.
pub fn own_subpackages(config: &Json) -> Result<Vec<(Field<'_>, String)>, Diagnostic> {
    let own = subpackage_list(config)?.into_iter().filter(|declared| !is_generated_field(declared));
    own.map(|declared| inner_path(&declared.get("root"), "").map(|root| (declared, root))).collect()
}

fn is_set(field: &Field<'_>) -> bool {
    field.value().is_some_and(|value| *value != false)
}

fn extended_libraries(package: &Field<'_>, root: &str) -> Vec<(String, &'static str)> {
    let used = host::EXTENDED_LIBRARIES.iter().filter(|(key, _)| is_set(&package.get("useExtendedLib").get(key)));
    used.map(|(_, supplied)| (root.to_owned(), *supplied)).collect()
}

fn local_plugins(package: &Field<'_>, root: &str) -> Result<Vec<String>, Diagnostic> {
    local_plugin_paths(package)?.iter().map(|dir| inner_path(dir, root)).collect()
}

pub fn local_plugin_paths<'a>(package: &Field<'a>) -> Result<Vec<Field<'a>>, Diagnostic> {
    let paths = package.get("plugins").members()?.into_iter().map(|(_, plugin)| plugin.get("path"));
    Ok(paths.filter(is_written).collect())
}

pub fn tabs<'a>(app: &Field<'a>) -> Result<Vec<Field<'a>>, Diagnostic> {
    app.get("tabBar").get("list").items()
}

/// WeChat takes an empty string for no value.
pub fn is_written(field: &Field<'_>) -> bool {
    field.as_str().is_some_and(|text| !text.is_empty())
}

/// The workers' directory, if an earlier run wrote that key.
pub fn generated_worker_dir<'a>(app: &Field<'a>) -> Option<&'a str> {
    app.get("workers").get("path").as_str().filter(|root| is_worker_dir(root))
}

fn enclaves(app: &Field<'_>) -> Result<Vec<Enclave>, Diagnostic> {
    let mut enclaves = Vec::new();
    let workers = app.get("workers");
    if is_set(&workers) && generated_worker_dir(app).is_none() {
        let dir = if workers.as_str().is_some() { workers.clone() } else { workers.get("path") };
        let kind = EnclaveKind::Workers { is_subpackage: workers.get("isSubpackage").flag()? };
        enclaves.push(Enclave { root: inner_path(&dir, "")?, kind });
    }
    if is_set(&app.get("functionalPages")) {
        enclaves.push(Enclave { root: "functional-pages".to_owned(), kind: EnclaveKind::FunctionalPages });
    }
    if is_set(&app.get("openDataContext")) {
        enclaves.push(Enclave { root: inner_path(&app.get("openDataContext"), "")?, kind: EnclaveKind::OpenData });
    }
    Ok(enclaves)
}

/// The path that `field` names below `dir`. It may not lead out of the app.
pub fn inner_path(field: &Field<'_>, dir: &str) -> Result<String, Diagnostic> {
    let joined = path::join(dir, field.string()?.trim_start_matches('/'))
        .filter(|joined| !joined.is_empty() && !joined.contains('\\'));
    joined.ok_or_else(|| field.expected(tr!("a path inside the app, written with `/`")))
}

fn is_generated_field(declared: &Field<'_>) -> bool {
    declared.value().is_some_and(is_generated)
}

/// Whether an element of `subPackages` is one that vpt writes.
pub fn is_generated(declared: &Value) -> bool {
    let (Some(name), Some(root)) = (declared["name"].as_str(), declared["root"].as_str()) else { return false };
    is_generated_name(name) && root.starts_with("sub") && path::name_of(root) == name
}

pub fn is_generated_name(name: &str) -> bool {
    name.strip_prefix("p_")
        .is_some_and(|digits| digits.len() == 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}
