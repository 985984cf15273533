//! Rated words in the compact form that fitting runs on.
//!
//! A *unit* is a distinct word or error, with its terms. A *form* is a distinct word with its
//! readings. A corpus repeats both many times, and each is computed once.

use std::ops::Range;

use nalgebra::DVector;
use phono_rules::Rule;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Parts;
use super::features::{Channels, Ingredient, Shape, Template, WORD_CHANNELS};
use super::link::{Burdens, Link, PLAIN, Reading, Target, at, bounded_exp};
use super::minimise::{Effort, minimise};
use crate::analysis::Analysis;
use crate::{Example, GradedError, Word, parallel};

/// The rarest keys beyond this many are left out, which bounds time, memory and the model's size.
const MAX_KEYS: usize = 200_000;

/// Analyses are large, so only this many are held at a time.
const BATCH: usize = 4096;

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

/// The indices that find what is in a design already.
struct Builder<'a, 'p> {
    design: Design<'a>,
    base: &'p Parts,
    left_out: &'p [Ingredient],
    keys: FxHashMap<u64, u32>,
    is_evidence: Vec<bool>,
    words: FxHashMap<Shape, u32>,
    errors: FxHashMap<(u32, usize, Rule), u32>,
    forms: FxHashMap<(u32, SmallVec<[u32; 4]>), u32>,
    /// For each unit, how often it is a word or an error of a best hypothesis.
    uses: Vec<u32>,
}

impl<'a> Builder<'a, '_> {
    fn add_term(&mut self, template: Template, key: u64, scale: f32) {
        if !self
            .left_out
            .iter()
            .any(|&ingredient| template.uses(ingredient))
        {
            let number = *self.keys.entry(key).or_insert_with(|| {
                self.design.keys.push((key, 0));
                self.is_evidence.push(template.is_evidence());
                self.design.keys.len() as u32 - 1
            });
            self.design.terms.push((number, scale));
        }
    }

    /// Closes a unit over the terms that were added since the last.
    fn add_unit(&mut self, channels: Channels, start: f64) -> u32 {
        let first = self.design.units.last().map_or(0, |unit| unit.terms.end);
        self.design.units.push(Unit {
            terms: first..self.design.terms.len() as u32,
            channels,
            start,
        });
        self.uses.push(0);
        self.design.units.len() as u32 - 1
    }

    fn word_unit(&mut self, shape: &Shape) -> u32 {
        self.words.get(shape).copied().unwrap_or_else(|| {
            shape.word_terms(|template, key, scale| self.add_term(template, key, scale));
            let unit = self.add_unit(WORD_CHANNELS, self.base.weights.of_word(shape));
            self.words.insert(shape.clone(), unit);
            unit
        })
    }

    fn error_unit(&mut self, shape: &Shape, word: u32, error: &GradedError) -> u32 {
        let (rule, at) = (error.rule(), error.edit.canonical);
        let unit = self
            .errors
            .get(&(word, at, rule))
            .copied()
            .unwrap_or_else(|| {
                shape.error_terms(rule, at, |template, key, scale| {
                    self.add_term(template, key, scale)
                });
                let channels = self.base.ear.hear(rule).1;
                let unit = self.add_unit(
                    channels,
                    self.base.weights.of_error(shape, rule, at, channels).0,
                );
                self.errors.insert((word, at, rule), unit);
                unit
            });
        self.uses[unit as usize] += u32::from(error.hypothesis == 0);
        unit
    }

    fn add_form(&mut self, spoken: &Word, analysis: &Analysis) -> u32 {
        let accepted = spoken.accepted();
        let shape = Shape::of(&accepted[analysis.accepted]);
        let word = self.word_unit(&shape);
        self.uses[word as usize] += 1;
        let mut units = SmallVec::<[u32; 4]>::new();
        for error in &analysis.errors {
            units.push(if error.accepted == analysis.accepted {
                self.error_unit(&shape, word, error)
            } else {
                let other = Shape::of(&accepted[error.accepted]);
                let other_word = self.word_unit(&other);
                self.error_unit(&other, other_word, error)
            });
        }

        let doubt = analysis.doubt(spoken.heard());
        let design = &mut self.design;
        let next = design.forms.len() as u32;
        let certain = doubt == [0.0; 2]
            && analysis.details.is_empty()
            && matches!(&analysis.readings[..], [only] if only.errors.len() == units.len());
        let form = if certain {
            *self.forms.entry((word, units.clone())).or_insert(next)
        } else {
            next
        };
        if form == next {
            let first = design.readings.len() as u32;
            for reading in &analysis.readings {
                let start = design.errors.len() as u32;
                design
                    .errors
                    .extend(reading.errors.iter().map(|&error| units[error as usize]));
                design
                    .readings
                    .push((reading.probability.ln(), start..design.errors.len() as u32));
            }
            design.forms.push(Form {
                word,
                readings: first..design.readings.len() as u32,
                doubt,
                accent: self.base.ear.accent(&analysis.details),
            });
        }
        form
    }

    fn add(&mut self, example: &'a Example, analysis: &Analysis) {
        let comparer = &self.base.comparer;
        let form = self.add_form(example.word(), analysis);
        let identified = example
            .identified(comparer)
            .and_then(|word| Some(self.add_form(&word, &Analysis::of(&word, comparer).ok()?)));
        let errors = analysis
            .errors
            .iter()
            .filter(|error| error.hypothesis == 0)
            .count();
        self.design.rows.push(Row {
            identified,
            example,
            form,
            target: Target::of(example),
            mispronounced: analysis.mispronounced().get(),
            doubt: analysis.doubt(example.word().heard()),
            errors,
        });
    }

    /// Counts each key, and keeps the commonest.
    fn finish(self) -> Design<'a> {
        let Self {
            mut design,
            uses,
            is_evidence,
            ..
        } = self;
        for (unit, &uses) in design.units.iter().zip(&uses) {
            for &(key, _) in of(&design.terms, &unit.terms) {
                design.keys[key as usize].1 += uses;
            }
        }
        let mut commonest: Vec<usize> = (0..design.keys.len()).collect();
        commonest.sort_unstable_by_key(|&key| (std::cmp::Reverse(design.keys[key].1), key));
        commonest.truncate(MAX_KEYS);
        let mut numbers = vec![None; design.keys.len()];
        commonest
            .iter()
            .zip(0..)
            .for_each(|(&key, number)| numbers[key] = Some(number));
        let reported = |key: usize| {
            (
                design.keys[key].0,
                if is_evidence[key] {
                    design.keys[key].1
                } else {
                    0
                },
            )
        };
        design.keys = commonest.into_iter().map(reported).collect();

        let mut kept = 0;
        for unit in &mut design.units {
            let first = kept;
            for index in unit.terms.clone() {
                let (key, scale) = design.terms[index as usize];
                if let Some(number) = numbers[key as usize] {
                    design.terms[kept as usize] = (number, scale);
                    kept += 1;
                }
            }
            unit.terms = first..kept;
        }
        design.terms.truncate(kept as usize);
        design
    }
}

/// The link's parameters, then four changes of weight for each key.
pub(super) type Point = DVector<f64>;

impl<'a> Design<'a> {
    pub fn new(examples: &[&'a Example], base: &Parts, left_out: &[Ingredient]) -> Self {
        let mut builder = Builder {
            design: Self::default(),
            base,
            left_out,
            keys: FxHashMap::default(),
            is_evidence: Vec::new(),
            words: FxHashMap::default(),
            errors: FxHashMap::default(),
            forms: FxHashMap::default(),
            uses: Vec::new(),
        };
        for batch in examples.chunks(BATCH) {
            let analyses = parallel::map(batch, |example| {
                Analysis::of(example.word(), &base.comparer)
            });
            for (example, analysis) in batch.iter().zip(analyses) {
                if let Ok(analysis) = analysis {
                    builder.add(example, &analysis);
                }
            }
        }
        builder.finish()
    }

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
    pub fn weigh(&self, form: u32, burdens: &[f64]) -> (f64, SmallVec<[Reading; 5]>) {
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
