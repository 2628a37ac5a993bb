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
    /// A file that was shrunk on its way to an `--out`, and that the input still has.
    Elsewhere {
        hash: String,
        #[serde(rename = "standIn")]
        stand_in: Likeness,
    },
    /// Version 1 told how it differs from `base`, a file of the output. It is lost if that file changes.
    Delta {
        base: Option<String>,
        delta: String,
    },
}

/// A file that begins and ends as one of the output does.
#[derive(Clone, Serialize, Deserialize)]
pub struct Likeness {
    pub of: Option<String>,
    head: usize,
    middle: String,
    tail: usize,
}

impl Likeness {
    /// `model` is the content of the file `of`.
    pub fn new(content: &[u8], of: Option<String>, model: &[u8]) -> Self {
        let head = content.iter().zip(model).take_while(|(own, other)| own == other).count();
        let ends = content[head..].iter().rev().zip(model[head..].iter().rev());
        let tail = ends.take_while(|(own, other)| own == other).count();
        Self { of, head, middle: compress(&content[head..content.len() - tail]), tail }
    }

    /// `None` if it is damaged, or `model` is not what it was.
    pub fn unpack(&self, model: &[u8]) -> Option<Vec<u8>> {
        let (head, tail) = (model.get(..self.head)?, &model[model.len().checked_sub(self.tail)?..]);
        Some([head, &decompress(&self.middle)?, tail].concat())
    }
}

impl Original {
    pub fn pack(file: &File) -> Self {
        Self::Whole { hash: file.digest(), packed: compress(file.bytes()) }
    }

    /// The file of the output that it cannot be unpacked without.
    pub fn base(&self) -> Option<&str> {
        match self {
            Self::Whole { .. } | Self::Elsewhere { .. } => None,
            Self::Delta { base, .. } => base.as_deref(),
        }
    }

    /// `None` if it is damaged, or lies elsewhere.
    pub fn unpack(&self, base: &[u8]) -> Option<File> {
        match self {
            Self::Whole { hash, packed } => Some(File::new(decompress(packed)?)).filter(|file| file.digest() == *hash),
            Self::Elsewhere { .. } => None,
            Self::Delta { delta, .. } => apply_delta(&decompress(delta)?, base).map(File::new),
        }
    }
}

fn compress(bytes: &[u8]) -> String {
    STANDARD.encode(lz4_flex::block::compress_prepend_size(bytes))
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
