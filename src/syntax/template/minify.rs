//! A shorter template that compiles to the same.
//!
//! WeChat drops text that is only white space, and trims no other. Only ASCII counts as white space.

use super::lexer::{Lexer, Tag, Token, binding_length};

/// `None` if its tags do not pair up, since the compiler's message should then show it as it was written.
pub fn minify(text: &str) -> Option<String> {
    let mut lexer = Lexer::new(text);
    let mut out = String::new();
    let mut open = Vec::new();
    let mut follows_words = false;
    let mut open_texts = 0;
    while let Some((token, written)) = lexer.next_as_written() {
        let is_words = matches!(token, Token::Text(_));
        match token {
            Token::Text(words) if words.trim_ascii().is_empty() && open_texts == 0 => continue,
            Token::Text(words) => {
                // The comment between them has made them two nodes.
                out.push_str(if follows_words { "<!---->" } else { "" });
                out.push_str(&with_short_bindings(words));
            }
            Token::Open(tag) => {
                out.push_str(&opening(&tag, text, written).unwrap_or_else(|| written.to_owned()));
                if !tag.is_self_closing {
                    open.push(tag.name);
                    open_texts += usize::from(tag.name == "text");
                }
            }
            Token::Close(name) => {
                open.pop().filter(|opened| *opened == name)?;
                open_texts -= usize::from(name == "text");
                out.extend(["</", name, ">"]);
            }
            Token::Code(_) => out.push_str(&without_indents(written)),
        }
        follows_words = is_words;
    }
    (open.is_empty() && !lexer.has_open_comment).then_some(out)
}

/// `None` if the tag is `written` in some way that the lexer has forgiven.
fn opening(tag: &Tag<'_>, text: &str, written: &str) -> Option<String> {
    let mut out = format!("<{}", tag.name);
    for attribute in &tag.attributes {
        out.extend([" ", attribute.name]);
        if let Some(value) = attribute.value {
            let quote =
                text.get(value.start as usize - 1..value.start as usize).filter(|it| matches!(*it, "\"" | "'"))?;
            // The compiler hands these on as text.
            let is_raw = attribute.name == "wx:key" || attribute.name.starts_with("model:");
            let value = if is_raw { value.text(text).to_owned() } else { with_short_bindings(value.text(text)) };
            out.extend(["=", quote, &value, quote]);
        }
    }
    out.push_str(if tag.is_self_closing { "/>" } else { ">" });
    let is_visible = |byte: &u8| !byte.is_ascii_whitespace();
    out.bytes().filter(is_visible).eq(written.bytes().filter(is_visible)).then_some(out)
}

fn with_short_bindings(mut text: &str) -> String {
    let mut out = String::new();
    while let Some((start, length)) = text.find("{{").and_then(|start| Some((start, binding_length(&text[start..])?))) {
        let binding = &text[start..start + length];
        let Some(short) = short_binding(binding) else { break };
        out.extend([&text[..start], &short]);
        text = &text[start + length..];
    }
    out + text
}

/// `None` if it is in doubt where a string in it ends, and so where the binding does.
fn short_binding(binding: &str) -> Option<String> {
    let mut out = String::new();
    let mut quote = None;
    let mut has_gap = false;
    for character in binding.chars() {
        if quote.is_none() && character.is_ascii_whitespace() {
            has_gap = true;
            continue;
        }
        if std::mem::take(&mut has_gap) && out.chars().next_back().is_some_and(|last| needs_gap(last, character)) {
            out.push(' ');
        }
        quote = match (quote, character) {
            (_, '\\') => return None,
            (None, '"' | '\'') => Some(character),
            (Some(opening), _) if opening == character => None,
            _ => quote,
        };
        out.push(character);
    }
    quote.is_none().then_some(out)
}

/// Whether two characters would be read as one token if they touched.
fn needs_gap(before: char, after: char) -> bool {
    let is_word =
        |character: char| character.is_ascii_alphanumeric() || "_$.".contains(character) || !character.is_ascii();
    let is_operator = |character| "+-*/%<>=!&|?".contains(character);
    let are_braces = "{}".contains(before) && "{}".contains(after);
    let joins_operators = is_operator(before) && is_operator(after) && (after != '!' || before == '<');
    (is_word(before) && is_word(after)) || are_braces || joins_operators || (before, after) == ('?', '.')
}

/// Its line ends may end statements and comments, so they stay.
fn without_indents(code: &str) -> String {
    if code.lines().any(|line| line.trim_ascii_end().ends_with('\\')) {
        return code.to_owned();
    }
    code.lines().map(str::trim_ascii).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}
