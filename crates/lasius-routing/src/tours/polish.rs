//! 2-opt and Or-opt for the textbook colonies, on symmetric or one-way costs.

use std::collections::VecDeque;

use super::circuit::{Circuit, around};

/// A new leg leads to or from one of this many nearest stops.
const NEIGHBOURS: usize = 20;
const LONGEST_OR_STRETCH: usize = 3;

pub(crate) struct Polisher {
    stops: usize,
    symmetric: bool,
    /// Forbidden legs cost, and fixed legs earn, more than any tour.
    costs: Vec<f64>,
    neighbours: Vec<Vec<usize>>,
    /// Smaller gains may be rounding.
    least_gain: f64,
}

/// A tour with each stop's place, and the extra cost of travelling up to each place backwards.
struct Draft<'a> {
    order: &'a mut [u32],
    place: Vec<usize>,
    reversal: Vec<f64>,
}

impl Draft<'_> {
    fn at(&self, place: usize) -> usize {
        self.order[place % self.order.len()] as usize
    }

    /// Steps forwards from one stop to another.
    fn steps(&self, from: usize, to: usize) -> usize {
        (self.place[to] + self.order.len() - self.place[from]) % self.order.len()
    }

    fn reverse(&mut self, start: usize, count: usize) {
        for offset in 0..count / 2 {
            let [a, b] =
                [start + offset, start + count - 1 - offset].map(|place| place % self.order.len());
            self.order.swap(a, b);
            self.place[self.order[a] as usize] = a;
            self.place[self.order[b] as usize] = b;
        }
    }

    /// What it costs more to travel from `first` to `last` in the other direction.
    fn reversal_cost(&self, first: usize, last: usize) -> f64 {
        let (start, end) = (self.place[first], self.place[last]);
        let Some(whole) = self.reversal.last() else { return 0.0 };
        self.reversal[end] - self.reversal[start] + if start > end { *whole } else { 0.0 }
    }
}

impl Polisher {
    pub fn new(circuit: &Circuit) -> Self {
        let stops = circuit.stops();
        let mut costs: Vec<f64> =
            (0..stops * stops).map(|cell| circuit.cost(cell / stops, cell % stops)).collect();
        let largest = costs
            .iter()
            .filter(|cost| cost.is_finite())
            .fold(f64::MIN_POSITIVE, |most, cost| most.max(cost.abs()));
        let prohibitive = 4.0 * stops as f64;
        costs.iter_mut().for_each(|cost| *cost = (*cost / largest).min(prohibitive));
        let nearest = |from: usize| {
            let mut others: Vec<usize> = (0..stops).filter(|&to| to != from).collect();
            others.sort_by(|&a, &b| costs[from * stops + a].total_cmp(&costs[from * stops + b]));
            others[..NEIGHBOURS.min(others.len())].to_vec()
        };
        let neighbours = (0..stops).map(nearest).collect();
        for &(from, to) in &circuit.fixed {
            costs[from * stops + to] = -prohibitive * stops as f64;
            if circuit.symmetric {
                costs[to * stops + from] = costs[from * stops + to];
            }
        }
        let least_gain = 1e-13
            * stops as f64
            * costs.iter().fold(1.0, |most: f64, cost| most.max(cost.abs())).sqrt();
        Self { stops, symmetric: circuit.symmetric, costs, neighbours, least_gain }
    }

    fn cost(&self, from: usize, to: usize) -> f64 {
        self.costs[from * self.stops + to]
    }

    fn measure(&self, draft: &mut Draft) {
        if !self.symmetric {
            let extra = around(draft.order).map(|(a, b)| {
                self.cost(b as usize, a as usize) - self.cost(a as usize, b as usize)
            });
            draft.reversal.clear();
            draft.reversal.push(0.0);
            draft.reversal.extend(
                extra.scan(0.0, |sum, extra| Some(*sum + extra).inspect(|next| *sum = *next)),
            );
        }
    }

    /// Applies the first gaining move at each stop, until none is left.
    pub fn improve(&self, order: &mut [u32], or_opt: bool) {
        let mut place = vec![0; self.stops];
        order.iter().enumerate().for_each(|(index, &stop)| place[stop as usize] = index);
        let mut queue: VecDeque<usize> = order.iter().map(|&stop| stop as usize).collect();
        let mut queued = vec![true; self.stops];
        let mut draft = Draft { order, place, reversal: Vec::new() };
        self.measure(&mut draft);
        // Far more moves than any descent makes; it ends one that rounding keeps going.
        for _ in 0..1000 * self.stops {
            let Some(stop) = queue.pop_front() else { break };
            queued[stop] = false;
            let touched = if or_opt {
                self.move_stretch(&mut draft, stop)
            } else {
                self.uncross(&mut draft, stop)
            };
            if let Some(touched) = touched {
                self.measure(&mut draft);
                queue.extend(
                    touched.into_iter().filter(|&stop| !std::mem::replace(&mut queued[stop], true)),
                );
            }
        }
    }

    /// 2-opt: a b .. c d becomes a c .. b d, where `stop` is a or b.
    fn uncross(&self, draft: &mut Draft, stop: usize) -> Option<[usize; 6]> {
        for back in [0, self.stops - 1] {
            let (a, b) =
                (draft.at(draft.place[stop] + back), draft.at(draft.place[stop] + back + 1));
            let promising =
                |near: &&usize| !self.symmetric || self.cost(stop, **near) < self.cost(a, b);
            for &near in self.neighbours[stop].iter().take_while(promising) {
                let (c, d) =
                    (draft.at(draft.place[near] + back), draft.at(draft.place[near] + back + 1));
                let gain = self.cost(a, b) + self.cost(c, d)
                    - self.cost(a, c)
                    - self.cost(b, d)
                    - draft.reversal_cost(b, c);
                if c != a && c != b && gain > self.least_gain {
                    let count = draft.steps(b, c) + 1;
                    match self.symmetric && 2 * count > self.stops {
                        true => draft.reverse(draft.place[d], self.stops - count),
                        false => draft.reverse(draft.place[b], count),
                    }
                    return Some([a, b, c, d, a, a]);
                }
            }
        }
        None
    }

    /// Or-opt: a stretch of up to three stops that begins or ends at `stop` moves between c and d.
    fn move_stretch(&self, draft: &mut Draft, stop: usize) -> Option<[usize; 6]> {
        for count in 1..=LONGEST_OR_STRETCH.min(self.stops.saturating_sub(2)) {
            for start in [0, count - 1].map(|back| draft.place[stop] + self.stops - back) {
                let [before, first, last, after] =
                    [start - 1, start, start + count - 1, start + count]
                        .map(|place| draft.at(place));
                let freed =
                    self.cost(before, first) + self.cost(last, after) - self.cost(before, after);
                let gaps = self.neighbours[stop]
                    .iter()
                    .flat_map(|&near| [0, self.stops - 1].map(|back| draft.place[near] + back));
                let gaining = gaps
                    .map(|gap| (draft.at(gap), draft.at(gap + 1)))
                    .filter(|&(c, _)| draft.steps(before, c) > count)
                    .find_map(|(c, d)| {
                        let straight = self.cost(c, first) + self.cost(last, d);
                        let turned = self.cost(c, last)
                            + self.cost(first, d)
                            + draft.reversal_cost(first, last);
                        (freed + self.cost(c, d) - straight.min(turned) > self.least_gain)
                            .then_some((c, d, turned < straight))
                    });
                if let Some((c, d, turned)) = gaining {
                    let passed = draft.steps(last, c);
                    draft.reverse(start, count + passed);
                    draft.reverse(start, passed);
                    draft.reverse(start + passed, if turned { 0 } else { count });
                    return Some([before, first, last, after, c, d]);
                }
            }
        }
        None
    }
}
