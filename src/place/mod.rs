//! `vpt place`: from a bundler's ESM output to a Mini Program whose packages fit.

mod analysis;
mod capsule;
pub mod chains;
mod components;
mod discover;
mod emit;
mod exposure;
pub mod graph;
mod homes;
pub mod layout;
mod lazy;
mod limits;
mod link;
pub mod loads;
mod markup;
pub mod packages;
mod placement;
mod plan;
mod preload;
mod registration;
mod render;
mod runtime;
pub mod scan;
mod styles;
mod upload;

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use self::analysis::Analysis;
use self::components::Moves;
use self::discover::Scans;
use self::layout::Layout;
use self::loads::Earlier;
use self::packages::Packages;
pub use self::placement::{Placement, Shipped};
use crate::base::diagnostic::{Diagnostic, place};
use crate::base::file::File;
use crate::base::memo::Memo;
use crate::base::output::Output;
use crate::base::path;
use crate::base::tree::Tree;
use crate::input::{self, Project};
use crate::syntax::js::lower::Target;

/// All that shapes the output.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Settings {
    pub budget: u64,
    pub target: Target,
    /// Components to give a placeholder, each with that placeholder.
    pub components: Vec<(String, String)>,
    /// Routes, each with globs for the modules that it will soon import.
    pub preload: Vec<(String, Vec<String>)>,
    /// Globs for the chunks that run at the first use of one of their bindings.
    pub lazy: Vec<String>,
}

#[derive(Default)]
pub struct Cache {
    scans: Memo<Result<Arc<scan::Facts>, Diagnostic>>,
    rendered: Memo<Result<render::Rendered, Diagnostic>>,
    runtimes: Memo<Result<String, String>>,
}

impl Cache {
    pub fn remembering() -> Self {
        Self { scans: Memo::remembering(), rendered: Memo::remembering(), runtimes: Memo::remembering() }
    }

    pub fn sweep(&mut self, failed: bool) {
        self.scans.sweep(failed);
        self.rendered.sweep(failed);
        self.runtimes.sweep(failed);
    }
}

/// What one rebuild of `--watch` leaves for the next. The default is for a single run.
#[derive(Default)]
pub struct History {
    pub memo: Cache,
    pub earlier: Earlier,
}

/// Works out the whole output in memory. It may be over a limit: see [`Placement::check`].
pub fn place<'a>(
    project: &'a Project,
    settings: &'a Settings,
    History { memo, earlier }: &History,
) -> Result<Placement<'a>> {
    let analysis = Analysis::of(project, &scan_all(project, settings, memo), &settings.lazy)?;
    let graph = &analysis.graph;

    let mut packages = Packages::declared(project);
    let mut owners: Vec<_> = graph.ids().map(|node| packages.containing(&graph.host_path(node))).collect();
    let moves = Moves::choose(graph, &settings.components, &mut packages, &mut owners, settings.budget)?;
    let mut preloads = preload::declared(project)?;
    let realms = homes::find(graph, &packages, &owners, &preloads, settings.budget)?;
    limits::check_startup(graph, &realms)?;
    let mut layout = Layout::new(graph, packages, owners, &realms);

    let rendered = render::render_all(&analysis, &layout, &memo.rendered)?;
    let loads = loads::load_sets(graph, &layout);
    let wishes = preload::wishes(graph, &layout, &settings.preload)?;
    loads::distribute(graph, &mut layout, &rendered, &loads, &wishes, settings.budget, earlier);

    let mut output = emit::scripts(&analysis, &layout, &rendered, &memo.runtimes)?;
    styles::convert(graph, &mut layout, &mut output)?;
    let app_json = project.app.json.edit()?;
    moves.relocate(project, &layout.packages, &app_json, &mut output)?;
    let not_preloaded =
        preload::grant(graph, &layout, &placement::weigh(graph, &layout, &output), &wishes, &mut preloads);
    let stubs = preload::write(project, &layout, &preloads, &app_json, &mut output)?;
    emit::declare_packages(graph, &layout, &stubs, &app_json, &mut output);
    output.derive("app.json", "app.json", app_json.finish());

    let mut warnings = [graph.warnings.clone(), moves.warnings, not_preloaded].concat();
    warnings.extend((!graph.unreached.is_empty()).then(|| place::unreached(&graph.unreached)));
    warnings
        .extend(graph.nodes.iter().find(|node| node.facts.is_instrumented).map(|node| place::instrumented(&node.id)));
    warnings.extend(
        graph.nodes.iter().find(|node| node.facts.is_webpack_chunk()).map(|node| place::no_static_graph(&node.id)),
    );
    let contents = placement::weigh(graph, &layout, &output);
    Ok(Placement { analysis, layout, loads, preloads, output, contents, warnings })
}

fn scan_all(project: &Project, settings: &Settings, memo: &Cache) -> Scans {
    let mut scripts: Vec<_> = project.tree.iter().filter(|(name, _)| path::is_script(name)).collect();
    // The largest first, so that no thread is left alone with a big one at the end.
    scripts.sort_by_key(|(_, file)| std::cmp::Reverse(file.size()));
    let scan = |name: &str, file: &File| {
        memo.scans.get((name, file.hash, settings.target), || {
            Ok(Arc::new(scan::scan(name, file.text(name)?, settings.target)?))
        })
    };
    scripts.into_iter().par_bridge().map(|(name, file)| (name.clone(), scan(name, file))).collect()
}

impl Placement<'_> {
    /// Refuses output that is over one of the host's limits.
    pub fn check(&mut self, settings: &Settings) -> Result<()> {
        let warnings = limits::check_sizes(self, settings.budget)?;
        preload::check_allowance(self)?;
        self.warnings.extend(upload::check_files(self)?.into_iter().chain(warnings));
        Ok(())
    }

    /// Takes the output for the whole directory. What earlier builds left is taken out of `input`, never to return.
    pub fn take_output(&mut self, input: &mut Tree, settings: &Settings) -> Result<Output> {
        let (graph, root) = (&self.analysis.graph, &self.analysis.graph.project.tools.app_root);
        for name in emit::with_maps(graph, &graph.stale).chain(styles::stale(graph).cloned()) {
            input.remove(&path::under(root, &name));
        }
        input.retain(|name, file| !(path::is_inside(name, root) && input::is_leftover(file)));
        let app = std::mem::take(&mut self.output);
        let mut output = app.nest(root, input);
        upload::exempt_scripts(&graph.project.tools, &app.files, &mut output)?;
        output.settings = serde_json::to_value(settings)?;
        Ok(output)
    }
}
