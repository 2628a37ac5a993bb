//! Scans scripts in parallel, each as soon as another is found to name it.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::base::diagnostic::Diagnostic;
use crate::base::file::File;
use crate::base::memo::Memo;
use crate::host;
use crate::input::Project;
use crate::input::resolve::{Loader, Resolution, resolve};
use crate::place::scan::{Dialect, Facts, Request, RequestKind, scan_json, scan_script};
use crate::syntax::js::lower::Target;

pub type ScanCache = Memo<Result<Arc<Facts>, Diagnostic>>;

pub struct Reader<'a, 'c> {
    pub project: &'a Project,
    cache: &'c ScanCache,
    target: Target,
    finds_paths: bool,
    /// `None` while a script is being scanned.
    scanned: Mutex<FxHashMap<String, Option<Arc<Scanned>>>>,
}

pub struct Scanned {
    pub facts: Result<Arc<Facts>, Diagnostic>,
    /// One for each request.
    pub resolutions: Vec<Resolution>,
    pub is_transpiled: bool,
}

impl<'a, 'c> Reader<'a, 'c> {
    pub fn new(project: &'a Project, target: Target, cache: &'c ScanCache) -> Self {
        let is_nameable = |file: &String| {
            host::is_asset(file)
                && !project.is_unit_config(file)
                && !project.is_app_config(file)
                && !file.ends_with(".css")
        };
        let finds_paths = !project.entries.uses.is_empty() || project.tree.keys().any(is_nameable);
        Self { project, cache, target, finds_paths, scanned: Mutex::default() }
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

    fn lock(&self) -> std::sync::MutexGuard<'_, FxHashMap<String, Option<Arc<Scanned>>>> {
        self.scanned.lock().expect("nothing that can panic runs under the lock")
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
        let is_transpiled = self.is_transpiled(name, file);
        let dialect = Dialect { target: self.target, is_transpiled, finds_paths: self.finds_paths };
        let facts = self.cache.get((name, file.hash, dialect), || {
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

    /// A bundler's chunk has been checked and compiled already, so the language's own rules hold for it.
    fn is_transpiled(&self, name: &str, file: &File) -> bool {
        let Project { tools, manifest, api, .. } = self.project;
        let is_for_tools =
            name.ends_with(".ts") || (name.ends_with(".js") && tools.transpiles() && !tools.exempts(name));
        is_for_tools
            && file.bytes().len() < host::UNTOUCHED_SCRIPT_LENGTH
            && !manifest.chunks.contains_key(name)
            && api.as_deref() != Some(name)
    }

    fn resolve(&self, importer: &str, request: &Request, is_transpiled: bool) -> Resolution {
        let is_require = matches!(request.kind, RequestKind::Require | RequestKind::RequireAsync);
        let loader = if is_require || is_transpiled { Loader::Host } else { Loader::Module };
        match resolve(self.project, importer, &request.specifier, loader) {
            // The host's `require` reads no JSON, and finds no file that was not uploaded.
            Resolution::Found(file, _)
                if is_require && (file.ends_with(".json") || self.project.tools.ignores(&file)) =>
            {
                Resolution::Missing
            }
            other => other,
        }
    }
}
