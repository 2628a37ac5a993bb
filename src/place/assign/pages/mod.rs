//! Finds the directories of main's pages that can become subpackages. A page's route is its path, so it does not change.

mod obstacles;
mod roots;

pub use self::obstacles::{Obstacle, Obstacles};
pub use self::roots::{Root, choose};
