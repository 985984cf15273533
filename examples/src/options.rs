//! Options that several programs share. Add a group with `#[command(flatten)]`.

use std::fmt::Display;

use anyhow::{Result, anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use gradation_models::{Heard, RatingScale};
use kappa_agreement::{MAX_MAGNITUDE, Scale};
use phono_rules::{Comparer, Notation, ParseError, Policy, Pronunciation};

/// `--notation` and `--heard-notation`.
#[derive(Debug, Clone, Copy, Default, Args)]
pub struct NotationOptions {
    /// How phones are written
    #[arg(long, default_value_t, value_parser = notation_parser(), ignore_case = true)]
    pub notation: Notation,
    /// How the heard phones are written, where that differs
    #[arg(long, value_name = "NOTATION", value_parser = notation_parser(), ignore_case = true)]
    pub heard_notation: Option<Notation>,
}

impl NotationOptions {
    /// The notation of the canonical phones.
    pub fn canonical(self) -> Notation {
        self.notation
    }

    /// What was heard. Where both sides are in one phonetic alphabet, a difference of detail is
    /// taken to be meant.
    pub fn evidence(self, heard: &Pronunciation) -> Heard {
        let is_narrow = self.canonical() == self.heard()
            && matches!(self.notation, Notation::Ipa | Notation::Xsampa);
        if is_narrow {
            Heard::from(heard).narrow()
        } else {
            heard.into()
        }
    }

    /// The notation of the heard phones.
    pub fn heard(self) -> Notation {
        self.heard_notation.unwrap_or(self.notation)
    }

    /// Reads a word's accepted pronunciations. An error names the option that would read them.
    pub fn parse_accepted(self, text: &str) -> Result<Vec<Pronunciation>> {
        let accepted = self.canonical().parse_accepted(text);
        accepted.map_err(|error| with_hint(&error, &error, "--notation"))
    }

    /// Reads what was heard. An error names the option that would read it.
    pub fn parse_heard(self, text: &str) -> Result<Pronunciation> {
        let heard = self.heard().parse(text);
        heard.map_err(|error| with_hint(&error, &error, "--heard-notation"))
    }
}

/// `error`, with the value for `option` if its `cause` is text that fits another notation.
pub(crate) fn with_hint(error: &impl Display, cause: &ParseError, option: &str) -> anyhow::Error {
    match cause {
        ParseError::UnknownSymbol {
            fits: Some(other), ..
        } => anyhow!("{error} (pass {option} {other})"),
        _ => anyhow!("{error}"),
    }
}

fn notation_parser() -> impl TypedValueParser<Value = Notation> {
    PossibleValuesParser::new(Notation::ALL.map(Notation::name))
        .try_map(|name| name.to_lowercase().parse::<Notation>())
}

/// `--policy`.
#[derive(Debug, Clone, Copy, Default, Args)]
pub struct PolicyOption {
    /// Which differences are errors: default, careful (a dropped -ed or -s counts), strict, or
    /// non-rhotic, cot-caught or non-rhotic-cot-caught, each also with careful- before it
    #[arg(long, default_value_t)]
    pub policy: Policy,
}

impl PolicyOption {
    /// A comparer with this policy and the default costs.
    pub fn comparer(self) -> Comparer {
        Comparer::new(self.policy)
    }
}

/// `--scale` and `--best`, for ratings of how well a word was said.
#[derive(Debug, Clone, Args)]
pub struct ScaleOptions {
    /// The ratings' scale: a range (0-10), grades in order (poor,fair,good) or continuous:0-100
    #[arg(long, default_value = "1-4", allow_hyphen_values = true, value_parser = scale_with_best)]
    pub scale: Scale,
    /// Which end of the scale a perfect word gets
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub best: Best,
}

/// Parses `--scale`. A range from high to low is refused with the form to write.
pub fn parse_scale(text: &str) -> Result<Scale> {
    parse_upwards(text, |_| String::new())
}

fn scale_with_best(text: &str) -> Result<Scale> {
    parse_upwards(text, |(low, high)| {
        format!(", with --best high if a perfect word gets {high}, or --best low if it gets {low}")
    })
}

fn parse_upwards(text: &str, advice: impl Fn((f64, f64)) -> String) -> Result<Scale> {
    text.parse().map_err(|error: kappa_agreement::Error| {
        let (kind, range) = text.split_at(text.find(':').map_or(0, |colon| colon + 1));
        let separators = ["..=", "..", "–", "-"].into_iter();
        let turned = separators
            .flat_map(|separator| range.match_indices(separator).take(3))
            .find_map(|(at, separator)| {
                let (high, low) = (&range[..at], &range[at + separator.len()..]);
                high.trim().parse::<f64>().ok()?;
                format!("{kind}{low}..{high}").parse::<Scale>().ok()
            });
        match turned {
            Some(scale) => anyhow!(
                "a range runs from low to high: write --scale {scale}{}",
                advice(scale.bounds())
            ),
            None => error.into(),
        }
    })
}

/// An end of a scale.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Best {
    /// The lowest number, or the first name
    #[default]
    Low,
    /// The highest number, or the last name
    High,
}

impl ScaleOptions {
    /// How the ratings map onto the grades.
    pub fn rating_scale(&self) -> Result<RatingScale> {
        let (low, high) = self.scale.bounds();
        if !self.scale.is_ordered() {
            bail!("--scale must have an order, and {} has none", self.scale);
        }
        if low <= -MAX_MAGNITUDE || high >= MAX_MAGNITUDE {
            bail!("--scale must have two ends, as in continuous:0-100");
        }
        Ok(match self.best {
            Best::Low => RatingScale::new(low, high)?,
            Best::High => RatingScale::new(high, low)?,
        })
    }
}
