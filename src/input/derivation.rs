//! What is remembered of a script that a pass has made, so that settings and messages go by the user's own.

use crate::base::file::File;
use crate::base::span::Span;
use crate::syntax::js::edit::Offsets;

#[derive(Clone)]
pub struct Derivation {
    /// The script that it was made from, with its content.
    pub origin: String,
    pub file: File,
    /// They lead from that text to its own.
    pub steps: Vec<Offsets>,
    /// Whether that script has a source map beside it.
    pub had_map: bool,
    /// The strings in it that are known to reach nothing but the `src` of an image.
    pub shown: Vec<Span>,
}

impl Derivation {
    /// Where the text at `offset` came from.
    pub fn origin_of(&self, offset: u32) -> u32 {
        self.steps.iter().rev().try_fold(offset, |offset, step| step.origin(offset)).unwrap_or(0)
    }
}
