//! vpt frees WeChat Mini Programs from the 2 MB package limit. docs/architecture.md is the map of this crate.

pub mod cli;
mod commands;
mod config;
pub mod diagnostic;
mod glob;
mod host;
mod hotcode;
mod js;
mod memo;
mod path;
mod place;
mod project;
mod report;
mod store;
mod watch;

pub use js::parse::STACK_BYTES;

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
