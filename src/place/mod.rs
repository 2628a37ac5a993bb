//! `vpt place`: from a project or a bundler's output to a Mini Program whose packages fit. No file is touched here.
//!
//! It starts from the graph. The stages are the folders, in this order: link, compile, shrink, assign, emit and check.

mod arrangement;
pub mod assign;
mod chains;
mod check;
mod compile;
pub mod emit;
mod fit;
mod link;
pub mod packages;
mod placement;
pub mod plugins;
mod remedies;
mod settings;
pub mod shrink;
pub mod sources;
mod wording;

use anyhow::Result;

use self::arrangement::Arrangement;
use self::assign::{Earlier, Preloads};
use self::compile::CompileCache;
pub use self::compile::preprocessor;
use self::emit::RuntimeCache;
use self::fit::Fitter;
use self::link::Analysis;
use self::packages::Packages;
pub use self::placement::Placement;
use self::plugins::Plugins;
pub use self::settings::{Cdn, DEFAULT_PLACEHOLDER, Settings};
use self::shrink::{Shrinker, WordCache};
use crate::base::memo::Memo;
use crate::codec::{Codecs, Shelf};
use crate::graph::launch::ProgramCache;
use crate::graph::{self, ScanCache};
use crate::input::Project;

/// Adds to its diagnostics all that is wrong with the output, such as a package over its limit. That takes more plans.
pub fn checked<'a>(mut placement: Placement<'a>, settings: &Settings, cache: &Cache) -> Result<Placement<'a>> {
    let project = placement.graph().project;
    let remedies = match placement.excess() > 0 && !settings.is_development {
        true => remedies::try_all(&placement, settings, |other| plan(project, other, cache))?,
        false => Vec::new(),
    };
    let mut diagnostics = std::mem::take(&mut placement.diagnostics);
    check::output(&placement, &remedies, settings, &mut diagnostics);
    Ok(Placement { diagnostics, ..placement })
}

/// Fails with all the faults of the input. The output is not checked.
pub fn plan<'a>(project: &'a Project, settings: &Settings, cache: &Cache) -> Result<Placement<'a>> {
    let mut warnings = project.entries.faults.clone();
    let Settings { target, components, keep_in_main, move_assets, cdn, .. } = settings;
    let for_cdn = cdn.as_ref().map(|cdn| cdn.include.clone()).unwrap_or_default();
    let options =
        graph::Options { target: *target, components, keep_in_main, move_assets: move_assets.clone(), for_cdn };
    let mut graph = graph::build(project, &options, &cache.scans, &mut warnings);
    graph::launch::keep(&mut graph, &cache.programs);
    let analysis = Analysis::of(graph, &settings.lazy, &mut warnings);
    let graph = &analysis.graph;
    check::startup(graph, &mut warnings);
    let declared = &Packages::declared(project);
    check::package_count(declared, settings, &mut warnings);
    let preloads = &warnings.keep(Preloads::read(graph, declared, &settings.preload)).unwrap_or_default();
    let plugins = warnings.keep(Plugins::read(project, declared, &settings.plugin_bytes)).unwrap_or_default();
    warnings.check()?;

    let mut shrinker = Shrinker::new(analysis, settings, &cache.compiled, &cache.codecs, &mut warnings)?;
    shrinker.follow_settings(&cache.words, &mut warnings)?;
    let fitter = Fitter { declared, preloads, plugins: &plugins, settings, cache, warnings: &warnings };
    let Arrangement { layout, downloads, obstacles, reasons, preloads, output, contents, diagnostics } =
        fitter.fit(&mut shrinker)?;
    let Shrinker { analysis, savings, .. } = shrinker;
    Ok(Placement {
        analysis,
        savings,
        layout,
        downloads,
        obstacles,
        reasons,
        plugins,
        preloads,
        output,
        contents,
        diagnostics,
    })
}

/// What one placing leaves for the next: that of a later pass, or of a rebuild of `--watch`.
pub struct Cache {
    pub scans: ScanCache,
    programs: ProgramCache,
    compiled: CompileCache,
    runtimes: RuntimeCache,
    words: WordCache,
    codecs: Codecs,
    pub earlier: Earlier,
}

impl Cache {
    pub fn new(shelf: impl Shelf + 'static) -> Self {
        Self {
            scans: Memo::remembering(),
            programs: Memo::remembering(),
            compiled: CompileCache::remembering(),
            runtimes: Memo::remembering(),
            words: Memo::remembering(),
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
        self.codecs.sweep(failed);
    }
}
