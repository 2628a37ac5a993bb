//! Runs the top level of scripts in thought, to see whether that changes anything that other scripts can see.
//!
//! Each object remembers which module was loading when it was made. To write to an object of another module, to a
//! global or to a value that is not known is an *effect*, and so is to call what is not known. Where a condition is not
//! known, both branches run *in doubt*: a write then adds to what a variable may hold, and does not replace it.
//!
//! To read an unknown object, be it a property or as a list or as text, is taken to have no effect.

mod builtins;
mod calls;
mod classes;
mod conversions;
mod doubt;
mod expressions;
mod families;
mod heap;
mod loops;
mod modules;
mod operators;
mod patterns;
mod program;
mod properties;
mod scripts;
mod statements;
mod value;
mod variables;
mod webpack;

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;

use self::calls::Activation;
use self::doubt::Doubt;
pub use self::heap::ModuleId;
use self::heap::{Birth, Elements, Frame, FrameId, Object, ObjectId};
pub use self::modules::{Load, Module, Modules};
pub use self::program::Program;
use self::value::Value;
use crate::base::ids::{FileId, IdVec};
use crate::base::memo::Memo;
use crate::base::span::Span;
use crate::graph::{Effect, EffectKind, Graph, Node};
use crate::syntax::js::scope::BindingId;

/// How many expressions and statements the loading of a module may take, and more for each byte of its text.
const LEAST_STEPS: usize = 5_000;
const STEPS_PER_BYTE: usize = 2;

/// How many more one module may take, and all together. That bounds the memory, since no object is ever freed.
const MOST_EXTRA_STEPS: usize = 200_000;
const SPARE_STEPS: usize = 4_000_000;

/// How deep expressions, calls and modules may nest together.
const MOST_DEPTH: usize = 4_000;

pub type ProgramCache = Memo<Option<Arc<Program>>>;

/// The tree of `script`. One that has not been parsed for a launch is not kept.
pub fn program(script: &Node, cache: &ProgramCache) -> Option<Arc<Program>> {
    cache.peek((script.name(), script.file.hash)).unwrap_or_else(|| Program::of(script).map(Arc::new))
}

/// Loads each of `entries`, and tells what every module did that was loaded on the way.
pub fn load_all(graph: &Graph<'_>, entries: &[FileId], cache: &ProgramCache) -> Modules {
    let programs = Programs { graph, cache, parsed: graph.scripts().map(|_| OnceLock::new()).collect() };
    let sure_to_run = graph.closure(entries.iter().copied(), |script| script.sure_needs());
    Vec::from_iter(sure_to_run).into_par_iter().with_max_len(1).for_each(|script| _ = programs.get(script));

    let mut machine = Machine {
        graph,
        programs: &programs,
        modules: Modules::new(graph),
        factories: FxHashMap::default(),
        family_modules: FxHashMap::default(),
        objects: Vec::new(),
        frames: Vec::new(),
        kept_frames: 0,
        caches: FxHashSet::default(),
        task: Task::default(),
        time: 0,
        oldest_change: u32::MAX,
        depth: 0,
        spare_steps: SPARE_STEPS,
    };
    for entry in entries {
        machine.load_entry(*entry);
    }
    machine.modules.finish()
}

struct Programs<'a> {
    graph: &'a Graph<'a>,
    cache: &'a ProgramCache,
    parsed: IdVec<FileId, OnceLock<Option<Arc<Program>>>>,
}

impl Programs<'_> {
    fn get(&self, script: FileId) -> Option<&Program> {
        let node = &self.graph[script];
        let parse = || self.cache.get((node.name(), node.file.hash), || Program::of(node).map(Arc::new));
        self.parsed[script].get_or_init(parse).as_deref()
    }
}

struct Machine<'a> {
    graph: &'a Graph<'a>,
    programs: &'a Programs<'a>,
    modules: Modules,
    /// The modules of the webpack chunks that have been read.
    factories: FxHashMap<FileId, webpack::Factories<'a>>,
    /// For each of webpack's modules that another has written to, whether only one family can see it.
    family_modules: FxHashMap<Atom, bool>,
    objects: Vec<Object<'a>>,
    frames: Vec<Frame<'a>>,
    /// How many of them outlive their calls, since a function or a module may still use the last.
    kept_frames: usize,
    /// The variables that keep an answer of the host's, each with the module whose text declares it.
    caches: FxHashSet<(ModuleId, BindingId)>,
    task: Task,
    /// It advances with each birth, and each time that doubt begins.
    time: u32,
    /// The time of birth of the oldest thing to which a write in doubt has added something new.
    oldest_change: u32,
    depth: usize,
    spare_steps: usize,
}

/// The loading of one module.
#[derive(Default)]
struct Task {
    module: ModuleId,
    frame: FrameId,
    /// What it has last begun in the module's own text.
    position: Span,
    /// What it has last begun in any text.
    origin: Span,
    steps_left: usize,
    doubt: Doubt,
    calls: Vec<Activation>,
}

impl<'a> Machine<'a> {
    /// Notes the first effect of the module that is loading.
    fn effect(&mut self, kind: EffectKind) -> Value {
        let module = &mut self.modules.list[self.task.module];
        module.effect.get_or_insert(Effect { script: module.script, span: self.task.position, kind });
        Value::Anything
    }

    /// Runs `step`, unless that takes too long or goes too deep. Then nothing is known, and it returns `otherwise`.
    fn step<T>(&mut self, otherwise: T, step: impl FnOnce(&mut Self) -> T) -> T {
        if self.task.steps_left == 0 || self.depth == MOST_DEPTH {
            self.task.steps_left = 0;
            self.effect(EffectKind::Unfollowed);
            return otherwise;
        }
        self.task.steps_left -= 1;
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    /// Pays for work that is done on many values at once.
    fn spend(&mut self, steps: usize) {
        self.task.steps_left = self.task.steps_left.saturating_sub(steps / 8);
    }

    fn arrive_at(&mut self, span: Span) {
        self.task.origin = span;
        if self.frame().module == self.task.module {
            self.task.position = span;
        }
    }

    fn frame(&self) -> &Frame<'a> {
        &self.frames[self.task.frame]
    }

    fn birth(&mut self) -> Birth {
        self.time += 1;
        Birth { owner: self.task.module, time: self.time }
    }

    fn make(&mut self, prototype: Value) -> ObjectId {
        let object = Object {
            birth: self.birth(),
            origin: self.task.origin,
            properties: Default::default(),
            strays: None,
            elements: None,
            is_frozen: false,
            prototype,
            callable: None,
            namespace_of: None,
        };
        self.objects.push(object);
        self.objects.len() - 1
    }

    fn make_plain(&mut self) -> ObjectId {
        self.make(Value::builtin("Object.prototype"))
    }

    fn make_array(&mut self, elements: Elements) -> Value {
        self.spend(elements.known.len());
        let array = self.make(Value::builtin("Array.prototype"));
        self.objects[array].elements = Some(elements);
        Value::Object(array)
    }
}
