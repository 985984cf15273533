//! Grades pronunciation errors as listeners would, and says what to correct first.
