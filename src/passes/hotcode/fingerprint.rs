//! Recognises a function in another build, whatever the minifier has named its variables and wherever it lies.

use std::cmp::Reverse;

use super::blocks::Block;
use super::digits::DIGITS;
use crate::base::span::Span;
use crate::syntax::js::parse::Parsed;

/// 36 bits: among 10,000 functions, two are confused in one build of some hundreds, and then count as one.
pub const LENGTH: usize = 6;

pub type Fingerprint = [u8; LENGTH];

/// One for each movable block, in their order.
pub fn of_functions(Parsed { scopes, .. }: &Parsed, blocks: &[Block], text: &str) -> Vec<Fingerprint> {
    let declared = scopes.bindings.iter().map(|binding| (binding.span, binding.is_shorthand));
    let used = scopes
        .references
        .iter()
        .filter(|reference| reference.binding.is_some())
        .map(|reference| (reference.span, reference.is_shorthand));
    let mut variables: Vec<_> = declared.chain(used).collect();
    variables.sort_unstable();
    variables.dedup();

    let functions: Vec<_> = blocks.iter().filter(|block| block.is_movable()).map(|block| block.span).collect();
    let mut hashes = vec![0u64; functions.len()];
    // Functions that are done and whose parent is not, the first in the text on top.
    let mut done: Vec<usize> = Vec::new();
    let mut plain = Vec::new();
    let mut innermost_first: Vec<_> = (0..functions.len()).collect();
    innermost_first.sort_by_key(|index| (Reverse(functions[*index].start), functions[*index].end));
    for index in innermost_first {
        let span = functions[index];
        let mut at = functions[index].start;
        plain.clear();
        // A child counts by its own hash, so that no text is read twice.
        while let Some(child) = done.pop_if(|child| span.contains(functions[*child])) {
            anonymise(text, Span::new(at, functions[child].start), &variables, &mut plain);
            plain.extend(hashes[child].to_le_bytes());
            at = functions[child].end;
        }
        anonymise(text, Span::new(at, span.end), &variables, &mut plain);
        hashes[index] = xxhash_rust::xxh3::xxh3_64(&plain);
        done.push(index);
    }
    hashes.into_iter().map(|hash| std::array::from_fn(|digit| DIGITS[(hash >> (6 * digit)) as usize % 64])).collect()
}

/// Appends the text of `span` without white space and without the names of variables and private members.
fn anonymise(text: &str, span: Span, variables: &[(Span, bool)], out: &mut Vec<u8>) {
    let mut at = span.start;
    let first = variables.partition_point(|(variable, _)| variable.start < span.start);
    for (variable, is_shorthand) in variables[first..].iter().take_while(|(variable, _)| variable.end <= span.end) {
        // `{a}` reads as `{a:_}`, which is what it becomes when `a` is renamed.
        append(Span::new(at, if *is_shorthand { variable.end } else { variable.start }).text(text), out);
        out.extend(if *is_shorthand { &b":_"[..] } else { b"_" });
        at = variable.end;
    }
    append(Span::new(at, span.end).text(text), out);
}

fn append(code: &str, out: &mut Vec<u8>) {
    let mut is_private_name = false;
    for byte in code.bytes() {
        is_private_name =
            byte == b'#' || (is_private_name && (byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'_')));
        if !is_private_name && !byte.is_ascii_whitespace() {
            out.push(byte);
        }
    }
}

/// `None` unless `text` is whole fingerprints.
pub fn decode_fingerprints(text: &str) -> Option<Vec<Fingerprint>> {
    let (whole, rest) = text.as_bytes().as_chunks::<LENGTH>();
    (rest.is_empty() && text.bytes().all(|byte| DIGITS.contains(&byte))).then(|| whole.to_vec())
}
