//! Cheapest ways through a road network, for routes that may pass a junction again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use lasius_colony::{Crew, Error, Result, ensure, invalid};

use super::legs::Legs;
use super::problem::{MOST_MATRIX_STOPS, Problem, check_count};

/// Stops times legs: a full matrix of 3,000 stops, or any real road network of the most stops.
const MOST_WORK: u64 = 27_000_000_000;

/// Dijkstra's costs from one junction, and each junction's predecessor. It may stop at `goal`.
fn spread(roads: &Legs, from: usize, goal: Option<usize>) -> (Vec<f64>, Vec<u32>) {
    let (mut costs, mut previous) = (vec![f64::INFINITY; roads.stops()], vec![0; roads.stops()]);
    costs[from] = 0.0;
    // Floats that are not negative order like their bits.
    let mut frontier = BinaryHeap::from([Reverse((0, from))]);
    while let Some(Reverse((bits, here))) = frontier.pop().filter(|entry| Some(entry.0.1) != goal) {
        let so_far = costs[here];
        if bits == so_far.to_bits() {
            roads.each_from(here, |to, cost| {
                if so_far + cost < costs[to] {
                    (costs[to], previous[to]) = (so_far + cost, here as u32);
                    frontier.push(Reverse((costs[to].to_bits(), to)));
                }
            });
        }
    }
    (costs, previous)
}

/// The cost of the cheapest way between every two junctions.
pub(crate) fn shortcuts(problem: &Problem, crew: &Crew) -> Result<Legs> {
    let stops = problem.stops();
    check_count(stops, MOST_MATRIX_STOPS, "--revisit")?;
    let (mut negative, mut legs) = (None, 0usize);
    problem.legs.each(|from, to, cost| {
        negative = negative.or((cost < 0.0).then_some((from, to, cost)));
        legs += 1;
    });
    if let Some((from, to, cost)) = negative {
        let (from, to) = (problem.name(from), problem.name(to));
        return Err(invalid!(
            "the leg from {from} to {to} costs {cost}; with --revisit no cost may be negative"
        ));
    }
    ensure!(
        stops as u64 * legs as u64 <= MOST_WORK,
        "{stops} stops times {legs} legs are over the limit of {MOST_WORK} for --revisit"
    );
    let mut costs = vec![0.0; stops * stops];
    crew.map(stops * stops, costs.chunks_mut(stops).enumerate(), |(from, row)| {
        row.copy_from_slice(&spread(&problem.legs, from, None).0)
    });
    for (from, to) in (0..stops).flat_map(|from| (0..from).map(move |to| (from, to))) {
        let [there, back] = [from * stops + to, to * stops + from];
        let apart = if problem.is_round_trip() {
            costs[there].max(costs[back])
        } else {
            costs[there].min(costs[back])
        };
        if apart.is_infinite() {
            let (from, to) = (problem.name(from), problem.name(to));
            return Err(Error::NoSolution(format!(
                "no route exists: the roads do not connect {to} and {from}"
            )));
        }
        // Sums taken in the two directions can round differently.
        if problem.symmetric {
            costs[there] = costs[back];
        }
    }
    Ok(Legs::Matrix { stops, costs })
}

/// Every junction passed when visiting `stops` in order.
pub(crate) fn walk(roads: &Legs, stops: &[usize]) -> Vec<usize> {
    let mut path = stops[..1].to_vec();
    for leg in stops.windows(2) {
        let previous = spread(roads, leg[0], Some(leg[1])).1;
        let back = std::iter::successors(Some(leg[1]), |&here| Some(previous[here] as usize));
        let start = path.len();
        path.extend(back.take_while(|&here| here != leg[0]));
        path[start..].reverse();
    }
    path
}
