//! What to practise first.

use gradation_models::{Feedback, Heard, Position, Priority, Word};
use phono_rules::{Lexicon, Notation};

use crate::{assert_near, graded, word};

fn priorities(feedback: Feedback, words: &[Word]) -> Vec<Priority> {
    let predictions: Vec<_> = words.iter().map(graded).collect();
    feedback.priorities(words.iter().zip(&predictions))
}

fn lexicon() -> Lexicon {
    Lexicon::parse(
        "think TH IH1 NG K\ncinq S IH1 NG K\nsink S IH1 NG K\nsync S IH1 NG K",
        Notation::Arpabet,
    )
    .unwrap()
}

fn think(said_wrong: f64) -> Word {
    let hypotheses = [
        ("s ih ng k".parse().unwrap(), said_wrong),
        ("th ih ng k".parse().unwrap(), 1.0 - said_wrong),
    ];
    word("th ih ng k", "")
        .with_heard(Heard::from_probabilities(hypotheses).unwrap())
        .unwrap()
        .with_spelling("Think")
}

#[test]
fn occurrences_are_grouped_and_a_frequent_error_outranks_a_rare_one() {
    let mut words = vec![
        word("sh ih p", "sh iy p"),
        word("r eh d", "r* eh d"),
        word("g uh d", "g uh d"),
    ];
    assert_eq!(priorities(Feedback::new(), &words).len(), 1);
    words.extend(
        ["ay t", "ay k", "ay n", "ay f", "ay t"]
            .map(|rest| word(&format!("l {rest}"), &format!("n {rest}"))),
    );
    let found = priorities(Feedback::new(), &words);
    assert!(
        found[0]
            .to_string()
            .starts_with("the l of “leg” said as the n of “no”: press the tongue tip"),
        "{}",
        found[0]
    );
    assert_eq!(
        (
            found[0].occurrences,
            found[0].examples.len(),
            found[0].position
        ),
        (5, 3, Some(Position::Initial))
    );
    assert_near(
        found[0].weight,
        words[3..].iter().map(|word| graded(word).score - 1.0).sum(),
        1e-9,
    );

    words.reverse();
    assert_eq!(priorities(Feedback::new(), &words), found);
    assert_eq!(
        priorities(Feedback::new().with_limit(1), &words),
        found[..1]
    );
}

#[test]
fn a_sure_error_that_makes_another_word_is_kept_and_names_it() {
    let (lexicon, tolerant) = (lexicon(), Feedback::new().with_tolerance(4.0, 4.0).unwrap());
    assert!(priorities(tolerant, &[think(1.0)]).is_empty());
    let found = priorities(tolerant.with_lexicon(&lexicon), &[think(0.995)]);
    assert_eq!(found[0].examples[0].to_string(), "Think (sounds like sink)");
}

#[test]
fn a_misread_word_gives_no_sound_to_practise() {
    assert!(
        priorities(
            Feedback::new(),
            &[word("sh ih p", "b ow t"), word("th r iy", "<unk>")]
        )
        .is_empty()
    );
}

#[test]
fn a_nearly_certain_error_is_treated_as_a_certain_one() {
    assert_eq!(priorities(Feedback::new(), &[think(0.9999)]).len(), 1);
}

#[test]
fn a_recogniser_that_believes_none_of_its_hypotheses_is_kept_quiet() {
    let heard = Heard::from_probabilities([("m aa".parse().unwrap(), 0.001)]).unwrap();
    let word = think(1.0).with_heard(heard).unwrap();
    assert!(Feedback::new().flagged(&word, &graded(&word)).is_empty());
}

#[test]
fn a_doubtful_error_is_kept_quiet() {
    assert!(priorities(Feedback::new().with_lexicon(&lexicon()), &[think(0.55)]).is_empty());
}

#[test]
fn a_word_that_was_not_said_has_nothing_to_practise() {
    assert!(priorities(Feedback::new(), &[word("th ih ng k", "")]).is_empty());
}
