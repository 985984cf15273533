//! A rater's reliability: the kappa that the rater is expected to have with the truth.
//!
//! Raters who are independent agree only through the truth, so the kappa of two is the product of
//! their reliabilities. A rater's is therefore their kappa with the weighted vote of the *others*,
//! over the others' reliability. Nobody's ratings confirm themselves, and of two raters neither can
//! come out ahead. A gold answer takes the others' place, with a reliability of 1.

use crate::blocs::Blocs;
use crate::evidence::{self, Evidence};
use crate::posterior::{self, dot};

/// A score starts as the crowd's, which counts for this many items.
const PRIOR_ITEMS: f64 = 5.0;
/// Landis and Koch's upper bound of slight agreement.
pub(crate) const SLIGHT: f64 = 0.2;
/// So many standard errors are no chance.
pub(crate) const SURELY: f64 = 3.0;
/// Each round weighs the others by the scores of the last.
const ROUNDS: usize = 10;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Reliability {
    pub score: f64,
    pub standard_error: f64,
    /// The score, as far as the data show that it is not the crowd's.
    shown: f64,
    pub is_spammer: bool,
}

impl Reliability {
    const UNKNOWN: Self = Self {
        score: 0.0,
        standard_error: 1.0,
        shown: 0.5,
        is_spammer: false,
    };

    /// The fourth power lets one rater at 0.8 outvote six at 0.5, and keeps raters who are about as
    /// good about equal.
    pub fn weight(&self) -> f64 {
        self.shown.clamp(0.01, 1.0).powi(4)
    }
}

pub(crate) struct Reliabilities {
    pub raters: Vec<Reliability>,
    /// Whether there is anything to judge a rater by: gold answers, or three raters who surely agree
    /// beyond chance.
    pub can_judge: bool,
}

impl Reliabilities {
    /// Colluders are judged, but judge nobody.
    pub fn new(evidence: &Evidence, blocs: &Blocs) -> Self {
        let mut witnesses = vec![Reliability::UNKNOWN; evidence.raters];
        let has_gold = (0..evidence.rows.len()).any(|item| evidence.is_test(item));
        let judge = |witnesses: &[Reliability], counted: &dyn Fn(usize) -> bool| {
            Comparison::new(evidence, blocs, witnesses, counted).judge(evidence, has_gold)
        };
        // Gold goes first, so that a majority that is wrong cannot set the standard.
        if has_gold {
            witnesses = judge(&witnesses, &|item| evidence.is_test(item)).raters;
        }
        for _ in 1..ROUNDS {
            let found = judge(&witnesses, &|item| evidence.judged[item]);
            // Scores that are all too high give scores that are all too low, so go half way.
            for (old, new) in witnesses.iter_mut().zip(found.raters) {
                old.shown = old.shown.midpoint(new.shown);
            }
        }
        judge(&witnesses, &|item| evidence.judged[item])
    }
}

/// The start of a rater's record: the weight of their vote, and that times their reliability.
const WITNESS: usize = 2;
/// Then come three sums over their ratings: of the weights, their squares, and the disagreements. A
/// rating's weight is the reliability of the others who rated its item.
const SUMS: usize = WITNESS + 3;

/// Every rating beside the vote of the others.
struct Comparison {
    /// A record for each rater. It ends with the weight of each of their labels, and then of each class
    /// in the others' votes. In a large crowd, one place in memory for each rater halves the time.
    records: Vec<f64>,
    /// The weighted sums of `d²`, `d·c` and `c²`, where `d` is a rating's disagreement with the others
    /// and `c` what chance makes of it. They give a kappa's variance.
    squares: [f64; 3],
    /// The count, sum and sum of squares of the items' agreements beyond chance.
    items: [f64; 3],
}

impl Comparison {
    fn new(
        evidence: &Evidence,
        blocs: &Blocs,
        witnesses: &[Reliability],
        counted: &dyn Fn(usize) -> bool,
    ) -> Self {
        let (classes, shares) = (evidence.classes, &evidence.shares);
        let distances = |label: usize| &evidence.distances.disagreements()[label * classes..];
        let by_chance = Vec::from_iter((0..classes).map(|label| dot(shares, distances(label))));
        let chance = dot(shares, &by_chance);
        let width = SUMS + 2 * classes;
        let mut found = Self {
            records: vec![0.0; evidence.raters * width],
            squares: [0.0; 3],
            items: [0.0; 3],
        };
        let records = found.records.chunks_exact_mut(width);
        for ((record, rater), bloc) in records.zip(witnesses).zip(&blocs.membership) {
            record[0] = f64::from(bloc.is_none()) * rater.weight();
            record[1] = record[0] * rater.shown.max(SLIGHT);
        }
        let mut votes = vec![0.0; classes];
        for (item, row) in (evidence.rows.iter().enumerate()).filter(|row| counted(row.0)) {
            votes.fill(0.0);
            let (known, mut total, mut reliability) = (evidence.known(item), 0.0, 0.0);
            match known {
                Some(class) => (votes[class], total, reliability) = (1.0, 1.0, 1.0),
                None => row.iter().for_each(|(rater, label)| {
                    let record = &found.records[rater.index() * width..];
                    votes[label.index()] += record[0];
                    (total, reliability) = (total + record[0], reliability + record[1]);
                }),
            }
            let (votes_by_chance, mut beyond_chance) = (dot(&votes, &by_chance), None);
            for (rater, label) in row.iter() {
                let (record, label) = (
                    &mut found.records[rater.index() * width..][..width],
                    label.index(),
                );
                let [own, part] = [0, 1].map(|n| f64::from(known.is_none()) * record[n]);
                if total <= own {
                    continue;
                }
                let scale = (total - own).recip();
                let weight = scale * (reliability - part);
                let d = scale * dot(&votes, distances(label));
                let c =
                    by_chance[label] + scale * (votes_by_chance - own * by_chance[label]) - chance;
                posterior::add(
                    &mut record[WITNESS..SUMS],
                    &[weight, weight * weight, weight * d],
                );
                let (labels, others) = record[SUMS..].split_at_mut(classes);
                labels[label] += weight;
                (others.iter_mut().zip(&votes))
                    .for_each(|(sum, vote)| *sum += weight * scale * vote);
                others[label] -= weight * scale * own;
                let squares = [d * d, d * c, c * c].map(|square| weight * weight * square);
                posterior::add(&mut found.squares, &squares);
                *beyond_chance.get_or_insert(0.0) += weight * (c - d);
            }
            if let Some(agreement) = beyond_chance {
                posterior::add(&mut found.items, &[1.0, agreement, agreement * agreement]);
            }
        }
        found
    }

    fn judge(&self, evidence: &Evidence, has_gold: bool) -> Reliabilities {
        let classes = evidence.classes;
        let agreement = |record: &[f64]| {
            let [weight, information, disagreement] = std::array::from_fn(|n| record[WITNESS + n]);
            let (labels, others) = record[SUMS..].split_at(classes);
            let weight = weight.max(f64::MIN_POSITIVE);
            let chance = evidence::by_chance(&evidence.distances, labels, others) / weight;
            Agreement {
                chance,
                found: chance - disagreement,
                possible: chance * information / weight,
                information,
            }
        };
        let raters = Vec::from_iter(self.records.chunks_exact(SUMS + 2 * classes).map(agreement));
        let sum = |part: &dyn Fn(&Agreement) -> f64| raters.iter().map(part).sum::<f64>();
        let (found, information) = (sum(&|r| r.found), sum(&|r| r.information));
        let per_item = sum(&|r| r.possible) / information.max(1e-12);
        if per_item < 1e-12 {
            return Reliabilities {
                raters: vec![Reliability::UNKNOWN; raters.len()],
                can_judge: false,
            };
        }

        // A rater who scatters has more chances to disagree, but is no more of the crowd for that.
        let say = |rater: &Agreement| rater.information / (rater.possible + per_item);
        let crowd = sum(&|r| say(r) * r.found) / sum(&|r| say(r) * r.possible);
        let surplus = |rater: &Agreement| (rater.found - crowd * rater.possible) / per_item;
        // The variance of a score from one unit of information, by the delta method.
        let (missed, [dd, dc, cc]) = (1.0 - found / sum(&|r| r.chance), self.squares);
        let variance = (dd - 2.0 * missed * dc + missed * missed * cc) / information;
        let variance = (variance / per_item.powi(2)).max(1e-9);
        // The variance of true reliabilities, by the method of moments. Cochran's Q is taken at two
        // standard deviations below its value, so that raters who are alike seldom seem to differ.
        let q = sum(&|r| surplus(r).powi(2) / (variance * r.information.max(1e-12)));
        let judged = sum(&|r| f64::from(r.information > 0.0));
        let excess = (q - judged - 2.0 * (2.0 * judged).sqrt()).max(0.0);
        let [items, total, squares] = self.items;
        let do_agree = found > SURELY * (squares - total * total / items).max(1e-12).sqrt();
        let can_judge = match has_gold {
            true => do_agree || excess > 0.0,
            false => do_agree && judged > 2.0,
        };
        let spread = f64::from(can_judge) * excess * variance / information;

        let prior = PRIOR_ITEMS * crowd.clamp(SLIGHT, 1.0).powi(2);
        let judge = |rater: &Agreement| {
            // The score, if the crowd's counts for so much information.
            let shrunk = |prior: f64| {
                (crowd + surplus(rater) / (rater.possible / per_item + prior)).clamp(-1.0, 1.0)
            };
            let score = shrunk(prior);
            let standard_error = (variance / (rater.information + prior)).sqrt().min(1.0);
            // Where nearly all items have one grade, a few slips make a kappa slight. Such a rater
            // still follows the other items as the crowd does, and a spammer does not.
            let follows = rater.found > crowd * per_item * rater.information / 3.0;
            let is_low = score < SLIGHT && score + SURELY * standard_error < crowd;
            let is_spammer = can_judge && is_low && !follows;
            Reliability {
                score,
                standard_error,
                shown: shrunk(if is_spammer {
                    prior
                } else {
                    prior.max(variance / spread)
                }),
                is_spammer,
            }
        };
        Reliabilities {
            raters: raters.iter().map(judge).collect(),
            can_judge,
        }
    }
}

/// One rater's agreement with the others.
struct Agreement {
    /// The disagreement that chance would give.
    chance: f64,
    /// How much less there is.
    found: f64,
    /// How much less there would be if the rater's reliability were 1.
    possible: f64,
    /// The squared weights of the ratings. An item that a flawless other rated gives 1.
    information: f64,
}
