//! A rater's reliability: the kappa that the rater is expected to have with the truth.

use kappa_agreement::WeightMatrix;

use crate::posterior;

/// A reliability starts as the crowd's, which counts for this many items.
const PRIOR_ITEMS: f64 = 5.0;
/// Landis and Koch's upper bound of slight agreement.
const SLIGHT: f64 = 0.2;

/// The two halves of a weighted kappa, summed over a table of fractional counts.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Disagreement {
    pub items: f64,
    observed: f64,
    by_chance: f64,
}

impl Disagreement {
    pub fn of(table: &[f64], distances: &WeightMatrix) -> Self {
        let size = distances.size();
        let columns = posterior::class_totals(table, size);
        let mut sums = Self::default();
        let distances = distances.disagreements().chunks_exact(size);
        for (row, distances) in table.chunks_exact(size).zip(distances) {
            let total: f64 = row.iter().sum();
            sums.items += total;
            for ((count, column), distance) in row.iter().zip(&columns).zip(distances) {
                sums.observed += distance * count;
                sums.by_chance += distance * total * column;
            }
        }
        sums.by_chance /= sums.items.max(f64::MIN_POSITIVE);
        sums
    }

    /// Zero where nothing varies.
    pub fn kappa(&self) -> f64 {
        kappa(self.observed, self.by_chance)
    }

    /// The agreement beyond chance between two sets of raters, on the scale of the variation
    /// `within` each. Unlike their kappa, it does not fall when one set is stricter.
    pub fn correlation(&self, within: [&Self; 2]) -> f64 {
        let [first, second] = within.map(|set| set.by_chance / set.items);
        let covariance = (self.by_chance - self.observed) / self.items;
        covariance / (first * second).sqrt().max(1e-12)
    }
}

fn kappa(observed: f64, by_chance: f64) -> f64 {
    if by_chance > 1e-12 {
        (1.0 - observed / by_chance).clamp(-1.0, 1.0)
    } else {
        0.0
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Reliability {
    pub kappa: f64,
    pub standard_error: f64,
    /// The number of ratings that the rater was judged on.
    pub items: f64,
}

impl Reliability {
    /// The fourth power lets one rater at 0.8 outvote six at 0.5, and keeps raters who are about as
    /// good about equal.
    pub(super) fn vote_weight(&self) -> f64 {
        self.kappa.clamp(0.01, 0.95).powi(4)
    }
}

pub(crate) struct Reliabilities {
    pub raters: Vec<Reliability>,
    crowd: f64,
}

impl Reliabilities {
    /// From each rater's table of labels against believed classes.
    pub(super) fn new(tables: &[f64], distances: &WeightMatrix) -> Self {
        let sums: Vec<Disagreement> = (tables.chunks_exact(distances.size().pow(2)))
            .map(|table| Disagreement::of(table, distances))
            .collect();
        let total = |part: &dyn Fn(&Disagreement) -> f64| sums.iter().map(part).sum::<f64>();
        // Evidence is measured in chances to disagree: items that all have one grade give none.
        let per_item = (total(&|s| s.by_chance) / total(&|s| s.items).max(1.0)).max(1e-9);
        let prior = PRIOR_ITEMS * per_item;
        // Each rater counts by their evidence, but never as more than one.
        let crowd = kappa(
            total(&|s| s.observed / (s.by_chance + prior)),
            total(&|s| s.by_chance / (s.by_chance + prior)),
        );
        let judge = |sums: &Disagreement| {
            let observed = sums.observed + prior * (1.0 - crowd);
            let kappa = kappa(observed, sums.by_chance + prior);
            let items = sums.items.min(sums.by_chance / per_item) + PRIOR_ITEMS;
            Reliability {
                kappa,
                standard_error: ((1.0 - kappa * kappa) / items).sqrt(),
                items: sums.items,
            }
        };
        let raters = sums.iter().map(judge).collect();
        Self { raters, crowd }
    }

    pub fn vote_weights(&self) -> Vec<f64> {
        self.raters.iter().map(Reliability::vote_weight).collect()
    }

    /// Milder weights for a first vote, from gold items that may be few. Equal without any.
    pub(super) fn start_weights(&self) -> Vec<f64> {
        let weight = |rater: &Reliability| (SLIGHT + rater.kappa.max(0.0)).powi(2);
        self.raters.iter().map(weight).collect()
    }

    /// Whether each rater was tested, and surely agrees more than slightly.
    pub(super) fn proven(&self) -> Vec<bool> {
        let is_proven = |rater: &Reliability| {
            rater.items >= PRIOR_ITEMS && rater.kappa - 2.0 * rater.standard_error > SLIGHT
        };
        self.raters.iter().map(is_proven).collect()
    }

    /// Over the raters who could be judged; 0 if there are none.
    pub(super) fn mean_vote_weight(&self) -> f64 {
        let judged = self.raters.iter().filter(|rater| rater.items > 0.0);
        judged.clone().map(Reliability::vote_weight).sum::<f64>() / judged.count().max(1) as f64
    }

    /// Whether a rater's agreement is slight at best, and two standard errors below the crowd's.
    pub fn is_spammer(&self, rater: &Reliability) -> bool {
        rater.kappa < SLIGHT && rater.kappa + 2.0 * rater.standard_error < self.crowd
    }
}
