//! What a problem tells the colony. It never stores pheromone.

use super::options::Options;
use crate::Result;

/// What a trail joins. An ant chooses among the trails that leave its present *place*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A closed tour: the place is the last move, and the last move leads back to the first.
    /// Ants start spread over the moves.
    Tour { symmetric: bool },
    /// An open sequence: the place is the last move, or at first an extra place, the last one.
    Chain,
    /// The place is the number of moves made, as in a schedule or an assignment.
    Slots(usize),
    /// One place: trails lie on the moves themselves, as in a subset.
    Items,
}

impl Layout {
    pub fn places(self, moves: usize) -> usize {
        match self {
            Self::Tour { .. } => moves,
            Self::Chain => moves + 1,
            Self::Slots(slots) => slots,
            Self::Items => 1,
        }
    }

    /// Where an ant stands after `made`, in a problem with so many `moves`.
    #[inline(always)]
    pub fn place(self, made: &[u32], moves: usize) -> usize {
        match self {
            Self::Tour { .. } | Self::Chain => made.last().map_or(moves, |&last| last as usize),
            Self::Slots(_) => made.len(),
            Self::Items => 0,
        }
    }

    /// The place and the move of each step in a solution.
    #[inline(always)]
    pub fn steps(self, made: &[u32], moves: usize) -> impl Iterator<Item = (usize, usize)> {
        let mut place =
            self.place(if matches!(self, Self::Tour { .. }) { made } else { &[] }, moves);
        made.iter().map(move |&choice| {
            let next = match self {
                Self::Tour { .. } | Self::Chain => choice as usize,
                Self::Slots(_) => place + 1,
                Self::Items => 0,
            };
            (std::mem::replace(&mut place, next), choice as usize)
        })
    }
}

/// An ant's moves so far, and the moves that are feasible next. At first all are.
#[derive(Clone, Debug)]
pub struct Walk {
    pub(crate) made: Vec<u32>,
    pub(crate) feasible: Options,
}

impl Walk {
    pub fn new(moves: usize) -> Self {
        let mut walk = Self { made: Vec::with_capacity(moves), feasible: Options::none(moves) };
        walk.feasible.fill();
        walk
    }

    #[inline(always)]
    pub fn moves(&self) -> &[u32] {
        &self.made
    }

    /// Makes a move, which is then no longer feasible.
    #[inline(always)]
    pub fn take(&mut self, choice: usize) {
        self.made.push(choice as u32);
        self.forbid(choice);
    }

    #[inline(always)]
    pub fn is_feasible(&self, choice: usize) -> bool {
        self.feasible.contains(choice)
    }

    #[inline(always)]
    pub fn forbid(&mut self, choice: usize) {
        self.feasible.remove(choice);
    }

    #[inline(always)]
    pub fn allow(&mut self, choice: usize) {
        self.feasible.insert(choice);
    }

    /// Forbids the feasible moves that fail a test.
    pub fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        for choice in 0..self.feasible.moves {
            if self.is_feasible(choice) && !keep(choice) {
                self.forbid(choice);
            }
        }
    }

    /// Completes the solution, by forbidding every move.
    pub fn finish(&mut self) {
        self.feasible.words.fill(0);
        self.feasible.count = 0;
    }
}

/// A problem whose solutions are built one move at a time, until no move is feasible.
///
/// Only `moves`, `layout` and `cost` are needed for a permutation:
///
/// ```
/// use lasius_colony::textbook::{Colony, Layout, Problem, Variant};
/// use lasius_colony::{Control, Result, Settings, run};
///
/// /// Orders jobs so that the sum of their finishing times is least.
/// struct Queue(Vec<f64>);
///
/// impl Problem for Queue {
///     type State = ();
///     fn moves(&self) -> usize {
///         self.0.len()
///     }
///     fn layout(&self) -> Layout {
///         Layout::Slots(self.0.len())
///     }
///     fn cost(&self, order: &[u32]) -> Result<f64> {
///         let waiting = (1..=order.len()).rev();
///         Ok(order.iter().zip(waiting).map(|(&job, count)| self.0[job as usize] * count as f64).sum())
///     }
/// }
///
/// let queue = Queue(vec![5.0, 1.0, 3.0, 2.0]);
/// let settings = Settings { seed: Some(1), ..Settings::default() };
/// let plan = settings.complete(&Variant::MaxMin.defaults(4, &settings, false))?;
/// let mut colony = Colony::new(&queue, &plan)?;
/// run(&mut colony, &plan, Control::default())?;
/// assert_eq!(colony.best().moves, [1, 3, 2, 0]);
/// # Ok::<(), lasius_colony::Error>(())
/// ```
pub trait Problem: Sync {
    /// What an ant must remember beyond its moves, such as the weight that it carries.
    type State: Default + Send;

    /// Moves are numbered from 0 up to this.
    fn moves(&self) -> usize;

    fn layout(&self) -> Layout;

    /// Lower is better. Zero and negative costs are fine, infinity marks an unusable solution,
    /// and NaN is an error.
    fn cost(&self, moves: &[u32]) -> Result<f64>;

    /// η, how good a move looks from a place. A move with 0 is made only if no other is left.
    fn desirability(&self, _place: usize, _choice: usize) -> Result<f64> {
        Ok(1.0)
    }

    /// Readies an ant, and forbids the moves that it cannot begin with. An ant on a tour must
    /// take its first move here; the colony suggests `start`.
    #[inline(always)]
    fn begin(&self, state: &mut Self::State, walk: &mut Walk, start: usize) -> Result<()> {
        match self.layout() {
            Layout::Tour { .. } => self.advance(state, walk, start),
            _ => Ok(()),
        }
    }

    /// Takes the move that an ant chose, and updates what is feasible next.
    #[inline(always)]
    fn advance(&self, _state: &mut Self::State, walk: &mut Walk, choice: usize) -> Result<()> {
        walk.take(choice);
        Ok(())
    }

    /// Whether to call [`Problem::improve`]. The published settings differ if so.
    fn has_local_search(&self) -> bool {
        false
    }

    /// Local search on a complete solution.
    fn improve(&self, _moves: &mut Vec<u32>) -> Result<()> {
        Ok(())
    }

    /// A solution in the user's terms, if those are not the moves themselves.
    fn express(&self, moves: &[u32]) -> Vec<u32> {
        moves.to_vec()
    }

    /// A hash of the problem's data, so that a checkpoint is not resumed on another of its size.
    fn fingerprint(&self) -> u64 {
        0
    }

    /// Whether every solution costs the same, so that the first ends the run.
    fn is_trivial(&self) -> bool {
        false
    }

    /// Whether to call [`Problem::batch_costs`] once an iteration, instead of `cost` for each ant.
    fn prices_in_batches(&self) -> bool {
        false
    }

    fn batch_costs(&self, solutions: &[&[u32]]) -> Result<Vec<f64>> {
        solutions.iter().map(|moves| self.cost(moves)).collect()
    }
}
