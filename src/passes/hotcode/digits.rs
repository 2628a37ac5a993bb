//! Bits and small numbers as text, six bits to a character, for consoles and for profiles.

pub const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

const MORE: usize = DIGITS.len() - 1;

pub fn encode_bits(bits: &[bool]) -> String {
    let digit = |six: &[bool]| six.iter().rev().fold(0, |digit, bit| 2 * digit + usize::from(*bit));
    bits.chunks(6).map(|six| char::from(DIGITS[digit(six)])).collect()
}

/// `None` unless `text` is exactly `count` bits.
pub fn decode_bits(text: &str, count: usize) -> Option<Vec<bool>> {
    let digits = values(text)?;
    (digits.len() == count.div_ceil(6)).then(|| (0..count).map(|bit| digits[bit / 6] >> (bit % 6) & 1 == 1).collect())
}

/// The last digit adds its value to the number that follows it.
pub fn encode_counts(counts: &[usize]) -> String {
    let digits = counts.iter().flat_map(|count| std::iter::repeat_n(MORE, count / MORE).chain([count % MORE]));
    digits.map(|digit| char::from(DIGITS[digit])).collect()
}

pub fn decode_counts(text: &str) -> Option<Vec<usize>> {
    Some(values(text)?.split_inclusive(|digit| *digit != MORE).map(|digits| digits.iter().sum()).collect())
}

fn values(text: &str) -> Option<Vec<usize>> {
    text.bytes().map(|byte| DIGITS.iter().position(|digit| *digit == byte)).collect()
}
