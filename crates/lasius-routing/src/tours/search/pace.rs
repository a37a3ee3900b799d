//! How large each round's colonies and regions are. This follows from the problem's size alone,
//! never from the clock or the number of cores.

use super::space::{Geometry, Space};

pub const LARGEST_COLONY: usize = 1024;
/// The most nodes in all the tours of one colony, which bounds memory.
const COLONY_NODES: usize = 1 << 22;
/// Up to here one colony on the whole problem does better than colonies on regions.
const LARGEST_WHOLE: usize = 40_000;
/// Past this, even one search of the whole tour would delay the first answer too long.
const HUGE: usize = 150_000;
const FIRST_REGION: usize = 4096;

pub fn is_huge(space: &Space) -> bool {
    matches!(&space.geometry, Geometry::Points { at, .. } if at.len() > HUGE)
}

#[derive(Clone, Copy)]
pub struct Pace {
    /// Tours in each colony.
    pub colony: usize,
    pub regions: usize,
    /// Regions worked on side by side, so that small colonies too have tasks for many threads.
    pub abreast: usize,
}

impl Pace {
    pub fn of(space: &Space, round: u32, pheromone: bool) -> Self {
        // A huge problem first spends a round on single tours.
        let doublings = round.min(16) + u32::from(!is_huge(space));
        let region = FIRST_REGION << (doublings / 2).min(3);
        let regions = match &space.geometry {
            Geometry::Points { at, .. } if at.len() > LARGEST_WHOLE => at.len().div_ceil(region),
            _ => 1,
        };
        let nodes = space.len().div_ceil(regions);
        let colony = (1 << doublings).min(COLONY_NODES / nodes).min(LARGEST_COLONY);
        let tasks = if pheromone { colony } else { 1 };
        Self { colony, regions, abreast: (32 / tasks).min(16 * FIRST_REGION / region).max(1) }
    }

    /// Waves of regions are followed by one that takes an overview.
    pub fn waves(&self) -> usize {
        if self.regions == 1 { 1 } else { self.regions.div_ceil(self.abreast) + 1 }
    }
}
