//! `vpt why`: where something lies, and what keeps it there.

use std::fmt::Write;

use rayon::prelude::*;

use super::sources::{Source, sources_of};
use super::staying;
use crate::base::diagnostic::{Diagnostic, closest, grouped, place};
use crate::base::ids::{FileId, PackageId};
use crate::base::path;
use crate::base::terminal::{DIM, HEADING, printable};
use crate::graph::Node;
use crate::input::entries::EntryKind;
use crate::place::Placement;
use crate::place::emit::Shipped;

/// How many files are explained when a name is spread over many.
const EXPLAINED: usize = 10;

struct Holder<'a> {
    package: PackageId,
    file: &'a Shipped,
    sources: Vec<Source>,
}

/// A way to understand a name: how many of a file's bytes it then means, if any.
type Reading<'a> = dyn Fn(&Holder<'_>) -> Option<u64> + 'a;

pub fn why(placement: &Placement<'_>, name: &str) -> Result<String, Diagnostic> {
    let files: Vec<_> =
        placement.contents.iter().flat_map(|(package, files)| files.iter().map(move |file| (package, file))).collect();
    let holders: Vec<_> = files
        .into_par_iter()
        .map(|(package, file)| Holder { package, file, sources: sources_of(placement, file) })
        .collect();
    let mut found = find(placement, &holders, name.replace('\\', "/").trim_start_matches("./")).ok_or_else(|| {
        let known = holders.iter().flat_map(|holder| {
            holder
                .sources
                .iter()
                .map(|source| source.npm.as_deref().unwrap_or(&source.path))
                .chain([placement.input_name(holder.file)])
        });
        place::unknown_name(name, closest(name, known))
    })?;
    found.sort_by_key(|(holder, bytes)| (holder.package, std::cmp::Reverse(*bytes)));

    let mut text = String::new();
    for (holder, bytes) in found.iter().take(EXPLAINED) {
        let (file, package) = (
            printable(placement.input_name(holder.file)),
            printable(placement.layout.packages[holder.package].label()),
        );
        let part = if *bytes == holder.file.bytes || *bytes == 0 {
            String::new()
        } else {
            format!(", of which {} is {}", printable(name), grouped(*bytes))
        };
        let _ = writeln!(
            text,
            "{HEADING}{file}{HEADING:#} lies in {HEADING}{package}{HEADING:#}: {} bytes{part}",
            grouped(holder.file.bytes)
        );
        let graph = placement.graph();
        let page = |file| graph.unit_of(file).filter(|unit| unit.entry.kind == EntryKind::Page);
        text.push_str(&match holder.file.node {
            Some(file) if let Some(page) = page(file) => staying::page(placement, holder.package, page),
            Some(script) if graph[script].as_script().is_some() => explain(placement, holder.package, script),
            Some(file) => staying::file(placement, holder.package, file),
            None => "  It is vpt's own, or no part of the app.\n".to_owned(),
        });
        text.push('\n');
    }
    if found.len() > EXPLAINED {
        let _ = writeln!(text, "It is also in {} more files; `vpt place --json` lists them.", found.len() - EXPLAINED);
    }
    Ok(format!("{}\n", text.trim_end()))
}

/// The files that `name` means, each with the bytes of it that are meant. The surest reading that finds any wins.
fn find<'a>(placement: &Placement<'_>, holders: &'a [Holder<'a>], name: &str) -> Option<Vec<(&'a Holder<'a>, u64)>> {
    let ends_in_name = |file: &str| path::tails(file).any(|tail| tail == name || path::without_extension(tail) == name);
    let whole = |test: &dyn Fn(&str) -> bool, holder: &Holder<'_>| {
        (test(placement.input_name(holder.file)) || test(holder.file.name.as_str())).then_some(holder.file.bytes)
    };
    let part = |test: &dyn Fn(&Source) -> bool, holder: &Holder<'_>| {
        holder.sources.iter().filter(|source| test(source)).map(|source| source.bytes).reduce(|a, b| a + b)
    };
    let readings: [&Reading<'_>; 5] = [
        &|holder| whole(&|file| file == name, holder),
        &|holder| part(&|source| source.npm.as_deref() == Some(name), holder),
        &|holder| part(&|source| ends_in_name(&source.path), holder),
        &|holder| whole(&ends_in_name, holder),
        // A chunk's name without its hash.
        &|holder| whole(&|file| file.rsplit_once('-').is_some_and(|(stem, _)| ends_in_name(stem)), holder),
    ];
    let matches = readings
        .into_iter()
        .map(|reading| holders.iter().filter_map(|holder| Some((holder, reading(holder)?))).collect::<Vec<_>>());
    matches.into_iter().find(|found| !found.is_empty())
}

fn explain(placement: &Placement<'_>, package: PackageId, node: FileId) -> String {
    let graph = placement.graph();
    let reason = placement.reason(package, node);
    let label = placement.layout.packages[package].label();
    let (mut text, chain) = match reason.chain.len() {
        1 if graph[node].unit.is_some() => {
            return format!(
                "  It is an entry, which WeChat runs by its path.\n{}",
                staying::file(placement, package, node)
            );
        }
        1 => return staying::file(placement, package, node),
        0 => {
            let roots = graph.scripts().filter(|root| graph[*root].unit.is_some() || graph[*root].pin.is_some());
            let chain = graph.search(roots, Node::loaded_scripts).to(node);
            if chain.is_empty() {
                return "  It is lazy: only an import() of an expression can reach it.\n".to_owned();
            }
            ("  It is lazy, and is reached by:\n".to_owned(), chain)
        }
        _ => ("  It is startup code, because of:\n".to_owned(), reason.chain.clone()),
    };
    let _ = writeln!(text, "    {}", printable(graph[chain[0]].name()));
    for (index, link) in chain.windows(2).enumerate() {
        let is_static = graph[link[0]].synchronous_needs().any(|next| next == link[1]);
        let is_import = graph[link[0]].dynamic_imports().any(|next| next == link[1]);
        let note = match reason.savings.get(index) {
            Some(0) => "as import(), this alone would free nothing".to_owned(),
            Some(bytes) => format!("as import(), this would take {} bytes out of {label}", grouped(*bytes)),
            None if is_static => "static".to_owned(),
            None => (if is_import { "import()" } else { "require.async" }).to_owned(),
        };
        let _ = writeln!(text, "    -> {}  {DIM}({note}){DIM:#}", printable(graph[link[1]].name()));
    }
    text
}
