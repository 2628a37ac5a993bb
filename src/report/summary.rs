//! What ends `vpt place`: each package against the limit, what fills main, and the costliest imports.

use std::cmp::Reverse;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use indexmap::IndexMap;

use super::assets::{self, Asset};
use super::imports::{Import, imports};
use super::libraries::libraries;
use super::moves::{Moves, moves};
use super::pages::{self, StuckPages};
use super::parts::{self, Divided};
use super::shrunk::{self, Shrunk};
use super::sources::sources_of;
use super::threads::{self, ThreadModule};
use crate::base::ids::PackageId;
use crate::base::path;
use crate::base::terminal::{DIM, HEADING, padded, printable, right_aligned, width};
use crate::base::wording::some_of;
use crate::base::wording::{Noun, counted, grouped, size};
use crate::host;
use crate::input::Class;
use crate::input::threads::Home;
use crate::place::Placement;
use crate::place::shrink::Way;

const BAR_WIDTH: u64 = 24;
const LISTED: usize = 5;

/// A heading, and a line for each of some things.
struct Section {
    heading: String,
    note: String,
    lines: Vec<Line>,
}

struct Line {
    /// Most often a size.
    figure: String,
    subject: String,
    note: String,
}

impl Line {
    fn new(bytes: u64, subject: &str, note: String) -> Self {
        Self { figure: size(bytes), subject: subject.to_owned(), note }
    }
}

pub fn summary(placement: &Placement<'_>) -> String {
    let sections = [
        shrunk(placement),
        dropped(placement),
        divided(placement),
        moved(placement),
        stuck(placement),
        awaited(placement),
        homes(placement),
        heaviest(placement),
        costliest(placement),
        large_assets(placement),
        unnamed_assets(placement),
        left_out(placement),
    ];
    let dimmed =
        |note: &str| if note.is_empty() { String::new() } else { format!("  {DIM}{}{DIM:#}", printable(note)) };
    let mut text = packages(placement);
    for Section { heading, note, lines } in sections.into_iter().filter(|section| !section.lines.is_empty()) {
        let _ = writeln!(text, "\n{HEADING}{heading}{HEADING:#}{}", dimmed(&note));
        for Line { figure, subject, note } in lines {
            let _ = writeln!(text, "  {}  {}{}", right_aligned(&figure, 9), printable(&subject), dimmed(&note));
        }
    }
    text
}

fn shrunk(placement: &Placement<'_>) -> Section {
    let kinds = shrunk::kinds(placement);
    Section {
        heading: tr!("Shrunk"),
        note: tr!("{size} saved in all", size = size(kinds.iter().map(|(bytes, _)| bytes).sum())),
        lines: kinds.iter().map(|(bytes, what)| Line::new(*bytes, what, String::new())).collect(),
    }
}

/// Every file that has lost something, since that rests on the user's word.
fn dropped(placement: &Placement<'_>) -> Section {
    let line = |Shrunk { path, before, after, ways, dropped_selectors, .. }| {
        let has_lost = ways.contains(&Way::Dropped) || !dropped_selectors.is_empty();
        has_lost.then(|| Line::new(before.saturating_sub(after), path, some_of(dropped_selectors, 1)))
    };
    let mut lines: Vec<_> = shrunk::files(placement).into_iter().filter_map(line).collect();
    let glyphs = shrunk::dropped_glyphs(placement).len();
    if glyphs > 0 {
        let subject = tr!("{glyphs} of icon fonts", glyphs = counted(glyphs, Noun::Glyph));
        lines.push(Line { figure: String::new(), subject, note: String::new() });
    }
    Section { heading: tr!("Dropped"), note: tr!("--json and --report list every selector and glyph"), lines }
}

fn divided(placement: &Placement<'_>) -> Section {
    let scripts = parts::divided(placement);
    let line = |&Divided { path, parts, part_bytes, dropped_bytes, .. }: &Divided<'_>| {
        let moved =
            (parts > 0).then(|| tr!("{size} in {parts}", size = size(part_bytes), parts = counted(parts, Noun::Part)));
        let unused = (dropped_bytes > 0).then(|| tr!("{size} that nothing uses left out", size = size(dropped_bytes)));
        Line::new(part_bytes + dropped_bytes, path, some_of(&Vec::from_iter(moved.into_iter().chain(unused)), 2))
    };
    Section {
        heading: tr!("Divided"),
        note: tr!("{scripts}, of which main needs only a part", scripts = counted(scripts.len(), Noun::Script)),
        lines: scripts.iter().take(LISTED).map(line).collect(),
    }
}

fn moved(placement: &Placement<'_>) -> Section {
    let Moves { main_before, kinds } = moves(placement);
    let [before, after] = [main_before, placement.package_bytes(PackageId::MAIN)].map(size);
    Section {
        heading: tr!("Moves"),
        note: tr!("main went from {before} to {after}", before, after),
        lines: kinds.iter().map(|kind| Line::new(kind.bytes, &kind.text, String::new())).collect(),
    }
}

fn stuck(placement: &Placement<'_>) -> Section {
    let line = |StuckPages { beside, routes, bytes }| {
        Line::new(bytes, &some_of(&routes, 3), tr!("beside {route}", route = beside))
    };
    Section {
        heading: tr!("Stuck pages"),
        note: tr!("they stay in main, since a tab or the first page lies in their directory"),
        lines: pages::stuck(placement).into_iter().map(line).collect(),
    }
}

fn awaited(placement: &Placement<'_>) -> Section {
    let lines = libraries(placement).iter().map(|it| Line::new(it.bytes, it.name, it.who_waits())).collect();
    Section { heading: tr!("Async"), note: String::new(), lines }
}

fn homes(placement: &Placement<'_>) -> Section {
    let line = |ThreadModule { module, home }| {
        let figure = if home == Home::Worker { "worker" } else { "shared" };
        Line { figure: figure.to_owned(), subject: module.to_owned(), note: String::new() }
    };
    Section {
        heading: tr!("Threads"),
        note: String::new(),
        lines: threads::modules(placement).into_iter().map(line).collect(),
    }
}

fn heaviest(placement: &Placement<'_>) -> Section {
    let things = heaviest_in_main(placement).into_iter().take(LISTED);
    let lines = things.map(|(name, bytes)| Line::new(bytes, &name, String::new())).collect();
    Section { heading: tr!("Heaviest in main"), note: String::new(), lines }
}

fn costliest(placement: &Placement<'_>) -> Section {
    let line = |import: Import<'_>| {
        let (size, packages) = (size(import.needed_bytes), counted(import.packages.len(), Noun::Package));
        Line::new(import.downloaded_bytes, import.target, tr!("needs {size}, {packages}", size, packages))
    };
    let lines = imports(placement, LISTED).into_iter().map(line).collect();
    Section { heading: tr!("Costliest import()"), note: String::new(), lines }
}

fn large_assets(placement: &Placement<'_>) -> Section {
    let (files, size, lines) = listed_assets(&assets::large(placement));
    Section { heading: tr!("Large assets"), note: tr!("{files} of 200 KB or more, {size} in all", files, size), lines }
}

fn unnamed_assets(placement: &Placement<'_>) -> Section {
    let (files, size, lines) = listed_assets(&assets::unnamed(placement));
    let note = tr!("{files} that nothing names, and that ship all the same, {size} in all", files, size);
    Section { heading: tr!("Unnamed assets"), note, lines }
}

/// How many there are, their size, and the lines of the first few.
fn listed_assets(assets: &[Asset<'_>]) -> (String, String, Vec<Line>) {
    let line = |Asset { path, package, bytes }: &Asset<'_>| Line::new(*bytes, path, tr!("in {package}", package));
    let bytes = assets.iter().map(|asset| asset.bytes).sum();
    (counted(assets.len(), Noun::File), size(bytes), assets.iter().take(LISTED).map(line).collect())
}

/// Code that is there for a reason that vpt cannot see would be missed, so the user's own comes first.
fn left_out(placement: &Placement<'_>) -> Section {
    let project = placement.graph().project;
    let bytes_of = |name: &str| project.tree[name].size();
    let mut names = placement.left_out();
    names.retain(|name| matches!(project.class(name), Class::App | Class::BuiltNpm));
    names.sort_by_key(|name| (path::is_built_npm(name), Reverse(bytes_of(name))));
    let (files, size) = (counted(names.len(), Noun::File), size(names.iter().copied().map(bytes_of).sum()));
    Section {
        heading: tr!("Left out"),
        note: tr!("{files} that nothing can load, {size} in all", files, size),
        lines: names.into_iter().take(LISTED).map(|name| Line::new(bytes_of(name), name, String::new())).collect(),
    }
}

fn packages(placement: &Placement<'_>) -> String {
    let packages = &placement.layout.packages;
    let host = placement.graph().project.host();
    let mut ids: Vec<_> = packages.uploaded().collect();
    ids[1..].sort_by_key(|package| Reverse(placement.package_bytes(*package)));
    let name = |package: PackageId| printable(packages[package].label());
    let columns = ids.iter().map(|package| width(&name(*package))).max().unwrap_or(0);
    let (total, limit) = (size(placement.total_bytes()), host.main_limit >> 20);
    let note = match host.subpackage_limit {
        Some(_) => tr!("{total} in all, against a limit of {limit} MB each", total, limit),
        None => tr!("{total} in all, against a limit of {limit} MB for main", total, limit),
    };
    let mut text = format!("{HEADING}{}{HEADING:#}  {DIM}{note}{DIM:#}\n", tr!("Packages"));
    for package in ids {
        let bytes = placement.package_bytes(package);
        let limit = packages.limit(package);
        let filled = (bytes * BAR_WIDTH).div_ceil(host.main_limit).min(BAR_WIDTH);
        let colour = match limit {
            Some(limit) if bytes > limit => AnsiColor::Red,
            Some(limit) if bytes > host::near_limit_mark(limit, 0) => AnsiColor::Yellow,
            _ => AnsiColor::Green,
        };
        let colour = Style::new().fg_color(Some(colour.into()));
        let full = "█".repeat(filled as usize);
        let empty = "░".repeat((BAR_WIDTH - filled) as usize);
        let share = limit.map(|limit| match bytes > limit {
            true => format!("  {colour}{}{colour:#}", tr!("{bytes} bytes over", bytes = grouped(bytes - limit))),
            false => format!("  {:>3}%", (100.0 * bytes as f64 / limit as f64).round()),
        });
        let _ = writeln!(
            text,
            "  {}  {colour}{full}{colour:#}{DIM}{empty}{DIM:#}  {:>9}{}",
            padded(&name(package), columns),
            size(bytes),
            share.unwrap_or_default(),
        );
    }
    text
}

/// npm packages count as one thing across chunks; the rest of a file counts under the file's name.
fn heaviest_in_main(placement: &Placement<'_>) -> Vec<(String, u64)> {
    let mut things: IndexMap<String, u64> = IndexMap::new();
    for file in &placement.contents[PackageId::MAIN] {
        let mut rest = file.bytes;
        for source in sources_of(placement, file) {
            if let Some(package) = source.npm {
                *things.entry(format!("{package} (npm)")).or_default() += source.bytes.min(rest);
                rest = rest.saturating_sub(source.bytes);
            }
        }
        *things.entry(placement.input_name(file).to_owned()).or_default() += rest;
    }
    things.sort_by(|_, a, _, b| b.cmp(a));
    things.into_iter().collect()
}
