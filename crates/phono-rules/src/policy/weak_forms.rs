//! The weak and strong forms of English function words.

use super::Leniency;
use super::site::Site;
use super::site::Sound::{Gap, Is, Named};
use crate::Phone;
use crate::Phoneme::{self, *};

/// The vowels that a function word may have, and the consonants that it may lose.
fn forms(spelling: &str) -> Option<(&'static [Phoneme], &'static [Phoneme])> {
    let word = spelling.trim_matches(|letter: char| !letter.is_alphanumeric());
    let mut buffer = [0; 6];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    Some(match &*lower {
        b"a" => (&[Ax, Ey], &[]),
        b"the" => (&[Ax, Ih, Iy], &[]),
        b"am" | b"an" | b"as" | b"at" | b"shall" | b"than" | b"that" => (&[Ax, Ae], &[]),
        b"can" => (&[Ax, Ae, Eh], &[]),
        b"and" => (&[Ax, Ae, Eh], &[D]),
        b"had" | b"has" | b"have" => (&[Ax, Ae], &[Hh]),
        b"be" | b"me" | b"she" | b"we" => (&[Ih, Iy], &[]),
        b"been" => (&[Ax, Ih, Iy], &[]),
        b"he" => (&[Ih, Iy], &[Hh]),
        b"him" | b"his" => (&[Ax, Ih], &[Hh]),
        b"her" => (&[Er], &[Hh]),
        b"who" => (&[Uh, Uw], &[]),
        b"but" | b"does" | b"some" | b"us" => (&[Ax, Ah], &[]),
        b"just" | b"must" => (&[Ax, Ah], &[T]),
        b"could" | b"should" | b"would" => (&[Ax, Uh], &[]),
        b"do" | b"to" | b"you" => (&[Ax, Uh, Uw], &[]),
        b"from" | b"was" | b"what" => (&[Ax, Ah, Aa], &[]),
        b"of" => (&[Ax, Ah, Aa], &[V]),
        b"them" => (&[Ax, Eh], &[Dh]),
        b"will" => (&[Ax, Ih], &[]),
        b"are" => (&[Ax, Er, Aa], &[]),
        b"for" | b"nor" | b"or" => (&[Ax, Er, Ao], &[]),
        b"your" => (&[Ax, Er, Ao, Uh], &[]),
        b"there" | b"their" => (&[Ax, Er, Eh], &[]),
        b"our" => (&[Aa, Aw], &[]),
        _ => return None,
    })
}

pub(super) fn excuse(site: &Site<'_>) -> Option<Leniency> {
    let (vowels, droppable) = forms(site.word.context.spelling?)?;
    let is_er = |phone: Option<Phone>| phone.is_some_and(|own| own.nearest_english() == Er);
    let target = site.edit.rule.target().map(Phone::nearest_english);
    let native = match (target, site.said) {
        // *For* as `f er`, or the other way round: the r is in the vowel.
        (Some(R), Gap) => vowels.contains(&Er) && is_er(site.heard_before()),
        (Some(R), Is(Er) | Named("axr")) => vowels.contains(&Er),
        (None, Is(R)) => vowels.contains(&Er) && site.left == Some(Er),
        // The strong form, where only a weak one is listed.
        (None, Is(first @ (Hh | Dh))) => {
            droppable.contains(&first)
                && site.left.is_none()
                && site.edit.heard == 0
                && site.right.is_some_and(|own| own != first)
        }
        (None, Is(last)) => {
            let ends_word = site.right.is_none() && site.heard_after().is_none();
            droppable.contains(&last) && ends_word && site.left.is_some_and(|own| own != last)
        }
        (Some(Er), Is(R)) => site.left == Some(Aw),
        (Some(vowel), Gap) if vowel.is_vowel() => {
            vowels.contains(&Ax)
                && site.heard_after().is_some_and(|next| {
                    is_er(Some(next)) && site.right == Some(R)
                        || matches!(site.right, Some(L | M | N))
                            && site.right == Some(next.nearest_english())
                })
        }
        (Some(V), Gap) => {
            droppable.contains(&V) && site.after().is_none_or(|next| !next.is_vowel())
        }
        // *To* after a vowel, which is taken on trust where the word before is not given.
        (Some(T), Named("dx")) => site.before().is_none() && site.heard_after().is_some(),
        (Some(T), Gap) => {
            droppable.contains(&T) && site.after().is_none_or(|next| !next.is_vowel())
        }
        (Some(consonant), Gap) => droppable.contains(&consonant) && !site.word.heard.is_empty(),
        (Some(vowel), _) if vowel.is_vowel() => {
            let keeps_r = vowel != Er
                || site
                    .heard_after()
                    .is_some_and(|next| next.nearest_english() == R);
            match site.said {
                Is(Er) | Named("axr") => vowels.contains(&Er),
                _ if site.said_schwa() && vowels.contains(&Ax) => keeps_r,
                Is(said) => vowels.contains(&said) && keeps_r,
                Named("a") => !site.accent.rhotic && vowels.contains(&Ae),
                _ => false,
            }
        }
        _ => false,
    };
    native.then_some(Leniency::WeakForm)
}
