//! A user's problem as a task, so that studies, tuning, plots and reports work on it.

use std::io::{self, Write};

use lasius_colony::textbook::Problem;
use lasius_colony::{Control, Result, Run, Settings};
use lasius_report::Exhibit;
use lasius_table::Sheet;

use super::Solved;
use crate::commands::{
    Answer, Outcome, Task, fact, itinerary, pictures_of_run, run_fact, short_number, write_json,
};

pub struct CustomTask<P>(pub P);

impl<P: Problem + Send> Task for CustomTask<P> {
    fn size(&self) -> usize {
        super::size(&self.0)
    }

    fn defaults(&self, given: &Settings) -> Result<Settings> {
        super::defaults(&self.0, given)
    }

    fn rival_methods(&self) -> &[&str] {
        &["mmas", "as", "elitist", "rank", "acs"]
    }

    fn solve(&self, settings: &Settings, control: Control) -> Result<Box<dyn Answer>> {
        Ok(Box::new(super::solve_with(&self.0, settings, control)?))
    }
}

impl Outcome for Solved {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json(self, out)
    }

    fn facts(&self) -> Vec<(String, String)> {
        let moves = itinerary(self.solution.len(), |step| self.solution[step].to_string())
            .replace(" →", ",");
        vec![fact("Solution", moves), fact("Cost", short_number(self.cost)), run_fact(&self.run)]
    }

    fn sheet(&self) -> Sheet<'_> {
        Sheet::of_numbers(["position", "move"], self.solution.len(), |row| {
            [row as f64, self.solution[row].into()]
        })
    }

    fn pictures(&self) -> Exhibit {
        pictures_of_run("Your problem".into(), &self.run, "cost", None)
    }
}

impl Answer for Solved {
    fn run(&self) -> &Run {
        &self.run
    }
}
