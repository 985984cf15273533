//! The default costs against annotators' alignments, and word boundaries against known ones.

use std::collections::BTreeMap;

use phono_rules::{Aligner, Comparer, Notation, PromptWord, Pronunciation};

use crate::{Row, percent, rows};

fn reproduced(file: &str, notation: Notation) -> f64 {
    let rows = rows(file);
    let agrees = |row: &&Row| {
        let [canonical, heard] = ["canonical", "heard"].map(|side| notation.parse(&row[side]));
        let alignment = Aligner::default().align_segments(&canonical.unwrap(), &heard.unwrap());
        alignment.unwrap().to_string() == row["gold"]
    };
    let share = percent(rows.iter().filter(agrees).count(), rows.len());
    println!("{file}: {share:.1} % of {} rows reproduced", rows.len());
    share
}

#[test]
#[ignore = "needs real data"]
fn annotators_alignments_are_reproduced() {
    let dialects = reproduced("alignments/bdpa.csv", Notation::Ipa);
    let learners = reproduced("alignments/l2arctic.csv", Notation::Arpabet);
    assert!(dialects >= 89.0 && learners >= 88.0);
}

/// Joins the heard phones of each utterance's words, and counts the words that get theirs back.
fn words_recovered(file: &str, notation: Notation) -> f64 {
    let mut utterances = BTreeMap::<_, Vec<Row>>::new();
    for row in rows(file) {
        let words = utterances.entry(row["utterance"].clone()).or_default();
        words.push(row);
    }
    let (mut recovered, mut total) = (0, 0);
    for words in utterances.values() {
        let read = |row: &Row| {
            let accepted = notation.parse_accepted(&row["canonical"]).unwrap();
            (accepted, notation.parse(&row["heard"]).unwrap())
        };
        let (accepted, said): (Vec<_>, Vec<_>) = words.iter().map(read).unzip();
        let prompt = words
            .iter()
            .zip(&accepted)
            .map(|(row, accepted)| PromptWord {
                spelling: &row["word"],
                accepted: accepted.into(),
            });
        let heard: Pronunciation = said.iter().flat_map(|own| own.to_vec()).collect();
        let found = Comparer::default()
            .compare_words(&prompt.collect::<Vec<_>>(), &heard)
            .unwrap();
        let pairs = found.words.iter().zip(&said);
        recovered += pairs
            .filter(|(word, said)| heard[word.span.clone()] == ***said)
            .count();
        total += words.len();
    }
    let share = percent(recovered, total);
    println!("{file}: {share:.1} % of {total} words get exactly their own phones");
    share
}

#[test]
#[ignore = "needs real data"]
fn words_are_found_in_unsegmented_speech() {
    assert!(words_recovered("accents/words.csv", Notation::Ipa) >= 95.0);
    assert!(words_recovered("recognised/words.csv", Notation::Arpabet) >= 90.0);
}
