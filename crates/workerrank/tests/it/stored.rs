//! Results come back from JSON as they were, and damaged ones do not load.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use workerrank::{Consensus, DawidSkene, Diagnostics, Method, RaterGraph, Weights, WorkerRank};

use crate::crowds::{Design, GRADERS};

fn check<T>(value: &T, damage: &[(&str, Value)])
where
    T: Serialize + DeserializeOwned + PartialEq + Debug + Send + Sync,
{
    let text = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&text).unwrap(), value);
    for (place, wrong) in damage {
        let mut stored: Value = serde_json::from_str(&text).unwrap();
        *stored.pointer_mut(place).unwrap() = wrong.clone();
        assert!(serde_json::from_value::<T>(stored).is_err(), "{place}");
    }
}

#[test]
fn every_result_is_checked_on_load() {
    let crowd = Design {
        items: 40,
        raters: 6,
        ..GRADERS
    }
    .simulate(1);
    let ratings = crowd.ratings();
    let consensus = Consensus::new(&ratings, Method::Default).unwrap();
    check(
        &consensus,
        &[
            ("/items/0/score", json!(9.0)),
            ("/items/0/label", json!(5)),
            ("/items/0/uncertainty", json!(-0.1)),
            ("/raters/0/weight", json!(2.0)),
            ("/starts/1", json!(1000)),
            ("/starts", json!([])),
            ("/probabilities", json!([0.5])),
        ],
    );
    let diagnostics = Diagnostics::new(&ratings, &consensus).unwrap();
    check(&diagnostics, &[("/raters/0/group", json!(1))]);
    let model = DawidSkene::new(&ratings).unwrap();
    check(
        &model,
        &[
            ("/prior", json!([])),
            ("/tables/0", json!(1.5)),
            ("/format", json!(99)),
        ],
    );
    let graph = RaterGraph::new(&ratings, &Weights::Quadratic).unwrap();
    check(
        &graph,
        &[("/raters", json!(1)), ("/edges/0/kappa", json!(2.0))],
    );
    let ranking = WorkerRank::default().rank(&graph).unwrap();
    check(&ranking, &[("/scores/0", json!(-1.0))]);
    let scores = crowd.gold(&ratings).check_raters().unwrap();
    check(&scores[0], &[("/right", json!(1000))]);
}
