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
pub mod plugins;
mod settings;
pub mod sources;
mod wording;

use std::collections::BTreeMap;

use anyhow::Result;

use self::assign::{Assignment, Earlier, Overheads, Preloads, Task, Weighing};
pub use self::compile::preprocessor;
use self::compile::{CompileCache, Compiler, sizes};
use self::emit::{Contents, Emitted, Layout, RuntimeCache};
use self::link::Analysis;
use self::packages::Packages;
pub use self::placement::Placement;
use self::plugins::Plugins;
pub use self::settings::{DEFAULT_PLACEHOLDER, Settings};
use crate::base::ids::PackageId;
use crate::base::memo::Memo;
use crate::graph::launch::ProgramCache;
use crate::graph::{self, MoveAssets, ScanCache};
use crate::host;
use crate::input::Project;

/// Fails with all the faults of the input. Output that is over a limit is returned, with that among its diagnostics.
pub fn place<'a>(project: &'a Project, settings: &Settings, cache: &Cache) -> Result<Placement<'a>> {
    let mut placement = plan(project, settings, cache)?;
    // A refusal says what consent would gain, and only another plan can tell that.
    let with_consent = || Settings { move_assets: MoveAssets::All, ..settings.clone() };
    let may_help = settings.move_assets != MoveAssets::All && !settings.is_development && placement.is_oversized();
    let alternative = may_help.then(|| plan(project, &with_consent(), cache)).transpose()?;
    let mut diagnostics = std::mem::take(&mut placement.diagnostics);
    check::output(&placement, alternative.as_ref(), settings, &mut diagnostics);
    Ok(Placement { diagnostics, ..placement })
}

fn plan<'a>(project: &'a Project, settings: &Settings, cache: &Cache) -> Result<Placement<'a>> {
    let mut diagnostics = project.entries.faults.clone();
    let Settings { target, components, keep_in_main, .. } = settings;
    let options =
        graph::Options { target: *target, components, keep_in_main, move_assets: settings.move_assets.clone() };
    let mut graph = graph::build(project, &options, &cache.scans, &mut diagnostics);
    graph::launch::keep(&mut graph, &cache.programs);
    let analysis = Analysis::of(graph, &settings.lazy, &mut diagnostics);
    let graph = &analysis.graph;
    check::startup(graph, &mut diagnostics);
    let packages = Packages::declared(project);
    check::package_count(&packages, settings, &mut diagnostics);
    let preloads = diagnostics.keep(Preloads::read(graph, &packages, &settings.preload)).unwrap_or_default();
    let plugins = diagnostics.keep(Plugins::read(project, &packages, &settings.plugin_bytes)).unwrap_or_default();
    diagnostics.check()?;

    let compiler = Compiler { analysis: &analysis, minify: settings.minify, cache: &cache.compiled };
    let compiled = compiler.compile_all(&mut diagnostics)?;
    let sizes = sizes::of(graph, &compiled);

    let task = Task {
        analysis: &analysis,
        sizes: &sizes,
        preloads: &preloads,
        plugins: &plugins,
        settings,
        earlier: &cache.earlier,
        programs: &cache.programs,
    };
    let mut overheads = Overheads::default();
    loop {
        let Assignment { packages, copies, downloads, planned, obstacles, reasons } =
            assign::assign(&task, &packages, &overheads);
        let layout = Layout::new(&analysis, packages, copies);
        let mut diagnostics = diagnostics.clone();
        let Emitted { output, contents, preloads } =
            emit::emit(&task, &compiler, &compiled, &layout, &cache.runtimes, &mut diagnostics)?;
        if !overheads.correct(&weighings(&task, &layout, &contents, &planned)) {
            return Ok(Placement {
                analysis,
                layout,
                downloads,
                obstacles,
                reasons,
                plugins,
                preloads,
                output,
                contents,
                diagnostics,
            });
        }
    }
}

fn weighings<'a>(
    task: &Task<'_>,
    layout: &'a Layout,
    contents: &Contents,
    planned: &BTreeMap<PackageId, i64>,
) -> Vec<Weighing<'a>> {
    let weighing = |(package, planned): (&PackageId, &i64)| {
        let limit = layout.packages.limit(*package).unwrap_or(host::APP_LIMIT);
        let marks = if *package == PackageId::MAIN { task.main_goals() } else { task.capacities(*package, limit) };
        let actual = contents[*package].iter().map(|file| file.bytes as i64).sum();
        Weighing { root: &layout.packages[*package].root, planned: *planned, actual, limit, marks }
    };
    planned.iter().map(weighing).collect()
}

/// What one placing leaves for the next: that of a later pass, or of a rebuild of `--watch`.
pub struct Cache {
    pub scans: ScanCache,
    programs: ProgramCache,
    compiled: CompileCache,
    runtimes: RuntimeCache,
    pub earlier: Earlier,
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            scans: Memo::remembering(),
            programs: Memo::remembering(),
            compiled: CompileCache::remembering(),
            runtimes: Memo::remembering(),
            earlier: Earlier::default(),
        }
    }
}

impl Cache {
    pub fn sweep(&mut self, failed: bool) {
        self.scans.sweep(failed);
        self.programs.sweep(failed);
        self.compiled.sweep(failed);
        self.runtimes.sweep(failed);
    }
}
