//! Finds a script's source map, and keeps it right through edits.

mod joining;
mod lines;
mod shifter;

use base64::Engine;
use oxc_sourcemap::{SourceMap, Token};

pub use self::joining::{Stretch, join};
pub use self::lines::Lines;
pub use self::shifter::Shifter;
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
        Ok(self.shifter(old)?.shift(&[Span::new(0, u32::MAX)], steps, new, script, None))
    }

    /// Reads it once, for all the texts that are made from `old`.
    pub fn shifter<'a>(&'a self, old: &'a str) -> Result<Shifter<'a>, Diagnostic> {
        Ok(Shifter::new(self.parse()?, &self.origin, old))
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
