//! `dropUnused`: with the user's word that no class and no path comes from a server, what the code cannot name goes.

mod rules;
mod vocabulary;

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

use self::rules::Pruned;
use self::vocabulary::Vocabulary;
pub use self::vocabulary::WordCache;
use super::{Offer, Shrinker, Way};
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::search::Found;
use crate::graph::{Fate, Graph, Node, Overlay, Pin, Role};
use crate::syntax::style::fonts::quoted_characters;
use crate::syntax::style::is_preprocessed;
use crate::syntax::words::{Words, is_private_use};

impl Shrinker<'_, '_> {
    pub(super) fn drop_unused(&mut self, covered: &Found<FileId>, cache: &WordCache) -> Result<()> {
        let vocabulary = Vocabulary::of(self.graph(), cache);
        self.drop_rules(covered, &vocabulary)?;
        // Fonts take time, and one with more glyphs looks the same.
        if !self.savings.glyphs.is_empty() && !self.settings.is_development {
            self.drop_glyphs(covered)?;
        }
        let assets = unnamed_assets(self.graph(), covered, &vocabulary);
        self.analysis.graph.forget(&assets);
        let dropped = || Offer::new(Overlay { fate: Fate::Dropped, ..Overlay::default() }, Way::Dropped);
        self.accept(assets.into_iter().map(|asset| (asset, dropped())).collect())
    }

    fn drop_rules(&mut self, covered: &Found<FileId>, vocabulary: &Vocabulary) -> Result<()> {
        let graph = &self.analysis.graph;
        let sheets: Vec<_> = graph.nodes.ids().filter(|file| matches!(graph[*file].role, Role::Style(_))).collect();
        let prune = |sheet: FileId| {
            let text = graph[sheet].text();
            let is_open = covered.contains(&sheet) && !is_preprocessed(graph[sheet].name());
            let pruned =
                if is_open { Pruned::of(text, |class| vocabulary.may_name(class, sheet)) } else { Pruned::default() };
            let kept = glyphs_in(&graph[sheet], &pruned);
            (sheet, pruned, kept)
        };
        let results: Vec<_> = sheets.into_par_iter().map(prune).collect();
        let mut glyphs: BTreeSet<_> = results.iter().flat_map(|(_, pruned, _)| &pruned.characters).copied().collect();
        glyphs.retain(|glyph| is_private_use(*glyph) && !vocabulary.has_glyph(*glyph));
        let mut offers = Vec::new();
        for (sheet, Pruned { mut edits, selectors, .. }, kept) in results {
            kept.iter().for_each(|glyph| _ = glyphs.remove(glyph));
            if !selectors.is_empty() {
                edits.extend(&graph[sheet].overlay.edits);
                let overlay = Overlay { edits, is_pruned: true, ..graph[sheet].overlay.clone() };
                offers.push((sheet, Offer::new(overlay, Way::DroppedRules)));
                self.savings.selectors.insert(sheet, selectors);
            }
        }
        self.savings.glyphs = Vec::from_iter(glyphs);
        self.accept(offers)
    }

    fn drop_glyphs(&mut self, covered: &Found<FileId>) -> Result<()> {
        covered.iter().for_each(|file| self.analysis.graph.nodes[*file].overlay.may_lose_glyphs = true);
        let offer = |sheet: FileId| {
            let smaller = self.smaller_fonts(sheet);
            let overlay = (!smaller.ways.is_empty()).then(|| self.graph()[sheet].overlay.clone())?;
            Some((sheet, Offer::new(Overlay { embedded: smaller.edits, is_pruned: true, ..overlay }, Way::Font)))
        };
        let offers = Vec::from_iter(covered.iter().copied()).into_par_iter().filter_map(offer).collect();
        self.accept(offers)
    }
}

/// The characters that `sheet` may still have drawn. Less and Sass can make one from a number.
fn glyphs_in(sheet: &Node, pruned: &Pruned) -> Vec<char> {
    let mut characters = quoted_characters(&pruned.edits.apply(sheet.text()).text);
    if is_preprocessed(sheet.name()) {
        let mut words = Words::default();
        words.add_text(sheet.text());
        characters.extend(words.glyphs);
    }
    characters
}

fn unnamed_assets(graph: &Graph<'_>, covered: &Found<FileId>, vocabulary: &Vocabulary) -> Found<FileId> {
    let project = graph.project;
    let any = |test: &dyn Fn(&Node) -> bool| graph.nodes.values().any(test);
    // An engine makes paths from its data, in encodings of its own.
    let is_data = |node: &Node| {
        node.is_asset()
            && matches!(path::extension(node.name()), "json" | "bin" | "zip" | "br" | "gz" | "wasm" | "dat")
            && !project.is_app_config(node.name())
            && !project.class(node.name()).is_tooling()
    };
    let has_engine = !project.host().has_pages && any(&is_data) && any(&|node| node.references().open_path.is_some());
    if has_engine || any(&|node| node.references().lists_files) {
        return Found::default();
    }
    let is_unnamed = |asset: &FileId| {
        let node = &graph[*asset];
        node.is_unnamed
            && !graph.uses.contains_key(asset)
            && matches!(node.pin, None | Some(Pin::Unnamed | Pin::OpenPath(..) | Pin::RelativePath(_)))
            && project.tools.uploads(node.name())
            && !project.class(node.name()).is_tooling()
            && !may_be_for_host(node.name())
            && !vocabulary.may_name_file(node.name())
    };
    covered.iter().copied().filter(is_unnamed).collect()
}

/// WeChat finds its settings and translations by their paths, and adds new ones from time to time.
fn may_be_for_host(file: &str) -> bool {
    file.ends_with(".json") && matches!(path::dir_of(file), "" | "i18n")
}
