use phono_rules::{Comparer, Leniency, Notation, Policy, WordContext};

use crate::{NONE, compare, errors, phone, rules_of, said};

fn errors_in(policy: &str, spelling: &str, canonical: &str, ipa: &str) -> Vec<String> {
    let comparer = Comparer::new(policy.parse().unwrap());
    let heard = Notation::Ipa.parse(ipa).unwrap();
    rules_of(
        &comparer
            .compare_in(&[said(canonical)], &heard, spelling)
            .unwrap(),
    )
}

#[test]
fn native_pronunciations_are_not_corrected() {
    for (word, canonical, heard) in [
        ("top", "T AA1 P", "tʰɑp̚"),
        ("please", "P L IY1 Z", "pʰl̥iːz̥"),
        ("city", "S IH1 T IY0", "sɪɾi"),
        ("ladder", "L AE1 D ER0", "læɾɚ"),
        ("button", "B AH1 T AH0 N", "bʌʔn̩"),
        ("bottle", "B AA1 T AH0 L", "bɑɾɫ̩"),
        ("cat", "K AE1 T", "kʰæʔ"),
        ("apple", "AE1 P AH0 L", "ʔæpl̩"),
        ("winter", "W IH1 N T ER0", "wɪ̃ɾ̃ɚ"),
        ("can't", "K AE1 N T", "kʰæ̃t"),
        ("train", "T R EY1 N", "tʃɹẽɪn"),
        ("prince", "P R IH1 N S", "pɹɪnts"),
        ("exactly", "IH0 G Z AE1 K T L IY0", "ɛɡzækli"),
        ("family", "F AE1 M AH0 L IY0", "fæmli"),
        ("roses", "R OW1 Z AH0 Z", "ɹoʊzɪz"),
        ("bird", "B ER1 D", "bɜɹd"),
        ("input", "IH1 N P UH2 T", "ɪmpʊt"),
        ("new", "N UW1", "njuː"),
        ("which", "W IH1 CH", "ʍɪtʃ"),
        ("feel", "F IY1 L", "fiːəɫ"),
        ("serious", "S IH1 R IY0 AH0 S", "siəɹiəs"),
        ("here", "HH IY1 R", "h ɪə ɹ"),
        ("idea", "AY0 D IY1 AH0", "aɪ d ɪə"),
        ("really", "R IY1 L IY0", "ɹiəli"),
        ("marry", "M AE1 R IY0", "mɛɹi"),
        ("going", "G OW1 IH0 NG", "ɡoʊwɪŋ"),
        ("accurate", "AE1 K Y ER0 AH0 T", "ækjʊɹət"),
        ("and", "AE1 N D", "ən"),
        ("and", "AH0 N", "ænd"),
        ("him", "IH0 M", "hɪm"),
        ("the", "DH AH0", "d̪ə"),
        ("for", "F AO1 R", "fɚ"),
        ("him", "HH IH1 M", "ɪm"),
        ("to", "T UW1", "ɾə"),
        ("the", "DH AH0", "ði"),
        ("can", "K AE1 N", "kn̩"),
        ("beautiful", "B Y UW1 T AH0 F AH0 L", "bjˈuːɾifəl"),
        ("plentiful", "P L EH1 N T IH0 F AH0 L", "plˈɛntifəl"),
        ("multiply", "M AH1 L T AH0 P L AY2", "mˈʌltiplˌaɪ"),
        ("believe", "B IH0 L IY1 V", "bilˈiːv"),
        ("dog", "D AO1 G", "dˈɑːɡ"),
        ("frog", "F R AA1 G", "fɹɔɡ"),
        ("long", "L AO1 NG", "lɑŋ"),
        ("coffee", "K AO1 F IY0", "kɑfi"),
        ("wash", "W AA1 SH", "wɔʃ"),
        ("gone", "G AO1 N", "ɡɑn"),
        ("is", "IH0 Z", "əz"),
    ] {
        assert_eq!(errors_in("default", word, canonical, heard), NONE, "{word}");
    }
}

#[test]
fn the_same_changes_elsewhere_are_errors() {
    for (word, canonical, heard, rule) in [
        ("top", "T AA1 P", "ɾɑp", "t → dx / # _ aa"),
        ("top", "T AA1 P", "ʔɑp", "t → q / # _ aa"),
        ("attack", "AH0 T AE1 K", "əɾæk", "t → dx / ah _ ae"),
        ("tin", "T IH1 N", "tʃɪn", "t → ch / # _ ih"),
        ("noon", "N UW1 N", "njun", "0 → y / n _ uw"),
        ("hand", "HH AE1 N D", "hæn", "d → 0 / n _ #"),
        ("hit", "HH IH1 T", "ɪt", "hh → 0 / # _ ih"),
        ("tan", "T AE1 N", "tən", "ae → ax / t _ n"),
        ("ship", "SH IH1 P", "ʃiːp", "ih → iy / sh _ p"),
        ("bad", "B AE1 D", "bɛd", "ae → eh / b _ d"),
        ("bad", "B AE1 D", "bad", "ae → a / b _ d"),
        ("peas", "P IY1 Z", "pis", "z → s / iy _ #"),
        ("they", "DH EY1", "deɪ", "dh → d / # _ ey"),
        ("brother", "B R AH1 DH ER0", "bɹʌd̪ɚ", "dh → d / ah _ er"),
        ("an", "AE1 N", "ænd", "0 → d / n _ #"),
        ("blue", "B L UW1", "bəlu", "0 → ax / b _ l"),
        ("north", "N AO1 R TH", "nɔəθ", "r → ax / ao _ th"),
        ("is", "IH0 Z", "iːz", "ih → iy / # _ z"),
        ("it", "IH0 T", "it", "ih → iy / # _ t"),
        ("did", "D IH0 D", "did", "ih → iy / d _ d"),
        ("in", "IH0 N", "ɛn", "ih → eh / # _ n"),
        ("dislike", "D IH0 S L AY1 K", "dislaɪk", "ih → iy / d _ s"),
        ("rabbit", "R AE1 B AH0 T", "ɹæbit", "ah → iy / b _ t"),
        ("animal", "AE1 N AH0 M AH0 L", "ænˈiməl", "ah → iy / n _ m"),
        ("animal", "AE1 N AH0 M AH0 L", "æniːməl", "ah → iy / n _ m"),
        ("honesty", "AA1 N AH0 S T IY0", "ɑnisti", "ah → iy / n _ s"),
        ("sauce", "S AO1 S", "sɑs", "ao → aa / s _ s"),
        ("dawn", "D AO1 N", "dɑn", "ao → aa / d _ n"),
        ("don", "D AA1 N", "dɔn", "aa → ao / d _ n"),
        ("pasta", "P AA1 S T AH0", "pɔstə", "aa → ao / p _ s"),
        ("hat", "HH AE1 T", "xæt", "hh → x / # _ ae"),
    ] {
        assert_eq!(
            errors_in("default", word, canonical, heard),
            [rule],
            "{word}"
        );
    }
}

#[test]
fn the_accent_that_is_taught_decides() {
    for (policy, word, canonical, heard) in [
        ("non-rhotic", "north", "N AO1 R TH", "nɔːθ"),
        ("non-rhotic", "water", "W AO1 T ER0", "wɔːtə"),
        ("non-rhotic", "near", "N IH1 R", "nɪə"),
        ("non-rhotic", "trap", "T R AE1 P", "tɹap"),
        ("cot-caught", "caught", "K AO1 T", "kɑt"),
    ] {
        assert_eq!(errors_in(policy, word, canonical, heard), NONE, "{word}");
        assert_eq!(
            errors_in("default", word, canonical, heard).len(),
            1,
            "{word}"
        );
    }
    assert_eq!(
        errors_in("non-rhotic", "red", "R EH1 D", "ɛd"),
        ["r → 0 / # _ eh"]
    );
    assert_eq!(
        errors_in("cot-caught", "core", "K AO1 R", "kɑɹ"),
        ["ao → aa / k _ r"]
    );
}

#[test]
fn a_sound_merges_only_with_a_neighbour_like_it() {
    let count = |canonical, heard, next| {
        let context = WordContext {
            next: Some(phone(next)),
            ..WordContext::default()
        };
        let comparison = Comparer::default().compare_in(&[said(canonical)], &said(heard), context);
        comparison.unwrap().errors().len()
    };
    assert_eq!(count("HH IY1 T", "hh iy", "t"), 0);
    assert_eq!(count("HH IY1 T", "hh iy", "ah"), 1);
    assert_eq!(count("D IH1 D", "d ih jh", "y"), 0);
    assert_eq!(count("D IH1 D", "d ih jh", "hh"), 1);
}

#[test]
fn what_is_forgiven_is_listed_with_its_reason() {
    let heard = Notation::Ipa.parse("wɔːɾɚ").unwrap();
    let comparison = compare(Policy::default(), "W AO1 T ER0", &heard);
    let reasons: Vec<_> = comparison
        .forgiven()
        .iter()
        .map(|own| (own.edit.canonical, own.reason))
        .collect();
    assert_eq!(
        reasons,
        [
            (1, Leniency::Spelling),
            (2, Leniency::Allophone),
            (3, Leniency::Spelling)
        ]
    );
}

#[test]
fn a_learner_is_compared_with_the_closest_pronunciation() {
    let comparison = compare(
        Policy::default(),
        "IY1 DH ER0 | AY1 DH ER0",
        &said("ay z er"),
    );
    assert_eq!(comparison.accepted(), 1);
    assert_eq!(rules_of(&comparison), ["dh → z / ay _ er"]);
}

#[test]
fn a_later_pronunciation_is_blamed_only_if_it_is_clearly_closer() {
    for (accepted, heard, blamed) in [
        ("G EH1 T | G IH1 T", "ɡeɪt", 0),
        ("DH AH0 | DH AH1 | DH IY0", "te", 0),
        ("DH AH0 | DH AH1 | DH IY0", "ziː", 2),
        ("IY1 DH ER0 | AY1 DH ER0", "ɑðɚ", 1),
        ("T AH0 M EY1 T OW2 | T AH0 M AA1 T OW2", "təmɔtoʊ", 1),
        ("R UW1 T | R AW1 T", "ɹɑt", 1),
    ] {
        let comparison = compare(
            Policy::default(),
            accepted,
            &Notation::Ipa.parse(heard).unwrap(),
        );
        assert!(!comparison.errors().is_empty(), "{heard}");
        assert_eq!(comparison.accepted(), blamed, "{heard}");
    }
}

#[test]
fn one_error_is_one_rule_in_any_notation() {
    assert_eq!(
        errors_in("default", "keith", "K IY1 TH", "kʰiːs̪"),
        errors("k iy th", "k iy s")
    );
}

#[test]
fn a_distorted_allophone_is_a_distortion_of_its_phoneme() {
    assert_eq!(errors("S IH1 T IY0", "s ih dx* iy"), ["t → t* / ih _ iy"]);
}

#[test]
fn every_policy_is_read_by_its_name() {
    for name in [
        "default",
        "strict",
        "careful",
        "careful-non-rhotic",
        "careful-cot-caught",
        "non-rhotic-cot-caught",
    ] {
        assert_eq!(name.parse::<Policy>().unwrap().name(), name);
    }
}

#[test]
fn a_learners_error_is_no_native_variant_and_strict_knows_none() {
    for (policy, word, canonical, heard, is_variant) in [
        ("default", "call", "K AO1 L", "k aa l", true),
        ("strict", "call", "K AO1 L", "k aa l", false),
        ("non-rhotic", "call", "K AO1 L", "k aa l", false),
        ("default", "core", "K AO1 R", "k aa r", false),
        ("default", "walking", "W AO1 K IH0 NG", "w ao k ih n", true),
        ("default", "sing", "S IH1 NG", "s ih n", false),
        ("default", "want", "W AA1 N T", "w aa n", false),
        ("default", "full", "F UH1 L", "f ao l", false),
    ] {
        let (policy, heard) = (policy.parse().unwrap(), said(heard));
        let error = compare(policy, canonical, &heard).errors()[0];
        assert_eq!(
            policy.is_native_variant(&said(canonical), &heard, error, word),
            is_variant,
            "{word}"
        );
    }
}
