//! An exchange of any number of a tour's edges. It is planned and judged at a cost that follows
//! its size, and touches the tour only when applied.

use std::ops::Range;

use super::graph::Arc;
use super::scratch;
use super::space::{Cost, LOCKED, NONE, Node, Space};
use super::tour::{Change, Tour};

/// A join is looked for among this many nodes at either end of each stretch.
const JOIN_REACH: usize = 100;

/// Cut `c` leaves two loose ends: port `2c` before it and port `2c + 1` after it.
#[derive(Clone, Copy)]
struct Port {
    node: Node,
    /// The port that a new edge leads to, and that edge's cost.
    mate: u32,
    cost: Cost,
    /// The port at the other end of this one's stretch of the tour.
    across: u32,
    traced: bool,
}

/// One end of an edge that a join could remove: the edge's place, or the port of a new edge.
#[derive(Clone, Copy)]
struct Side {
    edge: usize,
    port: u32,
    other: Node,
    cost: Cost,
}

pub struct Join([(Node, Side); 2]);

pub struct Rewiring {
    cuts: Vec<u32>,
    cut_at: Vec<u32>,
    ports: Vec<Port>,
    sorted: Vec<u32>,
    pub gain: Cost,
    /// Marks the places in the subtour being joined.
    marks: Vec<u32>,
    mark: u32,
    selected: Vec<Range<usize>>,
    moved: Vec<Node>,
    moved_costs: Vec<Cost>,
}

impl Rewiring {
    pub fn new(nodes: usize) -> Self {
        Self {
            cuts: scratch(),
            cut_at: vec![NONE; nodes],
            ports: scratch(),
            sorted: scratch(),
            gain: 0,
            marks: vec![0; nodes],
            mark: 0,
            selected: scratch(),
            moved: scratch(),
            moved_costs: scratch(),
        }
    }

    pub fn clear(&mut self) {
        self.cuts.drain(..).for_each(|edge| self.cut_at[edge as usize] = NONE);
        self.ports.clear();
        self.gain = 0;
    }

    #[inline]
    pub fn cut(&mut self, tour: &Tour, edge: usize) {
        self.cut_at[edge] = self.cuts.len() as u32;
        self.cuts.push(edge as u32);
        self.gain += tour.costs[edge];
        let port =
            |place| Port { node: tour.order[place], mate: NONE, cost: 0, across: 0, traced: false };
        self.ports.extend([port(edge), port(tour.after(edge))]);
    }

    /// Adds an edge between two nodes, each of which has a loose end.
    #[inline]
    pub fn link(&mut self, tour: &Tour, a: Node, b: Node, cost: Cost) {
        let loose_end = |node| {
            let place = tour.place_of(node);
            match self.cut_at[place] {
                cut if cut != NONE && self.ports[2 * cut as usize].mate == NONE => 2 * cut,
                _ => 2 * self.cut_at[tour.before(place)] + 1,
            }
        };
        let (first, second) = (loose_end(a), loose_end(b));
        for (port, mate) in [(first, second), (second, first)] {
            let port = &mut self.ports[port as usize];
            (port.mate, port.cost) = (mate, cost);
        }
        self.gain -= cost;
    }

    /// Plans to make `changes` (`direction` 1) or to undo them (-1).
    pub fn plan(&mut self, space: &Space, tour: &Tour, changes: &[Change], direction: i32) {
        self.clear();
        for &((a, b), _) in changes.iter().filter(|change| change.1 != direction) {
            self.cut(tour, tour.edge_between(a, b).expect("a lost edge is in the tour"));
        }
        for &((a, b), _) in changes.iter().filter(|change| change.1 == direction) {
            self.link(tour, a, b, space.cost(a, b));
        }
    }

    /// Calls `visit` with the ends of each edge removed (-1) and added (+1).
    #[inline]
    pub fn each_change(&self, mut visit: impl FnMut(Node, Node, i32)) {
        self.ports.chunks_exact(2).for_each(|cut| visit(cut[0].node, cut[1].node, -1));
        for (index, port) in self.ports.iter().enumerate() {
            if index < port.mate as usize {
                visit(port.node, self.ports[port.mate as usize].node, 1);
            }
        }
    }

    fn find_stretches(&mut self) {
        self.sorted.clone_from(&self.cuts);
        self.sorted.sort_unstable();
        let mut previous = self.cut_at[self.sorted[self.sorted.len() - 1] as usize];
        for &edge in &self.sorted {
            let cut = self.cut_at[edge as usize];
            self.ports[2 * previous as usize + 1].across = 2 * cut;
            self.ports[2 * cut as usize].across = 2 * previous + 1;
            previous = cut;
        }
    }

    /// The places of the stretch at a port, in two parts if it wraps around the array's end.
    #[inline]
    fn stretch(&self, port: u32) -> [Range<usize>; 2] {
        let across = self.ports[port as usize].across;
        let (first, last) = if port & 1 == 1 { (port, across) } else { (across, port) };
        let after_cut = |port: u32| self.cuts[port as usize / 2] as usize + 1;
        let (start, end) = (after_cut(first), after_cut(last));
        if start < end { [start..end, 0..0] } else { [start..self.cut_at.len(), 0..end] }
    }

    fn stretch_length(&self, port: u32) -> usize {
        let [before_wrap, after_wrap] = self.stretch(port);
        before_wrap.len() + after_wrap.len()
    }

    /// The port by which a subtour enters the stretch after the one that it enters at `port`.
    #[inline]
    fn next_entry(&self, port: u32) -> u32 {
        self.ports[self.ports[port as usize].across as usize].mate
    }

    /// How many subtours the plan leaves, and a port of the smallest.
    pub fn subtours(&mut self) -> (usize, u32) {
        self.find_stretches();
        self.ports.iter_mut().for_each(|port| port.traced = false);
        let (mut count, mut smallest) = (0, (usize::MAX, NONE));
        for first in (1..self.ports.len() as u32).step_by(2) {
            let (mut size, mut port) = (0, first);
            while !self.ports[port as usize].traced {
                size += self.stretch_length(port);
                let across = self.ports[port as usize].across;
                self.ports[port as usize].traced = true;
                self.ports[across as usize].traced = true;
                port = self.next_entry(port);
            }
            if size > 0 {
                (count, smallest) = (count + 1, smallest.min((size, first)));
            }
        }
        (count, smallest.1)
    }

    /// Selects the subtour at a port, for `encloses` and `cheapest_join`.
    pub fn select(&mut self, first: u32) {
        self.mark += 1;
        self.selected.clear();
        let mut port = first;
        while self.selected.is_empty() || port != first {
            for places in self.stretch(port) {
                self.marks[places.clone()].fill(self.mark);
                self.selected.push(places);
            }
            port = self.next_entry(port);
        }
    }

    #[inline]
    pub fn encloses(&self, place: usize) -> bool {
        self.marks[place] == self.mark
    }

    pub fn is_cut(&self, edge: usize) -> bool {
        self.cut_at[edge] != NONE
    }

    /// Takes back the last `cuts` cuts, whose ends were linked only to each other for `gain`.
    pub fn retract(&mut self, cuts: usize, gain: Cost) {
        let kept = self.cuts.len() - cuts;
        self.cuts.drain(kept..).for_each(|edge| self.cut_at[edge as usize] = NONE);
        self.ports.truncate(2 * kept);
        self.gain -= gain;
    }

    #[inline(always)]
    fn side(&self, tour: &Tour, place: usize, forwards: bool) -> Side {
        let (edge, other) = tour.edge_from(place, forwards);
        match self.cut_at[edge] {
            NONE => Side { edge, port: NONE, other, cost: tour.costs[edge] },
            cut => {
                let port = 2 * cut + u32::from(!forwards);
                let Port { mate, cost, .. } = self.ports[port as usize];
                Side { edge, port, other: self.ports[mate as usize].node, cost }
            }
        }
    }

    fn open(&mut self, tour: &Tour, side: Side) {
        if side.port == NONE {
            return self.cut(tour, side.edge);
        }
        let mate = std::mem::replace(&mut self.ports[side.port as usize].mate, NONE);
        self.ports[mate as usize].mate = NONE;
        self.gain += side.cost;
    }

    /// The cheapest exchange of two edges that joins the selected subtour to another, if it costs
    /// less than `limit`.
    pub fn cheapest_join<I: Iterator<Item = Arc>>(
        &self,
        space: &Space,
        tour: &Tour,
        mut limit: Cost,
        near: impl Fn(Node) -> I,
    ) -> Option<Join> {
        let mut join = None;
        for places in &self.selected {
            let head = places.start + JOIN_REACH.min(places.len());
            let tail = head.max(places.end.saturating_sub(JOIN_REACH));
            for place in (places.start..head).chain(tail..places.end) {
                let a = tour.order[place];
                for Arc { to: c, cost } in near(a) {
                    let outside = tour.place_of(c);
                    if self.encloses(outside) {
                        continue;
                    }
                    let inner = [self.side(tour, place, true), self.side(tour, place, false)];
                    let outer = [self.side(tour, outside, true), self.side(tour, outside, false)];
                    for ab in inner {
                        for cd in outer {
                            let removed = ab.cost + cd.cost;
                            // Of the two new edges, it is enough to come upon the cheaper.
                            if 2 * cost >= limit + removed {
                                continue;
                            }
                            let price = cost + space.cost(ab.other, cd.other) - removed;
                            if price < limit && ab.cost != LOCKED && cd.cost != LOCKED {
                                (limit, join) = (price, Some(Join([(a, ab), (c, cd)])));
                            }
                        }
                    }
                }
            }
        }
        join
    }

    pub fn join(&mut self, space: &Space, tour: &Tour, Join([(a, ab), (c, cd)]): Join) {
        self.open(tour, ab);
        self.open(tour, cd);
        self.link(tour, a, c, space.cost(a, c));
        self.link(tour, ab.other, cd.other, space.cost(ab.other, cd.other));
    }

    /// Joins all subtours, smallest first (Nagata and Kobayashi, 2013). Returns whether that
    /// leaves a gain.
    pub fn join_subtours<I: Iterator<Item = Arc>>(
        &mut self,
        space: &Space,
        tour: &Tour,
        near: impl Fn(Node) -> I,
    ) -> bool {
        while let (2.., smallest) = self.subtours() {
            self.select(smallest);
            let Some(join) = self.cheapest_join(space, tour, self.gain, &near) else {
                return false;
            };
            self.join(space, tour, join);
        }
        self.gain > 0
    }

    /// Makes the planned exchange, which must give one tour. The longest stretch stays put.
    pub fn apply(&mut self, tour: &mut Tour) {
        self.find_stretches();
        self.each_change(|a, b, sign| tour.note(a, b, sign));
        tour.gained += self.gain;
        let starts = (1..self.ports.len() as u32).step_by(2);
        let longest = starts.max_by_key(|&port| self.stretch_length(port)).expect("there is a cut");
        let exit = self.ports[longest as usize].across;
        let (mut moved, mut costs) =
            (std::mem::take(&mut self.moved), std::mem::take(&mut self.moved_costs));
        moved.clear();
        costs.clear();
        let mut port = self.next_entry(longest);
        while port != longest {
            let start = moved.len();
            for places in self.stretch(port) {
                moved.extend_from_slice(&tour.order[places.clone()]);
                costs.extend_from_slice(&tour.costs[places]);
            }
            let last = costs.len() - 1;
            if port & 1 == 0 {
                moved[start..].reverse();
                costs[start..last].reverse();
            }
            port = self.next_entry(port);
            costs[last] = self.ports[port as usize].cost;
        }
        let edge = self.cuts[exit as usize / 2] as usize;
        tour.costs[edge] = self.ports[exit as usize].cost;
        let fits = moved.len().min(tour.len() - edge - 1);
        for (start, part) in [(edge + 1, 0..fits), (0, fits..moved.len())] {
            let places = start..start + part.len();
            tour.costs[places.clone()].copy_from_slice(&costs[part.clone()]);
            tour.order[places].copy_from_slice(&moved[part.clone()]);
            for (&node, place) in moved[part].iter().zip(start as u32..) {
                tour.place[node as usize] = place;
            }
        }
        (self.moved, self.moved_costs) = (moved, costs);
    }
}
