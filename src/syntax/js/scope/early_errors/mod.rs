//! The early errors of ECMA-262 that swc's parser lets through. Redeclarations are found with the scopes.
//!
//! A walk of the tree costs nearly a tenth of a run, so these checks have none of their own: the scope walk calls them.

mod code;
mod declarations;

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_common::Spanned;

use crate::base::span::Span;
use crate::syntax::js::invalid::Invalid;

#[derive(Default)]
pub struct Checker<'a> {
    text: &'a str,
    is_module: bool,
    first: Option<Invalid>,
    exported: FxHashSet<Atom>,
    /// For each class that the walk is inside: whether it is derived, and its private names.
    classes: Vec<(bool, FxHashSet<Atom>)>,
    /// The `#name` of the last `#name in`, which is the one place where it may stand alone.
    brand_check: Span,
    pub may_call_super: bool,
}

impl<'a> Checker<'a> {
    pub fn new(text: &'a str, is_module: bool) -> Self {
        Self { text, is_module, ..Self::default() }
    }

    fn report(&mut self, node: &impl Spanned, reason: impl Into<String>) {
        self.first.get_or_insert_with(|| Invalid { span: Span::of(node), reason: reason.into() });
    }
}
