//! Objects, and the frames that hold variables.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use swc_atoms::Atom;
use swc_ecma_ast::{ArrowExpr, Class, Function};

use super::program::Program;
pub use super::value::ObjectId;
use super::value::Value;
use crate::base::span::Span;
use crate::syntax::js::scope::BindingId;

pub type ModuleId = usize;
pub type FrameId = usize;

/// Who made an object or a frame, and when.
#[derive(Clone, Copy)]
pub struct Birth {
    /// The module that was loading.
    pub owner: ModuleId,
    pub time: u32,
}

pub struct Object<'a> {
    pub birth: Birth,
    /// Where it was made. Objects from one place are alike enough to end a search for new values.
    pub origin: Span,
    pub properties: IndexMap<Atom, Property, FxBuildHasher>,
    /// What has been written under names that are not known.
    pub strays: Option<Value>,
    /// Of an array, a map or a set.
    pub elements: Option<Elements>,
    /// Whether a write to it may be refused.
    pub is_frozen: bool,
    pub prototype: Value,
    pub callable: Option<Callable<'a>>,
    /// The ES module whose exports it shows.
    pub namespace_of: Option<ModuleId>,
}

#[derive(Clone, Default)]
pub struct Property {
    /// `None` for an accessor.
    pub value: Option<Value>,
    pub getter: Option<Value>,
    pub setter: Option<Value>,
    pub is_hidden: bool,
    /// Whether the code that adds it may not have run.
    pub may_be_absent: bool,
}

impl Property {
    pub fn of(value: Value) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    /// One that `Object.keys` does not list.
    pub fn hidden(value: Value) -> Self {
        Self { is_hidden: true, ..Self::of(value) }
    }
}

/// The members of a list: some that are known in order, and then any number of others.
#[derive(Clone, Default)]
pub struct Elements {
    pub known: Vec<Value>,
    pub others: Option<Value>,
}

impl Elements {
    pub fn exactly(known: impl IntoIterator<Item = Value>) -> Self {
        Self { known: known.into_iter().collect(), others: None }
    }

    pub fn some_of(others: Option<Value>) -> Self {
        Self { known: Vec::new(), others }
    }

    pub fn get(&self, index: usize) -> Value {
        let other = || self.others.as_ref().map_or(Value::Undefined, |others| others.or(&Value::Undefined));
        self.known.get(index).cloned().unwrap_or_else(other)
    }

    /// `None` if it is empty.
    pub fn any(&self) -> Option<Value> {
        Value::any_of(self.known.iter().chain(&self.others).cloned())
    }

    pub fn length(&self) -> Value {
        if self.others.is_some() { Value::Primitive } else { Value::Number(self.known.len() as f64) }
    }

    pub fn from(&self, start: usize) -> Self {
        Self { known: self.known.iter().skip(start).cloned().collect(), others: self.others.clone() }
    }

    pub fn append(&mut self, more: Self) {
        if self.others.is_some() {
            self.others = Value::any_of(self.others.take().into_iter().chain(more.any()));
        } else {
            self.known.extend(more.known);
            self.others = more.others;
        }
    }
}

#[derive(Clone)]
pub enum Callable<'a> {
    Code {
        code: Code<'a>,
        closure: FrameId,
        home: Option<ObjectId>,
    },
    Bound {
        target: Value,
        this: Value,
        arguments: Elements,
    },
    /// It returns this value and does nothing else.
    Constant(Value),
}

#[derive(Clone, Copy)]
pub enum Code<'a> {
    Function(&'a Function),
    Arrow(&'a ArrowExpr),
    Class(&'a Class),
}

impl Code<'_> {
    pub fn span(self) -> Span {
        match self {
            Self::Function(function) => Span::of(function),
            Self::Arrow(arrow) => Span::of(arrow),
            Self::Class(class) => Span::of(class),
        }
    }
}

/// The variables of one run of a script, of a function, or of a turn of a loop.
#[derive(Clone)]
pub struct Frame<'a> {
    pub birth: Birth,
    pub parent: Option<FrameId>,
    pub program: &'a Program,
    /// The module whose text the code is.
    pub module: ModuleId,
    /// The text whose `var`s live here. `None` for a turn of a loop.
    pub extent: Option<Span>,
    pub variables: FxHashMap<BindingId, Value>,
    /// `None` where `this` is that of the code around.
    pub receiver: Option<Receiver>,
    /// How many branches were open when it began.
    pub open_branches: usize,
}

#[derive(Clone, Default)]
pub struct Receiver {
    pub this: Value,
    pub arguments: Elements,
    pub arguments_object: Option<ObjectId>,
    pub new_target: Value,
    /// The function that is running, and the object whose method it is.
    pub function: Value,
    pub home: Option<ObjectId>,
}
