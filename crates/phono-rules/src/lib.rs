//! Phones, notations, lexicons, phonetic alignment and phonological rules.
