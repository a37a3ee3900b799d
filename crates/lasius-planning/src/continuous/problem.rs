//! A function and the bounds of its variables. The search sees each variable as 0 to 1.

use lasius_colony::{Result, ensure};

pub const MOST_VARIABLES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variable {
    /// Both bounds are included.
    Real(f64, f64),
    Whole(i64, i64),
    /// One of so many categories that have no order, numbered from 0.
    Category(usize),
}

/// A function to minimise. Closures over one point are one already. Infinity marks a point
/// that is not allowed, and NaN is an error.
pub trait Objective: Sync {
    /// The value at each of the points, which lie one after another and have `width` numbers each.
    fn values(&self, points: &[f64], width: usize) -> Result<Vec<f64>>;
}

impl<F: Fn(&[f64]) -> f64 + Sync> Objective for F {
    fn values(&self, points: &[f64], width: usize) -> Result<Vec<f64>> {
        Ok(points.chunks(width).map(self).collect())
    }
}

pub struct Problem<F> {
    objective: F,
    variables: Vec<Variable>,
}

impl Variable {
    /// The number of values that it can take, unless it is real.
    pub(super) fn levels(self) -> Option<f64> {
        match self {
            Self::Real(..) => None,
            Self::Whole(low, high) => Some(high as f64 - low as f64 + 1.0),
            Self::Category(count) => Some(count as f64),
        }
    }

    fn decode(self, share: f64) -> f64 {
        let share = share.clamp(0.0, 1.0);
        let level = self.levels().map_or(0.0, |levels| (share * levels).floor().min(levels - 1.0));
        match self {
            Self::Real(low, high) => (low * (1.0 - share) + high * share).clamp(low, high),
            Self::Whole(low, _) => low as f64 + level,
            Self::Category(_) => level,
        }
    }
}

impl<F: Objective> Problem<F> {
    pub fn new(objective: F, variables: Vec<Variable>) -> Result<Self> {
        ensure!(
            (1..=MOST_VARIABLES).contains(&variables.len()),
            "there are {} variables; from 1 to {MOST_VARIABLES} are allowed",
            variables.len()
        );
        for (index, variable) in variables.iter().enumerate() {
            let sound = match *variable {
                Variable::Real(low, high) => low <= high && low.is_finite() && high.is_finite(),
                Variable::Whole(low, high) => {
                    low <= high && low.unsigned_abs().max(high.unsigned_abs()) < 1 << 52
                }
                Variable::Category(count) => (1..=1 << 20).contains(&count),
            };
            ensure!(sound, "variable {index}: {variable:?} is not a finite range from low to high");
        }
        Ok(Self { objective, variables })
    }

    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    pub(super) fn decode(&self, shares: &[f64]) -> Vec<f64> {
        shares
            .iter()
            .zip(&self.variables)
            .map(|(&share, variable)| variable.decode(share))
            .collect()
    }

    pub(super) fn evaluate(&self, ants: &[Vec<f64>]) -> Result<Vec<f64>> {
        let (points, width): (Vec<f64>, _) =
            (ants.iter().flat_map(|ant| self.decode(ant)).collect(), self.variables.len());
        let costs = self.objective.values(&points, width)?;
        ensure!(
            costs.len() == ants.len(),
            "{} values came back for {} points",
            costs.len(),
            ants.len()
        );
        for (cost, point) in costs.iter().zip(points.chunks(width)) {
            ensure!(*cost > f64::NEG_INFINITY, "the function is {cost} at {point:?}");
        }
        Ok(costs)
    }
}
