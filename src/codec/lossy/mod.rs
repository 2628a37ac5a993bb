//! The smallest form of a picture that is hard to tell from the picture itself.

mod judge;
mod palette;
mod photo;
mod search;

use png::Transformations;

use self::judge::Judge;
use super::jpeg::{self, Decoded, Outline, Segment};
use super::{ImageFormat, Liberties, png as png_file};

/// A smaller picture is an icon, in which every flaw shows. The score means little there too.
const LEAST_SIDE: usize = 128;

/// A JPEG has flaws at sharp edges that a palette has not, so it has to be this much smaller.
const JPEG_SHARE: f64 = 0.75;

struct Picture {
    width: usize,
    height: usize,
    rgba: Vec<[u8; 4]>,
}

impl From<&Decoded> for Picture {
    fn from(Decoded { width, height, rgb }: &Decoded) -> Self {
        Self { width: *width, height: *height, rgba: rgb.chunks(3).map(|pixel| png_file::rgba(pixel, 255)).collect() }
    }
}

impl Picture {
    fn is_opaque(&self) -> bool {
        self.rgba.iter().all(|[.., alpha]| *alpha == 255)
    }
}

pub fn shrink(bytes: &[u8], liberties: Liberties) -> Option<Vec<u8>> {
    match ImageFormat::of(bytes)? {
        ImageFormat::Png => shrink_png(bytes, liberties),
        ImageFormat::Jpeg => shrink_jpeg(bytes, liberties),
        ImageFormat::Svg => None,
    }
}

fn shrink_jpeg(bytes: &[u8], liberties: Liberties) -> Option<Vec<u8>> {
    let Outline { is_progressive, is_grey, looks } = Outline::of(bytes)?;
    let source = jpeg::decode(bytes)?;
    let picture = Picture::from(&source);
    let judge = Judge::of(&picture)?;
    jpeg::shrink(&photo::smallest(&source, is_grey, &looks, &judge)?, liberties.may_be_progressive || is_progressive)
}

fn shrink_png(bytes: &[u8], liberties: Liberties) -> Option<Vec<u8>> {
    let mut reader = png_file::open(bytes, Transformations::STRIP_16)?;
    let mut buffer = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut buffer).ok()?;
    let info = reader.info();
    // A profile for grey fits neither a palette nor colours. The score knows nothing of high dynamic range.
    let has_grey_profile = frame.color_type.samples() < 3 && info.icc_profile.is_some();
    if info.animation_control.is_some() || info.coding_independent_code_points.is_some() || has_grey_profile {
        return None;
    }
    let rgba = buffer.chunks(frame.color_type.samples()).map(|pixel| png_file::rgba(pixel, 255)).collect();
    let picture = Picture { width: frame.width as usize, height: frame.height as usize, rgba };
    let judge = Judge::of(&picture)?;
    let mut looks = png_file::chunks(bytes)?;
    looks.retain(png_file::Chunk::shapes_picture);

    let as_jpeg = || {
        let is_turned = looks.iter().any(|chunk| chunk.name == *b"eXIf");
        if !liberties.may_change_format || !picture.is_opaque() || is_turned {
            return None;
        }
        let rgb = picture.rgba.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        let source = Decoded { width: picture.width, height: picture.height, rgb };
        jpeg::shrink(&photo::smallest(&source, false, &colours_for_jpeg(info)?, &judge)?, liberties.may_be_progressive)
    };
    let (as_palette, as_jpeg) = (palette::smallest(&picture, &looks, &judge), as_jpeg());
    let as_png = as_palette.as_ref().map_or(bytes.len(), |png| png.len().min(bytes.len()));
    as_jpeg.filter(|jpeg| jpeg.len() as f64 <= JPEG_SHARE * as_png as f64).or(as_palette)
}

/// The segments with which a JPEG has the colours of a PNG. `None` if it cannot have them.
fn colours_for_jpeg(info: &png::Info<'_>) -> Option<Vec<Segment>> {
    const SRGB_GAMMA: f32 = 0.45455;
    const SRGB_PRIMARIES: [(f32, f32); 4] = [(0.3127, 0.329), (0.64, 0.33), (0.3, 0.6), (0.15, 0.06)];
    if let Some(profile) = &info.icc_profile {
        return jpeg::profile_segments(profile);
    }
    let is_near = |value: png::ScaledFloat, wanted: f32| (value.into_value() - wanted).abs() < 0.002;
    let has_primaries = |png::SourceChromaticities { white, red, green, blue }| {
        let mut pairs = [white, red, green, blue].into_iter().zip(SRGB_PRIMARIES);
        pairs.all(|(given, wanted)| is_near(given.0, wanted.0) && is_near(given.1, wanted.1))
    };
    let is_srgb =
        info.gama_chunk.is_none_or(|gamma| is_near(gamma, SRGB_GAMMA)) && info.chrm_chunk.is_none_or(has_primaries);
    (info.srgb.is_some() || is_srgb).then(Vec::new)
}
