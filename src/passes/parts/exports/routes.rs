//! From a name that a script takes from another, through any re-exports, to its declaration.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use swc_atoms::Atom;

use super::outline::{Access, Export, Exports, LinkForm, Outline};
use crate::base::ids::{FileId, IdVec};
use crate::base::search::Found;
use crate::base::span::Span;
use crate::graph::Graph;

/// The outline of each script that has been read.
pub struct Outlines<'a> {
    pub graph: &'a Graph<'a>,
    pub of: IdVec<FileId, Option<Outline>>,
    /// A barrel may have thousands of `export *`, so each that is asked gets an index.
    stars: IdVec<FileId, OnceCell<Stars>>,
}

/// The links of a script's `export *`.
#[derive(Default)]
struct Stars {
    by_name: FxHashMap<Atom, Vec<usize>>,
    /// Those that may give any name.
    open: Vec<usize>,
}

#[derive(Clone)]
pub struct Route {
    /// Each script on the way, with the name that it exports.
    pub hops: Vec<(FileId, Atom)>,
    /// What declares it in the last, if that could leave.
    pub span: Option<Span>,
    pub is_constant: bool,
    pub ignores_receiver: bool,
}

/// What an access takes.
pub enum Taken<'a> {
    /// Through a variable that stands for that export.
    Name(&'a Atom),
    Member {
        name: &'a Atom,
        is_callee: bool,
    },
    All,
}

/// The answer to a search for an export.
enum Search {
    Found(Route),
    Missing,
    Unknown,
}

impl Route {
    /// One that ends in `script`, at nothing that could leave it.
    fn into(script: FileId, name: &Atom) -> Self {
        Self { hops: vec![(script, name.clone())], span: None, is_constant: false, ignores_receiver: false }
    }

    pub fn end(&self) -> &(FileId, Atom) {
        self.hops.last().expect("a route begins somewhere")
    }
}

impl<'a> Outlines<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Self {
        Self {
            graph,
            of: graph.scripts().map(|_| None).collect(),
            stars: graph.scripts().map(|_| OnceCell::new()).collect(),
        }
    }

    pub fn read(&self) -> impl Iterator<Item = (FileId, &Outline)> {
        self.of.iter().filter_map(|(script, outline)| Some((script, outline.as_ref()?)))
    }

    pub fn exports(&self, script: FileId) -> Option<&Exports> {
        self.of[script].as_ref()?.exports.as_ref()
    }

    pub fn declares_exports(&self, script: FileId) -> bool {
        self.exports(script).is_some_and(|exports| exports.are_declared)
    }

    /// The script that `link` of `script` leads to.
    pub fn target(&self, script: FileId, link: usize) -> Option<FileId> {
        let request = self.of[script].as_ref()?.links[link].request;
        Some(self.graph[script].script().targets[request]?.node)
    }

    /// The export that a name of a link stands for. `None` if it stands for them all.
    pub fn export_of<'o>(&self, script: FileId, outline: &'o Outline, link: usize, name: usize) -> Option<&'o Atom> {
        let export = outline.links[link].names[name].export.as_ref()?;
        let is_default_import = outline.links[link].form == LinkForm::Import && export == "default";
        let has_default =
            |it: &Exports| it.are_declared || (it.are_marked && self.graph[script].script().is_transpiled);
        (!is_default_import || self.exports(self.target(script, link)?).is_some_and(has_default)).then_some(export)
    }

    pub fn taken<'o>(&self, script: FileId, outline: &'o Outline, access: &'o Access) -> Taken<'o> {
        if let Some(export) = access.name.and_then(|name| self.export_of(script, outline, access.link, name)) {
            return Taken::Name(export);
        }
        // The namespace of CommonJS has all its exports as `default`.
        let is_of_commonjs = !self.target(script, access.link).is_some_and(|target| self.declares_exports(target));
        let is_imported = outline.links[access.link].form == LinkForm::Import;
        match &access.member {
            Some(member) if member.name == "default" && is_imported && is_of_commonjs => Taken::All,
            Some(member) => Taken::Member { name: &member.name, is_callee: member.is_callee },
            None => Taken::All,
        }
    }

    /// `None` if it is not known what `name` is, or if to ask for it could show that other exports have gone.
    pub fn route(&self, script: FileId, name: &Atom) -> Option<Route> {
        match self.search(script, name, &mut Found::default()) {
            Search::Found(route) => Some(route),
            Search::Missing if name != "default" && name != "__esModule" => Some(Route::into(script, name)),
            Search::Missing | Search::Unknown => None,
        }
    }

    fn search(&self, script: FileId, name: &Atom, on_the_way: &mut Found<FileId>) -> Search {
        let Some(exports) = self.exports(script) else { return Search::Unknown };
        if !on_the_way.insert(script) {
            return Search::Unknown;
        }
        let mut through = |link: usize, inner: &Atom| match self.target(script, link) {
            Some(target) if self.declares_exports(target) => match self.search(target, inner, on_the_way) {
                Search::Found(mut route) => {
                    route.hops.insert(0, (script, name.clone()));
                    Search::Found(route)
                }
                other => other,
            },
            _ => Search::Unknown,
        };
        let answer = match exports.by_name.get(name) {
            Some(&Export::Own { span, is_constant, ignores_receiver }) => {
                Search::Found(Route { span, is_constant, ignores_receiver, ..Route::into(script, name) })
            }
            Some(Export::Forward { link, name: inner }) => match through(*link, inner) {
                found @ Search::Found(_) => found,
                Search::Missing | Search::Unknown => Search::Unknown,
            },
            None if name == "default" => Search::Missing,
            None => self.stars_with(script, exports, name).map(|link| through(link, name)).fold(
                Search::Missing,
                |one, other| match (one, other) {
                    (only, Search::Missing) | (Search::Missing, only) => only,
                    _ => Search::Unknown,
                },
            ),
        };
        on_the_way.pop();
        answer
    }

    /// The links of those `export *` among `exports` that may give `name`.
    fn stars_with(&self, script: FileId, exports: &Exports, name: &Atom) -> impl Iterator<Item = usize> {
        let stars = self.stars[script].get_or_init(|| {
            let mut stars = Stars::default();
            for &link in &exports.stars {
                let inner = self.target(script, link).and_then(|target| self.exports(target));
                match inner.filter(|inner| inner.are_declared && inner.stars.is_empty()) {
                    Some(inner) => {
                        inner.by_name.keys().for_each(|it| stars.by_name.entry(it.clone()).or_default().push(link))
                    }
                    None => stars.open.push(link),
                }
            }
            stars
        });
        stars.by_name.get(name).into_iter().flatten().chain(&stars.open).copied()
    }

    /// The scripts whose exports `script` exports again.
    pub fn forwarded(&self, script: FileId) -> impl Iterator<Item = FileId> {
        let exports = self.exports(script).into_iter();
        let links = exports.flat_map(|exports| {
            let named = exports.by_name.values().filter_map(|export| match export {
                Export::Forward { link, .. } => Some(*link),
                Export::Own { .. } => None,
            });
            named.chain(exports.stars.iter().copied())
        });
        links.filter_map(move |link| self.target(script, link))
    }
}
