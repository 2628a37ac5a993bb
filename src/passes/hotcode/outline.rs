//! What lets a profile be used on a later build: how to know each function again, and the blocks that follow it.

use std::ops::Range;

use super::blocks::Block;
use super::digits::{decode_counts, encode_counts};
use super::fingerprint::{self, Fingerprint, decode_fingerprints};
use crate::syntax::js::parse::Parsed;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Of the blocks from 1 on. Empty if the log had lost them.
    pub functions: Vec<Fingerprint>,
    /// For each, how many other blocks begin between its start and the next one's. A profile need not have these.
    pub spacing: Vec<usize>,
}

/// The other blocks between the starts of two functions. With the same two, and as many, they are the same blocks.
#[derive(PartialEq, Eq, Hash)]
pub struct Stretch {
    from: Fingerprint,
    to: Option<Fingerprint>,
    blocks: usize,
}

impl Outline {
    pub fn of(parsed: &Parsed, blocks: &[Block], text: &str) -> Self {
        let functions = fingerprint::of_functions(parsed, blocks, text);
        let (movable, others) = blocks[1..].split_at(functions.len());
        let before = |function: &Block| others.partition_point(|other| other.span.start < function.span.start);
        let firsts: Vec<_> = movable.iter().map(before).chain([others.len()]).collect();
        Self { functions, spacing: firsts.windows(2).map(|pair| pair[1] - pair[0]).collect() }
    }

    /// `None` unless the two texts are whole, and fit a chunk of `blocks`.
    pub fn decode(functions: &str, spacing: &str, blocks: usize) -> Option<Self> {
        let functions = decode_fingerprints(functions)?;
        let spacing = decode_counts(spacing)?;
        let is_whole = spacing.is_empty() || spacing.len() == functions.len();
        (is_whole && functions.len() + spacing.iter().sum::<usize>() < blocks).then_some(Self { functions, spacing })
    }

    /// As a console line has it.
    pub fn encode(&self) -> String {
        format!("{}.{}", String::from_utf8_lossy(self.functions.as_flattened()), encode_counts(&self.spacing))
    }

    /// Each with the numbers of its blocks, in a chunk of `blocks`.
    pub fn stretches(&self, blocks: usize) -> impl Iterator<Item = (Stretch, Range<usize>)> {
        let mut next = blocks - self.spacing.iter().sum::<usize>();
        self.spacing.iter().enumerate().map(move |(index, &count)| {
            let from = self.functions[index];
            let to = self.functions.get(index + 1).copied();
            next += count;
            (Stretch { from, to, blocks: count }, next - count..next)
        })
    }
}
