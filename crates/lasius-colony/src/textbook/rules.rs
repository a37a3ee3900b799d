//! The update rules of Ant System and its successors. They know nothing of any problem.

use crate::{Deposit, Settings, Update, words};

words! {
    pub enum Variant {
        /// Dorigo, Maniezzo and Colorni (1996).
        AntSystem = "as",
        /// The same paper's elitist strategy.
        Elitist = "elitist",
        /// Bullnheimer, Hartl and Strauss (1999).
        Rank = "rank",
        /// Stützle and Hoos (2000).
        MaxMin = "mmas",
        /// Dorigo and Gambardella (1997).
        ColonySystem = "acs",
    }
}

impl Variant {
    /// The published settings for a problem of this `size`, some of which follow those `given`
    /// and whether solutions are `polished` by a local search.
    pub fn defaults(self, size: usize, given: &Settings, polished: bool) -> Settings {
        let common = Settings {
            method: Some(self.word().into()),
            iterations: Some(200),
            pheromone: Some(true),
            ants: Some(50),
            alpha: Some(1.0),
            beta: Some(5.0),
            rho: Some(0.1),
            candidates: Some(0),
            ..Settings::default()
        };
        let size = size.clamp(1, 100_000);
        let classic = Settings { q: Some(100.0), initial_trail: Some(1.0), ..common.clone() };
        match self {
            Self::AntSystem => Settings {
                deposit: Some(Deposit::Cycle),
                update: Some(match given.deposit {
                    Some(Deposit::Quantity | Deposit::Density) => Update::Step,
                    _ => Update::Iteration,
                }),
                carry_best: Some(false),
                one_way_trails: Some(false),
                ..classic
            },
            Self::Elitist => Settings { elite_weight: Some(size as f64), ..classic },
            Self::Rank => Settings { ranks: Some(6), ..common },
            Self::MaxMin => Settings {
                iterations: Some(if polished { 200 } else { 1000 }),
                ants: Some(if polished { 25 } else { size }),
                beta: Some(2.0),
                rho: Some(if polished { 0.2 } else { 0.02 }),
                p_best: Some(0.05),
                ..common
            },
            Self::ColonySystem => Settings {
                iterations: Some(1000),
                ants: Some(10),
                beta: Some(2.0),
                q0: Some(0.9),
                xi: Some(0.1),
                ..common
            },
        }
    }
}

/// A variant with its parameters. Those that it does not use are neutral.
#[derive(Clone, Debug)]
pub struct Rule {
    pub variant: Variant,
    pub rho: f64,
    pub q: f64,
    pub deposit: Deposit,
    pub every_step: bool,
    pub q0: f64,
    pub xi: f64,
    elite_weight: f64,
    ranks: usize,
    p_best: f64,
    initial_trail: Option<f64>,
    pub polished: bool,
}

/// Who deposits: one of this iteration's ants, or a remembered solution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depositor {
    Ant(usize),
    Best,
    BestSinceRestart,
}

/// The lengths that a rule goes by: positive, and infinite for an unusable solution.
pub struct Standings {
    pub ants: Vec<f64>,
    pub best: f64,
    pub best_since_restart: f64,
    pub iterations_since_restart: u64,
}

impl Rule {
    pub fn new(variant: Variant, settings: &Settings, polished: bool) -> Self {
        Self {
            variant,
            rho: settings.rho.unwrap_or(0.0),
            q: settings.q.unwrap_or(1.0),
            deposit: settings.deposit.unwrap_or(Deposit::Cycle),
            every_step: settings.update == Some(Update::Step),
            q0: settings.q0.unwrap_or(0.0),
            xi: settings.xi.unwrap_or(0.0),
            elite_weight: settings.elite_weight.unwrap_or(0.0),
            ranks: settings.ranks.unwrap_or(1),
            p_best: settings.p_best.unwrap_or(1.0),
            initial_trail: settings.initial_trail,
            polished,
        }
    }

    /// τ0, from the length of a greedy solution with so many steps.
    pub fn initial_trail(&self, greedy: f64, steps: usize) -> f64 {
        self.initial_trail.unwrap_or_else(|| match self.variant {
            Variant::ColonySystem => 1.0 / (steps.max(1) as f64 * greedy),
            Variant::Rank => (self.ranks * (self.ranks + 1) / 2) as f64 * self.ceiling(greedy),
            _ => self.ceiling(greedy),
        })
    }

    /// What a trail settles at under a deposit of 1 / `length` in every iteration.
    fn ceiling(&self, length: f64) -> f64 {
        1.0 / (self.rho.max(1e-9) * length)
    }

    /// MAX-MIN's limits, for solutions of so many `steps` with so many `choices` in the mean.
    pub fn limits(&self, best: f64, steps: usize, choices: f64) -> Option<(f64, f64)> {
        let (most, steps) = (self.ceiling(best), steps.max(1) as f64);
        let each = self.p_best.powf(1.0 / steps);
        let least = match self.polished {
            true => most / (2.0 * steps),
            false => most * (1.0 - each) / ((choices - 1.0).max(1.0) * each),
        };
        (self.variant == Variant::MaxMin && best.is_finite()).then_some((least.min(most), most))
    }

    /// Who deposits after an iteration, and how much on each of its steps. Under the quantity
    /// model the amount is still to be divided by each step's cost.
    pub fn deposits(&self, standings: &Standings) -> Vec<(Depositor, f64)> {
        let Standings { ants, best, .. } = standings;
        let amount =
            |length: f64| if self.deposit == Deposit::Cycle { self.q / length } else { self.q };
        let all =
            ants.iter().enumerate().map(|(ant, &length)| (Depositor::Ant(ant), amount(length)));
        let ranking = || {
            let mut ranking: Vec<usize> = (0..ants.len()).collect();
            ranking.sort_by(|&a, &b| ants[a].total_cmp(&ants[b]));
            ranking
        };
        match self.variant {
            Variant::AntSystem => all.collect(),
            Variant::Elitist => {
                all.chain([(Depositor::Best, self.elite_weight * amount(*best))]).collect()
            }
            Variant::Rank => {
                let ranked = ranking().into_iter().zip((1..self.ranks).rev());
                let ranked =
                    ranked.map(|(ant, weight)| (Depositor::Ant(ant), weight as f64 / ants[ant]));
                ranked.chain([(Depositor::Best, self.ranks as f64 / best)]).collect()
            }
            Variant::MaxMin if self.is_turn_of_best(standings.iterations_since_restart) => {
                vec![(Depositor::BestSinceRestart, 1.0 / standings.best_since_restart)]
            }
            Variant::MaxMin => ranking()
                .first()
                .map(|&ant| (Depositor::Ant(ant), 1.0 / ants[ant]))
                .into_iter()
                .collect(),
            Variant::ColonySystem => vec![(Depositor::Best, self.rho / best)],
        }
    }

    /// The paper's schedule with local search: the best so far deposits ever more often.
    fn is_turn_of_best(&self, since_restart: u64) -> bool {
        let period = match since_restart {
            _ if !self.polished => 25,
            ..=25 => return false,
            26..=75 => 5,
            76..=125 => 3,
            126..=250 => 2,
            _ => 1,
        };
        since_restart.is_multiple_of(period)
    }

    /// Iterations without progress after which MAX-MIN restarts, if its trails have converged.
    pub fn patience(&self) -> u64 {
        if self.polished { 50 } else { 250 }
    }
}
