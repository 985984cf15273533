//! Fitting predictors, and grading words.

use std::collections::HashMap;
use std::hint::black_box;

use anyhow::Result;
use gradation_models::{
    ContextLevel, Example, Fit, Grader, GraderParams, LinearRegression, RuleSystem, Word,
    predict_all,
};
use phono_rules::{Comparer, Lexicon, Notation};

use super::{Job, Prepared, alone, job, with_peer};
use crate::inputs::words::Dictionary;

pub(super) const JOBS: &[Job] = &[
    job("linear", 1_000_000, "words", least_squares),
    job("linear-fit", 100_000, "words", |size, dictionary| {
        alone(dictionary.examples(size)?, |examples| {
            Ok(LinearRegression::fit(examples, Comparer::default())?)
        })
    }),
    job("grader", 1_000_000, "words", grade),
    job("grader-ready", 1, "word", grade),
    job("lexicon-ready", 1, "word", |_, _| {
        alone((), |()| {
            Ok(Lexicon::english().get("pronunciation").map(<[_]>::len))
        })
    }),
    job("grader-batch", 100_000, "words", |size, dictionary| {
        alone(dictionary.examples(size)?, |examples| {
            let words = examples.iter().map(Example::word);
            Ok(predict_all(
                &Grader::english(),
                words,
                ContextLevel::Speaker,
            ))
        })
    }),
    job("sentences", 100_000, "words", sentences),
    job("train", 10_000, "words", |size, dictionary| {
        alone(dictionary.examples(size)?, |examples| {
            Ok(GraderParams::new().fit(examples)?)
        })
    }),
];

/// From ARPAbet text to graded errors, with the loading of the built-in model. Every word has one
/// or two edits.
fn grade(words: usize, dictionary: &Dictionary) -> Prepared {
    alone(dictionary.attempts(words), |attempts| {
        let grader = Grader::english();
        for attempt in attempts {
            black_box(grader.grade(&Word::arpabet(&attempt.canonical, &attempt.heard)?)?);
        }
        Ok(())
    })
}

/// From a prompt and one string of phones to graded words and what to practise first.
fn sentences(words: usize, dictionary: &Dictionary) -> Prepared {
    alone(dictionary.readings(words)?, |(lexicon, readings)| {
        let grader = Grader::english();
        for reading in readings {
            let heard = Notation::Arpabet.parse(&reading.heard)?;
            black_box(
                grader
                    .grade_sentence(&reading.prompt, lexicon, heard)?
                    .priorities(lexicon),
            );
        }
        Ok(())
    })
}

/// Which rules each mispronounced word has, as compressed sparse rows, and its grade.
#[derive(Default)]
struct RuleMatrix {
    columns: usize,
    starts: Vec<u32>,
    rules: Vec<u32>,
    grades: Vec<f64>,
}

impl RuleMatrix {
    fn new(words: usize, dictionary: &Dictionary) -> Result<Self> {
        let (comparer, mut numbers) = (Comparer::default(), HashMap::new());
        let mut matrix = Self {
            starts: vec![0],
            ..Self::default()
        };
        for attempt in dictionary.attempts(words) {
            let (canonical, heard) = attempt.parse()?;
            let comparison = comparer.compare(&[canonical], &heard)?;
            let number = |rule| {
                let next = numbers.len() as u32;
                *numbers.entry(rule).or_insert(next)
            };
            let mut rules: Vec<u32> = comparison.rules().map(number).collect();
            rules.sort_unstable();
            rules.dedup();
            if !rules.is_empty() {
                matrix.rules.append(&mut rules);
                matrix.starts.push(matrix.rules.len() as u32);
                matrix.grades.push(attempt.grade);
            }
        }
        Ok(Self {
            columns: numbers.len(),
            ..matrix
        })
    }
}

/// The paper's linear model, from rules that are already numbered, to lsqr's default tolerance.
fn least_squares(words: usize, dictionary: &Dictionary) -> Prepared {
    with_peer(
        RuleMatrix::new(words, dictionary)?,
        |matrix| {
            let mut system = RuleSystem::new(matrix.columns)?;
            for (ends, &grade) in matrix.starts.windows(2).zip(&matrix.grades) {
                system.push(&matrix.rules[ends[0] as usize..ends[1] as usize], grade)?;
            }
            Ok(system.solve_within(1e-6)?)
        },
        |matrix, solution, arrays| {
            arrays.integers("starts", matrix.starts.iter().map(|&start| start.into()))?;
            arrays.integers("rules", matrix.rules.iter().map(|&rule| rule.into()))?;
            arrays.reals("grades", matrix.grades.iter().copied())?;
            arrays.reals(
                "answer",
                solution.scores.into_iter().chain([solution.offset]),
            )
        },
    )
}
