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
                || (symbol == '<' && index > 0 && tag_length(&rest[index..]).is_some())
        };
        let length = tag_length(rest).or_else(|| Some(rest.char_indices().find(ends_here)?.0));
        at = start + length.unwrap_or(rest.len());
        Some(start..at)
    })
}

/// The length of the `<tag>` that `text` starts with.
fn tag_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix('<')?.bytes().take(16);
    let length = name
        .take_while(|&byte| byte.is_ascii_alphabetic() || byte == b'/')
        .count();
    (length > 0 && text.as_bytes().get(length + 1) == Some(&b'>')).then_some(length + 2)
}

/// A token that is not a phone.
#[derive(Clone, Copy)]
pub(super) enum Annotation {
    Pause,
    /// What a recogniser writes between any two sounds.
    Blank,
    Mark(Segment),
}

impl Annotation {
    pub(super) fn from_token(token: &str) -> Option<Self> {
        // Most tokens are phones, which their first two bytes give away.
        let [first, b'!'..=b'~', ..] = token.as_bytes() else {
            return None;
        };
        if !b"sehn<[+".contains(&first.to_ascii_lowercase()) {
            return None;
        }
        let among = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(token));
        if among(&["sil", "sp", "h#", "<sil>", "<sp>", "<s>", "</s>"]) {
            Some(Self::Pause)
        } else if among(&["<eps>", "<pad>", "[pad]", "<blank>", "<blk>"]) {
            Some(Self::Blank)
        } else if among(&["<unk>", "[unk]", "err"]) {
            Some(Self::Mark(Segment::UNRECOGNISABLE))
        } else if among(&["spn", "nsn", "<spn>", "<noise>", "+spn+", "+nsn+"]) {
            Some(Self::Mark(Segment::NOISE))
        } else {
            None
        }
    }
}
