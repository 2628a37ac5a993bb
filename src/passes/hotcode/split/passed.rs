//! The cold code that `split` passes over, and why.

use std::collections::BTreeMap;

use crate::passes::mover::Obstacle;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    NeverLoaded,
    UnopenedPage,
    Apart,
    OfSubpackage,
    OwnRequire,
    Excluded,
    Worklet,
    InHotFunction,
    Mover(Obstacle),
}

/// Bytes by reason.
pub type Passed = BTreeMap<Reason, u64>;

impl Reason {
    /// The end of a sentence that begins with a number of bytes.
    pub fn describe(self) -> String {
        match self {
            Self::NeverLoaded => tr!("are in scripts that training never loaded, or pages that it never opened"),
            Self::UnopenedPage => tr!("are imported by a page that training never opened"),
            Self::Apart => tr!("also run in a worker or an independent subpackage"),
            Self::OfSubpackage => tr!("belong to a subpackage that has room for them"),
            Self::OwnRequire => tr!("are in scripts with a `require` of their own, or in npm's under code protection"),
            Self::Excluded => tr!("are left out by --include or --exclude"),
            Self::Worklet => tr!("are in worklets, or functions that hold one"),
            Self::InHotFunction => tr!("are branches of functions that run"),
            Self::Mover(Obstacle::TooSmall) => tr!("are too small to be worth a stub"),
            Self::Mover(Obstacle::BoundToFile) => {
                tr!("call `require` or `import()`, register something or name an asset")
            }
            Self::Mover(Obstacle::DynamicScope) => tr!("lean on `with`, `eval` or a sloppy function in a block"),
            Self::Mover(Obstacle::Syntax) => tr!("use a private name, `import.meta` or other syntax that cannot move"),
        }
    }
}
