//! Making functions, and calling them.

use swc_ecma_ast::{ArrowFunctionBody, Ident, Pat, Stmt};

use super::Machine;
use super::doubt::Flow;
use super::heap::{Callable, Code, Elements, FrameId, ObjectId, Property, Receiver};
use super::patterns::Purpose;
use super::value::{Key, Value, key};
use crate::graph::EffectKind;

/// A call that has not returned.
pub struct Activation {
    pub function: ObjectId,
    /// `this`, and then the arguments.
    inputs: Vec<Value>,
    is_in_doubt: bool,
    returned: Option<Value>,
    /// What it is taken to return where it calls itself, and whether it has done so.
    assumed: Option<Value>,
    has_recursed: bool,
}

impl<'a> Machine<'a> {
    pub(super) fn make_function(&mut self, code: Code<'a>, home: Option<ObjectId>) -> ObjectId {
        let function = self.make(Value::builtin("Function.prototype"));
        self.objects[function].origin = code.span();
        self.kept_frames = self.kept_frames.max(self.task.frame + 1);
        self.objects[function].callable = Some(Callable::Code { code, closure: self.task.frame, home });
        function
    }

    pub(super) fn make_callable(&mut self, callable: Callable<'a>) -> Value {
        let function = self.make(Value::builtin("Function.prototype"));
        self.objects[function].callable = Some(callable);
        Value::Object(function)
    }

    /// A function or class that can call itself by `name`.
    pub(super) fn with_own_name(&mut self, name: Option<&Ident>, make: impl FnOnce(&mut Self) -> ObjectId) -> Value {
        let Some(name) = name else { return Value::Object(make(self)) };
        self.in_frame(self.task.frame, None, None, |machine| {
            let made = Value::Object(make(machine));
            machine.declare(name, made.clone());
            made
        })
    }

    /// Few functions are constructors, so each gets its `prototype` when that is first asked for.
    pub(super) fn ensure_prototype(&mut self, function: ObjectId) {
        let object = &self.objects[function];
        let name = "prototype".into();
        if matches!(object.callable, Some(Callable::Code { .. })) && !object.properties.contains_key(&name) {
            let birth = object.birth;
            let prototype = self.make_plain();
            self.objects[prototype].birth = birth;
            self.objects[prototype].properties.insert("constructor".into(), Property::hidden(Value::Object(function)));
            self.objects[function].properties.insert(name, Property::hidden(Value::Object(prototype)));
        }
    }

    pub(super) fn call_method(&mut self, target: &Value, name: &Key, arguments: &Elements) -> Value {
        self.call_each_choice(target, |machine, this| {
            Some(match (this, machine.get(this, name)) {
                (Value::Undefined | Value::Null, _) => return None,
                (_, Value::Data) => machine.call_on_data(this, name.as_deref(), arguments),
                (_, Value::Anything) => machine.call_host(name.as_deref()),
                (_, method) => machine.call(&method, this, arguments),
            })
        })
    }

    pub(super) fn call(&mut self, callee: &Value, this: &Value, arguments: &Elements) -> Value {
        let receiver = Receiver { this: this.clone(), arguments: arguments.clone(), ..Receiver::default() };
        self.call_each_choice(callee, |machine, choice| machine.invoke(choice, receiver.clone()))
    }

    pub(super) fn construct(&mut self, callee: &Value, arguments: &Elements, new_target: Option<&Value>) -> Value {
        self.call_each_choice(callee, |machine, choice| {
            let new_target = new_target.unwrap_or(choice).clone();
            let prototype = machine.get(&new_target, &key("prototype"));
            let this = Value::Object(machine.make(prototype));
            machine
                .initialise(choice, Receiver { this, arguments: arguments.clone(), new_target, ..Receiver::default() })
        })
    }

    /// Runs a constructor on the `this` of `receiver`, and returns the object that `new` gives.
    pub(super) fn initialise(&mut self, constructor: &Value, receiver: Receiver) -> Option<Value> {
        let this = receiver.this.clone();
        let returned = self.invoke(constructor, receiver)?;
        Value::any_of(returned.choices().iter().map(|choice| match choice {
            Value::Object(_) | Value::Builtin(_) | Value::Anything => choice.clone(),
            _ => this.clone(),
        }))
    }

    /// `None` if `callee`, which is one value, cannot be called.
    fn invoke(&mut self, callee: &Value, receiver: Receiver) -> Option<Value> {
        self.step(Some(Value::Anything), |machine| match callee {
            Value::Object(function) => Some(match machine.objects[*function].callable.clone()? {
                Callable::Code { code, closure, .. } if machine.is_registrar(code, closure) => machine.register(),
                Callable::Code { code, closure, home } => {
                    machine.activate(*function, code, closure, Receiver { function: callee.clone(), home, ..receiver })
                }
                Callable::Bound { target, this, mut arguments } => {
                    arguments.append(receiver.arguments);
                    match receiver.new_target {
                        Value::Undefined => machine.call(&target, &this, &arguments),
                        _ => machine.construct(&target, &arguments, None),
                    }
                }
                Callable::Constant(value) => value,
            }),
            Value::Builtin(path) => Some(machine.call_builtin(path, &receiver)),
            Value::Data => Some(machine.call_on_data(&receiver.this, None, &receiver.arguments)),
            Value::Anything => Some(machine.effect(EffectKind::Call)),
            _ => None,
        })
    }

    fn activate(&mut self, function: ObjectId, code: Code<'a>, closure: FrameId, receiver: Receiver) -> Value {
        let Receiver { this, arguments, .. } = &receiver;
        let inputs: Vec<_> = [this].into_iter().chain(&arguments.known).chain(&arguments.others).cloned().collect();
        let is_in_doubt = !self.task.doubt.is_absent();
        let is_same = |call: &Activation| {
            call.function == function
                && call.is_in_doubt
                && call.inputs.len() == inputs.len()
                && call.inputs.iter().zip(&inputs).all(|(one, other)| self.is_alike(one, other))
        };
        // Whatever such a call does, the one that is under way is seen to do.
        if let Some(running) = self.task.calls.iter().position(is_same) {
            let running = &mut self.task.calls[running];
            running.has_recursed = true;
            return running.assumed.clone().unwrap_or_default();
        }
        self.task.calls.push(Activation {
            function,
            inputs,
            is_in_doubt,
            returned: None,
            assumed: None,
            has_recursed: false,
        });
        let mut value = self.run_to_return(code, closure, receiver.clone());
        if self.running().has_recursed {
            let birth = self.birth();
            self.repeat(|machine| {
                machine.running().assumed = value.clone();
                let again = machine.run_to_return(code, closure, receiver.clone());
                value = again.map(|again| machine.widened(birth, value.as_ref(), &again)).or(value.take());
            });
        }
        self.task.calls.pop();
        match code {
            Code::Function(function) if function.is_generator => Value::Object(self.make(Value::Anything)),
            Code::Function(function) if function.is_async => self.make_promise(),
            Code::Arrow(arrow) if arrow.is_async => self.make_promise(),
            _ => value.unwrap_or_default(),
        }
    }

    fn running(&mut self) -> &mut Activation {
        self.task.calls.last_mut().expect("a call is under way")
    }

    /// `None` if it is sure to throw.
    fn run_to_return(&mut self, code: Code<'a>, closure: FrameId, receiver: Receiver) -> Option<Value> {
        let mark = self.task.doubt.mark();
        let flow = self.run_code(code, closure, receiver);
        self.land(mark, Flow::Return, |_| true);
        Value::any_of(
            self.running().returned.take().into_iter().chain((flow == Flow::Next).then_some(Value::Undefined)),
        )
    }

    fn run_code(&mut self, code: Code<'a>, closure: FrameId, receiver: Receiver) -> Flow {
        let extent = Some(code.span());
        let arguments = receiver.arguments.clone();
        match code {
            // Its body runs when something asks for its values, which is an effect.
            Code::Function(function) if function.is_generator => Flow::Next,
            Code::Function(function) => self.in_frame(closure, extent, Some(receiver), |machine| {
                let body = function.body.as_ref().map_or(&[][..], |body| &body.stmts);
                machine.run_body(function.params.iter().map(|parameter| &parameter.pat), &arguments, body)
            }),
            Code::Arrow(arrow) => self.in_frame(closure, extent, None, |machine| match &*arrow.body {
                ArrowFunctionBody::FunctionBody(body) => machine.run_body(&arrow.params, &arguments, &body.stmts),
                ArrowFunctionBody::Expr(value) => {
                    machine.run_body(&arrow.params, &arguments, &[]);
                    let value = machine.evaluate(value);
                    machine.give_back(value)
                }
            }),
            Code::Class(class) => {
                self.in_frame(closure, extent, Some(receiver), |machine| machine.run_constructor(class))
            }
        }
    }

    pub(super) fn run_body(
        &mut self,
        parameters: impl IntoIterator<Item = &'a Pat>,
        arguments: &Elements,
        body: &'a [Stmt],
    ) -> Flow {
        self.bind_list(parameters.into_iter().map(Some), arguments, Purpose::Declare);
        self.run_block(body)
    }

    pub(super) fn give_back(&mut self, value: Value) -> Flow {
        if let Some(call) = self.task.calls.last_mut() {
            call.returned = Value::any_of(call.returned.take().into_iter().chain([value]));
        }
        Flow::Return
    }

    /// Runs each function among `arguments` as one that is called any number of times with `given`. Returns what they return.
    pub(super) fn call_back(&mut self, arguments: &Elements, given: &Value) -> Option<Value> {
        let is_callable = |choice: &Value| Some(self.type_of(choice) == Some("function") || *choice == Value::Anything);
        let callbacks = arguments.any()?.narrowed(is_callable)?;
        let mut results = None;
        self.repeat(|machine| {
            let result = machine.call(&callbacks, &Value::Anything, &Elements::some_of(Some(given.clone())));
            results = Value::any_of(results.take().into_iter().chain([result]));
        });
        results
    }
}
