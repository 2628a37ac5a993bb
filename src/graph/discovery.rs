//! Finds the scripts of the app, from its entries outwards.

use std::sync::Arc;

use indexmap::IndexMap;

use super::node::Requested;
use super::reader::{Reader, Scanned};
use super::reasons::Pin;
use crate::base::diagnostic::Diagnostics;
use crate::base::file::File;
use crate::base::ids::{FileId, Id};
use crate::base::path;
use crate::base::search;
use crate::input::entries::EntryKind;
use crate::input::marks::MARKER;
use crate::input::resolve::{Resolution, Spelling};
use crate::scan::{Facts, Form, Request, RequestKind};
use crate::syntax::js::quote;

pub struct Discovery<'a, 'c> {
    pub reader: Reader<'a, 'c>,
    /// By path. A script's index is its ID.
    pub found: IndexMap<String, Discovered>,
    pub unresolved: Vec<Unresolved>,
    /// Whether the scripts that are now being found may never run, so that their faults are none of the app's.
    pub is_speculating: bool,
    /// Pairs of scripts that one computed `require` may ask for.
    pub ties: Vec<(FileId, FileId)>,
    /// How many of `found` have had their requests followed.
    followed: usize,
}

/// A script whose kind is not known until every edge is.
pub struct Discovered {
    pub file: File,
    pub scanned: Arc<Scanned>,
    pub facts: Arc<Facts>,
    pub targets: Vec<Option<Requested>>,
    pub prelude: Vec<FileId>,
    /// For the loader of `async`, the scripts that it imports by their IDs.
    pub fetched: Vec<FileId>,
    pub is_imported: bool,
    pub is_required: bool,
    pub is_orphan: bool,
    pub is_computed_target: bool,
    /// One of the scripts that its computed `require` may ask for, if those may move.
    pub computed: Option<FileId>,
    pub pin: Option<Pin>,
}

/// A request that leads to no script that it can use.
pub struct Unresolved {
    pub importer: FileId,
    pub request: usize,
    pub resolution: Resolution,
}

impl<'a, 'c> Discovery<'a, 'c> {
    pub fn from_entries(reader: Reader<'a, 'c>, faults: &mut Diagnostics) -> Self {
        let entries = &reader.project.entries.by_route;
        let preludes = reader.project.preludes.values().flatten();
        reader.prefetch(entries.values().map(|entry| &entry.script).chain(preludes).map(String::as_str));
        let mut discovery = Self {
            reader,
            found: IndexMap::new(),
            unresolved: Vec::new(),
            is_speculating: false,
            ties: Vec::new(),
            followed: 0,
        };
        for entry in entries.values() {
            discovery.add(&entry.script, faults).1.is_required |= entry.kind == EntryKind::Script;
        }
        discovery.follow(faults);
        discovery
    }

    pub fn add(&mut self, name: &str, faults: &mut Diagnostics) -> (FileId, &mut Discovered) {
        let index = self.found.get_index_of(name).unwrap_or_else(|| {
            let found = Discovered::new(self.reader.project.tree[name].clone(), self.reader.get(name), faults);
            self.found.insert_full(name.to_owned(), found).0
        });
        (FileId::from_index(index), &mut self.found[index])
    }

    /// Adds all that the scripts found so far lead to.
    pub fn follow(&mut self, faults: &mut Diagnostics) {
        while let Some((_, next)) = self.found.get_index(self.followed) {
            let importer = FileId::from_index(self.followed);
            let facts = Arc::clone(&next.facts);
            let scanned = Arc::clone(&next.scanned);
            for index in next.targets.len()..facts.requests.len() {
                let request = &facts.requests[index];
                let resolution = &scanned.resolutions[index];
                let target = self.target(importer, request, resolution, faults).or_else(|| {
                    if !self.is_speculating {
                        self.unresolved.push(Unresolved { importer, request: index, resolution: resolution.clone() });
                    }
                    self.stand_in(importer, request, resolution, faults)
                });
                self.found[self.followed].targets.push(target);
            }
            for part in self.reader.project.preludes.get(self.name(importer)).into_iter().flatten() {
                let (part, found) = self.add(part, faults);
                found.is_required = true;
                self.found[self.followed].prelude.push(part);
            }
            if self.reader.project.is_library_loader(self.name(importer)) {
                for library in &self.reader.project.libraries.list {
                    let (entry, found) = self.add(&library.entry, faults);
                    found.is_imported = true;
                    self.found[self.followed].fetched.push(entry);
                }
            }
            self.followed += 1;
        }
    }

    fn target(
        &mut self,
        importer: FileId,
        request: &Request,
        resolution: &Resolution,
        faults: &mut Diagnostics,
    ) -> Option<Requested> {
        let Resolution::Found(file, spelling) = resolution else { return None };
        // Options that are not written out are checked when they are known.
        let has_unread_options = request.kind == RequestKind::Dynamic { has_options: true } && !request.is_json;
        if file.ends_with(".json") != request.is_json && !has_unread_options {
            return None;
        }
        if self.is_speculating && !self.found.contains_key(file) && !self.reader.can_load(file) {
            return None;
        }
        let project = self.reader.project;
        // A Mini Program's `require.async` finds a script of main wherever vpt puts it.
        let may_move = project.host().has_pages && project.app.subpackage_of(file).is_none();
        let (node, found) = self.add(file, faults);
        match request.kind {
            RequestKind::Static | RequestKind::Dynamic { .. } => found.is_imported = true,
            RequestKind::Require => found.is_required = true,
            RequestKind::RequireAsync if may_move => found.is_required = true,
            RequestKind::RequireAsync => {
                found.is_required = true;
                found.pin.get_or_insert(Pin::RequireAsync(importer, request.span));
            }
        }
        Some(Requested { node, spelling: *spelling })
    }

    /// What the host supplies, or will fail to, is imported through a script that asks the host from the same place.
    fn stand_in(
        &mut self,
        importer: FileId,
        request: &Request,
        resolution: &Resolution,
        faults: &mut Diagnostics,
    ) -> Option<Requested> {
        let is_provided = matches!(resolution, Resolution::Provided);
        match request.kind {
            RequestKind::Static => {}
            RequestKind::Dynamic { .. } if is_provided => {}
            _ => {
                let pin = &mut self.found[importer.index()].pin;
                *pin = pin.or(is_provided.then_some(Pin::HostModule));
                return None;
            }
        }
        let file = File::new(format!("{MARKER}module.exports=require({})", quote(&request.specifier)));
        let dir = path::dir_of(self.name(importer));
        let name = path::under(dir, &format!("vpt-host-{:08x}.js", file.hash as u32));
        let index = self.found.get_index_of(&name).unwrap_or_else(|| {
            let scanned = Scanned { is_transpiled: false, ..self.reader.scan(&name, &file) };
            let mut found = Discovered::new(file, Arc::new(scanned), faults);
            found.targets.push(None);
            found.is_imported = true;
            found.pin = Some(Pin::HostModule);
            self.found.insert_full(name, found).0
        });
        Some(Requested { node: FileId::from_index(index), spelling: Spelling::Foreign })
    }

    /// The entries, and what they lead to without an `import()`.
    pub fn needed_by_entries(&self) -> search::Found<FileId> {
        let entries = self.reader.project.entries.by_route.values();
        let indices = entries.filter_map(|entry| self.found.get_index_of(&entry.script));
        search::closure(indices.map(FileId::from_index), |script| {
            let Discovered { facts, targets, .. } = &self.found[script.index()];
            let requests = facts.requests.iter().zip(targets);
            let at_once = requests.filter(|(request, _)| !matches!(request.kind, RequestKind::Dynamic { .. }));
            at_once.filter_map(|(_, target)| Some(target.as_ref()?.node))
        })
    }

    /// For a pin that allows no directory around the script to move. Of several such, the first is the one that is told.
    pub fn pin(&mut self, script: FileId, pin: Pin) {
        let held = &mut self.found[script.index()].pin;
        *held = held.filter(|held| held.deepest_root() == 0).or(Some(pin));
    }

    pub fn name(&self, script: FileId) -> &str {
        self.found.get_index(script.index()).expect("an ID is an index of a script that was found").0
    }
}

impl Discovered {
    fn new(file: File, scanned: Arc<Scanned>, faults: &mut Diagnostics) -> Self {
        // Any name can be imported from CommonJS, so a broken script draws no further errors from its importers.
        let broken = || Arc::new(Facts { form: Form::CommonJs, ..Facts::default() });
        let facts = faults.keep(scanned.facts.clone()).unwrap_or_else(broken);
        let targets = Vec::new();
        Self {
            file,
            scanned,
            facts,
            targets,
            prelude: Vec::new(),
            fetched: Vec::new(),
            is_imported: false,
            is_required: false,
            is_orphan: false,
            is_computed_target: false,
            computed: None,
            pin: None,
        }
    }
}
