//! The sizes that the plan goes by.

use super::{Compiled, CompiledScript};
use crate::base::ids::{FileId, IdVec};
use crate::graph::{EdgeKind, Graph, Node};

/// How much longer a path may get when a file moves: the way out of one package and into another.
const PATH_SLACK: u64 = 64;

/// About what the frame of a copy or of a lazy script adds, less the script's name.
const FRAME_BYTES: u64 = 128;

/// As many names as a move may put before a path.
const DEEPER: &str = "pages/shop/vpt/moved/";

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// If neither it nor what it names moves.
    pub at_home: u64,
    /// Wherever it goes.
    pub at_most: u64,
}

impl std::ops::AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        self.at_home += other.at_home;
        self.at_most += other.at_most;
    }
}

pub fn of(graph: &Graph<'_>, compiled: &IdVec<FileId, Compiled>) -> IdVec<FileId, Size> {
    let size = |(id, node): (FileId, &Node)| {
        let mut holes: Vec<_> = node.edges.iter().filter(|edge| edge.kind.is_written_as_path()).collect();
        holes.dedup_by(|a, b| a.span == b.span && matches!(a.kind, EdgeKind::Asset { .. }));
        let slack: u64 = holes.iter().map(|edge| PATH_SLACK + graph[edge.target].name().len() as u64).sum();
        let (at_home, added) = match &compiled[id] {
            Compiled::Script(script) => script_sizes(node, script),
            Compiled::Markup(markup) => (markup.body.bytes, 0),
            Compiled::Plain(plain) => (plain.bytes, 0),
        };
        Size { at_home, at_most: at_home + slack + added }
    };
    graph.nodes.iter().map(size).collect()
}

/// Its bytes at home, and what it may gain elsewhere apart from longer paths.
fn script_sizes(node: &Node, CompiledScript { code, attached, .. }: &CompiledScript) -> (u64, u64) {
    let script = node.script();
    let comment = attached.as_ref().map_or(0, |map| map.comment_for(&script.id).len() as u64);
    let rebasing = if script.facts.loads.loose_requires.is_empty() { 0 } else { 4 * PATH_SLACK };
    let frame = if node.is_module() { 0 } else { FRAME_BYTES + script.id.len() as u64 };
    let at_home = code.bytes_at(&script.id);
    // The paths to the tools' helpers grow too.
    let deeper =
        code.by_tools.as_ref().map_or(0, |size| size.framed(0).bytes_at(&format!("{DEEPER}{}", script.id)) - at_home);
    (at_home + comment, rebasing + frame + deeper)
}
