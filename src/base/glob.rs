//! The patterns by which users name chunks and sources.

use globset::{GlobBuilder, GlobMatcher};

use crate::base::diagnostic::{Diagnostic, project};
use crate::base::path;

pub struct Glob {
    pub pattern: String,
    matcher: GlobMatcher,
}

impl Glob {
    /// `*` stays within a directory and `**` does not. Windows users may write `\` for `/`.
    pub fn new(pattern: &str) -> Result<Self, Diagnostic> {
        let portable = pattern.replace('\\', "/");
        let built =
            GlobBuilder::new(portable.trim_start_matches("./").trim_matches('/')).literal_separator(true).build();
        Ok(Self {
            pattern: pattern.to_owned(),
            matcher: built.map_err(|cause| project::bad_glob(pattern, cause.kind()))?.compile_matcher(),
        })
    }

    pub fn all(patterns: &[String]) -> Result<Vec<Self>, Diagnostic> {
        patterns.iter().map(|pattern| Self::new(pattern)).collect()
    }

    pub fn matches_path(&self, path: &str) -> bool {
        self.matcher.is_match(path)
    }

    /// A pattern with no `/` also matches a file's name in any directory.
    pub fn matches_chunk(&self, id: &str) -> bool {
        self.matcher.is_match(id) || (!self.pattern.contains(['/', '\\']) && self.matcher.is_match(path::name_of(id)))
    }

    /// Likewise, and the pattern may also be a directory above `file`, or leave out its extension.
    pub fn matches_file(&self, file: &str) -> bool {
        let spellings = [path::without_extension(file)].into_iter().chain(path::ancestors(file));
        self.matches_chunk(file) || spellings.filter(|name| !name.is_empty()).any(|name| self.matches_path(name))
    }

    /// A source's path begins wherever the bundler ran, so the pattern may match from any directory on.
    pub fn matches_source(&self, source: &str) -> bool {
        path::tails(source).any(|tail| self.matcher.is_match(tail))
    }
}
