//! Iterated racing (López-Ibáñez, Dubois-Lacoste, Pérez Cáceres, Birattari and Stützle, 2016).

use lasius_colony::random::{Stream, stream};
use lasius_colony::{Kind, Parameter, Result, Values, roulette};
use rand::RngExt;
use serde_json::Value;

use super::statistics::friedman;
use super::tune::Arena;

/// Blocks that every candidate runs before the first can be dropped.
const FIRST_TEST: usize = 5;

/// A parameter's tuning range, as the interval from 0 to 1 on a logarithmic scale.
struct Scale<'a>(&'a Parameter);

impl Scale<'_> {
    fn logs(&self) -> (f64, f64) {
        self.0.tuning.map_or((0.0, 1.0), |(low, high)| (low.ln(), high.ln()))
    }

    fn position(&self, value: &Value) -> f64 {
        let (low, high) = self.logs();
        ((value.as_f64().unwrap_or(0.0).ln() - low) / (high - low)).clamp(0.0, 1.0)
    }

    fn value(&self, position: f64) -> Value {
        let (low, high) = self.logs();
        let value = (low + position * (high - low)).exp();
        match self.0.kind {
            Kind::Whole(..) => (value.round() as u64).into(),
            _ => format!("{value:.2e}").parse().unwrap_or(value).into(),
        }
    }
}

/// A draw from a normal distribution cut off at 0 and 1.
fn near(centre: f64, spread: f64, random: &mut Stream) -> f64 {
    loop {
        let position: f64 = random.random();
        if random.random::<f64>() < (-0.5 * ((position - centre) / spread).powi(2)).exp() {
            return position;
        }
    }
}

/// Runs candidates block by block, drops those shown to be worse, and returns the rest, best first.
fn race(
    arena: &mut Arena,
    mut candidates: Vec<Values>,
    budget: usize,
    survivors: usize,
) -> Result<Vec<Values>> {
    let mut blocks = arena.blocks(&candidates, FIRST_TEST)?;
    let mut spent = FIRST_TEST * candidates.len();
    while !blocks.is_empty() {
        let test = friedman(&blocks);
        let mut order: Vec<usize> = (0..candidates.len()).collect();
        order.sort_by(|&a, &b| test.mean_ranks[a].total_cmp(&test.mean_ranks[b]));
        let bar = test.mean_ranks[order[0]] + test.critical_difference;
        order.retain(|&candidate| test.p_value >= 0.05 || test.mean_ranks[candidate] <= bar);
        candidates = order.iter().map(|&candidate| candidates[candidate].clone()).collect();
        blocks
            .iter_mut()
            .for_each(|block| *block = order.iter().map(|&candidate| block[candidate]).collect());
        spent += candidates.len();
        if candidates.len() <= survivors || spent > budget || arena.interrupted {
            break;
        }
        blocks.extend(arena.blocks(&candidates, 1)?);
    }
    candidates.truncate(survivors);
    Ok(candidates)
}

/// `starts` are the settings of each method in the race.
pub(super) fn tune(arena: &mut Arena, starts: &[Values], budget: usize) -> Result<Values> {
    let dimensions = arena.free(&starts[0]).len();
    let rounds = 2 + dimensions.ilog2() as usize;
    let (mut elites, mut spread) = (starts.to_vec(), 0.5);
    for round in 0..rounds {
        let share = budget.saturating_sub(arena.runs) / (rounds - round);
        let count = (share / (FIRST_TEST + 1 + round.min(5))).max(elites.len() + 1);
        let mut random = stream(arena.seed, round as u64, 0);
        spread *= if round == 0 { 1.0 } else { (count as f64).powf(-1.0 / dimensions as f64) };
        let chances: Vec<f64> = (1..=elites.len())
            .rev()
            .map(|weight| if round == 0 { 1.0 } else { weight as f64 })
            .collect();
        let mut candidates = elites.clone();
        while candidates.len() < count {
            let mut child = elites[roulette(&chances, &mut random)].clone();
            for parameter in arena.free(&child) {
                if parameter.kind == Kind::Switch {
                    let flips = random.random_bool(0.5 / (1 + 2 * round) as f64);
                    child[parameter.name] = ((child[parameter.name] == true) ^ flips).into();
                    continue;
                }
                let scale = Scale(parameter);
                let centre = scale.position(&child[parameter.name]);
                let position = if round == 0 {
                    random.random()
                } else {
                    near(centre, spread.max(0.02), &mut random)
                };
                child[parameter.name] = scale.value(position);
            }
            candidates.push(child);
        }
        elites = race(arena, candidates, share, rounds)?;
    }
    Ok(elites.swap_remove(0))
}
