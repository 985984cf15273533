//! Sums over words from which the metrics follow, so that a resample adds up speakers, not words.

use std::ops::AddAssign;

use crate::trial::{Answer, TestedWord};

/// Sums are whole multiples of one over this, so that they do not depend on the order of the words.
/// A score is at most a million, which leaves room for 10¹⁴ squares.
const UNIT: f64 = (1_u64 << 40) as f64;

/// A variance below this is rounding error.
const LEAST_VARIANCE: f64 = 1e-10;

/// A sum that is exact in any order.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Sum(i128);

impl Sum {
    pub fn of(value: f64) -> Self {
        Self((value * UNIT).round() as i128)
    }

    pub fn over(self, count: u64) -> Option<f64> {
        (count > 0).then(|| self.0 as f64 / UNIT / count as f64)
    }
}

impl AddAssign for Sum {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

/// With `x` the listeners' score and `y` the predictor's.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Moments {
    words: u64,
    /// Of `x`, `y`, `x²`, `y²`, `xy`, `|y − x|` and `(y − x)²`.
    sums: [Sum; 7],
    /// The confusion between grades, row by row.
    pub grades: [u64; 16],
}

impl<'a> FromIterator<(&'a TestedWord, Answer)> for Moments {
    fn from_iter<I: IntoIterator<Item = (&'a TestedWord, Answer)>>(words: I) -> Self {
        let mut moments = Self::default();
        words
            .into_iter()
            .for_each(|(word, answer)| moments.add(word, answer));
        moments
    }
}

impl Moments {
    pub fn add(&mut self, word: &TestedWord, answer: Answer) {
        let (x, y) = (word.score, answer.score);
        let terms = [x, y, x * x, y * y, x * y, (y - x).abs(), (y - x) * (y - x)];
        self.sums
            .iter_mut()
            .zip(terms)
            .for_each(|(sum, term)| *sum += Sum::of(term));
        self.words += 1;
        self.grades[4 * word.grade().index() + answer.grade.index()] += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        self.words += other.words;
        self.sums
            .iter_mut()
            .zip(other.sums)
            .for_each(|(own, added)| *own += added);
        self.grades
            .iter_mut()
            .zip(other.grades)
            .for_each(|(own, added)| *own += added);
    }

    fn mean(&self, term: usize) -> Option<f64> {
        self.sums[term].over(self.words)
    }

    pub fn pearson(&self) -> Option<f64> {
        let (x, y) = (self.mean(0)?, self.mean(1)?);
        let (xx, yy, xy) = (
            self.mean(2)? - x * x,
            self.mean(3)? - y * y,
            self.mean(4)? - x * y,
        );
        (xx.min(yy) > LEAST_VARIANCE).then(|| (xy / (xx * yy).sqrt()).clamp(-1.0, 1.0))
    }

    pub fn bias(&self) -> Option<f64> {
        Some(self.mean(1)? - self.mean(0)?)
    }

    pub fn mean_absolute_error(&self) -> Option<f64> {
        self.mean(5)
    }

    pub fn root_mean_square_error(&self) -> Option<f64> {
        self.mean(6).map(f64::sqrt)
    }
}
