//! Turns examples into a [`Design`].

use phono_rules::{Pronunciation, Rule};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Design, Form, Row, Unit, of};
use crate::belief::readings::Belief;
use crate::evidence::{Finding, Findings, Word};
use crate::grading::grader::Parts;
use crate::parallel;
use crate::severity::features::{Channels, Shape, Template, WORD_CHANNELS};
use crate::severity::link::Target;
use crate::training::example::Example;
use crate::training::params::GraderParams;

/// The rarest keys beyond this many are left out, which bounds time, memory and the model's size.
const MAX_KEYS: usize = 200_000;

/// Analyses are large, so only this many are held at a time.
const BATCH: usize = 4096;

impl<'a> Design<'a> {
    pub fn new(examples: &[&'a Example], params: &GraderParams) -> Self {
        let base = &*params.base.0;
        let mut builder = Builder {
            design: Self::default(),
            base,
            params,
            keys: FxHashMap::default(),
            is_evidence: Vec::new(),
            words: FxHashMap::default(),
            errors: FxHashMap::default(),
            forms: FxHashMap::default(),
            uses: Vec::new(),
        };
        for batch in examples.chunks(BATCH) {
            let analyses = parallel::map(batch, |example| base.analyse(example.word()));
            for (example, analysis) in batch.iter().zip(analyses) {
                if let Ok((findings, belief)) = analysis {
                    builder.add(example, &findings, &belief);
                }
            }
        }
        builder.finish()
    }
}

/// The word's unit, the index, the rule, whether it is a stress, and the bits of wrongness and share.
type ErrorKey = (u32, usize, Rule, bool, u32, u64);

/// The indices that find what is in a design already.
struct Builder<'a, 'p> {
    design: Design<'a>,
    base: &'p Parts,
    params: &'p GraderParams,
    keys: FxHashMap<u64, u32>,
    is_evidence: Vec<bool>,
    words: FxHashMap<Shape, u32>,
    errors: FxHashMap<ErrorKey, u32>,
    forms: FxHashMap<(u32, SmallVec<u32, 4>), u32>,
    /// For each unit, how often it is a word or an error of a best hypothesis.
    uses: Vec<u32>,
}

impl<'a> Builder<'a, '_> {
    fn add_term(&mut self, template: Template, key: u64, scale: f32) {
        if self.params.learns(template) {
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

    fn error_unit(
        &mut self,
        canonical: &Pronunciation,
        shape: &Shape,
        word: u32,
        error: &Finding,
    ) -> u32 {
        let own = self.base.perception.describe(canonical, error);
        let key = (
            word,
            own.at,
            own.rule,
            own.is_stress,
            own.wrongness.to_bits(),
            own.share.to_bits(),
        );
        let unit = self.errors.get(&key).copied().unwrap_or_else(|| {
            shape.error_terms(&own, |template, key, scale| {
                self.add_term(template, key, scale)
            });
            let unit = self.add_unit(
                own.channels(),
                self.base.weights.of_error(shape, &own).0 + own.share.ln(),
            );
            self.errors.insert(key, unit);
            unit
        });
        self.uses[unit as usize] += u32::from(error.is_best);
        unit
    }

    fn add_form(&mut self, spoken: &Word, findings: &Findings, belief: &Belief) -> u32 {
        let accepted = spoken.accepted();
        let shape = Shape::of(&accepted[findings.placement.accepted]);
        let word = self.word_unit(&shape);
        self.uses[word as usize] += 1;
        let mut units = SmallVec::<u32, 4>::new();
        for error in &findings.errors {
            units.push(if error.accepted == findings.placement.accepted {
                self.error_unit(&accepted[error.accepted], &shape, word, error)
            } else {
                let other = Shape::of(&accepted[error.accepted]);
                let other_word = self.word_unit(&other);
                self.error_unit(&accepted[error.accepted], &other, other_word, error)
            });
        }

        let doubt = belief.doubt;
        let design = &mut self.design;
        let next = design.forms.len() as u32;
        let certain = doubt == [0.0; 2]
            && findings.details.is_empty()
            && matches!(&belief.readings[..], [only] if only.errors.len() == units.len());
        let form = if certain {
            *self.forms.entry((word, units.clone())).or_insert(next)
        } else {
            next
        };
        if form == next {
            let first = design.readings.len() as u32;
            for reading in &belief.readings {
                let start = design.errors.len() as u32;
                design.errors.extend(
                    self.base
                        .perception
                        .charged(findings, reading)
                        .map(|error| units[error]),
                );
                design
                    .readings
                    .push((reading.probability.ln(), start..design.errors.len() as u32));
            }
            design.forms.push(Form {
                word,
                readings: first..design.readings.len() as u32,
                doubt,
                accent: self
                    .base
                    .perception
                    .accent(&findings.details, self.base.doubts.errors),
            });
        }
        form
    }

    fn add(&mut self, example: &'a Example, findings: &Findings, belief: &Belief) {
        let comparer = &self.base.comparer;
        let form = self.add_form(example.word(), findings, belief);
        let identified = example.identified(comparer).and_then(|word| {
            let (findings, belief) = self.base.analyse(&word).ok()?;
            Some(self.add_form(&word, &findings, &belief))
        });
        let errors = findings.errors.iter().filter(|error| error.is_best).count();
        self.design.rows.push(Row {
            identified,
            example,
            form,
            target: Target::of(example.ratings()),
            mispronounced: belief.mispronounced().get(),
            doubt: belief.doubt,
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
