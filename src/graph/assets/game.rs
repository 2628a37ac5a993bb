//! Paths in a game. The host reads each from the root, and any code can use it once its package has been loaded.

use std::sync::LazyLock;

use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::Findings;
use super::index::Assets;
use crate::base::ids::FileId;
use crate::base::path;
use crate::graph::{Graph, Pin};
use crate::syntax::reference::Mention;

/// These name no other file.
const MEDIA: [&str; 17] = [
    "png", "jpg", "jpeg", "gif", "bmp", "mp3", "m4a", "aac", "wav", "ogg", "mp4", "ttf", "wasm", "br", "zip", "gz",
    "bin",
];

/// Text that ends as the name of a file does. It begins after a quote, a tag or a line break.
static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)[^\x00-\x1f"'<>=:,]{1,256}\.[a-zA-Z][a-zA-Z0-9]{1,7}\b"#).expect("the pattern is a constant")
});

pub fn read_script(graph: &Graph<'_>, assets: &Assets<'_>, script: FileId) -> Findings {
    let node = &graph[script];
    let app = &graph.project.app;
    let is_rewritable = |mention: &Mention| {
        let start = &mention.pattern.start;
        !start.is_empty() && mention.span.text(node.text()).starts_with(start) && !app.is_apart(node.name())
    };
    // The user loads such a package, and knows when.
    let is_placed_by_user = |(asset, _): &(FileId, usize)| {
        app.subpackage_of(graph[*asset].name()).is_some() || app.is_apart(graph[*asset].name())
    };
    Findings::of(graph, assets, script, |mention, query, findings| {
        let named = assets.named("", query);
        let is_edge = is_rewritable(mention) && !named.iter().any(is_placed_by_user);
        // A loader may put a directory of its own in front.
        findings.pin_named(assets, script, query, |base| !is_edge || !base.is_empty());
        if is_edge {
            findings.add_edges(mention, named);
        }
    })
}

/// A model or an atlas names its textures, by paths that vpt cannot rewrite.
pub fn read_data(graph: &Graph<'_>, assets: &Assets<'_>, data: FileId) -> Findings {
    let mut findings = Findings::default();
    let node = &graph[data];
    if MEDIA.contains(&path::extension(node.name())) || graph.project.class(node.name()).is_tooling() {
        return findings;
    }
    let dir = path::dir_of(node.name());
    let found: FxHashSet<_> = FILE_NAME.find_iter(node.file.bytes()).map(|found| found.as_bytes()).collect();
    for text in found.into_iter().filter_map(|bytes| str::from_utf8(bytes).ok()) {
        let text = percent_encoding::percent_decode_str(text).decode_utf8_lossy().replace('\\', "/");
        // A name may have spaces in it, or follow a keyword.
        let names = std::iter::once(&*text).chain(text.match_indices(' ').map(|(space, _)| &text[space + 1..]));
        for name in names {
            let at = |base| assets.by_path.get(path::join_url(base, name).as_str()).copied();
            let from_root = at("").filter(|_| !path::is_relative(name));
            findings.pins.extend(from_root.map(|asset| (asset, Pin::LoosePath(data, 0))));
            findings.ties.extend(at(dir).filter(|asset| *asset != data).map(|asset| (data, asset)));
        }
    }
    findings.pins.sort_by_key(|(asset, _)| *asset);
    findings.ties.sort_unstable();
    findings
}

/// Loaders find hero.atlas and hero.png by changing the extension of hero.json.
pub fn namesakes(assets: &Assets<'_>) -> Vec<(FileId, FileId)> {
    let mut firsts = FxHashMap::default();
    let with_first = |(name, asset): (&&str, &FileId)| {
        (*firsts.entry(path::without_extension(name).to_owned()).or_insert(*asset), *asset)
    };
    assets.by_path.iter().map(with_first).filter(|(first, other)| first != other).collect()
}
