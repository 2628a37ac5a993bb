//! The order in which room is made: free moves, exact shrinking, lossy shrinking, and only then moves that cost something.

use anyhow::Result;

use super::Cache;
use super::arrangement::Arrangement;
use super::assign::{Moves, Preloads, Task};
use super::compile::sizes;
use super::packages::Packages;
use super::plugins::Plugins;
use super::pressure::Scope;
use super::settings::Settings;
use super::shrink::{Pressure, Shrinker};
use crate::base::diagnostic::Diagnostics;

pub struct Fitter<'f> {
    pub declared: &'f Packages,
    pub preloads: &'f Preloads,
    pub plugins: &'f Plugins,
    pub settings: &'f Settings,
    pub cache: &'f Cache,
    pub warnings: &'f Diagnostics,
}

/// An arrangement, and what is too large in it for each of [`Scope::ALL`].
struct Attempt {
    arrangement: Arrangement,
    pressures: [Vec<Pressure>; 3],
}

impl Fitter<'_> {
    pub fn fit(&self, shrinker: &mut Shrinker<'_, '_>) -> Result<Arrangement> {
        // The simulator runs an app of any size, and a save should show at once.
        if self.settings.is_development {
            return Ok(self.attempt(shrinker, Moves::Any)?.arrangement);
        }
        let free = self.attempt(shrinker, Moves::Free)?;
        if free.pressures.iter().all(Vec::is_empty) && self.settings.planned_moves.is_empty() {
            return Ok(free.arrangement);
        }
        self.shrink(shrinker, Moves::Free, Some(free))?;
        // Costly moves may fill a subpackage that had room.
        let last = self.shrink(shrinker, Moves::Any, None)?;
        Ok(last.map_or_else(|| self.attempt(shrinker, Moves::Any), Ok)?.arrangement)
    }

    /// Takes and returns an attempt with `moves`, if there is one that still holds.
    fn shrink(
        &self,
        shrinker: &mut Shrinker<'_, '_>,
        moves: Moves,
        mut known: Option<Attempt>,
    ) -> Result<Option<Attempt>> {
        for effort in shrinker.efforts() {
            for scope in 0..Scope::ALL.len() {
                let attempt = known.map_or_else(|| self.attempt(shrinker, moves), Ok)?;
                let mut has_changed = false;
                for pressure in &attempt.pressures[scope] {
                    has_changed |= shrinker.relieve(pressure, effort)?;
                }
                known = (!has_changed).then_some(attempt);
            }
        }
        Ok(known)
    }

    fn attempt(&self, shrinker: &Shrinker<'_, '_>, moves: Moves) -> Result<Attempt> {
        let Self { declared, preloads, plugins, settings, cache, warnings } = *self;
        let Shrinker { analysis, compiled, savings, .. } = shrinker;
        let sizes = &sizes::of(&analysis.graph, compiled);
        let (earlier, programs) = (&cache.earlier, &cache.programs);
        let task = Task { analysis, sizes, savings, preloads, plugins, settings, moves, earlier, programs };
        let arrangement = Arrangement::of(&task, declared, &shrinker.compiler(), compiled, &cache.runtimes, warnings)?;
        Ok(Attempt { pressures: Scope::ALL.map(|scope| scope.pressures(&task, &arrangement)), arrangement })
    }
}
