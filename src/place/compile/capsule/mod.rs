//! The edits that make a chunk a capsule: `module.exports = [dependencyIds, declare, traits]`.
//!
//! An import is a plain variable that a setter keeps up to date. Names that vpt adds begin with the file's prefix:
//! `e` publishes exports, `c` is the context, `m` is `import.meta`, and `w` catches writes.

mod bindings;
mod frame;
mod wrapped;

use indexmap::{IndexMap, IndexSet};

use crate::base::ids::FileId;
use crate::base::span::Span;
use crate::graph::{Node, Script};
use crate::input::marks::MARKER;
use crate::place::link::Analysis;
use crate::scan::RequestKind;
use crate::syntax::js::edit::Edits;
use crate::syntax::js::lower::Lowering;
use crate::syntax::js::quote;

/// The text around a chunk's code, outermost first, and the edits inside it.
pub struct Capsule {
    pub header: String,
    pub prologue: String,
    pub edits: Edits,
    pub epilogue: String,
    pub footer: String,
}

/// The capsule that lets modules import the native script at `specifier`.
pub fn bridge(specifier: &str) -> String {
    let declare = "(e,c)=>({execute(){c.expose(get())}})";
    format!("{MARKER}var get=()=>require({});module.exports=[[],{declare},{{get}}]", quote(specifier))
}

/// The text before and after a native script that makes it lazy code. The runtime calls `run` in place of the host.
pub fn lazy_frame(Script { id, facts, .. }: &Script) -> (String, String) {
    let declare = format!("(e,c)=>({{execute(){{c.expose(c.byId({}))}}}})", quote(id));
    (format!("module.exports=[[],{declare},{{run(module,exports,{}c){{", facts.prefix), "\n}}]".to_owned())
}

/// `preamble` is more code for `declare`.
pub fn build(analysis: &Analysis<'_>, id: FileId, is_startup: bool, preamble: &str) -> Capsule {
    let node = &analysis.graph[id];
    let sources: IndexMap<_, _> = node.static_imports().map(|dependency| (dependency, Vec::new())).collect();
    let mut builder = Builder {
        analysis,
        id,
        node,
        prefix: &node.facts().prefix,
        dependencies: sources.len(),
        sources,
        variables: IndexSet::new(),
        accessors: Vec::new(),
        edits: node.facts().edits.clone(),
    };
    let (prologue, epilogue) = if node.has_bindings() { builder.bind() } else { builder.convert() };
    builder.name_modules();
    builder.manage_registrations();
    let footer = format!("}}}}}}{}]", builder.traits(is_startup));
    Capsule { header: builder.header(preamble), prologue, epilogue, footer, edits: builder.edits }
}

struct Builder<'a> {
    analysis: &'a Analysis<'a>,
    id: FileId,
    node: &'a Node,
    prefix: &'a str,
    /// The modules that it reads, each with the assignments of its setter. Its dependencies come first.
    sources: IndexMap<FileId, Vec<String>>,
    dependencies: usize,
    variables: IndexSet<String>,
    accessors: Vec<String>,
    edits: Edits,
}

impl Builder<'_> {
    /// Returns the prologue and the epilogue.
    fn bind(&mut self) -> (String, String) {
        let module = &self.node.facts().module;
        for (import, origin) in module.imports.iter().zip(&self.analysis.linked[self.id].imports) {
            self.bind_import(import, origin);
        }
        module.members.iter().for_each(|member| self.bypass_namespace(member));
        self.catch_writes();
        (self.prologue(), self.epilogue())
    }

    fn name_modules(&mut self) {
        for (request, target) in self.node.facts().requests.iter().zip(&self.node.script().targets) {
            let name = match (request.kind, target.map(|target| &*self.analysis.graph[target.node].script().id)) {
                (RequestKind::Dynamic { has_options: false }, Some(id)) => id.to_owned(),
                (RequestKind::Dynamic { has_options: true }, Some(id)) => format!("/{id}"),
                // No module ID has this form, even if the name is that of a chunk.
                (RequestKind::Dynamic { has_options: false }, None) => format!("\"{}\"", request.specifier),
                _ => continue,
            };
            self.edits.replace(request.span, quote(&name));
        }
    }

    fn manage_registrations(&mut self) {
        if self.analysis.registrations.is_managed {
            for call in &self.node.facts().registration.calls {
                call.reference
                    .redirect(&mut self.edits, &format!("({}c.register({}))", self.prefix, call.reference.name));
            }
        }
    }

    fn source_index(&mut self, source: FileId) -> usize {
        let entry = self.sources.entry(source);
        let index = entry.index();
        entry.or_default();
        index
    }
}

pub fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

impl Capsule {
    /// The edits in the order that nests them. `lowering` marks what must be rewritten for an older JavaScript.
    pub fn into_edits(self, whole: Span, lowering: &Lowering) -> Edits {
        let mut edits = Edits::default();
        edits.wrap(whole, self.header, self.footer);
        lowering.mark_body(&mut edits, whole);
        edits.wrap(whole, self.prologue, self.epilogue);
        lowering.mark_statements(&mut edits);
        edits.extend(&self.edits);
        lowering.add_edits(&mut edits);
        edits
    }
}
