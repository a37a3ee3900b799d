//! The one kernel that picks among weighted, allowed options.
//!
//! Weights come in blocks of 16 whatever the processor's vectors hold, and sums have a fixed
//! order, so every instruction set gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, mask32x16};
use rand::Rng;
use smallvec::SmallVec;

use crate::random::Stream;

pub const LANES: usize = 16;
pub type Block = [f32; LANES];

/// A set of moves, one bit each.
#[derive(Clone, Debug)]
pub struct Options {
    pub words: Vec<u16>,
    pub count: usize,
    pub moves: usize,
}

impl Options {
    /// Has room for one move more, which is never allowed and pads lists of moves.
    pub fn none(moves: usize) -> Self {
        Self { words: vec![0; moves / LANES + 1], count: 0, moves }
    }

    #[inline(always)]
    pub fn contains(&self, choice: usize) -> bool {
        self.words[choice / LANES] >> (choice % LANES) & 1 == 1
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.moves).filter(|&choice| self.contains(choice))
    }

    /// Which of up to 16 listed moves are in the set.
    #[inline(always)]
    pub fn among(&self, listed: &[u32]) -> u16 {
        listed
            .iter()
            .rev()
            .fold(0, |bits, &choice| bits << 1 | u16::from(self.contains(choice as usize)))
    }
}

/// Two independent fractions from 0 up to but not including 1.
#[inline(always)]
pub fn fractions(bits: u64) -> [f32; 2] {
    [bits >> 40, bits >> 8 & 0xff_ffff].map(|part| part as i32 as f32 / (1 << 24) as f32)
}

/// A roulette wheel over the allowed weights. It picks a lane first, then a block in that lane.
pub struct Wheel<'a, S: Simd> {
    weights: &'a [Block],
    allowed: &'a [u16],
    lane_sums: f32x16<S>,
    running: f32x16<S>,
}

#[inline(always)]
fn masked<S: Simd>(simd: S, block: &Block, allowed: u16) -> f32x16<S> {
    let mask = mask32x16::from_bitmask(simd, allowed.into());
    mask.select(f32x16::load_array_ref(simd, block), f32x16::splat(simd, 0.0))
}

impl<'a, S: Simd> Wheel<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, weights: &'a [Block], allowed: &'a [u16]) -> Self {
        let mut lane_sums = f32x16::splat(simd, 0.0);
        for (block, &bits) in weights.iter().zip(allowed) {
            lane_sums += masked(simd, block, bits);
        }
        let mut running = lane_sums;
        running += running.shift_elements_right::<1>(0.0);
        running += running.shift_elements_right::<2>(0.0);
        running += running.shift_elements_right::<4>(0.0);
        running += running.shift_elements_right::<8>(0.0);
        Self { weights, allowed, lane_sums, running }
    }

    #[inline(always)]
    pub fn total(&self) -> f32 {
        self.running.as_array()[LANES - 1]
    }

    /// The option at `point`, which is below the total; `within` is another random fraction.
    #[inline(always)]
    pub fn pick(&self, point: f32, within: f32) -> usize {
        let weighty = self.lane_sums.simd_gt(0.0).to_bitmask();
        let beyond = self.running.simd_gt(point).to_bitmask() & weighty;
        // Rounding can leave the point past the last lane that has any weight.
        let lane = if beyond == 0 { 63 - weighty.leading_zeros() } else { beyond.trailing_zeros() };
        let lane = lane as usize % LANES;
        if self.weights.len() == 1 {
            return lane;
        }
        let point = within * self.lane_sums.as_array()[lane];
        let (mut sum, mut passed) = (0.0, 0);
        for (block, &bits) in self.weights[..self.weights.len() - 1].iter().zip(self.allowed) {
            sum += f32::from_bits(block[lane].to_bits() * u32::from(bits >> lane & 1));
            passed += usize::from(sum <= point);
        }
        passed * LANES + lane
    }
}

/// Draws one of a few options in proportion to `weights`, or evenly if none has any weight.
pub fn roulette(weights: &[f64], random: &mut Stream) -> usize {
    let most = weights.iter().copied().fold(0.0, f64::max);
    let mut blocks = SmallVec::<[Block; 1]>::from_elem([0.0; LANES], weights.len().div_ceil(LANES));
    for (slot, &weight) in blocks.as_flattened_mut().iter_mut().zip(weights) {
        *slot = if weight == most { 1.0 } else { (weight / most) as f32 };
    }
    let allowed = SmallVec::<[u16; 4]>::from_elem(u16::MAX, blocks.len());
    let [point, within] = fractions(random.next_u64());
    dispatch!(Level::baseline(), simd => {
        let wheel = Wheel::new(simd, &blocks, &allowed);
        wheel.pick(point * wheel.total(), within)
    })
}

/// The first allowed option with the largest weight, and that weight.
#[inline(always)]
pub fn heaviest<S: Simd>(simd: S, weights: &[Block], allowed: &[u16]) -> (usize, f32) {
    let mut most = f32x16::splat(simd, 0.0);
    for (block, &bits) in weights.iter().zip(allowed) {
        most = most.max(masked(simd, block, bits));
    }
    let most = most.reduce_max();
    let mut found = 0;
    for (index, (block, &bits)) in weights.iter().zip(allowed).enumerate().rev() {
        let equal = f32x16::load_array_ref(simd, block).simd_eq(most).to_bitmask() as u16 & bits;
        found = if equal == 0 { found } else { index * LANES + equal.trailing_zeros() as usize };
    }
    (found, most)
}
