use std::collections::BTreeSet;

use capt_eval::{Bootstrap, CrossValidation, Error, Protocol, Trial};
use gradation_models::{Example, Lookup, Prediction, Word};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::{assert_near, mispronounced, trial_of};

/// Fifty speakers, whose share of the score and of the error is the same in all ten of their words.
/// Scores and errors are alike and independent, so the true r is 1 / √2.
fn clustered(rng: &mut Pcg64Mcg) -> Vec<(usize, f64, Option<f64>)> {
    let mut rows = Vec::new();
    for speaker in 0..50 {
        let (level, habit) = (rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0));
        for _ in 0..10 {
            let score = 2.5 + level + rng.random_range(-0.5..0.5);
            rows.push((
                speaker,
                score,
                Some(score + habit + rng.random_range(-0.5..0.5)),
            ));
        }
    }
    rows
}

#[test]
fn intervals_over_speakers_cover_the_truth_where_those_over_words_do_not() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let (mut over_speakers, mut over_words) = (0, 0);
    for seed in 0..200 {
        let trial = trial_of(&clustered(&mut rng), &Protocol::default());
        let resampled = trial
            .bootstrap(&Bootstrap::new(400, seed).unwrap())
            .unwrap();
        over_speakers += u32::from(resampled.pearson.unwrap().contains(0.5_f64.sqrt()));
        over_words += u32::from(
            trial
                .metrics()
                .unwrap()
                .pearson
                .unwrap()
                .interval()
                .contains(0.5_f64.sqrt()),
        );
    }
    assert!(
        (180..=198).contains(&over_speakers) && over_words < 160,
        "{over_speakers} and {over_words} of 200"
    );
}

#[test]
fn a_comparison_uses_the_words_that_both_cover() {
    let noisy = clustered(&mut Pcg64Mcg::seed_from_u64(2));
    let mut perfect = noisy.clone();
    perfect
        .iter_mut()
        .for_each(|row| row.2 = (row.0 < 30).then_some(row.1));
    let (protocol, bootstrap) = (Protocol::default(), Bootstrap::new(999, 0).unwrap());
    let shared = trial_of(&noisy[..300], &protocol);
    let (noisy, perfect) = (trial_of(&noisy, &protocol), trial_of(&perfect, &protocol));

    let paired = perfect.compare(&noisy, &bootstrap).unwrap();
    assert_eq!((paired.words, paired.speakers), (300, 30));
    let (r, alone) = (paired.pearson.unwrap(), shared.metrics().unwrap());
    assert_near(r.first, 1.0, 1e-9);
    assert_near(r.second, alone.pearson.unwrap().r(), 1e-9);
    assert_near(
        paired.kappa.unwrap().second,
        alone.kappa.unwrap().value(),
        1e-9,
    );
    // SciPy: 2 * t.cdf(norm.ppf(1 / 1000) * sqrt(29 / 30), 29)
    assert_near(r.p_value, 0.004997, 1e-6);
    assert!(r.interval.low() > 0.0 && paired.mean_absolute_error.unwrap().interval.high() < 0.0);

    let same = noisy.compare(&noisy, &bootstrap).unwrap().pearson.unwrap();
    assert_eq!(
        (same.interval.low(), same.interval.high(), same.p_value),
        (0.0, 0.0, 1.0)
    );
    assert_eq!(noisy.compare(&shared, &bootstrap), Err(Error::OtherWords));
}

#[test]
fn few_speakers_give_no_false_discoveries() {
    let (mut rng, protocol) = (Pcg64Mcg::seed_from_u64(3), Protocol::default());
    for speakers in [2, 5, 6, 10] {
        let mut found = 0;
        for seed in 0..300 {
            // Two predictors that are as good as each other.
            let [first, mut second] = [(); 2].map(|()| clustered(&mut rng));
            for (row, other) in second.iter_mut().zip(&first) {
                *row = (row.0, other.1, row.2.map(|score| score - row.1 + other.1));
            }
            let [first, second] =
                [first, second].map(|rows| trial_of(&rows[..10 * speakers], &protocol));
            let paired = first.compare(&second, &Bootstrap::new(200, seed).unwrap());
            if speakers < Bootstrap::MIN_SPEAKERS {
                assert_eq!(paired, Err(Error::TooFewSpeakers { found: speakers }));
                break;
            }
            found += u32::from(paired.unwrap().mean_absolute_error.unwrap().p_value < 0.05);
        }
        // 15 are expected, with a standard deviation of 3.8.
        assert!(found <= 23, "{found} of 300 with {speakers} speakers");
    }
}

#[test]
fn resampling_needs_speakers() {
    let protocol = Protocol::default();
    let one = trial_of(&[(0, 1.0, Some(1.0)), (0, 2.0, Some(3.0))], &protocol);
    assert_eq!(
        one.bootstrap(&Bootstrap::default()),
        Err(Error::TooFewSpeakers { found: 1 })
    );
    let unnamed = [Example::new(Word::arpabet("s ow", "s uw").unwrap(), [2.0]).unwrap()];
    let trial =
        Trial::from_predictions("", &unnamed, [Ok(Prediction::new(2.0).unwrap())], &protocol)
            .unwrap();
    assert_eq!(
        trial.bootstrap(&Bootstrap::default()),
        Err(Error::NoSpeaker { index: 0 })
    );
    assert!(Bootstrap::new(usize::MAX, 0).is_err());
}

#[test]
fn no_word_is_graded_by_a_model_that_saw_its_speaker() {
    let rows = [(0, 1.0), (1, 2.0), (2, 4.0), (0, 1.0), (1, 2.0), (2, 4.0)];
    let examples =
        rows.map(|(speaker, score)| Example::new(mispronounced(speaker), [score]).unwrap());
    let protocol = Protocol::default();
    let found = CrossValidation::run(&examples, 3, &protocol, |train| {
        assert_eq!(
            BTreeSet::from_iter(train.iter().map(|example| example.word().speaker())).len(),
            2
        );
        Lookup::fit(train, protocol.comparer)
    });
    let found = found.unwrap();
    // Each gets the mean of the other two speakers.
    let scores = found
        .trial
        .words()
        .iter()
        .map(|word| word.answer.unwrap().score);
    assert_eq!(Vec::from_iter(scores), [3.0, 2.5, 1.5, 3.0, 2.5, 1.5]);
    assert_eq!(
        Vec::from_iter(found.folds.iter().map(|fold| fold.tested)),
        [2, 2, 2]
    );
    assert!(
        CrossValidation::run(&examples, 4, &protocol, |train| Lookup::fit(
            train,
            protocol.comparer
        ))
        .is_err()
    );
}
