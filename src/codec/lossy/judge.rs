//! Whether one picture may stand for another.

use std::collections::BTreeSet;

use fast_ssim2::{
    PixelDescriptor, PixelSlice, Ssimulacra2Config, Ssimulacra2Reference, compute_ssimulacra2_with_config,
};

use super::{LEAST_SIDE, Picture};

/// On SSIMULACRA 2. The promise is 70, and its implementations differ by a few tenths.
const LEAST_SCORE: f64 = 70.5;

/// A picture of more pixels is scored in strips, to bound the memory.
const MOST_PIXELS_AT_ONCE: usize = 2 << 20;
const STRIP_ROWS: usize = 512;

/// A reader of QR codes counts its way through every blot, so it is shown a large picture at a smaller scale.
const MOST_SCANNED_SIDE: usize = 2048;

pub struct Judge<'a> {
    source: PixelSlice<'a>,
    /// The half of the work that all scores share. `None` for a large picture.
    reference: Option<Ssimulacra2Reference>,
    is_opaque: bool,
    /// What the QR codes in it say.
    codes: BTreeSet<Vec<u8>>,
}

impl<'a> Judge<'a> {
    /// `None` for a picture that is too small to change.
    pub fn of(picture: &'a Picture) -> Option<Self> {
        if picture.width.min(picture.height) < LEAST_SIDE {
            return None;
        }
        let is_opaque = picture.is_opaque();
        let source = slice(picture, is_opaque)?;
        let is_large = picture.rgba.len() > MOST_PIXELS_AT_ONCE;
        let reference = if is_large { None } else { Some(Ssimulacra2Reference::new(&source).ok()?) };
        Some(Self { source, reference, is_opaque, codes: codes_in(picture) })
    }

    pub fn accepts(&self, other: &Picture) -> bool {
        self.score(other).is_some_and(|score| score >= LEAST_SCORE)
            && (self.codes.is_empty() || self.codes.is_subset(&codes_in(other)))
    }

    fn score(&self, other: &Picture) -> Option<f64> {
        let other = slice(other, self.is_opaque)?;
        let score = match &self.reference {
            Some(reference) => reference.compare(&other),
            None => compute_ssimulacra2_with_config(&self.source, &other, &Ssimulacra2Config::strips(STRIP_ROWS)),
        };
        score.ok()
    }
}

/// A picture with alpha is scored twice, on a dark ground and on a light one.
fn slice(Picture { width, height, rgba }: &Picture, is_opaque: bool) -> Option<PixelSlice<'_>> {
    let layout = if is_opaque { PixelDescriptor::RGBX8_SRGB } else { PixelDescriptor::RGBA8_SRGB };
    PixelSlice::new(rgba.as_flattened(), *width as u32, *height as u32, 4 * width, layout).ok()
}

fn codes_in(Picture { width, height, rgba }: &Picture) -> BTreeSet<Vec<u8>> {
    let step = width.max(height).div_ceil(MOST_SCANNED_SIDE);
    let on_white = |x: usize, y: usize| {
        let [red, green, blue, alpha] = rgba[step * (y * width + x)].map(u32::from);
        let grey = (2 * red + 5 * green + blue) / 8;
        (255 - (255 - grey) * alpha / 255) as u8
    };
    let mut image = rqrr::PreparedImage::prepare_from_greyscale(width.div_ceil(step), height.div_ceil(step), on_white);
    let read = |grid: &rqrr::Grid<_>| {
        let mut content = Vec::new();
        grid.decode_to(&mut content).ok().map(|_| content)
    };
    image.detect_grids().iter().filter_map(read).collect()
}
