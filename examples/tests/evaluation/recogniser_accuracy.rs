//! Belief against speechocean762's experts and native speech: the figures of the manual.
//!
//! The bounds catch a loss of accuracy. The manual compares the figures with their targets.

use std::collections::BTreeMap;

use capt_examples::study::{Needs, StudyOptions};
use clap::Parser;
use gradation_models::{Fit, Grader, GraderParams, Profile};
use kappa_agreement::Correlation;
use phono_rules::{Lexicon, Notation, Posteriors, Vocabulary};
use serde_json::Value;

use crate::grader_accuracy::imported;
use crate::{Files, data, json};

fn read_json(path: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(data(path)).unwrap()).unwrap()
}

/// A table with `change` made to the cells of each line, which leaves the line out by giving `false`.
fn rewritten(
    files: &Files,
    name: &str,
    path: &str,
    change: impl Fn(usize, &mut Vec<&str>) -> bool,
) -> String {
    let text = std::fs::read_to_string(path).unwrap();
    let line = |(number, line): (usize, &str)| {
        let mut cells = Vec::from_iter(line.split(','));
        change(number, &mut cells).then(|| cells.join(",") + "\n")
    };
    files.write(
        name,
        &text
            .lines()
            .enumerate()
            .filter_map(line)
            .collect::<String>(),
    )
}

/// Grades a table's test rows. Prints and returns r with `scores.json` for phones, words and sentences,
/// and the shares flagged of the words that it rates 10, and 6 or less.
fn measure(name: &str, table: &str, options: &[&str]) -> [f64; 5] {
    let (files, scores) = (
        Files::new(),
        read_json("speechocean762/resource/scores.json"),
    );
    let test = rewritten(&files, "test.csv", table, |number, cells| {
        number == 0 || cells[3] == "test"
    });
    let found = json(&[&["grade", &test], options].concat());
    let number = |own: &Value| own.as_f64().unwrap();
    let (mut levels, mut flags) = ([(); 3].map(|()| (Vec::new(), Vec::new())), [[0.0; 2]; 2]);
    for word in found["words"].as_array().unwrap() {
        let (utterance, index) = word["item"].as_str().unwrap().split_once('.').unwrap();
        let rated = &scores[utterance]["words"][index.parse::<usize>().unwrap()];
        let [ours, theirs] =
            [&word["phones"], &rated["phones-accuracy"]].map(|own| own.as_array().unwrap());
        if ours.len() == theirs.len() {
            levels[0].extend(
                ours.iter()
                    .zip(theirs)
                    .map(|own| (-number(&own.0["score"]), number(own.1))),
            );
        }
        let accuracy = number(&rated["accuracy"]);
        levels[1].extend([(-number(&word["score"]), accuracy)]);
        for (counts, is_among) in flags.iter_mut().zip([accuracy == 10.0, accuracy <= 6.0]) {
            *counts = [
                counts[0] + f64::from(is_among && word["flagged"] == true),
                counts[1] + f64::from(is_among),
            ];
        }
    }
    for own in found["utterances"].as_array().unwrap() {
        levels[2].extend([(
            number(&own["accuracy"]),
            number(&scores[own["utterance"].as_str().unwrap()]["accuracy"]),
        )]);
    }
    let [phones, words, sentences] =
        levels.map(|(ours, theirs)| Correlation::pearson(&ours, &theirs).unwrap().r());
    let [perfect, poor] = flags.map(|own| own[0] / own[1]);
    println!("{name}: r {phones:.3}, {words:.3}, {sentences:.3}; flagged {perfect:.3}, {poor:.3}");
    [phones, words, sentences, perfect, poor]
}

#[test]
#[ignore = "needs the real data"]
fn posteriors() {
    let (files, folder) = (imported(), data("posteriors"));
    let [table, ratings, model] =
        ["prompts/words.csv", "prompts/ratings.csv", "m.json"].map(|name| files.path(name));
    let [_, words, _, perfect, poor] = measure(
        "built in, word alone",
        &table,
        &["--posteriors", &folder, "--context", "word"],
    );
    assert!(words >= 0.58 && perfect <= 0.05 && poor >= 0.45);
    measure("built in", &table, &["--posteriors", &folder]);

    let words_only = rewritten(&files, "words-only.csv", &table, |_, cells| {
        cells.truncate(6);
        true
    });
    for (name, table, least) in [
        ("fitted", &table, 0.72),
        ("fitted without ratings of phones", &words_only, 0.68),
    ] {
        json(&[
            "train",
            table,
            &ratings,
            "--posteriors",
            &folder,
            "--out",
            &model,
        ]);
        let options = |context| {
            [
                "--posteriors",
                &folder,
                "--model",
                &model,
                "--context",
                context,
            ]
        };
        let [phones, words, sentences, ..] = measure(name, table, &options("utterance"));
        assert!(phones >= least && words >= 0.68 && sentences >= 0.765);
        measure(
            &format!("{name}, with the speaker's other sentences"),
            table,
            &options("speaker"),
        );
    }
}

#[test]
#[ignore = "needs the real data"]
fn a_profile_from_the_training_speakers_perfect_words() {
    let (files, table, hypotheses) = (
        Files::new(),
        data("recognised/words.csv"),
        data("recognised/hypotheses.csv"),
    );
    let mut is_perfect = BTreeMap::new();
    for line in std::fs::read_to_string(data("recognised/ratings.csv"))
        .unwrap()
        .lines()
    {
        *is_perfect
            .entry(line.split(',').next().unwrap().to_owned())
            .or_insert(true) &= line.ends_with(",1");
    }
    let perfect = rewritten(&files, "perfect.csv", &table, |number, cells| {
        number == 0 || cells[3] == "train" && is_perfect[cells[0]]
    });
    let profile = files.path("p.json");
    for (name, input, most_flagged) in [
        ("one-best", &[][..], 0.05),
        ("hypotheses", &["--hypotheses", &hypotheses], 0.055),
    ] {
        json(&[&["calibrate", &perfect, "--out", &profile], input].concat());
        let with = |profile: &str, context| {
            measure(
                &format!("{name}, {}, {context}", &profile[profile.len() - 6..]),
                &table,
                &[&["--profile", profile, "--context", context], input].concat(),
            )
        };
        let [_, words, _, perfect, poor] = with(&profile, "utterance");
        assert!(words >= 0.54 && perfect <= most_flagged && poor >= 0.35);
        assert!(with(&profile, "word")[1] > with("typical", "word")[1]);
    }
}

/// `NATIVE_PHONES` names the table that `examples/tests/pocketsphinx_phones.py` writes.
#[test]
#[ignore = "needs the real data"]
fn a_profile_from_one_native_speaker_spares_the_others() {
    let (files, table) = (
        Files::new(),
        std::env::var("NATIVE_PHONES").expect("NATIVE_PHONES should be set"),
    );
    let flagged = |line: &[&str]| {
        let found = json(line);
        let words = found["words"].as_array().unwrap();
        words.iter().filter(|word| word["flagged"] == true).count() as f64 / words.len() as f64
    };
    for speaker in ["bdl", "slt", "ljs"] {
        let [own, others] = [true, false].map(|is_own| {
            rewritten(&files, &format!("{is_own}.csv"), &table, |number, cells| {
                number == 0 || (cells[1] == speaker) == is_own
            })
        });
        let profile = files.path("p.json");
        json(&["calibrate", &own, "--out", &profile]);
        let shares = [&[][..], &["--profile", "typical"], &["--profile", &profile]]
            .map(|own| flagged(&[&["grade", &others], own].concat()));
        println!(
            "not {speaker}: flagged as a transcription, by the typical profile, and by {speaker}'s {shares:.3?}"
        );
        assert!(shares[2] <= 0.05);
    }
}

/// The fit starts from the built-in weights, so it stays there if they are where the ratings pull them.
#[test]
#[ignore = "needs the real data"]
fn the_built_in_weights_of_belief_are_those_that_the_training_speakers_give() {
    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        study: StudyOptions,
    }
    let (files, folder, hypotheses) = (
        imported(),
        data("posteriors"),
        data("recognised/hypotheses.csv"),
    );
    let [prompts, ratings] =
        ["prompts/words.csv", "prompts/ratings.csv"].map(|name| files.path(name));
    let text = std::fs::read_to_string(&prompts).unwrap().leak();
    let phone_ratings = BTreeMap::from_iter(
        text.lines()
            .map(|line| Vec::from_iter(line.split(',')))
            .map(|own| (own[0], own[6])),
    );
    let recognised = rewritten(
        &files,
        "recognised.csv",
        &data("recognised/words.csv"),
        |number, cells| {
            let own = phone_ratings[cells[0]];
            cells.push(
                if number == 0 || own.split(' ').count() == cells[5].split(' ').count() {
                    own
                } else {
                    ""
                },
            );
            true
        },
    );
    let weights = |grader: &Grader| {
        serde_json::to_value(grader).unwrap()["predictor"]["default"]["recogniser"]["weights"]
            .clone()
    };
    for (table, input) in [
        (&recognised, &[][..]),
        (&recognised, &["--hypotheses", &hypotheses]),
        (&prompts, &["--posteriors", &folder]),
    ] {
        let line = Line::parse_from([&["", table, &ratings, "--consensus=mean"], input].concat());
        let train = line.study.load(Needs::default()).unwrap().study.train;
        for (profiled, base) in [
            Grader::english().with_profile(Profile::typical()),
            Grader::english(),
        ]
        .iter()
        .enumerate()
        {
            let fitted = GraderParams::adapting(base)
                .recognised()
                .without_trees()
                .fit(&train)
                .unwrap();
            let kind = fitted.training().recogniser.unwrap();
            let [fitted, built_in] =
                [&fitted, base].map(|own| weights(own)[kind as usize][profiled].clone());
            println!("{kind}, weights {profiled}: {fitted}");
            for (sign, weight) in fitted.as_object().unwrap() {
                assert!(
                    (weight.as_f64().unwrap() - built_in[sign].as_f64().unwrap()).abs() < 0.3,
                    "{sign}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs the real data"]
fn the_tokens_of_wav2vec2_espeak_carry_an_error_and_no_other() {
    let tokens: Vec<String> =
        serde_json::from_value(read_json("lexicons/wav2vec2-espeak-tokens.json")).unwrap();
    let tokens = [
        &tokens[..],
        &["<s>", "<pad>", "</s>", "<unk>"].map(String::from),
    ]
    .concat();
    let vocabulary = Vocabulary::new(&tokens, Notation::Espeak).unwrap();
    // As espeak-ng's en-us says it, but for the s of *think*.
    let spoken =
        "aɪ s ɪ ŋ k ð ə l ɪ ɾ əl k ɑːɹ w ʌ z n ɪɹ ð ə f aɪɚ b ɪ f oːɹ ɐ b ʌ ʔ n̩ p ɔɪ n t ᵻ d ð ɛɹ";
    let frames = spoken.split(' ').flat_map(|own| [own, own, "<pad>"]);
    let logits = Vec::from_iter(frames.flat_map(|own| {
        tokens
            .iter()
            .map(move |token| if token == own { 16.0 } else { 0.0 })
    }));
    let posteriors = Posteriors::new(
        &logits,
        [logits.len() / tokens.len(), tokens.len()],
        &vocabulary,
    )
    .unwrap();
    let prompt = "I think the little car was near the fire before a button pointed there";
    let sentence = Grader::english()
        .grade_sentence(prompt, &Lexicon::english(), &posteriors)
        .unwrap();
    let errors = Vec::from_iter(
        sentence
            .graded()
            .flat_map(|own| &own.1.errors)
            .map(|own| own.rule().to_string()),
    );
    assert_eq!(
        (errors, sentence.words[1].flagged),
        (vec!["th → s / # _ ih".into()], true)
    );
}
