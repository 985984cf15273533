//! Rating scales, a sparse ratings table, and agreement between raters with its uncertainty.
