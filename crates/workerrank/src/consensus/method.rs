//! The choice of a consensus method.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// How a [`Consensus`](crate::Consensus) is reached. It prints and parses as `mean`, `paper` or
/// `default`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// The mean of all an item's ratings, or the majority on a nominal scale.
    Mean,
    /// The same over the ratings of [`WorkerRank`](crate::WorkerRank)'s
    /// [covering set](crate::Ranking::covering_set), as Wang, Qian and Meng did.
    Paper,
    /// Each rater's habits and reliability are learnt together with the items' true grades.
    ///
    /// - A rater has a table of how they label items of each grade, as in Dawid-Skene. It is drawn
    ///   towards a smooth table that respects the order of the grades, and that towards the
    ///   crowd's, so that a few ratings cannot make anyone an expert.
    /// - Part of the belief about an item is a vote weighted by reliability, which keeps the model's
    ///   grades tied to those that good raters give. The part is up to 40%, and grows where raters
    ///   differ much in skill or have rated little.
    /// - Raters who agree with each other far more than their agreement with everyone else allows
    ///   count as one.
    ///
    /// On a continuous scale, or one with more than 15 grades, raters are judged on nine bands that
    /// hold equal numbers of ratings, and a score is the mean of the item's ratings less their
    /// raters' biases, each weighted by its rater's precision.
    #[default]
    Default,
}

impl Method {
    /// The method's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Paper => "paper",
            Self::Default => "default",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        [Self::Mean, Self::Paper, Self::Default]
            .into_iter()
            .find(|method| method.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| Error::UnknownMethod(text.to_owned()))
    }
}
