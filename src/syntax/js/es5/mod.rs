//! What the tools' transpiler does to a script: whether anything, and how large the result is.

mod costs;
mod growth;
mod newer;
mod size;

pub use self::costs::Helpers;
pub use self::newer::is_exceeded;
pub use self::size::Size;
