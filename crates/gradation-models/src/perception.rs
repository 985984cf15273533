//! How different an error sounds from its target.

use perceptual_distance::DistanceTable;
use phono_rules::{Outcome, Rule, Segment};

/// The perceptual distance of a rule's change, from 0 to 1.
#[inline]
pub(crate) fn distance(table: &DistanceTable, rule: Rule) -> f64 {
    match (rule.target(), rule.outcome()) {
        (Some(target), Outcome::Distorted(said)) if said == target => table.distortion(target),
        (Some(target), outcome) => match outcome.segment() {
            Some(said) => table.segment_distance(Segment::new(target), said),
            None => table.deletion(target),
        },
        (None, outcome) => match outcome.phone() {
            Some(added) => table.insertion(added),
            None => mean(table.phones().iter().map(|&phone| table.insertion(phone))),
        },
    }
}

/// A table has at least two phones, so none of the lists that are averaged is empty.
pub(crate) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count.max(1) as f64
}
