//! Positions in a text.

use swc_common::Spanned;

/// A range of bytes in a source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub const fn at(offset: u32) -> Self {
        Self::new(offset, offset)
    }

    pub const fn whole(text: &str) -> Self {
        Self::new(0, text.len() as u32)
    }

    pub const fn between(start: usize, end: usize) -> Self {
        Self::new(start as u32, end as u32)
    }

    /// swc counts from 1, and keeps 0 for nodes that have no position.
    pub fn of(node: &impl Spanned) -> Self {
        let span = node.span();
        Self::new(span.lo.0.saturating_sub(1), span.hi.0.saturating_sub(1))
    }

    pub const fn size(self) -> u32 {
        self.end - self.start
    }

    pub const fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// How many of its bytes lie in `others`, which are in order and apart.
    pub fn overlap_with(self, others: &[Self]) -> u32 {
        let later = others[others.partition_point(|other| other.end <= self.start)..].iter();
        let overlapping = later.take_while(|other| other.start < self.end);
        overlapping.map(|other| other.end.min(self.end) - other.start.max(self.start)).sum()
    }

    /// The line and the column at which it starts in `text`, each from 1.
    pub fn position_in(self, text: &str) -> (usize, usize) {
        let before = &text[..text.floor_char_boundary(self.start as usize)];
        let line_start = memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |newline| newline + 1);
        (memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1, before[line_start..].chars().count() + 1)
    }

    pub fn text(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}
