use crate::said;

#[test]
fn consonants_start_a_syllable_as_far_as_a_word_could_start_with_them() {
    for (word, expected) in [
        ("eh k s t r ah", "eh k . s t r ah"),
        ("s ih ng er", "s ih ng . er"),
        ("ae t l ah s", "ae t . l ah s"),
        ("k r iy ey t", "k r iy . ey t"),
        ("b ah t en", "b ah . t en"),
        ("sh", ""),
    ] {
        let word = said(word);
        let parts = word
            .syllables()
            .map(|own| phono_rules::Pronunciation::from(&word[own.span]).to_string());
        assert_eq!(Vec::from_iter(parts).join(" . "), expected);
    }
}

/// As dictionaries divide them.
#[test]
fn a_spelling_is_cut_into_its_syllables() {
    for (expected, phones) in [
        ("lem-on", "L EH1 M AH0 N"),
        ("ta-ble", "T EY1 B AH0 L"),
        ("po-si-tion", "P AH0 Z IH1 SH AH0 N"),
        ("tick-et", "T IH1 K AH0 T"),
        ("ex-am-ple", "IH0 G Z AE1 M P AH0 L"),
        ("cre-ate", "K R IY0 EY1 T"),
        ("ca-reer", "K ER0 IH1 R"),
        ("cor-rect", "K ER0 EH1 K T"),
        ("Ca-fé", "K AE0 F EY1"),
    ] {
        let spelling = expected.replace('-', "");
        assert_eq!(
            said(phones).spell_syllables(&spelling).unwrap().join("-"),
            expected
        );
    }
    for spelling in ["13", "", "x"] {
        assert_eq!(said("TH ER1 T IY1 N").spell_syllables(spelling), None);
    }
}

#[test]
fn an_ending_agrees_with_its_stem_and_its_spelling() {
    for (spelling, phones, start) in [
        ("walked", "w ao k t", Some(3)),
        ("wanted", "w aa n t ih d", Some(4)),
        ("Dog's,", "d ao g z", Some(3)),
        ("last", "l ae s t", None),
        ("red", "r eh d", None),
        ("his", "hh ih z", None),
        ("sense", "s eh n s", None),
        ("s", "z", None),
    ] {
        assert_eq!(said(phones).ending(Some(spelling)), start, "{spelling}");
    }
}

proptest::proptest! {
    #[test]
    fn any_spelling_is_cut_or_refused(spelling in "[a-zéß' -]{0,12}", phones in "((er|ah1|iy0|k|r|s|l|en|<unk>) ){0,8}") {
        let word = said(&phones);
        if let Some(parts) = word.spell_syllables(&spelling) {
            proptest::prop_assert_eq!(parts.len(), word.syllables().count());
            proptest::prop_assert_eq!(parts.concat().replace(['-', ' '], ""), spelling.replace(['-', ' '], ""));
        }
    }
}
