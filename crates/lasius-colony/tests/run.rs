//! The run loop and the settings.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use lasius_colony::{
    Control, Halt, Outlook, Progress, Run, Search, Settings, Snapshot, Step, StopReason, Turn, run,
};

/// Its cost falls by one each iteration, and it settles at the tenth.
struct Countdown;

impl Search for Countdown {
    fn step(&mut self, turn: &Turn) -> Result<Step, Halt> {
        let (best, outlook) = (
            -(turn.iteration as f64),
            if turn.iteration >= 9 { Outlook::Settled } else { Outlook::Promising },
        );
        Ok(Step { best, iteration_best: best, mean: best, outlook })
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::default()
    }

    fn trails(&self) -> Vec<(u32, u32, f64)> {
        Vec::new()
    }
}

fn count_down(settings: Settings, control: Control) -> Run {
    run(&mut Countdown, &settings.complete(&Settings::default()).unwrap(), control).unwrap()
}

#[test]
fn each_rule_stops_the_run_with_its_reason() {
    let ending = |settings, control| {
        Some(count_down(settings, control)).map(|run| (run.iterations, run.stop_reason))
    };
    let (none, free) = (Settings::default, Control::default);
    assert_eq!(ending(none(), free()), Some((10, StopReason::Converged)));
    assert_eq!(
        ending(Settings { iterations: Some(25), ..none() }, free()),
        Some((25, StopReason::Iterations))
    );
    assert_eq!(
        ending(Settings { target: Some(-3.0), ..none() }, free()),
        Some((4, StopReason::Target))
    );
    assert_eq!(ending(Settings { time: Some(0.0), ..none() }, free()), Some((1, StopReason::Time)));
    assert_eq!(
        ending(none(), Control { cancel: Some(&AtomicBool::new(true)), ..free() }),
        Some((1, StopReason::Interrupted))
    );
    let mut observer = |progress: &Progress| {
        Ok(if progress.iteration == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    assert_eq!(
        count_down(none(), Control { observer: Some(&mut observer), ..Control::default() })
            .iterations,
        3
    );
}

#[test]
fn history_and_snapshots_stay_bounded_and_keep_both_ends() {
    let run = count_down(
        Settings { iterations: Some(100_003), snapshots: Some(7), ..Settings::default() },
        Control::default(),
    );
    assert!((1000..=2001).contains(&run.history.len()) && (4..=7).contains(&run.snapshots.len()));
    assert_eq!((run.history[0].iteration, run.history.last().unwrap().iteration), (1, 100_003));
    assert_eq!((run.snapshots[0].iteration, run.snapshots.last().unwrap().cost), (1, -100_002.0));
}

#[test]
fn settings_are_checked_against_their_range_and_the_method() {
    let defaults = Settings {
        method: Some("as".into()),
        rho: Some(0.1),
        ants: Some(50),
        iterations: Some(200),
        ..Settings::default()
    };
    let complete =
        |settings: Settings| settings.complete(&defaults).map_err(|error| error.to_string());
    let with_rho = |rho| complete(Settings { rho: Some(rho), ..Settings::default() });
    assert_eq!(with_rho(1.5).unwrap_err(), "rho: 1.5 is not a number from 0.0 to 1.0");
    assert!(with_rho(f64::NAN).unwrap_err().starts_with("rho: NaN"));
    assert_eq!(
        complete(Settings { q0: Some(0.5), ..Settings::default() }).unwrap_err(),
        "the method as does not use q0"
    );
    assert_eq!(
        complete(Settings { time: Some(1.0), ..Settings::default() }).unwrap().iterations,
        None
    );
    assert_eq!(
        complete(Settings { evaluations: Some(1000), ..Settings::default() }).unwrap().iterations,
        Some(20)
    );
    assert!(with_rho(0.5).unwrap().seed() < 1 << 32);
}
