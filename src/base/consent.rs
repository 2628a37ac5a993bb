//! `moveAssets`: the user's word that no path of some assets comes from outside the app's code.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::index::Assets;
use crate::base::diagnostic::{Diagnostic, closest, project};
use crate::base::glob::Glob;
use crate::base::ids::FileId;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum MoveAssets {
    #[default]
    No,
    Matching(Vec<String>),
    All,
}

impl MoveAssets {
    /// The assets that it frees. Each glob must name one at least.
    pub(super) fn select(&self, assets: &Assets<'_>) -> Result<FxHashSet<FileId>, Diagnostic> {
        let patterns = match self {
            Self::No => return Ok(FxHashSet::default()),
            Self::All => return Ok(assets.by_path.values().copied().collect()),
            Self::Matching(patterns) => patterns,
        };
        let mut freed = FxHashSet::default();
        for glob in Glob::all(patterns)? {
            let mut named = assets.by_path.iter().filter(|(name, _)| glob.matches_file(name)).peekable();
            if named.peek().is_none() {
                let similar = closest(&glob.pattern, assets.by_path.keys().copied());
                return Err(project::matches_nothing("`moveAssets`", &glob.pattern, similar));
            }
            freed.extend(named.map(|(_, asset)| *asset));
        }
        Ok(freed)
    }
}
