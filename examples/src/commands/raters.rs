//! The `raters` program.
