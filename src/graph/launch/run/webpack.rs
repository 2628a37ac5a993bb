//! webpack's registry of modules, and the ways in which frameworks register a page. Neither is an effect.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::CallExpr;

use super::Machine;
use super::heap::{Callable, Code, Elements, FrameId, Property};
use super::value::{Key, Value, key};
use crate::base::ids::FileId;
use crate::graph::EffectKind;
use crate::scan::webpack::{self, Chunk, Factory};

/// The path of webpack's `require`, among the built-ins.
pub const REQUIRE: &str = "webpack";

pub type Factories<'a> = FxHashMap<Atom, Factory<'a>>;

impl<'a> Machine<'a> {
    /// If `call` adds a chunk to the registry, starts its entries.
    pub(super) fn push_chunk(&mut self, call: &'a CallExpr) -> bool {
        let Some(chunk) = Chunk::of(call) else { return false };
        let Some(start) = chunk.start else { return true };
        let start = self.evaluate(start);
        if self.type_of(&start) == Some("function") {
            self.call(&start, &Value::Undefined, &Elements::exactly([Value::builtin(REQUIRE)]));
        } else {
            // webpack 4 lists each entry with the chunks that it waits for.
            for entry in self.iterate(&start).known {
                let id = self.get(&entry, &key("0"));
                self.require_by_id(&id);
            }
        }
        true
    }

    fn require_by_id(&mut self, id: &Value) -> Value {
        let Some(id) = id.spelled() else { return self.effect(EffectKind::Call) };
        if let Some(module) = self.modules.of_webpack.get(&id) {
            return self.loaded(*module);
        }
        let chunks = self.modules.chunks.get(&id).cloned().unwrap_or_default();
        let here = self.modules.list[self.frame().module].script;
        let chunk = chunks.iter().copied().find(|chunk| *chunk == here).or(chunks.first().copied());
        let Some((chunk, factory)) = chunk.and_then(|chunk| Some((chunk, self.factory(chunk, &id)?))) else {
            return self.effect(EffectKind::Call);
        };
        let is_private = chunks.len() == 1 && self.graph[chunk].unit.is_some();
        let begin = |machine: &mut Self, module: super::ModuleId| {
            machine.modules.list[module].id = Some(id.clone());
            machine.modules.of_webpack.insert(id, module);
            machine.modules.list[module].is_private = is_private;
        };
        let module = self.run_module(chunk, Some(factory.span()), begin, |machine| {
            let [holder, exports] = ["module", "exports"].map(|name| machine.local(machine.task.module, name));
            let code = match factory {
                Factory::Function(function) => Code::Function(function),
                Factory::Arrow(arrow) => Code::Arrow(arrow),
            };
            let function = Value::Object(machine.make_function(code, None));
            machine.call(&function, &exports, &Elements::exactly([holder, exports.clone(), Value::builtin(REQUIRE)]));
            super::doubt::Flow::Next
        });
        self.loaded(module)
    }

    fn factory(&mut self, chunk: FileId, id: &Atom) -> Option<Factory<'a>> {
        let program = self.programs.get(chunk)?;
        let entries = || webpack::Registry::of(&program.parsed.module).modules.into_iter();
        let all = || entries().map(|entry| (entry.id, entry.factory)).collect();
        self.factories.entry(chunk).or_insert_with(all).get(id).copied()
    }

    /// A call of webpack's `require`, or of the helper that it has under `name`.
    pub(super) fn call_webpack(&mut self, name: &str, arguments: &Elements) -> Value {
        let [first, second, third] = [0, 1, 2].map(|index| arguments.get(index));
        match (name, &first) {
            ("", _) => return self.require_by_id(&first),
            ("r", Value::Object(exports)) => {
                self.define(*exports, &key("__esModule"), Property::hidden(Value::Bool(true)))
            }
            ("d", Value::Object(exports)) if third != Value::Undefined => {
                self.define(*exports, &second.to_key(), Property { getter: Some(third), ..Property::default() });
            }
            ("d", Value::Object(exports)) => {
                let names = self.names(&second, false);
                self.for_each_name(names, |machine, name| {
                    let getter = Some(machine.get(&second, name));
                    machine.define(*exports, name, Property { getter, ..Property::default() });
                });
            }
            ("n", _) => return self.default_getter(first),
            ("o", _) => return Value::from_answer(self.has_own(&first, &second.to_key())),
            ("nmd" | "hmd", _) => return first,
            ("t", _) => return Value::Anything,
            ("O", _) if third == Value::Undefined => {}
            ("O", _) => return self.call(&third, &Value::Undefined, &Elements::default()),
            _ => return self.effect(EffectKind::Call),
        }
        Value::Undefined
    }

    fn default_getter(&mut self, exports: Value) -> Value {
        let default = self.get(&exports, &key("default"));
        let is_module = self.get(&exports, &key("__esModule")).is_truthy();
        let value = is_module.map_or(default.or(&exports), |is_module| if is_module { default } else { exports });
        let getter = self.make_callable(Callable::Constant(value.clone()));
        self.set(&getter, &key("a"), value);
        getter
    }

    /// What the app's framework keeps under `name`, on whichever object.
    pub(super) fn framework_member(&mut self, name: &Key) -> Option<Value> {
        let framework = self.graph.project.framework?;
        let name = name.as_deref()?;
        if framework.registrars().contains(&name) {
            Some(Value::builtin("Page"))
        } else {
            framework.registration_keys().contains(&name).then(|| Value::Object(self.make_plain()))
        }
    }

    /// Whether a write is a step of registering a page or a chunk.
    pub(super) fn is_framework_key(&self, target: &Value, name: &Key) -> bool {
        let is_own = |name: &Atom| {
            self.graph.project.framework.is_some_and(|it| it.registration_keys().contains(&name.as_str()))
        };
        *target == Value::builtin(REQUIRE) || name.as_ref().is_some_and(is_own)
    }

    /// Whether `code` is the function of the framework's that makes a page of the options, under whatever name.
    pub(super) fn is_registrar(&self, code: Code<'_>, closure: FrameId) -> bool {
        let module = self.frames[closure].module;
        let Some(sign) = self.graph.project.framework.and_then(|framework| framework.sign_of_registrar()) else {
            return false;
        };
        let is_called_from_outside = self.frame().module == self.task.module && module != self.task.module;
        is_called_from_outside && code.span().text(self.graph[self.modules.list[module].script].text()).contains(sign)
    }

    /// The page or component is made. Returns what a framework would hand on to the host, or would call to make it.
    pub(super) fn register(&mut self) -> Value {
        for module in &self.modules.loading {
            self.modules.list[*module].registers = true;
        }
        self.make_callable(Callable::Constant(Value::Undefined))
    }
}
