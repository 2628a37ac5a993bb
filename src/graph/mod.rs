//! One graph of every file that the app can load: what each names, and what holds it in place.

mod assets;
mod components;
mod computed;
mod cycles;
mod discovery;
mod kept;
mod kinds;
pub mod launch;
mod left_out;
mod markup;
mod model;
mod navigation;
mod node;
mod reader;
mod reasons;
mod sheets;
mod sides;
mod skyline;
mod stock;
mod threads;
mod unresolved;
mod uses;
mod wording;

pub use self::components::SheetOrder;
pub use self::cycles::Cycles;
use self::discovery::Discovery;
pub use self::model::{Graph, Unit};
pub use self::navigation::Navigation;
pub use self::node::{Edge, EdgeKind, Fate, Levelled, Node, Overlay, Requested, Role, Script, ScriptKind};
use self::reader::Reader;
pub use self::reader::ScanCache;
pub use self::reasons::{Effect, EffectKind, Hold, Naming, Pin};
pub use self::uses::{Spot, Uses};
use crate::base::consent::Consent;
use crate::base::diagnostic::Diagnostics;
use crate::input::Project;
use crate::syntax::js::lower::Edition;

/// The settings that shape the graph.
#[derive(Default)]
pub struct Options<'a> {
    pub target: Option<Edition>,
    pub components: &'a [(String, String)],
    pub keep_in_main: &'a [String],
    pub use_worker: &'a [String],
    pub use_shared: &'a [String],
    pub move_assets: Consent,
    pub for_cdn: Consent,
}

/// The graph is whole even if there are errors, so that later stages can add theirs.
pub fn build<'a>(
    project: &'a Project,
    options: &Options<'_>,
    cache: &ScanCache,
    faults: &mut Diagnostics,
) -> Graph<'a> {
    let mut scripts = Discovery::from_entries(Reader::new(project, options.target, cache), faults);
    computed::add(&mut scripts, faults);
    let unresolved = std::mem::take(&mut scripts.unresolved);
    let mut graph = kinds::decide(scripts, faults);
    unresolved::report(&graph, &unresolved, faults);
    stock::report(&graph, faults);
    graph.sides = threads::find(&graph, options, faults);
    markup::add(&mut graph, cache, faults);
    components::connect(&mut graph, options.components, faults);
    graph.for_skyline = skyline::find(&graph);
    assets::add(&mut graph, &options.move_assets, &options.for_cdn, faults);
    faults.keep(kept::keep_in_main(&mut graph, options.keep_in_main));
    kept::find_plugin_users(&mut graph);
    graph.left_out = left_out::find(&graph);
    graph
}
