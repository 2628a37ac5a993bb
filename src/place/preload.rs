//! `preloadRule`: the subpackages that the host fetches once a page has opened.

use std::collections::{BTreeMap, BTreeSet};

use super::Placement;
use super::packages::{MAIN, PackageId};
use crate::diagnostic::{Diagnostic, place};
use crate::project::Project;
use crate::project::app::is_generated_name;
use crate::project::entries::EntryKind;
use crate::{host, path};

/// The packages that each page preloads, by route.
pub type Rules = BTreeMap<String, BTreeSet<PackageId>>;

/// The user's own rules, less any packages that an earlier run added.
pub fn declared(Project { app, entries, .. }: &Project) -> Result<Rules, Diagnostic> {
    let mut rules = Rules::new();
    for (route, rule) in app.json.root().get("preloadRule").members()? {
        let route = route.trim_start_matches('/');
        if entries.by_route.get(route).is_none_or(|entry| entry.kind != EntryKind::Page) {
            return Err(rule.expected("the rule of a page that app.json lists"));
        }
        for field in rule.get("packages").items()? {
            let name = field.string()?;
            let named = app
                .subpackages
                .iter()
                .position(|other| other.name.as_deref() == Some(name) || other.root == name.trim_matches('/'));
            let package = match named {
                // The user's subpackages follow main, in their order.
                Some(index) if app.subpackages[index].has_pages => index + 1,
                Some(_) => return Err(field.expected("a subpackage that has a page: WeChat preloads no other")),
                None if name == "__APP__" => MAIN,
                None if is_generated_name(path::name_of(name)) => continue,
                None => return Err(field.expected("the root or name of a subpackage")),
            };
            rules.entry(route.to_owned()).or_default().insert(package);
        }
    }
    Ok(rules)
}

/// The pages of one package share an allowance.
pub fn check_allowance(placement: &Placement<'_>) -> Result<(), Diagnostic> {
    let packages = &placement.layout.packages;
    let mut by_package: BTreeMap<PackageId, BTreeSet<PackageId>> = BTreeMap::new();
    for (route, preloaded) in &placement.preloads {
        by_package.entry(packages.containing(route)).or_default().extend(preloaded);
    }
    for (package, preloaded) in by_package {
        let sizes: Vec<_> =
            preloaded.iter().map(|other| (packages[*other].label(), placement.package_bytes(*other))).collect();
        let bytes = sizes.iter().map(|(_, bytes)| bytes).sum();
        if bytes > host::PRELOAD_LIMIT {
            return Err(place::preloads_too_much(packages[package].label(), bytes, &sizes));
        }
    }
    Ok(())
}
