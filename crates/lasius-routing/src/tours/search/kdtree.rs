//! A k-d tree whose searches prune by the caller's own rule. Quadrant neighbours and spanning
//! trees under penalties need that, and nearest-neighbour libraries do not offer it.

use std::ops::Range;

use super::space::Node;
use crate::tours::metric::{Point, bounds, squared_distance};

const LEAF: usize = 12;

#[derive(Clone, Default)]
pub struct Cell {
    pub corners: [Point; 2],
    pub items: Range<usize>,
}

impl Cell {
    #[inline]
    pub fn nearest_to(&self, point: &Point) -> Point {
        let [low, high] = &self.corners;
        let clamp = |value, low, high| {
            if value < low {
                low
            } else if value > high {
                high
            } else {
                value
            }
        };
        let along = |axis: usize| clamp(point[axis], low[axis], high[axis]);
        [along(0), along(1), along(2)]
    }
}

pub trait Seeker {
    /// Whether to look inside a cell, whose point nearest to the search's origin is given.
    fn wants(&self, index: usize, cell: &Cell, nearest: &Point) -> bool;
    fn offer(&mut self, node: Node, point: &Point);
}

/// The children of cell `i` are `2i + 1` and `2i + 2`.
pub struct KdTree {
    pub items: Vec<(Point, Node)>,
    pub cells: Vec<Cell>,
}

impl KdTree {
    pub fn new(items: Vec<(Point, Node)>) -> Self {
        let leaves = items.len().div_ceil(LEAF).next_power_of_two();
        let mut tree = Self { items, cells: vec![Cell::default(); 2 * leaves - 1] };
        tree.cells[0].items = 0..tree.items.len();
        for index in 0..tree.cells.len() {
            let Range { start, end } = tree.cells[index].items;
            let items = &mut tree.items[start..end];
            let [low, high] = bounds(items.iter().map(|item| &item.0));
            tree.cells[index].corners = [low, high];
            if index < leaves - 1 {
                let width = |axis: &usize| high[*axis] - low[*axis];
                let axis = (0..3).max_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or(0);
                let half = items.len() / 2;
                items.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
                tree.cells[2 * index + 1].items = start..start + half;
                tree.cells[2 * index + 2].items = start + half..end;
            }
        }
        tree
    }

    /// Offers `seeker` the points in every cell that it wants, nearer cells first.
    pub fn search(&self, origin: &Point, seeker: &mut impl Seeker) {
        self.descend(0, origin, seeker);
    }

    fn descend(&self, index: usize, origin: &Point, seeker: &mut impl Seeker) {
        if 2 * index + 1 >= self.cells.len() {
            let items = &self.items[self.cells[index].items.clone()];
            return items.iter().for_each(|(point, node)| seeker.offer(*node, point));
        }
        let child = |child: usize| (child, self.cells[child].nearest_to(origin));
        let mut children = [child(2 * index + 1), child(2 * index + 2)];
        if squared_distance(origin, &children[1].1) < squared_distance(origin, &children[0].1) {
            children.swap(0, 1);
        }
        for (child, nearest) in children {
            if seeker.wants(child, &self.cells[child], &nearest) {
                self.descend(child, origin, seeker);
            }
        }
    }
}
