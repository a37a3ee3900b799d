//! Ant System beside a plain scalar version of it, and beside the same tours as a user's problem.
//!
//!     cargo bench --bench ant_system -- DATA

use std::path::Path;
use std::time::Instant;

use lasius::custom::{self, Layout};
use lasius::route::{self, Problem};
use lasius::{Result, Settings};
use lasius_colony::random::stream;
use rand::RngExt;

/// The stated baseline: doubles, cached weights, a roulette over a shrinking list of unvisited
/// cities, and deposits in both directions, at the classroom setting.
fn plain_ant_system(costs: &[f64], stops: usize, ants: usize, iterations: u64) -> f64 {
    let appeal: Vec<f64> = costs.iter().map(|cost| cost.max(1e-9).powi(-5)).collect();
    let (mut trails, mut weights) = (vec![1.0; costs.len()], appeal.clone());
    let (mut random, mut best) = (stream(1, 0, 0), f64::INFINITY);
    let (mut tour, mut running): (Vec<usize>, _) = ((0..stops).collect(), vec![0.0; stops]);
    for _ in 0..iterations {
        trails.iter_mut().for_each(|trail| *trail *= 0.9);
        for _ in 0..ants {
            tour.swap(0, random.random_range(0..stops));
            for step in 1..stops {
                let row = &weights[tour[step - 1] * stops..][..stops];
                let mut total = 0.0;
                for (sum, &city) in running.iter_mut().zip(&tour[step..]) {
                    total += row[city];
                    *sum = total;
                }
                let point = random.random::<f64>() * total;
                let chosen =
                    running[..stops - step].iter().position(|&sum| sum > point).unwrap_or(0);
                tour.swap(step, step + chosen);
            }
            let legs =
                || tour.windows(2).map(|leg| (leg[0], leg[1])).chain([(tour[stops - 1], tour[0])]);
            let length: f64 = legs().map(|(from, to)| costs[from * stops + to]).sum();
            best = best.min(length);
            legs().for_each(|(from, to)| {
                trails[from * stops + to] += 100.0 / length;
                trails[to * stops + from] += 100.0 / length;
            });
        }
        weights
            .iter_mut()
            .zip(&trails)
            .zip(&appeal)
            .for_each(|((weight, trail), appeal)| *weight = trail * appeal);
    }
    best
}

struct Salesman<'a>(&'a [f64], usize);

impl custom::Problem for Salesman<'_> {
    type State = ();

    fn moves(&self) -> usize {
        self.1
    }

    fn layout(&self) -> Layout {
        Layout::Tour { symmetric: true }
    }

    fn desirability(&self, from: usize, to: usize) -> Result<f64> {
        Ok(if from == to { 0.0 } else { 1.0 / self.0[from * self.1 + to] })
    }

    fn cost(&self, tour: &[u32]) -> Result<f64> {
        Ok(self.layout().steps(tour, self.1).map(|(from, to)| self.0[from * self.1 + to]).sum())
    }
}

fn main() -> Result<()> {
    let data = std::env::args()
        .skip(1)
        .find(|word| !word.starts_with('-'))
        .expect("give the folder of instances");
    for (file, ants, iterations) in
        [("china/china31.csv", 50, 5000), ("tsplib/pr1002.tsp", 668, 20)]
    {
        let problem =
            Problem::read(Path::new(&data).join(file), &Default::default(), &Default::default())?;
        let stops = problem.stops();
        let costs: Vec<f64> =
            (0..stops * stops).map(|cell| problem.cost(cell / stops, cell % stops)).collect();
        let settings = |threads| Settings {
            method: Some("as".into()),
            ants: Some(ants),
            iterations: Some(iterations),
            seed: Some(1),
            threads: Some(threads),
            ..Settings::default()
        };
        let contenders: [(&str, &dyn Fn() -> Result<f64>); 4] = [
            ("plain scalar", &|| Ok(plain_ant_system(&costs, stops, ants, iterations))),
            ("lasius", &|| Ok(route::solve(&problem, &settings(1))?.cost)),
            ("lasius, two threads", &|| Ok(route::solve(&problem, &settings(2))?.cost)),
            ("a user's problem", &|| {
                Ok(custom::solve(&Salesman(&costs, stops), &settings(1))?.cost)
            }),
        ];
        for (name, contender) in contenders {
            let started = Instant::now();
            let cost = contender()?;
            let step =
                started.elapsed().as_secs_f64() * 1e9 / (stops * ants) as f64 / iterations as f64;
            println!("{file:20} {name:20} {step:6.1} ns a step, best {cost:.0}");
        }
    }
    Ok(())
}
