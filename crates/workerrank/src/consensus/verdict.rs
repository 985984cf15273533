//! From weights and beliefs to an item's score and label.

use kappa_agreement::{Category, ItemId, Ratings, Scale};
use serde::{Deserialize, Serialize};

use super::Method;
use super::panel::{Panel, Standing};
use crate::Error;
use crate::classes::Classes;
use crate::posterior::{self, ItemRows, TIE};

/// The bits of a modelled score that count.
const SCORE_BITS: f64 = 40.0;
/// With this many ratings, their weighted mean has as much say in a score as the model has.
const EVEN_SAY: f64 = 5.0;

/// What a [`Consensus`](crate::Consensus) makes of one item.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The item's place on the scale, which can lie between grades. `None` on a nominal scale.
    pub score: Option<f64>,
    /// The grade nearest to the score, halves rounded up; on a nominal scale, the most probable
    /// category. `None` on a continuous scale.
    ///
    /// Under the default method the grade is the median of the item's probabilities. It lies within
    /// the item's ratings, unless all its raters are known to do worse than chance.
    pub label: Option<Category>,
    /// The estimated probability that the label is wrong; on a scale that is cut into
    /// [bands](crate::Method::Default), that the score is more than one band off.
    ///
    /// It takes raters' errors to be independent, so it is too low where they share them. Use it to
    /// order items rather than to count errors.
    pub uncertainty: f64,
    /// Why the item needs more ratings, if it does.
    pub need: Option<Need>,
}

/// Why an item needs more ratings, from the most pressing reason to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Need {
    /// Everyone who rated it is under [`Suspicion`](crate::Suspicion).
    OnlySuspects,
    /// Only one of its ratings counts.
    SingleRating,
    /// Two labels have the most votes, to within half a rating.
    Tie,
    /// Its label is more likely wrong than right.
    Uncertain,
}

impl Verdict {
    pub(super) fn suits(&self, scale: &Scale) -> bool {
        let (min, max) = scale.bounds();
        self.score.is_some() == scale.is_ordered()
            && self.label.is_none() == scale.is_continuous()
            && self.score.is_none_or(|score| (min..=max).contains(&score))
            && self.label.is_none_or(|label| scale.value(label).is_some())
            && (0.0..=1.0).contains(&self.uncertainty)
    }
}

pub(super) struct Verdicts<'a> {
    scale: &'a Scale,
    classes: &'a Classes<'a>,
    rows: ItemRows<'a>,
    /// Every rating's number, by item, where the classes are bands.
    numbers: Option<&'a [f64]>,
    /// Whether a label is the median of the beliefs, and not the rounded mean of the ratings.
    by_median: bool,
}

impl<'a> Verdicts<'a> {
    pub fn new(ratings: &'a Ratings, classes: &'a Classes, method: Method) -> Result<Self, Error> {
        let numbers = classes.are_bands().then(|| ratings.values_by_item());
        Ok(Self {
            scale: ratings.scale(),
            classes,
            rows: classes.table.by_item()?,
            numbers: numbers.transpose()?.map(|rows| rows.labels()),
            by_median: method == Method::Default && !classes.are_bands(),
        })
    }

    /// Also makes the panel certain of the gold items.
    pub fn reach(&self, panel: &mut Panel, gold: &[Option<f64>]) -> Vec<Verdict> {
        let (size, mut beliefs) = (self.classes.count(), std::mem::take(&mut panel.beliefs));
        let mut votes = vec![0.0; size];
        let verdict = |(item, belief): (usize, &mut [f64])| {
            let row = self.rows.row(ItemId::new(item as u32));
            let mut raters = row.ids.iter().map(|rater| &panel.standings[rater.index()]);
            let is_misled = panel.is_modelled && raters.clone().all(Standing::is_contrary);
            let known = gold.get(item).copied().flatten();
            let value = known.unwrap_or_else(|| self.decide(item, panel, is_misled, belief));
            let class = self.classes.of(value);
            if known.is_some() {
                belief.fill(0.0);
                belief[class] = 1.0;
            }
            // A band's edges are arbitrary, so the next one is near enough.
            let reach = usize::from(self.classes.are_bands());
            let near = &belief[class.saturating_sub(reach)..size.min(class + reach + 1)];
            let uncertainty = (1.0 - near.iter().sum::<f64>()).max(0.0);
            let weights = &panel.weights[self.rows.starts()[item] as usize..];
            let is_tied = !self.classes.are_bands() && is_tied(row.labels, weights, &mut votes);
            let needs = [
                (raters.all(|rater| rater.suspicion.is_some())).then_some(Need::OnlySuspects),
                (!panel.seconded[item]).then_some(Need::SingleRating),
                is_tied.then_some(Need::Tie),
                (uncertainty > 0.5 + TIE).then_some(Need::Uncertain),
            ];
            Verdict {
                score: self.scale.is_ordered().then_some(value),
                label: self.scale.nearest(value),
                uncertainty,
                need: needs.into_iter().flatten().find(|_| known.is_none()),
            }
        };
        let verdicts = (beliefs.chunks_exact_mut(size).enumerate().map(verdict)).collect();
        panel.beliefs = beliefs;
        verdicts
    }

    /// An item's score, or on a nominal scale the number of its category.
    fn decide(&self, item: usize, panel: &Panel, is_misled: bool, belief: &[f64]) -> f64 {
        let (grades, starts) = (self.scale.values(), self.rows.starts());
        let (mut sum, mut total, mut least, mut greatest) = (0.0, 0.0, f64::MAX, f64::MIN);
        for place in starts[item] as usize..starts[item + 1] as usize {
            let value = match self.numbers {
                Some(numbers) => numbers[place],
                None => grades[self.rows.labels()[place].index()],
            };
            let bias = (panel.biases.get(self.rows.ids()[place].index())).unwrap_or(&0.0);
            sum += panel.weights[place] * (value - bias);
            total += panel.weights[place];
            (least, greatest) = (least.min(value), greatest.max(value));
        }
        if least == greatest && !(self.by_median && is_misled) {
            return least;
        }
        if !self.scale.is_ordered() {
            return grades[posterior::most_probable(belief)];
        }
        // The order of the raters, and so their names, moves a sum's last bits. That must not decide
        // on which side of a half a score falls.
        let bits = least.abs().max(greatest.abs()).log2().floor() - SCORE_BITS;
        let step = bits.exp2().max(1e-300);
        let mean = match panel.biases.is_empty() {
            true => sum / total,
            false => (sum / total / step).round() * step,
        };
        let mean = mean.clamp(least, greatest);
        if !self.by_median {
            return mean;
        }
        let mut below = 0.0;
        let median = belief.iter().position(|p| {
            below += p;
            below > 0.5 + TIE
        });
        let mut class = median.unwrap_or_default();
        if !is_misled {
            class = class.clamp(self.classes.of(least), self.classes.of(greatest));
        }
        // The expected grade hugs whole grades. The weighted mean tells a 1, 1, 1, 2 from a
        // 1, 1, 1, 1, so it has a say on the place within the label's grade, and the more ratings
        // there are, the more.
        let expected: f64 = belief.iter().zip(grades).map(|(p, grade)| p * grade).sum();
        let ratings = f64::from(starts[item + 1] - starts[item]);
        let say = f64::from(panel.is_modelled) * EVEN_SAY / (ratings + EVEN_SAY);
        let edge = |other: Option<&f64>| {
            other.map_or(grades[class], |g| {
                grades[class] + 0.49 * (g - grades[class])
            })
        };
        let (low, high) = (edge(grades[..class].last()), edge(grades.get(class + 1)));
        (mean + say * (expected - mean)).clamp(low, high)
    }
}

/// Whether half of an average rating would overturn an item's weighted vote.
fn is_tied(labels: &[Category], weights: &[f64], votes: &mut [f64]) -> bool {
    votes.fill(0.0);
    (labels.iter().zip(weights)).for_each(|(label, weight)| votes[label.index()] += weight);
    let least = votes[posterior::most_probable(votes)]
        - 0.5 * votes.iter().sum::<f64>() / labels.len() as f64;
    votes.iter().filter(|&&vote| vote > least).count() > 1
}
