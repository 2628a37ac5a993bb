//! What app.json or game.json names must be there, or WeChat's compiler refuses the app.

use crate::base::diagnostic::{Diagnostic, Diagnostics, project};
use crate::base::path;
use crate::input::Project;
use crate::input::app::{EnclaveKind, inner_path, is_written, local_plugin_paths, own_subpackages, tabs};
use crate::input::entries::EntryKind;
use crate::place::placement::Placement;
use crate::place::settings::Settings;
use crate::syntax::json::Field;

/// A tab or a first page that is not among the pages would be left out as unused.
pub fn pages(project: &Project) -> Result<(), Diagnostic> {
    let root = project.app.json.root();
    let tabs = tabs(&root)?.into_iter().map(|tab| tab.get("pagePath"));
    for page in tabs.chain([root.get("entryPagePath")]).filter(is_written) {
        let route = inner_path(&page, "")?;
        if project.entries.by_route.get(&route).is_none_or(|entry| entry.kind != EntryKind::Page) {
            return Err(project::undeclared_page(&route, page.excerpt()));
        }
    }
    Ok(())
}

pub fn files(placement: &Placement<'_>, settings: &Settings, faults: &mut Diagnostics) {
    let project = placement.graph().project;
    let trees = [&placement.output, &project.bystanders];
    // Another plugin of the same build may copy a file after vpt has run.
    let may_come_later = settings.is_development || project.manifest.is_from_plugin;
    let consequence = may_come_later.then_some(tr!("the app cannot be uploaded until it is there"));

    for (named_at, name) in faults.keep(named_paths(project)).unwrap_or_default() {
        let exists = match name.strip_suffix('/') {
            Some(dir) => trees.iter().any(|tree| tree.names_under(dir).next().is_some()),
            None => trees.iter().any(|tree| tree.contains_key(&name)),
        };
        if !exists {
            let similar = || project.tree.keys().find(|other| other.eq_ignore_ascii_case(&name));
            faults.fault(consequence.clone(), || project::missing_named_file(&name, similar(), named_at.excerpt()));
        }
    }
}

/// Each with the field that names it. The path of a directory ends in `/`.
fn named_paths(project: &Project) -> Result<Vec<(Field<'_>, String)>, Diagnostic> {
    let root = project.app.json.root();
    let mut fields =
        vec![root.get("sitemapLocation"), root.get("themeLocation"), root.get("loadingImageInfo").get("path")];
    for tab in tabs(&root)? {
        // `@name` is a variable of the theme.
        let is_path = |icon: &Field<'_>| !icon.as_str().is_some_and(|text| text.starts_with('@'));
        fields.extend([tab.get("iconPath"), tab.get("selectedIconPath")].into_iter().filter(is_path));
    }
    let mut paths = Vec::new();
    for field in fields.into_iter().filter(is_written) {
        let name = inner_path(&field, "")?;
        paths.push((field, name));
    }

    for enclave in &project.app.enclaves {
        match enclave.kind {
            EnclaveKind::Workers { .. } => paths.push((root.get("workers"), format!("{}/", enclave.root))),
            EnclaveKind::OpenData => paths.push((root.get("openDataContext"), path::under(&enclave.root, "index.js"))),
            EnclaveKind::FunctionalPages => {}
        }
    }

    for (package, package_root) in own_subpackages(&project.app.json)?.into_iter().chain([(root, String::new())]) {
        for field in local_plugin_paths(&package)? {
            let dir = inner_path(&field, &package_root)?;
            paths.extend(["signature.json", "plugin.json"].map(|name| (field.clone(), path::under(&dir, name))));
        }
    }
    Ok(paths)
}
