//! The parts of a script's text that depend on where it and the files that it names come to lie.

use crate::base::ids::FileId;
use crate::base::path;
use crate::input::resolve::Spelling;
use crate::place::graph::{EdgeKind, Kind};
use crate::place::link::Analysis;
use crate::place::scan::{Certainty, RequestKind};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::quote;

#[derive(Clone, Default, PartialEq, Hash)]
pub struct Holes {
    pub edits: Edits,
    /// Declarations that the edits rely on.
    pub preamble: String,
    /// The specifier of the lowering helpers, for a native script that uses them.
    pub helpers: String,
    /// In a flat app, the specifier of each static import.
    pub imports: Vec<String>,
    /// Whether it is startup code, where the runtime needs to know.
    pub is_startup: bool,
}

/// Where one copy of a script lies, and what it finds from there.
pub struct Surroundings<'a> {
    pub here: &'a str,
    pub locate: &'a dyn Fn(FileId, EdgeKind) -> String,
    pub helpers: &'a str,
    pub is_startup: bool,
}

impl Holes {
    /// Makes the host's `require` find the same files from wherever the two have gone.
    pub fn fill(analysis: &Analysis<'_>, script: FileId, at: &Surroundings<'_>, is_minified: bool) -> Self {
        let graph = &analysis.graph;
        let node = &graph[script];
        let has_moved = path::dir_of(at.here) != path::dir_of(node.name());
        let mut holes = Self { is_startup: at.is_startup && analysis.unloader().is_some(), ..Self::default() };
        if node.kind() == Kind::Native && node.facts().lowering.uses_helpers() {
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
            let specifier = path::specifier(at.here, &there);
            let still_holds = match target.spelling {
                Spelling::Relative => specifier == path::specifier(node.name(), was),
                Spelling::Searched => !has_moved && there == *was,
                Spelling::Foreign => false,
            };
            if request.kind == RequestKind::Static {
                holes.imports.push(if still_holds { request.specifier.clone() } else { specifier });
            } else if request.certainty != Certainty::Listed {
                if !still_holds {
                    holes.edits.replace(request.span, quote(&specifier));
                }
            } else if !still_holds || is_minified {
                // Minifying drops the list, and the tools' analyser needs to see the dependency some other way.
                cases.push_str(&format!("p==={}?require({}):", quote(&request.specifier), quote(&specifier)));
            }
        }

        let facts = node.facts();
        if !facts.loose_requires.is_empty() && (has_moved || !cases.is_empty()) {
            let prefix = &facts.prefix;
            let way_back = quote(&path::under(&path::specifier(at.here, path::dir_of(node.name())), ""));
            let rebased = if has_moved { format!("p[0]==\".\"?{way_back}+p:p") } else { "p".to_owned() };
            facts.loose_requires.iter().for_each(|used| used.redirect(&mut holes.edits, &format!("({prefix}r)")));
            // Under another name, since WeChat's analyser objects to a `require` of an expression.
            holes.preamble = format!(
                "var {prefix}q=require,{prefix}r=(p,...a)=>{cases}{prefix}q({rebased},...a);\
                 {prefix}r.async=p=>{prefix}q.async({rebased});"
            );
        }
        holes
    }
}
