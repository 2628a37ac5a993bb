//! Splits one chunk into its hot part and its cold part.

use rustc_hash::FxHashMap;

use super::handlers::Handlers;
use super::matching::Verdicts;
use super::passed::{Passed, Reason};
use crate::base::span::Span;
use crate::passes::hotcode::blocks::{Block, Shape};
use crate::passes::hotcode::build::Chunk;
use crate::passes::hotcode::lines;
use crate::passes::mover::{Branch, BranchForm, Call, Division, Lenders, Linkage, Moved, Mover, Obstacle, Timing};
use crate::syntax::js;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::functions::Func;

/// About what a table, its `require` and the route to its cold part cost the main package.
const TABLE_BYTES: usize = 200;

/// A script this large is a library, or a bundle of some. In a smaller one, moving branches gains little, and the ones
/// that training missed are the app's own cases, which it may meet at launch.
const LIBRARY_BYTES: usize = 100_000;

pub struct Split {
    /// What names the chunk in the record of a miss.
    pub subject: String,
    pub linkage: Linkage,
    /// The variable that the hot part expects its table in, and where that can be declared.
    pub table: String,
    pub start: u32,
    pub table_length: usize,
    pub stubs: usize,
    pub hot: Edits,
    pub cold: Edits,
}

pub struct Splitter<'a> {
    pub chunk: &'a Chunk<'a>,
    pub verdicts: &'a Verdicts,
    pub handlers: &'a Handlers<'a>,
}

impl Splitter<'_> {
    /// All the cold bytes of a chunk that stays whole.
    pub fn pass_over(&self, reason: Reason) -> Passed {
        self.passed(&[], |_, _| reason)
    }

    /// The split is `None` if nothing moves.
    pub fn split(&self, timing: Timing) -> (Option<Split>, Passed) {
        let chunk = self.chunk;
        let Some(linkage) = chunk.traits.linkage else {
            return (None, self.pass_over(Reason::OwnRequire));
        };
        // Only a module is sure to reach its end: a script may `return`.
        let timing = if linkage == Linkage::Import { timing } else { Timing::AtStart };
        let mover = Mover::new(chunk.subject(), self.lenders(), timing);
        let mut obstacles = FxHashMap::default();
        let mut moved = Vec::new();
        chunk.outermost(|number, block| match self.try_move(&mover, number, block) {
            Some(Ok(function)) => {
                moved.push(function);
                true
            }
            Some(Err(obstacle)) => {
                obstacles.insert(number, obstacle);
                false
            }
            None => false,
        });

        let division = mover.divide(moved, Some(&|span| chunk.allows(span)));
        let gone: usize = division.gone.iter().map(|span| span.size() as usize).sum();
        let is_worthwhile =
            division.stubs > 0 && (linkage == Linkage::Import || gone > division.stub_bytes + TABLE_BYTES);
        let reason = |number, block: &Block| self.reason(block, obstacles.get(&number).copied());
        let passed = self.passed(if is_worthwhile { &division.gone } else { &[] }, reason);
        (is_worthwhile.then(|| self.finish(&mover, division, linkage, timing)), passed)
    }

    fn is_cold(&self, number: usize) -> bool {
        self.verdicts[number] == Some(false)
    }

    fn is_candidate(&self, number: usize, block: &Block) -> bool {
        self.is_cold(number) && block.is_movable() && self.chunk.allows(block.span)
    }

    fn function_of(&self, block: &Block) -> &Func {
        self.chunk.functions.with_body(block.span).expect("a movable block is the body of a function")
    }

    fn lenders(&self) -> Lenders {
        let Chunk { blocks, .. } = self.chunk;
        let candidates = self.chunk.outermost(|number, block| self.is_candidate(number, block));
        let moving: Vec<_> = candidates.into_iter().map(|number| self.function_of(&blocks[number])).collect();
        let hot = blocks.iter().enumerate().filter(|(number, block)| block.is_movable() && !self.is_cold(*number));
        let numbers: FxHashMap<_, _> = hot.map(|(number, block)| (block.span, number)).collect();
        Lenders::choose(self.chunk.subject(), &moving, |function| numbers.get(&function.body).copied())
    }

    /// `None` if the block is not meant to move.
    fn try_move<'m>(&self, mover: &Mover<'m>, number: usize, block: &Block) -> Option<Result<Moved<'m>, Obstacle>> {
        if block.function.is_none() {
            if mover.imports(block.span) {
                return None;
            }
            let branch = self.branch(number, block)?;
            return mover.try_move_branch(number, &branch).map(Ok);
        }
        let function = self.is_candidate(number, block).then(|| self.function_of(block))?;
        let may_return = || function.code_start.is_none() || mover.returns_value(function);
        let is_handler = function.key.as_ref().zip(self.chunk.node);
        let call = if function.is_async {
            Call::Waiting
        } else if !function.is_generator
            && is_handler.is_some_and(|(name, script)| self.handlers.can_wait(script, name, may_return))
        {
            Call::Deferred
        } else if mover.imports(function.body) {
            // Its `import()` can wait for the cold code, where a stub could only miss.
            return Some(Err(Obstacle::BoundToFile));
        } else {
            Call::Direct
        };
        Some(mover.try_move(number, function, call))
    }

    fn branch(&self, number: usize, block: &Block) -> Option<Branch<'_>> {
        let chunk = self.chunk;
        if !self.is_cold(number) || !chunk.allows(block.span) || chunk.text.len() < LIBRARY_BYTES {
            return None;
        }
        let host = chunk.functions.with_body(block.host?).filter(|host| !is_opening_hook(host))?;
        let form = match &block.shape {
            Shape::Expression(_) => BranchForm::Expression,
            Shape::Braced { .. } => BranchForm::Braced,
            Shape::Statement { .. } => BranchForm::Statement,
            Shape::Statements { runs } if runs.len() == 1 => BranchForm::Rest,
            Shape::Statements { .. } | Shape::File => return None,
        };
        Some(Branch { span: block.span, form, host, always_exits: block.always_exits })
    }

    fn finish(&self, mover: &Mover<'_>, division: Division, linkage: Linkage, timing: Timing) -> Split {
        let Chunk { key, text, parsed, .. } = self.chunk;
        let table = mover.table().to_owned();
        let start = js::code_start(&parsed.module, text);
        // A declaration, since `place` takes a bare call for an effect that keeps a page from moving.
        let bind = format!("var {}={table}.bind(()=>{});", mover.spare(), division.values);
        let mut hot = Edits::default();
        match timing {
            Timing::AtEnd => hot.insert(text.len() as u32, format!("\n;{bind}")),
            Timing::AtStart => hot.insert(start, bind),
        }
        hot.extend(&division.staying);
        let table_length = division.entries;
        Split {
            subject: lines::subject(key),
            linkage,
            table,
            start,
            table_length,
            stubs: division.stubs,
            hot,
            cold: division.part,
        }
    }

    fn reason(&self, block: &Block, obstacle: Option<Obstacle>) -> Reason {
        if !self.chunk.excluded.allows(block.span) {
            Reason::Excluded
        } else if !self.chunk.sealed.allows(block.span) {
            Reason::Worklet
        } else if block.function.is_none() {
            Reason::InHotFunction
        } else {
            Reason::Mover(obstacle.unwrap_or(Obstacle::TooSmall))
        }
    }

    /// The bytes of the cold blocks that are not among `gone`, which is in order.
    fn passed(&self, gone: &[Span], reason: impl Fn(usize, &Block) -> Reason) -> Passed {
        let mut passed = Passed::new();
        for number in self.chunk.outermost(|number, _| self.is_cold(number)) {
            let block = &self.chunk.blocks[number];
            let bytes: u32 = block.stretches().iter().map(|span| span.size() - span.overlap_with(gone)).sum();
            if bytes > 0 {
                *passed.entry(reason(number, block)).or_default() += u64::from(bytes);
            }
        }
        passed
    }
}

/// These run before any download can have finished, with whatever the user has opened the app for.
fn is_opening_hook(function: &Func) -> bool {
    matches!(function.key.as_deref(), Some("onLaunch" | "onShow" | "onLoad" | "onReady"))
}
