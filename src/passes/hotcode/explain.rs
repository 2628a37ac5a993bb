//! `explain`: from a block's number to its source, and from a profile to what it covers.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;

use super::build::Build;
use super::filter::Filter;
use super::profile::Profile;
use crate::base::diagnostic::{Diagnostic, Excerpt, hotcode};
use crate::base::path;
use crate::base::span::Span;
use crate::base::terminal::{HEADING, printable, right_aligned};
use crate::base::wording::grouped;
use crate::input::rewrite::Source;

pub fn locate(build: &Build<'_>, number: usize) -> Result<Diagnostic> {
    let visited =
        build.visit(&Filter::default(), |chunk| Ok(chunk.blocks.iter().map(|block| block.span).collect::<Vec<_>>()))?;
    let total = visited.last().map_or(0, |last| last.first + last.blocks);
    let chunk = visited
        .iter()
        .find(|chunk| number < chunk.first + chunk.blocks)
        .ok_or_else(|| hotcode::unknown_block(number, total))?;
    let span = chunk.made[number - chunk.first];
    let source = chunk.source;
    let original = source.map(&build.tree).map(|map| map.original(source.text, span)).transpose()?.flatten();
    let built = match build.graph().zip(chunk.node) {
        Some((graph, node)) => graph.excerpt(node, span),
        None => Excerpt::new(source.id, source.text, span),
    };
    Ok(hotcode::block(number, built, original))
}

#[derive(Default, Clone, Copy)]
struct Bytes {
    all: u64,
    cold: u64,
}

pub fn coverage(build: &Build<'_>, profile: &Profile) -> Result<String> {
    build.check_profile(profile)?;
    let visited = build.visit(&Filter::default(), |chunk| {
        let Some(ran) = chunk.coverage(profile)? else { return Ok(None) };
        let mut cold: Vec<Span> = chunk
            .outermost(|number, _| !ran[number])
            .into_iter()
            .flat_map(|number| chunk.blocks[number].stretches())
            .copied()
            .collect();
        cold.sort_unstable();
        Ok(Some(cold))
    })?;
    let mut chunks = BTreeMap::new();
    let mut packages = BTreeMap::<String, Bytes>::new();
    let mut unloaded = Vec::new();
    for chunk in &visited {
        let Source { id, text, .. } = chunk.source;
        let Some(cold) = &chunk.made else {
            unloaded.push(id);
            continue;
        };
        chunks.insert(id.to_owned(), measure(Span::whole(text), cold));
        let origins = chunk.source.map(&build.tree).map(|map| map.origins(text)).transpose()?;
        let whole = origins.is_none().then_some((Span::whole(text), id));
        for (span, source) in origins.iter().flat_map(|origins| origins.stretches()).chain(whole) {
            let Some(package) = path::npm_package(source) else { continue };
            let sum = packages.entry(package.to_owned()).or_default();
            let bytes = measure(span, cold);
            *sum = Bytes { all: sum.all + bytes.all, cold: sum.cold + bytes.cold };
        }
    }
    let mut text = table(&tr!("chunk"), chunks);
    text.extend(unloaded.iter().map(|id| row(["", &tr!("never loaded"), ""], id) + "\n"));
    text.push('\n');
    text.push_str(&if packages.is_empty() {
        tr!("Build with source maps to see coverage by npm package.\n")
    } else {
        table(&tr!("npm package"), packages)
    });
    Ok(text)
}

/// `cold` is in order.
fn measure(span: Span, cold: &[Span]) -> Bytes {
    Bytes { all: span.size().into(), cold: span.overlap_with(cold).into() }
}

fn table(heading: &str, rows: BTreeMap<String, Bytes>) -> String {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_by_key(|(_, bytes)| Reverse(bytes.cold));
    let headings = row([&tr!("bytes"), &tr!("never ran"), &tr!("ran")], heading);
    let mut text = format!("{HEADING}{headings}{HEADING:#}\n");
    for (name, Bytes { all, cold }) in rows {
        let share = format!("{}%", 100 - 100 * cold / all.max(1));
        let _ = writeln!(text, "{}", row([&grouped(all), &grouped(cold), &share], &name));
    }
    text
}

fn row([all, cold, share]: [&str; 3], name: &str) -> String {
    format!("{} {} {}  {}", right_aligned(all, 12), right_aligned(cold, 12), right_aligned(share, 6), printable(name))
}
