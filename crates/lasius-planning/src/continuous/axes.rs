//! The default's axes: the archive's shape, remembered over many iterations.
//!
//! Ants that sample by the archive's present covariance alone flatten it, and get stuck. So each
//! iteration's shape is only deposited, and evaporates slowly, as in covariance matrix adaptation
//! (Hansen and Ostermeier, 2001). The reach is the archive's own size, as in ACO_R.

use lasius_colony::random::Stream;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::archive::Archive;

/// How far ants stray, beside how far the archive lies from its centre.
const SPREAD: f64 = 0.82;

pub struct Axes {
    /// The variables that have an order.
    variables: Vec<usize>,
    /// Lower triangular; it turns a round cloud into the remembered shape.
    shape: DMatrix<f64>,
    /// How far the archive lies from its centre, in units of the shape.
    reach: f64,
}

impl Axes {
    pub fn new(variables: Vec<usize>) -> Self {
        Self { shape: DMatrix::identity(variables.len(), variables.len()), variables, reach: 0.0 }
    }

    /// Lets some of the shape evaporate, and deposits that of the archive around `centre`. It is
    /// `ants` ants since the last time.
    pub fn learn(&mut self, archive: &Archive, centre: &[f64], ants: usize) {
        let (size, count) = (self.variables.len(), archive.points.len());
        // More variables have more to learn, and need a longer memory.
        let share = (ants as f64 / count as f64).min(1.0) * 1.5 / size.max(10) as f64;
        let offset = |row: usize, point: usize| {
            archive.points[point].at[self.variables[row]] - centre[self.variables[row]]
        };
        let mut offsets = DMatrix::from_fn(size, count, offset);
        self.shape.solve_lower_triangular_unchecked_mut(&mut offsets);
        let mut lengths: Vec<f64> = offsets.column_iter().map(|column| column.norm()).collect();
        self.reach =
            *lengths.select_nth_unstable_by(count / 2, f64::total_cmp).1 / (size as f64).sqrt();
        // Only directions count, so that no far point outweighs the rest.
        offsets.column_iter_mut().for_each(|mut column| _ = column.try_normalize_mut(1e-150));
        let deposit = &offsets * offsets.transpose() * (share * size as f64 / count as f64);
        let Some(change) = (DMatrix::identity(size, size) * (1.0 - share) + deposit).cholesky()
        else {
            return;
        };
        self.shape *= change.l();
        let largest = self.shape.amax();
        self.shape /= largest;
        self.reach *= largest;
        self.shape.set_diagonal(&self.shape.diagonal().map(|length| length.max(1e-14)));
    }

    pub fn sample(&self, centre: &[f64], random: &mut Stream) -> Vec<f64> {
        let round =
            DVector::from_fn(self.variables.len(), |_, _| random.sample::<f64, _>(StandardNormal));
        let mut ant = centre.to_vec();
        for (&variable, step) in self.variables.iter().zip(&(&self.shape * round)) {
            ant[variable] += SPREAD * self.reach * step;
        }
        ant
    }
}
