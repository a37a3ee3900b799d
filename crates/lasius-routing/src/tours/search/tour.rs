//! A tour being worked on: an array with each node's place and each edge's cost at hand.

use super::scratch;
use super::space::{Cost, Edge, LOCKED, Node, Space};
use crate::tours::circuit::around;

/// An edge, lower node first, that a tour gained (+1) or lost (-1).
pub type Change = (Edge, i32);

pub struct Tour {
    pub order: Vec<Node>,
    pub place: Vec<u32>,
    /// The cost of the edge from each place to the next; `LOCKED` if it is fixed.
    pub costs: Vec<Cost>,
    /// How much shorter the tour has become.
    pub gained: Cost,
    pub changes: Vec<Change>,
}

impl Tour {
    pub fn new(space: &Space, order: Vec<Node>) -> Self {
        let mut place = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&node, index)| place[node as usize] = index);
        let mut costs = Vec::with_capacity(order.len());
        around(&order).for_each(|(a, b)| {
            costs.push(if space.is_fixed(a, b) { LOCKED } else { space.cost(a, b) });
        });
        Self { order, place, costs, gained: 0, changes: scratch() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.order.len()
    }

    #[inline]
    pub fn place_of(&self, node: Node) -> usize {
        self.place[node as usize] as usize
    }

    #[inline]
    pub fn after(&self, place: usize) -> usize {
        if place + 1 == self.len() { 0 } else { place + 1 }
    }

    #[inline]
    pub fn before(&self, place: usize) -> usize {
        if place == 0 { self.len() - 1 } else { place - 1 }
    }

    /// The edge that leaves a place forwards or backwards, and the node that it leads to.
    #[inline]
    pub fn edge_from(&self, place: usize, forwards: bool) -> (usize, Node) {
        let (after, before) = (self.after(place), self.before(place));
        let (edge, other) = if forwards { (place, after) } else { (before, before) };
        (edge, self.order[other])
    }

    #[inline]
    pub fn are_adjacent(&self, place: usize, other: usize) -> bool {
        let apart = place.abs_diff(other);
        (apart == 1) | (apart == self.len() - 1)
    }

    /// The edge between two nodes, if the tour has it.
    #[inline]
    pub fn edge_between(&self, a: Node, b: Node) -> Option<usize> {
        let (a, b) = (self.place_of(a), self.place_of(b));
        self.are_adjacent(a, b).then(|| if self.after(a) == b { a } else { b })
    }

    pub fn note(&mut self, a: Node, b: Node, sign: i32) {
        self.changes.push(((a.min(b), a.max(b)), sign));
    }

    /// Hands over the changes so far, without those that cancel.
    pub fn take_changes(&mut self) -> Vec<Change> {
        self.changes.sort_unstable_by_key(|&((a, b), _)| u64::from(a) << 32 | u64::from(b));
        let net = |same: &[Change]| (same[0].0, same.iter().map(|change| change.1).sum());
        let changes = self.changes.chunk_by(|a, b| a.0 == b.0).map(net);
        let mut lasting = Vec::with_capacity(self.changes.len());
        lasting.extend(changes.filter(|change| change.1 != 0));
        self.changes.clear();
        lasting
    }
}
