//! The text that makes a module of a flat app plain CommonJS: an import reads a property of what `require` returned.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::base::ids::FileId;
use crate::place::link::Analysis;
use crate::scan::{Export, Facts, Form, Import, RequestKind};
use crate::syntax::js::edit::Edits;
use crate::syntax::js::{member, quote};

pub struct Converted {
    pub prologue: String,
    pub edits: Edits,
    pub epilogue: String,
}

/// `specifiers` has one for each static request.
pub fn convert(analysis: &Analysis<'_>, module: FileId, specifiers: &[String]) -> Converted {
    let facts = analysis.graph[module].facts();
    let converted = Converted { prologue: ";".to_owned(), edits: facts.edits.clone(), epilogue: "\n;".to_owned() };
    let mut converter = Converter { analysis, module, facts, converted, read: FxHashSet::default() };
    converter.export_names();
    for import in &facts.module.imports {
        for used in &import.uses {
            let value = converter.value_of(import);
            used.reference.redirect(&mut converter.converted.edits, &value);
        }
    }
    converter.require_all(specifiers);
    converter.converted
}

/// The ways in which an importer looks at what `require` returned.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum View {
    Exports,
    /// CommonJS is its own default, unless it is marked as a former module.
    WithDefault,
    Namespace,
}

struct Converter<'a> {
    analysis: &'a Analysis<'a>,
    module: FileId,
    facts: &'a Facts,
    converted: Converted,
    /// The views that are read, by request.
    read: FxHashSet<(usize, View)>,
}

impl Converter<'_> {
    fn variable(&mut self, request: usize, view: View) -> String {
        self.read.extend([(request, View::Exports), (request, view)]);
        let letter = match view {
            View::Exports => 'i',
            View::WithDefault => 'j',
            View::Namespace => 'k',
        };
        format!("{}{letter}{request}", self.facts.prefix)
    }

    fn value_of(&mut self, import: &Import) -> String {
        let graph = &self.analysis.graph;
        let source = graph[graph[self.module].imported(import.request)].facts();
        let is_module = matches!(source.form, Form::Esm) && has_exports(source);
        match &import.name {
            None => self.variable(import.request, if is_module { View::Exports } else { View::Namespace }),
            Some(name) if name == "default" && !is_module => {
                member(&self.variable(import.request, View::WithDefault), name)
            }
            Some(name) => member(&self.variable(import.request, View::Exports), name),
        }
    }

    /// A value that can change, or be read before the module has finished, needs a getter. The rest are assigned.
    fn export_names(&mut self) {
        let Analysis { graph, exposure, .. } = self.analysis;
        let facts = self.facts;
        let prefix = &facts.prefix;
        let is_live = exposure.is_on_cycle(graph, self.module) || !facts.module.stars.is_empty();
        let mut getters = String::new();
        for (name, export) in &facts.module.exports {
            let value = match *export {
                Export::Import(import) => self.value_of(&facts.module.imports[import]),
                Export::Local(slot) if is_live || !facts.module.locals[slot].late_writes.is_empty() => {
                    facts.module.locals[slot].name.to_string()
                }
                Export::Local(slot) => {
                    let _ = write!(
                        self.converted.epilogue,
                        "{}={};",
                        member("exports", name),
                        facts.module.locals[slot].name
                    );
                    continue;
                }
            };
            let _ = write!(getters, "{prefix}g({},()=>{value});", quote(name));
        }
        let prologue = &mut self.converted.prologue;
        // The mark tells an importer that cannot see this file which of its values is the default.
        if has_exports(facts) && (graph[self.module].script().is_required || !matches!(facts.form, Form::Esm)) {
            prologue.push_str("Object.defineProperty(exports,\"__esModule\",{value:!0});");
        }
        if !getters.is_empty() || !facts.module.stars.is_empty() {
            let _ = write!(
                prologue,
                "var {prefix}g=(k,get)=>Object.defineProperty(exports,k,{{enumerable:!0,get}});{getters}"
            );
        }
    }

    fn require_all(&mut self, specifiers: &[String]) {
        let facts = self.facts;
        let requests = (0..facts.requests.len()).filter(|request| facts.requests[*request].kind == RequestKind::Static);
        for (request, specifier) in requests.zip(specifiers) {
            let is_star = facts.module.stars.contains(&request);
            let mut code = format!("require({});", quote(specifier));
            if is_star || self.read.contains(&(request, View::Exports)) {
                let exports = self.variable(request, View::Exports);
                code = format!("var {exports}={code}");
                let wrapped = [
                    (View::WithDefault, format!("{{default:{exports}}}")),
                    (View::Namespace, format!("Object.assign({{}},{exports},{{default:{exports}}})")),
                ];
                for (view, wrapper) in wrapped {
                    if self.read.contains(&(request, view)) {
                        let _ = write!(
                            code,
                            "var {}={exports}&&{exports}.__esModule?{exports}:{wrapper};",
                            self.variable(request, view)
                        );
                    }
                }
                if is_star {
                    let is_taken = "k===\"default\"||k===\"__esModule\"||{}.hasOwnProperty.call(exports,k)";
                    let _ = write!(
                        code,
                        "Object.keys({exports}).forEach(k=>{is_taken}||{}g(k,()=>{exports}[k]));",
                        facts.prefix
                    );
                }
            }
            self.converted.prologue.push_str(&code);
        }
    }
}

fn has_exports(facts: &Facts) -> bool {
    !facts.module.exports.is_empty() || !facts.module.stars.is_empty()
}
