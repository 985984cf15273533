//! Sparse least squares over a 0/1 matrix with a free offset: the paper's equation 5.

use nalgebra::DVector;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::error::Error;

/// Sums of targets are kept as multiples of this, so that they do not depend on the row order.
const QUANTUM: f64 = 1.0 / (1_u64 << 60) as f64;

/// The system `w = A r + b e`, where each row of `A` marks the rules of one word.
///
/// Words with the same rules share a row, so the cost of solving grows with the distinct words.
/// [`LinearRegression`](crate::LinearRegression) builds one from rated words; use it directly
/// when the rules are numbered already.
///
/// ```
/// use gradation_models::RuleSystem;
///
/// let mut system = RuleSystem::new(2)?;
/// system.push(&[0], 2.0)?;
/// system.push(&[1], 3.0)?;
/// system.push(&[0, 1], 4.0)?;
/// let solution = system.solve()?;
/// assert!((solution.offset - 1.0).abs() < 1e-9);
/// assert!((solution.scores[1] - 2.0).abs() < 1e-9);
/// # Ok::<(), gradation_models::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct RuleSystem {
    rules: usize,
    rows: FxHashMap<SmallVec<u32, 4>, (u64, i128)>,
}

/// The least-squares solution of a [`RuleSystem`] whose rule scores have the smallest norm.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct RuleSolution {
    /// `r`: each rule's score; 0 for a rule that is in no row.
    pub scores: Vec<f64>,
    /// `b`: the offset, which does not count towards the norm.
    pub offset: f64,
}

impl RuleSystem {
    /// The most rules in a system.
    pub const MAX_RULES: usize = 10_000_000;
    /// The largest magnitude of a target.
    pub const MAX_TARGET: f64 = crate::error::MAX_SCORE;

    /// An empty system over rules numbered from 0 to `rules - 1`.
    ///
    /// # Errors
    /// [`Error::Limit`] past [`Self::MAX_RULES`].
    pub fn new(rules: usize) -> Result<Self, Error> {
        Error::limit("rules", rules, Self::MAX_RULES)?;
        Ok(Self {
            rules,
            rows: FxHashMap::default(),
        })
    }

    /// Adds a word: the numbers of its rules, and its rating. A repeated rule counts once.
    ///
    /// # Errors
    /// [`Error::RuleNumber`] for a rule that the system lacks; [`Error::Score`] for a target that
    /// is NaN or beyond [`Self::MAX_TARGET`].
    pub fn push(&mut self, rules: &[u32], target: f64) -> Result<(), Error> {
        if let Some(&number) = rules.iter().find(|&&rule| rule as usize >= self.rules) {
            return Err(Error::RuleNumber {
                number,
                rules: self.rules,
            });
        }
        Error::check_score(target)?;
        let mut key = SmallVec::from(rules);
        key.sort_unstable();
        key.dedup();
        let (count, sum) = self.rows.entry(key).or_default();
        *count += 1;
        *sum += (target / QUANTUM) as i128;
        Ok(())
    }

    /// Solves the system as far as rounding allows.
    ///
    /// # Errors
    /// As [`Self::solve_within`].
    pub fn solve(&self) -> Result<RuleSolution, Error> {
        self.solve_within(1e-12)
    }

    /// Solves until the gradient has shrunk to `tolerance` times its size at zero.
    ///
    /// Centring the columns removes the offset. Conjugate gradients on the normal equations,
    /// started from zero, never leave the row space, which is what makes the norm minimal; a
    /// preconditioner would lose that.
    ///
    /// # Errors
    /// [`Error::NoExamples`] without rows; [`Error::NoConvergence`] if the tolerance is not met.
    pub fn solve_within(&self, tolerance: f64) -> Result<RuleSolution, Error> {
        if self.rows.is_empty() {
            return Err(Error::NoExamples);
        }
        let normal = NormalEquations::new(self);
        let mut scores = DVector::zeros(self.rules);
        let mut residual = normal.right_side.clone();
        let mut direction = residual.clone();
        let mut product = DVector::zeros(self.rules);
        let mut size = residual.norm_squared();
        // Below the second term the residual is rounding error, which points out of the row space.
        let goal = (tolerance.powi(2) * size).max((1e-14 * normal.magnitude).powi(2));
        let iterations = 1000 + 20 * self.rules.min(self.rows.len());
        for _ in 0..iterations {
            if size <= goal {
                let offset = normal.mean - normal.occurrences.dot(&scores) / normal.words;
                return Ok(RuleSolution {
                    scores: scores.data.into(),
                    offset,
                });
            }
            normal.multiply(&direction, &mut product);
            let step = size / direction.dot(&product);
            scores.axpy(step, &direction, 1.0);
            residual.axpy(-step, &product, 1.0);
            let previous = std::mem::replace(&mut size, residual.norm_squared());
            direction.axpy(1.0, &residual, size / previous);
        }
        Err(Error::NoConvergence { iterations })
    }
}

/// `AᵀA r = Aᵀw` for centred `A` and `w`. Short rows, which nearly all words have, are stored as
/// their part of `AᵀA`; a long row would add quadratically many entries and stays a row.
struct NormalEquations {
    diagonal: DVector<f64>,
    pairs: Vec<(u32, u32, f64)>,
    long_rows: Vec<(SmallVec<u32, 4>, f64)>,
    occurrences: DVector<f64>,
    right_side: DVector<f64>,
    magnitude: f64,
    words: f64,
    mean: f64,
}

impl NormalEquations {
    fn new(system: &RuleSystem) -> Self {
        let mut diagonal = DVector::zeros(system.rules);
        let mut occurrences = DVector::zeros(system.rules);
        let mut sums = vec![0_i128; system.rules];
        let (mut pairs, mut long_rows) = (Vec::new(), Vec::new());
        let (mut words, mut total) = (0.0, 0);
        for (rules, &(count, sum)) in &system.rows {
            let count = count as f64;
            words += count;
            total += sum;
            let short = rules.len() <= 3;
            for (at, &rule) in rules.iter().enumerate() {
                occurrences[rule as usize] += count;
                sums[rule as usize] += sum;
                if short {
                    diagonal[rule as usize] += count;
                    pairs.extend(rules[..at].iter().map(|&other| (other, rule, count)));
                }
            }
            if !short {
                long_rows.push((rules.clone(), count));
            }
        }
        // Neighbouring entries that touch different rules do not wait for each other's stores.
        pairs.sort_unstable_by_key(|&(a, b, _)| u64::from(b - a) << 32 | u64::from(a));
        pairs.dedup_by(|next, kept| {
            let same = (next.0, next.1) == (kept.0, kept.1);
            kept.2 += if same { next.2 } else { 0.0 };
            same
        });
        long_rows.sort_unstable_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
        let mean = total as f64 * QUANTUM / words;
        let sums =
            DVector::from_iterator(system.rules, sums.iter().map(|&sum| sum as f64 * QUANTUM));
        let magnitude = sums.norm();
        let right_side = sums - &occurrences * mean;
        Self {
            diagonal,
            pairs,
            long_rows,
            occurrences,
            right_side,
            magnitude,
            words,
            mean,
        }
    }

    fn multiply(&self, vector: &DVector<f64>, product: &mut DVector<f64>) {
        let centring = self.occurrences.dot(vector) / self.words;
        product.cmpy(1.0, &self.diagonal, vector, 0.0);
        product.axpy(-centring, &self.occurrences, 1.0);
        let (vector, product) = (vector.as_slice(), product.as_mut_slice());
        for &(a, b, count) in &self.pairs {
            product[a as usize] += count * vector[b as usize];
            product[b as usize] += count * vector[a as usize];
        }
        for (rules, count) in &self.long_rows {
            let fitted = count * rules.iter().map(|&rule| vector[rule as usize]).sum::<f64>();
            rules
                .iter()
                .for_each(|&rule| product[rule as usize] += fitted);
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        /// Rules 6 and 7 copy rule 0 and rule 8 is unused, so the matrix is always rank-deficient.
        #[test]
        fn equals_the_svd_solution(rows in prop::collection::vec((0..64_u32, 1.0..4.0_f64), 1..14)) {
            let has = |mask: u32, rule: u32| rule < 8 && mask >> (if rule < 6 { rule } else { 0 }) & 1 == 1;
            let mut system = RuleSystem::new(9).unwrap();
            for &(mask, target) in &rows {
                system.push(&(0..9).filter(|&rule| has(mask, rule)).collect::<Vec<_>>(), target).unwrap();
            }
            let solution = system.solve().unwrap();

            let matrix = DMatrix::from_fn(rows.len(), 9, |row, rule| f64::from(has(rows[row].0, rule as u32)));
            let targets = DVector::from_iterator(rows.len(), rows.iter().map(|row| row.1));
            let means = matrix.row_mean();
            let centred = DMatrix::from_fn(rows.len(), 9, |row, rule| matrix[(row, rule)] - means[rule]);
            // On a singular matrix nalgebra's factors sometimes fail to multiply back to it.
            let svd = centred.clone().try_svd(true, true, 1e-12, 0).unwrap();
            prop_assume!((svd.clone().recompose().unwrap() - centred).amax() < 1e-9);
            let scores = svd.solve(&targets.add_scalar(-targets.mean()), 1e-9).unwrap();
            for (ours, theirs) in solution.scores.iter().zip(&scores) {
                prop_assert!((ours - theirs).abs() < 1e-6, "{ours} against {theirs}");
            }
            prop_assert!((solution.offset - targets.mean() + (means * scores)[0]).abs() < 1e-6);
        }
    }

    #[test]
    fn bad_rows_are_refused() {
        let mut system = RuleSystem::new(2).unwrap();
        assert!(matches!(
            system.push(&[2], 1.0),
            Err(Error::RuleNumber {
                number: 2,
                rules: 2
            })
        ));
        assert!(system.push(&[0], f64::NAN).is_err());
        assert!(matches!(system.solve(), Err(Error::NoExamples)));
    }
}
