//! An input file that is no longer in the directory as it was, as the record holds it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use crate::base::file::File;

/// LZ4 cannot shrink data further than this, so a larger claim is damage.
const MAX_RATIO: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Original {
    Whole {
        hash: String,
        packed: String,
    },
    /// Version 1 told how it differs from `base`, a file of the output. It is lost if that file changes.
    Delta {
        base: Option<String>,
        delta: String,
    },
}

impl Original {
    pub fn pack(file: &File) -> Self {
        let packed = STANDARD.encode(lz4_flex::block::compress_prepend_size(file.bytes()));
        Self::Whole { hash: file.digest(), packed }
    }

    /// The file of the output that it cannot be unpacked without.
    pub fn base(&self) -> Option<&str> {
        match self {
            Self::Whole { .. } => None,
            Self::Delta { base, .. } => base.as_deref(),
        }
    }

    /// `None` if it is damaged.
    pub fn unpack(&self, base: &[u8]) -> Option<File> {
        match self {
            Self::Whole { hash, packed } => Some(File::new(decompress(packed)?)).filter(|file| file.digest() == *hash),
            Self::Delta { delta, .. } => apply_delta(&decompress(delta)?, base).map(File::new),
        }
    }
}

fn decompress(packed: &str) -> Option<Vec<u8>> {
    let packed = STANDARD.decode(packed).ok()?;
    let (size, packed) = lz4_flex::block::uncompressed_size(&packed).ok()?;
    if size > packed.len() * MAX_RATIO {
        return None;
    }
    lz4_flex::block::decompress(packed, size).ok()
}

/// Each step has the length of some literal bytes, those bytes, and how much of the base to skip and then to copy.
fn apply_delta(mut steps: &[u8], mut base: &[u8]) -> Option<Vec<u8>> {
    let number = |steps: &mut &[u8]| Some(u32::from_le_bytes(steps.split_off(..4)?.try_into().ok()?) as usize);
    let mut original = Vec::new();
    while !steps.is_empty() {
        let literal = number(&mut steps)?;
        original.extend(steps.split_off(..literal)?);
        base.split_off(..number(&mut steps)?)?;
        original.extend(base.split_off(..number(&mut steps)?)?);
    }
    Some(original)
}
