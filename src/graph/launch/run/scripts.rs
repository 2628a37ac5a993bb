//! Loading scripts: CommonJS, ES modules, and one from the other.

use swc_atoms::Atom;
use swc_ecma_ast::{DefaultDecl, ModuleDecl, ModuleItem};

use super::doubt::Flow;
use super::heap::{Code, Frame, ModuleId, Property, Receiver};
use super::modules::Load;
use super::program::Program;
use super::properties::Names;
use super::value::{Key, Value, key};
use super::{LEAST_STEPS, MOST_EXTRA_STEPS, Machine, STEPS_PER_BYTE, Task};
use crate::base::ids::FileId;
use crate::base::span::Span;
use crate::graph::{EffectKind, Node};
use crate::input::entries::EntryKind;
use crate::scan::{Export, RequestKind};

/// Under this name, `locals` has the value of `export default`.
const DEFAULT: &str = "default";

/// A builtin whose every method has no effect.
const HARMLESS: &str = "console";

impl<'a> Machine<'a> {
    pub(super) fn load_entry(&mut self, entry: FileId) {
        let module = self.load_script(entry);
        if self.graph.entry_kind(entry) == Some(EntryKind::App) {
            self.modules.disturb(module);
        }
    }

    /// Runs a module, whose own top level is sure to run if it is loaded at all.
    pub(super) fn run_module(
        &mut self,
        script: FileId,
        extent: Option<Span>,
        begin: impl FnOnce(&mut Self, ModuleId),
        run: impl FnOnce(&mut Self) -> Flow,
    ) -> ModuleId {
        let module = self.modules.begin(script, extent.is_none(), self.objects.len());
        let extent = extent.unwrap_or(Span::whole(self.graph[script].text()));
        let extra = self.spare_steps.min(MOST_EXTRA_STEPS);
        let steps_left = LEAST_STEPS + extra + STEPS_PER_BYTE * extent.size() as usize;
        let position = Span::at(extent.start);
        let outer = std::mem::replace(&mut self.task, Task { module, position, steps_left, ..Task::default() });
        let [locals, holder, exports] = [(); 3].map(|()| self.make_plain());
        self.define(holder, &key("exports"), Property::of(Value::Object(exports)));
        self.define(locals, &key("module"), Property::of(Value::Object(holder)));
        self.define(locals, &key("exports"), Property::of(Value::Object(exports)));
        begin(self, module);
        if let Some(program) = self.programs.get(script) {
            self.begin_frame(program, extent, Value::Object(exports));
            if run(self) == Flow::Throw {
                self.effect(EffectKind::Unfollowed);
            }
        }
        self.spare_steps = self.spare_steps.saturating_sub(extra.saturating_sub(self.task.steps_left));
        self.task = outer;
        self.modules.end();
        module
    }

    fn begin_frame(&mut self, program: &'a Program, extent: Span, this: Value) {
        let frame = Frame {
            birth: self.birth(),
            parent: None,
            program,
            module: self.task.module,
            extent: Some(extent),
            variables: Default::default(),
            receiver: Some(Receiver { this, ..Receiver::default() }),
            open_branches: 0,
        };
        self.task.frame = self.frames.len();
        self.frames.push(frame);
        self.kept_frames = self.frames.len();
        self.modules.list[self.task.module].frame = Some(self.task.frame);
    }

    fn load_script(&mut self, script: FileId) -> ModuleId {
        if let Some(module) = self.modules.of_script[script] {
            return module;
        }
        let facts = self.graph[script].facts();
        let begin = |machine: &mut Self, module| {
            machine.modules.of_script[script] = Some(module);
            if let (Value::Object(exports), true) =
                (machine.local(module, "exports"), has_exports(&machine.graph[script]))
            {
                machine.objects[exports].namespace_of = Some(module);
                machine.define(exports, &key("__esModule"), Property::hidden(Value::Bool(true)));
            }
        };
        self.run_module(script, None, begin, |machine| {
            // webpack's runtime, whose work is done here without it.
            if facts.webpack.exports_list {
                return Flow::Next;
            }
            // It starts the download of the cold code. Each script only fills a table of its own in it.
            if facts.maker.is_split_runtime {
                machine.effect(EffectKind::Call);
                machine.set(&machine.local(machine.task.module, "module"), &key("exports"), Value::Data);
                return Flow::Next;
            }
            // Nothing that it does can be seen, and nothing that it is asked to do before a library has arrived.
            if machine.graph.project.is_library_loader(machine.graph[script].name()) {
                machine.set(&machine.local(machine.task.module, "module"), &key("exports"), Value::builtin(HARMLESS));
                return Flow::Next;
            }
            machine.run_items(&machine.frame().program.parsed.module.body)
        })
    }

    fn run_items(&mut self, items: &'a [ModuleItem]) -> Flow {
        self.hoist(items.iter().filter_map(|item| match item {
            ModuleItem::Stmt(statement) => statement.as_decl(),
            ModuleItem::ModuleDecl(declaration) => Some(&declaration.as_export_decl()?.decl),
        }));
        for default in items.iter().filter_map(|item| item.as_module_decl()?.as_export_default_decl()) {
            if let DefaultDecl::Fn(declared) = &default.decl {
                let function = Value::Object(self.make_function(Code::Function(&declared.function), None));
                self.export_default(declared.ident.as_ref(), function);
            }
        }
        let node = self.node_of(self.task.module);
        for (request, target) in node.requests().filter(|(request, _)| request.kind == RequestKind::Static) {
            // A deferred module may run at any use of it.
            self.surely_if(!request.is_deferred, |machine| machine.require_script(target.node));
        }
        items.iter().map(|item| self.run_item(item)).find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next)
    }

    fn run_item(&mut self, item: &'a ModuleItem) -> Flow {
        self.arrive_at(Span::of(item));
        match item {
            ModuleItem::Stmt(statement) => return self.run(statement),
            ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => self.run_declaration(&export.decl),
            ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultExpr(export)) => {
                let value = self.evaluate(&export.expr);
                self.export_default(None, value);
            }
            ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(export)) => {
                if let DefaultDecl::Class(declared) = &export.decl {
                    let class = self.class(declared.ident.as_ref(), &declared.class);
                    self.export_default(declared.ident.as_ref(), class);
                }
            }
            ModuleItem::ModuleDecl(_) => {}
        }
        Flow::Next
    }

    fn export_default(&mut self, name: Option<&swc_ecma_ast::Ident>, value: Value) {
        match name {
            Some(name) => self.declare(name, value),
            None => self.define(self.modules.list[self.task.module].locals, &key(DEFAULT), Property::of(value)),
        }
    }

    fn node_of(&self, module: ModuleId) -> &'a Node {
        &self.graph[self.modules.list[module].script]
    }

    /// One of a module's own names: `module` or `exports`.
    pub(super) fn local(&self, module: ModuleId, name: &str) -> Value {
        let property = self.objects[self.modules.list[module].locals].properties.get(&Atom::from(name));
        property.and_then(|property| property.value.clone()).unwrap_or(Value::Data)
    }

    /// What `require` gives for a module that has been loaded.
    pub(super) fn exports_of(&mut self, module: ModuleId) -> Value {
        self.get(&self.local(module, "module"), &key("exports"))
    }

    /// Notes that the module which is loading has asked for `module`, and returns the exports.
    pub(super) fn loaded(&mut self, module: ModuleId) -> Value {
        let load = Load { module, is_sure: self.task.doubt.is_absent() };
        self.modules.list[self.task.module].loads.push(load);
        self.exports_of(module)
    }

    fn require_script(&mut self, script: FileId) -> Value {
        self.step(Value::Anything, |machine| {
            let module = machine.load_script(script);
            machine.loaded(module)
        })
    }

    /// The host's `require`, as `caller` has it.
    pub(super) fn require(&mut self, caller: ModuleId, specifier: &Value) -> Value {
        let script = self.node_of(caller).script();
        let mut requests = script.facts.requests.iter().zip(&script.targets);
        let is_meant = |request: &crate::scan::Request| {
            request.kind == RequestKind::Require && *specifier == Value::text(&request.specifier)
        };
        match requests.find(|(request, _)| is_meant(request)) {
            Some((_, Some(target))) => self.require_script(target.node),
            // It throws, or it is a helper or a library that the host supplies.
            Some((_, None)) => Value::Anything,
            None => self.effect(EffectKind::Call),
        }
    }

    /// The value of the name that `importer` declares at `span`.
    pub(super) fn read_imported(&mut self, importer: ModuleId, span: Span) -> Value {
        let imports = &self.node_of(importer).facts().module.imports;
        imports
            .iter()
            .position(|import| import.span.contains(span))
            .map_or(Value::Anything, |import| self.read_import(importer, import))
    }

    fn read_import(&mut self, importer: ModuleId, import: usize) -> Value {
        let node = self.node_of(importer);
        let import = &node.facts().module.imports[import];
        let Some(module) = self.modules.of_script[node.imported(import.request)] else { return Value::Anything };
        let exports = self.exports_of(module);
        match import.name.as_deref() {
            None => exports,
            Some(DEFAULT) => {
                let is_module = self.get(&exports, &key("__esModule")).is_truthy();
                let default = self.get(&exports, &import.name);
                is_module.map_or(default.or(&exports), |is_module| if is_module { default } else { exports })
            }
            Some(_) => self.get(&exports, &import.name),
        }
    }

    /// `None` unless `module` declares that it exports `name`.
    pub(super) fn read_export(&mut self, module: ModuleId, name: &Key) -> Option<Value> {
        let Some(name) = name else { return Some(Value::Anything) };
        let node = self.node_of(module);
        match node.facts().module.exports.get(name) {
            Some(Export::Import(import)) => {
                Some(self.step(Value::Anything, |machine| machine.read_import(module, *import)))
            }
            Some(Export::Local(slot)) => {
                let variable = self.modules.list[module].frame.and_then(|frame| {
                    Some((
                        frame,
                        self.frames[frame].program.parsed.scopes.top_level(&node.facts().module.locals[*slot].name)?,
                    ))
                });
                Some(
                    variable.map_or(self.local(module, DEFAULT), |(frame, binding)| self.read_variable(frame, binding)),
                )
            }
            None if name == DEFAULT || name == "__esModule" => None,
            None => self.starred(module).into_iter().find_map(|other| {
                let exports = self.exports_of(other);
                let value = self.step(Value::Anything, |machine| machine.get(&exports, &Some(name.clone())));
                (value != Value::Undefined).then_some(value)
            }),
        }
    }

    fn starred(&self, module: ModuleId) -> Vec<ModuleId> {
        let node = self.node_of(module);
        node.facts().module.stars.iter().filter_map(|request| self.modules.of_script[node.imported(*request)]).collect()
    }

    pub(super) fn export_names(&self, module: ModuleId) -> Names {
        let facts = self.node_of(module).facts();
        Names {
            known: facts.module.exports.keys().map(|name| (name.clone(), true)).collect(),
            has_others: !facts.module.stars.is_empty(),
        }
    }
}

fn has_exports(script: &Node) -> bool {
    !script.facts().module.exports.is_empty() || !script.facts().module.stars.is_empty()
}
