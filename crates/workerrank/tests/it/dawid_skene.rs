//! Dawid-Skene against a hand calculation and against known error rates.

use workerrank::{DawidSkene, DawidSkeneParams, ItemId, Ratings, Scale};

use crate::crowds::{Design, GRADERS, Habit};
use crate::{assert_close, table};

#[test]
fn one_round_by_hand() {
    // The votes give class 1 the shares 1, 2/3, 1/3 and 0. The second item's ratings then have the
    // likelihood 1 · 5/6 · 1/2 in class 1, and 1/2 · 1/6 · 1 in class 2.
    let params = DawidSkeneParams::default().max_iterations(1);
    let model = params.fit(&table("1-2", "111 112 122 222")).unwrap();
    let second = model.probabilities(ItemId::new(1)).unwrap();
    assert_close(second, &[5.0 / 6.0, 1.0 / 6.0], 1e-9);
    assert_eq!((model.iterations(), model.converged()), (1, false));
    assert_eq!(model.probabilities(ItemId::new(4)), None);
}

#[test]
fn known_error_rates_are_recovered() {
    let design = Design {
        scale: "nominal:1-3",
        skew: 0.5,
        items: 10_000,
        raters: 5,
        habit: |place, _| Habit::Knower(0.4 + 0.5 * place),
        ..GRADERS
    };
    let ratings = design.simulate(1).ratings();
    let model = DawidSkene::new(&ratings).unwrap();
    assert_close(model.prior(), &[4.0 / 7.0, 2.0 / 7.0, 1.0 / 7.0], 0.02);
    for rater in ratings.raters().iter() {
        let skill = 0.4 + 0.1 * rater.index() as f64;
        for truth in ratings.scale().categories() {
            for given in ratings.scale().categories() {
                let expected = skill * f64::from(truth == given) + (1.0 - skill) / 3.0;
                let found = model.error_rate(rater, truth, given).unwrap();
                assert_close(&[found], &[expected], 0.04);
            }
        }
    }
}

#[test]
fn a_continuous_scale_is_refused() {
    let ratings = Ratings::from_values(&Scale::continuous(), &[0], &[0], &[0.5]).unwrap();
    let error = DawidSkene::new(&ratings).unwrap_err().to_string();
    assert!(error.contains("a scale of categories"), "{error}");
}
