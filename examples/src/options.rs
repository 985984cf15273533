//! Options that several programs share. Add a group with `#[command(flatten)]`.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use phono_rules::Notation;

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

    /// The notation of the heard phones.
    pub fn heard(self) -> Notation {
        self.heard_notation.unwrap_or(self.notation)
    }
}

fn notation_parser() -> impl TypedValueParser<Value = Notation> {
    PossibleValuesParser::new(Notation::ALL.map(Notation::name))
        .try_map(|name| name.to_lowercase().parse::<Notation>())
}
