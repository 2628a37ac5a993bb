//! The modules that a launch loads, and what each is seen to do.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use swc_atoms::Atom;

use super::heap::{FrameId, ModuleId, ObjectId};
use crate::base::ids::{FileId, IdVec};
use crate::base::retention::Retention;
use crate::base::search;
use crate::base::span::Span;
use crate::graph::{Effect, EffectKind, Graph, Node};

/// A script, or one of the modules in a chunk of webpack's.
pub struct Module {
    pub script: FileId,
    pub is_whole_script: bool,
    /// The first thing that it does itself which others can see.
    pub effect: Option<Effect>,
    /// In order.
    pub loads: Vec<Load>,
    /// Whether it calls `Page` or `Component`, which it can do only when the host is loading an entry.
    pub registers: bool,
    /// Whether code that was not followed may have changed its state since it was loaded.
    is_disturbed: bool,
    /// Its ID in webpack's registry.
    pub(super) id: Option<Atom>,
    /// Whether its state is its unit's alone, or its family's. For a whole script, the graph tells that.
    pub(super) is_private: bool,
    /// An object with its `module` and `exports`.
    pub(super) locals: ObjectId,
    pub(super) frame: Option<FrameId>,
}

#[derive(Clone, Copy)]
pub struct Load {
    pub module: ModuleId,
    pub is_sure: bool,
}

pub struct Modules {
    pub list: Vec<Module>,
    pub of_script: IdVec<FileId, Option<ModuleId>>,
    pub(super) of_webpack: FxHashMap<Atom, ModuleId>,
    /// The chunks that define each of webpack's modules.
    pub(super) chunks: FxHashMap<Atom, Vec<FileId>>,
    /// Those that have begun and not ended, the outermost first.
    pub(super) loading: Vec<ModuleId>,
    /// The scripts that app.js may load. What it does with them in `onLaunch` is not followed.
    of_app: search::Found<FileId>,
    /// Through which scripts alone each is reached. `None` is the host.
    reach: OnceCell<Retention<Option<FileId>>>,
    /// Each writer, with where it wrote to the state of a module that nothing else sees.
    private_writes: FxHashMap<(ModuleId, ModuleId), Span>,
}

impl Modules {
    pub(super) fn new(graph: &Graph<'_>) -> Self {
        let mut chunks: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for script in graph.scripts() {
            for module in &graph[script].facts().webpack.modules {
                chunks.entry(module.id.clone()).or_default().push(script);
            }
        }
        Self {
            list: Vec::new(),
            of_script: graph.scripts().map(|_| None).collect(),
            of_webpack: FxHashMap::default(),
            chunks,
            loading: Vec::new(),
            of_app: graph.closure(graph.app().map(|app| app.script), Node::synchronous_needs),
            reach: OnceCell::new(),
            private_writes: FxHashMap::default(),
        }
    }

    pub(super) fn begin(&mut self, script: FileId, is_whole_script: bool, locals: ObjectId) -> ModuleId {
        self.loading.push(self.list.len());
        self.list.push(Module {
            script,
            is_whole_script,
            effect: None,
            loads: Vec::new(),
            registers: false,
            is_disturbed: false,
            id: None,
            is_private: false,
            locals,
            frame: None,
        });
        self.list.len() - 1
    }

    pub(super) fn end(&mut self) {
        let module = self.loading.pop().expect("it has begun");
        let Module { script, is_whole_script, effect, .. } = self.list[module];
        if effect.is_some() || (is_whole_script && self.of_app.contains(&script)) {
            self.disturb(module);
        }
    }

    /// Marks `module`, and all that it has loaded, as used by code that was not followed.
    pub(super) fn disturb(&mut self, module: ModuleId) {
        let mut pending = vec![module];
        while let Some(next) = pending.pop() {
            let next = &mut self.list[next];
            if !std::mem::replace(&mut next.is_disturbed, true) {
                pending.extend(next.loads.iter().map(|load| load.module));
            }
        }
    }

    pub(super) fn is_disturbed(&self, module: ModuleId) -> bool {
        self.list[module].is_disturbed && self.loading.last() != Some(&module)
    }

    /// Whether the module that is loading may write to what `owner` has made, with nobody the wiser. That is so if every
    /// way to `owner` leads through a module that is loading, as when the files of one library fill each other's tables.
    pub(super) fn allow_write(&mut self, graph: &Graph<'_>, owner: ModuleId, position: Span) -> bool {
        let Module { script, is_whole_script, is_private, .. } = self.list[owner];
        let is_kept_by = |keeper: &ModuleId| {
            let reach = self.reach.get_or_init(|| reach(graph));
            let ends = [self.list[*keeper].script, script].map(Some);
            ends.iter().all(|end| reach.contains(*end)) && reach.keeps(ends[0], ends[1])
        };
        let is_allowed = if is_whole_script { self.loading.iter().any(is_kept_by) } else { is_private };
        if is_allowed {
            let writer = *self.loading.last().expect("only a module writes");
            self.private_writes.entry((writer, owner)).or_insert(position);
        }
        is_allowed
    }

    /// A module with an effect may have handed out the state that seemed to be private.
    pub(super) fn finish(mut self) -> Self {
        let mut writes = Vec::from_iter(std::mem::take(&mut self.private_writes));
        writes.sort_unstable();
        while let Some(index) = writes.iter().position(|((_, owner), _)| self.list[*owner].is_disturbed) {
            let ((writer, _), span) = writes.remove(index);
            let script = self.list[writer].script;
            self.list[writer].effect.get_or_insert(Effect { script, span, kind: EffectKind::Write });
            self.disturb(writer);
        }
        self
    }
}

fn reach(graph: &Graph<'_>) -> Retention<Option<FileId>> {
    let is_root = |script: &FileId| graph[*script].is_root_script() || graph[*script].script().is_orphan;
    let next = |script: Option<FileId>| -> Vec<_> {
        match script {
            Some(script) => graph[script].loaded_scripts().map(Some).collect(),
            None => graph.scripts().filter(is_root).map(Some).collect(),
        }
    };
    Retention::find(None, next, |_| 0)
}
