//! Minimises a function of continuous, whole and categorical variables within bounds.
//!
//! ```
//! use lasius_colony::Settings;
//! use lasius_planning::continuous::{Problem, Variable, minimize};
//!
//! let variables = vec![Variable::Real(-5.0, 5.0), Variable::Whole(0, 9)];
//! let bowl = Problem::new(|x: &[f64]| (x[0] - 1.5).powi(2) + (x[1] - 3.2).powi(2), variables)?;
//! let minimum = minimize(&bowl, &Settings { seed: Some(1), ..Settings::default() })?;
//! assert!((minimum.x[0] - 1.5).abs() < 1e-5 && minimum.x[1] == 3.0);
//! # Ok::<(), lasius_colony::Error>(())
//! ```

mod archive;
mod axes;
mod colony;
mod problem;

use lasius_colony::{Control, Error, Result, Run, Settings, run};
use serde::Serialize;

pub use problem::{MOST_VARIABLES, Objective, Problem, Variable};

pub const METHODS: [&str; 2] = ["default", "acor"];

#[derive(Clone, Debug, Serialize)]
pub struct Minimum {
    pub cost: f64,
    /// A category is given by its number from 0.
    pub x: Vec<f64>,
    pub evaluations: u64,
    pub restarts: u32,
    #[serde(flatten)]
    pub run: Run,
}

pub fn defaults(variables: usize, given: &Settings) -> Result<Settings> {
    let method = given.method_among(&METHODS)?;
    let own = match method.as_str() {
        "acor" => Settings {
            ants: Some(2),
            archive: Some(variables.max(50)),
            locality: Some(1e-4),
            spread: Some(0.85),
            ..Settings::default()
        },
        _ => Settings {
            ants: Some(4 + (3.0 * (variables.max(1) as f64).ln()) as usize),
            ..Settings::default()
        },
    };
    Ok(Settings { method: Some(method), pheromone: Some(true), ..own })
}

pub fn minimize(problem: &Problem<impl Objective>, settings: &Settings) -> Result<Minimum> {
    minimize_with(problem, settings, Control::default())
}

/// [`minimize`] with progress and cancellation.
pub fn minimize_with(
    problem: &Problem<impl Objective>,
    settings: &Settings,
    mut control: Control,
) -> Result<Minimum> {
    let settings = control.begin(settings);
    let plan = settings.complete(&defaults(problem.variables().len(), &settings)?)?;
    let mut colony = colony::Colony::new(problem, &plan);
    let run = run(&mut colony, &plan, control)?;
    if colony.best.cost.is_infinite() {
        return Err(Error::NoSolution("the function was infinite wherever it was tried".into()));
    }
    Ok(Minimum {
        cost: colony.best.cost,
        x: problem.decode(&colony.best.at),
        evaluations: colony.evaluations,
        restarts: colony.restarts,
        run,
    })
}
