//! Numbers with a sign, a currency or a unit, and ranges of them. All text here is folded.

use super::numbers::{self, Readings, then};

/// A currency's signs, and the names of one, of several, and of its hundredths.
const CURRENCIES: [(&[&str], &str, &str, &[&str]); 5] = [
    (
        &["$", "us$", "usd"],
        "dollar",
        "dollars",
        &["cents", "cent"],
    ),
    (&["£", "gbp"], "pound", "pounds", &["pence", "P", "penny"]),
    (&["€", "eur"], "euro", "euros", &["cents", "cent"]),
    (&["¥"], "yen", "yen", &[]),
    (&["₹"], "rupee", "rupees", &[]),
];

/// What stands for a multiple after a sum of money.
const MULTIPLES: [(&[&str], &str); 4] = [
    (&["thousand", "k"], "thousand"),
    (&["million", "m", "mn"], "million"),
    (&["billion", "b", "bn"], "billion"),
    (&["trillion", "tn"], "trillion"),
];

/// The ways to say a unit, with `|` between them. `~` is an s in the plural, and a capital is a letter's name.
fn unit_names(unit: &str) -> Option<&'static str> {
    Some(match unit {
        "%" => "percent|per cent",
        "°" => "degree~",
        "°c" | "° c" => "degree~ celsius|degree~ centigrade|degree~ C|degree~|celsius",
        "°f" | "° f" => "degree~ fahrenheit|degree~ F|degree~|fahrenheit",
        "¢" => "cent~",
        "p" => "pence|P",
        "am" | "a.m" | "a.m." => "A M",
        "pm" | "p.m" | "p.m." => "P M",
        "k" => "K|thousand",
        "bn" => "billion",
        "mm" => "millimeter~",
        "cm" => "centimeter~",
        "m" => "meter~|million|mile~|minute~|M",
        "km" => "kilometer~|K|K M",
        "cm^2" => "square centimeter~|centimeter~ squared",
        "m^2" => "square meter~|meter~ squared",
        "km^2" => "square kilometer~|kilometer~ squared",
        "m^3" => "cubic meter~|meter~ cubed",
        "ft" => "feet|foot",
        "yd" | "yds" => "yard~",
        "mi" => "mile~",
        "mg" => "milligram~",
        "g" => "gram~|G",
        "kg" | "kgs" => "kilogram~|kilo~|K G",
        "lb" | "lbs" => "pound~",
        "oz" => "ounce~",
        "ml" => "milliliter~|M L",
        "l" => "liter~|L",
        "tsp" => "teaspoon~",
        "tbsp" => "tablespoon~",
        "sec" | "secs" => "second~",
        "min" | "mins" => "minute~",
        "h" | "hr" | "hrs" => "hour~",
        "yr" | "yrs" => "year~",
        "mph" => "mile~ per hour|mile~ an hour|M P H",
        "km/h" | "kph" | "kmh" => "kilometer~ per hour|kilometer~ an hour|K P H",
        "m/s" => "meter~ per second|meter~ a second",
        "kb" => "kilobyte~|K B",
        "mb" => "megabyte~|M B",
        "gb" => "gigabyte~|gig~|G B",
        "tb" => "terabyte~|T B",
        "hz" => "hertz",
        "kw" => "kilowatt~",
        _ => return None,
    })
}

/// Which forms of a unit fit.
#[derive(Clone, Copy)]
enum Count {
    One,
    Many,
    /// *A $5 bill* and *the $5 I owe*.
    Either,
}

impl Count {
    fn of(amount: &str, is_attributive: bool) -> Self {
        match amount {
            "1" => Self::One,
            _ if is_attributive || amount.contains('/') => Self::Either,
            _ => Self::Many,
        }
    }

    fn pick<'a>(self, one: &'a str, many: &'a str) -> Vec<&'a str> {
        match self {
            Self::One => vec![one],
            Self::Many => vec![many],
            Self::Either => vec![many, one],
        }
    }
}

/// The ways to say `unit`, or a currency's sign, after the number `amount`.
pub(super) fn unit(unit: &str, amount: &str, is_attributive: bool) -> Option<Readings> {
    let count = Count::of(amount, is_attributive);
    if let Some(&(_, one, many, _)) = CURRENCIES.iter().find(|own| own.0.contains(&unit)) {
        return Some(
            count
                .pick(one, many)
                .into_iter()
                .map(String::from)
                .collect(),
        );
    }
    let forms = |name: &'static str| {
        count
            .pick("", "s")
            .into_iter()
            .map(move |s| name.replace('~', s))
    };
    Some(unit_names(unit)?.split('|').flat_map(forms).collect())
}

/// The ways to say `text`, if it is a number of any kind.
pub(super) fn readings(text: &str, is_attributive: bool) -> Option<Readings> {
    let signs: [(&str, &[&str]); 4] = [
        ("-", &["minus", "negative"]),
        ("+", &["plus", ""]),
        ("±", &["plus or minus"]),
        ("#", &["number"]),
    ];
    if let Some((rest, names)) = signs
        .iter()
        .find_map(|own| Some((text.strip_prefix(own.0)?, own.1)))
    {
        return Some(then(names, &unsigned(rest, is_attributive)?));
    }
    match text.strip_suffix('+') {
        Some(rest) => Some(then(&unsigned(rest, is_attributive)?, &["plus"])),
        None => unsigned(text, is_attributive),
    }
}

fn unsigned(text: &str, is_attributive: bool) -> Option<Readings> {
    match text {
        "24/7" => return Some(vec!["twenty four seven".into()]),
        "9/11" => return Some(vec!["nine eleven".into()]),
        _ => {}
    }
    (numbers::number(text))
        .or_else(|| grouped(text))
        .or_else(|| range(text, numbers::number))
        .or_else(|| money(text, is_attributive))
        .or_else(|| measure(text, is_attributive))
}

/// *10 000*. Without a leading zero in a group, it might be two numbers.
fn grouped(text: &str) -> Option<Readings> {
    text.contains(" 0")
        .then(|| numbers::quantity(&text.replace(' ', ",")))?
}

/// Two numbers with a dash between them: pages, years or a score. Telephone numbers are not read.
pub(super) fn range(text: &str, read: fn(&str) -> Option<Readings>) -> Option<Readings> {
    let (from, to) = text.split_once('-')?;
    if (from.len(), to.len()) == (3, 4) && numbers::is_digits(from)
        || from.starts_with('0') && from.len() > 2 && numbers::is_digits(from)
    {
        return None;
    }
    let end = |text: &str| {
        let scores = ["nil", "nothing"].into_iter().filter(|_| text == "0");
        Some(Vec::from_iter(
            read(text)?
                .into_iter()
                .take(3)
                .chain(scores.map(String::from)),
        ))
    };
    Some(then(
        &then(&end(from)?, &["to", "", "and", "through"]),
        &end(to)?,
    ))
}

fn amount_or_range(text: &str) -> Option<Readings> {
    (numbers::amount(text))
        .or_else(|| grouped(text))
        .or_else(|| range(text, numbers::amount))
}

/// The number that `text` starts with, and what follows it.
fn split_number(text: &str) -> Option<(&str, &str)> {
    let length = text.find(|own: char| !own.is_ascii_digit() && !" ,.:/-".contains(own));
    let last = text[..length.unwrap_or(text.len())].rfind(|own: char| own.is_ascii_digit())?;
    Some(text.split_at(last + 1))
}

/// A number with its unit attached.
fn measure(text: &str, is_attributive: bool) -> Option<Readings> {
    let (amount, name) = split_number(text)?;
    let names = unit(name, amount, is_attributive)?;
    if CURRENCIES.iter().any(|own| own.0.contains(&name)) {
        return money(&format!("{name}{amount}"), is_attributive);
    }
    let amounts = match names[0].as_str() {
        "A M" | "P M" => {
            numbers::time(&amount.replace('.', ":")).or_else(|| amount_or_range(amount))?
        }
        _ => amount_or_range(amount)?,
    };
    Some(then(&with_article(amounts, amount), &names))
}

fn with_article(mut amounts: Readings, amount: &str) -> Readings {
    amounts.extend((amount == "1").then(|| "a".to_owned()));
    amounts
}

/// A currency's sign, an amount, and any multiple.
fn money(text: &str, is_attributive: bool) -> Option<Readings> {
    let signed = |&(signs, one, many, cents): &(&[&'static str], _, _, _)| {
        let sign = *signs.iter().find(|&sign| text.starts_with(sign))?;
        Some((sign, one, many, cents))
    };
    let (sign, one, many, cents): (_, &str, &str, &[&str]) = CURRENCIES.iter().find_map(signed)?;
    // *$5-$10* is said as *$5-10* is.
    let rest = text[sign.len()..]
        .trim_start()
        .replace(&format!("-{sign}"), "-");
    let (amount, multiple) = split_number(&rest)?;
    let names = |count: Count| {
        let plain = count.pick(one, many).into_iter().map(String::from);
        let national = plain
            .clone()
            .filter(|_| sign.starts_with("us"))
            .map(|own| format!("U S {own}"));
        Vec::from_iter(plain.chain(national))
    };
    if !multiple.is_empty() {
        let multiple = MULTIPLES
            .iter()
            .find(|own| own.0.contains(&multiple.trim_start()))?
            .1;
        let sum = then(&with_article(amount_or_range(amount)?, amount), &[multiple]);
        let mut readings = then(&sum, &names(Count::of("", is_attributive)));
        readings.extend(
            then(&amount_or_range(amount)?, &["K"])
                .into_iter()
                .filter(|_| rest.ends_with('k')),
        );
        return Some(readings);
    }
    let sum = |amount: &str| {
        let amounts = with_article(amount_or_range(amount)?, amount);
        Some(then(&amounts, &names(Count::of(amount, is_attributive))))
    };
    let in_cents = amount
        .split_once('.')
        .filter(|own| own.1.len() == 2 && numbers::is_digits(own.1));
    let Some((whole, hundredths)) = in_cents.filter(|_| !cents.is_empty()) else {
        return sum(amount);
    };
    let Some(small) = numbers::quantity(hundredths.trim_start_matches('0')) else {
        return sum(whole);
    };
    let named = then(&small, cents);
    if matches!(whole, "" | "0") {
        return Some(named);
    }
    let mut after = [small.clone(), then(&["and"], &named), named].concat();
    after.extend(then(&["and"], &small));
    let bare = then(
        &[if hundredths.starts_with('0') {
            "oh"
        } else {
            ""
        }],
        &small,
    );
    let mut readings = then(&sum(whole)?, &after);
    readings.insert(1, then(&numbers::quantity(whole)?, &bare).swap_remove(0));
    Some(readings)
}
