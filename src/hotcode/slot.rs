//! `slot` and `debug`: a probe at the start of each block, and a recorder that prints what they have seen.

use anyhow::Result;

use super::blocks::{Block, Shape, in_text_order};
use super::build::{Build, Chunk, Rewrite};
use super::digits::encode_bits;
use super::filter::Filter;
use super::inline::{self, Inline};
use super::profile::Profile;
use super::{fingerprint, lines};
use crate::base::span::Span;
use crate::base::tree::Tree;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::{self, quote};

pub struct Options<'a> {
    pub send: Option<&'a str>,
    /// With a profile, only its cold blocks are probed, and each logs an error when it first runs.
    pub debug: Option<&'a Profile>,
}

/// Returns the output and the number of probes.
pub fn instrument(build: &Build, filter: &Filter, options: &Options<'_>) -> Result<(Tree, usize)> {
    options.debug.map(|profile| build.check_profile(profile)).transpose()?;
    let (recorder, error) = (Inline::new(inline::RECORDER, "record")?, Inline::new(inline::ERROR, "reportMiss")?);
    let visited = build.visit(filter, |chunk| probe(chunk, options, &recorder, &error))?;
    let probes = visited.iter().filter_map(|visited| visited.made.as_ref()).map(|probed| probed.count).sum();
    let rewrites = visited.into_iter().filter_map(|visited| {
        let Probed { mut edits, end, appendix, .. } = visited.made?;
        edits.insert(end, appendix(visited.first));
        Some(Rewrite { id: visited.id, name: visited.id.to_owned(), edits })
    });
    Ok((build.rewrite(rewrites.collect())?, probes))
}

struct Probed {
    edits: Edits,
    count: usize,
    end: u32,
    /// The code for the end of the file, given the number of the chunk's first block.
    appendix: Box<dyn FnOnce(usize) -> String + Send>,
}

fn probe(chunk: &Chunk<'_>, options: &Options<'_>, recorder: &Inline, error: &Inline) -> Result<Option<Probed>> {
    let Chunk { key, text, parsed, blocks, protected } = chunk;
    let trained = options.debug.map(|profile| chunk.coverage(profile)).transpose()?.flatten();
    // What is not probed must never look cold.
    let is_preset = |(number, block): (usize, &Block)| {
        number == 0 || !protected.allows(block.span) || trained.is_some_and(|ran| ran[number])
    };
    let preset: Vec<_> = blocks.iter().enumerate().map(is_preset).collect();
    if !protected.allows(blocks[0].span) && !preset.contains(&false) {
        return Ok(None);
    }
    // A variable for each block is the cheapest store there is without a JIT, and a `var` exists before the file runs.
    let mut names = parsed.scopes.unused_names();
    let (start, missed) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
    let variables: Vec<_> = preset.iter().map(|is_preset| if *is_preset { None } else { names.next() }).collect();
    let mut edits = Edits::default();
    edits.insert(js::code_start(&parsed.module, text), format!(";{start}();"));
    for number in in_text_order(blocks) {
        let Some(variable) = &variables[number] else { continue };
        let value = if trained.is_some() { format!("{variable}||{missed}({number})") } else { "1".to_owned() };
        add_probe(&mut edits, &blocks[number], &format!("{variable}={value}"));
    }

    let variables: Vec<_> = variables.into_iter().flatten().collect();
    let (count, list) = (variables.len(), variables.join(","));
    let bits = encode_bits(&preset);
    let bits = bits.trim_end_matches('A');
    let functions = String::from_utf8(fingerprint::of_functions(parsed, blocks, text).into_flattened())?;
    let (header, url) = (quote(&lines::header(key)), quote(options.send.unwrap_or_default()));
    let record = format!(
        "{}({header},{},\"{bits}\",\"{functions}\",{url},()=>[{list}])",
        recorder.expression(&parsed.scopes),
        blocks.len()
    );
    let report = trained
        .map(|_| (error.expression(&parsed.scopes), quote(&format!("of {} ran, but is cold in the profile", key.id))));
    // Function declarations, so that they exist before any of the file has run.
    let appendix = move |first: usize| {
        let missed = report
            .map(|(report, what)| format!("function {missed}({missed}){{{report}({first}+{missed},{what});return 1}}"));
        let declared = if list.is_empty() { String::new() } else { format!("var {list};") };
        format!("\n;{declared}function {start}(){{{record}}}{}", missed.unwrap_or_default())
    };
    Ok(Some(Probed { edits, count, end: text.len() as u32, appendix: Box::new(appendix) }))
}

fn add_probe(edits: &mut Edits, block: &Block, probe: &str) {
    match block.shape {
        Shape::File => {}
        // A directive may lack its semicolon.
        Shape::Braced { start } => {
            edits.insert(start, format!("{}{probe};", if start == block.span.start + 1 { "" } else { ";" }))
        }
        Shape::Statement { is_block: true } => edits.insert(block.span.start + 1, format!("{probe};")),
        Shape::Statement { is_block: false } => edits.wrap(block.span, format!("{{{probe};"), "}"),
        Shape::ElseIf { test } => edits.insert(test.start, format!("{probe},")),
        Shape::Statements { .. } => edits.wrap(Span::at(block.span.start), format!("{probe};"), ""),
        Shape::Expression => edits.wrap(block.span, format!("({probe},"), ")"),
    }
}
