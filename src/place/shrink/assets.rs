//! What an image or a wasm file may become, by what the app could do with it.

use super::{Effort, Offer, Shrinker, Way};
use crate::base::file::File;
use crate::base::ids::FileId;
use crate::base::path;
use crate::base::span::Span;
use crate::codec::{ImageFormat, Job, Liberties};
use crate::graph::{Fate, Graph, Node, Overlay, Pin, Uses};
use crate::host::{self, api};

/// A smaller image has little to give.
const LEAST_LOSSY_BYTES: usize = 2048;

/// A loss of quality has to gain a tenth.
const MOST_LOSSY_SHARE: f64 = 0.9;

/// Who may get an asset though no path of it leads there.
pub struct Audience {
    /// Code puts images on a canvas, and so may put any there whose path it has.
    draws: bool,
    /// Code hands the host a path that could be any, in an app that draws. Or Skyline is shown such a path.
    may_draw_any: bool,
    may_read_any: bool,
}

impl Audience {
    pub fn of(graph: &Graph<'_>) -> Self {
        let any = |test: &dyn Fn(&Node) -> bool| graph.nodes.values().any(test);
        let is_open = |node: &Node| node.references().open_path.is_some();
        let is_player = |node: &Node| path::npm_package(node.name()) == Some(api::ANIMATION_PLAYER);
        let may_animate_image =
            |node: &Node| !is_player(node) && !node.asset_paths.is_empty() && node.file.contains(api::ANIMATION_KEY);
        let draws = any(&|node| node.references().has_canvas)
            && (any(&|node| node.references().draws_images && !is_player(node))
                || (any(&is_player) && any(&may_animate_image)));
        let is_open_to_skyline = graph.for_skyline.iter().any(|file| is_open(&graph[*file]));
        Self {
            draws,
            may_draw_any: is_open_to_skyline || (draws && any(&|node| node.as_script().is_some() && is_open(node))),
            may_read_any: any(&|node| node.references().reads_open_path),
        }
    }
}

impl Shrinker<'_, '_> {
    pub(super) fn offer_for_asset(&self, asset: FileId, effort: Effort) -> Option<Offer> {
        let node = &self.graph()[asset];
        let unused = Uses::default();
        let uses = self.graph().uses.get(&asset).unwrap_or(&unused);
        let bytes = node.overlay.file.as_ref().unwrap_or(&node.file).bytes();
        if uses.is_read {
            return None;
        } else if bytes.starts_with(b"\0asm") && effort == Effort::Exact {
            return self.offer_for_wasm(asset, uses);
        } else if !host::is_image(node.name()) {
            return None;
        }
        let smaller = self.smaller_image(bytes, self.liberties(asset, uses), effort)?;
        let way = if effort == Effort::Lossy { Way::Lossy } else { Way::Exact };
        Some(Offer::new(Overlay { file: Some(smaller), ..Overlay::default() }, way))
    }

    pub(super) fn smaller_image(&self, bytes: &[u8], liberties: Liberties, effort: Effort) -> Option<File> {
        match (effort, ImageFormat::of(bytes)?) {
            // So that a PNG has one entry in the cache, whatever shows it.
            (Effort::Exact, ImageFormat::Png) => self.codecs.shrink(&Job::Exact(Liberties::NONE), bytes),
            (Effort::Exact, _) => {
                self.codecs.shrink(&Job::Exact(Liberties { may_change_format: false, ..liberties }), bytes)
            }
            (Effort::Lossy, ImageFormat::Png | ImageFormat::Jpeg) if bytes.len() > LEAST_LOSSY_BYTES => {
                let result = self.codecs.run(&Job::Lossy(liberties), bytes)?;
                (result.size() as f64 <= MOST_LOSSY_SHARE * bytes.len() as f64).then_some(result)
            }
            (Effort::Lossy, _) => None,
        }
    }

    /// Only the web view is known to go by a file's content, and to read progressive JPEG.
    fn liberties(&self, asset: FileId, uses: &Uses) -> Liberties {
        let graph = self.graph();
        let Audience { draws, may_draw_any, .. } = self.audience;
        let may_be_drawn = (draws && uses.is_in_code) || (may_draw_any && !graph.freed.contains(&asset));
        let is_for_web_view =
            graph.project.host().has_pages && !(may_be_drawn || uses.is_for_host || uses.is_for_skyline);
        Liberties { may_be_progressive: is_for_web_view, may_change_format: is_for_web_view }
    }

    /// The host goes by the name, so every path of the file has to change.
    fn offer_for_wasm(&self, wasm: FileId, uses: &Uses) -> Option<Offer> {
        let graph = self.graph();
        let node = &graph[wasm];
        let packed_name = format!("{}.br", node.path);
        let is_only_instantiated = !uses.instantiated.is_empty() && uses.shown.is_empty() && uses.other.is_none();
        let is_free = path::extension(node.name()) == "wasm"
            && !matches!(node.pin, Some(Pin::HostPath | Pin::Included | Pin::Kept))
            && (!self.audience.may_read_any || graph.freed.contains(&wasm))
            && !graph.project.tree.contains_key(&packed_name)
            && graph.project.tools.uploads(&packed_name);
        if !is_only_instantiated || !is_free || graph.project.tools.is_library_older_than(host::PACKED_WASM_LIBRARY) {
            return None;
        }
        let overlay = Overlay {
            fate: Fate::Packed,
            file: Some(self.codecs.shrink(&Job::Brotli, node.file.bytes())?),
            ..Overlay::default()
        };
        let elsewhere =
            uses.instantiated.iter().map(|(script, path)| ((*script, Span::at(path.end)), ".br".to_owned()));
        Some(Offer { elsewhere: elsewhere.collect(), ..Offer::new(overlay, Way::Brotli) })
    }
}
