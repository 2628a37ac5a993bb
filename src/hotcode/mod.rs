//! `vpt hotcode`: records which code runs, then removes the rest or moves it out of the main package.
//!
//! It turns bundler output into bundler output, and knows nothing of `place`.

mod blocks;
pub mod build;
mod digits;
pub mod explain;
pub mod filter;
mod fingerprint;
mod inert;
mod inline;
pub mod lines;
pub mod listen;
mod liveness;
pub mod profile;
pub mod remove;
pub mod slot;
pub mod split;
