//! Prints a syntax tree compactly, remembering where its tokens came from.

use std::io::Result;

use swc_common::{BytePos, SourceMap, Span};
use swc_ecma_ast::{EsVersion, Module};
use swc_ecma_codegen::text_writer::{WriteJs, omit_trailing_semi};
use swc_ecma_codegen::{Config, Emitter};

pub struct Printed {
    pub text: String,
    /// Pairs of a token's offset in the parsed text and its offset in the printed one, sorted by the first.
    pub anchors: Vec<(u32, u32)>,
}

/// `source` is the text that `module` was parsed from; leave it empty if no anchors are wanted.
pub fn print(module: &Module, source: &str) -> Result<Printed> {
    let printed = Printed { text: String::new(), anchors: Vec::new() };
    let mut writer = Writer { source, printed, pending: None };
    let mut emitter = Emitter {
        cfg: Config::default().with_minify(true).with_target(EsVersion::Es2018),
        cm: std::rc::Rc::<SourceMap>::default(),
        comments: None,
        wr: omit_trailing_semi(&mut writer),
    };
    emitter.emit_module(module)?;
    drop(emitter);
    let mut printed = writer.printed;
    printed.anchors.sort_by_key(|(old, _)| *old);
    printed.anchors.dedup_by_key(|(old, _)| *old);
    Ok(printed)
}

struct Writer<'a> {
    source: &'a str,
    printed: Printed,
    /// The position that the emitter named last, which may be the start of the next token or the end of the last.
    pending: Option<BytePos>,
}

impl Writer<'_> {
    fn token(&mut self, span: Option<Span>, text: &str) -> Result<()> {
        let position = span.filter(|span| !span.is_dummy()).map(|span| span.lo).or(self.pending.take());
        if let Some(old) = position.and_then(|position| position.0.checked_sub(1))
            && let (Some(was), Some(is)) = (self.source.as_bytes().get(old as usize), text.as_bytes().first())
            && (was == is || (b"'`".contains(was) && *is == b'"'))
        {
            self.printed.anchors.push((old, self.printed.text.len() as u32));
        }
        self.write_str(text)
    }
}

impl WriteJs for Writer<'_> {
    fn write_str(&mut self, text: &str) -> Result<()> {
        self.printed.text.push_str(text);
        Ok(())
    }
    fn increase_indent(&mut self) -> Result<()> {
        Ok(())
    }
    fn decrease_indent(&mut self) -> Result<()> {
        Ok(())
    }
    fn write_semi(&mut self, _: Option<Span>) -> Result<()> {
        self.write_str(";")
    }
    fn write_space(&mut self) -> Result<()> {
        self.write_str(" ")
    }
    fn write_line(&mut self) -> Result<()> {
        self.write_str("\n")
    }
    fn write_comment(&mut self, text: &str) -> Result<()> {
        self.write_str(text)
    }
    fn write_keyword(&mut self, span: Option<Span>, text: &'static str) -> Result<()> {
        self.token(span, text)
    }
    fn write_operator(&mut self, span: Option<Span>, text: &str) -> Result<()> {
        self.token(span, text)
    }
    fn write_param(&mut self, text: &str) -> Result<()> {
        self.token(None, text)
    }
    fn write_property(&mut self, text: &str) -> Result<()> {
        self.token(None, text)
    }
    fn write_lit(&mut self, span: Span, text: &str) -> Result<()> {
        self.token(Some(span), text)
    }
    fn write_str_lit(&mut self, span: Span, text: &str) -> Result<()> {
        self.token(Some(span), text)
    }
    fn write_symbol(&mut self, span: Span, text: &str) -> Result<()> {
        self.token(Some(span), text)
    }
    fn write_punct(&mut self, span: Option<Span>, text: &'static str, _: bool) -> Result<()> {
        self.token(span, text)
    }
    fn care_about_srcmap(&self) -> bool {
        !self.source.is_empty()
    }
    fn add_srcmap(&mut self, position: BytePos) -> Result<()> {
        if !position.is_dummy() {
            self.pending = Some(position);
        }
        Ok(())
    }
    fn commit_pending_semi(&mut self) -> Result<()> {
        Ok(())
    }
}
