//! What a plan comes to that is made with some change.

use std::collections::BTreeMap;

use crate::base::diagnostic::Excerpt;

/// A change that leaves the app less far over its limits.
pub struct Remedy {
    /// A clause in the imperative.
    pub advice: String,
    /// The place to edit, if there is only one.
    pub at: Option<Excerpt>,
    pub sizes: Sizes,
}

#[derive(Clone)]
pub struct Sizes {
    pub excess: u64,
    pub total: u64,
    pub by_root: BTreeMap<String, u64>,
}
