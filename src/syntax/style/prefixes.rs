//! What the developer tools' autoprefixer adds to a block of declarations.

use rustc_hash::FxHashSet;

pub const VENDOR: &str = "-webkit-";

/// The properties that get a prefixed copy, each with all that begin with it.
const PROPERTIES: [&str; 20] = [
    "align-",
    "animation",
    "appearance",
    "backdrop-filter",
    "backface-visibility",
    "clip-path",
    "column",
    "filter",
    "flex",
    "font-feature-settings",
    "hyphens",
    "justify-content",
    "mask",
    "order",
    "perspective",
    "text-decoration-",
    "text-size-adjust",
    "transform",
    "user-select",
    "writing-mode",
];

/// Properties that get a copy if their value holds a certain word.
const VALUES: [(&str, &str); 6] = [
    ("display", "flex"),
    ("position", "sticky"),
    ("width", "-content"),
    ("height", "-content"),
    ("transition", "transform"),
    ("transition-property", "transform"),
];

#[derive(Default)]
pub struct Declarations {
    /// The properties that need a copy, with its size.
    wanted: Vec<(String, u64)>,
    /// Those whose copy is written already.
    present: FxHashSet<String>,
}

impl Declarations {
    /// `bytes` is the size of the declaration `text` when minified.
    pub fn add(&mut self, property: &str, text: &str, bytes: u64) {
        let is_prefixed = PROPERTIES.iter().any(|prefixed| property.starts_with(prefixed))
            || VALUES.iter().any(|(name, word)| *name == property && text.contains(word));
        if text.contains(VENDOR) {
            self.present.insert(property.trim_start_matches(VENDOR).to_owned());
        } else if is_prefixed {
            self.wanted.push((property.to_owned(), bytes + VENDOR.len() as u64));
        }
    }

    pub fn added_bytes(&self) -> u64 {
        self.wanted.iter().filter(|(property, _)| !self.present.contains(property)).map(|(_, bytes)| bytes).sum()
    }
}
