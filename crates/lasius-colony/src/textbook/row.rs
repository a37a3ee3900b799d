//! The trails τ on the moves from one place, and the weights τ^α·η^β that ants choose by.

use fearless_simd::Simd;

use super::options::{Options, SHORTLIST, Shortlist};
use super::problem::Problem;
use crate::choice::{Block, LANES, Wheel, fractions, heaviest};
use crate::random::Dice;
use crate::{Result, ensure};

/// Below this, single precision may have lost the weights that matter.
const FAINT: f32 = 1e-25;
/// Trails never quite vanish, so that ants can still tell moves apart by desirability.
pub const FAINTEST_TRAIL: f64 = 1e-300;
/// Covers the rounding in a sum of weights.
const SAFETY: f32 = 1.001;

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

#[inline(always)]
fn weight(attraction: f64, appeal: f32) -> f32 {
    let weight = attraction * f64::from(appeal);
    // Subnormal numbers would slow every sum.
    if weight < 1e-36 { 0.0 } else { weight as f32 }
}

pub struct Row {
    shortlist: Shortlist,
    /// τ, before the evaporation that all trails still owe.
    pub trails: Vec<f64>,
    /// η^β, relative to the row's largest.
    pub appeal: Vec<f32>,
    /// Turns trails into fractions of the row's largest when it was last weighed.
    unit: f64,
    /// The weights of the moves that are not on the shortlist, and 0 for those that are.
    weights: Vec<Block>,
    /// If ants keep to a candidate list: its moves beyond the shortlist.
    further_candidates: Option<Vec<u32>>,
}

impl Row {
    /// With `candidates`, ants keep to that many most desirable moves while any is feasible.
    pub fn new(
        problem: &impl Problem,
        place: usize,
        beta: f64,
        candidates: Option<usize>,
    ) -> Result<Self> {
        let moves = problem.moves();
        let checked = |choice| {
            let value = problem.desirability(place, choice)?;
            ensure!(
                (0.0..f64::INFINITY).contains(&value),
                "the desirability of move {choice} is {value}; it must be finite and not negative"
            );
            Ok(value)
        };
        let desirability = (0..moves).map(checked).collect::<Result<Vec<f64>>>()?;
        let most = desirability.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let appeal =
            |&value: &f64| if value > 0.0 { power(value / most, beta) as f32 } else { 0.0 };

        let mut listed: Vec<u32> = (0..moves as u32).collect();
        let count = candidates.unwrap_or(SHORTLIST);
        if count < moves {
            let better = |a: &u32, b: &u32| {
                desirability[*b as usize].total_cmp(&desirability[*a as usize]).then(a.cmp(b))
            };
            listed.select_nth_unstable_by(count, better);
            listed.truncate(count);
            listed.retain(|&choice| desirability[choice as usize] > 0.0);
            listed.sort_unstable_by(better);
        }
        let (short, further) = listed.split_at(listed.len().min(SHORTLIST));
        Ok(Self {
            shortlist: Shortlist::new(short, count >= moves),
            trails: vec![1.0; moves],
            appeal: desirability.iter().map(appeal).collect(),
            unit: 1.0,
            weights: vec![Block::default(); moves.div_ceil(LANES)],
            further_candidates: candidates.map(|_| further.into()),
        })
    }

    /// The moves that ants choose among while they can.
    pub fn candidates(&self) -> Vec<usize> {
        match &self.further_candidates {
            Some(further) => self
                .shortlist
                .listed()
                .iter()
                .chain(further)
                .map(|&choice| choice as usize)
                .collect(),
            None => (0..self.trails.len()).filter(|&choice| self.appeal[choice] > 0.0).collect(),
        }
    }

    /// The trails, and what else it takes for the weights to come out the same.
    pub fn save(&self) -> (Vec<f64>, f64, f32) {
        (self.trails.clone(), self.unit, self.shortlist.rest)
    }

    pub fn restore(&mut self, (trails, unit, rest): (Vec<f64>, f64, f32), alpha: f64) {
        self.unit = unit;
        trails.into_iter().enumerate().for_each(|(choice, trail)| self.set(choice, trail, alpha));
        self.shortlist.rest = rest;
    }

    #[inline(always)]
    pub fn weigh(&mut self, alpha: f64) {
        // Positive floats order like their bits, and that comparison vectorises.
        let bits = || self.trails.iter().map(|trail| trail.to_bits());
        let unit = 1.0 / f64::from_bits(bits().max().unwrap_or(0));
        let weights: &mut [f32] = bytemuck::cast_slice_mut(&mut self.weights);
        let cells = weights.iter_mut().zip(&self.trails).zip(&self.appeal);
        if alpha == 1.0 {
            for ((cell, &trail), &appeal) in cells {
                *cell = weight(trail * unit, appeal);
            }
        } else {
            // Most trails lie untouched at the row's lowest level, and share one power.
            let least = f64::from_bits(bits().min().unwrap_or(0));
            let faint = power(least * unit, alpha);
            for ((cell, &trail), &appeal) in cells {
                *cell =
                    weight(if trail == least { faint } else { power(trail * unit, alpha) }, appeal);
            }
        }
        self.shortlist.take_weights(weights);
        let add = |sums: [f32; LANES], block: &[f32; LANES]| {
            std::array::from_fn(|lane| sums[lane] + block[lane])
        };
        let rest: f32 = match &self.further_candidates {
            Some(further) => further.iter().map(|&choice| weights[choice as usize]).sum(),
            None if self.trails.len() <= SHORTLIST => 0.0,
            None => weights.as_chunks().0.iter().fold([0.0; LANES], add).iter().sum(),
        };
        (self.unit, self.shortlist.rest) = (unit, rest * SAFETY);
    }

    #[inline(always)]
    pub fn set(&mut self, choice: usize, trail: f64, alpha: f64) {
        let trail = if trail > FAINTEST_TRAIL { trail } else { FAINTEST_TRAIL };
        self.trails[choice] = trail;
        let weight = weight(power(trail * self.unit, alpha), self.appeal[choice]);
        if weight > 1e20 || weight.is_nan() {
            self.weigh_rarely(alpha);
        } else if !self.shortlist.set_weight(choice, weight) {
            let before: f32 =
                std::mem::replace(&mut bytemuck::cast_slice_mut(&mut self.weights)[choice], weight);
            if self
                .further_candidates
                .as_ref()
                .is_none_or(|further| further.contains(&(choice as u32)))
            {
                self.shortlist.rest += (weight - before).max(0.0) * SAFETY;
            }
        }
    }

    #[cold]
    fn weigh_rarely(&mut self, alpha: f64) {
        self.weigh(alpha);
    }

    /// The roulette, or with `greedy` the best move. None if the weights are too faint to tell.
    ///
    /// Most draws land on the shortlist. The rest of the wheel is drawn as if all of it were
    /// feasible, and is only worked out when a draw lands there.
    #[inline(always)]
    pub fn choose<S: Simd>(
        &self,
        simd: S,
        feasible: &Options,
        greedy: bool,
        dice: &mut Dice,
    ) -> Option<usize> {
        let Shortlist { weights, moves, rest, .. } = &self.shortlist;
        let allowed = self.shortlist.among(simd, feasible);
        let mut point = 0.0;
        if greedy {
            let (slot, weight) = heaviest(simd, weights, &allowed);
            if weight > FAINT.max(*rest) {
                return Some(moves[slot % SHORTLIST] as usize);
            }
        } else {
            let (wheel, [draw, within]) =
                (Wheel::new(simd, weights, &allowed), fractions(dice.roll()));
            point = draw * (wheel.total() + rest);
            if let Some(slot) = wheel.pick(point, within).filter(|_| wheel.total() > FAINT) {
                return Some(moves[slot % SHORTLIST] as usize);
            }
        }
        self.choose_widely(simd, feasible, allowed, (greedy, point), dice)
    }

    #[inline(never)]
    fn choose_widely<S: Simd>(
        &self,
        simd: S,
        feasible: &Options,
        allowed: [u16; 2],
        (greedy, point): (bool, f32),
        dice: &mut Dice,
    ) -> Option<usize> {
        let confined = self.is_confined(feasible, allowed).then(|| {
            let mut confined = Options::none(feasible.moves);
            let further = self.further_candidates.iter().flatten().map(|&choice| choice as usize);
            further
                .filter(|&choice| feasible.contains(choice))
                .for_each(|choice| confined.insert(choice));
            confined
        });
        // An ant whose candidates are used up takes the best of the other moves.
        let greedy = greedy || self.further_candidates.is_some() && confined.is_none();
        let others = &confined.as_ref().unwrap_or(feasible).words;
        let listed = |slot: usize| self.shortlist.moves[slot] as usize;
        simd.vectorize(
            #[inline(always)]
            || {
                if greedy {
                    let (near, far) = (
                        heaviest(simd, &self.shortlist.weights, &allowed),
                        heaviest(simd, &self.weights, others),
                    );
                    return (near.1.max(far.1) > FAINT)
                        .then(|| if near.1 >= far.1 { listed(near.0) } else { far.0 });
                }
                let (near, far) = (
                    Wheel::new(simd, &self.shortlist.weights, &allowed),
                    Wheel::new(simd, &self.weights, others),
                );
                let total = near.total() + far.total();
                // A draw that hit a feasible move stands. One that hit another starts afresh,
                // which keeps the chances exact.
                let mut point = if near.total() > FAINT { point } else { f32::INFINITY };
                if total <= FAINT {
                    return None;
                }
                loop {
                    let [draw, within] = fractions(dice.roll());
                    let far_pick = || far.pick(point - near.total(), within);
                    match near.pick(point, within).map(listed).or_else(far_pick) {
                        None => point = draw * total,
                        choice => return choice,
                    }
                }
            },
        )
    }

    /// Whether a candidate list still binds the ant.
    fn is_confined(&self, feasible: &Options, allowed: [u16; 2]) -> bool {
        let any_feasible =
            |further: &Vec<u32>| further.iter().any(|&choice| feasible.contains(choice as usize));
        self.further_candidates
            .as_ref()
            .is_some_and(|further| allowed != [0; 2] || any_feasible(further))
    }

    /// The same choice by logarithms, for weights that underflow. `log_appeal` is β·ln η.
    #[cold]
    pub fn choose_precisely(
        &self,
        feasible: &Options,
        (alpha, greedy): (f64, bool),
        log_appeal: impl Fn(usize) -> Result<f64>,
        dice: &mut Dice,
    ) -> Result<usize> {
        let mut choices =
            if self.further_candidates.is_some() { self.candidates() } else { Vec::new() };
        choices.retain(|&choice| feasible.contains(choice));
        let greedy = greedy || self.further_candidates.is_some() && choices.is_empty();
        if choices.is_empty() {
            choices.extend(feasible.iter());
        }
        let mut best = (f64::NEG_INFINITY, choices[dice.roll() as usize % choices.len()]);
        for choice in choices {
            // The largest log-weight plus Gumbel noise is an exact roulette draw.
            let noise = if greedy { 0.0 } else { -(-dice.fraction().ln()).ln() };
            let score = alpha * self.trails[choice].ln() + log_appeal(choice)? + noise;
            if score > best.0 {
                best = (score, choice);
            }
        }
        Ok(best.1)
    }
}
