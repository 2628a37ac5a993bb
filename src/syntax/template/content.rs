//! Puts all that a page shows behind one condition.

use super::lexer::{Lexer, Tag, Token};
use crate::base::span::Span;
use crate::syntax::js::edit::Edits;

/// They show nothing, and WeChat wants them outside any condition.
const DECLARATIONS: [&str; 3] = ["import", "wxs", PAGE_META];

const PAGE_META: &str = "page-meta";

/// `text` with its content shown only while `flag` is false. Till then `page-meta` is there, and calls no handler.
pub fn hidden_while(text: &str, flag: &str) -> String {
    let mut edits = Edits::default();
    let mut runs: Vec<Span> = Vec::new();
    // Whether the last element of the top level was content, and how deep in it the lexer is.
    let (mut is_content, mut depth) = (false, 0_usize);
    let mut is_in_meta = false;
    let mut lexer = Lexer::new(text);
    while let Some((token, written)) = lexer.next_as_written() {
        let span = Span::between(lexer.position() - written.len(), lexer.position());
        let was_content = is_content;
        match &token {
            Token::Open(tag) if depth == 0 => {
                // Outside `page-meta`, a `navigation-bar` is the app's own component.
                is_content = !(is_declaration(tag) || (is_in_meta && tag.name == "navigation-bar"));
                if tag.name == PAGE_META {
                    is_in_meta = !tag.is_self_closing;
                    silence(&mut edits, text, tag, flag);
                }
            }
            Token::Text(words) if depth == 0 && words.trim().is_empty() => continue,
            Token::Text(_) if depth == 0 => is_content = true,
            Token::Close(_) if depth == 0 => (is_content, is_in_meta) = (false, false),
            _ => {}
        }
        let goes_on = was_content || matches!(&token, Token::Open(tag) if has(tag, "wx:else") || has(tag, "wx:elif"));
        match runs.last_mut() {
            Some(run) if is_content && goes_on => run.end = span.end,
            _ if is_content => runs.push(span),
            _ => {}
        }
        match token {
            // What it holds is of the top level too.
            Token::Open(tag) if tag.name == PAGE_META && depth == 0 => {}
            Token::Open(tag) if !tag.is_self_closing => depth += 1,
            Token::Close(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    runs.into_iter().for_each(|run| edits.wrap(run, format!("<block wx:if=\"{{{{!{flag}}}}}\">"), "</block>"));
    edits.apply(text).text
}

fn has(tag: &Tag<'_>, attribute: &str) -> bool {
    tag.attributes.iter().any(|it| it.name == attribute)
}

fn is_declaration(tag: &Tag<'_>) -> bool {
    DECLARATIONS.contains(&tag.name) || (tag.name == "template" && has(tag, "name"))
}

fn silence(edits: &mut Edits, text: &str, tag: &Tag<'_>, flag: &str) {
    let handlers = tag.attributes.iter().filter(|it| it.name.starts_with("bind") || it.name.starts_with("catch"));
    for value in handlers.filter_map(|handler| handler.value).filter(|value| !value.text(text).contains('{')) {
        let quote = if text[..value.start as usize].ends_with('\'') { '"' } else { '\'' };
        edits.wrap(value, format!("{{{{{flag}?{quote}{quote}:{quote}"), format!("{quote}}}}}"));
    }
}
