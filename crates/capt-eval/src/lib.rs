//! Metrics, splits, intervals and experiments for pronunciation graders and detectors.
