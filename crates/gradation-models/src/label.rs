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

pub(crate) mod optional {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Labelled(#[serde(with = "super")] Phone);

    pub fn serialize<S: Serializer>(
        phone: &Option<Phone>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        phone.map(Labelled).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Phone>, D::Error> {
        Ok(Option::<Labelled>::deserialize(deserializer)?.map(|own| own.0))
    }
}
