//! Makes the source map of an edited text from that of the original.

use std::borrow::Cow;

use oxc_sourcemap::{SourceMap, Token};
use swc_ecma_ast::{EsReserved, Ident};

use super::lines::Lines;
use crate::base::file::File;
use crate::base::path;
use crate::base::search::Found;
use crate::base::span::Span;
use crate::syntax::js::edit::Offsets;

pub struct Shifter<'a> {
    map: SourceMap<'a>,
    /// The file that its `sources` are relative to.
    origin: &'a str,
    old: &'a str,
    /// Each with its offset in `old`, in order.
    tokens: Vec<(u32, Token)>,
}

impl<'a> Shifter<'a> {
    pub(super) fn new(map: SourceMap<'a>, origin: &'a str, old: &'a str) -> Self {
        let lines = Lines::new(old);
        let located = |token: Token| Some((lines.offset(token.get_dst_line(), token.get_dst_col())?, token));
        let mut tokens: Vec<_> = map.get_tokens().filter_map(located).collect();
        tokens.sort_by_key(|(offset, _)| *offset);
        Self { map, origin, old, tokens }
    }

    /// The map of `new`, to be stored beside `script`. `steps` lead to it from the spans `kept` of the old text.
    /// `content` is to stand for that of its one source.
    pub fn shift(&self, kept: &[Span], steps: &[Offsets], new: &str, script: &str, content: Option<&str>) -> File {
        let Self { map, old, .. } = self;
        let lines = Lines::new(new);
        let follow = |offset| steps.iter().try_fold(offset, |offset, step| step.get(offset));
        let is_visible = |byte: &u8| !matches!(byte, b' ' | b'\t');
        // A part of a large chunk lists only the sources and names that it has.
        let mut sources = Found::<u32>::default();
        let mut names = Found::<&str>::default();
        let mut tokens = Vec::new();
        for &(was, token) in kept.iter().flat_map(|span| self.tokens_in(*span)) {
            // A token may stand before the indentation that a minifier has dropped.
            let indented = || follow(was + old.as_bytes()[was as usize..].iter().position(is_visible)? as u32);
            let Some(is) = follow(was).or_else(indented) else { continue };
            // An error monitor shows the name that a variable had before it was shortened.
            let renamed = || name_at(old, was).filter(|name| name_at(new, is).is_some_and(|now| now != *name));
            let name = token.get_name_id().and_then(|name| map.get_name(name)).or_else(renamed);
            let name = name.map(|name| names.insert_full(name).0 as u32);
            let source = token.get_source_id().map(|source| sources.insert_full(source).0 as u32);
            let (line, column) = lines.position(is);
            tokens.push(Token::new(line, column, token.get_src_line(), token.get_src_col(), source, name));
        }
        tokens.sort_by_key(|token| (token.get_dst_line(), token.get_dst_col()));

        let root = map.get_source_root().filter(|root| !root.is_empty());
        let path_of = |source: &u32| {
            let source = map.get_source(*source)?;
            Some(if root.is_some() { source.into() } else { self.rebased(source, script) })
        };
        let mut shifted = SourceMap::new(
            Some(path::name_of(script).into()),
            names.into_iter().map(Cow::from).collect(),
            root.map(|root| self.rebased(root, script)),
            sources.iter().map(path_of).collect(),
            sources.iter().map(|source| content.or(map.get_source_content(*source)).map(Cow::from)).collect(),
            tokens.into(),
            None,
        );
        if let Some(ignored) = map.get_ignore_list() {
            let now = ignored.iter().filter_map(|source| Some(sources.get_index_of(source)? as u32));
            shifted.set_ignore_list(now.collect());
        }
        if let Some(id) = map.get_debug_id() {
            shifted.set_debug_id(id);
        }
        File::new(shifted.to_json_string())
    }

    fn tokens_in(&self, span: Span) -> &[(u32, Token)] {
        let from = |offset| self.tokens.partition_point(|(at, _)| *at < offset);
        &self.tokens[from(span.start)..from(span.end)]
    }

    /// The path `source`, as it is seen from `script`.
    fn rebased<'s>(&self, source: &'s str, script: &str) -> Cow<'s, str> {
        if source.starts_with('/') || source.contains(':') || path::dir_of(script) == path::dir_of(self.origin) {
            return source.into();
        }
        let way_back = path::specifier(script, path::dir_of(self.origin));
        relative_path::RelativePath::new(&way_back).join_normalized(source).into_string().into()
    }
}

/// The identifier that begins at `offset`.
fn name_at(text: &str, offset: u32) -> Option<&str> {
    let rest = text.get(offset as usize..)?;
    let name = &rest[..rest.find(|character| !Ident::is_valid_continue(character)).unwrap_or(rest.len())];
    (name.starts_with(Ident::is_valid_start) && !name.is_reserved() && name != "let").then_some(name)
}
