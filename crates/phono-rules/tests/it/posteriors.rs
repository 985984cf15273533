//! A CTC recogniser's frames against a prompt.

use phono_rules::{
    Comparer, Lexicon, Notation, Outcome, Policy, Posteriors, PromptWord, Recognition, Slot,
    Vocabulary,
};
use proptest::prelude::*;

use crate::said;

const LEXICON: &str = "i AY1\nthink TH IH1 NG K\nso S OW1\nwater W AO1 T ER0\ncar K AA1 R\nbottle B AA1 T AH0 L\n\
    either IY1 DH ER0\neither AY1 DH ER0\ncheese CH IY1 Z\nthat DH AE1 T\nship SH IH1 P\ntime T AY1 M";

fn arpabet() -> Vec<&'static str> {
    let phones = "AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W Y Z ZH";
    phones.split(' ').chain(["|", "<pad>"]).collect()
}

/// Logits in which each token of `spoken` has two frames and then a blank. `_` is ten blanks.
fn frames(tokens: &[&str], notation: Notation, spoken: &str) -> Posteriors {
    let frames = spoken.split_whitespace().flat_map(|own| match own {
        "_" => vec!["<pad>"; 10],
        _ => vec![own, own, "<pad>"],
    });
    let logits = frames.flat_map(|own| {
        assert!(tokens.contains(&own), "{own}");
        tokens
            .iter()
            .map(move |&token| if token == own { 12.0 } else { 0.0 })
    });
    let logits = Vec::from_iter(logits);
    let vocabulary = Vocabulary::new(tokens, notation).unwrap();
    Posteriors::new(
        &logits,
        [logits.len() / tokens.len(), tokens.len()],
        &vocabulary,
    )
    .unwrap()
}

fn recognise(prompt: &str, posteriors: &Posteriors) -> Recognition {
    let lexicon = Lexicon::parse(LEXICON, Notation::Arpabet).unwrap();
    Comparer::default()
        .compare_posteriors(&lexicon.prompt(prompt), posteriors)
        .unwrap()
}

fn read(prompt: &str, spoken: &str) -> Recognition {
    recognise(prompt, &frames(&arpabet(), Notation::Arpabet, spoken))
}

/// The errors that are more probable than not, with the index of their word.
fn errors(found: &Recognition) -> Vec<String> {
    let of_slot = |word: usize, slot: &Slot| {
        let (said, _) = slot.errors().find(|own| own.1 > 0.5)?;
        Some(format!(
            "{word}: {} → {said}",
            slot.target.map_or("0".into(), |own| own.label())
        ))
    };
    let words = found.words.iter().enumerate();
    words
        .flat_map(|(index, word)| {
            word.slots
                .iter()
                .filter_map(move |slot| of_slot(index, slot))
        })
        .collect()
}

fn extra(found: &Recognition) -> Vec<(usize, usize)> {
    found
        .segmentation
        .extra
        .iter()
        .map(|own| (own.position, own.span.len()))
        .collect()
}

/// The probability of `labels`, summed over every path through the frames. Token 0 is the blank.
fn by_brute_force(frames: &[[f64; 4]], labels: &[usize]) -> f64 {
    let of_path = |number: usize| {
        let mut path = Vec::from_iter((0..frames.len()).map(|at| number >> (2 * at) & 3));
        let probability: f64 = path
            .iter()
            .zip(frames)
            .map(|(&token, frame)| frame[token])
            .product();
        path.dedup();
        path.retain(|&token| token != 0);
        if path == labels { probability } else { 0.0 }
    };
    (0..1 << (2 * frames.len())).map(of_path).sum()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn every_probability_is_that_of_summing_over_all_paths(
        logits in prop::collection::vec(prop::array::uniform4(-4.0..4.0_f32), 3..=6),
        canonical in prop::collection::vec(prop::sample::select(&["s", "t", "aa"][..]), 1..=3),
    ) {
        let vocabulary = Vocabulary::new(["<pad>", "S", "T", "AA"], Notation::Arpabet).unwrap();
        let posteriors = Posteriors::new(logits.as_flattened(), [logits.len(), 4], &vocabulary).unwrap();
        let word = PromptWord { spelling: "", accepted: vec![said(&canonical.join(" "))].into() };
        let found = Comparer::new(Policy::strict()).compare_posteriors(&[word], &posteriors).unwrap();
        // A sound may move past three others, so longer readings are not summed over every path.
        prop_assume!(found.heard.len() <= 3);

        let frames = Vec::from_iter(logits.iter().map(|frame| frame.map(|own| f64::from(own).exp())));
        let token = |own: Outcome| ["0", "s", "t", "aa"].iter().position(|&name| name == own.to_string()).unwrap();
        let reading = Vec::from_iter(found.heard.iter().map(|&own| token(Outcome::of(own).unwrap())));
        let mut at = found.segmentation.words[0].span.start;
        for slot in &found.words[0].slots {
            let end = at + usize::from(slot.heard != Outcome::Nothing);
            let with = |own: Outcome| {
                let labels = [&reading[..at], Some(token(own)).filter(|&own| own > 0).as_slice(), &reading[end..]].concat();
                by_brute_force(&frames, &labels)
            };
            let total: f64 = slot.outcomes().map(|own| with(own.0)).sum();
            for (outcome, probability) in slot.outcomes() {
                prop_assert!((probability - with(outcome) / total).abs() < 1e-5, "{outcome} in {slot:?}");
            }
            at = end;
        }
    }

    #[test]
    fn any_frames_give_probabilities_and_times_in_order(
        logits in prop::collection::vec(prop::sample::select(&[f32::NEG_INFINITY, -40.0, 0.0, 3.0, 30.0][..]), 41 * 12..41 * 90),
    ) {
        let mut logits = logits[..logits.len() / 41 * 41].to_vec();
        logits.iter_mut().skip(40).step_by(41).for_each(|blank| *blank = blank.max(0.0));
        let vocabulary = Vocabulary::new(arpabet(), Notation::Arpabet).unwrap();
        let found = recognise("I think Zoe, so either", &Posteriors::new(&logits, [logits.len() / 41, 41], &vocabulary).unwrap());
        prop_assert!(found.seconds.is_sorted_by(|a, b| a.start < a.end && a.end <= b.start));
        for slot in found.words.iter().flat_map(|word| &word.slots) {
            prop_assert!((slot.correct() + slot.errors().map(|own| own.1).sum::<f64>() - 1.0).abs() < 1e-4);
        }
    }
}

/// The expected values are from PyTorch 2.16: `ctc_loss` of each of the readings, then a softmax.
#[test]
fn a_longer_reading_matches_pytorch() {
    let spoken = [
        0, 1, 1, 0, 2, 0, 0, 3, 3, 0, 1, 0, 4, 4, 2, 0, 0, 3, 0, 1, 1, 0, 4, 0,
    ];
    let logit = |at: usize| {
        ((at * 7 % 11) as f32 - 5.0) / 4.0 + if spoken[at / 5] == at % 5 { 4.0 } else { 0.0 }
    };
    let vocabulary = Vocabulary::new(["<pad>", "S", "AA", "T", "IY"], Notation::Arpabet).unwrap();
    let posteriors =
        Posteriors::new(&Vec::from_iter((0..120).map(logit)), [24, 5], &vocabulary).unwrap();
    let word = PromptWord {
        spelling: "",
        accepted: vec![said("s aa t s iy aa t s iy")].into(),
    };
    let found = Comparer::new(Policy::strict())
        .compare_posteriors(&[word], &posteriors)
        .unwrap();
    for (slot, expected) in [
        (0, [0.74721, 0.00407, 0.03065, 0.15278, 0.06529]),
        (3, [0.08995, 0.05577, 0.71316, 0.07817, 0.06295]),
        (8, [0.79373, 0.02190, 0.03232, 0.15168, 0.00037]),
        (9, [0.00016, 0.00028, 0.00004, 0.00010, 0.99942]),
        (17, [0.00365, 0.02229, 0.00813, 0.04365, 0.92228]),
    ] {
        for (found, expected) in found.words[0].slots[slot]
            .outcomes()
            .zip::<[f64; 5]>(expected)
        {
            assert!(
                (found.1 - expected).abs() < 2e-5,
                "slot {slot}: {found:?} is not {expected}"
            );
        }
    }
}

#[test]
fn substitutions_deletions_and_insertions_are_each_found_once() {
    assert_eq!(
        errors(&read("I think so", "AY S IH NG K S OW")),
        ["1: th → s"]
    );
    assert_eq!(errors(&read("ship", "SH IH")), ["0: p → 0"]);
    assert_eq!(errors(&read("ship so", "SH IH P AH S OW")), ["0: 0 → ah"]);
    assert_eq!(errors(&read("think", "TH AH IH NG K")), ["0: 0 → ah"]);
}

#[test]
fn what_the_policy_forgives_is_correct() {
    let posteriors = frames(&arpabet(), Notation::Arpabet, "W AO D ER DH AE T AY M");
    let found = recognise("water that time", &posteriors);
    let phones = || found.words.iter().flat_map(|word| &word.slots);
    assert!(
        phones().all(|slot| slot.correct() > 0.99 && slot.goodness.peak > 0.99),
        "{:?}",
        errors(&found)
    );

    let lexicon = Lexicon::parse(LEXICON, Notation::Arpabet).unwrap();
    let strict = Comparer::new(Policy::strict())
        .compare_posteriors(&lexicon.prompt("water that time"), &posteriors);
    assert_eq!(errors(&strict.unwrap()).len(), 2);
}

#[test]
fn the_frames_choose_the_pronunciation() {
    assert_eq!(
        ["IY DH ER", "AY DH ER"].map(|spoken| read("either", spoken).words[0].accepted),
        [0, 1]
    );
}

/// Each phone is marked by two frames of 20 ms, with one between, and a pause leaves it 0.1 s more.
#[test]
fn words_and_phones_have_their_times() {
    let found = read("I so", "_ AY _ _ S OW");
    let rounded =
        |own: &std::ops::Range<f64>| [own.start, own.end].map(|own| (own * 1000.0).round());
    assert_eq!(
        Vec::from_iter(found.seconds.iter().map(rounded)),
        [[100.0, 340.0], [560.0, 710.0], [710.0, 780.0]]
    );
    assert_eq!(
        found.words[1].seconds.as_ref().map(rounded),
        Some([560.0, 780.0])
    );
    assert!(found.heard[1].follows_pause());
}

#[test]
fn skips_restarts_fillers_and_unknown_words_blame_no_other_word() {
    let skipped = read("I think water so", "AY _ S OW");
    assert_eq!(
        Vec::from_iter(skipped.words.iter().map(|word| word.seconds.is_some())),
        [true, false, false, true]
    );
    assert!(
        errors(&skipped)
            .iter()
            .all(|own| own.starts_with(['1', '2']))
    );

    for (prompt, spoken, expected) in [
        ("I think so", "AY TH IH _ AY TH IH NG K S OW", vec![3]),
        ("I think so", "AY _ _ AH _ _ TH IH NG K S OW", vec![1]),
        (
            "I think so",
            "AY TH IH NG K S OW _ B AH T M EY B IY",
            vec![7],
        ),
        ("I think Zoe so", "AY TH IH NG K Z OW IY S OW", vec![]),
    ] {
        let found = read(prompt, spoken);
        assert_eq!(errors(&found), [""; 0], "{spoken}");
        assert_eq!(
            Vec::from_iter(extra(&found).into_iter().map(|own| own.1)),
            expected,
            "{spoken}"
        );
    }
}

/// A passage of made-up words, read with a third of it skipped and a later part read twice.
#[test]
fn a_ten_minute_passage_survives_a_long_skip_and_a_long_restart() {
    let (consonants, vowels) = (
        ["B", "K", "M", "S", "L", "F", "SH", "G"],
        ["AA", "IY", "UW", "EH", "OY"],
    );
    let mut state = 1_u32;
    let mut draw = |from: &[&'static str]| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        from[(state >> 16) as usize % from.len()]
    };
    let words = Vec::from_iter((0..1800).map(|_| {
        [&consonants[..], &vowels, &consonants, &vowels]
            .map(&mut draw)
            .join(" ")
    }));
    let spoken = [&words[..300], &words[900..1500], &words[1400..]]
        .concat()
        .join(" _ ");
    let posteriors = frames(&arpabet(), Notation::Arpabet, &spoken)
        .with_frame_seconds(0.021)
        .unwrap();
    assert!(posteriors.seconds() > 595.0);

    let prompt = Vec::from_iter(words.iter().map(|own| PromptWord {
        spelling: "",
        accepted: vec![said(own)].into(),
    }));
    let found = Comparer::default()
        .compare_posteriors(&prompt, &posteriors)
        .unwrap();
    for (index, word) in found.words.iter().enumerate() {
        let is_read = word.slots.iter().all(|slot| slot.correct() > 0.99);
        assert_eq!(is_read, !(300..900).contains(&index), "word {index}");
    }
    assert_eq!(extra(&found).iter().map(|own| own.1).sum::<usize>(), 400);
}

#[test]
fn a_passage_that_repeats_itself_is_followed() {
    let found = read(
        &"I think so ".repeat(200),
        &"AY TH IH NG K S OW _ ".repeat(200),
    );
    assert_eq!((errors(&found).len(), extra(&found).len()), (0, 0));
}

#[test]
fn fused_tokens_and_several_tokens_for_a_phone_are_understood() {
    let tokens = [
        "<s>", "k", "ɑːɹ", "ɑː", "ɹ", "b", "ɾ", "t", "əl", "ə", "ʌ", "l", "<pad>", "tʃ", "i", "iː",
        "z", "ai5", "<unk>",
    ];
    let read = |prompt, spoken| {
        errors(&recognise(
            prompt,
            &frames(&tokens, Notation::Espeak, spoken),
        ))
    };
    assert_eq!(
        read("car bottle cheese", "k ɑːɹ b ɑː ɾ əl tʃ iː z"),
        [""; 0]
    );
    assert_eq!(
        read("car cheese", "k ɑː tʃ i <unk>"),
        ["0: r → 0", "1: z → <unk>"]
    );
}

#[test]
fn a_phone_may_be_spelled_with_two_tokens() {
    let tokens = [
        "[PAD]", "<pad>", "|", "ˈ", "ː", "a", "ɪ", "t", "ʃ", "i", "z", "ð", "æ", "p", "m",
    ];
    let read = |prompt, spoken| errors(&recognise(prompt, &frames(&tokens, Notation::Ipa, spoken)));
    assert_eq!(
        read("I cheese that ship", "ˈ a ɪ | t ʃ i ː z | ð æ t | ʃ ɪ p"),
        [""; 0]
    );
    assert_eq!(
        read("cheese time", "ʃ i z | t a m"),
        ["0: ch → sh", "1: ay → a"]
    );
}

#[test]
fn a_closure_and_its_release_are_one_stop() {
    let tokens = [
        "<pad>", "h#", "kcl", "k", "tcl", "t", "ch", "aa", "r", "dh", "ae", "iy", "z",
    ];
    let posteriors = frames(
        &tokens,
        Notation::Arpabet,
        "h# kcl k aa r tcl ch iy z dh ae tcl h#",
    );
    assert_eq!(
        recognise("car cheese that", &posteriors).heard,
        said("k aa r ch iy z dh ae t")
    );
}

#[test]
fn a_pronunciation_that_the_vocabulary_lacks_is_passed_over() {
    let posteriors = frames(
        &["<pad>", "AY", "DH", "ER"],
        Notation::Arpabet,
        "AY DH ER _",
    );
    assert_eq!(
        Vec::from_iter(
            recognise("either either", &posteriors)
                .words
                .iter()
                .map(|own| own.accepted)
        ),
        [1, 1]
    );
}

#[test]
fn rounded_and_padded_probabilities_are_still_probabilities() {
    let vocabulary = Vocabulary::new(["S", "OW", "<pad>"], Notation::Arpabet).unwrap();
    let values = [
        [0.9, 0.0, 0.0],
        [0.0, 0.0, 1.0],
        [0.0, 1.0, 0.08],
        [0.0; 3],
        [0.0; 3],
    ];
    let found = recognise(
        "so",
        &Posteriors::new(values.as_flattened(), [5, 3], &vocabulary).unwrap(),
    );
    assert!(found.words[0].slots.iter().all(|slot| slot.correct() > 0.9));
}

#[test]
fn logits_log_probabilities_and_probabilities_give_the_same() {
    let vocabulary = Vocabulary::new(["S", "OW1", "OW0", "_"], Notation::Arpabet).unwrap();
    let plain = [
        0.6_f32, 0.1, 0.0, 0.3, 0.1, 0.1, 0.1, 0.7, 0.0, 0.4, 0.3, 0.3,
    ];
    let [plain, logs, logits] =
        [plain, plain.map(f32::ln), plain.map(|own| own.ln() + 7.0)].map(|values| {
            recognise(
                "so",
                &Posteriors::new(&values, [3, 4], &vocabulary).unwrap(),
            )
            .words[0]
                .slots[1]
                .correct()
        });
    assert!(
        (plain - logs).abs() < 1e-6 && (logs - logits).abs() < 1e-6 && (0.5..0.9).contains(&plain)
    );
}

#[test]
fn bad_input_is_named() {
    fn assert_fails<T>(result: Result<T, impl ToString>, message: &str) {
        let error = result.err().expect("it should fail").to_string();
        assert!(error.contains(message), "{error}");
    }
    let vocabulary = |tokens: &[&str]| Vocabulary::new(tokens, Notation::Arpabet);
    assert_fails(
        vocabulary(&["<pad>", "E", "T"]),
        "token 1 of the vocabulary, \"E\", is not arpabet",
    );
    assert_fails(vocabulary(&["S", "OW"]), "no blank");
    assert_fails(vocabulary(&["<pad>", "|"]), "no phone");
    assert_fails(vocabulary(&["S"; 4097]), "limit of 4096");

    let so = vocabulary(&["<pad>", "S", "OW"]).unwrap();
    assert_fails(
        Posteriors::new(&[0.0; 15], [3, 5], &so),
        "3 × 5, and must be frames × the vocabulary's 3 tokens; it looks transposed",
    );
    assert_fails(Posteriors::new(&[0.0; 7], [2, 3], &so), "7 values");
    assert_fails(Posteriors::new(&[], [360_001, 3], &so), "limit of 360000");
    assert_fails(
        Posteriors::new(&[0.0, 0.0, 0.0, 1.0, f32::NAN, 0.0], [2, 3], &so),
        "frame 1 has NaN for token 1",
    );
    assert_fails(
        Posteriors::new(&[0.0, f32::INFINITY, 0.0], [1, 3], &so),
        "frame 0 has inf for token 1",
    );
    assert_fails(
        Posteriors::new(&[f32::NEG_INFINITY; 3], [1, 3], &so),
        "frame 0 has -inf",
    );

    let (lexicon, one) = (
        Lexicon::parse(LEXICON, Notation::Arpabet).unwrap(),
        Posteriors::new(&[0.0; 3], [1, 3], &so).unwrap(),
    );
    let compare = |prompt, posteriors: &Posteriors| {
        Comparer::default().compare_posteriors(&lexicon.prompt(prompt), posteriors)
    };
    assert_fails(compare("so", &one), "1 frames are too few for the 2 phones");
    assert_fails(
        compare("Zoe", &Posteriors::new(&[], [0, 3], &so).unwrap()),
        "0 frames are too few",
    );
    assert_fails(compare("I", &one), "no token for aɪ, which \"I\" needs");
    assert_fails(one.with_frame_seconds(20.0), "lasts 20 s");
}
