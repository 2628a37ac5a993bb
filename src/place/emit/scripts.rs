//! Writes each copy of a capsule or a native script. Its source map is written only for the plan that is taken.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::launch::StandIns;
use super::layout::{Layout, Placed};
use super::runtime::{copy_frame, shell_call};
use super::written::{Unmapped, Written};
use crate::base::diagnostic::Diagnostic;
use crate::base::file::File;
use crate::base::ids::{FileId, IdVec, RealmId};
use crate::base::path;
use crate::base::tree::Tree;
use crate::graph::{EdgeKind, Script};
use crate::place::assign::Artifact;
use crate::place::compile::{Compiled, CompiledScript, Compiler, Surroundings, Weighed, capsule};
use crate::syntax::js::lower::Helper;

struct Finished {
    code: Weighed,
    /// `None` if it is the input's own file.
    compiled: Option<CompiledScript>,
}

/// Returns the lowering helpers that each realm calls.
pub fn write<'a>(
    compiler: &Compiler<'_>,
    compiled: &IdVec<FileId, Compiled>,
    layout: &'a Layout,
    stand_ins: &StandIns,
    written: &mut Written,
) -> Result<BTreeMap<RealmId, BTreeSet<Helper>>, Diagnostic> {
    let graph = &compiler.analysis.graph;
    let with_code = |placed: &'a Placed| match &compiled[placed.copy.artifact.file()] {
        Compiled::Script(script) if layout.holds_content(graph, placed) => Some((placed, script)),
        _ => None,
    };
    let scripts: Vec<_> = layout.placed.iter().filter_map(with_code).collect();
    let finished: Vec<_> =
        scripts.par_iter().map(|(placed, script)| finish(compiler, script, layout, stand_ins, placed)).collect();
    let finished = finished.into_iter().collect::<Result<Vec<_>, _>>()?;

    let mut helpers: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for ((placed, script), Finished { code, compiled }) in scripts.into_iter().zip(finished) {
        written.add(graph, placed, code);
        if let Some(size) = &script.code.by_tools {
            written.add_tools_helpers(&layout.packages, placed, &size.helpers);
        }
        if let Some(compiled) = compiled {
            if let Some(old_map) = compiled.attached.as_ref().and_then(|map| map.name.as_ref()) {
                written.output.remove(old_map);
            }
            written.unmapped.push(Unmapped {
                script: placed.copy.artifact.file(),
                path: placed.path.to_string(),
                compiled,
            });
        }
        helpers.entry(placed.copy.realm).or_default().extend(&script.code.helpers);
    }
    Ok(helpers)
}

fn finish(
    compiler: &Compiler<'_>,
    first: &CompiledScript,
    layout: &Layout,
    stand_ins: &StandIns,
    placed: &Placed,
) -> Result<Finished, Diagnostic> {
    let graph = &compiler.analysis.graph;
    let script = placed.copy.artifact.file();
    let here = placed.path.as_str();
    let locate = &|target, kind| {
        // `require.async` hands over to the host, and so to the realm that the file is at home in.
        let is_async = kind == EdgeKind::RequireAsync;
        let home = layout.packages.containing(&graph.host_path(target));
        let from =
            if is_async && layout.packages.realm_of(home) != placed.copy.realm { home } else { placed.copy.package };
        (is_async || !layout.is_found_by_id(target, placed.copy.realm))
            .then(|| layout.path_from(target, from).to_string())
    };
    let helpers = layout.library_file(placed.copy.realm, "helpers.js");
    let table = layout.table_path(placed.copy.realm.base);
    let frame = match placed.copy.artifact {
        _ if graph[script].is_module() => None,
        Artifact::Capsule(_) => Some(capsule::lazy_frame(graph[script].script())),
        Artifact::File(_) => copy_frame(graph, layout, placed).or_else(|| stand_ins.frame(graph, layout, placed)),
    };
    let has_unit_moved = graph.unit_of(script).is_some_and(|unit| {
        let mut entries = layout.copies_of(Artifact::File(script));
        entries.any(|entry| path::dir_of(entry.path.as_str()) != path::dir_of(unit.route))
    });
    let is_startup = placed.copy.is_startup;
    let (helpers, table) = (helpers.as_str(), table.as_str());
    let mut at = Surroundings { here, locate, helpers, table, is_startup, has_unit_moved, frame };
    // As a part of the frame, it does not have the script minified again.
    if let (false, Script { prelude, is_strict, .. }) = (graph[script].is_module(), graph[script].script())
        && !prelude.is_empty()
    {
        let code = format!("{}{}", if *is_strict { "\"use strict\";" } else { "" }, at.prelude(graph, &graph[script]));
        at.frame.get_or_insert_default().0 += &code;
    }
    let compiled = compiler.refill(script, first, &at)?;
    let bytes = compiled.code.bytes_at(here);
    if compiled.is_unchanged && here == graph[script].name() {
        let code = Weighed { file: graph[script].file.clone(), bytes };
        return Ok(Finished { code, compiled: None });
    }

    let mut tail = String::new();
    if compiler.analysis.inline.contains(&script) {
        tail = format!(";{}", shell_call(compiler.analysis, layout, stand_ins, placed));
    }
    tail.extend(compiled.attached.as_ref().map(|map| map.comment_for(here)));
    let body = &compiled.code.file;
    let file = if tail.is_empty() { body.clone() } else { File::new([body.bytes(), tail.as_bytes()].concat()) };
    Ok(Finished { code: Weighed { file, bytes: bytes + tail.len() as u64 }, compiled: Some(compiled) })
}

/// Adds the source maps to `output`.
pub fn write_maps(compiler: &Compiler<'_>, scripts: &[Unmapped], output: &mut Tree) -> Result<(), Diagnostic> {
    let map = |Unmapped { script, path, compiled }: &Unmapped| compiler.source_map(*script, compiled, path);
    for (script, map) in scripts.iter().zip(Vec::from_par_iter(scripts.par_iter().with_max_len(1).map(map))) {
        output.extend(map?.map(|map| (format!("{}.map", script.path), map)));
    }
    Ok(())
}
