//! A space with each node's candidate edges, ready to be searched.

use super::ascent::Ascent;
use super::neighbours::Neighbours;
use super::space::{Cost, Edge, Geometry, Node, Space};

/// Edges at each node, by alpha-nearness: for building tours, for chains and for joins.
const COUNTS: [usize; 3] = [3, 4, 6];
/// One-way costs leave each node only half its moves, and no quadrants.
const SPLIT_COUNTS: [usize; 3] = [5, 8, 16];
const TABLE_COUNTS: [usize; 3] = [4, 6, 10];

#[derive(Clone, Copy, Default)]
pub struct Arc {
    pub to: Node,
    pub cost: Cost,
}

/// A list of arcs for each node, cheapest first.
#[derive(Default)]
pub struct Lists {
    starts: Vec<u32>,
    arcs: Vec<Arc>,
}

impl Lists {
    #[inline]
    pub fn of(&self, node: Node) -> &[Arc] {
        &self.arcs[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    fn push(&mut self, arcs: impl Iterator<Item = Arc>) {
        if self.starts.is_empty() {
            self.starts.push(0);
        }
        let start = self.arcs.len();
        self.arcs.extend(arcs);
        self.arcs[start..].sort_unstable_by_key(|arc| (arc.cost, arc.to));
        self.starts.push(self.arcs.len() as u32);
    }
}

pub struct Graph<'a> {
    pub space: Space<'a>,
    pub neighbours: Neighbours,
    /// The few edges most likely to be in a short tour.
    pub likely: Lists,
    /// A wider choice, for joining subtours.
    pub near: Lists,
    /// Likely edges, each once, with their cost and distance.
    pub building_edges: Vec<(Edge, f32, f32)>,
}

impl<'a> Graph<'a> {
    pub fn new(space: Space<'a>) -> Self {
        let neighbours = Neighbours::of(&space);
        let (likely, near) = Default::default();
        Self { space, neighbours, likely, near, building_edges: Vec::new() }
    }

    /// Improves the penalties and ranks the candidates afresh.
    pub fn ascend(&mut self, steps: usize, first_step: f32, last_step: f32) {
        let mut ascent = Ascent::new(&self.space, &self.neighbours.edges);
        ascent.climb(&mut self.space, steps, first_step, last_step);
        let alphas = ascent.alphas(&self.space);
        let (space, edges) = (&self.space, &self.neighbours.edges);
        let [building_count, likely_count, near_count] = match space.geometry {
            Geometry::Points { .. } => COUNTS,
            _ if space.is_split() => SPLIT_COUNTS,
            _ => TABLE_COUNTS,
        };

        let mut ends = vec![0usize; space.len() + 1];
        edges.iter().flat_map(|&(a, b)| [a, b]).for_each(|node| ends[node as usize + 1] += 1);
        (0..space.len()).for_each(|node| ends[node + 1] += ends[node]);
        let mut ranked = vec![(0, 0, 0, 0); 2 * edges.len()];
        for (index, (&(a, b), &alpha)) in edges.iter().zip(&alphas).enumerate() {
            let cost = space.cost(a, b);
            for (from, to) in [(a, b), (b, a)] {
                ranked[ends[from as usize]] = (alpha, cost, to, index as u32);
                ends[from as usize] += 1;
            }
        }
        (self.likely, self.near) = Default::default();
        let mut builds = vec![false; edges.len()];
        let mut start = 0;
        for (&end, outlooks) in ends.iter().zip(&self.neighbours.outlooks) {
            let own = &mut ranked[std::mem::replace(&mut start, end)..end];
            own.sort_unstable_by_key(|edge| (edge.0, edge.1));
            // The nearest in each quadrant always stays, since only it may leave a cluster.
            let best = |count: usize| {
                let chosen = own
                    .iter()
                    .enumerate()
                    .filter(move |(rank, edge)| *rank < count || outlooks.contains(&edge.2));
                chosen.map(|(_, &(_, cost, to, _))| Arc { to, cost })
            };
            self.likely.push(best(likely_count));
            self.near.push(best(near_count));
            own.iter().take(building_count).for_each(|edge| builds[edge.3 as usize] = true);
        }
        let building =
            edges.iter().zip(builds).filter(|(edge, builds)| *builds && edge.1 != space.hub);
        let weigh = |(&(a, b), _): (&Edge, _)| {
            ((a, b), space.cost(a, b) as f32, space.distance(a, b) as f32)
        };
        self.building_edges = building.map(weigh).collect();
    }
}
