//! Where code and values are kept, and what each mentions.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;

use crate::base::ids::FileId;
use crate::base::span::Span;
use crate::passes::libraries::modules::Target;
use crate::syntax::js::scope::BindingId;

pub type PlaceId = usize;

/// A path that takes more steps to follow counts as all that is kept where it has got to.
const MOST_STEPS: usize = 64;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Name {
    Variable(FileId, BindingId),
    Global(Atom),
    /// Its `module`, whose key `exports` has what it exports.
    Module(Target),
    /// The code that runs as it loads.
    TopLevel(Target),
    Library(usize),
    /// What `getApp` returns.
    App,
    /// What is put on prototypes under a name with `$`, as Vue's plugins do.
    Plugins,
}

/// A variable, a property, a function or an expression.
#[derive(Default)]
pub struct Place {
    pub keys: FxHashMap<Atom, PlaceId>,
    /// It may be what these are, or inherit from that.
    pub aliases: Vec<Path>,
    pub mentions: Vec<Mention>,
    /// Whether it is declared as a function, a class or an object, so that no other name has it yet.
    pub is_made_here: bool,
    /// Whether to read it is to call it.
    pub is_getter: bool,
}

#[derive(Clone)]
pub struct Path {
    pub root: PlaceId,
    pub keys: Vec<Atom>,
}

pub struct Mention {
    pub path: Path,
    pub how: How,
    pub script: FileId,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum How {
    /// It may be called at any time later.
    Keeps,
    /// These three happen when the code of the place runs.
    Reads,
    Calls,
    /// Like a call, but the methods of what is made are not handed to anyone.
    Constructs,
}

/// What following a path comes by.
#[derive(Clone, Copy)]
pub enum Stop {
    /// Only what the place itself mentions counts, and not its other keys.
    OnTheWay(PlaceId),
    End(PlaceId),
}

#[derive(Default)]
pub struct Places {
    pub list: Vec<Place>,
    named: FxHashMap<Name, PlaceId>,
}

impl Path {
    pub fn to(root: PlaceId) -> Self {
        Self { root, keys: Vec::new() }
    }

    /// An instance has what its prototype has, so the two are one place.
    pub fn then(mut self, key: &str) -> Self {
        if key != "prototype" {
            self.keys.push(key.into());
        }
        self
    }
}

impl Places {
    pub fn fresh(&mut self) -> PlaceId {
        self.list.push(Place::default());
        self.list.len() - 1
    }

    pub fn find(&self, name: &Name) -> Option<PlaceId> {
        self.named.get(name).copied()
    }

    pub fn named(&mut self, name: Name) -> PlaceId {
        self.find(&name).unwrap_or_else(|| {
            let place = self.fresh();
            self.named.insert(name, place);
            place
        })
    }

    pub fn child(&mut self, parent: PlaceId, key: &str) -> PlaceId {
        let key = Atom::from(key);
        self.list[parent].keys.get(&key).copied().unwrap_or_else(|| {
            let place = self.fresh();
            self.list[parent].keys.insert(key, place);
            place
        })
    }

    /// The place that has just this path, with no regard to other names.
    pub fn make(&mut self, path: &Path) -> PlaceId {
        path.keys.iter().fold(path.root, |parent, key| self.child(parent, key))
    }

    pub fn exports(&mut self, target: Target) -> PlaceId {
        let module = self.named(Name::Module(target));
        self.child(module, "exports")
    }

    pub fn follow(&self, path: &Path) -> Vec<Stop> {
        let mut stops = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![(path.root, path.keys.clone())];
        while let Some((id, keys)) = pending.pop() {
            let place = &self.list[id];
            if seen.len() >= MOST_STEPS {
                stops.push(Stop::End(id));
                continue;
            } else if !seen.insert((id, keys.clone())) {
                continue;
            }
            pending.extend(place.aliases.iter().map(|alias| (alias.root, [&alias.keys[..], &keys].concat())));
            let Some((key, rest)) = keys.split_first() else {
                stops.push(Stop::End(id));
                continue;
            };
            stops.push(Stop::OnTheWay(id));
            pending.extend(place.keys.get(key).map(|child| (*child, rest.to_vec())));
            // The default of a CommonJS module is all its exports. And `f.call` runs `f`.
            if matches!(key.as_str(), "default" | "call" | "apply" | "bind") && !place.keys.contains_key(key) {
                pending.push((id, rest.to_vec()));
            }
        }
        stops
    }
}
