//! The packages of the last plan. `--watch` keeps them while they fit, so that few files change.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::base::path;

#[derive(Default)]
pub struct Earlier {
    pub(super) roots: IndexSet<String>,
    /// An index of `roots` by module ID, and by that without its hash, since an edit changes the hash.
    packages: FxHashMap<String, usize>,
}

impl Earlier {
    /// `lazy` has the ID of each lazy module with the root of its generated package.
    pub fn of<'a>(lazy: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut earlier = Self::default();
        for (id, root) in lazy {
            let number = earlier.roots.insert_full(root.to_owned()).0;
            earlier.packages.extend([id, path::without_hash(id)].map(|name| (name.to_owned(), number)));
        }
        earlier
    }

    pub(super) fn package_of(&self, id: &str) -> Option<usize> {
        self.packages.get(id).or_else(|| self.packages.get(path::without_hash(id))).copied()
    }
}
