//! Grade pronunciation errors as listeners would: the capt-kit libraries behind one dependency.

#[cfg(feature = "capt-eval")]
pub use capt_eval;
#[cfg(feature = "gradation-models")]
pub use gradation_models;
#[cfg(feature = "kappa-agreement")]
pub use kappa_agreement;
#[cfg(feature = "perceptual-distance")]
pub use perceptual_distance;
#[cfg(feature = "phono-rules")]
pub use phono_rules;
#[cfg(feature = "workerrank")]
pub use workerrank;
