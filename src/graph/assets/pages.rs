//! Paths in a Mini Program. The host resolves a relative one against the page or component that shows it, whichever file
//! it is written in.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::findings::Findings;
use super::index::{Assets, Query};
use super::viewers::Viewers;
use crate::base::ids::{FileId, UnitId};
use crate::base::path;
use crate::graph::{Graph, Pin, Role};
use crate::syntax::reference::{ELEMENT, Mention, Usage};
use crate::syntax::template::Template;

/// The reading of one file's paths.
pub struct Reading<'a> {
    pub graph: &'a Graph<'a>,
    pub assets: &'a Assets<'a>,
    pub viewers: &'a Viewers,
    pub source: FileId,
}

impl Reading<'_> {
    pub fn run(&self) -> Findings {
        let Self { graph, assets, viewers, source } = *self;
        let owners = LazyCell::new(|| self.by_dir(viewers.owners(graph, source)));
        let receivers = LazyCell::new(|| self.by_dir(viewers.receivers(graph, source)));
        let is_style = matches!(graph[source].role, Role::Style(_));
        Findings::of(graph, assets, source, |mention, query, findings| match mention.usage {
            _ if self.names_unit(query) => {}
            Usage::Shown if is_style || !query.is_relative() => {
                findings.add_edges(mention, assets.named(path::dir_of(graph[source].name()), query));
            }
            Usage::Shown => self.read_shown(mention, query, &owners, findings),
            Usage::Read | Usage::Data if let Some(named) = self.kept_in_package(mention, query) => {
                findings.add_edges(mention, named);
            }
            Usage::Read | Usage::Data | Usage::Loose => {
                findings.pin_named(assets, source, query, |_| true);
                if query.is_relative() {
                    self.pin_bases(query, &receivers, findings);
                }
            }
        })
    }

    /// A route is no start of an asset's path, though `image/image` is that of `image/image-info.json`.
    fn names_unit(&self, query: &Query<'_>) -> bool {
        let dir = path::join_url(path::dir_of(self.graph[self.source].name()), &query.dir);
        query.is_open && self.graph.unit_at(&path::under(&dir, &query.stem)).is_some()
    }

    /// What a path in a script names, if it is used only where the script is. Then vpt may write another in its place.
    fn kept_in_package(&self, mention: &Mention, query: &Query<'_>) -> Option<Vec<(FileId, usize)>> {
        self.graph[self.source].as_script().filter(|_| !query.is_open)?;
        let base = match mention.usage {
            // A bare name is most often put after a directory.
            Usage::Data if mention.pattern.dir().is_empty() => return None,
            Usage::Data => {
                let unit = self.graph.unit_of(self.source).filter(|unit| unit.template.is_some())?;
                (!is_passed_on(&self.graph.templates_of(unit), &mention.keys)).then_some(path::dir_of(unit.route))?
            }
            _ => "",
        };
        Some(self.assets.named(base, query)).filter(|named| !named.is_empty())
    }

    /// The scripts of `units`, by the directory that a relative path is read from.
    fn by_dir(&self, units: BTreeSet<UnitId>) -> FxHashMap<&str, Vec<FileId>> {
        let mut by_dir: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for unit in units.into_iter().map(|unit| &self.graph.units[unit]) {
            by_dir.entry(path::dir_of(unit.route)).or_default().push(unit.script);
        }
        by_dir
    }

    /// One absolute path can replace a relative one only if it means the same to every owner.
    fn read_shown(
        &self,
        mention: &Mention,
        query: &Query<'_>,
        owners: &FxHashMap<&str, Vec<FileId>>,
        findings: &mut Findings,
    ) {
        let meanings: BTreeSet<_> = owners.keys().map(|dir| path::join_url(dir, &query.dir)).collect();
        match owners.keys().next() {
            Some(dir) if meanings.len() == 1 => findings.add_edges(mention, self.assets.named(dir, query)),
            _ => self.pin_bases(query, owners, findings),
        }
    }

    /// Pins the units from whose directories `query` leads to an asset, and those assets.
    fn pin_bases(&self, query: &Query<'_>, units: &FxHashMap<&str, Vec<FileId>>, findings: &mut Findings) {
        for (dir, scripts) in units {
            let named = self.assets.named(dir, query);
            if !named.is_empty() {
                findings.pins.extend(scripts.iter().map(|script| (*script, Pin::RelativePath(self.source))));
                let pin = Pin::LoosePath(self.source, path::shared_depth(dir, &path::join_url(dir, &query.dir)));
                findings.pins.extend(named.into_iter().map(|(asset, _)| (asset, pin)));
            }
        }
    }
}

/// Whether the value at `keys` of a unit's data may get out through its `templates`: in an event, a query or a property.
fn is_passed_on(templates: &[&Template], keys: &[String]) -> bool {
    let is_passed = |name: &str| templates.iter().any(|template| template.passed_on.contains(name));
    let mut item_names = templates.iter().flat_map(|template| &template.item_names).map(String::as_str).chain(["item"]);
    keys.iter().any(|key| if key == ELEMENT { item_names.any(is_passed) } else { is_passed(key) })
}
