//! What a sheet may become: minified, and with smaller images and fonts in it.

use super::{Effort, Offer, Shrinker, Way};
use crate::base::ids::FileId;
use crate::base::span::Span;
use crate::codec::{Job, Liberties, is_font};
use crate::graph::{Overlay, Role};
use crate::syntax::data_url;
use crate::syntax::js::edit::Edits;
use crate::syntax::style::fonts::{FontSource, font_sources};
use crate::syntax::style::is_preprocessed;

/// The formats that every web view reads. It takes the first such source that loads.
const KNOWN_FORMATS: [&str; 4] = ["woff2", "woff", "truetype", "opentype"];

/// New text for the files in a sheet, and what has been done to them.
#[derive(Default)]
pub struct Embedded {
    pub edits: Edits,
    pub ways: Vec<Way>,
}

impl Shrinker<'_, '_> {
    pub(super) fn offer_for_sheet(&self, sheet: FileId, effort: Effort) -> Option<Offer> {
        let graph = self.graph();
        let node = &graph[sheet];
        let mut embedded = self.smaller_fonts(sheet);
        self.add_smaller_images(sheet, effort, &mut embedded);
        let Embedded { edits, mut ways } = embedded;
        let minifies = !graph.project.tools.minifies_styles() && !is_preprocessed(node.name());
        ways.extend(minifies.then_some(Way::Minified));
        let overlay =
            Overlay { embedded: edits, is_minified: minifies || node.overlay.is_minified, ..node.overlay.clone() };
        (!ways.is_empty()).then_some(Offer { overlay, ways, elsewhere: Vec::new() })
    }

    fn add_smaller_images(&self, sheet: FileId, effort: Effort, embedded: &mut Embedded) {
        let node = &self.graph()[sheet];
        let Role::Style(style) = &node.role else { return };
        // The URL says which format it holds.
        let liberties = Liberties { may_be_progressive: !self.graph().for_skyline.contains(&sheet), ..Liberties::NONE };
        for &url in &style.data_urls {
            let Some((start, image)) = data_url::decode(url.text(node.text())) else { continue };
            let exact = self.smaller_image(&image, liberties, Effort::Exact);
            let best = exact.as_ref().map_or(&image[..], |file| file.bytes());
            let lossy = if effort == Effort::Lossy { self.smaller_image(best, liberties, effort) } else { None };
            if let Some((way, file)) = lossy.map(|file| (Way::Lossy, file)).or(exact.map(|file| (Way::Exact, file))) {
                embedded.edits.replace(url, data_url::encode(start, file.bytes()));
                embedded.ways.push(way);
            }
        }
    }

    pub(super) fn smaller_fonts(&self, sheet: FileId) -> Embedded {
        let node = &self.graph()[sheet];
        let mut embedded = Embedded::default();
        let Role::Style(style) = &node.role else { return embedded };
        for sources in style.font_sources.iter().filter_map(|value| font_sources(node.text(), *value)) {
            let changes = self.smaller_sources(sheet, &sources).unwrap_or_default();
            if changes.iter().map(|(span, text)| i64::from(span.size()) - text.len() as i64).sum::<i64>() > 0 {
                changes.into_iter().for_each(|(span, text)| embedded.edits.replace(span, text));
                embedded.ways.push(Way::Font);
            }
        }
        embedded
    }

    /// The first font among `sources` gets smaller. It is sure to load, so those that are embedded after it go.
    fn smaller_sources(&self, sheet: FileId, sources: &[FontSource]) -> Option<Vec<(Span, String)>> {
        let embedded_font = |(index, source): (usize, &FontSource)| {
            let is_known = source.format.as_deref().is_none_or(|format| KNOWN_FORMATS.contains(&format));
            let (start, font) = data_url::decode(&source.url)?;
            (is_known && is_font(&font)).then(|| (index, start.to_owned(), font))
        };
        let (index, start, font) = sources.iter().enumerate().find_map(embedded_font)?;
        let as_woff2 = !self.graph().for_skyline.contains(&sheet);
        let without =
            if self.graph()[sheet].overlay.may_lose_glyphs { self.savings.glyphs.clone() } else { Vec::new() };
        if !as_woff2 && without.is_empty() {
            return None;
        }
        let smaller = self.codecs.run(&Job::Font { without, as_woff2 }, &font)?;
        let (start, format) = if as_woff2 {
            ("data:font/woff2;base64", Some("woff2"))
        } else {
            (&*start, sources[index].format.as_deref())
        };
        let comma = if index == 0 { "" } else { "," };
        let format = format.map(|format| format!(" format(\"{format}\")")).unwrap_or_default();
        let source = format!("{comma}url(\"{}\"){format}", data_url::encode(start, smaller.bytes()));
        let needless = sources[index + 1..].iter().filter(|later| as_woff2 && later.url.starts_with("data:"));
        Some(needless.map(|later| (later.span, String::new())).chain([(sources[index].span, source)]).collect())
    }
}
