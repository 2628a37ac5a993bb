//! What the placer is given, and the sizes that it aims at.

use std::collections::BTreeSet;

use super::earlier::Earlier;
use super::preloads::Preloads;
use super::share::LEVELS;
use crate::base::ids::{FileId, IdVec, PackageId};
use crate::graph::launch::ProgramCache;
use crate::host;
use crate::place::compile::sizes::Size;
use crate::place::costly::CostlyMoves;
use crate::place::link::Analysis;
use crate::place::plugins::Plugins;
use crate::place::settings::Settings;
use crate::place::shrink::Savings;

pub struct Task<'a> {
    pub analysis: &'a Analysis<'a>,
    pub sizes: &'a IdVec<FileId, Size>,
    pub savings: &'a Savings,
    pub preloads: &'a Preloads,
    pub plugins: &'a Plugins,
    pub settings: &'a Settings,
    pub moves: Moves,
    pub earlier: &'a Earlier,
    pub programs: &'a ProgramCache,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moves {
    /// Those that cost nothing, however large main is.
    Free,
    Any,
}

impl Task<'_> {
    /// An attempt with free moves goes without them, so that a plan does not change what is shrunk.
    pub fn planned_moves(&self) -> &CostlyMoves {
        if self.moves == Moves::Free { CostlyMoves::NONE } else { &self.settings.planned_moves }
    }

    /// Whether the last rebuild has paid for moving `file`, or it is among the `planned` ones.
    pub fn has_paid_for(&self, file: FileId, planned: &BTreeSet<String>) -> bool {
        let graph = &self.analysis.graph;
        let name = graph[file].name();
        // A plan cannot tell one part of a script from another. It allows their copies, and main's budget picks them.
        let is_part = graph.project.origin_of(name) != name;
        self.earlier.has_paid_for(name)
            || (!planned.is_empty() && !is_part && planned.contains(&CostlyMoves::name_of(graph, file)))
    }

    /// What the placer strives for.
    pub fn main_goals(&self) -> [i64; LEVELS] {
        if self.moves == Moves::Free { [i64::from(u32::MAX); LEVELS] } else { self.main_marks() }
    }

    /// What main should weigh at most, without its plugins: by the budget, to be safe, and to be accepted at all.
    pub fn main_marks(&self) -> [i64; LEVELS] {
        let host = self.analysis.graph.project.host();
        let limit = host.main_limit;
        // A rebuild makes no new costly move that the host's limit does not force.
        let budget = if self.earlier.has_plan() { limit } else { self.settings.main_budget(host) };
        let [with_room, at_most] = self.less_plugins(PackageId::MAIN, limit);
        [(budget as i64).min(with_room), (host::near_limit_mark(limit, budget) as i64).min(with_room), at_most]
    }

    /// What a subpackage may hold while main strives for each of its goals.
    pub fn capacities(&self, package: PackageId, limit: u64) -> [i64; LEVELS] {
        let [comfortable, _] = self.less_plugins(package, host::near_limit_mark(limit, self.settings.budget));
        let [with_room, at_most] = self.less_plugins(package, limit);
        [comfortable, with_room, at_most]
    }

    /// The most that one rule preloads, once vpt has had a hand in it.
    pub fn preload_budget(&self) -> u64 {
        host::near_limit_mark(host::PRELOAD_LIMIT, self.settings.budget)
    }

    /// `bytes` less all that is kept for the plugins of `package`, and less only what is known of them.
    fn less_plugins(&self, package: PackageId, bytes: u64) -> [i64; 2] {
        [self.plugins.reserved(package), self.plugins.known(package)].map(|taken| bytes as i64 - taken as i64)
    }
}
