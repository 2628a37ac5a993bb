//! The edits that make a chunk a capsule: `module.exports = [dependencyIds, declare, traits]`.
//!
//! An import is a plain variable that a setter keeps up to date. Names that vpt adds begin with the file's prefix:
//! `e` publishes exports, `c` is the context, `m` is `import.meta`, and `w` catches writes.

use std::fmt::Write;

use indexmap::IndexMap;

use super::exposure::Exposure;
use super::graph::{Graph, Kind, Node, NodeId};
use super::lazy::Laziness;
use super::link::{Key, Linked, Origin};
use super::registration::Registrations;
use super::scan::{Export, Form, Import, RequestKind};
use crate::js::edit::Edits;
use crate::js::{Span, quote};
use crate::project::MARKER;

/// What is known of the whole graph.
pub struct Analysis<'a> {
    pub graph: Graph<'a>,
    pub linked: Vec<Linked>,
    pub exposure: Exposure,
    pub registrations: Registrations,
    pub laziness: Laziness,
}

impl Analysis<'_> {
    /// The module that stands for `vpt:runtime`, if the app uses its `unload`.
    pub fn unloader(&self) -> Option<NodeId> {
        let api = self.graph.find(self.graph.project.api.as_ref()?)?;
        let is_read =
            |export: &Export| matches!(export, Export::Local(slot) if self.linked[api].read_slots.contains(slot));
        self.graph[api].facts.exports.get(&swc_atoms::atom!("unload")).is_some_and(is_read).then_some(api)
    }
}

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
    format!("{MARKER}module.exports=[[],(e,c)=>({{execute(){{c.expose(require({}))}}}})]", quote(specifier))
}

/// `preamble` is more code for `declare`.
pub fn build(analysis: &Analysis<'_>, id: NodeId, is_startup: bool, preamble: &str) -> Capsule {
    let node = &analysis.graph[id];
    let sources: IndexMap<_, _> = node.static_imports().map(|dependency| (dependency, Vec::new())).collect();
    let mut builder = Builder {
        analysis,
        id,
        node,
        prefix: &node.facts.prefix,
        dependencies: sources.len(),
        sources,
        variables: Vec::new(),
        accessors: Vec::new(),
        edits: node.facts.edits.clone(),
    };
    for (import, origin) in node.facts.imports.iter().zip(&analysis.linked[id].imports) {
        builder.bind_import(import, origin);
    }
    builder.catch_writes();
    builder.name_modules();
    builder.manage_registrations();
    let footer = format!("}}}}}}{}]", builder.traits(is_startup));
    Capsule {
        header: builder.header(preamble),
        prologue: builder.prologue(),
        epilogue: builder.epilogue(),
        footer,
        edits: builder.edits,
    }
}

struct Builder<'a> {
    analysis: &'a Analysis<'a>,
    id: NodeId,
    node: &'a Node,
    prefix: &'a str,
    /// The modules that it reads, each with the assignments of its setter. Its dependencies come first.
    sources: IndexMap<NodeId, Vec<String>>,
    dependencies: usize,
    variables: Vec<String>,
    accessors: Vec<String>,
    edits: Edits,
}

impl Builder<'_> {
    fn subscribe(&mut self, source: NodeId, variable: &str, value: &str) {
        self.sources.entry(source).or_default().push(format!("{variable}={value}"));
        self.variables.push(variable.to_owned());
    }

    /// A variable that holds one field of the source's record.
    fn record_field(&mut self, source: NodeId, field: &str) -> String {
        let entry = self.sources.entry(source);
        let variable = format!("{}{field}{}", self.prefix, entry.index());
        if !entry.or_default().iter().any(|assignment| assignment.starts_with(&format!("{variable}="))) {
            self.subscribe(source, &variable, &format!("{}s.{field}", self.prefix));
        }
        variable
    }

    fn bind_import(&mut self, import: &Import, Origin { node: source, key }: &Origin) {
        let (prefix, Analysis { graph, exposure, .. }) = (self.prefix, self.analysis);
        let Some(name) = import.uses.first().map(|used| &used.reference.name) else { return };
        let is_early = |used| exposure.is_early(graph, self.id, import.request, used);
        let early: Vec<_> = import.uses.iter().map(is_early).collect();

        // What reads the binding once its module has finished, and what does so at any time.
        let mut plain = name.to_string();
        match key {
            Key::Namespace => self.subscribe(*source, name, &format!("{prefix}s.namespace")),
            Key::DeferredNamespace => self.subscribe(*source, name, &format!("{prefix}s.deferred()")),
            Key::Slot(slot) => self.subscribe(*source, name, &format!("{prefix}v[{slot}]")),
            Key::Property(property) => plain = format!("{}[{}]", self.record_field(*source, "view"), quote(property)),
        }
        let checked = match key {
            // The variable is undefined until the source has finished. Till then its reader answers, or throws.
            Key::Slot(slot) if early.contains(&true) => {
                format!("({name}||{}[{slot}]())", self.record_field(*source, "readers"))
            }
            _ => plain.clone(),
        };
        let wake = self.wake_sleepers(import, *source, key);
        let [plain, checked] = [plain, checked].map(|read| match key {
            _ if wake.is_empty() => read,
            // A value that is there shows that the module has run, so most reads pay one test.
            Key::Slot(_) if *source == self.node.imported(import.request) => format!("({name}||({wake}{read}))"),
            _ => format!("({wake}{read})"),
        });

        for (used, is_early) in import.uses.iter().zip(early) {
            let read = if is_early { &checked } else { &plain };
            if used.reference.is_write() {
                used.reference.redirect(&mut self.edits, &format!("{prefix}w.{name}"));
            } else if name != read.as_str() {
                used.reference.redirect(&mut self.edits, read);
            }
        }
        // With no setter, a write throws the TypeError that it should.
        if import.uses.iter().any(|used| used.reference.is_write()) {
            self.accessors.push(format!("get {name}(){{return {checked}}}"));
        }
    }

    /// Calls, each with its comma, that run the lazy chunks which an import leads to or through.
    fn wake_sleepers(&mut self, import: &Import, source: NodeId, key: &Key) -> String {
        let (laziness, direct) = (&self.analysis.laziness, self.node.imported(import.request));
        let is_written_out = self.node.facts.requests[import.request].is_deferred;
        let sleepers = [
            (direct, laziness.is_named(direct) && !is_written_out),
            (source, source != direct && laziness.may_sleep(source) && *key != Key::DeferredNamespace),
        ];
        sleepers
            .into_iter()
            .filter(|(_, sleeps)| *sleeps)
            .map(|(node, _)| format!("{}(),", self.record_field(node, "wake")))
            .collect()
    }

    /// A write that goes through a setter is published whatever its form: assignment, update, pattern or loop head.
    fn catch_writes(&mut self) {
        let (prefix, read) = (self.prefix, &self.analysis.linked[self.id].read_slots);
        for (slot, local) in self
            .node
            .facts
            .locals
            .iter()
            .enumerate()
            .filter(|(slot, local)| read.contains(slot) && !local.late_writes.is_empty())
        {
            let name = &local.name;
            self.accessors.push(format!(
                "get {name}(){{return {name}}},set {name}({prefix}v){{{prefix}e({slot},{name}={prefix}v)}}"
            ));
            local.late_writes.iter().for_each(|write| write.redirect(&mut self.edits, &format!("{prefix}w.{name}")));
        }
    }

    fn name_modules(&mut self) {
        for (request, target) in self.node.facts.requests.iter().zip(&self.node.targets) {
            let name = match (request.kind, target.map(|target| &*self.analysis.graph[target.node].id)) {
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
        for call in self.node.facts.registrations.iter().filter(|_| self.analysis.registrations.is_managed) {
            call.reference.redirect(&mut self.edits, &format!("({}c.register({}))", self.prefix, call.reference.name));
        }
    }

    fn source_index(&mut self, source: NodeId) -> usize {
        let entry = self.sources.entry(source);
        let index = entry.index();
        entry.or_default();
        index
    }

    fn traits(&mut self, is_startup: bool) -> String {
        let Analysis { graph, linked, exposure, registrations, laziness } = self.analysis;
        let mut traits = Vec::new();
        if let Some(namespace) = &linked[self.id].namespace {
            let exports = namespace.exports.iter().map(|(name, Origin { node, key })| {
                let key = match key {
                    Key::Slot(slot) => slot.to_string(),
                    Key::Property(property) => quote(property),
                    Key::Namespace => "null".to_owned(),
                    Key::DeferredNamespace => "false".to_owned(),
                };
                let source = if *node == self.id { String::new() } else { format!(",{}", self.source_index(*node)) };
                format!("[{},{key}{source}]", quote(name))
            });
            traits.push(format!("exports:{}", list(exports)));
            if !namespace.commonjs_stars.is_empty() {
                traits.push(format!(
                    "stars:{}",
                    list(namespace.commonjs_stars.iter().map(|star| self.source_index(*star).to_string()))
                ));
            }
        }
        if self.sources.len() > self.dependencies {
            traits.push(format!(
                "from:{}",
                list(self.sources.keys().skip(self.dependencies).map(|source| quote(&graph[*source].id)))
            ));
        }
        let requests = || {
            (0..self.node.facts.requests.len())
                .filter(|request| self.node.facts.requests[*request].kind == RequestKind::Static)
        };
        if requests().any(|request| laziness.defers(self.node, request)) {
            let index = |request| self.sources.get_index_of(&self.node.imported(request)).unwrap_or_default() as isize;
            traits.push(format!(
                "order:{}",
                list(requests().map(|request| {
                    if laziness.defers(self.node, request) { !index(request) } else { index(request) }.to_string()
                }))
            ));
        }
        let flags = [
            ("lazy", laziness.may_sleep(self.id)),
            ("startup", is_startup && self.analysis.unloader().is_some()),
            ("hoists", exposure.is_read_early(self.id)),
            ("awaits", self.node.facts.top_level_await.is_some()),
            ("commonjs", self.node.kind == Kind::Mixed),
        ];
        traits.extend(flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| format!("{flag}:1")));
        if let Some(entry) = registrations.owners.get(&self.id).filter(|_| registrations.is_managed) {
            traits.push(format!("entry:{}", quote(&graph[*entry].id)));
        }
        if traits.is_empty() { String::new() } else { format!(",{{{}}}", traits.join(",")) }
    }

    fn header(&self, preamble: &str) -> String {
        let (prefix, facts) = (self.prefix, &self.node.facts);
        let dependencies = list(
            self.sources.keys().take(self.dependencies).map(|dependency| quote(&self.analysis.graph[*dependency].id)),
        );
        let hidden: String = facts.hidden_names.iter().flat_map(|name| [",", name]).collect();
        let mut header = format!("{MARKER}module.exports=[{dependencies},function({prefix}e,{prefix}c{hidden}){{");
        if !matches!(facts.form, Form::Mixed { is_strict: false } | Form::Sloppy(Some(_))) {
            header.push_str("\"use strict\";");
        }
        if !self.variables.is_empty() {
            let _ = write!(header, "var {};", self.variables.join(","));
        }
        if facts.uses_meta {
            let _ = write!(header, "var {prefix}m={{__proto__:null,url:{}}};", quote(&self.node.id));
        }
        if self.analysis.unloader() == Some(self.id) {
            let _ = write!(header, "{prefix}m.unload={prefix}c.unload;");
        }
        let _ = write!(header, "{preamble}return{{");
        if !self.variables.is_empty() {
            let setter = |assignments: &Vec<String>| match assignments.is_empty() {
                true => String::new(),
                false => format!("({prefix}v,{prefix}s)=>{{{}}}", assignments.join(";")),
            };
            let _ = write!(header, "setters:{},", list(self.sources.values().map(setter)));
        }
        let asynchronous = if facts.top_level_await.is_some() { "async " } else { "" };
        let star = if self.analysis.exposure.is_read_early(self.id) { "*" } else { "" };
        format!("{header}{asynchronous}{star}execute(){{")
    }

    fn prologue(&self) -> String {
        let (prefix, facts) = (self.prefix, &self.node.facts);
        let mut prologue = String::new();
        if !self.accessors.is_empty() {
            let _ = write!(prologue, "var {prefix}w={{{}}};", self.accessors.join(","));
        }
        if facts.has_anonymous_default {
            // The chunk may declare an `Object` of its own.
            let _ = write!(prologue, "({{}}).constructor.defineProperty({prefix}d,\"name\",{{value:\"default\"}});");
        }
        if self.analysis.exposure.is_read_early(self.id) {
            let _ = write!(
                prologue,
                "{prefix}c.readers={};yield;",
                list(facts.locals.iter().map(|local| format!("()=>{}", local.name)))
            );
        }
        for (name, value) in [("module", "module"), ("exports", "module.exports")] {
            if self.node.kind == Kind::Mixed && facts.hidden_names.contains(&name) {
                let _ = write!(prologue, "{name}={prefix}c.{value};");
            }
        }
        prologue
    }

    /// It starts on a new line, since the chunk may end in a line comment.
    fn epilogue(&self) -> String {
        let (prefix, linked) = (self.prefix, &self.analysis.linked[self.id]);
        let mut epilogue = "\n".to_owned();
        if !linked.read_slots.is_empty()
            || linked.namespace.as_ref().is_some_and(|namespace| !namespace.commonjs_stars.is_empty())
        {
            let _ = write!(
                epilogue,
                ";{prefix}e({})",
                list(self.node.facts.locals.iter().map(|local| local.name.to_string()))
            );
        }
        if self.node.kind == Kind::Mixed {
            let _ = write!(epilogue, ";{prefix}c.expose({prefix}c.module.exports)");
        }
        epilogue
    }
}

pub fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

impl Capsule {
    /// The edits in the order that nests them. `lower` marks what must be rewritten for an older JavaScript.
    pub fn into_edits(self, whole: Span, lowering: &crate::js::lower::Lowering) -> Edits {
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
