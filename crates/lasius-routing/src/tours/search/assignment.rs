//! The cheapest way to give each departure an arrival, by shortest augmenting paths (Jonker and
//! Volgenant, 1987). On one-way costs its duals are far better first penalties than zeros.

use super::space::{Cost, Edge, IMPOSSIBLE, Node, Space};

/// The work grows with the cube of the stops.
const MOST_STOPS: usize = 1200;
const FREE: usize = usize::MAX;

/// Sets the penalties of a split space, and returns the edges of the assignment.
pub fn relax(space: &mut Space) -> Vec<Edge> {
    let open = |side: Node| {
        space.nodes().filter(|&node| node & 1 == side && space.is_free(node)).collect::<Vec<_>>()
    };
    let (arrivals, departures) = (open(0), open(1));
    let count = arrivals.len();
    if !space.is_split() || !(2..=MOST_STOPS).contains(&count) {
        return Vec::new();
    }
    let cost = |from: Node, to: Node| {
        if space.is_fixed(from, to) { IMPOSSIBLE } else { space.distance(from, to) }
    };
    let costs: Vec<Vec<Cost>> = departures
        .iter()
        .map(|&from| arrivals.iter().map(|&to| cost(from, to)).collect())
        .collect();
    let mut price: Vec<Cost> =
        (0..count).map(|arrival| costs.iter().map(|row| row[arrival]).min().unwrap_or(0)).collect();
    let (mut owner, mut owned) = (vec![FREE; count], vec![FREE; count]);

    for source in 0..count {
        let (mut reach, mut via) = (vec![Cost::MAX; count], vec![source; count]);
        let (mut waiting, mut passed): (Vec<usize>, Vec<usize>) =
            ((0..count).collect(), Vec::new());
        let (mut departure, mut base) = (source, 0);
        let mut end = loop {
            // Of equally near arrivals, a free one ends the search.
            let mut nearest = (Cost::MAX, true, 0);
            for (slot, &arrival) in waiting.iter().enumerate() {
                let length = base + costs[departure][arrival] - price[arrival];
                if length < reach[arrival] {
                    (reach[arrival], via[arrival]) = (length, departure);
                }
                if reach[arrival] <= nearest.0 {
                    nearest = nearest.min((reach[arrival], owner[arrival] != FREE, slot));
                }
            }
            let arrival = waiting.swap_remove(nearest.2);
            if owner[arrival] == FREE {
                break arrival;
            }
            passed.push(arrival);
            departure = owner[arrival];
            base = reach[arrival] - costs[departure][arrival] + price[arrival];
        };
        passed.into_iter().for_each(|arrival| price[arrival] += reach[arrival] - reach[end]);
        while end != FREE {
            owner[end] = via[end];
            end = std::mem::replace(&mut owned[via[end]], end);
        }
    }
    for (arrival, &departure) in owner.iter().enumerate() {
        space.penalty[arrivals[arrival] as usize] = -price[arrival];
        space.penalty[departures[departure] as usize] = price[arrival] - costs[departure][arrival];
    }
    arrivals
        .into_iter()
        .zip(owner)
        .map(|(arrival, departure)| (arrival, departures[departure]))
        .collect()
}
