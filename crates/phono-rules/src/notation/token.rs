//! Tokens, and the marks and pauses that every notation shares.

use std::ops::Range;

use crate::Segment;

/// The byte ranges between separators. A tag such as `<pad>` is a token even without them.
pub(super) fn tokens(
    text: &str,
    is_separator: impl Fn(char) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(|symbol| !is_separator(symbol))?;
        let rest = &text[start..];
        let ends_here = |&(index, symbol): &(usize, char)| {
            is_separator(symbol)
                || (matches!(symbol, '<' | '[')
                    && index > 0
                    && tag_length(&rest[index..]).is_some())
        };
        let length = tag_length(rest).or_else(|| Some(rest.char_indices().find(ends_here)?.0));
        at = start + length.unwrap_or(rest.len());
        Some(start..at)
    })
}

/// The length of the `<tag>` or the `[TAG]` that `text` starts with.
fn tag_length(text: &str) -> Option<usize> {
    let close = match text.bytes().next()? {
        b'<' => b'>',
        b'[' => b']',
        _ => return None,
    };
    let length = (text.bytes().skip(1).take(16))
        .take_while(|&byte| byte.is_ascii_alphabetic() || byte == b'/')
        .count();
    let tag = text
        .get(..length + 2)
        .filter(|tag| length > 0 && tag.as_bytes()[length + 1] == close)?;
    // Square brackets also enclose phones.
    (close == b'>' || Annotation::from_token(tag).is_some()).then_some(tag.len())
}

/// A token that is not a phone.
#[derive(Clone, Copy)]
pub(super) enum Annotation {
    Pause,
    /// What a recogniser writes between any two sounds, or an annotator for one that was left out.
    Blank,
    Mark(Segment),
}

impl Annotation {
    pub(super) fn from_token(token: &str) -> Option<Self> {
        // Most tokens are phones, which their first two bytes give away.
        let [first, b'!'..=b'~', ..] = token.as_bytes() else {
            return None;
        };
        if !b"sehn<[{+!".contains(&first.to_ascii_lowercase()) {
            return None;
        }
        let (name, is_tag) = match token.as_bytes() {
            [b'<', .., b'>'] | [b'{', .., b'}'] | [b'+', .., b'+'] => {
                (&token[1..token.len() - 1], true)
            }
            // `[del]` and `[S]` may be phones.
            [b'[', name @ .., b']'] => {
                let is_capital = name.len() > 2 && name.iter().all(u8::is_ascii_uppercase);
                let is_tag = is_capital || name.len() > 3 || matches!(name, b"pad" | b"unk");
                (&token[1..token.len() - 1], is_tag)
            }
            [b'!', ..] => (&token[1..], false),
            _ => (token, false),
        };
        let among = |anywhere: &[&str], as_tags: &[&str]| {
            let mut names = anywhere.iter().chain(as_tags.iter().filter(|_| is_tag));
            names.any(|own| own.eq_ignore_ascii_case(name))
        };
        if among(
            &["sil", "sp", "h#"],
            &[
                "silence", "pau", "pause", "s", "/s", "bos", "eos", "sos", "sos/eos",
            ],
        ) {
            Some(Self::Pause)
        } else if among(&[], &["eps", "pad", "blank", "blk", "del"]) {
            Some(Self::Blank)
        } else if among(&["err"], &["unk"]) {
            Some(Self::Mark(Segment::UNRECOGNISABLE))
        } else if among(
            &["spn", "nsn"],
            &["noise", "laugh", "laughter", "cough", "breath"],
        ) {
            Some(Self::Mark(Segment::NOISE))
        } else {
            None
        }
    }
}
