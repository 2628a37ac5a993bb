//! The languages of a Mini Program. Each yields references with their spans, and takes edits.

pub mod js;
pub mod json;
