//! The body of a wrapped script. It is CommonJS, and asks the runtime for what it imports by ID.

use super::Builder;
use crate::place::compile::commonjs::{self, Surface};
use crate::syntax::js::quote;

impl Builder<'_> {
    /// Returns the prologue and the epilogue.
    pub(super) fn convert(&mut self) -> (String, String) {
        let Self { analysis, id, prefix, .. } = *self;
        let load = |source| format!("{prefix}c.byId({})", quote(analysis.graph[source].id()));
        let loads: Vec<_> = self.node.static_imports().map(load).collect();
        let exports = format!("{prefix}o");
        let helpers = format!("{prefix}c.helpers");
        let converted =
            commonjs::convert(analysis, id, &Surface { exports: &exports, helpers: &helpers, loads: &loads });
        self.edits = converted.edits;

        let prologue =
            format!("var {exports}={prefix}c.module.exports;{}{}", self.commonjs_names(), converted.prologue);
        let exposure = if analysis.conversion.needs_namespace(id) { self.exposure() } else { String::new() };
        (prologue, format!("{}\n{exposure}", converted.epilogue))
    }
}
