//! `vpt place`: from a project or a bundler's output to a Mini Program whose packages fit. No file is touched here.
//!
//! It starts from the graph. The stages are the folders, in this order: link, compile, assign, emit and check.

pub mod assign;
mod chains;
mod check;
mod compile;
pub mod emit;
mod link;
pub mod packages;
mod placement;
mod settings;
pub mod sources;

use std::collections::BTreeMap;

use anyhow::Result;

use self::assign::{Assignment, Earlier, Overheads, Preloads, Task, Weighing};
use self::compile::{CompileCache, Compiler, sizes};
use self::emit::{Contents, Emitted, Layout, RuntimeCache};
use self::link::Analysis;
use self::packages::Packages;
pub use self::placement::Placement;
pub use self::settings::{DEFAULT_PLACEHOLDER, Settings};
use crate::base::ids::PackageId;
use crate::base::memo::Memo;
use crate::graph::{self, ScanCache};
use crate::host::{self, Host};
use crate::input::Project;

/// Fails with all the faults of the input. Output that is over a limit is returned, with that among its diagnostics.
pub fn place<'a>(project: &'a Project, settings: &Settings, cache: &Cache) -> Result<Placement<'a>> {
    let mut diagnostics = project.entries.faults.clone();
    let Settings { target, components, keep_in_main, .. } = settings;
    let options = graph::Options { target: *target, components, keep_in_main };
    let graph = graph::build(project, &options, &cache.scans, &mut diagnostics);
    let analysis = Analysis::of(graph, &settings.lazy, &mut diagnostics);
    let graph = &analysis.graph;
    check::startup(graph, &mut diagnostics);
    let packages = Packages::declared(project);
    check::package_count(&packages, settings, &mut diagnostics);
    let preloads = diagnostics.keep(Preloads::read(graph, &packages, &settings.preload)).unwrap_or_default();
    diagnostics.check()?;

    let minifies = settings.minify.unwrap_or_else(|| project.tools.minifies());
    let compiler = Compiler { analysis: &analysis, minifies, cache: &cache.compiled };
    let compiled = compiler.compile_all(&mut diagnostics)?;
    let sizes = sizes::of(graph, &compiled);

    let task = Task { analysis: &analysis, sizes: &sizes, preloads: &preloads, settings, earlier: &cache.earlier };
    let mut overheads = Overheads::default();
    loop {
        let Assignment { packages, copies, downloads, planned, obstacles } =
            assign::assign(&task, &packages, &overheads);
        let layout = Layout::new(&analysis, packages, copies);
        let mut diagnostics = diagnostics.clone();
        let Emitted { output, contents, preloads } =
            emit::emit(&compiler, &compiled, &layout, &preloads, &cache.runtimes, &mut diagnostics)?;
        if overheads.correct(&weighings(project.host(), &layout, &contents, &planned, settings)) {
            continue;
        }
        let mut placement = Placement {
            analysis,
            layout,
            downloads,
            obstacles,
            preloads,
            output,
            contents,
            diagnostics: Default::default(),
        };
        check::output(&placement, settings, &mut diagnostics);
        placement.diagnostics = diagnostics;
        return Ok(placement);
    }
}

fn weighings<'a>(
    host: &Host,
    layout: &'a Layout,
    contents: &Contents,
    planned: &BTreeMap<PackageId, i64>,
    settings: &Settings,
) -> Vec<Weighing<'a>> {
    let weighing = |(package, planned): (&PackageId, &i64)| {
        let limit = layout.packages.limit(*package).unwrap_or(host::APP_LIMIT);
        let mut marks = vec![limit, host::near_limit_mark(limit, settings.budget)];
        if *package == PackageId::MAIN {
            marks.push(settings.main_budget(host));
        }
        let actual = contents[*package].iter().map(|file| file.bytes as i64).sum();
        Weighing { root: &layout.packages[*package].root, planned: *planned, actual, limit, marks }
    };
    planned.iter().map(weighing).collect()
}

/// What one placing leaves for the next: that of a later pass, or of a rebuild of `--watch`.
pub struct Cache {
    pub scans: ScanCache,
    compiled: CompileCache,
    runtimes: RuntimeCache,
    pub earlier: Earlier,
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            scans: Memo::remembering(),
            compiled: CompileCache { code: Memo::remembering(), maps: Memo::remembering() },
            runtimes: Memo::remembering(),
            earlier: Earlier::default(),
        }
    }
}

impl Cache {
    pub fn sweep(&mut self, failed: bool) {
        self.scans.sweep(failed);
        self.compiled.code.sweep(failed);
        self.compiled.maps.sweep(failed);
        self.runtimes.sweep(failed);
    }
}
