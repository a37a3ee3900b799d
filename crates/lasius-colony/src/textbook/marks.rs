//! Many tours' deposits, listed by place, so that threads can lay them on rows of their own.

use super::problem::Layout;
use crate::Crew;

const UNSET: u32 = u32::MAX;

#[derive(Default)]
pub struct Marks {
    /// For each tour and place, the next move and the one before.
    links: Vec<[u32; 2]>,
    amounts: Vec<f64>,
    places: usize,
    both_ways: bool,
}

impl Marks {
    /// Lists tours with their amounts. Returns false unless each has every place once.
    pub fn list(
        &mut self,
        tours: &[(&[u32], f64)],
        places: usize,
        both_ways: bool,
        crew: &Crew,
    ) -> bool {
        (self.places, self.both_ways) = (places, both_ways);
        self.amounts = tours.iter().map(|tour| tour.1).collect();
        self.links.resize(tours.len() * places, [UNSET; 2]);
        let listed = crew.map(
            tours.len() * places / 4,
            self.links.chunks_mut(places).zip(tours),
            |(links, (moves, _))| {
                links.fill([UNSET; 2]);
                for (place, choice) in (Layout::Tour { symmetric: both_ways }).steps(moves, places)
                {
                    links[place][0] = choice as u32;
                    links[choice][1] = place as u32;
                }
                moves.len() == places
                    && links.iter().fold(true, |all, link| all & (link[0] != UNSET))
            },
        );
        listed.into_iter().all(|whole| whole)
    }

    /// Adds the deposits, times `scale`, to the rows of trails from place `first` on.
    pub fn lay(&self, first: usize, rows: &mut [&mut [f64]], scale: f64) {
        for (links, amount) in self.links.chunks(self.places).zip(&self.amounts) {
            for (row, &[next, previous]) in rows.iter_mut().zip(&links[first..]) {
                row[next as usize] += amount * scale;
                if self.both_ways {
                    row[previous as usize] += amount * scale;
                }
            }
        }
    }
}
