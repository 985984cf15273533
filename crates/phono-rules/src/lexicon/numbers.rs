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

/// The usual ways to say `token`, commonest first, each as words with spaces between them. There
/// are none if it is not a number.
pub(super) fn readings(token: &str) -> Vec<String> {
    let Some(last) = token.rfind(|own: char| own.is_ascii_digit()) else {
        return Vec::new();
    };
    let (number, suffix) = token.split_at(last + 1);
    let each = |readings: Option<Vec<String>>, change: &dyn Fn(&str) -> String| {
        readings.iter().flatten().map(|own| change(own)).collect()
    };
    match (number.strip_prefix('$'), &*super::fold(suffix)) {
        (Some("1"), "") => vec!["one dollar".into(), "a dollar".into()],
        (Some(amount), "") => each(quantity(amount), &|own| format!("{own} dollars")),
        (None, "") => (label(number).or_else(|| decimal(number)))
            .or_else(|| time(number))
            .unwrap_or_default(),
        (None, "%") => each(decimal(number), &|own| format!("{own} percent")),
        (None, "st" | "nd" | "rd" | "th") => each(quantity(number), &ordinal),
        (None, "s" | "'s") if number.ends_with('0') => each(label(number), &plural),
        _ => Vec::new(),
    }
}

fn is_digits(text: &str) -> bool {
    (1..=MAX_DIGITS).contains(&text.len()) && text.bytes().all(|own| own.is_ascii_digit())
}

/// The value of digits without a leading zero, which commas may group in threes.
fn value(text: &str) -> Option<u64> {
    let grouped = text.split_once(',').is_none_or(|(first, rest)| {
        (1..=3).contains(&first.len()) && rest.split(',').all(|group| group.len() == 3)
    });
    let digits = text.replace(',', "");
    let plain = grouped && is_digits(&digits) && (digits == "0" || !digits.starts_with('0'));
    digits.parse().ok().filter(|_| plain)
}

/// A count: *one thousand two hundred*, *a thousand two hundred* or *twelve hundred*.
fn quantity(text: &str) -> Option<Vec<String>> {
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
fn label(text: &str) -> Option<Vec<String>> {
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
    let mut wholes = quantity(whole)?;
    if whole == "0" {
        wholes.extend(["", "oh", "nought"].map(String::from));
    }
    let with_fractions = |whole| {
        fractions
            .each_ref()
            .map(|own| format!("{whole} point {own}"))
    };
    Some(wholes.into_iter().flat_map(with_fractions).collect())
}

/// A time of day: *three thirty*, *three o'clock*.
fn time(text: &str) -> Option<Vec<String>> {
    let (hour, minute) = text.split_once(':')?;
    if !is_digits(hour) || !is_digits(minute) || minute.len() != 2 {
        return None;
    }
    match (hour.parse().ok()?, minute.parse().ok()?) {
        (hour @ ..=24, 0) => {
            let endings = [" o'clock", "", " hundred"];
            Some(endings.map(|ending| cardinal(hour, "") + ending).into())
        }
        (hour @ ..=24, minute @ ..60) => Some(vec![pair(hour, minute)]),
        _ => None,
    }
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
