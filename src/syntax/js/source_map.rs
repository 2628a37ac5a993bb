//! Finds a script's source map, and keeps it right through edits.

use std::borrow::Cow;

use base64::Engine;
use oxc_sourcemap::{SourceMap, Token};
use rustc_hash::FxHashMap;
use swc_ecma_ast::{EsReserved, Ident};

use super::edit::{Edits, Offsets};
use crate::base::diagnostic::{Diagnostic, Excerpt, script};
use crate::base::file::File;
use crate::base::path;
use crate::base::span::Span;
use crate::base::tree::Tree;

/// The source map that belongs to a script.
#[derive(Clone)]
pub struct Attached {
    /// `None` for a map that is inline.
    pub name: Option<String>,
    pub file: File,
    /// The `sourceMappingURL` comment, if that is what leads to it.
    comment: Option<Span>,
    /// The file that its `sources` are relative to.
    origin: String,
}

impl Attached {
    pub fn find(tree: &Tree, script: &str, text: &str) -> Option<Self> {
        let stored = |name: String, comment| {
            Some(Self { file: tree.get(&name)?.clone(), origin: name.clone(), name: Some(name), comment })
        };
        let named = trailing_comment(text).and_then(|(comment, url)| match url.split_once(";base64,") {
            Some((_, data)) if url.starts_with("data:") => {
                let file = File::new(base64::engine::general_purpose::STANDARD.decode(data).ok()?);
                Some(Self { name: None, file, comment: Some(comment), origin: script.to_owned() })
            }
            _ => {
                // To the tools it is a file's name, and to a bundler a URL.
                let decoded = percent_encoding::percent_decode_str(url).decode_utf8_lossy();
                [url, &decoded]
                    .into_iter()
                    .find_map(|url| stored(path::join(path::dir_of(script), url)?, Some(comment)))
            }
        });
        named.or_else(|| stored(format!("{script}.map"), None))
    }

    /// For a script that is its own source: a map that leads from each word of `text` to itself.
    pub fn identity(script: &str, text: &str) -> Self {
        let lines = Lines::new(text);
        let bytes = text.as_bytes();
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'_' | 0x80..);
        let starts_word = |offset: &usize| is_word(bytes[*offset]) && (*offset == 0 || !is_word(bytes[offset - 1]));
        let tokens = (0..bytes.len()).filter(starts_word).map(|offset| {
            let (line, column) = lines.position(offset as u32);
            Token::new(line, column, line, column, Some(0), None)
        });
        let sources = vec![Some(path::name_of(script).into())];
        let map = SourceMap::new(None, Vec::new(), None, sources, vec![Some(text.into())], tokens.collect(), None);
        Self { name: None, file: File::new(map.to_json_string()), comment: None, origin: script.to_owned() }
    }

    pub fn parse(&self) -> Result<SourceMap<'_>, Diagnostic> {
        SourceMap::from_json_string(self.file.text(&self.origin)?)
            .map_err(|cause| script::bad_source_map(&self.origin, &cause))
    }

    pub fn remove_comment(&self, edits: &mut Edits) {
        if let Some(comment) = &self.comment {
            edits.replace(*comment, "");
        }
    }

    /// The comment that leads from `script` to the map beside it, if the input had one. The tools decode no escapes in
    /// it, but find the map without it, so a name that would need one gets none.
    pub fn comment_for(&self, script: &str) -> String {
        let name = path::name_of(script);
        let is_plain = !name.contains(|character: char| character.is_whitespace() || "%\"'`".contains(character));
        if self.comment.is_some() && is_plain { format!("\n//# sourceMappingURL={name}.map") } else { String::new() }
    }

    /// The map of `new`, to be stored beside `script`. `steps` lead to it from the text `old`.
    pub fn shifted(&self, old: &str, steps: &[Offsets], new: &str, script: &str) -> Result<File, Diagnostic> {
        let mut map = self.parse()?.into_parts();
        let old_lines = Lines::new(old);
        let new_lines = Lines::new(new);
        let follow = |offset| steps.iter().try_fold(offset, |offset, step| step.get(offset));
        let is_visible = |byte: &u8| !matches!(byte, b' ' | b'\t');
        let mut names: FxHashMap<Cow<'_, str>, u32> = map.names.iter().cloned().zip(0..).collect();
        let mut tokens = Vec::new();
        for token in &map.tokens {
            let Some(was) = old_lines.offset(token.get_dst_line(), token.get_dst_col()) else { continue };
            // A token may stand before the indentation that a minifier has dropped.
            let indented = || follow(was + old.as_bytes()[was as usize..].iter().position(is_visible)? as u32);
            let Some(is) = follow(was).or_else(indented) else { continue };
            // An error monitor shows the name that a variable had before it was shortened.
            let name = token.get_name_id().or_else(|| {
                let name = name_at(old, was).filter(|name| name_at(new, is).is_some_and(|now| now != *name))?;
                Some(*names.entry(name.into()).or_insert_with(|| {
                    map.names.push(name.into());
                    map.names.len() as u32 - 1
                }))
            });
            let (line, column) = new_lines.position(is);
            let source = token.get_source_id();
            tokens.push(Token::new(line, column, token.get_src_line(), token.get_src_col(), source, name));
        }
        tokens.sort_by_key(|token| (token.get_dst_line(), token.get_dst_col()));
        map.tokens = tokens.into();
        (map.token_chunks, map.scopes, map.ranges) = (None, None, None);
        map.file = Some(path::name_of(script).into());

        let rebase = |source: &mut Cow<'_, str>| {
            if !source.starts_with('/') && !source.contains(':') && path::dir_of(script) != path::dir_of(&self.origin) {
                let way_back = path::specifier(script, path::dir_of(&self.origin));
                *source = relative_path::RelativePath::new(&way_back).join_normalized(&**source).into_string().into();
            }
        };
        match map.source_root.as_mut().filter(|root| !root.is_empty()) {
            Some(root) => rebase(root),
            None => map.sources.iter_mut().flatten().for_each(rebase),
        }
        Ok(File::new(SourceMap::from_parts(map).to_json_string()))
    }

    /// Where the first mapped token of `span` came from.
    pub fn original(&self, text: &str, span: Span) -> Result<Option<Excerpt>, Diagnostic> {
        let map = self.parse()?;
        let lines = Lines::new(text);
        let position = |token: &Token| (token.get_dst_line(), token.get_dst_col());
        let mapped = || map.get_tokens().filter(|token| token.get_source_id().is_some());
        let start = lines.position(span.start);
        let end = lines.position(span.end);
        let token = mapped()
            .find(|token| (start..end).contains(&position(token)))
            .or_else(|| mapped().take_while(|token| position(token) < start).last());
        Ok(token.and_then(|token| {
            let source = token.get_source_id()?;
            let line = token.get_src_line();
            let column = token.get_src_col();
            let name = source_name(map.get_source(source)?);
            let content = map.get_source_content(source);
            let shown = content.and_then(|content| {
                Some(Excerpt::new(&name, content, Span::at(Lines::new(content).offset(line, column)?)))
            });
            shown.or_else(|| Some(Excerpt::without_text(&name, line as usize + 1, column as usize + 1)))
        }))
    }

    /// Which source each part of `text` came from.
    pub fn origins(&self, text: &str) -> Result<Origins, Diagnostic> {
        let map = self.parse()?;
        let lines = Lines::new(text);
        let mut runs: Vec<_> = (map.get_tokens())
            .filter_map(|token| Some((lines.offset(token.get_dst_line(), token.get_dst_col())?, token.get_source_id())))
            .collect();
        runs.dedup_by_key(|(_, source)| *source);
        let sources = map.get_sources().map(|source| source_name(source.unwrap_or_default())).collect();
        Ok(Origins { sources, runs, length: text.len() as u32 })
    }
}

/// The identifier that begins at `offset`.
fn name_at(text: &str, offset: u32) -> Option<&str> {
    let rest = text.get(offset as usize..)?;
    let name = &rest[..rest.find(|character| !Ident::is_valid_continue(character)).unwrap_or(rest.len())];
    (name.starts_with(Ident::is_valid_start) && !name.is_reserved() && name != "let").then_some(name)
}

/// A source's path as its author knows it, without the climb out of the output directory.
pub fn source_name(source: &str) -> String {
    let source = source.replace('\\', "/");
    source.split('/').skip_while(|segment| matches!(*segment, "." | "..")).collect::<Vec<_>>().join("/")
}

pub struct Origins {
    sources: Vec<String>,
    /// Where each stretch of one source begins.
    runs: Vec<(u32, Option<u32>)>,
    length: u32,
}

impl Origins {
    fn name(&self, source: Option<u32>) -> Option<&str> {
        self.sources.get(source? as usize).map(String::as_str)
    }

    /// Each stretch of the text with its source.
    pub fn stretches(&self) -> impl Iterator<Item = (Span, &str)> {
        let ends = self.runs.iter().skip(1).map(|(start, _)| *start).chain([self.length]);
        (self.runs.iter().zip(ends))
            .filter_map(|((start, source), end)| Some((Span::new(*start, end.max(*start)), self.name(*source)?)))
    }
}

/// The last `//# sourceMappingURL=` comment among those that end `text`, with its URL.
fn trailing_comment(text: &str) -> Option<(Span, &str)> {
    let mut rest = text.trim_end();
    loop {
        let line_start = memchr::memrchr(b'\n', rest.as_bytes()).map_or(0, |newline| newline + 1);
        let line = &rest[line_start..];
        if let Some(found) = memchr::memmem::rfind(line.as_bytes(), b"//# sourceMappingURL=") {
            let url = &line[found + "//# sourceMappingURL=".len()..];
            // A quote means that this is the end of a string, not a comment.
            return (!url.contains(['"', '\'', '`']))
                .then_some((Span::new((line_start + found) as u32, rest.len() as u32), url));
        } else if !line.starts_with("//") {
            return None;
        }
        rest = rest[..line_start].trim_end();
    }
}

/// Converts between byte offsets and a source map's lines and UTF-16 columns.
pub struct Lines {
    /// Where each line starts, and last where the text ends.
    starts: Vec<u32>,
    /// The byte and UTF-16 offsets just after each character whose two lengths differ.
    wide: Vec<(u32, u32)>,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let mut starts = vec![0];
        let mut wide = Vec::new();
        let mut surplus = 0;
        for (offset, character) in text.char_indices().filter(|(_, character)| !matches!(character, ' '..='~')) {
            let end = (offset + character.len_utf8()) as u32;
            if !character.is_ascii() {
                surplus += (character.len_utf8() - character.len_utf16()) as u32;
                wide.push((end, end - surplus));
            }
            let is_lone_return = character == '\r' && !text[offset + 1..].starts_with('\n');
            if is_lone_return || matches!(character, '\n' | '\u{2028}' | '\u{2029}') {
                starts.push(end);
            }
        }
        starts.push(text.len() as u32 + 1);
        Self { starts, wide }
    }

    fn units(&self, offset: u32) -> u32 {
        let before = &self.wide[..self.wide.partition_point(|(bytes, _)| *bytes <= offset)];
        before.last().map_or(offset, |(bytes, units)| units + offset - bytes)
    }

    pub fn offset(&self, line: u32, column: u32) -> Option<u32> {
        let &[start, next] = self.starts.get(line as usize..)?.first_chunk()?;
        let wanted = self.units(start).checked_add(column)?;
        let before = &self.wide[..self.wide.partition_point(|(_, units)| *units <= wanted)];
        let offset = before.last().map_or(wanted, |(bytes, units)| bytes.saturating_add(wanted - units));
        (offset < next).then_some(offset)
    }

    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        (line as u32, self.units(offset) - self.units(self.starts[line]))
    }
}
