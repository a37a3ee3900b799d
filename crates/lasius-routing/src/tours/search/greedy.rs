//! Builds a tour from the cheapest edges that keep it possible.

use lasius_colony::random::Stream;
use rand::RngExt;

use super::graph::Graph;
use super::neighbours::among;
use super::space::{Edge, NONE, Node, Space, attach};

/// Paths that grow into one. `far_end` is kept only for the ends of a path.
struct Fragments {
    links: Vec<[Node; 2]>,
    far_end: Vec<Node>,
    count: usize,
}

impl Fragments {
    fn is_end(&self, node: Node) -> bool {
        self.links[node as usize][1] == NONE
    }

    #[inline]
    fn try_join(&mut self, (a, b): Edge) {
        if self.is_end(a) & self.is_end(b) & (self.far_end[a as usize] != b) {
            attach(&mut self.links[a as usize], b);
            attach(&mut self.links[b as usize], a);
            let (first, last) = (self.far_end[a as usize], self.far_end[b as usize]);
            self.far_end[first as usize] = last;
            self.far_end[last as usize] = first;
            self.count -= 1;
        }
    }

    /// Joins what the candidate edges left apart, nearest ends first.
    fn close(mut self, space: &Space) -> Vec<Node> {
        let mut ends: Vec<Node> = space.nodes().collect();
        loop {
            ends.retain(|&node| self.is_end(node));
            if self.count == 1 {
                break;
            }
            let mut edges = among(space, &ends);
            radsort::sort_by_cached_key(&mut edges, |&(a, b)| space.distance(a, b) as f32);
            edges.into_iter().for_each(|edge| self.try_join(edge));
        }
        let (mut previous, mut node) = (NONE, ends[0]);
        let walk = |_| {
            let [first, second] = self.links[node as usize];
            let here = node;
            (previous, node) = (node, first ^ second ^ previous);
            here
        };
        space.nodes().map(walk).collect()
    }
}

/// Takes the `favoured` edges first. Each other edge's cost is raised at random by up to `noise` times its length, so tours differ.
pub fn tour(graph: &Graph, favoured: &[Edge], noise: f32, random: &mut Stream) -> Vec<Node> {
    let space = &graph.space;
    let mut fragments = Fragments {
        links: vec![[NONE; 2]; space.len()],
        far_end: space.nodes().collect(),
        count: space.len(),
    };
    space.fixed_edges().chain(favoured.iter().copied()).for_each(|edge| fragments.try_join(edge));
    let disturb = |&(edge, cost, distance): &(Edge, f32, f32)| {
        (cost + noise * distance * random.random::<f32>(), edge)
    };
    let mut edges: Vec<(f32, Edge)> = graph.building_edges.iter().map(disturb).collect();
    radsort::sort_by_key(&mut edges, |edge| edge.0);
    edges.into_iter().for_each(|(_, edge)| fragments.try_join(edge));
    fragments.close(space)
}
