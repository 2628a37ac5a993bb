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
        let single = |why: String| tr!("several packages need it, and {why}", why);
        match reason {
            Reason::Pinned(cause, pin) => about(*cause, pin.describe(graph)),
            Reason::Held(cause, hold) => about(*cause, hold.describe(graph)),
            Reason::AtHome => tr!("a path that vpt cannot rewrite may lead to it from another package"),
            Reason::NeededBy(user) => match graph.relations.get(&file) {
                Some((script, span)) => tr!(
                    "`relations` in {at} tie it to other components, and {file} needs one of them at once",
                    at = graph.cite(*script, *span),
                    file = graph[*user].path,
                ),
                None => tr!("{at} needs it at once", at = graph.cite_need(*user, file)),
            },
            Reason::OutOfReach => tr!("code in other packages needs it at a path that all of them can reach"),
            Reason::Single(Single::HidesRegistration(by, span)) => {
                single(tr!("{at} calls `Component` in a way that a copy could not repeat", at = graph.cite(*by, *span)))
            }
            Reason::Single(Single::Filter(by, span)) => {
                single(tr!("the `definitionFilter` in {at} would run again for each copy", at = graph.cite(*by, *span)))
            }
            Reason::Single(Single::State(by, span)) => {
                single(tr!("copies would not share the state of the wxs in {at}", at = graph.cite(*by, *span)))
            }
            Reason::Single(Single::Relations) => {
                single(tr!("`relations` would not hold between two copies on one page"))
            }
            Reason::Single(Single::AssetOf(by, asset)) => {
                single(tr!("{at} can hold only one path of an asset", at = graph.cite_need(*by, *asset)))
            }
            Reason::TooShallow => {
                tr!("it may show an asset by a relative path, which would not hold in the subpackage that needs it")
            }
            Reason::WithinBudget => {
                tr!("to move it would cost a copy or a download, and main is within its budget")
            }
            Reason::NoRoom(Shortage::Package(Some(package))) => {
                tr!("the subpackage {root} has no room for it", root = self.layout.packages[*package].root)
            }
            Reason::NoRoom(Shortage::Package(None)) => tr!("the subpackage that needs it would be too large"),
            Reason::NoRoom(Shortage::Preload(route)) => {
                tr!("the `preloadRule` of {route} would preload too much", route)
            }
            Reason::NoRoom(Shortage::App) => tr!("its copies would make the whole app too large"),
        }
    }
}
