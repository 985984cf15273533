//! What the person who runs a study needs to know before ordering more ratings.

use kappa_agreement::{Agreement, ItemId, Metric, Ratings};
use petgraph::unionfind::UnionFind;
use serde::{Deserialize, Serialize};

use crate::error::{are_fractions, check_stored};
use crate::posterior::rows_of;
use crate::{Consensus, Error};

/// Each rater's bias and overlap, the groups that never meet, and the study's agreement and grades
/// before and after dropping the suspects.
///
/// Who the suspects are, and which items need more ratings, the [`Consensus`] itself tells.
///
/// ```
/// use workerrank::{Consensus, Diagnostics, Method, Ratings};
///
/// let rows = [
///     ("north", "ann", "1"), ("north", "bo", "2"),
///     ("south", "ann", "3"), ("south", "bo", "4"),
///     ("east", "cy", "2"),
/// ];
/// let ratings = Ratings::from_rows(&"1-4".parse()?, rows)?;
/// let diagnostics = Diagnostics::new(&ratings, &Consensus::new(&ratings, Method::Default)?)?;
/// assert_eq!(diagnostics.raters()[1].bias.map(f64::round), Some(1.0)); // bo is a grade higher
/// assert_eq!(diagnostics.groups().len(), 2); // cy shares no item with anyone
/// assert_eq!(diagnostics.before().distribution, [1, 2, 1, 1]);
/// # Ok::<(), workerrank::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Findings")]
pub struct Diagnostics(Findings);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Findings {
    raters: Vec<Profile>,
    groups: Vec<Group>,
    before: Summary,
    after: Summary,
}

/// How one rater worked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Profile {
    /// The number of items rated.
    pub ratings: usize,
    /// How many of them someone else rated too.
    pub overlap: usize,
    /// How far the rater's grades lie above the weighted mean of the other raters', on average.
    /// `None` on a nominal scale, or without anyone to compare with.
    pub bias: Option<f64>,
    /// The share of the rater's most frequent label; 1 for a rater who always says the same. `None`
    /// on a continuous scale.
    pub repetition: Option<f64>,
    /// The rater's place in [`Diagnostics::groups`].
    pub group: usize,
}

/// Raters who are linked by shared items. Nothing shows whether one group is stricter than another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    /// The number of raters.
    pub raters: usize,
    /// The number of items that they rated.
    pub items: usize,
}

/// A table of ratings in a few figures.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The number of raters.
    pub raters: usize,
    /// The number of items.
    pub items: usize,
    /// The number of ratings.
    pub ratings: usize,
    /// Krippendorff's alpha with the scale's own metric; `None` where it is undefined.
    pub alpha: Option<Agreement>,
    /// How often each category was given; empty on a continuous scale. After the paper's cut, this
    /// is the paper's Table 4.
    pub distribution: Vec<u64>,
}

impl Summary {
    fn of(ratings: &Ratings) -> Self {
        Self {
            raters: ratings.raters().len(),
            items: ratings.items().len(),
            ratings: ratings.len(),
            alpha: ratings.alpha(Metric::default_for(ratings.scale())).ok(),
            distribution: ratings.category_totals().unwrap_or_default(),
        }
    }
}

impl TryFrom<Findings> for Diagnostics {
    type Error = Error;

    fn try_from(found: Findings) -> Result<Self, Error> {
        let is_valid = |rater: &Profile| {
            rater.group < found.groups.len()
                && rater.overlap <= rater.ratings
                && rater.bias.is_none_or(f64::is_finite)
                && are_fractions(&rater.repetition)
        };
        let valid = found.raters.iter().all(is_valid);
        check_stored(valid, "a rater's profile is out of range")?;
        Ok(Self(found))
    }
}

impl Diagnostics {
    /// Examines a table with its consensus, in time linear in the ratings.
    ///
    /// # Errors
    /// If `ratings` is not the table that the consensus came from.
    pub fn new(ratings: &Ratings, consensus: &Consensus) -> Result<Self, Error> {
        let trusted = consensus.without_suspects(ratings)?;
        let mut raters = vec![Profile::default(); ratings.raters().len()];
        let groups = link(ratings, &mut raters)?;
        if ratings.scale().is_ordered() {
            find_biases(ratings, consensus, &mut raters)?;
        }
        if !ratings.scale().is_continuous() {
            find_repetition(ratings, &mut raters)?;
        }
        Ok(Self(Findings {
            raters,
            groups,
            before: Summary::of(ratings),
            after: Summary::of(&trusted),
        }))
    }

    /// Each rater's profile, by [`RaterId::index`](crate::RaterId::index).
    pub fn raters(&self) -> &[Profile] {
        &self.0.raters
    }

    /// The groups of raters, the largest first. A well-designed study has one.
    pub fn groups(&self) -> &[Group] {
        &self.0.groups
    }

    /// All the ratings.
    pub fn before(&self) -> &Summary {
        &self.0.before
    }

    /// The ratings of the raters who are under no suspicion. They were chosen for agreeing, so
    /// their alpha flatters them a little.
    pub fn after(&self) -> &Summary {
        &self.0.after
    }
}

/// Counts each rater's ratings and overlap, and puts the raters in groups.
fn link(ratings: &Ratings, profiles: &mut [Profile]) -> Result<Vec<Group>, Error> {
    let (starts, raters) = rows_of(ratings)?;
    let rows = (starts.windows(2)).map(|ends| &raters[ends[0] as usize..ends[1] as usize]);
    let mut links = UnionFind::new(profiles.len());
    for row in rows.clone() {
        for rater in row {
            links.union(row[0].index(), rater.index());
            profiles[rater.index()].ratings += 1;
            profiles[rater.index()].overlap += usize::from(row.len() > 1);
        }
    }
    let roots = links.into_labeling();
    let mut groups = vec![Group::default(); roots.len()];
    roots.iter().for_each(|&root| groups[root].raters += 1);
    rows.for_each(|row| groups[roots[row[0].index()]].items += 1);

    let mut order: Vec<usize> = (0..roots.len()).filter(|&n| roots[n] == n).collect();
    order.sort_by_key(|&root| std::cmp::Reverse((groups[root].raters, groups[root].items)));
    for (place, &root) in order.iter().enumerate() {
        profiles[root].group = place;
    }
    for (rater, &root) in roots.iter().enumerate() {
        profiles[rater].group = profiles[root].group;
    }
    Ok(order.iter().map(|&root| groups[root]).collect())
}

fn find_biases(
    ratings: &Ratings,
    consensus: &Consensus,
    profiles: &mut [Profile],
) -> Result<(), Error> {
    // Each rater's summed differences, and their summed weights. A difference counts by the weight
    // of the other raters, up to that of one good one, so that spammers set nobody's bias.
    let mut sums = vec![(0.0, 0.0); profiles.len()];
    for (row, item) in ratings.values_by_item()?.iter().zip(0..) {
        let weights = consensus.weights(ItemId::new(item));
        let total: f64 = weights.iter().sum();
        let sum: f64 = weights.iter().zip(row.labels).map(|(w, x)| w * x).sum();
        for ((rater, value), weight) in row.iter().zip(weights) {
            let others = total - weight;
            if others > 0.0 {
                let difference = value - (sum - weight * value) / others;
                sums[rater.index()].0 += others.min(1.0) * difference;
                sums[rater.index()].1 += others.min(1.0);
            }
        }
    }
    for (profile, (sum, weight)) in profiles.iter_mut().zip(sums) {
        profile.bias = Some(sum / weight).filter(|bias| bias.is_finite());
    }
    Ok(())
}

fn find_repetition(ratings: &Ratings, profiles: &mut [Profile]) -> Result<(), Error> {
    let mut counts = vec![0_u32; ratings.scale().category_count()];
    for (profile, row) in profiles.iter_mut().zip(ratings.by_rater()?.iter()) {
        counts.fill(0);
        (row.labels.iter()).for_each(|label| counts[label.index()] += 1);
        let most = counts.iter().max();
        profile.repetition = most.map(|&most| f64::from(most) / row.len() as f64);
    }
    Ok(())
}
