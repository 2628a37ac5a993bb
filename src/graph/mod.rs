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
mod stock;
mod unresolved;
mod wording;

pub use self::assets::MoveAssets;
pub use self::components::SheetOrder;
pub use self::cycles::Cycles;
use self::discovery::Discovery;
pub use self::model::{Graph, Unit};
pub use self::navigation::Navigation;
pub use self::node::{Edge, EdgeKind, Levelled, Node, Role, Script, ScriptKind};
use self::reader::Reader;
pub use self::reader::ScanCache;
pub use self::reasons::{Effect, EffectKind, Hold, Pin};
use crate::base::diagnostic::Diagnostics;
use crate::input::Project;
use crate::syntax::js::lower::Edition;

/// The settings that shape the graph.
#[derive(Default)]
pub struct Options<'a> {
    pub target: Option<Edition>,
    pub components: &'a [(String, String)],
    pub keep_in_main: &'a [String],
    pub move_assets: MoveAssets,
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
    markup::add(&mut graph, faults);
    components::connect(&mut graph, options.components, faults);
    assets::add(&mut graph, &options.move_assets, faults);
    faults.keep(kept::keep_in_main(&mut graph, options.keep_in_main));
    kept::find_plugin_users(&mut graph);
    graph.left_out = left_out::find(&graph);
    graph
}
