//! A declaration that only moved code uses *follows* it: it goes whole, and leaves no stub.

use super::captures::Timing;
use super::function::{Mover, is_commonjs_name};
use super::lenders::FILE;
use crate::syntax::js::inert::Inert;
use crate::syntax::js::scope::{BindingKind, Reference, TOP_LEVEL};

impl Mover<'_> {
    pub(super) fn can_follow(&self, inert: &Inert) -> bool {
        let Self { variables, enclosure, .. } = self;
        let scopes = variables.scopes;
        let span = inert.span;
        let binding = &scopes.bindings[inert.binding];
        let Some(lender) = variables.lenders.of(scopes, binding) else { return false };
        // Only a function can be made before the variables around it have their values.
        let is_ready = binding.kind == BindingKind::Function || (lender == FILE && variables.timing == Timing::AtEnd);
        let is_files_own = |reference: &Reference| {
            is_commonjs_name(reference)
                || (reference.name == "arguments" && scopes.scopes[reference.scope].receiver == TOP_LEVEL)
        };
        is_ready
            && !binding.is_unsteady
            && self.check_names(span).is_ok()
            && enclosure.crossing(span).next().is_none()
            // With no stub, nothing could pass it any other.
            && variables.crossing(span).all(|reference| variables.lender_of(reference).is_some())
            && scopes.this_uses_in(span).iter().all(|(_, supplier)| *supplier != TOP_LEVEL)
            && !scopes.references_in(span).iter().any(is_files_own)
    }
}
