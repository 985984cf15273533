//! Recognisers' profiles.

use gradation_models::{Feedback, Grader, Heard, Input, Profile, Word};

use crate::{assert_fails, graded, word};

/// Well-said words from a recogniser that takes v for b, and drops a final t, in every `nth`.
fn well_said(nth: usize) -> Vec<Word> {
    let words = [
        ("v ow t", "b ow t"),
        ("v ey n", "b ey n"),
        ("s iy t", "s iy"),
        ("sh ih p", "sh ih p"),
        ("th ih n", "th ih n"),
    ];
    let said = |number: usize| {
        let (canonical, misheard) = words[number % 5];
        word(
            canonical,
            if (number / 5).is_multiple_of(nth) {
                misheard
            } else {
                canonical
            },
        )
    };
    (0..600).map(said).collect()
}

fn fit(words: &[Word]) -> Profile {
    Profile::fit(words, &Grader::english(), &Feedback::new()).unwrap()
}

fn is_flagged(grader: &Grader, word: &Word) -> bool {
    !Feedback::new()
        .flagged(word, &grader.grade(word).unwrap())
        .is_empty()
}

#[test]
fn a_profile_keeps_the_recogniser_s_own_errors_quiet_and_lets_others_through() {
    let (words, profile) = (well_said(4), fit(&well_said(4)));
    assert_eq!(
        (profile.input(), profile.words()),
        (Some(Input::OneBest), 600)
    );
    // 30 of the 120 of each of three words, in 1,800 phones.
    assert!((profile.error_rate().unwrap() - 0.05).abs() < 0.001);
    assert_eq!(
        (
            profile.false_alarms()[0].1.to_string(),
            profile.false_alarms()[0].2
        ),
        ("b".into(), 60.0)
    );

    let grader = Grader::english().with_profile(profile);
    assert!(
        is_flagged(&Grader::english(), &words[0])
            && !words.iter().any(|word| is_flagged(&grader, word))
    );
    assert!(is_flagged(&grader, &word("sh ih p", "sh iy p")));
}

#[test]
fn a_cleaner_recogniser_is_believed_more_and_severity_stays() {
    let sink = word("th ih n", "s ih n");
    let error = |profile| {
        Grader::english()
            .with_profile(profile)
            .grade(&sink)
            .unwrap()
            .errors[0]
    };
    let [typical, noisy, clean] =
        [Profile::typical(), fit(&well_said(1)), fit(&well_said(60))].map(error);
    assert!(
        noisy.confidence < clean.confidence
            && typical.confidence.get() < 0.5
            && clean.confidence.get() > 0.5
    );
    assert_eq!(
        [typical, noisy, clean].map(|own| own.severity),
        [graded(&sink).errors[0].severity; 3]
    );
}

#[test]
fn order_makes_no_difference_and_a_profile_is_stored_whole() {
    let mut words = well_said(3);
    let profile = fit(&words);
    words.reverse();
    assert_eq!(fit(&words).to_json(), profile.to_json());
    for own in [profile.clone(), Profile::typical()] {
        assert_eq!(Profile::from_json(&own.to_json()).unwrap(), own);
        let grader = Grader::english().with_profile(own);
        assert_eq!(Grader::from_json(&grader.to_json()).unwrap(), grader);
    }

    let json = profile.to_json();
    assert_fails(
        Profile::from_json(&json.replace("\"format_version\":1", "\"format_version\":2")),
        "version 2",
    );
    assert_fails(Profile::from_json(&json[..json.len() / 2]), "damaged");
    assert_fails(Profile::from_json("{\"format_version\":1}"), "recogniser");
}

#[test]
fn a_profile_is_of_one_kind_of_output() {
    let scored = Heard::from_confidences("v ow t".parse().unwrap(), [0.2, 1.0, 1.0]).unwrap();
    let scored = word("v ow t", "").with_heard(scored).unwrap();
    let mut words = well_said(4);
    assert_eq!(
        Grader::english()
            .with_profile(fit(&words))
            .grade(&scored)
            .unwrap(),
        graded(&scored)
    );

    let fit = |words: &[Word]| Profile::fit(words, &Grader::english(), &Feedback::new());
    assert_fails(
        fit(&words[..99]),
        "at least 100 words that can be assessed, and there are 99",
    );
    assert_fails(
        fit(&vec![word("k ae t", "d ao g"); 200]),
        "100 % of the phones are wrong",
    );
    words.push(scored);
    assert_fails(fit(&words), "phone scores");
}
