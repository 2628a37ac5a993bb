//! `slot` and `debug`: a probe at the start of each block, and a recorder that prints what they have seen.
//!
//! A probe reads a property, as in `é.a;`. The recorder makes these *holders*, with a getter for each block that notes
//! the first read and is then hidden by a plain value. Both give 1. Nothing shorter can be noticed.

use anyhow::Result;

use super::blocks::{Block, Operand, Shape, in_text_order};
use super::build::{Build, Chunk, Visited};
use super::digits::{DIGITS, encode_bits};
use super::filter::Filter;
use super::outline::Outline;
use super::profile::Profile;
use super::{ERROR, OWN_DIR, lines};
use crate::base::file::File;
use crate::base::path;
use crate::base::span::Span;
use crate::base::tree::Tree;
use crate::input::entries::EntryKind;
use crate::input::marks;
use crate::input::rewrite::{self, Rewrite};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::functions::Func;
use crate::syntax::js::inline::Inline;
use crate::syntax::js::scope::Scopes;
use crate::syntax::js::{self, embed, quote};

const RECORDER: &str = include_str!("../../../runtime-js/hotcode/recorder.js");

/// The properties of a holder are the letters among the digits.
const PROBES_IN_HOLDER: usize = 52;

pub struct Options<'a> {
    pub send: Option<&'a str>,
    /// With a profile, only its cold blocks are probed, and each logs an error when it first runs.
    pub debug: Option<&'a Profile>,
}

/// The recorder of an app is a script of its own. One that cannot load another gets a copy.
struct Recorder {
    name: String,
    inline: Inline,
    /// The argument of `recorder`.
    url: String,
}

/// Returns the output and the number of probes.
pub fn instrument(build: &Build<'_>, filter: &Filter, options: &Options<'_>) -> Result<(Tree, usize)> {
    options.debug.map(|profile| build.check_profile(profile)).transpose()?;
    let recorder = Recorder {
        name: path::under(&build.tree.unused_dir(OWN_DIR), "recorder.js"),
        inline: Inline::new(&[ERROR, RECORDER], "recorder")?,
        url: quote(options.send.unwrap_or_default()),
    };
    let visited = build.visit(filter, |chunk| {
        let trained = options.debug.map(|profile| chunk.coverage(profile)).transpose()?.flatten();
        let probed = probed_blocks(chunk, trained);
        // `split` must know which pages training has opened.
        let is_page =
            build.graph().zip(chunk.node).and_then(|(graph, node)| graph.entry_kind(node)) == Some(EntryKind::Page);
        let is_recorded = is_page || probed.contains(&true) || chunk.excluded.allows(chunk.blocks[0].span);
        Ok(is_recorded.then(|| Probed::new(chunk, &probed, trained.is_some(), &recorder)))
    })?;

    let probes = visited.iter().flat_map(|visited| &visited.made).map(|probed| probed.count).sum();
    let rewrites = visited
        .into_iter()
        .filter_map(|Visited { source, first, made, .. }| Some(Rewrite::in_place(source, made?.into_edits(first))));
    let mut output = rewrite::apply(&build.tree, &rewrites.collect::<Vec<_>>())?;
    if build.graph().is_some() {
        let code = embed::compact(&[ERROR, RECORDER], &["recorder"])?;
        let script = format!("{code};module.exports=recorder({}){}", recorder.url, marks::ending(false));
        output.insert(recorder.name, File::new(script));
    }
    Ok((output, probes))
}

/// Whether each block gets a probe. One that does not counts as run, so that it never looks cold.
fn probed_blocks(chunk: &Chunk<'_>, trained: Option<&[bool]>) -> Vec<bool> {
    // The default values of a function that is called early run before the holders exist.
    let early_heads: Vec<_> = early_functions(chunk).map(Func::head).collect();
    let is_early = |span: Span| {
        let before = early_heads.partition_point(|head| head.start <= span.start);
        early_heads[..before].last().is_some_and(|head| head.contains(span))
    };
    let is_probed = |(number, block): (usize, &Block)| {
        number != 0 && chunk.allows(block.span) && !is_early(block.span) && trained.is_none_or(|ran| !ran[number])
    };
    chunk.blocks.iter().enumerate().map(is_probed).collect()
}

/// The functions that another module of a cycle can call before this one has begun to run.
fn early_functions<'a>(chunk: &'a Chunk<'_>) -> impl Iterator<Item = &'a Func> {
    let is_early = |function: &&Func| chunk.traits.is_entered_early && function.is_declaration && function.depth == 0;
    chunk.functions.iter().filter(is_early)
}

struct Probed {
    edits: Edits,
    count: usize,
    start: u32,
    /// The code for `start`, before and after the place for the number of the chunk's first block.
    opening: String,
    closing: String,
    logs_misses: bool,
}

impl Probed {
    fn new(chunk: &Chunk<'_>, probed: &[bool], logs_misses: bool, recorder: &Recorder) -> Self {
        let Chunk { key, text, parsed, blocks, traits, .. } = chunk;
        let count = probed.iter().filter(|is_probed| **is_probed).count();
        let holders = holder_names(&parsed.scopes, count.div_ceil(PROBES_IN_HOLDER).max(1));
        let mut names = parsed.scopes.unused_names();
        let [imported, starter] = std::array::from_fn(|_| names.next().expect("there is no last name"));

        let mut edits = Edits::default();
        for function in early_functions(chunk).filter(|function| chunk.sealed.allows(function.body)) {
            if let Some(start) = &function.code_start {
                edits.insert(*start, format!(";{starter}();"));
            }
        }
        let numbers: Vec<_> = (0..blocks.len()).filter(|number| probed[*number]).collect();
        for number in in_text_order(blocks) {
            let Ok(index) = numbers.binary_search(&number) else { continue };
            let letter = char::from(DIGITS[index % PROBES_IN_HOLDER]);
            add_probe(&mut edits, &blocks[number], &format!("{}.{letter}", holders[index / PROBES_IN_HOLDER]));
        }

        let (import, record) = match traits.linkage {
            Some(linkage) => linkage.load(&key.id, &recorder.name, &imported),
            None => (String::new(), format!("{}({})", recorder.inline.expression(&parsed.scopes), recorder.url)),
        };
        let preset = encode_bits(&probed.iter().map(|is_probed| !is_probed).collect::<Vec<_>>());
        let outline = Outline::of(parsed, blocks, text);
        let call = format!(
            "{record}({},{},\"{}\",\"{}\"",
            quote(&lines::subject(key)),
            blocks.len(),
            preset.trim_end_matches('A'),
            outline.encode(),
        );
        let list = holders.join(",");
        let (opening, closing) = if early_functions(chunk).next().is_some() {
            let first = &holders[0];
            (
                format!(";{import}var {list};function {starter}(){{if(!{first})[{list}]={call}"),
                format!(")}}{starter}();"),
            )
        } else {
            (format!(";{import}var[{list}]={call}"), ");".to_owned())
        };
        Self { edits, count, start: js::code_start(&parsed.module, text), opening, closing, logs_misses }
    }

    fn into_edits(self, first: usize) -> Edits {
        let first = if self.logs_misses { format!(",{first}") } else { String::new() };
        let mut edits = Edits::default();
        edits.insert(self.start, format!("{}{first}{}", self.opening, self.closing));
        edits.extend(&self.edits);
        edits
    }
}

/// Single letters that the script does not use. A minifier has taken the ASCII ones, and these have two bytes or three.
fn holder_names(scopes: &Scopes, count: usize) -> Vec<String> {
    let used = scopes.used_names();
    let letters = ('À'..='ȟ').chain('А'..='я').chain('一'..='龥').filter(|letter| letter.is_alphabetic());
    let names = letters.map(String::from).filter(|name| !used.contains(name.as_str()));
    names.chain(scopes.unused_names().skip(2)).take(count).collect()
}

fn add_probe(edits: &mut Edits, block: &Block, probe: &str) {
    let span = block.span;
    match block.shape {
        Shape::File => {}
        Shape::Braced { start } if start == span.start + 1 => edits.insert(start, format!("{probe};")),
        // A directive may lack its semicolon.
        Shape::Braced { start } => edits.insert(start, format!(";{probe};")),
        Shape::Statement { is_block: true, .. } => edits.insert(span.start + 1, format!("{probe};")),
        Shape::Statement { sequence_start: Some(start), .. } => edits.insert(start, format!("{probe},")),
        Shape::Statement { .. } => edits.wrap(span, format!("{{{probe};"), "}"),
        Shape::Statements { .. } => edits.insert(span.start, format!("{probe};")),
        Shape::Expression(Operand::Parenthesized) => edits.insert(span.start + 1, format!("{probe},")),
        Shape::Expression(Operand::Tight) => edits.wrap(span, format!("{probe}&&"), ""),
        Shape::Expression(Operand::Loose) => edits.wrap(span, format!("({probe},"), ")"),
    }
}
