//! One verdict on each item and one standing for each rater, by any method.

mod method;
mod panel;
mod params;
mod verdict;

use kappa_agreement::{Category, ItemId, RaterId, Ratings, Scale};
use serde::{Deserialize, Serialize};

use crate::error::{Error, are_fractions, check_stored};
use crate::posterior::rows_of;
pub use method::Method;
pub use panel::{Standing, Suspicion};
pub use params::ConsensusParams;
pub use verdict::{Need, Verdict};

/// What a table of ratings says about its items and its raters.
///
/// [`ConsensusParams`] adds gold items, and can judge the raters on some of the items only.
///
/// ```
/// use workerrank::{Consensus, Method, Ratings, Scale};
///
/// // A row for each item. The last of the four raters is not listening.
/// let rows = [[1, 1, 1, 4], [2, 2, 1, 1], [4, 4, 4, 1], [3, 3, 3, 3], [1, 2, 1, 4], [4, 3, 4, 2]];
/// let scale = Scale::integers(1, 4)?;
/// let ratings = Ratings::from_matrix(&scale, &rows.map(|row| row.map(Some)))?;
///
/// let consensus = Consensus::new(&ratings, Method::Default)?;
/// assert_eq!(consensus.ranking()[3].index(), 3);
/// assert_eq!(consensus.items()[0].label, Some(scale.category("1")?));
/// assert_eq!(Consensus::new(&ratings, Method::Mean)?.items()[0].score, Some(1.75));
/// # Ok::<(), workerrank::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Findings")]
pub struct Consensus(Findings);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Findings {
    method: Method,
    scale: Scale,
    items: Vec<Verdict>,
    raters: Vec<Standing>,
    /// Where each item's ratings start in `weights`, and where the last end.
    starts: Vec<u32>,
    weights: Vec<f64>,
    /// By item and category; empty if the scale was cut into bands.
    probabilities: Vec<f64>,
}

impl TryFrom<Findings> for Consensus {
    type Error = Error;

    fn try_from(found: Findings) -> Result<Self, Error> {
        let cells = found.items.len() * found.scale.category_count();
        let sized = found.starts.len() == found.items.len() + 1
            && found.starts[0] == 0
            && found.starts.is_sorted()
            && found.starts[found.items.len()] as usize == found.weights.len()
            && [0, cells].contains(&found.probabilities.len());
        check_stored(sized, "its parts differ in size")?;
        let fractions = are_fractions(found.weights.iter().chain(&found.probabilities));
        check_stored(fractions, "a weight or a probability is outside 0 to 1")?;
        let items = found.items.iter().all(|item| item.suits(&found.scale));
        check_stored(items, "a verdict does not suit the scale")?;
        let raters = found.raters.iter().all(Standing::is_valid);
        check_stored(raters, "a rater's standing is out of range")?;
        Ok(Self(found))
    }
}

impl Consensus {
    /// Judges the raters on all the items, and gives each item a verdict.
    ///
    /// # Errors
    /// As for [`ConsensusParams::fit`].
    pub fn new(ratings: &Ratings, method: Method) -> Result<Self, Error> {
        ConsensusParams::new(method).fit(ratings)
    }

    /// The method that was used.
    pub fn method(&self) -> Method {
        self.0.method
    }

    /// The scale of the scores and labels.
    pub fn scale(&self) -> &Scale {
        &self.0.scale
    }

    /// Each item's verdict, by [`ItemId::index`].
    pub fn items(&self) -> &[Verdict] {
        &self.0.items
    }

    /// Each item's label, by [`ItemId::index`]; empty on a continuous scale.
    pub fn labels(&self) -> Vec<Category> {
        self.0.items.iter().filter_map(|item| item.label).collect()
    }

    /// The items that need more ratings: by their [`Need`], and then the most uncertain first.
    pub fn items_in_need(&self) -> Vec<ItemId> {
        let mut items: Vec<_> = (self.0.items.iter().zip(0..))
            .filter_map(|(item, id)| Some((item.need?, item.uncertainty, ItemId::new(id))))
            .collect();
        items.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        items.into_iter().map(|(_, _, item)| item).collect()
    }

    /// Each rater's standing, by [`RaterId::index`].
    pub fn raters(&self) -> &[Standing] {
        &self.0.raters
    }

    /// Whether the ratings show that some raters are more reliable than others. If not, all have the
    /// same weight, and the differences between their scores may be chance.
    ///
    /// It takes three raters or some gold items, and enough items on which raters could differ.
    pub fn tells_raters_apart(&self) -> bool {
        (self.raters().iter()).any(|rater| rater.weight < 1.0 || rater.suspicion.is_some())
    }

    /// The raters, best first.
    pub fn ranking(&self) -> Vec<RaterId> {
        let raters = self.raters();
        let mut order = crate::rank::best_first(raters.len(), |rater| raters[rater].score);
        // The paper's cut can fall among equals.
        order.sort_by_key(|rater| raters[rater.index()].suspicion == Some(Suspicion::BelowCut));
        order
    }

    /// How much each of an item's ratings counts, from 0 to 1, in the order of the item's row in
    /// [`Ratings::by_item`]. At least one is above 0. Empty for an unknown item.
    pub fn weights(&self, item: ItemId) -> &[f64] {
        match self.0.starts.get(item.index()..) {
            Some(&[start, end, ..]) => &self.0.weights[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The probability of each category for an item, for use as a soft label. `None` for an unknown
    /// item, a continuous scale, or an ordered one with more than 15 grades.
    pub fn probabilities(&self, item: ItemId) -> Option<&[f64]> {
        let size = self.0.scale.category_count().max(1);
        self.0.probabilities.chunks_exact(size).nth(item.index())
    }

    /// The table without the ratings of raters who are under any [`Suspicion`]. Items that only
    /// they rated go too.
    ///
    /// # Errors
    /// If `ratings` is not the table that this consensus came from.
    pub fn without_suspects(&self, ratings: &Ratings) -> Result<Ratings, Error> {
        self.check_table(ratings)?;
        Ok(ratings.filter(|_, rater| self.0.raters[rater.index()].suspicion.is_none()))
    }

    pub(crate) fn check_table(&self, ratings: &Ratings) -> Result<(), Error> {
        let starts = rows_of(ratings)?.0;
        let same = ratings.scale() == self.scale()
            && ratings.raters().len() == self.0.raters.len()
            && starts == self.0.starts;
        same.then_some(()).ok_or(Error::OtherTable)
    }
}
