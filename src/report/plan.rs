//! The whole plan as data: what `--json` prints and the HTML page draws. docs/reports.md describes the shape.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use super::assets::{self, Asset};
use super::explain::Explainer;
use super::imports::{Import, imports};
use super::libraries::{Library, libraries};
use super::moves::{Moves, moves};
use super::pages::{self, MovedPage, StuckPages};
use super::parts::{self, Divided, Held};
use super::shrunk::{self, Shrunk};
use super::sources::{Source, sources_of};
use super::threads::{self, ThreadModule};
use crate::advice::{Advice, Change};
use crate::base::diagnostic::{self, Diagnostic, Diagnostics};
use crate::base::ids::PackageId;
use crate::place::emit::Shipped;
use crate::place::packages::PackageKind;
use crate::place::{Placement, Settings};

const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan<'a> {
    version: u32,
    limit: u64,
    budget: u64,
    total_bytes: u64,
    packages: Vec<Package<'a>>,
    imports: Vec<Import<'a>>,
    preloads: BTreeMap<&'a str, Vec<&'a str>>,
    left_out: Vec<&'a str>,
    changes: Vec<&'a Change>,
    moves: Moves,
    moved_pages: Vec<MovedPage<'a>>,
    stuck_pages: Vec<StuckPages<'a>>,
    shrunk: Vec<Shrunk<'a>>,
    divided: Vec<Divided<'a>>,
    libraries: Vec<Library<'a>>,
    threads: Vec<ThreadModule<'a>>,
    dropped_glyphs: Vec<String>,
    large_assets: Vec<Asset<'a>>,
    unnamed_assets: Vec<Asset<'a>>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Package<'a> {
    name: &'a str,
    root: &'a str,
    kind: &'static str,
    bytes: u64,
    limit: Option<u64>,
    files: Vec<File<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    bytes: u64,
    input: Option<&'a str>,
    module: Option<&'a str>,
    part: Option<Vec<Held<'a>>>,
    sources: Vec<Source>,
    why: String,
    change: Option<&'a Change>,
}

impl<'a> Plan<'a> {
    /// `warnings` are those from before the placing.
    pub fn of(placement: &'a Placement<'a>, settings: &Settings, advice: &'a Advice, warnings: &[Diagnostic]) -> Self {
        let graph = placement.graph();
        let packages = &placement.layout.packages;
        let explainer = Explainer::new(placement);
        let file = |package: PackageId, file: &'a Shipped| {
            let input = file.node.map(|_| placement.input_name(file));
            File {
                path: file.name.as_str(),
                bytes: file.bytes,
                input,
                module: placement.script_in(file).map(|script| graph[script].name()),
                part: parts::of_file(placement, file),
                sources: sources_of(placement, file),
                why: explainer.in_words(explainer.explain(package, file)),
                change: if package == PackageId::MAIN { input.and_then(|name| advice.change_for(name)) } else { None },
            }
        };
        let package = |id: PackageId| Package {
            name: packages[id].label(),
            root: &packages[id].root,
            kind: match packages[id].kind {
                PackageKind::Main => "main",
                PackageKind::User { is_independent: false, .. } | PackageKind::OneScript => "user",
                PackageKind::User { is_independent: true, .. } => "independent",
                PackageKind::Pages => "pages",
                PackageKind::Enclave { .. } => "workers",
                PackageKind::Generated(_) => "generated",
            },
            bytes: placement.package_bytes(id),
            limit: packages.limit(id),
            files: placement.contents[id].par_iter().map(|shipped| file(id, shipped)).collect(),
        };
        let labels =
            |preloaded: &BTreeSet<PackageId>| preloaded.iter().map(|package| packages[*package].label()).collect();
        let faults = &placement.diagnostics;
        Self {
            version: VERSION,
            limit: graph.project.host().main_limit,
            budget: settings.budget,
            total_bytes: placement.total_bytes(),
            packages: packages.uploaded().map(package).collect(),
            imports: imports(placement, usize::MAX),
            preloads: placement.preloads.iter().map(|(route, preloaded)| (route.as_str(), labels(preloaded))).collect(),
            left_out: placement.left_out(),
            changes: advice.changes(),
            moves: moves(placement),
            moved_pages: pages::moved(placement),
            stuck_pages: pages::stuck(placement),
            shrunk: shrunk::files(placement),
            divided: parts::divided(placement),
            libraries: libraries(placement),
            threads: threads::modules(placement),
            dropped_glyphs: shrunk::dropped_glyphs(placement),
            large_assets: assets::large(placement),
            unnamed_assets: assets::unnamed(placement),
            diagnostics: faults.errors().chain(warnings.iter().cloned()).chain(faults.warnings()).collect(),
        }
    }
}

/// What `--json` prints after `failure`: the plan if it got that far, with every error among its diagnostics.
pub fn with_failure(plan: Option<&str>, failure: &anyhow::Error) -> serde_json::Result<String> {
    let mut plan: Value =
        plan.map_or_else(|| Ok(json!({ "version": VERSION, "diagnostics": [] })), serde_json::from_str)?;
    let warnings = failure.downcast_ref::<Diagnostics>().into_iter().flat_map(Diagnostics::warnings);
    let told = plan["diagnostics"].as_array_mut().expect("a plan has diagnostics");
    for diagnostic in diagnostic::errors_in(failure).into_iter().chain(warnings).map(|each| json!(each)) {
        if !told.contains(&diagnostic) {
            told.push(diagnostic);
        }
    }
    told.sort_by_key(|diagnostic| diagnostic["severity"] != "error");
    serde_json::to_string_pretty(&plan)
}
