//! The packages of the output: main, the user's own, and those that vpt generates.

use crate::base::path;
use crate::input::Project;

pub type PackageId = usize;

pub const MAIN: PackageId = 0;

pub struct Package {
    /// Empty for main.
    pub root: String,
    pub kind: PackageKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PackageKind {
    Main,
    User { has_pages: bool, is_independent: bool },
    Workers { is_subpackage: bool },
    Generated,
}

impl Package {
    pub fn label(&self) -> &str {
        if self.kind == PackageKind::Main { "main" } else { &self.root }
    }
}

pub struct Packages {
    list: Vec<Package>,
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
    pub fn declared(Project { app, tree, .. }: &Project) -> Self {
        let user = app.subpackages.iter().map(|subpackage| Package {
            root: subpackage.root.clone(),
            kind: PackageKind::User { has_pages: subpackage.has_pages, is_independent: subpackage.is_independent },
        });
        let workers = app.workers.iter().map(|workers| Package {
            root: workers.root.clone(),
            kind: PackageKind::Workers { is_subpackage: workers.is_subpackage },
        });
        let list: Vec<_> = std::iter::once(Package { root: String::new(), kind: PackageKind::Main })
            .chain(user)
            .chain(workers)
            .collect();
        // `sub` can be shared with the user's files, but not with a root, since roots do not nest.
        let is_shareable = tree.unused_dir("sub") == "sub" || tree.names_under("sub").next().is_some();
        let is_root = list.iter().any(|package| package.root == "sub");
        let generated_dir = if is_root {
            tree.unused_dir("subs")
        } else if is_shareable {
            "sub".to_owned()
        } else {
            tree.unused_dir("sub")
        };
        Self { list, generated_dir }
    }

    pub fn ids(&self) -> std::ops::Range<PackageId> {
        0..self.list.len()
    }

    pub fn containing(&self, file: &str) -> PackageId {
        let holders = self.ids().filter(|package| path::is_inside(file, &self[*package].root));
        holders.max_by_key(|package| self[*package].root.len()).unwrap_or(MAIN)
    }

    /// The package whose runtime serves `package`.
    pub fn realm_of(&self, package: PackageId) -> PackageId {
        match self[package].kind {
            PackageKind::User { is_independent: true, .. } | PackageKind::Workers { .. } => package,
            _ => MAIN,
        }
    }

    /// The package that a file's size counts towards.
    pub fn charged_for(&self, file: &str) -> PackageId {
        Some(self.containing(file)).filter(|package| self.is_uploaded_alone(*package)).unwrap_or(MAIN)
    }

    fn is_uploaded_alone(&self, package: PackageId) -> bool {
        self[package].kind != PackageKind::Workers { is_subpackage: false }
    }

    /// The packages as the server sees them, main first.
    pub fn uploaded(&self) -> impl Iterator<Item = PackageId> {
        self.ids().filter(|package| self.is_uploaded_alone(*package))
    }

    pub fn subpackage_count(&self) -> usize {
        self.uploaded().count() - 1
    }

    /// Stands for a root that is not yet known. It is as long as the real one, so sizes come out exact.
    pub fn placeholder_root(&self) -> String {
        self.root_for(0)
    }

    fn root_for(&self, hash: u32) -> String {
        format!("{}/p_{hash:08x}", self.generated_dir)
    }

    /// Adds a package that is named after the modules in it, unless it has a `former` root.
    pub fn generate(&mut self, mut module_ids: Vec<&str>, former: Option<&str>) -> PackageId {
        module_ids.sort_unstable();
        let hash = xxhash_rust::xxh3::xxh3_64(module_ids.join("\n").as_bytes()) as u32;
        let mut roots =
            former.map(str::to_owned).into_iter().chain((0..).map(|attempt| self.root_for(hash.wrapping_add(attempt))));
        let root = roots.find(|root| self.list.iter().all(|package| package.root != *root)).unwrap_or_default();
        self.list.push(Package { root, kind: PackageKind::Generated });
        self.list.len() - 1
    }
}
