//! Why a page, or a file that is no script, lies where it does.

use crate::base::diagnostic::Excerpt;
use crate::base::ids::{FileId, PackageId};
use crate::base::terminal::printable;
use crate::graph::{Pin, Unit};
use crate::place::Placement;
use crate::place::assign::Obstacle;
use crate::place::packages::PackageKind;

pub fn page(placement: &Placement<'_>, package: PackageId, page: &Unit<'_>) -> String {
    let sentence = match (placement.layout.packages[package].kind, placement.obstacles.get(&page.script)) {
        (PackageKind::Pages, _) => {
            "Its directory has become a subpackage, to make room in main. Its route is the same.".to_owned()
        }
        (PackageKind::Main, Some(obstacle)) => describe(placement, page, *obstacle),
        (PackageKind::Main, None) => {
            "It could move, but --main-budget does not need that, or it would gain nothing.".to_owned()
        }
        _ => "app.json puts it there.".to_owned(),
    };
    format!("  It is an entry, which WeChat runs by its path.\n  {}\n", printable(&sentence))
}

fn describe(placement: &Placement<'_>, page: &Unit<'_>, obstacle: Obstacle) -> String {
    const OWN_DIRECTORY: &str = "To let it move, give the page a directory of its own, which changes its route.";
    let graph = placement.graph();
    match obstacle {
        Obstacle::Start => "It stays, since the first page and the tabs must be in main.".to_owned(),
        Obstacle::ListedTwice => {
            "It stays, since ext.json lists pages too. To let it move, list pages and subpackages in app.json alone."
                .to_owned()
        }
        Obstacle::Effect(span) => {
            let Excerpt { file, line, column, .. } = graph.excerpt(page.script, span);
            format!(
                "It stays, since {file}:{line}:{column} runs at launch, and would run later. To let it move, put that in \
                 app.js or in onLoad, or set \"lazyCodeLoading\": \"requiredComponents\" in app.json."
            )
        }
        Obstacle::NoDirectory => format!("It stays, since the app's root cannot be a subpackage. {OWN_DIRECTORY}"),
        Obstacle::Neighbour(other) => {
            format!("It stays, since its directory also holds {}, which stays. {OWN_DIRECTORY}", graph[other].path)
        }
        Obstacle::Nested => format!("It stays, since its directory holds a subpackage. {OWN_DIRECTORY}"),
        Obstacle::Pinned(file) if graph[file].unit == graph[page.script].unit => {
            format!("It stays, since {}.", pin_of(placement, file))
        }
        Obstacle::Pinned(file) => format!(
            "It stays with {}, since {}. To let it move, take that file out of its directory.",
            graph[file].path,
            pin_of(placement, file)
        ),
        Obstacle::Needed(file, user) => format!(
            "It stays with {}, which must keep its path, and which {} needs. To let it move, take that file out of its \
             directory, or put what is shared in a file of its own.",
            graph[file].path, graph[user].path
        ),
    }
}

fn pin_of(placement: &Placement<'_>, file: FileId) -> String {
    let graph = placement.graph();
    graph.describe(graph[file].pin.unwrap_or(Pin::HostPath))
}

pub fn file(placement: &Placement<'_>, package: PackageId, file: FileId) -> String {
    let (graph, layout) = (placement.graph(), &placement.layout);
    let is_here = |other: &FileId| layout.contents_of(graph, *other).any(|placed| placed.copy.package == package);
    let target = graph.unit_of(file).map_or(file, |unit| unit.script);
    let users: Vec<_> =
        graph.nodes.ids().filter(|user| graph[*user].targets_where(|_| true).any(|named| named == target)).collect();
    let partner = graph.ties.iter().find_map(|tie| match *tie {
        (one, other) | (other, one) if one == target && other != target => Some(other),
        _ => None,
    });
    let sentence = if let Some(pin) = graph[file].pin.or(graph[target].pin) {
        format!("It stays where it was put, since {}.", graph.describe(pin))
    } else if let Some(user) = users.iter().copied().find(is_here) {
        format!("{} needs it there.", graph[user].path)
    } else if let Some(partner) = partner {
        format!("It goes with {}, since one path ties them together.", graph[partner].path)
    } else if let Some(user) = users.first() {
        format!(
            "{} needs it from a subpackage, but --main-budget does not ask for a copy, or there is no room.",
            graph[*user].path
        )
    } else {
        "It stays where it was put.".to_owned()
    };
    format!("  {}\n", printable(&sentence))
}
