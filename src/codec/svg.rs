//! SVG. What draws nothing is cut out of the text, and all else stays as it is written.

use std::ops::Range;

use roxmltree::{Document, Node, NodeType, ParsingOptions};

use crate::base::span::Span;
use crate::syntax::data_url;
use crate::syntax::js::edit::Edits;
use crate::syntax::style::items::{self, Item};

/// Parts of the addresses of editors' namespaces, and of those that describe a document.
const EDITORS: [&str; 9] = [
    "inkscape.org/",
    "sodipodi.sourceforge.net/",
    "bohemiancoding.com/sketch/",
    "ns.adobe.com/",
    "serif.com/",
    "figma.com/",
    "purl.org/dc/",
    "creativecommons.org/ns",
    "w3.org/1999/02/22-rdf-syntax-ns",
];

/// Attributes that iconfont.cn and Illustrator leave.
const LITTER: [&str; 4] = ["p-id", "t", "data-name", "data-spm-anchor-id"];

const TEXT_ELEMENTS: [&str; 4] = ["text", "textArea", "flowRoot", "foreignObject"];

/// `shrink_image` is for the bitmaps in it.
pub fn shrink(bytes: &[u8], shrink_image: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Option<Vec<u8>> {
    let text = str::from_utf8(bytes).ok()?;
    // What an entity stands for has no place in the text.
    let document = if text.contains("<!ENTITY") { return None } else { parse(text)? };
    let has = |names: &[&str]| document.descendants().any(|node| names.contains(&node.tag_name().name()));
    if document.root_element().tag_name().name() != "svg" || has(&["script"]) {
        return None;
    }
    let sheets = document.descendants().filter(|node| node.tag_name().name() == "style");
    let sheets: Vec<_> = sheets.map(|sheet| Sheet::of(sheet)).collect::<Option<_>>()?;
    let mut edits = Edits::default();
    let sees_litter = sheets.iter().any(|sheet| sees_structure(&sheet.items, sheet.text));
    cut_litter(&mut edits, &document, sees_litter);
    for sheet in &sheets {
        sheet.cut_fonts(&mut edits, has(&TEXT_ELEMENTS).then_some(text));
    }
    for link in document.descendants().flat_map(|node| node.attributes()).filter(|it| it.name() == "href") {
        let smaller = data_url::decode(link.value()).and_then(|(start, image)| {
            shrink_image(&image).filter(|it| it.len() < image.len()).map(|it| data_url::encode(start, &it))
        });
        if let Some(url) = smaller {
            edits.replace(span(link.range_value()), escaped(&url));
        }
    }
    let shrunk = edits.apply(text).text;
    parse(&shrunk)?;
    Some(shrunk.into_bytes())
}

fn parse(text: &str) -> Option<Document<'_>> {
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() }).ok()
}

fn span(range: Range<usize>) -> Span {
    Span::between(range.start, range.end)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&apos;")
}

fn is_editors(namespace: Option<&str>) -> bool {
    namespace.is_some_and(|address| EDITORS.iter().any(|known| address.contains(known)))
}

/// With `sees_litter`, a selector could tell that an element or an attribute has gone.
fn cut_litter(edits: &mut Edits, document: &Document<'_>, sees_litter: bool) {
    let text = document.input_text();
    let is_in_words = |node: Node<'_, '_>| {
        node.ancestors()
            .map(|above| above.tag_name().name())
            .any(|name| name == "style" || TEXT_ELEMENTS.contains(&name))
    };
    // With the white space before it.
    let mut cut = |range: Range<usize>| edits.replace(span(text[..range.start].trim_ascii_end().len()..range.end), "");
    let root = document.root_element();
    for node in document.descendants().filter(|node| !node.parent().is_some_and(is_in_words)) {
        // What has an ID may be used from elsewhere.
        let is_drawn = |inner: Node<'_, '_>| inner.has_attribute("id") && !is_editors(inner.tag_name().namespace());
        let is_litter = match node.node_type() {
            NodeType::Comment => true,
            NodeType::Text => node.text().is_some_and(|words| words.trim_ascii().is_empty()) && !sees_litter,
            NodeType::Element if !sees_litter => {
                (node.tag_name().name() == "metadata" || is_editors(node.tag_name().namespace()))
                    && !node.descendants().skip(1).any(is_drawn)
            }
            _ => false,
        };
        if is_litter {
            cut(node.range());
        }
        if !sees_litter {
            for attribute in node.attributes() {
                if is_editors(attribute.namespace()) || LITTER.contains(&attribute.name()) {
                    cut(attribute.range());
                }
            }
        }
    }
    let prolog = &text[..root.range().start];
    if let Some(start) = prolog.find("<!DOCTYPE")
        && !prolog.contains('[')
    {
        cut(start..prolog[start..].find('>').map_or(start, |length| start + length + 1));
    }
}

/// Whether a selector among `items` goes by attributes, or by the place of an element among its siblings.
fn sees_structure(items: &[Item], text: &str) -> bool {
    items.iter().any(|item| {
        let Some(body) = &item.body else { return item.head.text(text).starts_with("@import") };
        let head = item.head.text(text);
        if head.starts_with('@') { sees_structure(body, text) } else { head.contains(['[', ':', '+', '~']) }
    })
}

/// The content of a `<style>`.
struct Sheet<'a> {
    text: &'a str,
    items: Vec<Item>,
    /// Where it is written, with its escapes.
    place: Span,
}

impl<'a> Sheet<'a> {
    fn of(element: Node<'a, '_>) -> Option<Self> {
        let Some(content) = element.first_child() else {
            return Some(Self { text: "", items: Vec::new(), place: Span::default() });
        };
        let text = if content.is_text() && !content.has_siblings() { content.text()? } else { return None };
        let document = element.document().input_text();
        let attributes_end = element.attributes().next_back().map_or(element.range().start, |last| last.range().end);
        let start = attributes_end + document[attributes_end..].find('>')? + 1;
        Some(Self {
            text,
            items: items::parse(text)?,
            place: span(start..document[..element.range().end].rfind("</")?),
        })
    }

    /// In a `document` that has words, a font goes only if no other place names it.
    fn cut_fonts(&self, edits: &mut Edits, document: Option<&str>) {
        let document = document.map(str::to_lowercase);
        let mut cuts = Edits::default();
        for face in self.items.iter().filter(|item| item.head.text(self.text).eq_ignore_ascii_case("@font-face")) {
            let mut declarations = face.body.iter().flatten().filter_map(|item| item.declaration(self.text));
            let family = declarations.rfind(|(property, _)| property.eq_ignore_ascii_case("font-family"));
            let family = family.map_or("", |(_, name)| name.trim_matches(['"', '\''])).to_lowercase();
            let is_plain = family.chars().all(|character| character.is_alphanumeric() || "-_ ".contains(character));
            let own = face.span.text(self.text).to_lowercase().matches(&family).count();
            if document.as_ref().is_none_or(|all| is_plain && all.matches(&family).count() == own) {
                cuts.replace(face.span, "");
            }
        }
        if !cuts.is_empty() {
            edits.replace(self.place, escaped(cuts.apply(self.text).text.trim()));
        }
    }
}
