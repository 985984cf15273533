//! Minimal pairs, practice words and prompts.

use gradation_models::{Exercise, Exercises};
use phono_rules::{Lexicon, Notation};

use crate::advice::priorities;

fn exercise(prompt: &str, heard: &str, exercises: &Exercises, count: usize) -> Exercise {
    exercises.exercise(&priorities(prompt, heard, &Lexicon::english())[0], count)
}

fn pairs(exercise: &Exercise) -> Vec<String> {
    Vec::from_iter(
        exercise
            .pairs
            .iter()
            .map(|own| format!("{}/{}", own.target.word, own.other)),
    )
}

#[test]
fn textbook_pairs_are_found_with_the_sound_in_the_same_position() {
    let english = Lexicon::english();
    let exercises = Exercises::new(&english);
    for (prompt, heard, wanted, elsewhere) in [
        ("think", "S IH NG K", "thick/sick", "mouth/mouse"),
        ("path", "P AE S", "mouth/mouse", "thick/sick"),
        ("ship", "SH IY P", "sit/seat", "ill/eel"),
        ("light", "R AY T", "long/wrong", "collect/correct"),
        ("boat", "B OW", "seat/see", "tie/eye"),
        ("eat", "HH IY T", "air/hair", "hair/air"),
    ] {
        let found = pairs(&exercise(prompt, heard, &exercises, 1000));
        assert!(
            found.iter().any(|own| own == wanted) && found.iter().all(|own| own != elsewhere),
            "{found:?}"
        );
    }
}

#[test]
fn words_come_easiest_first_with_the_letters_to_attend_to() {
    let english = Lexicon::english();
    let exercises = Exercises::new(&english);
    let words = exercise("think", "S IH NG K", &exercises, 1000).words;
    assert!(
        words
            .iter()
            .all(|own| own.word.starts_with("th") && own.letters == (0..2))
    );
    let place = |word| words.iter().position(|own| own.word == word).unwrap();
    assert!(place("thin") < place("thousand") && place("thousand") < place("theoretical"));
    assert!(
        words
            .iter()
            .all(|own| own.word != "things" && own.word != "this")
    );

    for word in exercise("knife", "K N AY F", &exercises, 5).words {
        assert!(
            word.word[word.letters.start..].starts_with("kn"),
            "{word:?}"
        );
    }
    let stress = exercise("hotel", "HH OW1 T EH0 L", &exercises, 5);
    assert_eq!((stress.pairs.len(), stress.words.len()), (0, 5));
    for word in stress.words {
        let stresses = Vec::from_iter(
            english.get(&word.word).unwrap()[0]
                .syllables()
                .map(|own| own.stress),
        );
        assert!(
            matches!(stresses[..], [_, phono_rules::Stress::Primary]),
            "{word:?}"
        );
    }
}

#[test]
fn no_pair_is_rude_a_name_or_a_homograph() {
    let english = Lexicon::english();
    let exercises = Exercises::new(&english);
    let found = [("sheet", "SH IH T"), ("cat", "K AH T"), ("fork", "F AO K")]
        .map(|(prompt, heard)| pairs(&exercise(prompt, heard, &exercises, 1000)).join("/"));
    for word in found.iter().flat_map(|own| own.split('/')) {
        assert!(
            ![
                "shit", "bitch", "piss", "tit", "slut", "butt", "smith", "live"
            ]
            .contains(&word),
            "{word}"
        );
    }
}

#[test]
fn the_lexicon_decides_what_is_a_pair() {
    let british = Lexicon::parse(
        "caught k ɔː t\ncoat k əʊ t\nsport s p ɔː t\nborn b ɔː n\nbone b əʊ n",
        Notation::Ipa,
    )
    .unwrap();
    let priority = &priorities("caught", "K OW T", &british)[0];
    let mut found = pairs(&Exercises::new(&british).exercise(priority, 5));
    found.sort();
    assert_eq!(found, ["born/bone", "caught/coat"]);
    assert_eq!(
        Exercises::new(&Lexicon::new()).exercise(priority, 5),
        Exercise::default()
    );
}

#[test]
fn prompts_rank_by_their_different_words_with_the_sound() {
    let english = Lexicon::english();
    let priority = &priorities("think", "S IH NG K", &english)[0];
    let prompts = [
        "Think, think, think!",
        "This is my mouth.",
        "",
        "Three thin things.",
        "I do not think that he will come.",
    ];
    assert_eq!(
        Exercises::new(&english).prompts(priority, prompts),
        [prompts[3], prompts[0], prompts[4]]
    );
}
