//! What minifying and stripping types share: both print a whole file anew, with oxc.

use oxc_codegen::CodegenReturn;

use super::edit::Offsets;
use super::source_map::Lines;

pub struct Reprinted {
    pub text: String,
    /// Empty unless the printer was asked for a source map.
    pub offsets: Offsets,
}

impl Reprinted {
    /// `printed` was made from `old`. `banner` goes before it.
    pub(super) fn new(old: &str, banner: &str, printed: &CodegenReturn<'_>) -> Self {
        let offsets = printed.map.as_ref().map(|map| {
            let old_lines = Lines::new(old);
            let new_lines = Lines::new(&printed.code);
            Offsets::of_tokens(map.get_tokens().filter_map(|token| {
                let old = old_lines.offset(token.get_src_line(), token.get_src_col())?;
                let new = new_lines.offset(token.get_dst_line(), token.get_dst_col())?;
                Some((old, new + banner.len() as u32))
            }))
        });
        Self { text: format!("{banner}{}", printed.code), offsets: offsets.unwrap_or_default() }
    }
}
