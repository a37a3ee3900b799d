//! Each update rule against a step worked by hand.

use lasius_colony::textbook::{Colony, Layout, Problem, Variant, Walk};
use lasius_colony::{Control, Deposit, Result, Settings, Update, run};

const COSTS: [[f64; 4]; 4] =
    [[0.0, 2.0, 9.0, 3.0], [2.0, 0.0, 1.0, 8.0], [9.0, 1.0, 0.0, 4.0], [3.0, 8.0, 4.0, 0.0]];
/// Of lengths 10, 10, 23 and 21; each begins at its own index.
const MIXED: [[usize; 4]; 4] = [[0, 1, 2, 3], [1, 2, 3, 0], [2, 0, 1, 3], [3, 0, 2, 1]];
/// The tour of length 10 from each start.
const SHORTEST: [[usize; 4]; 4] = [[0, 1, 2, 3], [1, 2, 3, 0], [2, 3, 0, 1], [3, 0, 1, 2]];

/// Ants that are led along the tour of their start.
struct Led([[usize; 4]; 4]);

impl Problem for Led {
    type State = ();

    fn moves(&self) -> usize {
        4
    }

    fn layout(&self) -> Layout {
        Layout::Tour { symmetric: true }
    }

    fn desirability(&self, from: usize, to: usize) -> Result<f64> {
        Ok(if from == to { 0.0 } else { 1.0 / COSTS[from][to] })
    }

    fn advance(&self, (): &mut (), walk: &mut Walk, choice: usize) -> Result<()> {
        walk.take(choice);
        walk.finish();
        self.0[walk.moves()[0] as usize]
            .get(walk.moves().len())
            .into_iter()
            .for_each(|&next| walk.allow(next));
        Ok(())
    }

    fn cost(&self, tour: &[u32]) -> Result<f64> {
        Ok(self.layout().steps(tour, 4).map(|(from, to)| COSTS[from][to]).sum())
    }
}

fn assert_trails(
    variant: Variant,
    tours: [[usize; 4]; 4],
    given: Settings,
    expected: &[(u32, u32, f64)],
) {
    let settings = Settings {
        iterations: Some(1),
        seed: Some(1),
        keep_trails: Some(true),
        ants: given.ants.or(Some(4)),
        rho: Some(0.25),
        ..given
    };
    let plan = settings.complete(&variant.defaults(4, &settings, false)).unwrap();
    let trails = run(&mut Colony::new(&Led(tours), &plan).unwrap(), &plan, Control::default())
        .unwrap()
        .trails;
    for &(from, to, expected) in expected {
        let found = trails.iter().find(|trail| (trail.0, trail.1) == (from, to)).unwrap().2;
        assert!((found - expected).abs() < 1e-12, "{from} to {to} holds {found}, not {expected}");
    }
}

fn unit_q() -> Settings {
    Settings { q: Some(1.0), ..Settings::default() }
}

#[test]
fn one_ant_marks_its_tour_both_ways_after_evaporation() {
    let expected = [
        (0, 1, 0.85),
        (1, 0, 0.85),
        (2, 1, 0.85),
        (2, 3, 0.85),
        (0, 3, 0.85),
        (0, 2, 0.75),
        (3, 1, 0.75),
    ];
    assert_trails(Variant::AntSystem, SHORTEST, Settings { ants: Some(1), ..unit_q() }, &expected);
}

#[test]
fn the_three_deposit_models_lay_their_own_amounts() {
    let once =
        |deposit| Settings { deposit: Some(deposit), update: Some(Update::Iteration), ..unit_q() };
    assert_trails(
        Variant::AntSystem,
        MIXED,
        once(Deposit::Cycle),
        &[(0, 1, 0.95 + 1.0 / 23.0), (0, 2, 0.75 + 1.0 / 23.0 + 1.0 / 21.0)],
    );
    assert_trails(
        Variant::AntSystem,
        MIXED,
        once(Deposit::Quantity),
        &[(0, 1, 0.75 + 3.0 / 2.0), (2, 0, 0.75 + 2.0 / 9.0)],
    );
    assert_trails(Variant::AntSystem, MIXED, once(Deposit::Density), &[(0, 1, 3.75), (2, 0, 2.75)]);
}

#[test]
fn density_by_default_evaporates_and_deposits_at_every_step() {
    // In each of the four steps, exactly one ant crosses each edge of the tour.
    let used = (0..4).fold(1.0, |trail, _| 0.75 * trail + 1.0);
    let settings = Settings { deposit: Some(Deposit::Density), ..unit_q() };
    assert_trails(
        Variant::AntSystem,
        SHORTEST,
        settings,
        &[(0, 1, used), (0, 3, used), (0, 2, 0.75f64.powi(4))],
    );
}

#[test]
fn one_way_trails_mark_only_the_direction_travelled() {
    let settings = Settings { one_way_trails: Some(true), ..unit_q() };
    assert_trails(
        Variant::AntSystem,
        SHORTEST,
        settings,
        &[(0, 1, 1.15), (3, 0, 1.15), (1, 0, 0.75)],
    );
}

#[test]
fn the_elite_adds_its_weight_on_the_best_tour() {
    let settings = Settings { elite_weight: Some(5.0), ..unit_q() };
    assert_trails(
        Variant::Elitist,
        MIXED,
        settings,
        &[(0, 1, 0.95 + 1.0 / 23.0 + 0.5), (0, 2, 0.75 + 1.0 / 23.0 + 1.0 / 21.0)],
    );
}

#[test]
fn ranked_ants_deposit_by_rank() {
    // Trails start at (4 + 3 + 2 + 1) / (0.25 * 10). The ant of length 23 is fourth, and lays nothing.
    let settings = Settings { ranks: Some(4), ..Settings::default() };
    assert_trails(
        Variant::Rank,
        MIXED,
        settings,
        &[(0, 1, 3.0 + (3.0 + 2.0 + 4.0) / 10.0), (0, 2, 3.0 + 1.0 / 21.0)],
    );
}

#[test]
fn max_min_keeps_trails_within_its_limits() {
    // The upper limit is 1 / (0.25 * 10), and the lower that times (1 - p) / p with p^4 = p_best.
    let with = |each: f64| Settings { p_best: Some(each.powi(4)), ..Settings::default() };
    assert_trails(Variant::MaxMin, MIXED, with(0.9), &[(0, 1, 0.4), (0, 2, 0.3)]);
    assert_trails(Variant::MaxMin, MIXED, with(0.55), &[(0, 1, 0.4), (0, 2, 0.4 * 0.45 / 0.55)]);
}

#[test]
fn the_colony_system_updates_only_the_best_tour_and_wears_used_trails_down() {
    // Trails start at 1 / (4 * 10), where the local rule leaves them.
    assert_trails(
        Variant::ColonySystem,
        MIXED,
        Settings::default(),
        &[(0, 1, 0.75 * 0.025 + 0.025), (0, 2, 0.025)],
    );

    let settings = Settings {
        iterations: Some(2),
        ants: Some(1),
        keep_trails: Some(true),
        ..Settings::default()
    };
    let plan = settings.complete(&Variant::ColonySystem.defaults(4, &settings, false)).unwrap();
    let trails = run(&mut Colony::new(&Led(SHORTEST), &plan).unwrap(), &plan, Control::default())
        .unwrap()
        .trails;
    let worn = 0.9 * (0.9 * 0.025 + 0.01) + 0.1 * 0.025;
    assert!((trails[0].2 - (0.9 * worn + 0.01)).abs() < 1e-12);
}
