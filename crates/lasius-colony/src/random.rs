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

/// A generator of one word (wyrand), for ants whose whole step costs little more than a draw.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dice(pub u64);

impl Dice {
    #[inline(always)]
    pub fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0x8bb8_4b93_962e_acc9);
        product as u64 ^ (product >> 64) as u64
    }

    /// Above 0 and below 1.
    #[inline(always)]
    pub fn fraction(&mut self) -> f64 {
        ((self.roll() >> 12) as i64 as f64 + 0.5) / (1u64 << 52) as f64
    }
}
