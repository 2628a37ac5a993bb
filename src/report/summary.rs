//! What ends `vpt place`: each package against the limit, what fills main, and the costliest imports.

use std::cmp::Reverse;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use indexmap::IndexMap;

use super::assets::{self, Asset};
use super::imports::imports;
use super::libraries::libraries;
use super::moves::{Moves, moves};
use super::pages::{self, StuckPages};
use super::parts::{self, Divided};
use super::shrunk::{self, Shrunk};
use super::sources::sources_of;
use super::threads::{self, ThreadModule};
use crate::base::ids::PackageId;
use crate::base::path;
use crate::base::terminal::{DIM, HEADING, printable};
use crate::base::wording::some_of;
use crate::base::wording::{Noun, counted, grouped, size};
use crate::host;
use crate::input::Class;
use crate::input::threads::Home;
use crate::place::Placement;
use crate::place::shrink::Way;

const BAR_WIDTH: u64 = 24;
const LISTED: usize = 5;

pub fn summary(placement: &Placement<'_>) -> String {
    let mut text =
        packages(placement) + &shrunk(placement) + &dropped(placement) + &divided(placement) + &moved(placement);
    text += &stuck(placement);
    text += &awaited(placement);
    text += &homes(placement);
    let _ = writeln!(text, "\n{HEADING}Heaviest in main{HEADING:#}");
    for (name, bytes) in heaviest_in_main(placement).into_iter().take(LISTED) {
        let _ = writeln!(text, "  {:>9}  {}", size(bytes), printable(&name));
    }
    let imports = imports(placement, LISTED);
    if !imports.is_empty() {
        let _ = writeln!(text, "\n{HEADING}Costliest import(){HEADING:#}");
    }
    for import in &imports {
        let _ = writeln!(
            text,
            "  {:>9}  {}  {DIM}needs {}, {}{DIM:#}",
            size(import.downloaded_bytes),
            printable(import.target),
            size(import.needed_bytes),
            counted(import.packages.len(), Noun::Package),
        );
    }
    text += &listed_assets("Large assets", "of 200 KB or more", &assets::large(placement));
    text +=
        &listed_assets("Unnamed assets", "that nothing names, and that ship all the same", &assets::unnamed(placement));
    text + &left_out(placement)
}

fn shrunk(placement: &Placement<'_>) -> String {
    let kinds = shrunk::kinds(placement);
    if kinds.is_empty() {
        return String::new();
    }
    let saved = size(kinds.iter().map(|(bytes, _)| bytes).sum());
    let mut text = format!("\n{HEADING}Shrunk{HEADING:#}  {DIM}{saved} saved in all{DIM:#}\n");
    for (bytes, what) in kinds {
        let _ = writeln!(text, "  {:>9}  {what}", size(bytes));
    }
    text
}

/// Every file that has lost something, since that rests on the user's word.
fn dropped(placement: &Placement<'_>) -> String {
    let mut lines = String::new();
    for Shrunk { path, before, after, ways, dropped_selectors, .. } in shrunk::files(placement) {
        let what = match dropped_selectors {
            [] if ways.contains(&Way::Dropped) => String::new(),
            [] => continue,
            [only] => format!("  {DIM}{}{DIM:#}", printable(only)),
            [first, others @ ..] => format!("  {DIM}{} and {} more{DIM:#}", printable(first), others.len()),
        };
        let _ = writeln!(lines, "  {:>9}  {}{}", size(before.saturating_sub(after)), printable(path), what);
    }
    let glyphs = shrunk::dropped_glyphs(placement).len();
    if glyphs > 0 {
        let _ = writeln!(lines, "  {:>9}  {} of icon fonts", "", counted(glyphs, Noun::Glyph));
    }
    if lines.is_empty() {
        return lines;
    }
    format!("\n{HEADING}Dropped{HEADING:#}  {DIM}--json and --report list every selector and glyph{DIM:#}\n{lines}")
}

fn divided(placement: &Placement<'_>) -> String {
    let scripts = parts::divided(placement);
    if scripts.is_empty() {
        return String::new();
    }
    let count = counted(scripts.len(), Noun::Script);
    let mut text = format!("\n{HEADING}Divided{HEADING:#}  {DIM}{count}, of which main needs only a part{DIM:#}\n");
    for Divided { path, parts, part_bytes, dropped_bytes, .. } in scripts.into_iter().take(LISTED) {
        let moved = (parts > 0).then(|| format!("{} in {}", size(part_bytes), counted(parts, Noun::Part)));
        let unused = (dropped_bytes > 0).then(|| format!("{} that nothing uses left out", size(dropped_bytes)));
        let what = Vec::from_iter(moved.into_iter().chain(unused)).join(", ");
        let _ = writeln!(text, "  {:>9}  {}  {DIM}{what}{DIM:#}", size(part_bytes + dropped_bytes), printable(path));
    }
    text
}

fn stuck(placement: &Placement<'_>) -> String {
    let mut lines = String::new();
    for StuckPages { beside, routes, bytes } in pages::stuck(placement) {
        let beside = tr!("beside {route}", route = printable(beside));
        let _ = writeln!(lines, "  {:>9}  {}  {DIM}{beside}{DIM:#}", size(bytes), printable(&some_of(&routes, 3)));
    }
    let note = tr!("they could leave main from a directory with no tab or first page in it");
    if lines.is_empty() {
        lines
    } else {
        format!("\n{HEADING}{}{HEADING:#}  {DIM}{note}{DIM:#}\n{lines}", tr!("Stuck pages"))
    }
}

fn awaited(placement: &Placement<'_>) -> String {
    let mut lines = String::new();
    for library in libraries(placement) {
        let (name, who) = (printable(library.name), library.who_waits());
        let _ = writeln!(lines, "  {:>9}  {name}  {DIM}{}{DIM:#}", size(library.bytes), printable(&who));
    }
    if lines.is_empty() { lines } else { format!("\n{HEADING}Async{HEADING:#}\n{lines}") }
}

fn homes(placement: &Placement<'_>) -> String {
    let mut lines = String::new();
    for ThreadModule { module, home } in threads::modules(placement) {
        let _ =
            writeln!(lines, "  {:>9}  {}", if home == Home::Worker { "worker" } else { "shared" }, printable(module));
    }
    if lines.is_empty() { lines } else { format!("\n{HEADING}Threads{HEADING:#}\n{lines}") }
}

fn moved(placement: &Placement<'_>) -> String {
    let Moves { main_before, kinds } = moves(placement);
    if kinds.is_empty() {
        return String::new();
    }
    let before = size(main_before);
    let after = size(placement.package_bytes(PackageId::MAIN));
    let mut text = format!("\n{HEADING}Moves{HEADING:#}  {DIM}main went from {before} to {after}{DIM:#}\n");
    for kind in kinds {
        let _ = writeln!(text, "  {:>9}  {}", size(kind.bytes), kind.text);
    }
    text
}

fn listed_assets(heading: &str, what: &str, assets: &[Asset<'_>]) -> String {
    if assets.is_empty() {
        return String::new();
    }
    let files = counted(assets.len(), Noun::File);
    let bytes = size(assets.iter().map(|asset| asset.bytes).sum());
    let mut text = format!("\n{HEADING}{heading}{HEADING:#}  {DIM}{files} {what}, {bytes} in all{DIM:#}\n");
    for Asset { path, package, bytes } in assets.iter().take(LISTED) {
        let _ = writeln!(text, "  {:>9}  {}  {DIM}in {}{DIM:#}", size(*bytes), printable(path), printable(package));
    }
    text
}

/// Code that is there for a reason that vpt cannot see would be missed, so the user's own comes first.
fn left_out(placement: &Placement<'_>) -> String {
    let project = placement.graph().project;
    let tree = &project.tree;
    let mut files = placement.left_out();
    files.retain(|name| matches!(project.class(name), Class::App | Class::BuiltNpm));
    if files.is_empty() {
        return String::new();
    }
    files.sort_by_key(|name| (path::is_built_npm(name), Reverse(tree[*name].size())));
    let bytes = size(files.iter().map(|name| tree[*name].size()).sum());
    let mut text = format!(
        "\n{HEADING}Left out{HEADING:#}  {DIM}{} that nothing can load, {bytes} in all{DIM:#}\n",
        counted(files.len(), Noun::File)
    );
    for name in files.into_iter().take(LISTED) {
        let _ = writeln!(text, "  {:>9}  {}", size(tree[name].size()), printable(name));
    }
    text
}

fn packages(placement: &Placement<'_>) -> String {
    let packages = &placement.layout.packages;
    let host = placement.graph().project.host();
    let mut ids: Vec<_> = packages.uploaded().collect();
    ids[1..].sort_by_key(|package| Reverse(placement.package_bytes(*package)));
    let name = |package: PackageId| printable(packages[package].label());
    let width = ids.iter().map(|package| name(*package).chars().count()).max().unwrap_or(0);
    let mut text = format!(
        "{HEADING}Packages{HEADING:#}  {DIM}{} in all, against a limit of {} MB {}{DIM:#}\n",
        size(placement.total_bytes()),
        host.main_limit >> 20,
        if host.subpackage_limit.is_some() { "each" } else { "for main" },
    );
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
            true => format!("  {colour}{} bytes over{colour:#}", grouped(bytes - limit)),
            false => format!("  {:>3}%", (100.0 * bytes as f64 / limit as f64).round()),
        });
        let _ = writeln!(
            text,
            "  {:<width$}  {colour}{full}{colour:#}{DIM}{empty}{DIM:#}  {:>9}{}",
            name(package),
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
