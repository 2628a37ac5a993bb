//! Images, sounds, wasm and data ship as they are or as they were shrunk, if the upload takes them at all.

use super::Weighed;
use crate::base::path;
use crate::graph::{Node, Overlay, Pin};
use crate::input::Project;

pub fn compile(project: &Project, asset: &Node, overlay: &Overlay) -> Weighed {
    let is_seen = matches!(asset.pin, Some(Pin::HostPath | Pin::Included));
    let is_dropped = project.tools.drops_unused() && path::extension(asset.name()) == "json" && !is_seen;
    let is_uploaded = project.tools.uploads(asset.name()) && !is_dropped && overlay.fate.ships();
    let file = overlay.file.as_ref().unwrap_or(&asset.file).clone();
    Weighed { bytes: if is_uploaded { file.size() } else { 0 }, file }
}
