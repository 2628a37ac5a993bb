//! Why a text is not JavaScript.

use crate::base::span::Span;

/// Text that breaks a rule of the language.
pub struct Invalid {
    pub span: Span,
    pub reason: String,
}
