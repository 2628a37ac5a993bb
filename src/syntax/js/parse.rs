//! From text to a syntax tree with its scopes, or to the first thing that makes the text invalid.

use std::borrow::Cow;

use swc_atoms::Atom;
use swc_common::BytePos;
use swc_ecma_ast::{EsVersion, Module, ModuleItem};
use swc_ecma_parser::{EsSyntax, Lexer, Parser, StringInput, Syntax};

use super::invalid::Invalid;
use super::loop_using::{mark_awaits, with_using_as_const};
pub use super::nesting::STACK_BYTES;
use super::nesting::{Guarded, MAX_BRACKETS, MAX_CHAIN, MAX_ELSE_IFS};
use super::scope::early_errors::Checker;
use super::scope::{self, Scopes};
use crate::base::diagnostic::{Diagnostic, Excerpt, files, script};
use crate::base::span::Span;

const MAX_SCRIPT_BYTES: u64 = 32 << 20;

pub struct Parsed {
    /// A script's statements are held as a module's items, so that one visitor serves both.
    pub module: Module,
    pub scopes: Scopes,
    /// Why the text is not a valid module, when it is only a valid sloppy CommonJS script.
    pub module_error: Option<Diagnostic>,
}

impl Parsed {
    pub fn has_module_syntax(&self) -> bool {
        self.module.body.iter().any(ModuleItem::is_module_decl)
    }
}

enum Failure {
    Invalid(Invalid),
    TooDeep(Span),
}

/// Which references [`Scopes`] keeps. Resolving few is much cheaper than resolving all.
pub type Interest = fn(&Module) -> Option<rustc_hash::FxHashSet<Atom>>;

pub const ALL_NAMES: Interest = |_| None;
pub const NO_NAMES: Interest = |_| Some(Default::default());

pub fn parse(file: &str, text: &str, interest: Interest) -> Result<Parsed, Diagnostic> {
    if text.len() as u64 > MAX_SCRIPT_BYTES {
        return Err(files::too_large(file, MAX_SCRIPT_BYTES));
    }
    let describe = |Invalid { span, reason }| script::syntax_error(&reason, Excerpt::new(file, text, span));
    match parse_as(text, true, interest) {
        Ok((module, scopes)) => Ok(Parsed { module, scopes, module_error: None }),
        Err(Failure::TooDeep(span)) => Err(too_deep(file, text, span)),
        Err(Failure::Invalid(as_module)) => match parse_as(text, false, interest) {
            Ok((module, scopes)) => Ok(Parsed { module, scopes, module_error: Some(describe(as_module)) }),
            // Sloppy code fails as a module before its real fault.
            Err(Failure::Invalid(as_script)) if is_later_fault(text, &as_script, &as_module) => {
                Err(describe(as_script))
            }
            Err(_) => Err(describe(as_module)),
        },
    }
}

fn is_later_fault(text: &str, as_script: &Invalid, as_module: &Invalid) -> bool {
    let rest = text.get(as_script.span.start as usize..).unwrap_or("");
    let is_module_syntax = ["import", "export", "await"].iter().any(|word| rest.starts_with(word));
    !is_module_syntax && as_script.span.start > as_module.span.start
}

/// Refuses text that is too large or too deep for a parser that has no limits of its own.
pub(super) fn check_limits(file: &str, text: &str) -> Result<(), Diagnostic> {
    if text.len() as u64 > MAX_SCRIPT_BYTES {
        return Err(files::too_large(file, MAX_SCRIPT_BYTES));
    }
    let input = StringInput::new(text, BytePos(1), BytePos(1 + text.len() as u32));
    let lexer = Lexer::new(Syntax::Typescript(Default::default()), EsVersion::EsNext, input, None);
    let mut parser = Parser::new_from(Guarded::new(lexer));
    // Whether it is valid is for the other parser to say.
    let _ = parser.parse_module();
    match parser.input().iter().exceeded_at {
        Some(span) => Err(too_deep(file, text, Span::of(&span))),
        None => Ok(()),
    }
}

fn too_deep(file: &str, text: &str, span: Span) -> Diagnostic {
    script::too_deep(MAX_BRACKETS, MAX_CHAIN, MAX_ELSE_IFS, Excerpt::new(file, text, span))
}

fn parse_as(text: &str, is_module: bool, interest: Interest) -> Result<(Module, Scopes), Failure> {
    let readable = with_using_as_const(text);
    let mut parser = parser(&readable, EsSyntax::default());
    let parsed = if is_module { parser.parse_module() } else { parser.parse_commonjs().map(as_module) };
    if let Some(span) = parser.input().iter().exceeded_at {
        return Err(Failure::TooDeep(Span::of(&span)));
    }
    let mut module = match (parser.take_errors().into_iter().next(), parsed) {
        (None, Ok(module)) => module,
        (Some(error), _) | (_, Err(error)) => {
            return Err(Failure::Invalid(Invalid { span: Span::of(&error), reason: error.kind().msg().into_owned() }));
        }
    };
    if matches!(readable, Cow::Owned(_)) {
        mark_awaits(&mut module, text);
    }
    let mut checker = Checker::new(text, is_module);
    let scopes = scope::analyze(&module, is_module, interest(&module), &mut checker).map_err(Failure::Invalid)?;
    checker.finish(&module, &scopes).map_err(Failure::Invalid)?;
    Ok((module, scopes))
}

/// Parses code that is known to be valid where it came from, so complaints about its context do not count.
pub fn parse_fragment(text: &str) -> anyhow::Result<Module> {
    let syntax = EsSyntax { allow_super_outside_method: true, ..EsSyntax::default() };
    let script = parser(&with_using_as_const(text), syntax).parse_commonjs();
    script.map(as_module).map_err(|error| anyhow::anyhow!(error.kind().msg()))
}

fn parser(text: &str, syntax: EsSyntax) -> Parser<Guarded<'_>> {
    // The tools' transpiler takes decorators and `export v from`. A script that is not written for it is refused later.
    let syntax = Syntax::Es(EsSyntax {
        explicit_resource_management: true,
        decorators: true,
        decorators_before_export: true,
        export_default_from: true,
        ..syntax
    });
    let input = StringInput::new(text, BytePos(1), BytePos(1 + text.len() as u32));
    Parser::new_from(Guarded::new(Lexer::new(syntax, EsVersion::EsNext, input, None)))
}

fn as_module(script: swc_ecma_ast::Script) -> Module {
    Module { span: script.span, shebang: script.shebang, body: script.body.into_iter().map(Into::into).collect() }
}
