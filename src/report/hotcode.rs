//! What hotcode's commands say of their work.

use std::cmp::Reverse;
use std::fmt::Write;

use crate::base::terminal::{HEADING, printable, right_aligned};
use crate::base::tree::Tree;
use crate::base::wording::grouped;
use crate::passes::hotcode::build::Build;
use crate::passes::hotcode::split::Outcome;

const MOST_ROWS: usize = 10;

/// The bytes of one script, or of all.
struct Row<'a> {
    name: &'a str,
    before: u64,
    after: u64,
}

fn rows<'a>(build: &'a Build<'_>, output: &Tree) -> Vec<Row<'a>> {
    let sources = build.scripts.iter().filter_map(|script| build.source(script).ok());
    let row = |id, file| {
        let after = output.get(id).unwrap_or_else(|| &output[file]).size();
        Row { name: id, before: build.tree[file].size(), after }
    };
    sources.map(|source| row(source.id, source.file)).collect()
}

fn total(rows: &[Row<'_>]) -> Row<'static> {
    Row { name: "", before: rows.iter().map(|row| row.before).sum(), after: rows.iter().map(|row| row.after).sum() }
}

impl Row<'_> {
    fn percent_saved(&self) -> f64 {
        100.0 * (self.before as f64 - self.after as f64) / self.before.max(1) as f64
    }
}

pub fn probes(build: &Build<'_>, output: &Tree, probes: usize) -> String {
    tr!(
        "Probed {count} blocks, which adds {share} to the scripts. Use the app, then give its console to `vpt hotcode collect`.\n",
        count = grouped(probes as u64),
        share = format!("{:.1}%", -total(&rows(build, output)).percent_saved()),
    )
}

/// The scripts that have shrunk most, and the total of all.
pub fn savings(build: &Build<'_>, output: &Tree) -> String {
    let mut rows = rows(build, output);
    let total = Row { name: &tr!("in all"), ..total(&rows) };
    rows.retain(|row| row.after < row.before);
    rows.sort_by_key(|row| Reverse(row.before - row.after));
    let [before, after] = [tr!("before"), tr!("after")].map(|heading| right_aligned(&heading, 12));
    let (saved, chunk) = (right_aligned(&tr!("saved"), 7), tr!("chunk"));
    let mut text = format!("{HEADING}{before} {after} {saved}  {chunk}{HEADING:#}\n");
    for row in rows.iter().take(MOST_ROWS).chain([&total]) {
        let before = grouped(row.before);
        let after = grouped(row.after);
        let _ = writeln!(text, "{before:>12} {after:>12} {:>6.1}%  {}", row.percent_saved(), printable(row.name));
    }
    text
}

pub fn split(Outcome { functions, matched, moved, passed, .. }: &Outcome) -> String {
    let share = if *functions == 0 { 100.0 } else { 100.0 * *matched as f64 / *functions as f64 };
    let [functions, moved] = [functions, moved].map(|count| grouped(*count as u64));
    let mut text = tr!(
        "\nThe profile matched {share} of {functions} functions in startup code; the rest count as hot. {moved} moved.\n",
        share = format!("{share:.1}%"),
        functions,
        moved,
    );
    let mut reasons: Vec<_> = passed.iter().filter(|(_, bytes)| **bytes > 0).collect();
    reasons.sort_by_key(|(_, bytes)| Reverse(**bytes));
    if !reasons.is_empty() {
        text += &tr!("Passed over {bytes} bytes that did not run. Of those,\n", bytes = grouped(passed.values().sum()));
    }
    for (reason, bytes) in reasons {
        let _ = writeln!(text, "{:>12} {}", grouped(*bytes), reason.describe());
    }
    text
}
