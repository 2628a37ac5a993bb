//! Produces the text of a capsule or a native script: edited, lowered and minified.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::holes::{Holes, Surroundings};
use super::{Weighed, capsule, commonjs};
use crate::base::diagnostic::Diagnostic;
use crate::base::file::File;
use crate::base::ids::FileId;
use crate::base::memo::Memo;
use crate::base::span::Span;
use crate::graph::{Node, ScriptKind};
use crate::input::Project;
use crate::input::marks::{MARKER, is_leftover};
use crate::place::link::Analysis;
use crate::scan::{Form, Strictness};
use crate::syntax::js::edit::{Edits, Offsets};
use crate::syntax::js::lower::Helper;
use crate::syntax::js::minify::{self, Level};
use crate::syntax::js::quote;
use crate::syntax::js::source_map::Attached;

/// What the tools wrap a worklet in: its captured variables, its hash and the path of its source.
const WORKLET_BYTES: u64 = 600;

pub struct CompileCache {
    pub code: Memo<Result<Arc<Code>, Diagnostic>>,
    pub maps: Memo<Result<File, Diagnostic>>,
}

pub struct Compiler<'a> {
    pub analysis: &'a Analysis<'a>,
    pub minifies: bool,
    pub cache: &'a CompileCache,
}

/// A script as it ships, less the comment that names its source map.
#[derive(Clone)]
pub struct CompiledScript {
    pub code: Arc<Code>,
    /// The map that it had in the input.
    pub attached: Option<Attached>,
    /// Whether the input's own file would do, if it stayed where it is.
    pub is_unchanged: bool,
    holes: Holes,
}

pub struct Code {
    pub file: File,
    pub helpers: BTreeSet<Helper>,
    /// Whether it should have been minified, and the minifier could not read it.
    pub defeats_minifier: bool,
    /// They lead from the input's text to this one. `None` if it gets no source map.
    steps: Option<Vec<Offsets>>,
}

impl Code {
    /// The frame goes on after minifying, so that all copies of a script share that work.
    fn framed(&self, (header, footer): &(String, String)) -> Self {
        let text = self.file.text("").expect("it was made from text");
        let mut edits = Edits::default();
        edits.wrap(Span::between(MARKER.len(), text.len()), header, footer);
        let framed = edits.apply(text);
        let steps = self.steps.clone().map(|steps| [steps, vec![framed.offsets]].concat());
        Self { file: File::new(framed.text), helpers: self.helpers.clone(), steps, ..*self }
    }
}

/// The tools leave vpt's scripts as they are, but for those that only they can compile.
pub fn weigh(project: &Project, script: &Node, file: File) -> Weighed {
    let facts = script.facts();
    if facts.needs_tools() && project.tools.transpiles() {
        // Lowering to ES5 can double code that is full of classes and async functions.
        Weighed { bytes: 2 * file.size() + WORKLET_BYTES * facts.maker.worklets, file }
    } else {
        Weighed::exact(file)
    }
}

impl Compiler<'_> {
    /// Capsules name modules by ID, so most keep this text wherever they go.
    pub(super) fn compile_at_home(&self, script: FileId) -> Result<CompiledScript, Diagnostic> {
        let graph = &self.analysis.graph;
        let at = Surroundings {
            here: &graph.host_path(script),
            locate: &|target, _| Some(graph.host_path(target)),
            helpers: "vpt/helpers.js",
            is_startup: true,
            has_unit_moved: false,
            frame: None,
        };
        self.compile(script, Holes::fill(self.analysis, script, &at, self.minifies))
    }

    /// `first` if it also holds `at` that place, or else the script compiled anew.
    pub fn refill(
        &self,
        script: FileId,
        first: &CompiledScript,
        at: &Surroundings<'_>,
    ) -> Result<CompiledScript, Diagnostic> {
        let holes = Holes::fill(self.analysis, script, at, self.minifies);
        let mut compiled = if holes == first.holes { first.clone() } else { self.compile(script, holes)? };
        if let Some(frame) = &at.frame {
            compiled.code = Arc::new(compiled.code.framed(frame));
        }
        Ok(compiled)
    }

    fn compile(&self, script: FileId, holes: Holes) -> Result<CompiledScript, Diagnostic> {
        let node = &self.analysis.graph[script];
        let facts = node.facts();
        let mut edits = self.edits(script, &holes);
        let is_rewritten = self.minifies || facts.stripped.is_some();
        let is_unchanged = edits.is_empty() && !is_rewritten && !holes.is_framed;
        let project = self.analysis.graph.project;
        let attached =
            if facts.stripped.is_none() { Attached::find(&project.tree, node.name(), node.text()) } else { None };
        if node.kind() == ScriptKind::Native && !is_unchanged && !is_leftover(&node.file) {
            let unmarked = std::mem::take(&mut edits);
            edits.insert(0, MARKER);
            edits.extend(&unmarked);
            if node.text().starts_with("#!") {
                edits.replace(Span::new(0, 2), "//");
            }
        }
        if let Some(map) = &attached {
            map.remove_comment(&mut edits);
        }

        // In DevTools, people debug the code that they wrote.
        let has_map =
            attached.is_some() || (is_rewritten && project.has_project_file() && !node.name().ends_with(".json"));
        let key = (node.file.hash, node.name(), &edits, facts.lowering.target(), self.minify_level(node), has_map);
        let code = self.cache.code.get(key, || self.render(node, &edits, has_map).map(Arc::new))?;
        Ok(CompiledScript { code, attached, is_unchanged, holes })
    }

    fn edits(&self, script: FileId, holes: &Holes) -> Edits {
        let node = &self.analysis.graph[script];
        let facts = node.facts();
        let lowering = &facts.lowering;
        let whole = Span::whole(node.text());
        let mut edits = Edits::default();
        if node.kind() == ScriptKind::Native {
            if node.script().is_strict && facts.strictness != Strictness::Declared {
                edits.insert(0, "\"use strict\";");
            }
            let preamble = holes.preamble.clone() + &lowering.preamble(&format!("require({})", quote(&holes.helpers)));
            if !preamble.is_empty() {
                edits.insert(facts.code_start, format!(";{preamble}"));
            }
            let body = Span::new(facts.code_start, whole.end);
            let is_flattened = matches!(facts.form, Form::Esm | Form::Mixed { .. });
            let converted = is_flattened.then(|| commonjs::convert(self.analysis, script, &holes.imports));
            lowering.mark_body(&mut edits, body);
            if let Some(converted) = &converted {
                edits.wrap(body, &converted.prologue, &converted.epilogue);
            }
            lowering.mark_statements(&mut edits);
            if let Some(converted) = &converted {
                edits.extend(&converted.edits);
            }
            lowering.add_edits(&mut edits);
        } else {
            let preamble = holes.preamble.clone() + &lowering.preamble(&format!("{}c.helpers", facts.prefix));
            edits = capsule::build(self.analysis, script, holes.is_startup, &preamble).into_edits(whole, lowering);
        }
        edits.extend(&facts.loosening);
        edits.extend(&holes.edits);
        edits
    }

    /// Expressions are rewritten only in a script that the tools' own minifier would have rewritten.
    fn minify_level(&self, node: &Node) -> Option<Level> {
        let is_for_tools = node.script().is_transpiled || !node.is_module();
        if !self.minifies {
            None
        } else if node.facts().has_dynamic_scope {
            Some(Level::Layout)
        } else if is_for_tools && self.analysis.graph.project.tools.minifies() && !node.facts().needs_tools() {
            Some(Level::Expressions)
        } else {
            Some(Level::Names)
        }
    }

    fn render(&self, node: &Node, edits: &Edits, has_map: bool) -> Result<Code, Diagnostic> {
        let facts = node.facts();
        if edits.is_empty() && !self.minifies && !has_map {
            return Ok(Code {
                file: node.file.clone(),
                helpers: BTreeSet::new(),
                defeats_minifier: false,
                steps: None,
            });
        }
        let lowered = facts.lowering.apply(edits, node.name(), node.text())?;
        let mut text = lowered.text;
        let mut steps = Vec::from_iter(facts.stripped.as_ref().map(|stripped| stripped.offsets.clone()));
        steps.extend(lowered.steps);
        let mut defeats_minifier = false;
        if let Some(level) = self.minify_level(node) {
            let banner = if text.starts_with(MARKER) { MARKER } else { "" };
            let options = minify::Options { banner, level, tracks_offsets: has_map };
            match minify::minify(&text, &options) {
                Some(minified) if minified.text.len() < text.len() => {
                    text = minified.text;
                    steps.push(minified.offsets);
                }
                Some(_) => {}
                None => defeats_minifier = true,
            }
        }
        Ok(Code { file: File::new(text), helpers: lowered.helpers, defeats_minifier, steps: has_map.then_some(steps) })
    }

    /// The map to store beside `compiled` at `path`, if it gets one.
    pub fn source_map(
        &self,
        script: FileId,
        compiled: &CompiledScript,
        path: &str,
    ) -> Result<Option<File>, Diagnostic> {
        let Some(steps) = &compiled.code.steps else { return Ok(None) };
        let node = &self.analysis.graph[script];
        let old = node.file.text(node.name())?;
        let new = compiled.code.file.text(path)?;
        let attached = compiled.attached.as_ref();
        let key = (
            node.file.hash,
            node.name(),
            compiled.code.file.hash,
            path,
            attached.map(|map| (map.file.hash, &map.name)),
        );
        let shift = || match attached {
            Some(attached) => attached.shifted(old, steps, new, path),
            None => Attached::identity(node.name(), old).shifted(old, steps, new, path),
        };
        self.cache.maps.get(key, shift).map(Some)
    }
}
