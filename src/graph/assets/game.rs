//! Paths in a game. The host reads each from the root, and any code can use it once its package has been loaded.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Survey;
use super::findings::{Changes, Claim, Findings};
use super::index::{Assets, Base, Query};
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::graph::{Graph, Naming, Pin};
use crate::syntax::reference::{Mention, Usage};

/// These name no other file.
const MEDIA: [&str; 17] = [
    "png", "jpg", "jpeg", "gif", "bmp", "mp3", "m4a", "aac", "wav", "ogg", "mp4", "ttf", "wasm", "br", "zip", "gz",
    "bin",
];

/// Text that ends as the name of a file does. It begins after a quote, a tag or a line break.
static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)[^\x00-\x1f"'<>=:,]{1,256}\.[a-zA-Z][a-zA-Z0-9]{1,7}\b"#).expect("the pattern is a constant")
});

pub fn read<'g>(survey: &Survey<'g>, findings: &mut Findings<'g>) {
    for script in survey.graph.scripts() {
        survey.graph[script].mentions().iter().for_each(|mention| read_mention(survey, findings, script, mention));
    }
    let of_data: Vec<_> = survey.assets.by_path.values().copied().collect();
    let (graph, by_path) = (survey.graph, &survey.assets.by_path);
    for Changes { pins, ties, .. } in
        of_data.into_par_iter().map(|data| read_data(graph, by_path, data)).collect::<Vec<_>>()
    {
        findings.changes.pins.extend(pins);
        findings.changes.ties.extend(ties);
    }
    findings.changes.ties.extend(namesakes(survey.assets));
}

fn read_mention<'g>(survey: &Survey<'g>, findings: &mut Findings<'g>, script: FileId, mention: &Mention) {
    let Survey { graph, assets, freed, .. } = survey;
    let start = &mention.pattern.start;
    let is_as_written = !start.is_empty() && mention.span.text(graph[script].text()).starts_with(start);
    // The user loads an asset's subpackage, and knows when.
    let may_move =
        |asset: FileId| graph.starts_in_main(asset) && (mention.usage == Usage::Read || freed.contains(&asset));
    let rewritable = Query::from("", mention, assets).filter(|query| {
        is_as_written
            && !graph.project.app.is_apart(graph[script].name())
            && findings.matches(query).iter().all(|found| may_move(found.asset))
    });
    let Some(query) = rewritable else {
        findings.claim_loosely(script, mention);
        return;
    };
    findings.claim(survey.claim_for_read(script), script, mention, query);
    // A loader may put a directory of its own in front.
    if let Some(anywhere) = Query::from_anywhere(mention, assets).filter(|query| query.base == Base::AnyDirectory) {
        findings.claim(Claim::BelowRoot, script, mention, anywhere);
    }
}

/// A model or an atlas names its textures, by paths that vpt cannot rewrite.
fn read_data(graph: &Graph<'_>, assets: &BTreeMap<&str, FileId>, data: FileId) -> Changes {
    let mut findings = Changes::default();
    let node = &graph[data];
    if MEDIA.contains(&path::extension(node.name())) || graph.project.class(node.name()).is_tooling() {
        return findings;
    }
    let dir = path::dir_of(node.name());
    let in_data = Naming { file: data, span: Span::default(), is_guess: false };
    let found: FxHashSet<_> = FILE_NAME.find_iter(node.file.bytes()).map(|found| found.as_bytes()).collect();
    for text in found.into_iter().filter_map(|bytes| str::from_utf8(bytes).ok()) {
        let text = percent_encoding::percent_decode_str(text).decode_utf8_lossy().replace('\\', "/");
        // A name may have spaces in it, or follow a keyword.
        let names = std::iter::once(&*text).chain(text.match_indices(' ').map(|(space, _)| &text[space + 1..]));
        for name in names {
            let at = |base| assets.get(path::join_url(base, name).as_str()).copied();
            let from_root = if !path::is_relative(name) { at("") } else { None };
            findings.pins.extend(from_root.map(|asset| (asset, Pin::LoosePath(in_data, 0))));
            findings.ties.extend(at(dir).filter(|asset| *asset != data).map(|asset| (data, asset)));
        }
    }
    findings.pins.sort_by_key(|(asset, _)| *asset);
    findings.ties.sort_unstable();
    findings
}

/// Loaders find hero.atlas and hero.png by changing the extension of hero.json.
fn namesakes(assets: &Assets<'_>) -> Vec<(FileId, FileId)> {
    let mut firsts = FxHashMap::default();
    let with_first = |(name, asset): (&&str, &FileId)| {
        (*firsts.entry(path::without_extension(name).to_owned()).or_insert(*asset), *asset)
    };
    assets.by_path.iter().map(with_first).filter(|(first, other)| first != other).collect()
}
