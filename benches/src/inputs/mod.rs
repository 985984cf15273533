//! Simulated inputs. Each is the same on every run.

pub mod files;
pub mod ratings;
pub mod speech;
pub mod words;

use rand::SeedableRng;
use rand_pcg::Pcg64;

pub(crate) fn seeded() -> Pcg64 {
    Pcg64::seed_from_u64(2012)
}
