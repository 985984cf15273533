//! What a learner is told and shown. The gestures are those of phonetics textbooks.

use gradation_models::{Feedback, Grade, GradedSentence, Grader, Priority, Word, key_word};
use phono_rules::{Lexicon, Notation, Phoneme, Pronunciation};

use crate::graded;

fn said(prompt: &str, heard: &str, lexicon: &Lexicon) -> GradedSentence {
    let heard: Pronunciation = heard.parse().unwrap();
    Grader::english()
        .grade_sentence(prompt, lexicon, heard)
        .unwrap()
}

/// Even for the mildest error.
pub fn priorities(prompt: &str, heard: &str, lexicon: &Lexicon) -> Vec<Priority> {
    let feedback = Feedback::new()
        .with_lexicon(lexicon)
        .with_tolerance(1.0, 1.0)
        .unwrap();
    feedback.priorities(said(prompt, heard, lexicon).graded())
}

#[test]
fn advice_names_what_is_wrong_and_nothing_that_is_right() {
    let english = Lexicon::english();
    for (prompt, heard, wanted, unwanted) in [
        ("night", "L AY T", "through the nose", "tongue"),
        ("think", "t̪ ih ng k", "let the air flow", "teeth"),
        ("mother", "m ah d̪ er", "let the air flow", "teeth"),
        ("think", "S IH NG K", "between the teeth", "flow"),
        ("banana", "B AE N AE N AH", "short and weak", "tongue"),
        ("lemon", "L EH M OW N", "short and weak", "tongue"),
        ("knife", "K N AY F", "the k of “knife” is silent", "added"),
        ("debt", "D EH B T", "the b of “debt” is silent", "added"),
        ("Hour", "HH AW ER", "the h of “Hour” is silent", "added"),
        ("night", "N AY G T", "the gh of “night” is silent", "added"),
        ("talk", "T AO L K", "the l of “talk” is silent", "added"),
        ("eat", "HH IY T", "added at the start", "silent"),
        ("cake", "K EY K AH", "added at the end", "silent"),
        (
            "park",
            "B AA R K",
            "add a strong puff of air",
            "vowel before",
        ),
        (
            "repair",
            "R IH B EH R",
            "add a strong puff of air",
            "vowel before",
        ),
        ("spark", "S B AA R K", "breath only", "puff"),
        ("gold", "K OW L D", "no puff of air", "breath only"),
        ("bad", "B AE T", "make the vowel before it longer", "puff"),
        ("year", "IH R", "the y of “yes” left out", "j "),
        ("sing", "S IH NG G", "through the nose", "silent"),
        (
            "low",
            "L* OW",
            "said with an accent: press the tongue tip",
            "native",
        ),
        (
            "low",
            "<unk> OW",
            "not recognisable: press the tongue tip",
            "native",
        ),
    ] {
        let text = priorities(prompt, heard, &english)[0].to_string();
        assert!(
            text.contains(wanted) && !text.contains(unwanted),
            "{prompt}: {text}"
        );
    }
}

#[test]
fn a_british_vowel_is_not_taught_as_the_american_one() {
    for (canonical, heard, wanted, unwanted) in [
        ("b ɜː d", "b ɪ d", "“bird”", "curl"),
        ("h ɒ t", "h æ t", "“hot”", "relaxed"),
    ] {
        let word = Word::ipa(canonical, heard).unwrap();
        let text = Feedback::new().priorities([(&word, &graded(&word))])[0].to_string();
        assert!(text.contains(wanted) && !text.contains(unwanted), "{text}");
    }
}

#[test]
fn each_sound_has_a_key_word_of_its_own_that_holds_it() {
    let (english, mut names) = (Lexicon::english(), Vec::new());
    for phoneme in Phoneme::ALL {
        let name = key_word(phoneme.phone());
        let word = name.split(['“', '”']).nth(1).unwrap();
        let written = if phoneme == Phoneme::Ax {
            Phoneme::Ah
        } else {
            phoneme
        };
        assert!(
            english.get(word).unwrap()[0]
                .phones()
                .any(|own| own == written.phone()),
            "{name}"
        );
        assert!(name.starts_with("the ") && !names.contains(&name), "{name}");
        names.push(name);
    }
}

#[test]
fn only_an_everyday_and_inoffensive_word_is_named_and_the_error_is_still_raised() {
    let file = "sheet SH IY1 T\nshit SH IH1 T\nship SH IH1 P\nshupe SH UW1 P\nsheep SH IY1 P\nbeach B IY1 CH\nbitch B IH1 CH";
    for lexicon in [
        Lexicon::english(),
        Lexicon::parse(file, Notation::Arpabet).unwrap(),
    ] {
        for (prompt, heard, other) in [
            ("sheet", "SH IH T", None),
            ("beach", "B IH CH", None),
            ("ship", "SH UW P", None),
            ("ship", "SH IY P", Some("sheep")),
        ] {
            let found = said(prompt, heard, &lexicon).priorities(&lexicon);
            assert_eq!(found[0].examples[0].sounds_like.as_deref(), other);
        }
    }
    // A word is not taken for a rude one that it begins with.
    let found = priorities("batter", "B AH T ER", &Lexicon::english());
    assert_eq!(found[0].examples[0].sounds_like.as_deref(), Some("butter"));
}

#[test]
fn a_result_is_in_one_notation_and_loads_again() {
    let english = Lexicon::english();
    let sentence = said("Three years", "S R IY IH R Z", &english);
    let found = sentence.priorities(&english);
    let json = serde_json::to_string(&(&sentence.words[0].phones, &found)).unwrap();
    assert!(
        json.is_ascii() && json.contains(r#""target":"y""#),
        "{json}"
    );
    assert_eq!(
        serde_json::from_str::<(_, Vec<_>)>(&json).ok(),
        Some((sentence.words[0].phones.clone(), found))
    );
}

#[test]
fn highlights_spell_the_word_and_colour_the_letters_at_fault() {
    let (english, feedback) = (Lexicon::english(), Feedback::new());
    let sentence = said(
        "Knights thought 21 blorfs, school!",
        "K N AY T S S AO T T W EH N T IY W AH N B L AO R F S EH S K UW L",
        &english,
    );
    let shown = Vec::from_iter(sentence.words.iter().map(|word| {
        let runs =
            word.highlights(&feedback)
                .into_iter()
                .map(|run| match (run.grade, run.is_silent) {
                    (None, _) => format!("?{}", run.text),
                    (Some(Grade::Correct), true) => format!("({})", run.text),
                    (Some(Grade::Correct), false) => run.text,
                    _ => format!("[{}]", run.text),
                });
        String::from_iter(runs)
    }));
    assert_eq!(shown[..4], ["[K]ni(gh)ts", "[th]ou(gh)t", "21", "?blorfs"]);
    assert_eq!(sentence.words[1].phones[1].letters, Some(2..4));
    assert_eq!(sentence.words[2].phones[0].letters, None);

    let added = &said("school", "EH S K UW L", &english).words[0].highlights(&feedback);
    assert_eq!((&*added[0].text, &*added[1].text), ("", "school"));
    assert!(added[0].grade > Some(Grade::Correct));
}
