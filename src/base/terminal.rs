//! Text for a terminal.

use anstyle::Style;

pub const HEADING: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// A name that cannot move the cursor or recolour the terminal.
pub fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}

/// How many columns `text` takes. A Chinese character takes two.
pub fn width(text: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(text)
}

/// `text` with spaces after it, up to so many `columns`.
pub fn padded(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

/// Likewise with spaces before it.
pub fn right_aligned(text: &str, columns: usize) -> String {
    format!("{}{text}", " ".repeat(columns.saturating_sub(width(text))))
}

/// The command that is running, with `more` after it, as it can be typed into a shell.
pub fn command_with(more: &[&std::ffi::OsStr]) -> String {
    let quoted = |word: std::ffi::OsString| {
        let word = word.to_string_lossy();
        let is_plain = word.chars().all(|character| character.is_alphanumeric() || r"-_./\:=".contains(character));
        if is_plain { word.into_owned() } else { format!("\"{word}\"") }
    };
    let words = std::env::args_os().skip(1).chain(more.iter().map(Into::into));
    format!("vpt {}", words.map(quoted).collect::<Vec<_>>().join(" "))
}
