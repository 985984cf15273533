//! The characters of words, as people type and paste them.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The form under which a word is filed: [plain](plain), and in lower case.
pub(crate) fn fold(word: &str) -> Box<str> {
    match plain(word) {
        plain if plain.is_ascii() => plain.to_ascii_lowercase().into(),
        plain => plain.to_lowercase().nfc().collect(),
    }
}

/// `word` in Unicode's form NFKC, with ASCII apostrophes and hyphens, a space for `_`, and nothing invisible.
pub(super) fn plain(word: &str) -> Cow<'_, str> {
    if word
        .bytes()
        .all(|byte| byte.is_ascii() && !matches!(byte, b'`' | b'_'))
    {
        return word.into();
    }
    let mut typed = String::with_capacity(word.len());
    for letter in word.chars().filter(|&own| !is_invisible(own)) {
        match letter {
            '_' => typed.push(' '),
            'º' | '˚' => typed.push('°'),
            _ if is_apostrophe(letter) => typed.push('\''),
            _ if is_hyphen(letter) => typed.push('-'),
            // Normalising alone would make 102 of 10², and 11/2 of 1½.
            _ if is_raised_digit(letter) => typed.extend(['^', letter]),
            '¼'..='¾' | '⅐'..='⅞' => typed.extend([' ', letter]),
            _ => typed.push(letter),
        }
    }
    let plain: String = typed
        .nfkc()
        .map(|own| if own == '⁄' { '/' } else { own })
        .collect();
    match plain.trim() {
        "" => word.into(),
        plain => plain.to_owned().into(),
    }
}

/// *Café* as *cafe*. In other scripts than the Latin one, a mark makes another letter.
pub(super) fn unaccented(word: &str) -> Option<String> {
    if word.is_ascii() {
        return None;
    }
    let mut plain = String::new();
    for letter in fold(word).nfd().filter(|&own| !is_combining_mark(own)) {
        match letter {
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            _ => plain.push(letter),
        }
    }
    plain.is_ascii().then_some(plain)
}

/// Symbols that are read aloud count, so that they are reported when they cannot be read.
pub(super) fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() && letter != 'ʼ'
        || !letter.is_ascii() && is_combining_mark(letter) && !is_invisible(letter)
        || "&%+=@$€£¥₹¢°℃℉×÷±§＄％＆".contains(letter)
}

pub(super) fn is_apostrophe(letter: char) -> bool {
    matches!(
        letter,
        '\'' | '’' | '‘' | '‛' | 'ʼ' | '´' | '`' | '′' | '＇'
    )
}

/// The en dash and the minus sign count, since people use them for each other.
pub(super) fn is_hyphen(letter: char) -> bool {
    matches!(letter, '-' | '\u{2010}'..='\u{2013}' | '−' | '－')
}

pub(super) fn is_raised_digit(letter: char) -> bool {
    matches!(letter, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹')
}

/// The soft hyphen, zero-width characters, marks of direction and variation selectors.
pub(super) fn is_invisible(letter: char) -> bool {
    matches!(
        letter,
        '\u{AD}' | '\u{34F}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}'
    )
}
