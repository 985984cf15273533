//! The last stage: belief and severity together give the grades of words and sentences.

pub(crate) mod by_distance;
pub(crate) mod context;
pub(crate) mod expected;
pub(crate) mod grader;
pub(crate) mod phones;
pub(crate) mod prediction;
pub(crate) mod predictor;
pub(crate) mod sentence;
pub(crate) mod summary;
