//! What to call each English sound, and how to make it, for someone who reads no phonetic symbols.

use phono_rules::Phoneme::{self, *};
use phono_rules::{Backness, Features, Height, Manner, Phone, Place};

/// What stands before the name of a sound that is only near an English one.
pub(super) const LIKE: &str = "something like ";

/// Names a sound by a word that has it: "the y of “yes”". A sound that English lacks is described, or
/// likened to the nearest English one.
///
/// ```
/// use gradation_models::key_word;
///
/// assert_eq!(key_word("j".parse()?), "the y of “yes”");
/// assert_eq!(key_word("ʔ".parse()?), "a catch in the throat");
/// assert_eq!(key_word("ɸ".parse()?), "something like the f of “fish”");
/// # Ok::<(), phono_rules::ParseError>(())
/// ```
pub fn key_word(phone: Phone) -> String {
    let phoneme = phone.nearest_english();
    let (letters, word) = match phone.features() {
        Features::Consonant(own) => match (own.manner, own.place) {
            (Manner::Tap, _) => return "a quick tap of the tongue".into(),
            (Manner::Plosive, Place::Glottal) => return "a catch in the throat".into(),
            (Manner::Fricative, Place::Velar | Place::Uvular) => {
                return "a scraping sound in the throat".into();
            }
            _ => entry(phoneme).0,
        },
        // British dictionaries tell these from the vowels that CMUdict has for them.
        Features::Vowel(own) => match (own.glide.map(|end| end.backness), own.quality) {
            (Some(Backness::Central), start) => {
                return match start.height {
                    _ if start.rounded => "the vowel of “tour”",
                    Height::Close | Height::NearClose => "the vowel of “near”",
                    _ => "the vowel of “hair”",
                }
                .into();
            }
            (None, start) if phoneme == Aa && start.rounded => ("vowel", "hot"),
            _ => entry(phoneme).0,
        },
    };
    let likeness = if is_english(phone) { "" } else { LIKE };
    format!("{likeness}the {letters} of “{word}”")
}

/// Whether a phone is one of English, apart from its details.
pub(super) fn is_english(phone: Phone) -> bool {
    phone.broad().arpabet().or(phone.bare().arpabet()).is_some()
}

/// How to make a sound, wherever it stands in a word.
pub(super) const fn gesture(phoneme: Phoneme) -> &'static str {
    entry(phoneme).1
}

/// The key word and its letters, and the gesture. A key word has its sound in both accents.
#[rustfmt::skip]
const fn entry(phoneme: Phoneme) -> ((&'static str, &'static str), &'static str) {
    match phoneme {
        Aa => (("a", "father"), "open the mouth wide, with the tongue low and the lips relaxed"),
        Ae => (("vowel", "cat"), "open the jaw wide, with the tongue low and forward and the lips spread"),
        Ah => (("vowel", "cup"), "keep it short, with the mouth half open and the tongue and lips relaxed"),
        Ao => (("vowel", "saw"), "drop the jaw, pull the tongue back and round the lips a little"),
        Aw => (("vowel", "now"), "start with the mouth wide open, then close it and round the lips towards “oo”"),
        Ax => (("weak a", "about"), "make it short and weak, with the mouth relaxed"),
        Ay => (("vowel", "my"), "start with the mouth wide open, then close it towards “ee”"),
        Eh => (("vowel", "bed"), "keep it short and steady, with the mouth half open and the tongue forward"),
        Er => (("vowel", "bird"), "keep the mouth nearly closed, and curl or bunch the tongue back for the whole vowel"),
        Ey => (("vowel", "day"), "start with the mouth half open and the tongue forward, then glide towards “ee”"),
        Ih => (("vowel", "sit"), "keep it short, with the mouth nearly closed and the tongue forward but relaxed"),
        Iy => (("vowel", "see"), "spread the lips as in a smile, with the tongue high and forward"),
        Ow => (("vowel", "go"), "start with the mouth half open, then round the lips tighter towards “oo”"),
        Oy => (("vowel", "boy"), "start with rounded lips, then spread them towards “ee”"),
        Uh => (("vowel", "book"), "keep it short, with the tongue back and the lips loosely rounded"),
        Uw => (("vowel", "food"), "push the lips forward into a small circle, with the tongue high and back"),
        B => (("b", "boy"), "close the lips, then open them with the voice on"),
        Ch => (("ch", "chair"), "stop the air as for a t, then let it out as “sh”, with breath only"),
        D => (("d", "day"), "press the tongue tip to the ridge behind the top teeth, then release it with the voice on"),
        Dh => (("th", "this"), "put the tongue tip lightly between the teeth, and let the air flow with the voice on"),
        F => (("f", "fish"), "rest the top teeth on the lower lip, and blow"),
        G => (("g", "go"), "stop the air with the back of the tongue, then release it with the voice on"),
        Hh => (("h", "hat"), "breathe out gently through an open mouth, as if to mist a mirror"),
        Jh => (("j", "jump"), "stop the air as for a d, then let it out with a buzz, lips pushed forward"),
        K => (("k", "key"), "stop the air with the back of the tongue, then release it with breath only"),
        L => (("l", "leg"), "press the tongue tip to the ridge behind the top teeth, and let the air pass its sides"),
        M => (("m", "man"), "close the lips, and hum through the nose"),
        N => (("n", "no"), "press the tongue tip to the ridge behind the top teeth, and hum through the nose"),
        Ng => (("ng", "sing"), "raise the back of the tongue and hum through the nose, with the tip kept down"),
        P => (("p", "pen"), "close the lips, then open them with breath only"),
        R => (("r", "red"), "curl or bunch the tongue back, without touching the roof of the mouth"),
        S => (("s", "sun"), "hold the tongue tip just behind the top teeth, and hiss"),
        Sh => (("sh", "shoe"), "draw the tongue back a little, push the lips forward and blow"),
        T => (("t", "top"), "press the tongue tip to the ridge behind the top teeth, then release it with breath only"),
        Th => (("th", "thin"), "put the tongue tip lightly between the teeth, and blow"),
        V => (("v", "van"), "rest the top teeth on the lower lip, and let the air flow with the voice on"),
        W => (("w", "wet"), "round the lips tightly, off the teeth, then open them into the vowel"),
        Y => (("y", "yes"), "start from a quick “ee”, and glide into the vowel without touching the roof of the mouth"),
        Z => (("z", "zoo"), "hold the tongue tip just behind the top teeth, and buzz like a bee"),
        Zh => (("s", "measure"), "say “sh” with the voice on, so that it buzzes"),
    }
}
