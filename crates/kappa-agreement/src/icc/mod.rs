//! Intraclass correlations.

mod anova;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::distribution::{f_quantile, f_upper};
use crate::error::check_range;
use crate::{Bands, Confidence, Error, Interval, Ratings, Undefined};
use anova::Anova;

/// A mean square below this, as a share of the total, is rounding noise.
const NO_ERROR: f64 = 1e-18;

/// One of Shrout and Fleiss's six intraclass correlations. It prints as their name for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IccForm {
    /// ICC(1,1): one rating, where each item has raters of its own.
    OneWay,
    /// ICC(2,1) or ICC(A,1): one rating; a rater's constant bias counts as disagreement.
    Agreement,
    /// ICC(3,1) or ICC(C,1): one rating; a rater's constant bias does not count.
    Consistency,
    /// ICC(1,k): as `OneWay`, for the mean of an item's ratings.
    OneWayMean,
    /// ICC(2,k) or ICC(A,k): as `Agreement`, for the mean of an item's ratings.
    AgreementMean,
    /// ICC(3,k) or ICC(C,k): as `Consistency`, for the mean. On a complete table it is Cronbach's
    /// alpha.
    ConsistencyMean,
}

impl IccForm {
    /// All six, in Shrout and Fleiss's order.
    pub const ALL: [Self; 6] = [
        Self::OneWay,
        Self::Agreement,
        Self::Consistency,
        Self::OneWayMean,
        Self::AgreementMean,
        Self::ConsistencyMean,
    ];

    /// Shrout and Fleiss's number of the model.
    fn model(self) -> u8 {
        match self {
            Self::OneWay | Self::OneWayMean => 1,
            Self::Agreement | Self::AgreementMean => 2,
            Self::Consistency | Self::ConsistencyMean => 3,
        }
    }

    fn is_mean(self) -> bool {
        matches!(
            self,
            Self::OneWayMean | Self::AgreementMean | Self::ConsistencyMean
        )
    }
}

impl fmt::Display for IccForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!(
            "ICC({},{})",
            self.model(),
            if self.is_mean() { 'k' } else { '1' }
        ))
    }
}

/// An intraclass correlation: the share of the ratings' variance that is due to the items.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Figures")]
pub struct Icc(Figures);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Figures {
    form: IccForm,
    value: f64,
    /// The number of ratings whose mean is judged.
    averaged: f64,
    anova: Anova,
}

impl Figures {
    /// The correlation of a mean of `averaged` ratings, had the items' mean square been `factor`
    /// times as large. `None` where the estimated total variance is not positive.
    fn correlation(&self, averaged: f64, factor: f64) -> Option<f64> {
        let Anova {
            items,
            raters,
            error,
        } = self.anova;
        let item = (factor * items.mean_square - error.mean_square) / items.replicates;
        let raters = raters.filter(|_| self.form.model() == 2);
        let rater = raters.map_or(0.0, |r| (r.mean_square - error.mean_square) / r.replicates);
        let total = item + (rater + error.mean_square).max(0.0) / averaged;
        (total > 1e-12 * (item.abs() + items.mean_square) + 1e-30).then(|| item / total)
    }
}

impl TryFrom<Figures> for Icc {
    type Error = Error;

    fn try_from(figures: Figures) -> Result<Self, Error> {
        let Anova {
            items,
            raters,
            error,
        } = figures.anova;
        let count = |what, value| {
            check_range(
                what,
                "from 0.5 to 1e12",
                value,
                (0.5..=1e12).contains(&value),
            )
        };
        count("the number of ratings in a mean", figures.averaged)?;
        for source in [items, error].into_iter().chain(raters) {
            let square = source.mean_square;
            check_range(
                "a mean square",
                "from 0 to 2",
                square,
                (0.0..=2.0).contains(&square),
            )?;
            count("the degrees of freedom", source.freedom)?;
            count("the number of replicates", source.replicates)?;
        }
        let value = figures
            .correlation(figures.averaged, 1.0)
            .ok_or(Undefined::NoItemVariance)?;
        Ok(Self(Figures { value, ..figures }))
    }
}

impl Ratings {
    /// An intraclass correlation of the labels' numbers.
    ///
    /// Ratings may be missing, and no item is dropped for it: variances are estimated by fitting
    /// constants, which on a complete table is the textbook analysis. The `k` of a mean is then the
    /// harmonic mean of the items' numbers of ratings.
    ///
    /// ```
    /// use kappa_agreement::{IccForm, Ratings, Scale};
    ///
    /// // Shrout and Fleiss's example: the raters order the items alike but differ in strictness.
    /// let rows = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]];
    /// let ratings = Ratings::from_matrix(&Scale::integers(1, 10)?, &rows.map(|row| row.map(Some)))?;
    /// assert_eq!(format!("{:.2}", ratings.icc(IccForm::Agreement)?), "0.29 [0.02, 0.76]");
    /// assert_eq!(format!("{:.2}", ratings.icc(IccForm::Consistency)?), "0.71 [0.34, 0.95]");
    /// # Ok::<(), kappa_agreement::Error>(())
    /// ```
    ///
    /// # Errors
    /// On a nominal scale, or if the raters overlap in a chain so long that their effects do not
    /// converge. [`Error::Undefined`] with fewer than two items that were rated twice, no
    /// variation among those, or (except one-way) too little overlap to tell raters from items.
    pub fn icc(&self, form: IccForm) -> Result<Icc, Error> {
        let anova = if form.model() == 1 {
            Anova::one_way(self)?
        } else {
            Anova::two_way(self)?
        };
        let rows = self.values_by_item()?;
        let harmonic =
            || rows.len() as f64 / rows.iter().map(|row| 1.0 / row.len() as f64).sum::<f64>();
        let averaged = if form.is_mean() { harmonic() } else { 1.0 };
        Figures {
            form,
            value: 0.0,
            averaged,
            anova,
        }
        .try_into()
    }

    /// Kendall's W, corrected for ties: from 0 to 1, how alike the raters order the items.
    ///
    /// # Errors
    /// On a nominal scale, or unless every rater rated every item. [`Error::Undefined`] with one
    /// rater, or if no rater tells any two items apart.
    pub fn kendall_w(&self) -> Result<f64, Error> {
        let (rows, items) = (self.values_by_rater()?, self.items().len());
        crate::error::check_length(
            "ratings in a complete table",
            items.saturating_mul(rows.len()),
            self.len(),
        )?;
        if rows.len() < 2 {
            return Err(Undefined::NoPairs.into());
        }
        let (mut sums, mut spread) = (vec![0.0; items], 0.0);
        for row in rows.iter() {
            let ranks = crate::ranks(row.labels)?;
            spread += anova::squares(ranks.iter().copied());
            sums.iter_mut()
                .zip(ranks)
                .for_each(|(sum, rank)| *sum += rank);
        }
        if spread == 0.0 {
            return Err(Undefined::NoVariation.into());
        }
        Ok((anova::squares(sums.iter().copied()) / spread / rows.len() as f64).min(1.0))
    }
}

impl Icc {
    /// Which of the six this is.
    pub fn form(&self) -> IccForm {
        self.0.form
    }

    /// The correlation: at most 1, and negative where items differ less than chance would have it.
    pub fn value(&self) -> f64 {
        self.0.value
    }

    /// The F statistic against no variance between items. `None` if there is no error variance.
    pub fn f(&self) -> Option<f64> {
        let Anova { items, error, .. } = self.0.anova;
        (error.mean_square > NO_ERROR).then(|| items.mean_square / error.mean_square)
    }

    /// The degrees of freedom of [`f`](Self::f): the items', then the error's.
    pub fn degrees_of_freedom(&self) -> (u64, u64) {
        (
            self.0.anova.items.freedom as u64,
            self.0.anova.error.freedom as u64,
        )
    }

    /// The one-sided p-value of [`f`](Self::f).
    pub fn p_value(&self) -> f64 {
        let Anova { items, error, .. } = self.0.anova;
        let without_error = if items.mean_square > 0.0 { 0.0 } else { 1.0 };
        self.f()
            .map_or(without_error, |f| f_upper(f, items.freedom, error.freedom))
    }

    /// The 95 % interval; see [`interval_at`](Self::interval_at).
    pub fn interval(&self) -> Interval {
        self.interval_at(Confidence::default())
    }

    /// Shrout and Fleiss's interval, which assumes normal effects; for the agreement forms it uses
    /// Satterthwaite's degrees of freedom. A lower end without bound is given as −1, or as the
    /// value if that is less.
    ///
    /// The interval rests on [`f`](Self::f). Without one the ratings say nothing of how large an
    /// error may be, and it is all of −1 to 1.
    pub fn interval_at(&self, confidence: Confidence) -> Interval {
        if self.f().is_none() {
            return Interval::between(self.value().min(-1.0), 1.0);
        }
        let (items, error) = (self.0.anova.items.freedom, self.error_freedom());
        let end = |factor| {
            self.0
                .correlation(self.0.averaged, factor)
                .unwrap_or(self.value().min(-1.0))
        };
        let low = end(1.0 / f_quantile(confidence.upper(), items, error));
        let high = end(f_quantile(confidence.upper(), error, items));
        Interval::between(low.min(self.value()), high.max(self.value()))
    }

    /// The degrees of freedom of the mean squares that the items' is compared with.
    fn error_freedom(&self) -> f64 {
        let Anova {
            items,
            raters,
            error,
        } = self.0.anova;
        let (Some(raters), 2) = (raters, self.0.form.model()) else {
            return error.freedom;
        };
        let single = self.0.correlation(1.0, 1.0).unwrap_or(0.0).max(0.0);
        let a = items.replicates * single / raters.replicates;
        let b = 1.0 - single + a * (raters.replicates - 1.0);
        let (a, b) = (a * raters.mean_square, b * error.mean_square);
        let freedom = (a + b).powi(2) / (a * a / raters.freedom + b * b / error.freedom);
        if freedom.is_finite() {
            freedom.max(1.0)
        } else {
            error.freedom
        }
    }

    /// The value in Koo and Li's words. [`Bands`] has the other conventions.
    pub fn band(&self) -> &'static str {
        Bands::KooLi.describe(self.value())
    }
}

/// The value and its 95 % interval, to three decimals or the precision asked.
impl fmt::Display for Icc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.interval().write_around(self.value(), f)
    }
}
