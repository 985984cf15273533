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
    /// The plain vote (the median, or the majority on a nominal scale), which it leaves as far as the
    /// ratings show that raters differ. There are three steps.
    ///
    /// 1. Raters who agree with each other far more than their agreement with everyone else allows
    ///    are a bloc, and count as one.
    /// 2. Each rater is scored by their agreement with the others. Weights stay equal unless the
    ///    scores differ by more than chance. With two raters and no gold, or where raters do not
    ///    surely agree at all, nobody can be judged and the vote is the answer.
    /// 3. Each rater gets a table of how they label items of each grade, as in Dawid-Skene, which is
    ///    drawn towards the crowd's. The more the tables differ, the more they count beside the vote.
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
