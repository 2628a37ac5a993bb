//! A run of rules that several sheets repeat goes to a sheet of its own, which each imports in its place. The host writes
//! an import out where it stands, so the cascade stays the same.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Offer, Shrinker, Way};
use crate::base::file::File;
use crate::base::ids::FileId;
use crate::base::memo::{Memo, key_of};
use crate::base::path;
use crate::base::search::Found;
use crate::base::span::Span;
use crate::graph::{Edge, EdgeKind, Node, Overlay, Role};
use crate::syntax::js::edit::Edits;
use crate::syntax::style::minify::minify;
use crate::syntax::style::{Style, import_of, is_preprocessed, items};

/// About what an import weighs, and what a run has to save beyond those.
const IMPORT_BYTES: u64 = 64;
const LEAST_GAIN: u64 = 512;

/// A rule of this size is worth a sheet by itself, as a font is.
const LARGE_RULE_BYTES: usize = 1024;

/// A run that is taken may bring the next one to the edge of its sheets.
const PASSES: usize = 4;

pub type RuleCache = Memo<Option<Arc<[Rule]>>>;

pub struct Rule {
    span: Span,
    /// Minified. `None` if it has to stay in its sheet.
    text: Option<String>,
}

struct Sheet {
    file: FileId,
    rules: Arc<[Rule]>,
    /// Its rules that lie between those which it already imports.
    own: Range<usize>,
}

/// The sheets that have some rules, by their number and a hash of them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Holders {
    count: usize,
    hash: u128,
}

impl Shrinker<'_, '_> {
    /// Returns the bytes that it has gained, which is `wanted` at least if it can.
    pub(super) fn share_rules(&mut self, files: &Found<FileId>, wanted: u64) -> Result<u64> {
        let mut sheets = self.sheets_among(files);
        let mut runs = Vec::from_iter(runs(&sheets));
        runs.sort_by_key(|(text, users)| Reverse(gain(text, users.len())));
        // The tools' minifier joins the rules on either side of an import, as if nothing lay between.
        let needs_edge = self.graph().project.tools.minifies_styles();
        let mut offers: IndexMap<FileId, Overlay> = IndexMap::new();
        let mut gained = 0;
        for _ in 0..PASSES {
            for (text, users) in &mut runs {
                let is_at_edge = |own: &Range<usize>, run: &Range<usize>| own.start == run.start || own.end == run.end;
                let can_import =
                    |(sheet, run): &&(usize, Range<usize>)| !needs_edge || is_at_edge(&sheets[*sheet].own, run);
                let ready: Vec<_> = users.iter().filter(can_import).cloned().collect();
                if gained >= wanted || gain(text, ready.len()) < LEAST_GAIN {
                    continue;
                }
                let Some(target) = self.add_sheet(text)? else { continue };
                gained += gain(text, ready.len());
                users.clear();
                for (sheet, run) in ready {
                    let (file, span) = (sheets[sheet].file, sheets[sheet].take(run));
                    let graph = &mut self.analysis.graph;
                    let overlay = offers.entry(file).or_insert_with(|| graph[file].overlay.clone());
                    overlay.edits.replace(span, import_of(&path::specifier(graph[file].name(), graph[target].name())));
                    overlay.is_minified = true;
                    graph.nodes[file].edges.push(Edge { kind: EdgeKind::SharedRules, target, span });
                }
            }
        }
        self.accept(offers.into_iter().map(|(file, overlay)| (file, Offer::new(overlay, Way::SharedRules))).collect())?;
        Ok(gained)
    }

    /// The host passes over a file's second import, so a sheet that another imports shares nothing.
    fn sheets_among(&self, files: &Found<FileId>) -> Vec<Sheet> {
        let graph = self.graph();
        let imports = graph.nodes.values().filter(|node| node.as_script().is_none()).flat_map(|node| &node.edges);
        let imported: FxHashSet<_> = imports.map(|edge| edge.target).collect();
        let can_share = |file: &FileId| {
            let node = &graph[*file];
            matches!(node.role, Role::Style(_))
                && !(is_preprocessed(node.name()) || imported.contains(file) || graph.for_skyline.contains(file))
                && node.edges.iter().all(|edge| edge.kind != EdgeKind::SharedRules)
        };
        let files: Vec<_> = files.iter().copied().filter(can_share).collect();
        files.into_par_iter().filter_map(|file| Sheet::read(file, &graph[file], self.rules)).collect()
    }

    /// `None` if it is there already, or would not be uploaded.
    fn add_sheet(&mut self, rules: &str) -> Result<Option<FileId>> {
        let project = self.graph().project;
        let file = File::new(minify(rules).unwrap_or_else(|| rules.to_owned()));
        let name = format!("{}/{}.wxss", project.tree.unused_dir("vpt-rules"), &file.digest()[..12]);
        if self.graph().file(&name).is_some() || !project.tools.uploads(&name) {
            return Ok(None);
        }
        let style = Style::parse(&name, file.text(&name)?);
        let sheet = self.analysis.graph.add_file(Node::new(&name, file, Role::Style(style)));
        let compiled = self.compiler().compile_file(sheet, &Overlay::default())?;
        self.savings.note(sheet, 0, &[Way::SharedRules]);
        self.savings.reweigh(sheet, compiled.bytes());
        self.compiled.push(compiled);
        // What it holds has been through both.
        self.settled.extend(self.efforts().into_iter().map(|effort| (sheet, effort)));
        Ok(Some(sheet))
    }
}

fn gain(run: &str, users: usize) -> u64 {
    (users.saturating_sub(1) as u64 * run.len() as u64).saturating_sub(users as u64 * IMPORT_BYTES)
}

impl Sheet {
    fn read(file: FileId, node: &Node, cache: &RuleCache) -> Option<Self> {
        let edits = node.overlay.all_edits();
        let rules = cache.get((node.file.hash, &edits), || Self::rules_of(node, edits.clone()))?;
        let imports = rules.iter().take_while(|rule| rule.span.text(node.text()).starts_with("@import")).count();
        Some(Self { file, own: imports..rules.len(), rules })
    }

    fn rules_of(node: &Node, mut edits: Edits) -> Option<Arc<[Rule]>> {
        let items = items::parse(node.text())?;
        items.iter().enumerate().for_each(|(index, item)| edits.mark(item.span, index));
        let edited = edits.apply(node.text());
        let mut paths: Vec<_> = node.mentions().iter().map(|mention| mention.span).collect();
        paths.sort_unstable();
        let rule = |&(index, span): &(usize, Span)| {
            let (item, text) = (&items[index], minify(span.text(&edited.text))?);
            // The host reads `:host` apart from other rules.
            let can_leave = item.body.is_some() && item.span.overlap_with(&paths) == 0 && !text.contains(":host");
            Some((!text.is_empty()).then(|| Rule { span: item.span, text: can_leave.then_some(text) }))
        };
        Some(edited.marks.iter().map(rule).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// Returns where the rules of `run` are written.
    fn take(&mut self, run: Range<usize>) -> Span {
        if run.start == self.own.start {
            self.own.start = run.end;
        } else if run.end == self.own.end {
            self.own.end = run.start;
        }
        Span::new(self.rules[run.start].span.start, self.rules[run.end - 1].span.end)
    }

    /// The `length` rules from `start` on, if all can leave.
    fn key(&self, start: usize, length: usize) -> Option<u128> {
        let texts = self.rules.get(start..start + length)?.iter().map(|rule| rule.text.as_deref());
        texts.collect::<Option<Vec<_>>>().map(key_of)
    }
}

/// The text of each run, with the sheets that have it and where. Two rules are in one run if they follow each other in
/// the same sheets, and neither has a neighbour in more.
fn runs(sheets: &[Sheet]) -> IndexMap<String, Vec<(usize, Range<usize>)>> {
    let keys_of =
        |sheet: &Sheet| -> Vec<_> { (0..sheet.rules.len()).map(|at| [sheet.key(at, 1), sheet.key(at, 2)]).collect() };
    let keys: Vec<_> = sheets.par_iter().map(keys_of).collect();
    let mut holders: FxHashMap<u128, Holders> = FxHashMap::default();
    for (index, own) in keys.iter().enumerate() {
        for key in own.iter().flatten().flatten().collect::<FxHashSet<_>>() {
            let Holders { count, hash } = holders.entry(*key).or_default();
            (*count, *hash) = (*count + 1, hash.wrapping_add(key_of(index)));
        }
    }
    let mut runs: IndexMap<String, Vec<_>> = IndexMap::new();
    for (index, (sheet, keys)) in sheets.iter().zip(&keys).enumerate() {
        let holding = |key: Option<u128>| key.map_or_else(Holders::default, |key| holders[&key]);
        let (alone, with_next) = (|at: usize| holding(keys[at][0]), |at: usize| holding(keys[at][1]));
        let widest = |at: usize| {
            let is_large = sheet.rules[at].text.as_ref().is_some_and(|text| text.len() >= LARGE_RULE_BYTES);
            let others = [at.checked_sub(1).map(with_next), is_large.then(|| alone(at))];
            others.into_iter().flatten().fold(with_next(at), Holders::max)
        };
        let goes_on = |at: usize| with_next(at).count > 1 && [at, at + 1].map(widest) == [with_next(at); 2];
        let mut start = 0;
        for last in (0..sheet.rules.len()).filter(|at| !goes_on(*at)) {
            let run = std::mem::replace(&mut start, last + 1)..last + 1;
            if alone(last).count > 1 {
                let users = runs
                    .entry(sheet.rules[run.clone()].iter().filter_map(|rule| rule.text.as_deref()).collect())
                    .or_default();
                // Only the last one in a sheet, for which the host would not pass over the import.
                users.pop_if(|(other, _)| *other == index);
                users.push((index, run));
            }
        }
    }
    runs
}
