//! Serde for a phone by its [label](Phone::label), as rules and pronunciations have it, so that a
//! result is in one notation.

use phono_rules::Phone;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) fn serialize<S: Serializer>(phone: &Phone, serializer: S) -> Result<S::Ok, S::Error> {
    phone.label().serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Phone, D::Error> {
    Phone::from_label(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

/// A priority's `target`, to be flattened into it. In format 1 that has no `notation` beside it, and is in the IPA.
pub(crate) mod target {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Stored {
        target: Option<String>,
        notation: Option<Notation>,
    }

    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Notation {
        Arpabet,
    }

    pub fn serialize<S: Serializer>(
        phone: &Option<Phone>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        Stored {
            target: phone.map(Phone::label),
            notation: Some(Notation::Arpabet),
        }
        .serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Phone>, D::Error> {
        let Stored { target, notation } = Stored::deserialize(deserializer)?;
        let read = |text: String| match notation {
            Some(Notation::Arpabet) => Phone::from_label(&text),
            None => text.parse(),
        };
        target.map(read).transpose().map_err(D::Error::custom)
    }
}
