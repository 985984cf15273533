//! A learner's history.

use gradation_models::{Feedback, Grader, Heard, Position, Progress, Trend, Verdict, Word};
use phono_rules::{Lexicon, Notation, Outcome, Phoneme};
use proptest::prelude::*;

use crate::{assert_fails, assert_near, word};

fn add(progress: &mut Progress, word: Word, times: usize) {
    let verdict = Verdict::of(word, &Grader::english());
    (0..times).for_each(|_| progress.add_verdict(&verdict, &Feedback::new()));
}

fn history(parts: &[(&str, &str, usize)]) -> Progress {
    let mut progress = Progress::new();
    for &(canonical, heard, times) in parts {
        add(&mut progress, word(canonical, heard), times);
    }
    progress
}

fn targets(progress: &Progress) -> Vec<String> {
    Vec::from_iter(
        progress
            .priorities(9)
            .iter()
            .map(|own| own.target.map_or("0".into(), |own| own.label())),
    )
}

const THAW: &str = "th ao";

#[test]
fn priorities_follow_the_present() {
    let (old, fresh) = ((THAW, "s ao", 10), ("sh ih p", "sh iy p", 5));
    assert_eq!(targets(&history(&[old, fresh])), ["th", "ih"]);
    assert_eq!(
        targets(&history(&[old, (THAW, THAW, 40), fresh])),
        ["ih", "th"]
    );
    let mended = history(&[old, (THAW, THAW, 200), fresh]);
    assert_eq!(targets(&mended), ["ih"]);
    let standing = mended.sound(Phoneme::Th);
    assert_eq!(
        (standing.attempts, standing.errors, standing.trend),
        (210, 10.0, Trend::Mastered)
    );
    assert!(
        standing.rate < 0.02
            && standing.interval[0] < standing.rate
            && standing.rate < standing.interval[1]
    );
}

#[test]
fn a_trend_needs_more_than_chance() {
    let (right, wrong) = (|times| (THAW, THAW, times), |times| (THAW, "s ao", times));
    let trend = |parts: &[_]| history(parts).sound(Phoneme::Th).trend;
    assert_eq!(trend(&[]), Trend::TooFewAttempts);
    assert_eq!(trend(&[wrong(4), right(4)]), Trend::TooFewAttempts);
    assert_eq!(trend(&[wrong(10), right(15)]), Trend::Improving);
    assert_eq!(trend(&[right(100), wrong(8)]), Trend::Worsening);
    assert_eq!(trend(&[right(200), wrong(1)]), Trend::Mastered);
    assert_eq!(trend(&[wrong(30)]), Trend::Steady);
    assert_eq!(trend(&[right(1), wrong(1)].repeat(40)), Trend::Steady);
    assert_near(
        history(&[right(3), wrong(1)].repeat(40))
            .sound(Phoneme::Th)
            .rate,
        0.25,
        0.02,
    );
}

#[test]
fn doubtful_errors_add_up_and_stray_or_tolerated_ones_do_not() {
    let doubtful = || {
        let readings =
            [("sh iy p", 0.8), ("sh ih p", 0.2)].map(|own| (own.0.parse().unwrap(), own.1));
        word("sh ih p", "")
            .with_heard(Heard::from_probabilities(readings).unwrap())
            .unwrap()
    };
    let mut progress = Progress::new();
    add(&mut progress, doubtful(), 1);
    assert!(progress.priorities(3).is_empty());
    add(&mut progress, doubtful(), 30);
    assert_eq!(targets(&progress), ["ih"]);

    assert!(
        history(&[(THAW, THAW, 99), (THAW, "s ao", 1)].repeat(20))
            .priorities(3)
            .is_empty()
    );
    let accent = history(&[("dh ih s", "d ih s", 20)]);
    assert!(accent.priorities(3).is_empty());
    assert_eq!(
        accent.contrast(Phoneme::Dh, Phoneme::D.phone()).errors,
        20.0
    );
}

#[test]
fn skipped_words_are_counted_and_are_no_attempt_at_a_sound() {
    let lexicon = Lexicon::parse(
        "very V EH1 R IY0\ngood G UH1 D\nthinking TH IH1 NG K IH0 NG",
        Notation::Arpabet,
    )
    .unwrap();
    let mut progress = Progress::new();
    for heard in ["vɛɹi gʊd", ""] {
        let heard = Notation::Ipa.parse(heard).unwrap();
        progress.add(
            &Grader::english()
                .grade_sentence("Very good thinking", &lexicon, heard)
                .unwrap(),
        );
    }
    assert_eq!((progress.words(), progress.skipped()), (6, 4));
    assert_eq!(
        [Phoneme::V, Phoneme::Th].map(|own| progress.sound(own).attempts),
        [1, 0]
    );
}

#[test]
fn stress_silent_letters_and_lost_sounds_keep_their_advice() {
    let mut progress = history(&[("b ow t", "b ow", 2)]);
    add(
        &mut progress,
        word("hh ow0 t eh1 l", "hh ow1 t eh0 l").with_spelling("hotel"),
        9,
    );
    add(
        &mut progress,
        word("n ay f", "k n ay f").with_spelling("knife"),
        5,
    );
    let found = Progress::from_json(&progress.to_json())
        .unwrap()
        .priorities(3);
    assert_eq!(found[0].to_string(), "stress the second syllable: ho-TEL");
    assert_eq!(
        found[1].to_string(),
        "the k of “knife” is silent: leave it out"
    );
    assert_eq!(
        (found[2].outcome, found[2].position),
        (Outcome::Nothing, Some(Position::Final))
    );
    assert_eq!(
        (progress.stress().attempts, progress.added_sounds().errors),
        (9, 5.0)
    );
}

#[test]
fn a_long_history_of_every_error_stays_small_and_a_new_habit_still_shows() {
    let mut progress = Progress::new();
    let consonants = || Phoneme::ALL.into_iter().filter(|own| !own.is_vowel());
    let stray = |progress: &mut Progress, target, said| {
        add(
            progress,
            word(&format!("{target} aa m"), &format!("{said} aa m")),
            1,
        )
    };
    for target in consonants() {
        consonants().for_each(|said| stray(&mut progress, target, said));
    }
    for _ in 0..12 {
        progress.merge(&progress.clone());
    }
    for said in consonants() {
        add(&mut progress, word("sh ih p", "sh iy p"), 1);
        stray(&mut progress, Phoneme::B, said);
    }
    assert_eq!(targets(&progress)[0], "ih");
    assert!(
        progress.words() > 2_000_000 && progress.to_json().len() < 6000,
        "{}",
        progress.to_json().len()
    );
}

/// This text is format 1, and must keep opening: one *thaw* as *saw* in two attempts, the first.
const STORED: &str = r#"{"format_version":1,"progress":{"words":2,"skipped":0,"skills":{"ao":[2,[0,0,[0]]],"th":[2,[1000,1,[1000]]],"added":[2,[0,0,[0]]]},"habits":[["th","s",[1000,1,[1000,0,0,2500,3500,1000]],null]]}}"#;

#[test]
fn stored_progress_opens_and_damage_is_refused() {
    let progress = Progress::from_json(STORED).unwrap();
    assert_eq!(progress.to_json(), STORED);
    let first = &progress.priorities(1)[0];
    assert_eq!(
        (first.outcome, first.position),
        (Phoneme::S.phone().into(), Some(Position::Initial))
    );
    assert_near(first.severity, 3.5, 1e-9);
    assert_fails(
        Progress::from_json(&STORED.replacen('1', "2", 1)),
        "format version 2",
    );
    for (from, to) in [
        (r#""skipped":0"#, r#""skipped":3"#),
        (r#""th":[2"#, r#""th":[0"#),
        (r#"["th","s""#, r#"["zh","s""#),
        (r#""ao""#, r#""qq""#),
    ] {
        assert_fails(Progress::from_json(&STORED.replace(from, to)), "damaged");
    }
}

proptest! {
    #[test]
    fn merging_is_adding_in_turn(turns in prop::collection::vec((0..4_usize, 1..20_usize), 0..8), cut in 0..8_usize) {
        let kinds = [(THAW, THAW), (THAW, "s ao"), ("sh ih p", "sh iy p"), ("m aw th", "m aw")];
        let parts = Vec::from_iter(turns.iter().map(|&(kind, times)| (kinds[kind].0, kinds[kind].1, times)));
        let (first, second) = parts.split_at(cut.min(parts.len()));
        let (mut merged, whole) = (history(first), history(&parts));
        merged.merge(&history(second));
        prop_assert_eq!(merged.words(), whole.words());
        prop_assert_eq!(merged.contrasts().count(), whole.contrasts().count());
        let all = |own: &Progress| Vec::from_iter(own.sounds().map(|own| own.1).chain(own.contrasts().map(|own| own.2)));
        for (found, expected) in all(&merged).into_iter().zip(all(&whole)) {
            prop_assert_eq!((found.attempts, found.errors), (expected.attempts, expected.errors));
            prop_assert!((found.rate - expected.rate).abs() < 1e-3);
        }
    }

    #[test]
    fn any_number_in_a_stored_progress_is_refused_or_gives_finite_figures(at in 0..STORED.len(), number in prop::sample::select(vec![0, 7, u32::MAX.into(), u64::MAX])) {
        let start = STORED[..at].trim_end_matches(|own: char| own.is_ascii_digit());
        let end = STORED[at..].trim_start_matches(|own: char| own.is_ascii_digit());
        if let Ok(mut progress) = Progress::from_json(&format!("{start}{number}{end}")) {
            progress.merge(&progress.clone());
            add(&mut progress, word(THAW, "s ao"), 1);
            prop_assert!(progress.sounds().all(|own| (0.0..=1.0).contains(&own.1.rate)));
            prop_assert!(progress.priorities(3).iter().all(|own| own.weight.is_finite() && own.severity.is_finite()));
        }
    }
}
