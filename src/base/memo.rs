//! Remembers results within a run, and from one rebuild of `--watch` to the next.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// The results of one function. The default remembers nothing, and costs nothing.
pub struct Memo<T>(Option<Mutex<Generations<T>>>);

struct Generations<T> {
    good: FxHashMap<u128, T>,
    last: FxHashMap<u128, T>,
    current: FxHashMap<u128, T>,
}

pub fn key_of(value: impl Hash) -> u128 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone> Memo<T> {
    pub fn remembering() -> Self {
        let empty = FxHashMap::default;
        Self(Some(Mutex::new(Generations { good: empty(), last: empty(), current: empty() })))
    }

    /// `key` must hold all that the result depends on.
    pub fn get(&self, key: impl Hash, compute: impl FnOnce() -> T) -> T {
        let Some(generations) = &self.0 else { return compute() };
        let key = key_of(key);
        let result = self.find(key).unwrap_or_else(compute);
        generations.lock().unwrap_or_else(PoisonError::into_inner).current.entry(key).or_insert(result).clone()
    }

    /// The result for `key`, if there is one already.
    pub fn peek(&self, key: impl Hash) -> Option<T> {
        self.find(key_of(key))
    }

    /// Frees all results, so that later work can use their memory.
    pub fn forget(&self) {
        if let Some(generations) = &self.0 {
            let Generations { good, last, current } = &mut *generations.lock().unwrap_or_else(PoisonError::into_inner);
            [good, last, current].into_iter().for_each(FxHashMap::clear);
        }
    }

    fn find(&self, key: u128) -> Option<T> {
        let Generations { good, last, current } = &*self.0.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        current.get(&key).or_else(|| last.get(&key)).or_else(|| good.get(&key)).cloned()
    }

    /// Forgets what the rebuild that has just ended did not ask for. One that `failed` may have stopped before it
    /// asked for all that is still good, so then the results of the last success are kept as well.
    pub fn sweep(&mut self, failed: bool) {
        if let Some(generations) = &mut self.0 {
            let generations = generations.get_mut().unwrap_or_else(PoisonError::into_inner);
            generations.last = std::mem::take(&mut generations.current);
            if !failed {
                generations.good = generations.last.clone();
            }
        }
    }
}
