//! Laws that hold for any input, on seeded random cases.

use phono_rules::{
    Aligner, Comparer, Diacritic, GeneralRule, Lexicon, Notation, Op, Phone, PhoneCounts, Phoneme,
    Policy, Pronunciation, Rule, RuleCounts, Segment, Stress, UnitCosts,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::utterances::LEXICON;

fn any_phone() -> impl Strategy<Value = Phone> {
    let letters = "ɾ ʔ ɨ ɚ x r y a e o ɐ ɜ c ç t͡s o͡u i͡ə a͡ɪ͡ə aj k͡p".split(' ');
    let letters: Vec<Phone> = letters.map(|own| own.parse().unwrap()).collect();
    let english = || select(&Phoneme::ALL[..]).prop_map(Phoneme::phone);
    let narrow = (
        prop_oneof![english(), select(letters)],
        vec(select(Diacritic::ALL), 0..3),
    );
    let narrow = narrow.prop_map(|(phone, marks)| {
        marks
            .into_iter()
            .fold(phone, |own, mark| own.with(mark).unwrap_or(own))
    });
    prop_oneof![3 => english(), 1 => narrow]
}

fn canonical() -> impl Strategy<Value = Pronunciation> {
    let stress = select(&[Stress::Unmarked, Stress::Unstressed, Stress::Primary][..]);
    let segment = (any_phone(), stress).prop_map(|(phone, stress)| {
        Segment::new(phone).with_stress(if phone.is_syllabic() {
            stress
        } else {
            Stress::Unmarked
        })
    });
    vec(segment, 0..14).prop_map(Pronunciation::from_iter)
}

/// A word, and an attempt at it that keeps some of its phones.
fn attempt() -> impl Strategy<Value = (Pronunciation, Pronunciation)> {
    let other = prop_oneof![
        6 => any_phone().prop_map(Segment::new),
        1 => any_phone().prop_map(Segment::distorted),
        1 => Just(Segment::UNRECOGNISABLE),
    ];
    let change = prop::option::weighted(0.4, vec(other, 0..3));
    (canonical(), vec(change, 14)).prop_map(|(word, changes)| {
        let heard = word
            .iter()
            .zip(changes)
            .flat_map(|(&own, change)| change.unwrap_or(vec![own]));
        let heard = heard.collect();
        (word, heard)
    })
}

/// Text made of the pieces that the readers know, in any order.
fn near_miss() -> impl Strategy<Value = String> {
    let pieces = "t ʃ a ɪ ə r h c s sp AH T tcl 0 1 5 * ˈ ː ʰ ʲ ˥ \u{361} \u{303} \u{327} \u{30C} ɚ ʧ . _ | \\ ( ) < > \
        <unk> / [ ] # → -> [nasal] ` \" ;;; 1.0 é ☃";
    let pieces: Vec<_> = pieces
        .split(' ')
        .chain([" ", " ", " ", "\t", "\n"])
        .collect();
    vec(select(pieces), 0..10).prop_map(|pieces| pieces.concat())
}

fn levenshtein(a: &[u8], b: &[u8]) -> usize {
    match (a, b) {
        ([x, a_rest @ ..], [y, b_rest @ ..]) => (levenshtein(a_rest, b_rest) + usize::from(x != y))
            .min(levenshtein(a_rest, b) + 1)
            .min(levenshtein(a, b_rest) + 1),
        _ => a.len() + b.len(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn edits_give_back_what_was_heard((word, heard) in attempt()) {
        let comparison = Comparer::new(Policy::strict()).compare(&[&word], &heard)?;
        prop_assert_eq!(word.apply(comparison.errors())?.without_stress(), heard.without_stress());
        for rule in comparison.rules() {
            prop_assert_eq!(rule.to_string().parse(), Ok(rule));
        }
    }

    #[test]
    fn every_difference_is_an_error_or_forgiven((word, heard) in attempt()) {
        let strict = Comparer::new(Policy::strict()).compare(&[&word], &heard)?;
        for policy in ["default", "non-rhotic-cot-caught"] {
            let lenient = Comparer::new(policy.parse()?).compare_in(&[&word], &heard, "for")?;
            prop_assert_eq!(lenient.errors().len() + lenient.forgiven().len(), strict.errors().len());
            let json = serde_json::to_string(&lenient)?;
            prop_assert_eq!(lenient, serde_json::from_str(&json)?);
        }
    }

    #[test]
    fn unit_costs_find_the_fewest_edits(a in vec(0..3u8, 0..7), b in vec(0..3u8, 0..7)) {
        let aligner = Aligner::new(UnitCosts);
        let alignment = aligner.align(&a, &b)?;
        let edits = alignment.columns().filter(|own| own.op != Op::Pair || a[own.canonical] != b[own.heard]);
        prop_assert_eq!(alignment.lengths(), (a.len(), b.len()));
        prop_assert_eq!(edits.count(), levenshtein(&a, &b));
        prop_assert_eq!(aligner.distance(&a, &b)?, levenshtein(&a, &b) as f32);
    }

    #[test]
    fn the_phonetic_distance_is_symmetric((word, heard) in attempt()) {
        let [a, b] = [word, heard].map(|own| own.phones().collect::<Vec<_>>());
        let distance = Aligner::default().distance(&a, &b)?;
        prop_assert_eq!(Aligner::default().distance(&b, &a)?, distance);
        prop_assert_eq!(distance == 0.0, a == b);
    }

    #[test]
    fn a_broad_phone_is_its_own_broad_form(phone in any_phone()) {
        prop_assert_eq!(phone.broad().broad(), phone.broad());
        prop_assert_eq!(phone.broad().nearest_english(), phone.nearest_english());
    }

    #[test]
    fn pronunciations_print_and_parse_back((_, heard) in attempt()) {
        prop_assert_eq!(&heard.to_string().parse::<Pronunciation>()?, &heard);
        let plain = heard.without_stress();
        prop_assert_eq!(Notation::Ipa.parse(&Notation::Ipa.render(&plain)?)?, plain);
    }

    #[test]
    fn rates_obey_equation_1_and_variants_their_edits(corpus in vec(attempt(), 1..5)) {
        let (mut phones, mut rules) = (PhoneCounts::new(), RuleCounts::new());
        for (word, heard) in &corpus {
            let comparison = Comparer::default().compare(&[word], heard)?;
            phones.add(&[word], &comparison)?;
            rules.add(&[word], &comparison)?;
        }
        for phone in phones.phones() {
            let wrong: f64 = phones.confusions(phone).iter().map(|own| own.rate).sum();
            prop_assert!((wrong + phones.correct_rate(phone).unwrap() - 1.0).abs() < 1e-12);
        }
        let word = &corpus[0].0;
        let variants = rules.generalise().variants(word, 8)?;
        prop_assert!(variants.is_sorted_by(|a, b| a.probability >= b.probability * (1.0 - 1e-9)));
        for variant in variants {
            prop_assert!(variant.probability > 0.0 && variant.probability <= 1.0);
            prop_assert!(word.apply(&variant.edits)?.phones().eq(variant.pronunciation.phones()));
        }
    }

    #[test]
    fn words_and_extra_speech_share_out_what_was_heard(
        prompt in vec(select(&["the", "big", "a", "school", "zebra"][..]), 0..6),
        (_, heard) in attempt(),
    ) {
        let lexicon = Lexicon::parse(LEXICON, Notation::Arpabet)?;
        let utterance = Comparer::default().compare_utterance(&prompt.join(" "), &lexicon, &heard)?;
        prop_assert_eq!(utterance.words.len(), prompt.len());
        prop_assert!(utterance.words.is_sorted_by_key(|word| word.span.start));
        let words = utterance.words.into_iter().flat_map(|word| word.span);
        let mut covered: Vec<_> = words.chain(utterance.extra.into_iter().flat_map(|own| own.span)).collect();
        covered.sort_unstable();
        prop_assert_eq!(covered, Vec::from_iter(0..heard.len()));
    }

    #[test]
    fn whatever_is_read_can_be_written_back(texts in vec(near_miss(), 8)) {
        for text in &texts {
            for notation in Notation::ALL {
                for read in notation.parse_accepted(text).unwrap_or_default() {
                    prop_assert_eq!(read.to_string().parse(), Ok(read), "{:?}", text);
                }
                if let Ok(lexicon) = Lexicon::parse(&format!("word {text}"), notation) {
                    prop_assert_eq!(&serde_json::from_str::<Lexicon>(&serde_json::to_string(&lexicon)?)?, &lexicon);
                }
            }
            for rule in [format!("{text} → t / _ #"), format!("t → {text} / # _ #")] {
                if let Ok(read) = rule.parse::<GeneralRule>() {
                    prop_assert_eq!(read.to_string().parse(), Ok(read));
                }
                if let Ok(read) = rule.parse::<Rule>() {
                    prop_assert_eq!(read.to_string().parse(), Ok(read));
                }
            }
        }
    }
}
