//! Bits as text, six to a character, for consoles and for profiles.

pub const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

pub fn encode_bits(bits: &[bool]) -> String {
    let digit = |six: &[bool]| six.iter().rev().fold(0, |digit, bit| 2 * digit + usize::from(*bit));
    bits.chunks(6).map(|six| char::from(DIGITS[digit(six)])).collect()
}

/// `None` unless `text` is exactly `count` bits.
pub fn decode_bits(text: &str, count: usize) -> Option<Vec<bool>> {
    let digits: Vec<_> =
        text.bytes().map(|byte| DIGITS.iter().position(|digit| *digit == byte)).collect::<Option<_>>()?;
    (digits.len() == count.div_ceil(6)).then(|| (0..count).map(|bit| digits[bit / 6] >> (bit % 6) & 1 == 1).collect())
}
