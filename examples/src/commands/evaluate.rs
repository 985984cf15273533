//! The `evaluate` program.
