//! One file of the graph.

use std::sync::Arc;

use super::reasons::{Hold, Pin};
use crate::base::file::File;
use crate::base::ids::{FileId, UnitId};
use crate::base::path::InputPath;
use crate::base::span::Span;
use crate::input::resolve::Spelling;
use crate::input::rewrite::Source;
use crate::scan::{Certainty, Facts, Form, Request};
use crate::syntax::js::edit::Edits;
use crate::syntax::reference::{Mention, References};
use crate::syntax::style::Style;
use crate::syntax::template::Template;

pub struct Node {
    pub path: InputPath,
    pub file: File,
    pub role: Role,
    pub edges: Vec<Edge>,
    /// Where it may name an asset, in order.
    pub asset_paths: Vec<Span>,
    /// The unit whose script, JSON, template or style it is.
    pub unit: Option<UnitId>,
    pub pin: Option<Pin>,
    pub hold: Option<Hold>,
    /// Whether it is an asset that no path in the app names.
    pub is_unnamed: bool,
    pub overlay: Overlay,
}

/// What shrinking has made of a file. Its own bytes stay in the node, so that every span and message still holds.
#[derive(Clone, Default)]
pub struct Overlay {
    pub fate: Fate,
    /// The new bytes of an asset.
    pub file: Option<File>,
    pub edits: Edits,
    /// Those to the files that a sheet holds as base64. A later step may replace them all.
    pub embedded: Edits,
    /// Whether the edited text of a template or a sheet is minified.
    pub is_minified: bool,
    /// Whether a sheet has lost rules or glyphs, and whether `dropUnused` lets its fonts lose any.
    pub is_pruned: bool,
    pub may_lose_glyphs: bool,
    /// Whether a script is weighed as it is, in a plan that will not ship.
    pub is_sketched: bool,
}

impl Overlay {
    pub fn all_edits(&self) -> Edits {
        let mut edits = self.edits.clone();
        edits.extend(&self.embedded);
        edits
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Fate {
    #[default]
    Kept,
    /// It ships with `.br` after its name.
    Packed,
    Dropped,
    /// It is served from this URL.
    Remote(String),
}

impl Fate {
    pub fn ships(&self) -> bool {
        matches!(self, Self::Kept | Self::Packed)
    }
}

#[derive(Clone)]
pub enum Role {
    Script(Script),
    /// The JSON of the app, a page or a component.
    Config(References),
    Template(Template),
    Style(Style),
    Wxs(References),
    /// An image, a sound, wasm or data.
    Asset(References),
}

#[derive(Clone)]
pub struct Script {
    /// Its path in the input, with `.js` for `.ts`. It names the module wherever that is placed.
    pub id: String,
    pub kind: ScriptKind,
    pub facts: Arc<Facts>,
    /// One for each request; `None` where it leads to no file of ours.
    pub targets: Vec<Option<Requested>>,
    /// The scripts that vpt has it require first.
    pub prelude: Vec<FileId>,
    /// Whether CommonJS code or the host asks for its exports by its path.
    pub is_required: bool,
    /// Whether it has a module's ID only for the sake of a computed `import()`.
    pub is_orphan: bool,
    /// Whether a computed `require` may ask for it.
    pub is_computed_target: bool,
    /// Whether it was written for the tools' transpiler.
    pub is_transpiled: bool,
    pub is_strict: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScriptKind {
    Chunk,
    /// A chunk that its importers see as CommonJS.
    Mixed,
    /// A CommonJS script, which the host runs as it is.
    Native,
    /// A transpiled script that the runtime runs, but as the host would have: it is CommonJS in a capsule.
    Wrapped,
}

#[derive(Clone, Copy)]
pub struct Requested {
    pub node: FileId,
    pub spelling: Spelling,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub kind: EdgeKind,
    pub target: FileId,
    /// The text to replace if the path must change.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EdgeKind {
    Import,
    DynamicImport,
    Require,
    RequireAsync,
    /// To one of the scripts that its computed `require` may ask for, which are tied together.
    ComputedRequire,
    /// To a component's script. `used` is an index into the project's uses of components.
    Component {
        used: usize,
        can_wait: bool,
    },
    /// To a template, style or wxs file that it pulls in.
    Markup,
    /// From a unit's style to a bundler's stylesheet, which it is to import.
    Sheet,
    /// To a sheet of vpt's that holds the rules at the span, and is imported in their place.
    SharedRules,
    /// The span is the directory of a path, which goes on for `depth` more names.
    Asset {
        depth: usize,
    },
}

impl EdgeKind {
    /// Whether its target may arrive after a download.
    pub fn is_later(self) -> bool {
        matches!(self, Self::DynamicImport | Self::RequireAsync)
    }

    /// Whether the output has it as a path, as opposed to a module ID.
    pub fn is_written_as_path(self) -> bool {
        !matches!(self, Self::Import | Self::DynamicImport)
    }
}

/// A component that must stay as deep as it is, since it resolves paths against the root.
#[derive(Clone, Copy)]
pub struct Levelled {
    pub component: FileId,
    /// The most names that the root of its package may have.
    pub deepest_root: usize,
}

impl Node {
    pub fn new(path: &str, file: File, role: Role) -> Self {
        Self {
            path: InputPath::new(path),
            file,
            role,
            edges: Vec::new(),
            asset_paths: Vec::new(),
            unit: None,
            pin: None,
            hold: None,
            is_unnamed: false,
            overlay: Overlay::default(),
        }
    }

    pub fn name(&self) -> &str {
        self.path.as_str()
    }

    /// What it goes by wherever it is placed.
    pub fn id(&self) -> &str {
        self.as_script().map_or(self.name(), |script| &script.id)
    }

    /// The text that its spans refer to. A file that is not text has none, and no spans.
    pub fn text(&self) -> &str {
        let stripped = self.as_script().and_then(|script| script.facts.stripped.as_ref());
        stripped.map_or_else(|| self.file.text(self.name()).unwrap_or(""), |stripped| &stripped.text)
    }

    pub fn source(&self) -> Source<'_> {
        let Script { id, is_transpiled, facts, .. } = self.script();
        let stripped = facts.stripped.as_ref().map(|stripped| &stripped.offsets);
        Source { id, file: self.name(), text: self.text(), stripped, is_transpiled: *is_transpiled }
    }

    pub fn references(&self) -> &References {
        match &self.role {
            Role::Script(script) => &script.facts.paths.references,
            Role::Template(Template { references, .. })
            | Role::Style(Style { references, .. })
            | Role::Config(references)
            | Role::Wxs(references)
            | Role::Asset(references) => references,
        }
    }

    pub fn mentions(&self) -> &[Mention] {
        &self.references().mentions
    }

    pub fn as_script(&self) -> Option<&Script> {
        match &self.role {
            Role::Script(script) => Some(script),
            _ => None,
        }
    }

    pub fn is_asset(&self) -> bool {
        matches!(self.role, Role::Asset(_))
    }

    pub fn as_template(&self) -> Option<&Template> {
        match &self.role {
            Role::Template(template) => Some(template),
            _ => None,
        }
    }

    pub fn script(&self) -> &Script {
        self.as_script().expect("only scripts import and are imported")
    }

    pub fn facts(&self) -> &Facts {
        &self.script().facts
    }

    pub fn kind(&self) -> ScriptKind {
        self.script().kind
    }

    /// Whether it is a script that the runtime runs, as opposed to the host.
    pub fn is_module(&self) -> bool {
        self.as_script().is_some_and(|script| script.kind != ScriptKind::Native)
    }

    /// Whether the runtime connects its imports and exports.
    pub fn has_bindings(&self) -> bool {
        matches!(self.kind(), ScriptKind::Chunk | ScriptKind::Mixed)
    }

    /// Whether it was written with `import` or `export`, and ships as CommonJS.
    pub fn is_converted(&self) -> bool {
        !self.has_bindings() && matches!(self.facts().form, Form::Esm | Form::Mixed { .. })
    }

    pub fn is_commonjs(&self) -> bool {
        self.kind() != ScriptKind::Chunk
    }

    /// Whether the host finds it by a path. A module that is only imported is found by its ID instead.
    pub fn has_host_path(&self) -> bool {
        !self.is_module() || self.unit.is_some() || self.script().is_required
    }

    /// Whether it is a script that may run though no other names it.
    pub fn is_root_script(&self) -> bool {
        self.as_script().is_some_and(|script| self.unit.is_some() || self.pin.is_some() || script.is_computed_target)
    }

    /// The requests of a script that lead to a file.
    pub fn requests(&self) -> impl Iterator<Item = (&Request, Requested)> {
        let Script { facts, targets, .. } = self.script();
        facts.requests.iter().zip(targets).filter_map(|(request, target)| Some((request, (*target)?)))
    }

    /// The module of a static request.
    pub fn imported(&self, request: usize) -> FileId {
        self.script().targets[request].expect("a static import with no file is given a stand-in").node
    }

    pub fn targets_where(&self, wanted: impl Fn(EdgeKind) -> bool) -> impl Iterator<Item = FileId> {
        self.edges.iter().filter(move |edge| wanted(edge.kind)).map(|edge| edge.target)
    }

    pub fn static_imports(&self) -> impl Iterator<Item = FileId> {
        self.targets_where(|kind| kind == EdgeKind::Import)
    }

    pub fn dynamic_imports(&self) -> impl Iterator<Item = FileId> {
        self.targets_where(|kind| kind == EdgeKind::DynamicImport)
    }

    pub fn requires(&self) -> impl Iterator<Item = FileId> {
        self.targets_where(|kind| kind == EdgeKind::Require)
    }

    /// The scripts that must be at hand when it runs.
    pub fn synchronous_needs(&self) -> impl Iterator<Item = FileId> {
        self.targets_where(|kind| matches!(kind, EdgeKind::Import | EdgeKind::Require))
    }

    /// Those of them that are sure to run with it.
    pub fn sure_needs(&self) -> impl Iterator<Item = FileId> {
        let is_sure = |request: &Request| request.certainty == Certainty::Always && !request.is_deferred;
        self.requests().filter(move |(request, _)| is_sure(request)).map(|(_, target)| target.node)
    }

    /// The scripts that it may load, now or later.
    pub fn loaded_scripts(&self) -> impl Iterator<Item = FileId> {
        use EdgeKind::{DynamicImport, Import, Require, RequireAsync};
        self.targets_where(|kind| matches!(kind, Import | DynamicImport | Require | RequireAsync))
    }

    pub fn markup(&self) -> impl Iterator<Item = FileId> {
        self.targets_where(|kind| kind == EdgeKind::Markup)
    }

    pub fn components(&self) -> impl Iterator<Item = FileId> {
        self.targets_where(|kind| matches!(kind, EdgeKind::Component { .. }))
    }
}
