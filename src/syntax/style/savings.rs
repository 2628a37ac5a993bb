//! What the developer tools' minifier saves beyond white space. Only what it is sure to save is counted.

use std::hash::BuildHasher;

use cssparser::Token;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::prefixes::Declaration;

/// For a token of a value: `0.5` becomes `.5`, `0px` becomes `0`, and `#ffffff` becomes `#fff`.
pub fn in_token(token: &Token<'_>, written: &str, is_in_function: bool) -> u64 {
    match token {
        Token::Dimension { .. } if matches!(written, "0px" | "0em" | "0rem") && !is_in_function => {
            written.len() as u64 - 1
        }
        Token::Number { .. } | Token::Dimension { .. } | Token::Percentage { .. } => {
            u64::from(written.trim_start_matches('-').starts_with("0.") && !written.ends_with("rpx"))
        }
        Token::Hash(digits) | Token::IDHash(digits) if digits.len() == 6 => {
            3 * u64::from(digits.as_bytes().chunks(2).all(|pair| pair[0] == pair[1]))
        }
        _ => 0,
    }
}

/// A rule that holds only declarations.
pub struct Rule<'a> {
    pub selector: &'a str,
    pub selector_bytes: u64,
    pub declarations: Vec<Declaration<'a>>,
}

/// The rules of one block, as they come.
#[derive(Default)]
pub struct Siblings<'a> {
    seen: FxHashSet<u64>,
    /// What is left of the last one, unless something has come between.
    pub previous: Option<Rule<'a>>,
}

impl<'a> Siblings<'a> {
    /// Returns the bytes that are saved: a rule that is empty or repeated goes, and neighbours share what they can.
    pub fn add(&mut self, mut rule: Rule<'a>) -> u64 {
        let body: Vec<_> = rule.declarations.iter().map(Declaration::key).collect();
        if body.is_empty() || !self.seen.insert(FxBuildHasher.hash_one((rule.selector, body))) {
            return rule.frame_bytes() + bytes_of(&rule.declarations);
        }
        let previous = self.previous.take().filter(|previous| previous.is_plain() && rule.is_plain());
        let saved = previous.map_or(0, |previous| rule.share_with(&previous));
        self.previous = Some(rule);
        saved
    }
}

impl Rule<'_> {
    /// The selector and the braces, of which one takes the place of a semicolon.
    fn frame_bytes(&self) -> u64 {
        self.selector_bytes + 1
    }

    /// Whether every browser knows its selector, so that it may be joined to another.
    fn is_plain(&self) -> bool {
        let is_old = |pseudo: &str| ["before", "after"].iter().any(|known| pseudo.starts_with(known));
        self.selector.split(':').skip(1).all(|pseudo| pseudo.is_empty() || is_old(pseudo))
    }

    /// Moves what it has in common with `previous` to a rule for both, if that is shorter.
    fn share_with(&mut self, previous: &Self) -> u64 {
        let keys = |rule: &Self| rule.declarations.iter().map(|it| FxBuildHasher.hash_one(it.key())).collect();
        let (own, theirs): (FxHashSet<_>, FxHashSet<_>) = (keys(self), keys(previous));
        let is_common = |it: &Declaration<'_>| {
            let key = FxBuildHasher.hash_one(it.key());
            own.contains(&key) && theirs.contains(&key)
        };
        // `margin` must keep its order with `margin-top`.
        let others = self.declarations.iter().chain(&previous.declarations).filter(|it| !is_common(it));
        let ordered: FxHashSet<_> = others.map(|it| it.family().to_owned()).collect();
        let can_move = |it: &Declaration<'_>| is_common(it) && !ordered.contains(it.family());

        let emptied = [&*self, previous].map(|rule| rule.declarations.iter().all(can_move));
        let frames = [&*self, previous].map(Self::frame_bytes);
        let added: u64 = frames.iter().zip(emptied).map(|(frame, is_gone)| if is_gone { 0 } else { *frame }).sum();
        let saved = bytes_of(self.declarations.iter().filter(|it| can_move(it))).saturating_sub(added);
        if saved > 0 && emptied[0] {
            self.selector_bytes += previous.frame_bytes();
        } else if saved > 0 {
            self.declarations.retain(|it| !can_move(it));
        }
        saved
    }
}

impl Declaration<'_> {
    fn key(&self) -> (&str, &str) {
        (&self.property, self.value.trim())
    }

    fn family(&self) -> &str {
        let unprefixed = self.property.trim_start_matches(super::prefixes::VENDOR);
        unprefixed.split('-').next().unwrap_or(unprefixed)
    }
}

fn bytes_of<'a>(declarations: impl IntoIterator<Item = &'a Declaration<'a>>) -> u64 {
    declarations.into_iter().map(|declaration| declaration.bytes).sum()
}
