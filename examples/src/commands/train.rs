//! The `train` program.
