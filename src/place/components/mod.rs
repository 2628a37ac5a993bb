//! Components that can wait behind a placeholder leave the main package.

mod choose;
mod relocate;

pub use choose::Moves;
