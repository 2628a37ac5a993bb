//! The assets that deserve a look.

use std::cmp::Reverse;

use serde::Serialize;

use crate::base::ids::PackageId;
use crate::graph::Node;
use crate::place::Placement;

/// DevTools' code quality scan objects to images and sounds above about this.
const LARGE_BYTES: u64 = 200 * 1024;

#[derive(Serialize)]
pub struct Asset<'a> {
    /// In the input.
    pub path: &'a str,
    pub package: &'a str,
    pub bytes: u64,
}

pub fn large<'a>(placement: &'a Placement<'_>) -> Vec<Asset<'a>> {
    assets(placement, |_, bytes| bytes >= LARGE_BYTES)
}

pub fn unnamed<'a>(placement: &'a Placement<'_>) -> Vec<Asset<'a>> {
    assets(placement, |asset, _| asset.is_unnamed)
}

/// Those in main first, and then the largest.
fn assets<'a>(placement: &'a Placement<'_>, is_wanted: impl Fn(&Node, u64) -> bool) -> Vec<Asset<'a>> {
    let mut found = Vec::new();
    for (package, files) in placement.contents.iter() {
        for (node, bytes) in files.iter().filter_map(|file| Some((&placement.graph()[file.node?], file.bytes))) {
            if node.is_asset() && is_wanted(node, bytes) {
                let asset = Asset { path: node.name(), package: placement.layout.packages[package].label(), bytes };
                found.push((package != PackageId::MAIN, asset));
            }
        }
    }
    found.sort_by_key(|(is_elsewhere, asset)| (*is_elsewhere, Reverse(asset.bytes)));
    found.into_iter().map(|(_, asset)| asset).collect()
}
