//! The directives `#if`, `#elif`, `#else`, `#endif` and `#define`. Each is a comment with a line to itself.

use swc_ecma_ast::TplElement;
use swc_ecma_visit::{Visit, VisitWith};

use super::condition::{self, Defines};
use crate::base::diagnostic::{Diagnostic, Excerpt, project};
use crate::base::path;
use crate::base::span::Span;
use crate::syntax::js::parse::{NO_NAMES, parse};

#[derive(Clone, Copy)]
enum Directive<'a> {
    If(&'a str),
    Elif(&'a str),
    Else,
    Endif,
    Define(&'a str, &'a str),
}

struct Line<'a> {
    /// With its line break.
    span: Span,
    directive: Option<Directive<'a>>,
}

/// An `#if` whose `#endif` is yet to come.
struct Open {
    is_kept: bool,
    /// Whether no later branch can be kept.
    is_decided: bool,
    has_else: bool,
}

/// The text with the lines of other platforms gone. `None` if it has no directive, or an `#if` with no end, on which
/// the tools give up.
pub fn select(name: &str, text: &str) -> Result<Option<String>, Diagnostic> {
    let lines = lines_of(name, text);
    let Some(is_kept) = choose(name, text, &lines)?.filter(|is_kept| is_kept.contains(&false)) else { return Ok(None) };
    // In a template, an empty line may be part of a text that is shown.
    if name.ends_with(".wxml") {
        return Ok(Some(join(text, &lines, &is_kept, |_| false)));
    }
    // Empty lines keep the positions in messages and source maps right, but must not get into a string.
    let strings = template_strings(name, &join(text, &lines, &is_kept, |_| false));
    let is_in_string = |offset: u32| {
        let next = strings.partition_point(|string| string.end < offset);
        strings.get(next).is_some_and(|string| string.start <= offset)
    };
    Ok(Some(join(text, &lines, &is_kept, |offset| !is_in_string(offset))))
}

fn lines_of<'a>(name: &str, text: &'a str) -> Vec<Line<'a>> {
    let (opening, closing) = match path::extension(name) {
        "wxml" => ("<!--", "-->"),
        "wxss" => ("/*", "*/"),
        _ => ("//", ""),
    };
    let mut end = 0;
    let line = |line: &'a str| {
        end += line.len();
        let comment = line.trim().strip_prefix(opening).and_then(|rest| rest.strip_suffix(closing));
        Line { span: Span::between(end - line.len(), end), directive: comment.and_then(directive_in) }
    };
    text.split_inclusive('\n').map(line).collect()
}

fn directive_in(comment: &str) -> Option<Directive<'_>> {
    let text = comment.trim().strip_prefix('#')?;
    Some(match text.split_once(char::is_whitespace) {
        Some(("if", condition)) => Directive::If(condition),
        Some(("elif", condition)) => Directive::Elif(condition),
        Some(("define", words)) => match Vec::from_iter(words.split_whitespace())[..] {
            [name, value] => Directive::Define(name, value),
            _ => return None,
        },
        None if text == "else" => Directive::Else,
        None if text == "endif" => Directive::Endif,
        _ => return None,
    })
}

/// For each line, whether it is kept.
fn choose(name: &str, text: &str, lines: &[Line<'_>]) -> Result<Option<Vec<bool>>, Diagnostic> {
    // A `#define` holds for its whole file, even from a branch that is not kept.
    let mut defines = Defines::default();
    for line in lines {
        if let Some(Directive::Define(name, value)) = line.directive {
            defines.insert(name, value);
        }
    }
    let mut open: Vec<Open> = Vec::new();
    let mut is_kept = Vec::new();
    for line in lines {
        let at = || Excerpt::new(name, text, line.span);
        let holds = |written| condition::holds(written, &defines).ok_or_else(|| project::unknown_condition(at()));
        let is_reached = open.last().is_none_or(|block| block.is_kept);
        let mut is_text = false;
        match (line.directive, open.last_mut()) {
            (Some(Directive::If(condition)), _) => {
                let is_kept = is_reached && holds(condition)?;
                open.push(Open { is_kept, is_decided: is_kept || !is_reached, has_else: false });
            }
            (Some(Directive::Elif(_) | Directive::Else), Some(block)) if block.has_else => {
                return Err(project::branch_after_else(at()));
            }
            (Some(Directive::Elif(condition)), Some(block)) => {
                block.is_kept = !block.is_decided && holds(condition)?;
                block.is_decided |= block.is_kept;
            }
            (Some(Directive::Else), Some(block)) => (block.is_kept, block.has_else) = (!block.is_decided, true),
            (Some(Directive::Endif), Some(_)) => drop(open.pop()),
            (Some(Directive::Define(..)), _) => {}
            _ => is_text = true,
        }
        is_kept.push(is_text && is_reached);
    }
    Ok(open.is_empty().then_some(is_kept))
}

/// A line that goes leaves an empty one if `may_stand_at` the length of what has been kept before it.
fn join(text: &str, lines: &[Line<'_>], is_kept: &[bool], may_stand_at: impl Fn(u32) -> bool) -> String {
    let mut joined = String::new();
    let mut kept_bytes = 0;
    for (line, is_kept) in lines.iter().zip(is_kept) {
        let is_continued = joined.ends_with("\\\n") || joined.ends_with("\\\r\n");
        if *is_kept {
            joined.push_str(line.span.text(text));
            kept_bytes += line.span.size();
        } else if !is_continued && may_stand_at(kept_bytes) {
            joined.push('\n');
        }
    }
    joined
}

/// The literal parts of a script's template strings, in order.
fn template_strings(name: &str, text: &str) -> Vec<Span> {
    struct Strings(Vec<Span>);
    impl Visit for Strings {
        fn visit_tpl_element(&mut self, element: &TplElement) {
            self.0.push(Span::of(element));
        }
    }

    let mut strings = Strings(Vec::new());
    match path::extension(name) {
        _ if !text.contains('`') => {}
        "js" => parse(name, text, NO_NAMES).iter().for_each(|parsed| parsed.module.visit_with(&mut strings)),
        // TypeScript is parsed only to be rewritten, so all between its first and last backtick counts.
        "ts" => strings.0.extend(text.find('`').zip(text.rfind('`')).map(|(first, last)| Span::between(first, last))),
        _ => {}
    }
    strings.0.sort_by_key(|string| string.start);
    strings.0
}
