//! Stores a hash map as a sorted list of pairs, so that equal models give equal files.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) fn serialize<K: Serialize + Ord, V: Serialize, S: Serializer>(
    map: &FxHashMap<K, V>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut entries: Vec<_> = map.iter().collect();
    entries.sort_unstable_by_key(|entry| entry.0);
    entries.serialize(serializer)
}

pub(crate) fn deserialize<
    'de,
    K: Deserialize<'de> + Hash + Eq,
    V: Deserialize<'de>,
    D: Deserializer<'de>,
>(
    deserializer: D,
) -> Result<FxHashMap<K, V>, D::Error> {
    let entries = Vec::<(K, V)>::deserialize(deserializer)?;
    let count = entries.len();
    crate::error::Error::limit(
        "entries in a model",
        count,
        crate::model::Model::MAX_ENTRIES,
    )
    .map_err(D::Error::custom)?;
    let map: FxHashMap<K, V> = entries.into_iter().collect();
    if map.len() == count {
        Ok(map)
    } else {
        Err(D::Error::custom("an entry occurs twice"))
    }
}
