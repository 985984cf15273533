//! What misaki, the Kokoro synthesiser's phonemiser, writes for English besides the IPA.

/// The IPA for the misaki spelling that `rest` starts with, and that spelling's length. `None`
/// where the text is plain IPA.
pub(super) fn next(rest: &str) -> Option<(&'static str, usize)> {
    const SPELLINGS: [(&str, &str); 9] = [
        ("A", "e\u{361}ɪ"),
        ("I", "a\u{361}ɪ"),
        ("O", "o\u{361}ʊ"),
        ("Q", "ə\u{361}ʊ"),
        ("W", "a\u{361}ʊ"),
        ("Y", "ɔ\u{361}ɪ"),
        ("T", "ɾ"),
        ("ᵊ", "ə"),
        ("ɜɹ", "ɝ"),
    ];
    let spelled = SPELLINGS.into_iter().find(|own| rest.starts_with(own.0));
    let punctuation = || {
        let mark = rest
            .chars()
            .next()
            .filter(|&own| ",;:!?\"“”—…".contains(own))?;
        Some((".", mark.len_utf8()))
    };
    spelled
        .map(|(own, ipa)| (ipa, own.len()))
        .or_else(punctuation)
}
