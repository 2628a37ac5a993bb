//! Makes files smaller. No file's own bytes change: each step lays its result over a node, which is then compiled again.

mod assets;
mod cdn;
mod savings;
mod shared;
mod sheets;
mod unused;

use std::cmp::Reverse;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::assets::Audience;
pub use self::savings::{Saving, Savings, Way};
pub use self::shared::RuleCache;
pub use self::unused::WordCache;
use super::compile::{CompileCache, Compiled, Compiler};
use super::link::Analysis;
use super::settings::Settings;
use crate::base::diagnostic::Diagnostics;
use crate::base::ids::{FileId, IdVec};
use crate::base::progress::Progress;
use crate::base::search::Found;
use crate::codec::Codecs;
use crate::graph::{Graph, Node, Overlay, Role, Spot};
use crate::syntax::js::edit::Edits;

/// How many files are tried for each thread, before it is asked whether the rest could gain more.
const BATCH: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Effort {
    Exact,
    Lossy,
}

/// The app as it would ship now.
/// Files that have to lose `excess` bytes between them.
pub struct Pressure {
    pub files: Found<FileId>,
    pub excess: u64,
    pub is_one_package: bool,
}

pub struct Shrinker<'a, 's> {
    pub analysis: Analysis<'a>,
    pub compiled: IdVec<FileId, Compiled>,
    pub savings: Savings,
    settings: &'s Settings,
    cache: &'s CompileCache,
    codecs: &'s Codecs,
    rules: &'s RuleCache,
    audience: Audience,
    /// The files that `lossy` covers.
    lossy: Found<FileId>,
    /// What has been done, or has gained nothing.
    settled: FxHashSet<(FileId, Effort)>,
}

/// What could be made of one file.
struct Offer {
    overlay: Overlay,
    ways: Vec<Way>,
    /// Text to put in other files, in place of what is there.
    elsewhere: Vec<(Spot, String)>,
}

impl Offer {
    fn new(overlay: Overlay, way: Way) -> Self {
        Self { overlay, ways: vec![way], elsewhere: Vec::new() }
    }
}

impl<'a, 's> Shrinker<'a, 's> {
    pub fn new(
        analysis: Analysis<'a>,
        settings: &'s Settings,
        cache: &'s CompileCache,
        codecs: &'s Codecs,
        rules: &'s RuleCache,
        faults: &mut Diagnostics,
    ) -> Result<Self> {
        let graph = &analysis.graph;
        let lossy = faults.keep(settings.lossy.select("lossy", sheets_and_assets(graph))).unwrap_or_default();
        let compiled = Compiler { analysis: &analysis, minify: settings.minify, cache }.compile_all(faults)?;
        let audience = Audience::of(graph);
        let (savings, settled) = Default::default();
        Ok(Self { analysis, compiled, savings, settings, cache, codecs, rules, audience, lossy, settled })
    }

    fn graph(&self) -> &Graph<'a> {
        &self.analysis.graph
    }

    pub fn compiler(&self) -> Compiler<'_> {
        Compiler { analysis: &self.analysis, minify: self.settings.minify, cache: self.cache }
    }

    /// Does what the user has asked for whatever the sizes.
    pub fn follow_settings(&mut self, words: &WordCache, faults: &mut Diagnostics) -> Result<()> {
        // While the app is being written, its images are not on the CDN yet.
        if let (Some(cdn), false) = (&self.settings.cdn, self.settings.is_development) {
            self.publish(cdn, faults)?;
        }
        let covered = self.settings.drop_unused.select("dropUnused", sheets_and_assets(self.graph()))?;
        if covered.is_empty() { Ok(()) } else { self.drop_unused(&covered, words) }
    }

    pub fn efforts(&self) -> Vec<Effort> {
        if self.lossy.is_empty() { vec![Effort::Exact] } else { vec![Effort::Exact, Effort::Lossy] }
    }

    /// Returns whether any file has changed.
    pub fn relieve(&mut self, pressure: &Pressure, effort: Effort) -> Result<bool> {
        let chosen = self.best_offers(pressure, effort);
        let mut gained: u64 = chosen.iter().map(|(_, gain, _)| gain).sum();
        self.settled.extend(chosen.iter().map(|(file, ..)| (*file, effort)));
        self.accept(chosen.into_iter().map(|(file, _, offer)| (file, offer)).collect())?;
        if effort == Effort::Exact && pressure.is_one_package && gained < pressure.excess {
            gained += self.share_rules(&pressure.files, pressure.excess - gained)?;
        }
        Ok(gained > 0)
    }

    /// The fewest that gain enough, each with its gain. No file gains more than it weighs, so small ones may go untried.
    fn best_offers(&mut self, Pressure { files, excess, .. }: &Pressure, effort: Effort) -> Vec<(FileId, u64, Offer)> {
        let is_open = |file: &FileId| {
            matches!(self.graph()[*file].role, Role::Asset(_) | Role::Style(_) | Role::Template(_))
                && (effort == Effort::Exact || self.lossy.contains(file))
                && !self.settled.contains(&(*file, effort))
        };
        let mut files: Vec<_> = files.iter().copied().filter(is_open).collect();
        files.sort_by_key(|file| (Reverse(self.bytes(*file)), *file));
        let progress = Progress::new(tr!("Shrinking"), files.len(), self.settings.shows_progress && !files.is_empty());
        let mut offers: Vec<(FileId, u64, Offer)> = Vec::new();
        let mut rest = &files[..];
        while let Some(&largest) = rest.first() {
            let enough = leading(&offers, *excess);
            if enough.is_some_and(|count| offers[count - 1].1 > self.bytes(largest)) {
                break;
            }
            let missing = excess.saturating_sub(offers.iter().map(|(_, gain, _)| gain).sum());
            let batch = rest.split_off(..self.batch_length(rest, missing)).expect("it is no longer than the rest");
            // In their order, so that the largest does not come last.
            let tries = batch.iter().par_bridge().map(|file| (*file, self.weighed_offer(*file, effort)));
            for (file, offer) in tries.inspect(|_| progress.advance()).collect::<Vec<_>>() {
                match offer {
                    Some((gain, offer)) => offers.push((file, gain, offer)),
                    None => _ = self.settled.insert((file, effort)),
                }
            }
            offers.sort_by_key(|(file, gain, _)| (Reverse(*gain), *file));
        }
        offers.truncate(leading(&offers, *excess).unwrap_or(offers.len()));
        offers
    }

    /// As many of `files` as are sure to be needed for the `missing` bytes, and enough to keep the threads busy.
    fn batch_length(&self, files: &[FileId], missing: u64) -> usize {
        let mut left = missing;
        let needed = files.iter().take_while(|file| {
            let is_needed = left > 0;
            left = left.saturating_sub(self.bytes(**file));
            is_needed
        });
        needed.count().max(BATCH * rayon::current_num_threads()).min(files.len())
    }

    fn weighed_offer(&self, file: FileId, effort: Effort) -> Option<(u64, Offer)> {
        let before = self.bytes(file);
        let offer = match self.graph()[file].role {
            _ if before == 0 => None,
            Role::Asset(_) => self.offer_for_asset(file, effort),
            Role::Style(_) => self.offer_for_sheet(file, effort),
            _ => self.offer_for_template(file, effort),
        }?;
        let after = self.compiler().compile_file(file, &offer.overlay).ok()?.bytes();
        (after < before).then(|| (before - after, offer))
    }

    fn offer_for_template(&self, template: FileId, effort: Effort) -> Option<Offer> {
        let overlay = Overlay { is_minified: true, ..self.graph()[template].overlay.clone() };
        let is_wanted = effort == Effort::Exact && !self.graph().project.tools.is_on("minifyWXML");
        is_wanted.then(|| Offer::new(overlay, Way::Minified))
    }

    fn bytes(&self, file: FileId) -> u64 {
        self.compiled[file].bytes()
    }

    fn accept(&mut self, offers: Vec<(FileId, Offer)>) -> Result<()> {
        let mut changed = Found::default();
        let mut replacements = Vec::new();
        for (file, Offer { overlay, ways, elsewhere }) in offers {
            self.savings.note(file, self.bytes(file), &ways);
            self.analysis.graph.nodes[file].overlay = overlay;
            changed.insert(file);
            replacements.extend(elsewhere);
        }
        for ((file, span), text) in replacements {
            let edits: &mut Edits = &mut self.analysis.graph.nodes[file].overlay.edits;
            edits.replace(span, text);
            changed.insert(file);
        }
        let compiler = self.compiler();
        let compile = |file: FileId| Ok((file, compiler.compile_file(file, &compiler.analysis.graph[file].overlay)?));
        for (file, compiled) in Vec::from_iter(changed).into_par_iter().map(compile).collect::<Result<Vec<_>>>()? {
            self.savings.reweigh(file, compiled.bytes());
            self.compiled[file] = compiled;
        }
        Ok(())
    }
}

/// How many of `offers`, from the first on, gain `wanted` bytes. `None` if not even all do.
fn leading(offers: &[(FileId, u64, Offer)], wanted: u64) -> Option<usize> {
    let mut gained = 0;
    let last = offers.iter().position(|(_, gain, _)| {
        gained += gain;
        gained >= wanted
    });
    last.map(|index| index + 1)
}

fn sheets_and_assets<'g>(graph: &'g Graph<'_>) -> impl Iterator<Item = (&'g str, FileId)> + Clone {
    let is_meant = |node: &Node| matches!(node.role, Role::Asset(_) | Role::Style(_));
    graph.nodes.ids().filter(move |file| is_meant(&graph[*file])).map(|file| (graph[file].name(), file))
}
