//! Chooses the path of every script in the output, such that none collides and the host drops none.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Kind, NodeId};
use super::homes::{Home, Realm};
use super::packages::{MAIN, PackageId, PackageKind, Packages};
use crate::base::path;
use crate::host;

/// A path in the output. Only the transport table ties one to a module ID.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct OutputPath(String);

impl std::ops::Deref for OutputPath {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

/// One realm's copy of a module.
pub struct Placed {
    pub home: Home,
    pub capsule: Option<OutputPath>,
    /// Its shell, or the native script itself.
    pub script: Option<OutputPath>,
}

/// The package of a realm, and a module in it.
pub type Copy = (PackageId, NodeId);

pub struct Layout {
    pub packages: Packages,
    pub copies: IndexMap<Copy, Placed>,
    /// For each node, the package that the host looks for it in.
    pub owners: Vec<PackageId>,
    /// Files and directories, in lower case, since some file systems do not tell case apart.
    taken: FxHashSet<String>,
    /// The directory for vpt's own files in each package.
    own_dirs: FxHashMap<PackageId, String>,
}

impl Layout {
    pub fn new(graph: &Graph<'_>, packages: Packages, owners: Vec<PackageId>, realms: &[Realm]) -> Self {
        let tree = &graph.project.tree;
        let mut layout = Self {
            packages,
            owners,
            copies: IndexMap::new(),
            taken: FxHashSet::default(),
            own_dirs: FxHashMap::default(),
        };
        let shells = graph.ids().filter(|node| graph[*node].entry.is_some()).map(|node| graph.host_path(node));
        let roots: Vec<_> = layout.packages.ids().map(|package| layout.packages[package].root.clone()).collect();
        for file in tree.keys().cloned().chain(shells).chain(roots) {
            layout.reserve(&file);
        }
        for package in layout.packages.ids() {
            // A generated package mirrors the app's directories, so it must avoid the same name as main.
            let name =
                if layout.packages[package].kind == PackageKind::Generated { &layout.own_dirs[&MAIN] } else { "vpt" };
            let dir = layout.claim(&path::under(&layout.packages[package].root, name));
            layout.own_dirs.insert(package, dir.0);
        }
        for realm in realms {
            for (&node, &home) in &realm.homes {
                let script = home.script.map(|package| layout.script_path(graph, realm, node, package));
                let capsule = home.has_capsule.then(|| layout.capsule_path(graph, node, home, script.as_ref()));
                layout.copies.insert((realm.package, node), Placed { home, capsule, script });
            }
        }
        layout
    }

    fn script_path(&mut self, graph: &Graph<'_>, realm: &Realm, node: NodeId, package: PackageId) -> OutputPath {
        let wanted = graph.host_path(node);
        let is_fixed = graph[node].entry.is_some() && self.packages.realm_of(self.owners[node]) == realm.package;
        match self.packages.containing(&wanted) == package && (is_fixed || uploadable(&wanted) == wanted) {
            true => OutputPath(wanted),
            false => self.relocated(Some(package), &uploadable(&wanted)),
        }
    }

    fn capsule_path(&mut self, graph: &Graph<'_>, node: NodeId, home: Home, script: Option<&OutputPath>) -> OutputPath {
        let id = &*graph[node].id;
        let beside = |script: &str| format!("{}-capsule.js", path::without_extension(script));
        match script {
            Some(script) if home.script == home.package => self.claim(&beside(script)),
            None if home.package == Some(self.packages.containing(id))
                && uploadable(id) == id
                && graph[node].kind != Kind::Native =>
            {
                OutputPath(id.to_owned())
            }
            _ => self.relocated(home.package, &uploadable(id)),
        }
    }

    /// A path in `package` for a file that cannot stay at `original`.
    pub fn relocated(&mut self, package: Option<PackageId>, original: &str) -> OutputPath {
        let wanted = match package {
            None => path::under(&self.packages.placeholder_root(), original),
            Some(package) if self.packages[package].kind == PackageKind::Generated => {
                path::under(&self.packages[package].root, original)
            }
            Some(package) if self.packages.containing(original) == package => original.to_owned(),
            Some(package) => path::under(&self.own_dirs[&package], &format!("moved/{original}")),
        };
        self.claim(&wanted)
    }

    /// One of vpt's own files in `package`.
    pub fn own_file(&self, package: PackageId, name: &str) -> OutputPath {
        OutputPath(path::under(&self.own_dirs[&package], name))
    }

    fn reserve(&mut self, file: &str) {
        for name in std::iter::once(file).chain(path::ancestors(file)) {
            if !self.taken.insert(name.to_lowercase()) {
                break;
            }
        }
    }

    pub fn claim(&mut self, wanted: &str) -> OutputPath {
        let (stem, extension) = wanted.split_at(path::without_extension(wanted).len());
        let mut candidates =
            std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{stem}-{number}{extension}")));
        let free = candidates.find(|name| !self.taken.contains(&name.to_lowercase())).unwrap_or_default();
        self.reserve(&free);
        OutputPath(free)
    }

    /// Moves a capsule from under the placeholder root to the package that the planner chose.
    pub fn settle(&mut self, copy: Copy, package: PackageId) {
        let (placeholder, root) = (self.packages.placeholder_root(), &self.packages[package].root);
        let placed = &mut self.copies[&copy];
        placed.home.package = Some(package);
        if let Some(OutputPath(capsule)) = &mut placed.capsule {
            *capsule = capsule.replacen(&placeholder, root, 1);
        }
    }

    /// The script that the host finds for `node` in the realm that owns it.
    pub fn owned_script(&self, node: NodeId) -> Option<&OutputPath> {
        self.copies.get(&(self.packages.realm_of(self.owners[node]), node))?.script.as_ref()
    }
}

/// The nearest path to `script` that the host uploads.
fn uploadable(script: &str) -> String {
    let dirs = path::dir_of(script)
        .split('/')
        .map(|dir| if host::drops_directory(dir) { format!("{dir}-") } else { dir.to_owned() });
    path::under(&dirs.collect::<Vec<_>>().join("/"), &format!("{}.js", path::without_extension(path::name_of(script))))
}
