//! Divides a lazy script that no package could hold.
//!
//! Its largest functions move to parts, which the script itself loads. So they are in every load set that it is in, and
//! have arrived before any of it runs.

use std::cmp::Reverse;
use std::fmt::Write;

use anyhow::Result;

use super::{Draft, Made, Pass, Remarks};
use crate::base::ids::FileId;
use crate::base::tree::Tree;
use crate::graph::{Cycles, Graph};
use crate::host;
use crate::input::rewrite::{self, Names, Rewrite};
use crate::passes::mover::{Call, HELPERS, Lenders, Moved, Mover, Subject, Timing, Traits, sealed};
use crate::place::{Placement, Settings};
use crate::syntax::js;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::functions::Functions;
use crate::syntax::js::inline::Inline;
use crate::syntax::js::parse::{ALL_NAMES, parse};

/// How much of a package a part may fill. The rest is for what moving adds to the code.
const FILL: f64 = 0.75;

pub struct Oversized;

impl Pass for Oversized {
    fn apply(&self, draft: &Draft<'_>) -> Result<Option<Made>> {
        let made = |tree| Made { project: draft.project.with_tree(tree), remarks: Remarks::default() };
        Ok(divide(draft.placement()?, draft.settings)?.map(made))
    }
}

/// The project's files with each such script divided. `None` if there is none that can be.
fn divide(placement: &Placement<'_>, settings: &Settings) -> Result<Option<Tree>> {
    let graph = placement.graph();
    let Some(limit) = graph.project.host().subpackage_limit else { return Ok(None) };
    let limit = host::near_limit_mark(limit, settings.budget);
    let packages = &placement.layout.packages;
    let lazy = packages.ids().filter(|package| packages[*package].is_generated());
    let files = lazy.flat_map(|package| &placement.contents[package]).filter(|file| file.bytes > limit);
    let mut scripts: Vec<_> = files.filter_map(|file| Some((placement.script_in(file)?, file.bytes))).collect();
    scripts.retain(|(script, _)| graph[*script].unit.is_none() && graph.project.is_script(graph[*script].name()));
    scripts.sort_unstable();
    scripts.dedup_by_key(|(script, _)| *script);
    if scripts.is_empty() {
        return Ok(None);
    }

    let mut divider = Divider { graph, cycles: Cycles::of(graph), names: Names::default(), rewrites: Vec::new() };
    for (script, shipped) in scripts {
        // In bytes of its text, which minifying or lowering scales.
        let room = FILL * limit as f64 * graph[script].text().len() as f64 / shipped as f64;
        divider.divide(script, room as usize)?;
    }
    if divider.rewrites.is_empty() {
        Ok(None)
    } else {
        rewrite::apply(&graph.project.tree, &divider.rewrites).map(Some)
    }
}

struct Divider<'a> {
    graph: &'a Graph<'a>,
    cycles: Cycles,
    names: Names,
    rewrites: Vec<Rewrite<'a>>,
}

impl Divider<'_> {
    fn divide(&mut self, script: FileId, room: usize) -> Result<()> {
        let source = self.graph[script].source();
        let parsed = parse(source.file, source.text, ALL_NAMES)?;
        let traits = Traits::of(self.graph, &self.cycles, script, &parsed);
        let Some(linkage) = traits.linkage else { return Ok(()) };
        let functions = Functions::find(&parsed.module);
        let subject = Subject { text: source.text, parsed: &parsed, functions: &functions, traits: &traits };
        let mover = Mover::new(subject, Lenders::only_the_file(subject), Timing::AtStart);
        let parts = in_parts(largest(movable(&mover, subject, room), source.text.len().saturating_sub(room)), room);
        if parts.is_empty() {
            return Ok(());
        }

        let prefix = mover.prefix();
        let table = format!("{prefix}0");
        let helpers = format!("{prefix}1");
        let mut imports = String::new();
        let mut fill = format!("var {helpers}={};", Inline::new(&[HELPERS], "helpers")?.expression(&parsed.scopes));
        let mut stubs = Edits::default();
        for (index, moved) in parts.into_iter().enumerate() {
            let division = mover.divide(moved, None);
            let name = self.names.beside(&self.graph.project.tree, source.id, "part");
            let (import, part) = linkage.load(source.id, &name, &format!("{prefix}{}", index + 2));
            imports += &import;
            let _ = write!(fill, "{part}({table},{helpers},{});", division.values);
            stubs.extend(&division.staying);
            self.rewrites.push(Rewrite { source, name, edits: division.part });
        }
        // A declaration, so that it works even if a cycle calls in before the script has begun.
        let getter = format!("function {}(){{if(!{table}){{{table}=[];{fill}}}return {table}}}", mover.table());
        let mut edits = Edits::default();
        edits.insert(js::code_start(&parsed.module, source.text), format!(";{imports}var {table};{getter}"));
        edits.extend(&stubs);
        self.rewrites.push(Rewrite::in_place(source, edits));
        Ok(())
    }
}

/// The outermost functions that can move, and that fit a part.
fn movable<'a>(mover: &Mover<'a>, Subject { parsed, text, functions, .. }: Subject<'_>, room: usize) -> Vec<Moved<'a>> {
    let sealed = sealed(parsed, text, functions);
    let mut found = Vec::new();
    let mut done = 0;
    for function in functions.iter() {
        let body = function.body;
        let is_candidate = body.start >= done && body.size() as usize <= room && body.overlap_with(&sealed) == 0;
        if is_candidate && let Ok(moved) = mover.try_move(found.len(), function, Call::OnDemand) {
            done = body.end;
            found.push(moved);
        }
    }
    found
}

/// The fewest of `moved` that save `wanted` bytes, in the order of the text. Each stub costs a call.
fn largest(mut moved: Vec<Moved<'_>>, wanted: usize) -> Vec<Moved<'_>> {
    let saving = |moved: &Moved<'_>| moved.body.size() as usize - moved.stub.len();
    moved.sort_by_key(|moved| Reverse(saving(moved)));
    let mut saved = 0;
    moved.retain(|moved| {
        let is_needed = saved < wanted;
        saved += saving(moved);
        is_needed
    });
    moved.sort_by_key(|moved| moved.body);
    moved
}

fn in_parts(moved: Vec<Moved<'_>>, room: usize) -> Vec<Vec<Moved<'_>>> {
    let mut parts: Vec<Vec<_>> = Vec::new();
    let mut filled = 0;
    for function in moved {
        // Its entry in the part is about as long as its stub.
        let bytes = function.body.size() as usize + function.stub.len();
        match parts.last_mut() {
            Some(part) if filled + bytes <= room => part.push(function),
            _ => {
                parts.push(vec![function]);
                filled = 0;
            }
        }
        filled += bytes;
    }
    parts
}
