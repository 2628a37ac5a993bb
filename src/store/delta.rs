//! Describes a file by how it differs from the file that was made from it.
//!
//! A delta is a run of steps: the length of some literal bytes, those bytes, and a range of the base to copy.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// How many bytes must agree before a copy is worth a step.
const ANCHOR: usize = 24;

/// How far ahead in the base an anchor is looked for at first.
const WINDOW: usize = 2048;

/// LZ4 cannot shrink data further than this, so a larger claim is damage.
const MAX_RATIO: usize = 256;

pub fn encode(original: &[u8], base: &[u8]) -> String {
    let mut steps = Vec::new();
    let (mut done, mut base_done) = (0, 0);
    while done < original.len() {
        let (rest, base_rest) = (&original[done..], &base[base_done..]);
        let (literal, skipped) = next_match(rest, base_rest).unwrap_or((rest.len(), 0));
        let copied = common_prefix(&rest[literal..], &base_rest[skipped..]);
        steps.extend((literal as u32).to_le_bytes());
        steps.extend(&rest[..literal]);
        steps.extend((skipped as u32).to_le_bytes());
        steps.extend((copied as u32).to_le_bytes());
        done += literal + copied;
        base_done += skipped + copied;
    }
    STANDARD.encode(lz4_flex::block::compress_prepend_size(&steps))
}

/// `None` if the delta is damaged.
pub fn decode(delta: &str, mut base: &[u8]) -> Option<Vec<u8>> {
    let packed = STANDARD.decode(delta).ok()?;
    let (size, packed) = lz4_flex::block::uncompressed_size(&packed).ok()?;
    if size > packed.len() * MAX_RATIO {
        return None;
    }
    let steps = lz4_flex::block::decompress(packed, size).ok()?;
    let (mut steps, mut original) = (steps.as_slice(), Vec::new());
    let number = |steps: &mut &[u8]| Some(u32::from_le_bytes(steps.split_off(..4)?.try_into().ok()?) as usize);
    while !steps.is_empty() {
        let literal = number(&mut steps)?;
        original.extend(steps.split_off(..literal)?);
        base.split_off(..number(&mut steps)?)?;
        original.extend(base.split_off(..number(&mut steps)?)?);
    }
    Some(original)
}

/// Where the two next agree. Stride and window grow together, which keeps the search linear.
fn next_match(original: &[u8], base: &[u8]) -> Option<(usize, usize)> {
    let mut at = 0;
    while let Some(anchor) = original.get(at..at + ANCHOR) {
        if let Some(found) = memchr::memmem::find(&base[..base.len().min(WINDOW + 8 * at)], anchor) {
            let earlier =
                original[..at].iter().rev().zip(base[..found].iter().rev()).take_while(|(a, b)| a == b).count();
            return Some((at - earlier, found - earlier));
        }
        at += ANCHOR.max(at / 8);
    }
    None
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let whole = 32 * a.chunks_exact(32).zip(b.chunks_exact(32)).take_while(|(a, b)| a == b).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_edit_can_be_undone(pieces in prop::collection::vec(("[ab]{0,80}", 0..3u8), 0..30)) {
            let side = |skip| -> Vec<u8> {
                pieces.iter().filter(|(_, only)| *only != skip).flat_map(|(text, _)| text.bytes()).collect()
            };
            let (original, base) = (side(1), side(2));
            prop_assert_eq!(super::decode(&super::encode(&original, &base), &base), Some(original));
        }
    }
}
