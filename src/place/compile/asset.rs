//! Images, sounds, wasm and data ship as they are, if the upload takes them at all.

use super::Weighed;
use crate::base::path;
use crate::graph::{Node, Pin};
use crate::input::Project;

pub fn compile(project: &Project, asset: &Node) -> Weighed {
    let is_seen = matches!(asset.pin, Some(Pin::HostPath | Pin::Included));
    let is_dropped = project.tools.drops_unused() && path::extension(asset.name()) == "json" && !is_seen;
    let is_uploaded = project.tools.uploads(asset.name()) && !is_dropped;
    Weighed { file: asset.file.clone(), bytes: if is_uploaded { asset.file.size() } else { 0 } }
}
