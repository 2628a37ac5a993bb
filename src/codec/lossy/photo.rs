//! The search for the lowest quality of JPEG that will do.

use super::search::first_that_works;
use super::{Judge, Picture};
use crate::codec::jpeg::{self, Decoded, Encoding, Segment};

/// In steps of this size, so that the search takes five tries.
const QUALITIES: std::ops::RangeInclusive<u8> = 36..=96;
const STEP: usize = 2;

/// A picture that needs more than this has sharp colours, and may be smaller if they keep all their samples.
const HIGH_QUALITY: u8 = 84;

pub fn smallest(source: &Decoded, is_grey: bool, looks: &[Segment], judge: &Judge<'_>) -> Option<Vec<u8>> {
    let search = |has_full_colour| {
        let qualities: Vec<_> = QUALITIES.step_by(STEP).collect();
        first_that_works(&qualities, |quality| {
            let file = jpeg::encode(source, Encoding { quality, is_grey, has_full_colour }, looks);
            judge.accepts(&Picture::from(&jpeg::decode(&file)?)).then_some((quality, file))
        })
    };
    let usual = search(false);
    let has_sharp_colours = !is_grey && usual.as_ref().is_none_or(|(quality, _)| *quality > HIGH_QUALITY);
    let full = if has_sharp_colours { search(true) } else { None };
    usual.into_iter().chain(full).map(|(_, file)| file).min_by_key(Vec::len)
}
