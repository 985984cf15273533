//! The `align` program.
