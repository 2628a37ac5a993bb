//! The packages of the output: main, the user's own, and those that vpt generates.

use rustc_hash::FxHashMap;

use crate::base::ids::{IdVec, PackageId, RealmId};
use crate::base::path;
use crate::host::Host;
use crate::input::Project;
use crate::input::app::EnclaveKind;

/// How many names the root of a generated package has.
pub const GENERATED_DEPTH: usize = 2;

#[derive(Clone)]
pub struct Package {
    /// Empty for main.
    pub root: String,
    pub kind: PackageKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PackageKind {
    Main,
    User {
        has_pages: bool,
        is_independent: bool,
    },
    /// A game's subpackage of one script. That is placed as a file of main's is, and only weighed apart.
    OneScript,
    /// A directory of main's pages that has become a subpackage.
    Pages,
    Enclave {
        is_subpackage: bool,
    },
    Generated(RealmId),
}

impl Package {
    pub fn label(&self) -> &str {
        if self.kind == PackageKind::Main { "main" } else { &self.root }
    }

    pub fn is_generated(&self) -> bool {
        matches!(self.kind, PackageKind::Generated(_))
    }
}

#[derive(Clone)]
pub struct Packages {
    host: &'static Host,
    list: IdVec<PackageId, Package>,
    by_root: FxHashMap<String, PackageId>,
    /// The directory of the generated packages.
    generated_dir: String,
}

impl std::ops::Index<PackageId> for Packages {
    type Output = Package;
    fn index(&self, package: PackageId) -> &Package {
        &self.list[package]
    }
}

impl Packages {
    pub fn declared(Project { app, tree, tools, .. }: &Project) -> Self {
        // `sub` can be shared with the user's files, but not with a root, since roots do not nest.
        let mut roots =
            app.subpackages.iter().map(|user| &user.root).chain(app.enclaves.iter().map(|enclave| &enclave.root));
        let generated_dir = if roots.any(|root| root == "sub") {
            tree.unused_dir("subs")
        } else if tree.names_under("sub").next().is_some() {
            "sub".to_owned()
        } else {
            tree.unused_dir("sub")
        };
        let mut packages =
            Self { host: tools.host, list: IdVec::default(), by_root: FxHashMap::default(), generated_dir };
        packages.add("", PackageKind::Main);
        for user in &app.subpackages {
            let kind = PackageKind::User { has_pages: user.has_pages, is_independent: user.is_independent };
            packages.add(&user.root, if user.is_one_script() { PackageKind::OneScript } else { kind });
        }
        for enclave in &app.enclaves {
            let is_subpackage = enclave.kind == EnclaveKind::Workers { is_subpackage: true };
            packages.add(&enclave.root, PackageKind::Enclave { is_subpackage });
        }
        packages
    }

    pub fn generated_dir(&self) -> &str {
        &self.generated_dir
    }

    pub fn add(&mut self, root: &str, kind: PackageKind) -> PackageId {
        let package = self.list.push(Package { root: root.to_owned(), kind });
        self.by_root.insert(root.to_owned(), package);
        package
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = PackageId> + Clone + use<> {
        self.list.ids()
    }

    pub fn with_root(&self, root: &str) -> Option<PackageId> {
        self.by_root.get(root).copied()
    }

    pub fn containing(&self, file: &str) -> PackageId {
        path::ancestors(file).find_map(|dir| self.with_root(dir)).expect("main's root is above every file")
    }

    /// The package that holds `file` in the input.
    pub fn declared_for(&self, file: &str) -> PackageId {
        Some(self.containing(file))
            .filter(|package| self[*package].kind != PackageKind::Pages)
            .unwrap_or(PackageId::MAIN)
    }

    /// The realm whose runtime serves `package`.
    pub fn realm_of(&self, package: PackageId) -> RealmId {
        match self[package].kind {
            PackageKind::User { is_independent: true, .. } | PackageKind::Enclave { .. } => RealmId { base: package },
            PackageKind::Generated(realm) => realm,
            PackageKind::Main | PackageKind::Pages | PackageKind::OneScript | PackageKind::User { .. } => RealmId::APP,
        }
    }

    /// Whether pages and components run in `realm`, as they do not in a worker's.
    pub fn has_entries(&self, realm: RealmId) -> bool {
        !matches!(self[realm.base].kind, PackageKind::Enclave { .. })
    }

    /// The app's first.
    pub fn realms(&self) -> Vec<RealmId> {
        self.ids().map(|base| RealmId { base }).filter(|realm| self.realm_of(realm.base) == *realm).collect()
    }

    /// The package that a file's size counts towards.
    pub fn charged_for(&self, file: &str) -> PackageId {
        let mut holders = std::iter::once(file).chain(path::ancestors(file)).filter_map(|dir| self.with_root(dir));
        holders.find(|package| self.is_uploaded_alone(*package)).expect("main's root is above every file")
    }

    /// The most bytes that the host lets it hold, if it sets a limit.
    pub fn limit(&self, package: PackageId) -> Option<u64> {
        match self[package].kind {
            PackageKind::Main | PackageKind::User { is_independent: true, .. } => Some(self.host.main_limit),
            _ => self.host.subpackage_limit,
        }
    }

    fn is_uploaded_alone(&self, package: PackageId) -> bool {
        self[package].kind != PackageKind::Enclave { is_subpackage: false }
    }

    /// The packages as the server sees them, main first.
    pub fn uploaded(&self) -> impl Iterator<Item = PackageId> {
        self.ids().filter(|package| self.is_uploaded_alone(*package))
    }

    pub fn subpackage_count(&self) -> usize {
        self.uploaded().count() - 1
    }

    /// Adds a package that is named after the `names` of what is in it, unless it has a `former` root.
    pub fn generate(&mut self, realm: RealmId, mut names: Vec<&str>, former: Option<&str>) -> PackageId {
        names.sort_unstable();
        let hash = xxhash_rust::xxh3::xxh3_64(names.join("\n").as_bytes()) as u32;
        let hashed = (0..).map(|attempt| format!("{}/p_{:08x}", self.generated_dir, hash.wrapping_add(attempt)));
        let mut roots = former.map(str::to_owned).into_iter().chain(hashed);
        let root = roots.find(|root| !self.by_root.contains_key(root)).expect("the hashes do not run out");
        self.add(&root, PackageKind::Generated(realm))
    }
}
