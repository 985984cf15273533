//! British English as the target, in the symbols of Britfone and of the Montreal Forced Aligner.

use phono_rules::Notation::{Arpabet, Espeak, Ipa};
use phono_rules::{Accent, Comparer, Lexicon, Policy};

use crate::{NONE, rules_of};

fn british() -> Comparer {
    Comparer::new(Policy::native(Accent::BRITISH))
}

fn errors(word: &str, canonical: &str, heard: &str) -> Vec<String> {
    let heard = Arpabet
        .parse(heard)
        .or_else(|_| Espeak.parse(heard))
        .unwrap();
    rules_of(
        &british()
            .compare_in(&[Ipa.parse(canonical).unwrap()], &heard, word)
            .unwrap(),
    )
}

#[test]
fn what_british_speakers_say_is_left_alone() {
    for (word, canonical, heard) in [
        ("here", "h ˈɪə", "hˈiə"),
        ("here", "ç ɪ ə", "hˈiə"),
        ("chair", "tʃ ɛː", "tʃˈeə"),
        ("chair", "tʃ ˈɛə", "tʃˈɛː"),
        ("sure", "ʃ ˈɔː", "ʃˈʊə"),
        ("poor", "p ˈʊə", "pˈɔː"),
        ("one", "w ˈɐ n", "wˈɒn"),
        ("after", "ˈɑː f t ə", "ˈaftə"),
        ("salt", "s ˈɔː l t", "sˈɒlt"),
        ("tune", "t j ˈuː n", "tʃˈuːn"),
        ("actual", "a k tʲ ʉ ə ɫ", "ˈaktʃuːəl"),
        ("drawing", "d ɹ ˈɔː ɪ ŋ", "dɹˈɔːɹɪŋ"),
        ("moment", "m əw m ɛ n t", "mˈəʊmənt"),
        ("every", "ɛ v ɹ i", "ˈɛvɹɪ"),
        ("military", "mʲ ɪ ʎ ɪ tʲ ɹ i", "mˈɪlɪtəɹi"),
        ("handsome", "h ˈæ n s ə m", "hˈandsəm"),
        ("law", "l ɒː", "lˈɔː"),
        // ARPAbet does not say which open vowel it has.
        ("lot", "l ˈɒ t", "L AA T"),
    ] {
        assert_eq!(errors(word, canonical, heard), NONE, "{word}");
    }
}

#[test]
fn learners_errors_are_still_errors() {
    for (word, canonical, heard) in [
        ("cot", "k ˈɒ t", "kˈɔːt"),
        ("caught", "kʰ ɒː t", "kˈɒt"),
        ("cart", "k ˈɑː t", "kˈɒt"),
        ("cart", "k ˈɑː t", "kˈat"),
        ("cat", "kʰ a t", "kˈɑːt"),
        ("sheep", "ʃ iː p", "ʃˈɪp"),
        ("ship", "ʃ ɪ p", "ʃˈiːp"),
        ("sleeping", "s ʎ iː pʲ ɪ ŋ", "slˈɪpɪŋ"),
        ("full", "f ˈʊ l", "fˈuːl"),
        ("cut", "k ˈɐ t", "kˈɒt"),
        ("hair", "h ɛː", "hˈeɪ"),
        ("here", "h ˈɪə", "hˈeə"),
        ("country", "k ˈɐ n t ɹ i", "kˈʌntəɹi"),
        ("door", "d ˈɔː", "dˈʊə"),
    ] {
        assert_ne!(errors(word, canonical, heard), NONE, "{word}");
    }
}

#[test]
fn a_centring_diphthong_and_a_linking_r_stay_with_their_word() {
    let lexicon = Lexicon::parse(
        "THERE, ð ˈɛə\nWAS, w ˈɒ z\nBEER, b ˈɪə\nIN, ˈɪ n\nHERE, h ˈɪə",
        Ipa,
    )
    .unwrap();
    let heard = Espeak.parse("ðeəwˌɒz bˈiəɹ ɪn hˈiə").unwrap();
    let utterance = british()
        .compare_utterance("There was beer in here.", &lexicon, &heard)
        .unwrap();
    assert_eq!(
        Vec::from_iter(utterance.words.iter().map(|own| own.span.len())),
        [3, 3, 4, 2, 3]
    );
    assert!(
        utterance
            .words
            .iter()
            .all(|own| own.comparison().unwrap().errors().is_empty())
    );
}
