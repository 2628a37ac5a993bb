//! What the placer moves as one, with its size and what it needs.

use crate::base::ids::{FileId, PackageId, PieceId};
use crate::graph::{Graph, Hold, Pin};
use crate::host::Loader;
use crate::place::compile::sizes::Size;

/// One file of the output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Artifact {
    /// What the host finds by a path: markup, an asset, a native script, or a module's shell.
    File(FileId),
    /// What the runtime finds by an ID: a module's code, or a native script's bridge.
    Capsule(FileId),
}

impl Artifact {
    pub fn file(self) -> FileId {
        let (Self::File(file) | Self::Capsule(file)) = self;
        file
    }

    /// The artifact that holds what the user wrote.
    pub fn content(graph: &Graph<'_>, file: FileId) -> Self {
        if graph[file].is_module() { Self::Capsule(file) } else { Self::File(file) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// By a path, so it must lie in the same package or in the realm's base.
    Now,
    /// By a module ID or, in a game, as an asset. That is as `Now` for startup code, and part of the same download for lazy code.
    Import,
    /// By `import()`.
    Later,
    /// A component behind a placeholder, or a script by `require.async`.
    Waiting,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    /// It goes where it is needed.
    Free,
    /// The user has it in a subpackage, which it leaves only if that is full.
    PrefersHome,
    Pinned,
}

pub struct Piece {
    pub artifacts: Vec<Artifact>,
    pub size: Size,
    /// The package that the user has it in.
    pub home: PackageId,
    pub freedom: Freedom,
    /// The strictest pin of its files.
    pub pin: Option<(FileId, Pin)>,
    pub hold: Option<(FileId, Hold)>,
    /// Whether the host must find it by a path even if only lazy code needs it.
    pub needs_path: bool,
    /// The subpackage that has a plugin which it uses.
    pub plugin_package: Option<PackageId>,
    pub needs: Vec<(Need, PieceId)>,
}

impl Piece {
    /// The file that it goes by.
    pub fn file(&self) -> FileId {
        self.artifacts[0].file()
    }

    /// Whether it is at home whoever needs it. Another realm that does gets a copy.
    pub fn starts_at_home(&self) -> bool {
        self.freedom != Freedom::Free
    }

    /// Whether the host never looks for it, even if it is startup code.
    pub fn is_capsule(&self) -> bool {
        matches!(self.artifacts[0], Artifact::Capsule(_))
    }

    /// Whether it can be downloaded from any package: by an ID, or by a path that all packages share.
    pub fn can_be_lazy(&self, graph: &Graph<'_>) -> bool {
        let node = &graph[self.file()];
        let can_be_fetched = node.as_script().is_some() || shares_files(graph);
        self.is_capsule() || (can_be_fetched && node.unit.is_none() && !self.starts_at_home() && !self.needs_path)
    }

    pub fn pin_by(&mut self, file: FileId, pin: Pin) {
        self.freedom = Freedom::Pinned;
        if self.pin.is_none_or(|(_, held)| pin.deepest_root() < held.deepest_root()) {
            self.pin = Some((file, pin));
        }
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.artifacts.iter().map(|artifact| artifact.file())
    }

    pub fn needs_where(&self, wanted: impl Fn(Need) -> bool) -> impl Iterator<Item = PieceId> {
        self.needs.iter().filter(move |(need, _)| wanted(*need)).map(|(_, piece)| *piece)
    }

    pub fn needs_at_once(&self) -> impl Iterator<Item = PieceId> {
        self.needs_where(|need| matches!(need, Need::Now | Need::Import))
    }
}

/// Whether any code can read the files of any package that has been loaded.
pub fn shares_files(graph: &Graph<'_>) -> bool {
    graph.project.host().loader == Loader::LoadSubpackage
}
