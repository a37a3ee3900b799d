//! Methods and parameter grids, times problems, times seeded runs.

use std::time::Instant;

use lasius_colony::random::fresh_seed;
use lasius_colony::{Declared, Result, Settings, StopReason, Values, ensure, invalid};
use serde::Serialize;
use serde_json::Value;

use super::statistics::{deviation, friedman, holm, mean, rank_sum_test};
use super::trials::{Measure, Runner, Subject, Trial, is_maximised, measure_all};

const MOST_TRIALS: usize = 1_000_000;

#[derive(Clone, Debug)]
pub struct Study {
    /// What all runs share. Run `r` has the seed `seed + r`.
    pub settings: Settings,
    /// Each setting to vary, with its values; every combination is run.
    pub vary: Vec<(String, Vec<Value>)>,
    pub runs: usize,
    /// The key of the result to compare.
    pub metric: String,
}

impl Default for Study {
    fn default() -> Self {
        Self { settings: Settings::default(), vary: Vec::new(), runs: 10, metric: "cost".into() }
    }
}

/// One combination of settings on one problem. Summaries are over the runs that found a solution.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Row {
    pub file: String,
    /// The varied settings that its method uses.
    pub settings: Values,
    /// The method and all its parameters.
    pub parameters: Values,
    pub best: Option<f64>,
    pub mean: Option<f64>,
    pub std: Option<f64>,
    pub worst: Option<f64>,
    /// Of one run, in the mean.
    pub seconds: f64,
    /// How far the mean is from the known optimum, in per cent.
    pub gap: Option<f64>,
    /// Of the rank-sum test against the problem's best row, with Holm's correction.
    pub p_value: Option<f64>,
    /// Among the combinations, over all problems and seeds; 1 is best.
    pub mean_rank: Option<f64>,
    /// Each finished run's value, or none if it found no solution.
    pub values: Vec<Option<f64>>,
    #[serde(skip)]
    pub(super) curves: Vec<Vec<[f64; 3]>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct StudyResult {
    pub metric: String,
    /// By problem, then in the order varied.
    pub rows: Vec<Row>,
    /// Of Friedman's test that all combinations do equally well.
    pub friedman_p_value: Option<f64>,
    pub method: Option<String>,
    pub seed: u64,
    /// Runs finished.
    pub iterations: usize,
    pub seconds: f64,
    pub stop_reason: StopReason,
    pub parameters: Values,
    #[serde(skip)]
    pub(super) combinations: usize,
}

/// A value turned so that lower is better, and no solution is worst.
pub(super) fn loss(metric: &str, value: Option<f64>) -> f64 {
    value.map_or(f64::INFINITY, |value| if is_maximised(metric) { -value } else { value })
}

impl Study {
    /// The full settings of each combination. Those that a method makes equal are run once.
    fn combinations(&self, subject: &Subject) -> Result<Vec<Values>> {
        let mut combinations = vec![self.settings.values()];
        for (name, values) in &self.vary {
            let name = name.replace('-', "_");
            let parameter = Settings::PARAMETERS.iter().find(|parameter| {
                parameter.name == name && !["seed", "threads"].contains(&parameter.name)
            });
            let parameter =
                parameter.ok_or_else(|| invalid!("vary: {name} is not a setting of a method"))?;
            ensure!(!values.is_empty(), "vary: {name} has no values");
            ensure!(
                combinations.len() * values.len() <= MOST_TRIALS / 100,
                "the study has over {} combinations",
                MOST_TRIALS / 100
            );
            let values =
                values.iter().map(|value| parameter.accept(value)).collect::<Result<Vec<_>>>()?;
            let with = |settings: &Values, value: &Value| {
                settings.clone().into_iter().chain([(name.clone(), value.clone())]).collect()
            };
            combinations = combinations
                .iter()
                .flat_map(|settings| values.iter().map(|value| with(settings, value)))
                .collect();
        }
        let mut distinct: Vec<Values> = Vec::new();
        for settings in &combinations {
            let settings = subject.applicable(settings)?;
            distinct.extend((!distinct.contains(&settings)).then_some(settings));
        }
        Ok(distinct)
    }

    pub fn run(&self, subjects: &[Subject], runner: &mut dyn Runner) -> Result<StudyResult> {
        let (started, seed) = (Instant::now(), self.settings.seed.unwrap_or_else(fresh_seed));
        ensure!(
            !subjects.is_empty() && self.runs > 0,
            "a study needs a problem and at least one run"
        );
        let combinations = self.combinations(&subjects[0])?;
        let count = (subjects.len() * combinations.len()).saturating_mul(self.runs);
        ensure!(count <= MOST_TRIALS, "{count} runs are over the limit of {MOST_TRIALS}");
        let (mut rows, mut first_trials) = (Vec::new(), Vec::new());
        for (index, subject) in subjects.iter().enumerate() {
            for settings in &combinations {
                let trial = Trial::new(index, settings, seed, &self.metric)?;
                let plan = trial.settings.complete(&subject.task.defaults(&trial.settings)?)?;
                let parameters = [("method".into(), plan.method.clone().into())]
                    .into_iter()
                    .chain(plan.parameters())
                    .collect();
                let varied = self.vary.iter().map(|vary| vary.0.replace('-', "_"));
                let settings = varied
                    .filter_map(|name| settings.get(&name).cloned().map(|value| (name, value)))
                    .collect();
                rows.push(Row {
                    file: subject.name.into(),
                    settings,
                    parameters,
                    ..Row::default()
                });
                first_trials.push(trial);
            }
        }
        // Seed by seed, so that an interrupted study has some runs of every row.
        let reseeded = |run: usize, trial: &Trial| {
            let seed = Some(seed.wrapping_add(run as u64) & i64::MAX as u64);
            Trial { settings: Settings { seed, ..trial.settings.clone() }, ..trial.clone() }
        };
        let trials: Vec<Trial> = (0..self.runs)
            .flat_map(|run| first_trials.iter().map(move |trial| reseeded(run, trial)))
            .collect();
        let measures = measure_all(runner, subjects, &trials)?;
        for (index, row) in rows.iter_mut().enumerate() {
            let own: Vec<&Measure> =
                measures[index..].iter().step_by(first_trials.len()).flatten().collect();
            self.summarise(row, &own, subjects[index / combinations.len()].optimum);
        }
        rows.chunks_mut(combinations.len()).for_each(|rivals| self.compare(rivals));

        let block = |measures: &[Option<Measure>]| {
            measures
                .iter()
                .map(|measure| Some(loss(&self.metric, measure.as_ref()?.value)))
                .collect()
        };
        let blocks: Vec<Vec<f64>> = measures.chunks(combinations.len()).filter_map(block).collect();
        let test = (blocks.len() > 1 && combinations.len() > 1).then(|| friedman(&blocks));
        for (index, row) in rows.iter_mut().enumerate() {
            row.mean_rank = test.as_ref().map(|test| test.mean_ranks[index % combinations.len()]);
        }
        let iterations = measures.iter().flatten().count();
        Ok(StudyResult {
            metric: self.metric.clone(),
            rows,
            friedman_p_value: test.map(|test| test.p_value),
            method: self.settings.method.clone(),
            seed,
            iterations,
            seconds: started.elapsed().as_secs_f64(),
            stop_reason: if iterations < count {
                StopReason::Interrupted
            } else {
                StopReason::Iterations
            },
            parameters: self.settings.values(),
            combinations: combinations.len(),
        })
    }

    fn summarise(&self, row: &mut Row, measures: &[&Measure], optimum: Option<f64>) {
        row.values = measures.iter().map(|measure| measure.value).collect();
        row.curves = measures.iter().map(|measure| measure.curve.clone()).collect();
        row.seconds = measures.iter().map(|measure| measure.seconds).sum::<f64>()
            / measures.len().max(1) as f64;
        let found: Vec<f64> = row.values.iter().flatten().copied().collect();
        let loss = |value: &f64| loss(&self.metric, Some(*value));
        row.best = found.iter().copied().min_by(|a, b| loss(a).total_cmp(&loss(b)));
        row.worst = found.iter().copied().max_by(|a, b| loss(a).total_cmp(&loss(b)));
        (row.mean, row.std) = row.best.map(|_| (mean(&found), deviation(&found))).unzip();
        row.gap = row
            .mean
            .zip(optimum.filter(|&optimum| optimum != 0.0))
            .map(|(mean, optimum)| 100.0 * (loss(&mean) - loss(&optimum)) / optimum.abs());
    }

    fn compare(&self, rivals: &mut [Row]) {
        let losses: Vec<Vec<f64>> = rivals
            .iter()
            .map(|row| row.values.iter().map(|&value| loss(&self.metric, value)).collect())
            .collect();
        let tested = (0..rivals.len()).filter(|&row| losses[row].len() > 1);
        let Some(leader) =
            tested.clone().min_by(|&a, &b| mean(&losses[a]).total_cmp(&mean(&losses[b])))
        else {
            return;
        };
        let others: Vec<usize> = tested.filter(|&row| row != leader).collect();
        let p_values: Vec<f64> =
            others.iter().map(|&row| rank_sum_test(&losses[row], &losses[leader])).collect();
        others
            .into_iter()
            .zip(holm(&p_values))
            .for_each(|(row, p_value)| rivals[row].p_value = Some(p_value));
    }
}
