//! Sets of moves, and the shortlist that most choices are made from.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::choice::{Block, LANES};

pub const SHORTLIST: usize = 2 * LANES;
/// A set of up to this many moves fits two vectors, from which one shuffle fetches a shortlist's.
const SHUFFLED: usize = 1024;

/// A set of moves, one bit each.
#[derive(Clone, Debug)]
pub struct Options {
    pub words: Vec<u16>,
    pub count: usize,
    pub moves: usize,
}

impl Options {
    pub fn none(moves: usize) -> Self {
        // Spare room keeps the next ant's set off this one's cache lines.
        let mut words = vec![0; moves.max(SHUFFLED).div_ceil(LANES) + 64];
        words.truncate(words.len() - 64);
        Self { words, count: 0, moves }
    }

    pub fn fill(&mut self) {
        let (full, part) = (self.moves / LANES, self.moves % LANES);
        self.words[..full].fill(u16::MAX);
        self.words.get_mut(full).into_iter().for_each(|word| *word = (1 << part) - 1);
        self.count = self.moves;
    }

    #[inline(always)]
    pub fn contains(&self, choice: usize) -> bool {
        self.words[choice / LANES] >> (choice % LANES) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, choice: usize) {
        assert!(choice < self.moves, "move {choice} does not exist");
        self.count += usize::from(!self.contains(choice));
        self.words[choice / LANES] |= 1 << (choice % LANES);
    }

    #[inline(always)]
    pub fn remove(&mut self, choice: usize) {
        self.count -= usize::from(self.contains(choice));
        self.words[choice / LANES] &= !(1 << (choice % LANES));
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.moves).filter(|&choice| self.contains(choice))
    }
}

/// The most desirable moves from a place, and their weights.
#[derive(Clone, Default)]
pub struct Shortlist {
    pub weights: [Block; 2],
    /// For each move: the byte of a set that holds it, then which bit of that byte.
    lookup: [[u8; SHORTLIST]; 2],
    pub moves: [u32; SHORTLIST],
    count: usize,
    /// Whether it lists every move, in order.
    whole: bool,
    /// At least the sum of the weights that ants choose among besides these.
    pub rest: f32,
}

impl Shortlist {
    pub fn new(moves: &[u32], whole: bool) -> Self {
        let mut list =
            Self { count: moves.len(), whole, moves: [u32::MAX; SHORTLIST], ..Self::default() };
        for (slot, &choice) in moves.iter().enumerate() {
            list.moves[slot] = choice;
            list.lookup[0][slot] = (choice / 8) as u8 ^ u8::from(cfg!(target_endian = "big"));
            list.lookup[1][slot] = 1 << (choice % 8);
        }
        list
    }

    #[inline(always)]
    pub fn listed(&self) -> &[u32] {
        &self.moves[..self.count]
    }

    /// Moves the listed moves' weights out of a whole row's.
    #[inline(always)]
    pub fn take_weights(&mut self, row: &mut [f32]) {
        let own: &mut [f32] = bytemuck::cast_slice_mut(&mut self.weights);
        if self.whole {
            own[..row.len()].copy_from_slice(row);
            return row.fill(0.0);
        }
        for (weight, &choice) in own.iter_mut().zip(&self.moves[..self.count]) {
            *weight = std::mem::take(&mut row[choice as usize]);
        }
    }

    /// Sets a move's weight, if it is listed. No address depends on where, so nothing stalls.
    #[inline(always)]
    pub fn set_weight(&mut self, choice: usize, weight: f32) -> bool {
        let mut listed = 0;
        for (own, &each) in
            bytemuck::cast_slice_mut::<_, u32>(&mut self.weights).iter_mut().zip(&self.moves)
        {
            let mask = u32::from(each == choice as u32).wrapping_neg();
            *own = *own & !mask | weight.to_bits() & mask;
            listed |= mask;
        }
        listed != 0
    }

    /// Which of the listed moves are in a set.
    #[inline(always)]
    pub fn among<S: Simd>(&self, simd: S, set: &Options) -> [u16; 2] {
        let bits = if self.whole {
            return [set.words[0], set.words[1]];
        } else if set.moves <= SHUFFLED {
            let bytes: &[u8] = bytemuck::cast_slice(&set.words[..SHUFFLED / LANES]);
            let lookup = u8x64::from_slice(simd, self.lookup.as_flattened());
            let fetched = u8x64::from_slice(simd, &bytes[..64])
                .concat_swizzle_dyn(u8x64::from_slice(simd, &bytes[64..]), lookup);
            (fetched.split().0 & lookup.split().1).simd_ne(0).to_bitmask() as u32
        } else {
            let listed = self.listed().iter().rev();
            listed.fold(0, |bits, &choice| bits << 1 | u32::from(set.contains(choice as usize)))
        };
        [bits as u16, (bits >> LANES) as u16]
    }
}
