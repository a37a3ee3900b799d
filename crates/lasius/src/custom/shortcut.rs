//! Problems that need nothing but a cost function.

use lasius_colony::Result;
use lasius_colony::textbook::{Layout, Problem, Walk};

/// What a solution is.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// An order of the items, where it matters which place each has.
    Permutation { items: usize },
    /// An order of the items in a ring, where it matters which follows which.
    Cycle { items: usize, symmetric: bool },
    /// Some of the items, ascending; so many if a size is given.
    Subset { items: usize, size: Option<usize> },
    /// One of the options for each item.
    Assignment { items: usize, options: usize },
}

/// A cost function. Closures over one solution are one already.
pub trait Costs: Sync {
    fn of_one(&self, solution: &[u32]) -> Result<f64>;

    /// Whether to call `of_many` once an iteration, instead of `of_one` for each ant.
    const BATCHED: bool = false;

    fn of_many(&self, solutions: &[Vec<u32>]) -> Result<Vec<f64>> {
        solutions.iter().map(|solution| self.of_one(solution)).collect()
    }
}

impl<F: Fn(&[u32]) -> f64 + Sync> Costs for F {
    fn of_one(&self, solution: &[u32]) -> Result<f64> {
        Ok(self(solution))
    }
}

pub struct Shortcut<C> {
    shape: Shape,
    costs: C,
    desirability: Option<Vec<f64>>,
}

impl<C: Costs> Shortcut<C> {
    pub fn new(shape: Shape, costs: C) -> Self {
        Self { shape, costs, desirability: None }
    }

    /// How good each move looks from each place, row by row. Places are the previous item in a
    /// cycle, the position in a permutation, and the item in an assignment. A subset has one
    /// value for each item; without a size, 1 makes taking it as likely as leaving it.
    pub fn with_desirability(self, values: Vec<f64>) -> Result<Self> {
        let expected = match self.shape {
            Shape::Subset { items, .. } => items,
            _ => self.layout().places(self.moves()) * self.moves(),
        };
        lasius_colony::ensure!(
            values.len() == expected,
            "desirability has {} values, not {expected}",
            values.len()
        );
        Ok(Self { desirability: Some(values), ..self })
    }
}

impl<C: Costs> Problem for Shortcut<C> {
    type State = ();

    fn moves(&self) -> usize {
        match self.shape {
            Shape::Subset { size: None, .. } => 2,
            Shape::Assignment { options, .. } => options,
            Shape::Permutation { items }
            | Shape::Cycle { items, .. }
            | Shape::Subset { items, .. } => items,
        }
    }

    #[inline(always)]
    fn layout(&self) -> Layout {
        match self.shape {
            Shape::Cycle { symmetric, .. } => Layout::Tour { symmetric },
            Shape::Subset { size: Some(_), .. } => Layout::Items,
            Shape::Permutation { items }
            | Shape::Subset { items, .. }
            | Shape::Assignment { items, .. } => Layout::Slots(items),
        }
    }

    fn desirability(&self, place: usize, choice: usize) -> Result<f64> {
        Ok(match (self.shape, &self.desirability) {
            (Shape::Cycle { .. }, _) if place == choice => 0.0,
            (Shape::Subset { size: None, .. }, Some(values)) if choice == 1 => values[place],
            (Shape::Subset { size: None, .. }, _) | (_, None) => 1.0,
            (_, Some(values)) => values[place * self.moves() + choice],
        })
    }

    #[inline(always)]
    fn advance(&self, (): &mut (), walk: &mut Walk, choice: usize) -> Result<()> {
        walk.take(choice);
        match self.shape {
            Shape::Subset { size: None, .. } | Shape::Assignment { .. } => walk.allow(choice),
            Shape::Subset { size: Some(size), .. } if walk.moves().len() >= size => walk.finish(),
            _ => {}
        }
        Ok(())
    }

    fn express(&self, moves: &[u32]) -> Vec<u32> {
        let mut solution = moves.to_vec();
        match self.shape {
            Shape::Subset { size: None, .. } => {
                solution = (0..).zip(moves).filter(|item| *item.1 == 1).map(|item| item.0).collect()
            }
            Shape::Subset { .. } => solution.sort_unstable(),
            _ => {}
        }
        solution
    }

    fn cost(&self, moves: &[u32]) -> Result<f64> {
        self.costs.of_one(&self.express(moves))
    }

    fn prices_in_batches(&self) -> bool {
        C::BATCHED
    }

    fn batch_costs(&self, solutions: &[&[u32]]) -> Result<Vec<f64>> {
        self.costs.of_many(&solutions.iter().map(|moves| self.express(moves)).collect::<Vec<_>>())
    }
}
