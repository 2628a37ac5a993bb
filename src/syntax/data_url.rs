//! URLs that hold their file as base64.

use base64::engine::general_purpose::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

const LENIENT: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// What comes before the comma, and the file.
pub fn decode(url: &str) -> Option<(&str, Vec<u8>)> {
    let (start, digits) = url.split_once(',')?;
    let is_plain = !start.contains(['"', '\\', '\n']);
    if !start.starts_with("data:") || !start.ends_with(";base64") || !is_plain {
        return None;
    }
    Some((start, LENIENT.decode(digits.split_ascii_whitespace().collect::<String>()).ok()?))
}

/// `start` is such as `data:image/png;base64`.
pub fn encode(start: &str, file: &[u8]) -> String {
    format!("{start},{}", STANDARD.encode(file))
}
