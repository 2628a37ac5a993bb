//! Directories that look like an app and are not one that vpt can place. Each is refused once, with the way on.

use std::path::Path;

use super::app::App;
use super::entries::Entries;
use super::tools::declared_root;
use crate::base::diagnostic::{Diagnostic, project};
use crate::base::path;
use crate::base::tree::Tree;
use crate::host::{self, OTHER_HOSTS, PROJECT_FILE};
use crate::syntax::json::Json;

/// Where uni-app has its sources, and where it then builds for WeChat: by its CLI, and in HBuilderX.
const UNI_LAYOUTS: [(&str, &str); 2] = [("src", "dist"), ("", "unpackage/dist")];

/// Refuses the root of a uni-app project, unless its project file leads to the production build.
pub fn check_is_built(dir: &Path, tree: &Tree) -> Result<(), Diagnostic> {
    let has = |sources: &str, name: &str| tree.contains_key(&path::under(sources, name));
    let is_layout = |(sources, _): &(&str, &str)| has(sources, "pages.json") && has(sources, "manifest.json");
    let Some((_, usual)) = UNI_LAYOUTS.into_iter().find(is_layout) else { return Ok(()) };
    let declared = tree.get(PROJECT_FILE).and_then(|file| declared_root(&Json::parse(PROJECT_FILE, file).ok()?));
    let declared = declared.unwrap_or_default();
    let has_app = |root: &str| host::HOSTS.iter().any(|host| tree.contains_key(&path::under(root, host.config)));
    if has_app(&declared) && !declared.ends_with("dev/mp-weixin") {
        return Ok(());
    }
    // A build that has been placed where it lies is no part of `tree`.
    let builds = [usual, "dist", "unpackage/dist"].map(|dist| format!("{dist}/build/mp-weixin"));
    let built = builds.iter().find(|build| dir.join(build).join("app.json").exists());
    let build = dir.join(built.unwrap_or(&builds[0]));
    Err(project::uni_sources(dir, build.strip_prefix(".").unwrap_or(&build), built.is_some()))
}

/// Refuses a build for another company's host, by the template of its first page.
pub fn check_host(tree: &Tree, app: &App) -> Result<(), Diagnostic> {
    let Some(page) = &app.first_listed_page else { return Ok(()) };
    let template = |extension| Some(format!("{page}.{extension}")).filter(|name| tree.contains_key(name));
    match OTHER_HOSTS.iter().find_map(|(host, extension)| Some((host, template(extension)?))) {
        Some((host, template)) if !tree.contains_key(&format!("{page}.wxml")) => {
            Err(project::other_host(host, &template))
        }
        _ => Ok(()),
    }
}

/// Refuses an app with an entry that is TypeScript, and that neither the tools nor tsc have compiled.
pub fn check_typescript(tree: &Tree, entries: &Entries) -> Result<(), Diagnostic> {
    let uncompiled = entries.missing.iter().find(|route| tree.contains_key(&format!("{route}.ts")));
    uncompiled.map_or(Ok(()), |route| Err(project::typescript_not_built(route)))
}
