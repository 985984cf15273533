//! Reading, aligning and comparing phones, and applying rules.

use std::collections::HashMap;
use std::hint::black_box;

use anyhow::Result;
use phono_rules::{
    Aligner, Comparer, Costs, Lexicon, Notation, Phone, PhoneticCosts, RuleCounts, UnitCosts,
};

use super::{Job, Prepared, alone, job, with_peer};
use crate::arrays::Arrays;
use crate::inputs::words::{Attempt, Dictionary};

pub(super) const JOBS: &[Job] = &[
    job("alignment", 100_000, "words", align::<PhoneticCosts>),
    job("alignment-unit", 100_000, "words", align::<UnitCosts>),
    job("alignment-batch", 100_000, "words", |size, dictionary| {
        alone(pairs(size, dictionary)?, |pairs| {
            Ok(Aligner::new(PhoneticCosts::default()).align_all(pairs)?)
        })
    }),
    job("read-ipa", 100_000, "words", read_ipa),
    job("read-lexicon", 100_000, "words", |size, dictionary| {
        alone(dictionary.lexicon(size), |text| {
            Ok(Lexicon::parse(text, Notation::Arpabet)?.len())
        })
    }),
    job("rule-counts", 100_000, "words", |size, dictionary| {
        alone(dictionary.attempts(size), |attempts| count_rules(attempts))
    }),
    job("utterances", 100_000, "words", utterances),
    job("network", 10_000, "words", network),
];

type Pairs = Vec<(Vec<Phone>, Vec<Phone>)>;

fn pairs(words: usize, dictionary: &Dictionary) -> Result<Pairs> {
    let phones = |attempt: &Attempt| {
        let (canonical, heard) = attempt.parse()?;
        Ok((canonical.phones().collect(), heard.phones().collect()))
    };
    dictionary.attempts(words).iter().map(phones).collect()
}

/// Alignment with traceback, of phones that are already read. Neither side keeps its alignments
/// while it is timed.
fn align<C: Costs + Default + 'static>(words: usize, dictionary: &Dictionary) -> Prepared {
    with_peer(
        (Aligner::new(C::default()), pairs(words, dictionary)?),
        |(aligner, pairs)| {
            for (canonical, heard) in pairs {
                black_box(aligner.align(canonical, heard)?);
            }
            Ok(())
        },
        |(aligner, pairs), (), arrays| record_alignments(aligner, pairs, arrays),
    )
}

/// Each array holds a character code for each phone or column, and a 0 after each word.
fn record_alignments(aligner: &Aligner<impl Costs>, pairs: &Pairs, arrays: &Arrays) -> Result<()> {
    let mut codes = HashMap::new();
    let (mut canonical_codes, mut heard_codes, mut ops) = (Vec::new(), Vec::new(), Vec::new());
    for (canonical, heard) in pairs {
        for (phones, column) in [(canonical, &mut canonical_codes), (heard, &mut heard_codes)] {
            for &phone in phones {
                let next = codes.len() as i64 + 1;
                column.push(*codes.entry(phone).or_insert(next));
            }
            column.push(0);
        }
        let letters = aligner.align(canonical, heard)?.to_string();
        ops.extend(letters.bytes().map(i64::from).chain([0]));
    }
    arrays.integers("canonical", canonical_codes)?;
    arrays.integers("heard", heard_codes)?;
    arrays.integers("answer", ops)
}

/// IPA without spaces between the phones.
fn read_ipa(words: usize, dictionary: &Dictionary) -> Prepared {
    let ipa = |attempt: &Attempt| Ok(Notation::Ipa.render(&attempt.parse()?.0)?.replace(' ', ""));
    let texts: Vec<String> = dictionary
        .attempts(words)
        .iter()
        .map(ipa)
        .collect::<Result<_>>()?;
    alone(texts, |texts| {
        let phones = texts
            .iter()
            .map(|text| Ok(Notation::Ipa.parse(text)?.len()));
        phones.sum::<Result<usize>>()
    })
}

fn count_rules(attempts: &[Attempt]) -> Result<RuleCounts> {
    let (comparer, mut counts) = (Comparer::default(), RuleCounts::new());
    for attempt in attempts {
        let (canonical, heard) = attempt.parse()?;
        let accepted = [canonical];
        counts.add(&accepted, &comparer.compare(&accepted, &heard)?)?;
    }
    Ok(counts)
}

/// From a prompt and one string of phones to each word's errors.
fn utterances(words: usize, dictionary: &Dictionary) -> Prepared {
    alone(dictionary.readings(words)?, |(lexicon, readings)| {
        let comparer = Comparer::default();
        for reading in readings {
            let heard = Notation::Arpabet.parse(&reading.heard)?;
            black_box(comparer.compare_utterance(&reading.prompt, lexicon, &heard)?);
        }
        Ok(())
    })
}

/// Ten variants of each word, from generalised rules.
fn network(words: usize, dictionary: &Dictionary) -> Prepared {
    let rules = count_rules(&dictionary.attempts(2000))?.generalise();
    let lexicon = Lexicon::parse(&dictionary.lexicon(words), Notation::Arpabet)?;
    alone((rules, lexicon), |(rules, lexicon)| {
        Ok(rules.network(lexicon, 10)?)
    })
}
