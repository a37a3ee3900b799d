//! A plain genetic algorithm, the customary comparison: tournaments of three, order crossover
//! (Davis, 1985), inversion, and the best tour carried over.

use lasius_colony::random::Stream;
use lasius_colony::textbook::Solution;
use lasius_colony::{Halt, Outlook, Plan, Result, Search, Settings, Snapshot, Step, Turn, ensure};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::circuit::Circuit;

const MOST_GENES: usize = 100_000_000;

pub(crate) struct Genetic<'a> {
    circuit: &'a Circuit<'a>,
    plan: &'a Plan,
    /// A gene is a stop, or stops that fixed legs tie together.
    genes: Vec<Vec<u32>>,
    /// Orders of genes; the best comes first.
    population: Vec<Solution>,
}

impl<'a> Genetic<'a> {
    pub fn defaults() -> Settings {
        let (population, crossover, mutation) = (Some(100), Some(0.9), Some(0.2));
        Settings {
            method: Some("ga".into()),
            iterations: Some(1000),
            population,
            crossover,
            mutation,
            ..Settings::default()
        }
    }

    pub fn new(circuit: &'a Circuit, plan: &'a Plan, initial: Option<&[u32]>) -> Result<Self> {
        let size = plan.population.unwrap_or(0) * circuit.stops();
        ensure!(
            size <= MOST_GENES,
            "population times stops is {size}, over the limit of {MOST_GENES}"
        );
        let mut genes: Vec<Vec<u32>> = circuit
            .chains()
            .iter()
            .map(|chain| chain.iter().map(|&stop| stop as u32).collect())
            .collect();
        let mut gene_of = vec![None; circuit.stops()];
        genes.iter().zip(0..).for_each(|(gene, index)| {
            gene.iter().for_each(|&stop| gene_of[stop as usize] = Some(index))
        });
        for (gene, stop) in gene_of.iter_mut().zip(0..).filter(|(gene, _)| gene.is_none()) {
            *gene = Some(genes.len() as u32);
            genes.push(vec![stop]);
        }
        let mut search = Self { circuit, plan, genes, population: Vec::new() };
        if let Some(initial) = initial {
            let leads = |&stop: &u32| {
                gene_of[stop as usize].filter(|&gene| search.genes[gene as usize][0] == stop)
            };
            search.population.push(search.judge(initial.iter().filter_map(leads).collect()));
        }
        Ok(search)
    }

    fn express(&self, order: &[u32]) -> Vec<u32> {
        order.iter().flat_map(|&gene| &self.genes[gene as usize]).copied().collect()
    }

    pub fn best_tour(&self) -> Vec<u32> {
        self.express(&self.population[0].moves)
    }

    fn judge(&self, moves: Vec<u32>) -> Solution {
        Solution { cost: self.circuit.length(&self.express(&moves)), moves }
    }

    fn child(&self, random: &mut Stream) -> Vec<u32> {
        let mut parent = || {
            let rivals = [(); 3].map(|()| random.random_range(0..self.population.len()));
            &self.population[rivals.into_iter().min().unwrap_or(0)].moves
        };
        let (mother, father) = (parent(), parent());
        let stretch = |random: &mut Stream| {
            let [a, b] = [(); 2].map(|()| random.random_range(0..mother.len()));
            a.min(b)..a.max(b) + 1
        };
        let mut child = mother.clone();
        if random.random_bool(self.plan.crossover.unwrap_or(0.0)) {
            let kept = stretch(random);
            let mut inherited = vec![false; child.len()];
            child[kept.clone()].iter().for_each(|&gene| inherited[gene as usize] = true);
            let rest = father[kept.end..]
                .iter()
                .chain(&father[..kept.end])
                .filter(|&&gene| !inherited[gene as usize]);
            (kept.end..mother.len())
                .chain(0..kept.start)
                .zip(rest)
                .for_each(|(place, &gene)| child[place] = gene);
        }
        if random.random_bool(self.plan.mutation.unwrap_or(0.0)) {
            child[stretch(random)].reverse();
        }
        child
    }
}

impl Search for Genetic<'_> {
    fn step(&mut self, turn: &Turn) -> Result<Step, Halt> {
        let (size, elite) = (self.plan.population.unwrap_or(0), self.population.len().min(1));
        let children = turn.crew.map(size * self.genes.len() / 2, elite..size, |part| {
            let mut random = turn.stream(part);
            if turn.iteration > 0 {
                return self.judge(self.child(&mut random));
            }
            let mut order: Vec<u32> = (0..self.genes.len() as u32).collect();
            order.shuffle(&mut random);
            self.judge(order)
        });
        self.population.splice(elite.., children);
        self.population.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let best = self.population[0].cost;
        let mean = self.population.iter().map(|tour| tour.cost).sum::<f64>() / size as f64;
        let outlook = if self.circuit.is_trivial() { Outlook::Optimal } else { Outlook::Promising };
        Ok(Step { best, iteration_best: best, mean, outlook })
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.best_tour(), Vec::new())
    }

    fn trails(&self) -> Vec<(u32, u32, f64)> {
        Vec::new()
    }
}
