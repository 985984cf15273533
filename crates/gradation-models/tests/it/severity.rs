//! The built-in model against what a teacher expects of errors that are really there.

#![expect(clippy::disallowed_macros, reason = "the manual quotes two figures")]

use std::collections::BTreeMap;

use gradation_models::{
    Abstention, Background, Context, Feedback, Fit, Grade, GradedSentence, Grader, Heard, Method,
    Mitigation, Prediction, Predictor, Verdict, Word,
};
use phono_rules::{Accent, Lexicon, Notation, Phoneme, Policy, Pronunciation};

use crate::{corpus, graded, word};

fn read_by(grader: &Grader, text: &str, heard: &str) -> GradedSentence {
    let heard: Pronunciation = heard.parse().unwrap();
    grader
        .grade_sentence(text, &Lexicon::english(), heard)
        .unwrap()
}

fn read(text: &str, heard: &str) -> GradedSentence {
    read_by(&Grader::english(), text, heard)
}

/// One word's prediction, and whether feedback flags it.
fn said(text: &str, heard: &str) -> (Prediction, bool) {
    let sentence = read(text, heard);
    let prediction = sentence.words[0].prediction().expect(text).clone();
    (prediction, !advice(&sentence).is_empty())
}

fn score(text: &str, heard: &str) -> f64 {
    said(text, heard).0.score
}

fn advice(sentence: &GradedSentence) -> Vec<String> {
    sentence
        .priorities(&Lexicon::english())
        .iter()
        .map(ToString::to_string)
        .collect()
}

fn grades(sentence: &GradedSentence) -> Vec<u8> {
    sentence
        .words
        .iter()
        .map(|word| word.grade().map_or(0, Grade::number))
        .collect()
}

#[test]
fn nearly_every_listener_hears_a_clear_error() {
    assert!(said("think", "S IH NG K").0.probabilities.unwrap()[0].get() < 0.1);
}

#[test]
fn another_word_is_flagged_and_ranks_above_a_harmless_accent() {
    for (text, heard) in [
        ("light", "R AY T"),
        ("vote", "B OW T"),
        ("cat", "HH AE T"),
        ("map", "N AE P"),
    ] {
        let (prediction, is_flagged) = said(text, heard);
        assert!(prediction.grade >= Grade::Medium && is_flagged, "{text}");
        assert!(prediction.score > score("this", "D IH S"), "{text}");
    }
}

#[test]
fn the_error_outweighs_the_word() {
    assert!((score("see", "SH IY") - score("collect", "K AH R EH K T")).abs() < 1.0);
}

#[test]
fn tolerated_accents_are_minor_and_not_flagged() {
    for (text, heard) in [
        ("this", "D IH S"),
        ("the", "D AH"),
        ("mouth", "M AW F"),
        ("north", "N AO R F"),
        ("brother", "B R AH V ER"),
        ("dogs", "D AO G S"),
        ("boys", "B OY S"),
        ("his", "HH IH S"),
        ("car", "K AA"),
        ("red", "DX EH D"),
    ] {
        let (prediction, is_flagged) = said(text, heard);
        assert_eq!(
            (prediction.grade, is_flagged),
            (Grade::Minor, false),
            "{text}"
        );
    }
}

#[test]
fn a_certain_error_is_never_correct_even_from_a_flawless_speaker() {
    assert!(
        said("time", "T AY N").0.grade >= Grade::Minor
            && said("love", "L AH B").0.grade >= Grade::Minor
    );
    let clean = graded(&word("t uw", "t uw"));
    let context = Context {
        utterance: [&clean; 30].into_iter().collect(),
        history: [&clean; 5000].into_iter().collect(),
    };
    for canonical in ["k ao1 l", "ah0", "y uw2 n ah0 v er1 s ah0 t iy0 z"] {
        let canonical: Pronunciation = canonical.parse().unwrap();
        for (at, phoneme) in (0..canonical.len()).flat_map(|at| Phoneme::ALL.map(|own| (at, own))) {
            let mut heard = canonical.to_vec();
            heard[at] = phoneme.into();
            let word = Word::new([canonical.clone()], Pronunciation::from(&heard[..])).unwrap();
            for context in [
                Context::NONE,
                context,
                Context {
                    history: Default::default(),
                    ..context
                },
            ] {
                let prediction = Grader::english().grade_in(&word, &context).unwrap();
                assert_eq!(
                    prediction.errors.is_empty(),
                    prediction.grade == Grade::Correct,
                    "{word:?} {}",
                    prediction.score
                );
            }
        }
    }
}

/// Wang, Qian and Meng, Table 5 and the worked examples of their section 4.
#[test]
fn it_comes_near_the_scores_that_the_gradation_paper_prints() {
    let misses = [
        ("rate", "r iy t", 3.4),
        ("rater", "r iy t", 4.0),
        ("rater", "r iy t ax", 3.67),
        ("aching", "ae ch ih ng", 3.57),
        ("salient", "s ae l ax n t", 3.65),
    ]
    .map(|(text, heard, printed)| (score(text, heard) - printed).abs());
    let mean = misses.iter().sum::<f64>() / 5.0;
    println!("the paper's five words: {mean:.2} off on average, {misses:.2?}");
    assert!(mean <= 0.3);
}

#[test]
fn minimal_pairs_of_everyday_words_are_medium_or_worse_and_flagged() {
    let lexicon = Lexicon::english();
    // Each word under its sounds with a hole at each phone, and with one in each gap.
    let mut frames: BTreeMap<_, BTreeMap<Option<Phoneme>, &Pronunciation>> = BTreeMap::new();
    for (_, accepted) in lexicon.iter().filter(|entry| lexicon.is_everyday(entry.0)) {
        let sounds: Vec<Phoneme> = accepted[0].iter().flat_map(|own| own.phonemes()).collect();
        for at in 0..=sounds.len() {
            let mut add = |rest: &[Phoneme], filling| {
                let frame = frames.entry((sounds[..at].to_vec(), rest.to_vec()));
                frame.or_default().insert(filling, &accepted[0]);
            };
            add(&sounds[at..], None);
            if let Some((&phoneme, rest)) = sounds[at..].split_first() {
                add(rest, Some(phoneme));
            }
        }
    }
    let (mut pairs, mut caught) = (0, 0);
    for words in frames.values() {
        for (&meant, &other) in words
            .values()
            .flat_map(|a| words.values().map(move |b| (a, b)))
            .filter(|(a, b)| a != b)
        {
            let word = Word::new([meant.clone()], other.without_stress()).unwrap();
            let prediction = graded(&word);
            pairs += 1;
            caught += u32::from(
                prediction.grade >= Grade::Medium
                    && !Feedback::new().flagged(&word, &prediction).is_empty(),
            );
        }
    }
    println!("minimal pairs: {caught} of {pairs}");
    assert!(pairs > 100_000 && f64::from(caught) >= 0.9 * f64::from(pairs));
}

#[test]
fn a_misplaced_stress_is_an_error_with_advice() {
    for (text, heard, expected) in [
        (
            "hotel",
            "HH OW1 T EH0 L",
            "stress the second syllable: ho-TEL",
        ),
        (
            "computer",
            "K AH1 M P Y UW0 T ER0",
            "stress the second syllable: com-PU-ter",
        ),
        ("Happy", "HH AE0 P IY1", "stress the first syllable: HAP-py"),
    ] {
        let sentence = read(text, heard);
        assert_eq!(
            (grades(&sentence), advice(&sentence)),
            (vec![3], vec![expected.to_owned()])
        );
        assert!(
            said(text, &heard.replace(['0', '1'], ""))
                .0
                .errors
                .is_empty()
        );
    }
    let unspelled = Word::ipa("hoʊˈtɛl", "ˈhoʊtɛl").unwrap();
    let priorities = Feedback::new().priorities([(&unspelled, &graded(&unspelled))]);
    assert_eq!(
        priorities[0].to_string(),
        "stress the second syllable: /hh ow0 . t eh1 l/"
    );
}

#[test]
fn either_accepted_stress_is_right_and_a_lost_syllable_is_no_error_of_stress() {
    for heard in ["IH1 M P AO0 R T", "IH0 M P AO1 R T"] {
        assert!(said("import", heard).0.errors.is_empty());
    }
    for (text, heard) in [
        ("banana", "N AA1 N AH0"),
        ("school", "EH1 S K UW0 L"),
        ("about", "B AA1 T"),
    ] {
        assert!(
            said(text, heard)
                .0
                .errors
                .iter()
                .all(|error| error.stress.is_none()),
            "{text}"
        );
    }
}

#[test]
fn vowels_that_follow_the_stress_are_not_charged_in_full() {
    let sentence = read("computer", "K AA1 M P Y AH0 T ER0");
    let moved = sentence.words[0].prediction().unwrap();
    let unmoved = said("computer", "K AA M P Y AH T ER").0;
    let mitigations = Vec::from_iter(moved.errors.iter().map(|error| error.mitigation));
    assert_eq!(
        mitigations,
        [
            None,
            Some(Mitigation::MisplacedStress),
            Some(Mitigation::MisplacedStress)
        ]
    );
    assert!(
        moved.errors[1..]
            .iter()
            .zip(&unmoved.errors)
            .all(|(a, b)| a.severity < b.severity)
    );
    assert!(moved.score < unmoved.score && advice(&sentence).len() == 1);
}

#[test]
fn added_vowels_count_and_make_one_priority() {
    let heard = Notation::Ipa.parse("aɪ hædə ə bɪɡə ɹɛdə keɪkə").unwrap();
    let sentence = read("I had a big red cake", &heard.to_string());
    assert_eq!(
        Vec::from_iter(grades(&sentence).iter().map(|&grade| grade > 1)),
        [false, true, false, true, true, true]
    );
    assert_eq!(
        advice(&sentence),
        ["the weak a of “about” added at the end of a word: stop on the last sound"]
    );
}

#[test]
fn a_lost_ending_counts_in_careful_speech_alone() {
    let careful = Grader::english().with_comparer(Policy::careful(Accent::default()));
    for (text, heard, counted) in [
        ("I opened my book", "AY OW P AH N M AY B UH K", true),
        ("he called me", "HH IY K AO L M IY", true),
        ("the dogs sleep", "DH AH D AO G S L IY P", true),
        ("the last night", "DH AH L AE S N AY T", false),
    ] {
        assert!(
            grades(&read(text, heard)).iter().all(|&grade| grade == 1),
            "{text}"
        );
        let sentence = read_by(&careful, text, heard);
        assert_eq!(
            (grades(&sentence)[1] >= 3, advice(&sentence).len()),
            (counted, counted.into()),
            "{text}"
        );
    }
    let british = careful.with_accent(Accent {
        rhotic: false,
        cot_caught_merged: false,
    });
    assert_eq!(british.comparer().policy().name(), "careful-non-rhotic");
}

#[test]
fn what_many_natives_say_is_at_most_minor_and_never_flagged() {
    let harsh = Method::Default.fit(&corpus([1.0, 4.0, 4.0])).unwrap();
    let lexicon = Lexicon::english();
    let everything = Feedback::new()
        .with_tolerance(1.0, 1.0)
        .unwrap()
        .with_lexicon(&lexicon);
    for (text, heard) in [
        ("call", "K AA L"),
        ("caught", "K AA T"),
        ("sure", "SH AO R"),
        ("sure", "SH ER"),
        ("I want to go", "AY W AA N AH G OW"),
        ("I'm going to go", "AY M G AH N AH G OW"),
        ("let me get it", "L EH M IY G EH D IH T"),
        ("walking", "W AA K AH N"),
        ("I have to", "AY HH AE F T UW"),
        ("months", "M AH N S"),
        ("afternoon", "AE1 F T ER0 N UW2 N"),
    ] {
        let sentence = read(text, heard);
        assert!(
            grades(&sentence)
                .iter()
                .all(|grade| (1..=2).contains(grade)),
            "{text}"
        );
        let phones: Pronunciation = heard.parse().unwrap();
        let other = GradedSentence::new(&harsh, text, &lexicon, phones, Background::None).unwrap();
        assert_eq!(
            everything.priorities(sentence.graded().chain(other.graded())),
            [],
            "{text}"
        );
    }
}

#[test]
fn no_model_flags_a_word_of_grade_one() {
    let lenient = Method::Maximum.fit(&corpus([1.0, 1.2, 3.0])).unwrap();
    let (bats, lexicon) = (word("b ae t s", "b ae t"), Lexicon::english());
    let prediction = lenient.predict(&bats, &Context::NONE).unwrap();
    assert_eq!(
        (prediction.grade, prediction.errors.len()),
        (Grade::Correct, 1)
    );
    assert!(
        Feedback::new()
            .with_lexicon(&lexicon)
            .flagged(&bats, &prediction)
            .is_empty()
    );
}

#[test]
fn a_word_that_was_not_said_scores_four_alone_as_in_a_sentence() {
    let fitted = Method::Default.fit(&corpus([1.0, 2.0, 3.0])).unwrap();
    for (text, canonical) in [("a", "AH0 | EY1"), ("of", "AH1 V")] {
        let silent = word(canonical, "").with_spelling(text);
        for prediction in [
            graded(&silent),
            fitted.predict(&silent, &Context::NONE).unwrap(),
        ] {
            assert_eq!((prediction.score, prediction.grade), (4.0, Grade::Major));
        }
        assert_eq!(read(text, "").score(), Some(4.0));
    }
}

#[test]
fn a_word_that_noise_hides_in_part_is_not_assessed() {
    for heard in [
        "spn spn spn K",
        "spn K",
        "TH spn",
        "TH spn NG K",
        "spn NG K",
    ] {
        assert_eq!(
            Grader::english().grade(&word("TH IH1 NG K", heard)),
            Err(Abstention::NotAssessed)
        );
        for (text, around, index) in [
            ("think", heard.to_owned(), 0),
            ("we think so", format!("W IY {heard} S OW"), 1),
        ] {
            let verdict = &read(text, &around).words[index].verdict;
            assert!(
                matches!(verdict, Verdict::Abstained(_, Abstention::NotAssessed)),
                "{around}"
            );
        }
    }
    assert_eq!(
        score("think", "spn S IH NG K spn"),
        score("think", "S IH NG K")
    );
}

#[test]
fn a_lone_word_scores_as_a_sentence_of_one() {
    for (canonical, heard) in [
        ("ɹɛd", "rɛd"),
        ("ɹɛd", "lɛd"),
        ("tʰɑp", "tɑp"),
        ("ˈɹɛdi", "ɹɛˈdi"),
    ] {
        let lexicon = Lexicon::parse(&format!("x {canonical}"), Notation::Ipa).unwrap();
        let heard = Heard::from(Notation::Ipa.parse(heard).unwrap()).narrow();
        let alone = graded(&Word::new(lexicon.get("x").unwrap().to_vec(), heard.clone()).unwrap());
        let sentence = Grader::english()
            .grade_sentence("x", &lexicon, heard)
            .unwrap();
        assert_eq!(sentence.words[0].prediction(), Some(&alone));
    }
}

#[test]
fn feedback_names_everyday_words_only() {
    let sounds_like = |text, heard| {
        read(text, heard).priorities(&Lexicon::english())[0].examples[0]
            .sounds_like
            .clone()
    };
    assert_eq!(sounds_like("ship", "SH IY P").as_deref(), Some("sheep"));
    // CMUdict has the surname Shupe.
    assert_eq!(sounds_like("ship", "SH UW P"), None);
}
