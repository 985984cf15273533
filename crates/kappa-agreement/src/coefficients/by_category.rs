//! Agreement on each category.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::counts::{Entry, Tallies, total};
use crate::error::check_range;
use crate::{Agreement, Category, Counts, Error, Ratings, Scale, Weights};

/// How well raters agree on one category against all the others.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Figures")]
pub struct CategoryAgreement(Figures);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Figures {
    category: Category,
    ratings: u64,
    specific: Option<f64>,
    kappa: Option<Agreement>,
}

impl TryFrom<Figures> for CategoryAgreement {
    type Error = Error;

    fn try_from(figures: Figures) -> Result<Self, Error> {
        let specific = figures.specific.unwrap_or(0.0);
        check_range(
            "specific agreement",
            "from 0 to 1",
            specific,
            (0.0..=1.0).contains(&specific),
        )?;
        Ok(Self(figures))
    }
}

impl CategoryAgreement {
    /// The category.
    pub fn category(&self) -> Category {
        self.0.category
    }

    /// How often it was given.
    pub fn ratings(&self) -> u64 {
        self.0.ratings
    }

    /// Specific agreement: how often another rater of the same item gave the category too. `None`
    /// if no item with two ratings has it.
    pub fn specific(&self) -> Option<f64> {
        self.0.specific
    }

    /// Fleiss's kappa of the category against the rest. `None` if it was given never or always, or
    /// no item has two ratings.
    pub fn kappa(&self) -> Option<Agreement> {
        self.0.kappa
    }
}

impl Counts {
    /// Agreement on each category of the scale, in order: it shows which ones raters confuse.
    ///
    /// ```
    /// use kappa_agreement::{Counts, Scale};
    ///
    /// let counts = Counts::new(&"ok,odd,wrong".parse::<Scale>()?, &[[3, 0, 0], [0, 2, 1], [0, 1, 2]])?;
    /// let categories = counts.category_agreement()?;
    /// assert_eq!(categories[0].specific(), Some(1.0));
    /// assert_eq!(categories[1].specific(), Some(1.0 / 3.0));
    /// # Ok::<(), kappa_agreement::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Undefined`] if no item has two ratings.
    pub fn category_agreement(&self) -> Result<Vec<CategoryAgreement>, Error> {
        // Items by their number of ratings; and for each category, by that and its own count.
        let mut sizes = BTreeMap::<u64, f64>::new();
        let mut uses = vec![BTreeMap::<(u64, u64), f64>::new(); self.scale().category_count()];
        for (items, tally) in self.tallies().iter() {
            let size = total(tally) as u64;
            *sizes.entry(size).or_default() += items;
            for entry in tally {
                *uses[entry.label]
                    .entry((size, entry.count as u64))
                    .or_default() += items;
            }
        }
        if sizes.keys().all(|&size| size < 2) {
            return Err(crate::Undefined::NoPairs.into());
        }
        let binary = Scale::integers(0, 1)?;
        let against_rest = |(category, uses): (Category, &BTreeMap<(u64, u64), f64>)| {
            let (mut tallies, mut without) = (Tallies::default(), sizes.clone());
            let (mut ratings, mut agreeing, mut pairs) = (0.0, 0.0, 0.0);
            for (&(size, count), &items) in uses {
                *without.entry(size).or_default() -= items;
                tallies.push(items, Entry::of_counts([size - count, count]));
                ratings += items * count as f64;
                agreeing += items * count as f64 * (count - 1) as f64;
                pairs += items * count as f64 * (size - 1) as f64;
            }
            without
                .iter()
                .for_each(|(&size, &items)| tallies.push(items, Entry::of_counts([size])));
            CategoryAgreement(Figures {
                category,
                ratings: ratings as u64,
                specific: (pairs > 0.0).then(|| agreeing / pairs),
                kappa: Self::of_tallies(&binary, tallies)
                    .fleiss(&Weights::Unweighted)
                    .ok(),
            })
        };
        Ok(self
            .scale()
            .categories()
            .zip(&uses)
            .map(against_rest)
            .collect())
    }
}

impl Ratings {
    /// Agreement on each category; see [`Counts::category_agreement`].
    ///
    /// # Errors
    /// As there, and on a continuous scale.
    pub fn category_agreement(&self) -> Result<Vec<CategoryAgreement>, Error> {
        self.counts()?.category_agreement()
    }
}
