//! The settings of a consensus.

use kappa_agreement::{ItemId, Label, Ratings};

use super::panel::Panel;
use super::verdict::Verdicts;
use super::{Consensus, Findings, Method};
use crate::classes::Classes;
use crate::{Error, Gold, WorkerRank};

/// The settings of a [`Consensus`].
///
/// To train and test a model on the verdicts, judge the raters on the training items alone. The
/// test items' ratings then have no effect on any rater's score, or on a training item's verdict.
///
/// ```
/// use workerrank::{ConsensusParams, ItemId, Method, Ratings, Scale};
///
/// let rows = [[1, 1, 3], [2, 2, 4], [4, 4, 1], [3, 3, 1], [1, 2, 4]].map(|row| row.map(Some));
/// let scale = Scale::integers(1, 4)?;
/// let ratings = Ratings::from_matrix(&scale, &rows)?;
/// let consensus = ConsensusParams::new(Method::Default)
///     .judged_on((0..4).map(ItemId::new))
///     .gold([(ItemId::new(1), scale.label("2")?)])
///     .fit(&ratings)?;
/// assert_eq!(consensus.items()[1].score, Some(2.0));
/// assert_eq!(consensus.items()[4].label, Some(scale.category("2")?));
/// # Ok::<(), workerrank::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ConsensusParams {
    method: Method,
    judged: Option<Vec<ItemId>>,
    gold: Vec<(ItemId, Label)>,
    worker_rank: WorkerRank,
}

impl From<Method> for ConsensusParams {
    fn from(method: Method) -> Self {
        Self::new(method)
    }
}

impl ConsensusParams {
    /// A method, with raters judged on all items and no gold.
    pub fn new(method: Method) -> Self {
        Self {
            method,
            ..Self::default()
        }
    }

    /// Judges the raters on these items only. Every item still gets a verdict, so the paper's
    /// covering set still covers them all.
    #[must_use]
    pub fn judged_on(self, items: impl IntoIterator<Item = ItemId>) -> Self {
        let judged = Some(items.into_iter().collect());
        Self { judged, ..self }
    }

    /// Gives the known answers of some items, which become their verdicts. [`Method::Default`] also
    /// judges the raters by them.
    #[must_use]
    pub fn gold(self, answers: impl IntoIterator<Item = (ItemId, Label)>) -> Self {
        let gold = answers.into_iter().collect();
        Self { gold, ..self }
    }

    /// Sets the damping and kappa weights of [`Method::Paper`].
    #[must_use]
    pub fn worker_rank(self, worker_rank: WorkerRank) -> Self {
        Self {
            worker_rank,
            ..self
        }
    }

    /// Judges the raters, and gives each item a verdict.
    ///
    /// # Errors
    /// If the table or the judged subset is empty, an item is unknown, a gold answer is off the
    /// scale or contradicts another, or the table is past [`MAX_CELLS`](crate::MAX_CELLS).
    /// [`Method::Paper`] also fails as [`WorkerRank::fit`] does.
    pub fn fit(&self, ratings: &Ratings) -> Result<Consensus, Error> {
        self.fit_with_progress(ratings, |_, _| {})
    }

    /// As [`fit`](Self::fit), calling `progress` with the rounds done and the most there can be.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit).
    pub fn fit_with_progress(
        &self,
        ratings: &Ratings,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Consensus, Error> {
        if ratings.is_empty() {
            return Err(Error::NoRatings);
        }
        let (judged, gold) = (self.judged_items(ratings)?, self.gold_values(ratings)?);
        let classes = Classes::new(ratings, &judged)?;
        let mut panel = match self.method {
            Method::Mean => Panel::of_equals(&classes.table, &judged)?,
            Method::Paper => {
                let ranking = self.worker_rank.fit_on(ratings, Some(&judged))?;
                Panel::of_covering_set(&classes.table, &judged, &ranking)?
            }
            Method::Default => Panel::of_model(ratings, &classes, &judged, &gold, &mut progress)?,
        };
        let items = Verdicts::new(ratings, &classes, self.method)?.reach(&mut panel, &gold);
        Ok(Consensus(Findings {
            method: self.method,
            scale: ratings.scale().clone(),
            items,
            raters: panel.standings,
            starts: classes.table.by_item()?.starts().to_vec(),
            weights: panel.weights,
            probabilities: match classes.are_bands() {
                true => Vec::new(),
                false => panel.beliefs,
            },
        }))
    }

    fn judged_items(&self, ratings: &Ratings) -> Result<Vec<bool>, Error> {
        let mut judged = vec![self.judged.is_none(); ratings.items().len()];
        for &item in self.judged.iter().flatten() {
            let (index, items) = (item.index(), judged.len());
            *(judged.get_mut(index)).ok_or(Error::UnknownItem { index, items })? = true;
        }
        if !judged.contains(&true) {
            return Err(Error::NoJudgedItems);
        }
        Ok(judged)
    }

    /// Each item's known answer as a number on the scale; empty without gold.
    fn gold_values(&self, ratings: &Ratings) -> Result<Vec<Option<f64>>, Error> {
        if self.gold.is_empty() {
            return Ok(Vec::new());
        }
        let mut gold = Gold::new(ratings);
        for &(item, answer) in &self.gold {
            gold.insert(item, answer)?;
        }
        Ok(gold.into_values())
    }
}
