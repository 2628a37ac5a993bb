//! What runs at launch still does, in its order.
//!
//! The host runs every page and component of main at launch. One that moves runs later, and so does all that it loads.
//! If that has an effect, the script with the effect stays and is required at the same point of the launch. Where no
//! such script can be taken out, the page or component stays.

mod inherited;
mod run;
mod steps;

use rustc_hash::FxHashMap;

pub use self::inherited::inherit;
pub use self::run::{Program, ProgramCache, program};
use self::steps::{Launch, Steps};
use crate::base::ids::FileId;
use crate::base::search::{self, Found};
use crate::graph::{Graph, Hold, Unit};
use crate::input::entries::EntryKind;

pub fn keep(graph: &mut Graph<'_>, cache: &ProgramCache) {
    let globals: Vec<_> = graph.globals.iter().map(|(_, script)| *script).collect();
    let with_descendants = |roots: &[FileId]| search::closure(roots.iter().copied(), |it| graph.components_of(it));
    // With `lazyCodeLoading`, only the global components run sooner than a page needs them.
    let is_lazy = graph.project.app.loads_code_lazily();
    let of_main = |scripts: Found<FileId>| scripts.into_iter().filter(|script| graph.starts_in_main(*script)).collect();
    let units = if is_lazy { of_main(with_descendants(&globals)) } else { in_launch_order(graph) };
    let starts = graph.project.app.start_pages();
    let could_move = |unit: &Unit<'_>| match unit.entry.kind {
        EntryKind::Page => !starts.iter().any(|start| start == unit.route),
        _ => !unit.entry.is_pinned,
    };
    if !units.iter().filter_map(|script| graph.unit_of(*script)).any(could_move) {
        return;
    }
    let launch = Launch::follow(graph, &units, cache);
    let effectful: Vec<_> = units.into_iter().filter_map(|script| Some((script, launch.steps_of(script)?))).collect();
    let below_globals: Vec<_> = globals.iter().map(|global| (*global, with_descendants(&[*global]))).collect();

    let (pages, components): (Vec<_>, Vec<_>) =
        effectful.into_iter().partition(|(script, _)| graph.entry_kind(*script) == Some(EntryKind::Page));
    // The host chooses the order of components, so vpt can stand in for it only if that makes no difference.
    let are_alike = components.windows(2).all(|pair| pair[0].1.scripts == pair[1].1.scripts);
    let mut held_for = FxHashMap::default();
    for (component, steps) in components {
        if steps.scripts.is_none() || is_lazy || !are_alike {
            held_for.insert(component, steps.first);
        }
        match steps.scripts {
            Some(_) if is_lazy => graph.hold(component, Hold::Effect(steps.first)),
            Some(_) if !are_alike => graph.hold(component, Hold::UnorderedEffect(steps.first)),
            _ => take_out(graph, &launch, component, steps),
        }
    }
    pages.into_iter().for_each(|(page, steps)| take_out(graph, &launch, page, steps));

    // A component that nothing declares does not run, so the global that declares it stays too.
    for (global, below) in below_globals {
        if let Some(effect) = below.into_iter().find_map(|component| held_for.get(&component).copied()) {
            graph.hold(global, Hold::Effect(effect));
        }
    }
}

/// Those of a subpackage's `components` that would bring an effect to the launch if they lay in main.
pub fn not_for_main(graph: &Graph<'_>, components: &[FileId], cache: &ProgramCache) -> Vec<FileId> {
    if components.is_empty() || graph.project.app.loads_code_lazily() {
        return Vec::new();
    }
    let launch = Launch::follow(graph, components, cache);
    components.iter().copied().filter(|component| launch.steps_of(*component).is_some()).collect()
}

/// Main's components by their paths, and then its pages as app.json lists them.
fn in_launch_order(graph: &Graph<'_>) -> Vec<FileId> {
    let mut components: Vec<_> = graph.components().collect();
    components.sort_by_key(|unit| unit.route);
    let units = components.into_iter().chain(graph.pages().map(|(_, page)| page));
    units.map(|unit| unit.script).filter(|script| graph.starts_in_main(*script)).collect()
}

/// Holds the scripts of `steps` in main, or else the whole unit.
fn take_out(graph: &mut Graph<'_>, launch: &Launch, script: FileId, steps: Steps) {
    let Some(scripts) = steps.scripts else { return graph.hold(script, Hold::Effect(steps.first)) };
    scripts.iter().for_each(|kept| graph.hold(*kept, Hold::Effect(launch.effect_of(*kept))));
    let unit = graph[script].unit.expect("it is the script of a unit");
    graph.launch_scripts.push((unit, scripts));
}
