//! ACO_R's pheromone: a ranked archive of points, and the ways that ants sample from it.

use lasius_colony::random::Stream;
use lasius_colony::roulette;
use rand::RngExt;
use rand_distr::StandardNormal;

#[derive(Clone)]
pub struct Point {
    /// Each variable from 0 to 1.
    pub at: Vec<f64>,
    pub cost: f64,
}

pub struct Archive {
    /// Best first.
    pub points: Vec<Point>,
    pub capacity: usize,
    /// How likely each rank is to guide an ant; ranks beyond these never do.
    weights: Vec<f64>,
}

impl Archive {
    /// Weights fall with rank like a Gaussian of width `locality` times the capacity.
    pub fn new(capacity: usize, locality: f64) -> Self {
        let weight =
            |rank: usize| (-0.5 * (rank as f64 / (locality * capacity as f64)).powi(2)).exp();
        let weights = (0..capacity).map(weight).take_while(|&weight| weight > 1e-4).collect();
        Self { points: Vec::with_capacity(capacity + 1), capacity, weights }
    }

    pub fn is_full(&self) -> bool {
        self.points.len() == self.capacity
    }

    /// Of equal points the newer wins, so that the archive can drift over a plateau.
    pub fn offer(&mut self, point: Point) {
        let rank = self.points.partition_point(|held| held.cost < point.cost);
        self.points.insert(rank, point);
        self.points.truncate(self.capacity);
    }

    /// As published (Socha and Dorigo, 2008): around one guide, along each fixed axis, with
    /// `spread` times the guide's mean distance from the other points.
    pub fn sample_published(&self, spread: f64, random: &mut Stream) -> (Vec<f64>, &[f64]) {
        let guide = &self.points[roulette(&self.weights, random)].at;
        let mut distances = vec![0.0; guide.len()];
        for point in &self.points {
            distances
                .iter_mut()
                .zip(&point.at)
                .zip(guide)
                .for_each(|((sum, value), centre)| *sum += (value - centre).abs());
        }
        let scale = spread / (self.capacity - 1) as f64;
        let draw = |(centre, distance): (&f64, f64)| {
            centre + scale * distance * random.sample::<f64, _>(StandardNormal)
        };
        (guide.iter().zip(distances).map(draw).collect(), guide)
    }

    /// The mean of the points under their weights.
    pub fn centre(&self) -> Vec<f64> {
        let (best, total) = (&self.points[0].at, self.weights.iter().sum::<f64>());
        let mut centre = best.clone();
        for (point, weight) in self.points.iter().zip(&self.weights) {
            centre
                .iter_mut()
                .zip(&point.at)
                .zip(best)
                .for_each(|((sum, value), best)| *sum += weight / total * (value - best));
        }
        centre
    }

    /// A category for one variable, as in ACO_MV (Liao et al., 2014): each by the weight of its
    /// best point over the number that use it, and `novelty` shared among the unused.
    pub fn sample_category(
        &self,
        variable: usize,
        count: usize,
        novelty: f64,
        random: &mut Stream,
    ) -> f64 {
        let mut uses = vec![(0.0, 0.0); count];
        for (rank, point) in self.points.iter().enumerate().rev() {
            let category = &mut uses[((point.at[variable] * count as f64) as usize).min(count - 1)];
            *category = (self.weights.get(rank).copied().unwrap_or(0.0), category.1 + 1.0);
        }
        let unused = uses.iter().filter(|category| category.1 == 0.0).count() as f64;
        let chances: Vec<f64> =
            uses.iter()
                .map(|&(weight, users)| {
                    if users > 0.0 {
                        weight / users
                    } else {
                        novelty / self.capacity as f64 / unused
                    }
                })
                .collect();
        (roulette(&chances, random) as f64 + 0.5) / count as f64
    }
}
