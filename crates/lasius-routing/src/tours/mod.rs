//! One route through all stops: the travelling salesman's problem and what planners add to it.

mod check;
mod circuit;
mod genetic;
pub(crate) mod legs;
mod metric;
mod polish;
mod problem;
pub(crate) mod read;
mod roads;
mod search;
mod solve;
mod textbook;
mod write;

pub use check::check;
pub(crate) use problem::find_name;
pub use problem::{MOST_LISTED_STOPS, MOST_MATRIX_STOPS, MOST_POINTS, Map, Problem};
pub use read::{Input, Options};
pub use solve::{METHODS, Route, defaults, solve, solve_with};
