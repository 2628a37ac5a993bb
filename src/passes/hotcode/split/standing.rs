//! What `split` may do with each script: take its cold code, leave it whole, or make it wait for the cold code.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::Matcher;
use super::passed::Reason;
use super::subpackages;
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::search::{self, Found};
use crate::graph::{EdgeKind, Graph, Node, Pin, Unit};
use crate::input::entries::EntryKind;
use crate::passes::hotcode::build::{Build, Chunk, Script};
use crate::passes::hotcode::filter::Filter;
use crate::passes::hotcode::profile::Profile;
use crate::passes::mover::Timing;
use crate::scan::RequestKind;

#[derive(Clone, Copy)]
pub enum Standing {
    Startup(Treatment),
    /// The target of an `import()` that runs code which training never loaded.
    Waiting,
    Lazy,
}

#[derive(Clone, Copy)]
pub enum Treatment {
    Split(Timing),
    Whole(Reason),
}

pub struct Standings {
    startup: Found<FileId>,
    /// What is sure to have run before any download can finish.
    at_launch: Found<FileId>,
    /// What a worker or an independent subpackage loads. It would need its own copy of all the cold code.
    apart: Found<FileId>,
    /// What only one of the user's subpackages needs, if that has room. To split it would risk a miss for no gain.
    of_subpackages: FxHashSet<FileId>,
    /// What the app's own realm loads.
    of_app: Found<FileId>,
    /// The scripts that the host can run at any time, and that training has not seen it run.
    untried: Vec<FileId>,
    /// All that those need at once.
    needed_untried: Found<FileId>,
    waiting: FxHashSet<FileId>,
}

impl Standings {
    pub fn find(build: &Build<'_>, graph: &Graph<'_>, profile: &Profile, matcher: &Matcher<'_>) -> Result<Self> {
        let is_async = |kind| kind == EdgeKind::RequireAsync;
        let awaited: FxHashSet<_> = graph.nodes.values().flat_map(|node| node.targets_where(is_async)).collect();
        let is_by_path = |script: &FileId| graph[*script].is_root_script() || awaited.contains(script);
        let is_fetched = |script: &&FileId| {
            let node = &graph[**script];
            matches!(node.pin, Some(Pin::RequireAsync(..))) || !node.is_root_script()
        };
        let (apart_roots, roots): (Vec<_>, Vec<_>) =
            graph.scripts().filter(is_by_path).partition(|script| graph.project.app.is_apart(graph[*script].name()));
        let (fetched, entries): (Vec<_>, Vec<_>) = roots.iter().partition(is_fetched);
        let all_loaded =
            |roots: Vec<FileId>| graph.closure(roots, |node| node.loaded_scripts().chain(node.components()));
        let is_trained = |script: &FileId| profile.has_id(&graph[*script].script().id);

        let mut untried = unopened_pages(build, graph, profile, matcher)?;
        let entry_scripts = entries.iter().filter(|script| graph.entry_kind(**script) == Some(EntryKind::Script));
        untried.extend(fetched.iter().chain(entry_scripts).filter(|script| !is_trained(script)));
        // After a top-level await, the download may have finished.
        let app = graph.units.values().filter(|unit| unit.entry.kind.is_first() && !graph.awaits(unit.script));
        let app = app.map(|unit| unit.script);
        let mut standings = Self {
            of_subpackages: subpackages::with_room(graph, &entries),
            startup: graph.closure(entries.into_iter().chain(apart_roots.iter().copied()), Node::synchronous_needs),
            at_launch: graph.closure(app, |node| eager_imports(node).filter(|it| !graph.sides.in_worker.contains(it))),
            apart: all_loaded(apart_roots),
            of_app: all_loaded(roots),
            needed_untried: graph.closure(untried.iter().copied(), needs_to_open),
            untried,
            waiting: FxHashSet::default(),
        };
        let lazy = build.scripts.iter().filter_map(|script| script.node).filter(|it| !standings.startup.contains(it));
        let hosted = graph.closure(fetched, Node::synchronous_needs);
        let mut waiting = targets_that_run(graph, lazy.filter(|script| !is_trained(script)));
        // In anything but lazy code of the app's realm, the cold code would ship a second time.
        waiting.retain(|it| !standings.startup.contains(it) && !standings.apart.contains(it) && !hosted.contains(it));
        standings.waiting = waiting;
        Ok(standings)
    }

    pub fn of(&self, script: FileId) -> Standing {
        if self.waiting.contains(&script) {
            Standing::Waiting
        } else if self.startup.contains(&script) {
            Standing::Startup(self.treatment(script))
        } else {
            Standing::Lazy
        }
    }

    fn treatment(&self, script: FileId) -> Treatment {
        if self.apart.contains(&script) {
            Treatment::Whole(Reason::Apart)
        } else if self.of_subpackages.contains(&script) {
            Treatment::Whole(Reason::OfSubpackage)
        } else if self.untried.contains(&script) {
            Treatment::Whole(Reason::NeverLoaded)
        } else if self.needed_untried.contains(&script) {
            Treatment::Whole(Reason::UnopenedPage)
        } else if self.at_launch.contains(&script) {
            Treatment::Split(Timing::AtEnd)
        } else {
            Treatment::Split(Timing::AtStart)
        }
    }

    /// Whether the app's own realm can run `script`, and so whether the cold code concerns it.
    pub fn is_of_app(&self, script: FileId) -> bool {
        self.of_app.contains(&script) || !self.apart.contains(&script)
    }

    /// The untried scripts that keep any of `kept` whole.
    pub fn keepers(&self, graph: &Graph<'_>, kept: impl Iterator<Item = FileId>) -> Vec<FileId> {
        let users = users(graph, needs_to_open, kept);
        self.untried.iter().copied().filter(|script| users.contains(script)).collect()
    }
}

fn needs_to_open(node: &Node) -> impl Iterator<Item = FileId> {
    node.synchronous_needs().chain(node.components())
}

fn eager_imports(node: &Node) -> impl Iterator<Item = FileId> {
    let eager = node.requests().filter(|(request, _)| request.kind == RequestKind::Static && !request.is_deferred);
    eager.map(|(_, target)| target.node)
}

/// `scripts`, and all from which `next` leads to one of them.
fn users<'g, I: Iterator<Item = FileId>>(
    graph: &'g Graph<'_>,
    next: impl Fn(&'g Node) -> I,
    scripts: impl Iterator<Item = FileId>,
) -> Found<FileId> {
    let mut direct: FxHashMap<FileId, Vec<FileId>> = FxHashMap::default();
    for user in graph.scripts() {
        next(&graph[user]).for_each(|used| direct.entry(used).or_default().push(user));
    }
    search::closure(scripts, |script| direct.remove(&script).unwrap_or_default())
}

/// The targets of `import()` that run any of `scripts`.
fn targets_that_run(graph: &Graph<'_>, scripts: impl Iterator<Item = FileId>) -> FxHashSet<FileId> {
    let users = users(graph, Node::synchronous_needs, scripts);
    let named = graph.scripts().flat_map(|script| graph[script].dynamic_imports());
    let computed = graph.scripts().filter(|script| graph[*script].script().is_orphan);
    named.chain(computed).filter(|target| users.contains(target)).collect()
}

fn unopened_pages(
    build: &Build<'_>,
    graph: &Graph<'_>,
    profile: &Profile,
    matcher: &Matcher<'_>,
) -> Result<Vec<FileId>> {
    let unopened = |script: &Script| -> Result<Option<FileId>> {
        let is_page = |unit: &&Unit<'_>| unit.entry.kind == EntryKind::Page && !graph.project.app.is_apart(unit.route);
        let Some(page) = script.node.and_then(|node| graph.unit_of(node)).filter(is_page) else { return Ok(None) };
        let is_hashed = path::without_extension(&script.id) != page.route;
        let is_loaded = profile.has_id(&script.id) || (is_hashed && profile.has_hashed_entry(page.route));
        let is_opened = is_loaded && was_opened(&build.chunk(script, &Filter::default())?, graph, page, matcher)?;
        Ok((!is_opened).then_some(page.script))
    };
    build.scripts.par_iter().filter_map(|script| unopened(script).transpose()).collect()
}

/// WeChat may run the script of every page at launch, so a page that was loaded need not have been opened.
fn was_opened(chunk: &Chunk<'_>, graph: &Graph<'_>, page: &Unit<'_>, matcher: &Matcher<'_>) -> Result<bool> {
    let blocks = chunk.blocks.iter().zip(matcher.verdicts(chunk)?);
    let functions = blocks.filter_map(|(block, ran)| Some((chunk.functions.with_body(block.span)?, ran)));
    let (on_loads, others): (Vec<_>, Vec<_>) = functions.partition(|(it, _)| it.key.as_deref() == Some("onLoad"));
    // A framework's page has a function that renders it, by whatever name.
    let project = graph.project;
    let is_of_framework = (project.manifest.is_from_plugin || project.stock_framework().is_some())
        && graph[page.script].facts().registration.calls.is_empty();
    let telling = if on_loads.is_empty() && is_of_framework { others } else { on_loads };
    Ok(telling.is_empty() || telling.iter().any(|(_, ran)| *ran != Some(false)))
}
