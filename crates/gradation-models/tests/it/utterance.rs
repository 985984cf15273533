//! What an app shows of a whole utterance.

use gradation_models::{
    Grade, GradedSentence, Grader, Heard, SentenceWord, Speech, Summary, Tally, Verdict,
};
use phono_rules::{Lexicon, Notation, Pronunciation};

use crate::assert_near;

fn grade<'a>(prompt: &str, speech: impl Into<Speech<'a>>) -> GradedSentence {
    Grader::english()
        .grade_sentence(prompt, &Lexicon::english(), speech)
        .unwrap()
}

fn arpabet(text: &str) -> Pronunciation {
    Notation::Arpabet.parse(text).unwrap()
}

fn is_all_correct(sentence: &GradedSentence) -> bool {
    sentence
        .words
        .iter()
        .all(|word| word.prediction().is_some_and(|own| own.errors.is_empty()))
}

fn extra(sentence: &GradedSentence) -> Vec<String> {
    let text = |own: &phono_rules::ExtraSpeech| {
        Pronunciation::from(&sentence.heard[own.span.clone()]).to_string()
    };
    sentence.extra.iter().map(text).collect()
}

#[test]
fn what_lies_between_pauses_is_extra_speech() {
    for (prompt, heard, expected) in [
        ("I think so", "AY sil AH sil TH IH NG K S OW", &["ah"][..]),
        (
            "I think so",
            "AH M sil AY sil AH sil TH IH NG K S OW",
            &["ah m", "ah"],
        ),
        ("I think so", "AY TH IH NG K S OW sp ER", &["er"]),
        ("I like cats", "AY L AY K SIL S SIL K AE T S", &["s"]),
        ("I like cats", "AY L AY K K AE sil T S", &[]),
    ] {
        let sentence = grade(prompt, arpabet(heard));
        assert!(is_all_correct(&sentence), "{heard}");
        assert_eq!(extra(&sentence), expected);
    }
    assert!(!is_all_correct(&grade(
        "I like cats",
        arpabet("AY L AY K S SIL K AE T S")
    )));
}

#[test]
fn a_pause_tag_in_the_ipa_is_a_pause() {
    let sentence = grade("cat sat", Notation::Ipa.parse("kæt sil sæt").unwrap());
    assert!(is_all_correct(&sentence) && sentence.extra.is_empty());
}

#[test]
fn another_word_or_sentence_is_no_attempt_and_gives_no_drills() {
    let french = Notation::Ipa.parse("ʒə nə paʁl pa fʁɑ̃sɛ tʁɛ bjɛ̃").unwrap();
    for (prompt, heard) in [
        ("cat", arpabet("EH L AH F AH N T")),
        ("The cat sat on the mat", french),
        ("cat", arpabet("")),
    ] {
        let sentence = grade(prompt, heard);
        assert!(
            !sentence.summary.on_prompt && sentence.priorities(&Lexicon::english()).is_empty(),
            "{prompt}"
        );
        assert_eq!(sentence.tally.words(), 0);
    }
    let within = grade(
        "The cat sat on the mat",
        arpabet("DH AH EH L AH F AH N T S AE T AA N DH AH M AE T"),
    );
    assert!(
        within.summary.on_prompt
            && within.words[1].flagged
            && within.priorities(&Lexicon::english()).is_empty()
    );
    let elephant = crate::word("K AE1 T", "EH L AH F AH N T");
    assert!(crate::graded(&elephant).is_misread(&elephant));

    for (prompt, heard) in [
        ("three", "S L IY"),
        ("I", "AA"),
        ("The cat", "W EH L L EH T M IY S IY Y EH S DH AH K AE T"),
    ] {
        assert!(grade(prompt, arpabet(heard)).summary.on_prompt, "{heard}");
    }
}

#[test]
fn an_added_word_lowers_accuracy_and_a_filler_or_a_repeat_does_not() {
    let accuracy = |heard| grade("I like it", arpabet(heard)).summary.accuracy.unwrap();
    for heard in [
        "AY L AY K IH T",
        "AH M AY L AY K IH T",
        "AY L AY AY L AY K IH T",
    ] {
        assert_eq!(accuracy(heard), 100.0, "{heard}");
    }
    assert!(accuracy("AY D OW N T L AY K IH T") < 70.0);
    assert!(
        accuracy("AY R AY K IY T") < accuracy("AY R AY K IH T")
            && accuracy("AY R AY K IH T") < 90.0
    );
}

#[test]
fn completeness_counts_the_words_that_were_said_and_the_history_knows() {
    let mut history = Tally::default();
    for (heard, completeness) in [("DH AH K AE T S AE T", 50.0), ("DH AH SPN", 100.0 / 6.0)] {
        let sentence = grade("The cat sat on the mat", arpabet(heard));
        assert_near(sentence.summary.completeness.unwrap(), completeness, 1e-9);
        assert_eq!(sentence.tally.completeness(), sentence.summary.completeness);
        assert_near(
            sentence.tally.score().unwrap(),
            sentence.score().unwrap(),
            1e-5,
        );
        history.merge(
            &serde_json::from_str(&serde_json::to_string(&sentence.tally).unwrap()).unwrap(),
        );
    }
    assert_eq!((history.words(), history.skipped()), (4, 3));
    assert_near(history.completeness().unwrap(), 100.0 / 3.0, 1e-9);
}

#[test]
fn words_that_are_graded_one_by_one_sum_up_as_their_sentence_does() {
    let words = [("DH AH0", "DH AH"), ("K AE1 T", ""), ("S AE1 T", "S AE T")];
    let verdicts = words
        .map(|(canonical, heard)| Verdict::of(crate::word(canonical, heard), &Grader::english()));
    assert_eq!(
        Summary::of(&verdicts),
        grade("the cat sat", arpabet("DH AH S AE T")).summary
    );
    assert_eq!(Summary::of(&verdicts).accuracy, Some(100.0 * 5.0 / 8.0));
}

#[test]
fn words_and_phones_have_their_places_and_feedback_points_to_them() {
    let times = (0..11).map(|at| f64::from(at) / 8.0..f64::from(at + 1) / 8.0);
    let heard = Heard::from(arpabet("AY S IH NG K S OW B AH T ER"))
        .with_times(times)
        .unwrap();
    let sentence = grade("“I think so, dear butter.”", heard);
    let think = &sentence.words[1];
    assert_eq!(
        (think.text_span.clone(), think.seconds.clone()),
        (Some(5..10), Some(0.125..0.625))
    );
    assert_eq!(
        (
            think.phones[0].said.to_string(),
            think.phones[0].seconds.clone()
        ),
        ("s".into(), Some(0.125..0.25))
    );
    assert_eq!(
        Vec::from_iter(sentence.words.iter().map(|word| word.flagged)),
        [false, true, false, false, false]
    );
    assert!(
        sentence.words[3].phones.iter().all(|own| own.score == 4.0)
            && sentence.words[3].grade() == Some(Grade::Major)
    );
    assert_eq!(
        Vec::from_iter(sentence.words[4].phones.iter().flat_map(|own| own.syllable)),
        [0, 0, 1, 1]
    );

    let example = &sentence.priorities(&Lexicon::english())[0].examples[0];
    assert_eq!(
        (example.position, &example.seconds),
        (Some(1), &think.seconds)
    );
    let stored: GradedSentence =
        serde_json::from_str(&serde_json::to_string(&sentence).unwrap()).unwrap();
    assert_eq!(stored, sentence);
}

#[test]
fn fluency_needs_times_and_falls_with_slowness_and_pauses() {
    let timed = |length: f64, pause: f64| {
        let start = |at: u32| f64::from(at) * length + if at >= 4 { pause } else { 0.0 };
        let heard = Heard::from(arpabet("AY L AY K K AE T S"))
            .with_times((0..8).map(|at| start(at)..start(at) + length));
        grade("I like cats", heard.unwrap())
    };
    let fluency = |length, pause| timed(length, pause).summary.fluency.unwrap();
    assert_near(fluency(0.08, 0.0), 100.0, 1e-9);
    assert!(fluency(0.2, 1.5) < fluency(0.2, 0.0) && fluency(0.2, 0.0) < 90.0);
    assert_eq!(grade("I like", arpabet("AY L AY K")).summary.fluency, None);
    assert!(
        timed(0.2, 1.5)
            .words
            .iter()
            .filter_map(SentenceWord::grade)
            .all(|own| own == Grade::Correct)
    );
}
