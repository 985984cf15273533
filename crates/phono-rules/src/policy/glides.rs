//! Glides that a transcription folds into the consonant before them, as the Montreal Forced
//! Aligner's does: *quick* is `cʷ ɪ k`, and *music* is `mʲ ʉ z ɪ k`.

use super::site::{Site, Sound};
use crate::Phoneme::{self, *};
use crate::{Diacritic, Phone};

fn is_palatal(phone: Phone) -> bool {
    phone.has(Diacritic::Palatalised) || "cɟçɲʎ".contains(phone.first_letter().symbol())
}

/// The glide that `phone` surely holds before `next`. The next vowel may account for its colouring,
/// and a spelling can rule that out.
pub(crate) fn folded_glide(
    phone: Phone,
    next: Option<Phone>,
    spelling: Option<&str>,
) -> Option<Phoneme> {
    let is_labialised = phone.has(Diacritic::Labialised);
    if !is_labialised && !is_palatal(phone) {
        return None;
    }
    let next = next.filter(|own| own.is_vowel())?;
    let word = spelling
        .unwrap_or_default()
        .to_lowercase()
        .replace("ou", "oo");
    let is_spelled = |ways: &[&str]| ways.iter().any(|own| word.contains(own));
    let (consonant, vowel) = (phone.nearest_english(), next.first_letter().symbol());
    if is_labialised {
        let is_rounded = "ʉuʊoɔɒ".contains(vowel);
        let holds = matches!(consonant, P | T | K | G | V)
            && (!is_rounded || is_spelled(&["qu", "gu", "w", "oi"]));
        return holds.then_some(W);
    }
    let is_back = "ʉuʊəɜɒ".contains(vowel) && next.letter_count() == 1;
    let holds = match consonant {
        P | B | M | F | V => is_back && (spelling.is_none() || is_spelled(&["u", "ew", "i"])),
        K | G | Hh => is_back && is_spelled(&["u", "ew"]),
        N => vowel == 'ə' && is_spelled(&["nia", "nio", "nie", "ny", "nu"]),
        L => vowel == 'ə' && is_spelled(&["lia", "lio", "lie", "lya", "lu"]),
        _ => false,
    };
    holds.then_some(Y)
}

/// Whether the site is a glide that the other side may hold in the consonant before.
pub(super) fn is_folded(site: &Site<'_>) -> bool {
    let (glide, host, next) = match (site.target, site.said) {
        (Sound::Is(glide @ (W | Y)), Sound::Gap) => {
            (glide, site.heard_before(), site.heard_after())
        }
        (Sound::Gap, Sound::Is(glide @ (W | Y))) => {
            (glide, site.edit.rule.left(), site.edit.rule.right())
        }
        _ => return false,
    };
    let holds = |host: Phone| {
        if glide == W {
            host.has(Diacritic::Labialised)
        } else {
            is_palatal(host)
        }
    };
    // A front vowel makes a consonant palatal by itself.
    let is_front = |next: Phone| glide == Y && "iɪ".contains(next.first_letter().symbol());
    host.is_some_and(holds) && next.is_some_and(|next| next.is_vowel() && !is_front(next))
}

/// Whether one side of a pair of like consonants holds a glide that the other side lacks.
pub(super) fn differs(site: &Site<'_>, target: Phone, said: Phone) -> bool {
    let sides = [(target, site.edit.rule.right()), (said, site.heard_after())];
    let lacks = |(own, next): (Phone, Option<Phone>), (other, after): (Phone, Option<Phone>)| {
        folded_glide(own, next, site.word.context.spelling).is_some_and(|glide| {
            let may_hold = if glide == W {
                other.has(Diacritic::Labialised)
            } else {
                is_palatal(other)
            };
            !may_hold && after.map(Phone::nearest_english) == next.map(Phone::nearest_english)
        })
    };
    lacks(sides[0], sides[1]) || lacks(sides[1], sides[0])
}
