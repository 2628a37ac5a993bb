//! One run of the placer over the files as they are, with the output that it comes to.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::assign::{self, Assignment, Downloads, Obstacle, Overheads, Reason, Rules, Task, Weighing};
use super::compile::{Compiled, Compiler};
use super::emit::{self, Contents, Emitted, Layout, RuntimeCache, Unmapped};
use super::packages::Packages;
use crate::base::diagnostic::Diagnostics;
use crate::base::ids::{FileId, IdVec, PackageId};
use crate::base::tree::Tree;
use crate::host;

/// Its fields are those of a `Placement`.
pub struct Arrangement {
    pub layout: Layout,
    pub downloads: Vec<Downloads>,
    pub obstacles: FxHashMap<FileId, Obstacle>,
    pub reasons: FxHashMap<FileId, Reason>,
    pub preloads: Rules,
    pub output: Tree,
    pub unmapped: Vec<Unmapped>,
    pub contents: Contents,
    pub diagnostics: Diagnostics,
}

impl Arrangement {
    /// `warnings` are those so far.
    pub fn of(
        task: &Task<'_>,
        declared: &Packages,
        compiler: &Compiler<'_>,
        compiled: &IdVec<FileId, Compiled>,
        runtimes: &RuntimeCache,
        warnings: &Diagnostics,
    ) -> Result<Self> {
        let mut overheads = Overheads::default();
        loop {
            let Assignment { packages, copies, downloads, planned, obstacles, reasons } =
                assign::assign(task, declared, &overheads);
            let layout = Layout::new(task.analysis, packages, copies);
            let mut diagnostics = warnings.clone();
            let Emitted { output, unmapped, contents, preloads } =
                emit::emit(task, compiler, compiled, &layout, runtimes, &mut diagnostics)?;
            if !overheads.correct(&weighings(task, &layout, &contents, &planned)) {
                return Ok(Self {
                    layout,
                    downloads,
                    obstacles,
                    reasons,
                    preloads,
                    output,
                    unmapped,
                    contents,
                    diagnostics,
                });
            }
        }
    }
}

fn weighings<'a>(
    task: &Task<'_>,
    layout: &'a Layout,
    contents: &Contents,
    planned: &BTreeMap<PackageId, i64>,
) -> Vec<Weighing<'a>> {
    let weighing = |(package, planned): (&PackageId, &i64)| {
        let limit = layout.packages.limit(*package).unwrap_or(host::APP_LIMIT);
        let marks = if *package == PackageId::MAIN { task.main_goals() } else { task.capacities(*package, limit) };
        let actual = contents[*package].iter().map(|file| file.bytes as i64).sum();
        Weighing { root: &layout.packages[*package].root, planned: *planned, actual, limit, marks }
    };
    planned.iter().map(weighing).collect()
}
