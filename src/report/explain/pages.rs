//! Why a page cannot leave main, and what would let it.

use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{Graph, Hold, Pin, Unit};
use crate::place::assign::Obstacle;

const OWN_DIRECTORY: &str = "Give the page a directory of its own, which changes its route";

/// The end of a sentence that begins "It stays, since", and the cure if there is one.
pub fn obstacle(graph: &Graph<'_>, page: &Unit<'_>, obstacle: Obstacle) -> (String, Option<String>) {
    let pin_of = |file: FileId| graph[file].pin.unwrap_or(Pin::HostPath).describe(graph);
    let take_out = |file: FileId| match graph.project.is_generated(graph[file].name()) {
        true => {
            format!("Take the source of {} out of the page's directory", path::without_extension(graph[file].name()))
        }
        false => format!("Take {} out of the page's directory", graph[file].path),
    };
    let own_directory = Some(OWN_DIRECTORY.to_owned());
    match obstacle {
        Obstacle::Start => ("the first page and the tabs must be in main".to_owned(), None),
        Obstacle::ListedTwice => {
            ("ext.json lists pages too".to_owned(), Some("List pages and subpackages in app.json alone".to_owned()))
        }
        Obstacle::Held(file, hold @ Hold::Effect(effect)) if file == page.script => {
            let (code, app, config) = match graph.project.framework {
                Some(_) => ("what it runs as it loads".to_owned(), "the app", "the app's settings"),
                None => (format!("the code at {}", effect.position(graph)), "app.js", "app.json"),
            };
            let cure = format!(
                "Run {code} from {app} or onLoad, or set \"lazyCodeLoading\": \"requiredComponents\" in {config}"
            );
            (hold.describe(graph), Some(cure))
        }
        Obstacle::Held(file, hold) => {
            (format!("its directory holds {}, and {}", graph[file].path, hold.describe(graph)), Some(take_out(file)))
        }
        Obstacle::NoDirectory => ("the app's root cannot be a subpackage".to_owned(), own_directory),
        Obstacle::Neighbour(other) => {
            (format!("its directory also holds {}, which stays", graph[other].path), own_directory)
        }
        Obstacle::Nested => ("its directory holds a subpackage".to_owned(), own_directory),
        Obstacle::Helpers => (
            "the developer tools write their helpers into its directory".to_owned(),
            Some("Change `outputPath` in project.config.json".to_owned()),
        ),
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
