//! Inputs for the benchmarks and the comparison with peers.
