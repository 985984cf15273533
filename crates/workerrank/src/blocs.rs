//! Raters who answer together, and so count as one.
//!
//! Raters who are independent agree only through the truth. Their kappas then multiply: a group
//! whose members agree at `inside`, among outsiders who agree at `outside`, agrees with those
//! outsiders at about `√(inside · outside)`. Experts pass this test however alike they are.
//! Colluders fail it, even as the majority, since it never asks what the truth is.

use kappa_agreement::{Category, ItemId, RaterId, Ratings, Row, Rows, WeightMatrix};

use crate::evidence::Evidence;
use crate::posterior::{self, ItemRows};
use crate::reliability::SLIGHT;
use crate::{Error, parallel};

/// Two raters with fewer shared items are not compared.
const MIN_SHARED: u32 = 8;
/// Two raters less alike than this do not start a group.
const MIN_LIKENESS: f64 = 0.35;
/// A group takes in the raters who are at least this share as like its founder as the closest is.
const MEMBERSHIP: f64 = 0.7;
/// Likeness is sought on a sample of the items if they hold more pairs of ratings than this, plus
/// [`MEETINGS_A_RATING`] for each rating.
const MAX_MEETINGS: u64 = 100_000_000;
const MEETINGS_A_RATING: u64 = 20;
/// Three or more raters who agree this well are either flawless or copies.
const COPIES: f64 = 0.95;
/// If they rated fewer items than this, other items show how well the outsiders agree.
const WITNESSED_ITEMS: usize = 100;

pub(crate) struct Blocs {
    /// Each rater's bloc, counted from 0.
    pub membership: Vec<Option<u32>>,
    starts: Vec<u32>,
    /// Each rating's part of a voice; empty if there are no blocs.
    parts: Vec<f64>,
}

/// The parts of a voice that one item's ratings have: `1 / n` for each of `n` from one bloc.
#[derive(Clone, Copy)]
pub(crate) struct Voices<'a> {
    ratings: usize,
    parts: &'a [f64],
}

impl Voices<'_> {
    #[inline(always)]
    pub fn of(&self, place: usize) -> f64 {
        self.parts.get(place).copied().unwrap_or(1.0)
    }

    pub fn total(&self) -> f64 {
        (0..self.ratings).map(|place| self.of(place)).sum()
    }
}

impl Blocs {
    /// Raters who are proven by gold items join no bloc.
    pub fn find(evidence: &Evidence) -> Result<Self, Error> {
        let search = Search::new(evidence.table, evidence.judged)?;
        let (raters, distances, proven) = (evidence.raters, &evidence.distances, proven(evidence)?);
        let buffer = || Meetings::new(raters);
        let closest = parallel::map_with(raters, buffer, |meetings, rater| {
            let alike = search.alike(RaterId::new(rater as u32), true, meetings);
            alike.iter().map(|pair| pair.1).fold(0.0, f64::max)
        });
        let mut membership: Vec<Option<u32>> = vec![None; raters];
        let (mut tried, mut inside) = (proven.clone(), vec![false; raters]);
        let (mut meetings, mut count) = (buffer(), 0);
        // The closest go first: where two groups contradict each other, they are the suspects.
        for founder in crate::rank::best_first(raters, |rater| closest[rater]) {
            if closest[founder.index()] < MIN_LIKENESS {
                break;
            }
            if tried[founder.index()] {
                continue;
            }
            let mut alike = search.alike(founder, false, &mut meetings);
            let least = MEMBERSHIP * closest[founder.index()];
            alike.retain(|(rater, likeness)| {
                *likeness >= least && membership[rater.index()].is_none() && !proven[rater.index()]
            });
            let group = || (alike.iter().map(|pair| pair.0.index())).chain([founder.index()]);
            group().for_each(|rater| (tried[rater], inside[rater]) = (true, true));
            if search.stands_apart(founder, alike.len() + 1, &inside, &membership, distances) {
                group().for_each(|rater| membership[rater] = Some(count));
                count += 1;
            }
            group().for_each(|rater| inside[rater] = false);
        }
        Ok(Self::new(search.by_item, membership, count as usize))
    }

    fn new(rows: ItemRows, membership: Vec<Option<u32>>, count: usize) -> Self {
        let (mut parts, mut present) = (Vec::new(), vec![0.0; count]);
        for row in rows.iter().filter(|_| count > 0) {
            let blocs = (row.ids.iter()).map(|rater| membership[rater.index()].map(|b| b as usize));
            (blocs.clone().flatten()).for_each(|bloc| present[bloc] += 1.0);
            parts.extend((blocs.clone()).map(|bloc| bloc.map_or(1.0, |bloc| 1.0 / present[bloc])));
            blocs.flatten().for_each(|bloc| present[bloc] = 0.0);
        }
        Self {
            membership,
            starts: rows.starts().to_vec(),
            parts,
        }
    }

    #[inline(always)]
    pub fn voices(&self, item: usize) -> Voices<'_> {
        let ratings = self.starts[item] as usize..self.starts[item + 1] as usize;
        Voices {
            ratings: ratings.len(),
            parts: self.parts.get(ratings).unwrap_or_default(),
        }
    }
}

/// Whether each rater surely agrees with the gold answers more than slightly.
fn proven(evidence: &Evidence) -> Result<Vec<bool>, Error> {
    if !evidence.has_gold() {
        return Ok(vec![false; evidence.raters]);
    }
    let is_proven = |row: Row<ItemId, Category>| {
        let mut pairs = Pairs::new(evidence.classes);
        for (item, label) in row
            .iter()
            .filter(|(item, _)| evidence.is_test(item.index()))
        {
            let known = evidence.known(item.index()).unwrap_or_default();
            pairs.table[known * evidence.classes + label.index()] += 1.0;
        }
        Disagreement::of(&pairs.table, &evidence.distances).least_kappa() > SLIGHT
    };
    Ok(evidence.table.by_rater()?.iter().map(is_proven).collect())
}

/// How often one rater met each other rater, and gave the same label.
struct Meetings {
    counts: Vec<[u32; 2]>,
    met: Vec<RaterId>,
}

impl Meetings {
    fn new(raters: usize) -> Self {
        Self {
            counts: vec![[0; 2]; raters],
            met: Vec::new(),
        }
    }
}

struct Search<'a> {
    by_item: ItemRows<'a>,
    by_rater: Rows<'a, RaterId, ItemId, Category>,
    searched: Vec<bool>,
    witnessed: Vec<ItemId>,
    classes: usize,
    /// Each rater's shares of the labels.
    habits: Vec<f64>,
}

impl<'a> Search<'a> {
    fn new(table: &'a Ratings, judged: &[bool]) -> Result<Self, Error> {
        let (by_item, classes) = (table.by_item()?, table.scale().category_count());
        let mut items: Vec<ItemId> = table.items().iter().collect();
        items.retain(|item| judged[item.index()]);
        let cost = |item: ItemId| (by_item.row(item).len() as u64).pow(2) / 2;
        let ratings: usize = items.iter().map(|&item| by_item.row(item).len()).sum();
        let budget = MAX_MEETINGS + MEETINGS_A_RATING * ratings as u64;
        // An item that nearly everyone in a huge crowd rated would leave no room for the others.
        items.retain(|&item| cost(item) <= budget / u64::from(2 * MIN_SHARED));
        let share = budget as f64 / items.iter().map(|&item| cost(item)).sum::<u64>() as f64;
        // Multiples of the golden ratio spread evenly, whatever period the items have.
        items.retain(|item| (item.index() as f64 * 0.618_033_988_749_895).fract() < share);
        let mut searched = vec![false; judged.len()];
        let mut habits = vec![0.0; table.raters().len() * classes];
        for &item in &items {
            let row = by_item.row(item);
            searched[item.index()] = true;
            (row.iter())
                .for_each(|(rater, label)| habits[rater.index() * classes + label.index()] += 1.0);
        }
        for counts in habits.chunks_exact_mut(classes) {
            let total = counts.iter().sum::<f64>().max(1.0);
            counts.iter_mut().for_each(|count| *count /= total);
        }
        Ok(Self {
            by_item,
            by_rater: table.by_rater()?,
            searched,
            witnessed: (items
                .iter()
                .step_by(items.len() / WITNESSED_ITEMS + 1)
                .copied())
            .collect(),
            classes,
            habits,
        })
    }

    fn rows_of(&self, rater: RaterId) -> impl Iterator<Item = (ItemId, Category)> {
        (self.by_rater.row(rater).iter()).filter(|(item, _)| self.searched[item.index()])
    }

    /// A rater's likeness to the others, or only to those with a later id: the unweighted kappa,
    /// shrunk where it rests on few items.
    fn alike(&self, rater: RaterId, later: bool, meetings: &mut Meetings) -> Vec<(RaterId, f64)> {
        if self.by_rater.row(rater).len() < MIN_SHARED as usize {
            return Vec::new();
        }
        for (item, ours) in self.rows_of(rater) {
            let row = self.by_item.row(item);
            let from = row.ids.partition_point(|&other| later && other <= rater);
            for (&other, &theirs) in row.ids[from..].iter().zip(&row.labels[from..]) {
                let [shared, same] = &mut meetings.counts[other.index()];
                if *shared == 0 {
                    meetings.met.push(other);
                }
                *shared += 1;
                *same += u32::from(ours == theirs);
            }
        }
        let habits = |rater: RaterId| &self.habits[rater.index() * self.classes..][..self.classes];
        let likeness = |other: RaterId| {
            let [shared, same] = std::mem::take(&mut meetings.counts[other.index()]);
            (shared >= MIN_SHARED && other != rater).then(|| {
                let chance: f64 =
                    (habits(rater).iter().zip(habits(other)).map(|(a, b)| a * b)).sum();
                let (shared, same) = (f64::from(shared), f64::from(same));
                (
                    other,
                    (same - shared * chance) / (shared * (1.0 - chance) + 5.0),
                )
            })
        };
        meetings.met.drain(..).filter_map(likeness).collect()
    }

    /// Whether, on its founder's items, a group agrees with outsiders less than half as well as
    /// independent raters would. The members of known blocs are no witnesses.
    fn stands_apart(
        &self,
        founder: RaterId,
        raters: usize,
        inside: &[bool],
        membership: &[Option<u32>],
        distances: &WeightMatrix,
    ) -> bool {
        let [mut within, mut across, mut without] = [(); 3].map(|()| Pairs::new(self.classes));
        let (mut members, mut outsiders) = (Vec::new(), Vec::new());
        let split = |item: ItemId, members: &mut Votes, outsiders: &mut Votes| {
            members.clear();
            outsiders.clear();
            for (rater, label) in self.by_item.row(item).iter() {
                if inside[rater.index()] {
                    count(members, label);
                } else if membership[rater.index()].is_none() {
                    count(outsiders, label);
                }
            }
        };
        let mut unshared = 0.0;
        for (item, _) in self.rows_of(founder) {
            split(item, &mut members, &mut outsiders);
            if within.add(&members, None) && across.add(&members, Some(&outsiders)) {
                unshared += size(&outsiders).recip();
                without.add(&outsiders, None);
            }
        }
        let sum = |pairs: &Pairs| Disagreement::of(&pairs.table, distances);
        let (within, across, beside) = (sum(&within), sum(&across), sum(&without));
        if beside.items < (within.items / 2.0).max(f64::from(MIN_SHARED)) - 0.01 {
            return false;
        }
        let are_copies = raters > 2 && within.kappa() > COPIES;
        if are_copies && beside.items < WITNESSED_ITEMS as f64 - 0.01 {
            let own = self.by_rater.row(founder);
            for &item in (self.witnessed.iter()).filter(|&&item| own.get(item).is_none()) {
                split(item, &mut members, &mut outsiders);
                without.add(&outsiders, None);
            }
        }
        let (noise, without) = (without.variance.sqrt(), sum(&without));
        let outside = without.kappa() - 2.0 * noise / without.items;
        // The group was picked for being alike, so some of its likeness is luck.
        let inside = within.least_kappa();
        let expected = (inside.max(0.0) * outside.max(0.0)).sqrt();
        let shortfall = expected - across.correlation([&within, &beside]).max(0.0);
        // The variance of the outsiders' mean label: what they share, and what is left of the rest.
        let shared = without.kappa().max(0.0);
        let variance = shared + (1.0 - shared) * unshared / across.items;
        let errors = if are_copies { 1.0 } else { 2.0 };
        shortfall > (expected / 2.0).max(errors * (variance / across.items).sqrt())
    }
}

/// The labels that some raters gave one item, each with its count.
type Votes = Vec<(Category, f64)>;

fn size(votes: &Votes) -> f64 {
    votes.iter().map(|vote| vote.1).sum()
}

fn count(votes: &mut Votes, label: Category) {
    match votes.iter_mut().find(|(given, _)| *given == label) {
        Some((_, count)) => *count += 1.0,
        None => votes.push((label, 1.0)),
    }
}

/// A table of pairs of labels, in which each item counts once.
struct Pairs {
    classes: usize,
    table: Vec<f64>,
    /// The variance of items × kappa, if the raters answer at random.
    variance: f64,
}

impl Pairs {
    fn new(classes: usize) -> Self {
        Self {
            classes,
            table: vec![0.0; classes * classes],
            variance: 0.0,
        }
    }

    /// Adds the pairs between two sets of raters, or within one. Returns whether there were any.
    fn add(&mut self, ours: &Votes, theirs: Option<&Votes>) -> bool {
        let (own, theirs) = (f64::from(theirs.is_none()), theirs.unwrap_or(ours));
        let pairs = size(ours) * (size(theirs) - own);
        if pairs <= 0.0 {
            return false;
        }
        for (first, left) in ours {
            for (second, right) in theirs {
                let others = right - own * f64::from(first == second);
                self.table[first.index() * self.classes + second.index()] += left * others / pairs;
            }
        }
        self.variance += (1.0 + own) / pairs;
        true
    }
}

/// The two halves of a weighted kappa, summed over a table of fractional counts.
#[derive(Default)]
struct Disagreement {
    items: f64,
    observed: f64,
    by_chance: f64,
}

impl Disagreement {
    fn of(table: &[f64], distances: &WeightMatrix) -> Self {
        let size = distances.size();
        let columns = posterior::class_totals(table, size);
        let mut sums = Self::default();
        let distances = distances.disagreements().chunks_exact(size);
        for (row, distances) in table.chunks_exact(size).zip(distances) {
            let total: f64 = row.iter().sum();
            sums.items += total;
            for ((count, column), distance) in row.iter().zip(&columns).zip(distances) {
                sums.observed += distance * count;
                sums.by_chance += distance * total * column;
            }
        }
        sums.by_chance /= sums.items.max(f64::MIN_POSITIVE);
        sums
    }

    /// Zero where nothing varies.
    fn kappa(&self) -> f64 {
        f64::from(self.by_chance > 1e-12) * (1.0 - self.observed / self.by_chance.max(1e-12))
    }

    /// Two standard errors less.
    fn least_kappa(&self) -> f64 {
        self.kappa() - 2.0 * (1.0 - self.kappa().powi(2)) / self.items.sqrt()
    }

    /// The agreement beyond chance between two sets of raters, on the scale of the variation
    /// `within` each. Unlike their kappa, it does not fall when one set is stricter.
    fn correlation(&self, within: [&Self; 2]) -> f64 {
        let [first, second] = within.map(|set| set.by_chance / set.items);
        let covariance = (self.by_chance - self.observed) / self.items;
        covariance / (first * second).sqrt().max(1e-12)
    }
}
