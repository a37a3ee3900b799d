//! From a path problem to a checked path, beside the exact answer.

use lasius_colony::{Control, Deposit, Error, Result, Run, Settings, ensure, run};
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use serde::Serialize;

use super::Problem;
use super::ants::Colony;

pub const METHODS: [&str; 2] = ["default", "simple"];

#[derive(Clone, Debug, Serialize)]
pub struct Path {
    pub cost: f64,
    /// The shortest possible, by Dijkstra's method. The ants never see it.
    pub exact_cost: f64,
    /// Positions in the input, or cells row by row.
    #[serde(skip)]
    pub nodes: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(flatten)]
    pub run: Run,
}

pub fn defaults(_size: usize, given: &Settings) -> Result<Settings> {
    let method = given.method_among(&METHODS)?;
    let common =
        Settings { pheromone: Some(true), alpha: Some(1.0), rho: Some(0.1), ..Settings::default() };
    let own = match method.as_str() {
        "simple" => Settings {
            iterations: Some(100),
            ants: Some(32),
            q: Some(1.0),
            initial_trail: Some(1.0),
            deposit: Some(Deposit::Cycle),
            ..common
        },
        _ => Settings { ants: Some(8), beta: Some(2.0), rho: Some(0.3), ..common },
    };
    Ok(Settings { method: Some(method), ..own })
}

/// The cost of a path, or the rule that it breaks.
pub fn check(problem: &Problem, nodes: &[usize]) -> Result<f64, String> {
    if (nodes.first(), nodes.last()) != (Some(&problem.from), Some(&problem.to)) {
        return Err("it does not join the two ends".into());
    }
    let step = |sum: f64, step: &[usize]| {
        let missing = || {
            format!("there is no way from {} to {}", problem.name(step[0]), problem.name(step[1]))
        };
        Ok(sum + problem.cost(step[0], step[1]).ok_or_else(missing)?)
    };
    nodes.windows(2).try_fold(0.0, step)
}

pub fn solve(problem: &Problem, settings: &Settings) -> Result<Path> {
    solve_with(problem, settings, Control::default())
}

pub fn solve_with(problem: &Problem, settings: &Settings, mut control: Control) -> Result<Path> {
    let settings = &control.begin(settings);
    let plan = settings.complete(&defaults(0, settings)?)?;
    ensure!(
        plan.deposit != Some(Deposit::Quantity),
        "deposit: a path's ants lay Q over its cost (cycle) or Q (density)"
    );
    let mut backwards = DiGraph::<(), f64>::with_capacity(problem.nodes(), problem.heads.len());
    let nodes: Vec<NodeIndex> = (0..problem.nodes()).map(|_| backwards.add_node(())).collect();
    for (from, &tail) in nodes.iter().enumerate() {
        problem
            .neighbours(from)
            .for_each(|(to, cost)| _ = backwards.add_edge(nodes[to], tail, cost));
    }
    let to_goal = dijkstra(&backwards, nodes[problem.to], None, |edge| *edge.weight());
    let (from, to) = (problem.name(problem.from), problem.name(problem.to));
    let unreachable = || Error::NoSolution(format!("{to} cannot be reached from {from}"));
    let exact_cost = *to_goal.get(&nodes[problem.from]).ok_or_else(unreachable)?;
    let hopeful = nodes.iter().map(|node| to_goal.contains_key(node)).collect();
    drop((backwards, to_goal));

    let mut colony = Colony::new(problem, &plan, hopeful);
    let run = run(&mut colony, &plan, control)?;
    let nodes: Vec<usize> = colony.best.moves.iter().map(|&node| node as usize).collect();
    let lost = |_| {
        Error::NoSolution(format!(
            "no ant reached {to}, though a path of cost {exact_cost} exists; try the default method"
        ))
    };
    let cost = check(problem, &nodes).map_err(lost)?;
    // The same path summed from its other end can differ in the last digit.
    let exact_cost = if cost <= exact_cost * (1.0 + 1e-12) { cost } else { exact_cost };
    Ok(Path { cost, exact_cost, nodes, notes: problem.notes.clone(), run })
}
