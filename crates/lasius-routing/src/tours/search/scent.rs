//! The colony's summed trails: how many of its tours use each edge.

use smallvec::SmallVec;

use super::space::{Edge, Node};
use super::tour::Change;
use crate::tours::circuit::around;

pub struct Scent {
    /// Kept at an edge's lower node.
    counts: Vec<SmallVec<[(Node, u32); 4]>>,
    /// What the `k + 1`th user of an edge adds to the sum of `users * ln(users)`, which is the
    /// colony's entropy with its sign turned.
    crowding: Vec<f32>,
}

impl Scent {
    pub fn new(nodes: usize, tours: usize) -> Self {
        let total = |users: usize| users as f64 * (users.max(1) as f64).ln();
        let crowding =
            (0..=tours + 1).map(|users| (total(users + 1) - total(users)) as f32).collect();
        Self { counts: vec![SmallVec::new(); nodes], crowding }
    }

    pub fn lay(&mut self, order: &[Node]) {
        around(order).for_each(|(a, b)| self.change(((a.min(b), a.max(b)), 1)));
    }

    pub fn edges(&self) -> impl Iterator<Item = (Edge, u32)> {
        self.counts
            .iter()
            .zip(0..)
            .flat_map(|(counts, low)| counts.iter().map(move |&(high, users)| ((low, high), users)))
    }

    pub fn change(&mut self, ((low, high), sign): Change) {
        let counts = &mut self.counts[low as usize];
        match counts.iter().position(|entry| entry.0 == high) {
            Some(slot) if counts[slot].1 == 1 && sign < 0 => _ = counts.swap_remove(slot),
            Some(slot) => counts[slot].1 = counts[slot].1.wrapping_add_signed(sign),
            None => counts.push((high, 1)),
        }
    }

    /// The entropy that the colony loses when one tour takes (+1) or leaves (-1) an edge.
    #[inline]
    pub fn entropy_lost(&self, a: Node, b: Node, sign: i32) -> f32 {
        let (low, high) = (a.min(b), a.max(b));
        let counts = self.counts[low as usize].iter();
        let users: u32 = counts.map(|entry| if entry.0 == high { entry.1 } else { 0 }).sum();
        sign as f32 * self.crowding[users.saturating_sub(u32::from(sign < 0)) as usize]
    }
}
