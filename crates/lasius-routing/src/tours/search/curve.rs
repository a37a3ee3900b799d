//! Orders points along a Hilbert curve, so that those near in the order are near in space.

use crate::tours::metric::{Metric, Point, bounds};

/// Each `variant` turns the plane further, which moves the seams between the curve's stretches.
pub fn order(points: &[Point], metric: Metric, variant: u32) -> Vec<u32> {
    // The rational parametrisation of the circle gives the same bits on every platform.
    let slope = (f64::from(variant) * 0.618_033_988_749_895).fract();
    let (cosine, sine) = (1.0 - slope * slope, 2.0 * slope);
    let flat = |&[x, y, z]: &Point| {
        let (x, y) = if metric.is_spherical() { (y.atan2(x), z) } else { (x, y) };
        [cosine * x - sine * y, sine * x + cosine * y, 0.0]
    };
    let flat: Vec<Point> = points.iter().map(flat).collect();
    let [low, high] = bounds(&flat);
    let side = (high[0] - low[0]).max(high[1] - low[1]);
    let cell = |point: &Point, axis: usize| ((point[axis] - low[axis]) / side * 4.29e9) as u32;
    let key = |point| fast_hilbert::xy2h(cell(point, 0), cell(point, 1), 32);
    let mut keyed: Vec<(u64, u32)> = flat.iter().map(key).zip(0..).collect();
    // Ties go by position, which brings equal points together.
    let position = |index: u32| (points[index as usize].map(f64::to_bits), index);
    keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| position(a.1).cmp(&position(b.1))));
    keyed.into_iter().map(|(_, index)| index).collect()
}
