//! Why a file lies where it does. `why`, `--json` and the report all tell this.

mod chains;
mod pages;

use self::chains::Ways;
pub use self::chains::how;
use super::libraries::{Library, libraries};
use super::{parts, shrunk, threads};
use crate::base::ids::{FileId, PackageId};
use crate::graph::{Graph, Unit};
use crate::input::entries::EntryKind;
use crate::place::Placement;
use crate::place::assign::Reason;
use crate::place::emit::Shipped;
use crate::place::packages::PackageKind;

pub struct Explainer<'a> {
    placement: &'a Placement<'a>,
    ways: Ways,
    libraries: Vec<Library<'a>>,
}

#[derive(Default)]
pub struct Explanation {
    /// Whole sentences.
    pub reason: String,
    /// A sentence on how it has been shrunk or divided.
    pub treatment: Option<String>,
    /// From an entry to the file. Empty if that would tell nothing.
    pub chain: Vec<FileId>,
}

impl<'a> Explainer<'a> {
    pub fn new(placement: &'a Placement<'a>) -> Self {
        Self { placement, ways: Ways::find(placement), libraries: libraries(placement) }
    }

    fn graph(&self) -> &'a Graph<'a> {
        self.placement.graph()
    }

    pub fn explain(&self, package: PackageId, file: &Shipped) -> Explanation {
        let graph = self.graph();
        let only = |reason| Explanation { reason, ..Explanation::default() };
        let Some(node) = file.node else { return only(self.reason_of_stranger(file)) };
        if graph.project.is_library_loader(graph[node].name()) {
            return only(tr!("It fetches the libraries that `async` names."));
        } else if let Some(library) = self.libraries.iter().find(|it| it.has(node) && !self.is_startup(node, package)) {
            let (name, who) = (library.name, library.who_waits());
            return only(tr!("It is downloaded with {name}, which `async` names: {who}.", name, who));
        }
        let entry = graph.unit_of(node).filter(|unit| unit.entry.is_pinned);
        let chain = if entry.is_some() { Vec::new() } else { self.ways.to(node, package) };
        let reason = threads::reason(self.placement, package, node).unwrap_or_else(|| match entry {
            Some(entry) => self.reason_of_entry(package, entry, node),
            None => self.reason(package, node, &chain),
        });
        let treatment = shrunk::sentence(self.placement, node).or_else(|| parts::sentence(self.placement, file));
        Explanation { reason, treatment, chain }
    }

    /// The reason and the chain as one text.
    pub fn in_words(&self, Explanation { treatment, reason, chain }: Explanation) -> String {
        let names = self.graph().names(&chain).join(" → ");
        let chain = (!chain.is_empty()).then(|| format!("{} {names}", tr!("It is reached by:")));
        Vec::from_iter(treatment.into_iter().chain([reason]).chain(chain)).join(" ")
    }

    fn reason_of_stranger(&self, file: &Shipped) -> String {
        let project = self.graph().project;
        let name = file.name.as_str();
        if self.graph().module(name).is_some() {
            tr!("It is a shell, which WeChat loads by this path, and which starts the module of that name.")
        } else if project.tree.contains_key(name) || project.bystanders.contains_key(name) {
            tr!("It is no part of the app that vpt can see, but the upload takes it.")
        } else if self.placement.output.contains_key(name) {
            tr!("It is part of vpt's runtime, which loads the app's modules.")
        } else {
            tr!("The developer tools add it to the upload.")
        }
    }

    fn reason(&self, package: PackageId, file: FileId, chain: &[FileId]) -> String {
        let graph = self.graph();
        let recorded = if package == PackageId::MAIN { self.placement.reasons.get(&file) } else { None };
        let pin = graph[file].pin.or(graph.unit_of(file).and_then(|unit| graph[unit.script].pin));
        // The files of a component are there for whatever needs its script.
        let user = chain.iter().rev().find(|other| !graph.go_together(**other, file));
        match (recorded, pin, user) {
            (Some(reason @ Reason::Pinned(..)), ..) => {
                tr!("It stays where it was put, since {reason}.", reason = self.placement.describe(file, reason))
            }
            (Some(reason), ..) => {
                tr!("It stays in main, since {reason}.", reason = self.placement.describe(file, reason))
            }
            (None, Some(pin), _) => tr!("It stays where it was put, since {reason}.", reason = pin.describe(graph)),
            (None, None, Some(user)) if self.is_startup(file, package) => {
                tr!("That package needs it at once, because of {at}.", at = graph.cite_need(*user, file))
            }
            (None, None, None) if self.is_startup(file, package) => tr!("It stays where it was put."),
            (None, None, Some(_)) => tr!("It is lazy: nothing needs it before an import() does."),
            (None, None, None) => tr!("It is lazy: only an import() of an expression can reach it."),
        }
    }

    fn reason_of_entry(&self, package: PackageId, unit: &Unit<'_>, file: FileId) -> String {
        let what = match unit.script == file {
            true => tr!("It is an entry, which WeChat runs by its path."),
            false => tr!("It belongs to the entry {route}, which WeChat runs by its path.", route = unit.route),
        };
        if unit.entry.kind != EntryKind::Page {
            return what;
        }
        let place = match (self.placement.layout.packages[package].kind, self.placement.obstacles.get(&unit.script)) {
            (PackageKind::Pages, _) => {
                tr!("Its directory has become a subpackage, to make room in main. Its route is the same.")
            }
            (PackageKind::Main, Some(obstacle)) => {
                tr!("It stays, since {reason}.", reason = pages::obstacle(self.graph(), unit, *obstacle))
            }
            (PackageKind::Main, None) => {
                tr!("It could move, but --main-budget does not need that, or it would gain nothing.")
            }
            _ => tr!("app.json puts it there."),
        };
        format!("{what} {place}")
    }

    fn is_startup(&self, file: FileId, package: PackageId) -> bool {
        let mut copies = self.placement.layout.contents_of(self.graph(), file);
        copies.any(|placed| placed.copy.package == package && placed.copy.is_startup)
    }
}
