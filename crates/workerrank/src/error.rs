//! What can go wrong.

/// Why raters could not be judged.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scale, a label or the kappa weights do not suit the method.
    #[error(transparent)]
    Ratings(#[from] kappa_agreement::Error),
    /// The table is empty.
    #[error("there are no ratings")]
    NoRatings,
    /// The subset of items on which raters were to be judged is empty.
    #[error("there are no items to judge the raters on")]
    NoJudgedItems,
    /// A name that is not a [`Method`](crate::Method).
    #[error("`{0}` is not a consensus method: use mean, paper or default")]
    UnknownMethod(String),
    /// A setting outside its range.
    #[error("the {name} is {value}, and must be {range}")]
    Parameter {
        /// The setting.
        name: &'static str,
        /// Its value.
        value: f64,
        /// The values that it can take.
        range: &'static str,
    },
    /// The id of an item that the table does not have.
    #[error("there is no item {index} in a table of {items} items")]
    UnknownItem {
        /// The id's index.
        index: usize,
        /// The number of items in the table.
        items: usize,
    },
    /// A gold answer that cannot be used.
    #[error("the gold answer of item `{item}` {problem}")]
    Gold {
        /// The item's name.
        item: String,
        /// What is wrong with the answer.
        problem: &'static str,
    },
    /// An edge that cannot be in a rater graph.
    #[error("the edge between raters {first} and {second} {problem}")]
    Edge {
        /// The index of one rater.
        first: usize,
        /// The index of the other.
        second: usize,
        /// What is wrong with the edge.
        problem: &'static str,
    },
    /// WorkerRank ran out of steps.
    #[error(
        "WorkerRank did not converge in {iterations} steps: the scores still move by {change:e}"
    )]
    NotConverged {
        /// The steps taken.
        iterations: usize,
        /// How far one more step of equation 3 would move the scores, in sum.
        change: f64,
    },
    /// A result was used with a table other than the one that it came from.
    #[error("the result comes from another table of ratings")]
    OtherTable,
    /// The input is past a limit.
    #[error("too many {what}: {found}, and the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many the input has.
        found: u64,
        /// How many are allowed.
        limit: u64,
    },
    /// A stored result contradicts itself.
    #[error("the stored result is damaged: {0}")]
    Damaged(&'static str),
}

pub(crate) fn check_limit(what: &'static str, found: u64, limit: u64) -> Result<(), Error> {
    if found > limit {
        return Err(Error::TooLarge { what, found, limit });
    }
    Ok(())
}

pub(crate) fn check_tolerance(value: f64) -> Result<(), Error> {
    if value.is_finite() && value >= 0.0 {
        return Ok(());
    }
    Err(Error::Parameter {
        name: "tolerance",
        value,
        range: "finite and at least 0",
    })
}

pub(crate) fn check_stored(holds: bool, problem: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Damaged(problem))
}

pub(crate) fn are_fractions<'a>(values: impl IntoIterator<Item = &'a f64>) -> bool {
    values.into_iter().all(|value| (0.0..=1.0).contains(value))
}
