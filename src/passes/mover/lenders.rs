//! A *lender* hands its variables to moved code once, so that no stub has to pass them.
//!
//! The file is one. So is a function that holds many moved ones, such as the wrapper of a UMD library or of a module
//! of webpack's. Each run of it makes a table of its own, so it does not matter how often it runs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::subject::Subject;
use crate::base::span::Span;
use crate::syntax::js::functions::Func;
use crate::syntax::js::scope::{Binding, BindingId, ScopeId, ScopeKind, Scopes, TOP_LEVEL};

/// Each depth takes a name for its table.
pub const MAX_DEPTH: usize = 3;

/// Rough sizes in bytes: of the statement that makes a table, of a variable in a list, and of a stub.
const LENDER_COST: usize = 40;
const VARIABLE_COST: usize = 4;
const STUB_COST: usize = 20;

pub type LenderId = usize;

pub const FILE: LenderId = 0;

pub struct Lender {
    /// Its entry in its parent's table.
    pub number: usize,
    pub body: Span,
    pub code_start: u32,
    pub is_strict: bool,
    pub parent: LenderId,
    pub depth: usize,
}

pub struct Lenders {
    /// In the order of the text.
    pub all: Vec<Lender>,
    by_function: FxHashMap<ScopeId, LenderId>,
}

/// How the functions that are to move lean on one function around them.
#[derive(Default)]
struct Leaning {
    /// One for each function and each variable that it uses.
    uses: usize,
    variables: FxHashSet<BindingId>,
    declarations: usize,
}

impl Leaning {
    /// A declaration in a lender may go whole, with no stub.
    fn is_worth_a_lender(&self) -> bool {
        VARIABLE_COST * (self.uses - self.variables.len()) + STUB_COST * self.declarations > LENDER_COST
    }
}

impl Lenders {
    pub fn only_the_file(subject: Subject<'_>) -> Self {
        let file = Lender {
            number: 0,
            body: Span::whole(subject.text),
            code_start: 0,
            is_strict: subject.traits.is_strict,
            parent: FILE,
            depth: 0,
        };
        Self { all: vec![file], by_function: FxHashMap::from_iter([(TOP_LEVEL, FILE)]) }
    }

    /// The lenders that suit `moving`. `number` gives a function its entry in a table, or refuses it as a lender.
    pub fn choose(subject: Subject<'_>, moving: &[&Func], number: impl Fn(&Func) -> Option<usize>) -> Self {
        let scopes = &subject.parsed.scopes;
        let scope_of = function_scopes(scopes);
        let leanings = leanings(scopes, moving, &scope_of);
        let mut lenders = Self::only_the_file(subject);
        for function in subject.functions.iter() {
            let scope = scope_of[&function.span];
            if !leanings.get(&scope).is_some_and(Leaning::is_worth_a_lender) {
                continue;
            }
            // A closure in a default value sees the parameters, and not the table.
            let has_outside_closure = subject.functions.starting_in(function.head()).next().is_some();
            let parent = lenders.around(function.body);
            let depth = lenders.all[parent].depth + 1;
            if let (Some(number), Some(code_start)) = (number(function), function.code_start)
                && !has_outside_closure
                && depth <= MAX_DEPTH
            {
                let is_strict = subject.is_strict(function);
                lenders.by_function.insert(scope, lenders.all.len());
                lenders.all.push(Lender { number, body: function.body, code_start, is_strict, parent, depth });
            }
        }
        lenders
    }

    /// The innermost that `span` lies in.
    pub fn around(&self, span: Span) -> LenderId {
        let mut lender = self.all.partition_point(|lender| lender.body.start <= span.start) - 1;
        while !self.all[lender].body.contains(span) {
            lender = self.all[lender].parent;
        }
        lender
    }

    /// From `lender` outwards, less the file.
    pub fn outwards(&self, lender: LenderId) -> impl Iterator<Item = LenderId> {
        std::iter::successors(Some(lender), |lender| Some(self.all[*lender].parent))
            .take_while(|lender| *lender != FILE)
    }

    /// The lender that hands `binding` over, if one does.
    pub fn of(&self, scopes: &Scopes, binding: &Binding) -> Option<LenderId> {
        self.by_function.get(&owner(scopes, binding)?).copied()
    }
}

/// The scope of each function, by its span.
pub fn function_scopes(scopes: &Scopes) -> FxHashMap<Span, ScopeId> {
    let all = scopes.scopes.iter().enumerate();
    let functions = all.filter(|(_, scope)| matches!(scope.kind, ScopeKind::Function | ScopeKind::Arrow));
    // A field's scope has the same span as the function in it, which comes later and so wins.
    functions.map(|(id, scope)| (scope.span, id)).collect()
}

/// The function of which each run has one `binding`. A block may run many times.
fn owner(scopes: &Scopes, binding: &Binding) -> Option<ScopeId> {
    let scope = &scopes.scopes[binding.scope];
    (scope.kind != ScopeKind::Block).then_some(scope.function)
}

fn leanings(scopes: &Scopes, moving: &[&Func], scope_of: &FxHashMap<Span, ScopeId>) -> FxHashMap<ScopeId, Leaning> {
    let mut leanings: FxHashMap<ScopeId, Leaning> = FxHashMap::default();
    for function in moving {
        let used = scopes.references_in(function.body).iter().filter_map(|reference| reference.binding);
        let outer: FxHashSet<_> = used.filter(|id| !function.span.contains(scopes.bindings[*id].span)).collect();
        for id in outer {
            if let Some(owner) = owner(scopes, &scopes.bindings[id]) {
                let leaning = leanings.entry(owner).or_default();
                leaning.uses += 1;
                leaning.variables.insert(id);
            }
        }
        if function.is_declaration {
            let parent = scopes.scopes[scope_of[&function.span]].parent;
            leanings.entry(scopes.scopes[parent].function).or_default().declarations += 1;
        }
    }
    leanings
}
