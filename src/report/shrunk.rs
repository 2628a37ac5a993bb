//! What has been made smaller, or dropped by consent.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::file::File;
use crate::base::ids::FileId;
use crate::base::wording::{Noun, counted, grouped};
use crate::codec::ImageFormat;
use crate::graph::Fate;
use crate::place::Placement;
use crate::place::shrink::{Saving, Way};
use crate::syntax::data_url;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shrunk<'a> {
    /// In the input.
    pub path: &'a str,
    pub before: u64,
    pub after: u64,
    pub ways: &'a BTreeSet<Way>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub dropped_selectors: &'a [String],
}

/// An image that has lost quality, as two `data:` URLs.
#[derive(Serialize)]
pub struct Pictures<'a> {
    path: &'a str,
    before: String,
    after: String,
}

/// The best gain first.
pub fn files<'a>(placement: &'a Placement<'_>) -> Vec<Shrunk<'a>> {
    let shrunk = |(file, Saving { before, after, ways }): (&FileId, &'a Saving)| {
        let node = &placement.graph()[*file];
        let url = if let Fate::Remote(url) = &node.overlay.fate { Some(url.as_str()) } else { None };
        let dropped_selectors = placement.savings.selectors.get(file).map_or(&[][..], Vec::as_slice);
        Shrunk { path: node.name(), before: *before, after: *after, ways, url, dropped_selectors }
    };
    let mut files: Vec<_> = placement.savings.files.iter().map(shrunk).collect();
    files.sort_by_key(|file| Reverse(file.before as i64 - file.after as i64));
    files
}

/// Such as `U+E600`.
pub fn dropped_glyphs(placement: &Placement<'_>) -> Vec<String> {
    let has_lost = |(file, saving): (&FileId, &Saving)| {
        placement.graph()[*file].overlay.may_lose_glyphs && saving.ways.contains(&Way::Font)
    };
    let glyphs = if placement.savings.files.iter().any(has_lost) { &placement.savings.glyphs[..] } else { &[] };
    glyphs.iter().map(|glyph| format!("U+{:04X}", u32::from(*glyph))).collect()
}

pub fn pictures<'a>(placement: &'a Placement<'_>) -> Vec<Pictures<'a>> {
    let url = |image: &File| {
        let start = format!("data:{};base64", ImageFormat::of(image.bytes())?.media_type());
        Some(data_url::encode(&start, image.bytes()))
    };
    let lossy = placement.savings.files.iter().filter(|(_, saving)| saving.ways.contains(&Way::Lossy));
    let both = |file: &FileId| {
        let node = &placement.graph()[*file];
        Some(Pictures { path: node.name(), after: url(node.overlay.file.as_ref()?)?, before: url(&node.file)? })
    };
    lossy.filter_map(|(file, _)| both(file)).collect()
}

/// The bytes that each way has gained, with what it has done. A file counts under the last way that it has gone.
pub fn kinds(placement: &Placement<'_>) -> Vec<(u64, String)> {
    let mut tallies: BTreeMap<Way, (usize, i64)> = BTreeMap::new();
    for Saving { before, after, ways } in placement.savings.files.values() {
        let foremost =
            [Way::DroppedRules, Way::SharedRules, Way::Lossy, Way::Font].into_iter().find(|way| ways.contains(way));
        let Some(way) = foremost.or(ways.first().copied()) else { continue };
        let (files, gain) = tallies.entry(way).or_default();
        *files += usize::from(*before > 0);
        *gain += *before as i64 - *after as i64;
    }
    let line = |(way, (files, gain)): (Way, (usize, i64))| {
        (gain.max(0) as u64, tr!("{files}: {how}", files = counted(files, Noun::File), how = describe(way)))
    };
    tallies.into_iter().map(line).collect()
}

fn describe(way: Way) -> String {
    match way {
        Way::Exact => tr!("compressed with the same pixels"),
        Way::Lossy => tr!("compressed with a loss that is hard to see"),
        Way::Font => tr!("a smaller font"),
        Way::Minified => tr!("minified"),
        Way::SharedRules => tr!("repeated rules ship once"),
        Way::Brotli => tr!("compressed as .wasm.br"),
        Way::DroppedRules => tr!("rules dropped that nothing could match"),
        Way::Dropped => tr!("dropped, since nothing could name it"),
        Way::Cdn => tr!("served from the CDN"),
    }
}

/// A whole sentence, if `file` has been shrunk.
pub fn sentence(placement: &Placement<'_>, file: FileId) -> Option<String> {
    let Saving { before, after, ways } = placement.savings.files.get(&file)?;
    if *before == 0 {
        return Some(tr!("It holds rules that several sheets repeated."));
    }
    let ways: Vec<_> = ways.iter().copied().map(describe).collect();
    Some(tr!(
        "vpt has shrunk it from {before} to {after} bytes: {ways}.",
        before = grouped(*before),
        after = grouped(*after),
        ways = ways.join(&tr!("; "))
    ))
}
