//! All that one run has to say, so that a user can mend every fault before the next.

use std::fmt;

use super::{Diagnostic, Severity};

/// How many errors, and how many warnings, are kept. The rest are only counted.
const SHOWN: usize = 30;

#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    errors: Capped,
    warnings: Capped,
}

#[derive(Clone, Debug, Default)]
struct Capped {
    kept: Vec<Diagnostic>,
    dropped: usize,
}

impl Capped {
    fn push(&mut self, make: impl FnOnce() -> Diagnostic) {
        if self.kept.len() < SHOWN {
            self.kept.push(make());
        } else {
            self.dropped += 1;
        }
    }

    fn shown(&self, severity: Severity) -> impl Iterator<Item = Diagnostic> {
        let rest = (self.dropped > 0)
            .then(|| Diagnostic::new("more", severity, tr!("and {count} more", count = self.dropped)));
        self.kept.iter().cloned().chain(rest)
    }
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let list = if diagnostic.0.severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        list.push(|| diagnostic);
    }

    /// For a fault that one large file can have thousands of, since finding a position means reading up to it.
    /// It is an error, unless there is a `consequence` to warn of.
    pub fn fault(&mut self, consequence: Option<String>, make: impl FnOnce() -> Diagnostic) {
        match consequence {
            Some(consequence) => self.warnings.push(|| make().tolerated(consequence)),
            None => self.errors.push(make),
        }
    }

    /// The value, or `None` with the error noted.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    /// Fails with all the errors so far, if there is one.
    pub fn check(&self) -> Result<(), Self> {
        if self.errors.kept.is_empty() { Ok(()) } else { Err(self.clone()) }
    }

    pub fn errors(&self) -> impl Iterator<Item = Diagnostic> {
        self.errors.shown(Severity::Error)
    }

    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.warnings.shown(Severity::Warning)
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.errors().try_for_each(|error| writeln!(formatter, "{error}"))
    }
}

impl std::error::Error for Diagnostics {}
