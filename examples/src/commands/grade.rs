//! The `grade` program.
