//! Plain 3-opt for the textbook colonies: chains of a single move.

use super::chain::Chains;
use super::encoding::Encoding;
use super::survey::Survey;
use super::tour::Tour;
use crate::tours::circuit::Circuit;

pub struct ThreeOpt<'a> {
    encoding: Encoding<'a>,
    survey: Survey<'a>,
}

impl<'a> ThreeOpt<'a> {
    pub fn new(circuit: &'a Circuit) -> Self {
        let encoding = Encoding::new(circuit, f64::INFINITY);
        Self { survey: Survey::new(encoding.space.clone()), encoding }
    }

    pub fn improve(&self, order: &mut Vec<u32>) {
        let mut tour = Tour::new(&self.encoding.space, self.encoding.encode(order));
        Chains::new(&self.survey.graph).optimise(&mut tour, 1);
        *order = self.encoding.decode(&tour.order);
    }
}
