//! Scans scripts in parallel, each as soon as another is found to name it.

use std::sync::{Arc, Mutex};

use indexmap::IndexSet;
use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::node::Role;
use crate::base::diagnostic::Diagnostic;
use crate::base::file::File;
use crate::base::memo::Memo;
use crate::base::path;
use crate::input::Project;
use crate::input::entries::EntryKind;
use crate::input::framework::Framework;
use crate::input::resolve::{Loader, Resolution, resolve};
use crate::scan::{Certainty, Dialect, Facts, Form, Handover, Request, RequestKind, scan_json, scan_script};
use crate::syntax::js::lower::Edition;

const UNPOISONED: &str = "nothing that can panic runs under the lock";

#[derive(Default)]
pub struct ScanCache {
    scripts: Memo<Result<Arc<Facts>, Diagnostic>>,
    pub(super) markup: Memo<Result<Role, Diagnostic>>,
    signs: Memo<Option<Regex>>,
}

impl ScanCache {
    pub fn remembering() -> Self {
        Self { scripts: Memo::remembering(), markup: Memo::remembering(), signs: Memo::remembering() }
    }

    pub fn sweep(&mut self, failed: bool) {
        self.scripts.sweep(failed);
        self.markup.sweep(failed);
        self.signs.sweep(failed);
    }
}

pub struct Reader<'a, 'c> {
    pub project: &'a Project,
    cache: &'c ScanCache,
    /// `None` leaves it to the project's settings.
    target: Option<Edition>,
    /// What a script must hold for a path in it to matter. `None` if any may.
    path_sign: Option<Regex>,
    registering: FxHashSet<&'a str>,
    /// `None` while a script is being scanned.
    scanned: Mutex<FxHashMap<String, Option<Arc<Scanned>>>>,
    loadable: Mutex<FxHashSet<String>>,
}

pub struct Scanned {
    pub facts: Result<Arc<Facts>, Diagnostic>,
    /// One for each request.
    pub resolutions: Vec<Resolution>,
    pub is_transpiled: bool,
}

impl<'a, 'c> Reader<'a, 'c> {
    pub fn new(project: &'a Project, target: Option<Edition>, cache: &'c ScanCache) -> Self {
        let registering = project
            .entries
            .by_route
            .values()
            .filter(|entry| matches!(entry.kind, EntryKind::Page | EntryKind::Component));
        let registering = registering.map(|entry| entry.script.as_str()).collect();
        Self {
            project,
            cache,
            target,
            path_sign: path_sign(project).and_then(|pattern| cache.signs.get(&pattern, || Regex::new(&pattern).ok())),
            registering,
            scanned: Mutex::default(),
            loadable: Mutex::default(),
        }
    }

    /// Scans `files`, and all that they lead to.
    pub fn prefetch<'f>(&self, files: impl IntoIterator<Item = &'f str> + Send) {
        rayon::scope(|scope| files.into_iter().for_each(|file| self.spawn(scope, file)));
    }

    pub fn get(&self, file: &str) -> Arc<Scanned> {
        let known = || self.lock().get(file).cloned().flatten();
        known().unwrap_or_else(|| {
            self.prefetch([file]);
            known().expect("it has just been scanned")
        })
    }

    /// Whether `file` can run to its end: it parses, and so does all that it is sure to load, which is there.
    pub fn can_load(&self, file: &str) -> bool {
        let mut met = IndexSet::from([file.to_owned()]);
        let mut next = 0;
        while let Some(name) = met.get_index(next) {
            next += 1;
            if self.loadable.lock().expect(UNPOISONED).contains(name) {
                continue;
            }
            let scanned = self.get(name);
            let Ok(facts) = &scanned.facts else { return false };
            for (index, (request, resolution)) in facts.requests.iter().zip(&scanned.resolutions).enumerate() {
                match resolution {
                    _ if request.certainty != Certainty::Always => {}
                    Resolution::Provided => {}
                    Resolution::Found(target, _)
                        if scanned.is_transpiled || self.has_imported_names(facts, index, target) =>
                    {
                        met.insert(target.clone());
                    }
                    _ => return false,
                }
            }
        }
        self.loadable.lock().expect(UNPOISONED).extend(met);
        true
    }

    fn has_imported_names(&self, importer: &Facts, request: usize, target: &str) -> bool {
        let scanned = self.get(target);
        let Some(source) =
            scanned.facts.as_ref().ok().filter(|it| matches!(it.form, Form::Esm) && it.module.stars.is_empty())
        else {
            return true;
        };
        let mut names =
            importer.module.imports.iter().filter(|import| import.request == request).flat_map(|import| &import.name);
        names.all(|name| source.module.exports.contains_key(name))
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, FxHashMap<String, Option<Arc<Scanned>>>> {
        self.scanned.lock().expect(UNPOISONED)
    }

    fn spawn<'s>(&'s self, scope: &rayon::Scope<'s>, file: &str) {
        let mut scanned = self.lock();
        if scanned.contains_key(file) {
            return;
        }
        scanned.insert(file.to_owned(), None);
        drop(scanned);
        let file = file.to_owned();
        scope.spawn(move |scope| {
            let scanned = self.scan(&file, &self.project.tree[&file]);
            for resolution in &scanned.resolutions {
                if let Resolution::Found(target, _) = resolution {
                    self.spawn(scope, target);
                }
            }
            self.lock().insert(file, Some(Arc::new(scanned)));
        });
    }

    pub fn scan(&self, name: &str, file: &File) -> Scanned {
        let is_transpiled = self.project.is_transpiled(name, file);
        let registers = self.registering.contains(name);
        let finds_paths = registers || self.path_sign.as_ref().is_none_or(|sign| sign.is_match(file.bytes()));
        let dialect = Dialect {
            target: self.target.unwrap_or_default(),
            is_derived: self.project.derivations.contains_key(name),
            is_transpiled,
            is_sloppy: self.project.tools.is_on("disableUseStrict"),
            handover: self.handover(name, file, is_transpiled),
            finds_paths,
        };
        let facts = self.cache.scripts.get((name, file.hash, dialect), || {
            let text = file.text(name)?;
            Ok(Arc::new(if name.ends_with(".json") {
                scan_json(name, text)?
            } else {
                scan_script(name, text, dialect)?
            }))
        });
        let requests = facts.iter().flat_map(|facts| &facts.requests);
        let resolutions = requests.map(|request| self.resolve(name, request, is_transpiled)).collect();
        Scanned { facts, resolutions, is_transpiled }
    }

    fn handover(&self, name: &str, file: &File, is_transpiled: bool) -> Handover {
        if !self.project.tools.writes_es5() || !self.project.is_open_to_tools(name, file) {
            Handover::Never
        } else if is_transpiled && self.target.is_none() {
            // Under hot reload one script travels in another's file, so the tools must treat them alike.
            if self.project.is_hot { Handover::Always } else { Handover::IfAffected }
        } else {
            Handover::IfNeeded
        }
    }

    fn resolve(&self, importer: &str, request: &Request, is_transpiled: bool) -> Resolution {
        let is_require = matches!(request.kind, RequestKind::Require | RequestKind::RequireAsync);
        let loader = if is_require || is_transpiled { Loader::Host } else { Loader::Module };
        match resolve(self.project, importer, &request.specifier, loader) {
            // The host's `require` reads no JSON, and finds no file that was not uploaded.
            Resolution::Found(file, _)
                if is_require && (file.ends_with(".json") || !self.project.class(&file).is_offered()) =>
            {
                Resolution::Missing
            }
            other => other,
        }
    }
}

/// In an app with no assets, a path can only name a page or a component. Large libraries name none, and are spared a walk.
fn path_sign(project: &Project) -> Option<String> {
    let is_nameable = |file: &String| {
        project.host().is_asset(file)
            && !project.is_unit_config(file)
            && !project.is_app_config(file)
            && !file.ends_with(".css")
    };
    // The name of a related component may be a constant in any script.
    let components = project.entries.by_route.values().filter(|entry| entry.kind == EntryKind::Component);
    let may_relate = || project.tree.iter().any(|(name, file)| project.is_script(name) && file.contains("relations"));
    if project.stock_framework() == Some(Framework::Uni { has_vue_2: false })
        || project.tree.keys().any(is_nameable)
        || (components.count() > 1 && may_relate())
    {
        return None;
    }
    let routes = project.entries.by_route.keys().filter(|route| *route != project.host().entry);
    let ends = routes.map(|route| match path::name_of(route) {
        "index" => format!("{}/index", regex::escape(path::name_of(path::dir_of(route)))),
        name => format!("/{}", regex::escape(name)),
    });
    Some(ends.collect::<Vec<_>>().join("|"))
}
