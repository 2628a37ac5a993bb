//! Makes a script smaller, with oxc.

use oxc_allocator::Allocator;
use oxc_ast::ast::{Argument, CallExpression, CatchParameter, Expression, IdentifierReference};
use oxc_ast::builder::AstBuilder;
use oxc_ast_visit::{Visit, VisitMut, walk, walk_mut};
use oxc_codegen::{Codegen, CodegenOptions, CommentOptions, LegalComment};
use oxc_mangler::{MangleOptions, Mangler};
use oxc_minifier::{CompressOptions, Compressor};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;
use oxc_transformer::EngineTargets;

use super::reprint::Reprinted;
use super::{next_token, quote};

/// WeChat's analyser takes any variable of these names for the host's, so none is given or taken away.
/// And `{ __proto__ }` would set the prototype if it became `{ __proto__: a }`.
const RESERVED: [&str; 4] = ["require", "module", "exports", "__proto__"];

/// Each does what the one before it does, and more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// White space and comments go.
    Layout,
    /// Local names get short. No expression changes, so no result can.
    Names,
    /// Code is rewritten and dropped, on the assumptions that every minifier makes, such as that `toString` has no effect.
    Expressions,
}

pub struct Options<'a> {
    /// Text to put before the code.
    pub banner: &'a str,
    pub level: Level,
    pub tracks_offsets: bool,
}

/// `code` is a CommonJS script. `None` if the minifier cannot read it.
pub fn minify(code: &str, options: &Options<'_>) -> Option<Reprinted> {
    let allocator = Allocator::default();
    let parser = Parser::new(&allocator, code, SourceType::cjs());
    let mut parsed = parser.with_options(ParseOptions { preserve_parens: false, ..Default::default() }).parse();
    if parsed.panicked || !parsed.diagnostics.is_empty() {
        return None;
    }
    if options.level == Level::Expressions {
        let target = EngineTargets::from_target("es2018").expect("it is a known target");
        Compressor::new(&allocator)
            .build(&mut parsed.program, CompressOptions { target, ..CompressOptions::smallest() });
    }
    let mut in_catch = NamesInCatchPatterns::default();
    if has_catch_pattern(code) {
        in_catch.visit_program(&parsed.program);
    }
    let mangler = Mangler::new().with_options(MangleOptions {
        top_level: Some(true),
        reserved: RESERVED.into_iter().chain(in_catch.names).map(Into::into).collect(),
        ..Default::default()
    });
    let scoping = (options.level >= Level::Names).then(|| mangler.build(&parsed.program).scoping);
    if code.contains("require") {
        QuoteSpecifiers(&allocator).visit_program(&mut parsed.program);
    }
    let printer = Codegen::new().with_scoping(scoping).with_options(CodegenOptions {
        comments: CommentOptions { legal: LegalComment::Inline, ..CommentOptions::disabled() },
        source_map_path: options.tracks_offsets.then(Default::default),
        ..CodegenOptions::minify()
    });
    Some(Reprinted::new(code, options.banner, &printer.build(&parsed.program)))
}

/// It may be wrong about a string or a comment, which costs only a walk.
fn has_catch_pattern(code: &str) -> bool {
    memchr::memmem::find_iter(code.as_bytes(), "catch").any(|start| {
        let open = next_token(code, (start + "catch".len()) as u32);
        code[open as usize..].starts_with('(') && code[next_token(code, open + 1) as usize..].starts_with(['{', '['])
    })
}

/// In `catch ({ a = b })` oxc may give `a` and `b` the same name, so `b` keeps its own.
#[derive(Default)]
struct NamesInCatchPatterns<'a> {
    names: Vec<&'a str>,
    depth: usize,
}

impl<'a> Visit<'a> for NamesInCatchPatterns<'a> {
    fn visit_catch_parameter(&mut self, parameter: &CatchParameter<'a>) {
        self.depth += 1;
        walk::walk_catch_parameter(self, parameter);
        self.depth -= 1;
    }

    fn visit_identifier_reference(&mut self, reference: &IdentifierReference<'a>) {
        if self.depth > 0 {
            self.names.push(reference.name.as_str());
        }
    }
}

/// The printer writes strings with backticks, but WeChat's analyser sees only a specifier in quotes.
struct QuoteSpecifiers<'a>(&'a Allocator);

impl<'a> VisitMut<'a> for QuoteSpecifiers<'a> {
    fn visit_call_expression(&mut self, call: &mut CallExpression<'a>) {
        walk_mut::walk_call_expression(self, call);
        let function = call.callee.as_member_expression().map_or(&call.callee, |member| member.object());
        if (function.is_specific_id("require") || function.is_specific_id("requirePlugin"))
            && let Some(Argument::StringLiteral(specifier)) = call.arguments.first()
        {
            // A name is the one kind of expression that is printed just as it is given.
            let quoted = self.0.alloc_str(&quote(&specifier.value));
            call.arguments[0] = Expression::new_identifier(specifier.span, quoted, &AstBuilder::new(self.0)).into();
        }
    }
}
