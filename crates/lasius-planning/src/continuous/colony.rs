//! One iteration of ACO_R, and the default's restarts.

use lasius_colony::random::Stream;
use lasius_colony::{Halt, Outlook, Plan, Search, Snapshot, Step, Turn};
use rand::RngExt;

use super::archive::{Archive, Point};
use super::axes::Axes;
use super::problem::{Objective, Problem, Variable};

const TOLERANCE: f64 = 1e-12;
/// The archive doubles at each restart, up to this many times.
const MOST_DOUBLINGS: u32 = 6;
const FRUITLESS_RESTARTS: u32 = 4;
/// An archive is stuck after this many times its size in ants without a new best point.
const PATIENCE: u64 = 60;

pub struct Colony<'a, F> {
    problem: &'a Problem<F>,
    plan: &'a Plan,
    archive: Archive,
    axes: Axes,
    /// Ants since the axes last learnt.
    unlearnt: usize,
    /// The archive's centre, averaged over recent iterations.
    wake: Vec<f64>,
    pub best: Point,
    /// The best cost before the present archive was started.
    record: f64,
    /// How much the function varies, up to 1; tolerances go by it.
    scale: Option<f64>,
    pub evaluations: u64,
    improved_at: u64,
    pub restarts: u32,
    fruitless: u32,
}

fn fresh_archive(plan: &Plan, variables: usize, restarts: u32) -> Archive {
    let growing = || (3 * variables + 6) << restarts.min(MOST_DOUBLINGS);
    Archive::new(plan.archive.unwrap_or_else(growing), plan.locality.unwrap_or(0.1))
}

fn fresh_axes(variables: &[Variable]) -> Axes {
    let ordered = |&index: &usize| !matches!(variables[index], Variable::Category(_));
    Axes::new((0..variables.len()).filter(ordered).collect())
}

impl<'a, F: Objective> Colony<'a, F> {
    pub fn new(problem: &'a Problem<F>, plan: &'a Plan) -> Self {
        Self {
            problem,
            plan,
            archive: fresh_archive(plan, problem.variables().len(), 0),
            axes: fresh_axes(problem.variables()),
            unlearnt: 0,
            wake: Vec::new(),
            best: Point { at: Vec::new(), cost: f64::INFINITY },
            record: f64::INFINITY,
            scale: None,
            evaluations: 0,
            improved_at: 0,
            restarts: 0,
            fruitless: 0,
        }
    }

    fn is_published(&self) -> bool {
        self.plan.archive.is_some()
    }

    fn ant(&self, centre: &[f64], random: &mut Stream) -> Vec<f64> {
        let variables = self.problem.variables();
        if !self.archive.is_full() || self.plan.pheromone == Some(false) {
            return variables.iter().map(|_| random.random()).collect();
        }
        let (mut ant, guide) = match self.plan.spread {
            Some(spread) => self.archive.sample_published(spread, random),
            None => {
                let mut ant = self.axes.sample(centre, random);
                // Some ants run ahead the way the centre has been moving.
                if random.random_bool(0.3) {
                    ant.iter_mut()
                        .zip(centre)
                        .zip(&self.wake)
                        .for_each(|((value, centre), wake)| *value += 1.5 * (centre - wake));
                }
                (ant, centre)
            }
        };
        for (index, (value, variable)) in ant.iter_mut().zip(variables).enumerate() {
            match *variable {
                Variable::Category(count) => {
                    *value = self.archive.sample_category(
                        index,
                        count,
                        self.plan.locality.unwrap_or(0.2),
                        random,
                    )
                }
                // A whole number would otherwise freeze once the archive agrees on it.
                Variable::Whole(..)
                    if !self.is_published() && random.random_bool(0.2 / variables.len() as f64) =>
                {
                    *value +=
                        if random.random() { 1.0 } else { -1.0 } / variable.levels().unwrap_or(1.0);
                }
                _ => {}
            }
            if !(0.0..=1.0).contains(value) {
                // Mostly halfway to the bound; a few try the bound itself.
                let bound = value.clamp(0.0, 1.0);
                *value = if random.random_bool(0.1) {
                    bound
                } else {
                    (bound + guide[index].clamp(0.0, 1.0)) / 2.0
                };
            }
        }
        ant
    }

    fn tolerance(&self) -> f64 {
        TOLERANCE * self.best.cost.abs().max(self.scale.unwrap_or(1.0))
    }

    /// Whether the archive has converged, is stuck, or is closing in on a worse valley.
    fn is_spent(&self) -> bool {
        let [first, last] =
            [0, self.archive.capacity - 1].map(|rank| self.archive.points[rank].cost);
        let stuck = self.evaluations - self.improved_at > PATIENCE * self.archive.capacity as u64;
        stuck || last - first <= self.tolerance().max(1e-3 * (first - self.best.cost))
    }

    fn restart(&mut self) {
        let helped = self.best.cost < self.record - 10.0 * self.tolerance();
        self.fruitless = if helped { 0 } else { self.fruitless + 1 };
        (self.record, self.restarts, self.improved_at) =
            (self.best.cost, self.restarts + 1, self.evaluations);
        self.archive = fresh_archive(self.plan, self.problem.variables().len(), self.restarts);
        self.wake.clear();
        self.axes = fresh_axes(self.problem.variables());
    }
}

impl<F: Objective> Search for Colony<'_, F> {
    fn step(&mut self, turn: &Turn) -> Result<Step, Halt> {
        let centre = if self.archive.is_full() && !self.is_published() {
            self.archive.centre()
        } else {
            Vec::new()
        };
        self.unlearnt += self.plan.ants.unwrap_or(1);
        if !centre.is_empty() && 8 * self.unlearnt >= self.archive.capacity {
            self.axes.learn(&self.archive, &centre, std::mem::take(&mut self.unlearnt));
        }
        let mut random = turn.stream(0);
        let ants: Vec<Vec<f64>> =
            (0..self.plan.ants.unwrap_or(1)).map(|_| self.ant(&centre, &mut random)).collect();
        let costs = self.problem.evaluate(&ants)?;
        self.evaluations += costs.len() as u64;
        let pull = (ants.len() as f64 / self.archive.capacity as f64).min(1.0);
        self.wake
            .iter_mut()
            .zip(&centre)
            .for_each(|(wake, centre)| *wake += pull * (centre - *wake));
        self.wake.extend(centre.iter().skip(self.wake.len()));

        let leading = self.archive.points.first().map_or(f64::INFINITY, |point| point.cost);
        ants.into_iter().zip(&costs).for_each(|(at, &cost)| self.archive.offer(Point { at, cost }));
        let leader = &self.archive.points[0];
        if leader.cost < leading - self.tolerance()
            || leading.is_infinite() && leader.cost.is_finite()
        {
            self.improved_at = self.evaluations;
        }
        if leader.cost < self.best.cost {
            self.best = leader.clone();
        }
        if self.archive.is_full() && self.scale.is_none() {
            self.scale =
                Some((self.archive.points[self.archive.capacity / 2].cost - leader.cost).min(1.0));
        }
        let spent = self.archive.is_full() && self.is_spent();
        if spent && !self.is_published() {
            self.restart();
        }
        let settled =
            if self.is_published() { spent } else { self.fruitless >= FRUITLESS_RESTARTS };
        Ok(Step {
            best: self.best.cost,
            iteration_best: costs.iter().copied().fold(f64::INFINITY, f64::min),
            mean: costs.iter().sum::<f64>() / costs.len() as f64,
            outlook: if settled { Outlook::Settled } else { Outlook::Promising },
        })
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::default()
    }

    fn trails(&self) -> Vec<(u32, u32, f64)> {
        Vec::new()
    }
}
