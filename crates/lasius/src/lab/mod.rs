//! Studies and tuning. Both are lists of seeded trials, and know no particular command.

mod journal;
mod racing;
mod statistics;
mod study;
mod study_output;
mod trials;
mod tune;

pub use journal::Journal;
pub use study::{Row, Study, StudyResult};
pub use trials::{Finished, Local, Measure, Runner, Subject, Trial, is_maximised};
pub use tune::{Recipe, Tuned, Tuning};
