//! Agglomerative clustering of phones.

use phono_rules::Phone;
use serde::{Deserialize, Serialize};

use crate::table::{check_distinct, check_length, check_size};
use crate::{DistanceTable, TableError};

/// How far apart two clusters are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Linkage {
    /// The mean distance between their phones (UPGMA).
    #[default]
    Average,
    /// The distance between their nearest phones.
    Single,
    /// The distance between their farthest phones.
    Complete,
}

/// The joining of two clusters.
///
/// As in SciPy, of `n` phones, cluster `i < n` is phone `i`, and cluster `n + k` is made by merge `k`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Merge {
    /// The cluster with the lower number.
    pub left: usize,
    /// The other cluster.
    pub right: usize,
    /// How far apart they are.
    pub height: f64,
}

/// The tree that comes of joining the nearest two clusters of phones until one is left.
///
/// ```
/// use perceptual_distance::{Dendrogram, DistanceTable, Linkage};
/// use phono_rules::Phoneme::{F, M, N, Th};
///
/// let tree = Dendrogram::new(&DistanceTable::american_english(), [F, M, N, Th], Linkage::Average)?;
/// let mut groups = tree.clusters(2);
/// groups.iter_mut().for_each(|group| group.sort_by_key(|phone| phone.label()));
/// assert!(groups.contains(&vec![M.phone(), N.phone()]));
/// # Ok::<(), perceptual_distance::TableError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Dendrogram {
    phones: Vec<Phone>,
    merges: Vec<Merge>,
}

impl Dendrogram {
    /// Clusters any phones by their [distances](DistanceTable::distance), in quadratic time. Their
    /// order does not matter.
    ///
    /// # Errors
    ///
    /// Unless there are 2 to [`MAX_TABLE_PHONES`](crate::MAX_TABLE_PHONES) phones, all different.
    pub fn new(
        table: &DistanceTable,
        phones: impl IntoIterator<Item = impl Into<Phone>>,
        linkage: Linkage,
    ) -> Result<Self, TableError> {
        let mut phones: Vec<Phone> = phones.into_iter().map(Into::into).collect();
        check_size(phones.len())?;
        check_distinct(&phones)?;
        phones.sort_unstable();
        let mut distances = Vec::new();
        for (index, &a) in phones.iter().enumerate() {
            distances.extend(phones[index + 1..].iter().map(|&b| table.distance(a, b)));
        }
        let method = match linkage {
            Linkage::Average => kodama::Method::Average,
            Linkage::Single => kodama::Method::Single,
            Linkage::Complete => kodama::Method::Complete,
        };
        let tree = kodama::linkage(&mut distances, phones.len(), method);
        let merges = tree.steps().iter().map(|step| Merge {
            left: step.cluster1,
            right: step.cluster2,
            height: step.dissimilarity.min(1.0),
        });
        Ok(Self {
            phones,
            merges: merges.collect(),
        })
    }

    /// The phones, in the order that numbers them.
    pub fn phones(&self) -> &[Phone] {
        &self.phones
    }

    /// The merges, from the lowest to the highest.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// The phones in an order in which no branches cross.
    pub fn leaves(&self) -> Vec<Phone> {
        self.clusters(1).concat()
    }

    /// The tree cut into `count` groups: at least one, and at most one for each phone.
    pub fn clusters(&self, count: usize) -> Vec<Vec<Phone>> {
        let mut groups: Vec<Vec<Phone>> = self.phones.iter().map(|&phone| vec![phone]).collect();
        for merge in self
            .merges
            .iter()
            .take(self.phones.len().saturating_sub(count))
        {
            groups.push(
                [merge.left, merge.right]
                    .map(|i| groups[i].clone())
                    .concat(),
            );
            groups[merge.left].clear();
            groups[merge.right].clear();
        }
        groups.retain(|group| !group.is_empty());
        groups
    }

    /// The groups that are left when every merge above `height` is undone.
    pub fn cut(&self, height: f64) -> Vec<Vec<Phone>> {
        self.clusters(
            1 + self
                .merges
                .iter()
                .filter(|merge| merge.height > height)
                .count(),
        )
    }
}

#[derive(Deserialize)]
#[serde(rename = "Dendrogram")]
struct Stored {
    phones: Vec<Phone>,
    merges: Vec<Merge>,
}

impl TryFrom<Stored> for Dendrogram {
    type Error = TableError;

    fn try_from(Stored { phones, merges }: Stored) -> Result<Self, TableError> {
        check_size(phones.len())?;
        check_distinct(&phones)?;
        check_length("`merges`", merges.len(), phones.len() - 1)?;
        let (mut free, mut floor) = (vec![true; phones.len()], 0.0);
        for (index, merge) in merges.iter().enumerate() {
            let mut take = |cluster: usize| free.get_mut(cluster).is_some_and(std::mem::take);
            if !(take(merge.left) && take(merge.right) && (floor..=1.0).contains(&merge.height)) {
                return Err(TableError::Merge(index));
            }
            free.push(true);
            floor = merge.height;
        }
        Ok(Self { phones, merges })
    }
}
