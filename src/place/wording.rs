//! The placer's reasons, in words.

use super::assign::{Reason, Shortage, Single};
use super::placement::Placement;
use crate::base::ids::FileId;

impl Placement<'_> {
    /// The end of a sentence such as "It stays in main, since …", for the `reason` of `file`.
    pub fn describe(&self, file: FileId, reason: &Reason) -> String {
        let graph = self.graph();
        let about = |cause: FileId, reason: String| match graph.go_together(cause, file) {
            true => reason,
            false => tr!("it goes with {file}, which stays since {reason}", file = graph[cause].path, reason),
        };
        let relates_it = |pair: &(FileId, FileId)| {
            let ends = [pair.0, pair.1];
            ends.contains(&file) && ends.iter().all(|end| graph[*end].unit.is_some())
        };
        let single = |why: String| format!("several packages need it, and {why}");
        match reason {
            Reason::Pinned(cause, pin) => about(*cause, pin.describe(graph)),
            Reason::Held(cause, hold) => about(*cause, hold.describe(graph)),
            Reason::AtHome => "a path that vpt cannot rewrite may lead to it from another package".to_owned(),
            Reason::NeededBy(user) if graph.ties.iter().any(relates_it) => {
                format!("`relations` tie it to other components, and {} needs one of them at once", graph[*user].path)
            }
            Reason::NeededBy(user) => tr!("{at} needs it at once", at = graph.cite_need(*user, file)),
            Reason::OutOfReach => "code in other packages needs it at a path that all of them can reach".to_owned(),
            Reason::Single(Single::HidesRegistration(by)) => {
                single(format!("{} calls `Component` in a way that a copy could not repeat", graph[*by].path))
            }
            Reason::Single(Single::Filter(by)) => {
                single(format!("the `definitionFilter` in {} would run again for each copy", graph[*by].path))
            }
            Reason::Single(Single::State(by)) => {
                single(format!("copies would not share the state of the wxs in {}", graph[*by].path))
            }
            Reason::Single(Single::Relations) => {
                single("`relations` would not hold between two copies on one page".to_owned())
            }
            Reason::Single(Single::AssetOf(by)) => {
                single(format!("{} can hold only one path of an asset", graph[*by].path))
            }
            Reason::TooShallow => {
                "it may show an asset by a relative path, which would not hold in the subpackage that needs it"
                    .to_owned()
            }
            Reason::WithinBudget => {
                "to move it would cost a copy or a download, and main is within its budget".to_owned()
            }
            Reason::NoRoom(Shortage::Package(Some(package))) => {
                format!("the subpackage {} has no room for it", self.layout.packages[*package].root)
            }
            Reason::NoRoom(Shortage::Package(None)) => "the subpackage that needs it would be too large".to_owned(),
            Reason::NoRoom(Shortage::Preload(route)) => format!("the `preloadRule` of {route} would preload too much"),
            Reason::NoRoom(Shortage::App) => "its copies would make the whole app too large".to_owned(),
        }
    }
}
