//! The last plan. `--watch` keeps it while it fits, so that few files change.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::path;

/// Files are known by their names with and without a hash, since an edit changes the hash.
#[derive(Default)]
pub struct Earlier {
    /// Of the generated packages.
    pub(super) roots: IndexSet<String>,
    /// An index of `roots` for each lazy module.
    packages: FxHashMap<String, usize>,
    /// `None` if there has been no plan.
    pub(super) page_roots: Option<Vec<String>>,
    /// The files whose move was costly: copies, and what waits in a package of its own.
    costly: FxHashSet<String>,
}

impl Earlier {
    /// `lazy` has the ID of each lazy module with the root of its generated package.
    pub fn of<'a>(
        lazy: impl Iterator<Item = (&'a str, &'a str)>,
        costly: impl Iterator<Item = &'a str>,
        page_roots: Vec<String>,
    ) -> Self {
        let costly = costly.map(|file| path::without_hash(file).to_owned()).collect();
        let mut earlier = Self { costly, page_roots: Some(page_roots), ..Self::default() };
        for (id, root) in lazy {
            let number = earlier.roots.insert_full(root.to_owned()).0;
            earlier.packages.extend([id, path::without_hash(id)].map(|name| (name.to_owned(), number)));
        }
        earlier
    }

    pub(super) fn has_plan(&self) -> bool {
        self.page_roots.is_some()
    }

    pub(super) fn package_of(&self, id: &str) -> Option<usize> {
        self.packages.get(id).or_else(|| self.packages.get(path::without_hash(id))).copied()
    }

    pub(super) fn has_paid_for(&self, file: &str) -> bool {
        self.costly.contains(path::without_hash(file))
    }
}
