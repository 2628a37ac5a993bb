//! The code that nothing can load. Assets and data are not among it, since a computed path may name them, unless a
//! bundler has taken them into a chunk.

use super::markup::is_markup;
use super::model::Graph;
use crate::base::file::Age;
use crate::base::path;

pub fn find<'a>(graph: &Graph<'a>) -> Vec<&'a str> {
    let project = graph.project;
    let is_left_out = |name: &str, age| {
        let is_code = project.is_script(name) || is_markup(project, name) || project.is_unit_config(name);
        let is_old_sheet = name.ends_with(".css") && age == Age::Stale;
        (is_code || is_old_sheet || project.manifest.bundled_files.contains(name))
            && graph.module(name).or(graph.file(name)).is_none()
            && !project.tools.ignores(name)
            && !project.is_tooling(name)
            && project.api.as_deref() != Some(name)
    };
    project.tree.iter().filter(|(name, file)| is_left_out(name, file.age)).map(|(name, _)| name.as_str()).collect()
}

impl Graph<'_> {
    /// The chunks and sheets of earlier builds that nothing loads.
    pub fn stale_files(&self) -> impl Iterator<Item = &str> {
        let is_stale = |name: &str| self.project.tree[name].age == Age::Stale;
        let is_bundled = |name: &str| (path::is_script(name) || name.ends_with(".css")) && !path::is_built_npm(name);
        self.left_out.iter().copied().filter(move |name| is_stale(name) && is_bundled(name))
    }
}
