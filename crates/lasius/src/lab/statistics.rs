//! Summaries and rank tests (Conover, Practical Nonparametric Statistics, 1999).

use statrs::distribution::{ChiSquared, ContinuousCDF, Normal, StudentsT};

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// With n - 1 in the denominator; 0 for a single value.
pub fn deviation(values: &[f64]) -> f64 {
    let shifted: Vec<f64> = values.iter().map(|value| value - values[0]).collect();
    let centre = mean(&shifted);
    (shifted.iter().map(|value| (value - centre).powi(2)).sum::<f64>()
        / (values.len().max(2) - 1) as f64)
        .sqrt()
}

/// The least value, the three quartiles and the greatest, of at least one value.
pub fn quartiles(values: &[f64]) -> [f64; 5] {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
        let place = share * (sorted.len() - 1) as f64;
        let (low, high) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
        low + place.fract() * (high - low)
    })
}

/// From 1 for the least. Values that differ only by rounding share their mean rank.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let tied = |&a: &usize, &b: &usize| {
        values[a] == values[b]
            || (values[a] - values[b]).abs() <= 1e-12 * values[a].abs().min(values[b].abs())
    };
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tie in order.chunk_by(tied) {
        tie.iter().for_each(|&index| ranks[index] = below as f64 + (tie.len() + 1) as f64 / 2.0);
        below += tie.len();
    }
    ranks
}

/// The two-sided p of Wilcoxon's rank-sum test, by the normal approximation with corrections for
/// ties and continuity.
pub fn rank_sum_test(first: &[f64], second: &[f64]) -> f64 {
    let ranks = ranks(&[first, second].concat());
    let (a, b, total) = (first.len() as f64, second.len() as f64, ranks.len() as f64);
    let centre = (total + 1.0) / 2.0;
    let variance = a * b / (total * (total - 1.0))
        * ranks.iter().map(|rank| (rank - centre).powi(2)).sum::<f64>();
    let excess = (ranks[..first.len()].iter().sum::<f64>() - a * centre).abs() - 0.5;
    if variance > 0.0 && excess > 0.0 {
        2.0 * Normal::standard().sf(excess / variance.sqrt())
    } else {
        1.0
    }
}

/// Holm's correction for making several tests at once.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut floor) = (vec![0.0; p_values.len()], 0.0f64);
    for (rank, index) in order.into_iter().enumerate() {
        floor = floor.max(p_values[index] * (p_values.len() - rank) as f64).min(1.0);
        adjusted[index] = floor;
    }
    adjusted
}

pub struct Friedman {
    pub mean_ranks: Vec<f64>,
    pub p_value: f64,
    /// Mean ranks further apart than this differ at the 5% level.
    pub critical_difference: f64,
}

/// Friedman's test. Each block holds one value of every rival, and lower is better.
pub fn friedman(blocks: &[Vec<f64>]) -> Friedman {
    let ranked: Vec<Vec<f64>> = blocks.iter().map(|block| ranks(block)).collect();
    let (count, rivals) = (blocks.len() as f64, blocks[0].len() as f64);
    let sums: Vec<f64> =
        (0..blocks[0].len()).map(|rival| ranked.iter().map(|block| block[rival]).sum()).collect();
    let centre = (rivals + 1.0) / 2.0;
    let spread: f64 = ranked.iter().flatten().map(|rank| (rank - centre).powi(2)).sum();
    let between: f64 = sums.iter().map(|sum| (sum - count * centre).powi(2)).sum();
    let chi_squared = ChiSquared::new(rivals - 1.0).ok().filter(|_| between > 0.0);
    let freedom = (count - 1.0) * (rivals - 1.0);
    let t = StudentsT::new(0.0, 1.0, freedom).map_or(f64::INFINITY, |t| t.inverse_cdf(0.975));
    Friedman {
        mean_ranks: sums.iter().map(|sum| sum / count).collect(),
        p_value: chi_squared
            .map_or(1.0, |chi_squared| chi_squared.sf((rivals - 1.0) * between / spread)),
        critical_difference: t * (2.0 * (count * spread - between).max(0.0) / freedom).sqrt()
            / count,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // The expected values are SciPy's mannwhitneyu (asymptotic) and friedmanchisquare.
    #[test]
    fn rank_tests_agree_with_scipy() {
        let p = rank_sum_test(&[1.0, 2.0, 2.0, 4.0, 7.0, 3.0], &[5.0, 7.0, 8.0, 4.0, 9.0]);
        assert!((p - 0.0345095704).abs() < 1e-9, "{p}");
        let blocks =
            [[1.0, 2.0, 3.0], [2.0, 2.0, 5.0], [1.0, 4.0, 3.0], [0.0, 1.0, 9.0], [3.0, 2.0, 4.0]];
        let test = friedman(&blocks.map(Vec::from));
        assert!((test.p_value - 0.0497870684).abs() < 1e-9, "{}", test.p_value);
        assert_eq!(test.mean_ranks, [1.3, 1.9, 2.8]);
    }

    #[test]
    fn equal_samples_show_no_difference() {
        assert_eq!(rank_sum_test(&[3.0; 5], &[3.0; 4]), 1.0);
        assert_eq!(friedman(&[vec![1.0, 1.0], vec![2.0, 2.0]]).p_value, 1.0);
        assert_eq!(deviation(&[0.1; 7]), 0.0);
    }

    #[test]
    fn summaries_match_hand_worked_values() {
        assert_eq!(holm(&[0.25, 0.0625, 0.375]), [0.5, 0.1875, 0.5]);
        assert_eq!(quartiles(&[4.0, 1.0, 3.0, 2.0]), [1.0, 1.75, 2.5, 3.25, 4.0]);
        assert_eq!(deviation(&[1.0, 3.0, 5.0]), 2.0);
    }
}
