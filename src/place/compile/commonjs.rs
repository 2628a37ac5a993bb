//! The text that makes a module CommonJS, by the rules of the tools' transpiler.
//!
//! An import reads a property of what `require` returned. An export is a plain property, assigned wherever its variable is.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::base::ids::FileId;
use crate::graph::Graph;
use crate::place::link::Analysis;
use crate::scan::{Export, Facts, Form, Import, RequestKind};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::lower::Helper;
use crate::syntax::js::{member, quote};

/// A longer chain of assignments could exhaust a parser's stack.
const LONGEST_CHAIN: usize = 100;

pub struct Converted {
    pub prologue: String,
    pub edits: Edits,
    pub epilogue: String,
}

/// The expressions by which the script gets at what is outside it.
pub struct Surface<'a> {
    pub exports: &'a str,
    pub helpers: &'a str,
    /// One for each static request.
    pub loads: &'a [String],
}

/// What an importer makes of the value that `require` returned, unless that is marked as a former module.
#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Exports,
    /// An object with it as the `default`.
    Default,
    /// A copy of its properties, with it as the `default`.
    Namespace,
}

pub fn convert(analysis: &Analysis<'_>, module: FileId, surface: &Surface<'_>) -> Converted {
    let facts = analysis.graph[module].facts();
    let mut converter = Converter {
        facts,
        surface,
        // The script may declare an `Object` of its own.
        object: if facts.shadows_commonjs { "({}).constructor" } else { "Object" },
        converted: Converted { prologue: ";".to_owned(), edits: facts.edits.clone(), epilogue: String::new() },
        length: analysis.graph[module].text().len() as u32,
        accessors: Vec::new(),
    };
    converter.declare_exports(analysis.conversion.is_seen_whole(module));
    converter.assign_exports();
    converter.read_imports();
    if !converter.accessors.is_empty() {
        let _ = write!(converter.converted.prologue, "var {}w={{{}}};", facts.prefix, converter.accessors.join(","));
    }
    converter.require_all(&views(&analysis.graph, module));
    converter.converted
}

/// Whether its conversion calls [`Helper::Namespace`].
pub fn needs_helper(graph: &Graph<'_>, script: FileId) -> bool {
    graph[script].is_converted() && views(graph, script).contains(&View::Namespace)
}

/// For each request. The transpiler chooses by all that is imported with the same specifier.
fn views(graph: &Graph<'_>, module: FileId) -> Vec<View> {
    let facts = graph[module].facts();
    let mut by_specifier = FxHashMap::default();
    for import in &facts.module.imports {
        let wanted = match import.name.as_deref() {
            None => View::Namespace,
            Some("default") => View::Default,
            Some(_) => View::Exports,
        };
        let view = by_specifier.entry(&facts.requests[import.request].specifier).or_insert(wanted);
        if *view != wanted {
            *view = View::Namespace;
        }
    }
    let mut views = vec![View::Exports; facts.requests.len()];
    for import in &facts.module.imports {
        let source = graph[graph[module].imported(import.request)].facts();
        if !(matches!(source.form, Form::Esm) && has_exports(source)) {
            views[import.request] = by_specifier[&facts.requests[import.request].specifier];
        }
    }
    views
}

struct Converter<'a> {
    facts: &'a Facts,
    surface: &'a Surface<'a>,
    object: &'a str,
    /// Of the script's text.
    length: u32,
    converted: Converted,
    /// A write that goes through one of these is seen whatever its form: assignment, update, pattern or loop head.
    accessors: Vec<String>,
}

impl Converter<'_> {
    fn variable(&self, request: usize) -> String {
        format!("{}i{request}", self.facts.prefix)
    }

    fn value_of(&self, import: &Import) -> String {
        let variable = self.variable(import.request);
        import.name.as_ref().map_or_else(|| variable.clone(), |name| member(&variable, name))
    }

    /// All that is there before the imports run. If anything can list the names, all are there, in their order.
    fn declare_exports(&mut self, is_seen_whole: bool) {
        let Self { facts, surface: Surface { exports, .. }, object, .. } = *self;
        let mut code = String::new();
        if is_seen_whole && has_exports(facts) {
            let _ = write!(code, "{object}.defineProperty({exports},\"__esModule\",{{value:!0}});");
        }
        let mut names: Vec<_> = facts.module.exports.iter().collect();
        names.sort_by(|(one, _), (other, _)| one.encode_utf16().cmp(other.encode_utf16()));
        let is_variable =
            |export: &Export| matches!(export, Export::Local(slot) if !facts.module.locals[*slot].is_hoisted_function);
        let runs = names.chunk_by(|(_, one), (_, other)| is_variable(one) && is_variable(other));
        for run in runs.flat_map(|run| run.chunks(LONGEST_CHAIN)) {
            let targets: String = run.iter().rev().map(|(name, _)| member(exports, name) + "=").collect();
            let _ = match *run[0].1 {
                Export::Import(import) => {
                    let value = self.value_of(&facts.module.imports[import]);
                    write!(code, "{};", self.getter(&quote(run[0].0), &value))
                }
                Export::Local(slot) if !is_variable(run[0].1) => {
                    write!(code, "{targets}{};", facts.module.locals[slot].name)
                }
                // `export *` gives way to the names that are there.
                Export::Local(_) if is_seen_whole || !facts.module.stars.is_empty() => write!(code, "{targets}void 0;"),
                Export::Local(_) => Ok(()),
            };
        }
        self.converted.prologue.push_str(&code);
    }

    fn getter(&self, key: &str, value: &str) -> String {
        let Self { surface: Surface { exports, .. }, object, .. } = self;
        format!("{object}.defineProperty({exports},{key},{{enumerable:!0,get:function(){{return {value}}}}})")
    }

    fn assign_exports(&mut self) {
        let Facts { module, prefix, .. } = self.facts;
        let mut targets = vec![String::new(); module.locals.len()];
        for (name, export) in &module.exports {
            if let Export::Local(slot) = export {
                let _ = write!(targets[*slot], "{}=", member(self.surface.exports, name));
            }
        }
        for (local, targets) in module.locals.iter().zip(targets) {
            let name = &local.name;
            let assignment = format!(";{targets}{name};");
            let ends = if local.is_hoisted_function { &[][..] } else { &local.declared_until };
            for end in ends {
                // At the very end, an insertion would come after what is wrapped around the script.
                match *end == self.length {
                    true => self.converted.epilogue.push_str(&assignment),
                    false => self.converted.edits.insert(*end, &assignment),
                }
            }
            if !local.late_writes.is_empty() {
                self.accessors
                    .push(format!("get {name}(){{return {name}}},set {name}({prefix}v){{{targets}{name}={prefix}v}}"));
            }
            for write in &local.late_writes {
                write.redirect(&mut self.converted.edits, &format!("{prefix}w.{name}"));
            }
        }
    }

    fn read_imports(&mut self) {
        for import in &self.facts.module.imports {
            let value = self.value_of(import);
            let (writes, reads): (Vec<_>, Vec<_>) =
                import.uses.iter().map(|used| &used.reference).partition(|used| used.is_write());
            for read in reads {
                read.redirect(&mut self.converted.edits, &value);
            }
            if let Some(name) = writes.first().map(|write| &write.name) {
                let refusal = quote(&format!("\"{name}\" is read-only."));
                self.accessors.push(format!("get {name}(){{return {value}}},set {name}(_){{throw Error({refusal})}}"));
            }
            for write in writes {
                write.redirect(&mut self.converted.edits, &format!("{}w.{}", self.facts.prefix, write.name));
            }
        }
    }

    fn require_all(&mut self, views: &[View]) {
        let Self { facts, surface: Surface { exports, helpers, loads }, object, .. } = *self;
        let mut is_read = vec![false; facts.requests.len()];
        for request in facts.module.imports.iter().map(|import| &import.request).chain(&facts.module.stars) {
            is_read[*request] = true;
        }
        let requests = (0..facts.requests.len()).filter(|request| facts.requests[*request].kind == RequestKind::Static);
        let mut code = String::new();
        for (request, load) in requests.zip(*loads) {
            let it = self.variable(request);
            let _ = match views[request] {
                _ if !is_read[request] => write!(code, "{load};"),
                View::Exports => write!(code, "var {it}={load};"),
                View::Default => write!(code, "var {it}={load};{it}={it}&&{it}.__esModule?{it}:{{default:{it}}};"),
                View::Namespace => write!(code, "var {it}={}({load});", Helper::Namespace.of(helpers)),
            };
            if facts.module.stars.contains(&request) {
                let is_taken = format!("k===\"default\"||k===\"__esModule\"||{{}}.hasOwnProperty.call({exports},k)");
                let getter = self.getter("k", &format!("{it}[k]"));
                let _ = write!(code, "{object}.keys({it}).forEach(function(k){{{is_taken}||{getter}}});");
            }
        }
        self.converted.prologue.push_str(&code);
    }
}

fn has_exports(facts: &Facts) -> bool {
    !facts.module.exports.is_empty() || !facts.module.stars.is_empty()
}
