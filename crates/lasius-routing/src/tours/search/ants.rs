//! Ants that carry pieces of a partner's trail into a tour.
//!
//! An ant starts where the two tours differ. It alternately drops an edge that only its own tour
//! has and takes one that only the partner has, until it is back. That alternating cycle, and the
//! joining of the subtours it may leave, are edge assembly crossover (Nagata and Kobayashi, 2013).

use lasius_colony::random::Stream;
use rand::Rng;

use super::chain::Chains;
use super::graph::Graph;
use super::rewiring::Rewiring;
use super::scent::Scent;
use super::scratch;
use super::space::{Cost, Edge, NONE, Node, Space, attach, detach};
use super::tour::Tour;
use crate::tours::circuit::around;

/// Other ants' cycles that are tried for joining one subtour.
const HELPER_TRIES: usize = 8;
const POLISH_DEPTH: usize = 8;

/// The edges that only the own tour has (side 0) and only the partner has (side 1).
struct Differences {
    edges: Vec<[[Node; 2]; 2]>,
    starts: Vec<Node>,
}

impl Differences {
    fn between(tour: &Tour, partner: &[Node]) -> Self {
        let mut edges = vec![[[NONE; 2]; 2]; tour.len()];
        let mut shared = vec![false; tour.len()];
        let mut note = |side: usize, a: Node, b: Node| {
            attach(&mut edges[a as usize][side], b);
            attach(&mut edges[b as usize][side], a);
        };
        around(partner).for_each(|(a, b)| match tour.edge_between(a, b) {
            Some(edge) => shared[edge] = true,
            None => note(1, a, b),
        });
        let mut starts = scratch();
        for edge in (0..tour.len()).filter(|&edge| !shared[edge]) {
            note(0, tour.order[edge], tour.order[tour.after(edge)]);
            starts.push(tour.order[edge]);
        }
        Self { edges, starts }
    }

    /// Walks every differing edge once. Each cycle starts with an edge of the own tour.
    fn walk(mut self, random: &mut Stream, mut visit: impl FnMut(&[Node])) {
        let mut passed_at = vec![[NONE; 2]; self.edges.len()];
        let mut path: Vec<Node> = scratch();
        for start in self.starts {
            path.clear();
            path.push(start);
            passed_at[start as usize][0] = 0;
            while path.len() > 1 || self.edges[start as usize][0][0] != NONE {
                let (here, side) = (path[path.len() - 1], (path.len() - 1) & 1);
                let choices = self.edges[here as usize][side];
                let mut next = choices[0];
                if choices[1] != NONE {
                    // Short cycles pay most often, so an ant that can close one does.
                    let closes = choices.map(|node| passed_at[node as usize][side ^ 1] as i32);
                    let forced = closes[0] != closes[1];
                    next = choices[usize::from(if forced {
                        closes[1] > closes[0]
                    } else {
                        random.next_u32() & 1 == 1
                    })];
                }
                detach(&mut self.edges[here as usize][side], next);
                detach(&mut self.edges[next as usize][side], here);
                let earlier = passed_at[next as usize][side ^ 1] as usize;
                path.push(next);
                if earlier == NONE as usize {
                    passed_at[next as usize][side ^ 1] = path.len() as u32 - 1;
                    continue;
                }
                let skip = earlier & 1;
                visit(&path[earlier + skip..path.len() - 1 + skip]);
                for index in earlier + 1..path.len() - 1 {
                    passed_at[path[index] as usize][index & 1] = NONE;
                }
                path.truncate(earlier + 1);
            }
            passed_at[start as usize][0] = NONE;
        }
    }
}

/// An alternating cycle: its even edges leave the tour and its odd ones enter.
#[derive(Clone, Copy)]
struct Cycle<'a> {
    nodes: &'a [Node],
    gain: Cost,
}

impl Cycle<'_> {
    fn dropped(&self) -> impl Iterator<Item = Edge> {
        self.nodes.chunks_exact(2).map(|pair| (pair[0], pair[1]))
    }

    fn taken(&self) -> impl Iterator<Item = Edge> {
        let home = (self.nodes[self.nodes.len() - 1], self.nodes[0]);
        self.nodes[1..].chunks_exact(2).map(|pair| (pair[0], pair[1])).chain([home])
    }

    /// Adds the cycle to a plan, unless earlier changes are in its way.
    fn plan(&self, space: &Space, tour: &Tour, rewiring: &mut Rewiring) -> bool {
        let intact = |(a, b)| tour.edge_between(a, b).is_some_and(|edge| !rewiring.is_cut(edge));
        if !self.dropped().all(intact)
            || self.taken().any(|(a, b)| tour.edge_between(a, b).is_some())
        {
            return false;
        }
        self.dropped()
            .filter_map(|(a, b)| tour.edge_between(a, b))
            .for_each(|edge| rewiring.cut(tour, edge));
        self.taken().for_each(|(a, b)| rewiring.link(tour, a, b, space.cost(a, b)));
        true
    }

    fn straddles(&self, tour: &Tour, rewiring: &Rewiring) -> bool {
        let mut inside = self.dropped().map(|(a, _)| rewiring.encloses(tour.place_of(a)));
        inside.next().is_some_and(|first| inside.any(|other| other != first))
    }
}

/// Turns the planned change into one tour that still gains, if it can. Each subtour is joined by
/// another ant's cycle or by an exchange of two edges, whichever is the cheaper.
fn mend(graph: &Graph, tour: &Tour, rewiring: &mut Rewiring, cycles: &[Cycle]) -> bool {
    let (mut count, mut smallest) = rewiring.subtours();
    while count > 1 {
        rewiring.select(smallest);
        let budget = rewiring.gain;
        let (mut helper, mut tries) = (None, 0);
        for cycle in cycles.iter().take_while(|cycle| budget + cycle.gain > 0) {
            if cycle.straddles(tour, rewiring) && cycle.plan(&graph.space, tour, rewiring) {
                helper = (rewiring.subtours().0 < count).then_some(cycle);
                rewiring.retract(cycle.nodes.len() / 2, cycle.gain);
                tries += 1;
                if helper.is_some() || tries == HELPER_TRIES {
                    break;
                }
            }
        }
        let limit = helper.map_or(budget, |cycle| -cycle.gain);
        let near = |node| graph.near.of(node).iter().copied();
        let join = (helper.is_none() || limit > 0)
            .then(|| rewiring.cheapest_join(&graph.space, tour, limit, near))
            .flatten();
        match (join, helper) {
            (Some(join), _) => rewiring.join(&graph.space, tour, join),
            (None, Some(cycle)) => _ = cycle.plan(&graph.space, tour, rewiring),
            (None, None) => return false,
        }
        (count, smallest) = rewiring.subtours();
    }
    rewiring.gain > 0
}

/// Sends ants from `tour` along all its differences with `partner`. An ant's change stays if it
/// gains at least `price` for each unit of entropy that it costs the colony. Returns the gain per
/// unit of the ants turned away, and the number kept.
pub fn follow(
    graph: &Graph,
    (scent, price): (&Scent, f32),
    tour: &mut Tour,
    partner: &[Node],
    random: &mut Stream,
) -> (Vec<f32>, usize) {
    let space = &graph.space;
    let (mut walked, mut spans) = (scratch(), scratch());
    Differences::between(tour, partner).walk(random, |cycle| {
        spans.push(walked.len()..walked.len() + cycle.len());
        walked.extend_from_slice(cycle);
    });
    let weigh = |span| {
        let cycle = Cycle { nodes: &walked[span], gain: 0 };
        let dropped = cycle.dropped().filter_map(|(a, b)| tour.edge_between(a, b));
        let saved: Cost = dropped.map(|edge| tour.costs[edge]).sum();
        Cycle { gain: saved - cycle.taken().map(|(a, b)| space.cost(a, b)).sum::<Cost>(), ..cycle }
    };
    let mut cycles: Vec<Cycle> = spans.into_iter().map(weigh).collect();
    cycles.sort_by_key(|cycle| -cycle.gain);

    let mut chains = Chains::new(graph);
    let (mut refused, mut kept) = (scratch(), 0);
    for cycle in cycles.iter().take_while(|cycle| cycle.gain > 0) {
        let rewiring = &mut chains.rewiring;
        rewiring.clear();
        if !cycle.plan(space, tour, rewiring) || !mend(graph, tour, rewiring, &cycles) {
            continue;
        }
        let mut lost = 0.0;
        rewiring.each_change(|a, b, sign| lost += scent.entropy_lost(a, b, sign));
        let offered = rewiring.gain as f32 / lost;
        if lost <= 0.0 || offered >= price {
            kept += 1;
            chains.apply_and_polish(tour, POLISH_DEPTH);
        } else {
            refused.push(offered);
        }
    }
    (refused, kept)
}
