//! Crowds of raters.

use kappa_agreement::{Error, Ratings, Scale};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::seeded;
use crate::arrays::Arrays;

/// Labels run from 1 to this.
pub const GRADES: i32 = 4;

/// Ratings as three plain columns, item by item, with each item's raters in no order.
#[derive(Debug, Default)]
pub struct Crowd {
    /// Item numbers from 0.
    pub items: Vec<i64>,
    /// Rater numbers from 0.
    pub raters: Vec<i64>,
    /// Grades from 1 to [`GRADES`].
    pub labels: Vec<i64>,
}

impl Crowd {
    /// Every rater rates every item.
    pub fn complete(items: usize, raters: usize) -> Self {
        Self::simulate(items * raters, raters, |_| (0..raters).collect())
    }

    /// Five ratings an item, and a rater for every hundred ratings.
    pub fn open(ratings: usize) -> Self {
        Self::sparse(ratings, ratings.div_ceil(100).max(10), 5)
    }

    /// Each item goes to `per_item` raters, of whom some take far more work than others.
    pub fn sparse(ratings: usize, raters: usize, per_item: usize) -> Self {
        Self::simulate(ratings, raters, |rng| {
            let mut panel = Vec::new();
            while panel.len() < per_item.min(raters) {
                let rater = (rng.random::<f64>().powi(2) * raters as f64) as usize;
                if !panel.contains(&rater) {
                    panel.push(rater);
                }
            }
            panel
        })
    }

    fn simulate(
        ratings: usize,
        raters: usize,
        mut draw: impl FnMut(&mut Pcg64) -> Vec<usize>,
    ) -> Self {
        let rng = &mut seeded();
        let skills: Vec<f64> = (0..raters).map(|_| rng.random_range(0.1..0.95)).collect();
        let mut crowd = Self::default();
        for item in 0.. {
            let panel = draw(rng);
            let truth = grade(rng);
            for &rater in panel.iter().take(ratings - crowd.items.len()) {
                crowd.items.push(item as i64);
                crowd.raters.push(rater as i64);
                crowd.labels.push(answer(truth, skills[rater], rng));
            }
            if crowd.items.len() == ratings || panel.is_empty() {
                break;
            }
        }
        crowd
    }

    /// The same ratings in random order.
    #[must_use]
    pub fn shuffled(mut self) -> Self {
        for column in [&mut self.items, &mut self.raters, &mut self.labels] {
            column.shuffle(&mut seeded());
        }
        self
    }

    /// A line `item,rater,label` for each rating, with words for ids.
    pub fn lines(&self) -> String {
        let rows = self.items.iter().zip(&self.raters).zip(&self.labels);
        rows.map(|((item, rater), label)| format!("item{item},rater{rater},{label}\n"))
            .collect()
    }

    /// Writes the three columns for a peer.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn record(&self, arrays: &Arrays) -> anyhow::Result<()> {
        arrays.integers("items", self.items.iter().copied())?;
        arrays.integers("raters", self.raters.iter().copied())?;
        arrays.integers("labels", self.labels.iter().copied())
    }

    /// Builds the table.
    ///
    /// # Errors
    /// If the columns were changed to something invalid.
    pub fn table(&self) -> Result<Ratings, Error> {
        Ratings::from_arrays(
            &Scale::integers(1, GRADES)?,
            &self.items,
            &self.raters,
            &self.labels,
        )
    }
}

/// Two raters' grades of the same items.
pub fn pairs(count: usize) -> (Vec<i64>, Vec<i64>) {
    let rng = &mut seeded();
    let pair = |_| {
        let truth = grade(rng);
        (answer(truth, 0.8, rng), answer(truth, 0.7, rng))
    };
    (0..count).map(pair).unzip()
}

/// A model's real scores, and the means of four grades of the same items.
pub fn scores(count: usize) -> (Vec<f64>, Vec<f64>) {
    let rng = &mut seeded();
    let pair = |_| {
        let truth = grade(rng);
        let sum: i64 = (0..4).map(|_| answer(truth, 0.7, rng)).sum();
        (truth as f64 + rng.random_range(-1.0..1.0), sum as f64 / 4.0)
    };
    (0..count).map(pair).unzip()
}

fn grade(rng: &mut Pcg64) -> i64 {
    rng.random_range(1..=GRADES.into())
}

fn answer(truth: i64, skill: f64, rng: &mut Pcg64) -> i64 {
    if rng.random_bool(skill) {
        truth
    } else {
        grade(rng)
    }
}
