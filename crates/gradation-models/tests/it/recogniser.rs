//! Hypotheses and confidences.

use gradation_models::{
    Abstention, Context, DistanceGrader, Feedback, Grader, Heard, Prediction, Predictor, Word,
};
use phono_rules::{Lexicon, Notation, Pronunciation};

use crate::{assert_fails, assert_near, graded, word};

fn phones(text: &str) -> Pronunciation {
    text.parse().unwrap()
}

fn heard(hypotheses: &[(&str, f64)]) -> Result<Heard, gradation_models::Error> {
    Heard::from_probabilities(hypotheses.iter().map(|&(text, p)| (phones(text), p)))
}

fn think(heard: Heard) -> Word {
    Word::new([phones("th ih ng k")], heard).unwrap()
}

fn confidences(prediction: &Prediction) -> Vec<(String, f64)> {
    let rounded = |p: f64| (p * 1e6).round() / 1e6;
    prediction
        .errors
        .iter()
        .map(|error| (error.rule().to_string(), rounded(error.confidence.get())))
        .collect()
}

/// By a predictor that takes no profile, and so reports the recogniser's own probabilities.
fn as_reported(word: &Word) -> Prediction {
    DistanceGrader::default()
        .predict(word, &Context::NONE)
        .unwrap()
}

#[test]
fn without_a_profile_an_error_is_as_sure_as_the_hypotheses_that_have_it() {
    let hypotheses = [
        ("s ih ng k", 0.5),
        ("s iy ng k", 0.28),
        ("th ih ng k", 0.2),
        ("th ih ng", 0.02),
    ];
    let prediction = as_reported(&think(heard(&hypotheses).unwrap()));
    assert_eq!(
        confidences(&prediction),
        [
            ("th → s / # _ ih".into(), 0.78),
            ("ih → iy / th _ ng".into(), 0.28)
        ]
    );
    assert_near(prediction.mispronounced.get(), 0.8, 1e-12);
    assert_eq!(prediction.errors[1].hypothesis, 1);
}

/// Three quarters of the hypotheses, times 1 - 0.5².
#[test]
fn missing_mass_lowers_confidence() {
    let word = think(heard(&[("s ih ng k", 0.375), ("th ih ng k", 0.125)]).unwrap());
    assert_eq!(confidences(&as_reported(&word))[0].1, 0.5625);
}

#[test]
fn the_score_rises_from_the_clean_word_to_the_sure_error() {
    let score = |p: f64| {
        graded(&think(
            heard(&[("s ih ng k", p), ("th ih ng k", 1.0 - p)]).unwrap(),
        ))
        .score
    };
    let scores = [0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99999, 1.0].map(score);
    assert!(scores[..7].is_sorted(), "{scores:?}");
    assert_eq!(scores[0], graded(&word("th ih ng k", "th ih ng k")).score);
    assert_near(
        scores[6],
        graded(&word("th ih ng k", "s ih ng k")).score,
        0.02,
    );
}

#[test]
fn doubt_between_two_errors_is_no_doubt_that_there_is_one() {
    let word = think(
        heard(&[
            ("s ih ng k", 0.45),
            ("t ih ng k", 0.3),
            ("f ih ng k", 0.248),
        ])
        .unwrap(),
    );
    let prediction = graded(&word);
    assert!(
        prediction
            .errors
            .iter()
            .any(|error| error.severity < prediction.score)
    );
    let flagged = Feedback::new().flagged(&word, &prediction);
    assert_eq!(flagged, [&prediction.errors[0]]);
}

#[test]
fn log_scores_that_all_agree_are_still_a_recogniser_s() {
    let lexicon = Lexicon::parse("think TH IH1 NG K\nso S OW1", Notation::Arpabet).unwrap();
    let heard = Heard::from_log_scores([
        (phones("s ih ng k s ow"), -3.0),
        (phones("s ih ng k s ao"), -4.0),
    ])
    .unwrap();
    let sentence = Grader::english()
        .grade_sentence("think so", &lexicon, heard)
        .unwrap();
    assert!(
        sentence.words[0].prediction().unwrap().errors[0]
            .confidence
            .get()
            < 0.9
    );
}

#[test]
fn order_and_repeats_of_hypotheses_make_no_difference() {
    let once = heard(&[("s ih ng k", 0.5), ("f ih ng k", 0.25)]);
    assert_eq!(
        once,
        heard(&[
            ("s ih ng k", 0.25),
            ("f ih ng k", 0.25),
            ("s ih ng k", 0.25),
            ("t", 0.0)
        ])
    );
}

#[test]
fn a_doubled_insertion_is_two_errors_in_each_hypothesis() {
    let word = think(heard(&[("th ih ng k m m", 0.5), ("s ih ng k m m", 0.5)]).unwrap());
    assert_eq!(
        graded(&word)
            .errors
            .iter()
            .filter(|error| error.rule().target().is_none())
            .count(),
        2
    );
    let prediction = as_reported(&word);
    let sure = prediction
        .errors
        .iter()
        .filter(|error| error.confidence.get() == 1.0);
    assert_eq!((sure.count(), prediction.errors.len()), (2, 3));
}

#[test]
fn phone_confidences_are_independent_chances() {
    let word = think(Heard::from_confidences(phones("s ih ng"), [0.8, 1.0, 0.5]).unwrap());
    assert_eq!(
        confidences(&as_reported(&word)),
        [
            ("th → s / # _ ih".into(), 0.8),
            ("k → 0 / ng _ #".into(), 0.5)
        ]
    );
    assert_near(
        as_reported(&word).mispronounced.get(),
        1.0 - 0.2 * 0.5,
        1e-12,
    );

    let by_distance = as_reported(&word);
    let kept = by_distance
        .errors
        .iter()
        .map(|error| 1.0 - error.confidence.get() * error.evidence.distance.unwrap().get());
    assert_near(by_distance.score, 4.0 - 3.0 * kept.product::<f64>(), 1e-12);
}

#[test]
fn only_noise_is_not_assessed() {
    assert_eq!(
        Grader::english().grade(&word("t uw", "spn")),
        Err(Abstention::NotAssessed)
    );
}

#[test]
fn bad_recogniser_output_is_named() {
    assert_fails(heard(&[]), "at least one hypothesis");
    assert_fails(heard(&[("t", 0.5), ("d", -3.2)]), "probability 1 is -3.2");
    assert_fails(heard(&[("t", 0.7), ("d", 0.7)]), "sum to 1.4");
    assert_fails(heard(&[("t", 0.001); 257]), "limit of 256");
    assert_fails(
        Heard::from_log_scores([(phones("t"), f64::NAN)]),
        "log score 0 is NaN",
    );
    assert_fails(
        Heard::from_confidences(phones("t uw"), [0.5]),
        "expected 2 confidences, but there are 1",
    );
}

/// A score of one half has log odds of 0, so the belief is σ(-2) in a fault and σ(-3) in a wrong phone.
/// The other phones are sure.
#[test]
fn the_score_is_the_expected_grade_and_severity_does_not_depend_on_belief() {
    let [clean, accented, wrong] = ["th ih ng k", "th* ih ng k", "<unk> ih ng k"]
        .map(|text| graded(&word("th ih ng k", text)));
    let unsure = graded(&think(
        Heard::from_confidences(phones("th ih ng k"), [0.5, 1.0, 1.0, 1.0]).unwrap(),
    ));
    let [faulty, gross] = [0.119_203, 0.047_426];
    let expected =
        (1.0 - faulty) * clean.score + (faulty - gross) * accented.score + gross * wrong.score;
    assert_near(unsure.score, expected, 1e-5);
    assert_near(unsure.errors[0].confidence.get(), faulty, 1e-6);
    assert_eq!(unsure.errors[0].severity, wrong.errors[0].severity);
}

fn priorities(words: &[Word]) -> Vec<String> {
    let predictions = Vec::from_iter(words.iter().map(graded));
    let found = Feedback::new().priorities(words.iter().zip(&predictions));
    found
        .iter()
        .map(|own| format!("{} {}", own.outcome, own.occurrences))
        .collect()
}

#[test]
fn repeated_evidence_adds_up_and_stray_doubts_do_not() {
    let ship = |heard| Word::new([phones("sh ih p")], heard).unwrap();
    let scored =
        |text, sure| ship(Heard::from_confidences(phones(text), [1.0, sure, 1.0]).unwrap());
    let listed = |p: f64| ship(heard(&[("sh iy p", p), ("sh ih p", 1.0 - p)]).unwrap());
    for doubtful in [
        scored("sh iy p", 0.89),
        scored("sh iy p", 0.6),
        listed(0.89),
        listed(0.7),
    ] {
        assert_eq!(priorities(&vec![doubtful; 50]), ["iy 50"]);
    }
    assert!(priorities(&[listed(0.7)]).is_empty());
    let mostly_right = [vec![listed(0.7); 50], vec![listed(0.01); 950]].concat();
    assert!(priorities(&mostly_right).is_empty());
}

#[test]
fn belief_has_no_cliff() {
    let belief = |step: u32| {
        let heard = Heard::from_confidences(
            phones("s ih ng k"),
            [f64::from(step) / 100.0, 1.0, 1.0, 1.0],
        );
        graded(&think(heard.unwrap())).errors[0].confidence.get()
    };
    assert!((1..99).all(|step| (0.0..0.08).contains(&(belief(step + 1) - belief(step)))));
}

#[test]
fn a_low_score_from_a_forced_alignment_is_probably_an_error() {
    let word =
        think(Heard::from_confidences(phones("th ih ng k"), [0.99, 0.05, 0.98, 0.97]).unwrap());
    let prediction = graded(&word);
    assert!(prediction.errors.len() == 1 && prediction.errors[0].confidence.get() > 0.5);
    assert_eq!(Feedback::new().flagged(&word, &prediction).len(), 1);
    let scores = Vec::from_iter(prediction.phones(&word).iter().map(|own| own.score > 2.0));
    assert_eq!(scores, [false, true, false, false]);
}

#[test]
fn a_word_is_graded_on_its_readings_unless_noise_has_most_of_the_probability() {
    let lexicon = Lexicon::parse("think TH IH1 NG K", Notation::Arpabet).unwrap();
    for (noise, is_graded) in [(0.4, true), (0.6, false)] {
        let rest = (1.0 - noise) / 2.0;
        let heard = heard(&[
            ("spn", noise),
            ("s ih ng k", rest + 0.05),
            ("th ih ng k", rest - 0.05),
        ])
        .unwrap();
        let sentence = Grader::english()
            .grade_sentence("think", &lexicon, heard.clone())
            .unwrap();
        let alone = Grader::english().grade(&think(heard)).ok();
        assert_eq!(
            sentence.words[0].score(),
            alone.as_ref().map(|own| own.score)
        );
        assert_eq!(
            alone.map(|own| own.errors[0].rule().to_string()),
            is_graded.then(|| "th → s / # _ ih".into())
        );
    }
}

#[test]
fn bad_times_are_named() {
    let timed = |times: &[std::ops::Range<f64>]| {
        Heard::from(phones("s ow")).with_times(times.iter().cloned())
    };
    assert_fails(
        timed(&[0.0..0.1, 0.1..0.2, 0.2..0.3]),
        "expected 2 times, but there are 3",
    );
    assert_fails(timed(&[0.2..0.3, 0.1..0.2]), "start 1 is 0.1");
    assert_fails(timed(&[0.0..f64::NAN, 0.1..0.2]), "end 0 is NaN");
}
