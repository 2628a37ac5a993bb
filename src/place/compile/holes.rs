//! The parts of a script's text that depend on where it and the files that it names come to lie.

use rustc_hash::FxHashSet;

use super::commonjs;
use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{EdgeKind, Graph, Node};
use crate::input::resolve::Spelling;
use crate::place::link::Analysis;
use crate::scan::{Certainty, RequestKind};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::quote;

#[derive(Clone, Default, PartialEq, Hash)]
pub struct Holes {
    pub edits: Edits,
    /// Declarations that the edits rely on.
    pub preamble: String,
    /// The specifier of the lowering helpers, for a native script that uses them.
    pub helpers: String,
    /// For a module that has become native, the call that loads each static import.
    pub imports: Vec<String>,
    /// Whether it is startup code, where the runtime needs to know.
    pub is_startup: bool,
    pub is_framed: bool,
}

/// Where one copy of a script lies, and what it finds from there.
pub struct Surroundings<'a> {
    pub here: &'a str,
    /// `None` for a script that is found by its ID.
    pub locate: &'a dyn Fn(FileId, EdgeKind) -> Option<String>,
    pub helpers: &'a str,
    /// The transport table of its realm's base.
    pub table: &'a str,
    pub is_startup: bool,
    /// Whether it is the script of a component that has left its directory.
    pub has_unit_moved: bool,
    /// The text before and after a native script that the host does not simply run.
    pub frame: Option<(String, String)>,
}

impl Surroundings<'_> {
    /// The statements that require the prelude of `script`.
    pub fn prelude(&self, graph: &Graph<'_>, script: &Node) -> String {
        let require = |part: &FileId| match (self.locate)(*part, EdgeKind::Require) {
            Some(there) => format!("require({});", quote(&path::specifier(self.here, &there))),
            None => format!("{}c.byId({});", script.facts().prefix, quote(graph[*part].id())),
        };
        script.script().prelude.iter().map(require).collect()
    }
}

impl Holes {
    /// Makes the host's `require` find the same files from wherever the two have gone.
    pub fn fill(analysis: &Analysis<'_>, script: FileId, at: &Surroundings<'_>, is_minified: bool) -> Self {
        let graph = &analysis.graph;
        let node = &graph[script];
        let has_moved = path::dir_of(at.here) != path::dir_of(node.name());
        let mut holes = Self {
            is_startup: at.is_startup && analysis.unloader().is_some(),
            is_framed: at.frame.is_some(),
            ..Self::default()
        };
        if !node.is_module() && (node.facts().lowering.uses_helpers() || commonjs::needs_helper(graph, script)) {
            holes.helpers = path::specifier(at.here, at.helpers);
        }

        let mut cases = String::new();
        for (request, target) in node.requests() {
            let there = match request.kind {
                RequestKind::Static if !node.is_module() => (at.locate)(target.node, EdgeKind::Require),
                RequestKind::Require => (at.locate)(target.node, EdgeKind::Require),
                RequestKind::RequireAsync => (at.locate)(target.node, EdgeKind::RequireAsync),
                RequestKind::Static | RequestKind::Dynamic { .. } => continue,
            };
            let was = &graph[target.node].script().id;
            let Some(there) = there else {
                let require = format!("{}c.byId", node.facts().prefix);
                match request.callee {
                    Some(callee) => {
                        holes.edits.replace(callee, require);
                        holes.edits.replace(request.span, quote(was));
                    }
                    None if request.kind == RequestKind::Static => {
                        holes.imports.push(format!("{require}({})", quote(was)));
                    }
                    None => cases.push_str(&format!("p==={}?{require}({}):", quote(&request.specifier), quote(was))),
                }
                continue;
            };
            let specifier = path::specifier(at.here, &there);
            let still_holds = match target.spelling {
                Spelling::Relative => specifier == path::specifier(node.name(), was),
                // Hot reload has to know which file is meant, and does not search as the host does.
                Spelling::Searched if graph.project.is_hot && !path::is_built_npm(was) => false,
                Spelling::Searched => !has_moved && there == *was,
                Spelling::Foreign => false,
            };
            if request.kind == RequestKind::Static {
                let specifier = if still_holds { &request.specifier } else { &specifier };
                holes.imports.push(format!("require({})", quote(specifier)));
            } else if request.certainty != Certainty::Listed {
                if !still_holds {
                    holes.edits.replace(request.span, quote(&specifier));
                }
            } else if !still_holds || is_minified {
                // Minifying drops the list, and the tools' analyser needs to see the dependency some other way.
                cases.push_str(&format!("p==={}?require({}):", quote(&request.specifier), quote(&specifier)));
            }
        }

        holes.fill_assets(graph, node, at);
        holes.edits.extend(&node.overlay.edits);

        let facts = node.facts();
        let way_back = path::under(&path::specifier(at.here, &computed_base(graph, node, at)), "");
        let is_rebased = path::join(path::dir_of(at.here), &way_back).as_deref() != Some(path::dir_of(at.here));
        if !facts.loads.loose_requires.is_empty() && (is_rebased || !cases.is_empty()) {
            let prefix = &facts.prefix;
            let rebased = if is_rebased { format!("p[0]==\".\"?{}+p:p", quote(&way_back)) } else { "p".to_owned() };
            facts.loads.loose_requires.iter().for_each(|used| used.redirect(&mut holes.edits, &format!("({prefix}r)")));
            // Under another name, since WeChat's analyser objects to a `require` of an expression.
            holes.preamble = format!(
                "var {prefix}q=require,{prefix}r=(p,...a)=>{cases}{prefix}q({rebased},...a);\
                 {prefix}r.async=p=>{prefix}q.async({rebased});"
            );
        }
        if node.is_module() {
            holes.preamble += &at.prelude(graph, node);
        } else if graph.project.is_library_loader(node.name()) {
            // As a capsule it would need a shell, and all that lets CommonJS require a module.
            holes.preamble += &format!("var TABLE=require({});", quote(&path::specifier(at.here, at.table)));
        }
        holes
    }

    fn fill_assets(&mut self, graph: &Graph<'_>, node: &Node, at: &Surroundings<'_>) {
        let mut done = FxHashSet::default();
        for edge in &node.edges {
            let EdgeKind::Asset { depth } = edge.kind else { continue };
            let there = (at.locate)(edge.target, edge.kind).expect("an asset has a path");
            let is_relative = !edge.span.text(node.text()).starts_with('/');
            // A relative path in a unit's data is read from the unit's directory.
            if (there != graph.host_path(edge.target) || (at.has_unit_moved && is_relative)) && done.insert(edge.span) {
                let url = path::directory_url(&there, depth);
                // In a game, a path with no `/` in front is read from the root too.
                let url = if is_relative && !graph.project.host().has_pages { &url[1..] } else { &url };
                self.edits.replace(edge.span, in_any_string(url));
            }
        }
    }
}

/// The directory from which a computed `require` of `script` finds what it did. Files that move keep their whole paths.
fn computed_base(graph: &Graph<'_>, script: &Node, at: &Surroundings<'_>) -> String {
    let target = script.targets_where(|kind| kind == EdgeKind::ComputedRequire).next();
    let moved_root = target.and_then(|target| {
        let there = (at.locate)(target, EdgeKind::ComputedRequire)?;
        Some(path::ancestors(&there).nth(path::depth(graph[target].name()) - 1)?.to_owned())
    });
    path::join_url(&moved_root.unwrap_or_default(), path::dir_of(script.name()))
}

/// `text` as it must be written between any kind of quotes.
fn in_any_string(text: &str) -> String {
    let quoted = quote(text);
    quoted[1..quoted.len() - 1].replace('\'', "\\'").replace('`', "\\`").replace('$', "\\$")
}
