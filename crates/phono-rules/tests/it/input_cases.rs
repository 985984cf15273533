//! Kinds of input that break other tools.

use phono_rules::Notation::{Arpabet, Espeak, Ipa};
use phono_rules::Phoneme::*;
use phono_rules::{Diacritic, Lexicon, Mark, ParseError, Phone, Policy, RuleKind, Stress};

use crate::{NONE, compare, errors, phone, rules_of, said, segments};

#[test]
fn look_alike_letters_are_the_proper_ones() {
    for (typed, proper) in [
        ("gu:s", "ɡuːs"),
        ("\u{1DD}baʊt", "əbaʊt"),
        ("\u{4D9}baʊt", "əbaʊt"),
        ("ʧiːz", "tʃiːz"),
        ("ʤɔɪ", "dʒɔɪ"),
        ("t\u{361}ʃiːz", "tʃiːz"),
        ("t\u{35C}ʃiːz", "tʃiːz"),
        ("ʦ", "t\u{361}s"),
        ("'bεtə", "ˈbɛtə"),
        ("bɝd", "bɜ˞d"),
        ("ŋ\u{30A}", "ŋ\u{325}"),
    ] {
        assert_eq!(
            Ipa.parse(typed).unwrap(),
            Ipa.parse(proper).unwrap(),
            "{typed}"
        );
    }
}

#[test]
fn composed_and_decomposed_letters_are_equal() {
    let read = |text: &str| text.parse::<Phone>().unwrap();
    assert_eq!(read("\u{E7}"), read("c\u{327}"));
    assert_eq!(read("\u{E3}"), read("a\u{303}"));
    assert_eq!(read("a\u{303}\u{330}"), read("a\u{330}\u{303}"));
    assert_ne!(read("\u{E7}"), read("c"));
    assert_ne!(read("\u{E3}"), read("a"));
}

#[test]
fn affricates_and_diphthongs_are_one_phone() {
    for (text, phones) in [
        ("d͡ʒi", 2),
        ("dʒi", 2),
        ("baɪk", 3),
        ("t ʃ", 2),
        ("nʌt.ʃɛl", 6),
        ("kæts", 4),
    ] {
        assert_eq!(Ipa.parse(text).unwrap().len(), phones, "{text}");
    }
}

#[test]
fn separated_tokens_are_one_segment_each() {
    assert_eq!(segments(Ipa, "ˈv ɛɪ kx iə"), "v ɛɪ k͡x i͡ə");
    assert_eq!(Ipa.parse("ˈv ɛɪ").unwrap()[1].stress(), Stress::Primary);
}

#[test]
fn spaces_between_words_do_not_make_them_segments() {
    assert_eq!(segments(Ipa, "ðə kæts iə"), "ð ə k æ t s i ə");
}

#[test]
fn espeak_is_read_and_its_fused_tokens_are_split() {
    for (text, expected) in [
        ("ɹˈoʊzᵻz", "ɹ oʊ z ᵻ z"),
        ("ɐbˈaʊt wˈɔːɾɚ", "ɐ b aʊ t w ɔː ɾ ɚ"),
        ("h_aɪ__", "h aɪ"),
        ("b ˈɑː ɾ əl", "b ɑː ɾ ə l"),
        ("k ˈɑːɹ", "k ɑː ɹ"),
        ("f ˈaɪɚ", "f aɪ ɚ"),
        ("fˈa͡ɪ͡ɚ kˈɑː͡ɹ t͡ʃˈɪn", "f aɪ ɚ k ɑː ɹ tʃ ɪ n"),
        ("(en)hˈaɪ(fr), _ ɡˈoʊ", "h aɪ ɡ oʊ"),
        ("“ɪts kˈæts.” \"ɡˈʊd?\"", "ɪ t s k æ t s ɡ ʊ d"),
        ("ts.h s. th", "t͡ʂʰ ʂ tʰ"),
        ("ˈiː ʲ ə", "iːʲ ə"),
    ] {
        let expected = segments(Ipa, expected);
        assert_eq!(segments(Espeak, text), expected, "{text}");
    }
}

#[test]
fn the_vocabulary_of_espeak_recognisers_is_read() {
    let heard = Espeak.parse("<s> <pad> th i5 <pad><pad> ai5 </s>").unwrap();
    let phones: Vec<Phone> = heard.phones().collect();
    assert_eq!(phones[0], phone("tʰ"));
    let nearest: Vec<_> = phones.iter().map(|own| own.nearest_english()).collect();
    assert_eq!(nearest, [T, Iy, Ay]);
    let tokens = "ph kh tsh ts.h tɕh s. ts. i.5 i̪5 iɛ5 ɑuɜ əɜ onɡ5 ər1 yɛ5ʲ uai2 t[ d^ u\" N X S dZ \
        tS e: a.ː r. r̝̊ nʲʲ ʲ ɯᵝ e̞e̞ ää ɐ̃ʊ̃ dˤdˤ ?? t`";
    for token in tokens.split_whitespace() {
        for text in [token.to_owned(), format!("p {token} p")] {
            let read = Espeak.parse(&text);
            assert!(
                read.as_ref().is_ok_and(|own| !own.is_empty()),
                "{text}: {read:?}"
            );
        }
    }
}

#[test]
fn dictionary_and_field_transcriptions_are_read() {
    assert_eq!(segments(Ipa, "/ˈwɔː.tə/"), "w ɔː t ə");
    assert_eq!(segments(Ipa, "[ˌʌn·də‿ˈɡoʊ]"), "ʌ n d ə ɡ oʊ");
    assert_eq!(segments(Ipa, "tˢıp˺"), "tˢ ɪ p̚");
    assert_eq!(segments(Ipa, "bɑdˡł"), "b ɑ dˡ ɫ");
    assert_eq!(
        Ipa.parse_accepted("/tuː/, /tə/"),
        Ipa.parse_accepted("tuː | tə")
    );
    let forms = Ipa.parse_accepted("/ˈwɔːtə(r)/").unwrap();
    assert_eq!(
        forms.iter().map(|own| own.len()).collect::<Vec<_>>(),
        [5, 4]
    );
}

#[test]
fn the_montreal_forced_aligner_is_related_to_english() {
    let read = Ipa.parse("aj ow cʰ ʎ ɫ̩ t̪ ʉː ej ɔj aw ɟʷ ɲ ç ɒː").unwrap();
    let nearest: Vec<_> = read.phones().map(Phone::nearest_english).collect();
    assert_eq!(nearest, [Ay, Ow, K, L, L, T, Uw, Ey, Oy, Aw, G, N, Hh, Aa]);
    for (canonical, heard) in [
        ("K IY1 P", "cʰ iː p"),
        ("L IH1 T AH0 L", "ʎ ɪ ɾ ɫ̩"),
        ("N UW1", "ɲ ʉː"),
        ("B AY1 S AY2 D", "b aj s aj d"),
    ] {
        let comparison = compare(Policy::default(), canonical, &Ipa.parse(heard).unwrap());
        assert_eq!(rules_of(&comparison), NONE, "{heard}");
    }
}

#[test]
fn a_mark_with_nothing_to_attach_to_is_an_error_with_its_position() {
    for (text, expected) in [
        ("\u{361}ts", 1),
        ("ːa", 1),
        ("a t\u{361}", 4),
        ("pa.\u{303}", 4),
        ("paˈ", 3),
    ] {
        let error = Ipa.parse(text).unwrap_err();
        assert!(
            matches!(error, ParseError::Unattached { position, .. } if position == expected),
            "{text}: {error}"
        );
    }
}

#[test]
fn every_dialect_of_arpabet_is_read() {
    let read = |text| Arpabet.parse(text).unwrap();
    assert_eq!(read("AH0").without_stress(), read("ah"));
    assert_eq!(read("SIL_S W_B AO0_I\tT_E"), read("W AO0 T"));
    assert_eq!(
        segments(Arpabet, "h# ax ix axr ux dx el q h#"),
        "ə ɨ ɚ ʉ ɾ l̩ ʔ"
    );
    assert_eq!(segments(Arpabet, "ee a"), "ɤ a");
    assert_eq!(read("tcl t uw dcl jh pau epi"), read("t uw jh"));
    assert!(
        read("ae tcl")[1]
            .phone()
            .unwrap()
            .has(Diacritic::Unreleased)
    );
}

#[test]
fn annotators_marks_are_errors_of_their_own_kinds() {
    let kinds = |heard| {
        let comparison = compare(Policy::default(), "R EH D", &said(heard));
        comparison
            .rules()
            .map(|rule| rule.kind())
            .collect::<Vec<_>>()
    };
    assert_eq!(kinds("R* EH D"), [RuleKind::Distortion]);
    assert_eq!(kinds("R <unk> D"), [RuleKind::Unrecognisable]);
    assert_eq!(kinds("R EH err"), [RuleKind::Unrecognisable]);
    assert_eq!(said("sil R EH sp D"), said("R EH D"));
    assert_eq!(
        Ipa.parse("ɹ* <unk>").unwrap()[0].mark(),
        Some(Mark::Distorted)
    );
    let noise = compare(Policy::default(), "R EH D", &said("spn"));
    assert!(!noise.is_assessed() && noise.errors().is_empty());
}

#[test]
fn the_same_sound_spelled_otherwise_is_an_error_only_when_strict() {
    let water = Ipa.parse("wɔːɾɚ").unwrap();
    for (canonical, heard, strict) in [
        ("AH0 B AW1 T", said("ax b aw t"), 1),
        ("W AO1 T ER0", water, 3),
    ] {
        assert_eq!(
            rules_of(&compare(Policy::default(), canonical, &heard)),
            NONE
        );
        assert_eq!(
            compare(Policy::strict(), canonical, &heard).errors().len(),
            strict
        );
    }
}

#[test]
fn reduction_is_an_error_only_where_the_vowel_is_not_weak() {
    let count =
        |canonical, heard| errors(&format!("B {canonical} D"), &format!("b {heard} d")).len();
    for (canonical, heard) in [
        ("IH0", "ix"),
        ("IH0", "ᵻ"),
        ("ER0", "axr"),
        ("ER0", "ɚ"),
        ("ER", "axr"),
        ("ER", "ɚ"),
        ("AH", "ax"),
    ] {
        assert_eq!(count(canonical, heard), 0, "{canonical} → {heard}");
    }
    for (canonical, heard) in [
        ("IH1", "ix"),
        ("ih", "ix"),
        ("er", "ax"),
        ("ER0", "ax"),
        ("AH1", "ax"),
    ] {
        assert_eq!(count(canonical, heard), 1, "{canonical} → {heard}");
    }
}

#[test]
fn cmudict_keeps_its_variants_and_loses_its_comments() {
    let text =
        ";;; a comment\nREAD  R EH1 D\nREAD(2)  R IY1 D # present tense\n#HASH-MARK  HH AE1 SH\n";
    let lexicon = Lexicon::parse(text, Arpabet).unwrap();
    assert_eq!(
        lexicon.get("read").unwrap(),
        [said("R EH1 D"), said("R IY1 D")]
    );
    assert_eq!(lexicon.len(), 2);
}

#[test]
fn ties_at_unit_cost_are_settled_by_phonetics() {
    assert_eq!(
        errors("n ao r th", "l ao f"),
        ["n → l / # _ ao", "r → 0 / ao _ th", "th → f / r _ #"]
    );
    assert_eq!(
        errors("b ae d", "b ae t ah"),
        ["d → t / ae _ #", "0 → ah / d _ #"]
    );
}

#[test]
fn an_empty_side_is_all_gaps() {
    assert_eq!(errors("", "t uw"), ["0 → t / # _ #", "0 → uw / # _ #"]);
    assert_eq!(errors("t uw", ""), ["t → 0 / # _ uw", "uw → 0 / t _ #"]);
    let rate = |canonical, heard| compare(Policy::default(), canonical, &said(heard)).error_rate();
    assert_eq!(rate("", "t uw"), None);
    assert_eq!(rate("t uw", ""), Some(1.0));
    assert_eq!(rate("t uw", "d uw"), Some(0.5));
    assert_eq!(rate("t uw", "spn"), None);
}
