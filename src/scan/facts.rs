//! What is kept of a script once its syntax tree is gone.

use indexmap::IndexMap;
use swc_atoms::Atom;

use super::components::ComponentFacts;
use super::threads::Directive;
use super::webpack::WebpackFacts;
use crate::base::diagnostic::Diagnostic;
use crate::base::span::Span;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::lower::Lowering;
use crate::syntax::js::paths::Paths;
use crate::syntax::js::reprint::Reprinted;
use crate::syntax::js::scope::Reference;

pub const REGISTRARS: [&str; 3] = ["App", "Page", "Component"];

#[derive(Default)]
pub struct Facts {
    /// For TypeScript, the JavaScript that every span here refers to.
    pub stripped: Option<Reprinted>,
    pub form: Form,
    /// Begins each name that vpt adds to this file.
    pub prefix: String,
    pub requests: Vec<Request>,
    pub module: ModuleFacts,
    pub loads: LoadFacts,
    pub registration: RegistrationFacts,
    pub maker: MakerFacts,
    /// The part of becoming a capsule that needs no knowledge of other files.
    pub edits: Edits,
    /// What makes it run as it would have after the tools' transpiler, whatever its kind.
    pub loosening: Edits,
    pub lowering: Lowering,
    /// Where code can be added to a script without cancelling its directives.
    pub code_start: u32,
    pub hidden_names: Vec<&'static str>,
    /// Whether its top level declares a name that CommonJS needs, such as `exports`.
    pub shadows_commonjs: bool,
    /// Whether a statement of its top level assigns to `exports` or `module.exports`, or to a property of those.
    pub fills_exports: bool,
    pub components: ComponentFacts,
    pub webpack: WebpackFacts,
    pub paths: Paths,
    pub strictness: Strictness,
    /// Each `'use worker'` and `'use shared'` of its top level.
    pub directives: Vec<Directive>,
    /// Whether a `with` or a sloppy function in a block decides what a name means.
    pub has_dynamic_scope: bool,
}

/// What it imports and exports.
#[derive(Default)]
pub struct ModuleFacts {
    pub imports: Vec<Import>,
    pub members: Vec<Member>,
    /// The variables that it exports. A variable's index here is its slot.
    pub locals: Vec<Local>,
    pub exports: IndexMap<Atom, Export>,
    /// The requests of its `export *`.
    pub stars: Vec<usize>,
    /// Whether its default export is a function declaration with no name.
    pub has_anonymous_default: bool,
    pub uses_meta: bool,
    pub top_level_await: Option<Span>,
}

/// The ways of loading that a request does not show.
#[derive(Default)]
pub struct LoadFacts {
    /// For each `import()` of an expression, the text that it is known to begin with.
    pub import_prefixes: Vec<String>,
    pub first_computed_import: Option<Span>,
    pub has_import_options: bool,
    pub has_deferred_import: bool,
    /// Those of `import_prefixes` that ask for JSON.
    pub json_prefixes: Vec<String>,
    /// Uses of the host's `require` whose argument is not known.
    pub loose_requires: Vec<Reference>,
    /// For each call among those, the text that its argument is known to begin with.
    pub require_prefixes: Vec<String>,
    /// Whether it is an npm bundle that lists all that those can ask for.
    pub lists_its_requires: bool,
    /// Where it lets a game's plugin `require` the game's scripts.
    pub lends_scripts_at: Option<Span>,
}

/// What it does with the host's `App`, `Page` and `Component`.
#[derive(Default)]
pub struct RegistrationFacts {
    pub calls: Vec<Registration>,
    pub is_mentioned: bool,
    /// Where it keeps or replaces `Component`, or builds a component by chained calls.
    pub hidden_at: Option<Span>,
}

/// What tells which tool made it, or must still compile it.
#[derive(Default)]
pub struct MakerFacts {
    pub is_instrumented: bool,
    /// Whether it is the script that downloads the cold code of a split build.
    pub is_split_runtime: bool,
    /// How many of its functions begin with `'worklet'`.
    pub worklets: u64,
    /// Whether it names Babel's runtime, which the tools add for the scripts that they compile.
    pub uses_tools_runtime: bool,
    /// Where it first has syntax that only the tools' transpiler takes.
    pub first_decorator: Option<Span>,
    pub first_default_from: Option<Span>,
    /// Whether vpt leaves it to the tools to transpile and minify.
    pub is_left_to_tools: bool,
}

/// What the text itself says about the kind of module it is.
#[derive(Default)]
pub enum Form {
    Esm,
    /// It has `import` or `export`, and also fills `module.exports`.
    Mixed {
        is_strict: bool,
    },
    CommonJs,
    /// Nothing tells. How it is reached decides.
    #[default]
    Plain,
    /// Like `Plain`, but it leans on sloppy mode. With the reason if it is not even a valid module.
    Sloppy(Option<Diagnostic>),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Strictness {
    /// It begins with `"use strict"`.
    Declared,
    /// The tools' transpiler makes it strict.
    Transpiled,
    /// It is strict if it is a module.
    #[default]
    Possible,
    /// It is valid only as sloppy code, or the transpiler is told to leave it so.
    Sloppy,
}

pub struct Request {
    pub specifier: String,
    pub span: Span,
    /// The word `require`, if it is made with one.
    pub callee: Option<Span>,
    pub kind: RequestKind,
    /// Whether it is written `import defer` or `import.defer()`.
    pub is_deferred: bool,
    pub is_json: bool,
    pub certainty: Certainty,
}

/// Whether a request is made when its file runs, and so what it means if there is no such module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Always,
    /// It is in a function, or behind a condition.
    Maybe,
    /// It is in a `try`, or behind a test for Node or AMD, so its failure is expected.
    Guarded,
    /// Only the comment that the tools leave in an npm bundle tells of it. A computed `require` makes it.
    Listed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RequestKind {
    Static,
    Dynamic { has_options: bool },
    Require,
    RequireAsync,
}

/// A name that is imported, whether to be used or to be exported again.
pub struct Import {
    pub request: usize,
    /// `None` for the namespace.
    pub name: Option<Atom>,
    pub span: Span,
    pub uses: Vec<Use>,
}

pub struct Use {
    pub reference: Reference,
    /// Inside a top-level function declaration, which can be called before the module runs.
    pub is_hoisted: bool,
}

pub struct Local {
    pub name: Atom,
    pub is_hoisted_function: bool,
    /// Whether it always holds a function that has no use for `this`.
    pub ignores_receiver: bool,
    /// The writes that may happen after the module has run. In a transpiled script, all writes.
    pub late_writes: Vec<Reference>,
    /// Where each top-level statement that declares it ends.
    pub declared_until: Vec<u32>,
}

#[derive(Clone, Copy)]
pub enum Export {
    Local(usize),
    Import(usize),
}

/// A call of the host's App, Page or Component.
pub struct Registration {
    pub reference: Reference,
    /// Whether it runs with the module, as opposed to in a function that others call.
    pub is_immediate: bool,
}

/// `ns.name`, where `ns` is an imported namespace.
pub struct Member {
    /// The index of the namespace among the imports, and of this use among its uses.
    pub import: usize,
    pub used: usize,
    pub name: Atom,
    pub span: Span,
    /// A call also passes the namespace as `this`.
    pub is_callee: bool,
}

impl Facts {
    /// Such a chunk is a table of modules for webpack's or Rspack's own loader.
    pub fn is_webpack_chunk(&self) -> bool {
        self.module.exports.keys().any(|name| name.starts_with("__webpack_") || name.starts_with("__rspack_"))
    }

    /// Whether it works only once the developer tools have compiled it.
    pub fn needs_tools(&self) -> bool {
        self.maker.worklets > 0 || self.maker.uses_tools_runtime || self.maker.first_decorator.is_some()
    }

    pub fn has_computed_import(&self) -> bool {
        !self.loads.import_prefixes.is_empty()
    }

    pub fn has_dynamic_import(&self) -> bool {
        self.has_computed_import()
            || self.requests.iter().any(|request| matches!(request.kind, RequestKind::Dynamic { .. }))
    }
}
