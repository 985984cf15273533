//! What a token stands for where it is, besides any entry of its own.

use super::numbers::{self, Readings, then};
use super::tokens::Token;
use super::{amounts, capitals};

/// A word with the two before it and the one after, as far as no punctuation parts them.
pub(super) struct Place<'a> {
    pub word: &'a Token<'a>,
    pub before: [Option<&'a Token<'a>>; 2],
    pub after: Option<&'a Token<'a>>,
    /// Whether the whole prompt is in capitals, so that they tell nothing.
    pub is_shouted: bool,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The month that a folded word names, in full or in short.
fn month(word: &str) -> Option<&'static str> {
    let is_named = |month: &&str| {
        *month == word || (word.len() == 3 || word == "sept") && month.starts_with(word)
    };
    MONTHS.into_iter().find(is_named)
}

fn list(readings: &str) -> Readings {
    readings.split('|').map(String::from).collect()
}

fn is_number(token: &Token<'_>) -> bool {
    token
        .folded
        .trim_end_matches('°')
        .ends_with(|own: char| own.is_ascii_digit())
}

/// Whether an amount between these words may describe the second: *a $5 bill*, *100m race*.
fn is_attributive(before: Option<&Token<'_>>, after: Option<&Token<'_>>) -> bool {
    let is_among =
        |words: &str, token: &Token<'_>| words.split(' ').any(|own| *own == *token.folded);
    let no_nouns = "a an and at but by each for from in is more of on or per the to today was with";
    before.is_some_and(|own| is_among("a an the this that my your his her its our their", own))
        || after.is_some_and(|own| !is_among(no_nouns, own))
}

impl Place<'_> {
    /// The readings that the neighbours call for. They come before the word's own entry.
    pub fn in_context(&self) -> Option<Readings> {
        self.day()
            .or_else(|| self.unit())
            .or_else(|| self.numeral())
    }

    /// The readings that the word has anywhere.
    pub fn alone(&self, is_listed: bool) -> Option<Readings> {
        let (word, plain) = (&*self.word.folded, self.word.plain());
        if let Some(readings) = self.abbreviation() {
            return Some(readings);
        }
        if capitals::is_capitals(&plain) {
            // *IT* may be either. Of an unknown *ZORB*, nobody can say.
            let may_be_spelled = match (is_listed, self.is_shouted) {
                (true, is_shouted) => !is_shouted && (2..=4).contains(&plain.len()),
                (false, false) => capitals::is_initialism(&plain),
                (false, true) => {
                    plain.len() == 1 || !plain.contains(['A', 'E', 'I', 'O', 'U', 'Y'])
                }
            };
            return capitals::spelled(&plain).filter(|_| may_be_spelled);
        }
        if is_listed {
            return None;
        }
        let number =
            amounts::readings(word, is_attributive(self.before[0], self.after)).map(|own| {
                // *2 ½*
                let is_mixed = word.contains('/') && self.before[0].is_some_and(is_number);
                if is_mixed {
                    then(&["and", ""], &own)
                } else {
                    own
                }
            });
        let all = [number, capitals::code(&plain)]
            .into_iter()
            .flatten()
            .flatten();
        Some(Vec::from_iter(all)).filter(|own| !own.is_empty())
    }

    /// *May 5* and *5th May*.
    fn day(&self) -> Option<Readings> {
        fn day(text: &str) -> Option<Readings> {
            let digits = ["st", "nd", "rd", "th"]
                .iter()
                .find_map(|own| text.strip_suffix(own));
            let digits = digits.unwrap_or(text).trim_start_matches('0');
            numbers::value(digits).filter(|&day| day <= 31)?;
            numbers::ordinals(digits)
        }
        let word = &*self.word.folded;
        if !word.starts_with(|own: char| own.is_ascii_digit()) {
            return None;
        }
        let is_month =
            |token: Option<&Token<'_>>| token.is_some_and(|own| month(&own.folded).is_some());
        let endings: &[&str] = match self.after {
            _ if is_month(self.before[0]) => &[""],
            _ if is_month(self.after) => &["of", ""],
            Some(after) if &*after.folded == "of" && word.ends_with(char::is_alphabetic) => &[""],
            _ => return None,
        };
        let days = day(word).or_else(|| amounts::range(word, day))?;
        let mut readings = then(&then(&["", "the"], &days), endings);
        readings.extend(amounts::readings(word, false).unwrap_or_default());
        Some(readings)
    }

    /// A unit or a sign that follows a number.
    fn unit(&self) -> Option<Readings> {
        let is_degrees =
            |own: &Token<'_>| own.folded.ends_with('°') || own.folded.starts_with("degree");
        let number = self.before[0].filter(|own| is_number(own) || is_degrees(own))?;
        match (&*self.word.folded, is_degrees(number)) {
            ("c", true) => Some(list("celsius|centigrade|C")),
            ("f", true) => Some(list("fahrenheit|F")),
            ("in", false) if self.after.is_none() => Some(list("inches|inch")),
            ("x", _) if self.after.is_some_and(is_number) => Some(list("times|by")),
            (word, _) => amounts::unit(
                word,
                &number.folded,
                is_attributive(self.before[1], self.after),
            ),
        }
    }

    /// A Roman numeral. *I* is one only after a word that is numbered, or a ruler's name.
    fn numeral(&self) -> Option<Readings> {
        let (word, before) = (&*self.word.folded, self.before[0]);
        if !word.bytes().all(|own| b"ivxlcdm".contains(&own)) {
            return None;
        }
        let value = capitals::roman(&word.to_ascii_uppercase())?;
        let is_capitals = capitals::is_capitals(&self.word.plain());
        let is_name =
            !self.is_shouted && before.is_some_and(|own| own.text.starts_with(char::is_uppercase));
        let is_numbered = before.is_some_and(|own| capitals::is_numbered(&own.folded));
        let is_ruler = before.is_some_and(|own| capitals::is_ruler(&own.folded));
        let is_war = self.before[1].is_some_and(|own| &*own.folded == "world");
        let is_numeral = match word {
            "i" => (is_numbered || is_ruler) && (is_name || is_war || self.after.is_none()),
            "c" | "d" | "l" | "m" => false,
            _ if is_numbered || is_ruler => is_capitals || value < 40,
            "v" | "x" => is_capitals && is_name,
            // *CD* and *MIX* are seldom numerals, and *XIV* is seldom anything else.
            _ => is_capitals && (value < 40 || word.len() > 3),
        };
        let digits = is_numeral.then(|| value.to_string())?;
        let (counts, ranks) = (
            numbers::label(&digits)?,
            then(&["the", ""], &numbers::ordinals(&digits)?),
        );
        Some(match (is_numbered, is_ruler) {
            (true, _) => counts,
            (_, true) => ranks,
            _ => [
                counts,
                ranks,
                capitals::spelled(&word.to_ascii_uppercase()).unwrap_or_default(),
            ]
            .concat(),
        })
    }

    fn abbreviation(&self) -> Option<Readings> {
        let word = self.word.folded.trim_end_matches('.');
        let is_capitalised = self.word.text.starts_with(char::is_uppercase);
        let by_number = self.after.is_some_and(is_number) || self.before[0].is_some_and(is_number);
        // These are words or names too.
        let is_marked = is_capitalised
            && (self.word.has_stop() || self.word.text_after().starts_with(',') || by_number);
        Some(list(match word {
            "&" => "and",
            "+" => "plus|and",
            "=" => "equals|is|is equal to|equal",
            "×" => "times|by",
            "÷" => "divided by",
            "±" => "plus or minus",
            "%" => "percent|per cent",
            "@" => "at",
            "§" => "section",
            "mr" => "mister",
            "mrs" => "missus",
            "dr" => "doctor|drive",
            "prof" => "professor",
            "st" => "saint|street",
            "rd" => "road",
            "ave" => "avenue",
            "blvd" => "boulevard",
            "mt" => "mount",
            "jr" => "junior",
            "sr" => "senior",
            "ltd" => "limited",
            "dept" => "department",
            "approx" => "approximately",
            "vs" => "versus",
            "etc" => "et cetera",
            "e.g" => "E G|for example",
            "i.e" => "I E|that is",
            "a.m" => "A M",
            "p.m" => "P M",
            "°c" | "°f" | "km" | "kg" | "cm" | "km/h" | "mph" => {
                return amounts::unit(word, "", true);
            }
            "no" if self.word.has_stop() && by_number => "number",
            "p" if self.word.has_stop() && by_number => "page",
            "pp" if by_number => "pages",
            "fig" if is_marked => "figure",
            "vol" if is_marked => "volume",
            "mon" if is_marked => "monday",
            "tue" | "tues" if is_marked => "tuesday",
            "wed" if is_marked => "wednesday",
            "thu" | "thur" | "thurs" if is_marked => "thursday",
            "fri" if is_marked => "friday",
            "sat" if is_marked => "saturday",
            "sun" if is_marked => "sunday",
            _ if is_marked => month(word).filter(|&own| own != word)?,
            _ => return None,
        }))
    }
}
