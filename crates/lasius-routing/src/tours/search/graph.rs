//! A space with each node's candidate edges, ready to be searched.

use super::ascent::Ascent;
use super::neighbours::Neighbours;
use super::space::{Cost, Edge, Node, Space};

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
    pub core: Lists,
    /// A wider choice, for joining subtours.
    pub near: Lists,
    /// Likely edges, each once, with their cost and distance.
    pub building_edges: Vec<(Edge, f32, f32)>,
}

impl<'a> Graph<'a> {
    pub fn new(space: Space<'a>) -> Self {
        let neighbours = Neighbours::of(&space);
        let (likely, core, near) = Default::default();
        Self { space, neighbours, likely, core, near, building_edges: Vec::new() }
    }

    /// Improves the penalties and ranks the candidates afresh.
    pub fn ascend(&mut self, steps: usize, first_step: f32, last_step: f32) {
        let mut ascent = Ascent::new(&self.space, &self.neighbours.edges);
        ascent.climb(&mut self.space, steps, first_step, last_step);
        let alphas = ascent.alphas(&self.space);
        let (space, edges) = (&self.space, &self.neighbours.edges);
        let likely_count =
            if space.is_split() { knob!("KSPLIT", 8.0) } else { knob!("K", 4.0) } as usize;
        let near_count = if space.is_split() { 16.0 } else { knob!("KN", 6.0) } as usize;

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
        (self.likely, self.core, self.near) = Default::default();
        let mut builds = vec![false; edges.len()];
        let mut start = 0;
        for (&end, outlooks) in ends.iter().zip(&self.neighbours.outlooks) {
            let own = &mut ranked[std::mem::replace(&mut start, end)..end];
            own.sort_unstable_by_key(|edge| (edge.0, edge.1));
            let best = |count: usize, quad: bool| {
                let chosen = own.iter().enumerate();
                let chosen = chosen.filter(move |(rank, edge)| {
                    *rank < count || (quad && outlooks.contains(&edge.2))
                });
                chosen.map(|(_, &(_, cost, to, _))| Arc { to, cost })
            };
            self.likely.push(best(likely_count, knob!("QUAD", 1.0) > 0.0));
            self.core.push(best(
                if space.is_split() { likely_count } else { knob!("KC", 5.0) as usize },
                false,
            ));
            self.near.push(best(near_count, true));
            own.iter()
                .take(knob!("KB", 5.0) as usize)
                .for_each(|edge| builds[edge.3 as usize] = true);
        }
        let building =
            edges.iter().zip(builds).filter(|(edge, builds)| *builds && edge.1 != space.hub);
        let weigh = |(&(a, b), _): (&Edge, _)| {
            ((a, b), space.cost(a, b) as f32, space.distance(a, b) as f32)
        };
        self.building_edges = building.map(weigh).collect();
    }
}
