//! What shrinking has done, for the reports and the record.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::ids::FileId;
use crate::base::tree::Tree;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Way {
    Exact,
    Lossy,
    Font,
    Minified,
    SharedRules,
    Brotli,
    DroppedRules,
    Dropped,
    Cdn,
}

/// Sizes are as the server counts them, for one copy.
pub struct Saving {
    pub before: u64,
    pub after: u64,
    pub ways: BTreeSet<Way>,
}

#[derive(Default)]
pub struct Savings {
    pub files: BTreeMap<FileId, Saving>,
    /// The selectors that each sheet has lost.
    pub selectors: BTreeMap<FileId, Vec<String>>,
    /// The characters that no embedded font needs to draw any more, in order.
    pub glyphs: Vec<char>,
    /// The files for the CDN, by their names there.
    pub published: Tree,
}

impl Savings {
    pub(super) fn note(&mut self, file: FileId, bytes: u64, ways: &[Way]) {
        let first = Saving { before: bytes, after: bytes, ways: BTreeSet::new() };
        self.files.entry(file).or_insert(first).ways.extend(ways);
    }

    pub(super) fn reweigh(&mut self, file: FileId, bytes: u64) {
        if let Some(saving) = self.files.get_mut(&file) {
            saving.after = bytes;
        }
    }
}
