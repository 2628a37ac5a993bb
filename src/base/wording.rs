//! Numbers, counts and lists, as they stand in a sentence.

/// A number with its thousands separated.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// In units of 1,024, as WeChat counts.
pub fn size(bytes: u64) -> String {
    match bytes {
        0..1024 => format!("{bytes} B"),
        1024..1_048_576 => format!("{:.1} KB", bytes as f64 / 1024.0),
        _ => format!("{:.2} MB", bytes as f64 / 1_048_576.0),
    }
}

#[derive(Clone, Copy)]
pub enum Noun {
    File,
    Glyph,
    Package,
    Page,
    Part,
    Script,
}

pub fn counted(count: usize, noun: Noun) -> String {
    match (noun, count) {
        (Noun::File, 1) => tr!("1 file"),
        (Noun::File, _) => tr!("{count} files", count),
        (Noun::Glyph, 1) => tr!("1 glyph"),
        (Noun::Glyph, _) => tr!("{count} glyphs", count),
        (Noun::Package, 1) => tr!("1 package"),
        (Noun::Package, _) => tr!("{count} packages", count),
        (Noun::Page, 1) => tr!("1 page"),
        (Noun::Page, _) => tr!("{count} pages", count),
        (Noun::Part, 1) => tr!("1 part"),
        (Noun::Part, _) => tr!("{count} parts", count),
        (Noun::Script, 1) => tr!("1 script"),
        (Noun::Script, _) => tr!("{count} scripts", count),
    }
}

/// The first `most` of `names`, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>], most: usize) -> String {
    let first = Vec::from_iter(names.iter().take(most).map(AsRef::as_ref)).join(&tr!(", "));
    match names.len().saturating_sub(most) {
        0 => first,
        count => tr!("{first} and {count} more", first, count),
    }
}

pub fn capitalized(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
