//! Records of a run that stay bounded however long it goes on.

use serde::{Deserialize, Serialize};

/// The state of a run after one iteration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Counted from 1.
    pub iteration: u64,
    pub seconds: f64,
    /// The best cost so far.
    #[serde(deserialize_with = "or_infinite")]
    pub best: f64,
    /// The best and the mean cost in this iteration.
    #[serde(deserialize_with = "or_infinite")]
    pub iteration_best: f64,
    #[serde(deserialize_with = "or_infinite")]
    pub mean: f64,
}

/// The best solution after some iteration, and the strongest trails at that time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub iteration: u64,
    #[serde(deserialize_with = "or_infinite")]
    pub cost: f64,
    pub solution: Vec<u32>,
    /// From, to, and the strength relative to the strongest trail.
    pub trails: Vec<(u32, u32, f32)>,
}

impl Snapshot {
    /// Trails may come in any unit. The run loop fills in iteration and cost.
    pub fn new(solution: Vec<u32>, trails: Vec<(u32, u32, f64)>) -> Self {
        let most = trails.iter().map(|trail| trail.2).fold(f64::MIN_POSITIVE, f64::max);
        let trails = trails.into_iter().map(|(from, to, trail)| (from, to, (trail / most) as f32));
        Self { solution, trails: trails.collect(), ..Self::default() }
    }
}

/// JSON has no infinity, and writes null for the cost of a solution that breaks a rule.
pub(crate) fn or_infinite<'de, D: serde::Deserializer<'de>>(cost: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(cost)?.unwrap_or(f64::INFINITY))
}

/// Evenly spaced records: when full, every other one goes and the spacing doubles.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thinned<T> {
    pub records: Vec<T>,
    spacing: u64,
}

impl<T> Default for Thinned<T> {
    fn default() -> Self {
        Self { records: Vec::new(), spacing: 1 }
    }
}

impl<T> Thinned<T> {
    /// Offers the record of the `index`th iteration, counted from 0.
    pub fn offer(&mut self, index: u64, capacity: usize, record: impl FnOnce() -> T) {
        if self.records.len() >= capacity.max(2) && index.is_multiple_of(self.spacing) {
            self.records = self.records.drain(..).step_by(2).collect();
            self.spacing *= 2;
        }
        if index.is_multiple_of(self.spacing) {
            self.records.push(record());
        }
    }
}
