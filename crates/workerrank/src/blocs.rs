//! Raters who answer together, and so count as one.
//!
//! Raters who are independent agree only through the truth. Their kappas then multiply: a group
//! whose members agree at `inside`, among outsiders who agree at `outside`, agrees with those
//! outsiders at about `√(inside · outside)`. Experts pass this test however alike they are.
//! Colluders fail it, even as the majority, since it never asks what the truth is.

use kappa_agreement::{Category, ItemId, RaterId, Row, Rows, WeightMatrix};

use crate::evidence::{Evidence, by_chance};
use crate::posterior::{ItemRows, dot};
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
    /// Each rater's part of a voice: 1, or `1 / n` in a bloc of whom `n` rate the average item.
    pub voices: Vec<f64>,
}

impl Blocs {
    pub fn none(raters: usize) -> Self {
        Self {
            membership: vec![None; raters],
            voices: vec![1.0; raters],
        }
    }

    /// Raters who are proven by gold items join no bloc.
    pub fn find(evidence: &Evidence) -> Result<Self, Error> {
        let search = Search::new(evidence)?;
        let (raters, proven) = (evidence.raters, proven(evidence)?);
        let buffer = || (vec![[0; 2]; raters], Vec::new());
        let closest = parallel::map_with(raters, buffer, |meetings, rater| {
            let alike = search.alike(RaterId::new(rater as u32), true, meetings);
            alike.iter().map(|pair| pair.1).fold(0.0, f64::max)
        });
        let mut blocs = Self::none(raters);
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
            let is_free = |rater: usize| blocs.membership[rater].is_none() && !proven[rater];
            alike.retain(|(rater, likeness)| *likeness >= least && is_free(rater.index()));
            let group = || (alike.iter().map(|pair| pair.0.index())).chain([founder.index()]);
            group().for_each(|rater| (tried[rater], inside[rater]) = (true, true));
            if let Some(voice) = search.test(founder, alike.len() + 1, &inside, &blocs.membership) {
                group().for_each(|n| (blocs.membership[n], blocs.voices[n]) = (Some(count), voice));
                count += 1;
            }
            group().for_each(|rater| inside[rater] = false);
        }
        Ok(blocs)
    }

    /// Whether more than one voice rated an item. One alone only agrees with itself.
    pub fn is_seconded(&self, raters: impl IntoIterator<Item = RaterId>) -> bool {
        raters
            .into_iter()
            .map(|rater| self.voices[rater.index()])
            .sum::<f64>()
            > 1.5
    }
}

/// Whether each rater surely agrees with the gold answers more than slightly.
fn proven(evidence: &Evidence) -> Result<Vec<bool>, Error> {
    let is_proven = |row: Row<ItemId, Category>| {
        let mut pairs = Pairs::new(&evidence.distances);
        for (item, label) in row
            .iter()
            .filter(|(item, _)| evidence.is_test(item.index()))
        {
            let known = evidence.known(item.index()).unwrap_or_default();
            pairs.add(&[(known, 1.0)], Some(&[(label.index(), 1.0)]));
        }
        pairs.items > 0.0 && pairs.least_kappa() > SLIGHT
    };
    Ok(evidence.table.by_rater()?.iter().map(is_proven).collect())
}

/// How often one rater met each other rater and gave the same label, and whom they met.
type Meetings = (Vec<[u32; 2]>, Vec<RaterId>);

struct Search<'a> {
    by_item: ItemRows<'a>,
    by_rater: Rows<'a, RaterId, ItemId, Category>,
    searched: Vec<bool>,
    witnessed: Vec<ItemId>,
    distances: &'a WeightMatrix,
    /// Each rater's shares of the labels.
    habits: Vec<f64>,
}

impl<'a> Search<'a> {
    fn new(evidence: &'a Evidence) -> Result<Self, Error> {
        let (table, judged) = (evidence.table, evidence.judged);
        let (by_item, classes) = (evidence.rows, evidence.classes);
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
        let every = items.len() / WITNESSED_ITEMS + 1;
        Ok(Self {
            by_item,
            by_rater: table.by_rater()?,
            searched,
            witnessed: items.iter().step_by(every).copied().collect(),
            distances: &evidence.distances,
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
        let (counts, met) = meetings;
        for (item, ours) in self.rows_of(rater) {
            let row = self.by_item.row(item);
            let from = row.ids.partition_point(|&other| later && other <= rater);
            for (&other, &theirs) in row.ids[from..].iter().zip(&row.labels[from..]) {
                let [shared, same] = &mut counts[other.index()];
                if *shared == 0 {
                    met.push(other);
                }
                *shared += 1;
                *same += u32::from(ours == theirs);
            }
        }
        let classes = self.distances.size();
        let habits = |rater: RaterId| &self.habits[rater.index() * classes..][..classes];
        let likeness = |other: RaterId| {
            let [shared, same] = std::mem::take(&mut counts[other.index()]);
            (shared >= MIN_SHARED && other != rater).then(|| {
                let chance = dot(habits(rater), habits(other));
                let (shared, same) = (f64::from(shared), f64::from(same));
                let beyond = same - shared * chance;
                (other, beyond / (shared * (1.0 - chance) + 5.0))
            })
        };
        met.drain(..).filter_map(likeness).collect()
    }

    /// Each member's voice if, on its founder's items, a group agrees with outsiders less than half as
    /// well as independent raters would. The members of known blocs are no witnesses.
    fn test(
        &self,
        founder: RaterId,
        raters: usize,
        inside: &[bool],
        membership: &[Option<u32>],
    ) -> Option<f64> {
        let [mut within, mut across, mut without] = [(); 3].map(|()| Pairs::new(self.distances));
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
        let (mut unshared, mut items, mut ratings) = (0.0, 0.0, 0.0);
        for (item, _) in self.rows_of(founder) {
            split(item, &mut members, &mut outsiders);
            (items, ratings) = (items + 1.0, ratings + size(&members));
            if within.add(&members, None) && across.add(&members, Some(&outsiders)) {
                unshared += size(&outsiders).recip();
                without.add(&outsiders, None);
            }
        }
        // Unlike their kappa, this does not fall when the group is stricter than the outsiders.
        let spread = (within.chance() * without.chance()).sqrt().max(1e-12);
        let correlation = across.kappa() * across.chance() / spread;
        if without.items < (within.items / 2.0).max(f64::from(MIN_SHARED)) {
            return None;
        }
        let are_copies = raters > 2 && within.kappa() > COPIES;
        if are_copies && without.items < WITNESSED_ITEMS as f64 {
            let own = self.by_rater.row(founder);
            for &item in (self.witnessed.iter()).filter(|&&item| own.get(item).is_none()) {
                split(item, &mut members, &mut outsiders);
                without.add(&outsiders, None);
            }
        }
        let outside = without.kappa() - 2.0 * without.variance.sqrt() / without.items;
        // The group was picked for being alike, so some of its likeness is luck.
        let inside = within.least_kappa();
        let expected = (inside.max(0.0) * outside.max(0.0)).sqrt();
        let shortfall = expected - correlation.max(0.0);
        // The variance of the outsiders' mean label: what they share, and what is left of the rest.
        let shared = without.kappa().max(0.0);
        let variance = shared + (1.0 - shared) * unshared / across.items;
        let errors = if are_copies { 1.0 } else { 2.0 };
        let least = (expected / 2.0).max(errors * (variance / across.items).sqrt());
        (shortfall > least).then_some(items / ratings)
    }
}

/// The labels that some raters gave one item, each with its count.
type Votes = Vec<(usize, f64)>;

fn size(votes: &[(usize, f64)]) -> f64 {
    votes.iter().map(|vote| vote.1).sum()
}

fn count(votes: &mut Votes, label: Category) {
    match votes.iter_mut().find(|(given, _)| *given == label.index()) {
        Some((_, count)) => *count += 1.0,
        None => votes.push((label.index(), 1.0)),
    }
}

/// What a weighted kappa needs of some pairs of labels. Each item counts once.
struct Pairs<'a> {
    distances: &'a WeightMatrix,
    items: f64,
    disagreement: f64,
    /// How often each label is the first of a pair, and the second.
    margins: [Vec<f64>; 2],
    /// The variance of items × kappa, if the raters answer at random.
    variance: f64,
}

impl<'a> Pairs<'a> {
    fn new(distances: &'a WeightMatrix) -> Self {
        Self {
            distances,
            items: 0.0,
            disagreement: 0.0,
            margins: [(); 2].map(|()| vec![0.0; distances.size()]),
            variance: 0.0,
        }
    }

    /// Adds the pairs between two sets of raters, or within one. Returns whether there were any.
    fn add(&mut self, ours: &[(usize, f64)], theirs: Option<&[(usize, f64)]>) -> bool {
        let (own, theirs) = (f64::from(theirs.is_none()), theirs.unwrap_or(ours));
        let pairs = size(ours) * (size(theirs) - own);
        if pairs <= 0.0 {
            return false;
        }
        for &(first, left) in ours {
            let distances = &self.distances.disagreements()[first * self.distances.size()..];
            for &(second, right) in theirs {
                let share = left * (right - own * f64::from(first == second)) / pairs;
                self.disagreement += share * distances[second];
                self.margins[0][first] += share;
                self.margins[1][second] += share;
            }
        }
        self.items += 1.0;
        self.variance += (1.0 + own) / pairs;
        true
    }

    /// The disagreement that chance would give on one item.
    fn chance(&self) -> f64 {
        by_chance(self.distances, &self.margins[0], &self.margins[1]) / self.items.powi(2)
    }

    /// Zero where nothing varies.
    fn kappa(&self) -> f64 {
        (self.chance() - self.disagreement / self.items) / self.chance().max(1e-12)
    }

    /// Two standard errors less.
    fn least_kappa(&self) -> f64 {
        self.kappa() - 2.0 * (1.0 - self.kappa().powi(2)).max(0.0) / self.items.sqrt()
    }
}
