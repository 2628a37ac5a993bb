//! `vpt hotcode`: records which code runs, then removes the rest or moves it out of the main package.
//!
//! It turns an app's scripts into other scripts, and knows nothing of `place`.

mod blocks;
pub mod build;
mod digits;
pub mod explain;
pub mod filter;
mod fingerprint;
pub mod lines;
pub mod listen;
mod outline;
pub mod profile;
pub mod remove;
pub mod slot;
pub mod split;

/// The runtime's error for a block that training never ran. It declares `reportMiss`.
const ERROR: &str = include_str!("../../../runtime-js/hotcode/error.js");

/// The directory for the scripts that hotcode adds.
const OWN_DIR: &str = "vpt-hotcode";
