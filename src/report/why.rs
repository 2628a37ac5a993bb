//! `vpt why`: where something lies, what keeps it there, and what would take it out of main.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::explain::{Explainer, Explanation, how};
use super::names::{Listed, Names, ends_in};
use crate::advice::{Advice, Change, Question};
use crate::base::diagnostic::{Diagnostic, place};
use crate::base::ids::PackageId;
use crate::base::path;
use crate::base::terminal::{DIM, HEADING, printable};
use crate::base::wording::{Noun, counted, grouped, some_of};
use crate::graph::Fate;
use crate::input::Class;
use crate::place::Placement;
use crate::place::division::Content;

/// How many files are explained when a name is spread over many.
const EXPLAINED: usize = 10;

/// `advise` tries the changes that could take some files out of main.
pub fn why(
    placement: &Placement<'_>,
    typed: &str,
    advise: impl FnOnce(&Question<'_>) -> Advice,
) -> Result<String, Diagnostic> {
    let name = typed.replace('\\', "/");
    let name = name.trim_start_matches("./").trim_matches('/');
    let names = Names::of(placement);
    let mut found = names.find(name);
    if found.is_empty() {
        return unshipped(placement, name).ok_or_else(|| place::unknown_name(typed, names.closest(name)));
    }
    found.sort_by_key(|(listed, bytes)| (listed.package, Reverse(*bytes)));

    let in_main = found.iter().filter(|(listed, _)| listed.package == PackageId::MAIN);
    let question = Question { name, files: in_main.filter_map(|(listed, _)| listed.file.node).collect() };
    let advice = if question.files.is_empty() { Advice::default() } else { advise(&question) };
    let explainer = Explainer::new(placement);
    let nodes: FxHashSet<_> =
        found.iter().filter_map(|(listed, _)| Some((listed.package, listed.file.node?))).collect();
    let mut text = if found.len() > 1 { totals(placement, name, &found) } else { String::new() };
    let mut explained = 0;
    for (listed, bytes) in &found {
        let explanation = explainer.explain(listed.package, listed.file);
        // What another of these files brings along is no news.
        let unit = listed.file.node.and_then(|node| placement.graph().unit_of(node));
        let script = unit.map(|unit| unit.script).filter(|script| listed.file.node != Some(*script));
        let mut bringers = explanation.chain.iter().rev().skip(1).copied().chain(script);
        let is_part = placement.contents_of_part(listed.file).is_some();
        let is_shell = listed.file.node.is_none() && !nodes.is_empty();
        if is_shell || (!is_part && bringers.any(|file| nodes.contains(&(listed.package, file)))) {
            continue;
        } else if explained == EXPLAINED {
            text.push_str(&tr!("It is in more files too; `vpt place --json` lists them.\n"));
            break;
        }
        explained += 1;
        text += &heading(placement, name, listed, *bytes);
        text += &paragraph(placement, &explanation);
        if listed.package == PackageId::MAIN {
            text.extend(advice.change_for(placement.input_name(listed.file)).map(change));
        }
        text.push('\n');
    }
    Ok(format!("{}\n", text.trim_end()))
}

fn totals(placement: &Placement<'_>, name: &str, found: &[(&Listed<'_>, u64)]) -> String {
    let mut by_package: BTreeMap<_, (usize, u64)> = BTreeMap::new();
    for (listed, bytes) in found {
        let (files, sum) = by_package.entry(listed.package).or_default();
        *files += 1;
        *sum += bytes;
    }
    let mut text = String::new();
    for (package, (files, bytes)) in by_package {
        let package = printable(placement.layout.packages[package].label());
        let (name, bytes, files) = (printable(name), grouped(bytes), counted(files, Noun::File));
        text += &tr!("{name} is {bytes} bytes of {package}, in {files}.\n", name, bytes, package, files);
    }
    text + "\n"
}

fn heading(placement: &Placement<'_>, name: &str, Listed { package, file, .. }: &Listed<'_>, bytes: u64) -> String {
    let script = bold(placement.input_name(file));
    let subject = if placement.contents_of_part(file).is_some() { tr!("A part of {script}", script) } else { script };
    let package = bold(placement.layout.packages[*package].label());
    let whole = tr!("{subject} lies in {package}: {bytes} bytes", subject, package, bytes = grouped(file.bytes));
    if bytes == file.bytes || bytes == 0 {
        return whole + "\n";
    }
    tr!("{whole}, of which {name} is {bytes}\n", whole, name = printable(name), bytes = grouped(bytes))
}

fn bold(name: &str) -> String {
    format!("{HEADING}{}{HEADING:#}", printable(name))
}

fn paragraph(placement: &Placement<'_>, Explanation { reason, treatment, chain }: &Explanation) -> String {
    let graph = placement.graph();
    let mut text: String =
        treatment.iter().chain([reason]).map(|sentence| format!("  {}\n", printable(sentence))).collect();
    if let Some(entry) = chain.first() {
        let _ = writeln!(text, "  {}\n    {}", tr!("It is reached by:"), printable(graph[*entry].name()));
    }
    for link in chain.windows(2) {
        let _ = writeln!(
            text,
            "    -> {}  {DIM}({}){DIM:#}",
            printable(graph[link[1]].name()),
            how(graph, link[0], link[1])
        );
    }
    text
}

fn change(Change { text, bytes, pages, edits, .. }: &Change) -> String {
    let gain = match u64::try_from(*bytes) {
        Ok(bytes) => tr!("{text}. That frees {bytes} bytes of main.", text, bytes = grouped(bytes)),
        Err(_) => tr!("{text}. Main then grows by {bytes} bytes.", text, bytes = grouped(bytes.unsigned_abs())),
    };
    let mut lines = vec![gain];
    if !pages.is_empty() {
        lines.push(tr!("These pages no longer have to move: {pages}.", pages = some_of(pages, EXPLAINED)));
    }
    if edits.len() > 1 {
        lines.push(tr!("The places to edit:"));
        lines.extend(edits.iter().map(|edit| format!("  {edit}")));
    }
    lines.iter().map(|line| format!("  {}\n", printable(line))).collect()
}

/// For a file of the input that is not uploaded.
fn unshipped(placement: &Placement<'_>, name: &str) -> Option<String> {
    let project = placement.graph().project;
    let has_it = |contents: &Vec<Content>| contents.iter().any(|content| content.is_named(name));
    if let Some((script, _)) = placement.division.dropped.iter().find(|(_, contents)| has_it(contents)) {
        let (name, script) = (bold(name), printable(script));
        return Some(tr!("{name} of {script} does not ship, since nothing uses it.\n", name, script));
    }
    let tagged = project.entries.uses.iter().find(|used| used.tag.as_deref() == Some(name));
    let name = tagged.map_or(name, |used| &used.component);
    let is_meant = |file: &&String| ends_in(file, name) || path::npm_package(file) == Some(name);
    let file = project.tree.keys().find(is_meant)?;
    let class = project.class(file);
    let fate = placement.graph().file(file).map(|node| &placement.graph()[node].overlay.fate);
    let reason = if let Some(Fate::Remote(url)) = fate {
        tr!("it is served from {url}", url)
    } else if fate == Some(&Fate::Dropped) {
        tr!("nothing could name it, and `dropUnused` covers it")
    } else if matches!(class, Class::Ignored | Class::Tooling { is_ignored: true }) {
        tr!("`packOptions.ignore` names it")
    } else if !class.is_for_app() {
        tr!("it serves the project's developers, and the app does not name it")
    } else if placement.left_out().contains(&file.as_str()) {
        tr!("nothing can load it")
    } else {
        tr!("the upload drops it")
    };
    Some(tr!("{file} does not ship, since {reason}.\n", file = bold(file), reason))
}
