use std::f64::consts::TAU;

use lasius_colony::Settings;
use lasius_planning::continuous::{Minimum, Objective, Problem, Variable, minimize};

fn find(function: impl Objective, variables: Vec<Variable>, method: &str) -> Minimum {
    let settings = Settings { method: Some(method.into()), seed: Some(1), ..Settings::default() };
    minimize(&Problem::new(function, variables).unwrap(), &settings).unwrap()
}

fn cube(variables: usize) -> Vec<Variable> {
    vec![Variable::Real(-5.0, 5.0); variables]
}

#[test]
fn both_methods_reach_the_tolerance_on_a_bowl() {
    for method in ["default", "acor"] {
        let minimum = find(
            |x: &[f64]| x.iter().map(|x| (x - 1.0).powi(2)).sum::<f64>() - 0.5,
            cube(6),
            method,
        );
        assert!(minimum.cost + 0.5 < 1e-11, "{method}: {}", minimum.cost);
    }
}

#[test]
fn the_default_follows_a_curved_valley_and_escapes_ripples() {
    let rosenbrock = |x: &[f64]| {
        x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum()
    };
    assert!(find(rosenbrock, cube(8), "default").cost < 1e-11);
    let rastrigin =
        |x: &[f64]| x.iter().map(|x| (x - 2.0).powi(2) + 10.0 - 10.0 * (TAU * x).cos()).sum();
    assert!(find(rastrigin, cube(4), "default").cost < 1e-10);
}

#[test]
fn tiny_values_are_resolved_as_well_as_large_ones() {
    for scale in [1e-30, 1e30] {
        assert!(
            (find(move |x: &[f64]| scale * (x[0] - 3.0).powi(2), cube(1), "default").x[0] - 3.0)
                .abs()
                < 1e-5
        );
    }
}

#[test]
fn mixed_variables_bounds_and_forbidden_regions_are_honoured() {
    let variables = vec![
        Variable::Real(2.0, 9.0),
        Variable::Whole(-50, 50),
        Variable::Category(7),
        Variable::Real(4.0, 4.0),
    ];
    let function = |x: &[f64]| {
        if x[1] > 20.0 {
            f64::INFINITY
        } else {
            x[0] + (x[1] - 30.0).abs() + [3.0, 1.0, 4.0, 5.0, 9.0, 0.0, 6.0][x[2] as usize]
        }
    };
    let minimum = find(function, variables, "default");
    assert!(
        (minimum.x[0] - 2.0).abs() < 1e-9 && minimum.x[1..] == [20.0, 5.0, 4.0],
        "{:?}",
        minimum.x
    );
}

#[test]
fn flat_and_purely_categorical_functions_end() {
    assert_eq!(find(|_: &[f64]| 7.0, cube(3), "default").cost, 7.0);
    assert_eq!(
        find(|x: &[f64]| (x[0] - 2.0).abs(), vec![Variable::Category(4)], "default").x,
        [2.0]
    );
}

#[test]
fn nan_and_backward_bounds_are_errors() {
    let error =
        minimize(&Problem::new(|_: &[f64]| f64::NAN, cube(1)).unwrap(), &Settings::default())
            .unwrap_err();
    assert!(error.to_string().starts_with("the function is NaN at ["));
    assert!(Problem::new(|_: &[f64]| 0.0, vec![Variable::Real(1.0, 0.0)]).is_err());
}
