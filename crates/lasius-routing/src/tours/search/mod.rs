//! The default colony. `schedule` runs rounds of ever larger colonies; the rest are its tools.

macro_rules! knob {
    ($name:literal, $default:expr) => {{
        static VALUE: std::sync::OnceLock<f64> = std::sync::OnceLock::new();
        *VALUE.get_or_init(|| std::env::var($name).map_or($default, |v| v.parse().unwrap()))
    }};
}

mod annealing;
mod ants;
mod ascent;
mod assignment;
mod bound;
mod chain;
mod colony;
mod curve;
mod encoding;
mod forest;
mod graph;
mod greedy;
mod kdtree;
mod neighbours;
mod pace;
mod region;
mod rewiring;
mod scent;
mod schedule;
mod space;
mod survey;
mod tour;

mod three_opt;

pub(crate) use schedule::Schedule;
pub(crate) use three_opt::ThreeOpt;
