//! Rated words in the compact form that fitting runs on.
//!
//! A *unit* is a distinct word or error, with its terms. A *form* is a distinct word with its
//! readings. A corpus repeats both many times, and each is computed once.

mod builder;

use std::ops::Range;

use nalgebra::DVector;
use smallvec::SmallVec;

use super::minimise::{Effort, minimise};
use crate::parallel;
use crate::severity::features::Channels;
use crate::severity::link::{Burdens, Link, PLAIN, Reading, Target, at, bounded_exp};
use crate::training::example::Example;

struct Unit {
    terms: Range<u32>,
    channels: Channels,
    /// The log burden under the model that fitting starts from.
    start: f64,
}

struct Form {
    word: u32,
    readings: Range<u32>,
    doubt: [f64; 2],
    /// The factor on the word's own burden.
    accent: f64,
}

/// One example.
pub(super) struct Row<'a> {
    pub example: &'a Example,
    pub form: u32,
    pub target: Target,
    /// The probability of an error.
    pub mispronounced: f64,
    pub doubt: [f64; 2],
    /// The number of errors in the best hypothesis.
    pub errors: usize,
    /// The form of the same word with its marks [identified](Example::with_recognised).
    identified: Option<u32>,
}

#[derive(Default)]
pub(super) struct Design<'a> {
    /// The examples that can be assessed, in their order.
    pub rows: Vec<Row<'a>>,
    /// Each key with the number of rated errors to report for it.
    pub keys: Vec<(u64, u32)>,
    units: Vec<Unit>,
    /// The number of a key, and its scale.
    terms: Vec<(u32, f32)>,
    forms: Vec<Form>,
    /// The log probability of a reading, and its part of `errors`.
    readings: Vec<(f64, Range<u32>)>,
    errors: Vec<u32>,
}

fn of<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

/// The link's parameters, then four changes of weight for each key.
pub(super) type Point = DVector<f64>;

impl Design<'_> {
    /// The point at which nothing has changed.
    pub fn start(&self, link: &Link) -> Point {
        let mut point = Point::zeros(at::END + 4 * self.keys.len());
        point.as_mut_slice()[..at::END].copy_from_slice(link.parameters());
        point
    }

    /// The ratings of each form, over the rows that are `chosen`.
    pub fn targets(&self, chosen: impl Fn(usize) -> bool) -> Vec<Target> {
        let mut targets = vec![Target::default(); self.forms.len()];
        for (_, row) in self
            .rows
            .iter()
            .enumerate()
            .filter(|&(index, _)| chosen(index))
        {
            for form in row.identified.into_iter().chain([row.form]) {
                targets[form as usize] += row.target;
            }
        }
        targets
    }

    /// The burden of each unit.
    pub fn burdens(&self, point: &[f64]) -> Vec<f64> {
        let changes = point[at::END..].as_chunks::<4>().0;
        parallel::map(&self.units, |unit| {
            let mut sums = [0.0; 4];
            for &(key, scale) in of(&self.terms, &unit.terms) {
                let change = &changes[key as usize];
                sums = std::array::from_fn(|channel| {
                    sums[channel] + f64::from(scale) * change[channel]
                });
            }
            bounded_exp(
                unit.start
                    + sums
                        .iter()
                        .zip(unit.channels)
                        .map(|(sum, channel)| sum * f64::from(channel))
                        .sum::<f64>(),
            )
        })
    }

    /// A form's own burden and its readings.
    #[inline]
    pub fn weigh(&self, form: u32, burdens: &[f64]) -> (f64, SmallVec<Reading, 5>) {
        let form = &self.forms[form as usize];
        let mut readings = SmallVec::new();
        for (log_probability, errors) in of(&self.readings, &form.readings) {
            let burden = of(&self.errors, errors)
                .iter()
                .map(|&unit| burdens[unit as usize])
                .sum();
            readings.push(Reading {
                log_probability: *log_probability,
                burden,
            });
        }
        (burdens[form.word as usize] * form.accent, readings)
    }

    /// The link's loss on `targets`. Its gradient is added to `gradient`.
    pub fn loss(&self, point: &[f64], targets: &[Target], gradient: &mut [f64]) -> f64 {
        let (link, burdens) = (Link::new(point), self.burdens(point));
        let mut by_burden = vec![0.0; burdens.len()];
        let mut total = 0.0;
        for (number, (form, target)) in (0..).zip(self.forms.iter().zip(targets)) {
            if target.weight == 0.0 {
                continue;
            }
            let (word, readings) = self.weigh(number, &burdens);
            let mut covariates = PLAIN;
            covariates[1..3].copy_from_slice(&form.doubt);
            let weighed = Burdens {
                word,
                readings: &readings,
                covariates: &covariates,
            };
            let (loss, by_word) = link.loss(weighed, target, gradient, |reading, derivative| {
                let errors = &of(&self.readings, &form.readings)[reading].1;
                of(&self.errors, errors)
                    .iter()
                    .for_each(|&unit| by_burden[unit as usize] += derivative);
            });
            by_burden[form.word as usize] += by_word * form.accent;
            total += loss;
        }
        self.spread(
            gradient,
            |unit| by_burden[unit] * burdens[unit],
            |factor| factor,
        );
        total
    }

    /// Adds each unit's `amount`, times `power` of each scale and channel, to the entries of its keys.
    #[inline]
    fn spread(
        &self,
        entries: &mut [f64],
        amount: impl Fn(usize) -> f64,
        power: impl Fn(f64) -> f64,
    ) {
        let entries = entries[at::END..].as_chunks_mut::<4>().0;
        for (index, unit) in self.units.iter().enumerate() {
            let amount = amount(index);
            if amount == 0.0 {
                continue;
            }
            let channels = unit.channels.map(|channel| amount * power(channel.into()));
            for &(key, scale) in of(&self.terms, &unit.terms) {
                let entry = &mut entries[key as usize];
                *entry = std::array::from_fn(|channel| {
                    entry[channel] + power(scale.into()) * channels[channel]
                });
            }
        }
    }

    /// Moves `point` to the least loss plus a `ridge` that pulls the weights to where they started.
    ///
    /// The link's slope, first cut and constant factors stay, since the weights can do what they do.
    pub fn fit(
        &self,
        point: &mut Point,
        prior: &Link,
        targets: &[Target],
        ridge: f64,
        effort: Effort,
    ) {
        let mut weight = vec![0.0; self.units.len()];
        for (form, target) in self.forms.iter().zip(targets) {
            weight[form.word as usize] += 0.4 * target.weight;
            for (log_probability, errors) in of(&self.readings, &form.readings) {
                let share = target.weight * log_probability.exp();
                of(&self.errors, errors)
                    .iter()
                    .for_each(|&unit| weight[unit as usize] += share);
            }
        }
        let mut reach = Point::from_element(point.len(), ridge);
        self.spread(
            reach.as_mut_slice(),
            |unit| weight[unit],
            |factor| factor * factor,
        );
        reach.apply(|curvature| *curvature = curvature.recip());
        let ratings: f64 = targets.iter().map(|target| target.weight).sum();
        (0..at::END).for_each(|parameter| {
            reach[parameter] = 1.0 / (Link::prior(parameter) + 0.05 * ratings)
        });
        for fixed in [at::FIRST_CUT, at::SLOPE, at::WORD, at::ERRORS] {
            reach[fixed] = 0.0;
        }

        minimise(point, &reach, effort, |point, gradient| {
            let mut squares = [0.0; 4];
            for (changes, entries) in point[at::END..]
                .as_chunks::<4>()
                .0
                .iter()
                .zip(gradient[at::END..].as_chunks_mut::<4>().0)
            {
                *entries = changes.map(|change| ridge * change);
                squares = std::array::from_fn(|channel| {
                    squares[channel] + changes[channel] * changes[channel]
                });
            }
            0.5 * ridge * squares.iter().sum::<f64>()
                + prior.pull(point, gradient)
                + self.loss(point, targets, gradient)
        });
    }
}
