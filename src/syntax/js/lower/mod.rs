//! Rewrites syntax that is newer than the target, touching only the statements that hold it.
//!
//! Scanning finds those *passages*, and lowers the literals. Once every other edit has been applied, the text of each
//! passage is parsed again and rewritten. So a passage holds other edits without knowing of them.

mod find;
mod helpers;
mod literals;
mod rewrite;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::{Class, ClassMember, Expr, OptChainBase, OptChainExpr, Stmt};

pub use self::helpers::{Helper, helper_module};
use super::edit::{Edits, Offsets};
use super::parse::Parsed;
use crate::base::diagnostic::{Diagnostic, Excerpt, script};
use crate::base::span::Span;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
)]
#[value(rename_all = "lower")]
pub enum Edition {
    #[default]
    Es2018,
    Es2019,
    Es2020,
    Es2021,
    Es2022,
    Es2023,
    Es2024,
    Es2025,
    EsNext,
}

#[derive(Default)]
pub struct Lowering {
    target: Edition,
    /// Whether the tools' transpiler comes after it.
    is_before_tools: bool,
    prefix: String,
    passages: Vec<Passage>,
    /// For the literals.
    edits: Edits,
    /// The helpers that `edits` call.
    helpers: BTreeSet<Helper>,
    uses_helpers: bool,
    /// Names that must not be read twice, since the global object may have a getter for them.
    globals: FxHashSet<Atom>,
    has_with: bool,
}

struct Passage {
    span: Span,
    /// A top-level `using` is disposed of at the end of the file, so there the passage also holds what vpt adds.
    is_whole_file: bool,
    function_kind: FunctionKind,
}

/// The function that a passage is in, which decides how `await` and `yield` read.
#[derive(Clone, Copy, Default)]
struct FunctionKind {
    is_async: bool,
    is_generator: bool,
}

pub struct Lowered {
    pub text: String,
    /// They lead from the original text to this one.
    pub steps: Vec<Offsets>,
    pub helpers: BTreeSet<Helper>,
}

impl Lowering {
    pub fn find(parsed: &Parsed, text: &str, prefix: &str, target: Edition) -> Self {
        let mut lowering = Self { target, prefix: prefix.to_owned(), ..Self::default() };
        if target < Edition::EsNext {
            find::find(&mut lowering, parsed, text);
        }
        lowering
    }

    /// For a script that the tools will transpile: what is newer than they read, and the literals that they leave.
    pub fn find_beyond_tools(parsed: &Parsed, text: &str, prefix: &str) -> Self {
        let prefix = prefix.to_owned();
        let mut lowering = Self { target: Edition::Es2022, is_before_tools: true, prefix, ..Self::default() };
        find::find(&mut lowering, parsed, text);
        lowering
    }

    /// The function to call for `helper`.
    fn helper(&mut self, helper: Helper) -> String {
        self.uses_helpers = true;
        self.helpers.insert(helper);
        helper.access(&self.prefix)
    }

    pub fn target(&self) -> Edition {
        self.target
    }

    pub fn uses_helpers(&self) -> bool {
        self.uses_helpers
    }

    /// The declaration that the lowered code relies on. `helpers` is an expression for the helper module.
    pub fn preamble(&self, helpers: &str) -> String {
        if self.uses_helpers { format!("var {}h={helpers};", self.prefix) } else { String::new() }
    }

    /// Call this before wrapping anything around `body` that shares its scope.
    pub fn mark_body(&self, edits: &mut Edits, body: Span) {
        if let Some(number) = self.passages.iter().position(|passage| passage.is_whole_file) {
            edits.mark(body, number);
        }
    }

    /// Call this before adding edits to statements.
    pub fn mark_statements(&self, edits: &mut Edits) {
        for (number, passage) in self.passages.iter().enumerate().filter(|(_, passage)| !passage.is_whole_file) {
            edits.mark(passage.span, number);
        }
    }

    /// Call this last: these edits belong closest to the code.
    pub fn add_edits(&self, edits: &mut Edits) {
        edits.extend(&self.edits);
    }

    /// Applies `edits`, which must hold this lowering's own, and then lowers the passages.
    pub fn apply(&self, edits: &Edits, file: &str, text: &str) -> Result<Lowered, Diagnostic> {
        let edited = edits.apply(text);
        if edited.marks.is_empty() {
            return Ok(Lowered { text: edited.text, steps: vec![edited.offsets], helpers: self.helpers.clone() });
        }
        let mut shared = rewrite::Shared::default();
        let mut rewritten = Edits::default();
        for (number, span) in &edited.marks {
            let passage = &self.passages[*number];
            let edits = rewrite::rewrite(self, &mut shared, &edited.text, *span, passage.function_kind)
                .map_err(|cause| script::cannot_lower(&cause, Excerpt::new(file, text, passage.span)))?;
            rewritten.extend(&edits);
        }
        let lowered = rewritten.apply(&edited.text);
        let helpers = &self.helpers | &shared.helpers;
        Ok(Lowered { text: lowered.text, steps: vec![edited.offsets, lowered.offsets], helpers })
    }
}

fn has_newer_members(class: &Class) -> bool {
    let is_old = |member: &ClassMember| member.is_constructor() || member.is_method() || member.is_empty();
    !class.body.iter().all(is_old)
}

/// What stands before the last link of a chain.
fn operand_of(chain: &OptChainExpr) -> &Expr {
    match &*chain.base {
        OptChainBase::Member(member) => &member.obj,
        OptChainBase::Call(call) => &call.callee,
    }
}

/// Nothing may come between a loop and its labels, so they count as one statement.
fn without_labels(mut statement: &Stmt) -> &Stmt {
    while let Stmt::Labeled(labelled) = statement {
        statement = &labelled.body;
    }
    statement
}
