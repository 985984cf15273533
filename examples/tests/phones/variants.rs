//! Rules that are counted on some speakers predict the errors of others.

use std::collections::HashMap;
use std::process::Command;

use phono_rules::{Comparer, Lexicon, Notation, Phone, Policy, Pronunciation, RuleCounts, RuleSet};

use crate::{CMUDICT, percent, rows, sample_words};

const MANDARIN: [&str; 4] = ["BWC", "LXC", "NCC", "TXHC"];

/// The corpus has no word boundaries. They are taken from the split of the canonical phones into
/// the fewest words of CMUdict, of which an utterance nearly always has one.
fn split_into_words(canonical: &Pronunciation) -> Option<Vec<Pronunciation>> {
    let mut best: Vec<Option<(usize, usize)>> = vec![Some((0, 0))];
    for end in 1..=canonical.len() {
        let starts = end.saturating_sub(16)..end;
        let splits = starts
            .filter(|&start| !CMUDICT.words_for(&canonical[start..end]).is_empty())
            .filter_map(|start| Some((best[start]?.0 + 1, start)));
        best.push(splits.min());
    }
    let (mut words, mut end) = (Vec::new(), canonical.len());
    while end > 0 {
        let start = best[end]?.1;
        words.insert(0, canonical[start..end].into());
        end = start;
    }
    Some(words)
}

/// Each speaker's words, as they should have been said and as they were.
fn mandarin_words() -> HashMap<String, Vec<(Pronunciation, Pronunciation)>> {
    let (mut words, mut left_out) = (HashMap::<_, Vec<_>>::new(), 0);
    for row in rows("learners/utterances.csv") {
        if row["l1"] != "Mandarin" {
            continue;
        }
        let heard = Notation::Arpabet.parse(&row["heard"]).unwrap();
        let Some(canonical) = split_into_words(&row["canonical"].parse().unwrap()) else {
            left_out += 1;
            continue;
        };
        let prompt = canonical.iter().map(|word| phono_rules::PromptWord {
            spelling: "",
            accepted: std::slice::from_ref(word).into(),
        });
        let found = Comparer::default().compare_words(&prompt.collect::<Vec<_>>(), &heard);
        let spans = found.unwrap().words.into_iter().map(|word| word.span);
        let said = spans.map(|span| Pronunciation::from(&heard[span]));
        let own = words.entry(row["speaker"].clone()).or_default();
        own.extend(canonical.iter().cloned().zip(said));
    }
    println!("{left_out} utterances cannot be split into words");
    words
}

fn count<'a>(words: impl IntoIterator<Item = &'a (Pronunciation, Pronunciation)>) -> RuleCounts {
    let mut counts = RuleCounts::new();
    for (canonical, heard) in words {
        let comparison = Comparer::new(Policy::strict()).compare(&[canonical], heard);
        counts.add(&[canonical], &comparison.unwrap()).unwrap();
    }
    counts
}

/// The rank, among a word's variants, of what was said.
fn rank(rules: &RuleSet, canonical: &Pronunciation, said: &[Phone]) -> Option<usize> {
    let variants = rules.variants(canonical, 100).unwrap();
    variants
        .iter()
        .position(|own| own.pronunciation.phones().eq(said.iter().copied()))
}

#[test]
#[ignore = "needs real data"]
fn rules_of_two_speakers_cover_the_errors_of_two_others() {
    let words = mandarin_words();
    let (mut counted, mut generalised) = (Vec::new(), Vec::new());
    for pair in [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]] {
        let of = |trains: bool| {
            let speakers = (0..4).filter(move |speaker| pair.contains(speaker) == trains);
            speakers.flat_map(|speaker| &words[MANDARIN[speaker]])
        };
        let counts = count(of(true));
        let (exact, general) = (counts.rule_set(), counts.generalise());
        // A mark does not say what was said, so no variant can be checked against it.
        for (canonical, heard) in of(false).filter(|(canonical, heard)| {
            canonical != heard && !heard.is_empty() && heard.iter().all(|own| own.mark().is_none())
        }) {
            let said: Vec<Phone> = heard.phones().collect();
            counted.push(rank(&exact, canonical, &said));
            generalised.push(rank(&general, canonical, &said));
        }
    }
    let covered = |ranks: &[Option<usize>], limit: usize| {
        percent(
            ranks.iter().flatten().filter(|&&rank| rank < limit).count(),
            ranks.len(),
        )
    };
    println!("{} mispronounced words over the six splits", counted.len());
    for limit in [1, 2, 5, 10, 20, 50, 100] {
        let (exact, general) = (covered(&counted, limit), covered(&generalised, limit));
        println!("{limit:3} variants: counted {exact:.1} %, generalised {general:.1} %");
    }
    assert!(covered(&generalised, 10) >= 60.0);
    assert!(covered(&generalised, 100) > covered(&counted, 100) + 10.0);
}

#[test]
#[ignore = "needs real data"]
fn openfst_compiles_the_network_and_decodes_with_it() {
    let rules = count(mandarin_words().values().flatten()).generalise();
    let mut lexicon = Lexicon::new();
    for word in sample_words(0).into_iter().step_by(10).chain(["think"]) {
        for accepted in CMUDICT.get(word).unwrap() {
            lexicon.insert(word, accepted.clone()).unwrap();
        }
    }
    let network = rules.network(&lexicon, 10).unwrap();
    let paths: usize = network.words().map(|(_, paths)| paths.len()).sum();
    let kaldi = network.to_lexiconp(Notation::Arpabet).unwrap();
    assert_eq!(kaldi.lines().count(), paths);

    let folder = tempfile::tempdir().unwrap();
    let texts = network.to_openfst(Notation::Arpabet).unwrap();
    for (name, text) in [
        ("network.txt", &*texts.fst),
        ("phones.txt", &texts.input_symbols),
        ("words.txt", &texts.output_symbols),
        ("heard.txt", "0 1 S\n1 2 IH1\n2 3 NG\n3 4 K\n4\n"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let script = "fstcompile --isymbols=phones.txt --osymbols=words.txt network.txt network.fst &&
        fstcompile --acceptor --isymbols=phones.txt heard.txt | fstcompose - network.fst |
        fstshortestpath | fstprint --osymbols=words.txt";
    let output = Command::new("sh")
        .args(["-c", script])
        .current_dir(&folder)
        .output()
        .unwrap();
    let decoded = String::from_utf8(output.stdout).unwrap();
    assert!(
        decoded.contains("think"),
        "{decoded}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    println!(
        "fstcompile read {paths} pronunciations of {} words",
        lexicon.len()
    );
}
