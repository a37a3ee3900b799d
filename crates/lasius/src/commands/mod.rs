//! Every solving command behind one interface, so that the command line, Python, studies and
//! tuning need no code for any of them.

mod route;

use std::io::{self, Write};
use std::path::Path;

use lasius_colony::{Control, Parameter, Result, Run, Settings, Values, ensure, invalid};
use lasius_report::{Chart, Exhibit, Frame, Scene};
use lasius_table::{Cell, Sheet, TABLE_FORMATS, extension, write_file};
use serde_json::Value;

pub use route::RouteTask;

pub const COMMANDS: [&Command; 1] = [&route::COMMAND];

/// Rows of a result's table that its report shows, and one more to tell that there are more.
const REPORT_ROWS: usize = 501;

pub struct Command {
    pub name: &'static str,
    pub about: &'static str,
    pub example: &'static str,
    /// What its file holds, if it reads one.
    pub file: Option<&'static str>,
    /// The options that shape the problem, and those of them that a beginner needs.
    pub options: &'static [&'static [Parameter]],
    pub basic_options: &'static [&'static str],
    pub methods: &'static [&'static str],
    /// The parameters that a method uses, at their defaults for a problem of some size.
    pub defaults: fn(usize, &Settings) -> Result<Settings>,
    pub load: fn(&Path, &Values) -> Result<Box<dyn Task>>,
}

impl Command {
    pub fn named(name: &str) -> Result<&'static Self> {
        COMMANDS
            .into_iter()
            .find(|command| command.name == name)
            .ok_or_else(|| invalid!("there is no command {name}"))
    }

    pub fn options(&self) -> impl Iterator<Item = &'static Parameter> {
        self.options.iter().copied().flatten()
    }
}

/// A problem, ready to be solved any number of times.
pub trait Task: Send + Sync {
    /// The parameters that the method in `given` uses, at their defaults.
    fn defaults(&self, given: &Settings) -> Result<Settings>;

    fn solve(&self, settings: &Settings, control: Control) -> Result<Box<dyn Answer>>;

    /// The formats that its answers can be written in, besides JSON and tables.
    fn own_formats(&self) -> &[&str] {
        &[]
    }
}

/// Something to show or save: the answer to a task, a study, or tuned settings.
pub trait Outcome: Send + Sync {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()>;

    /// The summary, as pairs of a label and a value.
    fn facts(&self) -> Vec<(String, String)>;

    fn sheet(&self) -> Sheet<'_>;

    /// The title, scene, charts and parameters.
    fn pictures(&self) -> Exhibit;

    /// Writes one of the task's own formats.
    fn write_own(&self, _path: &Path) -> Result<()> {
        Ok(())
    }

    fn exhibit(&self) -> Exhibit {
        let shown = |cell: &Cell| match cell {
            Cell::Number(number) => short_number(*number),
            Cell::Text(text) => text.to_string(),
        };
        let sheet = self.sheet();
        let table = sheet
            .lines()
            .take(1 + REPORT_ROWS)
            .map(|line| line.iter().map(shown).collect())
            .collect();
        Exhibit { facts: self.facts(), table, ..self.pictures() }
    }

    /// Writes the format of the extension, which [`check_format`] has accepted.
    fn write(&self, path: &Path) -> Result<()> {
        match extension(path).as_str() {
            "json" => write_file(path, |out| self.write_json(out)),
            format if TABLE_FORMATS.contains(&format) => self.sheet().write(path),
            _ => self.write_own(path),
        }
    }
}

pub trait Answer: Outcome {
    fn run(&self) -> &Run;

    /// What the ends of a trail are called.
    fn trail_ends(&self, from: u32, to: u32) -> [String; 2];

    fn trails(&self) -> Sheet<'_> {
        let trails = &self.run().trails;
        let row = move |index: usize| {
            let (from, to, trail) = trails[index];
            let [from, to] = self.trail_ends(from, to).map(|name| Cell::Text(name.into()));
            vec![from, to, Cell::Number(trail)]
        };
        Sheet {
            header: ["from", "to", "trail"].map(String::from).into(),
            rows: trails.len(),
            row: Box::new(row),
        }
    }
}

pub fn check_format(path: &Path, formats: &[&[&str]]) -> Result<()> {
    let formats = formats.concat();
    ensure!(
        formats.contains(&extension(path).as_str()),
        "cannot write {}: its name must end in .{}",
        path.display(),
        formats.join(", .")
    );
    Ok(())
}

pub(crate) fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// A number to seven digits, or whole if it is longer.
pub fn short_number(number: f64) -> String {
    let digits = number.abs().log10().floor();
    match number.abs() {
        0.0 => "0".into(),
        1e-4..1e15 => {
            let text = format!("{number:.*}", (6.0 - digits).max(0.0) as usize);
            if text.contains('.') {
                text.trim_end_matches('0').trim_end_matches('.').into()
            } else {
                text
            }
        }
        _ => format!("{number:.6e}"),
    }
}

/// A parameter's value as a user would type it.
pub fn spelled(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(on) => if *on { "on" } else { "off" }.into(),
        Value::Number(number) => number.to_string().trim_end_matches(".0").into(),
        other => other.to_string(),
    }
}

pub(crate) fn fact(label: &str, value: impl Into<String>) -> (String, String) {
    (label.into(), value.into())
}

pub(crate) fn run_fact(run: &Run) -> (String, String) {
    let Run { method, seed, iterations, seconds, stop_reason, .. } = run;
    let plural = if *iterations == 1 { "" } else { "s" };
    fact(
        "Run",
        format!(
            "method {method}, seed {seed}, {iterations} iteration{plural} in {seconds:.2} s; stopped: {}",
            stop_reason.word()
        ),
    )
}

/// Names in order, without the middle of a long list.
pub(crate) fn itinerary(count: usize, name: impl Fn(usize) -> String) -> String {
    let names = |range: std::ops::Range<usize>| range.map(&name).collect::<Vec<_>>().join(" → ");
    match count {
        ..=200 => names(0..count),
        _ => format!("{} → … {} more … → {}", names(0..10), count - 13, names(count - 3..count)),
    }
}

/// A run's curves and parameters, and `scene` with a frame for each of its snapshots.
pub(crate) fn pictures_of_run(
    title: String,
    run: &Run,
    quantity: &str,
    scene: Option<(Scene, bool)>,
) -> Exhibit {
    let scene = scene.map(|(mut scene, closed)| {
        let frame = |snapshot: &lasius_colony::Snapshot| Frame {
            iteration: snapshot.iteration,
            title: format!("Iteration {}: {}", snapshot.iteration, short_number(snapshot.cost)),
            line: snapshot
                .solution
                .iter()
                .chain(snapshot.solution.first().filter(|_| closed))
                .copied()
                .collect(),
            trails: snapshot.trails.clone(),
        };
        scene.frames = run.snapshots.iter().map(frame).collect();
        scene
    });
    let parameters =
        run.parameters.iter().map(|(name, value)| (name.replace('_', "-"), spelled(value)));
    let parameters = [fact("method", &run.method), fact("seed", run.seed.to_string())]
        .into_iter()
        .chain(parameters)
        .collect();
    Exhibit {
        title,
        scene,
        charts: vec![Chart::of_history(&run.history, quantity)],
        parameters,
        ..Exhibit::default()
    }
}
