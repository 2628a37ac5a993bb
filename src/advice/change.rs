//! A change that has been tried, with its figures.

use serde::Serialize;
use serde_json::{Map, Value};

use super::proposal::{Edit, Proposal};
use super::trial::{Outcome, Trials};
use crate::base::wording::capitalized;

#[derive(Serialize)]
pub struct Change {
    /// A sentence in the imperative, less its full stop.
    pub text: String,
    /// What main loses. It is negative if the pages that come back weigh more than what leaves.
    pub bytes: i64,
    pub file: Option<String>,
    /// Keys for vpt.config.json, each with its whole new value.
    settings: Map<String, Value>,
    pub edits: Vec<Edit>,
    /// The routes that no longer have to move.
    pub pages: Vec<String>,
    /// What main loses, with the bytes that no longer have to move.
    #[serde(skip)]
    pub(super) gain: i64,
}

impl Change {
    pub(super) fn of(proposal: Proposal, trials: &Trials<'_>, outcome: &Outcome) -> Self {
        let applied = proposal.applied_to(trials.settings());
        let bytes = trials.before.main_bytes() - outcome.main_bytes();
        Self {
            text: capitalized(&proposal.text),
            bytes,
            file: proposal.file,
            settings: proposal.settings.iter().map(|setting| setting.as_json(&applied)).collect(),
            edits: proposal.edits,
            pages: trials.before.moved_pages.difference(&outcome.moved_pages).cloned().collect(),
            gain: bytes + (trials.before.moved_bytes - outcome.moved_bytes).max(0),
        }
    }

    pub(super) fn edited_files(&self) -> usize {
        self.edits.chunk_by(|one, next| one.file == next.file).count()
    }
}
