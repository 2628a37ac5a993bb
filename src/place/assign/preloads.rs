//! What the user wants fetched once a page has opened: `preloadRule` in app.json, and `preload` in vpt.config.json.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use crate::base::diagnostic::{Diagnostic, closest, place};
use crate::base::ids::{FileId, PackageId};
use crate::base::path;
use crate::graph::Graph;
use crate::input::Project;
use crate::input::app::is_generated_name;
use crate::input::entries::EntryKind;
use crate::place::packages::Packages;

/// WeChat preloads no subpackage that has no page, so a generated one gets an empty page of about this size.
pub const STUB_BYTES: u64 = 128;

/// The packages that each page preloads, by route.
pub type Rules = BTreeMap<String, BTreeSet<PackageId>>;

#[derive(Default)]
pub struct Preloads {
    /// The user's own rules, less any packages that an earlier run added.
    pub rules: Rules,
    /// The modules that each page will soon import, by route, in the user's order.
    pub wishes: IndexMap<String, Vec<FileId>>,
}

impl Preloads {
    pub fn read(
        graph: &Graph<'_>,
        packages: &Packages,
        configured: &[(String, Vec<String>)],
    ) -> Result<Self, Diagnostic> {
        let pages = || graph.units.values().filter(|unit| unit.entry.kind == EntryKind::Page).map(|unit| unit.route);
        let mut wishes: IndexMap<_, Vec<_>> = IndexMap::new();
        for (name, patterns) in configured {
            let route = pages().find(|route| *route == name.trim_start_matches('/'));
            let route = route.ok_or_else(|| place::unknown_route(name, closest(name, pages())))?;
            wishes.entry(route.to_owned()).or_default().extend(graph.matching("`preload`", patterns)?);
        }
        Ok(Self { rules: declared(graph.project, packages)?, wishes })
    }
}

fn declared(Project { app, entries, .. }: &Project, packages: &Packages) -> Result<Rules, Diagnostic> {
    let mut rules = Rules::new();
    for (route, rule) in app.json.root().get("preloadRule").members()? {
        let route = route.trim_start_matches('/');
        let is_page = entries.by_route.get(route).is_some_and(|entry| entry.kind == EntryKind::Page);
        if !is_page && !route.starts_with("__plugin__/") {
            return Err(rule.expected(tr!("the rule of a page that app.json lists")));
        }
        for field in rule.get("packages").items()? {
            let name = field.string()?;
            let package = match app.subpackages.iter().find(|own| own.is_called(name)) {
                Some(own) if own.has_pages => packages.with_root(&own.root).expect("each subpackage is declared"),
                Some(_) => return Err(field.expected(tr!("a subpackage that has a page: WeChat preloads no other"))),
                None if name == "__APP__" => PackageId::MAIN,
                None if is_generated_name(path::name_of(name)) => continue,
                None => return Err(field.expected(tr!("the root or name of a subpackage"))),
            };
            rules.entry(route.to_owned()).or_default().insert(package);
        }
    }
    Ok(rules)
}
