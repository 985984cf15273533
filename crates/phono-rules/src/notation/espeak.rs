//! What espeak-ng, and the recognisers trained on its output, write besides the IPA.

/// The IPA for the espeak spelling at byte `at` of `token`, and that spelling's length. `None`
/// where the text is plain IPA.
pub(super) fn next(token: &str, at: usize) -> Option<(&'static str, usize)> {
    let (before, rest) = token.split_at(at);
    if let Some(length) = language_switch(rest) {
        return Some((".", length));
    }
    let stem = before.trim_start_matches(['ˈ', 'ˌ']);
    // After a whole word, a dot or a quotation mark is punctuation that phonemizer has kept.
    let follows_one_letter = stem.chars().nth(1).is_none() && !stem.is_empty();
    // Mandarin's final *-ong* is named after its spelling.
    if let Some(tone) = rest.strip_prefix("nɡ")
        && before.ends_with('o')
        && (tone == "ɜ"
            || tone.starts_with(|own: char| own.is_ascii_digit())
            || stem == "o" && tone.is_empty())
    {
        return Some(("ŋ", "nɡ".len()));
    }
    let ipa = match rest.as_bytes() {
        // Mandarin's aspirates, as tokens of their own.
        b"h" if ["p", "t", "k", "ts", "ts.", "tɕ", "tʃ"].contains(&stem) => "ʰ",
        [b'?', b'?', ..] => return Some(("ʔ", 2)),
        // Where espeak has no IPA for a phoneme, its own ASCII name comes through.
        [b's', b'.', ..] if matches!(stem, "" | "t") => return Some(("ʂ", 2)),
        [b't', b'.', ..] if stem.is_empty() => return Some(("ʈ", 2)),
        [b'd', b'.', ..] if stem.is_empty() => return Some(("ɖ", 2)),
        [b'r', b'.', ..] if stem.is_empty() => return Some(("ɽ", 2)),
        [b'.', ..] if follows_one_letter => "\u{323}",
        [b'[', ..] if at > 0 => "\u{32A}",
        [b'^', ..] => "ʲ",
        [b'"', ..] if follows_one_letter => "\u{308}",
        [b'?'] | [b'?', b'"' | b'!', ..] if !stem.is_empty() => ".",
        [b'?', ..] => "ʔ",
        [b'`', ..] => "ʼ",
        // A short one is misaki's `eɪ`.
        [b'A', ..] if rest[1..].starts_with([':', 'ː', '~', '\u{303}']) => "ɑ",
        [b'S', ..] => "ʃ",
        [b'Z', ..] => "ʒ",
        [b'N', ..] => "ŋ",
        [b'X', ..] => "χ",
        // Tone numbers, kept as the pitch levels with the same numbers.
        [b'1', ..] => "˩",
        [b'2', ..] => "˨",
        [b'3', ..] => "˧",
        [b'4', ..] => "˦",
        [b'5', ..] => "˥",
        [b'6', ..] => "˥˩",
        [b'7', ..] => "˥˨",
        // Its own stress marks, pauses and punctuation.
        [b',' | b';' | b'!' | b'%' | b'=' | b'"', ..] => ".",
        _ if rest.starts_with(['“', '”', '—', '…']) => return Some((".", '—'.len_utf8())),
        // The third tone's digit is turned into IPA as if it were the vowel `3`.
        _ if rest == "ɜ" && is_mandarin_final(stem) => {
            return Some(("˧", rest.len()));
        }
        _ => return None,
    };
    Some((ipa, 1))
}

fn is_mandarin_final(stem: &str) -> bool {
    let vowels = ["nɡ", "ŋ", "n", "r", ".", "\u{32A}"]
        .into_iter()
        .find_map(|coda| stem.strip_suffix(coda))
        .unwrap_or(stem);
    !vowels.is_empty() && vowels.chars().all(|own| "aeiouyɑəɛæ".contains(own))
}

/// The length of a flag such as `(en)` or `(en-us)` at the start of `text`.
pub(super) fn language_switch(text: &str) -> Option<usize> {
    let name = text.strip_prefix('(')?.bytes().take(16);
    let length = name
        .take_while(|&byte| byte.is_ascii_lowercase() || byte == b'-')
        .count();
    (length >= 2 && text.as_bytes().get(length + 1) == Some(&b')')).then_some(length + 2)
}
