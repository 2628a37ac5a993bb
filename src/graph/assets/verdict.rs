//! Decides for each asset whether it keeps its path, goes with its component, or goes where it is needed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::{Changes, Claim, Claimants, Findings};
use super::index::Match;
use super::levels::{self, Tops};
use super::owners::Owner;
use super::{Survey, askers};
use crate::base::ids::FileId;
use crate::base::{path, search};
use crate::graph::Pin;

pub fn reach<'g>(survey: &Survey<'g>, mut findings: Findings<'g>) -> Changes {
    let changes = std::mem::take(&mut findings.changes);
    let mut judge = Judge { survey, changes, named: FxHashSet::default(), exposed: FxHashSet::default() };
    let mut rigid = FxHashSet::default();
    for ((claim, query), claimants) in std::mem::take(&mut findings.claims) {
        let matches = findings.matches(&query);
        matches.iter().for_each(|found| judge.grant(claim, &claimants, *found));
        if claim == Claim::Rewritten {
            judge.changes.ties.extend(matches.windows(2).map(|pair| (pair[0].asset, pair[1].asset)));
            let owners = matches.iter().filter_map(|found| survey.owners.of(survey.graph[found.asset].name()));
            rigid.extend(
                owners.filter(|owner| !path::is_inside(&query.pattern.start, owner.dir)).map(|owner| owner.script),
            );
        }
    }
    judge.name_companions();
    let within_reach = Tops::of(survey.graph, judge.settle().into_iter());
    let resolvers = survey.resolvers.iter();
    findings
        .climbs
        .extend(resolvers.filter_map(|(script, template)| within_reach.climb(survey.graph, *script, *template)));
    levels::settle(survey, &findings.climbs, &rigid, &mut judge.changes);
    judge.changes
}

struct Judge<'j, 'g> {
    survey: &'j Survey<'g>,
    changes: Changes,
    named: FxHashSet<FileId>,
    /// Those in a unit's own directory that a path outside it could name.
    exposed: FxHashSet<FileId>,
}

impl Judge<'_, '_> {
    fn grant(&mut self, claim: Claim, claimants: &Claimants<'_>, Match { asset, base }: Match<'_>) {
        let Survey { graph, owners, freed, .. } = self.survey;
        let owner = owners.of(graph[asset].name());
        let is_within = |dir: &str| owner.is_some_and(|owner| dir == owner.dir || path::is_inside(dir, owner.dir));
        let source = claimants.first;
        if claim != Claim::BelowRoot || !base.is_empty() {
            self.changes.uses.entry(asset).or_default().extend(&claimants.uses);
        }
        let pin = match claim {
            Claim::BelowRoot if base.is_empty() => return,
            Claim::ByExtension if is_within(claimants.dir) || freed.contains(&asset) => return,
            Claim::Rewritten => None,
            // It is resolved against the component, which takes the asset along if it resolves any path.
            Claim::Loose if is_within(base) && owner.is_some_and(|owner| !owner.is_page) => None,
            Claim::Unanchored if is_within(claimants.dir) && is_within(base) => None,
            Claim::Loose | Claim::BelowRoot => Some(Pin::LoosePath(source, path::depth(base))),
            Claim::Unanchored => Some(Pin::LoosePath(source, 0)),
            Claim::ByExtension => Some(Pin::OpenPath(source.file, source.span)),
            Claim::Relative(depth) => Some(Pin::LoosePath(source, depth)),
            Claim::ForWorker => Some(Pin::ForWorker(source)),
        };
        self.changes.pins.extend(pin.map(|pin| (asset, pin)));
        if claim != Claim::ByExtension {
            self.named.insert(asset);
        }
        if !is_within(claimants.dir) && !is_within(base) {
            self.exposed.insert(asset);
        }
    }

    /// In a game, what a model or an atlas names is named too.
    fn name_companions(&mut self) {
        let mut partners: FxHashMap<FileId, Vec<FileId>> = FxHashMap::default();
        for &(one, other) in &self.changes.ties {
            partners.entry(one).or_default().push(other);
            partners.entry(other).or_default().push(one);
        }
        let pinned = self.changes.pins.iter().filter(|(_, pin)| matches!(pin, Pin::LoosePath(..)));
        let roots = self.named.iter().copied().chain(pinned.map(|(asset, _)| *asset));
        self.named = search::closure(roots, |asset| partners.remove(&asset).unwrap_or_default()).into_iter().collect();
    }

    /// Returns those that a path of which nothing is known could show.
    fn settle(&mut self) -> Vec<FileId> {
        let Survey { graph, assets, owners, freed, .. } = self.survey;
        let [asker, asker_apart] = [false, true].map(|is_apart| askers::first(graph, is_apart));
        let pinned: FxHashSet<_> = self.changes.pins.iter().map(|(asset, _)| *asset).collect();
        let mut can_be_shown = Vec::new();
        for (name, &asset) in &assets.by_path {
            let is_pinned = pinned.contains(&asset) || graph[asset].pin.is_some();
            let is_unnamed = !self.named.contains(&asset) && graph[asset].pin.is_none();
            let is_of_app = !(is_unnamed && assets.is_tooling(asset));
            let owner = if is_of_app { owners.of(name) } else { None };
            let is_private = owner.is_some() && !self.exposed.contains(&asset);
            let asker = if graph.project.app.is_apart(name) { asker_apart } else { asker };
            if let Some(pin) = asker
                && is_of_app
                && !is_private
                && !freed.contains(&asset)
            {
                self.changes.pins.push((asset, pin));
                can_be_shown.extend((!name.ends_with(".json")).then_some(asset));
            }
            let goes_with_owner = owner.is_some_and(|owner| self.bind(asset, owner, is_private && !is_pinned));
            if is_unnamed {
                self.changes.unnamed.push(asset);
            }
            if is_unnamed && !goes_with_owner {
                self.changes.pins.push((asset, Pin::Unnamed));
            }
        }
        can_be_shown
    }

    /// Keeps `asset` where its owner finds it. Returns whether that ties the two together.
    fn bind(&mut self, asset: FileId, owner: Owner<'_>, is_free_to_follow: bool) -> bool {
        let template = self.survey.resolvers.get(&owner.script);
        let is_tied = !owner.is_page && (template.is_some() || is_free_to_follow);
        if is_tied {
            self.changes.ties.push((owner.script, asset));
        } else if let Some(template) = template {
            self.changes.pins.push((asset, Pin::RelativePath(*template)));
        }
        is_tied
    }
}
