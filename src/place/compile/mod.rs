//! From each file to the text that ships, and so to its size.

pub mod capsule;
mod commonjs;
mod holes;
mod script;
pub mod sizes;

pub use self::holes::Surroundings;
pub use self::script::{CompileCache, Compiled, Compiler};
