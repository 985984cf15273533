//! Scores on a continuous or finely graded scale.
//!
//! A rating is the item's value, plus its rater's bias, plus noise with its rater's variance. A
//! score is then the mean of the ratings less their biases, weighted by precision. Biases and
//! variances are found by expectation and maximisation, and are drawn towards the crowd's.

use kappa_agreement::{ItemId, RaterId, Rows};

use crate::blocs::Blocs;

/// The crowd's variance, and a bias of zero, count for this many of a rater's ratings.
const PRIOR_RATINGS: f64 = 5.0;
const ROUNDS: usize = 30;
/// No variance is below this share of the first guess, so that perfect raters divide nothing by 0.
const LEAST_VARIANCE: f64 = 1e-9;

pub(crate) struct Habits {
    pub biases: Vec<f64>,
    pub precisions: Vec<f64>,
}

/// Learns from the `judged` items. `gold` has each item's known value, or is empty.
pub(crate) fn fit(
    rows: Rows<ItemId, RaterId, f64>,
    blocs: &Blocs,
    judged: &[bool],
    gold: &[Option<f64>],
    start: &[f64],
) -> Habits {
    let mut habits = Habits {
        biases: vec![0.0; start.len()],
        precisions: start.to_vec(),
    };
    let mut floor = None;
    for _ in 0..ROUNDS {
        // Each rater's number of errors, their sum, and the expected sum of their squares.
        let mut sums = vec![[0.0; 3]; start.len()];
        for (item, row) in rows.iter().enumerate().filter(|&(item, _)| judged[item]) {
            let known = gold.get(item).copied().flatten();
            if known.is_none() && !blocs.is_seconded(row.ids.iter().copied()) {
                continue;
            }
            let (mut sum, mut total) = (0.0, 0.0);
            for (rater, value) in row.iter() {
                let weight = blocs.voices[rater.index()] * habits.precisions[rater.index()];
                sum += weight * (value - habits.biases[rater.index()]);
                total += weight;
            }
            // The first weights are no precisions, and say nothing of the item's variance.
            let doubt = f64::from(known.is_none() && floor.is_some()) / total;
            for (rater, value) in row.iter() {
                let error = value - known.unwrap_or(sum / total);
                let [count, errors, squares] = &mut sums[rater.index()];
                *count += 1.0;
                *errors += error;
                *squares += (error - habits.biases[rater.index()]).powi(2) + doubt;
            }
        }
        // The geometric mean, since a spammer's variance can be a hundred times a good rater's.
        let seen = sums
            .iter()
            .filter(|sums| sums[2] > f64::MIN_POSITIVE.sqrt());
        let logs: f64 = seen.clone().map(|sums| (sums[2] / sums[0]).ln()).sum();
        let crowd = (logs / seen.count().max(1) as f64).exp();
        let floor = *floor.get_or_insert(LEAST_VARIANCE * crowd);
        for (rater, [count, errors, squares]) in sums.into_iter().enumerate() {
            let variance = (squares + PRIOR_RATINGS * crowd) / (count + PRIOR_RATINGS);
            habits.biases[rater] = errors / (count + PRIOR_RATINGS);
            habits.precisions[rater] = variance.max(floor).recip();
        }
    }
    habits
}
