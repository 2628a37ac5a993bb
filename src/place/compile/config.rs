//! What the JSON of the app, a page or a component weighs in the upload.

use super::Weighed;
use crate::base::file::File;
use crate::input::Project;
use crate::syntax::json::Json;

pub fn compile(project: &Project, name: &str, file: File) -> Weighed {
    Weighed { bytes: config_bytes(project, name, &file), file }
}

/// The tools write configuration out again with no white space, and with the whole path of each npm component.
fn config_bytes(project: &Project, name: &str, file: &File) -> u64 {
    let (true, Ok(json)) = (project.has_project_file(), Json::parse(name, file)) else {
        return file.size();
    };
    let used = json.root().get("usingComponents");
    let targets = used.members().into_iter().flatten().filter_map(|(_, target)| target.as_str());
    let in_npm = targets.filter(|target| !target.starts_with(['.', '/']) && !target.contains("://")).count();
    let way_to_npm = "../".len() * name.matches('/').count() + "miniprogram_npm/".len();
    let added = if used.value().is_some() { in_npm * way_to_npm } else { r#","usingComponents":{}"#.len() };
    json.compact_bytes() + added as u64
}
