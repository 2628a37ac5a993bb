//! The search for the smallest palette that will do.

use oxipng::{BitDepth, ColorType, RGBA8, RawImage};
use quantizr::{Image, Options, QuantizeResult};

use super::search::first_that_works;
use super::{Judge, Picture};
use crate::codec::png::{self, Chunk};

const LARGEST: usize = 256;
const SMALLER: [usize; 7] = [8, 16, 24, 40, 64, 96, 160];

/// Dithering hides bands and packs badly, so it is tried only if no palette will do without.
const DITHERING: [f32; 3] = [0.0, 0.5, 1.0];

/// A pixel that was partly transparent may become this much more or less so.
const MOST_ALPHA_CHANGE: u8 = 64;

struct Indexed {
    colours: Vec<[u8; 4]>,
    indexes: Vec<u8>,
}

pub fn smallest(picture: &Picture, looks: &[Chunk<'_>], judge: &Judge<'_>) -> Option<Vec<u8>> {
    let attempt = |size: usize, dithering: f32| {
        let indexed = quantize(picture, size, dithering)?;
        let rgba: Vec<_> = indexed.indexes.iter().map(|index| indexed.colours[usize::from(*index)]).collect();
        let keeps_alpha = rgba.iter().zip(&picture.rgba).all(|(new, old)| new[3].abs_diff(old[3]) <= MOST_ALPHA_CHANGE);
        (keeps_alpha && judge.accepts(&Picture { rgba, ..*picture })).then_some(indexed)
    };
    let search = |dithering| {
        let largest = attempt(LARGEST, dithering)?;
        Some(first_that_works(&SMALLER, |size| attempt(size, dithering)).unwrap_or(largest))
    };
    let Indexed { colours, indexes } = DITHERING.into_iter().find_map(search)?;

    let palette = ColorType::Indexed { palette: colours.into_iter().map(RGBA8::from).collect() };
    let mut image =
        RawImage::new(picture.width as u32, picture.height as u32, palette, BitDepth::Eight, indexes).ok()?;
    looks.iter().for_each(|chunk| image.add_png_chunk(chunk.name, chunk.data.to_vec()));
    image.create_optimized_png(&png::options()).ok()
}

/// Clear, partly transparent and opaque pixels get colours of their own, so that each stays what it is.
fn quantize(picture: &Picture, size: usize, dithering: f32) -> Option<Indexed> {
    let count = |test: fn(u8) -> bool| picture.rgba.iter().filter(|[.., alpha]| test(*alpha)).count();
    let is_partial: fn(u8) -> bool = |alpha| alpha != 0 && alpha != 255;
    let is_opaque: fn(u8) -> bool = |alpha| alpha == 255;
    let (partial, opaque) = (count(is_partial), count(is_opaque));
    let has_clear = partial + opaque < picture.rgba.len();
    let free = size - usize::from(has_clear);
    let for_partial = match (partial, opaque) {
        (0, _) => 0,
        (_, 0) => free,
        // A thin edge needs more than its share.
        _ => (free * partial / (partial + opaque)).clamp(free.div_ceil(4), free * 3 / 4),
    };
    let mut indexed =
        Indexed { colours: Vec::from_iter(has_clear.then_some([0; 4])), indexes: vec![0; picture.rgba.len()] };
    if partial > 0 {
        indexed.add(picture, is_partial, for_partial, 0.0)?;
    }
    if opaque > 0 {
        indexed.add(picture, is_opaque, free - for_partial, dithering)?;
    }
    Some(indexed)
}

impl Indexed {
    /// Gives `size` colours to the pixels whose alpha `is_meant`.
    fn add(&mut self, picture: &Picture, is_meant: fn(u8) -> bool, size: usize, dithering: f32) -> Option<()> {
        let meant: Vec<_> = picture.rgba.iter().copied().filter(|[.., alpha]| is_meant(*alpha)).collect();
        let mut options = Options::default();
        options.set_max_colors(size as i32).ok()?;
        let mut result = QuantizeResult::quantize(&Image::new(meant.as_flattened(), meant.len(), 1).ok()?, &options);
        result.set_dithering_level(dithering).ok()?;

        // The others must hand no error on to their neighbours.
        let palette = result.get_palette();
        let colours = palette.entries[..palette.count as usize].iter().map(|it| [it.r, it.g, it.b, it.a]);
        let filler = colours.clone().next()?;
        let masked: Vec<_> =
            picture.rgba.iter().map(|pixel| if is_meant(pixel[3]) { *pixel } else { filler }).collect();
        let mut indexes = vec![0; masked.len()];
        result
            .remap_image(&Image::new(masked.as_flattened(), picture.width, picture.height).ok()?, &mut indexes)
            .ok()?;

        let first = self.colours.len() as u8;
        for ((slot, index), [.., alpha]) in self.indexes.iter_mut().zip(indexes).zip(&picture.rgba) {
            if is_meant(*alpha) {
                *slot = first + index;
            }
        }
        self.colours.extend(colours);
        Some(())
    }
}
