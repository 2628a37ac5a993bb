//! Chooses the path of every file in the output, such that none collides and the host drops none.
//!
//! A file that changes its package keeps its whole path, below a directory of that package. So files that move
//! together still find each other. Only a component that resolves paths against the root keeps its depth instead.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::ids::{FileId, IdVec, PackageId, RealmId};
use crate::base::path::{self, OutputPath};
use crate::graph::{Graph, Levelled};
use crate::host;
use crate::place::assign::{Artifact, ArtifactCopy};
use crate::place::link::Analysis;
use crate::place::packages::Packages;

pub struct Placed {
    pub copy: ArtifactCopy,
    pub path: OutputPath,
}

pub struct Layout {
    pub packages: Packages,
    /// By realm, and then by file.
    pub placed: Vec<Placed>,
    /// Indexes of `placed`.
    by_artifact: FxHashMap<Artifact, Vec<usize>>,
    /// The directory for vpt's own files in each package.
    own_dirs: IdVec<PackageId, OutputPath>,
    is_protected: bool,
}

impl Layout {
    pub fn new(analysis: &Analysis<'_>, packages: Packages, copies: Vec<ArtifactCopy>) -> Self {
        let graph = &analysis.graph;
        let mut namer = Namer::new(graph, &packages);
        // Files first: the names of a unit's files must agree, while a capsule can take any.
        let mut files = FxHashMap::default();
        for copy in &copies {
            if let Artifact::File(file) = copy.artifact {
                files.insert((copy.realm, file, copy.package), namer.file_path(file, copy.package));
            }
        }
        let mut placed = Vec::new();
        let mut by_artifact: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for copy in copies {
            let file = files.get(&(copy.realm, copy.artifact.file(), copy.package));
            let path = match (copy.artifact, file) {
                (Artifact::Capsule(module), None) => namer.capsule_path(module, copy.package),
                (Artifact::Capsule(module), Some(shell)) if !analysis.inline.contains(&module) => {
                    namer.claim(&format!("{}-capsule.js", path::without_extension(shell.as_str())))
                }
                (_, file) => file.expect("every file has been named").clone(),
            };
            by_artifact.entry(copy.artifact).or_default().push(placed.len());
            placed.push(Placed { copy, path });
        }
        let is_protected = graph.project.tools.protects_code();
        Self { own_dirs: namer.own_dirs, packages, placed, by_artifact, is_protected }
    }

    pub fn copies_of(&self, artifact: Artifact) -> impl Iterator<Item = &Placed> + Clone {
        self.by_artifact.get(&artifact).into_iter().flatten().map(|index| &self.placed[*index])
    }

    /// The copies of `file` that hold what the user wrote, as opposed to its shells and bridges.
    pub fn contents_of<'a>(&'a self, graph: &'a Graph<'_>, file: FileId) -> impl Iterator<Item = &'a Placed> {
        let copies = self.copies_of(Artifact::File(file)).chain(self.copies_of(Artifact::Capsule(file)));
        copies.filter(move |placed| self.holds_content(graph, placed))
    }

    pub fn holds_content(&self, graph: &Graph<'_>, Placed { copy, .. }: &Placed) -> bool {
        copy.artifact == Artifact::content(graph, copy.artifact.file())
            || self.is_found_by_id(copy.artifact.file(), copy.realm)
    }

    /// Whether `script` has no path that the host could require in `realm`, so that the runtime must.
    pub fn is_found_by_id(&self, script: FileId, realm: RealmId) -> bool {
        let is_there = |artifact| self.copies_of(artifact).any(|placed| placed.copy.realm == realm);
        is_there(Artifact::Capsule(script)) && !is_there(Artifact::File(script))
    }

    /// Whether its realm has another copy of it.
    pub fn is_copied(&self, Placed { copy, .. }: &Placed) -> bool {
        self.copies_of(copy.artifact).any(|other| other.copy.realm == copy.realm && other.copy.package != copy.package)
    }

    /// The copy of `artifact` that `package` uses: its own, or else its realm's, or else the one that is left.
    pub fn seen_from(&self, artifact: Artifact, package: PackageId) -> Option<&Placed> {
        let realm = self.packages.realm_of(package);
        let distance = |placed: &&Placed| {
            (placed.copy.package != package, placed.copy.package != realm.base, placed.copy.realm != realm)
        };
        self.copies_of(artifact).min_by_key(distance)
    }

    /// Where `file` is for a file in `package` that names it.
    pub fn path_from(&self, file: FileId, package: PackageId) -> &OutputPath {
        &self.seen_from(Artifact::File(file), package).expect("what a placed file names is placed too").path
    }

    pub fn in_realm(&self, realm: RealmId) -> impl Iterator<Item = &Placed> + Clone {
        let from =
            |is_before: &dyn Fn(RealmId) -> bool| self.placed.partition_point(|placed| is_before(placed.copy.realm));
        self.placed[from(&|other| other < realm)..from(&|other| other <= realm)].iter()
    }

    /// The transport table of `package`.
    pub fn table_path(&self, package: PackageId) -> OutputPath {
        self.own_file(package, "transport.js")
    }

    /// One of vpt's own scripts that any other of `realm` may require. Code protection renames a script outside
    /// `miniprogram_npm`, and does not tell those inside.
    pub fn library_file(&self, realm: RealmId, name: &str) -> OutputPath {
        self.own_file(realm.base, &path::under(if self.is_protected { "miniprogram_npm" } else { "" }, name))
    }

    /// One of vpt's own files in `package`.
    pub fn own_file(&self, package: PackageId, name: &str) -> OutputPath {
        OutputPath::new(path::under(self.own_dirs[package].as_str(), name))
    }
}

struct Namer<'a> {
    graph: &'a Graph<'a>,
    packages: &'a Packages,
    /// Files and directories, in lower case, since some file systems do not tell case apart.
    taken: FxHashSet<String>,
    own_dirs: IdVec<PackageId, OutputPath>,
    /// The new route of each component that keeps its depth, in each package.
    levelled: FxHashMap<(FileId, PackageId), String>,
}

impl<'a> Namer<'a> {
    fn new(graph: &'a Graph<'a>, packages: &'a Packages) -> Self {
        let mut namer = Self {
            graph,
            packages,
            taken: FxHashSet::default(),
            own_dirs: IdVec::default(),
            levelled: FxHashMap::default(),
        };
        graph.project.tree.keys().for_each(|file| namer.reserve(file));
        graph.scripts().for_each(|script| namer.reserve(&graph.host_path(script)));
        packages.ids().for_each(|package| namer.reserve(&packages[package].root));
        for package in packages.ids() {
            // A generated package mirrors the app's directories, so it must avoid the same name as main.
            let name = if packages[package].is_generated() { namer.own_dirs[PackageId::MAIN].as_str() } else { "vpt" };
            let dir = namer.claim(&path::under(&packages[package].root, name));
            namer.own_dirs.push(dir);
        }
        namer
    }

    fn file_path(&mut self, file: FileId, package: PackageId) -> OutputPath {
        let node = &self.graph[file];
        let wanted = self.graph.host_path(file);
        let safe = if node.as_script().is_some() && node.unit.is_none() { uploadable(&wanted) } else { wanted.clone() };
        let is_own_name = node.as_script().is_some() || wanted == node.name();
        if self.packages.containing(&wanted) == package && safe == wanted && is_own_name {
            OutputPath::new(wanted)
        } else {
            self.levelled_path(file, package).unwrap_or_else(|| self.relocated(package, &safe))
        }
    }

    /// `None` unless `file` is of a component that keeps its depth.
    fn levelled_path(&mut self, file: FileId, package: PackageId) -> Option<OutputPath> {
        let graph = self.graph;
        let Levelled { component, deepest_root } =
            *graph.levelled.get(&graph.unit_of(file).map_or(file, |it| it.script))?;
        let old = graph.unit_of(component)?.route;
        let root = &self.packages[package].root;
        if path::depth(root) > deepest_root {
            return None;
        }
        if !self.levelled.contains_key(&(component, package)) {
            let base = if path::is_built_npm(old) { path::under(root, "miniprogram_npm") } else { root.clone() };
            let rest = path::tails(old).nth(path::depth(&base)).expect("the root is not too deep");
            let route = match rest.split_once('/') {
                Some((first, below)) => format!("{}/{below}", self.claim(&path::under(&base, &format!("vpt-{first}")))),
                None => {
                    let name = format!("vpt-{}-{rest}.js", path::name_of(path::dir_of(old)));
                    path::without_extension(self.claim(&path::under(&base, &name)).as_str()).to_owned()
                }
            };
            self.levelled.insert((component, package), route);
        }
        let new = &self.levelled[&(component, package)];
        let name = graph.host_path(file);
        Some(OutputPath::new(match graph[file].unit {
            Some(_) => format!("{new}{}", name.strip_prefix(old)?),
            None => path::under(path::dir_of(new), path::strip_dir(&name, path::dir_of(old))?),
        }))
    }

    fn capsule_path(&mut self, module: FileId, package: PackageId) -> OutputPath {
        let node = &self.graph[module];
        let id = &node.script().id;
        let is_free = !node.has_host_path() || self.graph.host_path(module) != *id;
        if is_free && self.packages.containing(id) == package && uploadable(id) == *id {
            OutputPath::new(id)
        } else {
            self.relocated(package, &uploadable(id))
        }
    }

    /// A path in `package` for a file that cannot stay at `original`.
    fn relocated(&mut self, package: PackageId, original: &str) -> OutputPath {
        let wanted = if self.packages[package].is_generated() {
            path::under(&self.packages[package].root, original)
        } else if self.packages.containing(original) == package {
            original.to_owned()
        } else {
            path::under(self.own_dirs[package].as_str(), &format!("moved/{original}"))
        };
        self.claim(&wanted)
    }

    fn reserve(&mut self, file: &str) {
        for name in std::iter::once(file).chain(path::ancestors(file)) {
            if !self.taken.insert(name.to_lowercase()) {
                break;
            }
        }
    }

    fn claim(&mut self, wanted: &str) -> OutputPath {
        let (stem, extension) = wanted.split_at(path::without_extension(wanted).len());
        let numbered = (2..).map(|number| format!("{stem}-{number}{extension}"));
        let mut candidates = std::iter::once(wanted.to_owned()).chain(numbered);
        let free =
            candidates.find(|name| !self.taken.contains(&name.to_lowercase())).expect("the numbers do not run out");
        self.reserve(&free);
        OutputPath::new(free)
    }
}

/// The nearest path to `script` that the host is sure to upload.
fn uploadable(script: &str) -> String {
    let dirs = path::dir_of(script).split('/');
    let dirs = dirs.map(|dir| if host::is_unsafe_directory(dir) { format!("{dir}-") } else { dir.to_owned() });
    path::under(&dirs.collect::<Vec<_>>().join("/"), &path::with_extension(path::name_of(script), "js"))
}
