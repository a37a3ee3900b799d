//! Routes and shortest paths, with their file formats and independent checks.

pub mod bridge;
pub mod paths;
pub mod tours;
