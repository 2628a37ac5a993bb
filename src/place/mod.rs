//! `vpt place`: from a project or a bundler's output to a Mini Program whose packages fit. No file is touched here.
//!
//! It starts from the graph. The stages are the folders, in this order: link, compile, shrink, assign, emit and check.

mod arrangement;
pub mod assign;
mod chains;
mod check;
mod compile;
mod costly;
pub mod division;
pub mod emit;
mod fit;
pub mod holders;
mod link;
pub mod packages;
mod placement;
pub mod plugins;
mod pressure;
mod settings;
pub mod shrink;
mod sketch;
pub mod sources;
mod trial;
mod wording;

use anyhow::Result;

use self::arrangement::Arrangement;
use self::assign::{Earlier, Preloads};
pub use self::compile::preprocessor;
use self::compile::{CompileCache, Compiler};
pub use self::costly::CostlyMoves;
use self::emit::RuntimeCache;
use self::fit::Fitter;
pub use self::link::Analysis;
use self::packages::Packages;
pub use self::placement::Placement;
use self::plugins::Plugins;
pub use self::settings::{Cdn, DEFAULT_PLACEHOLDER, Settings};
use self::shrink::{RuleCache, Shrinker, WordCache};
pub use self::trial::{Remedy, Sizes};
use crate::base::diagnostic::Diagnostics;
use crate::base::memo::Memo;
use crate::codec::{Codecs, Shelf};
use crate::graph::launch::ProgramCache;
use crate::graph::{self, Graph, ScanCache};
use crate::input::Project;

/// Writes its source maps, and adds to its diagnostics all that is wrong with the output, such as a package over its limit.
pub fn checked<'a>(
    mut placement: Placement<'a>,
    settings: &Settings,
    cache: &Cache,
    remedies: &[Remedy],
) -> Result<Placement<'a>> {
    let compiler = Compiler { analysis: &placement.analysis, minify: settings.minify, cache: &cache.compiled };
    emit::write_maps(&compiler, &std::mem::take(&mut placement.unmapped), &mut placement.output)?;
    Ok(Placement { diagnostics: faults(&placement, settings, remedies), ..placement })
}

/// Its diagnostics, and all that is wrong with its output.
pub fn faults(placement: &Placement<'_>, settings: &Settings, remedies: &[Remedy]) -> Diagnostics {
    let mut diagnostics = placement.diagnostics.clone();
    check::output(placement, remedies, settings, &mut diagnostics);
    diagnostics
}

/// Whether a plan is the first of an app.
#[derive(Clone, Copy)]
pub enum Basis<'g> {
    /// The plan may come to be a sketch.
    First,
    /// The graph of the first. The app is the same, or has been divided.
    After(&'g Graph<'g>),
}

/// Fails with all the faults of the input. The output is not checked, and has no source maps yet.
pub fn plan<'a>(project: &'a Project, basis: Basis<'_>, settings: &Settings, cache: &Cache) -> Result<Placement<'a>> {
    let mut warnings = project.entries.faults.clone();
    let mut graph = graph::build(project, &settings.graph_options(), &cache.scans, &mut warnings);
    match basis {
        Basis::After(first) => graph::launch::inherit(&mut graph, first),
        Basis::First => {
            graph::launch::keep(&mut graph, &cache.programs);
            sketch::chunks(&graph, settings).into_iter().for_each(|it| graph.nodes[it].overlay.is_sketched = true);
        }
    }
    let analysis = Analysis::of(graph, &settings.lazy, &mut warnings);
    let graph = &analysis.graph;
    check::startup(graph, &mut warnings);
    let declared = &Packages::declared(project);
    check::package_count(declared, settings, &mut warnings);
    let preloads = &warnings.keep(Preloads::read(graph, declared, &settings.preload)).unwrap_or_default();
    let plugins = warnings.keep(Plugins::read(project, declared, &settings.plugin_bytes)).unwrap_or_default();
    warnings.check()?;

    let mut shrinker = Shrinker::new(analysis, settings, &cache.compiled, &cache.codecs, &cache.rules, &mut warnings)?;
    shrinker.follow_settings(&cache.words, &mut warnings)?;
    let fitter = Fitter { declared, preloads, plugins: &plugins, settings, cache, warnings: &warnings };
    let Arrangement { layout, downloads, obstacles, reasons, preloads, output, unmapped, contents, diagnostics } =
        fitter.fit(&mut shrinker)?;
    let Shrinker { analysis, savings, .. } = shrinker;
    Ok(Placement {
        analysis,
        savings,
        division: Default::default(),
        layout,
        downloads,
        obstacles,
        reasons,
        plugins,
        preloads,
        output,
        unmapped,
        contents,
        diagnostics,
    })
}

/// What one placing leaves for the next: that of a later pass, or of a rebuild of `--watch`.
pub struct Cache {
    pub scans: ScanCache,
    pub programs: ProgramCache,
    compiled: CompileCache,
    runtimes: RuntimeCache,
    words: WordCache,
    rules: RuleCache,
    pub codecs: Codecs,
    pub earlier: Earlier,
}

impl Cache {
    pub fn new(shelf: impl Shelf + 'static) -> Self {
        Self {
            scans: ScanCache::remembering(),
            programs: Memo::remembering(),
            compiled: CompileCache::remembering(),
            runtimes: Memo::remembering(),
            words: Memo::remembering(),
            rules: Memo::remembering(),
            codecs: Codecs::new(Box::new(shelf)),
            earlier: Earlier::default(),
        }
    }

    pub fn sweep(&mut self, failed: bool) {
        self.scans.sweep(failed);
        self.programs.sweep(failed);
        self.compiled.sweep(failed);
        self.runtimes.sweep(failed);
        self.words.sweep(failed);
        self.rules.sweep(failed);
        self.codecs.sweep(failed);
    }
}
