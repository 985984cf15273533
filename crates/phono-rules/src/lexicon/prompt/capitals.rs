//! Words in capitals: initialisms, codes and Roman numerals.

use std::sync::LazyLock;

use super::numbers::{self, Readings, then};
use crate::{Notation, Pronunciation};

/// The longest run of letters that is spelled out.
const MAX_LETTERS: usize = 6;

/// The pronunciations of a capital's name. Lexicons lack them, or mix them with words such as *a*.
pub(super) fn letter_name(word: &str) -> Option<&'static [Pronunciation]> {
    static NAMES: LazyLock<Vec<Vec<Pronunciation>>> = LazyLock::new(|| {
        let names = "EY1,B IY1,S IY1,D IY1,IY1,EH1 F,JH IY1,EY1 CH,AY1,JH EY1,K EY1,EH1 L,EH1 M,EH1 N,OW1,P IY1,\
            K Y UW1,AA1 R,EH1 S,T IY1,Y UW1,V IY1,D AH1 B AH0 L Y UW0,EH1 K S,W AY1,Z IY1|Z EH1 D";
        names
            .split(',')
            .flat_map(|own| Notation::Arpabet.parse_accepted(own))
            .collect()
    });
    match *word.as_bytes() {
        [letter @ b'A'..=b'Z'] => Some(&NAMES[usize::from(letter - b'A')]),
        _ => None,
    }
}

pub(super) fn is_capitals(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|own| own.is_ascii_uppercase())
}

/// Capitals one by one.
pub(super) fn spelled(word: &str) -> Option<Readings> {
    let letters = word.chars().flat_map(|own| [own, ' ']);
    (is_capitals(word) && word.len() <= MAX_LETTERS).then(|| vec![letters.collect()])
}

/// Whether capitals can only be spelled out. *NATO* may be said as a word, and *NHS* and *ESL* cannot.
pub(super) fn is_initialism(word: &str) -> bool {
    const ONSETS: &str = "BL BR CH CHR CL CR DR DW FL FR GH GL GN GR KH KL KN KR PH PHR PL PR PS RH SC SCH SCR SH SHR \
        SK SL SM SN SP SPL SPR SQ ST STR SW TH THR TR TW WH WR";
    let is_vowel = |letter: char| "AEIOUY".contains(letter);
    let Some(first) = word.find(is_vowel) else {
        return true;
    };
    let has_onset = first < 2 || ONSETS.split(' ').any(|own| own == &word[..first]);
    !has_onset
        || word.len() < 3
        || word.len() == 3 && first == 0 && !word.ends_with(is_vowel)
        || word.chars().all(is_vowel)
}

/// Capitals with full stops, digits or ampersands: *U.N.D.P.*, *H2O*, *B12*, *R&D*.
pub(super) fn code(word: &str) -> Option<Readings> {
    let runs = word.as_bytes().chunk_by(|a, b| {
        a.is_ascii_digit() && b.is_ascii_digit()
            || a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
    });
    let runs: Vec<&str> = runs
        .take(2 * MAX_LETTERS + 1)
        .map(str::from_utf8)
        .collect::<Result<_, _>>()
        .ok()?;
    if !(2..=2 * MAX_LETTERS).contains(&runs.len()) || !runs.iter().any(|run| is_capitals(run)) {
        return None;
    }
    let is_dotted = word.contains('.');
    runs.into_iter().try_fold(vec![String::new()], |said, run| {
        let own = match run {
            "." => return Some(said),
            "&" => vec!["and".to_owned()],
            _ if is_dotted && run.len() > 1 => return None,
            _ if is_capitals(run) => spelled(run).filter(|_| is_initialism(run))?,
            _ => numbers::label(run).filter(|_| !is_dotted)?,
        };
        Some(then(&said, &own))
    })
}

/// The value of a Roman numeral in its usual form.
pub(super) fn roman(word: &str) -> Option<u32> {
    const PLACES: [[&str; 9]; 4] = [
        ["M", "MM", "MMM", "MMM", "MMM", "MMM", "MMM", "MMM", "MMM"],
        ["C", "CC", "CCC", "CD", "D", "DC", "DCC", "DCCC", "CM"],
        ["X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC"],
        ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"],
    ];
    let (mut rest, mut value) = (word, 0);
    for digits in PLACES {
        let written = (1..).zip(digits).filter(|own| rest.starts_with(own.1));
        let (digit, letters) = written
            .min_by_key(|own| usize::MAX - own.1.len())
            .unwrap_or((0, ""));
        (rest, value) = (&rest[letters.len()..], 10 * value + digit);
    }
    (rest.is_empty() && value > 0).then_some(value)
}

/// Whether a numeral after this folded word numbers it: *Act X*, *World War I*.
pub(super) fn is_numbered(word: &str) -> bool {
    let words = "act annex appendix article book bowl canto category chapter class division episode figure grade \
        level mark part phase psalm round scene section stage table title type vol volume war";
    words.split(' ').any(|own| own == word)
}

/// Whether this folded word is a ruler's name, after which *I* may be *the first*.
pub(super) fn is_ruler(word: &str) -> bool {
    let names = "alexander catherine charles constantine darius edward elizabeth ferdinand francis frederick george \
        henry isabella james john leopold louis mary napoleon nicholas paul peter philip richard william";
    names.split(' ').any(|own| own == word)
}
