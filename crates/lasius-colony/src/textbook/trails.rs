//! Trails τ on every move from every place, with the weights τ^α·η^β that ants choose by.

use std::borrow::Cow;

use fearless_simd::Simd;
use rand::{Rng, RngExt};

use super::problem::Problem;
use crate::choice::{Block, LANES, Options, Wheel, fractions, heaviest};
use crate::random::Stream;
use crate::{Crew, Result, ensure};

/// Places times moves; each takes 16 bytes.
pub const LARGEST_TRAIL_TABLE: usize = 150_000_000;
const LARGEST_SHORTLIST: usize = 256;
/// Rows with more moves than this are first tried by a shortlist of their most desirable ones.
const SHORT_ROW: usize = 4 * LANES;
/// Below this, single precision may have lost the weights that matter.
const FAINT: f32 = 1e-25;
/// Trails never quite vanish, so that ants can still tell moves apart by desirability.
const FAINTEST_TRAIL: f64 = 1e-300;

/// Raises to a fixed power, quickly for the whole exponents that people use.
#[inline(always)]
fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        1.0 => base,
        2.0 => base * base,
        _ if exponent == f64::from(exponent as i32) => base.powi(exponent as i32),
        _ => base.powf(exponent),
    }
}

/// The moves from one place.
pub struct Row {
    /// τ, before the evaporation that all trails still owe.
    trails: Vec<f64>,
    /// η^β, relative to the row's largest.
    appeal: Vec<f32>,
    /// Turns trails into fractions of the row's largest when it was last weighed.
    unit: f64,
    /// Padded to whole blocks with a move that is never allowed.
    shortlist: Vec<u32>,
    short_weights: Vec<Block>,
    weights: Vec<Block>,
    /// At least the sum of the weights that are not on the shortlist.
    rest: f32,
}

impl Row {
    /// `attraction` is τ^α, relative to the row's largest.
    #[inline(always)]
    fn weight(attraction: f64, appeal: f32) -> f32 {
        let weight = attraction * f64::from(appeal);
        // Subnormal numbers would slow every sum.
        if weight < 1e-36 { 0.0 } else { weight as f32 }
    }

    #[inline(always)]
    fn weigh(&mut self, alpha: f64) {
        // Positive floats order like their bits, and that comparison vectorises.
        self.unit = 1.0
            / f64::from_bits(self.trails.iter().map(|trail| trail.to_bits()).max().unwrap_or(0));
        let cells = self.weights.as_flattened_mut().iter_mut().zip(&self.trails).zip(&self.appeal);
        let unit = self.unit;
        if alpha == 1.0 {
            cells.for_each(|((weight, &trail), &appeal)| {
                *weight = Self::weight(trail * unit, appeal)
            });
        } else {
            // Most trails lie untouched at the row's lowest level, and share one power.
            let least =
                f64::from_bits(self.trails.iter().map(|trail| trail.to_bits()).min().unwrap_or(0));
            let faint = power(least * unit, alpha);
            let attraction =
                |trail: f64| if trail == least { faint } else { power(trail * unit, alpha) };
            cells.for_each(|((weight, &trail), &appeal)| {
                *weight = Self::weight(attraction(trail), appeal)
            });
        }
        if !self.shortlist.is_empty() {
            let weights = self.weights.as_flattened_mut();
            let short = self.short_weights.as_flattened_mut();
            let listed = || self.shortlist.iter().map(|&choice| choice as usize).enumerate();
            listed().for_each(|(slot, choice)| {
                short[slot] = weights.get_mut(choice).map_or(0.0, std::mem::take)
            });
            let add =
                |sums: Block, block: &Block| std::array::from_fn(|lane| sums[lane] + block[lane]);
            self.rest = self.weights.iter().fold([0.0; LANES], add).iter().sum::<f32>() * 1.001;
            let weights = self.weights.as_flattened_mut();
            listed().for_each(|(slot, choice)| {
                weights.get_mut(choice).into_iter().for_each(|weight| *weight = short[slot])
            });
        }
    }

    #[inline(always)]
    fn set(&mut self, choice: usize, trail: f64, alpha: f64) {
        let trail = trail.max(FAINTEST_TRAIL);
        self.trails[choice] = trail;
        let weight = Self::weight(power(trail * self.unit, alpha), self.appeal[choice]);
        if weight > 1e20 || weight.is_nan() {
            return self.weigh(alpha);
        }
        let before = std::mem::replace(&mut self.weights.as_flattened_mut()[choice], weight);
        match self.shortlist.iter().position(|&listed| listed as usize == choice) {
            Some(slot) => self.short_weights.as_flattened_mut()[slot] = weight,
            None => self.rest += (weight - before).max(0.0) * 1.001,
        }
    }
}

/// What is left after evaporation, and each row's trails, unit and rest.
pub type SavedTrails<'a> = (f64, Vec<(Cow<'a, [f64]>, f64, f32)>);

pub struct Trails {
    rows: Vec<Row>,
    /// What evaporation has left of every trail since it was last applied to them one by one.
    remaining: f64,
    alpha: f64,
    beta: f64,
    /// The length of the shortlists, and whether they are candidate lists that bind the ants.
    listed: usize,
    binding: bool,
}

impl Trails {
    pub fn new(
        problem: &impl Problem,
        (alpha, beta): (f64, f64),
        candidates: usize,
        crew: &Crew,
    ) -> Result<Self> {
        let moves = problem.moves();
        let places = problem.layout().places(moves);
        ensure!(moves > 0 && places > 0, "the problem has no moves");
        ensure!(
            places.saturating_mul(moves) <= LARGEST_TRAIL_TABLE,
            "{places} by {moves} trails are over the limit of {LARGEST_TRAIL_TABLE} for the textbook methods"
        );
        let binding = (1..moves).contains(&candidates);
        let listed = if binding {
            candidates
        } else if moves > SHORT_ROW {
            LANES
        } else {
            0
        };
        let rows = crew.map(places * moves, 0..places, |place| {
            let desirability = (0..moves).map(|choice| {
                let value = problem.desirability(place, choice)?;
                ensure!((0.0..f64::INFINITY).contains(&value), "the desirability of move {choice} is {value}; it must be finite and not negative");
                Ok(value)
            });
            let desirability = desirability.collect::<Result<Vec<f64>>>()?;
            let most = desirability.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            let appeal = |&value: &f64| if value > 0.0 { power(value / most, beta) as f32 } else { 0.0 };
            let mut shortlist: Vec<u32> = Vec::new();
            if listed > 0 {
                let better = |a: &u32, b: &u32| desirability[*b as usize].total_cmp(&desirability[*a as usize]).then(a.cmp(b));
                let mut all: Vec<u32> = (0..moves as u32).collect();
                all.select_nth_unstable_by(listed, better);
                shortlist.extend(all[..listed].iter().filter(|&&choice| desirability[choice as usize] > 0.0));
                shortlist.sort_unstable_by(better);
                shortlist.resize(listed, moves as u32);
            }
            let blocks = |count: usize| vec![[0.0; LANES]; count.div_ceil(LANES)];
            let (trails, appeal) = (vec![1.0; moves], desirability.iter().map(appeal).collect());
            Ok(Row { trails, appeal, unit: 1.0, shortlist, short_weights: blocks(listed), weights: blocks(moves), rest: 0.0 })
        });
        let rows = rows.into_iter().collect::<Result<_>>()?;
        Ok(Self { rows, remaining: 1.0, alpha, beta, listed, binding })
    }

    pub fn save(&self) -> SavedTrails<'_> {
        (
            self.remaining,
            self.rows.iter().map(|row| (Cow::from(&row.trails), row.unit, row.rest)).collect(),
        )
    }

    /// Returns whether the saved trails fit.
    pub fn restore(&mut self, (remaining, saved): SavedTrails) -> bool {
        let fits = saved.len() == self.rows.len()
            && saved.iter().all(|row| row.0.len() == self.rows[0].trails.len() && row.1 > 0.0);
        for (row, (trails, unit, rest)) in self.rows.iter_mut().zip(saved).filter(|_| fits) {
            row.unit = unit;
            trails
                .iter()
                .enumerate()
                .for_each(|(choice, &trail)| row.set(choice, trail, self.alpha));
            row.rest = rest;
        }
        self.remaining = remaining;
        fits && remaining > 0.0
    }

    pub fn places(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub fn get(&self, place: usize, choice: usize) -> f64 {
        self.rows[place].trails[choice] * self.remaining
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, choice: usize, trail: f64) {
        self.rows[place].set(choice, trail / self.remaining, self.alpha);
    }

    /// Keeps this share of every trail, at no cost: a common factor changes no choice.
    pub fn evaporate(&mut self, kept: f64) {
        self.remaining *= kept;
        if self.remaining < 1e-30 {
            self.rewrite(&Crew::alone(), |_, _| {});
        }
    }

    /// Lets `change` rewrite the trails of each run of places, given the first place's number.
    pub fn rewrite(&mut self, crew: &Crew, change: impl Fn(usize, &mut [&mut [f64]]) + Sync) {
        const PLACES_AT_ONCE: usize = 32;
        let (remaining, alpha) = (std::mem::replace(&mut self.remaining, 1.0), self.alpha);
        let work = self.rows.len() * self.rows[0].trails.len() / 8;
        let level = fearless_simd::Level::new();
        crew.map(work, self.rows.chunks_mut(PLACES_AT_ONCE).enumerate(), |(index, rows)| {
            fearless_simd::dispatch!(level, _simd => {
                let mut trails: Vec<&mut [f64]> = rows.iter_mut().map(|row| &mut row.trails[..]).collect();
                for row in &mut trails {
                    for trail in row.iter_mut() {
                        let left = *trail * remaining;
                        *trail = if left > FAINTEST_TRAIL { left } else { FAINTEST_TRAIL };
                    }
                }
                change(index * PLACES_AT_ONCE, &mut trails);
                for row in rows.iter_mut() {
                    row.weigh(alpha);
                }
            });
        });
    }

    /// How many moves an ant chooses among, over its whole walk.
    pub fn mean_choices(&self) -> f64 {
        (if self.binding { self.listed } else { self.rows[0].trails.len() }) as f64 / 2.0
    }

    /// The strongest trails from a place; of equal ones, those on the more desirable moves.
    pub fn strongest(&self, place: usize, count: usize) -> Vec<(u32, u32, f64)> {
        let Row { trails, appeal, .. } = &self.rows[place];
        let mut choices: Vec<usize> =
            (0..trails.len()).filter(|&choice| appeal[choice] > 0.0).collect();
        if choices.len() > count {
            choices.select_nth_unstable_by(count, |&a, &b| {
                trails[b].total_cmp(&trails[a]).then(appeal[b].total_cmp(&appeal[a]))
            });
        }
        choices
            .into_iter()
            .take(count)
            .map(|choice| (place as u32, choice as u32, self.get(place, choice)))
            .collect()
    }

    /// The trails on the moves that ants from a place mostly choose among.
    pub fn considered(&self, place: usize) -> impl Iterator<Item = f64> + Clone {
        let row = &self.rows[place];
        let count = if self.binding { self.listed } else { row.trails.len() };
        let choice =
            move |index: usize| if self.binding { row.shortlist[index] as usize } else { index };
        let usable =
            move |&choice: &usize| row.appeal.get(choice).is_some_and(|&appeal| appeal > 0.0);
        (0..count).map(choice).filter(usable).map(move |choice| self.get(place, choice))
    }

    /// The roulette, or with `greedy` the best move, among the feasible moves from a place.
    #[inline(always)]
    pub fn choose<S: Simd>(
        &self,
        (simd, problem): (S, &impl Problem),
        place: usize,
        feasible: &Options,
        greedy: bool,
        random: &mut Stream,
    ) -> Result<usize> {
        let row = &self.rows[place];
        let mut words = [0; LARGEST_SHORTLIST / LANES];
        let (full, part) = row.shortlist.as_chunks::<LANES>();
        for (word, listed) in words.iter_mut().zip(full) {
            *word = feasible.among(listed);
        }
        if !part.is_empty() {
            words[full.len()] = feasible.among(part);
        }
        let short = &words[..row.short_weights.len()];
        let bound = self.binding && short.iter().any(|&word| word != 0);
        let greedy = greedy || self.binding && !bound;
        let mut draw = fractions(random.next_u64());

        if greedy {
            let (weights, allowed) = if bound {
                (&row.short_weights, short)
            } else {
                (&row.weights, &feasible.words[..])
            };
            let (index, weight) = heaviest(simd, weights, allowed);
            if weight > FAINT {
                return Ok(if bound { row.shortlist[index] as usize } else { index });
            }
        } else {
            let mut missed = None;
            if self.listed > 0 {
                // Most draws land on the shortlist. The rest of the wheel is drawn as if all of
                // it were feasible, and is only worked out when the draw lands there.
                let wheel = Wheel::new(simd, &row.short_weights, short);
                let outer = wheel.total() + if bound { 0.0 } else { row.rest };
                let point = draw[0] * outer;
                if wheel.total() > FAINT && point < wheel.total() {
                    return Ok(row.shortlist[wheel.pick(point, draw[1])] as usize);
                }
                missed = (wheel.total() > FAINT).then_some(point);
            }
            if !bound {
                let wheel = Wheel::new(simd, &row.weights, &feasible.words);
                if let Some(point) = missed {
                    draw = fractions(random.next_u64());
                    // The draw hit a feasible move off the shortlist, so only those may win.
                    // Had it hit an infeasible one, it starts afresh, which keeps it exact.
                    if point < wheel.total()
                        && let Some(choice) = self.off_shortlist(simd, row, feasible, draw)
                    {
                        return Ok(choice);
                    }
                }
                if wheel.total() > FAINT {
                    return Ok(wheel.pick(draw[0] * wheel.total(), draw[1]));
                }
            }
        }
        self.choose_precisely(problem, place, feasible, (bound, greedy), random)
    }

    #[inline(always)]
    fn off_shortlist<S: Simd>(
        &self,
        simd: S,
        row: &Row,
        feasible: &Options,
        draw: [f32; 2],
    ) -> Option<usize> {
        let mut words = feasible.words.clone();
        row.shortlist.iter().for_each(|&choice| {
            words[choice as usize / LANES] &= !(1 << (choice as usize % LANES))
        });
        let wheel = Wheel::new(simd, &row.weights, &words);
        (wheel.total() > 0.0).then(|| wheel.pick(draw[0] * wheel.total(), draw[1]))
    }

    /// The same choice by logarithms, for weights that underflow.
    #[cold]
    fn choose_precisely(
        &self,
        problem: &impl Problem,
        place: usize,
        feasible: &Options,
        (bound, greedy): (bool, bool),
        random: &mut Stream,
    ) -> Result<usize> {
        let row = &self.rows[place];
        let choices: Vec<usize> = feasible
            .iter()
            .filter(|&choice| !bound || row.shortlist.contains(&(choice as u32)))
            .collect();
        let mut best = (f64::NEG_INFINITY, choices[random.random_range(0..choices.len())]);
        for &choice in &choices {
            let desirability = problem.desirability(place, choice)?;
            // The largest log-weight plus Gumbel noise is an exact roulette draw.
            let noise = if greedy { 0.0 } else { -(-random.random::<f64>().ln()).ln() };
            let score =
                self.alpha * row.trails[choice].ln() + self.beta * desirability.ln() + noise;
            if desirability > 0.0 && score > best.0 {
                best = (score, choice);
            }
        }
        Ok(best.1)
    }
}
