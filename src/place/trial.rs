//! What a plan with other settings comes to.

use std::collections::BTreeMap;

use crate::base::ids::FileId;

/// A library that `async` would accept, with what that comes to.
pub struct Trial {
    pub pattern: String,
    /// The script that has most of it.
    pub script: FileId,
    /// Of main.
    pub freed: u64,
    pub sizes: Sizes,
}

/// What a plan comes to.
#[derive(Clone)]
pub struct Sizes {
    pub excess: u64,
    pub total: u64,
    pub by_root: BTreeMap<String, u64>,
}
