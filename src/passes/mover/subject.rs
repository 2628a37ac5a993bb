//! A script that functions are to be taken from.

use swc_atoms::atom;

use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::graph::{Cycles, Graph, ScriptKind};
use crate::syntax::js::functions::{Func, Functions};
use crate::syntax::js::parse::Parsed;
use crate::syntax::js::quote;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub text: &'a str,
    pub parsed: &'a Parsed,
    pub functions: &'a Functions,
    pub traits: &'a Traits,
}

impl Subject<'_> {
    pub fn is_strict(&self, function: &Func) -> bool {
        self.traits.is_strict || function.is_strict
    }
}

/// What the graph knows of a script, and its text does not tell.
#[derive(Default)]
pub struct Traits {
    pub is_strict: bool,
    /// Whether `module` and `exports` are its own.
    pub is_commonjs: bool,
    /// Whether its function declarations can be called before it has begun to run.
    pub is_entered_early: bool,
    /// `None` if it has a `require` of its own, and so no way to the host's.
    pub linkage: Option<Linkage>,
    /// Where it names an asset, in order. The asset lies where the script that names it can reach it.
    pub asset_paths: Vec<Span>,
}

impl Traits {
    pub fn of(graph: &Graph<'_>, cycles: &Cycles, id: FileId, parsed: &Parsed) -> Self {
        let node = &graph[id];
        let script = node.script();
        let is_module = parsed.has_module_syntax() || script.kind == ScriptKind::Chunk;
        let is_entered_early = parsed.has_module_syntax() && cycles.contains(graph, id);
        let has_own_require = parsed.scopes.top_level(&atom!("require")).is_some();
        // A module that was written for the tools' transpiler becomes CommonJS in any case.
        let linkage = if is_module && (!script.is_transpiled || is_entered_early || has_own_require) {
            Some(Linkage::Import)
        } else {
            (!has_own_require).then_some(Linkage::Require)
        };
        Self {
            is_strict: script.is_strict,
            is_commonjs: !is_module,
            is_entered_early,
            linkage,
            asset_paths: node.asset_paths.clone(),
        }
    }
}

/// How a script can load one that vpt adds, and still be the kind of script that it was.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linkage {
    Import,
    Require,
}

impl Linkage {
    /// The way to the one value that the script `target` exports: a declaration for the start of `importer`, and then
    /// an expression. `name` is free for that.
    pub fn load(self, importer: &str, target: &str, name: &str) -> (String, String) {
        let specifier = quote(&path::specifier(importer, target));
        match self {
            Self::Import => (format!("import {name} from{specifier};"), name.to_owned()),
            Self::Require => (String::new(), format!("require({specifier})")),
        }
    }
}
