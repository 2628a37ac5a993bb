//! A change that has not been tried yet.

use std::fmt;

use serde::Serialize;

use super::setting::Setting;
use crate::base::diagnostic::Excerpt;
use crate::base::tree::Tree;
use crate::place::{Remedy, Settings, Sizes};

pub struct Proposal {
    /// A clause in the imperative.
    pub text: String,
    /// The file that it is about, by its path in the input.
    pub file: Option<String>,
    pub settings: Vec<Setting>,
    pub edits: Vec<Edit>,
    /// The app's files with those edits made, near enough to how the user would make them to weigh the same.
    pub edited: Option<Tree>,
    /// The place to edit, if there is only one.
    pub at: Option<Excerpt>,
}

/// A place in the input.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Edit {
    pub file: String,
    /// `None` for the whole file.
    pub line: Option<usize>,
}

impl fmt::Display for Edit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}:{line}", self.file),
            None => formatter.write_str(&self.file),
        }
    }
}

impl Proposal {
    pub fn of_settings(settings: Vec<Setting>, file: Option<String>, current: &Settings) -> Self {
        Self { text: Setting::advice(&settings, current), file, settings, edits: Vec::new(), edited: None, at: None }
    }

    pub fn of_edits(text: String, file: &str, mut edits: Vec<Edit>, edited: Tree) -> Self {
        edits.sort();
        edits.dedup();
        Self { text, file: Some(file.to_owned()), settings: Vec::new(), edits, edited: Some(edited), at: None }
    }

    pub fn applied_to(&self, settings: &Settings) -> Settings {
        let mut settings = Settings { shows_progress: false, ..settings.clone() };
        self.settings.iter().for_each(|setting| setting.apply(&mut settings));
        settings
    }

    pub fn to_remedy(&self, sizes: Sizes) -> Remedy {
        Remedy { advice: self.text.clone(), at: self.at.clone(), sizes }
    }
}
