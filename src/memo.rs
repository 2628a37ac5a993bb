//! Remembers results from one rebuild of `--watch` to the next, and no longer.

use std::any::{Any, TypeId};
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

type Results = FxHashMap<u128, Arc<dyn Any + Send + Sync>>;

/// The default remembers nothing, and costs nothing.
#[derive(Default)]
pub struct Memo(Option<Mutex<Generations>>);

#[derive(Default)]
struct Generations {
    good: Results,
    last: Results,
    current: Results,
}

impl Memo {
    pub fn remembering() -> Self {
        Self(Some(Mutex::default()))
    }

    /// `key` must hold all that the result depends on.
    pub fn get<T: Clone + Send + Sync + 'static>(&self, key: impl Hash, compute: impl FnOnce() -> T) -> T {
        let Some(generations) = &self.0 else { return compute() };
        let lock = || generations.lock().unwrap_or_else(PoisonError::into_inner);
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        (TypeId::of::<T>(), key).hash(&mut hasher);
        let key = hasher.digest128();
        let known = {
            let Generations { good, last, current } = &mut *lock();
            current.extend(last.get(&key).or_else(|| good.get(&key)).map(|known| (key, Arc::clone(known))));
            current.get(&key).and_then(|known| known.downcast_ref::<T>()).cloned()
        };
        known.unwrap_or_else(|| {
            let result = compute();
            lock().current.insert(key, Arc::new(result.clone()));
            result
        })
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
