//! The languages of a Mini Program. Each yields references with their spans, and takes edits.

pub mod data_url;
pub mod js;
pub mod json;
pub mod reference;
pub mod style;
pub mod template;
pub mod words;
