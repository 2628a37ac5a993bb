//! Exif is mostly about the camera, and holds a thumbnail. A few of its fields change how the picture is shown.

use exif::{In, Reader, Tag, Value};

/// Whether a viewer may show the picture otherwise without `tiff`, the body of its Exif.
pub fn shapes_picture(tiff: &[u8]) -> bool {
    let Ok(exif) = Reader::new().read_raw(tiff.to_vec()) else { return true };
    let field = |tag| exif.get_field(tag, In::PRIMARY).map(|field| &field.value);
    let number = |tag| field(tag).and_then(|value| value.get_uint(0));
    let is_turned = number(Tag::Orientation).is_some_and(|orientation| orientation > 1);
    // Apple's systems take a colour space from here.
    let is_adobe_rgb =
        matches!(field(Tag::InteroperabilityIndex), Some(Value::Ascii(words)) if words.iter().any(|it| it == b"R03"));
    let has_colours = is_adobe_rgb || number(Tag::ColorSpace) == Some(2) || field(Tag::Gamma).is_some();
    // Browsers take a natural size from these two.
    let is_72_dpi = |value: &Value| matches!(value, Value::Rational(dpi) if dpi.iter().all(|it| it.to_f64() == 72.0));
    let is_scaled = field(Tag::PixelXDimension).is_some()
        && [Tag::XResolution, Tag::YResolution].into_iter().filter_map(field).any(|value| !is_72_dpi(value));
    is_turned || has_colours || is_scaled
}
