//! Raters and labels against known answers.

use kappa_agreement::{Category, ItemId, Label, Ratings, WeightMatrix, Weights};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::check_stored;

/// The known answers of some of a table's items.
///
/// Give them to [`ConsensusParams::gold`](crate::ConsensusParams::gold) to judge raters by, or
/// measure a consensus that has not seen them.
///
/// ```
/// use workerrank::{Consensus, Gold, ItemId, Method, Ratings, Scale};
///
/// let scale = Scale::integers(1, 2)?;
/// let rows = [[1, 1, 2], [2, 2, 2], [1, 1, 1]].map(|row| row.map(Some));
/// let ratings = Ratings::from_matrix(&scale, &rows)?;
/// let mut gold = Gold::new(&ratings);
/// gold.insert(ItemId::new(0), scale.label("1")?)?;
/// gold.insert(ItemId::new(1), scale.label("2")?)?;
///
/// assert_eq!(gold.check_raters()?[2].accuracy(), Some(0.5));
/// let consensus = Consensus::new(&ratings, Method::Default)?;
/// assert_eq!(gold.check_labels(&consensus.labels())?.kappa(), Some(1.0));
/// # Ok::<(), workerrank::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Gold<'a> {
    ratings: &'a Ratings,
    /// Each item's answer as a number on the scale.
    values: Vec<Option<f64>>,
}

impl<'a> Gold<'a> {
    /// No answers yet.
    pub fn new(ratings: &'a Ratings) -> Self {
        let values = vec![None; ratings.items().len()];
        Self { ratings, values }
    }

    /// Adds an item's answer.
    ///
    /// # Errors
    /// If the item is unknown, or the answer is off the scale or differs from an earlier one.
    pub fn insert(&mut self, item: ItemId, answer: Label) -> Result<(), Error> {
        let (index, items, scale) = (item.index(), self.values.len(), self.ratings.scale());
        let known = (self.values.get_mut(index)).ok_or(Error::UnknownItem { index, items })?;
        let error = |problem| Error::Gold {
            item: self.ratings.items().name(item).unwrap_or_default().into(),
            problem,
        };
        let value = match answer {
            Label::Category(category) => scale.value(category),
            Label::Real(value) => scale.label_of(value).ok().map(|_| value),
        };
        let value = value.ok_or_else(|| error("is off the scale"))?;
        if *known.get_or_insert(value) != value {
            return Err(error("is given twice, differently"));
        }
        Ok(())
    }

    /// The items that have an answer, and their answers.
    pub fn answers(&self) -> impl Iterator<Item = (ItemId, Label)> {
        let label = |value: &Option<f64>| self.ratings.scale().label_of((*value)?).ok();
        (self.ratings.items().iter().zip(&self.values))
            .filter_map(move |(item, value)| Some((item, label(value)?)))
    }

    pub(crate) fn into_values(self) -> Vec<Option<f64>> {
        self.values
    }

    /// How well each rater did, by [`RaterId::index`](crate::RaterId::index).
    ///
    /// # Errors
    /// On a continuous scale.
    pub fn check_raters(&self) -> Result<Vec<GoldScore>, Error> {
        let weights = self.weights()?;
        let rows = self.ratings.by_rater()?.iter();
        Ok(rows.map(|row| self.score(row.iter(), &weights)).collect())
    }

    /// How well one label for each item did, such as [`Consensus::labels`](crate::Consensus::labels).
    ///
    /// # Errors
    /// On a continuous scale, or if the labels are not one of the scale's for each item.
    pub fn check_labels(&self, labels: &[Category]) -> Result<GoldScore, Error> {
        let weights = self.weights()?;
        let on_scale = labels.iter().all(|label| label.index() < weights.size());
        if labels.len() != self.values.len() || !on_scale {
            return Err(Error::OtherTable);
        }
        let labels = self.ratings.items().iter().zip(labels.iter().copied());
        Ok(self.score(labels, &weights))
    }

    fn weights(&self) -> Result<WeightMatrix, Error> {
        let scale = self.ratings.scale();
        Ok(Weights::default_for(scale).matrix(scale)?)
    }

    fn score(
        &self,
        labels: impl Iterator<Item = (ItemId, Category)>,
        weights: &WeightMatrix,
    ) -> GoldScore {
        let size = weights.size();
        let (mut table, mut figures) = (Vec::new(), Figures::default());
        for (item, label) in labels {
            let value = self.values[item.index()];
            if let Some(answer) = value.and_then(|value| self.ratings.scale().nearest(value)) {
                table.resize(size * size, 0_u32);
                table[answer.index() * size + label.index()] += 1;
                figures.items += 1;
                figures.right += usize::from(answer == label);
            }
        }
        figures.kappa = weights.kappa(&table);
        GoldScore(figures)
    }
}

/// How well some labels match the [`Gold`] answers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Figures")]
pub struct GoldScore(Figures);

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Figures {
    items: usize,
    right: usize,
    kappa: Option<f64>,
}

impl TryFrom<Figures> for GoldScore {
    type Error = Error;

    fn try_from(figures: Figures) -> Result<Self, Error> {
        let is_kappa = |kappa: f64| kappa.is_finite() && kappa <= 1.0;
        let valid = figures.right <= figures.items && figures.kappa.is_none_or(is_kappa);
        check_stored(valid, "a gold score is out of range")?;
        Ok(Self(figures))
    }
}

impl GoldScore {
    /// The number of gold items that were labelled.
    pub fn items(&self) -> usize {
        self.0.items
    }

    /// The share that are exactly right; `None` without any.
    pub fn accuracy(&self) -> Option<f64> {
        (self.0.items > 0).then(|| self.0.right as f64 / self.0.items as f64)
    }

    /// Cohen's kappa: quadratic, or unweighted on a nominal scale. `None` where it is undefined.
    pub fn kappa(&self) -> Option<f64> {
        self.0.kappa
    }
}
