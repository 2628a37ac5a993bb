//! What the `import()` calls of a realm download. It is a graph, since lists for every call can be its size squared.

use crate::base::ids::{FileId, RealmId};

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
    /// The indexes of all that `call` may have to download, the nearest first.
    /// Flags stand for a set, since this runs for each of thousands of calls.
    pub fn needed_by(&self, call: &Call) -> Vec<usize> {
        let mut is_found = vec![false; self.fetched.len()];
        is_found[call.start] = true;
        let mut found = vec![call.start];
        let mut next = 0;
        while let Some(&index) = found.get(next) {
            found.extend(self.fetched[index].needs.iter().filter(|it| !std::mem::replace(&mut is_found[**it], true)));
            next += 1;
        }
        found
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
