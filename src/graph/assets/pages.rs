//! Paths in a Mini Program. The host resolves a relative one against the page or component that shows it, whichever file
//! it is written in.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Survey;
use super::data::DataReaders;
use super::findings::{Claim, Climb, Findings};
use super::index::{Base, Match, Query};
use super::levels::Tops;
use crate::base::ids::{FileId, IdVec};
use crate::base::{path, search};
use crate::graph::{Naming, Node, Pin, Role};
use crate::syntax::reference::{Mention, Usage};

/// The scripts of some units, by the directory that a relative path is read from.
type ByDir<'g> = BTreeMap<&'g str, Vec<FileId>>;

pub fn read<'g>(survey: &Survey<'g>, findings: &mut Findings<'g>) {
    let graph = survey.graph;
    let users = graph.users(Node::markup);
    let mut reader = Reader {
        survey,
        findings,
        data: DataReaders::new(graph),
        relative: IndexMap::new(),
        tops: FxHashMap::default(),
    };
    for (source, node) in graph.nodes.iter() {
        let viewers = LazyCell::new(|| viewers(survey, &users, source));
        let shown = graph.project.derivations.get(node.name()).map_or(&[][..], |derivation| &derivation.shown);
        for mention in node.mentions() {
            match mention.usage {
                _ if shown.iter().any(|span| span.contains(mention.span)) => {
                    reader.rewrite(source, &Mention { usage: Usage::Shown, ..mention.clone() }, "");
                }
                Usage::Shown if mention.pattern.is_absolute() || matches!(node.role, Role::Style(_)) => {
                    reader.rewrite(source, mention, path::dir_of(node.name()));
                }
                Usage::Shown => reader.read_relative(source, mention, &viewers),
                Usage::ShownEnd => reader.read_end(source, mention, &viewers),
                Usage::Read | Usage::Data | Usage::Loose => reader.read_in_code(source, mention),
            }
        }
    }
    reader.find_climbs();
}

/// The units that render `template`.
fn viewers<'g>(Survey { graph, .. }: &Survey<'g>, users: &IdVec<FileId, Vec<FileId>>, template: FileId) -> ByDir<'g> {
    let mut by_dir = ByDir::new();
    let files = search::closure([template], |file| users[file].iter().copied());
    for unit in files.into_iter().filter_map(|file| graph.unit_of(file)) {
        by_dir.entry(path::dir_of(unit.route)).or_default().push(unit.script);
    }
    by_dir
}

struct Reader<'r, 'g> {
    survey: &'r Survey<'g>,
    findings: &'r mut Findings<'g>,
    data: DataReaders<'g>,
    /// The relative paths that may be handed to any component. Each has its number of `../`, if known, and a source.
    relative: IndexMap<(Query, Option<usize>), Naming>,
    /// For the paths of templates that begin with something computed.
    tops: FxHashMap<Query, Tops<'g>>,
}

impl<'g> Reader<'_, 'g> {
    fn rewrite(&mut self, source: FileId, mention: &Mention, dir: &str) -> bool {
        let claim = self.survey.claim_for_read(source);
        Query::from(dir, mention, self.survey.assets)
            .is_some_and(|query| self.findings.claim(claim, source, mention, query))
    }

    /// One absolute path can replace a relative one only if it means the same to every viewer.
    fn read_relative(&mut self, source: FileId, mention: &Mention, viewers: &ByDir<'g>) {
        let meanings: BTreeSet<_> = viewers.keys().map(|dir| path::join_url(dir, mention.pattern.dir())).collect();
        for (dir, scripts) in viewers {
            if meanings.len() == 1 {
                self.rewrite(source, mention, dir);
                return;
            }
            let Some(query) = Query::from(dir, mention, self.survey.assets) else { continue };
            let depth = path::shared_depth(dir, &path::join_url(dir, mention.pattern.dir()));
            if self.findings.claim(Claim::Relative(depth), source, mention, query) {
                self.pin_all(scripts, Naming::of(source, mention));
            }
        }
    }

    /// `{{root}}img/ok.png` may be read from the root, or from any viewer.
    fn read_end(&mut self, source: FileId, mention: &Mention, viewers: &ByDir<'g>) {
        let Some(query) = Query::from_anywhere(mention, self.survey.assets) else { return };
        // In `{{icon}}.png`, all that tells one asset from another comes from data.
        let claim = if mention.pattern.has_name_after_start() { Claim::Unanchored } else { Claim::ByExtension };
        if self.findings.claim(claim, source, mention, query.clone()) {
            let Survey { graph, freed, .. } = self.survey;
            let stays = |asset: &FileId| claim == Claim::Unanchored || !freed.contains(asset);
            let tops = self.tops.entry(query.clone()).or_insert_with(|| {
                Tops::of(graph, self.findings.matches(&query).iter().map(|found| found.asset).filter(stays))
            });
            let source = Naming::of(source, mention);
            self.findings
                .climbs
                .extend(viewers.values().flatten().filter_map(|script| tops.climb(graph, *script, source)));
        }
    }

    fn pin_all(&mut self, scripts: &[FileId], source: Naming) {
        self.findings.changes.pins.extend(scripts.iter().map(|script| (*script, Pin::RelativePath(source))));
    }

    fn read_in_code(&mut self, source: FileId, mention: &Mention) {
        let is_settled = match mention.usage {
            _ if self.names_unit(source, mention) || self.names_directory_to_host(source, mention) => true,
            Usage::Read => self.is_rewritable(source, mention) && self.rewrite(source, mention, ""),
            Usage::Data => self.is_rewritable(source, mention) && self.read_data(source, mention),
            _ => false,
        };
        if is_settled {
            return;
        }
        let pattern = &mention.pattern;
        let ups = pattern.has_known_start().then(|| pattern.start.split('/').filter(|name| *name == "..").count());
        for query in self.findings.claim_loosely(source, mention) {
            if query.base == Base::AnyDirectory || ups.is_none() {
                self.relative.entry((query, ups)).or_insert(Naming::of(source, mention));
            }
        }
    }

    fn is_rewritable(&self, source: FileId, Mention { pattern, .. }: &Mention) -> bool {
        let is_whole = !pattern.rest.is_empty() || self.survey.assets.host.is_asset(&pattern.start);
        self.survey.graph[source].as_script().is_some() && is_whole
    }

    /// A route is no start of an asset's path, though `image/image` is that of `image/image-info.json`.
    fn names_unit(&self, source: FileId, mention: &Mention) -> bool {
        let Survey { graph, assets, .. } = self.survey;
        let names_from = |dir| {
            Query::from(dir, mention, assets)
                .is_some_and(|query| query.is_open && graph.unit_at(&query.pattern.start).is_some())
        };
        names_from(path::dir_of(graph[source].name()))
    }

    /// Only the host reads a unit's JSON, and it makes no asset's path from the root of a subpackage, or from the
    /// directory of a component.
    fn names_directory_to_host(&self, source: FileId, mention: &Mention) -> bool {
        let node = &self.survey.graph[source];
        let is_for_host = matches!(node.role, Role::Config(_)) && node.name() != "ext.json";
        is_for_host && !self.survey.assets.host.is_asset(&mention.pattern.start)
    }

    /// A path that only its own unit shows may be rewritten by consent. Without, it still tells nothing to others.
    fn read_data(&mut self, source: FileId, mention: &Mention) -> bool {
        let Survey { graph, assets, owners, freed, .. } = self.survey;
        // A bare name is most often put after a directory.
        if mention.pattern.dir().is_empty() {
            return false;
        }
        let Some(unit) = graph.unit_of(source) else { return false };
        let Some(query) = Query::from(path::dir_of(unit.route), mention, assets) else { return false };
        let matches = self.findings.matches(&query);
        let is_own = |asset: FileId| owners.of(graph[asset].name()).is_some_and(|it| it.is_page && it.script == source);
        let claim = if matches.iter().all(|found| freed.contains(&found.asset)) {
            Claim::Rewritten
        } else if matches.iter().all(|found| is_own(found.asset)) {
            Claim::Relative(path::depth(path::dir_of(unit.route)))
        } else {
            return false;
        };
        !matches.is_empty()
            && self.data.only_shows(unit, &mention.keys)
            && self.findings.claim(claim, source, mention, query)
    }

    /// Finds each component from whose directory a relative path leads to an asset that does not go with it.
    fn find_climbs(&mut self) {
        let Survey { graph, owners, resolvers, .. } = self.survey;
        let mut by_base: FxHashMap<(usize, &str), Vec<FileId>> = FxHashMap::default();
        for ups in self.relative.keys().filter_map(|(_, ups)| *ups).collect::<BTreeSet<_>>() {
            for unit in graph.components().filter(|unit| resolvers.contains_key(&unit.script)) {
                by_base.entry((ups, path::ancestors(unit.route).nth(ups).unwrap_or(""))).or_default().push(unit.script);
            }
        }
        let mut from_anywhere = Vec::new();
        for ((query, ups), source) in std::mem::take(&mut self.relative) {
            for Match { asset, base } in self.findings.matches(&query).iter().copied() {
                let Some(ups) = ups else {
                    from_anywhere.push((asset, source));
                    continue;
                };
                let Some(scripts) = by_base.get_mut(&(ups, base)) else { continue };
                let owner = owners.of(graph[asset].name()).map(|owner| owner.script);
                let climbing = scripts.extract_if(.., |script| Some(*script) != owner);
                self.findings.climbs.extend(climbing.map(|script| Climb {
                    script,
                    source,
                    reaches_root: base.is_empty(),
                }));
            }
        }
        if let Some((_, source)) = from_anywhere.first() {
            let tops = Tops::of(graph, from_anywhere.iter().map(|(asset, _)| *asset));
            self.findings.climbs.extend(resolvers.keys().filter_map(|script| tops.climb(graph, *script, *source)));
        }
    }
}
