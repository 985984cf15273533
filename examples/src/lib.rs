//! The example programs' commands, and the readers and writers that they share.

pub mod commands;
