//! The English words for a number that is written in digits.

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = [
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
];
const SCALES: [(u64, &str); 5] = [
    (1_000_000_000_000, "trillion"),
    (1_000_000_000, "billion"),
    (1_000_000, "million"),
    (1_000, "thousand"),
    (100, "hundred"),
];
/// Enough for anything below a thousand trillion.
const MAX_DIGITS: usize = 15;

/// The most readings that are kept where those of two parts are combined.
const MAX_READINGS: usize = 48;

/// Ways to say something, commonest first, each as words with spaces between them.
pub(super) type Readings = Vec<String>;

/// Each of `first` followed by each of `second`, those of the commoner parts first.
pub(super) fn then(first: &[impl AsRef<str>], second: &[impl AsRef<str>]) -> Readings {
    let mut pairs =
        Vec::from_iter((0..first.len()).flat_map(|a| (0..second.len()).map(move |b| (a, b))));
    pairs.sort_by_key(|&(a, b)| a + b);
    let join = |&(a, b): &(usize, usize)| format!("{} {}", first[a].as_ref(), second[b].as_ref());
    pairs.iter().take(MAX_READINGS).map(join).collect()
}

/// A number by itself: a count, a year, a decimal, a fraction, a time of day, an ordinal or a decade.
pub(super) fn number(text: &str) -> Option<Readings> {
    let (digits, suffix) = text.split_at(text.rfind(|own: char| own.is_ascii_digit())? + 1);
    match suffix {
        "" => label(text).or_else(|| amount(text)).or_else(|| time(text)),
        "st" | "nd" | "rd" | "th" => ordinals(digits),
        "s" | "'s" if digits.ends_with('0') => {
            Some(label(digits)?.iter().map(|own| plural(own)).collect())
        }
        _ => None,
    }
}

/// How much there is of something: a count, a decimal or a fraction.
pub(super) fn amount(text: &str) -> Option<Readings> {
    match text.split_once(' ') {
        Some((whole, part)) => Some(then(&then(&quantity(whole)?, &["and"]), &fraction(part)?)),
        None => decimal(text).or_else(|| fraction(text)),
    }
}

pub(super) fn ordinals(digits: &str) -> Option<Readings> {
    Some(quantity(digits)?.iter().map(|own| ordinal(own)).collect())
}

/// Halves, thirds, quarters and eighths. Other pairs of numbers are as likely to be dates or marks.
fn fraction(text: &str) -> Option<Readings> {
    let (above, below) = text.split_once('/')?;
    let (count, size) = (value(above)?, value(below)?);
    let names: &[&str] = match (size, count) {
        _ if count == 0 || count >= size => return None,
        (2, _) => {
            return Some(
                ["a half", "one half", "half", "half a"]
                    .map(String::from)
                    .into(),
            );
        }
        (3, 1) => &["third"],
        (3, _) => &["thirds"],
        (4, 1) => &["quarter", "fourth"],
        (4, _) => &["quarters", "fourths"],
        (8, 1) => &["eighth"],
        (8, _) => &["eighths"],
        _ => return None,
    };
    let article = if size == 8 { "an" } else { "a" };
    let counts = [article, SMALL[count as usize]];
    Some(then(&counts[usize::from(count > 1)..], names))
}

pub(super) fn is_digits(text: &str) -> bool {
    (1..=MAX_DIGITS).contains(&text.len()) && text.bytes().all(|own| own.is_ascii_digit())
}

/// The value of digits without a leading zero, which commas may group in threes.
pub(super) fn value(text: &str) -> Option<u64> {
    let grouped = text.split_once(',').is_none_or(|(first, rest)| {
        (1..=3).contains(&first.len()) && rest.split(',').all(|group| group.len() == 3)
    });
    let digits = text.replace(',', "");
    let plain = grouped && is_digits(&digits) && (digits == "0" || !digits.starts_with('0'));
    digits.parse().ok().filter(|_| plain)
}

/// A count: *one thousand two hundred*, *a thousand two hundred* or *twelve hundred*.
pub(super) fn quantity(text: &str) -> Option<Vec<String>> {
    let number = value(text)?;
    let mut readings = Vec::new();
    for and in ["", "and "] {
        let full = cardinal(number, and);
        let short = full.strip_prefix("one ").map(|rest| format!("a {rest}"));
        readings.extend([full].into_iter().chain(short));
        if (1100..10_000).contains(&number) && number % 1000 >= 100 {
            readings.push(in_units(number, (100, "hundred"), and));
        }
    }
    // *The 100 metres*.
    readings.extend(
        SCALES
            .iter()
            .find(|own| own.0 == number)
            .map(|own| own.1.to_owned()),
    );
    Some(readings)
}

fn cardinal(number: u64, and: &str) -> String {
    match SCALES.into_iter().find(|&(size, _)| number >= size) {
        Some(scale) => in_units(number, scale, and),
        None => match (number as usize / 10, number as usize % 10) {
            (0 | 1, _) => SMALL[number as usize].into(),
            (tens, 0) => TENS[tens - 2].into(),
            (tens, ones) => format!("{} {}", TENS[tens - 2], SMALL[ones]),
        },
    }
}

fn in_units(number: u64, (size, name): (u64, &str), and: &str) -> String {
    let head = cardinal(number / size, and);
    match number % size {
        0 => format!("{head} {name}"),
        rest @ ..100 => format!("{head} {name} {and}{}", cardinal(rest, and)),
        rest => format!("{head} {name} {}", cardinal(rest, and)),
    }
}

/// Bare digits, which may also be a year, a room or a code: *nineteen oh five*, *nine one one*.
pub(super) fn label(text: &str) -> Option<Vec<String>> {
    if !is_digits(text) {
        return None;
    }
    let mut readings = quantity(text).unwrap_or_default();
    if let Some(number @ 100..10_000) = value(text)
        && number % 100 != 0
    {
        let is_year = matches!(number, 1100..2000 | 2010..2100);
        let place = if is_year { 0 } else { readings.len() };
        readings.insert(place, pair(number / 100, number % 100));
    }
    if text.len() > 2 || text.starts_with('0') {
        readings.extend(digit_by_digit(text));
    }
    Some(readings)
}

fn pair(first: u64, second: u64) -> String {
    let oh = if second < 10 { "oh " } else { "" };
    format!("{} {oh}{}", cardinal(first, ""), cardinal(second, ""))
}

fn digit_by_digit(digits: &str) -> [String; 2] {
    let words: Vec<_> = digits
        .bytes()
        .map(|digit| SMALL[usize::from(digit - b'0')])
        .collect();
    let words = words.join(" ");
    [words.replace("zero", "oh"), words]
}

/// A count that may have decimals: *three point one four*.
fn decimal(text: &str) -> Option<Vec<String>> {
    let Some((whole, fraction)) = text.split_once('.') else {
        return quantity(text);
    };
    let fractions = is_digits(fraction).then(|| digit_by_digit(fraction))?;
    let mut wholes = if whole.is_empty() {
        Vec::new()
    } else {
        quantity(whole)?
    };
    if matches!(whole, "" | "0") {
        wholes.extend(["", "oh", "nought", "zero"].map(String::from));
    }
    let halves = (fraction == "5" && !matches!(whole, "" | "0"))
        .then(|| format!("{} and a half", wholes[0]));
    let with_fractions = |whole| {
        fractions
            .each_ref()
            .map(|own| format!("{whole} point {own}"))
    };
    Some(
        wholes
            .into_iter()
            .flat_map(with_fractions)
            .chain(halves)
            .collect(),
    )
}

/// A time of day: *three thirty*, *half past three*, *three o'clock*.
pub(super) fn time(text: &str) -> Option<Vec<String>> {
    let (hour, minute) = text.split_once(':')?;
    if !is_digits(hour) || !is_digits(minute) || minute.len() != 2 {
        return None;
    }
    let (hour, minute): (u64, u64) = (hour.parse().ok()?, minute.parse().ok()?);
    if hour > 24 || minute >= 60 {
        return None;
    }
    let on_dial = |hour: u64| (hour + 11) % 12 + 1;
    let (past, next) = (cardinal(on_dial(hour), ""), cardinal(on_dial(hour + 1), ""));
    let mut readings = match minute {
        0 => then(
            &[cardinal(hour, ""), past.clone()],
            &["o'clock", "", "hundred"],
        ),
        _ => vec![pair(hour, minute), pair(on_dial(hour), minute)],
    };
    let quarter = ["quarter", "a quarter"];
    readings.extend(match minute {
        15 => then(&quarter, &then(&["past", "after"], &[past])),
        30 => then(&["half past"], &[past]),
        45 => then(&quarter, &then(&["to"], &[next])),
        5 | 10 | 20 | 25 => then(&[cardinal(minute, "") + " past"], &[past]),
        35 | 40 | 50 | 55 => then(&[cardinal(60 - minute, "") + " to"], &[next]),
        _ => Vec::new(),
    });
    Some(readings)
}

fn ordinal(words: &str) -> String {
    const ENDINGS: [(&str, &str); 7] = [
        ("one", "first"),
        ("two", "second"),
        ("three", "third"),
        ("ve", "fth"),
        ("eight", "eighth"),
        ("nine", "ninth"),
        ("y", "ieth"),
    ];
    let changed = |(old, new): (&str, &str)| Some(format!("{}{new}", words.strip_suffix(old)?));
    let changed = ENDINGS.into_iter().find_map(changed);
    // *The 100th* is also *the hundredth*.
    let words = changed.unwrap_or_else(|| format!("{words}th"));
    words.strip_prefix("a ").unwrap_or(&words).to_owned()
}

fn plural(words: &str) -> String {
    match words.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None => format!("{words}s"),
    }
}
