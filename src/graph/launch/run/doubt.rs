//! Code that may or may not run.

use swc_atoms::Atom;

use super::Machine;
use super::heap::Birth;
use super::value::Value;
use crate::graph::EffectKind;

/// How often a piece of code is run again for the new values that it has made.
const MOST_ROUNDS: usize = 8;

/// How a statement ends.
#[derive(Clone, PartialEq)]
pub enum Flow {
    Next,
    Break(Option<Atom>),
    Continue(Option<Atom>),
    Return,
    Throw,
}

#[derive(Default)]
pub struct Doubt {
    /// What was made before this time may or may not get the writes of the code that is running. 0 if that is sure to run.
    since: u32,
    /// The jumps that may have been taken, and whose targets are not reached yet.
    jumps: Vec<Flow>,
    pub open_branches: usize,
}

/// The doubt before a statement that jumps can end.
#[derive(Clone, Copy)]
pub struct Mark {
    since: u32,
    jumps: usize,
}

impl Doubt {
    pub fn is_absent(&self) -> bool {
        self.since == 0
    }

    pub fn covers(&self, birth: Birth) -> bool {
        birth.time < self.since
    }

    pub fn has_jumps_since(&self, mark: Mark) -> bool {
        self.jumps.len() > mark.jumps
    }

    pub fn mark(&self) -> Mark {
        Mark { since: self.since, jumps: self.jumps.len() }
    }
}

impl Machine<'_> {
    fn begin_doubt(&mut self) {
        self.time += 1;
        self.task.doubt.since = self.time;
    }

    pub(super) fn maybe<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.task.doubt.mark();
        self.begin_doubt();
        self.task.doubt.open_branches += 1;
        let result = run(self);
        self.task.doubt.open_branches -= 1;
        self.settle(mark);
        result
    }

    /// Runs `run` for sure or in doubt.
    pub(super) fn surely_if<T>(&mut self, is_sure: bool, run: impl FnOnce(&mut Self) -> T) -> T {
        if is_sure { run(self) } else { self.maybe(run) }
    }

    /// Runs `run` for each thing that `value` may be. `None` stands for one that throws.
    pub(super) fn for_each_choice(
        &mut self,
        value: &Value,
        mut run: impl FnMut(&mut Self, &Value) -> Option<Value>,
    ) -> Option<Value> {
        let choices = value.choices();
        // Whatever is done to `undefined` throws, so the code that follows has one of the others.
        let is_sure = choices.iter().filter(|choice| choice.is_nullish() != Some(true)).count() == 1;
        Value::any_of(choices.iter().filter_map(|choice| self.surely_if(is_sure, |machine| run(machine, choice))))
    }

    /// Likewise for a call. Real code seldom throws as it loads, so if it is sure to, something has been misjudged.
    pub(super) fn call_each_choice(
        &mut self,
        value: &Value,
        run: impl FnMut(&mut Self, &Value) -> Option<Value>,
    ) -> Value {
        match self.for_each_choice(value, run) {
            Some(result) => result,
            None if self.task.doubt.is_absent() => self.effect(EffectKind::Unfollowed),
            None => Value::Undefined,
        }
    }

    /// Code that may run any number of times.
    pub(super) fn repeat(&mut self, mut run: impl FnMut(&mut Self)) {
        // What a round makes for itself is made anew by the next.
        let start = self.birth().time;
        for _ in 0..MOST_ROUNDS {
            let earlier = std::mem::replace(&mut self.oldest_change, u32::MAX);
            self.maybe(&mut run);
            let is_settled = self.oldest_change > start;
            self.oldest_change = self.oldest_change.min(earlier);
            if is_settled {
                return;
            }
        }
        self.effect(EffectKind::Unfollowed);
    }

    /// Notes how a branch ended that may not have been taken.
    pub(super) fn may_jump(&mut self, flow: Flow) {
        // After a throw nothing matters, unless it is caught; and all of a `try` is in doubt.
        if !matches!(flow, Flow::Next | Flow::Throw) {
            self.task.doubt.jumps.push(flow);
            self.begin_doubt();
        }
    }

    /// How a choice between two branches ends.
    pub(super) fn either(&mut self, one: Flow, other: Flow) -> Flow {
        match (one, other) {
            (Flow::Throw, flow) | (flow, Flow::Throw) => flow,
            (one, other) if one == other => one,
            (one, other) => {
                self.may_jump(one);
                self.may_jump(other);
                Flow::Next
            }
        }
    }

    /// Ends the jumps since `mark` that pass `is_target`. Returns how the statement ends, and whether one may have come here.
    pub(super) fn land(&mut self, mark: Mark, flow: Flow, is_target: impl Fn(&Flow) -> bool) -> (Flow, bool) {
        let jumps = self.task.doubt.jumps.split_off(mark.jumps);
        let (landed, passing): (Vec<_>, Vec<_>) = jumps.into_iter().partition(&is_target);
        self.task.doubt.jumps.extend(passing);
        self.settle(mark);
        if is_target(&flow) {
            (Flow::Next, true)
        } else if landed.is_empty() {
            (flow, false)
        } else {
            self.may_jump(flow);
            (Flow::Next, true)
        }
    }

    fn settle(&mut self, mark: Mark) {
        if self.task.doubt.jumps.len() == mark.jumps {
            self.task.doubt.since = mark.since;
        } else {
            self.begin_doubt();
        }
    }

    /// What a place with `birth` holds after a write that may not have happened.
    pub(super) fn widened(&mut self, birth: Birth, old: Option<&Value>, new: &Value) -> Value {
        let both = old.map_or(new.clone(), |old| old.or(new));
        let is_known = |choice| old.is_some_and(|old| old.choices().iter().any(|known| self.is_alike(known, choice)));
        if !both.choices().iter().all(is_known) {
            self.note_change(birth);
        }
        both
    }

    pub(super) fn note_change(&mut self, birth: Birth) {
        self.oldest_change = self.oldest_change.min(birth.time);
    }

    /// Whether two values are the same, or objects from the same place in the code.
    pub(super) fn is_alike(&self, one: &Value, other: &Value) -> bool {
        match (one, other) {
            (Value::Object(one), Value::Object(other)) => self.objects[*one].origin == self.objects[*other].origin,
            _ => one == other,
        }
    }
}
