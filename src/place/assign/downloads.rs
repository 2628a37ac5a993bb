//! What the `import()` calls of a realm download. It is a graph, since lists for every call can be its size squared.

use crate::base::ids::{FileId, RealmId};
use crate::base::search;

pub struct Downloads {
    pub realm: RealmId,
    pub fetched: Vec<Fetched>,
    pub calls: Vec<Call>,
}

/// Files that move as one, and lie outside the realm's base.
pub struct Fetched {
    pub files: Vec<FileId>,
    /// Indexes into `fetched`.
    pub needs: Vec<usize>,
}

/// One target of `import()`.
pub struct Call {
    pub target: FileId,
    /// Empty if only an `import()` of an expression can ask for it.
    pub importers: Vec<FileId>,
    /// An index into `fetched`.
    pub start: usize,
}

impl Downloads {
    /// All that `call` may have to download.
    pub fn files_of(&self, call: &Call) -> Vec<FileId> {
        let found = search::closure([call.start], |index| self.fetched[index].needs.iter().copied());
        found.into_iter().flat_map(|index| self.fetched[index].files.iter().copied()).collect()
    }

    /// For each of `fetched`, those that need it.
    pub fn users(&self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.fetched.len()];
        for (user, fetched) in self.fetched.iter().enumerate() {
            fetched.needs.iter().for_each(|needed| users[*needed].push(user));
        }
        users
    }
}
