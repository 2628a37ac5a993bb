//! From the assignment to the output: names every path once, and then fills them in.

mod app_json;
mod launch;
mod layout;
mod markup;
mod preload;
pub mod project_file;
mod runtime;
mod scripts;
mod written;

use anyhow::Result;

pub use self::layout::{Layout, Placed};
pub use self::runtime::RuntimeCache;
pub use self::scripts::write_maps;
use self::written::Written;
pub use self::written::{Contents, Shipped, Unmapped};
use super::assign::{Rules, Task};
use super::compile::{Compiled, Compiler};
use crate::base::diagnostic::Diagnostics;
use crate::base::ids::{FileId, IdVec};
use crate::base::tree::Tree;

pub struct Emitted {
    pub output: Tree,
    pub unmapped: Vec<Unmapped>,
    pub contents: Contents,
    pub preloads: Rules,
}

pub fn emit(
    task: &Task<'_>,
    compiler: &Compiler<'_>,
    compiled: &IdVec<FileId, Compiled>,
    layout: &Layout,
    runtimes: &RuntimeCache,
    warnings: &mut Diagnostics,
) -> Result<Emitted> {
    let analysis = compiler.analysis;
    let graph = &analysis.graph;
    let mut written = Written::passing_through(graph);
    let stand_ins = &launch::StandIns::find(graph, layout);
    let helpers = scripts::write(compiler, compiled, layout, stand_ins, &mut written)?;
    for (realm, helpers) in helpers {
        runtime::RealmWriter { analysis, layout, stand_ins, realm, cache: runtimes, written: &mut written }
            .write(&helpers)?;
    }
    markup::write(compiler, compiled, layout, &mut written)?;

    let rules = preload::grant(task, layout, &written.weigh(graph, &layout.packages), warnings);
    let stubs = preload::write_stubs(graph, layout, &rules, &mut written);
    app_json::write(graph, layout, &task.preloads.rules, &rules, &stubs, &mut written)?;
    let contents = written.weigh(graph, &layout.packages);
    Ok(Emitted { output: written.output, unmapped: written.unmapped, contents, preloads: rules })
}
