//! What has changed between two outputs of `--json`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::table::{Column, Table};
use crate::base::path;
use crate::base::terminal::HEADING;
use crate::base::wording::{grouped, some_of};

/// Of each list of files. A comment on a pull request has a limit of its own.
const MOST_ROWS: usize = 30;

/// How many of a file's packages a row names.
const NAMED: usize = 3;

/// About the most that the paths in a file grow by when it moves.
const PATH_BYTES: i64 = 256;

/// What is compared of a plan.
#[derive(Deserialize)]
pub struct Snapshot {
    packages: Vec<Package>,
    moves: Moves,
    #[serde(default)]
    shrunk: Vec<Shrunk>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    root: String,
    kind: String,
    bytes: u32,
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    input: Option<String>,
    bytes: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Moves {
    main_before: u32,
}

#[derive(Deserialize)]
struct Shrunk {
    path: String,
    before: u32,
    after: u32,
    ways: Vec<String>,
}

/// The bytes of one file of the input, by package.
type Spread = BTreeMap<String, i64>;

impl Snapshot {
    /// vpt shrinks files when main grows, which would hide growth as a move does. What the user has had dropped is gone for good.
    fn main_before_moves(&self) -> i64 {
        let own_roots = Vec::from_iter(self.packages.iter().filter(|it| matches!(&*it.kind, "user" | "independent")));
        let is_of_main = |file: &&Shrunk| !own_roots.iter().any(|package| path::is_inside(&file.path, &package.root));
        let is_dropped =
            |file: &&Shrunk| file.ways.iter().any(|way| matches!(&**way, "dropped" | "droppedRules" | "cdn"));
        let shrunk = self.shrunk.iter().filter(|file| is_of_main(file) && !is_dropped(file));
        i64::from(self.moves.main_before)
            + shrunk.map(|file| i64::from(file.before) - i64::from(file.after)).sum::<i64>()
    }

    fn package_bytes(&self) -> Spread {
        let mut bytes = Spread::new();
        self.packages.iter().for_each(|it| *bytes.entry(it.lasting_name()).or_default() += i64::from(it.bytes));
        bytes
    }

    /// What vpt has added is in the sizes of the packages alone.
    fn files(&self) -> BTreeMap<String, Spread> {
        let mut files: BTreeMap<_, Spread> = BTreeMap::new();
        for package in &self.packages {
            for (name, bytes) in package.files.iter().filter_map(|file| Some((file.input.as_ref()?, file.bytes))) {
                let name = path::with_star_for_hash(name).unwrap_or_else(|| name.to_owned());
                *files.entry(name).or_default().entry(package.lasting_name()).or_default() += i64::from(bytes);
            }
        }
        files
    }
}

impl Package {
    /// One of lazy code is named after what it holds, so all those count as one.
    fn lasting_name(&self) -> String {
        if self.kind == "generated" { path::under(path::dir_of(&self.root), "*") } else { self.name.clone() }
    }
}

pub struct Difference {
    /// Before any moves, in the old plan and in the new.
    main: [i64; 2],
    /// Each with its heading, and with the number of rows that are left out.
    tables: Vec<(String, Table, usize)>,
}

impl Difference {
    pub fn between(old: &Snapshot, new: &Snapshot) -> Self {
        let [old_files, new_files] = [old, new].map(Snapshot::files);
        let mut tables = vec![(tr!("Packages"), packages(old, new), 0)];
        let of_files = [
            (tr!("Files that changed in size"), resized(&old_files, &new_files)),
            (tr!("Files that moved"), moved(&old_files, &new_files)),
        ];
        for (heading, mut table) in of_files.into_iter().filter(|(_, table)| !table.rows.is_empty()) {
            let left_out = table.rows.len().saturating_sub(MOST_ROWS);
            table.rows.truncate(MOST_ROWS);
            tables.push((heading, table, left_out));
        }
        Self { main: [old, new].map(Snapshot::main_before_moves), tables }
    }

    pub fn growth_of_main(&self) -> u64 {
        u64::try_from(self.main[1] - self.main[0]).unwrap_or(0)
    }

    fn headline(&self) -> String {
        let [old, new] = self.main;
        let (change, old, new) = (signed(new - old), bytes(Some(old)), bytes(Some(new)));
        tr!("Before any moves, main goes from {old} to {new} bytes ({change}).", old, new, change)
    }

    pub fn as_text(&self) -> String {
        let section = |(heading, table, left_out): &(String, Table, usize)| {
            let rest = (*left_out > 0).then(|| format!("  {}\n", tr!("and {count} more", count = left_out)));
            format!("\n{HEADING}{heading}{HEADING:#}\n{}{}", table.as_text(), rest.unwrap_or_default())
        };
        self.headline() + "\n" + &String::from_iter(self.tables.iter().map(section))
    }

    pub fn as_markdown(&self) -> String {
        let section = |(heading, table, left_out): &(String, Table, usize)| {
            let rest = (*left_out > 0).then(|| format!("\n{}\n", tr!("and {count} more", count = left_out)));
            format!("\n### {heading}\n\n{}{}", table.as_markdown(), rest.unwrap_or_default())
        };
        self.headline() + "\n" + &String::from_iter(self.tables.iter().map(section))
    }
}

fn packages(old: &Snapshot, new: &Snapshot) -> Table {
    let [old, new] = [old, new].map(Snapshot::package_bytes);
    let mut names = Vec::from_iter(BTreeSet::from_iter(old.keys().chain(new.keys())));
    names.sort_by_key(|name| *name != "main");
    let rows = names.into_iter().map(|name| size_row(name, old.get(name).copied(), new.get(name).copied()));
    Table { columns: size_columns(tr!("Package")), rows: rows.collect() }
}

/// The largest change first. A file weighs what all its copies and parts do.
fn resized(old: &BTreeMap<String, Spread>, new: &BTreeMap<String, Spread>) -> Table {
    let mut changed = Vec::new();
    for name in BTreeSet::from_iter(old.keys().chain(new.keys())) {
        let [before, after] = [old, new].map(|files| files.get(name).map(|spread| spread.values().sum::<i64>()));
        let has_moved = old.get(name).zip(new.get(name)).is_some_and(|(old, new)| !old.keys().eq(new.keys()));
        let growth = after.unwrap_or(0) - before.unwrap_or(0);
        // A move changes the paths in a file, which is no news.
        if growth != 0 && !(has_moved && growth.abs() < PATH_BYTES) {
            changed.push((growth, size_row(name, before, after)));
        }
    }
    changed.sort_by_key(|(growth, _)| Reverse(growth.abs()));
    Table { columns: size_columns(tr!("File")), rows: changed.into_iter().map(|(_, row)| row).collect() }
}

/// The largest first.
fn moved(old: &BTreeMap<String, Spread>, new: &BTreeMap<String, Spread>) -> Table {
    let both = old.iter().filter_map(|(name, old)| Some((name, old, new.get(name)?)));
    let mut moved = Vec::from_iter(both.filter(|(_, old, new)| !old.keys().eq(new.keys())));
    moved.sort_by_key(|(_, _, new)| Reverse(new.values().max().copied()));
    let places = |spread: &Spread| some_of(&Vec::from_iter(spread.keys()), NAMED);
    Table {
        columns: Vec::from([tr!("File"), tr!("From"), tr!("To")].map(|heading| (heading, Column::Names))),
        rows: moved.into_iter().map(|(name, old, new)| vec![name.clone(), places(old), places(new)]).collect(),
    }
}

fn size_columns(first: String) -> Vec<(String, Column)> {
    let figures = [tr!("Before"), tr!("After"), tr!("Change")].map(|heading| (heading, Column::Figures));
    [(first, Column::Names)].into_iter().chain(figures).collect()
}

fn size_row(name: &str, before: Option<i64>, after: Option<i64>) -> Vec<String> {
    vec![name.to_owned(), bytes(before), bytes(after), signed(after.unwrap_or(0) - before.unwrap_or(0))]
}

fn bytes(count: Option<i64>) -> String {
    count.map_or_else(|| "-".to_owned(), |count| grouped(count.unsigned_abs()))
}

fn signed(change: i64) -> String {
    let sign = match change {
        ..0 => "-",
        0 => "",
        1.. => "+",
    };
    format!("{sign}{}", grouped(change.unsigned_abs()))
}
