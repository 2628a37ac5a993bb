//! Text for a terminal.

use anstyle::Style;

pub const HEADING: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// A name that cannot move the cursor or recolour the terminal.
pub fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}
