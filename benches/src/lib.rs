//! Seeded inputs and timed jobs, shared by the criterion benchmarks and the comparison with peers.

pub mod arrays;
pub mod inputs;
pub mod jobs;
