//! Limited-memory BFGS (Nocedal and Wright, *Numerical Optimization*, algorithms 7.4 and 7.5).

use std::collections::VecDeque;

use nalgebra::DVector;

const MEMORY: usize = 5;

/// Parameters are logarithms. A longer step than this can land where the loss is flat.
const LONGEST_STEP: f64 = 1.0;

/// When to stop: after so many steps, or once a step gains less than this share of the loss.
#[derive(Debug, Clone, Copy)]
pub(super) struct Effort {
    pub steps: usize,
    pub gain: f64,
}

/// Lowers `loss`, which also fills in its gradient, by moving `point`.
///
/// `reach` holds a guess at one over each parameter's second derivative. A parameter whose reach
/// is zero stays where it is. Only steps that lower the loss are taken, so a finite start gives a
/// finite result.
pub(super) fn minimise(
    point: &mut DVector<f64>,
    reach: &DVector<f64>,
    effort: Effort,
    mut loss: impl FnMut(&[f64], &mut [f64]) -> f64,
) {
    let mut evaluate = |at: &DVector<f64>| {
        let mut gradient = DVector::zeros(at.len());
        (loss(at.as_slice(), gradient.as_mut_slice()), gradient)
    };
    let (mut value, mut gradient) = evaluate(point);
    let mut history: VecDeque<(DVector<f64>, DVector<f64>, f64)> = VecDeque::new();
    let mut scale = 0.2;
    for step in 0..effort.steps {
        let mut direction = -&gradient;
        let mut shares = [0.0; MEMORY];
        for ((moved, change, curvature), share) in history.iter().zip(&mut shares) {
            *share = moved.dot(&direction) / curvature;
            direction.axpy(-*share, change, 1.0);
        }
        direction.zip_apply(reach, |entry, reach| *entry *= scale * reach);
        for ((moved, change, curvature), share) in history.iter().zip(&shares).rev() {
            direction.axpy(share - change.dot(&direction) / curvature, moved, 1.0);
        }

        direction *= (LONGEST_STEP / direction.amax()).min(1.0);

        let mut tries = 0..20;
        let (next, next_value, next_gradient) = loop {
            let slope = gradient.dot(&direction);
            if tries.next().is_none() || slope >= 0.0 {
                return;
            }
            let next = &*point + &direction;
            let (next_value, next_gradient) = evaluate(&next);
            if next_value <= value + 1e-4 * slope {
                break (next, next_value, next_gradient);
            }
            direction *= 0.3;
        };

        let change = &next_gradient - &gradient;
        let curvature = change.dot(&direction);
        if curvature > 1e-12 {
            scale = curvature
                / change.zip_fold(reach, 0.0, |sum, entry, reach| sum + entry * entry * reach);
            history.truncate(MEMORY - 1);
            history.push_front((direction, change, curvature));
        }
        let gain = value - next_value;
        (*point, value, gradient) = (next, next_value, next_gradient);
        if step >= MEMORY && gain < effort.gain * value.abs() {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_foot_of_a_curved_valley_and_leaves_a_fixed_parameter_alone() {
        let mut point = DVector::from_vec(vec![-1.2, 1.0, 5.0]);
        let reach = DVector::from_vec(vec![1.0, 1.0, 0.0]);
        minimise(
            &mut point,
            &reach,
            Effort {
                steps: 500,
                gain: 0.0,
            },
            |p, gradient| {
                let (bend, gap) = (p[1] - p[0] * p[0], 1.0 - p[0]);
                gradient.copy_from_slice(&[
                    -40.0 * p[0] * bend - 2.0 * gap,
                    20.0 * bend,
                    2.0 * p[2],
                ]);
                10.0 * bend * bend + gap * gap + p[2] * p[2]
            },
        );
        assert!(
            (point[0] - 1.0).abs() < 1e-5 && (point[1] - 1.0).abs() < 1e-5,
            "{point}"
        );
        assert_eq!(point[2], 5.0);
    }
}
