//! The `distances` program.
