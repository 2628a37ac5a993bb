//! The size of a script once the tools have compiled it: that of its own text, and what ES5 adds. It errs high.

use oxc_allocator::Allocator;
use oxc_codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc_parser::Parser;
use oxc_span::SourceType;

use super::costs::Helpers;
use super::growth::Growth;
use crate::base::path;
use crate::syntax::js::minify::{self, Level};

/// Babel prints a longer script with no white space.
const LONGEST_LAID_OUT: usize = 500_000;

/// The tools' minifier may leave this many bytes in a thousand more than vpt's does, outside strings.
const MINIFIER_MARGIN: u64 = 18;

/// The call that requires a helper, less its name and the way up to the root: minified, and as Babel prints it.
const HELPER_CALL: u64 = r#"a=require("@babel/runtime/helpers/"),"#.len() as u64;
const PRINTED_HELPER_CALL: u64 = r#"var _2 = require("@babel/runtime/helpers/");\n"#.len() as u64;

#[derive(Clone)]
pub struct Size {
    /// At the app's root.
    bytes: u64,
    /// How many lines a function around it would indent.
    lines: u64,
    pub helpers: Helpers,
}

impl Size {
    /// `code` is a CommonJS script.
    pub fn of(code: &str, is_minified: bool) -> Self {
        let allocator = Allocator::default();
        let program = Parser::new(&allocator, code, SourceType::cjs()).parse().program;
        let growth = Growth::of(&program);
        let names: u64 = growth.helpers.0.iter().map(|(name, _)| name.len() as u64).sum();
        let calls = growth.helpers.0.len() as u64;
        if is_minified {
            let options = minify::Options { banner: "", level: Level::Expressions, tracks_offsets: false };
            let own = minify::minify(code, &options).map_or(code.len(), |minified| minified.text.len()) as u64;
            let bytes = own
                + own.saturating_sub(growth.strings) * MINIFIER_MARGIN / 1000
                + growth.minified
                + calls * HELPER_CALL
                + names;
            return Self { bytes, lines: 0, helpers: growth.helpers };
        }
        let is_compact = code.len() > LONGEST_LAID_OUT;
        let options = CodegenOptions {
            minify: is_compact,
            indent_width: 0,
            comments: CommentOptions::disabled(),
            ..Default::default()
        };
        let own = Codegen::new().with_options(options).build(&program).code.len() as u64;
        let layout = if is_compact { 0 } else { growth.indentation };
        let bytes = own + growth.printed + layout + calls * PRINTED_HELPER_CALL + 2 * names;
        Self { bytes, lines: if is_compact { 0 } else { growth.lines }, helpers: growth.helpers }
    }

    pub fn bytes_at(&self, script: &str) -> u64 {
        let way_up = "../".len() * (path::depth(script) - 1);
        self.bytes + (way_up * self.helpers.0.len()) as u64
    }

    /// With a function of `length` bytes around it.
    pub fn framed(&self, length: usize) -> Self {
        Self { bytes: self.bytes + length as u64 + 2 * self.lines, ..self.clone() }
    }
}
