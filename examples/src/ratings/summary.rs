//! Recognises the sums and means that people add to a sheet, by their names or their numbers.

use crate::names::folded;

/// What a summary's row or column is called.
const NAMES: [&str; 12] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "mean",
    "average",
    "avg",
    "median",
    "stdev",
    "overall",
    "majority",
    "consensus",
];

/// How far a figure that is shown to one decimal may be from the true one.
const ROUNDING: f64 = 0.050_001;

/// Whether a word of the name says so, as in `Grand total:` or `mean_score`.
pub(super) fn is_summary_name(name: &str) -> bool {
    let has_word = |name: &str| {
        (name.split(|c: char| !c.is_alphanumeric()))
            .any(|word| NAMES.iter().any(|known| word.eq_ignore_ascii_case(known)))
    };
    match name.is_ascii() {
        true => has_word(name),
        false => has_word(&folded(name)),
    }
}

/// The numbers of a row or a column so far.
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    sum: f64,
    squares: f64,
    count: f64,
}

impl Tally {
    fn plus(self, number: f64, times: f64) -> Self {
        Self {
            sum: self.sum + times * number,
            squares: self.squares + times * number * number,
            count: self.count + times,
        }
    }

    fn mean(self) -> f64 {
        self.sum / self.count
    }

    fn varies(self) -> bool {
        self.squares / self.count - self.mean().powi(2) > 1e-6
    }
}

/// Finds a row that sums up the rows above it.
pub(super) struct SummaryRows(Vec<Tally>);

impl SummaryRows {
    /// The rows above that it takes to judge a row by its numbers alone.
    const ENOUGH: f64 = 5.0;

    pub(super) fn new(columns: usize) -> Self {
        Self(vec![Tally::default(); columns])
    }

    /// Whether each of a row's numbers is its column's sum or mean. Unless the row `is_named` as a
    /// summary, two of them must be unlikely as ratings: a sum, or a mean that is no whole number.
    pub(super) fn fits(&self, numbers: &[Option<f64>], is_named: bool) -> bool {
        let (mut filled, mut telling) = (0, 0);
        for (number, above) in numbers.iter().zip(&self.0) {
            let Some(number) = *number else { continue };
            let is_near = |expected: f64| (number - expected).abs() <= ROUNDING;
            if above.count < 2.0 || !(is_near(above.sum) || is_near(above.mean())) {
                return false;
            }
            let is_odd = match is_near(above.mean()) {
                true => number.fract() != 0.0 && above.varies(),
                false => number.abs() >= Self::ENOUGH,
            };
            filled += 1;
            telling += usize::from(is_odd && above.count >= Self::ENOUGH);
        }
        telling >= 2 || (is_named && filled > 0)
    }

    pub(super) fn add(&mut self, numbers: &[Option<f64>]) {
        for (number, above) in numbers.iter().zip(&mut self.0) {
            *above = number.map_or(*above, |number| above.plus(number, 1.0));
        }
    }
}

/// Finds a column that is, in every row, the sum or the mean of all the others or of those to its
/// left. It holds the guesses that no row has contradicted.
pub(super) struct SummaryColumns(Vec<Guess>);

struct Guess {
    column: usize,
    is_sum: bool,
    left_only: bool,
    evidence: usize,
}

impl SummaryColumns {
    /// A good rater often gives the rounded mean of colleagues who disagree, but seldom this many
    /// times without a miss. A sum or a fraction counts for [`Self::STRONG`] such rows.
    const ENOUGH: usize = 10;
    const STRONG: usize = 4;

    pub(super) fn new(columns: usize) -> Self {
        let guesses = |column| {
            [(true, true), (true, false), (false, true), (false, false)].map(
                |(is_sum, left_only)| Guess {
                    column,
                    is_sum,
                    left_only,
                    evidence: 0,
                },
            )
        };
        Self((0..columns).flat_map(guesses).collect())
    }

    pub(super) fn add(&mut self, numbers: &[Option<f64>]) {
        if self.0.is_empty() {
            return;
        }
        let mut all = Tally::default();
        let lefts = Vec::from_iter(numbers.iter().map(|number| {
            let left = all;
            all = number.map_or(all, |number| all.plus(number, 1.0));
            left
        }));
        self.0.retain_mut(|guess| {
            let own = numbers[guess.column];
            let others = match guess.left_only {
                true => lefts[guess.column],
                false => own.map_or(all, |own| all.plus(own, -1.0)),
            };
            let Some(own) = own.filter(|_| others.count > 0.0) else {
                return own.is_none() && others.count == 0.0;
            };
            let (is_whole, mean) = (own.fract() == 0.0, others.mean());
            let (fits, evidence) = match guess.is_sum {
                true => (
                    (own - others.sum).abs() <= ROUNDING,
                    Self::STRONG * usize::from((own - mean).abs() > 1.0),
                ),
                // Spreadsheets round a half up, and R and Python to the even number.
                false if is_whole => (
                    own == mean.round() || own == mean.round_ties_even(),
                    usize::from(others.varies()),
                ),
                false => (
                    (own - mean).abs() <= ROUNDING,
                    Self::STRONG * usize::from(others.varies()),
                ),
            };
            guess.evidence += evidence;
            fits
        });
    }

    /// The last such column's place, and what it holds.
    pub(super) fn found(&self) -> Option<(usize, &'static str)> {
        let guess = self.0.iter().rfind(|g| g.evidence >= Self::ENOUGH)?;
        Some((guess.column, if guess.is_sum { "sum" } else { "mean" }))
    }
}
