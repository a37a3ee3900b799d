//! The textbook colonies, on any problem that implements [`Problem`].

mod colony;
mod construction;
mod marks;
mod options;
mod problem;
mod row;
mod rules;
mod trails;

pub use colony::{Colony, Solution};
pub use problem::{Layout, Problem, Walk};
pub use rules::Variant;
pub use trails::LARGEST_TRAIL_TABLE;
