//! One round: a colony of tours whose ants follow each other's trails until nothing is left to
//! gain. Its work comes as independent tasks, so that threads never change the result.

use lasius_colony::random::Stream;
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::chain::Chains;
use super::graph::Graph;
use super::pace::LARGEST_COLONY;
use super::scent::Scent;
use super::space::{Cost, Node, Space};
use super::tour::{Change, Tour};
use super::{annealing, ants, greedy};

/// Tours seeded in one iteration.
const SEEDING_BATCH: usize = 32;

#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Member {
    pub order: Vec<Node>,
    #[serde(skip)]
    pub length: Cost,
}

impl Member {
    pub fn new(space: &Space, order: Vec<Node>) -> Self {
        Self { length: space.length(&order), order }
    }
}

#[derive(Clone, Copy)]
pub enum Task {
    Seed,
    Follow {
        own: usize,
        partner: usize,
    },
    /// The search without trails: the next leg of one tour's annealing.
    Anneal,
}

#[derive(Default)]
pub struct Report {
    tour: Option<Member>,
    /// The best tour passed on the way, if that is not the one ended on.
    record: Option<Member>,
    changes: Vec<Change>,
    refused: Vec<f32>,
    kept: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Colony {
    size: usize,
    pheromone: bool,
    /// The first is the champion of earlier rounds. It takes what it can from the others, but
    /// they follow it only once they have settled, or they would all become copies of it.
    tours: Vec<Member>,
    united: bool,
    /// The gain that an ant must bring for each unit of entropy that it costs.
    price: f32,
    generation: usize,
    quiet_generations: usize,
    finished: bool,
    #[serde(skip)]
    scent: Option<Scent>,
}

impl Colony {
    pub fn new(size: usize, pheromone: bool, champion: Member) -> Self {
        Self {
            size,
            pheromone,
            tours: vec![champion],
            united: size <= knob!("UNITE", 2.0) as usize,
            price: if size <= knob!("UNITE", 2.0) as usize { 0.0 } else { f32::MAX },
            generation: 0,
            quiet_generations: 0,
            finished: false,
            scent: None,
        }
    }

    pub fn tours(&self) -> &[Member] {
        &self.tours
    }

    /// Works out again what a checkpoint leaves out, and returns whether the rest is sound.
    pub fn revive(&mut self, space: &Space) -> bool {
        let sized = (1..=LARGEST_COLONY).contains(&self.size)
            && (1..=self.size + 1).contains(&self.tours.len());
        let sound = sized && self.tours.iter().all(|tour| space.is_tour(&tour.order));
        self.tours
            .iter_mut()
            .filter(|_| sound)
            .for_each(|tour| tour.length = space.length(&tour.order));
        sound
    }

    pub fn best(&self) -> &Member {
        self.tours.iter().min_by_key(|tour| tour.length).expect("there is a champion")
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    fn is_seeded(&self) -> bool {
        self.tours.len() > if self.pheromone { self.size } else { 1 }
    }

    pub fn tasks(&mut self, random: &mut Stream) -> Vec<Task> {
        if self.finished {
            return Vec::new();
        } else if !self.pheromone {
            return vec![if self.is_seeded() { Task::Anneal } else { Task::Seed }];
        } else if !self.is_seeded() {
            return vec![Task::Seed; SEEDING_BATCH.min(self.size + 1 - self.tours.len())];
        }
        self.scent.get_or_insert_with(|| {
            let mut scent = Scent::new(self.tours[0].order.len(), self.tours.len());
            self.tours.iter().for_each(|tour| scent.lay(&tour.order));
            scent
        });
        let mut ring: Vec<usize> = (usize::from(!self.united)..self.tours.len()).collect();
        ring.shuffle(random);
        let champion = (!self.united).then(|| (0, random.random_range(1..self.tours.len())));
        let pairs = champion.into_iter().chain(crate::tours::circuit::around(&ring));
        pairs.map(|(own, partner)| Task::Follow { own, partner }).collect()
    }

    pub fn perform(&self, task: Task, graph: &Graph, random: &mut Stream) -> Report {
        let space = &graph.space;
        match task {
            Task::Seed => {
                let noise =
                    if self.size > 1 && self.pheromone { knob!("NOISE", 0.25) as f32 } else { 0.0 };
                let mut tour = Tour::new(space, greedy::tour(graph, &[], noise, random));
                let champion = (knob!("SKIP", 99.0) < 99.0)
                    .then(|| Tour::new(space, self.tours[0].order.clone()));
                let mut chains = Chains::new(graph);
                chains.optimise(&mut tour, knob!("DEPTH", 12.0) as usize, champion.as_ref());
                chains.bridge_all(&mut tour, knob!("DEPTH", 12.0) as usize);
                Report { tour: Some(Member::new(space, tour.order)), ..Report::default() }
            }
            Task::Follow { own, partner } => {
                let mut tour = Tour::new(space, self.tours[own].order.clone());
                let scent = self.scent.as_ref().expect("the trails are laid before ants leave");
                let price = if own == 0 { 0.0 } else { self.price };
                let (refused, kept) = ants::follow(
                    graph,
                    (scent, price),
                    &mut tour,
                    &self.tours[partner].order,
                    random,
                );
                let changes = tour.take_changes();
                let length = self.tours[own].length - tour.gained;
                let tour = (!changes.is_empty()).then_some(Member { order: tour.order, length });
                Report { tour, changes, refused, kept, record: None }
            }
            Task::Anneal => {
                let heat = 1.0 - self.generation as f64 / self.annealing_legs() as f64;
                let (tour, record) = annealing::leg(graph, &self.tours[1], heat, random);
                Report { tour: Some(tour), record, ..Report::default() }
            }
        }
    }

    fn annealing_legs(&self) -> usize {
        4 * self.size
    }

    pub fn absorb(&mut self, reports: impl Iterator<Item = (Task, Report)>) {
        let (mut refused, mut kept, mut followed) = (Vec::new(), 0, false);
        let best_before = self.tours[1..].iter().map(|tour| tour.length).min();
        for (task, report) in reports {
            match (task, report.tour) {
                (Task::Seed, tour) => self.tours.extend(tour),
                (Task::Follow { own, .. }, tour) => {
                    followed = true;
                    if let (Some(tour), Some(scent)) = (tour, &mut self.scent) {
                        report.changes.into_iter().for_each(|change| scent.change(change));
                        self.tours[own] = tour;
                    }
                    refused.extend(report.refused);
                    kept += report.kept;
                }
                (Task::Anneal, tour) => {
                    self.tours.splice(1.., tour);
                    if let Some(record) =
                        report.record.filter(|tour| tour.length < self.tours[0].length)
                    {
                        self.tours[0] = record;
                    }
                    self.generation += 1;
                    self.finished = self.generation >= self.annealing_legs();
                }
            }
        }
        if followed {
            let improved = self.tours[1..].iter().map(|tour| tour.length).min() < best_before;
            if knob!("LOG", 0.0) > 1.0 {
                let mean =
                    self.tours[1..].iter().map(|t| t.length as f64).sum::<f64>() / self.size as f64;
                let b = self.best().length as f64;
                eprintln!(
                    "  gen {} champ {:.4} mean {:.4} kept {} refused {} price {:.3}",
                    self.generation,
                    100.0 * (self.tours[0].length as f64 / b - 1.0),
                    100.0 * (mean / b - 1.0),
                    kept,
                    refused.len(),
                    self.price as f64 / (b / self.tours[0].order.len() as f64)
                );
            }
            self.review(refused, kept, improved);
        }
    }

    /// Lowers the price of entropy when too few ants can pay it, and notices the round's end.
    fn review(&mut self, mut refused: Vec<f32>, kept: usize, improved: bool) {
        self.generation += 1;
        let wanted = (knob!("SHARE", 0.6) * (refused.len() + kept) as f64) as usize;
        let lower = wanted.saturating_sub((knob!("KEPTW", 1.0) * kept as f64) as usize);
        if !refused.is_empty() && (lower > 0 || kept == 0) {
            let rank = lower.min(refused.len() - 1);
            self.price = *refused.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1;
        }
        let quiet =
            !improved && (kept + refused.len()) as f64 <= knob!("QUIET", 1.0) * self.size as f64;
        self.quiet_generations = if quiet { self.quiet_generations + 1 } else { 0 };
        if self.quiet_generations >= (knob!("PATIENCE", 2.0) as usize).min(self.size) {
            self.finished = self.united;
            (self.united, self.quiet_generations) = (true, 0);
        }
    }
}
