//! From weights and beliefs to an item's score and label.

use kappa_agreement::{Category, ItemId, Ratings, Scale};
use serde::{Deserialize, Serialize};

use super::panel::{Panel, Standing};
use crate::Error;
use crate::classes::Classes;
use crate::posterior::{self, ItemRows};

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
    /// category. `None` on a continuous scale. An item whose ratings all agree has their label,
    /// unless all its raters are known to do worse than chance.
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

pub(super) struct Jury<'a> {
    scale: &'a Scale,
    classes: &'a Classes<'a>,
    rows: ItemRows<'a>,
    /// Every rating's number, by item, where the classes are bands.
    numbers: Option<&'a [f64]>,
    /// Whether the beliefs come from a model of the raters, and so say more than the mean does.
    modelled: bool,
}

impl<'a> Jury<'a> {
    pub fn new(ratings: &'a Ratings, classes: &'a Classes, modelled: bool) -> Result<Self, Error> {
        let numbers = classes.are_bands().then(|| ratings.values_by_item());
        Ok(Self {
            scale: ratings.scale(),
            classes,
            rows: classes.table.by_item()?,
            numbers: numbers.transpose()?.map(|rows| rows.labels()),
            modelled: modelled && !classes.are_bands(),
        })
    }

    /// Also makes the panel certain of the gold items.
    pub fn verdicts(&self, panel: &mut Panel, gold: &[Option<f64>]) -> Vec<Verdict> {
        let size = self.classes.count();
        let verdict = |(item, belief): (usize, &mut [f64])| {
            let ids = self.rows.row(ItemId::new(item as u32)).ids;
            let mut raters = ids.iter().map(|rater| &panel.standings[rater.index()]);
            let is_misled = raters.clone().all(Standing::is_contrary);
            let known = gold.get(item).copied().flatten();
            let value = known.unwrap_or_else(|| {
                self.decide(item, &panel.weights, &panel.biases, is_misled, belief)
            });
            let class = self.classes.of(value);
            if known.is_some() {
                belief.fill(0.0);
                belief[class] = 1.0;
            }
            // A band's edges are arbitrary, so the next one is near enough.
            let reach = usize::from(self.classes.are_bands());
            let near = &belief[class.saturating_sub(reach)..size.min(class + reach + 1)];
            let uncertainty = (1.0 - near.iter().sum::<f64>()).max(0.0);
            let needs = [
                (raters.all(|rater| rater.suspicion.is_some())).then_some(Need::OnlySuspects),
                (!panel.seconded[item]).then_some(Need::SingleRating),
                (uncertainty > 0.5).then_some(Need::Uncertain),
            ];
            Verdict {
                score: self.scale.is_ordered().then_some(value),
                label: self.scale.nearest(value),
                uncertainty,
                need: needs.into_iter().flatten().find(|_| known.is_none()),
            }
        };
        let beliefs = panel.beliefs.chunks_exact_mut(size);
        beliefs.enumerate().map(verdict).collect()
    }

    /// An item's score, or on a nominal scale the number of its category.
    fn decide(
        &self,
        item: usize,
        weights: &[f64],
        biases: &[f64],
        is_misled: bool,
        belief: &[f64],
    ) -> f64 {
        let (grades, starts) = (self.scale.values(), self.rows.starts());
        let (mut sum, mut total, mut least, mut greatest) = (0.0, 0.0, f64::MAX, f64::MIN);
        for place in starts[item] as usize..starts[item + 1] as usize {
            let value = match self.numbers {
                Some(numbers) => numbers[place],
                None => grades[self.rows.labels()[place].index()],
            };
            let bias = biases.get(self.rows.ids()[place].index()).unwrap_or(&0.0);
            (sum, total) = (
                sum + weights[place] * (value - bias),
                total + weights[place],
            );
            (least, greatest) = (least.min(value), greatest.max(value));
        }
        if least == greatest && !(self.modelled && is_misled) {
            return least;
        }
        if !self.scale.is_ordered() {
            return grades[posterior::most_probable(belief)];
        }
        // The order of the raters, and so their names, moves a sum's last bits. That must not decide
        // on which side of a half a score falls.
        let step = (least.abs().max(greatest.abs()).log2().floor() - SCORE_BITS)
            .exp2()
            .max(1e-300);
        let settle = |score: f64| (score / step).round() * step;
        let mean = match biases.is_empty() {
            true => sum / total,
            false => settle(sum / total),
        };
        let mean = mean.clamp(least, greatest);
        if !self.modelled {
            return mean;
        }
        // The expected grade picks the label, but hugs whole grades. The weighted mean tells a
        // 1, 1, 1, 2 from a 1, 1, 1, 1, so it has a say on the place within that grade, and
        // the more ratings there are, the more.
        let expected: f64 = belief.iter().zip(grades).map(|(p, grade)| p * grade).sum();
        let class = self.classes.of(settle(expected));
        let edge = |other: Option<&f64>| {
            other.map_or(grades[class], |g| {
                grades[class] + 0.49 * (g - grades[class])
            })
        };
        let (low, high) = (edge(grades[..class].last()), edge(grades.get(class + 1)));
        let ratings = f64::from(starts[item + 1] - starts[item]);
        let say = ratings / (ratings + EVEN_SAY);
        (expected + say * (mean - expected)).clamp(low, high)
    }
}
