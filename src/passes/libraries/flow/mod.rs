//! Which code may come to use which library.
//!
//! To decide who waits, anything that code mentions may be called. To refuse a use, a chain of calls must lead to it.

mod definitions;
mod places;
mod reader;
mod state;

use std::collections::BTreeSet;

use self::places::{How, Mention, Name, Path, PlaceId, Places, Stop};
use self::reader::{AsyncFunction, Context, Reader, State};
use super::helpers::{Helpers, Lowered};
use super::modules::{Module, Target};
use super::users::User;
use crate::base::ids::FileId;
use crate::base::search::{self, Chains, Found};
use crate::base::span::Span;
use crate::graph::Graph;

/// A place alone is `2 * place`, and with all its keys one more.
type Vertex = usize;

pub struct Flow {
    places: Places,
    /// For each module.
    waiters: Vec<Vec<AsyncFunction>>,
    /// For each library, its place, and the way to it from all that may use it with no wait in between.
    needing: Vec<(PlaceId, Chains<Vertex>)>,
}

/// Where a library is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Use {
    pub library: usize,
    pub script: FileId,
    pub span: Span,
}

/// An async function that has to wait.
pub struct Waiter {
    pub function: Span,
    pub lowered: Option<Lowered>,
    pub libraries: Vec<usize>,
    /// From the first to the last thing in it that may lead to one.
    pub needs: Span,
}

impl Flow {
    pub fn of<'a>(graph: &Graph<'_>, modules: &[(Module<'a>, User)], helpers: &Helpers<'a>, libraries: usize) -> Self {
        let mut places = Places::default();
        let mut waiters = Vec::new();
        for (module, user) in modules {
            let owner = places.named(Name::TopLevel(module.target.clone()));
            let context = Context { owner, this: places.exports(module.target.clone()), is_top_level: true };
            let state = State::default();
            let mut reader = Reader { module, helpers, user, places: &mut places, waiters: Vec::new(), state, context };
            reader.read();
            for target in unspoken_loads(graph, module) {
                let exports = reader.load(target, Span::at(0));
                reader.mention(exports, How::Keeps, Span::at(0));
            }
            waiters.push(reader.waiters);
        }
        let libraries = Vec::from_iter((0..libraries).map(|library| places.named(Name::Library(library))));
        let users = reverse_edges(&places);
        let needing = |place: PlaceId| (place, Chains::search([alone(place)], |it| users[it].iter().copied()));
        Self { places, waiters, needing: libraries.into_iter().map(needing).collect() }
    }

    fn of_entries(&self, scripts: &[FileId]) -> Vec<Vertex> {
        let names =
            scripts.iter().map(|it| Target::Script(*it)).flat_map(|it| [Name::TopLevel(it.clone()), Name::Module(it)]);
        names.filter_map(|name| self.places.find(&name)).map(whole).collect()
    }

    fn libraries_of(&self, vertices: &[Vertex]) -> Vec<usize> {
        (0..self.needing.len())
            .filter(|it| vertices.iter().any(|vertex| self.needing[*it].1.contains(*vertex)))
            .collect()
    }

    /// The libraries that the entries `scripts` may use where nothing waits.
    pub fn needed_by(&self, scripts: &[FileId]) -> Vec<usize> {
        self.libraries_of(&self.of_entries(scripts))
    }

    /// Those of the module with this index.
    pub fn waiters(&self, module: usize) -> Vec<Waiter> {
        let waiter = |&AsyncFunction { span: function, lowered, body }| {
            let libraries = Some(self.libraries_of(&[alone(body)])).filter(|libraries| !libraries.is_empty())?;
            let is_needy = |mention: &&Mention| !self.libraries_of(&vertices(&self.places, mention)).is_empty();
            let spans = self.places.list[body].mentions.iter().filter(is_needy).map(|mention| mention.span);
            let needs = spans.reduce(|all, next| Span::new(all.start.min(next.start), all.end.max(next.end)))?;
            Some(Waiter { function, lowered, libraries, needs })
        };
        self.waiters[module].iter().filter_map(waiter).collect()
    }

    /// The uses that are made as one of `modules` loads.
    pub fn run_by_loading(&self, modules: impl Iterator<Item = Target>) -> Vec<Use> {
        self.run_by(modules.filter_map(|module| self.places.find(&Name::TopLevel(module))).collect())
    }

    /// Those that the app's `onLaunch` and `onShow` make before they return.
    pub fn run_by_launch(&self) -> Vec<Use> {
        self.run_by(self.hooks_of_app(&["onLaunch", "onShow"]))
    }

    fn hooks_of_app(&self, names: &[&str]) -> Vec<PlaceId> {
        let app = self.places.find(&Name::App);
        app.into_iter()
            .flat_map(|app| names.iter().flat_map(move |name| self.ends(&Path::to(app).then(name))))
            .collect()
    }

    fn ends(&self, path: &Path) -> impl Iterator<Item = PlaceId> + use<> {
        self.places
            .follow(path)
            .into_iter()
            .filter_map(|stop| if let Stop::End(place) = stop { Some(place) } else { None })
    }

    fn run_by(&self, roots: Vec<PlaceId>) -> Vec<Use> {
        let mentions = |place: PlaceId| self.places.list[place].mentions.iter();
        let called = |mention: &Mention| {
            let is_call = matches!(mention.how, How::Calls | How::Constructs);
            let stops = if mention.how == How::Keeps { Vec::new() } else { self.places.follow(&mention.path) };
            stops.into_iter().filter_map(move |stop| match stop {
                Stop::End(place) if is_call => Some(place),
                Stop::End(place) | Stop::OnTheWay(place) => self.places.list[place].is_getter.then_some(place),
            })
        };
        let run = search::closure(roots, |place| mentions(place).flat_map(called));
        let reads = run.into_iter().flat_map(mentions).filter(|mention| mention.how == How::Reads);
        Found::from_iter(reads.filter_map(|mention| self.as_use(mention))).into_iter().collect()
    }

    fn as_use(&self, &Mention { ref path, script, span, .. }: &Mention) -> Option<Use> {
        Some(Use { library: self.needing.iter().position(|(place, _)| *place == path.root)?, script, span })
    }

    /// For each library, a use that the entry `script` may come to with no page to wait for it.
    pub fn unawaited(&self, script: FileId, is_app: bool) -> Vec<Use> {
        const HOOKS: [&str; 7] =
            ["onLaunch", "onShow", "onHide", "onError", "onPageNotFound", "onUnhandledRejection", "onThemeChange"];
        let hooks = if is_app { self.hooks_of_app(&HOOKS) } else { Vec::new() };
        let roots = [self.of_entries(&[script]), hooks.into_iter().map(whole).collect()].concat();
        let first_use = |(_, ways): &(PlaceId, Chains<Vertex>)| {
            let way = roots.iter().find(|root| ways.contains(**root)).map(|root| ways.to(*root))?;
            let mut mentions = way.iter().flat_map(|vertex| &self.places.list[vertex / 2].mentions);
            mentions.find_map(|mention| self.as_use(mention).filter(|_| alone(mention.path.root) == way[0]))
        };
        self.needing.iter().filter_map(first_use).collect()
    }
}

/// What `module` loads with no call that names it: a chunk's entries, and all that a computed `require` may ask for.
fn unspoken_loads(graph: &Graph<'_>, module: &Module<'_>) -> Vec<Target> {
    let facts = module.node.facts();
    if module.factory.is_some() {
        return Vec::new();
    }
    let started = BTreeSet::from_iter(&facts.webpack.started).into_iter();
    let mut loads = Vec::from_iter(started.map(|id| Target::in_registry(graph, module.script, id)));
    if !facts.loads.require_prefixes.is_empty() && !facts.loads.lists_its_requires {
        loads.extend(graph.scripts().filter(|it| graph[*it].script().is_computed_target).map(Target::Script));
    }
    loads
}

fn alone(place: PlaceId) -> Vertex {
    2 * place
}

fn whole(place: PlaceId) -> Vertex {
    2 * place + 1
}

fn vertices(places: &Places, mention: &Mention) -> Vec<Vertex> {
    let vertex = |stop| match stop {
        Stop::End(place) if mention.how != How::Constructs => whole(place),
        Stop::End(place) | Stop::OnTheWay(place) => alone(place),
    };
    places.follow(&mention.path).into_iter().map(vertex).collect()
}

/// For each vertex, those that lead to it.
fn reverse_edges(places: &Places) -> Vec<Vec<Vertex>> {
    let mut users = vec![Vec::new(); 2 * places.list.len()];
    for (id, place) in places.list.iter().enumerate() {
        users[alone(id)].push(whole(id));
        place.keys.values().for_each(|child| users[whole(*child)].push(whole(id)));
        for stop in place.aliases.iter().flat_map(|alias| places.follow(alias)) {
            match stop {
                Stop::End(other) => users[whole(other)].push(whole(id)),
                Stop::OnTheWay(other) => users[alone(other)].push(whole(id)),
            }
        }
        for mention in &place.mentions {
            vertices(places, mention).into_iter().for_each(|vertex| users[vertex].push(alone(id)));
        }
    }
    users
}
