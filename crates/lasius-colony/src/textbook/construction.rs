//! Ants building their solutions, a step at a time.

use fearless_simd::Simd;
use rand::RngExt;

use super::problem::{Layout, Problem, Walk};
use super::trails::Trails;
use crate::random::Stream;
use crate::{Result, ensure};

/// A walk this long means that the problem never lets its ants finish.
const LONGEST_WALK: usize = 1 << 24;

pub struct Ant<P: Problem> {
    pub walk: Walk,
    state: P::State,
    random: Stream,
}

impl<P: Problem> Ant<P> {
    pub fn new(problem: &P, start: usize, random: Stream) -> Result<Self> {
        let mut ant = Self { walk: Walk::new(problem.moves()), state: P::State::default(), random };
        problem.begin(&mut ant.state, &mut ant.walk, start)?;
        let placed = !ant.walk.made.is_empty() || !matches!(problem.layout(), Layout::Tour { .. });
        ensure!(placed, "an ant on a tour must take its first move in `begin`");
        Ok(ant)
    }

    /// Makes one move, and returns where from and which; none if the solution is complete.
    /// With probability `q0` that is the best move instead of a drawn one.
    #[inline(always)]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        problem: &P,
        trails: &Trails,
        q0: f64,
    ) -> Result<Option<(usize, usize)>> {
        let place = problem.layout().place(&self.walk.made, self.walk.feasible.moves);
        if self.walk.feasible.count == 0 || place >= trails.places() {
            return Ok(None);
        }
        let greedy = q0 > 0.0 && self.random.random::<f64>() < q0;
        let choice =
            trails.choose((simd, problem), place, &self.walk.feasible, greedy, &mut self.random)?;
        let made = self.walk.made.len();
        problem.advance(&mut self.state, &mut self.walk, choice)?;
        if !(made + 1..LONGEST_WALK).contains(&self.walk.made.len()) {
            return Err(endless());
        }
        Ok(Some((place, choice)))
    }
}

#[cold]
fn endless() -> crate::Error {
    crate::invalid!(
        "an ant's walk does not end: each step must take a move, and at last none may be feasible"
    )
}

/// Walks ants to the end in turns, so that the processor overlaps their independent steps.
#[inline(always)]
pub fn walk_all<S: Simd, P: Problem>(
    simd: S,
    problem: &P,
    trails: &Trails,
    q0: f64,
    ants: &mut [Ant<P>],
) -> Result<()> {
    let mut walking = true;
    while std::mem::take(&mut walking) {
        for ant in ants.iter_mut() {
            walking |= ant.step(simd, problem, trails, q0)?.is_some();
        }
    }
    Ok(())
}
