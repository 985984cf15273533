//! Measuring predictors and detectors.

use capt_eval::{Bootstrap, DetectionCounts, DetectionScorer, Diagnosis, Protocol, Table7, Trial};
use gradation_models::Grader;
use phono_rules::{Comparer, PhoneCounts};

use super::{Job, Prepared, alone, job};
use crate::inputs::words::Dictionary;

pub(super) const JOBS: &[Job] = &[
    job("table7", 100_000, "words", |size, dictionary| {
        alone(dictionary.examples(size)?, |examples| {
            let (train, test) = examples.split_at(examples.len() / 2);
            Ok(Table7::new(train, test, &Protocol::default())?.to_string())
        })
    }),
    job("bootstrap", 100_000, "words", |size, dictionary| {
        let trial = Trial::run(
            &Grader::english(),
            &dictionary.examples(size)?,
            &Protocol::default(),
        )?;
        alone(trial, |trial| Ok(trial.bootstrap(&Bootstrap::default())?))
    }),
    job("detection", 100_000, "words", detection),
    job("diagnosis", 100_000, "words", diagnosis),
];

/// Scores a detector that hears every second word rightly, and no error in the others.
fn detection(words: usize, dictionary: &Dictionary) -> Prepared {
    alone(dictionary.attempts(words), |attempts| {
        let (scorer, mut counts) = (DetectionScorer::default(), DetectionCounts::default());
        for (number, attempt) in attempts.iter().enumerate() {
            let (canonical, heard) = attempt.parse()?;
            let detected = [&canonical, &heard][number % 2];
            counts.merge(&scorer.score(&[&canonical], &heard, detected)?);
        }
        Ok(counts)
    })
}

fn diagnosis(words: usize, dictionary: &Dictionary) -> Prepared {
    alone(dictionary.attempts(words), |attempts| {
        let (comparer, mut counts) = (Comparer::default(), PhoneCounts::new());
        for attempt in attempts {
            let (canonical, heard) = attempt.parse()?;
            let accepted = [canonical];
            counts.add(&accepted, &comparer.compare(&accepted, &heard)?)?;
        }
        Ok(Diagnosis::new(&counts)?)
    })
}
