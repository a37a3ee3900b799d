//! The shortest path between two places of a network or a robot's grid.

mod ants;
mod grid;
mod network;
mod read;
mod solve;

pub use grid::{Grid, MOST_CELLS};
pub use network::Problem;
pub use read::{Input, Options};
pub use solve::{METHODS, Path, check, defaults, solve, solve_with};
