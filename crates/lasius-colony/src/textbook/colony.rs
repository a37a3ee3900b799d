//! One iteration of a textbook colony: ants walk, are judged, and update the trails.

use fearless_simd::{Level, Simd, dispatch};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::construction::{Ant, walk_all};
use super::problem::{Layout, Problem};
use super::rules::{Depositor, Rule, Standings, Variant};
use super::trails::{SavedTrails, Trails};
use crate::random::stream;
use crate::{
    Crew, Deposit, Halt, Outlook, Plan, Result, Resumable, Search, Snapshot, Step, Turn, ensure,
    fingerprint, invalid,
};

/// Ants that walk in turns on one thread.
const SQUAD: usize = 8;
/// Ants times moves; each takes 12 bytes.
const LARGEST_ITERATION: usize = 200_000_000;
const SNAPSHOT_TRAILS_PER_PLACE: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solution {
    pub moves: Vec<u32>,
    #[serde(deserialize_with = "crate::history::or_infinite")]
    pub cost: f64,
}

pub struct Colony<'a, P: Problem> {
    problem: &'a P,
    rule: Rule,
    ants: usize,
    carry_best: bool,
    both_ways: bool,
    level: Level,
    trails: Trails,
    initial_trail: f64,
    memory: Memory,
}

/// What a colony remembers besides its trails.
#[derive(Serialize, Deserialize)]
struct Memory {
    /// Added to costs, so that lengths are positive whatever the costs are.
    offset: f64,
    best: Solution,
    iteration_best: Option<Solution>,
    since_restart: Solution,
    restarted_at: u64,
    improved_at: u64,
}

/// Whether every step of a solution has a trail.
fn fits(problem: &impl Problem, moves: &[u32]) -> bool {
    let within = !matches!(problem.layout(), Layout::Slots(slots) if moves.len() > slots);
    within && moves.iter().all(|&choice| (choice as usize) < problem.moves())
}

impl<'a, P: Problem> Colony<'a, P> {
    /// The plan must be completed from [`Variant::defaults`].
    pub fn new(problem: &'a P, plan: &Plan) -> Result<Self> {
        let method = plan.method.as_deref().unwrap_or_default();
        let variant =
            Variant::from_word(method).ok_or_else(|| invalid!("{method} is no textbook method"))?;
        let rule = Rule::new(variant, plan, problem.has_local_search());
        ensure!(
            !rule.every_step || rule.deposit != Deposit::Cycle,
            "the cycle deposit needs a whole solution, so it cannot be laid at every step"
        );
        let ants = plan.ants.unwrap_or(1);
        ensure!(
            ants.saturating_mul(problem.moves()) <= LARGEST_ITERATION,
            "{ants} ants of {} steps are over the limit of {LARGEST_ITERATION} steps an iteration",
            problem.moves()
        );
        let alpha = plan.alpha.filter(|_| plan.pheromone != Some(false)).unwrap_or(0.0);
        let exponents = (alpha, plan.beta.unwrap_or(0.0));
        let trails = Trails::new(
            problem,
            exponents,
            plan.candidates.unwrap_or(0),
            &Crew::new(plan.threads),
        )?;
        let unsolved = Solution { moves: Vec::new(), cost: f64::INFINITY };
        let symmetric = problem.layout() == Layout::Tour { symmetric: true };
        let mut colony = Self {
            problem,
            rule,
            ants,
            carry_best: plan.carry_best == Some(true),
            both_ways: symmetric && plan.one_way_trails != Some(true),
            level: Level::new(),
            trails,
            initial_trail: 1.0,
            memory: Memory {
                offset: 0.0,
                best: unsolved.clone(),
                iteration_best: None,
                since_restart: unsolved,
                restarted_at: 0,
                improved_at: 0,
            },
        };
        colony.fill_trails(1.0);
        colony.initial_trail = match plan.initial_trail {
            Some(trail) => trail,
            None => colony.initial_trail_from_greedy_solution()?,
        };
        colony.fill_trails(colony.initial_trail);
        Ok(colony)
    }

    /// Uses these vector instructions instead of the processor's best. The answer is the same.
    pub fn with_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Begins from a known solution, which the result will be no worse than.
    pub fn start_from(&mut self, moves: Vec<u32>) -> Result<()> {
        self.memory.best = Solution { cost: self.problem.cost(&moves)?, moves };
        self.memory.iteration_best = Some(self.memory.best.clone());
        Ok(())
    }

    pub fn best(&self) -> &Solution {
        &self.memory.best
    }

    fn fill_trails(&mut self, level: f64) {
        self.trails
            .rewrite(&Crew::alone(), |_, rows| rows.iter_mut().for_each(|row| row.fill(level)));
    }

    fn initial_trail_from_greedy_solution(&mut self) -> Result<f64> {
        let mut ants = [Ant::new(self.problem, 0, stream(0, 0, 0))?];
        dispatch!(self.level, simd => walk_all(simd, self.problem, &self.trails, 1.0, &mut ants))?;
        let [Ant { walk, .. }] = ants;
        let greedy = self.price(vec![walk.made], &Crew::alone())?;
        self.shift_costs(&greedy);
        let length = Some(greedy[0].cost + self.memory.offset).filter(|length| length.is_finite());
        Ok(self.rule.initial_trail(length.unwrap_or(1.0), greedy[0].moves.len()))
    }

    /// Deposits of 1/L need positive lengths. Once a cost is not, all are measured from a level
    /// as far below the best as the worst lies above it.
    fn shift_costs(&mut self, solutions: &[Solution]) {
        let costs = solutions
            .iter()
            .chain([&self.memory.best])
            .map(|solution| solution.cost)
            .filter(|cost| cost.is_finite());
        let (least, most) = costs
            .fold((f64::MAX, f64::MIN), |(least, most), cost| (least.min(cost), most.max(cost)));
        if least + self.memory.offset < 1e-200 {
            let margin = (most - least).max(least.abs());
            self.memory.offset = if margin < 1e-200 { 1.0 } else { margin - least };
        }
    }

    /// Ants start at the moves of successive random permutations.
    fn hatch(&self, turn: &Turn) -> Vec<(usize, usize)> {
        let mut random = turn.stream(usize::MAX);
        let mut starts = Vec::with_capacity(self.ants);
        while starts.len() < self.ants {
            let mut moves: Vec<usize> = (0..self.problem.moves()).collect();
            starts
                .extend_from_slice(moves.partial_shuffle(&mut random, self.ants - starts.len()).0);
        }
        starts.into_iter().enumerate().collect()
    }

    fn ants_at(&self, starts: &[(usize, usize)], turn: &Turn) -> Result<Vec<Ant<P>>> {
        starts.iter().map(|&(ant, start)| Ant::new(self.problem, start, turn.stream(ant))).collect()
    }

    fn change_trail(&mut self, (place, choice): (usize, usize), change: impl Fn(f64) -> f64) {
        let trail = change(self.trails.get(place, choice));
        self.trails.set(place, choice, trail);
        if self.both_ways {
            self.trails.set(choice, place, trail);
        }
    }

    /// Walks all ants in step, for the rules that change trails on the way.
    #[inline(always)]
    fn walk_marking<S: Simd>(&mut self, simd: S, ants: &mut [Ant<P>]) -> Result<()> {
        let Rule { q0, xi, rho, q, deposit, every_step, .. } = self.rule;
        let initial = self.initial_trail;
        let mut steps = Vec::with_capacity(ants.len());
        let mut home = false;
        while !home {
            for ant in ants.iter_mut() {
                steps.extend(ant.step(simd, self.problem, &self.trails, q0)?);
            }
            home = steps.is_empty();
            if home && matches!(self.problem.layout(), Layout::Tour { .. }) {
                steps.extend(
                    ants.iter()
                        .filter_map(|ant| self.problem.layout().steps(&ant.walk.made, 0).next()),
                );
            }
            if every_step && !steps.is_empty() {
                self.trails.evaporate(1.0 - rho);
            }
            for step in steps.drain(..) {
                if every_step {
                    let amount = if deposit == Deposit::Quantity {
                        q * self.problem.desirability(step.0, step.1)?
                    } else {
                        q
                    };
                    self.change_trail(step, |trail| trail + amount);
                } else {
                    self.change_trail(step, |trail| (1.0 - xi) * trail + xi * initial);
                }
            }
        }
        Ok(())
    }

    fn build(&mut self, turn: &Turn) -> Result<Vec<Vec<u32>>, Halt> {
        let starts = self.hatch(turn);
        let finish = |ant: Ant<P>, problem: &P| {
            let mut moves = ant.walk.made;
            if problem.has_local_search() {
                problem.improve(&mut moves)?;
                ensure!(
                    fits(problem, &moves),
                    "the local search gave {moves:?}, which is no solution"
                );
            }
            Ok(moves)
        };
        let work = self.ants * self.problem.moves();
        if self.rule.every_step || self.rule.variant == Variant::ColonySystem {
            let mut ants = self.ants_at(&starts, turn)?;
            dispatch!(self.level, simd => self.walk_marking(simd, &mut ants))?;
            let work = if self.rule.polished { 16 * work } else { 0 };
            return Ok(turn
                .crew
                .map(work, ants, |ant| finish(ant, self.problem))
                .into_iter()
                .collect::<Result<_>>()?);
        }
        let (work, squad) = if self.rule.polished { (16 * work, 1) } else { (work, SQUAD) };
        let squads = turn.crew.map(work, starts.chunks(squad), |starts| {
            turn.check()?;
            let mut ants = self.ants_at(starts, turn)?;
            dispatch!(self.level, simd => walk_all(simd, self.problem, &self.trails, 0.0, &mut ants))?;
            Ok(ants.into_iter().map(|ant| finish(ant, self.problem)).collect::<Result<Vec<_>>>()?)
        });
        Ok(squads.into_iter().collect::<Result<Vec<_>, Halt>>()?.into_iter().flatten().collect())
    }

    fn price(&self, built: Vec<Vec<u32>>, crew: &Crew) -> Result<Vec<Solution>> {
        let views: Vec<&[u32]> = built.iter().map(Vec::as_slice).collect();
        let one_by_one = || {
            let squads =
                crew.map(built.len() * self.problem.moves() / 4, views.chunks(SQUAD), |squad| {
                    squad.iter().map(|moves| self.problem.cost(moves)).collect::<Vec<_>>()
                });
            squads.into_iter().flatten().collect()
        };
        let costs: Vec<f64> = self.problem.batch_costs(&views).unwrap_or_else(one_by_one)?;
        ensure!(
            costs.len() == built.len(),
            "{} costs came back for {} solutions",
            costs.len(),
            built.len()
        );
        let check = |(moves, cost): (Vec<u32>, f64)| {
            ensure!(cost > f64::NEG_INFINITY, "the cost of the solution {moves:?} is {cost}");
            Ok(Solution { moves, cost })
        };
        built.into_iter().zip(costs).map(check).collect()
    }

    /// A solution's steps as (place, move), ordered by place so that threads can split them.
    fn marks(&self, moves: &[u32]) -> Vec<(u32, u32)> {
        let (layout, size) = (self.problem.layout(), self.problem.moves());
        let ways = 1 + usize::from(self.both_ways);
        let steps =
            || layout.steps(moves, size).map(|(place, choice)| (place as u32, choice as u32));
        if matches!(layout, Layout::Tour { .. }) && moves.len() == size {
            let mut marks = vec![(u32::MAX, 0); ways * size];
            steps().for_each(|(place, choice)| {
                marks[ways * choice as usize + ways - 1] =
                    if ways == 2 { (choice, place) } else { marks[choice as usize] };
                marks[ways * place as usize] = (place, choice);
            });
            if marks.iter().fold(true, |all, mark| all & (mark.0 != u32::MAX)) {
                return marks;
            }
        }
        let mut marks: Vec<(u32, u32)> = steps().collect();
        marks.extend(steps().filter(|_| self.both_ways).map(|(place, choice)| (choice, place)));
        marks.sort_unstable();
        marks
    }

    fn update(&mut self, solutions: &[Solution], turn: &Turn) -> Result<()> {
        let standings = Standings {
            ants: solutions.iter().map(|solution| solution.cost + self.memory.offset).collect(),
            best: self.memory.best.cost + self.memory.offset,
            best_since_restart: self.memory.since_restart.cost + self.memory.offset,
            iterations_since_restart: turn.iteration + 1 - self.memory.restarted_at,
        };
        let deposits = self.rule.deposits(&standings);
        let (size, kept) = (self.problem.moves(), 1.0 - self.rule.rho);
        if self.rule.variant == Variant::ColonySystem {
            for step in self.problem.layout().steps(&self.memory.best.moves.clone(), size) {
                self.change_trail(step, |trail| kept * trail + deposits[0].1);
            }
            return Ok(());
        }
        let squads = turn.crew.map(deposits.len() * size / 2, deposits.chunks(SQUAD), |squad| {
            let marks = |&(depositor, amount): &(Depositor, f64)| {
                let solution = match depositor {
                    Depositor::Ant(ant) => &solutions[ant],
                    Depositor::Best => &self.memory.best,
                    Depositor::BestSinceRestart => &self.memory.since_restart,
                };
                (self.marks(&solution.moves), amount)
            };
            squad.iter().map(marks).collect::<Vec<_>>()
        });
        let choices =
            if self.problem.layout() == Layout::Items { 2.0 } else { self.trails.mean_choices() };
        let limits = self.rule.limits(standings.best, self.memory.best.moves.len(), choices);
        let (problem, by_step) = (self.problem, self.rule.deposit == Deposit::Quantity);
        self.trails.evaporate(kept);
        self.trails.rewrite(turn.crew, |first, rows| {
            for (marks, amount) in squads.iter().flatten() {
                let from = |place: usize| marks.partition_point(|mark| (mark.0 as usize) < place);
                for &(place, choice) in &marks[from(first)..from(first + rows.len())] {
                    let (place, choice) = (place as usize, choice as usize);
                    // Every desirability was asked for, and checked, when the trails were made.
                    let share = if by_step {
                        problem.desirability(place, choice).unwrap_or(0.0)
                    } else {
                        1.0
                    };
                    rows[place - first][choice] += amount * share;
                }
            }
            if let Some((least, most)) = limits {
                rows.iter_mut().for_each(|row| {
                    row.iter_mut().for_each(|trail| *trail = trail.clamp(least, most))
                });
            }
        });
        if let Some((_, most)) = limits
            && turn.iteration >= self.memory.improved_at + self.rule.patience()
            && turn.iteration.is_multiple_of(25)
            && self.has_converged()
        {
            self.fill_trails(most);
            (self.memory.restarted_at, self.memory.improved_at) =
                (turn.iteration + 1, turn.iteration + 1);
            self.memory.since_restart.cost = f64::INFINITY;
        }
        Ok(())
    }

    /// Whether the λ-branching factor, with λ = 0.05, is down to that of a single solution.
    fn has_converged(&self) -> bool {
        let branches = |place| {
            let trails = self.trails.considered(place);
            let (least, most) = trails.clone().fold((f64::MAX, 0.0f64), |(least, most), trail| {
                (least.min(trail), most.max(trail))
            });
            trails.filter(|&trail| trail > least + 0.05 * (most - least)).count()
        };
        let single = self.memory.since_restart.moves.len() * (1 + usize::from(self.both_ways));
        (0..self.trails.places()).map(branches).sum::<usize>() as f64 <= 1.05 * single as f64
    }
}

impl<P: Problem> Search for Colony<'_, P> {
    fn step(&mut self, turn: &Turn) -> Result<Step, Halt> {
        let mut built = self.build(turn)?;
        if let Some(previous) = self.memory.iteration_best.take().filter(|_| self.carry_best) {
            built[0] = previous.moves;
        }
        let solutions = self.price(built, turn.crew)?;
        let leader =
            solutions.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)).expect("there are ants");
        if leader.cost < self.memory.best.cost || self.memory.best.cost.is_infinite() {
            self.memory.best = leader.clone();
        }
        if leader.cost < self.memory.since_restart.cost {
            (self.memory.since_restart, self.memory.improved_at) = (leader.clone(), turn.iteration);
        }
        self.memory.iteration_best = self.carry_best.then(|| leader.clone());
        self.shift_costs(&solutions);
        if !self.rule.every_step {
            self.update(&solutions, turn)?;
        }
        let usable = solutions.iter().map(|solution| solution.cost).filter(|cost| cost.is_finite());
        let mean = usable.clone().sum::<f64>() / usable.count() as f64;
        let mean = if mean.is_nan() { f64::INFINITY } else { mean };
        let outlook = if self.problem.is_trivial() { Outlook::Optimal } else { Outlook::Promising };
        Ok(Step { best: self.memory.best.cost, iteration_best: leader.cost, mean, outlook })
    }

    fn trails(&self) -> Vec<(u32, u32, f64)> {
        let row = |place| {
            (0..self.problem.moves())
                .map(move |choice| (place as u32, choice as u32, self.trails.get(place, choice)))
        };
        let on_tour = matches!(self.problem.layout(), Layout::Tour { .. });
        (0..self.trails.places())
            .flat_map(row)
            .filter(|trail| !on_tour || trail.0 != trail.1)
            .collect()
    }

    fn resumable(&mut self) -> Option<&mut dyn Resumable> {
        Some(self)
    }

    fn snapshot(&self) -> Snapshot {
        let mut trails = Vec::new();
        let per_place = SNAPSHOT_TRAILS_PER_PLACE.max(200 / self.trails.places());
        for place in 0..self.trails.places() {
            let mut strongest = self.trails.strongest(place, per_place);
            // Of a trail that runs both ways, one record is enough.
            strongest
                .iter_mut()
                .filter(|trail| self.both_ways && trail.0 > trail.1)
                .for_each(|trail| *trail = (trail.1, trail.0, trail.2));
            trails.extend(strongest);
        }
        trails.sort_by_key(|trail| (trail.0, trail.1));
        trails.dedup_by_key(|trail| (trail.0, trail.1));
        Snapshot::new(self.memory.best.moves.clone(), trails)
    }
}

impl<P: Problem> Resumable for Colony<'_, P> {
    fn fingerprint(&self) -> u64 {
        fingerprint([
            self.problem.moves() as u64,
            self.trails.places() as u64,
            self.problem.fingerprint(),
        ])
    }

    fn save(&self) -> serde_json::Result<Box<RawValue>> {
        serde_json::value::to_raw_value(&(&self.memory, self.trails.save()))
    }

    fn restore(&mut self, state: &RawValue, _: &Turn) -> Result<()> {
        let (memory, trails): (Memory, SavedTrails) = serde_json::from_str(state.get())
            .map_err(|error| invalid!("the checkpoint is damaged: {error}"))?;
        let solutions =
            [&memory.best, &memory.since_restart].into_iter().chain(&memory.iteration_best);
        let sound = { solutions }.all(|solution| fits(self.problem, &solution.moves))
            && self.trails.restore(trails);
        ensure!(sound, "the checkpoint is damaged");
        self.memory = memory;
        Ok(())
    }

    /// The newcomer is remembered as if an ant had found it, and lays its trail at once.
    fn welcome(&mut self, moves: Vec<u32>) -> Result<()> {
        ensure!(fits(self.problem, &moves), "{moves:?} is no solution of this problem");
        let newcomer = self.price(vec![moves], &Crew::alone())?.remove(0);
        if newcomer.cost < self.memory.best.cost {
            for step in self.problem.layout().steps(&newcomer.moves, self.problem.moves()) {
                let strongest = self.trails.considered(step.0).fold(0.0, f64::max);
                self.change_trail(step, |trail| trail.max(strongest));
            }
            self.shift_costs(std::slice::from_ref(&newcomer));
            (self.memory.since_restart, self.memory.best) = (newcomer.clone(), newcomer);
        }
        Ok(())
    }
}
