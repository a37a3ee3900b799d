//! The double bridge (Goss, Aron, Deneubourg and Pasteels, 1989).
//!
//! Two routes join nest and food. They share a stem of length 1 at each end. Ants move one unit a
//! tick, mark each unit that they finish, and choose at a fork by the marks on the first unit of
//! each branch.

use std::collections::VecDeque;

use lasius_colony::Kind::{Text, Whole};
use lasius_colony::{
    Control, Halt, Outlook, Result, Run, Search, Settings, Snapshot, Step, Thinned, Turn, invalid,
    parameters, roulette, run,
};
use serde::Serialize;

/// When all ants mark alike, the short route leads only for a moment and often loses. So by
/// default a branch gets fewer marks the longer it is, as from real *Lasius niger*.
pub const METHODS: [&str; 3] = ["default", "deneubourg", "proportional"];
const LONGEST_ROUTE: usize = 1000;
/// The share is taken over this many round trips of the longer route.
const WINDOW_TRIPS: usize = 4;

parameters! {
    pub struct Options {
        /// The lengths of the two routes from nest to food (default: 4,6)
        lengths: String = "A,B" Text;
        /// The tick at which the short route opens (default: from the start)
        opens_at: u64 = "TICK" Whole(0, 1 << 50);
    }
}

#[derive(Clone, Debug)]
pub struct Bridge {
    /// The short route first.
    pub lengths: [usize; 2],
    pub opens_at: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Traffic {
    /// The share of the latest choices at the forks that fell on the short route.
    pub short_share: f64,
    pub lengths: [usize; 2],
    /// That share over time, as pairs of a tick and the share.
    pub shares: Vec<[f64; 2]>,
    #[serde(flatten)]
    pub run: Run,
}

/// A branch is chosen in proportion to (k + marks)^h, where k is the initial trail and h is alpha.
pub fn defaults(_size: usize, given: &Settings) -> Result<Settings> {
    let method = given.method_among(&METHODS)?;
    let nonlinear = method != "proportional";
    Ok(Settings {
        method: Some(method),
        iterations: Some(500),
        pheromone: Some(true),
        ants: Some(20),
        rho: Some(0.0),
        alpha: nonlinear.then_some(2.0),
        initial_trail: nonlinear.then_some(20.0),
        ..Settings::default()
    })
}

impl Bridge {
    pub fn new(options: &Options) -> Result<Self> {
        let text = options.lengths.as_deref().unwrap_or("4,6");
        let length = |part: &str| {
            part.trim().parse().ok().filter(|length| (3..=LONGEST_ROUTE).contains(length))
        };
        let lengths = text.split([',', '，']).map(length).collect::<Option<Vec<usize>>>();
        let Some(&[a, b]) = lengths.as_deref() else {
            return Err(invalid!(
                "lengths: {text} is not two whole numbers from 3 to {LONGEST_ROUTE}, such as 4,6"
            ));
        };
        Ok(Self { lengths: [a.min(b), a.max(b)], opens_at: options.opens_at.unwrap_or(0) })
    }

    /// The places along a route, as numbered in trails: 0 is the nest, 1 and 2 are the forks,
    /// 3 is the food, and the branches' inner places follow.
    pub fn places(&self, route: usize) -> Vec<u32> {
        let first = 4 + route * (self.lengths[0] - 3);
        let inner = (first..first + self.lengths[route] - 3).map(|place| place as u32);
        [0, 1].into_iter().chain(inner).chain([2, 3]).collect()
    }

    pub fn simulate(&self, settings: &Settings, control: Control) -> Result<Traffic> {
        let plan = settings.complete(&defaults(0, settings)?)?;
        let mut colony = Colony {
            bridge: self,
            settings: &plan,
            ants: vec![Ant { route: 0, place: 0, outbound: true }; plan.ants.unwrap_or(0)],
            marks: self.lengths.map(|length| vec![0.0; length]),
            choices: VecDeque::new(),
            share: 0.5,
            shares: Thinned::default(),
        };
        let run = run(&mut colony, &plan, control)?;
        Ok(Traffic {
            short_share: colony.share,
            lengths: self.lengths,
            shares: colony.shares.records,
            run,
        })
    }
}

#[derive(Clone, Copy)]
struct Ant {
    route: usize,
    /// Units from the nest.
    place: usize,
    outbound: bool,
}

struct Colony<'a> {
    bridge: &'a Bridge,
    settings: &'a Settings,
    ants: Vec<Ant>,
    /// On each unit of each route.
    marks: [Vec<f64>; 2],
    /// How many chose each route, in each of the latest ticks.
    choices: VecDeque<[u32; 2]>,
    share: f64,
    shares: Thinned<[f64; 2]>,
}

impl Search for Colony<'_> {
    fn step(&mut self, turn: &Turn) -> Result<Step, Halt> {
        let (lengths, tick) = (self.bridge.lengths, turn.iteration + 1);
        let Settings { rho, alpha, initial_trail, pheromone, .. } = *self.settings;
        self.marks.iter_mut().flatten().for_each(|marks| *marks *= 1.0 - rho.unwrap_or(0.0));
        let graded = self.settings.method.as_deref() == Some(METHODS[0]);
        let amounts = lengths
            .map(|length| if graded { (lengths[0] - 2) as f64 / (length - 2) as f64 } else { 1.0 });
        for ant in &mut self.ants {
            self.marks[ant.route][ant.place - usize::from(!ant.outbound)] += amounts[ant.route];
            ant.place = if ant.outbound { ant.place + 1 } else { ant.place - 1 };
            ant.outbound ^= ant.place == 0 || ant.place == lengths[ant.route];
        }
        let exponent = if pheromone == Some(false) { 0.0 } else { alpha.unwrap_or(1.0) };
        let (mut random, mut chosen) = (turn.stream(0), [0; 2]);
        for ant in &mut self.ants {
            let fork = |route: usize| if ant.outbound { 1 } else { lengths[route] - 1 };
            if ant.place == fork(ant.route) {
                let scents = [0, 1].map(|route| {
                    initial_trail.unwrap_or(0.0)
                        + self.marks[route][fork(route) - usize::from(!ant.outbound)]
                });
                let weights = scents.map(|scent| {
                    (scent / scents[0].max(scents[1]).max(f64::MIN_POSITIVE)).powf(exponent)
                });
                let route =
                    if tick < self.bridge.opens_at { 1 } else { roulette(&weights, &mut random) };
                (ant.route, ant.place) = (route, fork(route));
                chosen[route] += 1;
            }
        }
        self.choices.push_front(chosen);
        self.choices.truncate(2 * WINDOW_TRIPS * lengths[1]);
        let [short, long] = [0, 1]
            .map(|route| self.choices.iter().map(|chosen| f64::from(chosen[route])).sum::<f64>());
        self.share = short / (short + long);
        self.shares.offer(turn.iteration, 2000, || [tick as f64, self.share]);
        let best = lengths[usize::from(tick < self.bridge.opens_at)] as f64;
        let mean = self.share * lengths[0] as f64 + (1.0 - self.share) * lengths[1] as f64;
        Ok(Step { best, iteration_best: best, mean, outlook: Outlook::Promising })
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.bridge.places(usize::from(self.share < 0.5)), self.trails())
    }

    fn trails(&self) -> Vec<(u32, u32, f64)> {
        let branch = |route: usize| {
            let places = self.bridge.places(route);
            (1..places.len() - 2)
                .map(move |unit| (places[unit], places[unit + 1], self.marks[route][unit]))
        };
        branch(0).chain(branch(1)).collect()
    }
}
