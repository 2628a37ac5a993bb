//! What a bundler must be told of an app's source, since it knows none of WeChat's ways to load a file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

use crate::base::path;
use crate::base::tree::Tree;
use crate::input::resolve::{Loader, Resolution, resolve};
use crate::input::{Class, Project, SOURCE_EXTENSIONS};
use crate::scan::{Dialect, Facts, Form, Request, RequestKind, scan_script};
use crate::syntax::js::lower::Edition;
use crate::syntax::js::quote;

/// The host's `require`, hidden from the bundler. It is as long as that word, which the plugin puts back.
const HIDDEN_REQUIRE: &str = "$vptReq";

const PREPROCESSED: [&str; 3] = ["less", "scss", "sass"];

/// Paths are from the app's root.
#[derive(Serialize)]
pub struct Sources {
    /// The script to build for each route, and for each other path at which the host will ask for one.
    pub entries: IndexMap<String, String>,
    /// What to read in place of the scripts that call the host's `require`.
    rewritten: BTreeMap<String, String>,
    /// The Less and Sass of pages and components, if the tools are not going to compile it.
    styles: Vec<String>,
    /// The files, other than those that the bundler reads, on which all this depends.
    watched: Vec<String>,
    /// CommonJS that the bundler cannot take, and that ships as it is.
    #[serde(skip)]
    native: BTreeSet<String>,
    #[serde(skip)]
    project: Project,
}

/// Where a specifier leads, by rules that the bundler does not know.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Lead {
    /// It is not bundled, and this specifier stands for it.
    External(String),
    File(String),
    /// To this file beside the importer, unless a package has the name.
    Sibling(String),
}

impl Sources {
    pub fn of(project: Project, bundles_commonjs: bool) -> Self {
        let scripts = scan_all(&project);
        let is_commonjs = |name: &str| scripts.get(name).is_some_and(|facts| matches!(facts.form, Form::CommonJs));
        let is_native = |name: &&String| !bundles_commonjs && path::is_script(name) && is_commonjs(name);
        let native: BTreeSet<_> = scripts.keys().filter(is_native).cloned().collect();

        let routes = &project.entries.by_route;
        let mut entries: IndexMap<_, _> =
            routes.iter().map(|(route, entry)| (route.clone(), entry.script.clone())).collect();
        let mut rewritten = BTreeMap::new();
        for (name, facts) in &scripts {
            let calls = host_calls(&project, name, facts, bundles_commonjs);
            for (_, target) in &calls {
                entries.entry(path::without_extension(target).to_owned()).or_insert_with(|| target.clone());
            }
            if !calls.is_empty() && !native.contains(name) {
                let text = project.tree[name].text(name).expect("it has been scanned");
                let is_wrapped = |target: &str| bundles_commonjs && is_commonjs(target);
                rewritten.insert(name.clone(), hide_calls(text, facts, &calls, is_wrapped));
            }
        }
        entries.retain(|_, script| !path::is_built_npm(script) && !native.contains(script));

        let beside_units = |extensions: &[&str]| -> Vec<String> {
            let names = routes.keys().flat_map(|route| extensions.iter().map(move |end| format!("{route}.{end}")));
            names.filter(|name| project.tree.contains_key(name) && !path::is_built_npm(name)).collect()
        };
        let mut styles = beside_units(&PREPROCESSED);
        styles.retain(|style| !project.tools.style_extensions().contains(&path::extension(style)));
        let watched = beside_units(&["json"]).into_iter().chain(native.iter().cloned()).collect();
        Self { entries, rewritten, styles, watched, native, project }
    }

    pub fn lead(&self, importer: &str, specifier: &str) -> Option<Lead> {
        let alias = if !path::is_relative(specifier) { self.project.app.expand_alias(specifier) } else { None };
        match resolve(&self.project, importer, specifier, Loader::Module) {
            Resolution::Found(file, _) if path::is_built_npm(&file) || self.native.contains(&file) => {
                Some(Lead::External(format!("/{file}")))
            }
            Resolution::Provided if self.project.app.is_extended(importer, specifier) => {
                Some(Lead::External(specifier.to_owned()))
            }
            _ if path::is_relative(specifier) => None,
            Resolution::Found(file, _) if alias.is_some() || specifier.starts_with('/') => Some(Lead::File(file)),
            Resolution::Found(file, _) => Some(Lead::Sibling(file)),
            _ => path::join("", &alias?).map(Lead::File),
        }
    }

    /// Those of the source's files that the bundler does not build. `tree` may be newer than `self`.
    pub fn unbundled(&self, mut tree: Tree) -> Tree {
        let tools = &self.project.tools;
        tree.retain(|name, _| {
            let extension = path::extension(name);
            let is_bundlers = SOURCE_EXTENSIONS.contains(&extension)
                || extension == "css"
                || (PREPROCESSED.contains(&extension) && !tools.style_extensions().contains(&extension));
            !is_bundlers || path::is_built_npm(name) || self.native.contains(name) || tools.is_beside_app(name)
        });
        tree
    }
}

/// The scripts that may be CommonJS or call `require`. What is wrong with one is the bundler's to tell.
fn scan_all(project: &Project) -> BTreeMap<String, Facts> {
    let dialect = Dialect { target: Edition::EsNext, ..Dialect::default() };
    let is_own = |name: &str| {
        SOURCE_EXTENSIONS.contains(&path::extension(name))
            && matches!(project.class(name), Class::App | Class::Ignored)
            && !path::is_built_npm(name)
    };
    let candidates = project.tree.par_iter().filter(|(name, _)| is_own(name));
    let candidates = candidates.filter(|(_, file)| file.contains("require") || file.contains("exports"));
    candidates
        .filter_map(|(name, file)| Some((name.clone(), scan_script(name, file.text(name).ok()?, dialect).ok()?)))
        .collect()
}

/// The calls of `require` that are left to the host, each with the file that it asks for.
fn host_calls<'a>(
    project: &Project,
    name: &str,
    facts: &'a Facts,
    bundles_commonjs: bool,
) -> Vec<(&'a Request, String)> {
    let is_hosts = |request: &&Request| match request.kind {
        RequestKind::RequireAsync => true,
        RequestKind::Require => !bundles_commonjs && request.callee.is_some(),
        RequestKind::Static | RequestKind::Dynamic { .. } => false,
    };
    let found = |request: &'a Request| match resolve(project, name, &request.specifier, Loader::Host) {
        Resolution::Found(file, _) if project.is_script(&file) => Some((request, file)),
        _ => None,
    };
    facts.requests.iter().filter(is_hosts).filter_map(found).collect()
}

/// The bundler may put a call in any chunk, so its path must be from the root. Each call goes to a function that is added
/// at the end, and no other text changes its position. A bundler makes the exports of a wrapped target its `default`.
fn hide_calls(text: &str, facts: &Facts, calls: &[(&Request, String)], is_wrapped: impl Fn(&str) -> bool) -> String {
    let mut hidden = text.to_owned();
    for (number, (request, target)) in calls.iter().enumerate() {
        let callee = request.callee.expect("a call of `require` has one").start;
        let start = facts.stripped.as_ref().map_or(Some(callee), |stripped| stripped.offsets.origin(callee));
        let Some(start) = start.map(|start| start as usize).filter(|start| text[*start..].starts_with("require"))
        else {
            continue;
        };
        let name = format!("$v{number:05}");
        let rest = text[start + name.len()..].bytes().take_while(|byte| *byte != b'(');
        let blank: String = rest.map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        hidden.replace_range(start..start + name.len() + blank.len(), &format!("{name}{blank}"));

        let path = quote(&format!("/{}", path::without_extension(target)));
        let unwrap = if is_wrapped(target) { ".then(module => module.default)" } else { "" };
        let value = match request.kind {
            RequestKind::RequireAsync => format!("{HIDDEN_REQUIRE}.async({path}){unwrap}.then(success, fail)"),
            _ => format!("{HIDDEN_REQUIRE}({path})"),
        };
        let _ = write!(hidden, "\nfunction {name}(_, success, fail) {{ return {value} }}");
    }
    hidden
}
