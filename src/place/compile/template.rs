//! What a template weighs in the upload.

use super::Weighed;
use crate::graph::Node;
use crate::input::Project;
use crate::syntax::template::Template;

pub fn compile(Project { tools, .. }: &Project, node: &Node, template: &Template) -> Weighed {
    let option = |key| tools.template_option(node.name(), key);
    let bytes = if !tools.is_on("minifyWXML") || option("collapseWhitespace") == Some(false) {
        node.file.size()
    } else if option("conservativeCollapse") == Some(true) || option("preserveLineBreaks") == Some(true) {
        template.minified_bytes + template.gaps
    } else {
        template.minified_bytes
    };
    Weighed { file: node.file.clone(), bytes }
}
