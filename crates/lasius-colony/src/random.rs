//! Random streams that depend on where they are used, never on the thread that uses them.

use rand::rngs::{SysRng, Xoshiro256PlusPlus};
use rand::{Rng, SeedableRng, TryRng};

pub type Stream = Xoshiro256PlusPlus;

/// The stream of one part (an ant, a tour, a region) of one iteration.
pub fn stream(seed: u64, iteration: u64, part: usize) -> Stream {
    let scramble = |value| Stream::seed_from_u64(value).next_u64();
    Stream::seed_from_u64(scramble(scramble(seed) ^ iteration) ^ part as u64)
}

/// A seed below 2^32, so that TOML and JavaScript keep it.
pub fn fresh_seed() -> u64 {
    SysRng.try_next_u32().expect("the system has a source of randomness").into()
}
