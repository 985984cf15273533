//! The `diagnose` program.
