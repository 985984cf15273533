//! Grading a CTC recogniser's frames, and learning how far to believe them.

use gradation_models::{
    Background, Context, ContextLevel, Example, Feedback, Fit, GradedSentence, Grader,
    GraderParams, Input, Sentence, Verdict, Word, predict_all,
};
use phono_rules::{Comparer, Lexicon, Notation, Phoneme, Posteriors, Vocabulary};

use crate::{assert_fails, graded, word};

/// Frames in which each phone of `spoken` stands `margin` above the rest, twice, and then a blank does.
fn frames(spoken: &str, margin: f32) -> Posteriors {
    let tokens = Vec::from_iter(["<pad>"].into_iter().chain(Phoneme::ALL.map(Phoneme::name)));
    let frames = spoken
        .split_whitespace()
        .flat_map(|own| [own, own, "<pad>"]);
    let logits = Vec::from_iter(frames.flat_map(|own| {
        tokens
            .iter()
            .map(move |&token| if token == own { margin } else { 0.0 })
    }));
    let vocabulary = Vocabulary::new(&tokens, Notation::Arpabet).unwrap();
    Posteriors::new(
        &logits,
        [logits.len() / tokens.len(), tokens.len()],
        &vocabulary,
    )
    .unwrap()
}

fn grade(prompt: &str, spoken: &str, margin: f32) -> GradedSentence {
    Grader::english()
        .grade_sentence(prompt, &Lexicon::english(), &frames(spoken, margin))
        .unwrap()
}

#[test]
fn a_perfect_reading_has_an_accuracy_of_100() {
    for margin in [7.0, 12.0, 30.0] {
        let sentence = grade(
            "I think the water is warm",
            "ay th ih ng k dh ax w ao d er ih z w ao r m",
            margin,
        );
        assert_eq!(
            (sentence.summary.accuracy, sentence.summary.completeness),
            (Some(100.0), Some(100.0)),
            "{margin}"
        );
        assert!(
            sentence
                .graded()
                .all(|own| own.1.errors.is_empty() && own.1.score < 1.3)
        );
    }
}

#[test]
fn a_clear_error_of_each_kind_is_flagged_and_named() {
    for (prompt, spoken, advice) in [
        ("I think so", "ay s ih ng k s ow", "“thin” said as the s of"),
        (
            "a big ship",
            "ax b ih g sh iy p",
            "“sit” said as the vowel of “see”",
        ),
        ("a red boat", "ax r eh d b ow", "“top” left out"),
        ("my blue car", "m ay b uh l uw k aa r", "“book” added"),
    ] {
        let sentence = grade(prompt, spoken, 10.0);
        let priorities = sentence.priorities(&Lexicon::english());
        assert!(
            priorities.len() == 1 && priorities[0].to_string().contains(advice),
            "{spoken}: {priorities:?}"
        );
        assert_eq!(sentence.words.iter().filter(|word| word.flagged).count(), 1);
    }
}

#[test]
fn clearer_evidence_is_believed_more_and_severity_is_a_transcription_s() {
    let error = |margin| {
        grade("ship", "sh iy p", margin).words[0]
            .prediction()
            .unwrap()
            .errors[0]
    };
    let errors = [7.0, 10.0, 14.0, 20.0].map(error);
    assert!(errors.is_sorted_by(|a, b| a.confidence < b.confidence));
    assert_eq!(
        errors.map(|own| own.severity),
        [graded(&word("SH IH1 P", "sh iy p")).errors[0].severity; 4]
    );
}

#[test]
fn half_a_sentence_silence_and_another_sentence_are_known_for_what_they_are() {
    let half = grade("The cat sat on the mat", "dh ax k ae t s ae t", 12.0);
    assert!(
        half.words[3..]
            .iter()
            .all(|word| word.verdict == Verdict::Skipped)
            && half.summary.on_prompt
    );
    assert_eq!(half.summary.completeness, Some(50.0));
    assert_eq!(
        grade("she has a car", "sh iy hh ae z k aa r", 12.0)
            .summary
            .completeness,
        Some(75.0)
    );
    for spoken in [
        "<pad> ".repeat(30),
        "w iy l ih v ih n ax b ih g hh aw s".into(),
    ] {
        let other = grade("The cat sat on the mat", &spoken, 12.0);
        assert!(!other.summary.on_prompt && other.priorities(&Lexicon::english()).is_empty());
    }
}

#[test]
fn a_graded_word_is_stored_with_its_evidence_and_checked() {
    let sentence = grade("I think so", "ay s ih ng k s ow", 9.0);
    let json = serde_json::to_string(&sentence).unwrap();
    assert_eq!(
        serde_json::from_str::<GradedSentence>(&json).unwrap(),
        sentence
    );
    assert_fails(
        serde_json::from_str::<GradedSentence>(&json.replace("th ih1 ng k", "th ih1 ng")),
        "phones with posteriors",
    );
}

/// These listeners hear a real error where the recogniser has *f* for *th*, and none where it has *s*.
fn study(speakers: usize) -> Vec<Example> {
    let (lexicon, mut examples) = (Lexicon::english(), Vec::new());
    for (speaker, number) in
        (0..speakers).flat_map(|speaker| (0..12).map(move |number| (speaker, number)))
    {
        let (first, rating) = [("th", 1.0), ("s", 1.0), ("f", 3.0)][number % 3];
        let posteriors = frames(
            &format!("w iy {first} ih ng k s ow"),
            9.0 + (number / 3) as f32,
        );
        let sentence =
            Sentence::new("we think so", &lexicon, &posteriors, &Comparer::default()).unwrap();
        let words = sentence
            .with_speaker(&speaker.to_string())
            .with_utterance(&number.to_string())
            .into_words();
        examples.extend(
            words
                .flatten()
                .zip([1.0, rating, 1.0])
                .map(|(word, own)| Example::new(word, [own; 3]).unwrap()),
        );
    }
    examples
}

#[test]
fn ratings_teach_which_of_a_recogniser_s_errors_are_real() {
    // The second is enough for trees.
    for (speakers, least_gap) in [(8, 0.3), (45, 1.0)] {
        let mut examples = study(speakers);
        let grader = GraderParams::new().fit(&examples).unwrap();
        let words: Vec<&Word> = examples[..9].iter().map(Example::word).collect();
        let scores = Vec::from_iter(
            predict_all(&grader, words, ContextLevel::Utterance)
                .into_iter()
                .map(|own| own.unwrap().score),
        );
        assert!(
            scores[7] - scores[4] > least_gap && scores[1] < 1.3,
            "{scores:?}"
        );
        assert_eq!(grader.training().recogniser, Some(Input::Posteriors));

        let fink = word("TH IH1 NG K", "f ih ng k");
        assert_eq!(
            grader.grade_in(&fink, &Context::NONE).unwrap(),
            graded(&fink)
        );
        assert_eq!(Grader::from_json(&grader.to_json()).unwrap(), grader);
        if speakers < 10 {
            examples.reverse();
            assert_eq!(GraderParams::new().fit(&examples).unwrap(), grader);
        } else {
            let adapted = GraderParams::adapting(&grader)
                .fit(&examples[..72])
                .unwrap();
            assert!(adapted.grade(examples[7].word()).unwrap().score > 2.0);
        }
    }
}

#[test]
fn sentences_graded_together_have_their_speaker_s_others_as_history() {
    let (lexicon, grader) = (Lexicon::english(), Grader::english());
    let sentence = |spoken| {
        Sentence::new(
            "I think so",
            &lexicon,
            &frames(spoken, 9.0),
            &Comparer::default(),
        )
        .unwrap()
        .with_speaker("ann")
    };
    let [slip, weak] = ["ay s ih ng k s ow", "aa s iy ng sh ow"].map(sentence);
    let all = GradedSentence::all(
        &grader,
        vec![slip.clone(), weak],
        ContextLevel::Speaker,
        &Feedback::new(),
    );
    let alone =
        |background| GradedSentence::of(&grader, slip.clone(), background, &Feedback::new());
    assert_eq!(all[0], alone(Background::History(all[1].tally)));
    assert!(all[0].score() > alone(Background::Sentence).score());
}
