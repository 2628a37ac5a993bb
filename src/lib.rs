//! vpt frees WeChat Mini Programs from the 2 MB package limit. docs/architecture.md is the map of this crate.

// First, so that all others have `tr!`.
#[macro_use]
mod base;

mod advice;
pub mod cli;
mod codec;
mod graph;
mod host;
mod hot;
mod input;
mod passes;
mod place;
mod report;
mod scan;
mod store;
mod syntax;
mod verify;

rust_i18n::i18n!("locales");

pub use base::diagnostic;
pub use syntax::js::parse::STACK_BYTES;

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
