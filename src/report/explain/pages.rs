//! Why a page cannot leave main, and what would let it.

use crate::base::diagnostic::Excerpt;
use crate::base::ids::FileId;
use crate::graph::{Graph, Pin, Unit};
use crate::place::assign::Obstacle;

const OWN_DIRECTORY: &str = "Give the page a directory of its own, which changes its route";

/// The end of a sentence that begins "It stays, since", and the cure if there is one.
pub fn obstacle(graph: &Graph<'_>, page: &Unit<'_>, obstacle: Obstacle) -> (String, Option<String>) {
    let pin_of = |file: FileId| graph.describe(graph[file].pin.unwrap_or(Pin::HostPath));
    let take_out = |file: FileId| format!("Take {} out of the page's directory", graph[file].path);
    let own_directory = Some(OWN_DIRECTORY.to_owned());
    match obstacle {
        Obstacle::Start => ("the first page and the tabs must be in main".to_owned(), None),
        Obstacle::ListedTwice => {
            ("ext.json lists pages too".to_owned(), Some("List pages and subpackages in app.json alone".to_owned()))
        }
        Obstacle::Effect(span) => {
            let Excerpt { file, line, column, .. } = graph.excerpt(page.script, span);
            let at = format!("{file}:{line}:{column}");
            let cure = format!(
                "Run the code at {at} from app.js or onLoad, or set \"lazyCodeLoading\": \"requiredComponents\" in app.json"
            );
            (format!("{at} runs at launch, and would run later"), Some(cure))
        }
        Obstacle::NoDirectory => ("the app's root cannot be a subpackage".to_owned(), own_directory),
        Obstacle::Neighbour(other) => {
            (format!("its directory also holds {}, which stays", graph[other].path), own_directory)
        }
        Obstacle::Nested => ("its directory holds a subpackage".to_owned(), own_directory),
        Obstacle::Pinned(file) if graph[file].unit == graph[page.script].unit => (pin_of(file), None),
        Obstacle::Pinned(file) => {
            (format!("its directory holds {}, and {}", graph[file].path, pin_of(file)), Some(take_out(file)))
        }
        Obstacle::Needed(file, user) => (
            format!(
                "its directory holds {}, which must keep its path, and which {} needs",
                graph[file].path, graph[user].path
            ),
            Some(format!("{}, or put what is shared in a file of its own", take_out(file))),
        ),
    }
}
