//! What every other part builds on. Nothing here touches the disk or knows of WeChat.

#[macro_use]
pub mod language;

pub mod child;
pub mod consent;
pub mod diagnostic;
pub mod file;
pub mod glob;
pub mod ids;
pub mod memo;
pub mod output;
pub mod path;
pub mod progress;
pub mod retention;
pub mod search;
pub mod span;
pub mod terminal;
pub mod tree;
pub mod wording;
