//! Dictionaries and recognisers' tokens as they are published.

use phono_rules::Notation::{self, Arpabet, Espeak, Ipa, Misaki, Xsampa};
use phono_rules::{Comparer, GeneralRule, Lexicon, ParseError, Policy, RuleSet, Segment};

use crate::{NONE, compare, rules_of, said, segments};

/// The errors in `heard`, which is ARPAbet or else the IPA.
fn errors_in(lexicon: &Lexicon, word: &str, heard: &str) -> Vec<String> {
    let heard = Arpabet.parse(heard).or_else(|_| Ipa.parse(heard)).unwrap();
    rules_of(
        &Comparer::default()
            .compare_in(lexicon.get(word).unwrap(), &heard, word)
            .unwrap(),
    )
}

fn between(canonical: &str, heard: &str) -> Vec<String> {
    let [canonical, heard] =
        [canonical, heard].map(|own| Arpabet.parse(own).or_else(|_| Ipa.parse(own)).unwrap());
    rules_of(&Comparer::default().compare(&[canonical], &heard).unwrap())
}

fn words(lexicon: &Lexicon) -> Vec<&str> {
    lexicon.iter().map(|entry| entry.0).collect()
}

#[test]
fn a_comma_or_a_semicolon_may_follow_the_word() {
    let expected = Lexicon::parse("cat K AE T\nice cream\tAY S K R IY M", Arpabet).unwrap();
    for text in [
        "cat,K AE T\nice cream,AY S K R IY M",
        "CAT(1), K AE T\nICE_CREAM, AY S K R IY M",
        "Word;Phones;\r\ncat;K AE T;\r\n;;\r\nice cream ; AY S K R IY M;",
        "\"cat\",\"K AE T\"\n\"ice cream\",\"AY S K R IY M\"",
        "cat\tK\tAE\tT\nice cream\tAY S K R IY M\tnoun",
        "cat,1.0,K AE T\nice cream,0.5,AY S K R IY M",
    ] {
        assert_eq!(Lexicon::parse(text, Arpabet).unwrap(), expected, "{text}");
    }
    let britfone =
        Lexicon::parse("THINK, θ ˈɪ ŋ k\nCOSTA_RICA, k ˌɒ s t ə ɹ ˈiː k ə", Ipa).unwrap();
    assert_eq!(words(&britfone), ["think", "costa rica"]);
    assert_eq!(
        britfone.prompt("Think, Costa Rica!")[1].spelling,
        "Costa Rica"
    );
    let punctuation = Lexicon::parse(
        ",COMMA  K AA1 M AH0\n;SEMI  S EH1 M IY0\n1,000 TH AW1",
        Arpabet,
    )
    .unwrap();
    assert_eq!(words(&punctuation), [",comma", ";semi", "1,000"]);
}

#[test]
fn ipa_dict_has_lists_in_slashes_and_zero_width_joiners() {
    let text =
        "the\t/ðə, ði/\nto /tuː/, /tə/\ntable\t/tˈe\u{200D}ɪbə\u{200D}l/\nchin\t/t\u{200D}ʃˈɪn/";
    let lexicon = Lexicon::parse(text, Ipa).unwrap();
    assert_eq!(lexicon.get("the").unwrap(), [said("dh ax"), said("dh iy")]);
    assert_eq!(
        Ipa.parse_accepted("/ðə, ði/").unwrap(),
        lexicon.get("the").unwrap()
    );
    assert_eq!(lexicon.get("to").unwrap().len(), 2);
    assert_eq!(errors_in(&lexicon, "table", "T EY B AH L"), NONE);
    assert_eq!(lexicon.get("chin").unwrap(), [said("ch ih1 n")]);
}

#[test]
fn a_bad_line_is_listed_and_its_word_is_unknown() {
    let text = "cat\tk æ t\nhehe\th i h i\nhehe\th ɛ h ɛ ~ h i h i\ndog\td ɔ ɡ\nowl\t\u{329} a ʊ l\nox\tɑ k s";
    let lexicon = Lexicon::parse(text, Ipa).unwrap();
    assert_eq!(words(&lexicon), ["cat", "dog", "ox"]);
    assert_eq!(
        Vec::from_iter(lexicon.unread_lines().iter().map(|own| own.line)),
        [3, 5]
    );
    assert_eq!(lexicon.words_for(&said("aa k s")), ["ox"]);
    // In the wrong notation, most lines are bad.
    assert_eq!(Lexicon::parse(text, Arpabet).unwrap_err().line, 1);
}

#[test]
fn the_aligners_folded_glides_are_phones() {
    let text = "quick\tcʷ ɪ k\nmusic\tmʲ ʉ z ɪ k\ncute\tcʰ ʉː t\nschool\ts c ʉː ɫ\nmeet\tmʲ iː t\nonion\tɐ ɲ ə n";
    let lexicon = Lexicon::parse(text, Ipa).unwrap();
    for (word, heard, expected) in [
        ("quick", "K W IH K", None),
        ("quick", "cʷ ɪ k", None),
        ("quick", "K IH K", Some("w → 0 / k _ ih")),
        ("music", "M Y UW Z IH K", None),
        ("music", "mʲ ʉ z ɪ k", None),
        ("music", "M UW Z IH K", Some("y → 0 / m _ ux")),
        ("cute", "K UW T", Some("y → 0 / k _ ux")),
        ("school", "S K UW L", None),
        ("meet", "M IY T", None),
        ("onion", "AH N Y AH N", None),
    ] {
        assert_eq!(
            errors_in(&lexicon, word, heard),
            Vec::from_iter(expected),
            "{heard}"
        );
    }
    // Without a lexicon, on either side.
    for (folded, right, wrong) in [
        ("cʷ ɪ k", "K W IH K", "K IH K"),
        ("mʲ ʉ z ɪ k", "M Y UW Z IH K", "M UW Z IH K"),
    ] {
        assert_eq!(
            [between(folded, right), between(right, folded)],
            [NONE, NONE]
        );
        assert_eq!(
            [between(folded, wrong).len(), between(wrong, folded).len()],
            [1, 1]
        );
    }
}

#[test]
fn the_aligners_casual_variants_are_not_accepted_by_default() {
    let text = "think\tt̪ ɪ n\nthink\tt̪ ɪ ŋ k\nthink\tθ ɪ ŋ\nthink\tθ ɪ ŋ k\nthis\td̪ ɪ s\ncat\tcʰ æ\ncat\tcʰ æ t\n\
        here\tç ɪ ɹ\nhere\tɪ ɹ\nvalet\tv æ l ej\nvalet\tv æ l ej t\neither\taj ð ɚ\neither\tiː ð ɚ";
    let (taught, listed) = (
        Lexicon::parse(text, Ipa).unwrap(),
        Lexicon::parse_as_listed(text, Ipa).unwrap(),
    );
    for (word, heard) in [
        ("think", "T IH NG K"),
        ("think", "TH IH NG"),
        ("this", "D IH S"),
        ("cat", "K AE"),
        ("here", "IH R"),
    ] {
        let counts = [&taught, &listed].map(|own| errors_in(own, word, heard).len());
        assert_eq!(counts, [1, 0], "{heard}");
    }
    assert_eq!(
        ["valet", "either"].map(|own| taught.get(own).unwrap().len()),
        [2, 2]
    );
    // Someone who writes a variant into another dictionary means it.
    let own = Lexicon::parse("cat K AE1 T\ncat K AE1", Arpabet).unwrap();
    assert_eq!(own.get("cat").unwrap().len(), 2);
}

#[test]
fn one_letter_a_token_makes_whole_phones() {
    for (canonical, letters) in [
        ("L AY1 AH0 N", "l a ɪ ə n"),
        ("S IY1", "s i ː"),
        ("K AA1 R", "k ɑ ˞"),
        ("B OY1 AH0 N T", "b ˈ ɔ ɪ ə n t"),
        ("CH OW1 K", "t \u{361} ʃ o ʊ\u{32F} k ʰ"),
        ("JH AW1 L", "d ʒ a ʊ l"),
        ("D R AO1 IH0 NG", "d ɹ ɔ ɪ ŋ"),
    ] {
        assert_eq!(
            rules_of(&compare(
                Policy::default(),
                canonical,
                &Ipa.parse(letters).unwrap()
            )),
            NONE,
            "{letters}"
        );
    }
    assert_eq!(between("L EY1 K", "l a ɪ k"), ["ey → ay / l _ k"]);
    assert_eq!(Xsampa.parse("l a I t i :"), Ipa.parse("laɪtiː"));
    for apart in ["a .ɪ", "a ˈɪ", "a ɪ oʊ"] {
        assert_eq!(
            Ipa.parse(apart).unwrap().len(),
            apart.split(' ').count(),
            "{apart}"
        );
    }
    let drawing = said("d r ao ih ng");
    assert_eq!(Ipa.parse(&Ipa.render(&drawing).unwrap()), Ok(drawing));
}

#[test]
fn recognisers_tags_are_no_phones() {
    for notation in Notation::ALL {
        assert_eq!(notation.parse("<DEL>").unwrap().len(), 0);
        for pause in ["[SIL]", "[sil]", "<SIL>", "!SIL", "<pause>", "{sp}"] {
            let read = notation.parse(&format!("s <DEL> {pause} t")).unwrap();
            assert!(
                read == said("s t") && read[1].follows_pause(),
                "{notation} {pause}"
            );
        }
        assert_eq!(
            *notation.parse("[NOISE] [laughter]").unwrap(),
            [Segment::NOISE; 2]
        );
    }
    assert_eq!(segments(Ipa, "kæt[SIL]sæt"), "k æ t s æ t");
    assert_eq!(segments(Ipa, "[del]"), "d e l");
}

#[test]
fn the_odd_tokens_of_allosaurus_and_espeak_are_read() {
    assert_eq!(segments(Ipa, "b I t"), "b ɪ t");
    for (text, expected) in [
        ("onɡ5", "o ŋ˥"),
        ("ts. onɡɜ", "t͡ʂ o ŋ˧"),
        ("e̞e̞", "e̞ː"),
        ("k ɯᵝɯᵝ", "k ɯʷː"),
        ("cʰcʰ", "cʰː"),
        ("ˈa:ftɜ", "aː f t ɜ"),
        ("ˈaʊɜ", "aʊ ɜ"),
        ("n iɜ", "n i˧"),
        ("ɛnɡˈeɪdʒ", "ɛ n ɡ eɪ dʒ"),
    ] {
        assert_eq!(segments(Espeak, text), segments(Ipa, expected), "{text}");
    }
}

fn fitting(notation: Notation, text: &str) -> Option<Notation> {
    match notation.parse(text) {
        Err(ParseError::UnknownSymbol { fits, .. }) => fits,
        other => panic!("{text}: {other:?}"),
    }
}

#[test]
fn espeaks_flags_are_refused_as_ipa() {
    for text in ["(fr)tabl(en)", "ðə (en-us)tˈeɪbəl(fr)"] {
        assert_eq!(fitting(Ipa, text), Some(Espeak));
    }
    assert_eq!(segments(Espeak, "(fr)tabl(en)"), "t a b l");
    assert_eq!(Ipa.parse_accepted("(h)wɪtʃ | ɑːs(kt)").unwrap().len(), 4);
}

#[test]
fn a_raised_nasal_belongs_to_the_consonant_after_it() {
    for (joined, apart) in [
        ("liⁿda", "l i ⁿd a"),
        ("aᵐba", "a ᵐb a"),
        ("aᵑga", "a ᵑɡ a"),
        ("liⁿda", "l i ⁿ d a"),
    ] {
        assert_eq!(Ipa.parse(joined), Ipa.parse(apart));
    }
    assert_eq!(segments(Ipa, "sʌdⁿn"), "s ʌ dⁿ n");
}

#[test]
fn misakis_capitals_are_diphthongs_in_its_own_notation() {
    assert_eq!(
        [
            fitting(Ipa, "dˈA"),
            fitting(Espeak, "dˈA"),
            fitting(Ipa, "hˈI")
        ],
        [Some(Misaki); 3]
    );
    let read = segments(Misaki, "dˈA, hˈI ɡˈO ɡˈQ nˈW bˈY! pˈɪksᵊl wˈɔTəɹ ʧˈɜɹʧ");
    assert_eq!(
        read,
        "d eɪ h aɪ ɡ oʊ ɡ əʊ n aʊ b ɔɪ p ɪ k s ə l w ɔ ɾ ə ɹ tʃ ɝ tʃ"
    );
}

#[test]
fn an_extended_dictionary_keeps_its_spellings_and_its_phones() {
    let extend = |text: &str, notation, rules: &[&str]| {
        let mut set = RuleSet::new();
        for rule in rules {
            set.insert(rule.parse::<GeneralRule>().unwrap(), 0.2)
                .unwrap();
        }
        set.extend_dictionary(text, notation, 5).unwrap()
    };
    // The odds of each rule are 1 to 4. The dictionary has no flap, and writes schwa as AH0.
    let kaldi = "!SIL SIL\n<UNK> SPN\nBUTTER B AH1 T ER0\nUS AH0 S\nus AH1 S";
    let extended = extend(kaldi, Arpabet, &["t → dx / _", "er → ax / _"]);
    let expected = "!SIL 1.0 SIL\n<UNK> 1.0 SPN\nBUTTER 1.0 B AH1 T ER0\nBUTTER 0.25 B AH1 T AH0\nUS 1.0 AH0 S\nus 1.0 AH1 S\n";
    assert_eq!(extended.to_lexiconp(), expected);
    assert_eq!(
        extended.to_openfst().input_symbols,
        "<eps> 0\nAH0 1\nAH1 2\nB 3\nER0 4\nS 5\nSIL 6\nSPN 7\nT 8\n"
    );

    let aligner = extend("lake\tl ej k\nquite\tcʷ aj t", Ipa, &["ey → ay / _"]).to_lexiconp();
    assert_eq!(
        aligner,
        "lake 1.0 l ej k\nlake 0.25 l aj k\nquite 1.0 cʷ aj t\n"
    );
    let letters = extend("gay\tg e ɪ\nI\ta ɪ", Ipa, &["ey → ay / _"]).to_lexiconp();
    assert_eq!(letters, "I 1.0 a ɪ\ngay 1.0 g e ɪ\ngay 0.25 g a ɪ\n");
}
