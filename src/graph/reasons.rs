//! Why a file may not move. A *pin* keeps its path. A *hold* keeps it in main, at whichever path.

use crate::base::ids::FileId;
use crate::base::span::Span;
use crate::syntax::reference::Mention;

/// Those with a file have it as their cause. An empty span stands for the whole file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pin {
    HostPath,
    /// It is a page's script.
    Route,
    Included,
    Kept,
    ComputedRequire(FileId, Span),
    LentToPlugin(FileId, Span),
    RequireAsync(FileId, Span),
    HostModule,
    UnreadImport(FileId, Span),
    /// A relative path may lead from this component to an asset, or from a page to this asset.
    RelativePath(Naming),
    /// With the number of names in the path of the directory that it is read from.
    LoosePath(Naming, usize),
    /// The host is asked there for a path that could be any.
    OpenPath(FileId, Span),
    ForWorker(Naming),
    Relation(FileId, Span),
    /// The path of this component can be seen: in `is`, in a selector, or as the base of its router.
    SeenPath(FileId),
    /// A subpackage's component that would run sooner or be styled otherwise in main.
    NotForMain,
    Unnamed,
}

/// Text that may be the path of an asset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Naming {
    pub file: FileId,
    pub span: Span,
    /// Whether it is only a part of a path, so that vpt has to guess at the rest.
    pub is_guess: bool,
}

impl Naming {
    pub(super) fn of(file: FileId, Mention { pattern, written, .. }: &Mention) -> Self {
        Self { file, span: *written, is_guess: !pattern.rest.is_empty() || pattern.stem().is_empty() }
    }
}

impl Pin {
    /// A directory around the file can become a subpackage if its path has no more names than this.
    /// The file then keeps its path, but only that directory can reach it at once.
    pub fn deepest_root(self) -> usize {
        match self {
            Self::Route
            | Self::RequireAsync(..)
            | Self::HostModule
            | Self::RelativePath(_)
            | Self::SeenPath(_)
            | Self::NotForMain
            | Self::Unnamed => usize::MAX,
            Self::LoosePath(_, depth) => depth,
            Self::HostPath
            | Self::Included
            | Self::Kept
            | Self::ComputedRequire(..)
            | Self::LentToPlugin(..)
            | Self::UnreadImport(..)
            | Self::OpenPath(..)
            | Self::ForWorker(_)
            | Self::Relation(..) => 0,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Hold {
    /// It brings this about at launch.
    Effect(Effect),
    /// Likewise, and so do other components, in an order that is the host's to choose.
    UnorderedEffect(Effect),
    /// app.wxss overrides its `:host` rules only while it is in main.
    HostRule,
    /// It is global, and its styles apply to pages that do not show it.
    GlobalStyle,
    /// The sheets of these two components would change places.
    SheetOrder(FileId, FileId),
}

/// Something that a script does as it loads, and that other scripts can see.
#[derive(Clone, Copy)]
pub struct Effect {
    pub script: FileId,
    pub span: Span,
    pub kind: EffectKind,
}

#[derive(Clone, Copy)]
pub enum EffectKind {
    Write,
    Call,
    Storage,
    Unfollowed,
}
