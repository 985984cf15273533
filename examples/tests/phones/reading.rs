//! Every transcription is read, and nothing is lost.

use phono_rules::{Notation, Pronunciation};

use crate::{CMUDICT, CMUDICT_TEXT, espeak, rows, sample_words};

/// What is written in the library's own form, or as IPA, reads back the same.
fn assert_survives(read: &Pronunciation) {
    assert_eq!(read.to_string().parse().as_ref(), Ok(read));
    let ipa = Notation::Ipa.render(&read.without_stress()).unwrap();
    assert_eq!(Notation::Ipa.parse(&ipa), Ok(read.without_stress()));
}

#[test]
#[ignore = "needs real data"]
fn every_cell_of_the_corpora_is_read() {
    for (file, notation, spaced) in [
        ("accents/words.csv", Notation::Ipa, false),
        ("alignments/bdpa.csv", Notation::Ipa, true),
        ("alignments/l2arctic.csv", Notation::Arpabet, true),
        ("learners/detection.csv", Notation::Arpabet, true),
        ("learners/utterances.csv", Notation::Arpabet, true),
        ("marked/words.csv", Notation::Arpabet, false),
        ("recognised/words.csv", Notation::Arpabet, false),
    ] {
        let mut cells = 0;
        for row in rows(file) {
            for column in ["canonical", "heard", "detected"] {
                let Some(text) = row.get(column) else {
                    continue;
                };
                let read = notation.parse_accepted(text);
                let read = read.unwrap_or_else(|error| panic!("{file}, {text}: {error}"));
                read.iter().for_each(assert_survives);
                if spaced && text.contains(' ') {
                    assert_eq!(read[0].len(), text.split_whitespace().count(), "{text}");
                }
                cells += 1;
            }
        }
        println!("{file}: all {cells} transcriptions read");
    }
}

#[test]
#[ignore = "needs real data"]
fn all_of_cmudict_is_read_and_written_back() {
    let mut lines = 0;
    for line in CMUDICT_TEXT.lines() {
        let (word, phones) = line.split(" #").next().unwrap().split_once(' ').unwrap();
        let accepted = CMUDICT.get(word.split('(').next().unwrap()).unwrap();
        let written = |own: &&Pronunciation| Notation::Arpabet.render(own).unwrap() == phones;
        assert_survives(accepted.iter().find(written).expect(line));
        lines += 1;
    }
    println!("CMUdict: all {lines} lines read, {} words", CMUDICT.len());
    assert!(lines > 130_000);
}

#[test]
#[ignore = "needs real data"]
fn espeak_reads_alike_with_and_without_separators() {
    let words = sample_words(0);
    let parse = |text: &String| Notation::Espeak.parse(text).expect(text);
    let plain = espeak(&words, &["-v", "en-us"]);
    for option in ["--sep=_", "--sep= ", "--tie"] {
        let marked = espeak(&words, &["-v", "en-us", option]);
        let pairs = plain.iter().zip(&marked);
        let differing: Vec<_> = pairs.filter(|(a, b)| parse(a) != parse(b)).collect();
        println!("espeak-ng {option}: {} words differ", differing.len());
        // Only a separator tells the `t ʃ` of *nutshell* from an affricate.
        assert!(differing.len() < 50, "{differing:?}");
    }
}

#[test]
#[ignore = "needs real data"]
fn the_built_in_lexicon_is_cmudict() {
    assert!(phono_rules::Lexicon::english() == *crate::CMUDICT);
}
