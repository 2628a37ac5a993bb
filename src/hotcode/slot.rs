//! `slot` and `debug`: a probe at the start of each block, and a recorder that prints what they have seen.

use anyhow::Result;

use super::blocks::{Block, Shape, in_text_order};
use super::build::{Build, Chunk, Rewrite};
use super::filter::Filter;
use super::inline::{self, Inline};
use super::profile::Profile;
use super::{fingerprint, lines};
use crate::js::edit::Edits;
use crate::js::{self, Span, quote};
use crate::store::Output;

pub struct Options<'a> {
    pub send: Option<&'a str>,
    /// With a profile, only its cold blocks are probed, and each logs an error when it first runs.
    pub debug: Option<&'a Profile>,
}

/// Returns the output and the number of probes.
pub fn instrument(build: &Build, filter: &Filter, options: &Options<'_>) -> Result<(Output, usize)> {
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
    let preset: Vec<_> = blocks
        .iter()
        .enumerate()
        .map(|(number, block)| !protected.allows(block.span) || trained.is_some_and(|ran| ran[number]))
        .collect();
    if !protected.allows(blocks[0].span) && preset.iter().all(|is_preset| *is_preset) {
        return Ok(None);
    }
    let [ran, start] = parsed.scopes.unused_names();
    let mut edits = Edits::default();
    edits.insert(js::code_start(&parsed.module, text), format!(";{start}();"));
    for number in in_text_order(blocks) {
        let block = &blocks[number];
        match trained {
            Some(_) if preset[number] => {}
            Some(_) => add_probe(&mut edits, block, &format!("{start}({number})")),
            // The probes inside it rely on this one, so it is there even if it is preset.
            None if block.may_run_first => add_probe(&mut edits, block, &format!("({ran}||{start}())[{number}]=1")),
            None if preset[number] => {}
            None => add_probe(&mut edits, block, &format!("{ran}[{number}]=1")),
        }
    }

    let bits = if preset.contains(&true) { lines::encode_bits(&preset) } else { String::new() };
    let functions = String::from_utf8(fingerprint::of_functions(parsed, blocks, text).into_flattened())?;
    let (header, url) = (quote(&lines::header(key)), quote(options.send.unwrap_or_default()));
    let record =
        format!("{}({header},{},\"{bits}\",\"{functions}\",{url})", recorder.expression(&parsed.scopes), blocks.len());
    let report = trained
        .map(|_| (error.expression(&parsed.scopes), quote(&format!("of {} ran, but is cold in the profile", key.id))));
    // A function declaration, so that it exists before any of the file has run.
    let appendix = move |first: usize| {
        let check = report.map(|(report, what)| {
            format!("if({start}&&!{ran}[{start}])({report})({first}+{start},{what}),{ran}[{start}]=1;")
        });
        format!(
            "\n;var {ran};function {start}({start}){{{ran}||({ran}={record});{}return {ran}}}",
            check.unwrap_or_default()
        )
    };
    let count = preset.iter().skip(1).filter(|is_preset| !**is_preset).count();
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
