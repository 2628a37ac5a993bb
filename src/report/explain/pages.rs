//! Why a page cannot leave main.

use crate::base::ids::FileId;
use crate::graph::{Graph, Pin, Unit};
use crate::place::assign::Obstacle;

/// The end of a sentence that begins "It stays, since".
pub fn obstacle(graph: &Graph<'_>, page: &Unit<'_>, obstacle: Obstacle) -> String {
    let pin_of = |file: FileId| graph[file].pin.unwrap_or(Pin::HostPath).describe(graph);
    let holds =
        |file: FileId, reason: String| tr!("its directory holds {file}, and {reason}", file = graph[file].path, reason);
    match obstacle {
        Obstacle::Start => tr!("the first page and the tabs must be in main"),
        Obstacle::ListedTwice => tr!("ext.json lists pages too"),
        Obstacle::Held(file, hold) if file == page.script => hold.describe(graph),
        Obstacle::Held(file, hold) => holds(file, hold.describe(graph)),
        Obstacle::NoDirectory => tr!("it has no directory of its own, and the app's root cannot be a subpackage"),
        Obstacle::Neighbour(other) => {
            tr!("it has no directory of its own: {file} lies there too, and stays", file = graph[other].path)
        }
        Obstacle::Nested => tr!("its directory holds a subpackage"),
        Obstacle::Helpers => tr!("the developer tools write their helpers into its directory, by `outputPath`"),
        Obstacle::Pinned(file) if graph[file].unit == graph[page.script].unit => pin_of(file),
        Obstacle::Pinned(file) => holds(file, pin_of(file)),
        Obstacle::Needed(file, user) => tr!(
            "its directory holds {name}, which must keep its path, and which {at} needs",
            name = graph.unit_of(file).map_or(graph[file].name(), |unit| unit.route),
            at = graph.cite_need(user, file),
        ),
    }
}
