//! What a template weighs in the upload.

use super::{CompileCache, Weighed};
use crate::graph::{Node, Overlay};
use crate::input::Project;
use crate::syntax::js::edit::Edits;
use crate::syntax::template::Template;

pub fn compile(
    Project { tools, .. }: &Project,
    node: &Node,
    template: &Template,
    overlay: &Overlay,
    cache: &CompileCache,
) -> Weighed {
    let file = cache.overlaid(node, overlay, Edits::default());
    let option = |key| tools.template_option(node.name(), key);
    let bytes = if !tools.is_on("minifyWXML") || option("collapseWhitespace") == Some(false) {
        node.file.size()
    } else if option("conservativeCollapse") == Some(true) || option("preserveLineBreaks") == Some(true) {
        template.minified_bytes + template.gaps
    } else {
        template.minified_bytes
    };
    Weighed { bytes: (bytes + file.size()).saturating_sub(node.file.size()), file }
}
