//! Your own problem: implement [`Problem`], or give [`Shortcut`] just a cost function.
//!
//! ```
//! use lasius::Settings;
//! use lasius::custom::{Shape, Shortcut, solve};
//!
//! let (values, weights) = ([6.0, 5.0, 8.0, 9.0], [2.0, 3.0, 6.0, 7.0]);
//! let knapsack = Shortcut::new(Shape::Subset { items: 4, size: None }, |items: &[u32]| {
//!     let total = |of: [f64; 4]| items.iter().map(|&item| of[item as usize]).sum::<f64>();
//!     if total(weights) > 9.0 { f64::INFINITY } else { -total(values) }
//! });
//! let best = solve(&knapsack, &Settings { seed: Some(1), ..Settings::default() })?;
//! assert_eq!((best.solution, best.cost), (vec![0, 3], -15.0));
//! # Ok::<(), lasius::Error>(())
//! ```

mod answer;
mod shortcut;

use lasius_colony::textbook::{Colony, Variant};
pub use lasius_colony::textbook::{Layout, Problem, Walk};
use lasius_colony::{Control, Error, Result, Run, Settings, invalid, run};
use serde::Serialize;

pub use answer::CustomTask;
pub use shortcut::{Costs, Shape, Shortcut};

#[derive(Clone, Debug, Serialize)]
pub struct Solved {
    pub cost: f64,
    pub solution: Vec<u32>,
    #[serde(flatten)]
    pub run: Run,
}

fn size(problem: &impl Problem) -> usize {
    problem.moves().max(problem.layout().places(problem.moves()))
}

/// Without a method: MAX-MIN Ant System, set to learn faster than in its paper.
pub fn defaults(problem: &impl Problem, given: &Settings) -> Result<Settings> {
    let polished = problem.has_local_search();
    let published = |variant: Variant| variant.defaults(size(problem), given, polished);
    match given.method.as_deref().map(str::to_lowercase) {
        None if polished => Ok(published(Variant::MaxMin)),
        None => Ok(Settings { ants: Some(25), rho: Some(0.1), ..published(Variant::MaxMin) }),
        Some(method) => Variant::from_word(&method).map(published).ok_or_else(|| {
            invalid!("method: {method} is not one of {}", Variant::WORDS.join(", "))
        }),
    }
}

pub fn solve(problem: &impl Problem, settings: &Settings) -> Result<Solved> {
    solve_with(problem, settings, Control::default())
}

/// [`solve`] with progress, cancellation and checkpoints.
pub fn solve_with(
    problem: &impl Problem,
    settings: &Settings,
    mut control: Control,
) -> Result<Solved> {
    let settings = control.begin(settings);
    let plan = settings.complete(&defaults(problem, &settings)?)?;
    let mut colony = Colony::new(problem, &plan)?;
    let mut run = run(&mut colony, &plan, control)?;
    let best = colony.best();
    if best.cost.is_infinite() {
        return Err(Error::NoSolution("no ant found a solution with a finite cost".into()));
    }
    run.snapshots
        .iter_mut()
        .for_each(|snapshot| snapshot.solution = problem.express(&snapshot.solution));
    Ok(Solved { cost: best.cost, solution: problem.express(&best.moves), run })
}
