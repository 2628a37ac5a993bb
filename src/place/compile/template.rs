//! What a template weighs in the upload.

use super::Weighed;
use crate::graph::Node;
use crate::input::Project;
use crate::syntax::template::Template;

pub fn compile(project: &Project, node: &Node, template: &Template) -> Weighed {
    let bytes = if project.tools.is_on("minifyWXML") { template.minified_bytes } else { node.file.size() };
    Weighed { file: node.file.clone(), bytes }
}
