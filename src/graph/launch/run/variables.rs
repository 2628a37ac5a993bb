//! Variables, and the frames that they live in.

use rustc_hash::FxHashMap;
use swc_ecma_ast::Ident;

use super::Machine;
use super::heap::{Frame, FrameId, Receiver};
use super::value::{Value, key};
use crate::base::span::Span;
use crate::graph::EffectKind;
use crate::syntax::js::scope::{BindingId, BindingKind};

impl Machine<'_> {
    /// Runs `run` in a new frame below `parent`.
    pub(super) fn in_frame<T>(
        &mut self,
        parent: FrameId,
        extent: Option<Span>,
        receiver: Option<Receiver>,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let frame = Frame {
            birth: self.birth(),
            parent: Some(parent),
            program: self.frames[parent].program,
            module: self.frames[parent].module,
            extent,
            variables: FxHashMap::default(),
            receiver,
            open_branches: self.task.doubt.open_branches,
        };
        let id = self.frames.len();
        self.frames.push(frame);
        let outer = std::mem::replace(&mut self.task.frame, id);
        let result = run(self);
        self.task.frame = outer;
        self.frames.truncate(id.max(self.kept_frames));
        result
    }

    fn frames_from(&self, frame: FrameId) -> impl Iterator<Item = FrameId> {
        std::iter::successors(Some(frame), |frame| self.frames[*frame].parent)
    }

    pub(super) fn receiver(&self) -> &Receiver {
        let mut receivers = self.frames_from(self.task.frame).filter_map(|frame| self.frames[frame].receiver.as_ref());
        receivers.next().expect("a module's frame has one")
    }

    /// It is made when it is first asked for, since few functions do.
    pub(super) fn arguments_object(&mut self) -> Value {
        let frame = self.frames_from(self.task.frame).find(|frame| self.frames[*frame].receiver.is_some());
        let frame = frame.expect("a module's frame has one");
        if let Some(made) = self.receiver().arguments_object {
            return Value::Object(made);
        }
        let made = self.make(Value::builtin("Object.prototype"));
        self.objects[made].birth = self.frames[frame].birth;
        self.objects[made].elements = Some(self.receiver().arguments.clone());
        self.frames[frame].receiver.as_mut().expect("it has just been found").arguments_object = Some(made);
        Value::Object(made)
    }

    /// The frame that has the variable, or that will once it is given a value.
    fn frame_of(&self, start: FrameId, binding: BindingId) -> FrameId {
        let declared = self.frames[start].program.binding(binding).span;
        let declares = |frame: &FrameId| self.frames[*frame].extent.is_some_and(|extent| extent.contains(declared));
        let holding = self.frames_from(start).find(|frame| self.frames[*frame].variables.contains_key(&binding));
        holding.or_else(|| self.frames_from(start).find(declares)).unwrap_or(start)
    }

    pub(super) fn read_name(&mut self, name: &Ident) -> Value {
        match self.frame().program.binding_of(name) {
            Some(binding) => self.read_variable(self.task.frame, binding),
            None => self.read_global(&name.sym),
        }
    }

    pub(super) fn read_variable(&mut self, start: FrameId, binding: BindingId) -> Value {
        let program = self.frames[start].program;
        if program.binding(binding).kind == BindingKind::Import {
            return self.read_imported(self.frames[start].module, program.binding(binding).span);
        }
        let frame = &self.frames[self.frame_of(start, binding)];
        if self.caches.contains(&(frame.module, binding)) {
            return Value::Data;
        } else if self.modules.is_disturbed(frame.birth.owner) && program.rebound.contains(&binding) {
            return Value::Anything;
        }
        frame.variables.get(&binding).cloned().unwrap_or_default()
    }

    /// Gives a name the value that it is declared with.
    pub(super) fn declare(&mut self, name: &Ident, value: Value) {
        let Some(binding) = self.frame().program.binding_of(name) else { return };
        if self.frame().program.binding(binding).kind != BindingKind::Var {
            self.frames[self.task.frame].variables.insert(binding, value);
            return;
        }
        // An early `return` puts the rest of a function in doubt, but the code that took it reads no variable.
        let frame = self.frame_of(self.task.frame, binding);
        let is_outside_branches = self.frames[frame].open_branches == self.task.doubt.open_branches;
        if is_outside_branches && !self.frames[frame].variables.contains_key(&binding) {
            self.frames[frame].variables.insert(binding, value);
        } else {
            self.write_name(name, value);
        }
    }

    pub(super) fn write_name(&mut self, name: &Ident, value: Value) {
        let Some(binding) = self.frame().program.binding_of(name) else {
            return self.write_global(name, value);
        };
        let frame = self.frame_of(self.task.frame, binding);
        let Frame { birth, variables, .. } = &self.frames[frame];
        let (birth, old) = (*birth, variables.get(&binding).cloned().unwrap_or_default());
        self.note_write(birth, Some((&old, &value)));
        let value = if self.task.doubt.covers(birth) { self.widened(birth, Some(&old), &value) } else { value };
        self.frames[frame].variables.insert(binding, value);
    }

    /// Whether `name` only keeps what the host has told one function, to save asking again. No other code can see it filled.
    pub(super) fn fill_cache(&mut self, name: &Ident) -> bool {
        let Frame { program, module, .. } = *self.frame();
        let binding = program.binding_of(name).filter(|binding| program.is_cache(*binding));
        self.caches.extend(binding.map(|binding| (module, binding)));
        binding.is_some()
    }

    fn write_global(&mut self, name: &Ident, value: Value) {
        match name.sym.as_str() {
            "exports" | "module" => {
                let locals = Value::Object(self.modules.list[self.frame().module].locals);
                self.set(&locals, &key(&name.sym), value);
            }
            _ => _ = self.effect(EffectKind::Write),
        }
    }
}
