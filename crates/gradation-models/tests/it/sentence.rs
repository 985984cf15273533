//! Whole sentences.

use gradation_models::{
    Abstention, Background, Context, ContextLevel, Grade, GradedSentence, Grader, Heard,
    Prediction, Predictor, SentenceWord, Verdict, Word, predict_all,
};
use phono_rules::{Lexicon, Notation, Pronunciation};

use crate::{assert_fails, assert_near, graded, word};

fn grade(prompt: &str, heard: impl Into<Heard>, background: Background) -> GradedSentence {
    let lexicon = Lexicon::parse(
        "ships SH IH1 P S\ntake T EY1 K\ncars K AA1 R Z\nhome HH OW1 M",
        Notation::Arpabet,
    )
    .unwrap();
    GradedSentence::new(&Grader::english(), prompt, &lexicon, heard, background).unwrap()
}

fn phones(text: &str) -> Pronunciation {
    text.parse().unwrap()
}

#[test]
fn a_skipped_word_scores_four_and_an_unknown_one_does_not_count() {
    let sentence = grade(
        "Ships take cars, Zoe.",
        phones("sh iy p s k aa r z z ow iy"),
        Background::None,
    );
    assert_eq!(
        (&sentence.words[1].verdict, &sentence.words[3].verdict),
        (&Verdict::Skipped, &Verdict::Unknown)
    );
    assert_eq!(sentence.words[1].grade(), Some(Grade::Major));
    let (ships, cars) = (
        graded(&word("SH IH1 P S", "sh iy p s")),
        graded(&word("K AA1 R Z", "k aa r z")),
    );
    assert_near(
        sentence.score().unwrap(),
        (ships.score + 4.0 + cars.score) / 3.0,
        1e-12,
    );
    assert_eq!(sentence.tally.words(), 2);
}

#[test]
fn a_word_that_may_have_been_said_is_not_skipped() {
    let heard =
        Heard::from_probabilities([(phones("t ey k"), 0.51), (phones("t ey k hh ow m"), 0.49)])
            .unwrap();
    assert!(
        grade("take home", heard, Background::None).words[1]
            .score()
            .unwrap()
            < 2.5
    );
}

#[test]
fn noise_is_not_graded_as_skipping() {
    assert_eq!(
        grade("ships take cars", phones("spn"), Background::None).score(),
        None
    );
}

#[test]
fn extra_speech_is_reported_and_not_scored() {
    let plain = grade("take home", phones("t ey k hh ow m"), Background::None);
    let filled = grade(
        "take home",
        phones("t ey k w eh l n aw hh ow m"),
        Background::None,
    );
    assert_eq!(
        (filled.extra[0].position, filled.extra[0].span.clone()),
        (1, 3..8)
    );
    assert_eq!(filled.score(), plain.score());
}

#[test]
fn a_word_pools_its_readings_over_the_hypotheses() {
    let hypotheses = [
        ("sh ih p s t ey k", 0.4),
        ("sh iy p s t ey k", 0.35),
        ("sh iy p s t eh k", 0.25),
    ];
    let heard = Heard::from_probabilities(hypotheses.map(|(text, p)| (phones(text), p))).unwrap();
    let sentence = grade("ships take", heard, Background::None);
    let confidence = |word: &SentenceWord| {
        let hypotheses = word.verdict.graded().unwrap().0.heard().hypotheses().iter();
        let wrong =
            hypotheses.filter(|own| ![phones("sh ih p s"), phones("t ey k")].contains(&own.phones));
        wrong.map(|own| own.probability.get()).sum()
    };
    assert_near(confidence(&sentence.words[0]), 0.6, 1e-9);
    assert_near(confidence(&sentence.words[1]), 0.25, 1e-9);
    assert_eq!(
        (sentence.words[0].hypothesis, sentence.words[1].hypothesis),
        (1, 0)
    );
}

#[test]
fn phone_confidences_follow_their_words() {
    let heard =
        Heard::from_confidences(phones("t ey k f ow m"), [1.0, 1.0, 1.0, 0.3, 1.0, 1.0]).unwrap();
    let sentence = grade("take home", heard, Background::None);
    assert_eq!(
        sentence.words[1]
            .verdict
            .graded()
            .unwrap()
            .0
            .heard()
            .confidences()
            .unwrap()[0]
            .get(),
        0.3
    );
}

#[test]
fn a_weak_sentence_makes_a_slip_worse_and_leaves_the_tally_alone() {
    let [alone, together] = [Background::None, Background::Sentence].map(|background| {
        grade(
            "ships take home",
            phones("s iy p t aa g hh ow n"),
            background,
        )
    });
    assert!(together.words[2].score() > alone.words[2].score());
    assert_eq!(together.tally, alone.tally);
}

#[test]
fn a_prompt_needs_a_word() {
    assert_fails(
        Grader::english().grade_sentence(" … ", &Lexicon::new(), phones("t")),
        "word in the prompt",
    );
}

/// A predictor that only forwards `predict` gets the trait's two passes.
#[test]
fn analysing_each_word_once_gives_what_predicting_it_twice_does() {
    struct Twice;
    impl Predictor for Twice {
        fn name(&self) -> &str {
            "twice"
        }
        fn predict(&self, word: &Word, context: &Context) -> Result<Prediction, Abstention> {
            Grader::english().predict(word, context)
        }
    }
    let words = [("th ih n", "s ih n"), ("t uw", "spn"), ("b ae d", "b ae d")]
        .map(|(canonical, heard)| word(canonical, heard).with_speaker("a").with_utterance("1"));
    let level = ContextLevel::Speaker;
    assert_eq!(
        predict_all(&Grader::english(), &words, level),
        predict_all(&Twice, &words, level)
    );
}
