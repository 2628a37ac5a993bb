//! JPEG. Its coefficients are packed anew and stay the same, so its pixels do too.

mod libjpeg;

pub use self::libjpeg::{Decoded, Encoding, decode, encode};
use super::{MOST_PIXELS, exif};

const BASELINE: u8 = 0xc0;
const PROGRESSIVE: u8 = 0xc2;
const END: u8 = 0xd9;
const SCAN: u8 = 0xda;
const APP1: u8 = 0xe1;
const APP2: u8 = 0xe2;

const PROFILE: &[u8] = b"ICC_PROFILE\0";

/// Each is a pass over the whole image. Encoders write about a dozen.
const MOST_SCANS: usize = 100;

/// The most that a segment holds of a colour profile.
const PROFILE_PART_BYTES: usize = 65_519;

#[derive(Clone)]
pub struct Segment {
    marker: u8,
    data: Vec<u8>,
}

/// What a file says before and between its scans.
pub struct Outline {
    pub is_progressive: bool,
    pub is_grey: bool,
    /// The segments that say how the picture is to be shown.
    pub looks: Vec<Segment>,
}

impl Outline {
    /// `None` unless it is one whole picture within the limits, in grey or in colour, and coded in a usual way.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let segments = segments(bytes)?;
        let (kind, frame) = *segments.iter().find(|(marker, _)| (BASELINE..=PROGRESSIVE).contains(marker))?;
        let [8, height_high, height_low, width_high, width_low, components @ (1 | 3), ..] = *frame else { return None };
        let [height, width] = [[height_high, height_low], [width_high, width_low]].map(u16::from_be_bytes);
        let scans = segments.iter().filter(|(marker, _)| *marker == SCAN).count();
        // Such a file goes on with more pictures, of which one may brighten the first.
        let has_companions = segments.iter().any(|(marker, data)| *marker == APP2 && data.starts_with(b"MPF\0"));
        if u64::from(width) * u64::from(height) > MOST_PIXELS || scans > MOST_SCANS || has_companions {
            return None;
        }
        let shapes_picture = |(marker, data): &&(u8, &[u8])| match *marker {
            APP1 => data.strip_prefix(b"Exif\0\0").is_some_and(exif::shapes_picture),
            APP2 => data.starts_with(PROFILE),
            _ => false,
        };
        let looks = segments.iter().filter(shapes_picture);
        let looks = looks.map(|&(marker, data)| Segment { marker, data: data.to_vec() }).collect();
        Some(Self { is_progressive: kind == PROGRESSIVE, is_grey: components == 1, looks })
    }
}

/// Each marker up to the end of the picture, with its data.
fn segments(bytes: &[u8]) -> Option<Vec<(u8, &[u8])>> {
    let mut rest = bytes;
    let mut segments = Vec::new();
    loop {
        rest = &rest[memchr::memchr(0xff, rest)? + 1..];
        match *rest.first()? {
            END => return Some(segments),
            // A byte of a scan, a marker with no data, or padding.
            0x00 | 0x01 | 0xd0..=0xd8 | 0xff => {}
            marker => {
                let length = usize::from(u16::from_be_bytes(*rest[1..].first_chunk()?));
                segments.push((marker, rest.split_off(..=length)?.get(3..)?));
            }
        }
    }
}

pub fn shrink(bytes: &[u8], may_be_progressive: bool) -> Option<Vec<u8>> {
    let Outline { is_progressive, looks, .. } = Outline::of(bytes)?;
    let pixels = decode(bytes)?;
    let shrunk = libjpeg::repack(bytes, may_be_progressive || is_progressive, &looks);
    // A decoder smooths a picture whose scans leave coefficients out, and would not smooth the new one.
    (decode(&shrunk)?.rgb == pixels.rgb).then_some(shrunk)
}

/// The segments that hold a colour `profile`. `None` if it needs too many.
pub fn profile_segments(profile: &[u8]) -> Option<Vec<Segment>> {
    let parts = profile.chunks(PROFILE_PART_BYTES);
    let count = u8::try_from(parts.len()).ok()?;
    let segment = |(part, number)| Segment { marker: APP2, data: [PROFILE, &[number, count], part].concat() };
    Some(parts.zip(1..=count).map(segment).collect())
}
