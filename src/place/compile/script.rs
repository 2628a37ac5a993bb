//! Produces the text of a capsule or a native script: edited, lowered and minified.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::commonjs::{self, Surface};
use super::holes::{Holes, Surroundings};
use super::{CompileCache, capsule};
use crate::base::diagnostic::Diagnostic;
use crate::base::file::File;
use crate::base::ids::FileId;
use crate::base::span::Span;
use crate::graph::Node;
use crate::input::marks::{MARKER, is_leftover};
use crate::place::link::Analysis;
use crate::scan::Strictness;
use crate::syntax::js::edit::{Edits, Offsets};
use crate::syntax::js::lower::{Helper, Lowered};
use crate::syntax::js::minify::{self, Level};
use crate::syntax::js::source_map::Attached;
use crate::syntax::js::{SLOPPY_LINE, es5, quote};

pub struct Compiler<'a> {
    pub analysis: &'a Analysis<'a>,
    /// `None` leaves it to the project's settings.
    pub minify: Option<bool>,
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
    /// What the tools will make of it, if they are to compile it.
    pub by_tools: Option<es5::Size>,
    /// They lead from the input's text to this one. `None` if it gets no source map.
    steps: Option<Vec<Offsets>>,
}

impl Code {
    /// The frame goes on after minifying, so that all copies of a script share that work.
    fn framed(&self, (header, footer): &(String, String)) -> Self {
        let text = self.file.text("").expect("it was made from text");
        let mut edits = Edits::default();
        let start = text.find(MARKER).expect("a script that gets a frame has been marked") + MARKER.len();
        edits.wrap(Span::between(start, text.len()), header, footer);
        let framed = edits.apply(text);
        let steps = self.steps.clone().map(|steps| [steps, vec![framed.offsets]].concat());
        let by_tools = self.by_tools.as_ref().map(|size| size.framed(header.len() + footer.len()));
        Self { file: File::new(framed.text), helpers: self.helpers.clone(), by_tools, steps, ..*self }
    }

    /// As the server will count it, at `path`.
    pub fn bytes_at(&self, path: &str) -> u64 {
        self.by_tools.as_ref().map_or(self.file.size(), |size| size.bytes_at(path))
    }
}

impl Compiler<'_> {
    pub fn minifies(&self) -> bool {
        self.minify.unwrap_or_else(|| self.analysis.graph.project.tools.minifies())
    }

    /// Capsules name modules by ID, so most keep this text wherever they go.
    pub(super) fn compile_at_home(&self, script: FileId) -> Result<CompiledScript, Diagnostic> {
        let graph = &self.analysis.graph;
        let at = Surroundings {
            here: &graph.host_path(script),
            locate: &|target, _| Some(graph.host_path(target)),
            helpers: "vpt/helpers.js",
            table: "vpt/transport.js",
            is_startup: true,
            has_unit_moved: false,
            frame: None,
        };
        self.compile(script, Holes::fill(self.analysis, script, &at, self.minifies()))
    }

    /// `first` if it also holds `at` that place, or else the script compiled anew.
    pub fn refill(
        &self,
        script: FileId,
        first: &CompiledScript,
        at: &Surroundings<'_>,
    ) -> Result<CompiledScript, Diagnostic> {
        let holes = Holes::fill(self.analysis, script, at, self.minifies());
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
        let level = self.minify_level(node);
        let project = self.analysis.graph.project;
        let is_derived = project.derivations.contains_key(node.name());
        let is_rewritten = level.is_some() || facts.stripped.is_some() || is_derived;
        let is_unchanged = edits.is_empty() && !is_rewritten && !holes.is_framed;
        let attached = node.source().map(&project.tree);
        if !is_unchanged {
            edits = marked(node, &edits);
        }
        if let Some(map) = &attached {
            map.remove_comment(&mut edits);
        }

        // In DevTools, people debug the code that they wrote.
        let is_disguised = is_rewritten || (facts.maker.is_left_to_tools && node.is_converted());
        let has_map =
            attached.is_some() || (is_disguised && project.has_project_file() && !node.name().ends_with(".json"));
        let tools_minify = if project.tools.is_editable() { self.minifies() } else { project.tools.minifies() };
        let finish = Finish {
            level,
            has_map,
            needs_namespace_helper: commonjs::needs_helper(&self.analysis.graph, script),
            tools_minify: (facts.maker.is_left_to_tools && !node.overlay.is_sketched).then_some(tools_minify),
        };
        let key = (node.file.hash, node.name(), &edits, facts.lowering.target(), finish);
        let code = self.cache.code.get(key, || render(node, &edits, finish).map(Arc::new))?;
        Ok(CompiledScript { code, attached, is_unchanged, holes })
    }

    fn edits(&self, script: FileId, holes: &Holes) -> Edits {
        let node = &self.analysis.graph[script];
        let facts = node.facts();
        let lowering = &facts.lowering;
        let whole = Span::whole(node.text());
        let mut edits = Edits::default();
        if !node.is_module() {
            if node.script().is_strict && facts.strictness != Strictness::Declared {
                edits.insert(0, "\"use strict\";");
            }
            let helpers = format!("require({})", quote(&holes.helpers));
            let preamble = holes.preamble.clone() + &lowering.preamble(&helpers);
            if !preamble.is_empty() {
                edits.insert(facts.code_start, format!(";{preamble}"));
            }
            let body = Span::new(facts.code_start, whole.end);
            let surface = Surface { exports: "exports", helpers: &helpers, loads: &holes.imports };
            let converted = node.is_converted().then(|| commonjs::convert(self.analysis, script, &surface));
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
        let project = self.analysis.graph.project;
        let is_for_tools = node.script().is_transpiled || !node.is_module();
        // The project's `minified` does not reach such a script, so the app may rely on its names.
        let is_exempt = project.tools.exempts(project.origin_of(node.name()));
        if project.is_library_loader(node.name()) {
            Some(Level::Expressions)
        } else if !self.minifies() || node.facts().maker.is_left_to_tools || node.overlay.is_sketched {
            None
        } else if node.facts().has_dynamic_scope || (is_exempt && (is_for_tools || self.minify.is_none())) {
            Some(Level::Layout)
        } else if is_for_tools && project.tools.minifies() && !node.facts().needs_tools() {
            Some(Level::Expressions)
        } else {
            Some(Level::Names)
        }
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

/// What is done to a script once it is edited.
#[derive(Clone, Copy, Hash)]
struct Finish {
    level: Option<Level>,
    has_map: bool,
    needs_namespace_helper: bool,
    /// If the tools are to transpile it, whether they also minify it.
    tools_minify: Option<bool>,
}

/// `edits`, with what must begin a script that vpt has written.
fn marked(node: &Node, edits: &Edits) -> Edits {
    let mut marked = Edits::default();
    if node.facts().maker.is_left_to_tools && !node.script().is_strict {
        marked.insert(0, SLOPPY_LINE);
    }
    // A capsule's header has the marker.
    if !node.is_module() && !is_leftover(&node.file) {
        marked.insert(0, MARKER);
    }
    marked.extend(edits);
    if !node.is_module() && node.text().starts_with("#!") {
        marked.replace(Span::new(0, 2), "//");
    }
    marked
}

fn render(node: &Node, edits: &Edits, finish: Finish) -> Result<Code, Diagnostic> {
    let facts = node.facts();
    let by_tools = |text: &str| finish.tools_minify.map(|is_minified| es5::Size::of(text, is_minified));
    if edits.is_empty() && finish.level.is_none() && !finish.has_map {
        let (file, helpers) = (node.file.clone(), BTreeSet::new());
        return Ok(Code { file, helpers, defeats_minifier: false, by_tools: by_tools(node.text()), steps: None });
    }
    let Lowered { mut text, steps: lowering_steps, mut helpers } =
        facts.lowering.apply(edits, node.name(), node.text())?;
    helpers.extend(finish.needs_namespace_helper.then_some(Helper::Namespace));
    let mut steps = Vec::from_iter(facts.stripped.as_ref().map(|stripped| stripped.offsets.clone()));
    steps.extend(lowering_steps);
    let mut defeats_minifier = false;
    if let Some(level) = finish.level {
        let banner = if text.starts_with(MARKER) { MARKER } else { "" };
        match minify::minify(&text, &minify::Options { banner, level, tracks_offsets: finish.has_map }) {
            Some(minified) if minified.text.len() < text.len() => {
                text = minified.text;
                steps.push(minified.offsets);
            }
            Some(_) => {}
            None => defeats_minifier = true,
        }
    }
    let steps = finish.has_map.then_some(steps);
    Ok(Code { by_tools: by_tools(&text), file: File::new(text), helpers, defeats_minifier, steps })
}
