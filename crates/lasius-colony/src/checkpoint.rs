//! All that a run needs to go on after a kill with the answer it would have had.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::history::Thinned;
use crate::{Plan, Progress, Result, Snapshot, Values, ensure, invalid};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    lasius_checkpoint: u32,
    method: Option<String>,
    seed: u64,
    parameters: Values,
    problem: u64,
    best: Vec<u32>,
    pub(crate) record: Record,
    pub(crate) state: Box<RawValue>,
}

/// What the run loop has noted so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub last: Option<Progress>,
    pub settled: bool,
    pub history: Thinned<Progress>,
    pub snapshots: Thinned<Snapshot>,
}

impl Checkpoint {
    pub(crate) fn new(
        plan: &Plan,
        problem: u64,
        best: Vec<u32>,
        record: Record,
        state: Box<RawValue>,
    ) -> Self {
        let (method, seed, parameters) = (plan.method.clone(), plan.seed(), plan.parameters());
        Self { lasius_checkpoint: FORMAT, method, seed, parameters, problem, best, record, state }
    }

    pub fn from_json(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            lasius_checkpoint: u32,
        }
        let unreadable = |error| invalid!("this is not a whole lasius checkpoint ({error})");
        let version =
            serde_json::from_slice::<Version>(json).map_err(unreadable)?.lasius_checkpoint;
        ensure!(version <= FORMAT, "checkpoint format {version} needs a newer lasius");
        serde_json::from_slice(json).map_err(unreadable)
    }

    /// The best solution so far, in the search's own terms.
    pub fn best(&self) -> &[u32] {
        &self.best
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn check(&self, plan: &Plan, problem: u64) -> Result<()> {
        ensure!(self.problem == problem, "the checkpoint belongs to another problem");
        let parameters = plan.parameters();
        let same = self.parameters.iter().all(|(name, value)| parameters.get(name) == Some(value));
        ensure!(
            same && self.method == plan.method && self.seed == plan.seed(),
            "the checkpoint was made with other settings: method {}, seed {}, {}",
            self.method.as_deref().unwrap_or_default(),
            self.seed,
            serde_json::Value::from(self.parameters.clone())
        );
        Ok(())
    }
}

/// A hash that stays the same in every release, to tell problems apart (FNV-1a over words).
pub fn fingerprint(words: impl IntoIterator<Item = u64>) -> u64 {
    let mix = |hash: u64, word: u64| ((hash ^ word).wrapping_mul(0x100_0000_01b3)).rotate_left(23);
    words.into_iter().fold(0xcbf2_9ce4_8422_2325, mix)
}
