//! A setting that states an assumption, for all files or for some.

use serde::{Deserialize, Serialize};

use super::diagnostic::{Diagnostic, closest, project};
use super::glob::Glob;
use super::ids::FileId;
use super::search::Found;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Consent {
    #[default]
    No,
    Matching(Vec<String>),
    All,
}

impl Consent {
    /// Those of the `files` that it covers. Each glob must name one at least. `key` is its name, for the message.
    pub fn select<'a>(
        &self,
        key: &str,
        files: impl Iterator<Item = (&'a str, FileId)> + Clone,
    ) -> Result<Found<FileId>, Diagnostic> {
        let patterns = match self {
            Self::No => return Ok(Found::default()),
            Self::All => return Ok(files.map(|(_, file)| file).collect()),
            Self::Matching(patterns) => patterns,
        };
        let mut covered = Found::default();
        for glob in Glob::all(patterns)? {
            let mut named = files.clone().filter(|(name, _)| glob.matches_file(name)).peekable();
            if named.peek().is_none() {
                let similar = closest(&glob.pattern, files.map(|(name, _)| name));
                return Err(project::matches_nothing(&format!("`{key}`"), &glob.pattern, similar));
            }
            covered.extend(named.map(|(_, file)| file));
        }
        Ok(covered)
    }
}
