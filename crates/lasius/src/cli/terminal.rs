//! Standard error: warnings, and a progress bar where it is a terminal.

use std::io::Write;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lasius_table::printable;

const BAR_STEPS: f64 = 1000.0;

pub fn warn(kind: &str, message: &str) {
    let _ = writeln!(std::io::stderr(), "{kind}: {}", printable(message));
}

pub struct Bar(ProgressBar);

impl Bar {
    /// Without a known end there is only a spinner.
    pub fn new(has_end: bool) -> Self {
        let template =
            if has_end { "{bar:30} {elapsed}  {msg}" } else { "{spinner} {elapsed}  {msg}" };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        Self(
            ProgressBar::new(BAR_STEPS as u64)
                .with_style(style)
                .with_finish(ProgressFinish::AndClear),
        )
    }

    pub fn show(&self, share: f64, message: impl FnOnce() -> String) {
        if !self.0.is_hidden() {
            self.0.set_position((share * BAR_STEPS) as u64);
            self.0.set_message(message());
        }
    }
}
