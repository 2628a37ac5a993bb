//! What the developer tools' autoprefixer adds to a block of declarations.

pub const VENDOR: &str = "-webkit-";

/// The properties that get a prefixed copy, each with all that begin with it.
const PROPERTIES: [&str; 33] = [
    "align-",
    "animation",
    "appearance",
    "backdrop-filter",
    "backface-visibility",
    "border-block-",
    "border-inline-",
    "box-decoration-break",
    "break-",
    "clip-path",
    "column",
    "filter",
    "flex",
    "font-feature-settings",
    "font-kerning",
    "font-variant-ligatures",
    "hyphens",
    "justify-content",
    "margin-block-",
    "margin-inline-",
    "mask",
    "order",
    "padding-block-",
    "padding-inline-",
    "perspective",
    "scroll-snap-type",
    "shape-",
    "text-decoration-",
    "text-emphasis",
    "text-size-adjust",
    "transform",
    "user-select",
    "writing-mode",
];

/// Properties that get a copy if their value holds a certain word.
const VALUES: [(&str, &str); 7] = [
    ("background-clip", "text"),
    ("display", "flex"),
    ("position", "sticky"),
    ("width", "-content"),
    ("height", "-content"),
    ("transition", "transform"),
    ("transition-property", "transform"),
];

pub struct Declaration<'a> {
    pub property: String,
    /// As it is written, from the colon on.
    pub value: &'a str,
    /// When it is minified, with its semicolon.
    pub bytes: u64,
}

/// Adds to each declaration of one block the bytes of its prefixed copies. Returns their sum.
pub fn add_copies(block: &mut [Declaration<'_>]) -> u64 {
    let has_vendor = |it: &&Declaration<'_>| it.property.starts_with(VENDOR) || it.value.contains(VENDOR);
    let written: rustc_hash::FxHashSet<_> =
        block.iter().filter(has_vendor).map(|it| it.property.trim_start_matches(VENDOR).to_owned()).collect();
    let mut added = 0;
    for declaration in block.iter_mut().filter(|declaration| !written.contains(&declaration.property)) {
        let bytes = bytes_of_copies(declaration);
        declaration.bytes += bytes;
        added += bytes;
    }
    added
}

fn bytes_of_copies(Declaration { property, value, bytes }: &Declaration<'_>) -> u64 {
    let is_prefixed = PROPERTIES.iter().any(|prefixed| property.starts_with(prefixed))
        || VALUES.iter().any(|(name, word)| name == property && value.contains(word));
    let copy = bytes + VENDOR.len() as u64;
    match value.split(',').find(|item| item.contains("transform")) {
        _ if !is_prefixed => 0,
        // One copy names `-webkit-transform`, and another names both.
        Some(item) if property.starts_with("transition") => 2 * copy + item.len() as u64,
        _ => copy,
    }
}
