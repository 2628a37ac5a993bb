//! Edits that take modules out of one of webpack's chunks, and that make a chunk of them.

use super::lists;
use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{Graph, Node};
use crate::scan::webpack::Module;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::{self, quote};

/// The expression for the list that `chunk` is pushed onto, in the file `name`.
pub fn list_of(graph: &Graph<'_>, chunk: FileId, name: &str) -> Option<String> {
    let node = &graph[chunk];
    // Each of Mpx's files gets the list from the runtime.
    let runtime = || [chunk].into_iter().chain(node.requires()).find(|it| graph[*it].facts().webpack.exports_list);
    let required = |runtime: FileId| format!("require({})", quote(&path::specifier(name, graph[runtime].id())));
    node.facts().webpack.list_code.map(|code| code.text(node.text()).to_owned()).or_else(|| runtime().map(required))
}

/// Whether another file could push some of its modules.
pub fn can_be_cut(graph: &Graph<'_>, chunk: FileId) -> bool {
    list_of(graph, chunk, "").is_some() && graph[chunk].facts().maker.worklets == 0
}

/// Makes of the text of `chunk` the script `name` beside it, which pushes only `modules`. They are in order.
pub fn with_only<'m>(graph: &Graph<'_>, chunk: FileId, name: &str, modules: impl Iterator<Item = &'m Module>) -> Edits {
    let list = list_of(graph, chunk, name).expect("it can be cut");
    // webpack 5 ignores a chunk whose name it has seen.
    between(&graph[chunk], &format!("{list}.push([[{}],{{", quote(name)), modules, "}]);")
}

/// Leaves of the text of `chunk` only `modules`, as the members of an object that `opening` begins.
pub fn between<'m>(chunk: &Node, opening: &str, modules: impl Iterator<Item = &'m Module>, end: &str) -> Edits {
    let sloppy = if js::sloppy_comment_end(chunk.text()).is_some() { js::SLOPPY_LINE } else { "" };
    let strict = if chunk.facts().webpack.is_strict { "\"use strict\";" } else { "" };
    let mut before = format!("{sloppy}{strict}{opening}");
    let mut kept = Vec::new();
    for module in modules {
        before.extend(module.is_element.then(|| format!("{}:", module.id)));
        kept.push((std::mem::replace(&mut before, ",".to_owned()), module.span));
    }
    let mut edits = Edits::default();
    lists::extract(&mut edits, chunk.text(), kept, end);
    edits
}

pub fn remove(edits: &mut Edits, chunk: &Node, module: &Module) {
    // An element leaves a hole, so that those after it keep their IDs.
    edits.replace(if module.is_element { module.span } else { lists::with_comma(chunk.text(), module.span) }, "");
}
