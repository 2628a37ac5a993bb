//! Rewrites syntax that is newer than the target, touching only the statements and classes that hold it.
//!
//! Scanning finds those *units* and makes the small edits. Once every other edit has been applied, the text of
//! each unit is parsed again and goes through swc's transforms. So a unit holds other edits without knowing of them.

mod classes;
mod find;
mod helpers;
mod literals;
mod transform;

use std::collections::BTreeSet;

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
pub enum Target {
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
    target: Target,
    prefix: String,
    units: Vec<Unit>,
    edits: Edits,
    /// The helpers that `edits` call.
    helpers: BTreeSet<Helper>,
    /// Variables that `edits` need, declared once for the file.
    temporaries: Vec<String>,
}

struct Unit {
    span: Span,
    shape: Shape,
    syntax: Syntax,
    context: Context,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// Where only one statement may stand.
    Statement,
    /// Part of a list of statements.
    Declarations,
    /// A class, inside the function that is called to make it.
    Expression,
    /// The whole file, which has a top-level `using`.
    Body,
}

/// What a unit holds, and so which transforms it needs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Syntax(u8);

impl Syntax {
    const OPTIONAL_CHAIN: Self = Self(1);
    const NULLISH: Self = Self(2);
    const LOGICAL_ASSIGNMENT: Self = Self(4);
    const CLASS: Self = Self(8);
    const USING: Self = Self(16);

    fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The function that a unit is in, which decides how `await` and `yield` read.
#[derive(Clone, Copy, Default)]
struct Context {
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
    pub fn find(parsed: &Parsed, file: &str, text: &str, prefix: &str, target: Target) -> Result<Self, Diagnostic> {
        let mut lowering = Self { target, prefix: prefix.to_owned(), ..Self::default() };
        if target < Target::EsNext {
            find::find(&mut lowering, parsed, text)
                .map_err(|class| script::classes_too_deep(find::MAX_CLASS_DEPTH, Excerpt::new(file, text, class)))?;
        }
        Ok(lowering)
    }

    /// The function to call for `helper`.
    fn helper(&mut self, helper: Helper) -> String {
        self.helpers.insert(helper);
        helper.access(&self.prefix)
    }

    fn temporary(&mut self) -> String {
        let name = format!("{}u{}", self.prefix, self.temporaries.len());
        self.temporaries.push(name.clone());
        name
    }

    pub fn target(&self) -> Target {
        self.target
    }

    pub fn uses_helpers(&self) -> bool {
        !self.helpers.is_empty()
            || self.units.iter().any(|unit| unit.syntax.has(Syntax::CLASS) || unit.syntax.has(Syntax::USING))
    }

    /// Declarations that the lowered code relies on. `helpers` is an expression for the helper module.
    pub fn preamble(&self, helpers: &str) -> String {
        let helpers = self.uses_helpers().then(|| format!("{}h={helpers}", self.prefix));
        let variables: Vec<_> = helpers.into_iter().chain(self.temporaries.iter().cloned()).collect();
        if variables.is_empty() { String::new() } else { format!("var {};", variables.join(",")) }
    }

    /// Call this before wrapping anything around `body` that shares its scope.
    pub fn mark_body(&self, edits: &mut Edits, body: Span) {
        self.units
            .iter()
            .enumerate()
            .filter(|(_, unit)| unit.shape == Shape::Body)
            .for_each(|(number, _)| edits.mark(body, number));
    }

    /// Call this before adding edits to statements.
    pub fn mark_statements(&self, edits: &mut Edits) {
        let statements = self
            .units
            .iter()
            .enumerate()
            .filter(|(_, unit)| matches!(unit.shape, Shape::Statement | Shape::Declarations));
        statements.for_each(|(number, unit)| edits.mark(unit.span, number));
    }

    /// Call this last: these edits belong closest to the code.
    pub fn add_edits(&self, edits: &mut Edits) {
        self.units
            .iter()
            .enumerate()
            .filter(|(_, unit)| unit.shape == Shape::Expression)
            .for_each(|(number, unit)| edits.mark(unit.span, number));
        edits.extend(&self.edits);
    }

    /// Applies `edits`, which must hold this lowering's own, and then lowers the units.
    pub fn apply(&self, edits: &Edits, file: &str, text: &str) -> Result<Lowered, Diagnostic> {
        let edited = edits.apply(text);
        let mut helpers = self.helpers.clone();
        if edited.marks.is_empty() {
            return Ok(Lowered { text: edited.text, steps: vec![edited.offsets], helpers });
        }
        let mut transformer = transform::Transformer::new(&self.prefix, &mut helpers);
        let mut replacements = Edits::default();
        for (number, span) in &edited.marks {
            let unit = &self.units[*number];
            let printed = transformer.lower(unit, span.text(&edited.text));
            let printed = printed.map_err(|cause| script::cannot_lower(&cause, Excerpt::new(file, text, unit.span)))?;
            replacements.replace_anchored(*span, printed.text, printed.anchors);
        }
        let lowered = replacements.apply(&edited.text);
        Ok(Lowered { text: lowered.text, steps: vec![edited.offsets, lowered.offsets], helpers })
    }
}
