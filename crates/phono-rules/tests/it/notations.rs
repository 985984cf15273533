use phono_rules::Notation::{self, Arpabet, Espeak, Ipa, Xsampa};
use phono_rules::{
    Diacritic, Manner, ParseError, Phone, PhoneClass, Phoneme, Place, Pronunciation, Stress,
};

use crate::{phone, said, segments};

#[test]
fn notations_convert_into_each_other() {
    let forms = [
        (Arpabet, "TH AO1 T F AH0 L N AH0 S"),
        (Ipa, "θ ˈɔ t f ə l n ə s"),
        (Xsampa, "T \"O t f @ l n @ s"),
    ];
    let word = said(forms[0].1);
    for (notation, text) in forms {
        assert_eq!(notation.render(&word).unwrap(), text);
    }
    assert_eq!(
        Xsampa.parse("\"tS{t_hr\\=").unwrap(),
        Ipa.parse("ˈtʃætʰɹ̩").unwrap()
    );
    assert_eq!(
        Arpabet.render(&Ipa.parse("ˈkʰiːpɚ").unwrap()).unwrap(),
        "K IY1 P AXR0"
    );
}

#[test]
fn every_english_phoneme_survives_every_notation() {
    let all: Pronunciation = Phoneme::ALL.into_iter().collect();
    for notation in Notation::ALL {
        assert_eq!(
            notation.parse(&notation.render(&all).unwrap()).unwrap(),
            all,
            "{notation}"
        );
    }
}

#[test]
fn every_letter_of_the_chart_is_a_phone_of_its_own() {
    let consonants =
        "pbtdʈɖcɟkɡqɢʔmɱnɳɲŋɴʙrʀⱱɾɽɸβfvθðszʃʒʂʐçʝxɣχʁħʕhɦɬɮʋɹɻjɰlɭʎʟʘǀǃǂǁɓɗʄɠʛʍwɥʜʢʡɕʑɺɧ";
    let vowels = "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒ";
    for (letters, is_vowel) in [(consonants, false), (vowels, true)] {
        for letter in letters.chars().map(String::from) {
            let read: Phone = letter.parse().unwrap();
            assert_eq!((read.to_string(), read.is_vowel()), (letter, is_vowel));
        }
    }
}

#[test]
fn every_diacritic_is_kept_and_named() {
    for &diacritic in Diacritic::ALL {
        let marked = phone("x").with(diacritic).unwrap();
        assert!(marked.has(diacritic) && marked.bare() == phone("x"));
        assert_eq!(marked.to_string().parse(), Ok(marked), "{diacritic}");
    }
    assert_eq!(Diacritic::Unreleased.name(), "unreleased");
}

#[test]
fn features_follow_the_letters_and_diacritics() {
    let features = |label| {
        let own = phone(label).consonant().unwrap();
        (own.place, own.manner, own.voiced)
    };
    assert_eq!(
        features("jh"),
        (Place::Postalveolar, Manner::Affricate, true)
    );
    assert_eq!(features("d̪̥"), (Place::Dental, Manner::Plosive, false));
    assert_eq!(features("k͡p"), (Place::LabialVelar, Manner::Plosive, false));
    assert!(phone("er").vowel().unwrap().rhotic);
    assert_eq!(phone("oy").class(), PhoneClass::Diphthong);
}

#[test]
fn stress_goes_to_the_vowel_and_is_no_part_of_the_phone() {
    let read = Ipa.parse("ˌʌndɚˈstænd").unwrap();
    let vowels = read.iter().filter(|own| own.phone().unwrap().is_vowel());
    let stresses: Vec<_> = vowels.map(|own| own.stress()).collect();
    assert_eq!(
        stresses,
        [Stress::Secondary, Stress::Unstressed, Stress::Primary]
    );
    assert_eq!(said("AH1")[0].phone(), said("AH0")[0].phone());
}

#[test]
fn a_glide_before_a_vowel_starts_a_syllable() {
    assert_eq!(segments(Ipa, "əweɪ"), "ə w eɪ");
    assert_eq!(segments(Ipa, "bajk"), "b aj k");
}

#[test]
fn an_unknown_symbol_has_its_position_and_a_notation_that_fits() {
    for (notation, text, symbol, position, fits) in [
        (Arpabet, "K AE1 XX", "XX", 7, None),
        (Arpabet, "K1 AE T", "K1", 1, None),
        (Arpabet, "K AE3 T", "AE3", 3, None),
        (Arpabet, "θɪŋk", "θɪŋk", 1, Some(Ipa)),
        (Arpabet, "T I N k", "I", 3, Some(Xsampa)),
        (Ipa, "TH IH1 NG K", "TH", 1, Some(Arpabet)),
        (Ipa, "th ih ng k", "ih", 4, Some(Arpabet)),
        (Ipa, "m ɑ5", "5", 4, Some(Espeak)),
        (Ipa, "k{t", "{", 2, Some(Xsampa)),
        (Xsampa, "kæt", "æ", 2, Some(Ipa)),
        (Ipa, "ðə☃", "☃", 3, None),
    ] {
        let expected = ParseError::UnknownSymbol {
            symbol: symbol.into(),
            position,
            notation,
            fits,
        };
        assert_eq!(notation.parse(text), Err(expected));
    }
}

#[test]
fn positions_count_from_the_start_of_a_list_of_pronunciations() {
    let error = Arpabet.parse_accepted("T UW | T XX").unwrap_err();
    assert!(matches!(
        error,
        ParseError::UnknownSymbol { position: 10, .. }
    ));
    assert_eq!(
        Arpabet.parse_accepted("T UW |"),
        Err(ParseError::EmptyAlternative { number: 2 })
    );
}

#[test]
fn spans_lead_back_to_the_text() {
    let text = "<pad> k ˈɑːɹ";
    let (_, spans) = Espeak.parse_with_spans(text).unwrap();
    let sources: Vec<_> = spans.into_iter().map(|span| &text[span]).collect();
    assert_eq!(sources, ["k", "ɑː", "ɹ"]);
}

#[test]
fn a_phone_that_a_notation_lacks_is_named() {
    let error = Arpabet.render(&Ipa.parse("lɔx").unwrap()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "arpabet has no symbol for [x], segment 3"
    );
}
