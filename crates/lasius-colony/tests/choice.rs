//! The choice kernel against the formula, and across instruction sets.

use std::sync::Mutex;

use fearless_simd::Level;
use lasius_colony::random::stream;
use lasius_colony::textbook::{Colony, Layout, Problem, Variant, Walk};
use lasius_colony::{Control, Deposit, Result, Settings, Update, roulette, run};
use rand::Rng;

/// One choice among moves of which every third is forbidden. It counts what the ants pick.
struct Poll {
    desirability: Vec<f64>,
    votes: Mutex<Vec<f64>>,
}

impl Problem for Poll {
    type State = ();

    fn moves(&self) -> usize {
        self.desirability.len()
    }

    fn layout(&self) -> Layout {
        Layout::Slots(1)
    }

    fn desirability(&self, _: usize, choice: usize) -> Result<f64> {
        Ok(self.desirability[choice])
    }

    fn begin(&self, (): &mut (), walk: &mut Walk, _: usize) -> Result<()> {
        walk.retain(|choice| choice % 3 != 0);
        Ok(())
    }

    fn cost(&self, moves: &[u32]) -> Result<f64> {
        self.votes.lock().unwrap()[moves[0] as usize] += 1.0;
        Ok(1.0)
    }
}

fn poll(desirability: &[f64], beta: f64, candidates: usize) -> Vec<f64> {
    let poll =
        Poll { desirability: desirability.into(), votes: vec![0.0; desirability.len()].into() };
    let settings = Settings {
        ants: Some(60_000),
        iterations: Some(1),
        seed: Some(1),
        beta: Some(beta),
        candidates: Some(candidates),
        ..Settings::default()
    };
    let plan = settings.complete(&Variant::AntSystem.defaults(1, &settings, false)).unwrap();
    run(&mut Colony::new(&poll, &plan).unwrap(), &plan, Control::default()).unwrap();
    poll.votes.into_inner().unwrap()
}

/// Pearson's statistic must be within five deviations of its mean.
fn assert_proportional(votes: &[f64], weight: impl Fn(usize) -> f64) {
    let total: f64 = (0..votes.len()).map(&weight).sum();
    let (mut statistic, mut cells) = (0.0, 0.0f64);
    for (choice, &seen) in votes.iter().enumerate() {
        let expected = votes.iter().sum::<f64>() * weight(choice) / total;
        assert!(expected > 0.0 || seen == 0.0, "move {choice} may not be chosen");
        if expected > 0.0 {
            (statistic, cells) = (statistic + (seen - expected).powi(2) / expected, cells + 1.0);
        }
    }
    assert!(statistic < cells + 5.0 * (2.0 * cells).sqrt(), "{statistic} over {cells} cells");
}

fn falling(count: usize) -> Vec<f64> {
    (0..count).map(|choice| 1.0 / (4.0 + (choice * 7 % count) as f64)).collect()
}

#[test]
fn frequencies_follow_the_formula_with_and_without_a_shortlist() {
    for (count, beta) in
        [(5, 1.0), (16, 2.0), (31, 2.0), (64, 1.5), (65, 2.0), (300, 1.0), (300, 1.7)]
    {
        let desirability = falling(count);
        let weight =
            |choice: usize| f64::from(!choice.is_multiple_of(3)) * desirability[choice].powf(beta);
        assert_proportional(&poll(&desirability, beta, 0), weight);
    }
}

#[test]
fn a_candidate_list_confines_the_roulette_to_its_feasible_moves() {
    let desirability = falling(100);
    let listed = |choice: usize| !choice.is_multiple_of(3) && choice * 7 % 100 < 20;
    assert_proportional(&poll(&desirability, 2.0, 20), |choice| {
        f64::from(listed(choice)) * desirability[choice].powi(2)
    });
}

#[test]
fn without_a_feasible_candidate_the_best_other_move_is_taken() {
    assert_eq!(poll(&[9.0, 1.0, 3.0, 8.0, 2.0], 1.0, 2), [0.0, 0.0, 60_000.0, 0.0, 0.0]);
}

#[test]
fn weights_that_underflow_keep_their_proportions() {
    let desirability = [1e200, 1e-100, 1.1e-100, 1.0, 1.2e-100];
    assert_proportional(&poll(&desirability, 9.0, 0), |choice| {
        [0.0, 1.0, 1.1f64, 0.0, 1.2][choice].powi(9)
    });
}

#[test]
fn the_small_roulette_follows_its_weights() {
    for weights in [vec![1e300, 0.0, 3e300], falling(40)] {
        let (mut votes, mut random) = (vec![0.0; weights.len()], stream(1, 0, 0));
        (0..40_000).for_each(|_| votes[roulette(&weights, &mut random)] += 1.0);
        assert_proportional(&votes, |choice| weights[choice] / weights[2]);
    }
}

struct Scatter(usize);

impl Problem for Scatter {
    type State = ();

    fn moves(&self) -> usize {
        self.0
    }

    fn layout(&self) -> Layout {
        Layout::Tour { symmetric: true }
    }

    fn desirability(&self, from: usize, to: usize) -> Result<f64> {
        Ok(1.0 / (1 + (from * to + from + to) % 89) as f64)
    }

    fn cost(&self, tour: &[u32]) -> Result<f64> {
        self.layout()
            .steps(tour, self.0)
            .map(|(from, to)| Ok(1.0 / self.desirability(from, to)?))
            .sum()
    }
}

#[test]
fn vector_width_and_thread_count_never_change_a_bit() {
    for (size, variant, candidates) in [
        (31, Variant::AntSystem, 0),
        (1100, Variant::AntSystem, 0),
        (150, Variant::MaxMin, 20),
        (90, Variant::ColonySystem, 0),
    ] {
        let problem = Scatter(size);
        let outcome = |level, threads| {
            let settings = Settings {
                iterations: Some(3),
                seed: Some(5),
                threads: Some(threads),
                candidates: Some(candidates),
                keep_trails: Some(true),
                ..Settings::default()
            };
            let plan = settings.complete(&variant.defaults(size, &settings, false)).unwrap();
            let mut colony = Colony::new(&problem, &plan).unwrap().with_level(level);
            (run(&mut colony, &plan, Control::default()).unwrap().trails, colony.best().clone())
        };
        let scalar = outcome(Level::fallback(), 1);
        assert!(scalar == outcome(Level::baseline(), 1) && scalar == outcome(Level::new(), 3));
    }
}

#[test]
fn deposits_shared_among_threads_add_up_to_what_the_ants_laid() {
    let settings = Settings {
        iterations: Some(1),
        deposit: Some(Deposit::Density),
        update: Some(Update::Iteration),
        keep_trails: Some(true),
        ..Settings::default()
    };
    let plan = settings.complete(&Variant::AntSystem.defaults(500, &settings, false)).unwrap();
    let trails = run(&mut Colony::new(&Scatter(500), &plan).unwrap(), &plan, Control::default())
        .unwrap()
        .trails;
    // Each of 50 ants lays 100 on two edges at every place.
    for row in trails.chunks(499) {
        assert!((row.iter().map(|trail| trail.2 - 0.9).sum::<f64>() - 10_000.0).abs() < 1e-6);
    }
    assert!(
        trails.iter().all(|&(from, to, trail)| from < to
            || trails[to as usize * 499 + from as usize - 1].2 == trail)
    );
}

#[test]
fn streams_are_pinned_so_that_seeds_mean_the_same_in_every_release() {
    assert_eq!(stream(1, 2, 3).next_u64(), 14133381678652592251);
}
