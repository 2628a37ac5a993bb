//! Moves the bodies of functions into another script, and leaves stubs that call them through a table:
//! `m(a){return table[7](this,a,captured)}`.
//!
//! `hotcode split` moves what is cold, and `place` what makes a script too large. Each says how the table gets filled.

mod branch;
mod captures;
mod enclosure;
mod followers;
mod function;
mod lenders;
mod part;
mod sealed;
mod subject;

pub use self::branch::{Branch, BranchForm};
pub use self::captures::Timing;
pub use self::function::{Call, Moved, Mover, Obstacle};
pub use self::lenders::Lenders;
pub use self::part::Division;
pub use self::sealed::sealed;
pub use self::subject::{Linkage, Subject, Traits};

/// What moved functions need at run time. It declares `helpers`.
pub const HELPERS: &str = include_str!("../../../runtime-js/moved.js");
