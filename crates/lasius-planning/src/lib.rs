//! Optimisation beyond routes.

pub mod continuous;
