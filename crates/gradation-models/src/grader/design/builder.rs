//! Turns examples into a [`Design`].

use phono_rules::Rule;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Design, Form, Row, Unit, of};
use crate::analysis::Analysis;
use crate::grader::Parts;
use crate::grader::features::{Channels, Ingredient, Shape, Template, WORD_CHANNELS};
use crate::grader::link::Target;
use crate::{Example, GradedError, Word, parallel};

/// The rarest keys beyond this many are left out, which bounds time, memory and the model's size.
const MAX_KEYS: usize = 200_000;

/// Analyses are large, so only this many are held at a time.
const BATCH: usize = 4096;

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
